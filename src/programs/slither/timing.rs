//! The delay loop. It is calibrated once against the BIOS's ticks, and after that the game only counts loops.

use crate::hardware::video::Cell;
use crate::pc::Pc;
use crate::terminal::control::BITS_PER_BYTE;
use crate::terminal::definition::{Definition, Driver};
use crate::terminal::display::Display;
use crate::terminal::keyboard::TICKS_PER_SECOND;
use std::collections::BTreeMap;

const CYCLES_PER_LOOP: u64 = 50;
const TICKS_OF_LOOPS: u32 = 4;
const TICKS_OF_WRITES: u32 = 3;
const MOST_WRITES: u64 = 2_000;
/// The clock is read about every 1/PRECISION of the loops counted so far.
const PRECISION: u64 = 1_024;
/// The game catches up on steps that slow output has delayed, but by no more than this.
const MOST_SECONDS_BEHIND: f64 = 0.25;
const NANOSECONDS_PER_SECOND: f64 = 1e9;
const SERIAL_LINE: &str = "SERIAL-LINE";
/// Standard baud rates differ by at least a third, so this tolerance tells them apart.
const RATE_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    pub loops_per_second: u64,
    /// A write is a cell of video memory or a byte to the console.
    pub nanoseconds_per_write: u64,
}

/// The name of the output path. Each is calibrated separately, since their speeds differ widely.
pub fn output_name(pc: &Pc, definition: &Definition) -> String {
    match definition.driver {
        Driver::Mono | Driver::Color => "VIDEO-MEMORY".into(),
        Driver::Strings if pc.has_screen() => "ANSI-SYS".into(),
        Driver::Strings => format!("{SERIAL_LINE}-{}", pc.baud()),
    }
}

/// The calibration for `output`. A serial calibration with no baud rate in its name applies if its speed matches.
pub fn stored(pc: &Pc, calibrations: &BTreeMap<String, Calibration>, output: &str) -> Option<Calibration> {
    let byte_time = f64::from(BITS_PER_BYTE) * NANOSECONDS_PER_SECOND / f64::from(pc.baud());
    let is_for_this_line = |calibration: &&Calibration| {
        let error = calibration.nanoseconds_per_write as f64 / byte_time - 1.0;
        output.starts_with(SERIAL_LINE) && error.abs() < RATE_TOLERANCE
    };
    calibrations.get(output).or_else(|| calibrations.get(SERIAL_LINE).filter(is_for_this_line)).copied()
}

async fn run_loops(pc: &Pc, loops: u64) {
    pc.spin(loops.saturating_mul(CYCLES_PER_LOOP)).await;
}

/// Loops until the tick count has changed `ticks` times.
async fn count_loops(pc: &Pc, ticks: u32) -> u64 {
    let (start, mut loops) = (pc.ticks(), 0_u64);
    while pc.ticks_since(start) < ticks {
        let batch = 1 + loops / PRECISION;
        run_loops(pc, batch).await;
        loops = loops.saturating_add(batch);
    }
    loops
}

/// Takes about half a second, during which a dot flickers at `column` of the top row.
pub async fn calibrate(pc: &Pc, display: &mut Display, column: usize, attribute: u8) -> Calibration {
    count_loops(pc, 1).await;
    let loops_per_second =
        count_loops(pc, TICKS_OF_LOOPS).await as f64 * TICKS_PER_SECOND / f64::from(TICKS_OF_LOOPS);
    let (start, mut writes) = (pc.ticks(), 0);
    for character in [b'.', b' '].into_iter().cycle().take(MOST_WRITES as usize) {
        display.put(0, column, Cell { character, attribute });
        writes += display.flush().await;
        if pc.ticks_since(start) >= TICKS_OF_WRITES {
            break;
        }
    }
    // The writes ended between two ticks. The loop measures the rest of that tick.
    let rest = count_loops(pc, 1).await as f64 / loops_per_second;
    let seconds = f64::from(pc.ticks_since(start)) / TICKS_PER_SECOND - rest;
    Calibration {
        loops_per_second: (loops_per_second.round() as u64).max(1),
        nanoseconds_per_write: (seconds * NANOSECONDS_PER_SECOND / writes.max(1) as f64).round() as u64,
    }
}

/// Spaces a game's steps evenly, using only the calibration and no clock.
pub struct Pacer {
    calibration: Calibration,
    seconds_per_step: f64,
    /// Negative when the game is late.
    seconds_ahead: f64,
    /// 0 for the first step, so that the time taken to draw the field does not make the snake start fast.
    most_seconds_behind: f64,
}

impl Pacer {
    pub fn new(calibration: Calibration, steps_per_second: f64) -> Self {
        Self {
            calibration,
            seconds_per_step: 1.0 / steps_per_second,
            seconds_ahead: 0.0,
            most_seconds_behind: 0.0,
        }
    }

    /// Loops for what is left of a step that took `writes` to draw.
    pub async fn finish_step(&mut self, pc: &Pc, writes: u64) {
        let loops_per_second = self.calibration.loops_per_second as f64;
        let drawing = writes as f64 * self.calibration.nanoseconds_per_write as f64 / NANOSECONDS_PER_SECOND;
        self.seconds_ahead =
            (self.seconds_ahead + self.seconds_per_step - drawing).max(-self.most_seconds_behind);
        self.most_seconds_behind = MOST_SECONDS_BEHIND;
        let loops = ((self.seconds_ahead * loops_per_second) as u64).max(1);
        self.seconds_ahead -= loops as f64 / loops_per_second;
        run_loops(pc, loops).await;
    }
}

//! Where the beam is: the status port and blinking, as arithmetic on the clock.

use super::registers::{ColourRegister, crtc, miscellaneous, port, sequencer};
use super::vga::Vga;
use super::{Adapter, Video};
use crate::hardware::clock::{CLOCK_HZ, Time};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const CGA_COLOUR_SELECT: u16 = port::COLOUR_BASE + port::COLOUR_SELECT;

/// Which half of their cycles the cursor and blinking text are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub cursor_lit: bool,
    pub text_lit: bool,
}

impl Phase {
    pub const LIT: Self = Self { cursor_lit: true, text_lit: true };
}

/// The raster's timing: dots a second, dots a line and lines a frame, with the parts that are visible.
struct Raster {
    dot_hz: u64,
    dots: u64,
    lines: u64,
    width: u64,
    height: u64,
    vertical_sync: Range<u64>,
}

const MDA: Raster =
    Raster { dot_hz: 16_257_000, dots: 882, lines: 370, width: 720, height: 350, vertical_sync: 350..366 };
const CGA: Raster =
    Raster { dot_hz: CLOCK_HZ, dots: 912, lines: 262, width: 640, height: 200, vertical_sync: 224..240 };

/// 800x600 at 60 Hz. The smaller Super VGA modes have the VGA's timing.
const SUPER_VGA: Raster =
    Raster { dot_hz: 40_000_000, dots: 1_056, lines: 628, width: 800, height: 600, vertical_sync: 601..605 };

/// The status port's last computed value, and the time for which it is valid. Programs read it in tight loops.
#[derive(Clone, Default)]
pub struct StatusCache {
    bits: u8,
    holds: Range<Time>,
}

/// The CRT controller takes up a new start address only at the vertical sync. Until then this one holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OldStart {
    address: usize,
    until: Time,
}

impl Video {
    fn raster(&self) -> Raster {
        match (&self.vga, self.adapter) {
            _ if self.super_vga.is_some_and(|mode| mode.height > 480) => SUPER_VGA,
            (Some(vga), _) => self.vga_raster(vga),
            (None, Adapter::Mda(_)) => MDA,
            (None, _) => CGA,
        }
    }

    fn vga_raster(&self, vga: &Vga) -> Raster {
        let is_halved = vga.sequencer(sequencer::CLOCKING) & sequencer::HALF_CLOCK != 0;
        let dots = |characters: usize| ((characters * vga.cell_width()) << u8::from(is_halved)) as u64;
        let sync_start = self.crtc_lines(crtc::VERTICAL_SYNC_START, crtc::SYNC_START_BITS) as u64;
        // The sync ends at the next line whose low four bits match the register.
        let sync_length = ((self.crtc(crtc::VERTICAL_SYNC_END) as u64).wrapping_sub(sync_start + 1) & 15) + 1;
        let is_28_mhz = vga.miscellaneous & miscellaneous::CLOCK_28_MHZ != 0;
        Raster {
            dot_hz: if is_28_mhz { 28_322_000 } else { 25_175_000 },
            dots: dots(self.crtc(crtc::HORIZONTAL_TOTAL) + 5),
            lines: self.crtc_lines(crtc::VERTICAL_TOTAL, crtc::TOTAL_BITS) as u64 + 2,
            width: dots(self.crtc(crtc::HORIZONTAL_DISPLAYED) + 1),
            height: self.crtc_lines(crtc::VERTICAL_DISPLAYED, crtc::DISPLAYED_BITS) as u64 + 1,
            vertical_sync: sync_start..sync_start + sync_length,
        }
    }

    #[inline]
    pub(super) fn status(&mut self, now: Time) -> u8 {
        if !self.status.holds.contains(&now) {
            self.status = self.compute_status(now);
        }
        self.status.bits
    }

    #[cold]
    fn compute_status(&self, now: Time) -> StatusCache {
        let raster = self.raster();
        let dots = now.periods(raster.dot_hz);
        let (x, line) = (dots % raster.dots, dots / raster.dots % raster.lines);
        let in_line = x < raster.width;
        let visible = in_line && line < raster.height;
        let bits = if self.adapter.is_monochrome() {
            // Bit 0 is the horizontal drive and bit 3 the video signal; the MDA has no vertical bit.
            0xF0 | u8::from(!in_line) | u8::from(visible) << 3
        } else {
            u8::from(!visible) | u8::from(raster.vertical_sync.contains(&line)) << 3
        };
        let next_edge = if in_line { raster.width.min(raster.dots) } else { raster.dots };
        let end = Time::from_periods(dots.saturating_add(next_edge - x), raster.dot_hz);
        StatusCache { bits, holds: now..end }
    }

    /// When the vertical sync next begins.
    pub fn next_retrace(&self, now: Time) -> Time {
        let raster = self.raster();
        let (frame, sync) =
            (raster.dots * raster.lines, raster.dots * (raster.vertical_sync.start % raster.lines));
        let frames = now.periods(raster.dot_hz).saturating_add(frame - sync) / frame;
        Time::from_periods(frames.saturating_mul(frame).saturating_add(sync), raster.dot_hz)
    }

    /// Whether `port` is the CRT controller's, and a half of the start address is selected.
    #[inline]
    pub fn is_start_address_port(&self, port: u16) -> bool {
        self.crtc_index & !1 == crtc::START_ADDRESS && self.is_crtc_port(port)
    }

    /// Writes a port at a given time. A new start address takes effect at the next vertical sync.
    #[inline]
    pub fn write_port_at(&mut self, port: u16, byte: u8, now: Time) {
        if self.is_start_address_port(port) && now >= self.old_start.until {
            self.old_start =
                OldStart { address: self.crtc_word(crtc::START_ADDRESS), until: self.next_retrace(now) };
        }
        if matches!(port, port::ATTRIBUTE | port::DAC_MASK | port::DAC_DATA | CGA_COLOUR_SELECT) {
            return self.write_colour_port(port, byte, now);
        }
        self.write_port(port, byte);
    }

    fn write_colour_port(&mut self, port: u16, byte: u8, now: Time) {
        let register = match &self.vga {
            Some(vga) => vga.colour_register_at(port),
            None => Some(ColourRegister::ColourSelect),
        };
        let Some(register) = register else { return self.write_port(port, byte) };
        let value = |video: &mut Self| {
            video.vga.as_mut().map_or(video.colour_select, |vga| *vga.colour_register(register))
        };
        let old = value(self);
        self.write_port(port, byte);
        if value(self) != old {
            self.colour_log.note(now, register, old);
        }
    }

    /// The start address that is being displayed, if the register has a newer one.
    pub(super) fn old_start(&self, now: Time) -> Option<usize> {
        (now < self.old_start.until).then_some(self.old_start.address)
    }

    pub(super) fn frame_start(&self, frame: u64) -> Time {
        let raster = self.raster();
        Time::from_periods(frame.saturating_mul(raster.dots * raster.lines), raster.dot_hz)
    }

    /// When the beam is half way along a line of a picture that has `height` lines.
    pub(super) fn middle_of_line(&self, frame: u64, line: usize, height: usize) -> Time {
        let raster = self.raster();
        let scan_line = line as u64 * (raster.height / height as u64).max(1);
        self.frame_start(frame)
            + Time::from_periods(scan_line * raster.dots + raster.width / 2, raster.dot_hz)
    }

    pub(super) fn frames(&self, now: Time) -> u64 {
        let raster = self.raster();
        now.periods(raster.dot_hz) / (raster.dots * raster.lines)
    }

    /// The cursor changes every 8 frames and blinking text every 16.
    pub fn phase(&self, now: Time) -> Phase {
        let frames = self.frames(now);
        Phase { cursor_lit: frames & 8 == 0, text_lit: frames & 16 == 0 }
    }

    pub fn next_phase_change(&self, now: Time) -> Time {
        self.frame_start((self.frames(now) | 7) + 1)
    }
}

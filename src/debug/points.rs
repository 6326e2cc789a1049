//! Breakpoints and watchpoints. Neither changes memory, so a program cannot notice them.

use super::symbols::{base_of, stem_of};
use crate::board::{Board, Interest, Verdict};
use crate::dos::program::{Process, code_address};
use std::ops::Range;

/// Memory counts in a byte how often each address is watched, or covered by an instruction.
const MAX_WATCHPOINTS: usize = 64;
const MAX_BREAKPOINTS: usize = 1_024;
pub const LONGEST_WATCHPOINT: u32 = 0x1_0000;

const REPEAT_PREFIXES: [u8; 2] = [0xF2, 0xF3];
const OTHER_PREFIXES: [u8; 8] = [0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0x66, 0x67];

#[derive(Clone, PartialEq)]
pub enum Target {
    Linear(u32),
    /// At this address in the image of the program of this name, wherever that is loaded.
    InProgram(String, i64),
}

#[derive(Clone)]
struct Point {
    target: Target,
    /// 0 for a breakpoint.
    length: u32,
    /// The segment that the program was last seen at.
    base: Option<u16>,
}

impl Point {
    fn linear(&self) -> Option<u32> {
        match self.target {
            Target::Linear(linear) => Some(linear),
            Target::InProgram(_, address) => Some((i64::from(self.base?) * 16 + address) as u32),
        }
    }
}

#[derive(Clone, Default)]
pub struct Points {
    points: Vec<Point>,
    /// The innermost process when the points were last resolved.
    process: Option<Process>,
    /// Physical addresses.
    breakpoints: Vec<usize>,
    pub(super) watchpoints: Vec<Range<usize>>,
    /// Where the program's last piece started.
    previous: Option<usize>,
}

impl Points {
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub(super) fn add(&mut self, target: Target, length: u32) -> Result<(), String> {
        let (kind, most) =
            if length == 0 { ("breakpoints", MAX_BREAKPOINTS) } else { ("watchpoints", MAX_WATCHPOINTS) };
        if self.points.iter().filter(|point| (point.length == 0) == (length == 0)).count() == most {
            return Err(format!("there can be at most {most} {kind}"));
        }
        if length > LONGEST_WATCHPOINT {
            return Err(format!("a watchpoint has at most {LONGEST_WATCHPOINT:X} bytes"));
        }
        self.points.push(Point { target, length, base: None });
        Ok(())
    }

    /// Adds a watchpoint, or with a length of 0 a breakpoint.
    pub fn add_linear(&mut self, address: u32, length: u32) -> Result<(), String> {
        self.add(Target::Linear(address), length)
    }

    /// Returns whether there was such a point.
    pub fn remove_linear(&mut self, address: u32, length: u32) -> bool {
        let is_it = |point: &Point| point.target == Target::Linear(address) && point.length == length;
        self.points.iter().position(is_it).map(|index| self.points.remove(index)).is_some()
    }

    /// Removes all points at a target, however they were named. Returns whether there were any.
    pub(super) fn remove(&mut self, target: &Target, linear: Option<u32>) -> bool {
        let count = self.points.len();
        self.points.retain(|point| point.target != *target && (linear.is_none() || point.linear() != linear));
        self.points.len() < count
    }

    /// A program keeps its points after it has ended, since it may be resident, until another takes its place.
    pub(super) fn resolve(&mut self, board: &Board) {
        self.process = board.processes().last().copied();
        for point in &mut self.points {
            let Target::InProgram(program, _) = &point.target else { continue };
            for process in board.processes() {
                if stem_of(process) == *program {
                    point.base = Some(base_of(process));
                } else {
                    point.base.take_if(|base| (process.0..=process.0.saturating_add(0x10)).contains(base));
                }
            }
        }
        let physical = |point: &Point| Some(board.bus.memory.physical(point.linear()?));
        let (breakpoints, watchpoints): (Vec<_>, Vec<_>) =
            self.points.iter().partition(|point| point.length == 0);
        self.breakpoints = breakpoints.into_iter().filter_map(physical).collect();
        let range =
            |point: &Point| physical(point).map(|start| start..start.saturating_add(point.length as usize));
        self.watchpoints = watchpoints.into_iter().filter_map(range).collect();
    }

    /// The watchpoints, if there are no other points and none of them moves with a program.
    pub(super) fn fixed_watchpoints(&self) -> Option<&[Range<usize>]> {
        let is_fixed = |point: &Point| point.length > 0 && matches!(point.target, Target::Linear(_));
        self.points.iter().all(is_fixed).then_some(&self.watchpoints)
    }

    pub(super) fn interest(&mut self, board: &Board) -> Interest {
        if board.processes().last() != self.process.as_ref() {
            self.resolve(board);
        }
        Interest {
            breakpoints: self.breakpoints.clone(),
            watchpoints: self.watchpoints.clone(),
            counts_idle_loops: false,
        }
    }

    /// For a piece that starts in the program: [`Verdict::Note`] at a breakpoint. Under REP only the first iteration
    /// counts, so the others are stepped through to see where they end.
    pub(super) fn verdict(&mut self, board: &Board) -> Verdict {
        let linear = code_address(&board.cpu);
        let address = board.bus.memory.physical(linear);
        let is_again = self.previous.replace(address) == Some(address);
        let repeats = || {
            let code: [u8; 4] = board.bus.peek_array(linear);
            code.iter()
                .find(|byte| !OTHER_PREFIXES.contains(byte))
                .is_some_and(|byte| REPEAT_PREFIXES.contains(byte))
        };
        if !self.breakpoints.contains(&address) {
            return Verdict::Run;
        }
        if is_again && repeats() { Verdict::Step } else { Verdict::Note }
    }
}

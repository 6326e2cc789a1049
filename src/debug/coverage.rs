//! Which lines of a program's source have run.

use super::symbols::{Symbols, base_of, stem_of};
use crate::board::{Board, Observer, Verdict};
use crate::dos::program::{Process, code_address};
use crate::hardware::memory::CONVENTIONAL;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::PathBuf;

/// The instructions that have run.
#[derive(Default)]
pub struct Executed {
    /// For each program's name, their addresses in its image.
    programs: BTreeMap<String, BTreeSet<i64>>,
    /// The name of the program that was last loaded at each address. It may have stayed resident.
    loaded: BTreeMap<u32, String>,
    process: Option<Process>,
    /// For each address, whether it has been noted since that process became the innermost.
    is_noted: Vec<bool>,
}

impl Observer for Executed {
    fn before(&mut self, board: &Board) -> Verdict {
        if let Some(process) = board.processes().last().filter(|&last| Some(*last) != self.process) {
            let start = u32::from(base_of(process)) * 16;
            self.loaded.split_off(&start.min(u32::from(process.0) * 16));
            self.loaded.insert(start, stem_of(process));
            self.process = Some(*process);
            self.is_noted = vec![false; CONVENTIONAL];
        }
        let address = code_address(&board.cpu);
        if self.is_noted.get_mut(address as usize).is_some_and(|is_noted| !std::mem::replace(is_noted, true))
            && let Some((start, name)) = self.loaded.range(..=address).next_back()
        {
            self.programs.entry(name.clone()).or_default().insert((address - start).into());
        }
        Verdict::Step
    }
}

/// For each source file and each of its lines with code, the number of tests that have run that line.
#[derive(Clone, Default)]
pub struct Coverage(pub BTreeMap<PathBuf, BTreeMap<usize, u64>>);

impl Coverage {
    pub(super) fn of(symbols: &Symbols, executed: &Executed) -> Self {
        let mut coverage = Self::default();
        for (program, file, number, addresses) in symbols.code_lines() {
            let has_run =
                executed.programs.get(program).is_some_and(|run| run.range(addresses).next().is_some());
            *coverage.0.entry(file.into()).or_default().entry(number).or_default() |= u64::from(has_run);
        }
        coverage
    }

    pub fn add(&mut self, other: &Self) {
        for (file, lines) in &other.0 {
            let own = self.0.entry(file.clone()).or_default();
            for (&number, count) in lines {
                *own.entry(number).or_default() += count;
            }
        }
    }

    /// How many of these lines have run.
    pub fn count_run(lines: &BTreeMap<usize, u64>) -> usize {
        lines.values().filter(|&&count| count > 0).count()
    }

    /// As a tracefile of LCOV.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (file, lines) in &self.0 {
            writeln!(text, "TN:\nSF:{}", crate::text::mask_controls(&file.to_string_lossy())).ok();
            for (number, count) in lines {
                writeln!(text, "DA:{number},{count}").ok();
            }
            writeln!(text, "LF:{}\nLH:{}\nend_of_record", lines.len(), Self::count_run(lines)).ok();
        }
        text
    }
}

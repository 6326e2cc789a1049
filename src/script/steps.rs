//! A script's commands, kept as text: parsed, they would take twenty times the memory.

use std::fmt::Write;

/// Each step is a line: its number in the script, a space, and the command.
#[derive(Default)]
pub struct Steps(String);

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, line: usize, command: &str) {
        writeln!(self.0, "{line} {command}").ok();
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        self.0.lines().filter_map(|step| {
            let (line, command) = step.split_once(' ')?;
            Some((line.parse().ok()?, command))
        })
    }
}

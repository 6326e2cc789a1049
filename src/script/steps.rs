//! A script's commands, kept as text: parsed, they would take twenty times the memory.

use super::includes::Source;
use std::fmt::Write;
use std::path::Path;

#[derive(Default)]
pub struct Steps {
    /// For each stretch that comes from one file, a line for each step: its number there, a space, and the command.
    stretches: Vec<(Source, String)>,
}

pub struct Step<'a> {
    /// As errors name it.
    pub file: &'a str,
    pub folder: &'a Path,
    /// 0 for a step that nobody wrote.
    pub line: usize,
    pub text: &'a str,
}

impl Step<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub fn blame(&self, cause: &str) -> String {
        if self.line == 0 { cause.into() } else { format!("{}: {cause}", self.place()) }
    }
}

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    pub fn push(&mut self, source: &Source, line: usize, command: &str) {
        if self.stretches.last().is_none_or(|(last, _)| last.name != source.name) {
            self.stretches.push((source.clone(), String::new()));
        }
        if let Some((_, lines)) = self.stretches.last_mut() {
            writeln!(lines, "{line} {command}").ok();
        }
    }

    /// Adds a step that nobody wrote.
    pub fn push_own(&mut self, command: &str) {
        self.push(&Source::default(), 0, command);
    }

    pub fn iter(&self) -> impl Iterator<Item = Step<'_>> {
        self.stretches.iter().flat_map(|(source, lines)| {
            lines.lines().filter_map(|step| {
                let (line, text) = step.split_once(' ')?;
                Some(Step { file: &source.name, folder: &source.folder, line: line.parse().ok()?, text })
            })
        })
    }
}

//! A script's commands, kept as text: parsed, they would take twenty times the memory.

use super::includes::Source;
use std::fmt::Write;
use std::path::Path;

#[derive(Default)]
pub struct Steps {
    /// One entry for each run of steps from one file. Each line holds a line number, a space and the command.
    sections: Vec<(Source, String)>,
}

pub struct Step<'a> {
    /// The file's name in error messages.
    pub file: &'a str,
    pub folder: &'a Path,
    /// 0 for a step that comes from no script file.
    pub line: usize,
    pub text: &'a str,
}

impl Step<'_> {
    pub fn location(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// The command, and where it is.
    pub fn describe(&self) -> String {
        let place = if self.line == 0 { String::new() } else { format!(" at {}", self.location()) };
        format!("`{:.60}`{place}", self.text)
    }

    pub fn with_location(&self, cause: &str) -> String {
        if self.line == 0 { cause.into() } else { format!("{}: {cause}", self.location()) }
    }
}

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    pub fn push(&mut self, source: &Source, line: usize, command: &str) {
        if self.sections.last().is_none_or(|(last, _)| last.name != source.name) {
            self.sections.push((source.clone(), String::new()));
        }
        if let Some((_, lines)) = self.sections.last_mut() {
            writeln!(lines, "{line} {command}").ok();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Step<'_>> {
        self.sections.iter().flat_map(|(source, lines)| {
            lines.lines().filter_map(|step| {
                let (line, text) = step.split_once(' ')?;
                Some(Step { file: &source.name, folder: &source.folder, line: line.parse().ok()?, text })
            })
        })
    }
}

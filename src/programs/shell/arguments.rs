//! The switches and paths that follow a command.

use super::syntax::{is_delimiter, raw_words, unquoted};
use super::{Shell, ShellResult, fail};
use crate::vfs::Kind;

#[derive(Debug, PartialEq)]
pub enum Argument {
    /// In upper case, and without its slash.
    Switch(String),
    Path(String),
}

/// The switches that a command knows.
#[derive(Clone, Copy)]
pub struct SwitchSet {
    pub plain: &'static str,
    /// The switches that take a value, as in `/O:N` or `/ON`.
    pub with_value: &'static str,
}

impl SwitchSet {
    pub const fn plain(letters: &'static str) -> Self {
        Self { plain: letters, with_value: "" }
    }

    /// A slash may also be a path separator, so not everything after one is a switch.
    fn is_switch(self, text: &str) -> bool {
        match text.strip_prefix('-').unwrap_or(text).to_ascii_uppercase().as_bytes() {
            [letter] | [letter, b':', ..] => letter.is_ascii_alphabetic(),
            [letter, value @ ..] => {
                let is_value = value.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-');
                is_value && self.with_value.as_bytes().contains(letter)
            }
            [] => false,
        }
    }

    fn check(self, switch: &str) -> ShellResult {
        let name = switch.trim_start_matches('-');
        let is_plain = name.len() == 1 && self.plain.contains(name);
        if is_plain || name.starts_with(|letter| self.with_value.contains(letter)) {
            return Ok(());
        }
        fail(format!("Invalid switch - /{switch}"))
    }
}

/// The arguments of a command that ignores the order of switches and paths.
#[derive(Default)]
pub struct Arguments {
    pub switches: Vec<String>,
    pub paths: Vec<String>,
}

impl Arguments {
    /// The value of the last switch with this letter. `/-W` cancels an earlier `/W`.
    pub fn value(&self, letter: char) -> Option<&str> {
        let last = self.switches.iter().rfind(|switch| switch.trim_start_matches('-').starts_with(letter))?;
        Some(last.strip_prefix(letter)?.trim_start_matches(':'))
    }

    pub fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }
}

impl Shell {
    pub(super) fn arguments(&self, text: &str, known: SwitchSet) -> ShellResult<Arguments> {
        let mut arguments = Arguments::default();
        for word in self.delimited_words(text) {
            for argument in self.split_switches(&word, known)? {
                match argument {
                    Argument::Switch(switch) => arguments.switches.push(switch),
                    Argument::Path(path) => arguments.paths.push(path),
                }
            }
        }
        Ok(arguments)
    }

    /// Splits into words, keeping quotes. `,`, `;` and `=` also separate, except in an existing file's name.
    pub(super) fn delimited_words(&self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        for word in raw_words(text) {
            if word.contains(is_delimiter) && !self.path_exists(&unquoted(&word)) {
                words.extend(super::syntax::parameters(&word));
            } else {
                words.push(word);
            }
        }
        words
    }

    /// Splits a word such as `*.BAT/W/P` into a path and switches.
    pub(super) fn split_switches(&self, word: &str, known: SwitchSet) -> ShellResult<Vec<Argument>> {
        let (mut path, mut arguments) = (word, Vec::new());
        while let Some((before, switch)) = path.rsplit_once('/').filter(|(_, last)| known.is_switch(last)) {
            let is_plain_switch = before.is_empty() && switch.len() == 1;
            // In COPY A FOLDER/B the last part names a new file.
            let is_in_folder = !before.is_empty() && known.with_value.is_empty() && self.is_folder(before);
            if is_in_folder || (!is_plain_switch && self.path_exists(path)) {
                break;
            }
            let switch = switch.to_uppercase();
            known.check(&switch)?;
            arguments.push(Argument::Switch(switch));
            path = before;
        }
        if !path.is_empty() {
            arguments.push(Argument::Path(unquoted(path)));
        }
        arguments.reverse();
        Ok(arguments)
    }

    pub(super) fn path_exists(&self, path: &str) -> bool {
        matches!(self.pc.drive().kind(path), Ok(Some(_)))
    }

    pub(super) fn is_file(&self, path: &str) -> bool {
        matches!(self.pc.drive().kind(path), Ok(Some(Kind::File { .. })))
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.pc.drive().kind(path) == Ok(Some(Kind::Folder))
    }
}

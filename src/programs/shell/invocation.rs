//! The shell's own command line.

use super::syntax::{self, first_word};
use super::{Shell, ShellResult, fail};
use crate::Error;

const USAGE: &str = "\
SHELL                  the prompt; in a batch job, commands from standard input
SHELL FILE [ARGUMENTS] run a batch file
SHELL /C COMMAND       run one command
SHELL /K COMMAND       run one command, and then show the prompt
SHELL /P               run \\AUTOEXEC.BAT, and show a prompt that EXIT does not leave
";
const STARTUP_FILE: &str = "\\AUTOEXEC.BAT";

pub enum Invocation {
    /// A batch file, and its arguments.
    File(String, String),
    /// Switches in COMMAND.COM's syntax.
    Switches(String),
}

/// `/E:n` and the rest are about COMMAND.COM's own memory and messages.
fn is_ignored(switch: &str) -> bool {
    let switch = switch.to_uppercase();
    ["/E:", "/L:", "/U:"].iter().any(|start| switch.starts_with(start))
        || ["/D", "/F", "/LOW", "/MSG"].contains(&switch.as_str())
}

fn asks_for_help(word: &str) -> bool {
    ["/?", "--help", "-h"].iter().any(|option| option.eq_ignore_ascii_case(word))
}

/// The command after /C or /K, which may be in quotes as a whole.
fn command_in(text: &str) -> String {
    match &syntax::raw_words(text)[..] {
        [word] => syntax::unquoted(word),
        _ => text.into(),
    }
}

impl Invocation {
    /// Parses the host's command line, where a word that begins with a slash may be a path.
    pub fn of_words(words: &[String]) -> Self {
        let is_one_of = |word: &str, all: &[&str]| all.iter().any(|switch| switch.eq_ignore_ascii_case(word));
        let typed = |words: &[String]| syntax::quoted(words).join(" ");
        match words {
            [file, rest @ ..]
                if !is_one_of(file, &["/C", "/K", "/P"]) && !is_ignored(file) && !asks_for_help(file) =>
            {
                Self::File(file.clone(), typed(rest))
            }
            [switches @ .., last, line]
                if is_one_of(last, &["/C", "/K"]) && switches.iter().all(|word| is_ignored(word)) =>
            {
                Self::Switches(format!("{last} {line}"))
            }
            _ => Self::Switches(typed(words)),
        }
    }
}

impl Shell {
    /// Parses the arguments of a nested shell.
    pub(super) fn invocation(&self, tail: &str) -> Invocation {
        let (word, rest) = first_word(tail);
        let name = syntax::unquoted(word);
        let is_switch = word.starts_with('/') && !word[1..].contains('/') && !word.contains('.');
        let is_file = self.is_file(&name) || self.is_file(&format!("{name}.BAT"));
        let is_no_file = word.starts_with('/') || asks_for_help(word) || self.is_folder(&name);
        if is_switch || (is_no_file && !is_file) {
            return Invocation::Switches(tail.into());
        }
        Invocation::File(name, rest.into())
    }

    pub(super) async fn run_invocation(&mut self, invocation: Invocation) -> ShellResult {
        // A batch job may name its batch file anywhere on the host. Nothing after that leaves the drive.
        match invocation {
            Invocation::File(name, arguments) => {
                let file_name = format!("{name}.BAT");
                let path = if !self.is_file(&name) && self.is_file(&file_name) { &file_name } else { &name };
                let batch = self.open_batch(path, &name, &arguments);
                self.pc.drive().host_paths = false;
                self.call(batch?).await
            }
            Invocation::Switches(tail) => {
                self.pc.drive().host_paths = false;
                self.run_switches(&tail).await
            }
        }
    }

    async fn run_switches(&mut self, mut tail: &str) -> ShellResult {
        let (mut is_permanent, mut first_command) = (false, None);
        while let Some(first) = tail.trim_start().chars().next() {
            tail = tail.trim_start();
            let is_end = |glyph: char| glyph == '/' || glyph.is_whitespace();
            let length = tail[first.len_utf8()..].find(is_end).map_or(tail.len(), |at| at + first.len_utf8());
            let (word, rest) = tail.split_at(length);
            match word.to_uppercase().as_str() {
                "/C" if rest.trim().is_empty() => return Err(Error::usage("/C needs a command").into()),
                run if run.starts_with("/C") => return self.run_typed(&command_in(&tail[2..])).await,
                keep if keep.starts_with("/K") => {
                    first_command = Some(command_in(&tail[2..]));
                    break;
                }
                "/P" => is_permanent = true,
                _ if asks_for_help(word) => return self.print(USAGE).await,
                // Other words name the folder that COMMAND.COM is reloaded from.
                _ if is_ignored(word) || first != '/' => {}
                _ => return fail(format!("Invalid switch - {word}")),
            }
            tail = rest;
        }
        let startup = (is_permanent && self.is_file(STARTUP_FILE)).then(|| STARTUP_FILE.into());
        self.run_prompt(first_command.or(startup), is_permanent).await
    }
}

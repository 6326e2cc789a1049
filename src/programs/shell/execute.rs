//! Parsing a line and dispatching its command.

use super::commands::Command;
use super::redirect::device;
use super::settings::VERSION;
use super::syntax::{self, Pipeline, Test, after_keyword, is_delimiter};
use super::{Shell, ShellResult, Stop, wildcard};
use crate::Error;
use crate::dos::kernel::{SHELL_PATH, Setting};
use crate::vfs::split;

/// What follows the switches of LOADHIGH, which choose among regions of upper memory.
fn after_switches(mut text: &str) -> &str {
    while text.trim_start().starts_with('/') {
        text = syntax::first_word(text).1;
    }
    text
}

impl Shell {
    /// Runs a line as it was typed, or as it stands in a batch file.
    pub(super) async fn run_typed(&mut self, line: &str) -> ShellResult {
        syntax::check_length(line)?;
        let trailing_spaces = &line[line.trim_end_matches(' ').len()..];
        let line = line.trim_end().trim_start_matches(is_delimiter).trim_start_matches('@');
        // REM >FILE creates an empty file. In any other remark, `>` is only text.
        let is_text = |remark: &str| {
            !remark.trim_start().starts_with('>') || syntax::words(&remark.replace('>', "")).len() != 1
        };
        if line.starts_with(':') || after_keyword(line, "REM").is_some_and(is_text) {
            return Ok(());
        }
        let mut pipeline = Pipeline::parse(line)?;
        for text in pipeline.commands.iter_mut().chain(&mut pipeline.input).chain(&mut pipeline.output) {
            *text = self.expand(text)?;
        }
        // A condition that fails leaves the files of its redirections alone.
        let Some(first) = self.after_conditions(&pipeline.commands[0])? else { return Ok(()) };
        pipeline.commands[0] = first.into();
        // ECHO prints every space in its line, also those after a redirection.
        if let [command] = &mut pipeline.commands[..]
            && after_keyword(command, "ECHO").is_some()
        {
            command.push_str(trailing_spaces);
        }
        Box::pin(self.run_pipeline(pipeline)).await
    }

    pub(super) fn expand(&self, text: &str) -> Result<String, Error> {
        let implied = |name: &str| match name.to_uppercase().as_str() {
            "ERRORLEVEL" => Some(self.error_level.to_string()),
            "COMSPEC" => Some(SHELL_PATH.into()),
            _ => None,
        };
        let arguments = self.batches.last().map(|batch| &batch.arguments[..]);
        syntax::expand(text, arguments, |name| self.pc.variable(name).or_else(|| implied(name)))
    }

    /// The command after any IF conditions, if they are all true.
    fn after_conditions<'a>(&self, mut text: &'a str) -> Result<Option<&'a str>, Error> {
        while let Some(rest) = after_keyword(text, "IF").filter(|rest| rest.trim() != "/?") {
            let (test, wanted, command) = syntax::condition(rest)?;
            let result = match test {
                Test::Exists(path) => self.exists(&path),
                Test::ErrorLevel(least) => u32::from(self.error_level) >= least,
                Test::Same(are_same) => are_same,
            };
            if result != wanted {
                return Ok(None);
            }
            text = command;
        }
        Ok(Some(text))
    }

    /// A device such as NUL exists in every folder, which is how a batch file tests for a folder.
    fn exists(&self, path: &str) -> bool {
        if device(path).is_some() {
            return self.is_folder(split(path.trim_end_matches(':')).0);
        }
        !path.is_empty() && (self.path_exists(path) || wildcard::files(&mut self.pc.drive(), path).is_ok())
    }

    /// Runs one command, whose `%` signs and redirections have been dealt with.
    pub(super) async fn execute(&mut self, mut text: &str) -> ShellResult {
        let mut is_call = false;
        loop {
            let Some(command) = self.after_conditions(text)? else { return Ok(()) };
            text = command.trim_start_matches(is_delimiter).trim_start_matches('@');
            match self.internal_command(text) {
                None => return self.start(text, is_call).await,
                Some((command, rest)) if rest.trim() == "/?" => return self.print(&command.help()).await,
                Some((Command::Call, rest)) => {
                    text = rest;
                    is_call = true;
                }
                Some((Command::LoadHigh, rest)) => text = after_switches(rest),
                Some((Command::For, rest)) => return self.run_for_loop(rest).await,
                Some((command, rest)) => return Box::pin(self.dispatch(command, rest)).await,
            }
        }
    }

    /// Runs a command that starts no other. As a separate boxed future, it takes no stack in nested shells.
    async fn dispatch(&mut self, command: Command, rest: &str) -> ShellResult {
        let words = syntax::words(rest);
        let paths = |shell: &Self| {
            Vec::from_iter(shell.delimited_words(rest).iter().map(|word| syntax::unquoted(word)))
        };
        match command {
            Command::Cd => self.change_folder(rest).await,
            Command::Cls => self.clear_screen().await,
            Command::Copy => self.copy(rest).await,
            Command::Date => self.date(rest.trim()).await,
            Command::Del => self.delete(rest).await,
            Command::Dir => self.list(rest).await,
            Command::Echo => self.echo(rest).await,
            Command::Exit => self.exit(rest),
            Command::Goto => self.go_to(rest),
            Command::Help => self.help(words.first()).await,
            Command::Md => self.make_folders(&words),
            Command::More => self.more(&words).await,
            Command::Path => self.path(rest).await,
            Command::Pause => self.pause().await,
            Command::Prompt => self.assign("PROMPT", rest.trim_start().trim_start_matches('=')),
            Command::Rd => self.remove_folders(&words),
            Command::Call | Command::For | Command::If | Command::LoadHigh | Command::Rem => Ok(()),
            Command::Ren => self.rename(&paths(self)),
            Command::Set => self.set(rest).await,
            Command::Shift => self.shift(),
            Command::Time => self.time(rest.trim()).await,
            Command::Type => self.type_files(&paths(self)).await,
            Command::Ver => self.print(&format!("{VERSION}\n")).await,
            Command::Break => self.switch("BREAK", Setting::ChecksBreak, rest).await,
            Command::Chcp => self.code_page(rest).await,
            Command::Ctty => self.change_console(rest),
            Command::Truename => self.true_name(rest).await,
            Command::Verify => self.switch("VERIFY", Setting::Verifies, rest).await,
            Command::Vol => self.volume(rest).await,
            Command::Choice => self.as_program(async |shell| shell.choice(rest).await).await,
            Command::Find => self.as_program(async |shell| shell.find(rest).await).await,
            Command::Mode => self.as_program(async |shell| shell.mode(rest).await).await,
            Command::Move => self.as_program(async |shell| shell.move_files(rest).await).await,
            Command::Xcopy => self.as_program(async |shell| shell.copy_tree(rest).await).await,
        }
    }

    /// Runs a command that was a program in DOS, and so always sets the error level.
    async fn as_program(&mut self, command: impl AsyncFnOnce(&mut Self) -> ShellResult<u8>) -> ShellResult {
        let result = command(self).await;
        match &result {
            Ok(status) => self.set_error_level(*status),
            Err(Stop::Failed(error)) => self.set_error_level(error.status()),
            Err(_) => {}
        }
        result.map(drop)
    }
}

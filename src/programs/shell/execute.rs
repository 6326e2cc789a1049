//! From a line to the command that it runs.

use super::commands::Command;
use super::syntax::{self, Pipeline, Test, after_keyword};
use super::{Done, Shell, wildcard};
use crate::Error;
use crate::dos::drive::{Kind, same_name, split};

impl Shell {
    /// Runs a line as it was typed, or as it stands in a batch file.
    pub(super) async fn run_typed(&mut self, line: &str) -> Done {
        syntax::check_length(line)?;
        let line = line.trim().trim_start_matches('@');
        if line.starts_with(':') || after_keyword(line, "REM").is_some() {
            return Ok(());
        }
        let mut pipeline = Pipeline::parse(line)?;
        for text in pipeline.commands.iter_mut().chain(&mut pipeline.input).chain(&mut pipeline.output) {
            *text = self.expand(text)?;
        }
        // A condition that fails leaves the files of its redirections alone.
        let Some(first) = self.after_conditions(&pipeline.commands[0])? else { return Ok(()) };
        pipeline.commands[0] = first.into();
        Box::pin(self.run_pipeline(pipeline)).await
    }

    pub(super) fn expand(&self, text: &str) -> Result<String, Error> {
        let error_level = |name: &str| same_name(name, "ERRORLEVEL").then(|| self.error_level.to_string());
        let arguments = self.batches.last().map(|batch| &batch.arguments[..]);
        syntax::expand(text, arguments, |name| self.pc.variable(name).or_else(|| error_level(name)))
    }

    /// The command behind any IFs, if they all hold.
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

    /// NUL is in every folder, which is how a batch file asks for one.
    fn exists(&self, path: &str) -> bool {
        let drive = &mut self.pc.drive();
        match split(path) {
            _ if wildcard::has_wildcards(path) => wildcard::files(drive, path).is_ok(),
            (folder, name) if same_name(name, "NUL") => drive.kind(folder) == Ok(Some(Kind::Folder)),
            _ => !path.is_empty() && drive.kind(path).is_ok_and(|kind| kind.is_some()),
        }
    }

    /// Runs one command, whose `%` signs and redirections have been dealt with.
    pub(super) async fn execute(&mut self, text: &str) -> Done {
        let Some(text) = self.after_conditions(text)? else { return Ok(()) };
        let text = text.trim_start().trim_start_matches('@');
        match Command::at_start_of(text) {
            None => self.start(text, false).await,
            Some((command, rest)) if rest.trim() == "/?" => self.say(&command.help()).await,
            Some((Command::Call, rest)) => self.start(rest, true).await,
            Some((Command::For, rest)) => self.for_each(rest).await,
            Some((command, rest)) => Box::pin(self.obey(command, rest)).await,
        }
    }

    /// The commands that start no others. Apart and boxed, they take no stack at each level of nesting.
    async fn obey(&mut self, command: Command, rest: &str) -> Done {
        let words = syntax::words(rest);
        match command {
            Command::Cd => self.change_folder(rest).await,
            Command::Cls => self.clear_screen().await,
            Command::Copy => self.copy(rest).await,
            Command::Date => self.date(rest.trim()).await,
            Command::Del => self.delete(&words).await,
            Command::Dir => self.list(&words).await,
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
            Command::Call | Command::For | Command::If | Command::Rem => Ok(()),
            Command::Ren => self.rename(&words),
            Command::Set => self.set(rest).await,
            Command::Shift => self.shift(),
            Command::Time => self.time(rest.trim()).await,
            Command::Type => self.type_files(&words).await,
            Command::Ver => self.say(concat!("b800 ", env!("CARGO_PKG_VERSION"), "\n")).await,
        }
    }
}

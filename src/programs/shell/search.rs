//! Finding and starting programs and batch files.

use super::commands::Command;
use super::syntax::is_delimiter;
use super::{CTRL_C_STATUS, NAME, Shell, ShellResult, Stop, commands, fail, syntax};
use crate::error::suggestion;
use crate::pc::Program;
use crate::vfs::wildcard::stem_and_extension;
use crate::vfs::{join, same_name, split, split_drive};

/// In the order in which DOS tries them.
const EXTENSIONS: [&str; 3] = ["COM", "EXE", "BAT"];

fn is_batch_file(path: &str) -> bool {
    same_name(stem_and_extension(path).1, "BAT")
}

fn has_program_extension(path: &str) -> bool {
    EXTENSIONS.iter().any(|known| same_name(known, stem_and_extension(split(path).1).1))
}

impl Shell {
    /// The internal command that `text` begins with, and the rest of the text, unless a file overrides it.
    pub(super) fn internal_command<'a>(&self, text: &'a str) -> Option<(Command, &'a str)> {
        let (command, rest) = Command::at_start_of(text)?;
        let name = &text[..text.len() - rest.len()];
        let extension = rest.split(|glyph| glyph == '/' || is_delimiter(glyph)).next().unwrap_or_default();
        let file_name = format!("{name}{extension}");
        if extension.len() == ".COM".len() && has_program_extension(&file_name) {
            // MORE.COM runs that file if it exists, and the internal MORE otherwise.
            let is_program = command.is_overridable() || command == Command::More;
            return match self.find_file(&file_name) {
                Some(_) => None,
                None if is_batch_file(&file_name) => None,
                None => Some((command, if is_program { &rest[extension.len()..] } else { rest })),
            };
        }
        let is_file = |word: &str| self.find_file(word).is_some_and(|path| !self.is_own_wrapper(word, &path));
        let is_overridable =
            command.is_overridable() && (is_file(name) || is_file(syntax::first_word(text).0));
        (!is_overridable).then_some((command, rest))
    }

    /// Splits a line into a program's name and its tail. In `MASM/Z` and `T,1` no space separates them.
    fn name_and_tail<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let (word, rest) = syntax::first_word(text);
        let is_known = |word: &str| {
            let name = syntax::unquoted(word);
            self.find_built_in(&name).is_some() || self.find_file(&name).is_some()
        };
        match syntax::find_unquoted(word, |glyph| "/+".contains(glyph) || is_delimiter(glyph)) {
            Some(end @ 1..) if !self.is_folder(&word[..end]) && is_known(&word[..end]) => text.split_at(end),
            _ => (word, rest),
        }
    }

    /// Starts a program or a batch file. `is_call` is set by CALL.
    pub(super) async fn start(&mut self, text: &str, is_call: bool) -> ShellResult {
        let (word, rest) = self.name_and_tail(text.trim_start());
        let name = syntax::unquoted(word);
        if name.is_empty() {
            return Ok(());
        }
        if let (Some(_), "") = split_drive(&name) {
            return self.pc.drive().enter(&name).or_else(|_| fail("Invalid drive specification"));
        }
        let file = self.find_file(&name).filter(|path| is_call || !self.is_own_wrapper(&name, path));
        // A bare name prefers the built-in program, and a name with its extension the file.
        let means_file = file.is_some() && has_program_extension(&name);
        if let Some(program) = self.find_built_in(&name).filter(|_| !means_file) {
            return self.run_program(&program, rest).await;
        }
        match file {
            Some(path) if is_batch_file(&path) => {
                let batch = self.open_batch(&path, word, rest)?;
                if is_call { self.call(batch).await } else { self.chain(batch).await }
            }
            Some(path) => Box::pin(self.run_binary(&path, rest)).await,
            None => {
                let catalog = self.pc.catalog();
                let programs = catalog.0.iter().map(|program| program.name.as_str());
                let hint = suggestion(&name, programs.chain(commands::names().map(|name| -> &str { name })));
                let cause = format!("Bad command or file name - {name}{hint}");
                self.note_failure(&cause, true);
                fail(cause)
            }
        }
    }

    /// Finds a built-in program. An old batch file may name it with a path, as in `C:\PLANETS\GIVEPLAN.EXE`.
    fn find_built_in(&self, name: &str) -> Option<Program> {
        let (stem, extension) = stem_and_extension(split(name).1);
        let stem = if same_name(stem, "COMMAND") { NAME } else { stem };
        let is_program = ["", "COM", "EXE"].iter().any(|known| same_name(known, extension));
        self.pc.catalog().find(stem).ok().filter(|_| is_program)
    }

    fn find_file(&self, name: &str) -> Option<String> {
        let folder = split(name).0;
        let with_extensions = EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        let names = if has_program_extension(name) { &[name.into()][..] } else { &with_extensions };
        let search_path = self.pc.variable("PATH").filter(|_| folder.is_empty()).unwrap_or_default();
        let folders = [""].into_iter().chain(search_path.split(';').map(str::trim));
        folders.flat_map(|folder| names.iter().map(|name| join(folder, name))).find(|path| self.is_file(path))
    }

    /// The command `WAR` in WAR.BAT means WAR.EXE. If that is missing, WAR.BAT must not start itself.
    fn is_own_wrapper(&self, name: &str, found: &str) -> bool {
        let Some(batch) = self.batches.last() else { return false };
        let is_same_name = same_name(split(&batch.path).1, split(found).1);
        let means_itself = is_batch_file(name) || batch.line().contains("%0");
        is_same_name && !means_itself && batch.has_text_of(&mut self.pc.drive(), found)
    }

    async fn run_program(&mut self, program: &Program, tail: &str) -> ShellResult {
        if program.name == NAME {
            return Box::pin(self.inner_shell(self.invocation(tail))).await;
        }
        if self.pc.has_screen() {
            self.restore_screen();
        }
        let arguments = syntax::words(tail);
        let outcome = if self.is_input_redirected() || self.is_output_redirected() {
            Box::pin(self.run_redirected(program, arguments)).await?
        } else {
            self.pc.run(program, arguments).await
        };
        let name = program.name.to_uppercase();
        match &outcome {
            Ok(status) => self.note_exit(&name, *status),
            Err(error) => self.note_failure(&format!("{name}: {error}"), true),
        }
        self.set_error_level(outcome.unwrap_or_else(|error| error.status()));
        if self.error_level == CTRL_C_STATUS { Err(Stop::Break) } else { Ok(()) }
    }
}

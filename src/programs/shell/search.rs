//! Finding and starting what is not one of the shell's own commands.

use super::commands::Command;
use super::syntax::is_delimiter;
use super::{BROKEN_OFF, Done, NAME, Shell, Stop, commands, fail, syntax};
use crate::error::suggestion;
use crate::pc::Program;
use crate::vfs::wildcard::stem_and_extension;
use crate::vfs::{join, same_name, split, split_drive};

/// In the order in which DOS tries them.
const ENDINGS: [&str; 3] = ["COM", "EXE", "BAT"];

fn is_batch_file(path: &str) -> bool {
    same_name(stem_and_extension(path).1, "BAT")
}

fn has_known_ending(path: &str) -> bool {
    ENDINGS.iter().any(|known| same_name(known, stem_and_extension(split(path).1).1))
}

impl Shell {
    /// The shell's own command that `text` begins with, unless a file is meant, and the rest of the text.
    pub(super) fn own_command<'a>(&self, text: &'a str) -> Option<(Command, &'a str)> {
        let (command, rest) = Command::at_start_of(text)?;
        let name = &text[..text.len() - rest.len()];
        let ending = rest.split(|glyph| glyph == '/' || is_delimiter(glyph)).next().unwrap_or_default();
        let with_ending = format!("{name}{ending}");
        if ending.len() == ".COM".len() && has_known_ending(&with_ending) {
            // MORE.COM is the file if there is one, and else still MORE.
            let is_program = command.gives_way() || command == Command::More;
            return match self.file_called(&with_ending) {
                Some(_) => None,
                None if is_batch_file(&with_ending) => None,
                None => Some((command, if is_program { &rest[ending.len()..] } else { rest })),
            };
        }
        let is_file =
            |word: &str| self.file_called(word).is_some_and(|path| !self.is_own_wrapper(word, &path));
        let gives_way = command.gives_way() && (is_file(name) || is_file(syntax::first_word(text).0));
        (!gives_way).then_some((command, rest))
    }

    /// The name of a program and its tail. In `MASM/Z` and `T,1` no space parts them.
    fn name_and_tail<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let (word, rest) = syntax::first_word(text);
        let is_known = |word: &str| {
            let name = syntax::unquoted(word);
            self.program_called(&name).is_some() || self.file_called(&name).is_some()
        };
        match syntax::find_unquoted(word, |glyph| "/+".contains(glyph) || is_delimiter(glyph)) {
            Some(end @ 1..) if !self.is_folder(&word[..end]) && is_known(&word[..end]) => text.split_at(end),
            _ => (word, rest),
        }
    }

    /// Starts a program or a batch file. `returns` is set by CALL.
    pub(super) async fn start(&mut self, text: &str, returns: bool) -> Done {
        let (word, rest) = self.name_and_tail(text.trim_start());
        let name = syntax::unquoted(word);
        if name.is_empty() {
            return Ok(());
        }
        if let (Some(_), "") = split_drive(&name) {
            return self.pc.drive().enter(&name).or_else(|_| fail("Invalid drive specification"));
        }
        let file = self.file_called(&name).filter(|path| returns || !self.is_own_wrapper(&name, path));
        // A bare name prefers the built-in program, and a name with its extension the file.
        let means_file = file.is_some() && has_known_ending(&name);
        if let Some(program) = self.program_called(&name).filter(|_| !means_file) {
            return self.run_program(&program, rest).await;
        }
        match file {
            Some(path) if is_batch_file(&path) => {
                let batch = self.open_batch(&path, word, rest)?;
                if returns { self.call(batch).await } else { self.hand_over(batch).await }
            }
            Some(path) => Box::pin(self.run_binary(&path, rest)).await,
            None => {
                let catalog = self.pc.catalog();
                let programs = catalog.0.iter().map(|program| program.name.as_str());
                let hint = suggestion(&name, programs.chain(commands::names().map(|name| -> &str { name })));
                fail(format!("Bad command or file name - {name}{hint}"))
            }
        }
    }

    /// An old batch file may call it `C:\PLANETS\GIVEPLAN.EXE`.
    fn program_called(&self, name: &str) -> Option<Program> {
        let (stem, ending) = stem_and_extension(split(name).1);
        let stem = if same_name(stem, "COMMAND") { NAME } else { stem };
        let is_program = ["", "COM", "EXE"].iter().any(|known| same_name(known, ending));
        self.pc.catalog().find(stem).ok().filter(|_| is_program)
    }

    fn file_called(&self, name: &str) -> Option<String> {
        let folder = split(name).0;
        let names = match has_known_ending(name) {
            true => vec![name.into()],
            false => ENDINGS.map(|ending| format!("{name}.{ending}")).to_vec(),
        };
        let search_path = self.pc.variable("PATH").filter(|_| folder.is_empty()).unwrap_or_default();
        let folders = [""].into_iter().chain(search_path.split(';').map(str::trim));
        folders.flat_map(|folder| names.iter().map(|name| join(folder, name))).find(|path| self.is_file(path))
    }

    /// By `WAR`, WAR.BAT means WAR.EXE. Where that is missing it must not start itself for ever.
    fn is_own_wrapper(&self, name: &str, found: &str) -> bool {
        let Some(batch) = self.batches.last() else { return false };
        let is_same_name = same_name(split(&batch.path).1, split(found).1);
        let means_itself = is_batch_file(name) || batch.line().contains("%0");
        is_same_name && !means_itself && batch.has_text_of(&mut self.pc.drive(), found)
    }

    async fn run_program(&mut self, program: &Program, tail: &str) -> Done {
        if program.name == NAME {
            return Box::pin(self.inner_shell(self.invocation(tail))).await;
        }
        if self.pc.has_screen() {
            self.mend_screen();
        }
        let arguments = syntax::words(tail);
        let outcome = match self.is_input_redirected() || self.is_output_redirected() {
            true => Box::pin(self.run_redirected(program, arguments)).await?,
            false => self.pc.run(program, arguments).await,
        };
        self.set_error_level(outcome.unwrap_or_else(|error| error.status()));
        if self.error_level == BROKEN_OFF { Err(Stop::Break) } else { Ok(()) }
    }
}

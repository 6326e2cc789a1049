//! Finding and starting what is not one of the shell's own commands.

use super::batch::Batch;
use super::wildcard::stem_and_ending;
use super::{BROKEN_OFF, Done, NAME, Shell, Stop, commands, fail, syntax};
use crate::dos::drive::{Kind, join, same_name, split};
use crate::error::suggestion;
use crate::pc::Program;

/// In the order in which DOS tries them.
const ENDINGS: [&str; 3] = ["COM", "EXE", "BAT"];

fn is_batch_file(path: &str) -> bool {
    same_name(stem_and_ending(path).1, "BAT")
}

impl Shell {
    /// Starts a program or a batch file. `returns` is set by CALL.
    pub(super) async fn start(&mut self, text: &str, returns: bool) -> Done {
        let (word, rest) = syntax::first_word(text);
        let name = syntax::unquoted(word);
        if name.is_empty() || same_name(&name, "C:") {
            return Ok(());
        }
        if let Some(program) = self.program_called(&name) {
            return self.run_program(&program, syntax::words(rest)).await;
        }
        match self.file_called(&name).filter(|path| returns || !self.is_own_wrapper(&name, path)) {
            Some(path) if is_batch_file(&path) => {
                let batch = Batch::open(&mut self.pc.drive(), &path, syntax::raw_words(text))?;
                if returns { self.call(batch).await } else { self.hand_over(batch).await }
            }
            Some(path) => fail(format!("{path}: b800 does not run DOS binaries")),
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
        let (stem, ending) = stem_and_ending(split(name).1);
        let stem = if same_name(stem, "COMMAND") { NAME } else { stem };
        let is_program = ["", "COM", "EXE"].iter().any(|known| same_name(known, ending));
        self.pc.catalog().find(stem).ok().filter(|_| is_program)
    }

    fn file_called(&self, name: &str) -> Option<String> {
        let (folder, file) = split(name);
        let names = match stem_and_ending(file).1 {
            ending if ENDINGS.iter().any(|known| same_name(known, ending)) => vec![name.into()],
            _ => ENDINGS.map(|ending| format!("{name}.{ending}")).to_vec(),
        };
        let search_path = self.pc.variable("PATH").filter(|_| folder.is_empty()).unwrap_or_default();
        let folders = [""].into_iter().chain(search_path.split(';').map(str::trim));
        folders.flat_map(|folder| names.iter().map(|name| join(folder, name))).find(|path| self.is_file(path))
    }

    pub(super) fn is_file(&self, path: &str) -> bool {
        matches!(self.pc.drive().kind(path), Ok(Some(Kind::File { .. })))
    }

    /// By `WAR`, WAR.BAT means WAR.EXE. Where that is missing it must not start itself for ever.
    fn is_own_wrapper(&self, name: &str, found: &str) -> bool {
        let Some(batch) = self.batches.last() else { return false };
        let is_same_name = same_name(split(&batch.path).1, split(found).1);
        let means_itself = is_batch_file(name) || batch.line().contains("%0");
        is_same_name && !means_itself && batch.has_text_of(&mut self.pc.drive(), found)
    }

    async fn run_program(&mut self, program: &Program, arguments: Vec<String>) -> Done {
        if program.name == NAME {
            return Box::pin(self.session(&arguments)).await;
        }
        let outcome = match self.input.is_some() || self.output.is_some() {
            true => Box::pin(self.run_redirected(program, arguments)).await?,
            false => self.pc.run(program, arguments).await,
        };
        self.error_level = outcome.unwrap_or_else(|error| error.status());
        if self.error_level == BROKEN_OFF { Err(Stop::Break) } else { Ok(()) }
    }
}

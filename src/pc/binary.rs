//! Running a DOS binary, and giving it files and pipes for its standard handles.

use super::tasks::race;
use super::{Outcome, Pc, Program};
use crate::Error;
use crate::dos::kernel::{Dos, Redirect, Request, SavedHandle, Termination};
use crate::vfs::error::DosError;
use crate::vfs::split;
use std::collections::BTreeMap;

/// The status after Ctrl+C, as a Unix shell gives it.
pub(crate) const BROKEN_OFF: u8 = 130;
/// The program that a binary gets when it starts COMSPEC.
const SHELL: &str = "shell";
/// The shell's first argument then. The second is the command tail.
pub(crate) const FROM_BINARY: &str = "--comspec";

impl Program {
    /// The DOS program in a .COM or .EXE file on the machine's drives. Its arguments are joined by spaces.
    pub fn binary(path: &str) -> Self {
        let file = path.to_owned();
        let main = move |pc: Pc, arguments: Vec<String>| {
            let (path, tail) =
                (file.clone(), String::from_iter(arguments.iter().map(|word| format!(" {word}"))));
            async move { pc.execute(&path, &tail).await }
        };
        Self { names_itself: true, ..Self::new(split(path).1, "A DOS program", main).leaves_output() }
    }
}

/// A standard handle that leads elsewhere until this is dropped.
pub(crate) struct Redirection {
    pc: Pc,
    replaced: Option<SavedHandle>,
}

impl Redirection {
    /// Ends it, and returns what a pipe holds.
    pub fn end(&mut self) -> Vec<u8> {
        self.replaced.take().map_or(Vec::new(), |replaced| self.pc.with_dos(|dos| dos.restore(&replaced)))
    }
}

impl Drop for Redirection {
    fn drop(&mut self) {
        self.end();
    }
}

fn outcome_of(path: &str, ending: Termination) -> Outcome {
    match ending {
        Termination::Exit(status) => Ok(status),
        Termination::Break => Ok(BROKEN_OFF),
        Termination::Fault(cause) => Err(Error::new(format!("{}: {cause}", split(path).1.to_uppercase()))),
    }
}

impl Pc {
    pub(crate) fn with_dos<T>(&self, act: impl FnOnce(&mut Dos) -> T) -> T {
        let system = &mut *self.system();
        act(&mut system.board.dos(&mut system.peripherals))
    }

    /// Runs the binary at `path` to its end. `tail` is all that follows its name. An error names the file.
    pub(crate) async fn execute(&self, path: &str, tail: &str) -> Outcome {
        outcome_of(path, self.execute_to_ending(path, tail).await)
    }

    /// Sees the binary of a restored state to its end, as if it had been the machine's program.
    pub(crate) async fn resume(&self, name: &str) -> Outcome {
        self.conclude(outcome_of(name, self.attend(1).await), "").await
    }

    /// Like [`Self::execute`], for a caller that has to tell Ctrl+C from an exit status of 130.
    pub(crate) async fn execute_to_ending(&self, path: &str, tail: &str) -> Termination {
        let variables = self.view().environment.clone();
        if let Err(cause) = self.with_dos(|dos| dos.launch(path, tail, &variables)) {
            return Termination::Fault(cause);
        }
        let depth = self.view().board.launch_depth();
        self.system().binaries_started += u64::from(depth == 1);
        self.attend(depth).await
    }

    /// Waits for the end of the binary at this launch depth, and runs the shell for it meanwhile.
    async fn attend(&self, depth: usize) -> Termination {
        loop {
            let request = self.until(|| self.with_dos(|dos| dos.take_request())).await;
            self.system().restored_depth = None;
            match request {
                // It was restored with a shell around it, whose commands are not part of a state.
                Request::Finished(_) if self.view().board.launch_depth() >= depth => {
                    self.with_dos(|dos| dos.leave_shell(0));
                }
                Request::Finished(ending) => return ending,
                Request::Shell(tail, variables) => self.lend_shell(depth, &tail, variables).await,
            }
        }
    }

    async fn lend_shell(&self, depth: usize, tail: &str, variables: BTreeMap<String, String>) {
        let outer = std::mem::replace(&mut self.system().environment, variables);
        let own_notes = outer.iter().filter(|(name, _)| name.starts_with('='));
        self.system().environment.extend(own_notes.map(|(name, value)| (name.clone(), value.clone())));
        let is_from_before = || self.view().restored_depth.is_some_and(|restored| restored <= depth);
        let undone = self.until(|| is_from_before().then_some(None));
        let status = race(undone, async { Some(self.run_shell(tail).await) }).await;
        self.system().environment = outer;
        if let Some(status) = status {
            self.with_dos(|dos| dos.leave_shell(status));
        }
    }

    async fn run_shell(&self, tail: &str) -> u8 {
        let arguments = vec![FROM_BINARY.into(), tail.into()];
        let outcome =
            match self.catalog().find(SHELL).ok().filter(|shell| shell.in_kiosk || !self.is_restricted()) {
                Some(shell) => self.run(&shell, arguments).await,
                None => Err(Error::new("there is no DOS prompt here")),
            };
        outcome.unwrap_or_else(|error| error.status())
    }

    /// Makes a standard handle lead to `target`, for binaries to inherit.
    pub(crate) fn redirect(&self, handle: u16, target: Redirect) -> Result<Redirection, DosError> {
        let replaced = self.with_dos(|dos| dos.redirect(handle, target))?;
        Ok(Redirection { pc: self.clone(), replaced: Some(replaced) })
    }

    /// Whether a standard handle leads elsewhere than to the console. A binary that has started the
    /// shell may have seen to that.
    pub(crate) fn is_redirected(&self, handle: u16) -> bool {
        let has_dos = self.view().board.has_dos();
        has_dos && self.with_dos(|dos| dos.is_redirected(handle))
    }

    /// Writes to a handle that is redirected.
    pub(crate) async fn write_handle(&self, handle: u16, bytes: &[u8]) -> Result<(), DosError> {
        let mut is_retry = false;
        self.until(|| {
            self.with_dos(|dos| dos.write_handle(handle, bytes, std::mem::replace(&mut is_retry, true)))
        })
        .await
    }

    /// Reads from a handle that is redirected. No bytes mean its end.
    pub(crate) async fn read_handle(&self, handle: u16, most: usize) -> Result<Vec<u8>, DosError> {
        self.until(|| self.with_dos(|dos| dos.read_handle(handle, most))).await
    }
}

//! Running a DOS binary, and giving it files and pipes for its standard handles.

use super::tasks::race;
use super::{Outcome, Pc, Program};
use crate::Error;
use crate::dos::kernel::{Dos, Redirect, Request, SavedHandle, Termination};
use crate::vfs::error::DosError;
use crate::vfs::split;
use std::collections::BTreeMap;

/// The exit status after Ctrl+C, as a Unix shell gives it.
pub(crate) const CTRL_C_STATUS: u8 = 130;
/// The exit status of COMSPEC where the user may not have a prompt.
const NO_SHELL_STATUS: u8 = 1;
/// The program that a binary gets when it starts COMSPEC.
const SHELL: &str = "shell";
/// The shell's first argument when a binary starts it. The second is the command tail.
pub(crate) const COMSPEC_FLAG: &str = "--comspec";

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

    /// The boot sector of the diskette in A:.
    pub(crate) fn boot_sector() -> Self {
        let main = |pc: Pc, _| async move {
            let ending = match pc.with_dos(|dos| dos.launch_boot_sector()) {
                Ok(()) => {
                    pc.system().binaries_started += 1;
                    pc.wait_for_exit(1).await
                }
                Err(cause) => Termination::Fault(cause),
            };
            outcome_of("the diskette", ending)
        };
        Self { names_itself: true, ..Self::new("A:", "A diskette that boots", main).leaves_output() }
    }
}

/// A standard handle that is redirected until this is dropped.
pub(crate) struct Redirection {
    pc: Pc,
    replaced: Option<SavedHandle>,
}

impl Redirection {
    /// Ends the redirection. If it was to a pipe, returns the pipe's contents.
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
        Termination::Break => Ok(CTRL_C_STATUS),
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

    /// Runs the binary of a restored state to its end, as if it were the machine's program.
    pub(crate) async fn resume(&self, name: &str) -> Outcome {
        self.finish_program(outcome_of(name, self.wait_for_exit(1).await), "").await
    }

    /// Like [`Self::execute`], for a caller that has to tell Ctrl+C from an exit status of 130.
    pub(crate) async fn execute_to_ending(&self, path: &str, tail: &str) -> Termination {
        let variables = self.view().environment.clone();
        if let Err(cause) = self.with_dos(|dos| dos.launch(path, tail, &variables)) {
            return Termination::Fault(cause);
        }
        let depth = self.view().board.launch_depth();
        self.system().binaries_started += u64::from(depth == 1);
        self.wait_for_exit(depth).await
    }

    /// Waits for the binary at this launch depth to end, and runs the shell whenever the binary starts COMSPEC.
    async fn wait_for_exit(&self, depth: usize) -> Termination {
        loop {
            let request = self.until(|| self.with_dos(|dos| dos.take_request())).await;
            self.system().restored_depth = None;
            self.take_variable_changes();
            match request {
                // A restored binary had been started by a shell. A state does not hold that shell's commands, so it
                // exits.
                Request::Finished(_) if self.view().board.launch_depth() >= depth => {
                    self.with_dos(|dos| dos.leave_shell(0));
                }
                Request::Finished(ending) => return ending,
                Request::Shell(tail, variables) => self.run_comspec(depth, &tail, variables).await,
                Request::Command(line) => {
                    if self.run_shell_unless_restored(depth, &format!("/C {line}")).await.is_some() {
                        let variables = self.view().environment.clone();
                        self.with_dos(|dos| dos.finish_command(&variables));
                    }
                }
            }
        }
    }

    async fn run_comspec(&self, depth: usize, tail: &str, variables: BTreeMap<String, String>) {
        let outer = std::mem::replace(&mut self.system().environment, variables);
        let hidden = outer.iter().filter(|(name, _)| name.starts_with('='));
        self.system().environment.extend(hidden.map(|(name, value)| (name.clone(), value.clone())));
        let status = self.run_shell_unless_restored(depth, tail).await;
        self.system().environment = outer;
        if let Some(status) = status {
            self.with_dos(|dos| dos.leave_shell(status));
        }
    }

    async fn run_shell_unless_restored(&self, depth: usize, tail: &str) -> Option<u8> {
        let was_restored = || self.view().restored_depth.is_some_and(|restored| restored <= depth);
        let restored = self.until(|| was_restored().then_some(None));
        race(restored, async { Some(self.run_shell(tail).await) }).await
    }

    fn take_variable_changes(&self) {
        for (name, value) in self.with_dos(|dos| dos.take_variable_changes()) {
            let variables = &mut self.system().environment;
            match value {
                Some(value) => variables.insert(name, value),
                None => variables.remove(&name),
            };
        }
    }

    async fn run_shell(&self, tail: &str) -> u8 {
        let arguments = vec![COMSPEC_FLAG.into(), tail.into()];
        let is_allowed = |shell: &Program| shell.in_kiosk || !self.is_restricted();
        let Some(shell) = self.catalog().find(SHELL).ok().filter(is_allowed) else { return NO_SHELL_STATUS };
        self.run(&shell, arguments).await.unwrap_or_else(|error| error.status())
    }

    /// Redirects a standard handle to `target`. Binaries inherit the redirection.
    pub(crate) fn redirect(&self, handle: u16, target: Redirect) -> Result<Redirection, DosError> {
        let replaced = self.with_dos(|dos| dos.redirect(handle, target))?;
        Ok(Redirection { pc: self.clone(), replaced: Some(replaced) })
    }

    /// Whether a standard handle is redirected, by the shell or by a binary that has started the shell.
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

    /// Reads from a redirected handle. An empty result means end of file.
    pub(crate) async fn read_handle(&self, handle: u16, most: usize) -> Result<Vec<u8>, DosError> {
        self.until(|| self.with_dos(|dos| dos.read_handle(handle, most))).await
    }
}

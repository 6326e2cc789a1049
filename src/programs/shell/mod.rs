//! The DOS prompt: a command shell modelled on COMMAND.COM. It cannot reach files outside the drives.

mod arguments;
mod batch;
mod batch_file;
mod binary;
mod commands;
mod console;
mod copy;
mod dir;
mod editor;
mod execute;
mod files;
mod invocation;
mod keys;
mod redirect;
mod search;
mod settings;
mod syntax;
mod system;
#[cfg(test)]
mod tests;
mod transfer;
mod utilities;
mod wildcard;

use crate::Error;
use crate::pc::{COMSPEC_FLAG, CTRL_C_STATUS, Outcome, Pc, Program, Redirection};
use batch_file::Batch;
use invocation::Invocation;
use keys::TypedAhead;
use redirect::{Input, Output};
use std::collections::VecDeque;
use std::mem::{replace, take};

const NAME: &str = "shell";
const SUMMARY: &str = "The DOS prompt, and batch files";
const CAPTION: &str = "Before windows and mice, you told a PC what to do by typing. DIR lists the files, TYPE \
    shows one, and a program starts when you type its name. A batch file is a list of such commands.\n\n\
    Type HELP to see them all, and EXIT to come back here.";
/// The deepest nesting of batch files, loops and shells.
const MAX_DEPTH: usize = 32;
/// The depth is in the environment so that it holds across the menu too. SET cannot reach such a name.
const DEPTH_VARIABLE: &str = "=DEPTH";

pub fn programs() -> Vec<Program> {
    let shell = Program::new(NAME, SUMMARY, |pc, arguments| main(pc, arguments, true));
    vec![shell.in_menu("DOS prompt", CAPTION, &[]).not_in_kiosk().takes_host_paths()]
}

/// A shell that runs only batch files and single commands, for a program that is offered to untrusted users.
pub fn without_prompt() -> Program {
    Program::new(NAME, SUMMARY, |pc, arguments| main(pc, arguments, false))
}

/// Whether `command`, from the host's command line, starts the shell so as to show its prompt.
pub fn is_prompt_asked_for(command: &[String]) -> bool {
    let is_shell = command.first().is_some_and(|name| name.eq_ignore_ascii_case(NAME));
    is_shell
        && matches!(Invocation::of_words(&command[1..]), Invocation::Switches(tail)
            if !tail.to_uppercase().contains("/C"))
}

/// Why a command did not complete.
enum Stop {
    /// The command failed. A batch file goes on.
    Failed(Error),
    /// An error that ends all running batch files.
    Fatal(Error),
    /// Ctrl+C.
    Break,
    Exit(Option<u8>),
}

impl Stop {
    /// Sets the exit status of a failed command.
    fn with_status(self, status: u8) -> Self {
        if let Self::Failed(error) = self { Self::Failed(error.with_status(status)) } else { self }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type ShellResult<T = ()> = Result<T, Stop>;

fn fail<T>(message: impl Into<String>) -> ShellResult<T> {
    Err(Error::new(message).into())
}

struct Shell {
    pc: Pc,
    may_prompt: bool,
    error_level: u8,
    /// The status of a command that has failed since the last program ended.
    failure: Option<u8>,
    /// Once a binary has run, only programs set the error level, as batch files written for DOS expect.
    has_run_binary: bool,
    /// Whether a binary has run since the last prompt.
    needs_screen_restore: bool,
    echoes: bool,
    /// The batch files that are running. Each has called the next.
    batches: Vec<Batch>,
    input: Input,
    output: Output,
    /// The redirections made by CTTY.
    console_handles: Vec<Redirection>,
    /// Whether the last byte of redirected input was a carriage return.
    follows_return: bool,
    history: Vec<String>,
    typed_ahead: VecDeque<TypedAhead>,
    /// Counted since the last command that was typed.
    steps: usize,
    jumps: usize,
}

async fn main(pc: Pc, arguments: Vec<String>, may_prompt: bool) -> Outcome {
    let mut shell = Shell {
        pc,
        may_prompt,
        error_level: 0,
        failure: None,
        has_run_binary: false,
        needs_screen_restore: false,
        echoes: true,
        batches: Vec::new(),
        input: Input::Inherited,
        output: Output::Inherited,
        console_handles: Vec::new(),
        follows_return: false,
        history: Vec::new(),
        typed_ahead: VecDeque::new(),
        steps: 0,
        jumps: 0,
    };
    let result = match &arguments[..] {
        [first, tail] if first == COMSPEC_FLAG => return Ok(shell.serve_binary(tail).await),
        words => shell.inner_shell(Invocation::of_words(words)).await,
    };
    match result {
        Ok(()) => Ok(shell.error_level),
        Err(Stop::Failed(error) | Stop::Fatal(error)) => Err(error),
        Err(Stop::Break | Stop::Exit(_)) => Ok(CTRL_C_STATUS),
    }
}

impl Shell {
    /// Runs the shell for a binary. Like COMMAND.COM, it exits with 0 and does not restore the folder.
    async fn serve_binary(&mut self, tail: &str) -> u8 {
        self.has_run_binary = true;
        self.needs_screen_restore = true;
        match self.session(Invocation::Switches(tail.into())).await {
            Err(Stop::Exit(Some(status))) => return status,
            Err(Stop::Failed(error) | Stop::Fatal(error)) => self.report_error(&error).await,
            _ => {}
        }
        0
    }

    /// Runs a nested shell. Restores the folder and the variables, and sets the error level to the shell's exit status.
    async fn inner_shell(&mut self, invocation: Invocation) -> ShellResult {
        let folder = self.pc.drive().current_folder();
        let variables = self.pc.system().environment.clone();
        let result = self.session(invocation).await;
        self.pc.system().environment = variables;
        self.pc.drive().enter(&folder).ok();
        let status = match result {
            Ok(()) => None,
            Err(Stop::Exit(status)) => status,
            Err(_) => return result,
        };
        self.set_error_level(status.or(self.failure).unwrap_or(self.error_level));
        Ok(())
    }

    /// Runs one shell until EXIT.
    async fn session(&mut self, invocation: Invocation) -> ShellResult {
        let batches = take(&mut self.batches);
        let echoes = replace(&mut self.echoes, true);
        let console_handles = take(&mut self.console_handles);
        self.set_error_level(0);
        let result = self.nested(async |shell| shell.run_invocation(invocation).await).await;
        self.batches = batches;
        self.echoes = echoes;
        self.console_handles = console_handles;
        result
    }

    /// Reads and runs commands until the input ends. In a batch job no prompt is shown.
    async fn run_prompt(&mut self, mut first_line: Option<String>, is_permanent: bool) -> ShellResult {
        if !self.may_prompt {
            return fail("There is no DOS prompt for callers");
        }
        let has_user = !self.pc.is_batch();
        if has_user && first_line.is_none() {
            self.restore_screen();
            let way_out = if is_permanent { "" } else { ", and EXIT leaves" };
            self.print(&format!("b800 DOS prompt. HELP lists the commands{way_out}.\n")).await?;
        }
        loop {
            let line = if first_line.is_some() { first_line.take() } else { self.read_command().await? };
            self.steps = 0;
            self.jumps = 0;
            let result = match line {
                Some(line) => self.run_typed(&line).await,
                // After CTTY NUL, DOS would wait for ever.
                None if !self.console_handles.is_empty() => {
                    self.console_handles.clear();
                    continue;
                }
                None => return Ok(()),
            };
            match result {
                Ok(()) => {}
                Err(Stop::Failed(error) | Stop::Fatal(error)) => self.report_error(&error).await,
                Err(Stop::Break) => self.set_error_level(CTRL_C_STATUS),
                Err(Stop::Exit(_)) if is_permanent => {}
                // An interactive user has already seen every error, so the default status is 0.
                Err(Stop::Exit(status)) => return Err(Stop::Exit(status.or(has_user.then_some(0)))),
            }
        }
    }

    fn set_error_level(&mut self, status: u8) {
        self.error_level = status;
        self.failure = None;
    }

    async fn nested(&mut self, work: impl AsyncFnOnce(&mut Self) -> ShellResult) -> ShellResult {
        let depth = self.pc.variable(DEPTH_VARIABLE).and_then(|depth| depth.parse().ok()).unwrap_or(0);
        if depth >= MAX_DEPTH {
            return Err(self.fatal(format!("batch files and shells are nested more than {MAX_DEPTH} deep")));
        }
        let set_depth =
            |pc: &Pc, depth: usize| pc.system().environment.insert(DEPTH_VARIABLE.into(), depth.to_string());
        set_depth(&self.pc, depth + 1);
        let result = Box::pin(work(self)).await;
        set_depth(&self.pc, depth);
        result
    }
}

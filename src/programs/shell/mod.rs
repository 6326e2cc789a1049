//! The DOS prompt: a command shell after COMMAND.COM. It never leads off the drives.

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
use crate::pc::{BROKEN_OFF, FROM_BINARY, Outcome, Pc, Program, Redirection};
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
/// For batch files, loops and shells inside one another.
const DEEPEST: usize = 32;
/// The depth is in the environment so that it holds across the menu too. SET cannot reach such a name.
const DEPTH_VARIABLE: &str = "=DEPTH";

pub fn programs() -> Vec<Program> {
    let shell = Program::new(NAME, SUMMARY, |pc, arguments| main(pc, arguments, true));
    vec![shell.in_menu("DOS prompt", CAPTION, &[]).not_in_kiosk().takes_host_paths()]
}

/// A shell that runs batch files and single commands, for a program that is offered to strangers.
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

/// Why a command did not simply finish.
enum Stop {
    /// The command failed. A batch file goes on.
    Failed(Error),
    /// All batch files end, since this one cannot go on.
    Fatal(Error),
    /// Ctrl+C.
    Break,
    Exit(Option<u8>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Done<T = ()> = Result<T, Stop>;

fn fail<T>(message: impl Into<String>) -> Done<T> {
    Err(Error::new(message).into())
}

struct Shell {
    pc: Pc,
    may_prompt: bool,
    error_level: u8,
    /// The status of a command that has failed since the last program ended.
    failure: Option<u8>,
    /// From then on only programs set the error level, as batch files that were written for DOS expect.
    has_run_binary: bool,
    /// Whether a binary has run since the last prompt.
    is_screen_in_doubt: bool,
    echoes: bool,
    /// The batch files that are running. Each has called the next.
    batches: Vec<Batch>,
    input: Input,
    output: Output,
    /// While CTTY has another device for the console.
    console_handles: Vec<Redirection>,
    /// Whether the last byte of redirected input was a carriage return.
    follows_return: bool,
    history: Vec<String>,
    typed_ahead: VecDeque<TypedAhead>,
    /// Counted from the last command that was typed.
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
        is_screen_in_doubt: false,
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
    let done = match &arguments[..] {
        [first, tail] if first == FROM_BINARY => return Ok(shell.serve_binary(tail).await),
        words => shell.inner_shell(Invocation::of_words(words)).await,
    };
    match done {
        Ok(()) => Ok(shell.error_level),
        Err(Stop::Failed(error) | Stop::Fatal(error)) => Err(error),
        Err(Stop::Break | Stop::Exit(_)) => Ok(BROKEN_OFF),
    }
}

impl Shell {
    /// COMMAND.COM ends with status 0 whatever its commands did, and leaves the folder where they took it.
    async fn serve_binary(&mut self, tail: &str) -> u8 {
        (self.has_run_binary, self.is_screen_in_doubt) = (true, true);
        match self.session(Invocation::Switches(tail.into())).await {
            Err(Stop::Exit(Some(status))) => return status,
            Err(Stop::Failed(error) | Stop::Fatal(error)) => self.complain(&error).await,
            _ => {}
        }
        0
    }

    /// It leaves the current folder as it found it, and its exit status as the error level.
    async fn inner_shell(&mut self, invocation: Invocation) -> Done {
        let folder = self.pc.drive().current_folder();
        let done = self.session(invocation).await;
        self.pc.drive().enter(&folder).ok();
        let status = match done {
            Ok(()) => None,
            Err(Stop::Exit(status)) => status,
            Err(_) => return done,
        };
        self.set_error_level(status.or(self.failure).unwrap_or(self.error_level));
        Ok(())
    }

    /// One shell, from start to EXIT. Its variables end with it.
    async fn session(&mut self, invocation: Invocation) -> Done {
        let variables = self.pc.system().environment.clone();
        let outer =
            (take(&mut self.batches), replace(&mut self.echoes, true), take(&mut self.console_handles));
        self.set_error_level(0);
        let done = self.nested(async |shell| shell.obey_invocation(invocation).await).await;
        (self.batches, self.echoes, self.console_handles) = outer;
        self.pc.system().environment = variables;
        done
    }

    /// The prompt. In a batch job it shows nothing of its own. It ends with its input.
    async fn converse(&mut self, mut first_line: Option<String>, is_permanent: bool) -> Done {
        if !self.may_prompt {
            return fail("There is no DOS prompt for callers");
        }
        let is_watched = !self.pc.is_batch();
        if is_watched && first_line.is_none() {
            self.mend_screen();
            let way_out = if is_permanent { "" } else { ", and EXIT leaves" };
            self.say(&format!("b800 DOS prompt. HELP lists the commands{way_out}.\n")).await?;
        }
        loop {
            let line = if first_line.is_some() { first_line.take() } else { self.read_command().await? };
            (self.steps, self.jumps) = (0, 0);
            let done = match line {
                Some(line) => self.run_typed(&line).await,
                // After CTTY NUL, DOS would wait for ever.
                None if !self.console_handles.is_empty() => {
                    self.console_handles.clear();
                    continue;
                }
                None => return Ok(()),
            };
            match done {
                Ok(()) => {}
                Err(Stop::Failed(error) | Stop::Fatal(error)) => self.complain(&error).await,
                Err(Stop::Break) => self.set_error_level(BROKEN_OFF),
                Err(Stop::Exit(_)) if is_permanent => {}
                // A person who leaves has seen every error already.
                Err(Stop::Exit(status)) => return Err(Stop::Exit(status.or(is_watched.then_some(0)))),
            }
        }
    }

    fn set_error_level(&mut self, status: u8) {
        (self.error_level, self.failure) = (status, None);
    }

    async fn nested(&mut self, work: impl AsyncFnOnce(&mut Self) -> Done) -> Done {
        let depth = self.pc.variable(DEPTH_VARIABLE).and_then(|depth| depth.parse().ok()).unwrap_or(0);
        if depth >= DEEPEST {
            return Err(self.fatal(format!("batch files and shells are nested more than {DEEPEST} deep")));
        }
        let set_depth =
            |pc: &Pc, depth: usize| pc.system().environment.insert(DEPTH_VARIABLE.into(), depth.to_string());
        set_depth(&self.pc, depth + 1);
        let done = Box::pin(work(self)).await;
        set_depth(&self.pc, depth);
        done
    }
}

//! The DOS prompt: a small command shell with batch files. It never leads off the drive.

mod batch;
mod commands;
mod console;
mod editor;
mod execute;
mod files;
mod redirect;
mod search;
mod settings;
mod syntax;
#[cfg(test)]
mod tests;
mod wildcard;

use crate::Error;
use crate::pc::{BROKEN_OFF, Key, Outcome, Pc, Program};
use batch::Batch;
use redirect::{Input, Output};
use std::collections::VecDeque;

const NAME: &str = "shell";
const CAPTION: &str = "Before windows and mice, you told a PC what to do by typing. DIR lists the files, TYPE \
    shows one, and a program starts when you type its name. A batch file is a list of such commands.\n\n\
    Type HELP to see them all, and EXIT to come back here.";
const USAGE: &str = "\
SHELL                  the prompt; in a batch job, commands from standard input
SHELL FILE [ARGUMENTS] run a batch file
SHELL /C COMMAND       run one command
";
/// For batch files, loops and shells inside one another.
const DEEPEST: usize = 32;
/// The depth is in the environment so that it holds across the menu too. SET cannot reach such a name.
const DEPTH_VARIABLE: &str = "=DEPTH";

pub fn programs() -> Vec<Program> {
    let shell = Program::new(NAME, "The DOS prompt, and batch files", main);
    vec![shell.in_menu("DOS prompt", CAPTION, &[]).not_in_kiosk().takes_host_paths()]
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
    error_level: u8,
    echoes: bool,
    /// The batch files that are running. Each has called the next.
    batches: Vec<Batch>,
    input: Input,
    output: Output,
    history: Vec<String>,
    /// Keys that were passed over in the search for Ctrl+C.
    typed_ahead: VecDeque<Key>,
    /// Counted from the last command that was typed.
    steps: usize,
    jumps: usize,
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    let mut shell = Shell {
        pc,
        error_level: 0,
        echoes: true,
        batches: Vec::new(),
        input: Input::Inherited,
        output: Output::Inherited,
        history: Vec::new(),
        typed_ahead: VecDeque::new(),
        steps: 0,
        jumps: 0,
    };
    match shell.session(&arguments).await {
        Ok(()) => Ok(shell.error_level),
        Err(Stop::Failed(error) | Stop::Fatal(error)) => Err(error),
        Err(Stop::Break | Stop::Exit(_)) => Ok(BROKEN_OFF),
    }
}

impl Shell {
    /// One shell, from start to EXIT. It leaves the variables and the current folder as it found them.
    async fn session(&mut self, arguments: &[String]) -> Done {
        let variables = self.pc.system().environment.clone();
        let folder = self.pc.drive().current_folder();
        let outer = (std::mem::take(&mut self.batches), std::mem::replace(&mut self.echoes, true));
        self.error_level = 0;
        let done = self.nested(async |shell| shell.obey_arguments(arguments).await).await;
        (self.batches, self.echoes) = outer;
        self.pc.system().environment = variables;
        self.pc.drive().change_folder(&folder).ok();
        let Err(Stop::Exit(status)) = done else { return done };
        self.error_level = status.unwrap_or(self.error_level);
        Ok(())
    }

    async fn obey_arguments(&mut self, arguments: &[String]) -> Done {
        // A batch job may name its batch file anywhere on the host. Nothing after that leaves the drive.
        let file = arguments.first().filter(|word| !is_option(word));
        let batch = file.map(|name| self.open_batch(name, &arguments[1..]));
        self.pc.drive().host_paths = false;
        match (batch, arguments) {
            (Some(batch), _) => self.call(batch?).await,
            (None, []) => self.converse().await,
            (None, [option, ..]) if !option.eq_ignore_ascii_case("/C") => self.say(USAGE).await,
            (None, [_]) => Err(Error::usage("/C needs a command").into()),
            (None, [_, line]) => self.run_typed(line).await,
            (None, [_, words @ ..]) => self.run_typed(&syntax::quoted(words).join(" ")).await,
        }
    }

    fn open_batch(&self, name: &str, arguments: &[String]) -> Result<Batch, Error> {
        let with_ending = format!("{name}.BAT");
        let path = if !self.is_file(name) && self.is_file(&with_ending) { &with_ending } else { name };
        Batch::open(&mut self.pc.drive(), path, [vec![name.into()], syntax::quoted(arguments)].concat())
    }

    /// The prompt. In a batch job it shows nothing of its own, and ends with the input.
    async fn converse(&mut self) -> Done {
        let is_watched = !self.pc.is_batch();
        if self.is_output_redirected() || self.is_input_redirected() {
            return fail("a prompt cannot be redirected; use SHELL /C");
        }
        if is_watched {
            self.say("b800 DOS prompt. HELP lists the commands, and EXIT leaves.\n").await?;
        }
        while let Some(line) = self.read_command().await {
            (self.steps, self.jumps) = (0, 0);
            match self.run_typed(&line).await {
                Ok(()) => {}
                Err(Stop::Failed(error) | Stop::Fatal(error)) => self.complain(&error).await,
                Err(Stop::Break) => self.error_level = BROKEN_OFF,
                // A person who leaves has seen every error already.
                Err(Stop::Exit(status)) => return Err(Stop::Exit(status.or(is_watched.then_some(0)))),
            }
        }
        Ok(())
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

fn is_option(word: &str) -> bool {
    ["/C", "/?", "--help", "-h"].iter().any(|option| option.eq_ignore_ascii_case(word))
}

//! The command line.

use crate::error::nearest;
use crate::frontend::bbs::door::{self, DoorOptions};
use crate::frontend::bbs::serve::{self, ServeOptions};
use crate::frontend::bbs::watch::{self, WatchOptions};
use crate::frontend::files::{self, FilesOptions};
use crate::frontend::kiosk::{self, KioskOptions};
use crate::frontend::run::{self, RunOptions};
use crate::frontend::test::TestOptions;
use crate::frontend::tidy::{self, TidyOptions};
use crate::frontend::{control, error_window, exec, headless, test};
use crate::os::scripts;
use crate::os::shutdown;
use crate::os::streams::{finish_output, notify, print_line, record_write_result};
use crate::pc::{Catalog, Program};
use crate::script::Script;
use crate::session::{Launch, Options};
use crate::{Error, programs};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  b800                                    open the window at the program menu
  b800 game.zip                           run a DOS program; a folder or .EXE works too
  b800 exec LINK.EXE @OBJECTS             run a DOS tool in a Makefile or a pipe
  b800 run slither BELL                   play SLITHER, with sound
  b800 run --terminal adm3a slither       play it on a serial terminal
  b800 run --tty decwar                   use this terminal instead of a window
  b800 files kroz.zip                     list its saved games and states
  b800 kiosk --config museum.toml         take over the screen for the day
  b800 headless --script demo.script      run a script with no display
  b800 test tests                         run every *.script under tests
  b800 exec giveplan GAMEDIR              run a batch job
  b800 serve decwar --robots 4            host DECWAR for telnet callers
  b800 serve --door LORD.EXE {node}       host a BBS door, with no BBS
  b800 door --dropfile DOOR.SYS GAME.EXE  run a door for a caller of a BBS";

const COMMAND_HELP: &str = "A built-in program (see `b800 list`), a .COM, .EXE or .BAT file, a folder, a .zip, .arc or .lzh, \
     or diskette images, and its arguments";

/// An emulated PC that runs DOS programs, with five vintage ones built in
#[derive(Parser)]
#[command(name = "b800", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    mode: Option<Mode>,
}

#[derive(Args)]
struct Command {
    #[arg(value_name = "PROGRAM [ARGS]", help = COMMAND_HELP, trailing_var_arg = true)]
    words: Vec<String>,
}

#[derive(Args)]
struct RequiredCommand {
    #[arg(value_name = "PROGRAM [ARGS]", help = COMMAND_HELP, trailing_var_arg = true, required = true)]
    words: Vec<String>,
}

// Only the chosen subcommand has its options built, which shortens start-up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Mode {
    /// Open the machine in a window, or in this terminal
    Run {
        #[command(flatten)]
        args: RunOptions,
        #[command(flatten)]
        command: Command,
        #[command(flatten)]
        options: Options,
    },
    /// Like run, for a desktop's menus: an error is shown in a window too
    Open {
        /// A program, a folder, an archive, or diskette images [default: the program menu]
        files: Vec<PathBuf>,
    },
    /// Take over the screen, for unattended public use
    Kiosk {
        #[command(flatten)]
        args: KioskOptions,
        #[command(flatten)]
        options: Options,
    },
    /// Run a script with no display and no sound device
    Headless {
        /// The script, or - for standard input
        #[arg(long, value_name = "FILE")]
        script: Option<PathBuf>,
        /// Add scan lines and glow to the GIF
        #[arg(long)]
        crt: bool,
        /// Wait at the program's first instruction for GDB on this address, such as 127.0.0.1:1234
        #[arg(long, value_name = "ADDR")]
        gdb: Option<String>,
        #[command(flatten)]
        command: Command,
        #[command(flatten)]
        options: Options,
    },
    /// Read a script's lines from standard input, and answer each with a line of JSON
    Control {
        #[command(flatten)]
        command: Command,
        #[command(flatten)]
        options: Options,
    },
    /// Run every *.script under the paths, and compare its snapshots
    Test(TestOptions),
    /// Write a recording as a short script that a person can edit
    Tidy(TidyOptions),
    /// Run a batch job: plain output, and the program's exit status
    Exec {
        /// Pass standard input and output as bytes, with no change of code page or line ends
        #[arg(long)]
        raw: bool,
        #[command(flatten)]
        command: RequiredCommand,
        #[command(flatten)]
        options: Options,
    },
    /// Run a program for one caller of a BBS; {node} in its arguments is the node's number
    Door {
        #[command(flatten)]
        command: RequiredCommand,
        #[command(flatten)]
        args: DoorOptions,
        #[command(flatten)]
        options: Options,
    },
    /// Host any program for telnet callers; {node} in its arguments is the node's number
    Serve {
        #[command(flatten)]
        command: RequiredCommand,
        #[command(flatten)]
        args: ServeOptions,
        #[command(flatten)]
        options: Options,
    },
    /// List the callers of door and serve, or show the local screen of one node
    Watch(WatchOptions),
    /// Show, restore, export or import the saved games and states that are kept for a program
    Files(FilesOptions),
    /// List the built-in programs
    List,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Manual { folder: PathBuf },
}

impl Cli {
    /// Whether b800 seems to have been started by a click, so that nobody would read standard error.
    fn is_from_desktop(&self) -> bool {
        match self.mode {
            Some(Mode::Open { .. }) => true,
            #[cfg(windows)]
            None | Some(Mode::Run { .. }) if crate::os::console::is_our_own() => true,
            None => cfg!(unix) && !std::io::stderr().is_terminal(),
            Some(_) => false,
        }
    }
}

/// The whole `b800` command, with `programs` added to the built-in ones. It is all that `main` needs.
pub fn main(programs: Vec<Program>) -> ExitCode {
    let status = run_command(programs, std::env::args_os());
    shutdown::reraise_signal();
    ExitCode::from(status)
}

/// Like [`main`], but for these arguments, the first of which is the command's own name.
/// Returns the exit status.
pub fn run_command(programs: Vec<Program>, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let catalog = programs::catalog(programs);
    let mut arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    // When started through a link named after a batch job, b800 runs that job.
    let called_as = arguments.first().and_then(|first| Path::new(first).file_stem()?.to_str());
    let called_as = called_as.unwrap_or_default().to_lowercase();
    if catalog.0.iter().any(|job| job.runs_by_link && job.name == called_as) {
        arguments.splice(1..1, ["exec".into(), called_as.into()]);
    }
    if arguments.get(1).is_some_and(|first| implies_run(first)) {
        arguments.insert(1, "run".into());
    }
    let cli = Cli::try_parse_from(&arguments);
    let is_from_desktop = cli.as_ref().is_ok_and(Cli::is_from_desktop);
    let status = match cli {
        Ok(Cli { mode: Some(mode) }) => dispatch(mode, &catalog),
        Ok(Cli { mode: None }) => run::run(RunOptions::default(), Launch::default(), &catalog),
        Err(error) => {
            let word = arguments
                .get(1)
                .and_then(|word| word.to_str())
                .filter(|_| error.kind() == ErrorKind::InvalidSubcommand);
            match word.and_then(|word| nearest(word, catalog.0.iter().map(|program| program.name.as_str()))) {
                Some(program) => {
                    notify(format!("there is no such command; did you mean `b800 run {program}`?"))
                }
                None if error.use_stderr() => drop(error.print()),
                None => record_write_result(error.print()),
            }
            Ok(error.exit_code() as u8)
        }
    };
    let printed = finish_output();
    status.and_then(|status| printed.map(|()| status)).unwrap_or_else(|error| {
        notify(&error);
        if is_from_desktop {
            error_window::show(&error);
        }
        error.status()
    })
}

/// Whether the first argument is an option of `run` or a path, and not a command.
fn implies_run(first: &OsStr) -> bool {
    let word = first.to_string_lossy();
    if word.starts_with('-') {
        return !["-h", "--help", "-V", "--version"].contains(&&*word);
    }
    let is_command = word == "help" || Mode::has_subcommand(&word);
    !is_command && (word.contains(['.', '/', '\\']) || Path::new(first).exists())
}

fn dispatch(mode: Mode, catalog: &Catalog) -> Result<u8, Error> {
    match mode {
        Mode::Run { args, command, options } => run::run(args, Launch::new(options, command.words), catalog),
        Mode::Open { files } => {
            let words = files.iter().map(|file| file.to_string_lossy().into()).collect();
            run::run(RunOptions::default(), Launch::new(Options::default(), words), catalog)
        }
        Mode::Kiosk { args, options } => kiosk::run(args, options, catalog),
        Mode::Headless { script, crt, gdb, command, options } => {
            let unscripted = || Ok(Script::until_exit(!command.words.is_empty() || options.state.is_some()));
            let mut script = script.map_or_else(unscripted, |path| scripts::load(&path))?;
            script.override_with(Options { crt, ..options }, command.words);
            headless::run(script, catalog, &mut std::io::stdout(), None, gdb.as_deref())
        }
        Mode::Control { command, options } => {
            let mut script = Script::default();
            script.override_with(options, command.words);
            control::run(script, catalog)
        }
        Mode::Test(args) => test::run(args, catalog),
        Mode::Tidy(args) => tidy::run(args, catalog),
        Mode::Exec { raw, command, options } => exec::run(raw, Launch::new(options, command.words), catalog),
        Mode::Door { args, command, options } => {
            door::run(args, Launch::new(options, command.words), catalog)
        }
        Mode::Serve { args, command, options } => {
            serve::run(args, Launch::new(options, command.words), catalog)
        }
        Mode::Watch(args) => watch::run(args),
        Mode::Files(args) => files::run(args),
        Mode::List => {
            for program in catalog.0.iter() {
                print_line(&format!("{:10} {}", program.name, program.summary));
            }
            Ok(0)
        }
        Mode::Manual { folder } => {
            let written = std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
            written.map(|()| 0).map_err(|cause| Error::file(folder.display(), &cause))
        }
        Mode::Completions { shell } => {
            let names: Vec<String> = catalog.0.iter().map(|program| program.name.clone()).collect();
            let offer_names =
                |arg: clap::Arg| if arg.get_id() == "words" { arg.value_parser(names.clone()) } else { arg };
            let mut command = Cli::command();
            // This adds the deferred options.
            command.build();
            let mut command = command.mut_subcommands(|mode| mode.mut_args(offer_names));
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "b800", &mut script);
            record_write_result(std::io::stdout().write_all(&script));
            Ok(0)
        }
    }
}

//! `b800 run`: one machine, live, in a window or in the host's terminal.

use super::hotkeys::{self, CARRY_OVER_KEY, Hotkey, REWIND_KEY};
use super::live::chord::HeldKeys;
use super::live::{Event, Live};
use super::offer::Offer;
use super::tty::Tty;
use super::window::{Style, Window};
use crate::error::{Error, ErrorKind};
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::key_names::pasted_bytes;
use crate::machine::{Input, Keystroke};
use crate::os::library::user_library;
use crate::os::native::{self, Native};
use crate::os::network::Network;
use crate::os::paths::data_folder;
use crate::os::scripts;
use crate::os::shutdown;
use crate::os::streams::print_line;
use crate::pc::{Catalog, Program};
use crate::programs::launch::{FileType, program_for};
use crate::script::Script;
use crate::session::{Launch, Lookup, Options, Persistence, Session};
use clap::Args;
use std::path::PathBuf;

#[derive(Args, Default)]
#[command(after_help = hotkeys::ALL_HELP)]
pub struct RunOptions {
    /// Cover the screen
    #[arg(long, conflicts_with = "tty")]
    fullscreen: bool,
    /// Use this terminal instead of a window
    #[arg(long)]
    pub(super) tty: bool,
    /// Add scan lines and glow
    #[arg(long, conflicts_with = "tty")]
    crt: bool,
    /// Play a script or a recording, and end with it
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Also answer telnet callers on this address, such as 127.0.0.1:2323
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

/// What happens to the keys that are not hotkeys.
#[derive(Clone, Copy, PartialEq)]
enum KeyMode {
    Program,
    /// A script is playing, so keys are ignored.
    Ignore,
    /// The program has ended, and the next key closes the window.
    Close,
}

/// The state of the event loop.
struct App {
    live: Live,
    held: HeldKeys,
    key_mode: KeyMode,
    is_closed: bool,
    offer: Option<Offer>,
}

pub fn run(args: RunOptions, launch: Launch, catalog: &Catalog) -> Result<u8, Error> {
    shutdown::treat_signals_as_success()?;
    let script = prepare(&args, launch, catalog)?;
    let program = match script.launch.command.first() {
        Some(name) => Some(program_for(catalog, name, &[])?.0),
        None => None,
    };
    // A batch file runs in the shell, but its last screen is that of a DOS program.
    let is_file = script.launch.command.first().is_some_and(|name| FileType::of(name).is_some());
    let leaves_output = is_file || program.as_ref().is_none_or(|program| program.leaves_output);
    let network = (!script.is_offline).then(|| Network::new(args.listen.as_deref())).transpose()?;
    if let Some(address) = network.as_ref().and_then(Network::address) {
        print_line(&format!("Listening on {address}"));
    }
    let mut live = open(&args, program.as_ref(), script.launch.options.speed)?;
    live.network = network;
    let mut app =
        App { live, held: HeldKeys::default(), key_mode: KeyMode::Program, is_closed: false, offer: None };
    let mut session = scripts::start(&script, catalog)?;
    if script.launch.options.printer.is_none()
        && let Ok(library) = user_library()
    {
        session.keep_printouts(library.printouts(), None);
    }
    let mut printed = Vec::new();
    let status = match args.script {
        Some(_) => app.play(&script, &mut session, &mut printed),
        None => {
            let set = session.machine.drives().diskette_set();
            if let Some((_, set)) = set {
                app.live
                    .flash(&format!("There are {} diskettes. Ctrl+Shift+F8 inserts the next.", set.count));
            }
            app.offer = Offer::make(&mut app.live, &session, &script.launch);
            app.run_interactive(&mut session, leaves_output)
        }
    };
    // Restores the terminal before anything is printed on it.
    drop(app);
    let status = native::finish(session, status);
    for line in String::from_utf8_lossy(&printed).lines() {
        print_line(line);
    }
    status
}

/// The script to play, or one with no steps that describes the machine.
pub(super) fn prepare(args: &RunOptions, given: Launch, catalog: &Catalog) -> Result<Script, Error> {
    let Launch { options, command, .. } = given;
    if let Some(path) = &args.script {
        let mut script = scripts::load(path)?;
        script.override_with(options, command);
        script.resolve(&Native, catalog, &Lookup { default_drive: None, can_ask: true })?;
        return Ok(script);
    }
    let mut script = Script::default();
    let launch = &mut script.launch;
    launch.command =
        if command.is_empty() && options.state.is_none() { catalog.menu_command() } else { command };
    launch.options = Options { persistence: Persistence::FoldersAndZips, ..options.live() };
    launch.settings.menu.hint = if args.tty { hotkeys::TTY_HELP } else { hotkeys::WINDOW_HELP }.into();
    launch.resolve(&Native, catalog, &Lookup { default_drive: data_folder(), can_ask: true })?;
    launch.options.default_to_data_folder()?;
    Ok(script)
}

fn open(args: &RunOptions, program: Option<&Program>, speed: Option<f64>) -> Result<Live, Error> {
    if args.tty {
        // Over ssh the speaker would sound in another room.
        let with_sound = std::env::var_os("SSH_CONNECTION").is_none();
        return Ok(Live::new(Box::new(Tty::open()?), speed, with_sound));
    }
    let named = program.filter(|program| !program.is_menu);
    let title =
        named.map_or_else(|| "b800".into(), |program| format!("b800 - {}", program.name.to_uppercase()));
    let window = Window::open(&title, Style { fullscreen: args.fullscreen, crt: args.crt, locked: false })?;
    Ok(Live::new(Box::new(window), speed, true))
}

impl App {
    fn play(&mut self, script: &Script, session: &mut Session, output: &mut Vec<u8>) -> Result<u8, Error> {
        self.key_mode = KeyMode::Ignore;
        let status = script.run(session, &Native, output, None, &mut |session, end| {
            self.update(session, end)?;
            if self.is_closed { Err(Error::new("the window was closed")) } else { Ok(()) }
        });
        if self.is_closed { Ok(0) } else { status }
    }

    fn run_interactive(&mut self, session: &mut Session, leaves_output: bool) -> Result<u8, Error> {
        // The loop continues after the program ends, since loading a state or rewinding can bring it back.
        while !self.is_closed {
            match session.machine.outcome() {
                None => self.key_mode = KeyMode::Program,
                Some(_) if self.key_mode == KeyMode::Close => {}
                // A usage error or a crash is reported in the terminal that started b800.
                Some(Err(error)) if error.kind() != ErrorKind::Failed => break,
                Some(Ok(_)) if !leaves_output => break,
                Some(_) => {
                    self.key_mode = KeyMode::Close;
                    self.live.flash("The program has ended. Press any key to close.");
                }
            }
            self.update(session, Time::NEVER)?;
            if self.offer.take_if(|offer| offer.has_expired(&session.machine)).is_some() {
                self.live.show_banner(None);
            }
            hotkeys::update_rewind(&mut self.live, session);
        }
        session.machine.outcome().cloned().unwrap_or(Ok(0))
    }

    fn update(&mut self, session: &mut Session, limit: Time) -> Result<(), Error> {
        for event in self.live.update(session, limit)? {
            self.held.update(&event);
            let accepts_input =
                self.key_mode == KeyMode::Program && !session.is_paused && !session.is_rewinding();
            match event {
                Event::Close => self.is_closed = true,
                Event::Mouse(state) => {
                    for input in self.live.select_or_pass(state, &session.machine, accepts_input) {
                        if self.key_mode == KeyMode::Program {
                            session.input(input)?;
                        }
                    }
                }
                Event::Paste(text) if accepts_input => match pasted_bytes(&text) {
                    Ok(bytes) => session.input(Input::Text(bytes))?,
                    Err(error) => self.live.flash(&error),
                },
                Event::Press(Keystroke::Key(CARRY_OVER_KEY))
                    if self.offer.is_some() && self.held.includes(&[Scancode::CTRL, Scancode::SHIFT]) =>
                {
                    if let Some(offer) = self.offer.take() {
                        offer.accept(&mut self.live, session);
                    }
                }
                Event::Press(stroke) => match Hotkey::of(stroke, &self.held) {
                    Some(hotkey) if hotkey.changes_run() && self.key_mode == KeyMode::Ignore => {}
                    Some(hotkey) => hotkey.execute(&mut self.live, session)?,
                    None if accepts_input => session.input(Input::Press(stroke))?,
                    None => {
                        let is_modifier =
                            matches!(stroke, Keystroke::Key(key) if Scancode::MODIFIERS.contains(&key));
                        self.is_closed |=
                            self.key_mode == KeyMode::Close && !is_modifier && !session.is_rewinding();
                    }
                },
                Event::Release(Keystroke::Key(REWIND_KEY)) if session.is_rewinding() => {
                    session.release_rewind()
                }
                Event::Release(stroke) if self.key_mode == KeyMode::Program => {
                    session.input(Input::Release(stroke))?
                }
                Event::Release(_) | Event::Paste(_) => {}
            }
        }
        Ok(())
    }
}

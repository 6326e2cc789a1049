//! `b800 run`: one machine, live, in a window or in the host's terminal.

use super::gdb::Gdb;
use super::live::{Event, Live};
use super::tty::Tty;
use super::window::{Style, Window};
use crate::error::Error;
use crate::hardware::clock::Time;
use crate::os::capture::save;
use crate::os::library::user_library;
use crate::os::native::{self, Native};
use crate::os::network::Network;
use crate::os::paths::data_folder;
use crate::os::scripts;
use crate::os::shutdown;
use crate::os::streams::print_line;
use crate::pc::Catalog;
use crate::script::Script;
use crate::session::player::{Abilities, Player, Request, is_shelf};
use crate::session::{Host, Launch, Lookup, Options, Persistence, Session};
use clap::Args;
use std::path::PathBuf;
use std::rc::Rc;

const WINDOW_HINT: &str = "Ctrl+F12 Menu   F11 Fullscreen   Drop a game here to play it";
const TTY_HINT: &str = "Ctrl+F12 Menu   Ctrl+] Quit";
const KEYS_HELP: &str = "\
Keys:
  Ctrl+F12        Pause, and show the menu
  F11             Fullscreen      Shift+F11       Slower processor
  F12             Screenshot      Shift+F12       Faster processor
  Shift+Ins       Paste           Ctrl+Shift+F10  Rewind a DOS program, while held
  Ctrl+F11        Mute            Ctrl+Shift+F11  Load its state
  Ctrl+Shift+F7   Capture mouse   Ctrl+Shift+F12  Save its state
  Ctrl+Shift+F8   Next diskette";

#[derive(Args, Default)]
#[command(after_help = KEYS_HELP)]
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
    /// Wait at the program's first instruction for GDB on this address, such as 127.0.0.1:1234
    #[arg(long, value_name = "ADDR")]
    gdb: Option<String>,
}

/// The state of the event loop.
struct App {
    live: Live,
    player: Player,
    gdb: Option<Gdb>,
    is_closed: bool,
}

pub fn run(args: RunOptions, launch: Launch, catalog: &Catalog) -> Result<u8, Error> {
    shutdown::treat_signals_as_success()?;
    let abilities = Abilities { has_window: !args.tty, has_folders: true, can_quit: true };
    let given = Options { crt: args.crt, ..launch.options.clone() };
    let mut player = Player::new(Rc::new(Native), catalog, abilities, &given);
    player.default_drive = data_folder();
    player.is_fullscreen = args.fullscreen;
    player.keeps_fullscreen = args.fullscreen;
    let folder = match &launch.command[..] {
        [word] if args.script.is_none() && catalog.find(word).is_err() => Some(PathBuf::from(word)),
        _ => None,
    };
    let folder = folder.filter(|folder| is_shelf(&Native, folder));
    let mut script = prepare(
        &args,
        if folder.is_some() { Launch::new(launch.options, Vec::new()) } else { launch },
        catalog,
    )?;
    if args.script.is_none() {
        player.prepare(&mut script.launch);
    }
    let network = (!script.is_offline).then(|| Network::new(args.listen.as_deref())).transpose()?;
    if let Some(address) = network.as_ref().and_then(Network::address) {
        print_line(&format!("Listening on {address}"));
    }
    let mut live = open(&args, &window_title(&player), script.launch.options.speed)?;
    live.network = network;
    let mut app = App { live, player, gdb: None, is_closed: false };
    let mut session = scripts::start(&script, catalog)?;
    if script.launch.options.printer.is_none()
        && let Ok(library) = user_library()
    {
        session.keep_printouts(library.printouts(), None);
    }
    app.gdb = Gdb::listen(args.gdb.as_deref(), &script, &mut session)?;
    let mut printed = Vec::new();
    let status = match args.script {
        Some(_) => app.play(&script, &mut session, &mut printed),
        None => app.run_interactive(&mut session, folder),
    };
    if let Some(gdb) = app.gdb.take() {
        gdb.finish(&mut session, &status);
    }
    shutdown::while_saving(|| app.player.close(&mut session));
    let App { live, mut player, .. } = app;
    // Restores the terminal before anything is printed on it.
    drop(live);
    for request in player.take_requests() {
        if let Request::Log(line) = request {
            Native.notify(&line);
        }
    }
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
    launch.settings.menu.hint = if args.tty { TTY_HINT } else { WINDOW_HINT }.into();
    launch.resolve(&Native, catalog, &Lookup { default_drive: data_folder(), can_ask: true })?;
    launch.options.default_to_data_folder()?;
    Ok(script)
}

fn window_title(player: &Player) -> String {
    player.name().map_or_else(|| "b800".into(), |name| format!("b800 - {name}"))
}

fn open(args: &RunOptions, title: &str, speed: Option<f64>) -> Result<Live, Error> {
    if args.tty {
        // Over ssh the speaker would sound in another room.
        let with_sound = std::env::var_os("SSH_CONNECTION").is_none();
        return Ok(Live::new(Box::new(Tty::open()?), speed, with_sound));
    }
    let window = Window::open(title, Style { fullscreen: args.fullscreen, crt: args.crt, locked: false })?;
    Ok(Live::new(Box::new(window), speed, true))
}

fn save_screenshot(png: &[u8]) -> String {
    let path = Native.unused_stem(&["png"]).with_extension("png");
    save(&path, png).map_or_else(|error| error.to_string(), |()| format!("Saved {}", path.display()))
}

impl App {
    fn play(&mut self, script: &Script, session: &mut Session, output: &mut Vec<u8>) -> Result<u8, Error> {
        let status = script.run(session, &Native, output, None, &mut |session, end| {
            self.update(session, end)?;
            if self.is_closed { Err(Error::new("the window was closed")) } else { Ok(()) }
        });
        if self.is_closed { Ok(0) } else { status }
    }

    fn run_interactive(&mut self, session: &mut Session, folder: Option<PathBuf>) -> Result<u8, Error> {
        self.player.begin(session)?;
        if let Some(folder) = folder {
            self.player.show_folder(session, &folder)?;
        }
        // Programs look for a joystick as they start.
        let events = self.live.ui.events()?;
        self.handle(session, events)?;
        while !self.is_closed {
            self.update(session, Time::NEVER)?;
        }
        session.machine.outcome().cloned().unwrap_or(Ok(0))
    }

    fn update(&mut self, session: &mut Session, limit: Time) -> Result<(), Error> {
        loop {
            // While GDB has the machine, the picture is shown and no time passes.
            let may_run = self.gdb.as_mut().map_or(Ok(true), |gdb| gdb.serve(session))?;
            let events = self.live.update(session, if may_run { limit } else { session.machine.now() })?;
            self.handle(session, events)?;
            if self.is_closed || self.gdb.as_ref().is_none_or(|gdb| may_run && !gdb.has_stop(session)) {
                return Ok(());
            }
        }
    }

    fn handle(&mut self, session: &mut Session, events: Vec<Event>) -> Result<(), Error> {
        self.player.is_fullscreen = self.live.ui.is_fullscreen();
        self.carry_out_requests();
        for event in events {
            self.pass_on(session, event)?;
        }
        self.player.update(session)?;
        self.carry_out_requests();
        let (live, player) = (&mut self.live, &self.player);
        if session.is_rewinding() {
            live.hide_notice();
        }
        live.banner = player.banner(session);
        live.volume = player.volume();
        live.ui.set_crt(player.crt);
        live.ui.set_title(&window_title(player));
        live.ui.capture_mouse(player.captures_mouse());
        Ok(())
    }

    fn pass_on(&mut self, session: &mut Session, event: Event) -> Result<(), Error> {
        let player = &mut self.player;
        match event {
            Event::Close => player.ask_to_quit(session)?,
            Event::Press(stroke) => player.press(session, stroke)?,
            Event::Release(stroke) => player.release(session, stroke)?,
            Event::Paste(text) => player.paste(session, &text)?,
            Event::Pad(pad) => player.set_pad(session, pad)?,
            Event::Drop(paths) => player.open(session, paths)?,
            Event::MouseBy(distance) => player.move_mouse(session, distance)?,
            Event::MouseFreed => player.free_mouse(),
            Event::Mouse(state)
                if self.live.is_selecting() || !player.take_mouse(session, state.report)? =>
            {
                for input in self.live.select_or_pass(state, &session.machine, player.accepts_input(session))
                {
                    if player.accepts_input(session) {
                        session.input(input)?;
                    }
                }
            }
            Event::Mouse(_) => {}
        }
        Ok(())
    }

    fn carry_out_requests(&mut self) {
        for request in self.player.take_requests() {
            match request {
                Request::Notice(text) => self.live.flash(&text),
                Request::Log(line) => self.live.log(&line),
                Request::ToggleFullscreen => self.live.ui.toggle_fullscreen(),
                Request::Paste => self.live.ask_for_paste(),
                Request::Screenshot(png) => self.live.flash(&save_screenshot(&png)),
                Request::Quit => self.is_closed = true,
                Request::Open | Request::Start { .. } => {}
            }
        }
    }
}

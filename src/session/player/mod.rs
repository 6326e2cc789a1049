//! Interactive play: hotkeys, the menu, each title's settings, and the shelf.
//!
//! The window, the terminal and the page pass their input to a [`Player`], call [`Player::update`] after each
//! [`Session::catch_up`], and carry out its [`Request`]s. They draw [`Session::visible_machine`].

mod actions;
mod banners;
mod captures;
mod gamepad;
mod hotkeys;
mod input;
mod menu;
mod recovery;
mod resuming;
mod switching;
#[cfg(test)]
mod tests;
mod title;

pub use hotkeys::{HeldKeys, Hotkey};
pub use switching::is_shelf;

use super::library::{Package, Title};
use super::settings::{FULL_VOLUME, Settings};
use super::{Host, Launch, Options, Session};
use crate::Error;
use crate::error::ErrorKind;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;
use crate::pc::Catalog;
use crate::programs::launch::{FileType, program_for};
use crate::render::png::Image;
use gamepad::PadState;
use input::MouseState;
use menu::Menu;
use resuming::Progress;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

/// What a front end can do, which decides what the menu offers.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    /// It has pixels and a pointer: fullscreen, scan lines, and a mouse to capture.
    pub has_window: bool,
    /// It has the host's folders: to open programs from, and to write recordings to.
    pub has_folders: bool,
    /// It can end, and so does when the program has.
    pub can_quit: bool,
}

/// Something that only the front end can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Show this for a few seconds.
    Notice(String),
    /// Write this where it lasts, if there is such a place.
    Log(String),
    ToggleFullscreen,
    /// Read the clipboard, for [`Player::paste`].
    Paste,
    /// Save this PNG.
    Screenshot(Vec<u8>),
    /// A front end without folders has its own way to open a program,
    Open,
    /// and to find the files of a title on the shelf.
    Start {
        package: String,
        program: String,
        continues: bool,
    },
    Quit,
}

pub struct Player {
    pub abilities: Abilities,
    /// The front end keeps this up to date.
    pub is_fullscreen: bool,
    /// Whether the user has asked for fullscreen, whatever a title remembers.
    pub keeps_fullscreen: bool,
    pub crt: bool,
    /// Whether the menu leads to other titles.
    pub offers_shelf: bool,
    /// C:, when a program brings none.
    pub default_drive: Option<PathBuf>,
    host: Rc<dyn Host>,
    catalog: Catalog,
    /// A script plays, so the user only watches and nothing is remembered.
    is_watching: bool,
    /// The options that the user has named. They take priority over a title's settings.
    given: Options,
    /// How to start the title again, without its settings.
    launch: Launch,
    /// The options that the machine was powered on with.
    powered_with: Options,
    /// What led to the title through lists of programs, and whether each is still in the machine.
    lists: Vec<(Launch, bool)>,
    /// Whether the program's end leads to the shelf.
    returns_to_shelf: bool,
    title: Option<Title>,
    settings: Settings,
    /// A recent screen for the shelf, and when to take the next.
    picture: Option<Image>,
    next_picture: Time,
    progress: Progress,
    /// The program has ended, and its last screen waits for a key.
    has_ended: bool,
    menu: Option<Menu>,
    held: HeldKeys,
    /// The keys that the program has seen go down.
    passed_keys: Vec<Keystroke>,
    /// The modifiers that have been chosen on the keyboard on the screen, for its next key.
    latched_keys: Vec<Scancode>,
    mouse: MouseState,
    pad: PadState,
    /// Until when, on the host's clock, the menu's hint shows, and the load key's question stands.
    hint_until: Duration,
    asks_until: Duration,
    /// This package and an earlier edition of it, and until when the banner offers the saved games of that.
    offer: Option<(Package, Package, Duration)>,
    requests: Vec<Request>,
}

impl Player {
    /// `given` are the options that the user has named.
    pub fn new(host: Rc<dyn Host>, catalog: &Catalog, abilities: Abilities, given: &Options) -> Self {
        Self {
            abilities,
            is_fullscreen: false,
            keeps_fullscreen: false,
            crt: given.crt,
            offers_shelf: true,
            default_drive: None,
            host,
            catalog: catalog.clone(),
            is_watching: true,
            given: given.for_any_program(),
            launch: Launch::default(),
            powered_with: Options::default(),
            lists: Vec::new(),
            returns_to_shelf: false,
            title: None,
            settings: Settings::default(),
            picture: None,
            next_picture: Time::ZERO,
            progress: Progress::default(),
            has_ended: false,
            menu: None,
            held: HeldKeys::default(),
            passed_keys: Vec::new(),
            latched_keys: Vec::new(),
            mouse: MouseState::default(),
            pad: PadState::default(),
            hint_until: Duration::ZERO,
            asks_until: Duration::ZERO,
            offer: None,
            requests: Vec::new(),
        }
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// From 0 to 1.
    pub fn volume(&self) -> f32 {
        if self.settings.is_muted { 0.0 } else { f32::from(self.settings.volume) / f32::from(FULL_VOLUME) }
    }

    pub fn is_muted(&self) -> bool {
        self.settings.is_muted
    }

    /// Whether the title has a state to continue from.
    pub fn can_continue(&self) -> bool {
        self.dos_title().is_some_and(|title| title.record.unfinished.is_some())
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.requests.push(Request::Notice(text.into()));
    }

    fn log(&mut self, line: impl Into<String>) {
        self.requests.push(Request::Log(line.into()));
    }

    /// Shows and logs a failure that the session outlasts. Returns the value of a success.
    fn report<T>(&mut self, what: &str, result: Result<T, Error>) -> Option<T> {
        if let Err(cause) = &result {
            self.notice(format!("{what}: {}", cause.summary()));
            self.log(format!("{}: {cause}", what.to_lowercase()));
        }
        result.ok()
    }

    /// Call this after each [`Session::catch_up`].
    pub fn update(&mut self, session: &mut Session) -> Result<(), Error> {
        self.update_menu(session)?;
        if self.is_watching {
            return Ok(());
        }
        if let Some(choice) = session.machine.user_choice() {
            self.follow(session, choice)?;
        }
        self.update_rewind(session);
        self.update_capture(session)?;
        self.sync_pad(session)?;
        self.update_picture(session);
        self.update_ending(session);
        Ok(())
    }

    /// A batch file runs in the shell, but its last screen is that of a DOS program.
    fn leaves_output(&self) -> bool {
        let Some(name) = self.launch.command.first() else { return true };
        FileType::of(name).is_some()
            || program_for(&self.catalog, name, &[]).is_ok_and(|(program, _)| program.leaves_output)
    }

    fn has_way_back(&self) -> bool {
        !self.lists.is_empty() || self.returns_to_shelf
    }

    /// The session goes on after the program's end, since loading a state or rewinding can bring it back.
    fn update_ending(&mut self, session: &mut Session) {
        let had_ended = std::mem::replace(&mut self.has_ended, session.machine.outcome().is_some());
        let Some(outcome) = session.machine.outcome().filter(|_| !had_ended) else { return };
        let goes_on = match outcome {
            // A usage error or a crash is reported in the terminal that started b800.
            Err(error) => error.kind() != ErrorKind::Failed && !self.has_way_back(),
            Ok(_) => !self.leaves_output(),
        };
        if outcome.is_ok() {
            self.note_finished(session);
        }
        if goes_on {
            self.go_back(session);
        } else if self.has_way_back() {
            self.notice("The program has ended. Press any key to go back.");
        } else if self.abilities.can_quit {
            self.notice("The program has ended. Press any key to close.");
        }
    }
}

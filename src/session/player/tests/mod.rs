//! A player at a machine, with a library of the test's own.

mod input;
mod menu;
mod titles;

use super::*;
use crate::hardware::game_port::{Pad, PadButton};
use crate::hardware::mouse::{Button, MousePosition, Report};
use crate::machine::key_names::parse_chord;
use crate::os::native::{self, Native};
use crate::os::paths::set_data_folder;
use crate::session::{Lookup, Persistence};
use std::fs;
use std::io::{Cursor, Write};
use tempfile::TempDir;

/// Prints each key: INT 16h, INT 29h, and a jump to the start. A `q` ends it.
const TYPER: &[u8] = b"\xB4\x00\xCD\x16\xCD\x29\x3Cq\x75\xF6\xCD\x20";

/// Writes each key to the file LOG, and prints it.
#[rustfmt::skip]
const LOGGER: &[u8] = &[
    0xB4, 0x00, 0xCD, 0x16, 0xCD, 0x29, 0xA2, 0x25, 0x01,   // read a key, print it, and keep it at 125h
    0xB4, 0x3C, 0x31, 0xC9, 0xBA, 0x21, 0x01, 0xCD, 0x21,   // create the file named at 121h
    0x93, 0xB4, 0x40, 0x41, 0xB2, 0x25, 0xCD, 0x21,         // write that byte
    0xB4, 0x3E, 0xCD, 0x21, 0xEB, 0xE0, 0x00,               // close it, and start again
    b'L', b'O', b'G', 0, 0,
];

/// The user's folder of games, and the library.
struct Home(TempDir);

struct Play {
    player: Player,
    session: Session,
    requests: Vec<Request>,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        set_data_folder(folder.path().join("data"));
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn zip_of_year(&self, name: &str, year: u16, files: &[(&str, &[u8])]) -> PathBuf {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let date = zip::DateTime::from_date_and_time(year, 1, 1, 0, 0, 0).unwrap();
        for (name, bytes) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default().last_modified_time(date)).unwrap();
            zip.write_all(bytes).unwrap();
        }
        crate::os::capture::save(&self.path(name), &zip.finish().unwrap().into_inner()).unwrap();
        self.path(name)
    }

    fn zip(&self, name: &str, files: &[(&str, &[u8])]) -> PathBuf {
        self.zip_of_year(name, 1992, files)
    }

    /// Starts a file of the home, or with no name the start menu, as `b800 run` does.
    fn play_with(&self, name: &str, options: Options) -> Play {
        let catalog = crate::programs::catalog(Vec::new());
        let abilities = Abilities { has_window: true, has_folders: true, can_quit: true };
        let mut player = Player::new(Rc::new(Native), &catalog, abilities, &options);
        player.default_drive = Some(self.path("data"));
        let command = if name.is_empty() {
            catalog.menu_command()
        } else {
            vec![self.path(name).display().to_string()]
        };
        let mut launch =
            Launch::new(Options { persistence: Persistence::FoldersAndZips, ..options }, command);
        launch
            .resolve(&Native, &catalog, &Lookup { default_drive: Some(self.path("data")), can_ask: true })
            .unwrap();
        player.prepare(&mut launch);
        let mut session = native::start(&launch, &catalog).unwrap();
        session.keeps_notices = true;
        player.begin(&mut session).unwrap();
        let mut play = Play { player, session, requests: Vec::new() };
        play.run();
        play
    }

    fn play(&self, name: &str) -> Play {
        self.play_with(name, Options::default())
    }
}

impl Play {
    fn run(&mut self) {
        for _ in 0..4 {
            if !self.session.is_paused() {
                self.session.run_until(self.session.machine.now() + Time::from_millis(40)).unwrap();
            }
            self.player.update(&mut self.session).unwrap();
        }
        self.requests.extend(self.player.take_requests());
    }

    fn keys(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            let strokes = parse_chord(chord).unwrap();
            for &stroke in &strokes {
                self.player.press(&mut self.session, stroke).unwrap();
            }
            for &stroke in strokes.iter().rev() {
                self.player.release(&mut self.session, stroke).unwrap();
            }
            self.run();
        }
    }

    fn set_pad(&mut self, pad: Option<Pad>) {
        self.player.set_pad(&mut self.session, pad).unwrap();
        self.run();
    }

    fn tap(&mut self, buttons: &[PadButton]) {
        for &button in buttons {
            self.set_pad(Some(Pad::default().with(button, true)));
            self.set_pad(Some(Pad::default()));
        }
    }

    fn click_at(&mut self, place: MousePosition, button: Button) {
        for buttons in [0, button.bit(), 0] {
            let report = Report { place, buttons };
            if !self.player.take_mouse(&mut self.session, report).unwrap() {
                self.session.input(crate::machine::Input::Mouse(report)).unwrap();
            }
            self.run();
        }
    }

    /// Clicks where `text` first appears below the heading and the panels' titles.
    fn click(&mut self, text: &str) {
        let screen = self.text();
        let found =
            screen.lines().enumerate().skip(3).find_map(|(row, line)| Some((row, &line[..line.find(text)?])));
        let (row, before) = found.unwrap_or_else(|| panic!("{screen}has no {text:?}"));
        self.click_at(MousePosition::of_cell(before.chars().count(), row, (80, 25)), Button::Left);
    }

    fn text(&self) -> String {
        self.session.visible_machine().text()
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        assert!(self.text().contains(text), "{}has no {text:?}; {:?}", self.text(), self.requests);
    }

    #[track_caller]
    fn expect_only(&self, text: &str) {
        assert_eq!(self.text().trim(), text, "{:?}", self.requests);
    }

    fn has_noticed(&self, text: &str) -> bool {
        self.requests
            .iter()
            .any(|request| matches!(request, Request::Notice(notice) if notice.contains(text)))
    }

    fn close(mut self) {
        self.player.close(&mut self.session);
        self.session.finish().unwrap();
    }
}

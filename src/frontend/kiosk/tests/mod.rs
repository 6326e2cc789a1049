//! Tests of the kiosk, in emulated time and with no display.

mod built_in;
mod folder;
mod persistence;
mod pictures;
mod settings;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod soak;

use super::*;
use crate::frontend::live::mouse::MouseState;
use crate::frontend::tests::zipped;
use crate::hardware::mouse::{MousePosition, Report};
use crate::hardware::video::Overlay;
use crate::machine::{Keystroke, key_names};
use crate::pc::{Key, Program};
use crate::{cp437, programs};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Shows each key that is typed, and ends on Esc.
const ECHO_KEYS: &[u8] = b"\xB4\x00\xCD\x16\x3C\x1B\x74\x04\xCD\x29\xEB\xF4\xCD\x20";
/// Takes one key, and then jumps to itself with interrupts off.
const HANG: &[u8] = b"\xB4\x00\xCD\x16\xFA\xEB\xFE";
/// Counts in memory for ever, and reads no key.
const COUNTER: &[u8] = b"\x83\x06\x00\x02\x01\x83\x16\x02\x02\x00\xEB\xF4";
/// Points INT 09h at a handler that takes each code from port 60h, and then halts between interrupts.
const OWN_INT9: &[u8] = b"\xB8\x09\x25\xBA\x0B\x01\xCD\x21\xF4\xEB\xFD\x50\xE4\x60\xB0\x20\xE6\x20\x58\xCF";
/// Shows its two files. After a key it adds to both, with its argument for a name.
const SCORER: &[u8] =
    b"@echo off\r\nif exist TOP.HS type TOP.HS\r\nif exist NOTE.TXT type NOTE.TXT\r\npause\r\n\
    echo winner %1>>TOP.HS\r\necho scribble>>NOTE.TXT\r\npause\r\n";

type Files<'a> = &'a [(&'a str, &'a [u8])];

/// Reports what it finds on the drive, then writes scores and a note; or fails, panics or hangs if told to.
fn notepad() -> Program {
    let main = async |pc: crate::Pc, _| {
        let found =
            ["NOTE.TXT", "SCORES.DAT"].map(|name| pc.read_text(name).ok().flatten().unwrap_or_default());
        pc.print(&format!("found {found:?}")).await;
        loop {
            match pc.key().await {
                Key::Char('f') => return Err(Error::new("it broke")),
                Key::Char('p') => panic!("on purpose"),
                Key::Char('h') => pc.sleep(Time::NEVER).await,
                _ => ["note.txt", "scores.dat"].iter().try_for_each(|name| pc.write_file(name, b"x"))?,
            }
        }
    };
    Program::new("notepad", "", main)
        .in_menu("Notepad", "", &[])
        .attracts_with(&[])
        .keeps_scores_in("SCORES.DAT")
}

fn write_files(folder: &Path, files: Files) {
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

/// Delivers its events, runs for `time_left`, and closes.
#[derive(Default)]
struct FakeFrontend {
    events: Vec<Event>,
    time_left: Time,
    log: Vec<String>,
    may_call: bool,
    inset: Option<Inset>,
}

impl Frontend for FakeFrontend {
    fn machine_changed(&mut self, may_call: bool) -> Result<(), Error> {
        self.may_call = may_call;
        Ok(())
    }

    fn set_inset(&mut self, inset: Option<Inset>) {
        self.inset = inset;
    }

    fn update(&mut self, session: &mut Session, limit: Time, _: Option<Banner>) -> Result<Vec<Event>, Error> {
        if !self.events.is_empty() {
            return Ok(std::mem::take(&mut self.events));
        }
        if self.time_left == Time::ZERO {
            return Ok(vec![Event::Close]);
        }
        // As on a live screen, a program that has just been chosen is started at once.
        let now = session.machine.now();
        let end = if now < Time::from_millis(100) { now + Time::from_millis(20) } else { limit };
        let span = (end.min(limit) - now).min(self.time_left);
        self.time_left = self.time_left - span;
        session.run_until(now + span).map(|()| Vec::new())
    }

    fn log(&mut self, line: &str) {
        self.log.push(line.into());
    }
}

struct TestKiosk {
    controller: Controller,
    session: Session,
    frontend: FakeFrontend,
    /// Holds the settings, the kiosk's folder `shelf`, and the drive `c`.
    dir: TempDir,
}

/// With no files, there is no folder.
fn load(dir: &Path, config: &str, files: Files, extra: Vec<Program>) -> Result<Settings, Error> {
    let (path, folder) = (dir.join("kiosk.toml"), dir.join("shelf"));
    fs::write(&path, config).unwrap();
    write_files(&folder, files);
    Settings::load(Some(&path), folder.exists().then_some(&folder), &programs::catalog(extra))
}

impl TestKiosk {
    fn built_in(config: &str, extra: Vec<Program>) -> Self {
        Self::in_dir(TempDir::new().unwrap(), config, &[], extra)
    }

    fn with_folder(config: &str, files: Files) -> Self {
        Self::in_dir(TempDir::new().unwrap(), config, files, Vec::new())
    }

    fn in_dir(dir: TempDir, config: &str, files: Files, extra: Vec<Program>) -> Self {
        let mut settings = load(dir.path(), config, files, extra).unwrap();
        let fixed = Options {
            drive: Some(dir.path().join("c")),
            seed: Some(1),
            date: Some(Default::default()),
            ..Options::default()
        };
        settings.options = fixed.or(settings.options);
        let (controller, session) = Controller::open(settings).unwrap();
        let mut kiosk = Self { controller, session, frontend: FakeFrontend::default(), dir };
        kiosk.run_for(100);
        kiosk
    }

    fn run_for(&mut self, millis: u64) {
        self.frontend.time_left = Time::from_millis(millis);
        main_loop::run(&mut self.controller, &mut self.session, &mut self.frontend).unwrap();
    }

    fn tap(&mut self, stroke: Keystroke) {
        self.frontend.events.extend([Event::Press(stroke), Event::Release(stroke)]);
    }

    fn keys(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.tap(key_names::parse_chord(key).unwrap()[0]);
            self.run_for(200);
        }
    }

    fn point(&mut self, (row, column): (usize, usize), buttons: u8) {
        let report = Report { place: MousePosition::of_cell(column, row, (80, 25)), buttons };
        self.frontend.events.push(Event::Mouse(MouseState { report, ..MouseState::default() }));
    }

    /// A touch screen moves the pointer and clicks at the same instant.
    fn touch(&mut self, cell: (usize, usize)) {
        for buttons in [0, 1, 0] {
            self.point(cell, buttons);
        }
        self.run_for(500);
    }

    /// The screen's rows, with the banner over them.
    fn screen(&self) -> Vec<String> {
        let machine = &self.session.machine;
        let banner = self.controller.banner(&self.session).map(|banner| banner.placed(machine.geometry()));
        let banner_char = |row, column| Some(cp437::to_char(banner.as_ref()?.cell(row, column)?.character));
        let line = |(row, line): (usize, &str)| {
            line.chars()
                .enumerate()
                .map(|(column, glyph)| banner_char(row, column).unwrap_or(glyph))
                .collect()
        };
        machine.text().lines().enumerate().map(line).collect()
    }

    fn find(&self, text: &str) -> Option<(usize, usize)> {
        let in_line = |(row, line): (usize, &String)| Some((row, line[..line.find(text)?].chars().count()));
        self.screen().iter().enumerate().find_map(in_line)
    }

    #[track_caller]
    fn expect(&self, text: &str) -> (usize, usize) {
        self.find(text).unwrap_or_else(|| {
            panic!("no {text:?} in\n{}\n{:?}", self.screen().join("\n"), self.frontend.log)
        })
    }

    #[track_caller]
    fn expect_not(&self, text: &str) {
        assert!(self.find(text).is_none(), "{text:?} is in\n{}", self.screen().join("\n"));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.path().join(name)).unwrap_or_default()
    }
}

//! One entry of the menu, and one turn of the attract loop.

use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;
use crate::pc::{MenuEntry, Program};
use crate::session::Options;
use std::path::PathBuf;

/// The key that a panel sends, and the keys that a program gets.
pub type Remapping = Vec<(Scancode, Vec<Keystroke>)>;

#[derive(Clone)]
pub struct Exhibit {
    /// A built-in program's, or the file's or folder's on the host.
    pub name: String,
    /// A built-in program, or a file in the current folder.
    pub program: String,
    pub entry: MenuEntry,
    /// The line that a menu on a serial terminal has for it.
    pub summary: String,
    /// Its own machine. With a drive, which only a built-in program lacks.
    pub options: Options,
    pub remapped: Remapping,
    pub state: Option<PathBuf>,
    /// Files that outlast a visit, from the program's folder. The last name may have `*` and `?`.
    pub keep: Vec<String>,
    pub recording: Option<PathBuf>,
    /// A server to call. The program runs here only if that does not answer.
    pub connect: Option<String>,
    /// For the curator: what was guessed, and what was replaced.
    pub notes: Vec<String>,
}

impl Exhibit {
    pub fn new(name: &str, program: &str, title: String, caption: String) -> Self {
        Self {
            name: name.into(),
            program: program.into(),
            summary: caption.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default().into(),
            entry: MenuEntry { title, caption, arguments: Vec::new(), switches: &[] },
            options: Options::default(),
            remapped: Vec::new(),
            state: None,
            keep: Vec::new(),
            recording: None,
            connect: None,
            notes: Vec::new(),
        }
    }

    pub fn built_in(program: &Program) -> Self {
        let bare =
            Self::new(&program.name, &program.name, program.name.to_uppercase(), program.summary.clone());
        Self { entry: program.menu.clone().unwrap_or(bare.entry), summary: program.summary.clone(), ..bare }
    }

    pub fn is_built_in(&self) -> bool {
        self.options.drive.is_none()
    }
}

#[derive(Clone)]
pub struct Showing {
    pub exhibit: Exhibit,
    pub arguments: Vec<String>,
    /// A recording that is shorter ends it sooner.
    pub length: Time,
}

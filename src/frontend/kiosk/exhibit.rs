//! The entries of the menu and of the attract loop's playlist.

use super::picture::Picture;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::Keystroke;
use crate::pc::{MenuEntry, Program};
use crate::session::Options;
use std::path::PathBuf;

/// Pairs of a key on the control panel and the keys that a program gets in its place.
pub type Remapping = Vec<(Scancode, Vec<Keystroke>)>;

#[derive(Clone, Default)]
pub struct Exhibit {
    /// The name of a built-in program, or of a file or folder on the host.
    pub name: String,
    /// A built-in program, or a file in the current folder.
    pub program: String,
    pub entry: MenuEntry,
    /// The picture beside the entry, which is read if no setting names another.
    pub picture_file: Option<PathBuf>,
    pub picture: Option<Picture>,
    /// The description in the menu on a serial terminal.
    pub summary: String,
    /// The options of this entry's machine. `drive` is set unless the program is built in.
    pub options: Options,
    /// Whether `drive` is a folder that other entries' programs may be in too.
    pub is_loose: bool,
    pub remapped: Remapping,
    pub state: Option<PathBuf>,
    /// Patterns for the files to keep between visits, relative to the program's folder. The last name may have `*` and
    /// `?`.
    pub keep: Vec<String>,
    pub recording: Option<PathBuf>,
    /// A server to connect to. The program runs locally only if the server does not answer.
    pub connect: Option<String>,
    /// Warnings for the curator, such as which program was chosen and which characters were replaced.
    pub notes: Vec<String>,
}

impl Exhibit {
    pub fn new(name: &str, program: &str, title: String, caption: String) -> Self {
        Self {
            name: name.into(),
            program: program.into(),
            summary: caption.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default().into(),
            entry: MenuEntry { title, caption, ..MenuEntry::default() },
            ..Self::default()
        }
    }

    pub fn built_in(program: &Program) -> Self {
        let bare =
            Self::new(&program.name, &program.name, program.name.to_uppercase(), program.summary.clone());
        Self { entry: program.menu.clone().unwrap_or(bare.entry), summary: program.summary.clone(), ..bare }
    }

    /// Reads the picture beside the entry. The entry can do without it, so a fault is only a warning.
    pub fn load_picture(&mut self) {
        match self.picture_file.take().map(|path| Picture::load(&path)) {
            Some(Ok(picture)) => self.picture = Some(picture),
            Some(Err(cause)) => self.notes.push(cause),
            None => {}
        }
        self.entry.has_picture = self.picture.is_some();
    }

    pub fn is_built_in(&self) -> bool {
        self.options.drive.is_none()
    }
}

#[derive(Clone)]
pub struct PlaylistItem {
    pub exhibit: Exhibit,
    pub arguments: Vec<String>,
    /// The time limit. The item ends sooner if its recording does.
    pub length: Time,
}

//! What the menu's pages are made of.

use crate::hardware::game_port::PadButton;
use crate::hardware::keyboard::Scancode;
use crate::machine::state::State;
use crate::machine::{Config, Machine};
use crate::pc::Key;
use crate::render::png::Image;
use crate::session::library::{KeptState, Title};
use crate::session::player::hotkeys::Hotkey;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub enum Page {
    Main,
    Save,
    Load,
    Rewind,
    Aside,
    Speed,
    Machine,
    Sound,
    Picture,
    Keys,
    /// To choose a key for this button, or else one to type.
    Keyboard(Option<PadButton>),
    Diskettes,
    Recording,
    Shelf,
    Folder(PathBuf),
    /// With the reason why work would be lost.
    Confirm(Departure, String),
}

impl Page {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Main => "Menu",
            Self::Save => "Save a state",
            Self::Load => "Load a state",
            Self::Rewind => "Rewind",
            Self::Aside => "Files set aside",
            Self::Speed => "Speed",
            Self::Machine => "Machine",
            Self::Sound => "Sound",
            Self::Picture => "Picture",
            Self::Keys => "Keys",
            Self::Keyboard(_) => "Keyboard",
            Self::Diskettes => "Diskettes",
            Self::Recording => "Recording",
            Self::Shelf => "Shelf",
            Self::Folder(_) => "Open",
            Self::Confirm(..) => "Are you sure?",
        }
    }

    /// Whether each entry has something of its own to look at before it is used.
    pub fn has_pictures(&self) -> bool {
        matches!(self, Self::Save | Self::Load | Self::Rewind | Self::Aside | Self::Shelf | Self::Folder(_))
    }
}

#[derive(Clone, Copy)]
pub enum Setting {
    Processor,
    Video,
    SoundCard,
    Volume,
    Crt,
    Mouse,
    Joystick,
}

/// A way of leaving the machine that runs.
#[derive(Clone, PartialEq)]
pub enum Departure {
    Quit,
    Shelf,
    Restart,
    Continue,
    RecordReplay,
    Paths(Vec<PathBuf>),
    /// And whether to continue it.
    Title(Box<Title>, bool),
}

#[derive(Clone)]
pub enum Action {
    Resume,
    Back,
    Show(Page),
    /// The front end lets the user choose a file.
    Open,
    Hotkey(Hotkey),
    Save(u8),
    Load(KeptState),
    /// By this many checkpoints.
    Rewind(usize),
    /// The set with this name.
    Restore(String),
    /// In kHz.
    Speed(u32),
    UsualSpeed,
    /// To its next value, or else its previous one.
    Turn(Setting, bool),
    Map(PadButton, Option<Scancode>),
    Type(Scancode),
    Insert(u8),
    RecordVideo,
    StopRecording,
    Unlist(Box<Title>),
    /// This asks first if work would be lost.
    Leave(Departure),
    LeaveAnyway(Departure),
}

/// Where an entry's picture comes from. It is read only when the entry is selected.
#[derive(Default)]
pub enum Preview {
    #[default]
    Screen,
    Nothing,
    State(KeptState),
    Checkpoint(usize),
    Title(Box<Title>),
    /// A file or folder that has not been played.
    Path(PathBuf),
}

pub fn picture_of(state: State) -> Arc<Image> {
    let mut machine = Machine::new(&Config::default());
    machine.restore_without_drives(state);
    Arc::new(Image::of_screen(&machine))
}

/// A line of a page's list. The default one is a gap.
#[derive(Default)]
pub struct Entry {
    pub label: String,
    /// At its right: a hotkey, a value or a time.
    pub note: String,
    pub help: String,
    pub preview: Preview,
    /// `None` if it cannot be used now. The help then says why.
    pub action: Option<Action>,
    /// The text of a button that does the same.
    pub button: Option<&'static str>,
    pub is_first_choice: bool,
}

impl Entry {
    pub fn new(label: impl Into<String>, help: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), help: help.into(), action: Some(action), ..Self::default() }
    }

    /// Stands for an empty list.
    pub fn remark(label: impl Into<String>, help: impl Into<String>) -> Self {
        Self { label: label.into(), help: help.into(), preview: Preview::Nothing, ..Self::default() }
    }

    pub fn page(page: Page, help: &str) -> Self {
        Self::new(page.name(), help, Action::Show(page))
    }

    pub fn hotkey(label: &str, help: &str, hotkey: Hotkey) -> Self {
        Self::new(label, help, Action::Hotkey(hotkey)).noting(hotkey.name())
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn showing(self, preview: Preview, button: &'static str) -> Self {
        Self { preview, button: Some(button), ..self }
    }

    pub fn first_if(self, is_first_choice: bool) -> Self {
        Self { is_first_choice, ..self }
    }

    /// Disables it if there is a reason.
    pub fn unless(self, reason: Option<impl Into<String>>) -> Self {
        match reason {
            Some(reason) if self.action.is_some() => Self { help: reason.into(), action: None, ..self },
            _ => self,
        }
    }

    pub fn is_gap(&self) -> bool {
        self.label.is_empty()
    }
}

pub struct MenuButton {
    pub key: Key,
    pub text: &'static str,
    pub action: Action,
}

/// What the panel beside the list shows.
#[derive(Default)]
pub struct Details {
    pub title: String,
    pub picture: Option<Arc<Image>>,
    pub text: String,
    pub buttons: Vec<MenuButton>,
}

//! What a front end tells the built-in programs. DOS programs see none of it.

use super::{NameRules, Pc};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct ProgramSettings {
    pub access: Access,
    pub names: NameRules,
    /// Set when nobody sits at the console and all users are on serial lines: emulated seconds per real second.
    pub server_speed: Option<f64>,
    pub menu: MenuSettings,
}

/// How much of the machine the user at the console may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Access {
    #[default]
    Full,
    /// For the public: no prompt, no file browser, no outgoing calls, and no way to switch off.
    Restricted,
}

#[derive(Clone, Debug, Default)]
pub struct MenuSettings {
    pub labels: MenuLabels,
    /// A line about the front end's own keys.
    pub hint: String,
    /// For touch screens: the first tap selects an entry, and a second tap or a button starts it.
    pub is_touch: bool,
    /// Whether the front end hears of each [`UserChoice`]. The menu then also offers its shelf and its folders.
    pub asks_front_end: bool,
    /// Whether there is anything on that shelf.
    pub has_titles: bool,
    /// The menu opens here, and keeps it up to date.
    pub cursor: MenuCursor,
}

#[derive(Clone, Debug, Default)]
pub struct MenuCursor {
    pub selected: usize,
    /// The first visible entry.
    pub top: usize,
    /// The position of every switch of every entry, in order.
    pub switches: Vec<usize>,
}

/// The menu's own texts.
#[derive(Clone, Debug)]
pub struct MenuLabels {
    /// A list of DOS programs has room for longer titles and for a FILE_ID.DIZ, and turns by pages.
    pub is_exhibition: bool,
    /// Some entry has a picture, so the details need the whole height of the screen.
    pub has_pictures: bool,
    /// One line is drawn in large letters if it fits. More are shown as they are.
    pub logo: Option<String>,
    pub title: String,
    /// In place of what the machine is.
    pub subtitle: Option<String>,
    pub programs: String,
    pub more: String,
    pub choose: String,
    pub start: String,
    pub start_button: String,
    pub clock: String,
    /// The line under the panels.
    pub footer: String,
    pub terminal_heading: String,
    pub terminal_switches: String,
    pub terminal_question: String,
    /// For the names and positions of programs' switches.
    pub switch_words: BTreeMap<String, String>,
}

impl Default for MenuLabels {
    fn default() -> Self {
        Self {
            is_exhibition: false,
            has_pictures: false,
            logo: None,
            title: "A text-mode PC, and programs that live again on it".into(),
            subtitle: None,
            programs: "Programs".into(),
            more: "more".into(),
            choose: "↑↓ Choose".into(),
            start: "Enter Start".into(),
            start_button: "Start".into(),
            clock: "{year}-{month}-{day}  {hour}:{minute}".into(),
            footer: String::new(),
            terminal_heading: "b800 programs".into(),
            terminal_switches: "Type {number}? to choose how {title} starts.".into(),
            terminal_question: "Which number?".into(),
            switch_words: BTreeMap::new(),
        }
    }
}

/// What the user has done in a list of programs.
#[derive(Clone, Debug)]
pub enum UserChoice {
    Shelf,
    Open,
    /// This command is about to start.
    Program(Vec<String>),
    /// That program has ended.
    Ended,
}

impl Pc {
    /// Waits until the front end has acted on the choice, if it wants to. It may replace the machine.
    pub(crate) async fn tell_front_end(&self, choice: UserChoice) {
        if self.settings().menu.asks_front_end {
            self.system().user_choice = Some(choice);
            self.until(|| self.view().user_choice.is_none().then_some(())).await;
        }
    }

    pub(crate) fn settings(&self) -> Rc<ProgramSettings> {
        self.view().settings.clone()
    }

    pub(crate) fn set_menu_cursor(&self, cursor: MenuCursor) {
        Rc::make_mut(&mut self.system().settings).menu.cursor = cursor;
    }

    pub(crate) fn is_restricted(&self) -> bool {
        self.settings().access == Access::Restricted
    }
}

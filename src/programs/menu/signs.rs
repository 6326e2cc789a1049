//! The menu's own words, which a kiosk may replace. They reach the menu through the environment.

use crate::pc::{Pc, TITLE_VARIABLE};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VARIABLE: &str = "B800_SIGNS";

#[derive(Clone, Serialize, Deserialize)]
pub struct Signs {
    /// A list of DOS programs has room for longer titles and for a FILE_ID.DIZ, and turns by pages.
    pub is_exhibition: bool,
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

impl Default for Signs {
    fn default() -> Self {
        Self {
            is_exhibition: false,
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

impl Signs {
    pub(super) fn of(pc: &Pc) -> Self {
        let given = pc.variable(VARIABLE).and_then(|text| serde_json::from_str(&text).ok());
        let signs: Self = given.unwrap_or_default();
        Self { title: pc.variable(TITLE_VARIABLE).unwrap_or(signs.title), ..signs }
    }

    /// The name and value of the variable that gives these to the menu.
    pub fn variable(&self) -> (String, String) {
        (VARIABLE.into(), serde_json::to_string(self).unwrap_or_default())
    }

    pub(super) fn switch_word<'a>(&'a self, word: &'a str) -> &'a str {
        self.switch_words.get(word).map_or(word, String::as_str)
    }
}

pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}

/// What to tell a curator of a text that is wider than its place.
pub(super) fn too_wide(what: &str, text: &str, room: usize) -> Option<String> {
    (width(text) > room).then(|| format!("{what} has {} characters, and {room} show", width(text)))
}

pub(super) fn too_tall(what: &str, lines: &[String], room: usize) -> Option<String> {
    let first_lost = lines.get(room..)?.iter().map(|line| line.trim()).find(|line| !line.is_empty())?;
    Some(format!("{what} takes {} lines, and {room} show: it is cut before \"{first_lost}\"", lines.len()))
}

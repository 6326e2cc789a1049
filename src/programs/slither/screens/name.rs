//! Asking for the name that goes on the scoreboard, and filtering the names that are shown.

use super::{App, TYPING_SECONDS};
use crate::hardware::video::COLUMNS;
use crate::pc::editor::LineEditor;
use crate::pc::{Canvas, Key};
use crate::programs::slither::scores::LONGEST_NAME;

const NAMELESS: &str = "Anonymous";
const NO_INITIALS: &str = "---";
const INITIALS: usize = 3;
/// The letters that the up and down arrows cycle through.
const WHEEL: &str = "-ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const BLANK: char = '-';

/// The letter `steps` further on the wheel.
fn turned(letter: char, steps: isize) -> char {
    let place = WHEEL.find(letter).unwrap_or_default() as isize + steps;
    WHEEL.as_bytes()[place.rem_euclid(WHEEL.len() as isize) as usize].into()
}

/// The first letters of a name's words, or of its only word.
fn initials_of(name: &str) -> String {
    let letters: String = match name.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => word.into(),
        ref words => words.iter().filter_map(|word| word.chars().next()).collect(),
    };
    letters.chars().take(INITIALS).map(|letter| letter.to_ascii_uppercase()).collect()
}

impl App {
    fn nameless(&self) -> &'static str {
        if self.name_rules.initials_only { NO_INITIALS } else { NAMELESS }
    }

    /// The score file may be older than the kiosk's name rules, so the rules also apply to names that are shown.
    pub(super) fn shown_name(&self, name: &str) -> String {
        let shown = if self.name_rules.initials_only { initials_of(name) } else { name.into() };
        let is_hidden = name == NAMELESS || self.name_rules.refuses(name) || self.name_rules.refuses(&shown);
        if is_hidden { self.nameless().into() } else { shown }
    }

    /// After Esc or a timeout, the score is still recorded.
    pub(super) async fn ask_name(&mut self, greeting: &str, score: usize) -> String {
        let hints: &[_] = if self.name_rules.initials_only {
            &[("Up/Down", "Letter"), ("Left/Right", "Move"), ("Enter", "Done")]
        } else {
            &[("Enter", "Done")]
        };
        let (mut canvas, top) = (self.frame("Game over", hints), self.centred(3));
        let news = format!("{greeting}: a score of {score} goes on the scoreboard!");
        canvas.centre(top, &news, self.theme.heading);
        loop {
            let (name, has_entered) = if self.name_rules.initials_only {
                self.read_initials(canvas.clone(), top + 2).await
            } else {
                self.read_name(canvas.clone(), top + 2).await
            };
            let is_refused = self.name_rules.refuses(&name);
            if !is_refused || !has_entered {
                return if is_refused || name.is_empty() { self.nameless().into() } else { name };
            }
            canvas.centre(top + 4, "Please choose another name.", self.theme.heading);
        }
    }

    /// Returns the name, and whether Enter ended it.
    async fn read_name(&mut self, mut canvas: Canvas, row: usize) -> (String, bool) {
        const PROMPT: &str = "Your name: ";
        let column = canvas.text(row, (COLUMNS - PROMPT.len() - LONGEST_NAME) / 2, PROMPT, self.theme.text);
        let mut name = LineEditor::new(LONGEST_NAME);
        let has_entered = self.read_text(&canvas, row, column, &mut name).await;
        (name.text().trim().into(), has_entered)
    }

    /// Initials are typed, or chosen with the arrows as on an arcade machine.
    async fn read_initials(&mut self, mut canvas: Canvas, row: usize) -> (String, bool) {
        const PROMPT: &str = "Your initials: ";
        let column = canvas.text(row, (COLUMNS - PROMPT.len() - INITIALS) / 2, PROMPT, self.theme.text);
        let (mut letters, mut place) = ([BLANK; INITIALS], 0);
        let has_entered = loop {
            canvas.text(row, column, &String::from_iter(letters), self.theme.heading);
            canvas.cursor(row, column + place);
            let last = place.min(INITIALS - 1);
            match self.key_at(&canvas, TYPING_SECONDS).await {
                Some(Key::Enter) => break true,
                Some(Key::Escape) | None => break false,
                Some(Key::Up) => letters[last] = turned(letters[last], 1),
                Some(Key::Down) => letters[last] = turned(letters[last], -1),
                Some(Key::Left) => place = place.saturating_sub(1),
                Some(Key::Right) => place = (place + 1).min(INITIALS - 1),
                Some(Key::Backspace) => {
                    place = place.saturating_sub(1);
                    letters[place..].fill(BLANK);
                }
                Some(Key::Char(letter)) if letter.is_alphabetic() && place < INITIALS => {
                    letters[place] = letter.to_ascii_uppercase();
                    place += 1;
                }
                Some(_) => {}
            }
        };
        (letters.into_iter().filter(|&letter| letter != BLANK).collect(), has_entered)
    }
}

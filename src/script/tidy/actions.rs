//! Combines key presses, releases and mouse reports into text, keys and clicks.

use super::player::ScreenState;
use super::timeline::{Event, ScreenSample, Timeline};
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::{Button, Report};
use crate::machine::{Input, Keystroke, key_names};
use crate::script::mouse::BUTTON_NAMES;
use crate::script::recording::input_line;
use crate::script::words::{in_quotes, quote, quote_bytes};

/// A key that is down this long begins to repeat.
const LONG_HOLD: Time = Time::from_millis(500);
/// Besides its own row, the echo of a key may change this many cells, as of a counter in a status line.
const MAX_OTHER_CELLS: usize = 8;
/// Taps of one key at most this far apart are merged into a repeat count.
const MAX_REPEAT_GAP: Time = Time::from_secs(1);
const ENTER: u8 = b'\r';

pub enum Action {
    Text(Vec<u8>),
    /// A chord and a repeat count.
    Key(String, usize),
    Line(String),
    Comment(String),
}

pub struct TimedAction {
    pub start: ScreenSample,
    /// When the last of its keys went down.
    last: ScreenSample,
    pub action: Action,
}

impl Action {
    pub fn line(&self) -> String {
        match self {
            Self::Text(text) => match text[..] {
                [ENTER] => "key Enter".into(),
                [b' '] => "key Space".into(),
                [single] => format!("key {}", quote_bytes(&[single])),
                _ => format!("type {}", in_quotes(&cp437::decode_stream(text))),
            },
            Self::Key(chord, 1) => format!("key {}", chord_word(chord)),
            Self::Key(chord, count) => format!("key {} {count}", chord_word(chord)),
            Self::Line(line) | Self::Comment(line) => line.clone(),
        }
    }

    /// Whether it leaves a line half typed.
    pub fn is_unfinished_line(&self) -> bool {
        matches!(self, Self::Text(text) if text.len() > 1 && !text.ends_with(&[ENTER]))
    }
}

fn chord_word(chord: &str) -> String {
    if chord.chars().all(|glyph| glyph.is_alphanumeric() || glyph == '+') {
        chord.into()
    } else {
        quote(chord)
    }
}

struct ActionBuilder<'a> {
    timeline: &'a Timeline,
    merges: bool,
    actions: Vec<TimedAction>,
    /// The modifiers that are down, and whether another key has been pressed with each.
    modifiers: Vec<(Scancode, bool)>,
    /// The keys that are written as `hold`, with their chords.
    held: Vec<(Keystroke, String)>,
    /// The mouse buttons that are down.
    buttons: u8,
    /// When the mouse began to move after the last action, and its latest report.
    unwritten_move: Option<(ScreenSample, Report)>,
    /// The index of the next event to read.
    next: usize,
}

/// With `merges`, keys are merged into text and repeat counts, and mouse reports into clicks.
pub fn of(timeline: &Timeline, merges: bool) -> Vec<TimedAction> {
    let mut builder = ActionBuilder {
        timeline,
        merges,
        actions: Vec::new(),
        modifiers: Vec::new(),
        held: Vec::new(),
        buttons: 0,
        unwritten_move: None,
        next: 0,
    };
    while let Some((sample, event)) = timeline.events.get(builder.next) {
        builder.next += 1;
        match event {
            Event::Input(input) => builder.take(sample, input),
            Event::Line(line) => builder.add(sample, Action::Line(line.clone())),
            Event::Comment(line) => builder.add(sample, Action::Comment(line.clone())),
        }
    }
    builder.write_move();
    builder.actions
}

fn cell_words(sample: &ScreenSample, report: Report) -> String {
    let (column, row) = report.place.cell(sample.screen.grid.size());
    format!("{} {}", column + 1, row + 1)
}

/// Whether the last typed character was only echoed, or changed no word on the screen.
fn is_echo(typed: &[u8], before: &ScreenState, after: &ScreenState) -> bool {
    let pairs = before.grid.cells.iter().zip(&after.grid.cells);
    let new: Vec<u8> = pairs.filter(|(old, new)| old != new).map(|(_, new)| new.character).collect();
    let is_echoed = typed.last().is_some_and(|last| new.iter().any(|new| new.eq_ignore_ascii_case(last)));
    if before.grid.size() != after.grid.size() {
        return false;
    }
    if is_echoed {
        return new.len() <= after.grid.columns + MAX_OTHER_CELLS;
    }
    new.len() <= MAX_OTHER_CELLS && !new.iter().any(u8::is_ascii_alphabetic)
}

impl ActionBuilder<'_> {
    fn add(&mut self, sample: &ScreenSample, action: Action) {
        self.write_move();
        if let Some(previous) = self.actions.last_mut().filter(|_| self.merges) {
            let is_echo = |typed: &[u8]| is_echo(typed, &previous.last.screen, &sample.screen);
            let is_soon = sample.time - previous.last.time <= MAX_REPEAT_GAP;
            let is_merged = match (&mut previous.action, &action) {
                (Action::Text(text), Action::Text(more)) if is_echo(text) && !text.ends_with(&[ENTER]) => {
                    text.extend(more);
                    true
                }
                (Action::Key(chord, count), Action::Key(same, _))
                    if is_soon && chord == same && chord != "Esc" =>
                {
                    *count += 1;
                    true
                }
                _ => false,
            };
            if is_merged {
                previous.last = sample.clone();
                return;
            }
        }
        self.actions.push(TimedAction { start: sample.clone(), last: sample.clone(), action });
    }

    fn take(&mut self, sample: &ScreenSample, input: &Input) {
        match *input {
            Input::Press(Keystroke::Key(key)) if Scancode::MODIFIERS.contains(&key) => {
                self.modifiers.push((key, false))
            }
            Input::Release(Keystroke::Key(key)) if Scancode::MODIFIERS.contains(&key) => {
                if self.modifiers.contains(&(key, false)) {
                    self.modifiers.retain(|&(down, _)| down != key);
                    let chord = self.chord(Keystroke::Key(key));
                    self.add(sample, Action::Key(chord, 1));
                }
                self.modifiers.retain(|&(down, _)| down != key);
            }
            Input::Press(stroke) => self.press(sample, stroke),
            Input::Release(stroke) => {
                if let Some(index) = self.held.iter().position(|&(held, _)| held == stroke) {
                    let (_, chord) = self.held.remove(index);
                    self.add(sample, Action::Line(format!("release {}", chord_word(&chord))));
                }
            }
            Input::Text(ref text) if self.merges && !text.is_empty() => {
                self.add(sample, Action::Text(text.clone()))
            }
            Input::Mouse(report) if self.merges => self.use_mouse(sample, report),
            _ => self.keep(sample, input),
        }
    }

    fn keep(&mut self, sample: &ScreenSample, input: &Input) {
        if let Some(line) = input_line(input) {
            self.add(sample, Action::Line(line));
        }
    }

    /// The keystroke's name, with the held modifiers. A character already implies its modifiers.
    fn chord(&mut self, stroke: Keystroke) -> String {
        let mut names = Vec::new();
        for (key, is_used) in &mut self.modifiers {
            *is_used = true;
            names.push(key_names::name(Keystroke::Key(*key)));
        }
        let name = key_names::name(stroke);
        if names.is_empty() || matches!(stroke, Keystroke::Character(_)) {
            return name;
        }
        names.push(name.strip_prefix("Key").map_or(name.clone(), str::to_uppercase));
        names.join("+")
    }

    fn press(&mut self, sample: &ScreenSample, stroke: Keystroke) {
        let chord = self.chord(stroke);
        let mut soon = self.timeline.events[self.next..]
            .iter()
            .take_while(|(later, _)| later.time - sample.time < LONG_HOLD);
        // Once the program has ended, no release is recorded.
        let is_last = self.next == self.timeline.events.len() && self.timeline.final_state.outcome.is_some();
        let is_tap = is_last
            || self.timeline.end.time - sample.time < LONG_HOLD
            || soon
                .any(|(_, event)| matches!(event, Event::Input(input) if *input == Input::Release(stroke)));
        let action = match (stroke, chord.as_str()) {
            _ if !is_tap => {
                self.held.push((stroke, chord.clone()));
                Action::Line(format!("hold {}", chord_word(&chord)))
            }
            (Keystroke::Character(character), _) => Action::Text(vec![character]),
            (_, "Enter") => Action::Text(vec![ENTER]),
            (_, "Space") => Action::Text(vec![b' ']),
            _ => Action::Key(chord, 1),
        };
        self.add(sample, action);
    }

    /// Of consecutive moves with no button down, only the last is kept. A drag is kept unchanged.
    fn use_mouse(&mut self, sample: &ScreenSample, report: Report) {
        if self.buttons == 0 && report.buttons == 0 {
            let began = self.unwritten_move.take().map_or(sample.clone(), |(began, _)| began);
            self.unwritten_move = Some((began, report));
            return;
        }
        // A click also moves the pointer, so the earlier move matters only if the program reacted to it.
        self.unwritten_move.take_if(|(began, _)| began.screen.is_same_but_for_pointer(&sample.screen));
        if self.buttons == 0
            && let Some(button) = Button::ALL.iter().position(|button| button.bit() == report.buttons)
            && let Some(length) = self.click_length(sample, report)
        {
            self.next += length;
            let name = if button == 0 { "" } else { BUTTON_NAMES[button] };
            let line = format!("click {} {name}", cell_words(sample, report));
            return self.add(sample, Action::Line(line.trim_end().into()));
        }
        self.buttons = report.buttons;
        self.keep(sample, &Input::Mouse(report));
    }

    /// How many more events it takes until the button is up, if the mouse stays in its cell for all of them.
    fn click_length(&self, sample: &ScreenSample, press: Report) -> Option<usize> {
        let cell = |report: &Report| report.place.cell(sample.screen.grid.size());
        for (length, (_, event)) in (1..).zip(&self.timeline.events[self.next..]) {
            let Event::Input(Input::Mouse(report)) = event else { break };
            if cell(report) != cell(&press) || ![0, press.buttons].contains(&report.buttons) {
                break;
            }
            if report.buttons == 0 {
                return Some(length);
            }
        }
        None
    }

    fn write_move(&mut self) {
        if let Some((began, report)) = self.unwritten_move.take() {
            self.add(&began, Action::Line(format!("mouse {}", cell_words(&began, report))));
        }
    }
}

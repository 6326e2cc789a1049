//! From presses, releases and the mouse's reports to what the person meant: text, keys and clicks.

use super::player::Sight;
use super::timeline::{Event, Moment, Timeline};
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::{Button, Report};
use crate::machine::{Input, Keystroke, key_names};
use crate::script::mouse::BUTTON_NAMES;
use crate::script::recording::input_line;
use crate::script::words::{in_quotes, quote};

/// A key that is down this long begins to repeat.
const LONG_HOLD: Time = Time::from_millis(500);
/// Besides its own row, the echo of a key may change this many cells, as of a counter in a status line.
const MOST_SIDE_CELLS: usize = 8;
/// Strokes of one key become a count if they are no further apart.
const LONGEST_REPEAT_GAP: Time = Time::from_secs(1);
const ENTER: u8 = b'\r';

pub enum Deed {
    Text(Vec<u8>),
    /// A chord, and how often.
    Key(String, usize),
    Line(String),
    Comment(String),
}

pub struct Action {
    pub start: Moment,
    /// When the last of its keys went down.
    last: Moment,
    pub deed: Deed,
}

impl Deed {
    pub fn line(&self) -> String {
        match self {
            Self::Text(text) => match text[..] {
                [ENTER] => "key Enter".into(),
                [b' '] => "key Space".into(),
                [single] => format!("key {}", quote(&cp437::stream_char(single).to_string())),
                _ => format!(
                    "type {}",
                    in_quotes(&text.iter().copied().map(cp437::stream_char).collect::<String>())
                ),
            },
            Self::Key(chord, 1) => format!("key {}", chord_word(chord)),
            Self::Key(chord, count) => format!("key {} {count}", chord_word(chord)),
            Self::Line(line) | Self::Comment(line) => line.clone(),
        }
    }

    /// Whether it leaves a line half typed.
    pub fn is_open_text(&self) -> bool {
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

struct Reader<'a> {
    timeline: &'a Timeline,
    joins: bool,
    actions: Vec<Action>,
    /// The modifiers that are down, and whether another key has been pressed with each.
    modifiers: Vec<(Scancode, bool)>,
    /// The keys that are written as `hold`, with their chords.
    held: Vec<(Keystroke, String)>,
    /// The mouse's buttons; when it began to move after the last action, and where it has come to.
    buttons: u8,
    unwritten_move: Option<(Moment, Report)>,
    /// The events before this one belong to a click that is written.
    next: usize,
}

/// With `joins`, keys are joined to text and counts, and the mouse's reports to clicks.
pub fn of(timeline: &Timeline, joins: bool) -> Vec<Action> {
    let (actions, modifiers, held) = Default::default();
    let mut reader =
        Reader { timeline, joins, actions, modifiers, held, buttons: 0, unwritten_move: None, next: 0 };
    while let Some((moment, event)) = timeline.events.get(reader.next) {
        reader.next += 1;
        match event {
            Event::Input(input) => reader.take(moment, input),
            Event::Line(line) => reader.add(moment, Deed::Line(line.clone())),
            Event::Comment(line) => reader.add(moment, Deed::Comment(line.clone())),
        }
    }
    reader.write_move();
    reader.actions
}

fn cell_words(moment: &Moment, report: Report) -> String {
    let (column, row) = report.place.cell(moment.sight.grid.size());
    format!("{} {}", column + 1, row + 1)
}

/// Whether the last of `typed` has done nothing but show up, or has done nothing to any word.
fn is_echo(typed: &[u8], before: &Sight, after: &Sight) -> bool {
    let pairs = before.grid.cells.iter().zip(&after.grid.cells);
    let new: Vec<u8> = pairs.filter(|(old, new)| old != new).map(|(_, new)| new.character).collect();
    let shows_up = typed.last().is_some_and(|last| new.iter().any(|new| new.eq_ignore_ascii_case(last)));
    before.grid.size() == after.grid.size()
        && match shows_up {
            true => new.len() <= after.grid.columns + MOST_SIDE_CELLS,
            false => new.len() <= MOST_SIDE_CELLS && !new.iter().any(u8::is_ascii_alphabetic),
        }
}

impl Reader<'_> {
    fn add(&mut self, moment: &Moment, deed: Deed) {
        self.write_move();
        if let Some(action) = self.actions.last_mut().filter(|_| self.joins) {
            let is_echo = |typed: &[u8]| is_echo(typed, &action.last.sight, &moment.sight);
            let is_soon = moment.time - action.last.time <= LONGEST_REPEAT_GAP;
            let is_joined = match (&mut action.deed, &deed) {
                (Deed::Text(text), Deed::Text(more)) if is_echo(text) && !text.ends_with(&[ENTER]) => {
                    text.extend(more);
                    true
                }
                (Deed::Key(chord, count), Deed::Key(same, _))
                    if is_soon && chord == same && chord != "Esc" =>
                {
                    *count += 1;
                    true
                }
                _ => false,
            };
            if is_joined {
                action.last = moment.clone();
                return;
            }
        }
        self.actions.push(Action { start: moment.clone(), last: moment.clone(), deed });
    }

    fn take(&mut self, moment: &Moment, input: &Input) {
        match *input {
            Input::Press(Keystroke::Key(key)) if Scancode::MODIFIERS.contains(&key) => {
                self.modifiers.push((key, false))
            }
            Input::Release(Keystroke::Key(key)) if Scancode::MODIFIERS.contains(&key) => {
                if self.modifiers.contains(&(key, false)) {
                    self.modifiers.retain(|&(down, _)| down != key);
                    let chord = self.chord(Keystroke::Key(key));
                    self.add(moment, Deed::Key(chord, 1));
                }
                self.modifiers.retain(|&(down, _)| down != key);
            }
            Input::Press(stroke) => self.press(moment, stroke),
            Input::Release(stroke) => {
                if let Some(index) = self.held.iter().position(|&(held, _)| held == stroke) {
                    let (_, chord) = self.held.remove(index);
                    self.add(moment, Deed::Line(format!("release {}", chord_word(&chord))));
                }
            }
            Input::Text(ref text) if self.joins && !text.is_empty() => {
                self.add(moment, Deed::Text(text.clone()))
            }
            Input::Mouse(report) if self.joins => self.use_mouse(moment, report),
            _ => self.keep(moment, input),
        }
    }

    fn keep(&mut self, moment: &Moment, input: &Input) {
        if let Some(line) = input_line(input) {
            self.add(moment, Deed::Line(line));
        }
    }

    /// Its name, with the modifiers that are down. A character brings its own.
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

    fn press(&mut self, moment: &Moment, stroke: Keystroke) {
        let chord = self.chord(stroke);
        let mut soon = self.timeline.events[self.next..]
            .iter()
            .take_while(|(later, _)| later.time - moment.time < LONG_HOLD);
        // Once the program has ended, no release is recorded.
        let is_last = self.next == self.timeline.events.len() && self.timeline.ending.outcome.is_some();
        let is_tap = is_last
            || self.timeline.end.time - moment.time < LONG_HOLD
            || soon
                .any(|(_, event)| matches!(event, Event::Input(input) if *input == Input::Release(stroke)));
        let deed = match (stroke, chord.as_str()) {
            _ if !is_tap => {
                self.held.push((stroke, chord.clone()));
                Deed::Line(format!("hold {}", chord_word(&chord)))
            }
            (Keystroke::Character(character), _) => Deed::Text(vec![character]),
            (_, "Enter") => Deed::Text(vec![ENTER]),
            (_, "Space") => Deed::Text(vec![b' ']),
            _ => Deed::Key(chord, 1),
        };
        self.add(moment, deed);
    }

    /// Of the moves with no button down, only the last counts. A drag is kept as it is.
    fn use_mouse(&mut self, moment: &Moment, report: Report) {
        if self.buttons == 0 && report.buttons == 0 {
            let began = self.unwritten_move.take().map_or(moment.clone(), |(began, _)| began);
            self.unwritten_move = Some((began, report));
            return;
        }
        // A press brings the pointer along, which is enough unless the program follows it.
        self.unwritten_move.take_if(|(began, _)| began.sight.is_same_but_for_pointer(&moment.sight));
        if self.buttons == 0
            && let Some(button) = Button::ALL.iter().position(|button| button.bit() == report.buttons)
            && let Some(length) = self.click_length(moment, report)
        {
            self.next += length;
            let line = format!(
                "click {} {}",
                cell_words(moment, report),
                if button == 0 { "" } else { BUTTON_NAMES[button] }
            );
            return self.add(moment, Deed::Line(line.trim_end().into()));
        }
        self.buttons = report.buttons;
        self.keep(moment, &Input::Mouse(report));
    }

    /// How many more events it takes until the button is up, if the mouse stays in its cell for all of them.
    fn click_length(&self, moment: &Moment, press: Report) -> Option<usize> {
        let cell = |report: &Report| report.place.cell(moment.sight.grid.size());
        for (length, (_, event)) in (1..).zip(&self.timeline.events[self.next..]) {
            match event {
                Event::Input(Input::Mouse(report)) if cell(report) == cell(&press) && report.buttons == 0 => {
                    return Some(length);
                }
                Event::Input(Input::Mouse(report))
                    if cell(report) == cell(&press) && report.buttons == press.buttons => {}
                _ => break,
            }
        }
        None
    }

    fn write_move(&mut self) {
        if let Some((began, report)) = self.unwritten_move.take() {
            self.add(&began, Deed::Line(format!("mouse {}", cell_words(&began, report))));
        }
    }
}

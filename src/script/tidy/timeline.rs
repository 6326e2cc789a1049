//! A replayed recording: each input with its time and the screen at that time.

use super::player::{Boot, FinalState, Player, ScreenState};
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::video::Video;
use crate::machine::Input;
use crate::script::arguments::Arguments;
use crate::script::command::{Command, SETUP_VERBS};
use crate::text::numbered_lines;
use std::collections::BTreeMap;
use std::rc::Rc;

const DRIVES_HEADING: &str = "# The files as the run found them.";

#[derive(Clone)]
pub struct ScreenSample {
    pub time: Time,
    pub screen: Rc<ScreenState>,
}

pub enum Event {
    Input(Input),
    /// Any other command, which is kept as it is.
    Line(String),
    Comment(String),
}

pub struct Timeline {
    /// The lines that describe the machine, and those that lay out its drives.
    machine: String,
    drives: String,
    /// All other lines.
    pub steps: String,
    pub listens: bool,
    pub events: Vec<(ScreenSample, Event)>,
    pub end: ScreenSample,
    pub final_state: FinalState,
}

/// The setup lines, which can be anywhere in a recording.
#[derive(Default)]
struct Setup<'a> {
    machine: Vec<&'a str>,
    drives: Vec<&'a str>,
    /// For each file that has only a `size` line so far, that line's index in `drives`.
    unread: BTreeMap<String, usize>,
}

impl<'a> Setup<'a> {
    fn add(&mut self, line: &'a str, verb: &str, mut arguments: Arguments) {
        if !["file", "folder", "details", "host-file"].contains(&verb) {
            self.machine.push(line);
            return;
        }
        if let Some(name) = arguments.optional().filter(|_| verb == "file") {
            if arguments.take("size") {
                self.unread.insert(name, self.drives.len());
            } else if let Some(index) = self.unread.remove(&name) {
                self.drives[index] = line;
                return;
            }
        }
        self.drives.push(line);
    }
}

/// Captures the screen only if it may have changed, and otherwise shares the last capture.
#[derive(Default)]
struct ScreenSampler(Option<(u64, Rc<ScreenState>)>);

impl ScreenSampler {
    fn sample(&mut self, player: &Player) -> ScreenSample {
        let (machine, revision) = (player.machine(), player.machine().with_video(Video::revision));
        self.0.take_if(|(seen, _)| *seen != revision);
        let (_, screen) = self.0.get_or_insert_with(|| (revision, ScreenState::of(machine).into()));
        ScreenSample { time: machine.now(), screen: screen.clone() }
    }
}

impl Timeline {
    pub fn of(recording: &str, name: &str, boot: Boot) -> Result<Self, Error> {
        let mut player = Player::boot(recording, false, boot)?;
        let mut setup = Setup::default();
        let mut steps = String::new();
        let mut events = Vec::new();
        let mut sampler = ScreenSampler::default();
        for (number, line) in numbered_lines(recording) {
            let at_line = |cause: String| Error::at(name, number, cause);
            match Arguments::of_line(line).map_err(at_line)? {
                None if line == DRIVES_HEADING => continue,
                None if steps.is_empty() => {
                    setup.machine.push(line);
                    continue;
                }
                None => events.push((sampler.sample(&player), Event::Comment(line.into()))),
                Some((verb, _)) if verb == "include" => {
                    return Err(at_line("a recording includes no file".into()).into_usage());
                }
                Some((verb, arguments)) if SETUP_VERBS.split(' ').any(|known| known == verb) => {
                    setup.add(line, &verb, arguments);
                    continue;
                }
                Some(_) => {
                    match Command::parse(line).map_err(at_line)? {
                        Command::At(_) | Command::Sleep(_) => {}
                        Command::Input(inputs) => {
                            for input in inputs {
                                events.push((sampler.sample(&player), Event::Input(input)));
                            }
                        }
                        _ => events.push((sampler.sample(&player), Event::Line(line.into()))),
                    }
                    player.play(line).map_err(|error| at_line(error.to_string()))?;
                }
            }
            steps.extend([line, "\n"]);
        }
        let [machine, drives] = [setup.machine, setup.drives].map(|lines| lines.join("\n"));
        let (listens, end) = (player.script.listens, sampler.sample(&player));
        Ok(Self { machine, drives, steps, listens, events, end, final_state: player.final_state() })
    }

    /// The whole script with these steps. Files come last, since a program's one line can fill many pages.
    pub fn script_with(&self, steps: &str) -> String {
        let mut text = format!("{}\n\n{steps}", self.machine);
        if !self.drives.is_empty() {
            text += &format!("\n{DRIVES_HEADING}\n{}\n", self.drives);
        }
        text
    }
}

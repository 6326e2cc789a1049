//! A recording, replayed: each input with its time and the screen that it met.

use super::player::{Boot, Ending, Player, Sight};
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
pub struct Moment {
    pub time: Time,
    pub sight: Rc<Sight>,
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
    /// All the others.
    pub steps: String,
    pub listens: bool,
    pub events: Vec<(Moment, Event)>,
    pub end: Moment,
    pub ending: Ending,
}

/// The lines that describe the machine, which a recording has wherever it learnt of them.
#[derive(Default)]
struct Setup<'a> {
    machine: Vec<&'a str>,
    drives: Vec<&'a str>,
    /// Where each file has a line that gives only its size.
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

/// Looks at the screen only if it may have changed, and shares what is the same.
#[derive(Default)]
struct Watcher(Option<(u64, Rc<Sight>)>);

impl Watcher {
    fn moment(&mut self, player: &Player) -> Moment {
        let (machine, revision) = (player.machine(), player.machine().with_video(Video::revision));
        self.0.take_if(|(seen, _)| *seen != revision);
        let (_, sight) = self.0.get_or_insert_with(|| (revision, Sight::of(machine).into()));
        Moment { time: machine.now(), sight: sight.clone() }
    }
}

impl Timeline {
    pub fn of(recording: &str, name: &str, boot: Boot) -> Result<Self, Error> {
        let mut player = Player::boot(recording, false, boot)?;
        let (mut setup, mut steps, mut events, mut watcher) =
            (Setup::default(), String::new(), Vec::new(), Watcher::default());
        for (number, line) in numbered_lines(recording) {
            let blame = |cause: String| Error::at(name, number, cause);
            match Arguments::of_line(line).map_err(blame)? {
                None if line == DRIVES_HEADING => continue,
                None if steps.is_empty() => {
                    setup.machine.push(line);
                    continue;
                }
                None => events.push((watcher.moment(&player), Event::Comment(line.into()))),
                Some((verb, _)) if verb == "include" => {
                    return Err(blame("a recording includes no file".into()).into_usage());
                }
                Some((verb, arguments)) if SETUP_VERBS.split(' ').any(|known| known == verb) => {
                    setup.add(line, &verb, arguments);
                    continue;
                }
                Some(_) => {
                    match Command::parse(line).map_err(blame)? {
                        Command::At(_) | Command::Sleep(_) => {}
                        Command::Input(inputs) => {
                            events.extend(
                                inputs
                                    .into_iter()
                                    .map(|input| (watcher.moment(&player), Event::Input(input))),
                            );
                        }
                        _ => events.push((watcher.moment(&player), Event::Line(line.into()))),
                    }
                    player.play(line).map_err(|error| blame(error.to_string()))?;
                }
            }
            steps.extend([line, "\n"]);
        }
        let [machine, drives] = [setup.machine, setup.drives].map(|lines| lines.join("\n"));
        let (listens, end) = (player.script.listens, watcher.moment(&player));
        Ok(Self { machine, drives, steps, listens, events, end, ending: player.ending() })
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

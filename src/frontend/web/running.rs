//! A machine that keeps up with the page's clock.

use super::files::Given;
use super::launch::Booted;
use super::playback::Playback;
use super::request::Reply;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::mouse::Report;
use crate::machine::pointer::{MouseUse, input_for};
use crate::machine::state::{DRIVE, MOST_FILE_BYTES, State};
use crate::machine::{Input, Machine};
use crate::pc::line::LineEvent;
use crate::vfs::{Changes, DRIVE_C};
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::task::Poll;

/// After a longer stall the machine carries on instead of racing to catch up.
const LONGEST_CATCH_UP: Time = Time::from_secs(1);
/// The page takes no input while a binary computes, and a slow host may need much longer than this.
const LONGEST_COMPUTING: Time = Time::from_millis(60);
const LONGEST_WAIT_MILLIS: f64 = 500.0;

enum Driver {
    Visitor,
    Script(Playback),
    /// The machine stands at the script's last screen, with these words about it.
    Nobody(String),
}

pub struct Running {
    pub machine: Rc<RefCell<Machine>>,
    driver: Driver,
    speed: f64,
    /// The time that the machine should have reached.
    due: Time,
    is_sounding: bool,
    /// What [`Self::take_changes`] gave last, or would have given at the start.
    stored: Vec<u8>,
    /// Saving a state also looks at the drive, after which the drive no longer says that it has changed.
    has_changes: bool,
}

/// Without the screen and the calls that follow it in a script's complaint.
fn first_line(error: &Error) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}

fn longest_catch_up(machine: &Machine) -> Time {
    machine.catch_up_limit().unwrap_or(LONGEST_CATCH_UP)
}

impl Running {
    pub fn new(booted: Booted, given: Given) -> Self {
        let Booted { machine, script, is_played, stored, .. } = booted;
        let (due, speed) = (machine.now(), script.options.speed.unwrap_or(1.0));
        let machine = Rc::new(RefCell::new(machine));
        let driver = match is_played {
            true => Driver::Script(Playback::new(script, given, machine.clone())),
            false => Driver::Visitor,
        };
        Self { machine, driver, speed, due, is_sounding: false, stored, has_changes: false }
    }

    pub fn input(&mut self, inputs: Vec<Input>) {
        if let Driver::Visitor = self.driver {
            for input in inputs {
                self.machine.borrow_mut().input(input);
            }
        }
    }

    pub fn point(&mut self, report: Report) {
        let input = input_for(&self.machine.borrow(), report, true);
        self.input(Vec::from_iter(input));
    }

    pub fn run(&mut self, millis: f64, listens: bool) -> Reply {
        let end = self.next_stop(millis);
        self.machine.borrow_mut().listen(listens);
        let failure = self.run_until(end);
        let samples = self.machine.borrow_mut().take_sound();
        self.is_sounding = listens && samples.iter().any(|&sample| sample != 0);
        let notices = self.machine.borrow_mut().take_notices();
        let machine = self.machine.borrow();
        self.has_changes |= machine.pc().drive().may_have_changed(DRIVE_C);
        let fields = json!({
            "wait": self.wait_millis(&machine, listens),
            "notices": notices,
            "mouse": match MouseUse::of(&machine) {
                MouseUse::Nothing => "nothing",
                MouseUse::Text => "text",
                MouseUse::Graphics => "graphics",
            },
            "can_save": machine.running_binary().is_some(),
            "has_changes": self.has_changes,
            "ending": self.ending(&machine),
            "failure": failure.as_ref().map(first_line),
        });
        Reply { fields, bytes: samples.iter().flat_map(|sample| sample.to_le_bytes()).collect() }
    }

    fn next_stop(&mut self, millis: f64) -> Time {
        let machine = self.machine.borrow();
        let longest = if machine.is_computing() { LONGEST_COMPUTING } else { longest_catch_up(&machine) };
        let passed = Time::from_micros((millis * self.speed * 1_000.0) as u32 as u64);
        self.due = (self.due + passed).min(machine.now() + longest);
        match machine.draws_frames() {
            true => machine.last_frame_end(self.due).unwrap_or(machine.now()),
            false => self.due,
        }
    }

    /// Returns what has failed meanwhile.
    fn run_until(&mut self, end: Time) -> Option<Error> {
        match &mut self.driver {
            Driver::Visitor => {
                let machine = &mut *self.machine.borrow_mut();
                machine.run_until(end);
                refuse_calls(machine);
                None
            }
            Driver::Script(playback) => {
                let Poll::Ready(result) = playback.run_until(end) else { return None };
                let words =
                    if result.is_ok() { "The recording has ended." } else { "The recording has failed." };
                self.driver = Driver::Nobody(words.into());
                result.err()
            }
            Driver::Nobody(_) => None,
        }
    }

    fn wait_millis(&self, machine: &Machine, listens: bool) -> f64 {
        match self.driver {
            Driver::Nobody(_) => LONGEST_WAIT_MILLIS,
            Driver::Script(_) => 0.0,
            Driver::Visitor if self.is_sounding || (listens && machine.is_speaker_on()) => 0.0,
            Driver::Visitor => {
                let until_due = (machine.next_change() - self.due).min(longest_catch_up(machine));
                (until_due.as_micros() as f64 / 1_000.0 / self.speed).ceil().min(LONGEST_WAIT_MILLIS)
            }
        }
    }

    fn ending(&self, machine: &Machine) -> Option<String> {
        match &self.driver {
            Driver::Nobody(words) => Some(words.clone()),
            Driver::Script(_) => None,
            Driver::Visitor => machine.outcome().map(|outcome| match outcome {
                Ok(_) => "The program has ended.".into(),
                Err(error) => first_line(error),
            }),
        }
    }

    pub fn save(&mut self) -> Result<Vec<u8>, Error> {
        self.has_changes = true;
        self.machine.borrow().with_state(|mut state| {
            state.release_keys();
            state.encode()
        })
    }

    pub fn load(&mut self, mut state: State) -> Result<(), Error> {
        if !matches!(self.driver, Driver::Visitor) {
            return Err(Error::new("a recording takes no state"));
        }
        let machine = &mut *self.machine.borrow_mut();
        state.release_keys();
        self.has_changes = true;
        machine.restore(state)?;
        self.due = machine.now();
        Ok(())
    }

    pub fn changes(&self) -> Result<Rc<Changes>, Error> {
        let changes = self.machine.borrow().pc().drive().changes(DRIVE_C, MOST_FILE_BYTES)?;
        changes.ok_or_else(|| Error::new("the drive keeps no changes"))
    }

    /// Nothing, if they are as they were last time.
    pub fn take_changes(&mut self) -> Result<Vec<u8>, Error> {
        self.has_changes = false;
        let changes = self.changes()?;
        let is_untouched = self.stored.is_empty() && changes.entries.is_empty() && changes.removed.is_empty();
        let bytes = DRIVE.encode(&*changes);
        if is_untouched || bytes == self.stored {
            return Ok(Vec::new());
        }
        self.stored.clone_from(&bytes);
        Ok(bytes)
    }
}

fn refuse_calls(machine: &mut Machine) {
    let mut dialled = Vec::new();
    for (&id, line) in &mut machine.pc().system().lines.states {
        dialled.extend(line.dial.take().map(|_| id));
    }
    for id in dialled {
        machine.input(Input::Line(LineEvent::Closed(id, "a browser cannot place calls".into())));
    }
}

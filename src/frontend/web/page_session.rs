//! A session that keeps up with the page's clock.

use super::host::Browser;
use super::request::Reply;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::pointer::MouseUse;
use crate::machine::{Input, Machine};
use crate::pc::line::LineEvent;
use crate::script::{Runner, Script};
use crate::session::{Handle, Playback, Request, Session};
use serde_json::json;
use std::cell::RefMut;
use std::rc::Rc;
use std::time::Duration;

/// The page's clock stands still while the machine runs, so one run is limited in emulated time.
const LONGEST_RUN: Time = Time::from_secs(1);
/// The limit while a binary computes, since a slow host can take much longer than real time.
const LONGEST_COMPUTING: Time = Time::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// Where the machine's input comes from.
enum InputSource {
    User,
    Script(Playback<'static, u8>),
    /// The machine stays at the script's last screen, with this message.
    Ended(&'static str),
}

pub struct PageSession {
    pub handle: Handle<'static>,
    pub host: Rc<Browser>,
    source: InputSource,
}

/// Bounds the next run, and returns where it must stop for the picture to be whole.
fn limit_run(session: &mut Session) -> Time {
    session.limit_lag(if session.machine.is_computing() { LONGEST_COMPUTING } else { LONGEST_RUN });
    if session.draws_frames() {
        session.frame_end(Time::NEVER).unwrap_or(session.machine.now())
    } else {
        Time::NEVER
    }
}

impl PageSession {
    /// With no `script`, the user plays.
    pub fn new(mut session: Session, host: Rc<Browser>, script: Option<Script>) -> Self {
        session.keeps_notices = true;
        let handle = Handle::new(session);
        let source = script.map_or(InputSource::User, |script| {
            let (session, files) = (handle.clone(), host.clone());
            let play = async move { Runner::new(session, &*files).play(&script).await };
            InputSource::Script(Playback::new(handle.clone(), play))
        });
        Self { handle, host, source }
    }

    pub fn input(&mut self, inputs: Vec<Input>) -> Result<(), Error> {
        if let InputSource::User = self.source {
            for input in inputs {
                self.handle.session().input(input)?;
            }
        }
        Ok(())
    }

    pub fn run(&mut self, millis: f64, listens: bool) -> Reply {
        let passed = Duration::try_from_secs_f64(millis / 1_000.0).unwrap_or_default();
        self.host.advance_clock(passed);
        self.handle.session().want_sound(listens);
        let failure = self.catch_up().err();

        let session = &mut *self.handle.session();
        let samples = session.take_sound();
        let is_sounding =
            samples.iter().any(|&sample| sample != 0) || (listens && session.machine.is_sounding());
        let wait = match self.source {
            InputSource::Ended(_) => LONGEST_WAIT,
            InputSource::User if !is_sounding => {
                let machine = &session.machine;
                session.time_until(machine.next_change().min(machine.now() + LONGEST_RUN)).min(LONGEST_WAIT)
            }
            InputSource::User | InputSource::Script(_) => Duration::ZERO,
        };
        let printout_changes = session.printout_change_count();
        let machine = &mut session.machine;
        let changes = machine.drives().change_count() + printout_changes;
        let diskettes = machine.drives().diskette_set().filter(|_| matches!(self.source, InputSource::User));
        let fields = json!({
            "wait": wait.as_micros().div_ceil(1_000) as u32,
            "notices": machine.take_notices(),
            "mouse": match MouseUse::of(machine) {
                MouseUse::Nothing => "nothing",
                MouseUse::Text => "text",
                MouseUse::Graphics => "graphics",
            },
            "can_save": machine.running_binary().is_some(),
            "can_load": !machine.is_running_built_in(),
            "changes": changes,
            "diskettes": diskettes.map(|(_, set)| [set.inserted, set.count]),
            "ending": self.ending(machine),
            "failure": failure.as_ref().map(Error::summary),
        });
        Reply { fields, bytes: samples.iter().flat_map(|sample| sample.to_le_bytes()).collect() }
    }

    fn catch_up(&mut self) -> Result<(), Error> {
        let limit = limit_run(&mut self.handle.session());
        match &mut self.source {
            InputSource::User => {
                let session = &mut *self.handle.session();
                session.catch_up(limit)?;
                for (id, _) in session.machine.take_dial_requests() {
                    session
                        .input(Input::Line(LineEvent::Closed(id, "a browser cannot place calls".into())))?;
                }
                Ok(())
            }
            InputSource::Script(playback) => loop {
                match playback.resume() {
                    Request::RunUntil(end) => {
                        self.handle.session().catch_up(end.min(limit))?;
                        if self.handle.machine().now() < end {
                            return Ok(());
                        }
                    }
                    Request::Finish(result) => {
                        self.source = InputSource::Ended(match result {
                            Ok(_) => "The recording has ended.",
                            Err(_) => "The recording has failed.",
                        });
                        return result.map(drop);
                    }
                }
            },
            InputSource::Ended(_) => Ok(()),
        }
    }

    fn ending(&self, machine: &Machine) -> Option<String> {
        match &self.source {
            &InputSource::Ended(message) => Some(message.into()),
            InputSource::Script(_) => None,
            InputSource::User => machine.outcome().map(|outcome| match outcome {
                Ok(_) => "The program has ended.".into(),
                Err(error) => error.summary().into(),
            }),
        }
    }

    /// The session, if the user is playing it.
    pub fn for_loading(&self) -> Result<RefMut<'_, Session>, Error> {
        if !matches!(self.source, InputSource::User) {
            return Err(Error::new("a state cannot be loaded while a recording plays"));
        }
        Ok(self.handle.session())
    }
}

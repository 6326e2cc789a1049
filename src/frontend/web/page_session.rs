//! A session that keeps up with the page's clock.

use super::host::Browser;
use super::request::Reply;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::host_keys::KeyTranslator;
use crate::machine::pointer::MouseUse;
use crate::machine::{Input, Machine};
use crate::pc::line::LineEvent;
use crate::script::{Runner, Script};
use crate::session::player::{self, Player};
use crate::session::{Handle, Playback, Request, Session};
use serde_json::json;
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
    pub player: Player,
    pub keys: KeyTranslator,
    source: InputSource,
}

fn span_of(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis / 1_000.0).unwrap_or_default()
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
    pub fn new(session: Session, player: Player, host: Rc<Browser>, script: Option<Script>) -> Self {
        let handle = Handle::new(session);
        let source = script.map_or(InputSource::User, |script| {
            let (session, files) = (handle.clone(), host.clone());
            let play = async move { Runner::new(session, &*files).play(&script).await };
            InputSource::Script(Playback::new(handle.clone(), play))
        });
        Self { handle, host, player, keys: KeyTranslator::default(), source }
    }

    pub fn play<T>(&mut self, act: impl FnOnce(&mut Player, &mut Session) -> T) -> T {
        act(&mut self.player, &mut self.handle.session())
    }

    pub fn keep_place(&mut self) {
        if self.host.library.is_some() {
            self.play(Player::close);
        }
    }

    pub fn run(&mut self, millis: f64, listens: bool, update_millis: f64) -> Reply {
        self.handle.session().note_rewind_cost(span_of(update_millis));
        self.host.advance_clock(span_of(millis));
        self.handle.session().want_sound(listens);
        let failure = self.catch_up().err();

        let session = &mut *self.handle.session();
        let samples = session.take_sound();
        let is_sounding =
            samples.iter().any(|&sample| sample != 0) || (listens && session.machine.is_sounding());
        let fields = json!({
            "is_sounding": is_sounding && !session.is_paused(),
            "volume": self.player.volume(),
            "has_ended": session.machine.outcome().is_some(),
            "failure": failure.as_ref().map(Error::summary),
        });
        Reply { fields, bytes: samples.iter().flat_map(|sample| sample.to_le_bytes()).collect() }
    }

    /// How long the page may sleep.
    fn wait(&self, session: &Session) -> Duration {
        let machine = &session.machine;
        match self.source {
            _ if session.needs_frames() => Duration::ZERO,
            _ if session.is_paused() => LONGEST_WAIT,
            InputSource::Ended(_) => LONGEST_WAIT,
            InputSource::Script(_) => Duration::ZERO,
            InputSource::User => {
                session.time_until(machine.next_change().min(machine.now() + LONGEST_RUN)).min(LONGEST_WAIT)
            }
        }
    }

    pub fn update(&mut self) -> Result<Reply, Error> {
        let session = &mut *self.handle.session();
        self.player.update(session)?;
        let (mut notices, mut requests, mut bytes) = (session.machine.take_notices(), Vec::new(), Vec::new());
        for request in self.player.take_requests() {
            match request {
                player::Request::Notice(text) => notices.push(text),
                player::Request::ToggleFullscreen => {
                    requests.push(json!({ "kind": "fullscreen", "is_on": self.player.is_fullscreen }))
                }
                player::Request::Paste => requests.push(json!({ "kind": "paste" })),
                player::Request::Open => requests.push(json!({ "kind": "open" })),
                player::Request::Screenshot(png) => bytes = png,
                player::Request::Start { package, program, continues } => {
                    let choice = json!({ "package": package, "program": program, "continues": continues });
                    requests.push(json!({ "kind": "start", "choice": choice }));
                }
                player::Request::Log(_) | player::Request::Quit => {}
            }
        }
        let machine = &session.machine;
        let changes = machine.drives().change_count() + session.printout_change_count();
        let diskettes = machine.drives().diskette_set().filter(|_| matches!(self.source, InputSource::User));
        let fields = json!({
            "wait": self.wait(session).as_micros().div_ceil(1_000) as u32,
            "notices": notices,
            "requests": requests,
            "name": self.player.name(),
            "mouse": match session.mouse_use() {
                MouseUse::Nothing => "nothing",
                MouseUse::Text => "text",
                MouseUse::Graphics => "graphics",
            },
            "captures_mouse": self.player.captures_mouse(),
            "has_menu": session.is_paused(),
            "is_muted": self.player.is_muted(),
            "can_save": machine.running_binary().is_some(),
            "can_load": !machine.is_running_built_in(),
            "changes": changes,
            "library_changes": self.host.library.as_ref().map(|library| library.store.clock()),
            "diskettes": diskettes.map(|(_, set)| [set.inserted, set.count]),
            "ending": self.ending(machine),
        });
        Ok(Reply { fields, bytes })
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
}

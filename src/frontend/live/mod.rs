//! A machine in real time, with a person in front of it: what the window, the tty and the kiosk share.

pub mod chord;
pub mod mouse;
mod selection;
#[cfg(test)]
mod tests;
pub mod watchdog;

pub use crate::os::sleep::{Descriptor, until_readable};

use super::pacer::Pacer;
use super::session::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::video::Picture;
use crate::machine::{Machine, Stroke};
use crate::os::audio::Audio;
use crate::os::folder::never_wait_for_locks;
use crate::os::network::Network;
use crate::os::shutdown;
use crate::os::streams::notify;
use crate::render::Banner;
use mouse::{Gesture, MouseUse};
use selection::{Marks, Selection};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use watchdog::Watchdog;

/// Events closer together than this share a round.
const SHORTEST_SLEEP: Duration = Duration::from_millis(2);
/// A binary may change the screen at any moment, and is shown as often as a VGA would show it.
const FRAME: Duration = Duration::from_micros(14_268);
/// While sound plays, or the clipboard has been asked.
const SHORT_SLEEP: Duration = Duration::from_millis(10);
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// At a --speed that the host cannot reach, input is still looked at this often.
const LONGEST_RUN: Duration = Duration::from_millis(30);
const NOTICE_TIME: Duration = Duration::from_secs(3);
/// A slowed machine takes longer than this over a frame, and is shown in between.
const LONGEST_UNSHOWN: Duration = Duration::from_millis(100);
/// Any faster, and the sound is noise.
const FASTEST_WITH_SOUND: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Press(Stroke),
    Release(Stroke),
    Mouse(Gesture),
    Paste(String),
    Close,
}

/// A screen, a keyboard and a mouse.
pub trait Frontend {
    fn events(&mut self) -> Result<Vec<Event>, Error>;
    /// Shows what has changed since the last call.
    fn present(&mut self, picture: &Picture) -> Result<(), Error>;
    /// What becomes readable when there is input, or `None` if there is some already.
    fn descriptors(&self) -> Option<Vec<Descriptor>>;
    /// Called before each picture.
    fn note_mouse_use(&mut self, usage: MouseUse);
    fn toggle_fullscreen(&mut self) {}
    /// Whether a line on standard error would spoil the picture.
    fn shares_terminal(&self) -> bool {
        false
    }
}

pub struct Live {
    pub frontend: Box<dyn Frontend>,
    /// From 0 to 1.
    pub volume: f32,
    pub is_paused: bool,
    /// Lies over the picture until it is taken away.
    pub banner: Option<Banner>,
    /// Is shown in place of the session's machine, which stands still meanwhile.
    pub still: Option<Machine>,
    pub network: Option<Network>,
    pub watchdog: Watchdog,
    /// The answer to [`Self::ask_for_paste`], while it is awaited.
    clipboard: Option<JoinHandle<Option<String>>>,
    /// On X11, copied text lasts only as long as this.
    clipboard_owner: Option<arboard::Clipboard>,
    selection: Option<Selection>,
    is_button_down: bool,
    notice: Option<(Banner, Instant)>,
    audio: Option<Audio>,
    pacer: Pacer,
    has_had_input: bool,
    last_shown: Instant,
}

impl Live {
    pub fn new(frontend: Box<dyn Frontend>, speed: Option<f64>, with_sound: bool) -> Self {
        never_wait_for_locks();
        let pacer = Pacer::new(speed.unwrap_or(1.0));
        let audio = (with_sound && pacer.speed <= FASTEST_WITH_SOUND).then(Audio::start);
        Self {
            frontend,
            volume: 1.0,
            is_paused: false,
            banner: None,
            still: None,
            network: None,
            notice: None,
            audio,
            pacer,
            watchdog: Watchdog::default(),
            clipboard: None,
            clipboard_owner: None,
            selection: None,
            is_button_down: false,
            has_had_input: false,
            last_shown: Instant::now(),
        }
    }

    /// Shows a line over the picture for a few seconds.
    pub fn flash(&mut self, text: &str) {
        self.notice = Some((Banner::at_top(text), Instant::now() + NOTICE_TIME));
    }

    /// In place of any notice.
    pub fn show_banner(&mut self, banner: Option<Banner>) {
        (self.banner, self.notice) = (banner, None);
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.show_banner(is_paused.then(|| Banner::at_top("Paused. Ctrl+F12 goes on.")));
    }

    fn is_standing(&self) -> bool {
        self.is_paused || self.still.is_some()
    }

    /// Shows the machine, sleeps until there is something to do, lets the machine catch up, though not
    /// beyond `limit`, and returns the input that has come.
    pub fn round(&mut self, session: &mut Session, limit: Time) -> Result<Vec<Event>, Error> {
        session.is_attended = true;
        if std::mem::take(&mut session.has_jumped) {
            self.pacer.rebase(session.machine.now());
        }
        for notice in session.machine.take_notices() {
            self.flash(&notice);
            if !self.frontend.shares_terminal() {
                notify(notice);
            }
        }
        self.play_sound(session);
        self.network.iter_mut().try_for_each(|network| network.exchange(session))?;
        if !self.follows_frames(session) || self.last_shown.elapsed() > LONGEST_UNSHOWN {
            self.show(session)?;
        }
        let now = session.machine.now();

        self.sleep(session, limit);
        shutdown::check()?;
        if self.is_standing() {
            self.pacer.rebase(now);
        } else {
            if let Some(most) = session.machine.catch_up_limit() {
                self.pacer.limit_lag(now, most.into());
            }
            let (target, started) = (self.pacer.target(now).min(limit), Instant::now());
            let run_to = |session: &mut Session, end: Time| {
                while session.machine.now() < end && started.elapsed() < LONGEST_RUN {
                    session.run_slice(end)?;
                }
                Ok::<(), Error>(())
            };
            if let Some(frame_end) =
                session.machine.last_frame_end(target).filter(|_| self.follows_frames(session))
            {
                run_to(session, frame_end)?;
                self.show(session)?;
            }
            run_to(session, target)?;
        }
        self.network.iter_mut().try_for_each(|network| network.exchange(session))?;
        let mut events = self.frontend.events()?;
        if let Some(answer) = self.clipboard.take_if(|answer| answer.is_finished()) {
            match answer.join() {
                Ok(Some(text)) => events.push(Event::Paste(text)),
                _ => self.flash("There is no text on the clipboard"),
            }
        }
        self.has_had_input = !events.is_empty();
        Ok(events)
    }

    fn follows_frames(&self, session: &Session) -> bool {
        !self.is_standing() && session.machine.draws_frames()
    }

    fn show(&mut self, session: &Session) -> Result<(), Error> {
        self.last_shown = Instant::now();
        self.notice.take_if(|(_, until)| Instant::now() >= *until);
        let from_program = session.machine.pc().view().notice.as_deref().map(Banner::at_top);
        let banner =
            self.notice.as_ref().map(|(notice, _)| notice).or(self.banner.as_ref()).or(from_program.as_ref());
        let machine = self.still.as_ref().unwrap_or(&session.machine);
        let banner = banner.map(|banner| banner.placed(machine.geometry()));
        let marks = Marks { banner: banner.as_ref(), selection: self.selection.as_ref() };
        self.frontend.note_mouse_use(MouseUse::of(&session.machine));
        let now = machine.now();
        machine.with_video(|video| {
            self.frontend.present(&video.live_picture(now).with_overlay(marks.unless_empty()))
        })
    }

    /// The clipboard's text arrives later, as [`Event::Paste`]: its owner may take seconds to answer.
    pub fn ask_for_paste(&mut self) {
        let fetch = || arboard::Clipboard::new().ok()?.get_text().ok();
        self.clipboard.get_or_insert_with(|| std::thread::spawn(fetch));
    }

    fn play_sound(&mut self, session: &mut Session) {
        let Some(audio) = &mut self.audio else { return };
        let notice = audio.check_device();
        audio.play(&session.take_sound(), self.pacer.speed, self.volume);
        session.want_sound(audio.has_device());
        match notice {
            Some(notice) if self.frontend.shares_terminal() => self.flash(&notice),
            notice => notice.into_iter().for_each(notify),
        }
    }

    fn sleep(&mut self, session: &Session, limit: Time) {
        let has_backlog = self.network.as_ref().is_some_and(Network::has_backlog);
        let Some(descriptors) = self.frontend.descriptors().filter(|_| !has_backlog) else {
            return self.watchdog.set_busy(true);
        };
        // Where the front end has to be polled, the network is polled with it.
        #[cfg(unix)]
        let descriptors = match &self.network {
            Some(network) if !descriptors.is_empty() => {
                [descriptors, vec![std::os::fd::AsRawFd::as_raw_fd(network)]].concat()
            }
            _ => descriptors,
        };
        let machine = &session.machine;
        let is_sounding =
            |audio: &Audio| audio.has_device() && (audio.is_playing() || machine.is_speaker_on());
        let is_expecting = self.audio.as_ref().is_some_and(is_sounding) || self.clipboard.is_some();
        // Windows cannot wait for the network and the front end at once.
        let has_callers = cfg!(windows) && self.network.as_ref().is_some_and(Network::has_connections);
        let longest = if is_expecting || has_callers { SHORT_SLEEP } else { LONGEST_SLEEP };
        let is_answering = std::mem::take(&mut self.has_had_input);
        let shortest = if machine.is_computing() && !is_answering { FRAME } else { SHORTEST_SLEEP };
        let due = self.pacer.until(machine.next_change()).max(shortest).min(self.pacer.until(limit));
        self.watchdog.set_busy(false);
        let span = match self.still {
            Some(_) => FRAME,
            None if self.is_paused => LONGEST_SLEEP,
            None => due.min(longest),
        };
        until_readable(&descriptors, span);
        self.watchdog.set_busy(true);
    }
}

//! The real-time loop that the window, the terminal and the kiosk share.

pub mod mouse;
mod selection;
pub mod watchdog;

pub use crate::os::sleep::{Descriptor, until_readable};

use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::game_port::Pad;
use crate::hardware::video::Picture;
use crate::machine::Keystroke;
use crate::os::audio::Audio;
use crate::os::folder::never_wait_for_locks;
use crate::os::network::Network;
use crate::os::streams::notify;
use crate::render::{Banner, Inset};
use crate::session::Session;
use mouse::{MouseState, MouseUse};
use selection::{Overlays, Selection};
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use watchdog::Watchdog;

/// Events closer together than this are handled in one update.
const SHORTEST_SLEEP: Duration = Duration::from_millis(2);
/// A binary may change the screen at any moment, and is shown as often as a VGA would show it.
const FRAME: Duration = Duration::from_micros(14_268);
/// The longest sleep while sound plays or a paste is pending.
const SHORT_SLEEP: Duration = Duration::from_millis(10);
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
const NOTICE_TIME: Duration = Duration::from_secs(3);
/// At a low `--speed` a frame can take longer than this, and is then shown unfinished.
const LONGEST_UNSHOWN: Duration = Duration::from_millis(100);
/// Above this `--speed` the sound is turned off.
const FASTEST_WITH_SOUND: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Press(Keystroke),
    Release(Keystroke),
    Mouse(MouseState),
    /// A captured mouse has moved by this many pixels.
    MouseBy([i16; 2]),
    /// The window has had to let go of the mouse.
    MouseFreed,
    /// The gamepad from now on, if there is one.
    Pad(Option<Pad>),
    Paste(String),
    /// Files or folders have been dropped on the window.
    Drop(Vec<PathBuf>),
    Close,
}

/// A screen, a keyboard and a mouse.
pub trait UserInterface {
    fn events(&mut self) -> Result<Vec<Event>, Error>;
    /// Shows what has changed since the last call.
    fn present(&mut self, picture: &Picture) -> Result<(), Error>;
    /// The descriptors to wait on for input, or `None` if input is already waiting.
    fn descriptors(&self) -> Option<Vec<Descriptor>>;
    /// Called before each picture.
    fn note_mouse_use(&mut self, usage: MouseUse);
    /// Called before each picture. A terminal shows the cells under the inset.
    fn set_inset(&mut self, _: Option<Inset>) {}
    fn toggle_fullscreen(&mut self) {}
    fn is_fullscreen(&self) -> bool {
        false
    }
    fn set_crt(&mut self, _: bool) {}
    fn set_title(&mut self, _: &str) {}
    /// A captured mouse is hidden and held in the window, and reports its motion.
    fn capture_mouse(&mut self, _: bool) {}
    /// Whether it has input that does not end a sleep, and so must be asked often.
    fn needs_polling(&self) -> bool {
        false
    }
    /// Whether a line on standard error would spoil the picture.
    fn shares_terminal(&self) -> bool {
        false
    }
}

pub struct Live {
    pub ui: Box<dyn UserInterface>,
    /// From 0 to 1.
    pub volume: f32,
    /// Drawn over the picture until it is removed.
    pub banner: Option<Banner>,
    /// Likewise.
    pub inset: Option<Inset>,
    pub network: Option<Network>,
    pub watchdog: Watchdog,
    /// The thread that reads the clipboard for [`Self::ask_for_paste`].
    clipboard: Option<JoinHandle<Option<String>>>,
    /// On X11, copied text stays available only while this exists.
    clipboard_owner: Option<arboard::Clipboard>,
    selection: Option<Selection>,
    is_button_down: bool,
    notice: Option<(String, Instant)>,
    audio: Option<Audio>,
    has_had_input: bool,
    last_shown: Instant,
}

impl Live {
    pub fn new(ui: Box<dyn UserInterface>, speed: Option<f64>, with_sound: bool) -> Self {
        never_wait_for_locks();
        let audio = (with_sound && speed.unwrap_or(1.0) <= FASTEST_WITH_SOUND).then(Audio::start);
        Self {
            ui,
            volume: 1.0,
            banner: None,
            inset: None,
            network: None,
            notice: None,
            audio,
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
        self.notice = Some((text.into(), Instant::now() + NOTICE_TIME));
    }

    /// Writes a line on standard error, unless that would spoil the picture.
    pub fn log(&self, line: &str) {
        if !self.ui.shares_terminal() {
            notify(line);
        }
    }

    pub fn hide_notice(&mut self) {
        self.notice = None;
    }

    /// Shows the machine, sleeps until there is something to do, runs the machine up to the host's clock or to `limit`,
    /// and returns the input that has arrived.
    pub fn update(&mut self, session: &mut Session, limit: Time) -> Result<Vec<Event>, Error> {
        session.keeps_notices = true;
        for notice in session.machine.take_notices() {
            self.flash(&notice);
            self.log(&notice);
        }
        self.play_sound(session);
        self.exchange(session)?;
        if !session.draws_frames() || self.last_shown.elapsed() > LONGEST_UNSHOWN {
            self.show(session)?;
        }
        self.sleep(session, limit);
        if session.draws_frames()
            && let Some(end) = session.frame_end(limit)
        {
            session.catch_up(end)?;
            self.show(session)?;
        }
        session.catch_up(limit)?;
        self.exchange(session)?;
        let mut events = self.ui.events()?;
        if let Some(answer) = self.clipboard.take_if(|answer| answer.is_finished()) {
            match answer.join() {
                Ok(Some(text)) => events.push(Event::Paste(text)),
                _ => self.flash("There is no text on the clipboard"),
            }
        }
        self.has_had_input = !events.is_empty();
        Ok(events)
    }

    fn exchange(&mut self, session: &mut Session) -> Result<(), Error> {
        self.network.as_mut().map_or(Ok(()), |network| network.exchange(session))
    }

    fn show(&mut self, session: &Session) -> Result<(), Error> {
        self.last_shown = Instant::now();
        self.notice.take_if(|(_, until)| Instant::now() >= *until);
        let from_program = session.visible_machine().program_notice().as_deref().map(Banner::at_top);
        let notice = self.notice.as_ref().map(|(text, _)| Banner::at_top(text));
        let banner = notice.as_ref().or(self.banner.as_ref()).or(from_program.as_ref());
        let machine = session.visible_machine();
        let banner = banner.map(|banner| banner.placed(machine.geometry()));
        let overlays = Overlays { banner: banner.as_ref(), selection: self.selection.as_ref() };
        let overlays = (banner.is_some() || self.selection.is_some()).then_some(&overlays);
        self.ui.note_mouse_use(session.mouse_use());
        self.ui.set_inset(session.inset().or(self.inset.clone()));
        let now = machine.now();
        machine.with_video(|video| self.ui.present(&video.live_picture(now).with_overlay(overlays)))
    }

    /// The text arrives later, as [`Event::Paste`], since the clipboard's owner may take seconds to answer.
    pub fn ask_for_paste(&mut self) {
        let fetch = || arboard::Clipboard::new().ok()?.get_text().ok();
        self.clipboard.get_or_insert_with(|| std::thread::spawn(fetch));
    }

    fn play_sound(&mut self, session: &mut Session) {
        let Some(audio) = &mut self.audio else { return };
        let notice = audio.check_device();
        audio.play(&session.take_sound(), session.speed(), self.volume);
        session.want_sound(audio.has_device());
        match notice {
            Some(notice) if self.ui.shares_terminal() => self.flash(&notice),
            Some(notice) => notify(notice),
            None => {}
        }
    }

    fn sleep(&mut self, session: &Session, limit: Time) {
        let has_backlog = self.network.as_ref().is_some_and(Network::has_backlog);
        let Some(descriptors) = self.ui.descriptors().filter(|_| !has_backlog) else {
            return self.watchdog.set_busy(true);
        };
        // With no descriptors the user interface is polled, and the network is polled along with it.
        #[cfg(unix)]
        let descriptors = match &self.network {
            Some(network) if !descriptors.is_empty() => {
                [descriptors, vec![std::os::fd::AsRawFd::as_raw_fd(network)]].concat()
            }
            _ => descriptors,
        };
        let machine = &session.machine;
        let is_sounding = |audio: &Audio| audio.has_device() && (audio.is_playing() || machine.is_sounding());
        let is_expecting = self.audio.as_ref().is_some_and(is_sounding) || self.clipboard.is_some();
        // Windows cannot wait for the network and the user interface at once.
        let has_callers = cfg!(windows) && self.network.as_ref().is_some_and(Network::has_connections);
        let longest =
            if is_expecting || has_callers || self.ui.needs_polling() { SHORT_SLEEP } else { LONGEST_SLEEP };
        let is_answering = std::mem::take(&mut self.has_had_input);
        let shortest = if machine.is_computing() && !is_answering { FRAME } else { SHORTEST_SLEEP };
        let due = session.time_until(machine.next_change()).max(shortest).min(session.time_until(limit));
        self.watchdog.set_busy(false);
        let span = if session.needs_frames() {
            FRAME
        } else if session.is_paused() {
            longest
        } else {
            due.min(longest)
        };
        until_readable(&descriptors, span);
        self.watchdog.set_busy(true);
    }
}

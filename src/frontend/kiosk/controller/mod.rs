//! The kiosk's state machine: menu, program, countdown, reset and attract loop. It uses only emulated time.

mod gamepad;
mod input;
mod overlays;

use super::hang_detector::HangDetector;
use super::machines::{Choice, Machines};
use super::settings::Settings;
use super::store::{KeptFiles, day_of};
use super::usage::{self, EndReason};
use crate::Error;
use crate::bios::DateTime;
use crate::hardware::clock::Time;
use crate::pc::{Pc, Program};
use crate::script::Script;
use crate::session::Session;
use input::InputState;
use std::rc::Rc;

/// How long the last screen of a playlist item, or the failure banner, stays visible.
const LAST_SCREEN_TIME: Time = Time::from_secs(5);
/// With no menu, a program that ends without output restarts after this long.
const RESTART_DELAY: Time = Time::from_millis(500);

/// Kept files are stored this often during a visit, in case the power is cut.
const SAVE_INTERVAL: Time = Time::from_secs(2);

/// The entry that is running.
struct Play {
    choice: Choice,
    program: Program,
    /// `None` while connected to a server.
    kept_files: Option<KeptFiles>,
    /// When a visitor began to play.
    began: Option<(Time, DateTime)>,
    next_save: Time,
}

enum Mode {
    Menu,
    Playing(Box<Play>),
    /// The last screen of a program that has ended.
    Ended {
        until: Time,
    },
    Attract {
        until: Time,
        title: String,
    },
}

pub struct Controller {
    pub settings: Rc<Settings>,
    pub machines: Machines,
    mode: Mode,
    input: InputState,
    pad: gamepad::PadState,
    /// When the last visit ended.
    waiting_since: Time,
    failure_until: Time,
    next_item: usize,
    hang_detector: HangDetector,
    /// The date that the current scores belong to.
    day: Option<String>,
    /// A script for the main loop to play in the attract loop.
    pub script: Option<Script>,
}

impl Controller {
    pub fn open(settings: Settings) -> Result<(Self, Session), Error> {
        let settings = Rc::new(settings);
        let (machines, mut session) = Machines::open(settings.clone(), true)?;
        let mut controller = Self {
            settings,
            machines,
            mode: Mode::Menu,
            input: InputState::default(),
            pad: gamepad::PadState::default(),
            waiting_since: Time::ZERO,
            failure_until: Time::ZERO,
            next_item: 0,
            hang_detector: HangDetector::default(),
            day: None,
            script: None,
        };
        controller.clear_old_scores(&session);
        controller.return_to_menu(&mut session)?;
        Ok((controller, session))
    }

    fn log(&mut self, line: impl ToString) {
        self.machines.log.push(line.to_string());
    }

    fn enter(&mut self, mode: Mode) {
        self.mode = mode;
        self.hang_detector = HangDetector::default();
        self.script = None;
        self.input.ignore_held_input();
    }

    /// Shows the menu. With no menu, restarts the only program.
    fn return_to_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        if !self.settings.has_menu {
            return self.play(session, (0, self.settings.exhibits[0].entry.arguments.clone()), true);
        }
        self.enter(Mode::Menu);
        self.machines.show_menu(session)
    }

    fn play(&mut self, session: &mut Session, choice: Choice, may_call: bool) -> Result<(), Error> {
        let settings = self.settings.clone();
        let exhibit = &settings.exhibits[choice.0];
        let started = match exhibit.connect.as_ref().filter(|_| may_call) {
            Some(address) => self.machines.connect(session, exhibit, address).map(|program| (program, None)),
            None => {
                self.machines.start(session, exhibit, &choice.1).map(|(program, kept)| (program, Some(kept)))
            }
        };
        let (program, kept_files) = match started {
            Ok(started) => started,
            Err(error) => return self.show_failure(session, format!("failed: {}: {error}", exhibit.name)),
        };
        self.enter(Mode::Playing(Box::new(Play {
            choice,
            program,
            kept_files,
            began: None,
            next_save: Time::ZERO,
        })));
        if self.input.last_input.is_some() {
            self.begin_play(session);
        }
        Ok(())
    }

    /// Starts timing for the usage log. With no menu, a program is already running before a visitor comes.
    fn begin_play(&mut self, session: &Session) {
        if let Mode::Playing(play) = &mut self.mode
            && play.began.is_none()
        {
            let now = self.machines.now(session);
            play.began = Some((now, self.machines.date(session)));
            self.input.show_hint(now);
        }
    }

    /// If a program is running, logs its use and saves its kept files.
    pub fn end_play(&mut self, session: &Session, reason: EndReason) {
        let Mode::Playing(play) = std::mem::replace(&mut self.mode, Mode::Ended { until: Time::ZERO }) else {
            return;
        };
        let Some((since, date)) = play.began else { return };
        let (settings, today) = (self.settings.clone(), self.machines.date(session));
        let exhibit = &settings.exhibits[play.choice.0];
        let end =
            self.input.last_input.filter(|_| reason == EndReason::Idle).unwrap_or(self.machines.now(session));
        if let Some(path) = &settings.usage_log
            && let Err(error) = usage::add(path, date, &exhibit.entry.title, end - since, reason)
        {
            self.log(format!("use is not logged: {error}"));
        }
        // If the day has changed, saving the files would bring back the scores that were cleared.
        let is_current = !settings.clears_daily || day_of(date) == day_of(today);
        let Some(mut kept_files) = play.kept_files.filter(|_| is_current) else { return };
        let name = &exhibit.name;
        let saved = kept_files.save(&mut session.machine.drives(), &settings.name_rules);
        match saved.map(|files| files.join(", ")) {
            Ok(refused) if refused.is_empty() => {}
            Ok(refused) => self.log(format!("{name}: not kept because of a refused word: {refused}")),
            Err(error) => self.log(format!("{name}: files are not kept: {error}")),
        }
    }

    /// Any failure is logged when the program ends and the files are saved again.
    fn save_during_play(&mut self, session: &Session) {
        let (Mode::Playing(play), now) = (&mut self.mode, self.machines.now(session)) else { return };
        let Some(((_, date), kept_files)) = play.began.zip(play.kept_files.as_mut()) else { return };
        if now >= play.next_save && kept_files.may_have_changed(&session.machine.drives()) {
            play.next_save = now + SAVE_INTERVAL;
            if !self.settings.clears_daily || day_of(date) == day_of(self.machines.date(session)) {
                kept_files.save(&mut session.machine.drives(), &self.settings.name_rules).ok();
            }
        }
    }

    /// Logs a failure, shows the failure banner, and leaves the program.
    fn show_failure(&mut self, session: &mut Session, logged: String) -> Result<(), Error> {
        self.log(logged);
        self.failure_until = self.machines.now(session) + LAST_SCREEN_TIME;
        if self.settings.has_menu {
            return self.return_to_menu(session);
        }
        self.enter(Mode::Ended { until: self.failure_until });
        session.machine.start(&Program::new("", "", |_, _| std::future::pending()), &[]);
        Ok(())
    }

    /// Returns to the menu after a program has ended by itself. If it left output, waits for a key first.
    fn on_program_end(&mut self, session: &mut Session, has_left_output: bool) -> Result<(), Error> {
        let (settings, now) = (self.settings.clone(), self.machines.now(session));
        if settings.has_menu && !has_left_output {
            // Keys typed ahead in a built-in program are meant for the menu.
            let is_built_in = !session.machine.has_dos();
            let keys = session.machine.take_typeahead();
            self.return_to_menu(session)?;
            if is_built_in {
                session.machine.add_typeahead(keys);
            }
            return Ok(());
        }
        let (words, until) = match self.input.last_input {
            _ if !has_left_output => (String::new(), now + RESTART_DELAY),
            None => (String::new(), now + LAST_SCREEN_TIME),
            Some(_) if settings.has_menu => (format!("\n{}", settings.words.ended), Time::NEVER),
            Some(_) => (format!("\n{}", settings.words.any_key), Time::NEVER),
        };
        let wait_for_key = move |pc: Pc, _| {
            let words = words.clone();
            async move {
                pc.print(&words).await;
                pc.key().await;
                Ok(0)
            }
        };
        self.enter(Mode::Ended { until });
        session.machine.start(&Program::new("", "", wait_for_key), &[]);
        Ok(())
    }

    fn end_visit(&mut self, session: &Session) {
        self.end_play(session, EndReason::Idle);
        self.machines.end_visit();
        self.input.last_input = None;
        self.waiting_since = self.machines.now(session);
    }

    fn wait_for_visitor(&mut self, session: &mut Session) -> Result<(), Error> {
        self.end_visit(session);
        self.return_to_menu(session)
    }

    fn attract(&mut self, session: &mut Session) -> Result<(), Error> {
        let settings = self.settings.clone();
        let Some(item) = settings.playlist.get(self.next_item) else {
            return self.wait_for_visitor(session);
        };
        self.next_item = (self.next_item + 1) % settings.playlist.len();
        self.end_visit(session);
        let title = item.exhibit.entry.title.clone();
        self.enter(Mode::Attract { until: self.waiting_since + item.length, title });
        match self.machines.start_playlist_item(session, item) {
            Ok(script) => self.script = script,
            Err(error) => return self.abort_playlist_item(session, error),
        }
        Ok(())
    }

    pub fn abort_playlist_item(&mut self, session: &mut Session, error: Error) -> Result<(), Error> {
        self.log(format!("failed: {}", error.summary()));
        self.wait_for_visitor(session)
    }

    /// Ends the playlist item after its last screen has been visible for a moment.
    pub fn finish_playlist_item(&mut self, session: &Session) {
        if let Mode::Attract { until, .. } = &mut self.mode {
            *until = (self.machines.now(session) + LAST_SCREEN_TIME).min(*until);
        }
    }

    fn clear_old_scores(&mut self, session: &Session) {
        if !self.settings.clears_daily {
            return;
        }
        let ended = self.day.replace(day_of(self.machines.date(session)));
        if ended != self.day
            && let Err(error) = self.machines.store.clear(&self.settings.score_files(), ended.as_deref())
        {
            self.log(format!("scores are not cleared: {error}"));
        }
    }

    /// When the attract loop starts, or moves to its next item.
    fn deadline(&self) -> Time {
        match (&self.mode, self.input.last_input) {
            (Mode::Attract { until, .. }, _) => *until,
            (_, Some(last_input)) => last_input + self.settings.idle_limit + self.settings.countdown,
            (_, None) if self.settings.playlist.is_empty() => Time::NEVER,
            (_, None) => self.waiting_since + self.settings.idle_limit,
        }
    }

    /// Reacts to timeouts and to programs that end or hang. Call it after each input, and at least once per emulated
    /// second.
    pub fn update(&mut self, session: &mut Session) -> Result<(), Error> {
        self.clear_old_scores(session);
        self.save_during_play(session);
        let now = self.machines.now(session);
        if let Some(choice) = self.machines.take_choice() {
            // Keys typed ahead in the menu are meant for the program.
            let keys = session.machine.take_typeahead();
            self.failure_until = Time::ZERO;
            self.play(session, choice, true)?;
            session.machine.add_typeahead(keys);
            return Ok(());
        }
        if self.input.has_held_escape(now) && self.is_in_program() {
            return self.on_home_key(session);
        }
        match (&self.mode, session.machine.outcome().cloned()) {
            (Mode::Playing(play), outcome) => {
                let name = self.settings.exhibits[play.choice.0].name.clone();
                match outcome {
                    Some(Ok(_)) => {
                        let has_left_output = session.machine.has_output_of(&play.program);
                        self.end_play(session, EndReason::Quit);
                        return self.on_program_end(session, has_left_output);
                    }
                    Some(Err(error)) if play.kept_files.is_none() => {
                        let choice = play.choice.clone();
                        self.log(format!("{name} runs locally: {error}"));
                        return self.play(session, choice, false);
                    }
                    Some(Err(error)) => {
                        self.end_play(session, EndReason::Failed);
                        return self.show_failure(session, format!("failed: {name}: {error}"));
                    }
                    None if self.hang_detector.has_hung(&session.machine) => {
                        self.end_play(session, EndReason::Hung);
                        return self.show_failure(session, format!("{name} has hung: it ignores keys"));
                    }
                    None => {}
                }
            }
            (Mode::Attract { .. }, Some(Ok(_))) => self.finish_playlist_item(session),
            (Mode::Attract { .. } | Mode::Menu, Some(Err(error))) => {
                return self.abort_playlist_item(session, error);
            }
            (Mode::Ended { until }, outcome) if outcome.is_some() || now >= *until => {
                return self.return_to_menu(session);
            }
            _ => {}
        }
        if now >= self.deadline() { self.attract(session) } else { Ok(()) }
    }

    fn is_in_program(&self) -> bool {
        matches!(self.mode, Mode::Playing(_) | Mode::Ended { .. })
    }

    /// What the Home key does.
    fn on_home_key(&mut self, session: &mut Session) -> Result<(), Error> {
        self.end_play(session, EndReason::Home);
        self.return_to_menu(session)
    }
}

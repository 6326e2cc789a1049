//! The kiosk's day: menu, visit, countdown, reset, attract loop. It runs on the machines' clocks alone.

mod visitor;

use super::cabinet::{Cabinet, Choice};
use super::pulse::Pulse;
use super::settings::Settings;
use super::store::{Loan, day_of};
use super::usage::{self, Ending};
use crate::Error;
use crate::bios::DateTime;
use crate::hardware::clock::Time;
use crate::pc::{Pc, Program};
use crate::script::Script;
use crate::session::Session;
use std::rc::Rc;
use visitor::Visitor;

/// A showing that ends by itself stays on the screen this long, and so does an apology.
const LAST_LOOK: Time = Time::from_secs(5);
/// With no menu, a program that has left nothing to read starts again after this long.
const BREATH: Time = Time::from_millis(500);

/// An entry that runs.
struct Play {
    choice: Choice,
    program: Program,
    /// None on a call, whose files are the server's.
    loan: Option<Loan>,
    /// When somebody began to play.
    began: Option<(Time, DateTime)>,
}

enum Stage {
    Menu,
    Playing(Box<Play>),
    /// The last screen of a program that has ended.
    Ended {
        until: Time,
    },
    Attract {
        until: Time,
    },
}

pub struct Attendant {
    pub settings: Rc<Settings>,
    pub cabinet: Cabinet,
    stage: Stage,
    visitor: Visitor,
    /// Since when nobody has come.
    waiting_since: Time,
    apology_until: Time,
    next_showing: usize,
    pulse: Pulse,
    /// The day of the scores that are on show.
    day: Option<String>,
    /// For the front end to play on the attract loop's machine.
    pub script: Option<Script>,
}

impl Attendant {
    pub fn open(settings: Settings) -> Result<(Self, Session), Error> {
        let settings = Rc::new(settings);
        let (cabinet, mut session) = Cabinet::open(settings.clone(), true)?;
        let mut attendant = Self {
            settings,
            cabinet,
            stage: Stage::Menu,
            visitor: Visitor::default(),
            waiting_since: Time::ZERO,
            apology_until: Time::ZERO,
            next_showing: 0,
            pulse: Pulse::default(),
            day: None,
            script: None,
        };
        attendant.clear_old_scores(&session);
        attendant.go_home(&mut session)?;
        Ok((attendant, session))
    }

    fn log(&mut self, line: impl ToString) {
        self.cabinet.log.push(line.to_string());
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.pulse, self.script) = (stage, Pulse::default(), None);
        self.visitor.let_go();
    }

    /// Shows the menu, or where there is none starts the only program afresh.
    fn go_home(&mut self, session: &mut Session) -> Result<(), Error> {
        if !self.settings.has_menu {
            return self.play(session, (0, self.settings.exhibits[0].entry.arguments.clone()), true);
        }
        self.enter(Stage::Menu);
        self.cabinet.show_menu(session)
    }

    fn play(&mut self, session: &mut Session, choice: Choice, may_call: bool) -> Result<(), Error> {
        let settings = self.settings.clone();
        let exhibit = &settings.exhibits[choice.0];
        let started = match exhibit.connect.as_ref().filter(|_| may_call) {
            Some(address) => self.cabinet.call(session, exhibit, address).map(|program| (program, None)),
            None => {
                self.cabinet.start(session, exhibit, &choice.1).map(|(program, loan)| (program, Some(loan)))
            }
        };
        let (program, loan) = match started {
            Ok(started) => started,
            Err(error) => return self.apologise(session, format!("failed: {}: {error}", exhibit.name)),
        };
        self.enter(Stage::Playing(Box::new(Play { choice, program, loan, began: None })));
        if self.visitor.last_input.is_some() {
            self.begin_play(session);
        }
        Ok(())
    }

    /// With no menu a program runs before anybody has come, and that time is not use.
    fn begin_play(&mut self, session: &Session) {
        if let Stage::Playing(play) = &mut self.stage
            && play.began.is_none()
        {
            let now = self.cabinet.now(session);
            play.began = Some((now, self.cabinet.date(session)));
            self.visitor.show_hint(now);
        }
    }

    /// Logs the use of the program that runs, if one does, and keeps its files.
    pub fn end_play(&mut self, session: &Session, ending: Ending) {
        let Stage::Playing(play) = std::mem::replace(&mut self.stage, Stage::Ended { until: Time::ZERO })
        else {
            return;
        };
        let Some((since, date)) = play.began else { return };
        let (settings, today) = (self.settings.clone(), self.cabinet.date(session));
        let exhibit = &settings.exhibits[play.choice.0];
        let end =
            self.visitor.last_input.filter(|_| ending == Ending::Idle).unwrap_or(self.cabinet.now(session));
        if let Some(path) = &settings.usage_log
            && let Err(error) = usage::add(path, date, &exhibit.entry.title, end - since, ending)
        {
            self.log(format!("use is not logged: {error}"));
        }
        // After midnight, its files would bring back the scores that have been cleared.
        let loan = play.loan.filter(|_| !settings.clears_daily || day_of(date) == day_of(today));
        match loan.map(|loan| loan.take_back(&mut session.machine.drives(), &settings.name_rules)) {
            Some(Ok(refused)) if !refused.is_empty() => {
                self.log(format!("{}: not kept, for a refused word: {}", exhibit.name, refused.join(", ")));
            }
            Some(Err(error)) => self.log(format!("{}: files are not kept: {error}", exhibit.name)),
            _ => {}
        }
    }

    fn apologise(&mut self, session: &mut Session, logged: String) -> Result<(), Error> {
        self.log(logged);
        self.apology_until = self.cabinet.now(session) + LAST_LOOK;
        if self.settings.has_menu {
            return self.go_home(session);
        }
        self.enter(Stage::Ended { until: self.apology_until });
        session.machine.start(&Program::new("", "", |_, _| std::future::pending()), &[]);
        Ok(())
    }

    /// After a program's own end.
    fn take_leave(&mut self, session: &mut Session, has_left_output: bool) -> Result<(), Error> {
        let (settings, now) = (self.settings.clone(), self.cabinet.now(session));
        if settings.has_menu && !has_left_output {
            // Keys typed ahead in a built-in program are meant for the menu.
            let is_built_in = !session.machine.has_dos();
            let keys = session.machine.take_typeahead();
            self.go_home(session)?;
            if is_built_in {
                session.machine.add_typeahead(keys);
            }
            return Ok(());
        }
        let (words, until) = match self.visitor.last_input {
            _ if !has_left_output => (String::new(), now + BREATH),
            None => (String::new(), now + LAST_LOOK),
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
        self.enter(Stage::Ended { until });
        session.machine.start(&Program::new("", "", wait_for_key), &[]);
        Ok(())
    }

    fn end_visit(&mut self, session: &Session) {
        self.end_play(session, Ending::Idle);
        self.cabinet.end_visit();
        (self.visitor.last_input, self.waiting_since) = (None, self.cabinet.now(session));
    }

    fn wait_for_visitor(&mut self, session: &mut Session) -> Result<(), Error> {
        self.end_visit(session);
        self.go_home(session)
    }

    fn attract(&mut self, session: &mut Session) -> Result<(), Error> {
        let settings = self.settings.clone();
        let Some(showing) = settings.playlist.get(self.next_showing) else {
            return self.wait_for_visitor(session);
        };
        self.next_showing = (self.next_showing + 1) % settings.playlist.len();
        self.end_visit(session);
        self.enter(Stage::Attract { until: self.waiting_since + showing.length });
        match self.cabinet.show(session, showing) {
            Ok(script) => self.script = script,
            Err(error) => return self.give_up_showing(session, error),
        }
        Ok(())
    }

    pub fn give_up_showing(&mut self, session: &mut Session, error: Error) -> Result<(), Error> {
        self.log(format!("failed: {}", error.summary()));
        self.wait_for_visitor(session)
    }

    /// For when a showing has no more to show.
    pub fn wind_up_showing(&mut self, session: &Session) {
        if let Stage::Attract { until } = &mut self.stage {
            *until = (self.cabinet.now(session) + LAST_LOOK).min(*until);
        }
    }

    fn clear_old_scores(&mut self, session: &Session) {
        if !self.settings.clears_daily {
            return;
        }
        let ended = self.day.replace(day_of(self.cabinet.date(session)));
        if ended != self.day
            && let Err(error) = self.cabinet.store.clear(&self.settings.score_files(), ended.as_deref())
        {
            self.log(format!("scores are not cleared: {error}"));
        }
    }

    /// When the attract loop begins, or goes on to its next showing.
    fn deadline(&self) -> Time {
        match (&self.stage, self.visitor.last_input) {
            (Stage::Attract { until }, _) => *until,
            (_, Some(last_input)) => last_input + self.settings.idle_limit + self.settings.countdown,
            (_, None) if self.settings.playlist.is_empty() => Time::NEVER,
            (_, None) => self.waiting_since + self.settings.idle_limit,
        }
    }

    /// Looks after the machine. Call it after each input, and at least once an emulated second.
    pub fn supervise(&mut self, session: &mut Session) -> Result<(), Error> {
        self.clear_old_scores(session);
        let now = self.cabinet.now(session);
        if let Some(choice) = self.cabinet.take_choice() {
            // Keys typed ahead in the menu are meant for the program.
            let keys = session.machine.take_typeahead();
            self.apology_until = Time::ZERO;
            self.play(session, choice, true)?;
            session.machine.add_typeahead(keys);
            return Ok(());
        }
        if self.visitor.has_held_escape(now) && self.is_in_program() {
            return self.leave(session);
        }
        match (&self.stage, session.machine.outcome().cloned()) {
            (Stage::Playing(play), outcome) => {
                let name = self.settings.exhibits[play.choice.0].name.clone();
                match outcome {
                    Some(Ok(_)) => {
                        let has_left_output = session.machine.has_output_of(&play.program);
                        self.end_play(session, Ending::Quit);
                        return self.take_leave(session, has_left_output);
                    }
                    Some(Err(error)) if play.loan.is_none() => {
                        let choice = play.choice.clone();
                        self.log(format!("{name} runs here alone: {error}"));
                        return self.play(session, choice, false);
                    }
                    Some(Err(error)) => {
                        self.end_play(session, Ending::Failed);
                        return self.apologise(session, format!("failed: {name}: {error}"));
                    }
                    None if self.pulse.has_hung(&session.machine) => {
                        self.end_play(session, Ending::Hung);
                        return self
                            .apologise(session, format!("{name} has hung: it no longer answers keys"));
                    }
                    None => {}
                }
            }
            (Stage::Attract { .. }, Some(Ok(_))) => self.wind_up_showing(session),
            (Stage::Attract { .. } | Stage::Menu, Some(Err(error))) => {
                return self.give_up_showing(session, error);
            }
            (Stage::Ended { until }, outcome) if outcome.is_some() || now >= *until => {
                return self.go_home(session);
            }
            _ => {}
        }
        if now >= self.deadline() { self.attract(session) } else { Ok(()) }
    }

    fn is_in_program(&self) -> bool {
        matches!(self.stage, Stage::Playing(_) | Stage::Ended { .. })
    }

    /// What the Home key does.
    fn leave(&mut self, session: &mut Session) -> Result<(), Error> {
        self.end_play(session, Ending::Home);
        self.go_home(session)
    }
}

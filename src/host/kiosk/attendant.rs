//! The kiosk's day: menu, visit, countdown, reset, attract loop. It runs on the machine's clock alone.

use super::config::Settings;
use crate::Error;
use crate::dos::drive::{DRIVE_C, Layered, Memory, Mounts};
use crate::hardware::clock::Time;
use crate::hardware::mouse::Report;
use crate::host::live::mouse;
use crate::host::session::{Session, power_on};
use crate::machine::{Config, Input, Stroke};
use crate::pc::Random;
use crate::render::Banner;
use crate::script::Layout;

/// A program that has not looked at the keyboard for this long after a key has hung.
const HANG_LIMIT: Time = Time::from_secs(20);
/// A showing that ends by itself stays on the screen this long.
const LAST_LOOK: Time = Time::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The menu, which nobody has touched.
    Waiting,
    Visit {
        last_key: Time,
    },
    Attract {
        ends: Time,
    },
}

pub struct Attendant {
    pub settings: Settings,
    mode: Mode,
    next_showing: usize,
    /// When a key went unanswered, and the program's count of looks at the keyboard then.
    unanswered: Option<(Time, u64)>,
    /// The mouse's, and whether they went down only to end the attract loop or a countdown.
    buttons: u8,
    is_click_spent: bool,
    seeds: Random,
    /// Lines for the operator's log.
    pub log: Vec<String>,
    /// Whether the session has got a new machine.
    pub has_reset: bool,
}

impl Attendant {
    pub fn open(settings: Settings) -> Result<(Self, Session), Error> {
        let config = Config { is_kiosk: true, ..settings.options.clone().live().config() };
        let seeds = Random::new(config.seed);
        let attendant = Self {
            settings,
            mode: Mode::Waiting,
            next_showing: 0,
            unanswered: None,
            buttons: 0,
            is_click_spent: false,
            seeds,
            log: Vec::new(),
            has_reset: false,
        };
        let Settings { options, catalog, .. } = &attendant.settings;
        let session = Session::start(
            options,
            &config,
            attendant.for_one_visit(options.mounts(Layout::new())?),
            catalog,
            &catalog.menu_command(),
        )?;
        Ok((attendant, session))
    }

    /// Only score files reach the real drive, and all else ends with the visit.
    fn for_one_visit(&self, lasting: Mounts) -> Mounts {
        lasting.wrapped(|drive, storage| {
            let programs = self.settings.catalog.0.iter().filter(|_| drive == DRIVE_C);
            let score_files = programs.flat_map(|program| program.score_files.clone()).collect();
            Box::new(Layered::new(storage, Box::new(Memory::default())).keeping(score_files))
        })
    }

    /// Powers a new machine on, so that nothing of the old one is left.
    fn reset(&mut self, session: &mut Session, mode: Mode, command: &[String]) -> Result<(), Error> {
        let options = &self.settings.options;
        let lasting = options.mounts(Layout::new()).unwrap_or_else(|error| {
            self.log.push(format!("{error}; scores are not kept"));
            Mounts::default()
        });
        let mut config = Config {
            is_kiosk: true,
            seed: self.seeds.below(1 << 30) as u64,
            ..options.clone().live().config()
        };
        if options.date.is_some() {
            config.date = session.machine.pc().date();
        }
        (self.mode, self.unanswered, self.has_reset) = (mode, None, true);
        session
            .replace_machine(power_on(&config, self.for_one_visit(lasting), &self.settings.catalog)?, command)
    }

    fn back_to_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        self.reset(session, Mode::Waiting, &self.settings.catalog.menu_command())
    }

    fn attract(&mut self, session: &mut Session) -> Result<(), Error> {
        let Some(showing) = self.settings.playlist.get(self.next_showing) else {
            return self.back_to_menu(session);
        };
        let (mode, command) = (Mode::Attract { ends: showing.length }, showing.command.clone());
        self.next_showing = (self.next_showing + 1) % self.settings.playlist.len();
        self.reset(session, mode, &command)
    }

    /// When the present mode runs out.
    fn deadline(&self) -> Time {
        match self.mode {
            Mode::Waiting => self.settings.idle_limit,
            Mode::Visit { last_key } => last_key + self.settings.idle_limit + self.settings.countdown,
            Mode::Attract { ends } => ends,
        }
    }

    fn is_counting_down(&self, now: Time) -> bool {
        matches!(self.mode, Mode::Visit { last_key } if now >= last_key + self.settings.idle_limit)
    }

    /// What lies over the picture.
    pub fn banner(&self, now: Time) -> Option<Banner> {
        let seconds = (self.deadline() - now).as_millis().div_ceil(1_000);
        match self.mode {
            Mode::Attract { .. } => Some(Banner::at_bottom("Press any key")),
            _ if self.is_counting_down(now) => Some(Banner::in_middle(&[
                "Still there? Press any key.",
                &format!("Starting afresh in {seconds}"),
            ])),
            _ => None,
        }
    }

    /// Looks after the machine. Call it at least once an emulated second.
    pub fn supervise(&mut self, session: &mut Session) -> Result<(), Error> {
        let (now, key_checks) = (session.machine.now(), session.machine.pc().system().outside.key_checks);
        self.unanswered.take_if(|(_, checks)| *checks != key_checks);
        let has_hung = self.unanswered.is_some_and(|(since, _)| now >= since + HANG_LIMIT);
        match (session.machine.outcome(), &mut self.mode) {
            (Some(Err(error)), _) => self.log.push(format!("failed: {error}")),
            (Some(Ok(_)), Mode::Attract { ends }) if now < *ends => {
                *ends = (now + LAST_LOOK).min(*ends);
                return Ok(());
            }
            _ if has_hung => self.log.push("a program has hung: it no longer reads keys".into()),
            _ => return if now >= self.deadline() { self.attract(session) } else { Ok(()) },
        }
        self.back_to_menu(session)
    }

    fn remapped(&self, stroke: Stroke) -> Vec<Stroke> {
        let entry = self.settings.remapped.iter().find(|(from, _)| stroke.key() == Some(*from));
        entry.map_or_else(|| vec![stroke], |(_, to)| to.clone())
    }

    /// The key that ends the attract loop or a countdown does nothing else.
    pub fn press(&mut self, session: &mut Session, stroke: Stroke) -> Result<(), Error> {
        if let Mode::Attract { .. } = self.mode {
            return self.back_to_menu(session);
        }
        let now = session.machine.now();
        let was_counting_down = self.is_counting_down(now);
        self.mode = Mode::Visit { last_key: now };
        if was_counting_down {
            return Ok(());
        }
        self.unanswered = self.unanswered.or(Some((now, session.machine.pc().system().outside.key_checks)));
        self.remapped(stroke).into_iter().try_for_each(|stroke| session.input(Input::Press(stroke)))
    }

    /// A button counts as a key. A mouse that only moves may have been knocked, and begins no visit.
    pub fn point(&mut self, session: &mut Session, report: Report) -> Result<(), Error> {
        let is_click = report.buttons & !std::mem::replace(&mut self.buttons, report.buttons) != 0;
        let now = session.machine.now();
        let is_waking = matches!(self.mode, Mode::Attract { .. }) || self.is_counting_down(now);
        self.is_click_spent = report.buttons != 0 && (self.is_click_spent || is_waking);
        match self.mode {
            Mode::Attract { .. } if is_click => return self.back_to_menu(session),
            Mode::Attract { .. } => return Ok(()),
            Mode::Waiting if !is_click => {}
            _ => self.mode = Mode::Visit { last_key: now },
        }
        match mouse::input_for(&session.machine, report, !self.is_click_spent) {
            Some(input) => session.input(input),
            None => Ok(()),
        }
    }

    pub fn release(&mut self, session: &mut Session, stroke: Stroke) -> Result<(), Error> {
        self.remapped(stroke).into_iter().rev().try_for_each(|stroke| session.input(Input::Release(stroke)))
    }
}

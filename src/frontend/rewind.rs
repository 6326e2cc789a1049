//! Going back in a live run: the hotkeys that save, load and rewind.

use super::live::Live;
use super::session::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::History;
use crate::machine::{Config, Machine};
use crate::os::state_files::Slots;
use crate::os::streams::notify;
use crate::render::Banner;
use std::time::{Duration, Instant};

/// Between two moments of the history.
const INTERVAL: Time = Time::from_millis(250);
/// However large the drives are, noting moments takes no more than one part in so many of the host's time.
const THRIFT: u32 = 50;
/// Between two steps back, which makes it three times as fast as the run went.
const STEP: Duration = Duration::from_millis(80);
/// Each time that the key has been held this long, a step takes one more moment.
const QUICKENING: Duration = Duration::from_millis(1_500);
/// The picture stands this long after the key is let go, for the hand to get back to the game.
/// A terminal, which reports no releases, repeats the key within that time.
const LINGERING: Duration = Duration::from_millis(550);

struct Rewinding {
    began: Instant,
    next_step: Instant,
    released: Option<Instant>,
    distance: Time,
}

#[derive(Default)]
pub struct Rewind {
    history: History,
    /// The number of the binary whose history it is.
    binary: u64,
    /// The machine's time at the last moment.
    noted_at: Time,
    not_before: Option<Instant>,
    rewinding: Option<Rewinding>,
}

fn check_can_go_back(session: &Session) -> Result<(), Error> {
    if session.is_recorded() {
        return Err(Error::new("a run that is being recorded cannot go back"));
    }
    if session.machine.is_built_in_at_work() {
        return Err(Error::new("a built-in program cannot be saved; start a DOS program first"));
    }
    Ok(())
}

fn log(live: &Live, line: String) {
    if !live.frontend.shares_terminal() {
        notify(line);
    }
}

impl Rewind {
    pub fn save(session: &mut Session, live: &mut Live) {
        let binary = session.machine.running_binary().unwrap_or_default();
        let path = Slots::of(&session.sources).map(|slots| slots.path(&binary));
        match path.and_then(|path| session.save_state(&path, true).map(|()| path)) {
            Ok(path) => {
                live.flash("Saved. Ctrl+Shift+F11 loads it.");
                log(live, format!("saved {}", path.display()));
            }
            Err(cause) => live.flash(&format!("Not saved: {cause}")),
        }
    }

    /// The moment before stays in the history, so rewinding undoes it.
    pub fn load(&mut self, session: &mut Session, live: &mut Live) {
        let mut load = || {
            check_can_go_back(session)?;
            let path = Slots::of(&session.sources)?.to_load(session.machine.running_binary().as_deref());
            let path = path.map_err(|_| Error::new("there is no state yet; Ctrl+Shift+F12 saves one"))?;
            self.note(&session.machine).ok();
            session.load_state(&path)
        };
        match load() {
            Ok(()) => self.arrive(session, live, "Loaded"),
            Err(cause) => live.flash(&format!("Not loaded: {cause}")),
        }
    }

    /// The first notice is the gravest, and there is room for one.
    fn arrive(&mut self, session: &mut Session, live: &mut Live, verb: &str) {
        self.noted_at = session.machine.now();
        let notices = session.machine.take_notices();
        live.flash(format!("{verb}. {}", notices.first().map_or("", String::as_str)).trim_end());
        for notice in notices {
            log(live, notice);
        }
    }

    fn note(&mut self, machine: &Machine) -> Result<(), Error> {
        let (started, last) = (Instant::now(), std::mem::replace(&mut self.noted_at, machine.now()));
        let noted = self.history.note(machine, machine.now() - last);
        self.not_before = Some(started + started.elapsed() * THRIFT);
        noted
    }

    pub fn is_active(&self) -> bool {
        self.rewinding.is_some()
    }

    pub fn press(&mut self, session: &Session, live: &mut Live) {
        if self.rewinding.is_none() {
            let has_ended = !session.machine.is_running();
            let noted = |()| if has_ended { Ok(()) } else { self.note(&session.machine) };
            if let Err(cause) = check_can_go_back(session).and_then(noted) {
                return live.flash(&format!("No rewinding: {cause}"));
            }
        }
        let now = Instant::now();
        let begun = Rewinding { began: now, next_step: now, released: None, distance: Time::ZERO };
        self.rewinding.get_or_insert(begun).released = None;
        self.step(live);
    }

    pub fn release(&mut self) {
        if let Some(rewinding) = &mut self.rewinding {
            rewinding.released.get_or_insert_with(Instant::now);
        }
    }

    /// For each round of the live loop.
    pub fn follow(&mut self, session: &mut Session, live: &mut Live) {
        let Some(rewinding) = &self.rewinding else {
            let machine = &session.machine;
            let is_due = machine.now() >= self.noted_at + INTERVAL
                && self.not_before.is_none_or(|moment| Instant::now() >= moment);
            let binary = machine.pc().view().binaries_started;
            // What has started them, a batch file or the prompt, would not go back with an earlier binary.
            if std::mem::replace(&mut self.binary, binary) != binary || machine.is_built_in_at_work() {
                self.history = History::default();
            }
            if is_due && !session.is_recorded() {
                // The cause of a failure is given when somebody tries to rewind.
                self.note(machine).ok();
            }
            return;
        };
        match rewinding.released {
            None => self.step(live),
            Some(released) if released.elapsed() >= LINGERING => self.finish(session, live),
            Some(_) => {}
        }
    }

    fn step(&mut self, live: &mut Live) {
        let Some(rewinding) =
            self.rewinding.as_mut().filter(|rewinding| Instant::now() >= rewinding.next_step)
        else {
            return;
        };
        rewinding.next_step = Instant::now() + STEP;
        let mut is_at_end = false;
        for _ in 0..=rewinding.began.elapsed().as_millis() / QUICKENING.as_millis() {
            match self.history.step_back() {
                Some(step) => rewinding.distance += step,
                None => is_at_end = true,
            }
        }
        let Some(state) = self.history.latest() else { return };
        live.still.get_or_insert_with(|| Machine::new(&Config::default())).show(state);
        let seconds = rewinding.distance.as_millis() as f64 / 1_000.0;
        let end = if is_at_end { ", as far as it goes" } else { "" };
        live.show_banner(Some(Banner::at_top(&format!("«« Back {seconds:.1} s{end}"))));
    }

    /// Only now are the files put back.
    fn finish(&mut self, session: &mut Session, live: &mut Live) {
        let distance = self.rewinding.take().map_or(Time::ZERO, |rewinding| rewinding.distance);
        live.still = None;
        live.set_paused(live.is_paused);
        let Some(mut state) = self.history.latest() else { return };
        state.release_keys();
        match session.restore(state) {
            Ok(()) => {
                self.arrive(session, live, &format!("Back {:.1} s", distance.as_millis() as f64 / 1_000.0))
            }
            Err(cause) => live.flash(&format!("Not rewound: {cause}")),
        }
    }
}

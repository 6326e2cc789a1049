//! What all the jobs of one machine share: the settings, the job numbers and the current war.

use super::campaign::{Campaign, Login};
use super::rules::{Options, Scenario, War};
use super::settings::Settings;
use crate::hardware::clock::Time;
use crate::pc::{Pc, Random};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

/// How long a caller without a ship, or in a GRIPE, may take over one line.
const IDLE_LIMIT: Time = Time::from_secs(600);
/// A server that runs fast still allows this many real seconds.
const LEAST_IDLE_SECONDS: f64 = 10.0;
const CODE_LENGTH: usize = 5;

pub type Shared = Rc<RefCell<Campaign>>;

pub struct Hub {
    pub pc: Pc,
    pub settings: Settings,
    pub idle_limit: Time,
    current: RefCell<Option<Shared>>,
    jobs: RefCell<BTreeSet<usize>>,
    logins: Cell<u64>,
}

/// The first five characters of a tournament code decide the galaxy.
fn tournament_seed(code: &str) -> u64 {
    code.bytes().take(CODE_LENGTH).fold(0, |seed, byte| seed << 8 | u64::from(byte.to_ascii_uppercase()))
}

impl Hub {
    pub fn new(pc: &Pc, settings: Settings) -> Self {
        let speed = pc.settings().server_speed.unwrap_or(1.0);
        let idle_limit = IDLE_LIMIT.max(Time::from_secs((LEAST_IDLE_SECONDS * speed) as u64));
        Self {
            pc: pc.clone(),
            settings,
            idle_limit,
            current: None.into(),
            jobs: Default::default(),
            logins: 0.into(),
        }
    }

    pub fn log_in(&self, name: &str, is_robot: bool) -> Login {
        let mut jobs = self.jobs.borrow_mut();
        let job = (1..).find(|job| !jobs.contains(job)).unwrap_or_default();
        jobs.insert(job);
        self.logins.update(|count| count + 1);
        Login { serial: self.logins.get(), job, name: name.into(), baud: self.pc.baud(), is_robot }
    }

    pub fn log_out(&self, login: &Login) {
        self.jobs.borrow_mut().remove(&login.job);
    }

    /// The number of people logged in, with or without a ship.
    pub fn people(&self) -> usize {
        self.jobs.borrow().len().saturating_sub(self.settings.robots)
    }

    /// The war that is going on.
    pub fn running(&self) -> Option<Shared> {
        self.current.borrow().clone().filter(|campaign| campaign.borrow().is_open(self.pc.now()))
    }

    /// The running war. If there is none, starts one, unless a player must first be asked for its options.
    pub fn ready(&self) -> Option<Shared> {
        let Settings { robots, galaxy, options, tournament, .. } = &self.settings;
        self.running().or_else(|| match galaxy {
            Some(scenario) => Some(self.begin(War::prepared(scenario, self.pc.random()))),
            None => {
                let options = options.or((*robots > 0).then_some(Settings::DEFAULT_OPTIONS))?;
                Some(self.set_up(options, tournament.as_deref()))
            }
        })
    }

    pub fn set_up(&self, options: Options, tournament: Option<&str>) -> Shared {
        let random = tournament.map_or_else(|| self.pc.random(), |code| Random::new(tournament_seed(code)));
        self.begin(War::random(options, random))
    }

    fn begin(&self, war: War) -> Shared {
        self.current.borrow_mut().insert(self.campaign_for(war)).clone()
    }

    /// A campaign that starts now. It does not become the current one.
    pub fn campaign_for(&self, war: War) -> Shared {
        Rc::new(RefCell::new(Campaign::new(war, self.pc.now())))
    }

    /// An empty galaxy, for a job that has no war to look at.
    pub fn empty_campaign(&self) -> Shared {
        self.campaign_for(War::prepared(&Scenario::default(), Random::new(0)))
    }
}

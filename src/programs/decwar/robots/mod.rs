//! Computer captains. They give the orders that a player can give, and wait the same pauses.

mod captain;
mod navigator;
#[cfg(test)]
mod tests;

pub use navigator::Navigator;

use super::campaign::{Campaign, Login, REENTRY_DELAY};
use super::hub::{Hub, Shared};
use super::rules::Side;
use crate::hardware::clock::Time;
use crate::pc::Random;
use captain::Captain;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// A robot's delay before each order, in milliseconds, so that a quick typist can keep up.
const THINKING: RangeInclusive<i32> = 600..=1_600;
/// How often a robot without a ship looks for one, and the pause between two wars.
const RETRY_INTERVAL: Time = Time::from_secs(10);

struct Robot {
    login: Login,
    captain: Option<Captain>,
    /// A robot that has lost a ship returns to the same side.
    side: Option<Side>,
    wakes_at: Time,
}

pub struct Fleet {
    hub: Rc<Hub>,
    campaign: Shared,
    robots: Vec<Robot>,
    random: Random,
}

impl Robot {
    fn join(&mut self, campaign: &mut Campaign) {
        let smaller = Side::BOTH.into_iter().min_by_key(|&side| campaign.head_count(side));
        // A side that has lost its last port gets no more ships from the robots, so that wars end.
        let side =
            self.side.filter(|&side| campaign.war.has_port(side)).or(smaller.filter(|_| self.side.is_none()));
        let free = side.into_iter().flat_map(Side::ships).filter(|&id| campaign.crew(id).is_none());
        if let Some(id) = free.max_by_key(|&id| campaign.war.is_listed(id)) {
            campaign.board(id, &self.login, None);
            self.captain = Some(Captain::new(id));
            self.side = side;
        }
    }

    /// Takes one action, and returns the time until the next.
    fn act(&mut self, campaign: &mut Campaign, now: Time, random: &mut Random) -> Time {
        let thinking = Time::from_millis(random.between(*THINKING.start(), *THINKING.end()) as u64);
        let Some(mut captain) = self.captain.take() else {
            self.join(campaign);
            return if self.captain.is_some() { thinking } else { RETRY_INTERVAL };
        };
        let me = captain.ship;
        // A person may have taken the ship.
        if campaign.crew(me).is_none_or(|crew| crew.login.serial != self.login.serial) {
            self.side = None;
            return thinking;
        }
        if campaign.war.is_over_for(me) {
            campaign.leave(me, now);
            return REENTRY_DELAY;
        }
        let (war, now) = (&mut campaign.war, now.as_millis());
        war[me].reports.clear();
        war[me].review_condition();
        war.scan(me);
        let order = captain.decide(war, now, random);
        self.captain = Some(captain);
        let Some(order) = order else { return thinking };
        let Some(pause) = war.perform(me, &order, now).ok().and_then(|effect| effect.pause) else {
            return thinking;
        };
        war.end_turn(me, &order, now);
        Time::from_millis(pause) + thinking
    }
}

impl Fleet {
    pub fn new(hub: &Rc<Hub>) -> Self {
        let robot =
            |_| Robot { login: hub.log_in("ROBOT", true), captain: None, side: None, wakes_at: Time::ZERO };
        let robots = (0..hub.settings.robots).map(robot).collect();
        Self { hub: hub.clone(), campaign: hub.empty_campaign(), robots, random: hub.pc.random() }
    }

    /// Fights one war after another.
    pub async fn run<T>(mut self) -> T {
        let pc = self.hub.pc.clone();
        loop {
            let Some(campaign) = self.hub.ready().filter(|_| !self.robots.is_empty()) else {
                return std::future::pending().await;
            };
            self.campaign = campaign;
            for robot in &mut self.robots {
                robot.captain = None;
                robot.side = None;
                robot.wakes_at = Time::ZERO;
            }
            while self.campaign.borrow().is_open(pc.now()) {
                let next = self.step(pc.now());
                pc.sleep_until(next).await;
            }
            pc.sleep(RETRY_INTERVAL).await;
        }
    }

    /// Runs each robot that is due, and returns when the next is due.
    fn step(&mut self, now: Time) -> Time {
        let mut campaign = self.campaign.borrow_mut();
        for robot in self.robots.iter_mut().filter(|robot| robot.wakes_at <= now) {
            robot.wakes_at = now + robot.act(&mut campaign, now, &mut self.random);
        }
        self.robots.iter().map(|robot| robot.wakes_at).fold(now + RETRY_INTERVAL, Time::min)
    }
}

//! A war and its players: what the original's jobs shared through their high segment.

use super::rules::{Object, SHIPS, Ship, ShipId, Side, War};
use crate::hardware::clock::Time;
use std::collections::VecDeque;

/// How long a captain who has left must wait, if others are playing.
pub const REENTRY_DELAY: Time = Time::from_secs(120);
/// How long a galaxy is kept after its last player leaves.
const GRACE: Time = Time::from_secs(300);
const REMEMBERED_DEPARTURES: usize = 16;
/// A ship keeps this many unread messages. Older ones are lost.
const MOST_MAIL: usize = 50;

/// Who a captain is.
#[derive(Clone, Debug)]
pub struct Login {
    /// Unique among all jobs, past and present.
    pub serial: u64,
    /// The job's number, which is also its terminal's. It is used again once the job has ended.
    pub job: usize,
    pub name: String,
    pub baud: u32,
    pub is_robot: bool,
}

impl Login {
    /// A project and programmer number, in octal as they were.
    pub fn ppn(&self) -> String {
        format!("101,{:o}", 0o100 + self.job)
    }
}

#[derive(Clone)]
pub struct Message {
    pub from: ShipId,
    pub to: Vec<ShipId>,
    pub text: String,
}

pub struct Crew {
    pub login: Login,
    pub mail: VecDeque<Message>,
    /// Whether messages from each ship are blocked.
    pub gagged: [bool; SHIPS],
}

#[derive(Clone, Copy)]
pub struct Departure {
    serial: u64,
    pub side: Side,
    pub left_at: Time,
}

pub struct Campaign {
    pub war: War,
    pub started: Time,
    crews: [Option<Crew>; SHIPS],
    /// For each side, the number of people who have joined it and are still choosing a ship.
    pub choosing: [usize; 2],
    departures: VecDeque<Departure>,
    last_left: Time,
}

impl Campaign {
    pub fn new(war: War, now: Time) -> Self {
        Self {
            war,
            started: now,
            crews: Default::default(),
            choosing: [0; 2],
            departures: VecDeque::new(),
            last_left: now,
        }
    }

    pub fn crew(&self, id: ShipId) -> Option<&Crew> {
        self.crews[id.index()].as_ref()
    }

    pub fn crew_mut(&mut self, id: ShipId) -> Option<&mut Crew> {
        self.crews[id.index()].as_mut()
    }

    /// Whether a person can take the ship. A robot gives its ship up to a person.
    pub fn is_available(&self, id: ShipId) -> bool {
        self.crew(id).is_none_or(|crew| crew.login.is_robot)
    }

    pub fn head_count(&self, side: Side) -> usize {
        let crewed = side.ships().filter(|&id| self.crew(id).is_some()).count();
        (crewed + self.choosing[side.index()]).min(SHIPS / 2)
    }

    pub fn has_room(&self, side: Side) -> bool {
        side.ships().filter(|&id| self.is_available(id)).count() > self.choosing[side.index()]
    }

    pub fn has_people(&self) -> bool {
        ShipId::all().any(|id| !self.is_available(id))
    }

    /// Whether newcomers still join this war.
    pub fn is_open(&self, now: Time) -> bool {
        let is_deserted = Side::BOTH.iter().all(|&side| self.head_count(side) == 0);
        self.war.verdict().is_none() && !(is_deserted && now >= self.last_left + GRACE)
    }

    pub fn departure(&self, login: &Login) -> Option<Departure> {
        self.departures.iter().find(|departure| departure.serial == login.serial).copied()
    }

    /// Puts a captain in a new ship, or back in the ship that he `left`. Returns false if that ship's sector is taken.
    pub fn board(&mut self, id: ShipId, login: &Login, left: Option<&Ship>) -> bool {
        let is_displaced =
            |ship: &Ship| self.war.object_at(ship.at).is_some_and(|object| object != Object::Ship(id));
        if left.is_some_and(is_displaced) {
            return false;
        }
        self.war.commission(id, left);
        self.crews[id.index()] =
            Some(Crew { login: login.clone(), mail: VecDeque::new(), gagged: [false; SHIPS] });
        let slowest = self.crews.iter().flatten().map(|crew| crew.login.baud).min();
        self.war.set_slowest_terminal(slowest.unwrap_or(login.baud));
        true
    }

    /// Frees a ship, and returns it as it was.
    pub fn leave(&mut self, id: ShipId, now: Time) -> Ship {
        if let Some(Crew { login: Login { serial, is_robot: false, .. }, .. }) = self.crews[id.index()].take()
        {
            self.departures.retain(|departure| departure.serial != serial);
            self.departures.push_front(Departure { serial, side: id.side(), left_at: now });
            self.departures.truncate(REMEMBERED_DEPARTURES);
        }
        self.last_left = now;
        self.war.release(id)
    }

    pub fn post(&mut self, message: &Message) {
        for &id in &message.to {
            let Some(crew) = self.crew_mut(id) else { continue };
            if !crew.login.is_robot && !crew.gagged[message.from.index()] {
                if crew.mail.len() == MOST_MAIL {
                    crew.mail.pop_front();
                }
                crew.mail.push_back(message.clone());
            }
        }
    }

    /// Whether the ship has unread reports or messages.
    pub fn has_news(&self, me: ShipId) -> bool {
        !self.war[me].reports.is_empty() || self.crew(me).is_some_and(|crew| !crew.mail.is_empty())
    }
}

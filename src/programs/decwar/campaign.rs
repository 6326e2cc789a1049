//! A war and the people in it: what the original's jobs shared through their high segment.

use super::rules::{Object, SHIPS, Ship, ShipId, Side, War};
use crate::hardware::clock::Time;
use std::collections::VecDeque;

/// How long a captain who has left must wait, if others are playing.
pub const REENTRY_DELAY: Time = Time::from_secs(120);
/// How long a galaxy outlives its last player.
const GRACE: Time = Time::from_secs(300);
const REMEMBERED_LEAVERS: usize = 16;
/// A ship keeps this many unread messages. Older ones are lost.
const MOST_MAIL: usize = 50;

/// Who a captain is.
#[derive(Clone, Debug)]
pub struct Login {
    /// No two jobs ever have the same.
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
    /// By ship.
    pub gagged: [bool; SHIPS],
}

#[derive(Clone, Copy)]
pub struct Leaver {
    serial: u64,
    pub side: Side,
    pub left_at: Time,
}

pub struct Campaign {
    pub war: War,
    pub started: Time,
    crews: [Option<Crew>; SHIPS],
    /// By side: people who have joined it and are choosing a ship.
    pub choosing: [usize; 2],
    leavers: VecDeque<Leaver>,
    last_left: Time,
}

impl Campaign {
    pub fn new(war: War, now: Time) -> Self {
        Self {
            war,
            started: now,
            crews: Default::default(),
            choosing: [0; 2],
            leavers: VecDeque::new(),
            last_left: now,
        }
    }

    pub fn crew(&self, id: ShipId) -> Option<&Crew> {
        self.crews[id.index()].as_ref()
    }

    pub fn crew_mut(&mut self, id: ShipId) -> Option<&mut Crew> {
        self.crews[id.index()].as_mut()
    }

    /// Whether a person can have the ship, since a robot will give it up.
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

    pub fn leaver(&self, login: &Login) -> Option<Leaver> {
        self.leavers.iter().find(|leaver| leaver.serial == login.serial).copied()
    }

    /// Gives a captain an available ship: a new one, or the one he left, if its sector is free.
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
            self.leavers.retain(|leaver| leaver.serial != serial);
            self.leavers.push_front(Leaver { serial, side: id.side(), left_at: now });
            self.leavers.truncate(REMEMBERED_LEAVERS);
        }
        self.last_left = now;
        self.war.release(id)
    }

    pub fn post(&mut self, message: &Message) {
        for &id in &message.to {
            let Some(crew) = self.crew_mut(id) else { continue };
            if !crew.login.is_robot && !crew.gagged[message.from.index()] {
                crew.mail.drain(..usize::from(crew.mail.len() == MOST_MAIL));
                crew.mail.push_back(message.clone());
            }
        }
    }

    /// Whether the ship's captain has something to be told.
    pub fn has_news(&self, me: ShipId) -> bool {
        !self.war[me].reports.is_empty() || self.crew(me).is_some_and(|crew| !crew.mail.is_empty())
    }
}

//! The Romulan, who moves in the players' turns and is everybody's enemy.

use super::*;

#[derive(Default)]
pub(super) struct Romulan {
    /// Where he is, while he lives.
    pub at: Option<Sector>,
    pub strength: i32,
    /// Players' turns since he last acted. The more players there are, the more he needs.
    turns_waited: i32,
    phaser_ready: Millis,
    tubes_ready: Millis,
}

impl War {
    pub fn romulan(&self) -> Option<Contact> {
        self.contact_at(self.romulan.at?)
    }

    /// Returns whether he attacked.
    pub(super) fn romulan_acts(&mut self, now: Millis) -> bool {
        let players = self.players(None);
        self.romulan.turns_waited += 1;
        if 2 * self.romulan.turns_waited < players {
            return false;
        }
        self.scores[Self::ROMULAN_SCORE].turns += 1;
        match self.romulan.at {
            Some(at) => self.romulan_closes_in(at),
            None if self.romulan.turns_waited < 3 * players || self.dice.one_in(5) => return false,
            None => self.romulan_appears(),
        }
        let Some((romulan, target)) = self.romulan().zip(self.romulan_target_in_range()) else {
            self.romulan.turns_waited = 0;
            return false;
        };
        let uses_torpedoes = match (self.romulan.tubes_ready <= now, self.romulan.phaser_ready <= now) {
            (false, false) => return false,
            (true, true) => self.dice.heads(),
            (has_torpedoes, _) => has_torpedoes,
        };
        self.romulan.turns_waited = 0;
        if uses_torpedoes {
            self.romulan_burst(target, now);
        } else {
            self.phaser_hit(romulan, target, DEFAULT_POWER, Observers::ALL);
            self.romulan.phaser_ready = now + self.turn_pause() * 3 / 4;
        }
        true
    }

    fn romulan_appears(&mut self) {
        let at = self.free_sector(|_| true);
        self.board.set(at, Some(Object::Romulan));
        self.romulan.at = Some(at);
        self.romulan.strength = 500 + self.dice.roll(500);
        self.romulan.turns_waited = 0;
        self.scores[Self::ROMULAN_SCORE].ships += 1;
        self.announce(Report::RomulanAppears(at), at, Observers::ALL);
    }

    /// The nearest ship or base in a straight line. A coin settles a tie between kinds.
    fn romulan_target(&mut self) -> Option<Contact> {
        let from = self.romulan.at?;
        let distance = |at: &Sector| at.squared_distance(from);
        let ships = Side::BOTH.map(|side| {
            side.ships().filter(|&id| self[id].is_exposed()).map(|id| self[id].at).min_by_key(distance)
        });
        let bases = Side::BOTH.map(|side| {
            self.bases().filter(|base| base.side == side).map(|base| base.at).min_by_key(distance)
        });
        let nearest = ships.into_iter().chain(bases).flatten().reduce(|best, other| {
            let wins = distance(&other) < distance(&best)
                || (distance(&other) == distance(&best) && self.dice.heads());
            if wins { other } else { best }
        });
        self.contact_at(nearest?)
    }

    fn romulan_target_in_range(&mut self) -> Option<Contact> {
        self.romulan_target()
            .filter(|target| self.romulan.at.is_some_and(|at| at.distance(target.at) <= RANGE))
    }

    fn romulan_closes_in(&mut self, from: Sector) {
        let target = self.romulan_target().filter(|target| target.at.distance(from) > 1);
        let Some(Contact { at, .. }) = target else { return };
        let toward = at.offset((from.v - at.v).signum(), (from.h - at.h).signum());
        let steps = from.distance(at).min(SAFE_WARP);
        let path = self.fly(&Course { from, toward, steps, drift: 0.0 });
        let mut detours =
            (1..=steps).flat_map(|aside| [path.end.offset(-aside, 0), path.end.offset(0, -aside)]);
        let end =
            if path.obstacle.is_some() { detours.find(|&at| self.board.is_free(at)) } else { Some(path.end) };
        self.relocate(from, end.unwrap_or(from));
    }

    /// The Romulan aims at a star beside his target, if there is one.
    fn romulan_aim(&self, target: Contact) -> Sector {
        target.at.within(1).find(|&at| self.board.get(at) == Some(Object::Star)).unwrap_or(target.at)
    }

    fn romulan_burst(&mut self, target: Contact, now: Millis) {
        let mut aim = Some(self.romulan_aim(target));
        self.romulan.tubes_ready = now;
        for _ in 0..LARGEST_BURST {
            let Some((romulan, toward)) = self.romulan().zip(aim) else { break };
            let mut drift = self.dice.jitter() / 2.5;
            let has_misfired = self.misfires(&mut drift);
            self.romulan.tubes_ready += self.turn_pause();
            let path = self.launch(romulan.at, toward, drift);
            if let Some(victim) = path.obstacle.and_then(|at| self.contact_at(at)) {
                match victim.object {
                    Object::BlackHole => {}
                    Object::Star => drop(self.torpedo_star(victim.at, Scorer::Romulans)),
                    _ => self.torpedo_hit(romulan, victim, path.step),
                }
                aim = self.romulan_target_in_range().map(|target| self.romulan_aim(target));
            }
            if has_misfired {
                break;
            }
        }
    }
}

//! A guided first patrol: six lessons in a small galaxy that nobody else is in.
//!
//! A lesson ends when its goal is met, whichever commands the player used.

use super::advice::Advice;
use super::robots::Navigator;
use super::rules::{
    Base, Device, FULL_STRENGTH, Millis, Order, Planet, Scenario, Sector, Ship, ShipId, ShipStart, Side, War,
};
use crate::pc::Random;

pub const PLAYER: ShipId = ShipId::LEXINGTON;
const RAIDER: ShipId = ShipId::WOLF;
const START: Sector = Sector::new(35, 35);
const RAIDER_START: Sector = Sector::new(39, 41);
const PLANET: Sector = Sector::new(41, 37);
const HOME: Sector = Sector::new(33, 33);
/// Without a base the Empire would have lost already.
const ENEMY_HOME: Sector = Sector::new(75, 75);
const STARS: [(i32, i32); 8] =
    [(30, 39), (32, 29), (33, 43), (37, 30), (41, 31), (44, 34), (45, 41), (36, 46)];
/// The raider has been in a fight already. These are in tenths.
const RAIDER_SHIELDS: i32 = 250;
const RAIDER_DAMAGE: i32 = 19_500;
const RAIDER_POWER: i32 = 50;
/// Where to fight from, and how far off the raider must be before it is worth following him.
const FIGHTING_RANGE: i32 = 2;
const PURSUIT_RANGE: i32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Lesson {
    Move,
    Phasers,
    Torpedo,
    Capture,
    Build,
    Dock,
}

const LESSONS: [(Lesson, &str); 6] = [
    (
        Lesson::Move,
        "You command the Lexington, the L on the map that SCAN draws.  * is a star, [] your base, @ a planet, and W \
        the Wolf, a Klingon raider.\nA sector is its row and then its column.  Close in: up to 4 sectors a move is safe.",
    ),
    (
        Lesson::Phasers,
        "Phasers never miss within 10 sectors, and hit harder from nearby.  They wear shields down.  TARGETS lists \
        who is in range.",
    ),
    (
        Lesson::Torpedo,
        "Against weak shields a torpedo does far more.  Say how many, 1 to 3, and where.  A hit can push him to \
        another sector.  Finish him.",
    ),
    (Lesson::Capture, "Well done.  Now take the planet.  You must be in a sector next to it."),
    (Lesson::Build, "It is yours, and fires on your enemies.  Each build makes it stronger."),
    (
        Lesson::Dock,
        "Moving and firing used up energy, and a ship with none is lost.  Refuel and rearm beside a planet or base \
        of your own.",
    ),
];

pub const FAREWELL: &str = "That was your first patrol.  In the real war, keep 5 sectors from enemy bases, and \
    dock before your energy falls to 1000.  HELP * lists every command.  Press Enter to join the war.";

#[derive(Default)]
pub struct Patrol {
    /// How many lessons are complete, and how many have been printed.
    completed: usize,
    printed: usize,
    /// The pupil's stardate when the raider last had his turn.
    answered_turn: i64,
}

/// The patrol's galaxy. It uses mean dice, so that no random event spoils a lesson.
pub fn war() -> War {
    let damaged = Ship { shields: RAIDER_SHIELDS, damage: RAIDER_DAMAGE, ..Ship::new() };
    let scenario = Scenario {
        mean_dice: true,
        stars: STARS.map(|(v, h)| Sector::new(v, h)).into(),
        ships: vec![
            ShipStart { id: PLAYER, at: Some(START), ship: Ship::new() },
            ShipStart { id: RAIDER, at: Some(RAIDER_START), ship: damaged },
        ],
        bases: vec![
            Base::new(Side::Federation, HOME, FULL_STRENGTH),
            Base::new(Side::Empire, ENEMY_HOME, FULL_STRENGTH),
        ],
        planets: vec![Planet::new(None, PLANET, 0)],
        ..Scenario::default()
    };
    let mut war = War::prepared(&scenario, Random::new(0));
    war.commission(RAIDER, None);
    war
}

impl Lesson {
    /// A lesson whose object has been destroyed counts as complete.
    fn is_complete(self, war: &War) -> bool {
        let (ship, enemy, planet) = (&war[PLAYER], &war[RAIDER], war.planets().first());
        match self {
            Self::Move => ship.at != START || !enemy.is_flying,
            Self::Phasers => ship.banks_ready != [0; 2] || !enemy.is_flying,
            Self::Torpedo => !enemy.is_flying,
            Self::Capture => planet.is_none_or(|planet| planet.owner.is_some()),
            Self::Build => planet.is_none_or(|planet| planet.builds > 0),
            Self::Dock => ship.is_docked,
        }
    }
}

impl Patrol {
    /// The raider answers each turn of the pupil's with a weak shot.
    pub fn let_raider_act(&mut self, war: &mut War, now: Millis) {
        let turn = war[PLAYER].score.turns;
        if std::mem::replace(&mut self.answered_turn, turn) != turn && war[RAIDER].is_flying {
            let shot = Order::Phasers { power: RAIDER_POWER, at: war[PLAYER].at };
            war.perform(RAIDER, &shot, now).ok();
        }
    }

    /// Skips the lessons whose goals are met. Returns the next lesson's text, if it has not been printed yet.
    pub fn review(&mut self, war: &War) -> Option<String> {
        while LESSONS.get(self.completed).is_some_and(|(lesson, _)| lesson.is_complete(war)) {
            self.completed += 1;
        }
        let (_, text) = LESSONS.get(self.completed)?;
        let number = self.completed + 1;
        let is_new = std::mem::replace(&mut self.printed, number) != number;
        is_new.then(|| format!("[First patrol, {number} of {}]\n{text}", LESSONS.len()))
    }

    /// What to type next, or `None` once every lesson is complete.
    pub fn advice(&self, war: &War) -> Option<Advice> {
        let (lesson, _) = LESSONS.get(self.completed)?;
        let (navigator, enemy) = (Navigator::new(war, PLAYER), war[RAIDER].at);
        let ship = navigator.ship;
        let is_far = ship.at.distance(enemy) >= PURSUIT_RANGE;
        let can_launch =
            ship.torpedoes > 0 && !ship.is_out(Device::Tubes) && navigator.has_line_of_fire(enemy);
        Some(match lesson {
            Lesson::Move | Lesson::Phasers | Lesson::Torpedo if is_far => {
                Advice::course("Close in on the Wolf.", &navigator, enemy, FIGHTING_RANGE)
            }
            Lesson::Torpedo if can_launch => Advice::torpedo("Finish the Wolf.", enemy),
            Lesson::Move | Lesson::Phasers | Lesson::Torpedo => {
                Advice::aimed("Fire on the Wolf.", "PHASERS", enemy)
            }
            Lesson::Capture | Lesson::Build if ship.at.distance(PLANET) > 1 => {
                Advice::course("Go next to the planet.", &navigator, PLANET, 1)
            }
            Lesson::Capture => Advice::aimed("Take the planet.", "CAPTURE", PLANET),
            Lesson::Build => Advice::aimed("Fortify the planet.", "BUILD", PLANET),
            Lesson::Dock => Advice::go_to_port("Refuel and rearm.", &navigator)?,
        })
    }
}

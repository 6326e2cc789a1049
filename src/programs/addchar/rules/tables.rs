//! What the scores give. Each row holds from its first number up to the next row's.

use crate::programs::addchar::terms::{Ability, EXCEPTIONAL, Scores};

pub fn row<T: Copy>(table: &[(i32, T)], score: i32) -> T {
    table.iter().rev().find(|&&(from, _)| from <= score).unwrap_or(&table[0]).1
}

pub struct Strength {
    pub hit: i32,
    pub damage: i32,
    pub weight: i32,
    pub press: i32,
    pub doors: i32,
    /// 0 for no chance.
    pub barred_doors: i32,
    pub bend_bars: i32,
}

#[rustfmt::skip]
const STRENGTH: [(i32, [i32; 7]); 17] = [
    (3, [-3, -1, 5, 10, 2, 0, 0]),       (4, [-2, -1, 10, 25, 3, 0, 0]),      (6, [-1, 0, 20, 55, 4, 0, 0]),
    (8, [0, 0, 35, 90, 5, 0, 1]),        (10, [0, 0, 40, 115, 6, 0, 2]),      (12, [0, 0, 45, 140, 7, 0, 4]),
    (14, [0, 0, 55, 170, 8, 0, 7]),      (16, [0, 1, 70, 195, 9, 0, 10]),     (17, [1, 1, 85, 220, 10, 0, 13]),
    (18, [1, 2, 110, 255, 11, 0, 16]),   (19, [3, 7, 485, 640, 16, 8, 50]),   (20, [3, 8, 535, 700, 17, 10, 60]),
    (21, [4, 9, 635, 810, 17, 12, 70]),  (22, [4, 10, 785, 970, 18, 14, 80]), (23, [5, 11, 935, 1130, 18, 16, 90]),
    (24, [6, 12, 1235, 1440, 19, 17, 95]), (25, [7, 14, 1535, 1750, 19, 18, 99]),
];

#[rustfmt::skip]
const EXCEPTIONAL_STRENGTH: [(i32, [i32; 7]); 5] = [
    (1, [1, 3, 135, 280, 12, 0, 20]),  (51, [2, 3, 160, 305, 13, 0, 25]),  (76, [2, 4, 185, 330, 14, 0, 30]),
    (91, [2, 5, 235, 380, 15, 3, 35]), (100, [3, 6, 335, 480, 16, 6, 40]),
];

/// The most pounds in each category of encumbrance.
#[rustfmt::skip]
const LOAD_LIMITS: [(i32, [i32; 5]); 9] = [
    (3, [5, 6, 7, 9, 10]),         (4, [10, 13, 16, 19, 25]),      (6, [20, 29, 38, 46, 55]),
    (8, [35, 50, 65, 80, 90]),     (10, [40, 58, 76, 96, 110]),    (12, [45, 69, 93, 117, 140]),
    (14, [55, 85, 115, 145, 170]), (16, [70, 100, 130, 160, 195]), (17, [85, 121, 157, 193, 220]),
];
/// The width of a category at Strength 18. The books give no row above 18(00), so it is used there too.
const LOAD_STEP: i32 = 39;

pub fn load_limits(scores: &Scores) -> [i32; 5] {
    let Strength { weight, press, .. } = scores.strength();
    match scores[Ability::Strength] {
        score @ ..EXCEPTIONAL => row(&LOAD_LIMITS, score),
        _ => [weight, weight + LOAD_STEP, weight + 2 * LOAD_STEP, weight + 3 * LOAD_STEP, press],
    }
}

pub struct Dexterity {
    /// For reactions and for missiles alike.
    pub reaction: i32,
    pub armor_class: i32,
    pub skills: [i32; 8],
}

#[rustfmt::skip]
const DEXTERITY: [(i32, [i32; 2]); 12] = [
    (3, [-3, 4]),  (4, [-2, 3]),  (5, [-1, 2]),  (6, [0, 1]),   (7, [0, 0]),   (15, [0, -1]),
    (16, [1, -2]), (17, [2, -3]), (18, [2, -4]), (19, [3, -4]), (21, [4, -5]), (24, [5, -6]),
];

/// The books give no row below 9 or above 22.
#[rustfmt::skip]
const SKILLS_BY_DEXTERITY: [(i32, [i32; 8]); 12] = [
    (9, [-15, -10, -10, -20, -10, 0, 0, 0]), (10, [-10, -5, -10, -15, -5, 0, 0, 0]),
    (11, [-5, 0, -5, -10, 0, 0, 0, 0]),      (12, [0, 0, 0, -5, 0, 0, 0, 0]),
    (13, [0; 8]),                            (16, [0, 5, 0, 0, 0, 0, 0, 0]),
    (17, [5, 10, 0, 5, 5, 0, 0, 0]),         (18, [10, 15, 5, 10, 10, 0, 0, 0]),
    (19, [15, 20, 10, 15, 15, 0, 0, 0]),     (20, [20, 25, 12, 20, 17, 0, 0, 0]),
    (21, [25, 27, 15, 25, 20, 0, 0, 0]),     (22, [27, 30, 17, 30, 22, 0, 0, 0]),
];

pub struct Constitution {
    pub hit_points: i32,
    pub warrior_hit_points: i32,
    /// A hit die that shows less counts as this.
    pub lowest_die: i32,
    pub system_shock: i32,
    pub resurrection: i32,
    pub poison: i32,
    /// Turns for each hit point regained, or 0.
    pub regeneration: i32,
    /// The bonus of the races that have one.
    pub racial_save: i32,
}

#[rustfmt::skip]
const CONSTITUTION: [(i32, [i32; 7]); 23] = [
    (3, [-2, -2, 1, 35, 40, 0, 0]), (4, [-1, -1, 1, 40, 45, 0, 0]), (5, [-1, -1, 1, 45, 50, 0, 0]),
    (6, [-1, -1, 1, 50, 55, 0, 0]), (7, [0, 0, 1, 55, 60, 0, 0]),   (8, [0, 0, 1, 60, 65, 0, 0]),
    (9, [0, 0, 1, 65, 70, 0, 0]),   (10, [0, 0, 1, 70, 75, 0, 0]),  (11, [0, 0, 1, 75, 80, 0, 0]),
    (12, [0, 0, 1, 80, 85, 0, 0]),  (13, [0, 0, 1, 85, 90, 0, 0]),  (14, [0, 0, 1, 88, 92, 0, 0]),
    (15, [1, 1, 1, 90, 94, 0, 0]),  (16, [2, 2, 1, 95, 96, 0, 0]),  (17, [2, 3, 1, 97, 98, 0, 0]),
    (18, [2, 4, 1, 99, 100, 0, 0]), (19, [2, 5, 1, 99, 100, 1, 0]), (20, [2, 5, 2, 99, 100, 1, 6]),
    (21, [2, 6, 3, 99, 100, 2, 5]), (22, [2, 6, 3, 99, 100, 2, 4]), (23, [2, 6, 4, 99, 100, 3, 3]),
    (24, [2, 7, 4, 99, 100, 3, 2]), (25, [2, 7, 4, 100, 100, 4, 1]),
];

const RACIAL_SAVE: [(i32, i32); 6] = [(3, 0), (4, 1), (7, 2), (11, 3), (14, 4), (18, 5)];

pub struct Intelligence {
    pub languages: i32,
    pub top_spell_level: i32,
    pub learn_spell: i32,
    /// `None` for all.
    pub spells_per_level: Option<i32>,
    pub illusion_immunity: i32,
}

#[rustfmt::skip]
const INTELLIGENCE: [(i32, [i32; 4]); 18] = [
    (3, [1, 0, 0, 0]),    (9, [2, 4, 35, 6]),    (10, [2, 5, 40, 7]),   (11, [2, 5, 45, 7]),
    (12, [3, 6, 50, 7]),  (13, [3, 6, 55, 9]),   (14, [4, 7, 60, 9]),   (15, [4, 7, 65, 11]),
    (16, [5, 8, 70, 11]), (17, [6, 8, 75, 14]),  (18, [7, 9, 85, 18]),  (19, [8, 9, 95, 0]),
    (20, [9, 9, 96, 0]),  (21, [10, 9, 97, 0]),  (22, [11, 9, 98, 0]),  (23, [12, 9, 99, 0]),
    (24, [15, 9, 100, 0]), (25, [20, 9, 100, 0]),
];
/// Above this, a wizard may know all spells, and each point gives immunity to a level of illusions.
const MAX_LIMITED_INTELLIGENCE: i32 = 18;

type WisdomRow = (i32, i32, &'static [i32]);

pub struct Wisdom {
    pub magic_defense: i32,
    pub spell_failure: i32,
    pub bonus_spells: &'static [i32],
    pub top_spell_level: i32,
}

#[rustfmt::skip]
const WISDOM: [(i32, WisdomRow); 23] = [
    (3, (-3, 50, &[])), (4, (-2, 45, &[])), (5, (-1, 40, &[])), (6, (-1, 35, &[])), (7, (-1, 30, &[])),
    (8, (0, 25, &[])),  (9, (0, 20, &[])),  (10, (0, 15, &[])), (11, (0, 10, &[])), (12, (0, 5, &[])),
    (13, (0, 0, &[1])),                (14, (0, 0, &[2])),                (15, (1, 0, &[2, 1])),
    (16, (2, 0, &[2, 2])),             (17, (3, 0, &[2, 2, 1])),          (18, (4, 0, &[2, 2, 1, 1])),
    (19, (4, 0, &[3, 2, 2, 1])),       (20, (4, 0, &[3, 3, 2, 2])),       (21, (4, 0, &[3, 3, 3, 2, 1])),
    (22, (4, 0, &[3, 3, 3, 3, 2])),    (23, (4, 0, &[4, 3, 3, 3, 2, 1])), (24, (4, 0, &[4, 3, 3, 3, 3, 2])),
    (25, (4, 0, &[4, 3, 3, 3, 3, 3, 1])),
];

const TOP_PRIEST_SPELL: [(i32, i32); 3] = [(3, 5), (17, 6), (18, 9)];

pub struct Charisma {
    pub henchmen: i32,
    pub loyalty: i32,
    pub reaction: i32,
}

#[rustfmt::skip]
const CHARISMA: [(i32, [i32; 3]); 21] = [
    (3, [1, -6, -5]),   (4, [1, -5, -4]),   (5, [2, -4, -3]),   (6, [2, -3, -2]),   (7, [3, -2, -1]),
    (8, [3, -1, 0]),    (9, [4, 0, 0]),     (12, [5, 0, 0]),    (13, [5, 0, 1]),    (14, [6, 1, 2]),
    (15, [7, 3, 3]),    (16, [8, 4, 5]),    (17, [10, 6, 6]),   (18, [15, 8, 7]),   (19, [20, 10, 8]),
    (20, [25, 12, 9]),  (21, [30, 14, 10]), (22, [35, 16, 11]), (23, [40, 18, 12]), (24, [45, 20, 13]),
    (25, [50, 20, 14]),
];

#[rustfmt::skip]
pub const UNDEAD: [&str; 13] = [
    "skeleton", "zombie", "ghoul", "shadow", "wight", "ghast", "wraith", "mummy", "spectre", "vampire", "ghost",
    "lich", "special",
];
/// From the hardest result to the easiest: a d20's least, Turned, Destroyed, and destroyed with 2d4 more.
const TURNING: [&str; 12] = ["20", "19", "16", "13", "10", "7", "4", "T", "T", "D", "D", "D*"];

/// The results against [`UNDEAD`], as far as there are any. Each column of the table is the last moved down a row.
pub fn turning(level: i32) -> Vec<&'static str> {
    /// The index in [`TURNING`] of the result against a skeleton, less the column.
    const SKELETON: i32 = 3;
    let column = match level {
        ..=0 => return Vec::new(),
        1..=10 => level,
        11 => 10,
        12 | 13 => 11,
        14.. => 12,
    };
    let steps = (0..=(SKELETON + column) as usize).rev().take(UNDEAD.len());
    steps.map(|step| TURNING[step.min(TURNING.len() - 1)]).collect()
}

impl Scores {
    pub fn strength(&self) -> Strength {
        let [hit, damage, weight, press, doors, barred_doors, bend_bars] = match self.percentile {
            Some(percentile) => row(&EXCEPTIONAL_STRENGTH, percentile),
            None => row(&STRENGTH, self[Ability::Strength]),
        };
        Strength { hit, damage, weight, press, doors, barred_doors, bend_bars }
    }

    pub fn dexterity(&self) -> Dexterity {
        let score = self[Ability::Dexterity];
        let [reaction, armor_class] = row(&DEXTERITY, score);
        Dexterity { reaction, armor_class, skills: row(&SKILLS_BY_DEXTERITY, score) }
    }

    pub fn constitution(&self) -> Constitution {
        let score = self[Ability::Constitution];
        let [hit_points, warrior_hit_points, lowest_die, system_shock, resurrection, poison, regeneration] =
            row(&CONSTITUTION, score);
        Constitution {
            hit_points,
            warrior_hit_points,
            lowest_die,
            system_shock,
            resurrection,
            poison,
            regeneration,
            racial_save: row(&RACIAL_SAVE, score),
        }
    }

    pub fn intelligence(&self) -> Intelligence {
        let score = self[Ability::Intelligence];
        let [languages, top_spell_level, learn_spell, per_level] = row(&INTELLIGENCE, score);
        Intelligence {
            languages,
            top_spell_level,
            learn_spell,
            spells_per_level: (score <= MAX_LIMITED_INTELLIGENCE).then_some(per_level),
            illusion_immunity: (score - MAX_LIMITED_INTELLIGENCE).max(0),
        }
    }

    pub fn wisdom(&self) -> Wisdom {
        let score = self[Ability::Wisdom];
        let (magic_defense, spell_failure, bonus_spells) = row(&WISDOM, score);
        Wisdom { magic_defense, spell_failure, bonus_spells, top_spell_level: row(&TOP_PRIEST_SPELL, score) }
    }

    pub fn charisma(&self) -> Charisma {
        let [henchmen, loyalty, reaction] = row(&CHARISMA, self[Ability::Charisma]);
        Charisma { henchmen, loyalty, reaction }
    }
}

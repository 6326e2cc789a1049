//! Hit points, THAC0, saving throws and attacks.

use super::character::{Career, Character, Grade};
use super::possession::{Possession, with_plus};
use super::signed;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::weapon::{Handling, Stats, Weapon};
use crate::programs::addchar::terms::Dice;

const SAVES: [&str; 5] =
    ["Paralysis/poison/death", "Rod/staff/wand", "Petrification/polymorph", "Breath weapon", "Spell"];
const AGAINST_MAGIC: [bool; 5] = [false, true, false, false, true];
/// The levels at which a warrior's attacks get faster.
const FASTER_AT: [i32; 2] = [7, 13];
const SPECIALIST_HIT: i32 = 1;
const SPECIALIST_DAMAGE: i32 = 2;

#[derive(serde::Serialize)]
pub struct Save {
    pub name: &'static str,
    /// The number in the class's table.
    pub target: i32,
    /// What class, race and magic items add to the roll.
    pub bonus: i32,
    /// Replaces `bonus` against poison, where it differs.
    pub poison_bonus: Option<i32>,
}

impl Save {
    /// The bonuses in words, such as `+2 on the roll`.
    pub fn remarks(&self) -> Vec<String> {
        let bonus = (self.bonus != 0).then(|| format!("{} on the roll", signed(self.bonus)));
        let poison = self.poison_bonus.map(|bonus| format!("{} against poison", signed(bonus)));
        bonus.into_iter().chain(poison).collect()
    }
}

/// What is rolled for one way of using a weapon.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub struct AttackRoll {
    pub thac0: i32,
    /// Against small or man-sized foes, and against large ones.
    pub damage: [Option<Dice>; 2],
}

/// How a character fights with one weapon.
pub struct Attack<'a> {
    pub weapon: &'a Weapon,
    pub stats: &'a Stats,
    pub grade: Grade,
    /// The magical bonus, which the rolls include.
    pub plus: i32,
    pub roll: AttackRoll,
    /// For a melee weapon that can be thrown, where the figures then differ.
    pub thrown: Option<AttackRoll>,
    pub per_round: String,
}

impl Attack<'_> {
    pub fn name(&self) -> String {
        with_plus(self.weapon.name(), self.plus)
    }

    /// Each point of a magical bonus makes the weapon faster.
    pub fn speed(&self) -> Option<i32> {
        self.stats.speed.map(|speed| (speed - self.plus.max(0)).max(0))
    }

    pub fn has_point_blank(&self) -> bool {
        let shoots =
            matches!(self.stats.handling, Handling::Bow | Handling::LightCrossbow | Handling::HeavyCrossbow);
        shoots && self.grade == Grade::Specialized
    }
}

/// Attacks in two rounds, as the books write them: `1/2`, `1`, `3/2`.
fn per_round(in_two_rounds: i32) -> String {
    if in_two_rounds % 2 == 0 { (in_two_rounds / 2).to_string() } else { format!("{in_two_rounds}/2") }
}

/// Shots or throws in two rounds: anyone's, and a specialist's in each band of levels.
fn missile_rates(handling: Handling) -> Option<(i32, [i32; 3])> {
    match handling {
        Handling::Melee | Handling::Hurled => None,
        Handling::Dagger => Some((4, [6, 8, 10])),
        Handling::Bow => Some((4, [4, 4, 4])),
        Handling::LightCrossbow => Some((2, [2, 3, 4])),
        Handling::HeavyCrossbow => Some((1, [1, 2, 3])),
        Handling::Dart => Some((6, [8, 10, 12])),
        Handling::Thrown | Handling::Sling | Handling::Missile => Some((2, [3, 4, 5])),
    }
}

impl<'a> Character<'a> {
    pub fn hit_point_bonus(&self) -> i32 {
        let constitution = self.scores.constitution();
        if self.is_warrior() { constitution.warrior_hit_points } else { constitution.hit_points }
    }

    pub fn hit_points(&self) -> i32 {
        (self.rolled_hit_points() + self.extra_hit_points).max(1)
    }

    /// With several classes each die is divided by their number, and so is the bonus after level 1.
    pub fn rolled_hit_points(&self) -> i32 {
        let (classes, bonus) = (self.careers.len() as i32, self.hit_point_bonus());
        let lowest = self.scores.constitution().lowest_die;
        let counted = |die: &i32| (*die).max(lowest) * self.race.traits.hit_die_factor;
        let first: i32 = self.careers.iter().filter_map(|career| career.hit_dice.first()).map(counted).sum();
        let later = self.careers.iter().flat_map(|career| career.hit_dice.iter().skip(1)).map(counted);
        // Fractions of the bonus are carried from die to die.
        let share = |before: i32| bonus * (before + 1) / classes - bonus * before / classes;
        let later: i32 =
            (0..).zip(later).map(|(before, die)| ((die / classes).max(1) + share(before)).max(1)).sum();
        let without_dice = |Career { class, level, .. }: &Career| {
            let each = class.basics.hit_points_after;
            (level - class.basics.last_die).max(0) * (each / classes).max(each.min(1))
        };
        (first / classes + bonus).max(1) + later + self.careers.iter().map(without_dice).sum::<i32>()
    }

    pub fn thac0(&self) -> i32 {
        self.careers.iter().map(|career| career.class.thac0.at(career.level)).min().unwrap_or_default()
    }

    pub fn unskilled_penalty(&self) -> i32 {
        self.careers.iter().map(|career| career.class.basics.unskilled_penalty).max().unwrap_or_default()
    }

    fn racial_save(&self, applies: bool) -> i32 {
        if applies {
            self.scores.constitution().racial_save + self.race.traits.constitution_save_extra
        } else {
            0
        }
    }

    /// In the order of [`SAVES`].
    pub fn saves(&self) -> [Save; 5] {
        let traits = &self.race.traits;
        let of_class = self.careers.iter().map(|career| career.class.basics.save_bonus).max().unwrap_or(0);
        let (poison, of_items) = (self.poison_bonus(), self.outfit().save_bonus());
        std::array::from_fn(|kind| {
            let targets =
                self.careers.iter().map(|career| career.class.saves[career.level as usize - 1][kind]);
            let racial = self.racial_save(AGAINST_MAGIC[kind] && traits.constitution_helps_against_magic);
            let bonus = of_class + traits.save_bonus + racial + of_items;
            let poison_bonus = (kind == 0 && poison != 0).then_some(bonus + poison);
            Save { name: SAVES[kind], target: targets.min().unwrap_or_default(), bonus, poison_bonus }
        })
    }

    /// What the first save gains or loses when it is against poison.
    pub fn poison_bonus(&self) -> i32 {
        let traits = &self.race.traits;
        let by_constitution = if traits.constitution_helps_against_poison {
            self.racial_save(true)
        } else {
            self.scores.constitution().poison
        };
        traits.poison_bonus + by_constitution
    }

    /// 0, 1 or 2.
    fn attack_band(&self) -> usize {
        let warriors = self.careers.iter().filter(|career| career.class.basics.is_warrior);
        let level = warriors.map(|career| career.level).max().unwrap_or(0);
        FASTER_AT.iter().filter(|&&from| level >= from).count()
    }

    pub fn melee_attacks(&self, is_specialist: bool) -> String {
        per_round(2 + self.attack_band() as i32 + i32::from(is_specialist))
    }

    /// What Strength adds to hit and to damage at a distance.
    fn ranged_strength_bonus(&self, handling: Handling) -> (i32, i32) {
        let strength = self.scores.strength();
        match handling {
            _ if handling.is_thrown() => (strength.hit, strength.damage),
            Handling::Sling => (0, strength.damage),
            // Only a bow that is made for its owner gives a bonus.
            Handling::Bow => (strength.hit.min(0), strength.damage.min(0)),
            _ => (0, 0),
        }
    }

    /// The attack with the best of that weapon that is carried, or else with a plain one. `None` for a group.
    pub fn attack(&self, weapon: &'a Weapon) -> Option<Attack<'a>> {
        let carried =
            self.possessions.iter().filter(|held| held.weapon.is_some_and(|own| std::ptr::eq(own, weapon)));
        self.attack_at(weapon, carried.map(|held| held.plus).max().unwrap_or(0))
    }

    pub fn attack_with(&self, held: &Possession<'a>) -> Option<Attack<'a>> {
        self.attack_at(held.weapon?, held.plus)
    }

    /// The attacks with the weapons that are carried. With none carried, the known weapons are used.
    pub fn attacks(&self) -> Vec<Attack<'a>> {
        let carried: Vec<Attack> =
            self.possessions.iter().filter_map(|held| self.attack_with(held)).collect();
        if !carried.is_empty() {
            return carried;
        }
        self.known_weapons().into_iter().filter_map(|weapon| self.attack(weapon)).collect()
    }

    fn attack_at(&self, weapon: &'a Weapon, plus: i32) -> Option<Attack<'a>> {
        let (stats, grade) = (weapon.stats()?, self.grade_in_use(weapon));
        let (handling, is_specialist) = (stats.handling, grade == Grade::Specialized);
        let thac0 = self.thac0() - if grade == Grade::Unskilled { self.unskilled_penalty() } else { 0 };
        let roll = |hit: i32, damage: i32| AttackRoll {
            thac0: thac0 - hit - plus,
            damage: stats.damage.map(|dice| dice.map(|dice| dice.plus(damage + plus))),
        };
        let (hit, damage) = self.ranged_strength_bonus(handling);
        let aim = self.scores.dexterity().reaction + self.hit_bonus(weapon, handling.is_thrown());
        let ranged = roll(hit + aim, damage);
        let shots = missile_rates(handling).map(|(usual, trained)| {
            per_round(if is_specialist { trained[self.attack_band()] } else { usual })
        });
        if !handling.is_melee() {
            return Some(Attack {
                weapon,
                stats,
                grade,
                plus,
                roll: ranged,
                thrown: None,
                per_round: shots?,
            });
        }
        let (strength, skill) = (self.scores.strength(), i32::from(is_specialist));
        let melee = roll(
            strength.hit + skill * SPECIALIST_HIT + self.hit_bonus(weapon, false),
            strength.damage + skill * SPECIALIST_DAMAGE,
        );
        let thrown = Some(ranged).filter(|&ranged| handling.is_thrown() && ranged != melee);
        let throws = shots.map(|rate| format!(" ({rate})")).unwrap_or_default();
        let per_round = self.melee_attacks(is_specialist) + &throws;
        Some(Attack { weapon, stats, grade, plus, roll: melee, thrown, per_round })
    }
}

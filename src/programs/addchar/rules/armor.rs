//! What is worn, and the armor class that follows.

use super::character::Character;
use super::possession::Possession;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::terms::lookup_key;

const UNARMORED: i32 = 10;
const SHIELD_BONUS: i32 = 1;

/// The items in use. The best armor and shield that are carried are worn.
pub struct Outfit<'c, 'a> {
    pub armor: Option<&'c Possession<'a>>,
    pub shield: Option<&'c Possession<'a>>,
    /// The rings, cloaks and bracers that work with that armor and shield.
    pub protection: Vec<&'c Possession<'a>>,
}

/// The armor class that an armor or a pair of bracers gives, without a magical bonus.
fn base_class(held: &Possession) -> Option<i32> {
    held.gear?.armor_class
}

impl<'c, 'a> Outfit<'c, 'a> {
    fn new(
        carried: &'c [Possession<'a>],
        armor: Option<&'c Possession<'a>>,
        shield: Option<&'c Possession<'a>>,
    ) -> Self {
        let mut outfit = Self { armor, shield, protection: Vec::new() };
        for held in carried.iter().filter(|held| held.kind() == Kind::Protection) {
            if outfit.lets_work(held) {
                outfit.put_on(held);
            }
        }
        outfit
    }

    fn lets_work(&self, held: &Possession) -> bool {
        let Some(gear) = held.gear else { return false };
        if gear.armor_class.is_some() {
            return self.armor.is_none();
        }
        let fits_over = |light: &Vec<String>| {
            let is_light = |armor: &Possession| {
                armor.plus == 0 && armor.gear.is_some_and(|gear| light.contains(&lookup_key(gear.name())))
            };
            self.shield.is_none() && self.armor.is_none_or(is_light)
        };
        held.plus != 0 && gear.only_over.as_ref().is_none_or(fits_over)
    }

    /// Of two rings, or two pairs of bracers, only the better one counts.
    fn put_on(&mut self, held: &'c Possession<'a>) {
        let rank = |one: &Possession| base_class(one).unwrap_or(0) - one.plus;
        let is_alike = |other: &Possession| {
            held.gear.is_some_and(|gear| other.is_of(gear))
                || base_class(held).and(base_class(other)).is_some()
        };
        match self.protection.iter_mut().find(|other| is_alike(other)) {
            Some(other) if rank(held) < rank(other) => *other = held,
            Some(_) => {}
            None => self.protection.push(held),
        }
    }

    pub fn items(&self) -> Vec<&'c Possession<'a>> {
        self.armor.iter().chain(&self.shield).chain(&self.protection).copied().collect()
    }

    pub fn includes(&self, held: &Possession<'a>) -> bool {
        self.items().into_iter().any(|worn| std::ptr::eq(worn, held))
    }

    pub fn has_magic_armor(&self) -> bool {
        self.armor.is_some_and(|armor| armor.plus > 0)
    }

    pub fn save_bonus(&self) -> i32 {
        self.protection.iter().map(|held| held.plus).sum()
    }

    /// With magic armor, a ring adds only to the saving throws.
    fn magic_bonus(&self) -> i32 {
        let protection = if self.has_magic_armor() { 0 } else { self.save_bonus() };
        protection + self.armor.iter().chain(&self.shield).map(|held| held.plus).sum::<i32>()
    }
}

impl<'a> Character<'a> {
    fn best(&self, kind: Kind) -> Option<&Possession<'a>> {
        let of_kind = self.possessions.iter().filter(|held| held.kind() == kind);
        of_kind.min_by_key(|held| base_class(held).unwrap_or(0) - held.plus)
    }

    pub fn outfit(&self) -> Outfit<'_, 'a> {
        Outfit::new(&self.possessions, self.best(Kind::Armor), self.best(Kind::Shield))
    }

    pub fn armor(&self) -> Option<&'a Gear> {
        self.best(Kind::Armor)?.gear
    }

    /// The titles of all that is worn.
    pub fn worn(&self) -> Vec<String> {
        self.outfit().items().into_iter().map(Possession::title).collect()
    }

    fn class_in(&self, outfit: &Outfit) -> i32 {
        let natural = self.granted(|grants| &grants.armor_class).min().unwrap_or(UNARMORED);
        let skill: i32 = self.granted(|grants| &grants.armor_bonus).sum();
        let in_armor = outfit.armor.and_then(base_class).map(|class| class - skill);
        let bracers = outfit.protection.iter().filter_map(|held| base_class(held));
        let shield = if outfit.shield.is_some() { SHIELD_BONUS } else { 0 };
        bracers.chain(in_armor).fold(natural, i32::min) + self.scores.dexterity().armor_class
            - shield
            - outfit.magic_bonus()
    }

    /// Without armor and shield, but with rings and the like.
    pub fn unarmored_class(&self) -> i32 {
        self.class_in(&Outfit::new(&self.possessions, None, None))
    }

    pub fn armor_class(&self) -> i32 {
        self.class_in(&self.outfit())
    }
}

//! What a load does to movement and combat, by the Player's Handbook's five categories.

use super::character::Character;
use super::tables::load_limits;
use crate::programs::addchar::terms::Amount;

const CLOTHING_POUNDS: i64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encumbrance {
    Unencumbered,
    Light,
    Moderate,
    Heavy,
    Severe,
    /// More than the character can move with.
    Overloaded,
}

impl Encumbrance {
    const BEARABLE: [Self; 5] = [Self::Unencumbered, Self::Light, Self::Moderate, Self::Heavy, Self::Severe];

    pub fn name(self) -> &'static str {
        ["none", "light", "moderate", "heavy", "severe", "overloaded"][self as usize]
    }

    /// What it adds to attack rolls.
    pub fn to_hit(self) -> i32 {
        [0, 0, -1, -2, -4, -4][self as usize]
    }

    /// What it adds to the armor class.
    pub fn armor_class(self) -> i32 {
        [0, 0, 0, 1, 3, 3][self as usize]
    }
}

impl Character<'_> {
    /// The weight of the equipment.
    pub fn load(&self) -> Amount {
        Amount(self.possessions.iter().map(|held| held.weight().0).sum())
    }

    fn clothed_load(&self) -> Amount {
        Amount(self.load().0 + Amount::whole(CLOTHING_POUNDS).0)
    }

    /// The weight that hinders: that of equipment and clothing, but not of magic armor.
    pub fn burden(&self) -> Amount {
        let magic_armor = self.outfit().armor.filter(|armor| armor.plus > 0).and_then(|armor| armor.gear);
        Amount(self.clothed_load().0 - magic_armor.map_or(0, |gear| gear.weight.0))
    }

    /// The highest burden of a category.
    pub fn load_limit(&self, category: Encumbrance) -> Amount {
        let limits = load_limits(&self.scores);
        Amount::whole(limits[category.min(Encumbrance::Severe) as usize].into())
    }

    /// How much more can be lifted at all.
    pub fn spare_strength(&self) -> Amount {
        Amount(self.load_limit(Encumbrance::Severe).0 - self.clothed_load().0)
    }

    /// How much more can be carried within a category.
    pub fn room_within(&self, category: Encumbrance) -> Amount {
        Amount(self.load_limit(category).0 - self.burden().0).min(self.spare_strength())
    }

    pub fn encumbrance(&self) -> Encumbrance {
        let fitting = Encumbrance::BEARABLE.into_iter().find(|&category| self.room_within(category).0 >= 0);
        fitting.unwrap_or(Encumbrance::Overloaded)
    }

    pub fn movement(&self) -> i32 {
        let base = self.race.traits.movement;
        let slowed = match self.encumbrance() {
            Encumbrance::Unencumbered => base,
            Encumbrance::Light => base * 2 / 3,
            Encumbrance::Moderate => base / 2,
            Encumbrance::Heavy => base / 3,
            Encumbrance::Severe => 1,
            Encumbrance::Overloaded => return 0,
        };
        slowed.max(1).min(base)
    }

    /// What the load costs in a fight until it is dropped, such as `-2 to hit, AC 4`.
    pub fn load_penalties(&self) -> Option<String> {
        let encumbrance = self.encumbrance();
        match (encumbrance.to_hit(), encumbrance.armor_class()) {
            (0, _) => None,
            (hit, 0) => Some(format!("{hit} to hit")),
            (hit, worse) => Some(format!("{hit} to hit, AC {}", self.armor_class() + worse)),
        }
    }
}

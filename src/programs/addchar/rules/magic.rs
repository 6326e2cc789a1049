//! Spell slots, and the spells that fill them.

use super::character::{Career, Character, ChosenSpell};
use super::joined;
use crate::programs::addchar::data::{Class, Magic, Record, Spell};
use crate::programs::addchar::terms::{lookup_key, sort_by_rank};
use std::ptr;

/// The highest spell level of a minor sphere.
const MINOR_ACCESS: i32 = 3;

/// One class's use of one kind of magic.
pub struct Casting<'a> {
    pub class: &'a Class,
    pub magic: Magic,
    pub level: i32,
    /// By spell level, from the first, with all bonuses.
    pub slots: Vec<i32>,
}

impl Casting<'_> {
    pub fn slots_at(&self, spell_level: i32) -> i32 {
        self.slots.get(spell_level as usize - 1).copied().unwrap_or(0)
    }

    /// The slots from the first spell level up: `4/2/1`.
    pub fn slots_text(&self) -> String {
        joined(&self.slots, "/")
    }
}

/// The class's name, and the kind of magic if it has both.
pub fn caster_name(class: &Class, magic: Magic) -> String {
    let has_both = !class.spells.wizard.is_empty() && !class.spells.priest.is_empty();
    if has_both { format!("{} {}", class.name(), magic.name()) } else { class.name().into() }
}

/// Those of the spell's schools or spheres that are among the lookup keys `names`.
fn among<'s>(spell: &'s Spell, names: &[String]) -> Vec<&'s str> {
    spell.schools.iter().map(String::as_str).filter(|school| names.contains(&lookup_key(school))).collect()
}

impl<'a> Character<'a> {
    pub fn castings(&self) -> Vec<Casting<'a>> {
        let (wisdom, mut castings) = (self.scores.wisdom(), Vec::new());
        for &Career { class, level, .. } in &self.careers {
            let spells = &class.spells;
            let priest_bonus = if spells.has_wisdom_bonus { wisdom.bonus_spells } else { &[] };
            for (magic, table, top, bonus) in [
                (Magic::Wizard, &spells.wizard, self.scores.intelligence().top_spell_level, &[][..]),
                (Magic::Priest, &spells.priest, wisdom.top_spell_level, priest_bonus),
            ] {
                let plain = table.get(level as usize - 1).into_iter().flatten().take(top as usize);
                let with_bonus = |(index, &count): (usize, &i32)| match count {
                    0 => 0,
                    _ => count + spells.extra + bonus.get(index).unwrap_or(&0),
                };
                let slots: Vec<i32> = plain.enumerate().map(with_bonus).collect();
                let level =
                    if spells.casting_level.0.is_empty() { level } else { spells.casting_level.at(level) };
                if !slots.is_empty() {
                    castings.push(Casting { class, magic, level, slots });
                }
            }
        }
        castings
    }

    pub fn armor_hinders(&self, casting: &Casting) -> bool {
        casting.magic == Magic::Wizard && self.armor().is_some()
    }

    /// By spell level and name.
    pub fn spells_of(&self, class: &Class, magic: Magic) -> Vec<ChosenSpell<'a>> {
        let mut spells = self.spells.clone();
        spells.retain(|chosen| ptr::eq(chosen.class, class) && chosen.spell.magic == magic);
        sort_by_rank(&mut spells, |chosen| (chosen.spell.level, chosen.spell.name().into()));
        spells
    }

    fn spells_at(&self, casting: &Casting, level: i32) -> impl Iterator<Item = &ChosenSpell<'a>> {
        self.spells.iter().filter(move |ChosenSpell { class, spell, .. }| {
            ptr::eq(*class, casting.class) && spell.magic == casting.magic && spell.level == level
        })
    }

    pub fn index_of_spell(&self, class: &Class, spell: &Spell) -> Option<usize> {
        self.spells.iter().position(|chosen| ptr::eq(chosen.class, class) && ptr::eq(chosen.spell, spell))
    }

    /// The slots that the spell fills, if it is chosen at all.
    pub fn times_prepared(&self, class: &Class, spell: &Spell) -> Option<i32> {
        self.index_of_spell(class, spell).map(|place| self.spells[place].prepared)
    }

    pub fn free_spell_slots(&self, casting: &Casting, level: i32) -> i32 {
        casting.slots_at(level) - self.spells_at(casting, level).map(|chosen| chosen.prepared).sum::<i32>()
    }

    pub fn is_specialty(&self, class: &Class, spell: &Spell) -> bool {
        !among(spell, self.setting.grants.of_class(class).list(|grants| &grants.specialty)).is_empty()
    }

    /// Those of the spell's schools that are closed to the class.
    pub fn barred_schools<'s>(&self, class: &Class, spell: &'s Spell) -> Vec<&'s str> {
        among(spell, self.setting.grants.of_class(class).list(|grants| &grants.barred))
    }

    /// The schools or spheres through which the class may take the spell.
    pub fn access<'s>(&self, class: &Class, spell: &'s Spell) -> Vec<&'s str> {
        let mut all: Vec<&str> = spell.schools.iter().map(String::as_str).collect();
        if spell.magic == Magic::Wizard {
            let barred = self.barred_schools(class, spell);
            all.retain(|school| !barred.contains(school));
            return all;
        }
        let grants = self.setting.grants.of_class(class);
        if grants.0.iter().all(|one| one.major.is_none() && one.minor.is_none() && one.one_of.is_none()) {
            return all;
        }
        let outright = |spell: &Spell| -> Vec<String> {
            let minor = if spell.level <= MINOR_ACCESS { grants.list(|grants| &grants.minor) } else { &[] };
            [grants.list(|grants| &grants.major), minor].concat()
        };
        // Of the spheres that are open by choice, those remain that all the spells chosen through them share.
        let mut open = grants.list(|grants| &grants.one_of).to_vec();
        for chosen in self.spells.iter().filter(|chosen| ptr::eq(chosen.class, class)) {
            if !open.is_empty() && among(chosen.spell, &outright(chosen.spell)).is_empty() {
                open = among(chosen.spell, &open).into_iter().map(lookup_key).collect();
            }
        }
        open.extend(outright(spell));
        among(spell, &open)
    }

    /// Why the class cannot have the spell at all, if it cannot.
    pub fn spell_ban(&self, class: &Class, spell: &Spell) -> Option<String> {
        if !self.access(class, spell).is_empty() {
            return None;
        }
        let (class, schools) = (class.name(), spell.schools.join(", "));
        Some(match spell.magic {
            Magic::Wizard => format!("Closed to the {class}: {schools}."),
            Magic::Priest => format!("This {class} has no level {} spells of: {schools}.", spell.level),
        })
    }

    /// Why no slot can take the spell, if none can.
    pub fn why_no_spell_slot(&self, casting: &Casting, spell: &Spell) -> Option<String> {
        let (class, level) = (casting.class, spell.level);
        if self.free_spell_slots(casting, level) <= 0 {
            return Some(format!("All slots of level {level} are filled."));
        }
        let has_specialty = !self.setting.grants.of_class(class).list(|grants| &grants.specialty).is_empty();
        if !has_specialty || self.is_specialty(class, spell) {
            return None;
        }
        let others = self.spells_at(casting, level).filter(|chosen| !self.is_specialty(class, chosen.spell));
        let is_reserved =
            others.map(|chosen| chosen.prepared).sum::<i32>() >= casting.slots_at(level) - class.spells.extra;
        is_reserved
            .then(|| format!("What is left of level {level} is for the {}'s own school.", class.name()))
    }

    /// Fills one more slot with the spell. With no slot for it, a wizard still writes it in the book.
    pub fn choose_spell(&mut self, casting: &Casting<'a>, spell: &'a Spell) -> Result<(), String> {
        self.spell_ban(casting.class, spell).map_or(Ok(()), Err)?;
        match (self.index_of_spell(casting.class, spell), self.why_no_spell_slot(casting, spell)) {
            (Some(place), None) => self.spells[place].prepared += 1,
            (Some(_), Some(lack)) => return Err(lack),
            (None, Some(lack)) if casting.magic == Magic::Priest => return Err(lack),
            (None, lack) => self.add_spell(casting, spell, lack.is_none().into())?,
        }
        Ok(())
    }

    fn add_spell(&mut self, casting: &Casting<'a>, spell: &'a Spell, prepared: i32) -> Result<(), String> {
        if let Some(most) = self.scores.intelligence().spells_per_level
            && casting.magic == Magic::Wizard
            && self.spells_at(casting, spell.level).count() >= most as usize
        {
            return Err(format!("This Intelligence can learn {most} spells of a level at most."));
        }
        self.spells.push(ChosenSpell { class: casting.class, spell, prepared });
        Ok(())
    }

    /// Frees one slot of the spell. A wizard's then stays in the book until it is released once more.
    pub fn release_spell(&mut self, class: &Class, spell: &Spell) -> Result<(), String> {
        let place =
            self.index_of_spell(class, spell).ok_or_else(|| format!("{} is not selected.", spell.name()))?;
        let fewest = if spell.magic == Magic::Wizard { 0 } else { 1 };
        if self.spells[place].prepared > fewest {
            self.spells[place].prepared -= 1;
        } else {
            self.spells.remove(place);
        }
        Ok(())
    }

    /// Keeps as many previous spells as the present classes and scores allow.
    pub fn rechoose_spells(&mut self, previous: &[ChosenSpell<'a>]) {
        for casting in self.castings() {
            for &ChosenSpell { class, spell, prepared } in previous {
                let fits = ptr::eq(class, casting.class)
                    && spell.magic == casting.magic
                    && casting.slots_at(spell.level) > 0;
                if fits && prepared == 0 {
                    self.add_spell(&casting, spell, 0).ok();
                } else if fits {
                    for _ in 0..prepared {
                        self.choose_spell(&casting, spell).ok();
                    }
                }
            }
        }
    }
}

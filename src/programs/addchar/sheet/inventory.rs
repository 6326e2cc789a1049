//! Equipment, spells and psionic powers, to the sheet and back.

use super::layout::{Rows, row};
use crate::Error;
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::data::{Field, Magic, Power, Record};
use crate::programs::addchar::rules::character::{Character, ChosenSpell, Possession};
use crate::programs::addchar::rules::magic::caster_name;
use crate::programs::addchar::rules::{joined, with_count};
use crate::programs::addchar::terms::{Amount, MAX_ITEM_COUNT, fold};

const WORN: &str = "worn";
const POUNDS: &str = " lb";
const THAC0: &str = "THAC0 ";
const BOOK: &str = "book";

fn possession(character: &Character, held: &Possession) -> (String, String) {
    let Some(gear) = held.gear else { return row(&held.name, &held.remark) };
    let mut parts = vec![held.count.to_string(), format!("{}{POUNDS}", gear.weight.times(held.count))];
    if character.worn().iter().any(|&worn| std::ptr::eq(worn, gear)) {
        parts.push(WORN.into());
    }
    // The other weapons have their figures among the proficiencies.
    let is_unlisted =
        |weapon: &&_| !character.known_weapons().iter().any(|&known| std::ptr::eq(known, *weapon));
    let weapon = character.setting.weapon(gear.name()).filter(is_unlisted);
    if let Some(attack) = weapon.and_then(|weapon| character.attack(weapon)) {
        parts.push(format!("{THAC0}{} for {}", attack.roll.thac0, damage_text(attack.roll.damage)));
    }
    parts.extend((!held.remark.is_empty()).then(|| held.remark.clone()));
    row(&held.name, parts.join(", "))
}

pub fn equipment(character: &Character) -> Rows {
    character.possessions.iter().map(|held| possession(character, held)).collect()
}

/// Whether a part of a line of equipment is derived, and so is ignored when it is read.
fn is_derived(part: &str) -> bool {
    let part = fold(part);
    part == WORN
        || part.strip_suffix(POUNDS).and_then(Amount::parse).is_some()
        || (part.starts_with(&THAC0.to_lowercase()) && part.contains(" for "))
}

/// An item that is not in GEARLIST.TXT is kept as it is written.
pub fn read_possession(character: &mut Character, name: &Field, value: &Field) -> Result<(), Error> {
    let Some(gear) = character.setting.item(&name.text) else {
        character.possessions.push(Possession::unpriced(&name.text, &value.text));
        return Ok(());
    };
    if character.count_of(gear) > 0 {
        return Err(name.error(format!("{} is given twice", gear.name())));
    }
    let (first, rest) = value.split_once(&[',']).unwrap_or((value.clone(), value.with_text("")));
    let (count, rest) = match first.text.parse::<i64>() {
        Ok(_) => (first.number("a count", 1..=MAX_ITEM_COUNT)?, rest),
        Err(_) => (1, value.clone()),
    };
    let own: Vec<&str> = rest.text.split(',').filter(|part| !is_derived(part)).collect();
    character.possessions.push(Possession::bought(gear, count, own.join(",").trim()));
    Ok(())
}

/// A row for each spell level, and one for the rest of a wizard's book.
pub fn spells(character: &Character) -> Rows {
    let mut rows = Rows::new();
    for class in character.classes() {
        for magic in Magic::ALL {
            let caster = caster_name(class, magic);
            let (prepared, unprepared): (Vec<_>, Vec<_>) =
                character.spells_of(class, magic).into_iter().partition(|chosen| chosen.prepared > 0);
            let list = |spells: &[ChosenSpell]| {
                joined(spells.iter().map(|one| with_count(one.spell.name(), one.prepared)), ", ")
            };
            for level in prepared.chunk_by(|one, other| one.spell.level == other.spell.level) {
                rows.push(row(&format!("{caster} {}", level[0].spell.level), list(level)));
            }
            if !unprepared.is_empty() {
                rows.push(row(&format!("{caster} {BOOK}"), list(&unprepared)));
            }
        }
    }
    rows
}

/// The level in the row's name is not read: each spell has its own.
pub fn read_spells(character: &mut Character, name: &Field, list: &Field) -> Result<(), Error> {
    let (caster, last) = name.last_word();
    let mut casters = Vec::new();
    for class in character.classes() {
        let tables = Magic::ALL.into_iter().zip([&class.spells.wizard, &class.spells.priest]);
        casters.extend(tables.filter(|(_, table)| !table.is_empty()).map(|(magic, _)| (class, magic)));
    }
    let found = casters.into_iter().find(|&(class, magic)| caster.is(&caster_name(class, magic)));
    let (class, magic) =
        found.ok_or_else(|| name.expected(&format!("a class with spells, and a level or \"{BOOK}\"")))?;
    for entry in list.list() {
        let (name, count) = entry.counted()?;
        let spell = name.record(&format!("a {} spell", magic.name()), character.setting.spells(magic))?;
        let prepared = if last.is(BOOK) { 0 } else { count };
        match character.index_of_spell(class, spell).map(|index| &mut character.spells[index]) {
            Some(chosen) => chosen.prepared = (chosen.prepared + prepared).min(MAX_ITEM_COUNT),
            None => character.spells.push(ChosenSpell { class, spell, prepared }),
        }
    }
    Ok(())
}

/// `score 12, cost 7 + 4/round`.
pub fn power_figures(character: &Character, power: &Power) -> String {
    let score = character.power_score(power).map(|score| format!("score {score}, ")).unwrap_or_default();
    let upkeep = power.upkeep.as_ref().map(|upkeep| format!(" + {upkeep}")).unwrap_or_default();
    format!("{score}cost {}{upkeep}", power.cost)
}

pub fn powers(character: &Character) -> Rows {
    let of_power = |power: &Power| {
        row(power.name(), format!("{}, {}", power.rank.name(), power_figures(character, power)))
    };
    character.sorted_powers().into_iter().map(of_power).collect()
}

pub fn read_power(character: &mut Character, name: &Field) -> Result<(), Error> {
    let power = name.record("a psionic power", &character.setting.powers)?;
    if character.has_power(power) {
        return Err(name.error(format!("{} is given twice", power.name())));
    }
    character.powers.push(power);
    Ok(())
}

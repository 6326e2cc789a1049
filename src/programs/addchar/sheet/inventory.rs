//! Equipment, spells and psionic powers, to the sheet and back.

use super::layout::{Rows, note, row};
use crate::Error;
use crate::programs::addchar::data::gear::Kind;
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::data::{Field, Magic, Power, Record, Setting};
use crate::programs::addchar::rules::armor::Outfit;
use crate::programs::addchar::rules::character::{Character, ChosenSpell};
use crate::programs::addchar::rules::combat::Attack;
use crate::programs::addchar::rules::magic::caster_name;
use crate::programs::addchar::rules::possession::{Possession, parse_plus};
use crate::programs::addchar::rules::{joined, with_count};
use crate::programs::addchar::terms::{Amount, MAX_ITEM_COUNT, fold, same};

const WORN: &str = "worn";
const THAC0: &str = "THAC0 ";
const BOOK: &str = "book";
/// What a line says of an item that changes fewer figures than its name suggests.
const NO_EFFECT: &str = "no effect on any figure";
const ONLY_WEIGHT: &str = "no effect but its weight";

fn possession<'a>(
    character: &Character<'a>,
    outfit: &Outfit<'_, 'a>,
    held: &Possession<'a>,
) -> (String, String) {
    let mut parts = Vec::new();
    if held.is_known() {
        parts.push(held.count.to_string());
    }
    parts.extend(held.gear.map(|_| format!("{} lb", held.weight())));
    let is_worn = outfit.includes(held);
    parts.extend(is_worn.then(|| WORN.into()));
    // Weapons that are known have their figures among the proficiencies.
    let is_listed = |attack: &Attack| {
        character.known_weapons().into_iter().any(|known| std::ptr::eq(known, attack.weapon))
            && character.attack(attack.weapon).is_some_and(|best| best.plus == held.plus)
    };
    if let Some(Attack { roll, .. }) = character.attack_with(held).filter(|attack| !is_listed(attack)) {
        parts.push(format!("{THAC0}{} for {}", roll.thac0, damage_text(roll.damage)));
    }
    parts.extend((!held.remark.is_empty()).then(|| held.remark.clone()));
    let is_idle = match held.kind() {
        Kind::Protection => !is_worn,
        Kind::Other => held.plus != 0 || held.gear.is_none(),
        Kind::Armor | Kind::Shield | Kind::Weapon => false,
    };
    if is_idle {
        parts.push(if held.weight().0 > 0 { ONLY_WEIGHT } else { NO_EFFECT }.into());
    }
    row(&held.title(), parts.join(", "))
}

pub fn equipment(character: &Character) -> Rows {
    let outfit = character.outfit();
    character.possessions.iter().map(|held| possession(character, &outfit, held)).collect()
}

fn is_mark(part: &str) -> bool {
    same(part, NO_EFFECT) || same(part, ONLY_WEIGHT)
}

/// Whether a line of equipment already says that the item has no effect.
pub fn is_marked(value: &str) -> bool {
    value.split(',').any(is_mark)
}

/// Whether a part of a line of equipment is derived, and so is ignored when it is read.
fn is_derived(held: &Possession, part: &str) -> bool {
    let part = fold(part);
    let is_attack = part.starts_with(&THAC0.to_lowercase()) && part.contains(" for ");
    is_mark(&part)
        || (held.is_known() && (part == WORN || is_attack))
        || (held.gear.is_some() && Amount::parse_pounds(&part).is_some())
}

/// Whether a line of equipment has a count of 0.
pub fn is_used_up(setting: &Setting, name: &Field, value: &Field) -> bool {
    let count = value.text.split(',').next().unwrap_or_default();
    count.split_whitespace().next() == Some("0")
        && Amount::parse_pounds(count).is_none()
        && Possession::named(setting, &name.text).is_known()
}

/// An item that the data does not know is kept as it is written. One with a count of 0 moves to the notes.
pub fn read_possession(character: &mut Character, name: &Field, value: &Field) {
    let mut held = Possession::named(character.setting, &name.text);
    if is_used_up(character.setting, name, value) {
        let own = joined(value.text.split(',').filter(|part| !is_derived(&held, part)), ",");
        character.notes.push(note(&name.text, &own));
        return;
    }
    // What follows the name is written after the colon, so it is read as it will be there.
    let after_name = std::mem::take(&mut held.remark);
    let in_name = after_name.split(',').filter(|_| !after_name.is_empty());
    let (mut own, mut own_in_name) = (Vec::new(), Vec::new());
    for part in in_name {
        match parse_plus(part) {
            Some(plus) if held.is_known() && held.plus == 0 => held.plus = plus,
            _ if is_derived(&held, part) => {}
            _ => own_in_name.push(part),
        }
    }
    for (index, part) in value.text.split(',').enumerate() {
        let count =
            part.trim().parse().ok().filter(|count| index == 0 && (1..=MAX_ITEM_COUNT).contains(count));
        match (parse_plus(part), count) {
            (Some(plus), _) if held.is_known() && held.plus == 0 => held.plus = plus,
            (None, Some(count)) if held.is_known() => held.count = count,
            _ if is_derived(&held, part) => {}
            _ => own.push(part),
        }
    }
    let remarks = [own_in_name, own].map(|parts| parts.join(",").trim().to_owned());
    held.remark = joined(remarks.iter().filter(|remark| !remark.is_empty()), ", ");
    held.paid = held.count;
    character.possessions.push(held);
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

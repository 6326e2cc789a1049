//! Buys the gear that suits a character's class and money.

use super::training::is_oversized;
use super::weighted::{draw, roll_percent};
use crate::pc::Random;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::data::{Magic, Record, Weapon};
use crate::programs::addchar::rules::character::{Character, Possession};
use crate::programs::addchar::rules::equipment::allows;
use crate::programs::addchar::rules::grants::Source;
use crate::programs::addchar::terms::Amount;

const MAX_WEAPONS: usize = 3;
const MAX_PERCENT_ON_ARMOR: i32 = 80;
/// Each point of armor class multiplies the weight of an affordable armor by this.
const ARMOR_POINT_FACTOR: f64 = 4.0;

/// Buys until there are `count`, or the money runs out.
fn stock<'a>(character: &mut Character<'a>, gear: &'a Gear, count: i32) {
    while character.count_of(gear) < count && character.acquire(gear, true).is_ok() {}
}

fn buy_weapon<'a>(character: &mut Character<'a>, gear: &'a Gear) {
    if character.count_of(gear) > 0 || character.acquire(gear, true).is_err() {
        return;
    }
    for (name, count) in &gear.with {
        if let Some(ammunition) = character.setting.item(name) {
            stock(character, ammunition, character.count_of(ammunition) + count);
        }
    }
}

/// Whether it leaves some money for the rest, and hinders none of the classes.
fn suits(character: &Character, gear: &Gear) -> bool {
    let is_affordable =
        gear.price.times(100) <= character.purse().unwrap_or_default().times(MAX_PERCENT_ON_ARMOR);
    let stops_spells =
        gear.kind == Kind::Armor && character.castings().iter().any(|one| one.magic == Magic::Wizard);
    let keeps_skills = |source: &Source| {
        let light = source.grants.last(|grants| &grants.skill_armor);
        gear.kind != Kind::Armor || light.is_none_or(|light| light.includes(gear.name()))
    };
    is_affordable
        && !stops_spells
        && character.sources().iter().all(|source| allows(&source.grants, gear) && keeps_skills(source))
}

fn buy_worn(character: &mut Character, kind: Kind, random: &mut Random) {
    if character.worn().iter().any(|worn| worn.kind == kind) {
        return;
    }
    let odds = character.odds();
    let weight = |gear: &&Gear| {
        let points = gear.armor_class.map_or(0, |class| 10 - class);
        (0..points).fold(odds.factor(|odds| &odds.gear, gear.name()), |weight, _| weight * ARMOR_POINT_FACTOR)
    };
    let mut choices = character.setting.gear.clone();
    choices.retain(|gear| gear.kind == kind && weight(gear) > 0.0 && suits(character, gear));
    if let Some(gear) = draw(&choices, weight, random) {
        stock(character, gear, 1);
    }
}

/// Buys what is lacking, in the order of need. With `is_given`, essential items are added for free.
pub fn equip(character: &mut Character, is_given: bool, random: &mut Random) {
    let (setting, odds) = (character.setting, character.odds());
    let first_member = |entry| setting.members(entry).first().copied();
    let known: Vec<&Weapon> =
        character.known_weapons().into_iter().filter_map(first_member).take(MAX_WEAPONS).collect();
    let weapons: Vec<&Gear> = known.iter().filter_map(|weapon| setting.item(weapon.name())).collect();
    if let Some(&first) = weapons.first() {
        buy_weapon(character, first);
        if is_given && character.count_of(first) == 0 {
            character.receive(first, false);
        }
    }
    for class in character.classes() {
        for (name, count) in setting.odds.of_both(character.race, &[class]).list(|odds| &odds.needs) {
            let Some(gear) = setting.item(name) else { continue };
            while is_given && character.count_of(gear) < *count {
                character.receive(gear, false);
            }
            stock(character, gear, *count);
        }
    }
    buy_worn(character, Kind::Armor, random);
    let has_free_hand = known.first().is_none_or(|weapon| !is_oversized(weapon, character, 1));
    if has_free_hand && roll_percent(*odds.last(|odds| &odds.shield_percent).unwrap_or(&0), random) {
        buy_worn(character, Kind::Shield, random);
    }
    for &weapon in &weapons {
        buy_weapon(character, weapon);
    }
    // A weapon without a price cannot be bought.
    for weapon in known.iter().filter(|weapon| is_given && setting.item(weapon.name()).is_none()) {
        character.possessions.push(Possession::unpriced(weapon.name(), ""));
    }
    for (name, count) in odds.list(|odds| &odds.pack) {
        if let Some(gear) = setting.item(name) {
            stock(character, gear, *count);
        }
    }
}

/// Equips an NPC from the starting money and the wealth of its level, then takes away most of the money that is left.
pub fn equip_from_wealth(character: &mut Character, random: &mut Random) {
    let (start, level) = (character.purse().unwrap_or_default(), character.highest_level());
    let wealth = character.odds().last(|odds| &odds.wealth).map_or(0, |wealth| wealth.at(level));
    character.set_purse(Amount(start.0 + Amount::whole(wealth.into()).0));
    equip(character, true, random);
    character.set_purse(character.purse().unwrap_or_default().min(start.times(level)).rounded_down());
}

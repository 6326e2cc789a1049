//! Buys the gear that suits a character's class, money and Strength.

use super::magic_items::{self, MagicItems};
use super::training::is_oversized;
use super::weighted::{draw, roll_percent};
use crate::pc::Random;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::data::{Magic, Record, Weapon};
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::rules::equipment::allows;
use crate::programs::addchar::rules::grants::Source;
use crate::programs::addchar::rules::possession::Possession;
use crate::programs::addchar::terms::Amount;

const MAX_WEAPONS: usize = 3;
const MAX_PERCENT_ON_ARMOR: i32 = 80;
/// Each point of armor class multiplies the weight of an affordable armor by this.
const ARMOR_POINT_FACTOR: f64 = 4.0;
/// What armor and shield leave for a second weapon and food.
const RESERVE_POUNDS: i64 = 6;

/// Buys until there are `count`, or the money runs out, or the load would exceed `limit`.
fn stock<'a>(character: &mut Character<'a>, gear: &'a Gear, count: i32, limit: Encumbrance) {
    while character.count_of(gear) < count
        && gear.weight <= character.room_within(limit)
        && character.acquire(gear, true).is_ok()
    {}
}

/// A weapon and its ammunition, piece by piece.
fn with_ammunition<'a>(character: &Character<'a>, weapon: &'a Gear) -> Vec<&'a Gear> {
    let mut pieces = vec![weapon];
    for (name, count) in &weapon.with {
        pieces.extend(character.setting.item(name).into_iter().cycle().take(*count as usize));
    }
    pieces
}

/// Buys the weapon with all its ammunition, or nothing.
fn buy_weapon<'a>(character: &mut Character<'a>, weapon: &'a Gear, limit: Encumbrance) {
    let pieces = with_ammunition(character, weapon);
    let total = |amount: fn(&Gear) -> Amount| Amount(pieces.iter().map(|gear| amount(gear).0).sum());
    let fits = total(|gear| gear.price) <= character.purse().unwrap_or_default()
        && total(|gear| gear.weight) <= character.room_within(limit);
    if fits && character.count_of(weapon) == 0 && character.gear_ban(weapon).is_none() {
        for gear in pieces {
            character.acquire(gear, true).ok();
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

fn buy_worn(character: &mut Character, kind: Kind, plus: i32, limit: Encumbrance, random: &mut Random) {
    if character.possessions.iter().any(|held| held.kind() == kind) {
        return;
    }
    let odds = character.odds();
    let weight = |gear: &&Gear| {
        let points = gear.armor_class.map_or(0, |class| 10 - class);
        (0..points).fold(odds.factor(|odds| &odds.gear, gear.name()), |weight, _| weight * ARMOR_POINT_FACTOR)
    };
    let is_weightless = kind == Kind::Armor && plus > 0;
    let room = if is_weightless { character.spare_strength() } else { character.room_within(limit) };
    let room = Amount(room.0 - Amount::whole(RESERVE_POUNDS).0);
    let mut choices = character.setting.gear.clone();
    choices.retain(|gear| {
        gear.kind == kind && gear.weight <= room && weight(gear) > 0.0 && suits(character, gear)
    });
    if let Some(gear) = draw(&choices, weight, random)
        && character.acquire(gear, true).is_ok()
    {
        character.enchant(gear, plus);
    }
}

/// The first weapon and the tools of the trade.
fn get_essentials<'a>(character: &mut Character<'a>, weapon: Option<&'a Gear>, is_given: bool) {
    let setting = character.setting;
    if let Some(weapon) = weapon {
        buy_weapon(character, weapon, Encumbrance::Severe);
        if is_given && character.count_of(weapon) == 0 {
            for gear in with_ammunition(character, weapon) {
                character.receive(gear, false);
            }
        }
    }
    for class in character.classes() {
        for (name, count) in setting.odds.of_both(character.race, &[class]).list(|odds| &odds.needs) {
            let Some(gear) = setting.item(name) else { continue };
            while is_given && character.count_of(gear) < *count {
                character.receive(gear, false);
            }
            stock(character, gear, *count, Encumbrance::Severe);
        }
    }
}

/// Buys what is lacking, in the order of need. With `is_given`, essential items are added for free.
fn equip(character: &mut Character, is_given: bool, magic: MagicItems, random: &mut Random) {
    let (setting, odds) = (character.setting, character.odds());
    let first_member = |entry| setting.members(entry).first().copied();
    let known: Vec<&Weapon> =
        character.known_weapons().into_iter().filter_map(first_member).take(MAX_WEAPONS).collect();
    let weapons: Vec<&Gear> = known.iter().filter_map(|weapon| setting.item(weapon.name())).collect();
    get_essentials(character, weapons.first().copied(), is_given);

    let accepts_load = odds.last(|odds| &odds.accepts_light_load) == Some(&true);
    let most = if accepts_load { Encumbrance::Light } else { Encumbrance::Unencumbered };
    buy_worn(character, Kind::Armor, magic.armor, most, random);
    let has_free_hand = known.first().is_none_or(|weapon| !is_oversized(weapon, character, 1));
    if has_free_hand && roll_percent(*odds.last(|odds| &odds.shield_percent).unwrap_or(&0), random) {
        buy_worn(character, Kind::Shield, magic.shield, most, random);
    }
    // Only armor is worth being slowed for.
    let has_room = character.room_within(Encumbrance::Unencumbered) >= Amount::whole(RESERVE_POUNDS);
    let limit = if has_room || character.armor().is_none() { Encumbrance::Unencumbered } else { most };
    for &weapon in &weapons {
        buy_weapon(character, weapon, limit);
    }
    // A weapon without a price cannot be bought.
    for weapon in known.iter().filter(|weapon| is_given && setting.item(weapon.name()).is_none()) {
        character.possessions.push(Possession::named(setting, weapon.name()));
    }
    for (name, count) in odds.list(|odds| &odds.pack) {
        if let Some(gear) = setting.item(name) {
            stock(character, gear, *count, limit);
        }
    }
}

/// Buys what the classes usually carry, as far as money and Strength go.
pub fn buy_usual_kit(character: &mut Character, random: &mut Random) {
    equip(character, false, MagicItems::default(), random);
}

/// Equips an NPC from the starting money and the wealth of its level, then takes away most of the money that is left.
pub fn equip_from_wealth(character: &mut Character, random: &mut Random) {
    let (start, level) = (character.purse().unwrap_or_default(), character.highest_level());
    let wealth = character.odds().last(|odds| &odds.wealth).map_or(0, |wealth| wealth.at(level));
    character.set_purse(Amount(start.0 + Amount::whole(wealth.into()).0));
    let magic = MagicItems::roll(character, random);
    equip(character, true, magic, random);
    magic_items::give_weapons_and_protection(character, magic, random);
    character.set_purse(character.purse().unwrap_or_default().min(start.times(level)).rounded_down());
}

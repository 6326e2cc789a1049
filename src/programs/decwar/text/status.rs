//! STATUS, DAMAGES and the informative prompt.

use super::{Output, SYNTAX_ERROR, Style, device_names, ship_name};
use crate::programs::decwar::rules::{Condition, Device, ENERGY_PER_STRENGTH, LOW_ENERGY, Ship, ShipId};
use crate::programs::decwar::words::Word;

pub const WEAK_SHIELDS: i32 = 100;
pub const HEAVY_DAMAGE: i32 = 20_000;

#[derive(Clone, Copy)]
enum Item {
    Stardate,
    Condition,
    Location,
    Torpedoes,
    Energy,
    Damage,
    Shields,
    Radio,
}

const ITEMS: [(&str, Item); 7] = [
    ("CONDITION", Item::Condition),
    ("LOCATION", Item::Location),
    ("TORPEDOES", Item::Torpedoes),
    ("ENERGY", Item::Energy),
    ("DAMAGE", Item::Damage),
    ("SHIELDS", Item::Shields),
    ("RADIO", Item::Radio),
];

/// The item's three labels, and its value.
fn describe(style: &Style, ship: &Ship, item: Item) -> ([&'static str; 3], String) {
    let width = style.pick([4, 4, 0]);
    match item {
        Item::Stardate => (["Stardate", "SDate", "SD"], format!("{:width$}", ship.score.turns)),
        Item::Condition => {
            let colour = match ship.condition {
                Condition::Green => "Green",
                Condition::Yellow => "Yellow",
                Condition::Red => "Red",
            };
            let docked = if ship.is_docked { style.pick(["Docked+", "Docked+", "D+"]) } else { "" };
            (["Condition", "Cond", ""], format!("{docked}{}", style.pick([colour, colour, &colour[..1]])))
        }
        Item::Location => (["Location", "Loc", ""], format!("{}-{}", ship.at.v, ship.at.h)),
        Item::Torpedoes => (["Torpedoes", "Torps", "T"], format!("{:width$}", ship.torpedoes)),
        Item::Energy => (["Energy left", "Ener", "E"], style.tenths(ship.energy, width)),
        Item::Damage => (["Damage", "Dam", "D"], style.tenths(ship.damage, width)),
        Item::Shields => {
            let energy = format!(" {} units", style.tenths(ship.shields * ENERGY_PER_STRENGTH, width));
            let strength = style.shields(ship.shields, ship.shields_up, width);
            (["Shields", "Shlds", "SH"], strength + style.unless_short(&energy))
        }
        Item::Radio => {
            let switch = if ship.radio_on { "On" } else { "Off" };
            (["Radio", "Radio", "R"], if ship.is_out(Device::Radio) { "damaged" } else { switch }.into())
        }
    }
}

pub fn status(output: &mut Output, style: &Style, ship: &Ship, words: &[Word]) {
    let items: Vec<Option<Item>> = match words {
        [] => [Item::Stardate].into_iter().chain(ITEMS.map(|(_, item)| item)).map(Some).collect(),
        _ => words.iter().map(|word| word.among(&ITEMS)).collect(),
    };
    output.gap();
    for item in items {
        let Some((labels, value)) = item.map(|item| describe(style, ship, item)) else {
            output.line(SYNTAX_ERROR);
            continue;
        };
        let (label, width, end) = (style.pick(labels), style.pick([16, 7, 0]), style.pick(["\n", "\n", " "]));
        output.put(&format!("{label:width$}{value}{end}"));
    }
    output.finish_line();
}

/// The devices whose code the word begins, or failing that whose name.
fn devices_named(word: &Word) -> Vec<Device> {
    let matching = |is_named: &dyn Fn([&str; 3]) -> bool| {
        Device::ALL.into_iter().filter(|&device| is_named(device_names(device))).collect::<Vec<_>>()
    };
    let by_code = matching(&|[.., code]| word.is(code));
    if by_code.is_empty() { matching(&|names| names.iter().any(|name| word.is(name))) } else { by_code }
}

pub fn damages(output: &mut Output, style: &Style, me: ShipId, ship: &Ship, words: &[Word]) {
    output.gap();
    if ship.worst_device_damage() == 0 {
        return output.line("All devices functional.");
    }
    let width = style.pick([18, 9, 4]);
    let mut devices: Vec<Device> = words.iter().flat_map(devices_named).collect();
    if words.is_empty() {
        devices.extend(Device::ALL.into_iter().filter(|&device| ship.is_damaged(device)));
        if style.is_long() {
            output.line(&format!("Damage Report for {}\n", ship_name(me)));
        }
        output.put(style.unless_short(&format!("{:width$} Damage\n\n", "Device")));
    }
    for device in devices {
        let (name, damage) = (style.pick(device_names(device)), style.tenths(ship.damage_to(device), 4));
        output.line(&format!("{name:width$}{damage}{}", style.long_or(" units", "")));
    }
}

pub fn informative_prompt(ship: &Ship) -> String {
    let reserves = format!("{}L", ship.life_reserve);
    let flags = [
        (ship.is_out(Device::LifeSupport), reserves.as_str()),
        (!ship.shields_up || ship.shields < WEAK_SHIELDS, "S"),
        (ship.damage > HEAVY_DAMAGE, "D"),
        (ship.energy < LOW_ENERGY, "E"),
        (true, "> "),
    ];
    flags.into_iter().filter(|(applies, _)| *applies).map(|(_, flag)| flag).collect()
}

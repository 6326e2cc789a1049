//! STATUS, DAMAGES and the informative prompt.

use super::{Output, SYNTAX_ERROR, Style, device_names, ship_name};
use crate::programs::decwar::rules::{Condition, Device, ENERGY_PER_STRENGTH, LOW_ENERGY, Ship, ShipId};
use crate::programs::decwar::words::Word;

pub const WEAK_SHIELDS: i32 = 100;
pub const HEAVY_DAMAGE: i32 = 20_000;

/// Each item's long, medium and short label, and its value.
fn items(style: &Style, ship: &Ship) -> [([&'static str; 3], String); 8] {
    let width = style.pick([4, 4, 0]);
    let colour = match ship.condition {
        Condition::Green => "Green",
        Condition::Yellow => "Yellow",
        Condition::Red => "Red",
    };
    let docked = if ship.is_docked { style.pick(["Docked+", "Docked+", "D+"]) } else { "" };
    let shields = style.shields(ship.shields, ship.shields_up, width);
    let shield_energy = format!(" {} units", style.tenths(ship.shields * ENERGY_PER_STRENGTH, width));
    let switch = if ship.radio_on { "On" } else { "Off" };
    [
        (["Stardate", "SDate", "SD"], format!("{:width$}", ship.score.turns)),
        (["Condition", "Cond", ""], format!("{docked}{}", style.pick([colour, colour, &colour[..1]]))),
        (["Location", "Loc", ""], format!("{}-{}", ship.at.v, ship.at.h)),
        (["Torpedoes", "Torps", "T"], format!("{:width$}", ship.torpedoes)),
        (["Energy left", "Ener", "E"], style.tenths(ship.energy, width)),
        (["Damage", "Dam", "D"], style.tenths(ship.damage, width)),
        (["Shields", "Shlds", "SH"], shields + style.unless_short(&shield_energy)),
        (["Radio", "Radio", "R"], if ship.is_out(Device::Radio) { "damaged" } else { switch }.into()),
    ]
}

pub fn status(output: &mut Output, style: &Style, ship: &Ship, words: &[Word]) {
    let items = items(style, ship);
    // Any item but the stardate can be asked for by its long label.
    let named = |word: &Word| items[1..].iter().find(|([label, ..], _)| word.is(label));
    let wanted: Vec<_> =
        if words.is_empty() { items.iter().map(Some).collect() } else { words.iter().map(named).collect() };
    output.gap();
    for item in wanted {
        let Some((labels, value)) = item else {
            output.line(SYNTAX_ERROR);
            continue;
        };
        let (width, end) = (style.pick([16, 7, 0]), style.pick(["\n", "\n", " "]));
        output.put(&format!("{:width$}{value}{end}", style.pick(*labels)));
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

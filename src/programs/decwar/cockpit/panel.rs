//! The instrument panel: what SRSCAN WARNING, STATUS, DAMAGES and TARGETS would print at this moment.
//!
//! Drawing has no side effects. Unlike a typed SCAN, it does not make bases and planets known to the side.

use super::screen::{BAR, DIALOGUE_WIDTH, TEXT, colour};
use crate::hardware::video::COLUMNS;
use crate::pc::Canvas;
use crate::pc::Colour::*;
use crate::programs::decwar::rules::{
    Condition, Contact, Device, GALAXY_SIZE, LOW_ENERGY, Object, RANGE, Sector, Ship, ShipId, Sighting, War,
};
use crate::programs::decwar::text::scan::{SHORT_RANGE, guns_near, symbol_at};
use crate::programs::decwar::text::status::{HEAVY_DAMAGE, WEAK_SHIELDS};
use crate::programs::decwar::text::{Style, device_names, object_names, plural, ship_name};

/// A bar of row numbers separates the panel from the dialogue.
const EDGE: usize = DIALOGUE_WIDTH;
const SCAN_LEFT: usize = EDGE + 2;
const LEFT: usize = SCAN_LEFT + 1;
const SHIP_ROW: usize = 2 * SHORT_RANGE as usize + 2;
const TARGETS_ROW: usize = SHIP_ROW + 4;
const SECOND_COLUMN: usize = LEFT + 16;
const LABEL: u8 = Cyan.on(Black);

pub fn draw(canvas: &mut Canvas, height: usize, war: &War, me: ShipId) {
    canvas.fill(0, EDGE, height, SCAN_LEFT - EDGE, ' ', BAR);
    for row in [0, SHIP_ROW, TARGETS_ROW] {
        canvas.fill(row, EDGE, 1, COLUMNS - EDGE, ' ', BAR);
    }
    draw_scan(canvas, war, me);
    draw_heading(canvas, me, &war[me]);
    draw_status(canvas, &war[me]);
    draw_targets(canvas, height, war, me);
}

fn draw_scan(canvas: &mut Canvas, war: &War, me: ShipId) {
    let (middle, guns) = (war[me].at, guns_near(war, me));
    let is_inside = |coordinate: i32| (1..=GALAXY_SIZE).contains(&coordinate);
    let columns = (SCAN_LEFT..).step_by(2).zip(middle.h - SHORT_RANGE..=middle.h + SHORT_RANGE);
    let columns: Vec<(usize, i32)> = columns.filter(|&(_, h)| is_inside(h)).collect();
    for &(column, h) in columns.iter().filter(|(_, h)| (h - middle.h) % 2 == 0) {
        canvas.text(0, column, &format!("{h:2}"), BAR);
    }
    let rows = (1..).zip((middle.v - SHORT_RANGE..=middle.v + SHORT_RANGE).rev());
    for (row, v) in rows.filter(|&(_, v)| is_inside(v)) {
        canvas.text(row, EDGE, &format!("{v:2}"), BAR);
        for &(column, h) in &columns {
            let at = Sector::new(v, h);
            let symbol = symbol_at(war, me, at, &guns);
            let attribute = match war.seen_at(at) {
                Some(Object::Ship(id)) if id == me => Black.on(LightGrey),
                Some(object) => colour(object).on(Black),
                None if symbol == "." => DarkGrey.on(Black),
                None => Red.on(Black),
            };
            canvas.text(row, column + 2 - symbol.len(), symbol, attribute);
        }
    }
}

fn draw_heading(canvas: &mut Canvas, me: ShipId, ship: &Ship) {
    canvas.text(SHIP_ROW, LEFT, &format!("{} {}-{}", ship_name(me), ship.at.v, ship.at.h), BAR);
    let (alert, attribute) = match ship.condition {
        Condition::Green => ("Green", Black.on(Green)),
        Condition::Yellow => ("Yellow", Yellow.on(Brown)),
        Condition::Red => ("Red", White.on(Red)),
    };
    let condition = format!("{}{alert}", if ship.is_docked { "Docked+" } else { "" });
    canvas.text(SHIP_ROW, SECOND_COLUMN, &format!("{condition:^13}"), attribute);
}

fn draw_status(canvas: &mut Canvas, ship: &Ship) {
    let style = Style::default();
    let are_shields_poor = !ship.shields_up || ship.shields < WEAK_SHIELDS;
    let figures = [
        (1, LEFT, "Energy  ", style.tenths(ship.energy, 4), ship.energy <= LOW_ENERGY),
        (2, LEFT, "Shields ", style.shields(ship.shields, ship.shields_up, 4), are_shields_poor),
        (1, SECOND_COLUMN, "Damage ", style.tenths(ship.damage, 4), ship.damage > HEAVY_DAMAGE),
        (2, SECOND_COLUMN, "Torps  ", format!("{:4}", ship.torpedoes), ship.torpedoes == 0),
    ];
    for (row, column, label, value, is_alarming) in figures {
        let column = canvas.text(SHIP_ROW + row, column, label, LABEL);
        canvas.text(SHIP_ROW + row, column, &value, (if is_alarming { LightRed } else { White }).on(Black));
    }
    let row = SHIP_ROW + 3;
    let damaged: Vec<Device> = Device::ALL.into_iter().filter(|&device| ship.is_damaged(device)).collect();
    if damaged.is_empty() {
        let column = canvas.text(row, LEFT, "Devices ", LABEL);
        let summary = if ship.radio_on { "all sound" } else { "all sound; radio off" };
        canvas.text(row, column, summary, White.on(Black));
        return;
    }
    // Two device names fit beside the label, or seven two-letter codes.
    let mut column = canvas.text(row, LEFT, if damaged.len() > 7 { "" } else { "Damaged " }, LABEL);
    for &device in &damaged {
        let name = device_names(device)[if damaged.len() > 2 { 2 } else { 1 }];
        let attribute = if ship.is_out(device) { White.on(Red) } else { Yellow.on(Black) };
        column = canvas.text(row, column, name, attribute) + 1;
    }
}

/// Lists the enemies in range. If there are none, it lists the nearest whose positions are known.
fn draw_targets(canvas: &mut Canvas, height: usize, war: &War, me: ShipId) {
    let is_enemy =
        |sighting: &Sighting| sighting.is_located && sighting.contact.object.is_enemy_of(me.side());
    let mut enemies: Vec<Sighting> = war.sightings(Some(me)).filter(is_enemy).collect();
    enemies.sort_by_key(|enemy| enemy.distance);
    let in_range = enemies.iter().filter(|enemy| enemy.distance <= RANGE).count();
    if in_range > 0 {
        enemies.truncate(in_range);
    }
    let heading = match in_range {
        0 if enemies.is_empty() => "No target in range".into(),
        0 => "No target; nearest known:".into(),
        count => format!("{count} target{} in range", plural(count as i32)),
    };
    canvas.text(TARGETS_ROW, LEFT, &heading, BAR);
    for (row, Sighting { contact, is_in_view, .. }) in (TARGETS_ROW + 1..height).zip(enemies) {
        canvas.text(row, LEFT, object_names(contact.object)[0], colour(contact.object).on(Black));
        canvas.text(row, LEFT + 11, &format!("@{:2}-{:2}", contact.at.v, contact.at.h), White.on(Black));
        if is_in_view {
            canvas.text(row, LEFT + 19, &strength(contact), TEXT);
        }
    }
}

fn strength(contact: Contact) -> String {
    let style = Style::default();
    match contact.object {
        Object::Ship(_) => style.shields(contact.strength, contact.shields_up, 4),
        Object::Planet(_) => format!("{} build{}", contact.strength, plural(contact.strength)),
        _ => format!("{}%", style.tenths(contact.strength, 4)),
    }
}

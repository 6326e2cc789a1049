//! Battle reports.

use super::{Page, Style, device_names};
use crate::programs::decwar::rules::{Blow, Fate, Hit, Object, Party, Report, Sector, ShipId, Waste};

/// A long report that has got this far goes on to a new line for its victim.
const BREAK_COLUMN: usize = 40;

pub fn write(page: &mut Page, style: &Style, me: ShipId, report: Report) {
    if style.is_long() {
        page.gap()
    } else {
        page.finish_line()
    }
    let at_place = |object, at: Sector| format!("{} {}", style.name(object), style.place(at, 0));
    let line = match report {
        Report::Hit(hit) => return write_hit(page, style, me, &hit),
        Report::Nova(at) => format!("{} {}", at_place(Object::Star, at), style.long_or("novas", "N")),
        Report::StarSurvives(at) => {
            format!("{} {}", at_place(Object::Star, at), style.long_or(" UNAFFECTED by Photon Torpedo!", "U"))
        }
        Report::Wasted { torpedo, waste, at } => {
            let how = match waste {
                Waste::Lost => style.long_or("lost", "miss"),
                Waste::Swallowed => style.long_or("swallowed by black hole", "gulp"),
                Waste::Neutralized => style.long_or("neutralized by friendly object", "neutralized"),
            };
            format!(
                "{}{torpedo} {how} {}",
                style.long_or("Weapons Officer:  Sir, torpedo ", "T"),
                style.place(at, 0)
            )
        }
        Report::BaseCalls { side, at, is_destroyed } => {
            let news = match is_destroyed {
                false => style.pick(["is under attack, sir.", "attacked", "A"]),
                true => style.pick(["has been destroyed, sir.", "dead", "D"]),
            };
            format!("{} {news}", at_place(Object::Base(side), at))
        }
        Report::RomulanAppears(at) => {
            format!("{} {}", style.long_or("Romulan detected", "~~ "), style.place(at, 0))
        }
        Report::Energy { from, amount } => {
            let [from, to] = [from, me].map(|id| style.name(Object::Ship(id)));
            let (verb, link) = style.long_or((" transfers ", "units of energy to the "), ("", ">"));
            format!("{from} {verb}{} {link} {to}", style.tenths(amount, 0))
        }
        Report::Tractor { is_on: true } => {
            style.long_or("Tractor beam activated, sir.", "Trac. Beam on").into()
        }
        Report::Tractor { is_on: false } => {
            style.long_or("Tractor beam broken, sir.", "Trac. Beam off").into()
        }
    };
    page.line(&line);
}

/// A planet's name carries its builds.
fn title(style: &Style, Party { object, strength, .. }: Party) -> String {
    match object {
        Object::Planet(_) if strength > 0 && style.is_long() => format!("{}({strength})", style.name(object)),
        Object::Planet(_) if strength > 0 => format!("{}{strength}", style.name(object)),
        _ => style.name(object).into(),
    }
}

fn strength(style: &Style, party: Party, comma: &str) -> String {
    match party.object {
        Object::Planet(_) | Object::Star => String::new(),
        _ => format!("{} {}", style.unless_short(comma), style.shields(party.strength, party.shields_up, 0)),
    }
}

fn deed(style: &Style, hit: &Hit) -> String {
    let (words, letter) = match hit.blow {
        Blow::Deflected if !style.is_short() => {
            return style.long_or("has torpedo deflected by ", "deflected T  ").into();
        }
        Blow::Phaser => ("phaser hit", 'P'),
        Blow::Torpedo | Blow::Deflected => ("torpedo hit", 'T'),
        Blow::Nova => ("hit", 'N'),
    };
    let size = match hit.to.object {
        Object::Planet(_) => String::new(),
        _ => style.tenths(hit.size, 0) + style.unless_short(" unit "),
    };
    if style.is_long() { format!("makes {size}{words} on ") } else { format!(" {size}{letter}  ") }
}

fn write_hit(page: &mut Page, style: &Style, me: ShipId, hit: &Hit) {
    let Hit { from, to, .. } = *hit;
    let comma = if from.object == Object::Romulan { "" } else { "," };
    let (firer, place) = (title(style, from), style.place(from.at, 0));
    page.put(&format!("{firer} {place}{} {}", strength(style, from, comma), deed(style, hit)));
    if style.is_long()
        && matches!(to.object, Object::Ship(_) | Object::Base(_))
        && page.column() > BREAK_COLUMN
    {
        page.gap();
    }
    let mark = match hit.fate {
        Fate::Displaced | Fate::Swallowed => style.pick(["displaced to ", "-->", ">"]),
        Fate::Stays | Fate::Destroyed => style.unless_short("@"),
    };
    page.put(&format!("{} {mark}{}", title(style, to), style.position(to.at, 0)));
    if hit.is_fatal() {
        return write_kill(page, style, hit);
    }
    page.put(&strength(style, to, ","));
    if let Some((device, damage)) = hit.critical.filter(|_| to.object == Object::Ship(me)) {
        let (device, verb) = (style.pick(device_names(device)), style.pick(["damaged", "dam", ""]));
        page.put(&format!("; {device} {verb} {}{}", style.tenths(damage, 0), style.long_or(" units", "")));
    }
    if hit.is_emergency && style.is_long() {
        page.put("  ");
        write_emergency(page, "Base shields RE-ESTABLISHED!!");
    }
    page.gap();
}

fn write_emergency(page: &mut Page, outcome: &str) {
    page.line("Critical hit on starbase, shields down!");
    page.line("Starbase attempts to re-establish shields using emergency power!");
    page.line(outcome);
}

fn write_kill(page: &mut Page, style: &Style, hit: &Hit) {
    page.put(style.long_or("\n", " "));
    if hit.is_emergency && style.is_long() {
        write_emergency(page, "Base FAILS to re-establish shields........BOOM!!");
    }
    let victim = style.name(hit.to.object);
    if hit.fate == Fate::Swallowed {
        page.line(&format!("{victim} {}", style.long_or("displaced by blast into BLACK HOLE!", "-> BH")));
    }
    page.line(&format!("{victim} DESTROYED!!"));
    page.gap();
}

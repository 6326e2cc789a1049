//! Battle reports.

use super::{Output, Style, device_names};
use crate::programs::decwar::rules::{
    Contact, Hit, HitKind, HitResult, MissKind, Object, Report, Sector, ShipId,
};

/// A long report that has got this far goes on to a new line for its victim.
const BREAK_COLUMN: usize = 40;

pub fn write(output: &mut Output, style: &Style, me: ShipId, report: Report) {
    if style.is_long() {
        output.gap()
    } else {
        output.finish_line()
    }
    let at_place = |object, at: Sector| format!("{} {}", style.name(object), style.place(at, 0));
    let line = match report {
        Report::Hit(hit) => return write_hit(output, style, me, &hit),
        Report::Nova(at) => format!("{} {}", at_place(Object::Star, at), style.long_or("novas", "N")),
        Report::StarSurvives(at) => {
            format!("{} {}", at_place(Object::Star, at), style.long_or(" UNAFFECTED by Photon Torpedo!", "U"))
        }
        Report::Missed { torpedo, kind, at } => {
            let how = match kind {
                MissKind::Lost => style.long_or("lost", "miss"),
                MissKind::Swallowed => style.long_or("swallowed by black hole", "gulp"),
                MissKind::Neutralized => style.long_or("neutralized by friendly object", "neutralized"),
            };
            let prefix = style.long_or("Weapons Officer:  Sir, torpedo ", "T");
            format!("{prefix}{torpedo} {how} {}", style.place(at, 0))
        }
        Report::BaseDistress { side, at, is_destroyed } => {
            let (dead, attacked) =
                (["has been destroyed, sir.", "dead", "D"], ["is under attack, sir.", "attacked", "A"]);
            let news = style.pick(if is_destroyed { dead } else { attacked });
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
    output.line(&line);
}

/// A planet's name carries its builds.
fn title(style: &Style, Contact { object, strength, .. }: Contact) -> String {
    match object {
        Object::Planet(_) if strength > 0 && style.is_long() => format!("{}({strength})", style.name(object)),
        Object::Planet(_) if strength > 0 => format!("{}{strength}", style.name(object)),
        _ => style.name(object).into(),
    }
}

fn strength(style: &Style, contact: Contact, comma: &str) -> String {
    if matches!(contact.object, Object::Planet(_) | Object::Star) {
        return String::new();
    }
    format!("{} {}", style.unless_short(comma), style.shields(contact.strength, contact.shields_up, 0))
}

fn hit_phrase(style: &Style, hit: &Hit) -> String {
    let (words, letter) = match hit.kind {
        HitKind::Deflected if !style.is_short() => {
            return style.long_or("has torpedo deflected by ", "deflected T  ").into();
        }
        HitKind::Phaser => ("phaser hit", 'P'),
        HitKind::Torpedo | HitKind::Deflected => ("torpedo hit", 'T'),
        HitKind::Nova => ("hit", 'N'),
    };
    let size = match hit.to.object {
        Object::Planet(_) => String::new(),
        _ => style.tenths(hit.size, 0) + style.unless_short(" unit "),
    };
    if style.is_long() { format!("makes {size}{words} on ") } else { format!(" {size}{letter}  ") }
}

fn write_hit(output: &mut Output, style: &Style, me: ShipId, hit: &Hit) {
    let Hit { from, to, .. } = *hit;
    let comma = if from.object == Object::Romulan { "" } else { "," };
    let (firer, place) = (title(style, from), style.place(from.at, 0));
    output.put(&format!("{firer} {place}{} {}", strength(style, from, comma), hit_phrase(style, hit)));
    if style.is_long()
        && matches!(to.object, Object::Ship(_) | Object::Base(_))
        && output.column() > BREAK_COLUMN
    {
        output.gap();
    }
    let mark = match hit.result {
        HitResult::Displaced | HitResult::Swallowed => style.pick(["displaced to ", "-->", ">"]),
        HitResult::Stays | HitResult::Destroyed => style.unless_short("@"),
    };
    output.put(&format!("{} {mark}{}", title(style, to), style.position(to.at, 0)));
    if hit.is_fatal() {
        return write_kill(output, style, hit);
    }
    output.put(&strength(style, to, ","));
    if let Some((device, damage)) = hit.critical.filter(|_| to.object == Object::Ship(me)) {
        let (device, verb) = (style.pick(device_names(device)), style.pick(["damaged", "dam", ""]));
        output.put(&format!("; {device} {verb} {}{}", style.tenths(damage, 0), style.long_or(" units", "")));
    }
    if hit.is_emergency && style.is_long() {
        output.put("  ");
        write_emergency(output, "Base shields RE-ESTABLISHED!!");
    }
    output.gap();
}

fn write_emergency(output: &mut Output, outcome: &str) {
    output.line("Critical hit on starbase, shields down!");
    output.line("Starbase attempts to re-establish shields using emergency power!");
    output.line(outcome);
}

fn write_kill(output: &mut Output, style: &Style, hit: &Hit) {
    output.put(style.long_or("\n", " "));
    if hit.is_emergency && style.is_long() {
        write_emergency(output, "Base FAILS to re-establish shields........BOOM!!");
    }
    let victim = style.name(hit.to.object);
    if hit.result == HitResult::Swallowed {
        output.line(&format!("{victim} {}", style.long_or("displaced by blast into BLACK HOLE!", "-> BH")));
    }
    output.line(&format!("{victim} DESTROYED!!"));
    output.gap();
}

//! A sheet for the browser and the printer, one page to a character.

use super::summary::{Attack, Caster, Power, Psionics, Summary};
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::rules::{joined, signed, with_count};
use crate::text::escape_html;

const STYLE: &str = include_str!("page.css");
const MARK: &str = r#"<meta name="generator" content="ADDCHAR page, format 1">"#;
pub const CLOSING: &str = "</body>\n</html>\n";

/// The type gets smaller as the columns get fuller: a size in points for up to this many lines.
const SIZES: [(usize, &str); 6] =
    [(54, "10"), (70, "9"), (90, "8.2"), (115, "7.4"), (150, "6.6"), (usize::MAX, "6")];
/// The characters in a line of a column, and the lines that a heading or an attack takes.
const LINE_LENGTH: usize = 58;
const HEADING_LINES: usize = 2;
const ATTACK_LINES: usize = 3;

pub fn is_page(text: &str) -> bool {
    text.contains(MARK)
}

/// An element that holds only text. All that comes from a character goes through here.
fn element(tag: &str, text: impl ToString) -> String {
    format!("<{tag}>{}</{tag}>", escape_html(&text.to_string()))
}

pub fn opening(title: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n{MARK}\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>\n{STYLE}</style>\n</head>\n<body>\n",
        element("title", title)
    )
}

/// The sections that flow in columns, with an estimate of their length.
#[derive(Default)]
struct Columns {
    html: String,
    lines: usize,
}

impl Columns {
    fn section(&mut self, heading: &str, body: &str) {
        if !body.is_empty() {
            self.html += &format!("<section>{}\n{body}</section>\n", element("h2", heading));
            self.lines += HEADING_LINES;
        }
    }

    /// Paragraphs, each with a bold lead if it has one.
    fn paragraphs(&mut self, heading: &str, paragraphs: impl IntoIterator<Item = (String, String)>) {
        let mut body = String::new();
        for (lead, text) in paragraphs.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.lines += (lead.len() + text.len()).div_ceil(LINE_LENGTH);
            let lead = if lead.is_empty() { lead } else { element("b", lead) + " " };
            body += &format!("<p>{lead}{}</p>\n", escape_html(&text));
        }
        self.section(heading, &body);
    }

    /// Names with a figure each, two to a line.
    fn figures<'f>(&mut self, heading: &str, figures: impl Iterator<Item = (&'f str, String)>) {
        let items: Vec<String> = figures
            .map(|(name, figure)| format!("<li>{}{}</li>\n", element("span", name), element("b", figure)))
            .collect();
        self.lines += items.len().div_ceil(2);
        if !items.is_empty() {
            self.section(heading, &format!("<ul>\n{}</ul>", items.concat()));
        }
    }

    fn spells(&mut self, caster: &Caster) {
        let hindrance = caster.hindrance();
        let slots =
            format!("{}, cast at level {}{hindrance}", joined(&caster.slots, "/"), caster.casting_level);
        let mut paragraphs = vec![("Slots".to_owned(), slots)];
        for level in 1..=caster.slots.len() as i32 {
            paragraphs.push((format!("Level {level}"), caster.prepared_at(level)));
        }
        let unprepared = caster.spells.iter().filter(|spell| spell.prepared == 0).map(|spell| spell.name);
        paragraphs.push(("Also in the book".into(), joined(unprepared, ", ")));
        self.paragraphs(&format!("{} spells", caster.class), paragraphs);
    }

    fn psionics(&mut self, psionics: &Psionics) {
        let points = format!("{}; powers with score (cost)", psionics.strength_points);
        let mut paragraphs = vec![("Strength points".to_owned(), points)];
        for powers in psionics.powers.chunk_by(|one, other| one.kind == other.kind) {
            let (initial, rest) = powers[0].kind.split_at(1);
            let heading = format!("{}{rest}s", initial.to_uppercase());
            paragraphs.push((heading, joined(powers.iter().map(Power::text), ", ")));
        }
        self.paragraphs("Psionics", paragraphs);
    }
}

/// Joins wrapped lines into paragraphs. A line that is short or ends a sentence ends its paragraph.
fn note_paragraphs(notes: &[&str]) -> Vec<(String, String)> {
    const SHORTEST_WRAPPED: usize = 55;
    let runs_on = |line: &&str, _: &&str| line.len() >= SHORTEST_WRAPPED && !line.ends_with('.');
    notes.chunk_by(runs_on).map(|lines| (String::new(), lines.join(" "))).collect()
}

fn columns(summary: &Summary) -> Columns {
    let mut columns = Columns::default();
    let mut abilities = vec![("Languages".to_owned(), summary.languages.join(", "))];
    abilities.extend(summary.backstab.map(|factor| ("Backstab".into(), format!("damage x{factor}"))));
    abilities.extend(summary.abilities.iter().map(|one| (one.name.clone(), one.text.clone())));
    columns.paragraphs("Abilities", abilities);
    let skills = summary.thieving_skills.iter().map(|one| (one.name, format!("{}%", one.percent)));
    columns.figures("Thieving skills", skills);
    let check = |check: Option<i32>| check.map_or("-".into(), |check| check.to_string());
    columns.figures("Proficiencies", summary.proficiencies.iter().map(|one| (one.name, check(one.check))));
    for caster in &summary.spellcasting {
        columns.spells(caster);
    }
    if let Some(psionics) = &summary.psionics {
        columns.psionics(psionics);
    }
    let items = summary.equipment.iter().map(|item| match item.remark {
        "" => with_count(&item.name, item.count),
        remark => format!("{} ({remark})", with_count(&item.name, item.count)),
    });
    let load = if summary.load > 0.0 {
        format!("{} lb; for encumbrance, {} lb", summary.load, summary.encumbrance.pounds)
    } else {
        String::new()
    };
    let unknown = summary.equipment.iter().filter(|item| !item.known).map(|item| &item.name);
    let unknown = ("No effect on these figures".into(), joined(unknown, ", "));
    columns.paragraphs("Equipment", [(String::new(), joined(items, ", ")), unknown, ("Load".into(), load)]);
    columns.paragraphs("Notes", note_paragraphs(&summary.notes));
    columns
}

fn header(summary: &Summary) -> String {
    let next = summary.classes.iter().filter_map(|class| class.next_level_at).min();
    let next = next.map(|total| format!(", next level at {total}")).unwrap_or_default();
    let mut facts = vec![("Experience", format!("{}{next}", summary.experience))];
    facts.extend(summary.details.iter().map(|line| (line.name.as_str(), line.text.clone())));
    let facts =
        facts.iter().map(|(name, text)| format!("<div>{}{}</div>", element("dt", name), element("dd", text)));
    format!(
        "<header>{}{}</header>\n<dl>{}</dl>\n",
        element("h1", summary.name),
        element("p", format!("{} · {} · {}", summary.role(), summary.alignment, summary.world)),
        joined(facts, "")
    )
}

/// A row of boxes, each with a label, a large figure and a remark.
fn boxes(class: &'static str, boxes: impl IntoIterator<Item = (&'static str, String, String)>) -> String {
    let html = boxes.into_iter().map(|(label, figure, remark)| {
        let parts = [element("h3", label), element("strong", figure), element("small", remark)];
        format!("<div>{}</div>\n", parts.concat())
    });
    format!("<div class=\"boxes {class}\">\n{}</div>\n", joined(html, ""))
}

fn vitals(summary: &Summary) -> String {
    let armor = match summary.worn.as_slice() {
        [] => "no armor".into(),
        worn if summary.unarmored_class == summary.armor_class => worn.join(", "),
        worn => format!("{} ({} bare)", worn.join(", "), summary.unarmored_class),
    };
    let unskilled = format!("{} with other weapons", signed(summary.unskilled_penalty));
    let load = summary.encumbrance.text.as_ref().map(|text| format!(", {text}")).unwrap_or_default();
    let vitals = [
        ("Armor class", summary.armor_class.to_string(), armor),
        ("Hit points", summary.hit_points.to_string(), String::new()),
        ("THAC0", summary.thac0.to_string(), unskilled),
        ("Attacks", summary.attacks_per_round.clone(), "a round".into()),
        ("Movement", summary.movement.to_string(), format!("size {}{load}", summary.size)),
    ];
    let saves =
        summary.saves.iter().map(|save| (save.name, save.target.to_string(), save.remarks().join(", ")));
    boxes("vitals", vitals) + &boxes("saves", saves)
}

fn attack_row(attack: &Attack) -> String {
    let mut remarks = vec![attack.skill.to_owned()];
    if let Some(roll) = attack.thrown {
        remarks.push(format!("thrown: THAC0 {}, {}", roll.thac0, damage_text(roll.damage)));
    }
    remarks.extend(attack.point_blank.then(|| "+2 at point-blank range".into()));
    let speed = attack.speed.map_or("-".into(), |speed| speed.to_string());
    let cells = [
        attack.roll.thac0.to_string(),
        damage_text(attack.roll.damage),
        attack.per_round.clone(),
        speed,
        remarks.join("; "),
    ];
    format!("<tr>{}{}</tr>\n", element("th", &attack.weapon), cells.map(|cell| element("td", cell)).concat())
}

fn attacks(summary: &Summary) -> String {
    let mut unlisted = summary.weapon_proficiencies.clone();
    unlisted.retain(|name| summary.attacks.iter().all(|attack| !attack.weapon.starts_with(name)));
    let caption = if unlisted.is_empty() {
        String::new()
    } else {
        element("caption", format!("Also knows: {}", unlisted.join(", ")))
    };
    let heads = ["Weapon", "THAC0", "Damage S-M/L", "Attacks", "Speed", "Skill"]
        .map(|head| element("th", head))
        .concat();
    let rows = joined(summary.attacks.iter().map(attack_row), "");
    format!("<table>{caption}\n<thead><tr>{heads}</tr></thead>\n<tbody>\n{rows}</tbody></table>\n")
}

pub fn write(summary: &Summary) -> String {
    let columns = columns(summary);
    let lines = columns.lines + ATTACK_LINES * summary.attacks.len();
    let size = SIZES.iter().find(|&&(most, _)| lines <= most).map_or("", |&(_, size)| size);
    let scores =
        summary.scores.iter().map(|score| (score.name, score.shown.clone(), score.adjustments.clone()));
    format!(
        "<article style=\"font-size: {size}pt\">\n{}{}{}{}<div class=\"columns\">\n{}</div>\n</article>\n",
        header(summary),
        boxes("scores", scores),
        vitals(summary),
        attacks(summary),
        columns.html
    )
}

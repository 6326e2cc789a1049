//! A stat block: what is needed to run a character in an encounter.

use super::summary::{Attack, Caster, Check, Item, Power, Psionics, Skill, Summary};
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::rules::character::MONEY;
use crate::programs::addchar::rules::joined;
use crate::programs::addchar::sheet::wrap_list;
use crate::programs::addchar::terms::same;

const WIDTH: usize = 76;

fn defense(summary: &Summary) -> String {
    let worn =
        if summary.worn.is_empty() { String::new() } else { format!(" ({})", summary.worn.join(", ")) };
    let Summary { armor_class, movement, hit_points, thac0, size, .. } = summary;
    let money = summary.details.iter().find(|line| same(&line.name, MONEY));
    let money = money.map(|line| format!("; {}", line.text)).unwrap_or_default();
    let load = summary.encumbrance.text.as_ref().map(|text| format!(" ({text})")).unwrap_or_default();
    let Summary { morale, experience_value, .. } = summary;
    format!(
        "AC {armor_class}{worn}; MV {movement}{load}; hp {hit_points}; THAC0 {thac0}; SZ {size}; ML {morale}; \
         XP {experience_value}{money}"
    )
}

/// The numbers to roll, with the bonuses worked in.
fn saves(summary: &Summary) -> String {
    let targets = joined(summary.saves.iter().map(|save| save.target - save.bonus), "/");
    let poison =
        summary.saves.iter().find_map(|save| Some(format!(", poison {}", save.target - save.poison_bonus?)));
    format!("saves {targets}{}", poison.unwrap_or_default())
}

fn attack(attack: &Attack) -> String {
    let Attack { weapon, roll, per_round, .. } = attack;
    let mut parts =
        vec![format!("THAC0 {}", roll.thac0), damage_text(roll.damage), format!("#AT {per_round}")];
    if let Some(thrown) = attack.thrown {
        parts.push(format!("thrown {} for {}", thrown.thac0, damage_text(thrown.damage)));
    }
    parts.extend(attack.point_blank.then(|| "+2 point-blank".into()));
    format!("{weapon} {}", parts.join(", "))
}

/// `Riding (Land-Based) 13`, since commas separate the list.
fn check(Check { name, check }: &Check) -> String {
    let name = name.split_once(", ").map_or(name.to_string(), |(name, kind)| format!("{name} ({kind})"));
    check.map_or(name.clone(), |check| format!("{name} {check}"))
}

fn spells(caster: &Caster) -> String {
    let levels = (1..=caster.slots.len() as i32).map(|level| (level, caster.prepared_at(level)));
    let levels =
        levels.filter(|(_, spells)| !spells.is_empty()).map(|(level, spells)| format!(" ({level}) {spells}"));
    let hindrance = caster.hindrance();
    format!("{} spells {}{hindrance}:{}", caster.class, joined(&caster.slots, "/"), joined(levels, ";"))
}

fn psionics(psionics: &Psionics) -> String {
    let powers = psionics.powers.iter().map(Power::text);
    format!("Psionics, {} points, with score (cost): {}", psionics.strength_points, joined(powers, ", "))
}

fn labelled(label: &str, parts: Vec<String>, separator: &str) -> Option<String> {
    (!parts.is_empty()).then(|| format!("{label}: {}", parts.join(separator)))
}

/// What the lines above leave out: magic that is not in use, and items that the data does not know.
fn other_items(summary: &Summary) -> impl Iterator<Item = String> {
    let is_named = |item: &Item| {
        summary.worn.contains(&item.name) || summary.attacks.iter().any(|attack| attack.weapon == item.name)
    };
    let names = |is_wanted: &dyn Fn(&Item) -> bool| {
        summary.equipment.iter().filter(|item| is_wanted(item)).map(|item| item.name.clone()).collect()
    };
    let magic = labelled("Other magic", names(&|item| item.magical && !is_named(item)), ", ");
    magic.into_iter().chain(labelled("No effect on these figures", names(&|item| !item.known), ", "))
}

pub fn write(summary: &Summary) -> String {
    let scores = summary.scores.iter().map(|score| format!("{:.3} {}", score.name, score.shown));
    let mut paragraphs = vec![
        format!("{}: {}, {}", summary.name, summary.role(), summary.alignment),
        defense(summary),
        format!("{}; {}", joined(scores, " "), saves(summary)),
    ];
    paragraphs.extend(labelled("Attacks", summary.attacks.iter().map(attack).collect(), "; "));
    let skill = |skill: &Skill| format!("{} {}%", skill.name.to_lowercase(), skill.percent);
    let mut skills: Vec<String> = summary.thieving_skills.iter().map(skill).collect();
    skills.extend(summary.backstab.map(|factor| format!("backstab x{factor}")));
    paragraphs.extend(labelled("Skills", skills, ", "));
    paragraphs.extend(labelled("Proficiencies", summary.proficiencies.iter().map(check).collect(), ", "));
    paragraphs.extend(labelled(
        "Languages",
        summary.languages.iter().map(|&name| name.into()).collect(),
        ", ",
    ));
    paragraphs.extend(summary.background.iter().map(|(name, text)| format!("{name}: {text}")));
    paragraphs.extend(other_items(summary));
    let major = summary.abilities.iter().filter(|one| !one.is_minor);
    let abilities = major.map(|one| format!("{} ({})", one.name, one.text));
    paragraphs.extend(labelled("Special", abilities.collect(), "; "));
    paragraphs.extend(summary.spellcasting.iter().map(spells));
    paragraphs.extend(summary.psionics.as_ref().map(psionics));

    let mut text = String::new();
    for paragraph in paragraphs {
        text += &wrap_list(paragraph.trim_end_matches([':', ' ']), WIDTH).join("\n  ");
        text.push('\n');
    }
    text
}

//! From a character to its sheet.

use super::*;
use crate::dos::text::wrap;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::class::PSIONIC_KEYS;
use crate::programs::addchar::data::proficiency::Proficiency;
use crate::programs::addchar::data::weapon::{Handling, Weapon, damage_text};
use crate::programs::addchar::rules::character::{Career, Character, Grade, class_names};
use crate::programs::addchar::rules::magic::Casting;
use crate::programs::addchar::rules::{combat, counted, joined, signed, skills};
use crate::programs::addchar::terms;
use crate::programs::addchar::terms::scores::Ability;

const WIDTH: usize = 76;
/// The columns that names take: before short lines, and before the longest names of the data.
const NARROW: usize = 12;
const WIDE: usize = 25;
const WEAPON_COLUMN: usize = 20;

type Rows = Vec<(String, String)>;

fn row(name: &str, value: impl ToString) -> (String, String) {
    (name.into(), value.to_string())
}

/// Leaves out a section that has no rows. A long value goes on below, after another `:`.
fn section(heading: &str, remark: &str, column: usize, rows: Rows) -> Vec<String> {
    let mut lines =
        if rows.is_empty() { Vec::new() } else { vec![String::new(), format!("{heading} : {remark}")] };
    let room = WIDTH - column - "   : ".len();
    for (name, value) in rows {
        let pieces = if value.chars().count() > room { wrap(&value, room) } else { vec![value] };
        let names = [name.as_str()].into_iter().chain(std::iter::repeat(""));
        lines.extend(names.zip(pieces).map(|(name, piece)| format!("  {name:column$} : {piece}")));
    }
    lines
}

fn identity(character: &Character) -> Vec<String> {
    let rows = [
        row(NAME, &character.name),
        row(WORLD, &character.setting.world.title),
        row(RACE, character.race.name()),
        row(CLASS, class_names(&character.classes())),
        row(LEVEL, character.levels()),
        row(EXPERIENCE, character.experience),
        row(ALIGNMENT, character.alignment.name()),
    ];
    rows.iter()
        .chain(&character.details)
        .map(|(name, value)| format!("{name:0$} : {value}", NARROW + 2))
        .collect()
}

fn adjustments(character: &Character) -> Rows {
    let scores = &character.scores;
    let (strength, dexterity, constitution) = (scores.strength(), scores.dexterity(), scores.constitution());
    let (intelligence, wisdom, charisma) = (scores.intelligence(), scores.wisdom(), scores.charisma());
    let unless_none = |number: i32, text: String| if number == 0 { String::new() } else { text };
    let barred = unless_none(strength.barred_doors, format!("({})", strength.barred_doors));
    let spells = format!(
        ", spell level {}, learn {}%, {} per level",
        intelligence.top_spell_level,
        intelligence.learn_spell,
        intelligence.spells_per_level.map_or("all".into(), |spells| spells.to_string())
    );
    let texts = [
        format!(
            "hit {}, damage {}, weight {}, press {}, doors {}{barred}, bars {}%",
            signed(strength.hit),
            signed(strength.damage),
            strength.weight,
            strength.press,
            strength.doors,
            strength.bend_bars
        ),
        format!(
            "reaction {0}, missile {0}, defense {1}",
            signed(dexterity.reaction),
            signed(dexterity.armor_class)
        ),
        format!(
            "hit points {}, shock {}%, resurrection {}%, poison {}{}",
            signed(character.hit_point_bonus()),
            constitution.system_shock,
            constitution.resurrection,
            signed(constitution.poison),
            unless_none(
                constitution.regeneration,
                format!(", regains 1 hp in {}", counted(constitution.regeneration, "turn"))
            )
        ),
        format!(
            "languages {}{}{}",
            intelligence.languages,
            unless_none(intelligence.top_spell_level, spells),
            unless_none(
                intelligence.illusion_immunity,
                format!(", immune to illusions up to level {}", intelligence.illusion_immunity)
            )
        ),
        format!(
            "magic defense {}, spell failure {}%{}",
            signed(wisdom.magic_defense),
            wisdom.spell_failure,
            unless_none(
                wisdom.bonus_spells.len() as i32,
                format!(", bonus spells {}", joined(wisdom.bonus_spells, "/"))
            )
        ),
        format!(
            "henchmen {}, loyalty {}, reaction {}",
            charisma.henchmen,
            signed(charisma.loyalty),
            signed(charisma.reaction)
        ),
    ];
    Ability::ALL.into_iter().zip(texts).map(|(ability, text)| row(ability.short(), text)).collect()
}

fn slots(all: i32, free: i32) -> String {
    match free {
        0 => all.to_string(),
        1.. => format!("{all}, {free} unspent"),
        _ => format!("{all}, {} overspent", -free),
    }
}

fn combat(character: &Character) -> Rows {
    let others = match character.masters_all_weapons() {
        true => "proficient in all".into(),
        false => format!("{} to hit", signed(character.unskilled_penalty())),
    };
    let mut rows = vec![
        row("Hit points", character.hit_points()),
        row("Armor class", format!("{} without armor", character.armor_class())),
        row("THAC0", character.thac0()),
        row("Attacks per round", character.melee_attacks(false)),
        row("Other weapons", others),
        row("Movement", format!("{}, size {}", character.race.traits.movement, character.race.size)),
    ];
    rows.extend((character.backstab() > 0).then(|| row("Backstab", format!("x{}", character.backstab()))));
    rows
}

fn saves(character: &Character) -> Rows {
    let poison = [character.poison_bonus(), 0, 0, 0, 0];
    let of_kind = |((name, save), poison): ((&str, combat::Save), i32)| {
        let bonus = (save.bonus != 0).then(|| format!("{} on the roll", signed(save.bonus)));
        let poison = (poison != 0).then(|| format!("{} against poison", signed(save.bonus + poison)));
        row(name, joined([Some(save.target.to_string()), bonus, poison].into_iter().flatten(), ", "))
    };
    combat::SAVES.into_iter().zip(character.saves()).zip(poison).map(of_kind).collect()
}

fn weapon_columns([grade, thac0, damage, speed, attacks]: [&str; 5]) -> String {
    format!("{grade:11} {thac0:>5}  {damage:15} {speed:>5}  {attacks}")
}

fn weapon<'a>(character: &Character<'a>, weapon: &'a Weapon, grade: Grade) -> Rows {
    let Some(stats) = weapon.stats() else {
        let members = character.setting.members(weapon);
        return vec![row(
            weapon.name(),
            format!("group of {}", joined(members.iter().map(|one| one.name()), ", ")),
        )];
    };
    let is_specialist = grade == Grade::Specialized;
    let attack = character.attack(stats, is_specialist);
    let columns = weapon_columns([
        if is_specialist { SPECIALIZED } else { "proficient" },
        &attack.thac0.to_string(),
        &damage_text(attack.damage),
        &stats.speed_text(),
        &attack.per_round,
    ]);
    let shoots = matches!(stats.handling, Handling::Bow | Handling::LightCrossbow | Handling::HeavyCrossbow);
    let point_blank = (is_specialist && shoots).then(|| row("", "+2 to hit at point-blank range"));
    [row(weapon.name(), columns)].into_iter().chain(point_blank).collect()
}

fn proficiency(character: &Character, proficiency: &Proficiency, times: i32) -> (String, String) {
    let check = match proficiency.check.zip(character.check(proficiency)) {
        Some(((ability, _), check)) => {
            format!("check {check} ({} {})", ability.short(), signed(check - character.scores[ability]))
        }
        None => "no check".into(),
    };
    let again = if times > 1 { format!(", taken x{times}") } else { String::new() };
    row(
        proficiency.name(),
        format!("{check}, {}{again}", counted(character.proficiency_cost(proficiency, times), "slot")),
    )
}

fn skills(character: &Character) -> Rows {
    let of_skill = |(skill, name): (usize, &str)| {
        let (in_leather, bare) =
            (character.skill(skill, 0)?, character.skill(skill, skills::WITHOUT_ARMOR[skill])?);
        let points = character.training.skill_points[skill];
        let points =
            if character.skill_points() > 0 { format!("{points:3} {POINTS}") } else { String::new() };
        Some(row(name, format!("{in_leather:3}% {bare:11}%     {points}")))
    };
    terms::SKILLS.into_iter().enumerate().filter_map(of_skill).collect()
}

/// The slots from the first spell level up: `4/2/1`.
pub fn spell_slots(casting: &Casting) -> String {
    joined(&casting.slots, "/")
}

fn spells(character: &Character) -> Rows {
    let of_class = |casting: &Casting| {
        row(
            casting.class,
            format!("{} {}, cast at level {}", casting.kind, spell_slots(casting), casting.level),
        )
    };
    character.castings().iter().map(of_class).collect()
}

fn psionics(character: &Character) -> Rows {
    let Some(psionics) = character.psionics() else { return Vec::new() };
    let powers = PSIONIC_KEYS.into_iter().zip(psionics.powers).map(|(name, count)| row(name, count));
    [row("Strength points", psionics.strength_points)].into_iter().chain(powers).collect()
}

fn advancement(character: &Character) -> Rows {
    let of_career = |career: &Career| {
        let next = match character.next_level_at(career) {
            Some(experience) => format!("level {} at {experience} XP", career.level + 1),
            None => format!("level {} is the limit", career.level),
        };
        row(
            career.class.name(),
            next + if character.is_gifted(career.class) { ", earns 10% more" } else { "" },
        )
    };
    let mut rows: Rows = character.careers.iter().map(of_career).collect();
    let penalty = character.race.experience_penalty;
    rows.extend((penalty != 0).then(|| row("XP penalty", format!("{penalty}%, included above"))));
    rows.push(row("Weapon slots", slots(character.weapon_slots(), character.free_weapon_slots())));
    rows.push(row(
        "Non-weapon slots",
        slots(character.proficiency_slots(), character.free_proficiency_slots()),
    ));
    let points = character.skill_points();
    rows.extend((points > 0).then(|| row("Skill points", slots(points, character.free_skill_points()))));
    rows
}

pub fn write(character: &Character) -> String {
    let training = &character.training;
    let attributes = Ability::ALL.map(|ability| row(ability.name(), character.scores.show(ability)));
    let weapons = training.weapons.iter().flat_map(|&(entry, grade)| weapon(character, entry, grade));
    let proficiencies = training.proficiencies.iter().map(|&(one, times)| proficiency(character, one, times));
    let hit_dice =
        character.careers.iter().map(|career| row(career.class.name(), joined(&career.hit_dice, " ")));
    let weapon_heads = format!("  {}", weapon_columns(["", "THAC0", "Damage S-M/L", "Speed", "Attacks"]));
    let sections = [
        vec![format!("{TITLE} {FORMAT}"), "=".repeat(WIDTH)],
        identity(character),
        section(ATTRIBUTES, "", NARROW, attributes.into()),
        section(ADJUSTMENTS, "", 3, adjustments(character)),
        section(COMBAT, "", WIDE, combat(character)),
        section(SAVES, "", WIDE, saves(character)),
        section(WEAPONS, &weapon_heads, WEAPON_COLUMN, weapons.collect()),
        section(PROFICIENCIES, "", WIDE, proficiencies.collect()),
        section(SKILLS, "         Leather     No armor", WIDE, skills(character)),
        section(SPELLS, "slots by spell level, from the first", WEAPON_COLUMN, spells(character)),
        section(PSIONICS, "", WIDE, psionics(character)),
        section(ADVANCEMENT, "", WIDE, advancement(character)),
        section(HIT_DICE, "", WIDE, hit_dice.collect()),
        vec![String::new(), format!("{NOTES} :")],
    ];
    let lines = sections
        .iter()
        .flatten()
        .map(|line| line.trim_end())
        .chain(character.notes.iter().map(String::as_str));
    lines.flat_map(|line| [line, "\n"]).collect()
}

//! From a character to its sheet.

use super::layout::{Rows, WIDTH, fitted_section, row, section};
use super::*;
use crate::programs::addchar::data::class::PSIONIC_KEYS;
use crate::programs::addchar::data::weapon::{Weapon, damage_text};
use crate::programs::addchar::data::{Proficiency, Record};
use crate::programs::addchar::rules::character::{Career, Character, Grade, class_names};
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::rules::magic::Casting;
use crate::programs::addchar::rules::tables::{
    Charisma, Constitution, Dexterity, Intelligence, Strength, Wisdom,
};
use crate::programs::addchar::rules::{combat, counted, joined, signed, skills};
use crate::programs::addchar::terms::{self, Ability};

/// The columns that names take: before short lines, and before the longest names of the data.
const NARROW: usize = 12;
const WIDE: usize = 25;
const WEAPON_COLUMN: usize = 20;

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
    let line = |(name, value): &(String, String)| format!("{name:0$} : {value}", NARROW + 2);
    // A player fills in what NPCs get by chance, such as a ranger's enemy.
    let mut unset = character.background_names();
    unset.retain(|name| character.detail(name).is_none());
    let unset: Rows = unset.into_iter().map(|name| row(name, "")).collect();
    rows.iter().chain(&character.details).chain(&unset).map(line).collect()
}

pub fn adjustments(character: &Character) -> Rows {
    let scores = &character.scores;
    let unless_none = |number: i32, text: String| if number == 0 { String::new() } else { text };

    let Strength { hit, damage, weight, press, doors, barred_doors, bend_bars } = scores.strength();
    let [hit, damage] = [hit, damage].map(signed);
    let barred = unless_none(barred_doors, format!("({barred_doors})"));
    let strength = format!(
        "hit {hit}, damage {damage}, weight {weight}, press {press}, doors {doors}{barred}, bars {bend_bars}%"
    );

    let Dexterity { reaction, armor_class, .. } = scores.dexterity();
    let dexterity = format!("reaction {0}, missile {0}, defense {1}", signed(reaction), signed(armor_class));

    let Constitution { system_shock: shock, resurrection, poison, regeneration, .. } = scores.constitution();
    let [bonus, poison] = [character.hit_point_bonus(), poison].map(signed);
    let regains = unless_none(regeneration, format!(", regains 1 hp in {}", counted(regeneration, "turn")));
    let constitution =
        format!("hit points {bonus}, shock {shock}%, resurrection {resurrection}%, poison {poison}{regains}");

    let Intelligence { languages, top_spell_level: top, learn_spell, spells_per_level, illusion_immunity } =
        scores.intelligence();
    let most = spells_per_level.map_or("all".into(), |spells| spells.to_string());
    let spells = unless_none(top, format!(", spell level {top}, learn {learn_spell}%, {most} per level"));
    let immunity = format!(", immune to illusions up to level {illusion_immunity}");
    let intelligence = format!("languages {languages}{spells}{}", unless_none(illusion_immunity, immunity));

    let Wisdom { magic_defense, spell_failure, bonus_spells, .. } = scores.wisdom();
    let extra =
        unless_none(bonus_spells.len() as i32, format!(", bonus spells {}", joined(bonus_spells, "/")));
    let wisdom = format!("magic defense {}, spell failure {spell_failure}%{extra}", signed(magic_defense));

    let Charisma { henchmen, loyalty, reaction } = scores.charisma();
    let charisma = format!("henchmen {henchmen}, loyalty {}, reaction {}", signed(loyalty), signed(reaction));

    let texts = [strength, dexterity, constitution, intelligence, wisdom, charisma];
    Ability::ALL.into_iter().zip(texts).map(|(ability, text)| row(ability.short(), text)).collect()
}

fn slots(all: i32, free: i32) -> String {
    match free {
        0 => all.to_string(),
        1.. => format!("{all}, {free} unspent"),
        _ => format!("{all}, {} overspent", -free),
    }
}

fn armor_class(character: &Character) -> String {
    let unarmored = format!("{} without armor", character.unarmored_class());
    let (outfit, worn) = (character.outfit(), character.worn().join(", "));
    match outfit.armor.or(outfit.shield) {
        _ if worn.is_empty() => unarmored,
        Some(_) => format!("{} ({worn}), {unarmored}", character.armor_class()),
        None => format!("{} ({worn})", character.armor_class()),
    }
}

fn encumbrance(character: &Character) -> String {
    let encumbrance = character.encumbrance();
    let limit = character.load_limit(encumbrance);
    if encumbrance == Encumbrance::Overloaded {
        return format!("overloaded, cannot move with over {limit} lb");
    }
    let armor = if character.outfit().has_magic_armor() { ", armor aside" } else { "" };
    let penalties = character.load_penalties().map(|text| format!("; {text}")).unwrap_or_default();
    format!("{}, {}/{limit} lb clothed{armor}{penalties}", encumbrance.name(), character.burden())
}

fn combat(character: &Character) -> Rows {
    let others = if character.masters_all_weapons() {
        "proficient in all".into()
    } else {
        format!("{} to hit", signed(character.unskilled_penalty()))
    };
    let load = if character.possessions.is_empty() {
        String::new()
    } else {
        format!(", load {} lb", character.load())
    };
    let mut rows = vec![
        row(HIT_POINTS, character.hit_points()),
        row("Armor class", armor_class(character)),
        row("THAC0", character.thac0()),
        row("Attacks per round", character.melee_attacks(false)),
        row("Other weapons", others),
        row("Movement", format!("{}, size {}{load}", character.movement(), character.race.size)),
    ];
    rows.extend((!character.possessions.is_empty()).then(|| row(ENCUMBRANCE, encumbrance(character))));
    rows.extend((character.backstab() > 0).then(|| row("Backstab", format!("x{}", character.backstab()))));
    rows
}

fn saves(character: &Character) -> Rows {
    let text = |save: &combat::Save| [vec![save.target.to_string()], save.remarks()].concat().join(", ");
    character.saves().iter().map(|save| row(save.name, text(save))).collect()
}

fn weapon_columns([grade, thac0, damage, speed, attacks]: [&str; 5]) -> String {
    format!("{grade:11} {thac0:>5}  {damage:15} {speed:>5}  {attacks}")
}

fn weapon<'a>(character: &Character<'a>, weapon: &'a Weapon) -> Rows {
    let Some(attack) = character.attack(weapon) else {
        let members = joined(character.setting.members(weapon).into_iter().map(Record::name), ", ");
        return vec![row(weapon.name(), format!("group of {members}"))];
    };
    let columns = weapon_columns([
        if attack.grade == Grade::Specialized { SPECIALIZED } else { "proficient" },
        &attack.roll.thac0.to_string(),
        &damage_text(attack.roll.damage),
        &attack.speed().map_or("-".into(), |speed| speed.to_string()),
        &attack.per_round,
    ]);
    let mut rows = vec![row(weapon.name(), columns)];
    if attack.plus != 0 {
        rows.push(row("", format!("{FOR_WEAPON} {}", attack.name())));
    }
    if attack.has_point_blank() {
        rows.push(row("", POINT_BLANK));
    }
    rows
}

fn proficiency(character: &Character, proficiency: &Proficiency, times: i32) -> (String, String) {
    let check = match proficiency.check.zip(character.check(proficiency)) {
        Some(((ability, _), check)) => {
            format!("check {check} ({} {})", ability.short(), signed(check - character.scores[ability]))
        }
        None => "no check".into(),
    };
    let again = if times > 1 { format!(", taken x{times}") } else { String::new() };
    let cost = match character.proficiency_cost(proficiency, times) {
        0 => "free".into(),
        slots => counted(slots, "slot"),
    };
    row(proficiency.name(), format!("{check}, {cost}{again}"))
}

/// The first column is for the armor that is worn, or else for leather.
fn skills(character: &Character) -> Vec<String> {
    let is_armored = character.armor().is_some();
    let of_skill = |(skill, name): (usize, &str)| {
        let unarmored = character.skill(skill, skills::WITHOUT_ARMOR[skill])?;
        let armored = if is_armored { character.skill_as_worn(skill) } else { character.skill(skill, 0) };
        let armored = armored.map_or("-".into(), |percent| format!("{percent}%"));
        let points = character.training.skill_points[skill];
        let points =
            if character.skill_points() > 0 { format!("{points:3} {POINTS}") } else { String::new() };
        Some(row(name, format!("{armored:>4} {unarmored:11}%     {points}")))
    };
    let heads = format!("{:>16}     No armor", if is_armored { "As worn" } else { "Leather" });
    section(SKILLS, &heads, WIDE, terms::SKILLS.into_iter().enumerate().filter_map(of_skill).collect())
}

fn spells(character: &Character) -> Rows {
    let of_class = |casting: &Casting| {
        let armor = if character.armor_hinders(casting) { ", not in armor" } else { "" };
        let (magic, slots) = (casting.magic.name(), casting.slots_text());
        row(casting.class.name(), format!("{magic} {slots}, cast at level {}{armor}", casting.level))
    };
    character.castings().iter().map(of_class).collect()
}

fn psionics(character: &Character) -> Rows {
    let Some(psionics) = character.psionics() else { return Vec::new() };
    let mut rows = vec![row("Strength points", psionics.strength_points)];
    rows.extend(PSIONIC_KEYS.into_iter().zip(psionics.powers).map(|(name, count)| row(name, count)));
    let mut disciplines = character.disciplines();
    disciplines.sort_unstable();
    if !disciplines.is_empty() {
        rows[1].1 += &format!(" ({})", disciplines.join(", "));
    }
    rows
}

fn abilities(character: &Character) -> Rows {
    let languages = character.languages();
    let mut rows = Rows::from_iter((!languages.is_empty()).then(|| row(LANGUAGES, languages.join(", "))));
    let thrown = |weapon: &Weapon| {
        let roll = character.attack(weapon)?.thrown?;
        Some(format!("{} THAC0 {} for {}", weapon.name(), roll.thac0, damage_text(roll.damage)))
    };
    let thrown: Vec<String> = character.known_weapons().into_iter().filter_map(thrown).collect();
    rows.extend((!thrown.is_empty()).then(|| row(THROWN, thrown.join(", "))));
    rows.extend(character.abilities().into_iter().map(|ability| (ability.name, ability.text)));
    rows
}

fn advancement(character: &Character) -> Rows {
    let of_career = |career: &Career| {
        let next = match character.next_level_at(career) {
            Some(experience) => format!("level {} at {experience} XP", career.level + 1),
            None => format!("level {} is the limit", career.level),
        };
        let bonus = if character.has_xp_bonus(career.class) { ", earns 10% more" } else { "" };
        row(career.class.name(), next + bonus)
    };
    let mut rows: Rows = character.careers.iter().map(of_career).collect();
    let penalty = character.race.experience_penalty;
    rows.extend((penalty != 0).then(|| row("XP penalty", format!("{penalty}%, included above"))));
    rows.push(row("Weapon slots", slots(character.weapon_slots(), character.free_weapon_slots())));
    let non_weapon = slots(character.proficiency_slots(), character.free_proficiency_slots());
    rows.push(row("Non-weapon slots", non_weapon));
    let points = character.skill_points();
    rows.extend((points > 0).then(|| row("Skill points", slots(points, character.free_skill_points()))));
    rows
}

fn hit_dice(character: &Character) -> Rows {
    let of_career = |career: &Career| row(career.class.name(), joined(&career.hit_dice, " "));
    let extra = match character.extra_hit_points {
        0 => String::new(),
        extra => format!(", {extra:+} by hand"),
    };
    let total = row(TOTAL, format!("{} hit points{extra}", character.rolled_hit_points()));
    character.careers.iter().map(of_career).chain([total]).collect()
}

pub fn write(character: &Character) -> String {
    let attributes = Ability::ALL.map(|ability| row(ability.name(), character.scores.show(ability)));
    let weapons = character.known_weapons().into_iter().flat_map(|entry| weapon(character, entry));
    let proficiencies =
        character.known_proficiencies().into_iter().map(|(one, times)| proficiency(character, one, times));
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
        skills(character),
        section(SPELLS, "slots by spell level, from the first", WEAPON_COLUMN, spells(character)),
        fitted_section(CHOSEN_SPELLS, inventory::spells(character)),
        section(PSIONICS, "", WIDE, psionics(character)),
        fitted_section(POWERS, inventory::powers(character)),
        section(EQUIPMENT, "", WIDE, inventory::equipment(character)),
        section(ADVANCEMENT, "", WIDE, advancement(character)),
        section(HIT_DICE, "", WIDE, hit_dice(character)),
        fitted_section(ABILITIES, abilities(character)),
        vec![String::new(), format!("{NOTES} :")],
    ];
    let lines = sections.iter().flatten().map(|line| line.trim_end());
    lines.chain(character.notes.iter().map(String::as_str)).flat_map(|line| [line, "\n"]).collect()
}

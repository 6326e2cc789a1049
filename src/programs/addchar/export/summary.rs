//! A character with everything worked out. Its fields are those of the JSON.

use crate::programs::addchar::data::{Magic, Record};
use crate::programs::addchar::rules::character::{Character, Grade};
use crate::programs::addchar::rules::combat::{self, AttackRoll, Save};
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::rules::grants::SpecialAbility;
use crate::programs::addchar::rules::magic::Casting;
use crate::programs::addchar::rules::possession::Possession;
use crate::programs::addchar::rules::{joined, with_count};
use crate::programs::addchar::sheet;
use crate::programs::addchar::terms::{Ability, SKILLS};
use serde::Serialize;

const FORMAT: i32 = 1;

#[derive(Serialize)]
pub struct Summary<'s> {
    format: i32,
    pub name: &'s str,
    pub world: &'s str,
    pub race: &'s str,
    pub classes: Vec<Career<'s>>,
    pub experience: i64,
    pub alignment: &'static str,
    pub details: Vec<Line>,
    /// Those of the details that race and classes call for, such as a ranger's enemy.
    #[serde(skip)]
    pub background: Vec<(&'s str, &'s str)>,
    pub scores: Vec<Score>,
    pub hit_points: i32,
    pub armor_class: i32,
    pub unarmored_class: i32,
    pub worn: Vec<String>,
    pub thac0: i32,
    pub attacks_per_round: String,
    pub unskilled_penalty: i32,
    pub movement: i32,
    pub encumbrance: Load,
    pub morale: i32,
    pub experience_value: i32,
    pub size: &'s str,
    pub backstab: Option<i32>,
    pub saves: [Save; 5],
    pub attacks: Vec<Attack>,
    pub weapon_proficiencies: Vec<&'s str>,
    pub proficiencies: Vec<Check<'s>>,
    /// Those that can be used in the armor that is worn.
    pub thieving_skills: Vec<Skill>,
    pub languages: Vec<&'s str>,
    pub abilities: Vec<SpecialAbility>,
    pub spellcasting: Vec<Caster<'s>>,
    pub psionics: Option<Psionics<'s>>,
    pub equipment: Vec<Item<'s>>,
    pub load: f64,
    pub notes: Vec<&'s str>,
}

#[derive(Serialize)]
pub struct Career<'s> {
    pub name: &'s str,
    pub level: i32,
    pub next_level_at: Option<i64>,
}

#[derive(Serialize)]
pub struct Line {
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct Score {
    pub name: &'static str,
    score: i32,
    percentile: Option<i32>,
    pub adjustments: String,
    #[serde(skip)]
    pub shown: String,
}

#[derive(Serialize)]
pub struct Attack {
    pub weapon: String,
    pub skill: &'static str,
    #[serde(flatten)]
    pub roll: AttackRoll,
    pub thrown: Option<AttackRoll>,
    pub per_round: String,
    pub speed: Option<i32>,
    pub point_blank: bool,
}

/// The penalties are not included in the other figures, since a load can be dropped.
#[derive(Serialize)]
pub struct Load {
    category: &'static str,
    /// The weight that decides the category.
    pub pounds: f64,
    to_hit: i32,
    armor_class: i32,
    /// `heavy load: -2 to hit, AC 4`, if the load slows the character.
    #[serde(skip)]
    pub text: Option<String>,
}

#[derive(Serialize)]
pub struct Item<'s> {
    pub name: String,
    pub count: i32,
    pub remark: &'s str,
    pub magical: bool,
    /// False for an item that is not in the data files, and so has no effect.
    pub known: bool,
}

#[derive(Serialize)]
pub struct Check<'s> {
    pub name: &'s str,
    pub check: Option<i32>,
}

#[derive(Serialize)]
pub struct Skill {
    pub name: &'static str,
    pub percent: i32,
}

#[derive(Serialize)]
pub struct Caster<'s> {
    pub class: &'s str,
    pub magic: &'static str,
    pub casting_level: i32,
    pub slots: Vec<i32>,
    pub spells: Vec<Spell<'s>>,
    pub hindered_by_armor: bool,
    pub failure_percent: i32,
}

#[derive(Serialize)]
pub struct Spell<'s> {
    pub name: &'s str,
    pub level: i32,
    pub prepared: i32,
}

#[derive(Serialize)]
pub struct Psionics<'s> {
    pub strength_points: i32,
    pub powers: Vec<Power<'s>>,
}

#[derive(Serialize)]
pub struct Power<'s> {
    pub name: &'s str,
    pub discipline: &'s str,
    pub kind: &'static str,
    pub score: Option<i32>,
    pub cost: &'s str,
    pub upkeep: Option<&'s str>,
}

impl Caster<'_> {
    /// What hinders casting, as text that starts with a comma, or nothing.
    pub fn hindrance(&self) -> String {
        match self.failure_percent {
            _ if self.hindered_by_armor => ", not in armor".into(),
            0 => String::new(),
            percent => format!(", {percent}% fail"),
        }
    }

    /// The prepared spells of a level.
    pub fn prepared_at(&self, level: i32) -> String {
        let prepared = self.spells.iter().filter(|spell| spell.level == level && spell.prepared > 0);
        joined(prepared.map(|spell| with_count(spell.name, spell.prepared)), ", ")
    }
}

impl Power<'_> {
    /// The name, the score and the cost: `Levitation 13 (12+2/round)`.
    pub fn text(&self) -> String {
        let score = self.score.map_or("-".into(), |score| score.to_string());
        format!("{} {score} ({})", self.name, joined([self.cost].into_iter().chain(self.upkeep), "+"))
    }
}

fn scores(character: &Character) -> Vec<Score> {
    let scores = character.scores;
    let score = |(ability, (_, adjustments)): (Ability, (String, String))| Score {
        name: ability.name(),
        score: scores[ability],
        percentile: scores.percentile.filter(|_| ability == Ability::Strength),
        adjustments,
        shown: scores.show(ability),
    };
    Ability::ALL.into_iter().zip(sheet::adjustments(character)).map(score).collect()
}

fn attack(attack: combat::Attack<'_>) -> Attack {
    Attack {
        weapon: attack.name(),
        skill: match attack.grade {
            Grade::Unskilled => "unskilled",
            Grade::Proficient => "proficient",
            Grade::Specialized => "specialized",
        },
        roll: attack.roll,
        thrown: attack.thrown,
        speed: attack.speed(),
        point_blank: attack.has_point_blank(),
        per_round: attack.per_round,
    }
}

fn load(character: &Character) -> Load {
    let encumbrance = character.encumbrance();
    let (category, to_hit, armor_class) =
        (encumbrance.name(), encumbrance.to_hit(), encumbrance.armor_class());
    let penalties = character.load_penalties().map(|text| format!(": {text}")).unwrap_or_default();
    let text = match encumbrance {
        Encumbrance::Unencumbered => None,
        Encumbrance::Overloaded => Some(category.into()),
        _ => Some(format!("{category} load{penalties}")),
    };
    Load { category, pounds: character.burden().as_number(), to_hit, armor_class, text }
}

fn item<'s>(held: &'s Possession) -> Item<'s> {
    let (magical, known) = (held.is_magical(), held.is_known());
    Item { name: held.title(), count: held.count, remark: &held.remark, magical, known }
}

fn caster<'s>(character: &Character<'s>, casting: Casting<'s>) -> Caster<'s> {
    let chosen = character.spells_of(casting.class, casting.magic).into_iter();
    let is_priest = casting.magic == Magic::Priest;
    Caster {
        class: casting.class.name(),
        magic: casting.magic.name(),
        casting_level: casting.level,
        spells: chosen
            .map(|one| Spell { name: one.spell.name(), level: one.spell.level, prepared: one.prepared })
            .collect(),
        hindered_by_armor: character.armor_hinders(&casting),
        failure_percent: if is_priest { character.scores.wisdom().spell_failure } else { 0 },
        slots: casting.slots,
    }
}

fn psionics<'s>(character: &Character<'s>) -> Option<Psionics<'s>> {
    let powers = character.sorted_powers().into_iter().map(|power| Power {
        name: power.name(),
        discipline: &power.discipline,
        kind: power.rank.name(),
        score: character.power_score(power),
        cost: &power.cost,
        upkeep: power.upkeep.as_deref(),
    });
    Some(Psionics { strength_points: character.psionics()?.strength_points, powers: powers.collect() })
}

impl<'s> Summary<'s> {
    pub fn of(character: &'s Character<'s>) -> Self {
        let careers = character.careers.iter().map(|career| Career {
            name: career.class.name(),
            level: career.level,
            next_level_at: character.next_level_at(career),
        });
        let details = character.details.iter().filter(|(_, text)| !text.is_empty());
        let proficiencies = character.known_proficiencies().into_iter();
        let skill = |(skill, name)| Some(Skill { name, percent: character.skill_as_worn(skill)? });
        let background = |name| Some((name, character.detail(name).filter(|text| !text.is_empty())?));
        let castings = character.castings().into_iter();
        Self {
            format: FORMAT,
            name: &character.name,
            world: &character.setting.world.title,
            race: character.race.name(),
            classes: careers.collect(),
            experience: character.experience,
            alignment: character.alignment.name(),
            details: details.map(|(name, text)| Line { name: name.clone(), text: text.clone() }).collect(),
            background: character.background_names().into_iter().filter_map(background).collect(),
            scores: scores(character),
            hit_points: character.hit_points(),
            armor_class: character.armor_class(),
            unarmored_class: character.unarmored_class(),
            worn: character.worn(),
            thac0: character.thac0(),
            attacks_per_round: character.melee_attacks(false),
            unskilled_penalty: if character.masters_all_weapons() {
                0
            } else {
                character.unskilled_penalty()
            },
            movement: character.movement(),
            encumbrance: load(character),
            morale: character.morale(),
            experience_value: character.experience_value(),
            size: &character.race.size,
            backstab: Some(character.backstab()).filter(|&factor| factor > 0),
            saves: character.saves(),
            attacks: character.attacks().into_iter().map(attack).collect(),
            weapon_proficiencies: character.known_weapons().into_iter().map(Record::name).collect(),
            proficiencies: proficiencies
                .map(|(one, _)| Check { name: one.name(), check: character.check(one) })
                .collect(),
            thieving_skills: SKILLS.into_iter().enumerate().filter_map(skill).collect(),
            languages: character.languages(),
            abilities: character.abilities(),
            spellcasting: castings.map(|casting| caster(character, casting)).collect(),
            psionics: psionics(character),
            equipment: character.possessions.iter().map(item).collect(),
            load: character.load().as_number(),
            notes: character.notes.iter().map(|line| line.trim()).collect(),
        }
    }

    /// `Elf Fighter/Mage 3/2`.
    pub fn role(&self) -> String {
        let names = joined(self.classes.iter().map(|class| class.name), "/");
        format!("{} {names} {}", self.race, joined(self.classes.iter().map(|class| class.level), "/"))
    }

    pub fn json(&self) -> String {
        // Only a map with keys that are not text could fail.
        serde_json::to_string_pretty(self).unwrap_or_default()
    }
}

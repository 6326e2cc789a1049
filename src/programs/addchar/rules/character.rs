//! A character: what was rolled and chosen. All else is derived from this.

use super::joined;
use super::possession::Possession;
use crate::pc::Random;
use crate::programs::addchar::data::{Class, Power, Proficiency, Race, Record, Setting, Spell, Weapon};
use crate::programs::addchar::terms::{Ability, Alignment, EXCEPTIONAL, MAX_LEVEL, Scores, same};
use crate::text::wrap;

pub const MAX_NAME_LENGTH: usize = 40;
pub const AGE: &str = "Age";
pub const MONEY: &str = "Money";
/// A score that earns the bonus, if every prime requisite has it.
const XP_BONUS_SCORE: i32 = 16;
const NOTE_WIDTH: usize = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sex {
    Male,
    Female,
}

impl Sex {
    pub fn name(self) -> &'static str {
        ["male", "female"][self as usize]
    }
}

/// A character's progress in one class.
#[derive(Clone)]
pub struct Career<'a> {
    pub class: &'a Class,
    pub level: i32,
    /// The raw rolls, so that hit points can be recomputed when Constitution changes.
    pub hit_dice: Vec<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Unskilled,
    Proficient,
    Specialized,
}

#[derive(Clone, Default)]
pub struct Training<'a> {
    pub weapons: Vec<(&'a Weapon, Grade)>,
    /// Each with how often it was taken. Every time after the first adds 1 to its check.
    pub proficiencies: Vec<(&'a Proficiency, i32)>,
    pub skill_points: [i32; 8],
}

/// A spell that one of the classes has chosen.
#[derive(Clone, Copy)]
pub struct ChosenSpell<'a> {
    pub class: &'a Class,
    pub spell: &'a Spell,
    /// The slots that it fills. At 0, the spell is only in a wizard's book.
    pub prepared: i32,
}

#[derive(Clone)]
pub struct Character<'a> {
    pub setting: &'a Setting<'a>,
    pub name: String,
    pub race: &'a Race,
    pub careers: Vec<Career<'a>>,
    /// The total, which the classes share evenly.
    pub experience: i64,
    pub alignment: Alignment,
    pub scores: Scores,
    pub training: Training<'a>,
    /// What the user has added to the hit points that the dice give.
    pub extra_hit_points: i32,
    /// Those that race and class do not grant.
    pub learned_languages: Vec<String>,
    pub possessions: Vec<Possession<'a>>,
    pub spells: Vec<ChosenSpell<'a>>,
    pub powers: Vec<&'a Power>,
    /// Age, money and the like, by name. They are kept as written, but for the sum that the shop changes.
    pub details: Vec<(String, String)>,
    pub notes: Vec<String>,
}

/// The choices from which a new character is made.
pub struct CharacterSpec<'a, 'c> {
    pub race: &'a Race,
    pub classes: &'c [&'a Class],
    /// With the race's adjustments.
    pub scores: Scores,
    pub sex: Sex,
    /// `None` for the world's starting experience.
    pub experience: Option<i64>,
}

/// The experience that one class needs for a level, with the race's penalty.
pub fn threshold(race: &Race, class: &Class, level: i32) -> i64 {
    let plain = if level > 1 { class.experience[level as usize - 2] } else { 0 };
    (i64::from(plain) * i64::from(100 + race.experience_penalty) + 99) / 100
}

pub fn class_names(classes: &[&Class]) -> String {
    joined(classes.iter().map(|class| class.name()), "/")
}

fn starting_experience(setting: &Setting, race: &Race, classes: &[&Class]) -> i64 {
    let world = setting.world;
    let level = if classes.len() > 1 { world.first_multiclass_level } else { world.first_level };
    classes.iter().map(|class| threshold(race, class, level)).max().unwrap_or(0) * classes.len() as i64
}

fn details(setting: &Setting, origin: &CharacterSpec, random: &mut Random) -> Vec<(String, String)> {
    let (traits, sex, world) = (&origin.race.traits, origin.sex, setting.world);
    let purse = origin.classes.iter().map(|class| class.basics.money).max_by_key(|dice| dice.doubled_mean());
    let money = purse.map_or(0, |dice| i64::from(dice.roll(random).max(0)) * i64::from(world.money_factor));
    let inches = traits.height.map(|dice| dice[sex as usize].roll(random));
    let details = [
        ("Sex", Some(sex.name().into())),
        (AGE, traits.age.map(|dice| dice.roll(random).to_string())),
        ("Height", inches.map(|inches| format!("{} ft {} in", inches / 12, inches % 12))),
        ("Weight", traits.weight.map(|dice| format!("{} lb", dice[sex as usize].roll(random)))),
        (MONEY, Some(format!("{money} {}", world.coin))),
    ];
    details.into_iter().map(|(name, value)| (name.into(), value.unwrap_or_default())).collect()
}

fn descriptions(origin: &CharacterSpec) -> Vec<String> {
    let of_classes = origin.classes.iter().map(|class| (class.name(), &class.description));
    let all = [(origin.race.name(), &origin.race.description)].into_iter().chain(of_classes);
    let paragraph =
        |(name, text): (&str, &String)| wrap(&format!("{name}. {}", text.replace('\n', " ")), NOTE_WIDTH);
    all.filter(|(_, text)| !text.is_empty()).flat_map(paragraph).map(|line| format!("  {line}")).collect()
}

impl<'a> Character<'a> {
    /// Rolls all that is left to chance. It has no name and no training yet.
    pub fn new(setting: &'a Setting<'a>, origin: &CharacterSpec<'a, '_>, random: &mut Random) -> Self {
        let &CharacterSpec { race, classes, scores, .. } = origin;
        let percentile = random.between(1, 100);
        let mut character = Self {
            setting,
            name: String::new(),
            race,
            careers: classes.iter().map(|&class| Career { class, level: 0, hit_dice: Vec::new() }).collect(),
            experience: 0,
            alignment: Alignment::NEUTRAL,
            scores,
            training: Training::default(),
            extra_hit_points: 0,
            learned_languages: Vec::new(),
            possessions: Vec::new(),
            spells: Vec::new(),
            powers: Vec::new(),
            details: details(setting, origin, random),
            notes: descriptions(origin),
        };
        if character.is_warrior() && race.has_exceptional_strength && scores[Ability::Strength] == EXCEPTIONAL
        {
            character.scores.percentile.get_or_insert(percentile);
        }
        let experience = origin.experience.unwrap_or_else(|| starting_experience(setting, race, classes));
        character.advance(experience, random);
        character
    }

    pub fn classes(&self) -> Vec<&'a Class> {
        self.careers.iter().map(|career| career.class).collect()
    }

    pub fn levels(&self) -> String {
        joined(self.careers.iter().map(|career| career.level), "/")
    }

    pub fn highest_level(&self) -> i32 {
        self.careers.iter().map(|career| career.level).max().unwrap_or(1)
    }

    pub fn detail(&self, name: &str) -> Option<&str> {
        self.details.iter().find(|(known, _)| same(known, name)).map(|(_, value)| value.as_str())
    }

    pub fn set_detail(&mut self, name: &str, value: String) {
        match self.details.iter_mut().find(|(known, _)| same(known, name)) {
            Some((_, old)) => *old = value,
            None => self.details.push((name.into(), value)),
        }
    }

    pub fn is_warrior(&self) -> bool {
        self.careers.iter().any(|career| career.class.basics.is_warrior)
    }

    pub fn level_limit(&self, class: &Class) -> i32 {
        self.race.level_limit(class).unwrap_or(MAX_LEVEL)
    }

    /// The total experience at which a class reaches a level.
    fn total_for(&self, class: &Class, level: i32) -> i64 {
        threshold(self.race, class, level) * self.careers.len() as i64
    }

    /// The total experience for the next level, unless the limit is reached.
    pub fn next_level_at(&self, career: &Career) -> Option<i64> {
        (career.level < self.level_limit(career.class))
            .then(|| self.total_for(career.class, career.level + 1))
    }

    /// Whether the class earns 10% more experience.
    pub fn has_xp_bonus(&self, class: &Class) -> bool {
        !class.basics.prime.is_empty()
            && class.basics.prime.iter().all(|&ability| self.scores[ability] >= XP_BONUS_SCORE)
    }

    /// `Aldric, Elf Fighter/Mage 3/2`.
    pub fn summary(&self) -> String {
        format!("{}, {} {} {}", self.name, self.race.name(), class_names(&self.classes()), self.levels())
    }

    /// Raises the character to a new total of experience.
    pub fn raise(&mut self, experience: i64, random: &mut Random) -> Result<(), String> {
        if experience < self.experience {
            let Self { name, experience: earned, .. } = self;
            return Err(format!("{name} has {earned} XP already; the new total cannot be less"));
        }
        self.advance(experience, random);
        Ok(())
    }

    /// Sets the experience, and gains the levels and hit dice that it earns. No level is lost.
    fn advance(&mut self, experience: i64, random: &mut Random) {
        self.experience = experience;
        for index in 0..self.careers.len() {
            while self.next_level_at(&self.careers[index]).is_some_and(|needed| needed <= experience) {
                let Career { class, level, hit_dice } = &mut self.careers[index];
                *level += 1;
                if *level <= class.basics.last_die {
                    hit_dice.push(random.between(1, class.basics.hit_die));
                }
            }
        }
    }
}

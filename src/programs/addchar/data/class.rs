//! CLASSES.TXT.

use super::items::{ByLevel, Items, dice};
use super::reader::{Field, Reader};
use super::{Label, MAX_NAME_LENGTH, References, add_references, file, proficiency};
use crate::Error;
use crate::programs::addchar::terms::{
    Ability, Alignment, Dice, HIGHEST_SCORE, MAX_EXPERIENCE, MAX_LEVEL, SKILLS, fold,
};

const MAX_SET_LENGTH: usize = 15;
#[rustfmt::skip]
const BASIC_KEYS: [&str; 14] = [
    "hit die", "last die", "then", "money", "prime", "highest", "warrior", "save bonus", "weapon slots",
    "weapon rate", "unskilled", "specializations", "non-weapon slots", "non-weapon rate",
];
const SKILL_KEYS: [&str; 5] = ["first points", "later points", "first limit", "later limit", "backstab"];
const SPELL_KEYS: [&str; 5] = ["wizard", "priest", "wisdom bonus", "extra", "casting level"];
pub const PSIONIC_KEYS: [&str; 4] = ["Disciplines", "Sciences", "Devotions", "Defense modes"];
/// More skill points than any level gives.
const NO_LIMIT: i32 = 999;

#[derive(Debug)]
pub struct Class {
    pub(super) label: Label,
    pub set: String,
    pub description: String,
    pub alignments: Vec<Alignment>,
    pub lowest: [i32; 6],
    /// For levels 2 to 20.
    pub experience: [i32; MAX_LEVEL as usize - 1],
    /// For each level.
    pub saves: Vec<[i32; 5]>,
    pub thac0: ByLevel,
    pub groups: Vec<&'static str>,
    pub basics: Basics,
    pub allowed_weapons: AllowedWeapons,
    pub skills: Skills,
    pub spells: Spells,
    /// In the order of [`PSIONIC_KEYS`].
    pub psionics: Option<[ByLevel; 4]>,
}

/// Slots at level 1, and one more at each level that `rate` divides.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub first: i32,
    pub rate: i32,
}

#[derive(Debug)]
pub struct Basics {
    pub hit_die: i32,
    pub last_die: i32,
    pub hit_points_after: i32,
    pub money: Dice,
    pub prime: Vec<Ability>,
    pub highest: [i32; 6],
    pub is_warrior: bool,
    pub save_bonus: i32,
    pub weapon_slots: Slots,
    pub unskilled_penalty: i32,
    pub specializations: i32,
    pub proficiency_slots: Slots,
}

#[derive(Debug)]
pub enum AllowedWeapons {
    Any,
    /// Proficient in every weapon from the start.
    Mastered,
    /// The names are folded. `is_binding` makes the list hold for the character's other classes too.
    Listed {
        names: Vec<String>,
        damage_types: Vec<String>,
        is_binding: bool,
    },
}

#[derive(Debug)]
pub struct Skills {
    /// Empty for a skill that the class lacks.
    pub base: Vec<ByLevel>,
    /// At level 1 and at each later one.
    pub points: [i32; 2],
    /// How many of those may go to one skill.
    pub limit: [i32; 2],
    pub backstab: ByLevel,
}

/// In the tables, each digit counts the spells of one spell level, from the first.
#[derive(Debug)]
pub struct Spells {
    pub wizard: Vec<Vec<i32>>,
    pub priest: Vec<Vec<i32>>,
    pub has_wisdom_bonus: bool,
    pub extra: i32,
    pub casting_level: ByLevel,
}

/// The alignments that every one of the classes allows.
pub fn common_alignments(classes: &[&Class]) -> Vec<Alignment> {
    let is_allowed = |one: &Alignment| classes.iter().all(|class| class.alignments.contains(one));
    Alignment::ALL.into_iter().filter(is_allowed).collect()
}

fn alignments(field: &Field) -> Result<Vec<Alignment>, Error> {
    let list = field.split(|glyph| glyph == ';' || glyph == ',');
    if list.is_empty() {
        return Err(field.expected("at least one alignment"));
    }
    list.iter().map(Field::alignment).collect()
}

fn experience(field: &Field) -> Result<[i32; MAX_LEVEL as usize - 1], Error> {
    let steps = field.numbers("the XP for levels 2 to 20", 1..=MAX_EXPERIENCE as i32)?;
    match (1..steps.len()).find(|&index| steps[index] <= steps[index - 1]) {
        Some(index) => Err(field.words()[index].expected(&format!("more XP than {}", steps[index - 1]))),
        None => Ok(steps),
    }
}

fn saves(field: &Field) -> Result<Vec<[i32; 5]>, Error> {
    let mut by_level = Vec::new();
    for row in field.split(|glyph| glyph == ';') {
        let (band, numbers) =
            row.split_once(&[' ', '\t']).ok_or_else(|| row.expected("levels and five saves"))?;
        let (first, last) = band.split_once(&['-']).unwrap_or((band.clone(), band));
        let next = by_level.len() as i32 + 1;
        if first.text != next.to_string() {
            return Err(row.expected(&format!("a band of saves that starts at level {next}")));
        }
        let last = last.number("a band's last level", next..=99)?;
        by_level.resize(last as usize, numbers.numbers("saving throws", 1..=30)?);
    }
    if by_level.len() < MAX_LEVEL as usize {
        return Err(field.error(format!("expected saves up to level {MAX_LEVEL}, not {}", by_level.len())));
    }
    Ok(by_level)
}

/// A list by level, or a rate such as `2/3`: from 20, two points better every three levels.
fn thac0(field: &Field) -> Result<ByLevel, Error> {
    let Some((points, levels)) = field.split_once(&['/']) else {
        return ByLevel::parse(field, "THAC0", -99..=30);
    };
    let (points, levels) =
        (points.number("points of THAC0", 0..=9)?, levels.number("levels", 1..=MAX_LEVEL)?);
    Ok(ByLevel((0..MAX_LEVEL).map(|gained| 20 - points * (gained / levels)).collect()))
}

fn basics(field: Field) -> Result<Basics, Error> {
    let items = Items::parse(field, &BASIC_KEYS)?;
    let slots = |first, rate| {
        Ok::<_, Error>(Slots { first: items.number(first, 0..=50)?, rate: items.number(rate, 1..=99)? })
    };
    let prime = items.get("prime").map(Field::words).unwrap_or_default();
    let highest = items.parsed("highest", |scores| scores.numbers("highest scores", 0..=HIGHEST_SCORE));
    Ok(Basics {
        hit_die: items.number("hit die", 1..=100)?,
        last_die: items.number("last die", 1..=MAX_LEVEL)?,
        hit_points_after: items.number("then", 0..=100)?,
        money: dice(items.required("money")?)?,
        prime: prime.iter().map(proficiency::ability).collect::<Result<_, _>>()?,
        highest: highest?.unwrap_or([0; 6]).map(|most| if most == 0 { HIGHEST_SCORE } else { most }),
        is_warrior: items.flag("warrior")?,
        save_bonus: items.number_or("save bonus", 0, -9..=9)?,
        weapon_slots: slots("weapon slots", "weapon rate")?,
        unskilled_penalty: items.number("unskilled", -20..=0)?,
        specializations: items.number_or("specializations", 0, 0..=99)?,
        proficiency_slots: slots("non-weapon slots", "non-weapon rate")?,
    })
}

fn allowed_weapons<'a>(field: &Field<'a>, references: &mut References<'a>) -> Result<AllowedWeapons, Error> {
    if field.is("any") {
        return Ok(AllowedWeapons::Any);
    }
    if field.is("proficient in all") {
        return Ok(AllowedWeapons::Mastered);
    }
    let (mut names, mut damage_types, mut is_binding) = (Vec::new(), Vec::new(), false);
    for entry in field.names()? {
        match entry.words().as_slice() {
            [word] if word.is("binding") => is_binding = true,
            [word, letter] if word.is("type") => damage_types.push(letter.text.to_uppercase()),
            _ => {
                names.push(fold(&entry.text));
                add_references(references, vec![entry], file::WEAPONS);
            }
        }
    }
    Ok(AllowedWeapons::Listed { names, damage_types, is_binding })
}

fn skills(field: Field) -> Result<Skills, Error> {
    let items = Items::parse(field, &[&SKILLS[..], &SKILL_KEYS].concat())?;
    let number = |key, default| items.number_or(key, default, 0..=NO_LIMIT);
    Ok(Skills {
        base: SKILLS.iter().map(|skill| items.by_level(skill, -99..=99)).collect::<Result<_, _>>()?,
        points: [number("first points", 0)?, number("later points", 0)?],
        limit: [number("first limit", NO_LIMIT)?, number("later limit", NO_LIMIT)?],
        backstab: items.by_level("backstab", 1..=99)?,
    })
}

fn spells(field: Field) -> Result<Spells, Error> {
    let items = Items::parse(field, &SPELL_KEYS)?;
    let digits = |word: &Field| {
        let digits = word.text.chars().map(|digit| Some(digit.to_digit(10)? as i32));
        let digits = if word.text == "-" { Some(Vec::new()) } else { digits.collect() };
        digits.filter(|digits| digits.len() <= 9).ok_or_else(|| word.expected("'-' or up to nine digits"))
    };
    let table = |key| match items.get(key) {
        Some(table) => table.row::<{ MAX_LEVEL as usize }>("spells by level")?.iter().map(digits).collect(),
        None => Ok(Vec::new()),
    };
    Ok(Spells {
        wizard: table("wizard")?,
        priest: table("priest")?,
        has_wisdom_bonus: items.flag("wisdom bonus")?,
        extra: items.number_or("extra", 0, 0..=9)?,
        casting_level: items.by_level("casting level", 1..=99)?,
    })
}

fn psionics(field: Field) -> Result<Option<[ByLevel; 4]>, Error> {
    let items = Items::parse(field, &PSIONIC_KEYS)?;
    let [disciplines, sciences, devotions, defenses] = PSIONIC_KEYS.map(|key| items.by_level(key, 0..=99));
    Ok(Some([disciplines?, sciences?, devotions?, defenses?]).filter(|_| !items.is_empty()))
}

/// Lines 1 and 2, which both formats share.
pub struct ClassHeader {
    label: Label,
    set: String,
    description: String,
}

impl ClassHeader {
    pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Self, Error> {
        let name = reader.first("a class's name")?;
        if name.text.contains(['/', ',', '|', '(', '[']) {
            return Err(name.expected("a class's name without / , | or brackets"));
        }
        let name = name.name("a name", MAX_NAME_LENGTH)?;
        let set = reader.next("the class's set")?.name("a set", MAX_SET_LENGTH)?;
        let worlds = reader.next("the class's worlds or blanks")?;
        add_references(references, worlds.words(), file::WORLDS);
        Ok(Self { label: Label::new(name, &worlds), set, description: reader.description()? })
    }

    /// Reads lines 4 to 12, which both formats share as well. A record of version 2.2 ends there.
    pub fn complete<'a>(
        self,
        alignments: Vec<Alignment>,
        reader: &mut Reader<'a>,
        references: &mut References<'a>,
    ) -> Result<Class, Error> {
        Ok(Class {
            label: self.label,
            set: self.set,
            description: self.description,
            alignments,
            lowest: reader.first("six lowest scores")?.numbers("the lowest scores", 0..=HIGHEST_SCORE)?,
            experience: experience(&reader.long("the XP for levels 2 to 20")?)?,
            saves: saves(&reader.until('.', "the saving throws")?)?,
            thac0: thac0(&reader.long("THAC0")?)?,
            groups: proficiency::groups(&reader.first("the proficiency groups")?)?,
            basics: basics(reader.long("hit dice, money and slots")?)?,
            allowed_weapons: allowed_weapons(&reader.long("the weapons allowed")?, references)?,
            skills: skills(reader.long("thieving skills, or none")?)?,
            spells: spells(reader.long("spells, or none")?)?,
            psionics: None,
        })
    }

    pub fn complete_new<'a>(
        self,
        reader: &mut Reader<'a>,
        references: &mut References<'a>,
    ) -> Result<Class, Error> {
        let alignments = alignments(&reader.until('.', "the alignments")?)?;
        let class = self.complete(alignments, reader, references)?;
        Ok(Class { psionics: psionics(reader.long("psionic powers, or none")?)?, ..class })
    }
}

/// Whether the lowest scores follow the description at once, as they did before 2.3.
pub fn is_old(reader: &mut Reader) -> bool {
    reader.peek().is_some_and(|glyph| glyph.is_ascii_digit())
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Class, Error> {
    let opening = ClassHeader::parse(reader, references)?;
    if is_old(reader) {
        let name = &opening.label.name;
        return Err(reader.error(format!("{name} has no alignments, as before version 2.3; run CONVERT")));
    }
    opening.complete_new(reader, references)
}

//! From a sheet, perhaps edited, back to the character.

use super::*;
use crate::Error;
use crate::programs::addchar::data::reader::Field;
use crate::programs::addchar::data::{Record, Setting, find};
use crate::programs::addchar::rules::character::{Career, Character, Grade, Training};
use crate::programs::addchar::rules::{counted, parse_experience};
use crate::programs::addchar::terms::alignment::Alignment;
use crate::programs::addchar::terms::scores::{Ability, Scores};
use crate::programs::addchar::terms::{self, MOST_EXPERIENCE, TOP_LEVEL, fold};

use std::collections::BTreeSet;

const MOST_LINES: usize = 10_000;
const IDENTITY: [&str; 7] = [NAME, WORLD, RACE, CLASS, LEVEL, EXPERIENCE, ALIGNMENT];
const STORED: [&str; 5] = [ATTRIBUTES, HIT_DICE, WEAPONS, PROFICIENCIES, SKILLS];
const DERIVED: [&str; 6] = [ADJUSTMENTS, COMBAT, SAVES, SPELLS, PSIONICS, ADVANCEMENT];

/// A line of the form `name : value`.
struct Row<'f> {
    section: &'static str,
    name: Field<'f>,
    value: Field<'f>,
}

/// A sheet taken apart, but not yet looked up in any world.
pub struct Saved<'f> {
    title: Field<'f>,
    rows: Vec<Row<'f>>,
    details: Vec<(String, String)>,
    notes: Vec<String>,
    /// The lines of the sections that are worked out afresh, each with its folded name.
    derived: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Stored(&'static str),
    Derived,
    /// Under a heading that the owner has added.
    Foreign,
}

pub fn is_sheet(text: &str) -> bool {
    Saved::parse("", text).is_ok()
}

fn title<'f>(file: &'f str, text: &str) -> Result<Field<'f>, Error> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| Field::new(file, number, line));
    let found = lines
        .take(MOST_LINES)
        .find_map(|line| Some((fold(&line.text).strip_prefix(&fold(TITLE))?.to_owned(), line)));
    match found {
        Some((format, line)) if format.trim() == FORMAT.to_string() => Ok(line),
        Some((_, line)) => {
            Err(line.expected(&format!("a sheet of format {FORMAT}, which this ADDCHAR reads")))
        }
        None => {
            Err(Error::at(file, 1, format!("expected a character sheet, which begins \"{TITLE} {FORMAT}\"")))
        }
    }
}

fn lookup<'a, T: Record>(
    name: &Field,
    what: &str,
    records: &[&'a T],
    setting: &Setting,
) -> Result<&'a T, Error> {
    let what = format!("{what} of {}", setting.world.title);
    find(records, &name.text).ok_or_else(|| name.unknown(&what, records.iter().map(|record| record.name())))
}

impl<'f> Saved<'f> {
    pub fn parse(file: &'f str, text: &str) -> Result<Self, Error> {
        let mut saved = Self {
            title: title(file, text)?,
            rows: Vec::new(),
            details: Vec::new(),
            notes: Vec::new(),
            derived: Vec::new(),
        };
        if text.lines().count() > MOST_LINES {
            return Err(Error::at(file, MOST_LINES, format!("a sheet may have {MOST_LINES} lines at most")));
        }
        let (mut lines, mut place, mut foreign) = ((1..).zip(text.lines()), Place::Top, Vec::new());
        for (number, line) in lines.by_ref() {
            let whole = Field::new(file, number, line);
            let (name, value) = whole.halves(&[':']).unwrap_or((whole.clone(), Field::new(file, number, "")));
            let among = |known: &[&'static str]| known.iter().copied().find(|known| name.is(known));
            let is_rule = whole.text.chars().all(|glyph| glyph == '=' || glyph == '-');
            let is_heading = whole.text.ends_with(':') && place != Place::Top;
            match (among(&STORED), among(&DERIVED), place) {
                _ if number == saved.title.line => {}
                _ if name.is(NOTES) && place != Place::Top => {
                    saved.notes.extend((!value.text.is_empty()).then(|| format!("  {}", value.text)));
                    break;
                }
                (Some(section), ..) => place = Place::Stored(section),
                (_, Some(_), Place::Stored(_) | Place::Derived | Place::Foreign) => place = Place::Derived,
                (.., Place::Foreign) => foreign.push(line.to_owned()),
                _ if is_heading && !line.starts_with(char::is_whitespace) => {
                    place = Place::Foreign;
                    foreign.push(line.to_owned());
                }
                _ if is_rule || name.text.is_empty() => {}
                (.., Place::Derived) => saved.derived.push((fold(&name.text), line.to_owned())),
                (.., Place::Stored(section)) => saved.rows.push(Row { section, name, value }),
                _ if among(&IDENTITY).is_some() => saved.rows.push(Row { section: "", name, value }),
                _ if whole.text.contains(':') => saved.details.push((name.text, value.text)),
                _ => foreign.push(line.to_owned()),
            }
        }
        saved.notes.extend(lines.map(|(_, line)| line.to_owned()).chain(foreign));
        while saved.notes.pop_if(|line| line.trim().is_empty()).is_some() {}
        Ok(saved)
    }

    fn section(&self, section: &str) -> impl Iterator<Item = &Row<'f>> {
        self.rows.iter().filter(move |row| row.section == section)
    }

    fn value(&self, section: &str, name: &str) -> Result<&Field<'f>, Error> {
        let mut rows = self.section(section).filter(|row| row.name.is(name));
        let place = if section.is_empty() { "at the top".into() } else { format!("under \"{section} :\"") };
        match (rows.next(), rows.next()) {
            (Some(row), None) => Ok(&row.value),
            (_, Some(second)) => Err(second.name.error(format!("{name} is given twice"))),
            _ => Err(self.title.error(format!("expected a line \"{name} : ...\" {place}"))),
        }
    }

    pub fn world(&self) -> Result<&Field<'f>, Error> {
        self.value("", WORLD)
    }

    fn scores(&self) -> Result<Scores, Error> {
        let mut scores = Scores::default();
        let mut last = &self.title;
        for Row { name, value, .. } in self.section(ATTRIBUTES) {
            let without_colon = name.halves(&[' ', '\t']).filter(|_| value.text.is_empty());
            let (word, score) = without_colon.unwrap_or((name.clone(), value.clone()));
            let ability = Ability::named(&word.text);
            let ability =
                ability.ok_or_else(|| word.unknown("an ability", Ability::ALL.map(Ability::name)))?;
            if scores[ability] != 0 {
                return Err(word.error(format!("{} is given twice", ability.name())));
            }
            scores.set(ability, &score.text).map_err(|what| score.expected(&what))?;
            last = name;
        }
        match Ability::ALL.into_iter().find(|&ability| scores[ability] == 0) {
            Some(ability) => Err(last.error(format!("expected {} under \"{ATTRIBUTES} :\"", ability.name()))),
            None => Ok(scores),
        }
    }

    fn careers<'a>(&self, setting: &Setting<'a>) -> Result<Vec<Career<'a>>, Error> {
        let (classes, levels) = (self.value("", CLASS)?, self.value("", LEVEL)?);
        let [names, numbers] = [classes, levels].map(|field| field.pieces(|glyph| glyph == '/'));
        if names.len() != numbers.len() {
            return Err(levels.expected("a level for each class"));
        }
        let mut careers: Vec<Career> = Vec::new();
        for (name, level) in names.iter().zip(numbers) {
            let class = lookup(name, "a class", &setting.classes, setting)?;
            if careers.iter().any(|career| std::ptr::eq(career.class, class)) {
                return Err(name.error(format!("{} is given twice", class.name())));
            }
            let (level, dice) =
                (level.number("a level", 1..=TOP_LEVEL)?, self.value(HIT_DICE, class.name())?);
            let die = |die: &Field| die.number("a hit die", 1..=100);
            let hit_dice: Vec<i32> = dice.words().iter().map(die).collect::<Result<_, _>>()?;
            let due = level.min(class.basics.last_die);
            if hit_dice.len() != due as usize {
                return Err(dice.expected(&format!("{} for level {level}", counted(due, "number"))));
            }
            careers.push(Career { class, level, hit_dice });
        }
        Ok(careers)
    }

    fn training<'a>(&self, setting: &Setting<'a>) -> Result<Training<'a>, Error> {
        let mut training = Training::default();
        for Row { name, value, .. } in self.section(WEAPONS) {
            self.value(WEAPONS, &name.text)?;
            let weapon = lookup(name, "a weapon", &setting.weapons, setting)?;
            let grade = match fold(&value.text).split(' ').next() {
                Some(SPECIALIZED | "specialised") if weapon.stats().is_some() => Grade::Specialized,
                Some("" | "proficient" | "group") => Grade::Proficient,
                _ => return Err(value.expected(&format!("proficient, {SPECIALIZED} or group"))),
            };
            training.weapons.push((weapon, grade));
        }
        for Row { name, value, .. } in self.section(PROFICIENCIES) {
            self.value(PROFICIENCIES, &name.text)?;
            let words = value.words();
            let times = words
                .iter()
                .find_map(|word| word.halves(&['x', 'X']).filter(|(before, _)| before.text.is_empty()));
            let times = times.map_or(Ok(1), |(_, times)| times.number("how often it was taken,", 1..=999))?;
            training
                .proficiencies
                .push((lookup(name, "a proficiency", &setting.proficiencies, setting)?, times));
        }
        for Row { name, value, .. } in self.section(SKILLS) {
            let skill = terms::SKILLS.iter().position(|skill| name.is(skill));
            let skill = skill.ok_or_else(|| name.unknown("a thieving skill", terms::SKILLS))?;
            if let [.., points, unit] = self.value(SKILLS, &name.text).map(|_| value.words())?.as_slice()
                && !unit.text.ends_with('%')
            {
                unit.one_of(&[(POINTS, ())])?;
                training.skill_points[skill] = points.number(POINTS, 0..=999)?;
            }
        }
        Ok(training)
    }

    pub fn character<'a>(&self, setting: &'a Setting<'a>) -> Result<Character<'a>, Error> {
        let (name, world, here) = (self.value("", NAME)?.text.clone(), self.world()?, setting.world);
        if !here.is_called(&world.text) {
            return Err(world
                .error(format!("{name:.40} is a character of {:.40}, not of {}", world.text, here.title)));
        }
        let (experience, alignment) = (self.value("", EXPERIENCE)?, self.value("", ALIGNMENT)?);
        let mut character = Character {
            setting,
            name,
            race: lookup(self.value("", RACE)?, "a race", &setting.races, setting)?,
            careers: self.careers(setting)?,
            experience: parse_experience(&experience.text)
                .ok_or_else(|| experience.expected(&format!("experience from 0 to {MOST_EXPERIENCE}")))?,
            alignment: Alignment::named(&alignment.text)
                .ok_or_else(|| alignment.unknown("an alignment", Alignment::NAMES))?,
            scores: self.scores()?,
            training: self.training(setting)?,
            details: self.details.clone(),
            notes: self.notes.clone(),
        };
        // What the owner has added among the derived values moves to the notes.
        let ours = write(&Character { notes: Vec::new(), ..character.clone() });
        let ours: BTreeSet<String> =
            ours.lines().filter_map(|line| Some(fold(line.split_once(':')?.0))).collect();
        let added = self.derived.iter().filter(|(name, _)| !ours.contains(name));
        character.notes.extend(added.map(|(_, line)| line.clone()));
        Ok(character)
    }
}

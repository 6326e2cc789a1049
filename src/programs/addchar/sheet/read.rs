//! From a sheet, perhaps edited, back to the character.

use super::*;
use crate::Error;
use crate::programs::addchar::data::{Field, Record, Setting, World};
use crate::programs::addchar::rules::character::{Career, Character, Grade, Training};
use crate::programs::addchar::rules::{counted, parse_experience};
use crate::programs::addchar::terms::{self, Ability, MAX_EXPERIENCE, MAX_LEVEL, Scores, fold};

const MAX_LINES: usize = 10_000;
const IDENTITY: [&str; 7] = [NAME, WORLD, RACE, CLASS, LEVEL, EXPERIENCE, ALIGNMENT];
const STORED: [&str; 5] = [ATTRIBUTES, HIT_DICE, WEAPONS, PROFICIENCIES, SKILLS];
const DERIVED: [&str; 6] = [ADJUSTMENTS, COMBAT, SAVES, SPELLS, PSIONICS, ADVANCEMENT];
/// The sections that came with format 2. In an older sheet, such a heading is the user's own text.
const LISTS: [&str; 3] = [EQUIPMENT, CHOSEN_SPELLS, POWERS];

/// A line of the form `name : value`.
pub struct Row<'f> {
    pub section: &'static str,
    pub name: Field<'f>,
    pub value: Field<'f>,
}

/// A sheet split into rows, but not yet looked up in any world.
pub struct ParsedSheet<'f> {
    title: Field<'f>,
    pub(super) rows: Vec<Row<'f>>,
    /// The lines of the form `: text` that are not read as part of a row, each with the index of the row above.
    pub(super) continuations: Vec<(usize, String)>,
    details: Vec<(String, String)>,
    notes: Vec<String>,
    /// The rows of the derived sections, each with its lines as they were written.
    pub(super) derived: Vec<(Row<'f>, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum SectionKind {
    Top,
    Stored(&'static str),
    Derived(&'static str),
    /// Under a heading that the user has added.
    Foreign,
}

pub fn is_sheet(text: &str) -> bool {
    ParsedSheet::parse("", text).is_ok()
}

/// The title, and the format that it names.
fn title<'f>(file: &'f str, text: &str) -> Result<(Field<'f>, i32), Error> {
    let lines = (1..).zip(text.lines()).map(|(number, line)| Field::new(file, number, line));
    let found = lines
        .take(MAX_LINES)
        .find_map(|line| Some((fold(&line.text).strip_prefix(&fold(TITLE))?.to_owned(), line)));
    let Some((format, line)) = found else {
        let cause = format!("expected a character sheet, which begins \"{TITLE} {FORMAT}\"");
        return Err(Error::at(file, 1, cause));
    };
    match format.trim().parse() {
        Ok(format @ 1..=FORMAT) => Ok((line, format)),
        _ => Err(line.expected(&format!("a sheet of format 1 to {FORMAT}, which this ADDCHAR reads"))),
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The section that a line with this name opens, if it opens one.
fn opened_by(name: &Field, current: SectionKind, format: i32) -> Option<SectionKind> {
    let among = |known: &[&'static str]| known.iter().copied().find(|known| name.is(known));
    let is_below_top = current != SectionKind::Top;
    let is_new = is_below_top && format > 1;
    let stored = among(&STORED).or(among(&LISTS).filter(|_| is_new));
    let derived = among(&DERIVED).filter(|_| is_below_top).or(among(&[ABILITIES]).filter(|_| is_new));
    stored.map(SectionKind::Stored).or(derived.map(SectionKind::Derived))
}

fn lookup<'a, T: Record>(name: &Field, what: &str, all: &[&'a T], world: &World) -> Result<&'a T, Error> {
    name.record(&format!("{what} of {}", world.title), all)
}

impl<'f> ParsedSheet<'f> {
    pub fn parse(file: &'f str, text: &str) -> Result<Self, Error> {
        let (title, format) = title(file, text)?;
        let mut saved = Self {
            title,
            rows: Vec::new(),
            continuations: Vec::new(),
            details: Vec::new(),
            notes: Vec::new(),
            derived: Vec::new(),
        };
        if text.lines().count() > MAX_LINES {
            return Err(Error::at(file, MAX_LINES, format!("a sheet may have {MAX_LINES} lines at most")));
        }
        let (mut lines, mut current, mut foreign) = ((1..).zip(text.lines()), SectionKind::Top, Vec::new());
        let mut heading_indent = 0;
        for (number, line) in lines.by_ref() {
            let whole = Field::new(file, number, line);
            let (name, value) =
                whole.split_once(&[':']).unwrap_or((whole.clone(), Field::new(file, number, "")));
            let is_rule = whole.text.chars().all(|glyph| glyph == '=' || glyph == '-');
            let is_heading = whole.text.ends_with(':') && current != SectionKind::Top;
            // An item or an ability may have the same name as a section.
            let has_free_names =
                matches!(current, SectionKind::Stored(EQUIPMENT) | SectionKind::Derived(ABILITIES));
            let is_entry = has_free_names && indent(line) > heading_indent;
            match (opened_by(&name, current, format).filter(|_| !is_entry), current) {
                _ if number == saved.title.line => {}
                _ if name.is(NOTES) && current != SectionKind::Top && !is_entry => {
                    saved.notes.extend((!value.text.is_empty()).then(|| format!("  {}", value.text)));
                    break;
                }
                (Some(opened), _) => {
                    current = opened;
                    heading_indent = indent(line);
                    if matches!(opened, SectionKind::Stored(section) if LISTS.contains(&section))
                        && !value.text.is_empty()
                    {
                        foreign.push(line.to_owned());
                    }
                }
                (_, SectionKind::Foreign) => foreign.push(line.to_owned()),
                _ if is_heading && indent(line) == 0 => {
                    current = SectionKind::Foreign;
                    foreign.push(line.to_owned());
                }
                _ if is_rule => {}
                (_, SectionKind::Stored(section)) if name.text.is_empty() && LISTS.contains(&section) => {
                    saved.continue_row(section, &value)
                }
                (_, SectionKind::Derived(_)) if name.text.is_empty() => {
                    if let Some((row, lines)) = saved.derived.last_mut() {
                        row.value = row.value.with_text(&format!("{} {}", row.value.text, value.text));
                        lines.push(line.to_owned());
                    }
                }
                _ if name.text.is_empty() && value.text.is_empty() => {}
                (_, SectionKind::Stored(section))
                    if name.text.is_empty()
                        && saved.rows.last().is_some_and(|row| row.section == section) =>
                {
                    saved.continuations.push((saved.rows.len() - 1, value.text))
                }
                _ if name.text.is_empty() => foreign.push(line.to_owned()),
                (_, SectionKind::Derived(section)) => {
                    saved.derived.push((Row { section, name, value }, vec![line.to_owned()]))
                }
                (_, SectionKind::Stored(section)) => saved.rows.push(Row { section, name, value }),
                _ if IDENTITY.iter().any(|known| name.is(known)) => {
                    saved.rows.push(Row { section: "", name, value })
                }
                _ if whole.text.contains(':') => saved.details.push((name.text, value.text)),
                _ => foreign.push(line.to_owned()),
            }
        }
        saved.notes.extend(lines.map(|(_, line)| line.to_owned()).chain(foreign));
        while saved.notes.pop_if(|line| line.trim().is_empty()).is_some() {}
        Ok(saved)
    }

    /// Adds the rest of a value that did not fit on its line.
    fn continue_row(&mut self, section: &str, rest: &Field) {
        if let Some(Row { value, .. }) = self.rows.last_mut().filter(|row| row.section == section) {
            // The line break keeps the count of lines right for a mistake in a list of spells.
            let between = if section == CHOSEN_SPELLS { "\n" } else { " " };
            *value = value.with_text(&[&value.text, between, &rest.text].concat());
        }
    }

    pub(super) fn lines_below(&self, row: &Row) -> impl Iterator<Item = &str> {
        let line = row.name.line;
        let below = self.continuations.iter().filter(move |(index, _)| self.rows[*index].name.line == line);
        below.map(|(_, text)| text.as_str())
    }

    pub(super) fn derived_row(&self, section: &str, name: &str) -> Option<&Row<'f>> {
        self.derived.iter().map(|(row, _)| row).find(|row| row.section == section && row.name.is(name))
    }

    pub(super) fn section(&self, section: &str) -> impl Iterator<Item = &Row<'f>> {
        self.rows.iter().filter(move |row| row.section == section)
    }

    fn value(&self, section: &str, name: &str) -> Result<&Field<'f>, Error> {
        let mut rows = self.section(section).filter(|row| row.name.is(name));
        let current = if section.is_empty() { "at the top".into() } else { format!("under \"{section} :\"") };
        match (rows.next(), rows.next()) {
            (Some(row), None) => Ok(&row.value),
            (_, Some(second)) => Err(second.name.error(format!("{name} is given twice"))),
            _ => Err(self.title.error(format!("expected a line \"{name} : ...\" {current}"))),
        }
    }

    pub fn world(&self) -> Result<&Field<'f>, Error> {
        self.value("", WORLD)
    }

    fn scores(&self) -> Result<Scores, Error> {
        let mut scores = Scores::default();
        let mut last = &self.title;
        for Row { name, value, .. } in self.section(ATTRIBUTES) {
            let without_colon = name.split_once(&[' ', '\t']).filter(|_| value.text.is_empty());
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
            let class = lookup(name, "a class", &setting.classes, setting.world)?;
            if careers.iter().any(|career| std::ptr::eq(career.class, class)) {
                return Err(name.error(format!("{} is given twice", class.name())));
            }
            let (level, dice) =
                (level.number("a level", 1..=MAX_LEVEL)?, self.value(HIT_DICE, class.name())?);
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
            let weapon = lookup(name, "a weapon", &setting.weapons, setting.world)?;
            let grade = match fold(&value.text).split([' ', ',']).next() {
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
                .find_map(|word| word.split_once(&['x', 'X']).filter(|(before, _)| before.text.is_empty()));
            let times = times.map_or(Ok(1), |(_, times)| times.number("how often it was taken,", 1..=999))?;
            let proficiency = lookup(name, "a proficiency", &setting.proficiencies, setting.world)?;
            training.proficiencies.push((proficiency, times));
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

    /// The character as the sections that are not derived have it.
    pub(super) fn stored_character<'a>(&self, setting: &'a Setting<'a>) -> Result<Character<'a>, Error> {
        let (name, world, here) = (self.value("", NAME)?.text.clone(), self.world()?, setting.world);
        if !here.is_called(&world.text) {
            return Err(world
                .error(format!("{name:.40} is a character of {:.40}, not of {}", world.text, here.title)));
        }
        let (experience, alignment) = (self.value("", EXPERIENCE)?, self.value("", ALIGNMENT)?);
        let mut character = Character {
            setting,
            name,
            race: lookup(self.value("", RACE)?, "a race", &setting.races, here)?,
            careers: self.careers(setting)?,
            experience: parse_experience(&experience.text)
                .ok_or_else(|| experience.expected(&format!("experience from 0 to {MAX_EXPERIENCE}")))?,
            alignment: alignment.alignment()?,
            scores: self.scores()?,
            training: self.training(setting)?,
            extra_hit_points: 0,
            learned_languages: Vec::new(),
            possessions: Vec::new(),
            spells: Vec::new(),
            powers: Vec::new(),
            details: self.details.clone(),
            notes: self.notes.clone(),
        };
        for Row { section, name, value } in &self.rows {
            match *section {
                EQUIPMENT => inventory::read_possession(&mut character, name, value),
                CHOSEN_SPELLS => inventory::read_spells(&mut character, name, value)?,
                POWERS => inventory::read_power(&mut character, name)?,
                _ => {}
            }
        }
        Ok(character)
    }
}

//! What the user has changed among the figures that are worked out.

use super::read::{ParsedSheet, Row};
use super::*;
use crate::Error;
use crate::error::suggestion;
use crate::programs::addchar::data::{Record, Setting};
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::terms::{fold, same, single_spaced};
use std::collections::BTreeMap;

/// Stored sections whose lines also show figures that are worked out.
const MIXED: [&str; 5] = [WEAPONS, PROFICIENCIES, SKILLS, EQUIPMENT, POWERS];

fn keep_languages(sheet: &ParsedSheet, character: &mut Character) {
    for language in sheet.derived_row(ABILITIES, LANGUAGES).into_iter().flat_map(|row| row.value.list()) {
        if !character.speaks(&language.text) {
            character.learned_languages.push(language.text);
        }
    }
}

/// Whether all the figures that the user has written, such as `12` or `1d8+1`, are in the new text too.
fn has_same_figures(old: &str, new: &str) -> bool {
    let figures = |text: &str| -> Vec<String> {
        let words = text.split([' ', '\t', ',', '(', ')']);
        words.filter(|word| word.contains(|glyph: char| glyph.is_ascii_digit())).map(fold).collect()
    };
    let mut new = figures(new).into_iter();
    figures(old).iter().all(|figure| new.any(|other| other == *figure))
}

fn has_same_entries(old: &Row, new: &Row) -> bool {
    let (old, new) = (old.value.list(), new.value.list());
    old.len() == new.len() && old.iter().all(|entry| new.iter().any(|other| other.is(&entry.text)))
}

fn recalculated(old: &Row, new: &Row) -> Warning {
    let [was, is] = [old, new].map(|row| single_spaced(&row.value.text));
    Warning::new(old, format!("is worked out, so \"{was}\" becomes \"{is}\""))
}

fn unknown_item(row: &Row, character: &Character) -> Warning {
    let hint = suggestion(&row.name.text, character.setting.gear.iter().map(|gear| gear.name()));
    Warning::new(row, format!("is not in GEARLIST.TXT, so it is kept but has no effect{hint}"))
}

impl ParsedSheet<'_> {
    /// The character, and the lines that do not mean what they say.
    pub fn character<'a>(&self, setting: &'a Setting<'a>) -> Result<(Character<'a>, Vec<Warning>), Error> {
        let mut character = self.stored_character(setting)?;
        let warnings = apply(self, &mut character)?;
        Ok((character, warnings))
    }
}

/// Takes over what is the character's own, and moves added lines and remarks to the notes. Returns the lines that will not stay.
fn apply(sheet: &ParsedSheet, character: &mut Character) -> Result<Vec<Warning>, Error> {
    let mut warnings = Vec::from_iter(hit_points::keep(sheet, character));
    keep_languages(sheet, character);
    let text = write(&Character { notes: Vec::new(), ..character.clone() });
    let fresh = ParsedSheet::parse("", &text)?;
    let key = |row: &Row| (row.section, fold(&row.name.text));
    let mut ours: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in fresh.rows.iter().chain(fresh.derived.iter().map(|(row, _)| row)) {
        ours.entry(key(row)).or_default().push(row);
    }
    // Two classes may each grant an ability of one name.
    let counterpart = |row: &Row| {
        let alike = ours.get(&key(row))?;
        alike.iter().find(|new| new.value.is(&row.value.text)).or(alike.first()).copied()
    };
    for (row, lines) in &sheet.derived {
        match counterpart(row) {
            Some(_) if hit_points::has_remark(row) => {
                character.notes.push(layout::note(HIT_POINTS, &row.value.text))
            }
            Some(new) if row.name.is(LANGUAGES) && has_same_entries(row, new) => {}
            Some(new) if !same(&row.value.text, &new.value.text) => warnings.push(recalculated(row, new)),
            Some(_) => {}
            // Whether these lines are written depends on the scores and the equipment.
            None if row.name.is(THROWN) || row.name.is(ENCUMBRANCE) => {}
            None => character.notes.extend(lines.iter().cloned()),
        }
    }
    for section in MIXED {
        // Equipment keeps its order, but may be renamed or have several lines of one name.
        let mut in_order = fresh.section(section).zip(&character.possessions);
        for row in sheet.section(section) {
            if section == EQUIPMENT && inventory::is_used_up(character.setting, &row.name, &row.value) {
                continue;
            }
            let (new, held) = match section {
                EQUIPMENT => in_order.next().unzip(),
                _ => (counterpart(row), None),
            };
            let mut figures = row.value.text.clone();
            if let Some(new) = new.filter(|_| section != EQUIPMENT) {
                let remark;
                (figures, remark) = remarks::split(&figures, &remarks::words_of(&fresh, new));
                character.notes.extend((!remark.is_empty()).then(|| layout::note(&row.name.text, &remark)));
            }
            if held.is_some_and(|held| !held.is_known()) && !inventory::is_marked(&row.value.text) {
                warnings.push(unknown_item(row, character));
            } else if let Some(new) = new
                && !has_same_figures(&figures, &format!("{} {}", new.value.text, new.name.text))
            {
                warnings.push(recalculated(row, new));
            }
        }
    }
    for (index, line) in &sheet.continuations {
        let row = &sheet.rows[*index];
        let words = counterpart(row).map(|new| remarks::words_of(&fresh, new)).unwrap_or_default();
        if !remarks::is_ours(line, &words, character.setting) {
            character.notes.push(layout::note(&row.name.text, line));
        }
    }
    warnings.sort_by_key(|warning| warning.line);
    Ok(warnings)
}

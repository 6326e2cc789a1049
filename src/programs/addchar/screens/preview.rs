//! The sheet so far, for the panel on the right.

use super::ui::{ACCENT, BRIGHT, FAINT, PLAIN, SIDEBAR_HEIGHT, SIDEBAR_WIDTH, Sidebar, TITLE};
use crate::programs::addchar::data::{Class, Race, Record};
use crate::programs::addchar::rules::character::{Character, Grade, MONEY, class_names};
use crate::programs::addchar::rules::{joined, with_count};
use crate::programs::addchar::terms::{Ability, Alignment, Scores};
use crate::text::wrap;

/// As much of a character as is known.
#[derive(Default)]
pub struct Preview<'g> {
    pub name: &'g str,
    pub race: Option<&'g Race>,
    pub classes: Vec<&'g Class>,
    pub alignment: Option<Alignment>,
    pub scores: Option<Scores>,
    pub character: Option<&'g Character<'g>>,
}

fn figures(character: &Character) -> Vec<String> {
    let money = character.details.iter().find(|(name, _)| name == MONEY);
    let mut lines = vec![
        format!("Level {}  XP {}", character.levels(), character.experience),
        format!("HP {}  AC {}  THAC0 {}", character.hit_points(), character.armor_class(), character.thac0()),
        format!("Saves {}", joined(character.saves().map(|save| save.target), " ")),
    ];
    lines.extend(character.castings().iter().map(|casting| format!("Spells {}", casting.slots_text())));
    lines.extend(character.psionics().map(|psionics| format!("Psionic points {}", psionics.strength_points)));
    lines.extend(money.map(|(name, amount)| format!("{name} {amount}")));
    lines
}

fn learned(character: &Character) -> String {
    let star = |weapon| if character.grade(weapon) == Grade::Specialized { "*" } else { "" };
    let weapons =
        character.known_weapons().into_iter().map(|weapon| format!("{}{}", weapon.name(), star(weapon)));
    let proficiencies =
        character.known_proficiencies().into_iter().map(|(one, times)| with_count(one.name(), times));
    format!("{}\n{}", joined(weapons, ", "), joined(proficiencies, ", ")).trim().into()
}

impl<'g> Preview<'g> {
    pub fn of(character: &'g Character<'g>) -> Self {
        Self {
            name: &character.name,
            race: Some(character.race),
            classes: character.classes(),
            alignment: Some(character.alignment),
            scores: Some(character.scores),
            character: Some(character),
        }
    }

    pub fn sidebar(&self) -> Sidebar {
        self.sidebar_with(&self.character.map(learned).unwrap_or_default())
    }

    /// With another list in place of what the character has learned.
    pub fn sidebar_with(&self, list: &str) -> Sidebar {
        let mut lines = Vec::new();
        let mut add = |text: &str, colour| {
            lines.extend(wrap(text, SIDEBAR_WIDTH).into_iter().map(|line| (line, colour)))
        };
        add(self.name, TITLE);
        let classes = Some(class_names(&self.classes)).filter(|names| !names.is_empty());
        let known = [self.race.map(Record::name), classes.as_deref(), self.alignment.map(Alignment::name)];
        for (text, missing) in known.into_iter().zip(["Race ?", "Class ?", "Alignment ?"]) {
            add(text.unwrap_or(missing), if text.is_some() { BRIGHT } else { FAINT });
        }
        let rule = ("─".repeat(SIDEBAR_WIDTH), FAINT);
        let score = |ability: Ability| {
            let known = self.scores.filter(|scores| scores[ability] > 0);
            format!("{} {:>2}", ability.short(), known.map_or("?".into(), |scores| scores.show(ability)))
        };
        lines.push(rule.clone());
        let colour = if self.scores.is_some() { ACCENT } else { FAINT };
        for (&left, &right) in Ability::ALL[..3].iter().zip(&Ability::ALL[3..]) {
            lines.push((format!("{:13}{}", score(left), score(right)), colour));
        }
        if let Some(character) = self.character {
            lines.push(rule.clone());
            lines.extend(figures(character).into_iter().map(|line| (line, BRIGHT)));
            lines.push(rule);
            lines.extend(wrap(list, SIDEBAR_WIDTH).into_iter().map(|line| (line, PLAIN)));
        }
        if lines.len() > SIDEBAR_HEIGHT {
            lines[SIDEBAR_HEIGHT - 1] = ("and more".into(), FAINT);
        }
        Sidebar { title: "The sheet so far", lines }
    }
}

//! A character being created: the choices that are kept when the user goes back a step.

use super::preview::Preview;
use super::ui::Sidebar;
use crate::pc::Random;
use crate::programs::addchar::data::{Class, Race, Setting};
use crate::programs::addchar::rules::allocation::Allocation;
use crate::programs::addchar::rules::character::{Character, CharacterSpec, Sex, Training};
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::terms::{Alignment, Scores};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Player,
    DungeonMaster,
}

/// The choices so far. The character is rebuilt from them whenever it is needed.
pub struct Draft<'a> {
    pub setting: &'a Setting<'a>,
    pub version: Version,
    pub is_typed: bool,
    pub typed: Scores,
    pub rolled: Option<Allocation>,
    pub race: Option<&'a Race>,
    pub classes: Vec<&'a Class>,
    pub alignment: Option<Alignment>,
    pub training: Training<'a>,
    /// The character as it was when the sheet was last closed, for its gear, spells and powers.
    pub reviewed: Option<Character<'a>>,
    pub name: String,
    pub sex: Sex,
    /// Never advanced, so that going back and forth rolls the same hit points and money.
    dice: Random,
}

impl<'a> Draft<'a> {
    pub fn new(setting: &'a Setting<'a>, version: Version, dice: Random) -> Self {
        Self {
            setting,
            version,
            is_typed: false,
            typed: Scores::default(),
            rolled: None,
            race: None,
            classes: Vec::new(),
            alignment: None,
            training: Training::default(),
            reviewed: None,
            name: String::new(),
            sex: Sex::Male,
            dice,
        }
    }

    /// Before the race adjusts them. A score that is not yet known is 0.
    pub fn raw_scores(&self) -> Scores {
        let rolled = self.rolled.as_ref().map(Allocation::scores);
        if self.is_typed { self.typed } else { rolled.unwrap_or_default() }
    }

    /// What the DM's race and classes ask of the scores.
    pub fn requirements(&self) -> Option<Requirements<'_>> {
        let race = self.race.filter(|_| self.version == Version::DungeonMaster)?;
        Some(Requirements { race, classes: &self.classes })
    }

    fn scores_as(&self, race: Option<&Race>) -> Scores {
        let raw = self.raw_scores();
        match (race, self.requirements()) {
            _ if raw.values.contains(&0) => raw,
            (None, _) => raw,
            (_, Some(_)) if self.is_typed => raw,
            (Some(race), Some(requirements)) => {
                Requirements { race, ..requirements }.raise(&raw).adjusted(&race.adjustments)
            }
            (Some(race), None) => raw.adjusted(&race.adjustments),
        }
    }

    pub fn character(&self) -> Option<Character<'a>> {
        let (race, scores) = (self.race?, self.scores_as(self.race));
        if self.classes.is_empty() || scores.values.contains(&0) {
            return None;
        }
        let origin = CharacterSpec { race, classes: &self.classes, scores, sex: self.sex, experience: None };
        let mut character = Character::new(self.setting, &origin, &mut self.dice.clone());
        character.name.clone_from(&self.name);
        character.alignment = self.alignment.unwrap_or(Alignment::NEUTRAL);
        character.retrain(&self.training, None);
        if let Some(reviewed) = &self.reviewed {
            character.reequip(&reviewed.possessions);
            character.rechoose_spells(&reviewed.spells);
            character.relearn_powers(&reviewed.powers);
        }
        Some(character)
    }

    fn preview(&self, race: Option<&'a Race>, scores: Scores) -> Preview<'_> {
        let (name, classes, alignment) = (&self.name, self.classes.clone(), self.alignment);
        Preview { name, race, classes, alignment, scores: Some(scores), character: None }
    }

    pub fn sidebar(&self) -> Sidebar {
        let character = self.character();
        let scores =
            character.as_ref().map_or_else(|| self.scores_as(self.race), |character| character.scores);
        Preview { character: character.as_ref(), ..self.preview(self.race, scores) }.sidebar()
    }

    /// The sheet as it would be with another race.
    pub fn sidebar_as(&self, race: Option<&'a Race>) -> Sidebar {
        self.preview(race, self.scores_as(race)).sidebar()
    }

    /// The sheet while its scores are being worked on.
    pub fn sidebar_with(&self, scores: Scores) -> Sidebar {
        self.preview(self.race, scores).sidebar()
    }
}

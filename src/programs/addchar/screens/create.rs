//! Making a character: the order of the steps, and the choices that outlive a step back.

use super::glance::Glance;
use super::training::Lesson;
use super::ui::{Aside, Leave, Step, Ui};
use super::{assigning, finish, help, methods, origin, typing};
use crate::pc::Random;
use crate::programs::addchar::data::Setting;
use crate::programs::addchar::data::class::Class;
use crate::programs::addchar::data::race::Race;
use crate::programs::addchar::rules::alignment::Alignment;
use crate::programs::addchar::rules::allocation::Allocation;
use crate::programs::addchar::rules::character::{Character, Origin, Sex};
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::rules::method::{Id, Method};
use crate::programs::addchar::rules::scores::Scores;
use crate::programs::addchar::rules::training::Training;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Player,
    Master,
}

#[derive(Clone, Copy)]
enum Stage {
    Method,
    Scores,
    Moving,
    Race,
    Classes,
    Alignment,
    Lesson(Lesson),
    Name,
    Sheet,
}

/// The choices so far. The character is made from them afresh whenever it is needed.
pub struct Draft<'a> {
    pub setting: &'a Setting<'a>,
    pub version: Version,
    pub is_typed: bool,
    pub typed: Scores,
    pub rolled: Option<Allocation>,
    pub race: Option<&'a Race>,
    pub classes: Vec<&'a Class>,
    pub alignment: Option<Alignment>,
    training: Training<'a>,
    pub name: String,
    pub sex: Sex,
    /// Never advanced, so that going back and forth rolls the same hit points and money.
    dice: Random,
}

impl<'a> Draft<'a> {
    /// Before the race adjusts them. A score that is not yet known is 0.
    pub fn raw_scores(&self) -> Scores {
        if self.is_typed {
            self.typed
        } else {
            self.rolled.as_ref().map(Allocation::scores).unwrap_or_default()
        }
    }

    /// What the DM's race and classes ask of the scores.
    pub fn requirements(&self) -> Option<Requirements<'_>> {
        let race = self.race.filter(|_| self.version == Version::Master)?;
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
        let origin = Origin { race, classes: &self.classes, scores, sex: self.sex, experience: None };
        let mut character = Character::new(self.setting, &origin, &mut self.dice.clone());
        character.name.clone_from(&self.name);
        character.alignment = self.alignment.unwrap_or(Alignment::NEUTRAL);
        character.retrain(&self.training, None);
        Some(character)
    }

    fn glance(&self, race: Option<&'a Race>, scores: Scores) -> Glance<'_> {
        let (name, classes, alignment) = (&self.name, self.classes.clone(), self.alignment);
        Glance { name, race, classes, alignment, scores: Some(scores), character: None }
    }

    pub fn aside(&self) -> Aside {
        let character = self.character();
        let scores =
            character.as_ref().map_or_else(|| self.scores_as(self.race), |character| character.scores);
        Glance { character: character.as_ref(), ..self.glance(self.race, scores) }.aside()
    }

    /// The sheet as it would be with another race.
    pub fn aside_as(&self, race: Option<&'a Race>) -> Aside {
        self.glance(race, self.scores_as(race)).aside()
    }

    /// The sheet while its scores are being worked on.
    pub fn aside_with(&self, scores: Scores) -> Aside {
        self.glance(self.race, scores).aside()
    }

    fn needs(&self, stage: Stage) -> bool {
        match stage {
            Stage::Moving => {
                !self.is_typed
                    && self.rolled.as_ref().is_some_and(|rolled| rolled.method.allows(Id::PlayerModifies))
            }
            Stage::Lesson(lesson) => self.character().is_some_and(|mut character| {
                character.training = Training::default();
                lesson.is_due(&character)
            }),
            _ => true,
        }
    }

    async fn learn(&mut self, ui: &mut Ui<'_>, lesson: Lesson) -> Step {
        let mut character = self.character().ok_or(Leave::Back)?;
        let result = lesson.run(ui, &mut character, None).await;
        self.training = character.training;
        result
    }
}

fn stages(version: Version) -> Vec<Stage> {
    let (scores, origin) =
        (&[Stage::Method, Stage::Scores, Stage::Moving][..], &[Stage::Race, Stage::Classes][..]);
    let (first, second) = if version == Version::Player { (scores, origin) } else { (origin, scores) };
    [first, second, &[Stage::Alignment], &Lesson::ALL.map(Stage::Lesson), &[Stage::Name, Stage::Sheet]]
        .concat()
}

/// Returns the name of the file that the character was saved in.
pub async fn run<'a>(
    ui: &mut Ui<'_>,
    setting: &'a Setting<'a>,
    version: Version,
    own_method: &mut Option<Method>,
) -> Step<String> {
    ui.heading += if version == Version::Player { " · Player" } else { " · DM" };
    let mut draft = Draft {
        setting,
        version,
        is_typed: false,
        typed: Scores::default(),
        rolled: None,
        race: None,
        classes: Vec::new(),
        alignment: None,
        training: Training::default(),
        name: String::new(),
        sex: Sex::Male,
        dice: ui.random.fork(),
    };
    let (stages, mut index) = (stages(version), 0);
    loop {
        let result = match stages[index] {
            Stage::Method => methods::choose(ui, &mut draft, own_method).await,
            Stage::Scores if draft.is_typed => typing::run(ui, &mut draft).await,
            Stage::Scores => assigning::assign(ui, &mut draft).await,
            Stage::Moving => assigning::move_points(ui, &mut draft).await,
            Stage::Race => origin::race(ui, &mut draft).await,
            Stage::Classes => origin::classes(ui, &mut draft).await,
            Stage::Alignment => origin::alignment(ui, &mut draft).await,
            Stage::Lesson(lesson) => draft.learn(ui, lesson).await,
            Stage::Name => finish::name(ui, &mut draft).await,
            Stage::Sheet => match finish::review(ui, &draft.character().ok_or(Leave::Menu)?, None).await {
                Ok(file) => return Ok(file),
                Err(leave) => Err(leave),
            },
        };
        let is_needed = |index: &usize| draft.needs(stages[*index]);
        let next = match result {
            Ok(()) => (index + 1..stages.len()).find(is_needed),
            Err(Leave::Back) => (0..index).rfind(is_needed),
            Err(Leave::Menu) => return Err(Leave::Menu),
        };
        ui.has_work |= !draft.raw_scores().values.contains(&0);
        match next {
            Some(next) => index = next,
            None if ui.may_leave(&ui.page(&help::MENU, &draft.aside()).canvas).await => {
                return Err(Leave::Back);
            }
            None => {}
        }
    }
}

//! Making a character: the order of the steps.

use super::draft::{Draft, Version};
use super::training::TrainingStep;
use super::ui::{Cancel, ScreenResult, Ui};
use super::{assigning, finish, help, methods, origin, typing};
use crate::programs::addchar::data::Setting;
use crate::programs::addchar::rules::character::Training;
use crate::programs::addchar::terms::{Id, Method};

#[derive(Clone, Copy)]
enum Stage {
    Method,
    Scores,
    Moving,
    Race,
    Classes,
    Alignment,
    TrainingStep(TrainingStep),
    Name,
    Sheet,
}

fn needs(draft: &Draft, stage: Stage) -> bool {
    match stage {
        Stage::Moving => {
            !draft.is_typed
                && draft.rolled.as_ref().is_some_and(|rolled| rolled.method.allows(Id::PlayerModifies))
        }
        Stage::TrainingStep(step) => draft.character().is_some_and(|mut character| {
            character.training = Training::default();
            step.is_due(&character)
        }),
        _ => true,
    }
}

async fn learn(ui: &mut Ui<'_>, draft: &mut Draft<'_>, step: TrainingStep) -> ScreenResult {
    let mut character = draft.character().ok_or(Cancel::Back)?;
    let result = step.run(ui, &mut character, None).await;
    draft.training = character.training;
    result
}

async fn review(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult<String> {
    let character = draft.character().ok_or(Cancel::Menu)?;
    finish::review(ui, draft.reviewed.insert(character), None).await
}

fn stages(version: Version) -> Vec<Stage> {
    let scores: &[Stage] = &[Stage::Method, Stage::Scores, Stage::Moving];
    let origin: &[Stage] = &[Stage::Race, Stage::Classes];
    let (first, second) = if version == Version::Player { (scores, origin) } else { (origin, scores) };
    let training = TrainingStep::ALL.map(Stage::TrainingStep);
    [first, second, &[Stage::Alignment], &training, &[Stage::Name, Stage::Sheet]].concat()
}

/// Returns the name of the file that the character was saved in.
pub async fn run<'a>(
    ui: &mut Ui<'_>,
    setting: &'a Setting<'a>,
    version: Version,
    own_method: &mut Option<Method>,
) -> ScreenResult<String> {
    ui.heading += if version == Version::Player { " · Player" } else { " · DM" };
    let mut draft = Draft::new(setting, version, ui.random.fork());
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
            Stage::TrainingStep(step) => learn(ui, &mut draft, step).await,
            Stage::Name => finish::name(ui, &mut draft).await,
            Stage::Sheet => match review(ui, &mut draft).await {
                Ok(file) => return Ok(file),
                Err(cancel) => Err(cancel),
            },
        };
        let is_needed = |index: &usize| needs(&draft, stages[*index]);
        let next = match result {
            Ok(()) => (index + 1..stages.len()).find(is_needed),
            Err(Cancel::Back) => (0..index).rfind(is_needed),
            Err(Cancel::Menu) => return Err(Cancel::Menu),
        };
        ui.has_unsaved_work |= !draft.raw_scores().values.contains(&0);
        match next {
            Some(next) => index = next,
            None if ui.confirm_discard(&ui.page(&help::MENU, &draft.sidebar()).canvas).await => {
                return Err(Cancel::Back);
            }
            None => {}
        }
    }
}

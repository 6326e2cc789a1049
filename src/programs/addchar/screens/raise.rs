//! Raising a saved character's level.

use super::input::Input;
use super::preview::Preview;
use super::storage::SourceFile;
use super::training::TrainingStep;
use super::ui::{
    BRIGHT, Cancel, FAINT, GOOD, HEIGHT, LEFT, PLAIN, Page, ScreenResult, TOP, Ui, WARNING, WIDTH, catch_back,
};
use super::{finish, help, storage};
use crate::pc::{Key, Random};
use crate::programs::addchar::data::{Record, Setting};
use crate::programs::addchar::files::CHARACTER;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::{joined, parse_experience};
use crate::programs::addchar::sheet::{ParsedSheet, Warning};
use crate::programs::addchar::terms::MAX_EXPERIENCE;
use crate::text::wrap;

const MAX_NUMBER_LENGTH: usize = 12;
const WARNING_ROWS: usize = 4;

/// The same dice give the same hit points however often the total is changed.
fn raised<'a>(before: &Character<'a>, typed: &str, dice: &Random) -> Result<Character<'a>, String> {
    let (start, number) = typed.strip_prefix('+').map_or((0, typed), |gained| (before.experience, gained));
    let total =
        parse_experience(number).map(|number| start + number).filter(|&total| total <= MAX_EXPERIENCE);
    let mut character = before.clone();
    character
        .raise(total.ok_or(format!("type a whole number up to {MAX_EXPERIENCE}"))?, &mut dice.clone())?;
    Ok(character)
}

fn draw_careers(page: &mut Page, before: &Character, after: &Character) {
    page.canvas.text(TOP + 7, LEFT + 1, "Class                 Level    Next level at", FAINT);
    for (row, (old, new)) in (TOP + 8..).zip(before.careers.iter().zip(&after.careers)).take(8) {
        let (level, colour) = if new.level > old.level {
            (format!("{} → {}", old.level, new.level), GOOD)
        } else {
            (old.level.to_string(), BRIGHT)
        };
        let next = after.next_level_at(new).map_or("limit reached".into(), |total| total.to_string());
        page.canvas.text(row, LEFT + 1, &format!("{:22}{level:9}{next:>13}", new.class.name()), colour);
    }
}

/// Names the lines of the file that do not mean what they say.
fn draw_warnings(page: &mut Page, warnings: &[Warning]) {
    if warnings.is_empty() {
        return;
    }
    let names = joined(warnings.iter().map(|one| format!("{} (line {})", one.name, one.line)), ", ");
    let mut lines = wrap(&format!("Check on the sheet, as these differ from the rules: {names}"), WIDTH - 1);
    if lines.len() > WARNING_ROWS {
        lines[WARNING_ROWS - 1] = "and more; addchar --sheet lists them all".into();
    }
    for (row, line) in (TOP + HEIGHT - WARNING_ROWS..).zip(lines).take(WARNING_ROWS) {
        page.canvas.text(row, LEFT + 1, &line, WARNING);
    }
}

async fn ask_experience<'a>(
    ui: &mut Ui<'_>,
    before: &Character<'a>,
    warnings: &[Warning],
    input: &mut Input,
    dice: &Random,
) -> ScreenResult<Character<'a>> {
    loop {
        let after = raised(before, input.text(), dice);
        let mut page = ui.page(&help::EXPERIENCE, &Preview::of(after.as_ref().unwrap_or(before)).sidebar());
        page.canvas.text(TOP + 2, LEFT + 1, &format!("Experience so far     {}", before.experience), PLAIN);
        page.canvas.text(TOP + 4, LEFT + 1, "New experience", BRIGHT);
        input.draw(&mut page.canvas, TOP + 4, LEFT + 23, MAX_NUMBER_LENGTH + 1);
        draw_careers(&mut page, before, after.as_ref().unwrap_or(before));
        draw_warnings(&mut page, warnings);
        page.set_note("Type the new total for all classes together, or + and the points just earned.");
        match (ui.key(page).await?, after) {
            (Key::Escape, _) => return Err(Cancel::Back),
            (Key::Enter, Ok(after)) => return Ok(after),
            (Key::Enter, Err(reason)) => {
                ui.show_error(reason);
                *input = Input::prefilled(input.text());
            }
            (key, _) => input.edit(key, MAX_NUMBER_LENGTH),
        }
    }
}

async fn advance<'a>(
    ui: &mut Ui<'_>,
    before: &Character<'a>,
    warnings: &[Warning],
    file: SourceFile<'_>,
) -> ScreenResult<String> {
    let dice = ui.random.fork();
    let mut input = Input::prefilled(before.experience);
    let mut previous = before.clone();
    loop {
        ui.has_unsaved_work = false;
        let mut character = ask_experience(ui, before, warnings, &mut input, &dice).await?;
        input = Input::prefilled(input.text());
        ui.has_unsaved_work = true;
        let mut steps = TrainingStep::ALL.to_vec();
        steps.retain(|step| step.is_due(&character));
        character.retrain(&previous.training, Some(before));
        character.possessions = previous.possessions;
        character.details = previous.details;
        character.relearn_powers(&previous.powers);
        // A lower total than was last tried may have too few slots for the spells chosen then.
        if character.experience >= previous.experience {
            character.spells = previous.spells;
        }
        // With no new level, start at the sheet. Going back from there reaches any unspent slots.
        let mut next = Some(if character.levels() == before.levels() { steps.len() } else { 0 });
        while let Some(index) = next {
            let goes_on = match steps.get(index) {
                Some(step) => catch_back(step.run(ui, &mut character, Some(before)).await)?.is_some(),
                None => match catch_back(finish::review(ui, &mut character, Some((file, before))).await)? {
                    Some(file) => return Ok(file),
                    None => false,
                },
            };
            next = if goes_on { Some(index + 1) } else { index.checked_sub(1) };
        }
        previous = character;
    }
}

/// Returns the name of the file that the character was saved in.
pub async fn run<'a>(
    ui: &mut Ui<'_>,
    setting: &'a Setting<'a>,
    mut offer: Option<String>,
) -> ScreenResult<String> {
    ui.heading += " · Raise level";
    loop {
        let parse = |file: &str, text: &str| {
            Ok((ParsedSheet::parse(file, text)?.character(setting)?, text.to_owned()))
        };
        let preview = |loaded: Option<&((Character, _), _)>| {
            loaded.map(|((character, _), _)| Preview::of(character)).unwrap_or_default().sidebar()
        };
        let (file, ((before, warnings), text)) = storage::load(ui, CHARACTER, offer, parse, preview).await?;
        let source = SourceFile { name: &file, text: &text };
        if let Some(saved) = catch_back(advance(ui, &before, &warnings, source).await)? {
            return Ok(saved);
        }
        offer = Some(file);
    }
}

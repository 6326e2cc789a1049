//! Raising a saved character's level.

use super::glance::Glance;
use super::input::Input;
use super::training::Lesson;
use super::ui::{BRIGHT, FAINT, GOOD, LEFT, Leave, PLAIN, Page, Step, TOP, Ui, or_stay};
use super::{finish, help, storage};
use crate::pc::{Key, Random};
use crate::programs::addchar::data::{Record, Setting};
use crate::programs::addchar::files::CHARACTER;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::parse_experience;
use crate::programs::addchar::sheet::Saved;
use crate::programs::addchar::terms::MOST_EXPERIENCE;

const LONGEST_NUMBER: usize = 12;

/// The same dice give the same hit points however often the total is changed.
fn raised<'a>(before: &Character<'a>, typed: &str, dice: &Random) -> Result<Character<'a>, String> {
    let (start, number) = typed.strip_prefix('+').map_or((0, typed), |gained| (before.experience, gained));
    let total =
        parse_experience(number).map(|number| start + number).filter(|&total| total <= MOST_EXPERIENCE);
    let mut character = before.clone();
    character
        .raise(total.ok_or(format!("type a whole number up to {MOST_EXPERIENCE}"))?, &mut dice.clone())?;
    Ok(character)
}

fn draw_careers(page: &mut Page, before: &Character, after: &Character) {
    page.canvas.text(TOP + 7, LEFT + 1, "Class                 Level    Next level at", FAINT);
    for (row, (old, new)) in (TOP + 8..).zip(before.careers.iter().zip(&after.careers)).take(8) {
        let (level, colour) = match new.level > old.level {
            true => (format!("{} → {}", old.level, new.level), GOOD),
            false => (old.level.to_string(), BRIGHT),
        };
        let next = after.next_level_at(new).map_or("limit reached".into(), |total| total.to_string());
        page.canvas.text(row, LEFT + 1, &format!("{:22}{level:9}{next:>13}", new.class.name()), colour);
    }
}

async fn ask_experience<'a>(
    ui: &mut Ui<'_>,
    before: &Character<'a>,
    input: &mut Input,
    dice: &Random,
) -> Step<Character<'a>> {
    loop {
        let after = raised(before, input.text(), dice);
        let mut page = ui.page(&help::EXPERIENCE, &Glance::of(after.as_ref().unwrap_or(before)).aside());
        page.canvas.text(TOP + 2, LEFT + 1, &format!("Experience so far     {}", before.experience), PLAIN);
        page.canvas.text(TOP + 4, LEFT + 1, "New experience", BRIGHT);
        input.draw(&mut page.canvas, TOP + 4, LEFT + 23, LONGEST_NUMBER + 1);
        draw_careers(&mut page, before, after.as_ref().unwrap_or(before));
        page.explain("Type the new total for all classes together, or + and the points just earned.");
        match (ui.key(page).await?, after) {
            (Key::Escape, _) => return Err(Leave::Back),
            (Key::Enter, Ok(after)) => return Ok(after),
            (Key::Enter, Err(reason)) => {
                ui.complain(reason);
                *input = Input::offering(input.text());
            }
            (key, _) => input.edit(key, LONGEST_NUMBER),
        }
    }
}

async fn advance<'a>(ui: &mut Ui<'_>, before: &Character<'a>, file: &str) -> Step<String> {
    let (dice, mut input, mut wished) =
        (ui.random.fork(), Input::offering(before.experience), before.clone());
    loop {
        ui.has_work = false;
        let mut character = ask_experience(ui, before, &mut input, &dice).await?;
        (input, ui.has_work) = (Input::offering(input.text()), true);
        let mut lessons = Lesson::ALL.to_vec();
        lessons.retain(|lesson| lesson.is_due(&character));
        character.retrain(&wished.training, Some(before));
        (character.possessions, character.details) = (wished.possessions, wished.details);
        character.relearn_powers(&wished.powers);
        // A lower total than was last tried may have too few slots for the spells chosen then.
        if character.experience >= wished.experience {
            character.spells = wished.spells;
        }
        // With no new level, slots left from earlier are a step back from the sheet.
        let mut next = Some(if character.levels() == before.levels() { lessons.len() } else { 0 });
        while let Some(index) = next {
            let goes_on = match lessons.get(index) {
                Some(lesson) => or_stay(lesson.run(ui, &mut character, Some(before)).await)?.is_some(),
                None => match or_stay(finish::review(ui, &mut character, Some((file, before))).await)? {
                    Some(file) => return Ok(file),
                    None => false,
                },
            };
            next = if goes_on { Some(index + 1) } else { index.checked_sub(1) };
        }
        wished = character;
    }
}

/// Returns the name of the file that the character was saved in.
pub async fn run<'a>(ui: &mut Ui<'_>, setting: &'a Setting<'a>, mut offer: Option<String>) -> Step<String> {
    ui.heading += " · Raise level";
    loop {
        let parse = |file: &str, text: &str| Saved::parse(file, text)?.character(setting);
        let preview = |character: Option<&Character>| character.map(Glance::of).unwrap_or_default().aside();
        let (file, before) = storage::load(ui, CHARACTER, offer, parse, preview).await?;
        if let Some(saved) = or_stay(advance(ui, &before, &file).await)? {
            return Ok(saved);
        }
        offer = Some(file);
    }
}

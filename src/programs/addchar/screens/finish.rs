//! The name, and the finished sheet.

use super::draft::Draft;
use super::glance::Glance;
use super::input::Input;
use super::ui::{BRIGHT, FAINT, LEFT, Leave, PLAIN, Step, TITLE, TOP, Ui, or_stay, titled_frame};
use super::{help, storage};
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::{Canvas, Key};
use crate::programs::addchar::files::CHARACTER;
use crate::programs::addchar::rules::character::{Character, LONGEST_NAME, Sex};
use crate::programs::addchar::rules::npc;
use crate::programs::addchar::sheet;

const SHEET_ROWS: usize = ROWS - 4;
const SHEET_COLUMNS: usize = COLUMNS - 4;

pub async fn name(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> Step {
    let mut input = Input::offering(&draft.name);
    loop {
        draft.name = input.text().trim().into();
        let mut page = ui.page(&help::NAME, &draft.aside());
        page.canvas.text(TOP + 2, LEFT + 1, "Name", PLAIN);
        input.draw(&mut page.canvas, TOP + 3, LEFT + 1, LONGEST_NAME + 1);
        let details = draft.character().map(|character| character.details).unwrap_or_default();
        for (row, (name, value)) in (TOP + 6..).zip(details) {
            page.canvas.text(row, LEFT + 1, &name, PLAIN);
            page.canvas.text(row, LEFT + 10, &value, BRIGHT);
        }
        page.explain("Type a name, or press Tab to have one made up. The arrow keys change the sex.");
        match ui.key(page).await? {
            Key::Escape => return Err(Leave::Back),
            Key::Enter if draft.name.is_empty() => {
                ui.complain("The character needs a name. Tab suggests one.")
            }
            Key::Enter => return Ok(()),
            Key::Up | Key::Down => draft.sex = if draft.sex == Sex::Male { Sex::Female } else { Sex::Male },
            Key::Tab => input = Input::offering(npc::name(draft.sex, &mut ui.random)),
            key => input.edit(key, LONGEST_NAME),
        }
    }
}

/// Headings stand out, and so do values.
fn draw_line(canvas: &mut Canvas, row: usize, line: &str, is_heading: bool) {
    let line = format!("{:.SHEET_COLUMNS$}", line.replace('\t', " "));
    let (name, value) =
        line.split_once(':').map_or((line.as_str(), ""), |(name, _)| line.split_at(name.len() + 1));
    let (name_colour, value_colour) = if is_heading { (TITLE, FAINT) } else { (PLAIN, BRIGHT) };
    let column = canvas.text(row, LEFT, name, name_colour);
    canvas.text(row, column, value, value_colour);
}

/// Shows the sheet, and returns the file that it was saved in. `home` is the file that it came from.
pub async fn review(ui: &mut Ui<'_>, character: &Character<'_>, home: Option<&str>) -> Step<String> {
    let text = sheet::write(character);
    let lines: Vec<&str> = text.lines().skip(sheet::TITLE_LINES).collect();
    let is_heading = |index: usize| index > 0 && lines.get(index - 1).is_some_and(|above| above.is_empty());
    let (mut top, last_top) = (0, lines.len().saturating_sub(SHEET_ROWS));
    loop {
        let mut page = ui.blank_page(&help::SHEET);
        titled_frame(&mut page.canvas, [1, 0, ROWS - 2, COLUMNS], &character.summary());
        for (row, index) in (TOP..).zip(top..lines.len()).take(SHEET_ROWS) {
            draw_line(&mut page.canvas, row, lines[index], is_heading(index));
        }
        if top < last_top {
            page.canvas.text(ROWS - 2, COLUMNS - 12, " ▼ more ", TITLE);
        }
        top = match ui.choice_key(page).await? {
            Key::Escape => return Err(Leave::Back),
            Key::Enter | Key::Char('s' | 'S') => {
                let offer = home.map_or_else(|| CHARACTER.namer(ui.pc).fresh(&character.name), String::from);
                let aside = Glance::of(character).aside();
                match or_stay(storage::save(ui, CHARACTER, &offer, home, &text, &aside).await)? {
                    Some(file) => return Ok(file),
                    None => top,
                }
            }
            Key::Up => top.saturating_sub(1),
            Key::Down => top + 1,
            Key::PageUp => top.saturating_sub(SHEET_ROWS),
            // A section that was cut off is shown whole on the next page.
            Key::PageDown | Key::Char(' ') => {
                (top + 1..=top + SHEET_ROWS + 1).rfind(|&index| is_heading(index)).unwrap_or(top + SHEET_ROWS)
            }
            Key::Home => 0,
            Key::End => last_top,
            _ => top,
        }
        .min(last_top);
    }
}

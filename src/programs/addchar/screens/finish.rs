//! The name, and the finished sheet.

use super::draft::Draft;
use super::input::Input;
use super::preview::Preview;
use super::ui::{BRIGHT, Cancel, FAINT, LEFT, PLAIN, ScreenResult, TITLE, TOP, Ui, catch_back, titled_frame};
use super::{help, powers, shop, spells, storage};
use crate::hardware::video::{COLUMNS, ROWS};
use crate::pc::{Canvas, Key};
use crate::programs::addchar::data::Layers;
use crate::programs::addchar::export::Format;
use crate::programs::addchar::files::{CHARACTER, PAGE};
use crate::programs::addchar::rules::character::{Character, MAX_NAME_LENGTH, Sex};
use crate::programs::addchar::rules::npc;
use crate::programs::addchar::sheet;

const SHEET_ROWS: usize = ROWS - 4;
const SHEET_COLUMNS: usize = COLUMNS - 4;
const REMARK_COLUMNS: usize = 60;

pub async fn name(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let mut input = Input::prefilled(&draft.name);
    loop {
        draft.name = input.text().trim().into();
        let mut page = ui.page(&help::NAME, &draft.sidebar());
        page.canvas.text(TOP + 2, LEFT + 1, "Name", PLAIN);
        input.draw(&mut page.canvas, TOP + 3, LEFT + 1, MAX_NAME_LENGTH + 1);
        let details = draft.character().map(|character| character.details).unwrap_or_default();
        for (row, (name, value)) in (TOP + 6..).zip(details) {
            page.canvas.text(row, LEFT + 1, &name, PLAIN);
            page.canvas.text(row, LEFT + 10, &value, BRIGHT);
        }
        page.set_note("Type a name, or press Tab to have one made up. The arrow keys change the sex.");
        match ui.key(page).await? {
            Key::Escape => return Err(Cancel::Back),
            Key::Enter if draft.name.is_empty() => {
                ui.show_error("The character needs a name. Tab suggests one.")
            }
            Key::Enter => return Ok(()),
            Key::Up | Key::Down => draft.sex = if draft.sex == Sex::Male { Sex::Female } else { Sex::Male },
            Key::Tab => input = Input::prefilled(npc::name(&Layers(Vec::new()), draft.sex, &mut ui.random)),
            Key::Function(3) => {
                let odds = draft.character().ok_or(Cancel::Back)?.odds();
                input = Input::prefilled(npc::name(&odds, draft.sex, &mut ui.random));
            }
            key => input.edit(key, MAX_NAME_LENGTH),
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

/// The top line after a scrolling key, not yet clamped to the sheet.
fn scrolled(top: usize, key: Key, is_heading: impl Fn(usize) -> bool) -> usize {
    match key {
        Key::Up => top.saturating_sub(1),
        Key::Down => top + 1,
        Key::PageUp => top.saturating_sub(SHEET_ROWS),
        // A section that was cut off is shown whole on the next page.
        Key::PageDown | Key::Char(' ') => {
            (top + 1..=top + SHEET_ROWS + 1).rfind(|&index| is_heading(index)).unwrap_or(top + SHEET_ROWS)
        }
        Key::Home => 0,
        Key::End => usize::MAX,
        _ => top,
    }
}

/// Shows the sheet, with the shop, the spells and the powers behind it, and returns the file that it was saved in.
/// `source_file` is the file that it came from, and the character as that had it.
pub async fn review<'a>(
    ui: &mut Ui<'_>,
    character: &mut Character<'a>,
    source_file: Option<(storage::SourceFile<'_>, &Character<'a>)>,
) -> ScreenResult<String> {
    let ((source_file, before), mut top, mut remark) = (source_file.unzip(), 0, None);
    loop {
        let text = sheet::write(character);
        let lines: Vec<&str> = text.lines().skip(sheet::TITLE_LINES).collect();
        let is_heading =
            |index: usize| index > 0 && lines.get(index - 1).is_some_and(|above| above.is_empty());
        let last_top = lines.len().saturating_sub(SHEET_ROWS);
        top = last_top.min(top);
        let mut page = ui.blank_page(&help::SHEET);
        titled_frame(&mut page.canvas, [1, 0, ROWS - 2, COLUMNS], &character.summary());
        for (row, index) in (TOP..).zip(top..lines.len()).take(SHEET_ROWS) {
            draw_line(&mut page.canvas, row, lines[index], is_heading(index));
        }
        if let Some(remark) = remark.take() {
            page.canvas.text(ROWS - 2, LEFT, &format!(" {remark:.REMARK_COLUMNS$} "), TITLE);
        }
        if top < last_top {
            page.canvas.text(ROWS - 2, COLUMNS - 12, " ▼ more ", TITLE);
        }
        let sidebar = Preview::of(character).sidebar();
        match ui.choice_key(page).await? {
            Key::Escape => return Err(Cancel::Back),
            Key::Enter | Key::Char('s' | 'S') => {
                let offer = source_file.map_or_else(
                    || CHARACTER.name_generator(ui.pc).fresh(&character.name),
                    |source| source.name.into(),
                );
                if let Some(file) =
                    catch_back(storage::save(ui, CHARACTER, &offer, source_file, &text, &sidebar).await)?
                {
                    return Ok(file);
                }
            }
            Key::Function(3) => _ = catch_back(shop::run(ui, character).await)?,
            Key::Function(4) if character.castings().is_empty() => {
                remark = Some("This character casts no spells yet.".into())
            }
            Key::Function(4) => _ = catch_back(spells::run(ui, character).await)?,
            Key::Function(5) if character.psionics().is_none() => {
                remark = Some("This character has no psionics.".into())
            }
            Key::Function(5) => _ = catch_back(powers::run(ui, character, before).await)?,
            Key::Function(6) => {
                let (offer, html) =
                    (PAGE.name_generator(ui.pc).fresh(&character.name), Format::Html.document(character));
                let saved = catch_back(storage::save(ui, PAGE, &offer, None, &html, &sidebar).await)?;
                remark = saved.map(|file| format!("Saved as {file}"));
            }
            key => top = scrolled(top, key, is_heading),
        }
    }
}

//! Asking for a file to save in, or to load.

use super::help::{self, HelpTopic};
use super::input::Input;
use super::list::moved;
use super::ui::{
    BRIGHT, Cancel, FAINT, HEIGHT, LEFT, PLAIN, Page, SELECTED, ScreenResult, Sidebar, TOP, Ui, WIDTH,
};
use crate::Error;
use crate::pc::Key;
use crate::pc::mouse::{ClickTarget, UiEvent};
use crate::programs::addchar::files::{self, CHARACTER, FileKind};

const MAX_PATH_LENGTH: usize = 200;
const FILES_TOP: usize = TOP + 5;
const FILE_ROWS: usize = TOP + HEIGHT - FILES_TOP;

/// The file that something was loaded from, with the text that it had then.
#[derive(Clone, Copy)]
pub struct SourceFile<'s> {
    pub name: &'s str,
    pub text: &'s str,
}

/// The name being typed, and below it the files that exist.
fn page(
    ui: &Ui,
    topic: &'static HelpTopic,
    kind: FileKind,
    input: &Input,
    names: &[String],
    sidebar: &Sidebar,
) -> Page {
    let mut page = ui.page(topic, sidebar);
    page.canvas.text(TOP + 1, LEFT + 1, &format!("File of the {}", kind.what), PLAIN);
    input.draw(&mut page.canvas, TOP + 2, LEFT + 1, WIDTH - 2);
    let (folder, none) = (ui.pc.drive().current_folder(), if names.is_empty() { "No " } else { "" });
    let heading = format!("{none}{} files in {folder:.24}", kind.extension);
    page.canvas.text(FILES_TOP - 1, LEFT + 1, &heading, FAINT);
    let current = names.iter().position(|name| name == input.text());
    let first = current.map_or(0, |index| (index + 1).saturating_sub(FILE_ROWS));
    for (row, (index, name)) in (FILES_TOP..).zip(names.iter().enumerate().skip(first).take(FILE_ROWS)) {
        let colour = if current == Some(index) { SELECTED } else { BRIGHT };
        page.canvas.text(row, LEFT, &format!(" {name:0$.0$} ", WIDTH - 2), colour);
        page.canvas.add_hotspot(row, LEFT..LEFT + WIDTH, ClickTarget::Item(index));
    }
    page
}

fn no_characters(ui: &Ui) -> String {
    format!(
        "No character was found in {:.24}. For files in another folder, such as one where b800 exec saved \
         them, start with b800 run --drive FOLDER.",
        ui.pc.drive().current_folder()
    )
}

/// Returns the file's name and what `parse` made of it.
pub async fn load<T>(
    ui: &mut Ui<'_>,
    kind: FileKind,
    offer: Option<String>,
    parse: impl Fn(&str, &str) -> Result<T, Error>,
    preview: impl Fn(Option<&T>) -> Sidebar,
) -> ScreenResult<(String, T)> {
    let names = kind.list(ui.pc);
    let mut input = Input::prefilled(offer.or(names.first().cloned()).unwrap_or_default());
    let pc = ui.pc;
    let open = |typed: &str| {
        let (name, text) = kind.read(pc, typed.trim())?;
        parse(&name, &text).map(|loaded| (name, loaded))
    };
    loop {
        let current = names.iter().position(|name| name == input.text());
        let listed = current.and_then(|_| open(input.text()).ok());
        let sidebar = preview(listed.as_ref().map(|(_, loaded)| loaded));
        let mut page = page(ui, &help::LOADING, kind, &input, &names, &sidebar);
        page.set_note(&if names.is_empty() && kind.what == CHARACTER.what {
            no_characters(ui)
        } else {
            format!("Which {} is to be loaded?", kind.what)
        });
        files::announce(pc, "Looking in", ".");
        let key = match ui.action(page).await? {
            UiEvent::Key(key) => key,
            UiEvent::Point(_) => continue,
            UiEvent::Click(index) => {
                input = Input::prefilled(&names[index]);
                Key::Enter
            }
        };
        match key {
            Key::Escape => return Err(Cancel::Back),
            Key::Enter if input.text().trim().is_empty() => ui.show_error("Type the name of a file."),
            Key::Enter => match open(input.text()) {
                Ok(opened) => return Ok(opened),
                Err(error) => {
                    ui.show_error(error);
                    input = Input::prefilled(input.text());
                }
            },
            key @ (Key::Up | Key::Down | Key::PageUp | Key::PageDown) => {
                let next = current.map_or(Some(0), |at| moved(at, names.len(), key));
                input = next.and_then(|at| names.get(at)).map_or(input, Input::prefilled);
            }
            key => input.edit(key, MAX_PATH_LENGTH),
        }
    }
}

/// Returns the name of the file. Only `source_file` is replaced without asking, and only if it has not changed.
pub async fn save(
    ui: &mut Ui<'_>,
    kind: FileKind,
    offer: &str,
    source_file: Option<SourceFile<'_>>,
    text: &str,
    sidebar: &Sidebar,
) -> ScreenResult<String> {
    let (names, mut input) = (kind.list(ui.pc), Input::prefilled(offer));
    loop {
        let mut page = page(ui, &help::SAVING, kind, &input, &names, sidebar);
        page.set_note(&format!("Return saves the {} under this name.", kind.what));
        let key = match ui.action(page.clone()).await? {
            UiEvent::Key(key) => key,
            UiEvent::Point(_) => continue,
            UiEvent::Click(index) => {
                input = Input::prefilled(&names[index]);
                continue;
            }
        };
        match key {
            Key::Escape => return Err(Cancel::Back),
            Key::Enter if input.text().trim().is_empty() => ui.show_error("Type the name of a file."),
            Key::Enter => {
                let source = source_file.filter(|source| source.name.eq_ignore_ascii_case(input.text()));
                let name = if source.is_some() { input.text().into() } else { kind.complete(input.text()) };
                let question = match source {
                    Some(_) => format!("{name} has changed since it was loaded. Replace it?"),
                    None => format!("{name} already holds a {}. Replace it?", kind.what),
                };
                let written = match ui.pc.read_text(&name) {
                    Err(error) => Err(error),
                    Ok(Some(old)) if !(kind.recognizes)(&old) => Err(Error::new(format!(
                        "{name} exists and holds no {}; choose another name",
                        kind.what
                    ))),
                    Ok(Some(old))
                        if source.is_none_or(|source| source.text != old)
                            && !ui.confirm(&page.canvas, "Replace", &question).await =>
                    {
                        Err(Error::new(format!("{name} was kept; choose another name")))
                    }
                    Ok(_) => files::write_text(ui.pc, &name, text),
                };
                if ui.check(written) {
                    files::announce(ui.pc, "Saved as", &name);
                    return Ok(name);
                }
                input = Input::prefilled(input.text());
            }
            key => input.edit(key, MAX_PATH_LENGTH),
        }
    }
}

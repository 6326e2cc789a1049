//! Asking for a file to save in, or to load.

use super::help::{self, Topic};
use super::input::Input;
use super::list::moved;
use super::ui::{Aside, BRIGHT, FAINT, HEIGHT, LEFT, Leave, PICKED, PLAIN, Page, Step, TOP, Ui, WIDTH};
use crate::Error;
use crate::pc::Key;
use crate::pc::mouse::{Action, Meaning};
use crate::programs::addchar::files::{self, CHARACTER, FileKind};

const LONGEST_PATH: usize = 200;
const FILES_TOP: usize = TOP + 5;
const FILE_ROWS: usize = TOP + HEIGHT - FILES_TOP;

/// The name being typed, and below it the files that exist.
fn page(
    ui: &Ui,
    topic: &'static Topic,
    kind: FileKind,
    input: &Input,
    names: &[String],
    aside: &Aside,
) -> Page {
    let mut page = ui.page(topic, aside);
    page.canvas.text(TOP + 1, LEFT + 1, &format!("File of the {}", kind.what), PLAIN);
    input.draw(&mut page.canvas, TOP + 2, LEFT + 1, WIDTH - 2);
    let (folder, none) = (ui.pc.drive().current_folder(), if names.is_empty() { "No " } else { "" });
    page.canvas.text(
        FILES_TOP - 1,
        LEFT + 1,
        &format!("{none}{} files in {folder:.24}", kind.extension),
        FAINT,
    );
    let current = names.iter().position(|name| name == input.text());
    let first = current.map_or(0, |index| (index + 1).saturating_sub(FILE_ROWS));
    for (row, (index, name)) in (FILES_TOP..).zip(names.iter().enumerate().skip(first).take(FILE_ROWS)) {
        page.canvas.text(
            row,
            LEFT,
            &format!(" {name:0$.0$} ", WIDTH - 2),
            if current == Some(index) { PICKED } else { BRIGHT },
        );
        page.canvas.add_spot(row, LEFT..LEFT + WIDTH, Meaning::Item(index));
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
    preview: impl Fn(Option<&T>) -> Aside,
) -> Step<(String, T)> {
    let names = kind.list(ui.pc);
    let mut input = Input::offering(offer.or(names.first().cloned()).unwrap_or_default());
    let pc = ui.pc;
    let open = |typed: &str| {
        let (name, text) = kind.read(pc, typed.trim())?;
        parse(&name, &text).map(|loaded| (name, loaded))
    };
    loop {
        let listed = names.iter().any(|name| name == input.text()).then(|| open(input.text()).ok()).flatten();
        let aside = preview(listed.as_ref().map(|(_, loaded)| loaded));
        let mut page = page(ui, &help::LOADING, kind, &input, &names, &aside);
        page.explain(&if names.is_empty() && kind.what == CHARACTER.what {
            no_characters(ui)
        } else {
            format!("Which {} is to be loaded?", kind.what)
        });
        files::announce(pc, "Looking in", ".");
        let key = match ui.action(page).await? {
            Action::Key(key) => key,
            Action::Point(_) => continue,
            Action::Click(index) => {
                input = Input::offering(&names[index]);
                Key::Enter
            }
        };
        match key {
            Key::Escape => return Err(Leave::Back),
            Key::Enter if input.text().trim().is_empty() => ui.complain("Type the name of a file."),
            Key::Enter => match open(input.text()) {
                Ok(opened) => return Ok(opened),
                Err(error) => {
                    ui.complain(error);
                    input = Input::offering(input.text());
                }
            },
            key @ (Key::Up | Key::Down | Key::PageUp | Key::PageDown) => {
                let next = names
                    .iter()
                    .position(|name| name == input.text())
                    .map_or(Some(0), |at| moved(at, names.len(), key));
                input = next.and_then(|at| names.get(at)).map_or(input, Input::offering);
            }
            key => input.edit(key, LONGEST_PATH),
        }
    }
}

/// Returns the name of the file. Only `home` is replaced without asking.
pub async fn save(
    ui: &mut Ui<'_>,
    kind: FileKind,
    offer: &str,
    home: Option<&str>,
    text: &str,
    aside: &Aside,
) -> Step<String> {
    let (names, mut input) = (kind.list(ui.pc), Input::offering(offer));
    loop {
        let mut page = page(ui, &help::SAVING, kind, &input, &names, aside);
        page.explain(&format!("Return saves the {} under this name.", kind.what));
        let key = match ui.action(page.clone()).await? {
            Action::Key(key) => key,
            Action::Point(_) => continue,
            Action::Click(index) => {
                input = Input::offering(&names[index]);
                continue;
            }
        };
        match key {
            Key::Escape => return Err(Leave::Back),
            Key::Enter if input.text().trim().is_empty() => ui.complain("Type the name of a file."),
            Key::Enter => {
                let is_home = home.is_some_and(|home| home.eq_ignore_ascii_case(input.text()));
                let name = if is_home { input.text().into() } else { kind.complete(input.text()) };
                let question = format!("{name} already holds a {}. Replace it?", kind.what);
                let written = match ui.pc.read_text(&name) {
                    Err(error) => Err(error),
                    Ok(Some(old)) if !(kind.recognizes)(&old) => Err(Error::new(format!(
                        "{name} exists and holds no {}; choose another name",
                        kind.what
                    ))),
                    Ok(Some(_)) if !is_home && !ui.confirm(&page.canvas, "Replace", &question).await => {
                        Err(Error::new(format!("{name} was kept; choose another name")))
                    }
                    Ok(_) => files::write_text(ui.pc, &name, text),
                };
                if ui.attempt(written) {
                    files::announce(ui.pc, "Saved as", &name);
                    return Ok(name);
                }
                input = Input::offering(input.text());
            }
            key => input.edit(key, LONGEST_PATH),
        }
    }
}

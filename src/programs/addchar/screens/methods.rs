//! Choosing a rolling method, and setting up one's own.

use super::chart::{NO_ODDS, odds};
use super::draft::Draft;
use super::help;
use super::list::{List, Row, moved};
use super::storage;
use super::ui::{Cancel, FAINT, GOOD, LEFT, PLAIN, Page, SELECTED, ScreenResult, TOP, Ui, catch_back};
use crate::pc::Key;
use crate::programs::addchar::data::{Record, method};
use crate::programs::addchar::files::METHOD;
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::terms::{Method, VARIABLES, same};

/// The variables that the screen offers.
const EDITABLE: usize = 16;
/// No variable has more digits.
const LARGEST_TYPED: i32 = 999;
const VALUE_COLUMN: usize = 42;

#[rustfmt::skip]
const OTHER_WAYS: [(&str, &str); 3] = [
    ("Enter the attributes by hand", "Type in scores that you have rolled at the table."),
    ("Set up your own method", "Start from this world's standard, and change any of sixteen variables."),
    ("Load a method", "Use a method that you have saved before."),
];

pub async fn choose(ui: &mut Ui<'_>, draft: &mut Draft<'_>, own: &mut Option<Method>) -> ScreenResult {
    let setting = draft.setting;
    let used = draft.rolled.as_ref().map(|rolled| rolled.method).filter(|_| !draft.is_typed);
    let is_standard = |preset: &method::Preset| same(preset.name(), &setting.world.method);
    let mut rows = Vec::new();
    for preset in &setting.methods {
        let detail = if is_standard(preset) { "standard" } else { "" };
        rows.push(
            Row::new(&preset.title, detail, &preset.description).chosen_if(used == Some(preset.method)),
        );
    }
    let is_own = used.is_some() && rows.iter().all(|row| row.mark.is_none());
    let others = OTHER_WAYS.into_iter().zip([draft.is_typed, is_own, false]);
    rows.extend(others.map(|((label, note), is_chosen)| Row::new(label, "", note).chosen_if(is_chosen)));
    let mut list = List::over(&rows);
    if rows.iter().all(|row| row.mark.is_none()) {
        list.index = setting.methods.iter().position(|preset| is_standard(preset)).unwrap_or(0);
    }
    loop {
        let sidebar = |index: usize| match setting.methods.get(index) {
            Some(preset) => odds(&Roller::new(preset.method)),
            None => draft.sidebar(),
        };
        let index = ui.pick(&help::METHOD, ["", ""], &rows, &mut list, &sidebar).await?;
        let standard = setting.standard_method();
        let roller = match index.checked_sub(setting.methods.len()) {
            None => Roller::new(setting.methods[index].method).map_err(|reason| {
                ui.show_error(reason);
                Cancel::Back
            }),
            Some(0) => {
                draft.is_typed = true;
                return Ok(());
            }
            Some(1) => edit(ui, own.get_or_insert(standard), standard).await,
            Some(_) => match load(ui).await {
                Ok(method) => edit(ui, own.insert(method), standard).await,
                Err(cancel) => Err(cancel),
            },
        };
        match roller {
            Ok(roller) => {
                draft.is_typed = false;
                // Coming back to the same method keeps its dice.
                if draft.rolled.as_ref().is_none_or(|rolled| rolled.method != roller.method) {
                    draft.rolled = Some(roller.roll(&mut ui.random));
                }
                return Ok(());
            }
            Err(Cancel::Back) => {}
            Err(Cancel::Menu) => return Err(Cancel::Menu),
        }
    }
}

async fn load(ui: &mut Ui<'_>) -> ScreenResult<Method> {
    let preview = |method: Option<&Method>| method.map_or(NO_ODDS, |&method| odds(&Roller::new(method)));
    storage::load(ui, METHOD, None, method::read, preview).await.map(|(_, method)| method)
}

fn draw_variables(page: &mut Page, method: &Method, standard: &Method, index: usize) {
    page.canvas.text(TOP - 1, VALUE_COLUMN - 6, " Yours  World ", FAINT);
    for (row, (at, variable)) in (TOP..).zip(VARIABLES.iter().take(EDITABLE).enumerate()) {
        let is_changed = method[variable.id] != standard[variable.id];
        let colour = if at == index {
            SELECTED
        } else if is_changed {
            GOOD
        } else {
            PLAIN
        };
        let line = format!(" {:35}{:>5} ", variable.name, variable.show(method));
        let end = page.canvas.text(row, LEFT - 1, &line, colour);
        page.canvas.text(row, end, &format!("{:>6}", variable.show(standard)), FAINT);
    }
}

async fn edit(ui: &mut Ui<'_>, method: &mut Method, standard: Method) -> ScreenResult<Roller> {
    let (mut index, mut is_typing, mut saved_as) = (0, false, None);
    loop {
        let (variable, roller) = (&VARIABLES[index], Roller::new(*method));
        let (sidebar, range) = (odds(&roller), &variable.range);
        let mut page = ui.page(&help::OWN_METHOD, &sidebar);
        draw_variables(&mut page, method, &standard, index);
        match (&roller, saved_as.take()) {
            (Err(reason), _) => page.warn(reason),
            (_, Some(file)) => page.set_note(&format!("Saved as {file}")),
            _ => page.set_note(variable.meaning),
        }
        let (key, value) = (ui.key(page).await?, &mut method[variable.id]);
        let was_typing = std::mem::take(&mut is_typing);
        match (key, roller) {
            (Key::Left | Key::Right | Key::Char(' '), _) if variable.is_flag() => *value = 1 - *value,
            (Key::Char('y' | 'Y' | '1'), _) if variable.is_flag() => *value = 1,
            (Key::Char('n' | 'N' | '0'..='9'), _) if variable.is_flag() => *value = 0,
            (Key::Left | Key::Char('-'), _) => *value = (*value - 1).clamp(*range.start(), *range.end()),
            (Key::Right | Key::Char('+'), _) => *value = (*value + 1).clamp(*range.start(), *range.end()),
            (Key::Char(digit @ '0'..='9'), _) => {
                let before = if was_typing && *value <= LARGEST_TYPED / 10 { *value } else { 0 };
                *value = 10 * before + (digit as i32 - '0' as i32);
                is_typing = true;
            }
            (Key::Backspace, _) => {
                *value /= 10;
                is_typing = true;
            }
            (Key::Escape, _) => return Err(Cancel::Back),
            (Key::Enter, Ok(roller)) => return Ok(roller),
            (Key::Enter | Key::Char('s' | 'S'), Err(reason)) => ui.show_error(reason),
            (Key::Char('s' | 'S'), Ok(_)) => {
                let offer = METHOD.name_generator(ui.pc).fresh("method");
                saved_as = catch_back(
                    storage::save(ui, METHOD, &offer, None, &method::write(method), &sidebar).await,
                )?;
            }
            (Key::Char('l' | 'L'), _) => *method = catch_back(load(ui).await)?.unwrap_or(*method),
            _ => index = moved(index, EDITABLE, key).unwrap_or(index),
        }
    }
}

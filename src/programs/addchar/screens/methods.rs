//! Choosing a rolling method, and setting up one's own.

use super::chart::{NO_ODDS, odds};
use super::draft::Draft;
use super::help;
use super::list::{List, Row, moved};
use super::storage;
use super::ui::{FAINT, GOOD, LEFT, Leave, PICKED, PLAIN, Page, Step, TOP, Ui, or_stay};
use crate::pc::Key;
use crate::programs::addchar::data::{Record, method};
use crate::programs::addchar::files::METHOD;
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::terms::method::{Method, VARIABLES};
use crate::programs::addchar::terms::same;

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

pub async fn choose(ui: &mut Ui<'_>, draft: &mut Draft<'_>, own: &mut Option<Method>) -> Step {
    let setting = draft.setting;
    let used = draft.rolled.as_ref().map(|rolled| rolled.method).filter(|_| !draft.is_typed);
    let is_standard = |preset: &method::Preset| same(preset.name(), &setting.world.method);
    let mut rows: Vec<Row> = (setting.methods.iter())
        .map(|preset| {
            let row = Row::new(
                &preset.title,
                if is_standard(preset) { "standard" } else { "" },
                &preset.description,
            );
            row.chosen_if(used == Some(preset.method))
        })
        .collect();
    let is_own = used.is_some() && rows.iter().all(|row| row.mark.is_none());
    let others = OTHER_WAYS.into_iter().zip([draft.is_typed, is_own, false]);
    rows.extend(others.map(|((label, note), is_chosen)| Row::new(label, "", note).chosen_if(is_chosen)));
    let mut list = List::over(&rows);
    if rows.iter().all(|row| row.mark.is_none()) {
        list.index = setting.methods.iter().position(|preset| is_standard(preset)).unwrap_or(0);
    }
    loop {
        let aside = |index: usize| {
            setting
                .methods
                .get(index)
                .map_or_else(|| draft.aside(), |preset| odds(&Roller::new(preset.method)))
        };
        let index = ui.pick(&help::METHOD, ["", ""], &rows, &mut list, aside).await?;
        let standard = setting.standard_method();
        let roller = match index.checked_sub(setting.methods.len()) {
            None => Roller::new(setting.methods[index].method).map_err(|reason| {
                ui.complain(reason);
                Leave::Back
            }),
            Some(0) => {
                draft.is_typed = true;
                return Ok(());
            }
            Some(1) => edit(ui, own.get_or_insert(standard), standard).await,
            Some(_) => match load(ui).await {
                Ok(method) => edit(ui, own.insert(method), standard).await,
                Err(leave) => Err(leave),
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
            Err(Leave::Back) => {}
            Err(Leave::Menu) => return Err(Leave::Menu),
        }
    }
}

async fn load(ui: &mut Ui<'_>) -> Step<Method> {
    let preview = |method: Option<&Method>| method.map_or(NO_ODDS, |&method| odds(&Roller::new(method)));
    storage::load(ui, METHOD, None, method::read, preview).await.map(|(_, method)| method)
}

fn draw_variables(page: &mut Page, method: &Method, standard: &Method, index: usize) {
    page.canvas.text(TOP - 1, VALUE_COLUMN - 6, " Yours  World ", FAINT);
    for (row, (at, variable)) in (TOP..).zip(VARIABLES.iter().take(EDITABLE).enumerate()) {
        let colour = match () {
            _ if at == index => PICKED,
            _ if method[variable.id] != standard[variable.id] => GOOD,
            _ => PLAIN,
        };
        let line = format!(" {:35}{:>5} ", variable.name, variable.show(method));
        let end = page.canvas.text(row, LEFT - 1, &line, colour);
        page.canvas.text(row, end, &format!("{:>6}", variable.show(standard)), FAINT);
    }
}

async fn edit(ui: &mut Ui<'_>, method: &mut Method, standard: Method) -> Step<Roller> {
    let (mut index, mut is_typing, mut saved_as) = (0, false, None);
    loop {
        let (variable, roller) = (&VARIABLES[index], Roller::new(*method));
        let (aside, range) = (odds(&roller), &variable.range);
        let mut page = ui.page(&help::OWN_METHOD, &aside);
        draw_variables(&mut page, method, &standard, index);
        match (&roller, saved_as.take()) {
            (Err(reason), _) => page.warn(reason),
            (_, Some(file)) => page.explain(&format!("Saved as {file}")),
            _ => page.explain(variable.meaning),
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
                (*value, is_typing) = (10 * before + (digit as i32 - '0' as i32), true);
            }
            (Key::Backspace, _) => (*value, is_typing) = (*value / 10, true),
            (Key::Escape, _) => return Err(Leave::Back),
            (Key::Enter, Ok(roller)) => return Ok(roller),
            (Key::Enter | Key::Char('s' | 'S'), Err(reason)) => ui.complain(reason),
            (Key::Char('s' | 'S'), Ok(_)) => {
                let offer = METHOD.namer(ui.pc).fresh("method");
                saved_as =
                    or_stay(storage::save(ui, METHOD, &offer, None, &method::write(method), &aside).await)?;
            }
            (Key::Char('l' | 'L'), _) => *method = or_stay(load(ui).await)?.unwrap_or(*method),
            _ => index = moved(index, EDITABLE, key).unwrap_or(index),
        }
    }
}

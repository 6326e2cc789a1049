//! Putting the rolled values on the attributes, and moving points between those.

use super::draft::Draft;
use super::help::{self, HelpTopic};
use super::list::moved;
use super::ui::{
    BRIGHT, Cancel, FAINT, GOOD, LEFT, PLAIN, Page, SELECTED, ScreenResult, TITLE, TOP, Ui, WARNING,
};
use crate::pc::Key;
use crate::programs::addchar::rules::allocation::Allocation;
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::rules::{counted, joined, signed};
use crate::programs::addchar::terms::{Ability, Id, Scores};

const FIRST_ROW: usize = TOP + 3;
const ATTRIBUTE_COLUMN: usize = LEFT + 14;
const VALUES_PER_COLUMN: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Value(usize),
    Attribute(Ability),
}

/// The scores that fall short of the DM's race and classes, each with what it must be.
fn shortfalls(draft: &Draft, allocation: &Allocation) -> Vec<(Ability, i32)> {
    let Some(requirements) = draft.requirements() else { return Vec::new() };
    let needs = Ability::ALL.map(|ability| (ability, requirements.lowest(ability)));
    needs.into_iter().filter(|&(ability, lowest)| allocation.score(ability) < lowest).collect()
}

/// The six attributes, each with what it is made of and what the DM's choices ask of it.
fn attribute_page(
    ui: &Ui,
    topic: &'static HelpTopic,
    draft: &Draft,
    allocation: &Allocation,
    bar: Option<Ability>,
) -> Page {
    let mut page = ui.page(topic, &draft.sidebar_with(allocation.scores()));
    let requirements = draft.requirements();
    let heads = format!(" Attribute    Score{}", if requirements.is_some() { "  Needs" } else { "" });
    page.canvas.text(TOP + 1, ATTRIBUTE_COLUMN, &heads, FAINT);
    for (row, ability) in (FIRST_ROW..).step_by(2).zip(Ability::ALL) {
        let (score, base) = (allocation.score(ability), allocation.method[Id::Base]);
        let line =
            format!(" {:13}{:>4}  ", ability.name(), if score == 0 { "-".into() } else { score.to_string() });
        let colour = if bar == Some(ability) { SELECTED } else { BRIGHT };
        let mut end = page.canvas.text(row, ATTRIBUTE_COLUMN, &line, colour);
        if let Some(lowest) = requirements.map(|requirements| requirements.lowest(ability)) {
            let (mark, colour) = if (1..lowest).contains(&score) { ('!', WARNING) } else { (' ', PLAIN) };
            end = page.canvas.text(row, end, &format!("{lowest:4}{mark} "), colour);
        }
        let parts: Vec<i32> =
            [base].into_iter().filter(|&base| base > 0).chain(allocation.values_on(ability)).collect();
        let makeup = match allocation.moved[ability] {
            0 if parts.len() > 1 => joined(parts, "+"),
            0 => String::new(),
            moved => signed(moved),
        };
        let room = if requirements.is_some() { 7 } else { 13 };
        page.canvas.text(row, end + 1, if makeup.len() > room { "..." } else { &makeup }, FAINT);
    }
    let total: i32 = allocation.scores().values.iter().sum();
    page.status(&format!("Total {total}"));
    page
}

/// Puts a warning before the note. Attributes that have no value yet are not checked.
fn warn_of_shortfalls(page: &mut Page, draft: &Draft, allocation: &Allocation) {
    let Some(requirements) = draft.requirements() else { return };
    let judged = |ability| match allocation.score(ability) {
        0 => requirements.lowest(ability),
        score => score,
    };
    if let Some(rejection) = requirements.rejection(&Scores::plain(Ability::ALL.map(judged))) {
        page.warn(&format!("Warning: {rejection} {}", page.note.0));
    }
}

/// Asks the DM, if any score falls short.
async fn confirm_shortfalls(ui: &Ui<'_>, behind: &Page, draft: &Draft<'_>, allocation: &Allocation) -> bool {
    let raised = |&(ability, lowest): &(Ability, i32)| {
        format!("{} from {} to {lowest}", ability.name(), allocation.score(ability))
    };
    let short = shortfalls(draft, allocation);
    let question = format!(
        "These scores do not meet the requirements. Go on, and raise {}?",
        joined(short.iter().map(raised), ", ")
    );
    short.is_empty() || ui.confirm(&behind.canvas, "Warning", &question).await
}

fn draw_values(page: &mut Page, allocation: &Allocation, focus: Focus, selected: Option<usize>) {
    page.canvas.text(TOP + 1, LEFT + 1, "Values", FAINT);
    let spacing = if allocation.values.len() <= Ability::ALL.len() { 2 } else { 1 };
    for (index, value) in allocation.values.iter().enumerate() {
        let (text, colour) = match allocation.holder(index) {
            Some(_) => ("  · ".into(), FAINT),
            None if selected == Some(index) => (format!("►{value:2} "), TITLE),
            None => (format!(" {value:2} "), BRIGHT),
        };
        let (row, column) =
            (FIRST_ROW + index % VALUES_PER_COLUMN * spacing, LEFT + 1 + index / VALUES_PER_COLUMN * 4);
        page.canvas.text(row, column, &text, if focus == Focus::Value(index) { SELECTED } else { colour });
    }
}

fn first_free(allocation: &Allocation) -> Option<Focus> {
    allocation.free().next().map(Focus::Value)
}

fn first_lowest(allocation: &Allocation) -> Focus {
    let is_bare = |&ability: &Ability| allocation.values_on(ability).next().is_none();
    Focus::Attribute(Ability::ALL.into_iter().find(is_bare).unwrap_or(Ability::Strength))
}

fn navigate(focus: Focus, key: Key, allocation: &Allocation) -> Focus {
    let free: Vec<usize> = allocation.free().collect();
    let after = match (focus, key) {
        (Focus::Value(_), Key::Left | Key::Right | Key::Tab) => Some(first_lowest(allocation)),
        (Focus::Attribute(_), Key::Left | Key::Right | Key::Tab) => first_free(allocation),
        (Focus::Value(index), _) => {
            let at = free.iter().position(|&free| free == index).unwrap_or(0);
            moved(at, free.len(), key).map(|at| Focus::Value(free[at]))
        }
        (Focus::Attribute(ability), _) => {
            moved(ability as usize, 6, key).map(|at| Focus::Attribute(Ability::ALL[at]))
        }
    };
    after.unwrap_or(focus)
}

pub async fn assign(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let mut allocation = draft.rolled.clone().ok_or(Cancel::Back)?;
    let (assigns, modifies) =
        (allocation.method.allows(Id::PlayerAssigns), allocation.method.allows(Id::PlayerModifies));
    let (mut focus, mut selected) = (first_free(&allocation).unwrap_or(first_lowest(&allocation)), None);
    loop {
        draft.rolled = Some(allocation.clone());
        let bar = if let (Focus::Attribute(ability), true) = (focus, assigns) { Some(ability) } else { None };
        let topic = if assigns { &help::ASSIGNING } else { &help::ROLLED };
        let mut page = attribute_page(ui, topic, draft, &allocation, bar);
        if assigns {
            draw_values(&mut page, &allocation, focus, selected);
        }
        page.set_note(&match (selected, allocation.unfinished()) {
            _ if !assigns => "Return accepts these scores.".into(),
            (Some(index), _) => {
                format!("Select the attribute that is to get the {}.", allocation.values[index])
            }
            (None, Some(_)) => {
                "Select a value. Return on an attribute frees the value that it got last.".into()
            }
            (None, None) => {
                "Esc goes on with these scores. Return on an attribute frees its last value.".into()
            }
        });
        warn_of_shortfalls(&mut page, draft, &allocation);
        match (ui.choice_key(page.clone()).await?, focus) {
            (Key::Char('r' | 'R'), _) => {
                allocation = Roller::new(allocation.method).map_err(|_| Cancel::Back)?.roll(&mut ui.random);
                focus = first_free(&allocation).unwrap_or(focus);
                selected = None;
            }
            (key @ (Key::Escape | Key::Enter), _) if key == Key::Escape || !assigns => {
                let is_finished = ui.check(allocation.unfinished().map_or(Ok(()), Err));
                if is_finished && (modifies || confirm_shortfalls(ui, &page, draft, &allocation).await) {
                    return Ok(());
                }
            }
            (Key::Char('a' | 'A'), _) => {
                allocation.place_rest(
                    draft.requirements().map_or(Ability::ALL, |asked| asked.by_importance(Ability::ALL)),
                );
                focus = first_lowest(&allocation);
                selected = None;
            }
            (Key::Enter, Focus::Value(index)) => {
                focus = first_lowest(&allocation);
                selected = Some(index);
            }
            (Key::Enter, Focus::Attribute(ability)) => match selected {
                Some(index) if ui.check(allocation.place(index, ability)) => {
                    focus = first_free(&allocation).unwrap_or(focus);
                    selected = None;
                }
                Some(_) => {}
                None => _ = ui.check(allocation.release(ability)),
            },
            (key, _) => focus = navigate(focus, key, &allocation),
        }
    }
}

pub async fn move_points(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let mut allocation = draft.rolled.clone().ok_or(Cancel::Back)?;
    let (mut ability, mut source) = (Ability::Strength, None::<Ability>);
    let limits = [Id::MostTaken, Id::MostAdded].map(|id| counted(allocation.method[id], "point"));
    loop {
        draft.rolled = Some(allocation.clone());
        let mut page = attribute_page(ui, &help::MOVING, draft, &allocation, Some(ability));
        page.set_note(&format!(
            "Select the attribute to take a point from. Each may lose {} or gain {}.",
            limits[0], limits[1]
        ));
        warn_of_shortfalls(&mut page, draft, &allocation);
        if let Some(source) = source {
            page.canvas.put(FIRST_ROW + 2 * source as usize, ATTRIBUTE_COLUMN - 2, '►', GOOD);
            page.set_note(&format!("Select the attribute that is to get a point of {}.", source.name()));
        }
        match (ui.choice_key(page.clone()).await?, source) {
            (Key::Escape, None) if confirm_shortfalls(ui, &page, draft, &allocation).await => return Ok(()),
            (Key::Escape, _) => source = None,
            (Key::Enter, None) => source = ui.check(allocation.can_give(ability)).then_some(ability),
            (Key::Enter, Some(from)) if from == ability || ui.check(allocation.move_point(from, ability)) => {
                source = None
            }
            (key, _) => ability = moved(ability as usize, 6, key).map_or(ability, |at| Ability::ALL[at]),
        }
    }
}

//! Race, classes and alignment.

use super::draft::{Draft, Version};
use super::help;
use super::list::{List, Row};
use super::ui::{Cancel, ScreenResult, Ui};
use crate::pc::Key;
use crate::programs::addchar::data::class::{Class, common_alignments};
use crate::programs::addchar::data::{Race, Record};
use crate::programs::addchar::rules::character::class_names;
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::rules::joined;
use crate::programs::addchar::terms::{Ability, Alignment, MAX_LEVEL, sort_by_rank};
use std::ptr;

/// In the order of [`Alignment::ALL`].
const ALIGNMENT_DESCRIPTIONS: [&str; 9] = [
    "Trusts rules and duty to do the most good.",
    "Does what is kind, with the law or without it.",
    "Follows a good heart, and takes orders from nobody.",
    "Holds to order, wherever it may lead.",
    "Takes no side, or works to keep them in balance.",
    "Lives by whim and prizes freedom.",
    "Uses rules and rank to get the better of others.",
    "Looks after number one, by any means.",
    "Takes by force whatever is wanted.",
];

/// The DM's version checks no scores here.
fn rejection(draft: &Draft, race: &Race, classes: &[&Class]) -> Option<String> {
    Requirements { race, classes }.rejection(&draft.raw_scores()).filter(|_| draft.version == Version::Player)
}

fn has(classes: &[&Class], one: &Class) -> bool {
    classes.iter().any(|&class| ptr::eq(class, one))
}

fn race_row(draft: &Draft, race: &Race) -> Row {
    let adjusted = Ability::ALL.into_iter().filter(|&ability| race.adjustments[ability] != 0);
    let adjustments: Vec<String> =
        adjusted.map(|ability| format!("{}{:+}", ability.short(), race.adjustments[ability])).collect();
    let penalty = match race.experience_penalty {
        0 => String::new(),
        penalty => format!(" XP penalty: {penalty}%."),
    };
    let careers = draft.setting.careers(race);
    let has_no_class = careers.iter().all(|classes| rejection(draft, race, classes).is_some());
    let no_class =
        has_no_class.then(|| format!("These scores suffice for no class that is open to: {}.", race.name()));
    Row::new(race.name(), &adjustments.join(" "), &format!("{}{penalty}", race.description))
        .chosen_if(draft.race.is_some_and(|chosen| ptr::eq(chosen, race)))
        .disabled_by(rejection(draft, race, &[]).or(no_class))
}

pub async fn race(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let races = &draft.setting.races;
    let rows: Vec<Row> = races.iter().map(|race| race_row(draft, race)).collect();
    let sidebar = |index: usize| draft.sidebar_as(races.get(index).copied());
    let index =
        ui.pick(&help::RACE, ["Race", "Adjustments"], &rows, &mut List::over(&rows), &sidebar).await?;
    draft.race = Some(races[index]);
    Ok(())
}

/// Why these classes are not part of any career that is open.
fn class_rejection(
    draft: &Draft,
    race: &Race,
    careers: &[Vec<&Class>],
    classes: &[&Class],
) -> Option<String> {
    let including = careers.iter().filter(|career| classes.iter().all(|class| has(career, class)));
    let rejections: Vec<Option<String>> = including.map(|career| rejection(draft, race, career)).collect();
    if rejections.is_empty() {
        let lacks_alignment = common_alignments(classes).is_empty();
        return Some(match classes.iter().find(|class| race.level_limit(class).is_none()) {
            Some(class) => format!("The race {} cannot take the class {}.", race.name(), class.name()),
            None if lacks_alignment => format!("{} have no alignment in common.", class_names(classes)),
            None => format!("The race {} cannot combine {}.", race.name(), class_names(classes)),
        });
    }
    rejections.into_iter().collect::<Option<Vec<String>>>()?.into_iter().next()
}

fn class_row(draft: &Draft, race: &Race, careers: &[Vec<&Class>], class: &Class) -> Row {
    let limit = race
        .level_limit(class)
        .map_or("-".into(), |limit| if limit < MAX_LEVEL { limit.to_string() } else { "none".into() });
    let needed = Ability::ALL.into_iter().filter(|&ability| class.lowest[ability] > 0);
    let needs = joined(needed.map(|ability| format!("{} {}", ability.short(), class.lowest[ability])), ", ");
    let needs = if needs.is_empty() { needs } else { format!("Needs {needs}. ") };
    let is_chosen = has(&draft.classes, class);
    let rejection = || class_rejection(draft, race, careers, &[draft.classes.as_slice(), &[class]].concat());
    let detail = format!("{:10}  d{:<3} {limit:>5}", class.set, class.basics.hit_die);
    let row = Row::new(class.name(), &detail, &format!("{needs}{}", class.description)).chosen_if(is_chosen);
    row.disabled_by(if is_chosen { None } else { rejection() })
}

pub async fn classes(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let (race, mut all) = (draft.race.ok_or(Cancel::Back)?, draft.setting.classes.clone());
    sort_by_rank(&mut all, |class| (race.level_limit(class).is_none().into(), String::new()));
    let careers = draft.setting.careers(race);
    // What was chosen for another race or other scores stays as far as it can.
    for class in std::mem::take(&mut draft.classes) {
        if class_row(draft, race, &careers, class).rejection.is_none() {
            draft.classes.push(class);
        }
    }
    let rows = |draft: &Draft| -> Vec<Row> {
        all.iter().map(|class| class_row(draft, race, &careers, class)).collect()
    };
    let mut list = List::over(&rows(draft));
    loop {
        draft.alignment = draft.alignment.filter(|chosen| common_alignments(&draft.classes).contains(chosen));
        let (rows, mut page) = (rows(draft), ui.page(&help::CLASSES, &draft.sidebar()));
        list.draw(&mut page, ["Class", "Set         Die  Limit"], &rows);
        if !draft.classes.is_empty() {
            page.status(&format!("{:.30}: Esc goes on", class_names(&draft.classes)));
        }
        let key = ui.list_key(page, &mut list).await?;
        let Some(key) = list.navigate(key, &rows) else { continue };
        match (key, all.get(list.index)) {
            (Key::Enter, Some(&class)) if has(&draft.classes, class) => {
                draft.classes.retain(|&other| !ptr::eq(other, class))
            }
            (Key::Enter, Some(&class))
                if ui.check(rows[list.index].rejection.as_ref().map_or(Ok(()), Err)) =>
            {
                draft.classes.push(class);
            }
            (Key::Escape, _) if draft.classes.is_empty() => return Err(Cancel::Back),
            (Key::Escape, _) => {
                let is_chosen = |career: &&Vec<&Class>| {
                    career.len() == draft.classes.len()
                        && career.iter().all(|class| has(&draft.classes, class))
                };
                let Some(career) = careers.iter().find(is_chosen) else {
                    ui.show_error(format!("{} needs a further class.", class_names(&draft.classes)));
                    continue;
                };
                if ui.check(rejection(draft, race, career).map_or(Ok(()), Err)) {
                    draft.classes.clone_from(career);
                    return Ok(());
                }
            }
            _ => {}
        }
    }
}

pub async fn alignment(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> ScreenResult {
    let row = |(alignment, description): (Alignment, &str)| {
        let against = draft.classes.iter().find(|class| !class.alignments.contains(&alignment));
        Row::new(alignment.name(), "", description).chosen_if(draft.alignment == Some(alignment)).disabled_by(
            against.map(|class| format!("The class {} cannot be {}.", class.name(), alignment.name())),
        )
    };
    let rows: Vec<Row> = Alignment::ALL.into_iter().zip(ALIGNMENT_DESCRIPTIONS).map(row).collect();
    let index =
        ui.pick(&help::ALIGNMENT, ["", ""], &rows, &mut List::over(&rows), &|_| draft.sidebar()).await?;
    draft.alignment = Some(Alignment::ALL[index]);
    Ok(())
}

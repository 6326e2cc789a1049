//! Race, classes and alignment.

use super::draft::{Draft, Version};
use super::help;
use super::list::{List, Row};
use super::ui::{Leave, Step, Ui};
use crate::pc::Key;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::class::{Class, common_alignments};
use crate::programs::addchar::data::race::Race;
use crate::programs::addchar::rules::character::class_names;
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::rules::joined;
use crate::programs::addchar::terms::TOP_LEVEL;
use crate::programs::addchar::terms::alignment::Alignment;
use crate::programs::addchar::terms::scores::Ability;
use std::ptr;

/// In the order of [`Alignment::ALL`].
const OUTLOOKS: [&str; 9] = [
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

/// The DM is held to no scores here.
fn objection(draft: &Draft, race: &Race, classes: &[&Class]) -> Option<String> {
    Requirements { race, classes }.objection(&draft.raw_scores()).filter(|_| draft.version == Version::Player)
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
    let has_no_class = careers.iter().all(|classes| objection(draft, race, classes).is_some());
    let no_class =
        has_no_class.then(|| format!("These scores suffice for no class that is open to: {}.", race.name()));
    Row::new(race.name(), &adjustments.join(" "), &format!("{}{penalty}", race.description))
        .chosen_if(draft.race.is_some_and(|chosen| ptr::eq(chosen, race)))
        .closed_by(objection(draft, race, &[]).or(no_class))
}

pub async fn race(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> Step {
    let races = &draft.setting.races;
    let rows: Vec<Row> = races.iter().map(|race| race_row(draft, race)).collect();
    let aside = |index: usize| draft.aside_as(races.get(index).copied());
    let index = ui.pick(&help::RACE, ["Race", "Adjustments"], &rows, &mut List::over(&rows), aside).await?;
    draft.race = Some(races[index]);
    Ok(())
}

/// Why these classes are not part of any career that is open.
fn class_objection(
    draft: &Draft,
    race: &Race,
    careers: &[Vec<&Class>],
    classes: &[&Class],
) -> Option<String> {
    let including = careers.iter().filter(|career| classes.iter().all(|class| has(career, class)));
    let objections: Vec<Option<String>> = including.map(|career| objection(draft, race, career)).collect();
    if objections.is_empty() {
        let lacks_alignment = common_alignments(classes).is_empty();
        return Some(match classes.iter().find(|class| race.level_limit(class).is_none()) {
            Some(class) => format!("The race {} cannot take the class {}.", race.name(), class.name()),
            None if lacks_alignment => format!("{} have no alignment in common.", class_names(classes)),
            None => format!("The race {} cannot combine {}.", race.name(), class_names(classes)),
        });
    }
    objections.into_iter().collect::<Option<Vec<String>>>()?.into_iter().next()
}

fn class_row(draft: &Draft, race: &Race, careers: &[Vec<&Class>], class: &Class) -> Row {
    let limit = race
        .level_limit(class)
        .map_or("-".into(), |limit| if limit < TOP_LEVEL { limit.to_string() } else { "none".into() });
    let needed = Ability::ALL.into_iter().filter(|&ability| class.lowest[ability] > 0);
    let needs = joined(needed.map(|ability| format!("{} {}", ability.short(), class.lowest[ability])), ", ");
    let needs = if needs.is_empty() { needs } else { format!("Needs {needs}. ") };
    let is_chosen = has(&draft.classes, class);
    let objection = || class_objection(draft, race, careers, &[draft.classes.as_slice(), &[class]].concat());
    let detail = format!("{:10}  d{:<3} {limit:>5}", class.set, class.basics.hit_die);
    let row = Row::new(class.name(), &detail, &format!("{needs}{}", class.description)).chosen_if(is_chosen);
    row.closed_by(if is_chosen { None } else { objection() })
}

pub async fn classes(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> Step {
    let (race, mut all) = (draft.race.ok_or(Leave::Back)?, draft.setting.classes.clone());
    all.sort_by_key(|class| race.level_limit(class).is_none());
    let careers = draft.setting.careers(race);
    // What was chosen for another race or other scores stays as far as it can.
    for class in std::mem::take(&mut draft.classes) {
        if class_row(draft, race, &careers, class).objection.is_none() {
            draft.classes.push(class);
        }
    }
    let rows = |draft: &Draft| -> Vec<Row> {
        all.iter().map(|class| class_row(draft, race, &careers, class)).collect()
    };
    let mut list = List::over(&rows(draft));
    loop {
        draft.alignment = draft.alignment.filter(|chosen| common_alignments(&draft.classes).contains(chosen));
        let (rows, mut page) = (rows(draft), ui.page(&help::CLASSES, &draft.aside()));
        list.draw(&mut page, ["Class", "Set         Die  Limit"], &rows);
        if !draft.classes.is_empty() {
            page.tally(&format!("{:.30}: Esc goes on", class_names(&draft.classes)));
        }
        let key = ui.list_key(page, &mut list).await?;
        let Some(key) = list.steer(key, &rows) else { continue };
        match (key, all.get(list.index)) {
            (Key::Enter, Some(&class)) if has(&draft.classes, class) => {
                draft.classes.retain(|&other| !ptr::eq(other, class))
            }
            (Key::Enter, Some(&class))
                if ui.attempt(rows[list.index].objection.as_ref().map_or(Ok(()), Err)) =>
            {
                draft.classes.push(class);
            }
            (Key::Escape, _) if draft.classes.is_empty() => return Err(Leave::Back),
            (Key::Escape, _) => {
                let is_chosen = |career: &&Vec<&Class>| {
                    career.len() == draft.classes.len()
                        && career.iter().all(|class| has(&draft.classes, class))
                };
                let Some(career) = careers.iter().find(is_chosen) else {
                    ui.complain(format!("{} needs a further class.", class_names(&draft.classes)));
                    continue;
                };
                if ui.attempt(objection(draft, race, career).map_or(Ok(()), Err)) {
                    draft.classes.clone_from(career);
                    return Ok(());
                }
            }
            _ => {}
        }
    }
}

pub async fn alignment(ui: &mut Ui<'_>, draft: &mut Draft<'_>) -> Step {
    let row = |(alignment, outlook): (Alignment, &str)| {
        let against = draft.classes.iter().find(|class| !class.alignments.contains(&alignment));
        Row::new(alignment.name(), "", outlook).chosen_if(draft.alignment == Some(alignment)).closed_by(
            against.map(|class| format!("The class {} cannot be {}.", class.name(), alignment.name())),
        )
    };
    let rows: Vec<Row> = Alignment::ALL.into_iter().zip(OUTLOOKS).map(row).collect();
    let index = ui.pick(&help::ALIGNMENT, ["", ""], &rows, &mut List::over(&rows), |_| draft.aside()).await?;
    draft.alignment = Some(Alignment::ALL[index]);
    Ok(())
}

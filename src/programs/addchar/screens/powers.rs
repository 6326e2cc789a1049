//! Choosing psionic powers, a discipline at a time.

use super::help;
use super::list::{List, Row};
use super::preview::Preview;
use super::ui::{ScreenResult, Ui};
use crate::pc::Key;
use crate::programs::addchar::data::{Power, Rank, Record};
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::{counted, distinct, joined, npc};
use crate::programs::addchar::sheet::power_figures;
use crate::programs::addchar::terms::sort_by_rank;

const DEFENSES: &str = "Defense modes";

fn page_of(power: &Power) -> &str {
    if power.rank == Rank::Defense { DEFENSES } else { &power.discipline }
}

fn row(character: &Character, power: &Power) -> Row {
    let needs =
        if power.needs.is_empty() { String::new() } else { format!(" Needs {}.", power.needs.join(", ")) };
    let note = format!("A {}: {}.{needs}", power.rank.name(), power_figures(character, power));
    let (row, is_known) = (Row::new(power.name(), power.rank.name(), &note), character.has_power(power));
    row.chosen_if(is_known).disabled_by(character.power_ban(power).filter(|_| !is_known))
}

fn status(character: &Character) -> String {
    let left = Rank::ALL.into_iter().zip(["science", "devotion", "defense"]);
    format!("Left: {}", joined(left.map(|(rank, noun)| counted(character.free_powers(rank), noun)), ", "))
}

/// `before` is the character before it gained levels: what it knew then cannot be released.
pub async fn run<'a>(
    ui: &mut Ui<'_>,
    character: &mut Character<'a>,
    before: Option<&Character<'a>>,
) -> ScreenResult {
    let titles = character.setting.powers.iter().map(|&power| page_of(power));
    let mut titles = distinct(titles, |one, other| one == other);
    sort_by_rank(&mut titles, |title| ((title == DEFENSES).into(), String::new()));
    let tabs: Vec<String> = (1..=titles.len()).map(|number| number.to_string()).collect();
    let (mut index, mut list) = (0, List::default());
    while let Some(&title) = titles.get(index) {
        let mut powers = character.setting.powers.clone();
        powers.retain(|power| page_of(power) == title);
        let rows: Vec<Row> = powers.iter().map(|power| row(character, power)).collect();
        let known = joined(character.powers.iter().map(|power| power.name()), ", ");
        let mut page = ui.page(&help::POWERS, &Preview::of(character).sidebar_with(&known));
        page.tabs(&tabs, index);
        list.draw(&mut page, [title, "Kind"], &rows);
        page.status(&status(character));
        let key = ui.list_key(page, &mut list).await?;
        if list.turn_page(key, &mut index, titles.len()) {
            continue;
        }
        match (list.navigate(key, &rows), powers.get(list.index)) {
            (Some(Key::Escape), _) => break,
            (Some(Key::Function(3)), _) => npc::fill_powers(character, &mut ui.random),
            (Some(Key::Enter), Some(power)) if !character.has_power(power) => {
                _ = ui.check(character.learn_power(power))
            }
            (Some(Key::Enter | Key::Char(' ') | Key::Delete), Some(power)) => {
                _ = ui.check(character.release_power(power, before))
            }
            _ => {}
        }
    }
    Ok(())
}

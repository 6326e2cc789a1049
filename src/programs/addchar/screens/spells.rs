//! Choosing spells, a spell level at a time.

use super::help;
use super::list::{List, Row, count_mark};
use super::preview::Preview;
use super::ui::{ScreenResult, Ui, WIDTH};
use crate::pc::Key;
use crate::programs::addchar::data::{Magic, Record, Spell};
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::magic::Casting;
use crate::programs::addchar::rules::{counted, joined, npc, with_count};
use crate::programs::addchar::terms::sort_by_rank;

const IN_BOOK: char = '·';
/// What a row needs besides its name and its detail.
const ROW_MARGIN: usize = 3;

fn school_word(casting: &Casting) -> &'static str {
    if casting.magic == Magic::Wizard { "School" } else { "Sphere" }
}

fn row(character: &Character, casting: &Casting, spell: &Spell) -> Row {
    let (class, prepared) = (casting.class, character.times_prepared(casting.class, spell));
    let access = character.access(class, spell);
    let school =
        access.first().copied().filter(|school| spell.name().len() + school.len() + ROW_MARGIN <= WIDTH);
    let own = if character.is_specialty(class, spell) { " Your own school." } else { "" };
    let next = match (character.why_no_spell_slot(casting, spell), prepared) {
        (None, _) => "Return prepares it.".into(),
        (Some(lack), None) if casting.magic == Magic::Wizard => {
            format!("{lack} Return writes it in the book.")
        }
        (Some(lack), _) => lack,
    };
    let note = format!("{}: {}.{own} {next}", school_word(casting), access.join(", "));
    let row = Row::new(spell.name(), school.unwrap_or(""), &note);
    let mark = prepared.map(|count| count_mark(count).unwrap_or(IN_BOOK));
    Row { mark, ..row.disabled_by(character.spell_ban(class, spell)) }
}

/// The spells of one level, those that the class can never take last.
fn on_offer<'a>(character: &Character<'a>, casting: &Casting, level: i32) -> Vec<&'a Spell> {
    let undecided = Character { spells: Vec::new(), ..character.clone() };
    let mut spells = character.setting.spells(casting.magic).to_vec();
    spells.retain(|spell| spell.level == level);
    sort_by_rank(&mut spells, |spell| {
        (undecided.spell_ban(casting.class, spell).is_some().into(), spell.name().to_lowercase())
    });
    spells
}

fn chosen(character: &Character, casting: &Casting, level: i32) -> String {
    let mut spells = character.spells_of(casting.class, casting.magic);
    spells.retain(|chosen| chosen.spell.level == level);
    let names = spells.iter().map(|chosen| match chosen.prepared {
        0 => format!("({})", chosen.spell.name()),
        count => with_count(chosen.spell.name(), count),
    });
    joined(names, ", ")
}

pub async fn run(ui: &mut Ui<'_>, character: &mut Character<'_>) -> ScreenResult {
    let castings = character.castings();
    let pages: Vec<(&Casting, i32)> = castings
        .iter()
        .flat_map(|casting| (1..=casting.slots.len() as i32).map(move |level| (casting, level)))
        .collect();
    let (mut index, mut list) = (0, List::default());
    while let Some(&(casting, level)) = pages.get(index) {
        let spells = on_offer(character, casting, level);
        let rows: Vec<Row> = spells.iter().map(|spell| row(character, casting, spell)).collect();
        let mut page =
            ui.page(&help::SPELLS, &Preview::of(character).sidebar_with(&chosen(character, casting, level)));
        let tabs: Vec<String> = (1..=casting.slots.len()).map(|level| level.to_string()).collect();
        page.tabs(&tabs, level as usize - 1);
        let head = format!("{}, spell level {level}", casting.class.name());
        list.draw(&mut page, [&head, school_word(casting)], &rows);
        let (free, all) = (character.free_spell_slots(casting, level), casting.slots_at(level));
        page.status(&format!("{free} of {} left", counted(all, "slot")));
        let key = ui.list_key(page, &mut list).await?;
        if list.turn_page(key, &mut index, pages.len()) {
            continue;
        }
        match (list.navigate(key, &rows), spells.get(list.index)) {
            (Some(Key::Escape), _) => break,
            (Some(Key::Function(3)), _) => npc::fill_spells(character, &mut ui.random),
            (Some(Key::Enter), Some(spell)) => _ = ui.check(character.choose_spell(casting, spell)),
            (Some(Key::Char(' ') | Key::Delete), Some(spell)) => {
                _ = ui.check(character.release_spell(casting.class, spell))
            }
            _ => {}
        }
    }
    Ok(())
}

//! Buying armor, weapons and gear.

use super::help;
use super::list::{List, Row, count_mark};
use super::preview::Preview;
use super::ui::{ScreenResult, Ui};
use crate::pc::Key;
use crate::programs::addchar::data::Record;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::rules::character::{Character, Grade};
use crate::programs::addchar::rules::possession::with_plus;
use crate::programs::addchar::rules::{joined, npc, signed, with_count};
use crate::programs::addchar::terms::sort_by_rank;

const SHELVES: [(&str, &[Kind]); 4] = [
    ("Armor", &[Kind::Armor, Kind::Shield]),
    ("Weapons", &[Kind::Weapon]),
    ("Gear", &[Kind::Other]),
    ("Magic", &[Kind::Protection]),
];

/// Takes one without paying. A ring or cloak has a bonus of 1.
fn find<'a>(character: &mut Character<'a>, gear: &'a Gear) -> Result<(), String> {
    character.acquire(gear, false)?;
    character.enchant(gear, (gear.kind == Kind::Protection && gear.takes_plus()).into());
    Ok(())
}

/// Describes what the item would do for the character.
fn note<'a>(character: &Character<'a>, gear: &'a Gear) -> String {
    let mut equipped = character.clone();
    if character.count_of(gear) == 0 {
        find(&mut equipped, gear).ok();
    }
    if gear.kind == Kind::Protection {
        let (class, saves) = (equipped.armor_class(), signed(equipped.outfit().save_bonus()));
        let is_worn = equipped.outfit().items().iter().any(|held| held.is_of(gear));
        let idle = if is_worn { "" } else { " It does not work with what is worn." };
        return format!(
            "With this, the armor class is {class}, and items add {saves} to saving throws.{idle}"
        );
    }
    if gear.kind.is_worn() {
        let hinders = equipped.castings().iter().any(|casting| equipped.armor_hinders(casting));
        let spells = if hinders { " No wizard spell can be cast in armor." } else { "" };
        let (kind, class) = (gear.kind.name(), equipped.armor_class());
        let outfit = equipped.outfit();
        let worn = if gear.kind == Kind::Armor { outfit.armor } else { outfit.shield };
        if let Some(other) = worn.filter(|worn| !worn.is_of(gear)) {
            return format!("{} is worn rather than this, so the armor class stays {class}.", other.title());
        }
        return format!("With this {kind}, the armor class is {class}.{spells}");
    }
    let Some(attack) = character.setting.weapon(gear.name()).and_then(|weapon| character.attack(weapon))
    else {
        return "Return buys one.".into();
    };
    let skill = if attack.grade == Grade::Unskilled { "Not proficient" } else { "Proficient" };
    format!("{skill}: THAC0 {}, damage {}.", attack.roll.thac0, damage_text(attack.roll.damage))
}

/// The magical bonus of all that are carried of an item, unless they differ.
fn common_plus(character: &Character, gear: &Gear) -> Option<i32> {
    let mut bonuses = character.possessions.iter().filter(|held| held.is_of(gear)).map(|held| held.plus);
    let first = bonuses.next().unwrap_or(0);
    bonuses.all(|plus| plus == first).then_some(first)
}

/// `Carried: 2 plain, 1 with +1.`
fn assortment(character: &Character, gear: &Gear) -> String {
    let kinds = character.possessions.iter().filter(|held| held.is_of(gear)).map(|held| match held.plus {
        0 => format!("{} plain", held.count),
        plus => format!("{} with {plus:+}", held.count),
    });
    format!("Carried: {}.", joined(kinds, ", "))
}

fn row(character: &Character, gear: &Gear) -> Row {
    let class = gear.armor_class.map(|class| class.to_string()).unwrap_or_default();
    let is_sold = gear.kind != Kind::Protection;
    let price = if is_sold { gear.price.to_string() } else { "-".into() };
    let name = with_plus(gear.name(), common_plus(character, gear).unwrap_or(0));
    let row = Row::new(&name, &format!("{class:>2} {price:>7} {:>6}", gear.weight), "");
    let count = character.count_of(gear);
    let rejection = character.gear_ban(gear).or_else(|| character.why_unaffordable(gear).filter(|_| is_sold));
    Row { mark: count_mark(count), ..row.disabled_by(rejection.filter(|_| count == 0)) }
}

/// What can be used comes first, and of weapons those that are known.
fn stock<'a>(character: &Character<'a>, kinds: &[Kind]) -> Vec<&'a Gear> {
    let mut stock = character.setting.gear.clone();
    stock.retain(|gear| kinds.contains(&gear.kind));
    sort_by_rank(&mut stock, |gear| {
        let weapon = character.setting.weapon(gear.name());
        let is_unskilled = weapon.is_some_and(|weapon| character.grade_in_use(weapon) == Grade::Unskilled);
        (if character.gear_ban(gear).is_some() { 2 } else { 0 } + i32::from(is_unskilled), String::new())
    });
    stock
}

fn status(character: &Character) -> String {
    let purse = character.purse().map(|purse| format!("{purse} {:.14} left, ", character.setting.world.coin));
    format!("{}load {} lb, move {}", purse.unwrap_or_default(), character.load(), character.movement())
}

pub async fn run(ui: &mut Ui<'_>, character: &mut Character<'_>) -> ScreenResult {
    let (mut shelf, mut list) = (0, List::default());
    loop {
        let stock = stock(character, SHELVES[shelf].1);
        let mut rows: Vec<Row> = stock.iter().map(|gear| row(character, gear)).collect();
        let gear = stock.get(list.index).copied();
        if let Some(gear) = gear {
            rows[list.index].note = match common_plus(character, gear) {
                Some(_) => note(character, gear),
                None => format!("{} {}", assortment(character, gear), note(character, gear)),
            };
        }
        let carried =
            joined(character.possessions.iter().map(|held| with_count(&held.title(), held.count)), ", ");
        let mut page = ui.page(&help::SHOP, &Preview::of(character).sidebar_with(&carried));
        page.tabs(&SHELVES.map(|(name, _)| name.into()), shelf);
        list.draw(
            &mut page,
            [
                "Item",
                if stock.iter().any(|gear| gear.armor_class.is_some()) {
                    "AC   Price Pounds"
                } else {
                    "Price Pounds"
                },
            ],
            &rows,
        );
        page.status(&status(character));
        let key = ui.list_key(page, &mut list).await?;
        if list.turn_page(key, &mut shelf, SHELVES.len()) {
            continue;
        }
        if let (Key::Char(sign @ ('+' | '-')), Some(gear)) = (key, gear)
            && !list.continues_name(sign, &rows)
        {
            ui.check(character.change_plus(gear, if sign == '+' { 1 } else { -1 }));
            continue;
        }
        match (list.navigate(key, &rows), gear) {
            (Some(Key::Escape), _) => return Ok(()),
            (Some(Key::Function(3)), _) => npc::buy_usual_kit(character, &mut ui.random),
            (Some(Key::Enter), Some(gear)) if gear.kind != Kind::Protection => {
                _ = ui.check(character.acquire(gear, true))
            }
            (Some(Key::Enter | Key::Function(4)), Some(gear)) => _ = ui.check(find(character, gear)),
            (Some(Key::Char(' ') | Key::Delete), Some(gear)) => _ = ui.check(character.sell(gear)),
            _ => {}
        }
    }
}

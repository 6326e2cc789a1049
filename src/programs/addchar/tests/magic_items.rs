use super::{STANDARD, character};
use crate::programs::addchar::export::Format;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::sheet::{ParsedSheet, write};
use crate::programs::addchar::terms::{Ability, Alignment};

/// A first-level fighter with scores of 12, who has these lines of equipment on the sheet.
fn carrying(lines: &[&str]) -> Character<'static> {
    let sheet = write(&character(&STANDARD, "Human:Fighter", [12; 6], 0));
    let sheet =
        sheet.replace("Advancement :", &format!("Equipment :\n  {}\nAdvancement :", lines.join("\n  ")));
    let read = |text: &str| ParsedSheet::parse("A.CHR", text).unwrap().character(&STANDARD).unwrap();
    let written = write(&read(&sheet).0);
    let (again, warnings) = read(&written);
    assert!(write(&again) == written && warnings.is_empty(), "{warnings:?}\n{written}");
    again
}

#[test]
fn magic_armor_counts_however_it_is_written() {
    for line in [
        "Plate mail +1",
        "plate mail+1 : 1",
        "+1 Platemail",
        "Plate mail (+1)",
        "Plate, +1",
        "Plate mail : +1",
    ] {
        assert_eq!(carrying(&[line]).armor_class(), 2, "{line}");
    }
    assert_eq!(carrying(&["Leather armour -3"]).armor_class(), 11);
}

#[test]
fn protection_adds_up_as_the_dungeon_masters_guide_says() {
    let (ring, cloak, bracers) =
        ("Ring of protection +2", "Cloak of protection +1", "Bracers of defense, AC 6");
    for (lines, class, saves) in [
        (&["Plate mail", "Chain mail +3"][..], 2, 0),
        (&["Body shield", "Shield +2"], 7, 0),
        (&["Chain mail", ring], 3, 2),
        (&["Chain mail +1", ring], 4, 2),
        (&["Ring of protection +1", ring], 8, 2),
        (&["Leather armor", ring, cloak], 5, 3),
        (&["Leather armor +1", cloak], 7, 0),
        (&["Chain mail", cloak], 5, 0),
        (&["Buckler", cloak], 9, 0),
        (&[bracers, "Bracers of defense AC 8", ring, cloak], 3, 3),
        (&["Leather armor", bracers], 8, 0),
    ] {
        let fighter = carrying(lines);
        assert_eq!(
            (fighter.armor_class(), fighter.saves().map(|save| save.bonus)),
            (class, [saves; 5]),
            "{lines:?}"
        );
    }
}

#[test]
fn a_magic_weapon_hits_better_harder_and_sooner() {
    let fighter = carrying(&["Club +2", "Club", "Longsword +1, Flame tongue", "Glaive-guisarme -1"]);
    // THAC0 20, and -2 without proficiency.
    let block = Format::Block.document(&fighter).replace("\n ", "");
    for attack in
        ["Club +2 THAC0 20, 1d6+2/1d3+2", "Club THAC0 22, 1d6/1d3", "Long sword +1 THAC0 21, 1d8+1/1d12+1"]
    {
        assert!(block.contains(attack), "{block}");
    }
    let speeds: Vec<_> =
        fighter.attacks().iter().map(|attack| (attack.speed().unwrap(), attack.plus)).collect();
    assert_eq!(speeds, [(2, 2), (4, 0), (4, 1), (9, -1)]);
    assert_eq!(fighter.possessions[2].remark, "Flame tongue");
}

#[test]
fn an_unknown_item_is_kept_and_named_as_having_no_effect() {
    let fighter = carrying(&["Mithril coat +4 : a gift", "Anvil : 30 lb"]);
    assert_eq!((fighter.armor_class(), fighter.load().as_number()), (10, 30.0));
    assert!(write(&fighter).contains("Mithril coat +4           : a gift, no effect on any figure"));
    assert!(Format::Block.document(&fighter).contains("No effect on these figures: Mithril coat +4, Anvil"));
}

#[test]
fn the_shop_enchants_one_of_several_and_never_trades_magic_in() {
    let (mut fighter, item) =
        (carrying(&["Dagger : 2", "Chain mail +1"]), |name| STANDARD.item(name).unwrap());
    for _ in 0..2 {
        fighter.change_plus(item("Dagger or dirk"), 1).unwrap();
    }
    fighter.acquire(item("Leather armor"), false).unwrap();
    let carried: Vec<_> =
        fighter.possessions.iter().map(|held| format!("{} {}", held.count, held.title())).collect();
    assert_eq!(carried, ["1 Dagger", "1 Dagger +2", "1 Chain mail +1", "1 Leather armor"]);
}

#[test]
fn a_load_slows_as_the_table_of_encumbrance_says() {
    // At Strength 12 the categories end at 45, 69, 93, 117 and 140 lb, of which clothing takes 5.
    for (pounds, movement, penalties) in [
        (40, 12, None),
        (41, 8, None),
        (64, 8, None),
        (65, 6, Some("-1 to hit")),
        (89, 4, Some("-2 to hit, AC 11")),
        (113, 1, Some("-4 to hit, AC 13")),
        (135, 1, Some("-4 to hit, AC 13")),
        (136, 0, Some("-4 to hit, AC 13")),
    ] {
        let fighter = carrying(&[&format!("Torch : {pounds}")]);
        assert_eq!(
            (fighter.movement(), fighter.load_penalties().as_deref()),
            (movement, penalties),
            "{pounds}"
        );
    }
    // Magic armor counts only towards what can be lifted.
    assert_eq!(carrying(&["Plate mail +1", "Torch : 40"]).movement(), 12);
    assert_eq!(carrying(&["Plate mail +1", "Torch : 86"]).encumbrance(), Encumbrance::Overloaded);
    let mut giant = carrying(&[]);
    giant.scores.set(Ability::Strength, "18(76)").unwrap();
    assert_eq!(giant.load_limit(Encumbrance::Heavy).as_number(), 302.0);
}

#[test]
fn morale_and_experience_value_follow_level_and_abilities() {
    assert_eq!(carrying(&[]).experience_value(), 15);
    // One more hit die each for armor class 0, a missile weapon and a magic item.
    assert_eq!(carrying(&["Plate mail +3", "Sling"]).experience_value(), 120);
    // Level 12, with two dice for spells above the second level and one for Intelligence.
    let mut mage = character(&STANDARD, "Human:Mage", [16; 6], 750_000);
    mage.alignment = Alignment::named("CG").unwrap();
    assert_eq!((mage.experience_value(), mage.morale()), (5_000, 12 + 2 + 2 - 1));
    mage.set_detail("Morale", "7".into());
    assert_eq!(mage.morale(), 7);
}

#[test]
fn words_after_an_items_name_are_a_remark() {
    for (line, class, remark) in [
        ("Plate mail of Etherealness +2", 1, "of Etherealness"),
        ("+1 Plate mail (dwarven)", 2, "(dwarven)"),
        ("Bronze plate mail, dented +1 of Ur", 3, "dented, of Ur"),
        ("Plate mail (dwarven)", 3, "(dwarven)"),
        ("Chain mail of the guard", 5, "of the guard"),
        ("Plate of silver", 10, ""),
        ("Shield strap", 10, ""),
    ] {
        let fighter = carrying(&[line]);
        assert_eq!(
            (fighter.armor_class(), fighter.possessions[0].remark.as_str()),
            (class, remark),
            "{line}"
        );
    }
}

#[test]
fn an_item_with_a_count_of_0_is_not_carried() {
    let fighter = carrying(&["Medium shield : 0, 10 lb, worn, lent to Bo", "Torch : 2"]);
    assert_eq!((fighter.armor_class(), fighter.load().as_number()), (10, 2.0));
    assert_eq!(fighter.notes.last().unwrap(), "  Medium shield : 0, lent to Bo");
}

#[test]
fn a_bonus_for_an_armor_that_is_not_carried_leaves_the_worn_one() {
    let mut fighter = carrying(&["Plate mail"]);
    fighter.change_plus(STANDARD.item("Leather armor").unwrap(), 1).unwrap();
    assert_eq!((fighter.armor_class(), fighter.possessions.len()), (3, 2));
    fighter.possessions[0].paid = 0;
    let previous = std::mem::take(&mut fighter.possessions);
    fighter.reequip(&previous);
    assert_eq!((fighter.armor_class(), fighter.possessions.len()), (3, 2));
}

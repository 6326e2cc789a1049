use super::{ATHAS, STANDARD, character};
use crate::programs::addchar::rules::character::{Character, MONEY};

const PLAIN: [i32; 6] = [12, 13, 12, 12, 12, 12];

fn wearing<'a>(mut character: Character<'a>, names: &[&str]) -> Character<'a> {
    for name in names {
        character.acquire(character.setting.item(name).unwrap(), false).unwrap();
    }
    character
}

#[test]
fn armor_gives_the_class_of_the_books_table() {
    #[rustfmt::skip]
    let table = [
        ("Padded armor", 8), ("Leather armor", 8), ("Studded leather", 7), ("Ring mail", 7), ("Brigandine", 6),
        ("Scale mail", 6), ("Hide armor", 6), ("Chain mail", 5), ("Splint mail", 4), ("Banded mail", 4),
        ("Bronze plate mail", 4), ("Plate mail", 3), ("Field plate", 2), ("Full plate", 1),
    ];
    for (armor, class) in table {
        let fighter = wearing(character(&STANDARD, "Human:Fighter", PLAIN, 0), &[armor]);
        assert_eq!(fighter.armor_class(), class);
        assert_eq!(wearing(fighter, &["Body shield"]).armor_class(), class - 1);
    }
    let gladiator = character(&ATHAS, "Mul:Gladiator", [12, 16, 12, 12, 12, 12], 18_000);
    assert_eq!(gladiator.armor_class(), 10 - 2);
    assert_eq!(wearing(gladiator, &["Hide armor"]).armor_class(), 6 - 2 - 1);
}

#[test]
fn classes_limit_armor_and_a_druids_limit_binds() {
    for (who, gear, is_allowed) in [
        ("Human:Mage", "Leather armor", false),
        ("Human:Invoker", "Buckler", false),
        ("Human:Thief", "Studded leather", true),
        ("Human:Thief", "Chain mail", false),
        ("Human:Bard", "Chain mail", true),
        ("Human:Bard", "Splint mail", false),
        ("Human:Bard", "Small shield", false),
        ("Human:Druid", "Hide armor", true),
        ("Half-elf:Fighter/Druid", "Chain mail", false),
        ("Elf:Fighter/Mage", "Chain mail", true),
    ] {
        let ban = character(&STANDARD, who, PLAIN, 0).gear_ban(STANDARD.item(gear).unwrap());
        assert_eq!(ban.is_none(), is_allowed, "{who} {gear}");
    }
}

#[test]
fn armor_hinders_thieving_skills() {
    let skills = |who, armor: &[&str]| {
        let character = wearing(character(&STANDARD, who, PLAIN, 0), armor);
        // Open locks, move silently and climb walls.
        [1, 3, 6].map(|skill| character.skill_as_worn(skill))
    };
    assert_eq!(skills("Human:Thief", &[]), [10, 20, 70].map(Some));
    assert_eq!(skills("Human:Thief", &["Leather armor"]), [10, 10, 60].map(Some));
    assert_eq!(skills("Human:Thief", &["Studded leather"]), [0, -10, 30].map(Some));
    assert_eq!(skills("Half-elf:Fighter/Thief", &["Chain mail"]), [Some(10), None, None]);
    assert_eq!(skills("Human:Ranger", &["Studded leather"]), [None, Some(15), None]);
    assert_eq!(skills("Human:Ranger", &["Chain mail"]), [None; 3]);
}

#[test]
fn the_shop_keeps_exact_change_and_the_users_text() {
    let (mut fighter, item) =
        (character(&STANDARD, "Human:Fighter", PLAIN, 0), |name| STANDARD.item(name).unwrap());
    fighter.set_detail(MONEY, "80 gp and a mule".into());
    for name in ["Hide armor", "Chain mail", "Spear", "Torch"] {
        fighter.acquire(item(name), true).unwrap();
    }
    assert_eq!((fighter.detail(MONEY).unwrap(), &*fighter.load().to_string()), ("4.19 gp and a mule", "46"));
    assert_eq!(
        fighter.acquire(item("Long sword"), true).unwrap_err(),
        "Long sword costs 15 gp, with 4.19 left."
    );
    fighter.acquire(item("Spear"), false).unwrap();
    let sold =
        [(); 2].map(|()| fighter.sell(item("Spear")).map(|()| fighter.purse().unwrap().to_string()).unwrap());
    assert_eq!(sold, ["4.19", "4.99"]);
    for money in ["plenty", "30 sp", "1.200 gp"] {
        fighter.set_detail(MONEY, money.into());
        assert!(fighter.acquire(item("Torch"), true).unwrap_err().contains("Money : 50 gp"), "{money}");
    }
}

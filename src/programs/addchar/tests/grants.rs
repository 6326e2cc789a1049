use super::{ATHAS, PLAIN, STANDARD, character, setting, shipped};
use crate::programs::addchar::data::weapon::damage_text;
use crate::programs::addchar::data::{Record, Setting};
use crate::programs::addchar::rules::character::{Character, Grade};
use crate::programs::addchar::rules::joined;
use crate::programs::addchar::rules::tables::turning;

/// THAC0 and damage, once the weapon is learned.
fn roll<'a>(setting: &'a Setting<'a>, who: &str, scores: [i32; 6], name: &str) -> String {
    let (mut character, weapon) = (character(setting, who, scores, 0), setting.weapon(name).unwrap());
    character.improve_weapon(weapon, None).unwrap();
    let attack = character.attack(weapon).unwrap();
    let blows = [attack.roll].into_iter().chain(attack.thrown);
    joined(blows.map(|roll| format!("{} {}", roll.thac0, damage_text(roll.damage))), ", thrown ")
}

fn ability(character: &Character, name: &str) -> Option<String> {
    character.abilities().into_iter().find(|ability| ability.name == name).map(|ability| ability.text)
}

#[test]
fn elves_and_halflings_hit_better_with_their_own_weapons() {
    for (world, who, weapon, expected) in [
        ("Std", "Elf:Fighter", "Long bow", "19 1d8/1d8"),
        ("Std", "Drow:Fighter", "Composite short bow", "19 1d6/1d6"),
        ("Std", "Elf:Fighter/Mage/Thief", "Short sword", "19 1d6/1d8"),
        ("Std", "Elf:Fighter", "Light crossbow", "20 1d4/1d4"),
        ("Std", "Half-elf:Fighter", "Long bow", "20 1d8/1d8"),
        ("DL", "Qualinesti:Fighter", "Long sword", "19 1d8/1d12"),
        ("DS", "Elf:Fighter", "Long bow", "19 1d8/1d8"),
        ("DS", "Elf:Fighter", "Short bow", "20 1d6/1d6"),
        ("Std", "Halfling:Fighter", "Sling", "19 1d4+1/1d6+1"),
        ("Std", "Hairfoot:Fighter", "Dart", "19 1d3/1d2"),
        ("Std", "Halfling:Fighter", "Dagger or dirk", "20 1d4/1d3, thrown 19 1d4/1d3"),
    ] {
        assert_eq!(roll(&setting(shipped(), world), who, PLAIN, weapon), expected, "{who} {weapon}");
    }
}

#[test]
fn strength_counts_for_what_is_hurled_and_only_against_a_bow() {
    // Strength 17 gives +1 and +1, Strength 5 gives -2 and -1, and Dexterity 16 gives missiles +1.
    for (strength, weapon, expected) in [
        (17, "Dart", "18 1d3+1/1d2+1"),
        (17, "Javelin", "18 1d6+1/1d6+1"),
        (17, "Spear", "19 1d6+1/1d8+1, thrown 18 1d6+1/1d8+1"),
        (17, "Sling", "19 1d4+2/1d6+2"),
        (17, "Long bow", "19 1d8/1d8"),
        (5, "Long bow", "21 1d8-1/1d8-1"),
        (5, "Heavy crossbow", "19 1d4+1/1d6+1"),
        (17, "Blowgun", "19 1d3/1d2"),
    ] {
        let scores = [strength, 16, 12, 12, 12, 12];
        assert_eq!(roll(&STANDARD, "Human:Fighter", scores, weapon), expected, "{weapon}");
    }
}

#[test]
fn a_thri_kreen_has_natural_armor_and_gains_abilities_by_level() {
    let [young, grown] =
        [8_000, 16_000].map(|xp| character(&ATHAS, "Thri-kreen:Fighter", [12, 17, 12, 12, 12, 12], xp));
    assert_eq!(young.armor_class(), 5 - 3);
    assert!(young.gear_ban(ATHAS.item("Leather armor").unwrap()).is_some());
    let chatkcha = ATHAS.weapon("Chatkcha").unwrap();
    assert_eq!([young.grade(chatkcha), grown.grade(chatkcha)], [Grade::Unskilled, Grade::Proficient]);
    assert_eq!(grown.free_weapon_slots(), grown.weapon_slots());
    assert_eq!([&young, &grown].map(|kreen| ability(kreen, "Venom").is_some()), [false, true]);
}

#[test]
fn a_ranger_gets_tracking_free_and_improves_every_third_level() {
    let tracking = STANDARD.proficiency("Tracking").unwrap();
    let ranger = |experience| character(&STANDARD, "Human:Ranger", [14; 6], experience);
    assert_eq!([2_250, 4_500, 36_000].map(|xp| ranger(xp).check(tracking)), [14, 15, 16].map(Some));
    let mut ranger = ranger(0);
    let slots = ranger.proficiency_slots();
    assert_eq!((ranger.times_taken(tracking), ranger.free_proficiency_slots()), (1, slots));
    ranger.improve_proficiency(tracking).unwrap();
    assert_eq!((ranger.check(tracking), ranger.free_proficiency_slots()), (Some(15), slots - 1));
    ranger.release_proficiency(tracking, None).unwrap();
    assert!(ranger.release_proficiency(tracking, None).unwrap_err().contains("comes with"));

    let bard = character(&STANDARD, "Human:Bard", PLAIN, 0).known_proficiencies();
    assert_eq!(joined(bard.iter().map(|(one, _)| one.name()), ", "), "Local History, Reading/Writing");
}

#[test]
fn turning_follows_the_table_and_a_paladin_is_two_levels_behind() {
    for (level, column) in [
        (1, "10 13 16 19 20"),
        (4, "T 4 7 10 13 16 19 20"),
        (6, "D T T 4 7 10 13 16 19 20"),
        (9, "D* D* D D T T 4 7 10 13 16 19 20"),
        (11, "D* D* D* D D T T 4 7 10 13 16 19"),
        (13, "D* D* D* D* D D T T 4 7 10 13 16"),
        (20, "D* D* D* D* D* D D T T 4 7 10 13"),
    ] {
        assert_eq!(turning(level).join(" "), column);
    }
    let first = |who, xp| character(&STANDARD, who, PLAIN, xp).turning().first().map(|&(_, result)| result);
    let results = [
        first("Human:Paladin", 2_250),
        first("Human:Paladin", 4_500),
        first("Human:Cleric", 3_000),
        first("Human:Druid", 4_000),
    ];
    assert_eq!(results, [None, Some("10"), Some("4"), None]);
}

#[test]
fn abilities_carry_their_numbers() {
    for (who, experience, name, start) in [
        ("Dwarf:Fighter", 0, "Infravision", Some("60 ft")),
        ("Duergar:Fighter", 0, "Infravision", Some("120 ft")),
        ("Duergar:Fighter", 0, "Old enemies", None),
        ("Human:Fighter", 0, "Infravision", None),
        ("Elf:Mage", 0, "Resistance", Some("90%")),
        ("Half-elf:Mage", 0, "Resistance", Some("30%")),
        ("Human:Paladin", 36_000, "Lay on hands", Some("12 hit points")),
        ("Human:Paladin", 36_000, "Cure disease", Some("2 a week")),
        ("Human:Bard", 40_000, "Item lore", Some("35%")),
    ] {
        let text = ability(&character(&STANDARD, who, PLAIN, experience), name);
        assert_eq!(text.as_deref().map(|text| &text[..start.map_or(0, str::len)]), start, "{who}");
    }
    assert_eq!(
        character(&STANDARD, "Gnome:Thief", PLAIN, 0).languages(),
        ["Common", "Gnome", "Thieves' cant"]
    );
}

#[test]
fn every_race_has_a_language_and_every_race_but_the_human_has_an_ability() {
    for world in &shipped().worlds {
        let setting = Setting::new(shipped(), world);
        for race in &setting.races {
            let grants = setting.grants.of_race(race);
            assert!(!grants.list(|grants| &grants.languages).is_empty(), "{}", race.name());
            assert_eq!(grants.0.iter().all(|grants| grants.features.is_empty()), race.name() == "Human");
        }
    }
}

use super::{ATHAS, PLAIN, STANDARD, character, setting, shipped};
use crate::pc::Random;
use crate::programs::addchar::data::class::common_alignments;
use crate::programs::addchar::data::{Record, Setting, find};
use crate::programs::addchar::rules::character::{Character, class_names};
use crate::programs::addchar::rules::eligibility::Requirements;
use crate::programs::addchar::rules::npc::{NpcFilter, NpcGenerator};
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::sheet::{ParsedSheet, write};
use crate::programs::addchar::terms::{Ability, Alignment, MAX_EXPERIENCE, Scores};

fn assert_legal(character: &Character) {
    let (race, classes, who) = (character.race, character.classes(), character.summary());
    for ability in Ability::ALL {
        let (score, adjustment) = (character.scores[ability], race.adjustments[ability]);
        let shift = if race.traits.has_adjusted_limits { 0 } else { adjustment };
        let range = race.lowest[ability] + shift..=race.highest[ability] + shift;
        assert!(range.contains(&score), "{who}");
        assert!(classes.iter().all(|class| score >= class.lowest[ability]), "{who}");
    }
    assert!(classes.iter().all(|class| class.alignments.contains(&character.alignment)), "{who}");
    for (weapon, _) in &character.training.weapons {
        assert_eq!(character.weapon_ban(weapon), None, "{who}");
    }
    for held in &character.possessions {
        assert_eq!(character.gear_ban(held.gear.unwrap()), None, "{who}");
    }
    let free =
        [character.free_weapon_slots(), character.free_proficiency_slots(), character.free_skill_points()];
    assert!(free.iter().all(|&free| free >= 0), "{who}");
}

fn reloaded<'a>(character: &Character<'a>) -> Character<'a> {
    let text = write(character);
    let (loaded, warnings) =
        ParsedSheet::parse("A.CHR", &text).unwrap().character(character.setting).unwrap();
    assert_eq!(write(&loaded), text);
    assert!(warnings.is_empty(), "{warnings:?}");
    assert!(text.lines().all(|line| line.chars().count() <= 78), "{text}");
    loaded
}

#[test]
#[ignore = "slow"]
fn every_race_and_class_of_every_world_can_be_made_and_raised_to_its_top() {
    let (data, mut random) = (shipped(), Random::new(7));
    for world in &data.worlds {
        let setting = Setting::new(data, world);
        let roller = Roller::new(setting.standard_method()).unwrap();
        for race in &setting.races {
            let careers = setting.careers(race);
            assert_eq!(careers.iter().filter(|classes| classes.len() == 1).count(), race.level_limits.len());
            for classes in careers {
                let names = class_names(&classes);
                let filter =
                    NpcFilter { race: Some(race.name()), class: Some(&names), ..NpcFilter::default() };
                let new = NpcGenerator::new(&setting, &filter).unwrap().make(&roller, &mut random);
                assert_legal(&new);
                assert_eq!((new.race.name(), class_names(&new.classes())), (race.name(), names));
                let mut old = reloaded(&new);
                old.raise(MAX_EXPERIENCE, &mut random).unwrap();
                assert!(
                    old.careers.iter().all(|career| Some(career.level) == race.level_limit(career.class))
                );
                assert!(old.hit_points() > new.hit_points() && old.thac0() < 20, "{}", old.summary());
                assert_legal(&reloaded(&old));
            }
        }
    }
}

#[test]
fn the_core_races_have_the_books_combinations() {
    let multiple = |world, race| {
        let setting = setting(shipped(), world);
        let careers = setting.careers(find(&setting.races, race).unwrap());
        Vec::from_iter(careers.iter().filter(|classes| classes.len() > 1).map(|classes| class_names(classes)))
    };
    let counts =
        ["Human", "Dwarf", "Elf", "Gnome", "Half-elf", "Halfling"].map(|race| multiple("Std", race).len());
    assert_eq!(counts, [0, 4, 4, 6, 11, 3]);
    // Groups stand for their members, but a ranger is good and a templar is not.
    let elven = multiple("DS", "Elf");
    let has = |names: &str| elven.contains(&names.to_owned());
    assert!(has("Ranger/Preserver/Cleric") && has("Defiler/Templar") && !has("Ranger/Templar"));
    assert!(elven.iter().all(|names| !names.contains("Gladiator")));
}

#[test]
fn limits_hold_before_the_races_adjustment_and_minimums_after_it() {
    let rejection = |race, class, scores| {
        let (race, class) = (find(&STANDARD.races, race).unwrap(), find(&STANDARD.classes, class).unwrap());
        Requirements { race, classes: &[class] }.rejection(&scores).unwrap_or_default()
    };
    let plain = Scores::plain;
    assert_eq!(
        rejection("Dwarf", "Thief", plain([9, 9, 10, 9, 9, 9])),
        "Dwarf needs Constitution 11; it is 10."
    );
    assert!(rejection("Dwarf", "Thief", plain([9, 18, 11, 9, 9, 9])).contains("Dexterity 17 at most"));
    assert_eq!(rejection("Elf", "Thief", plain([9, 8, 9, 9, 9, 9])), "");
    assert!(
        rejection("Halfling", "Fighter", plain([9, 9, 10, 9, 9, 9])).contains("Strength 9; it is 8 with")
    );
    let mighty = Scores { values: [18, 12, 12, 12, 12, 12], percentile: Some(72) };
    assert_eq!(rejection("Human", "Fighter", mighty), "");
    assert!(rejection("Human", "Mage", mighty).contains("Only a warrior"));
    assert!(rejection("Halfling", "Fighter", mighty).contains("no exceptional Strength"));
}

#[test]
fn only_warriors_of_a_race_with_extrastr_roll_the_percentile() {
    let rolls = |who| character(&STANDARD, who, [18; 6], 0).scores.percentile.is_some();
    let who = ["Human:Fighter", "Elf:Fighter/Mage", "Human:Cleric", "Halfling:Fighter"];
    assert_eq!(who.map(rolls), [true, true, false, false]);
}

#[test]
fn the_penalty_and_the_classes_share_set_the_levels() {
    let levels = |who, experience| character(&STANDARD, who, PLAIN, experience).levels();
    assert_eq!([11_999, 12_000].map(|experience| levels("Drow:Mage", experience)), ["3", "4"]);
    assert_eq!(
        [3_999, 4_000, 5_000].map(|experience| levels("Elf:Fighter/Mage", experience)),
        ["1/1", "2/1", "2/2"]
    );
    assert_eq!(levels("Halfling:Fighter/Thief", 9_000_000), "9/15");
}

#[test]
fn hit_points_follow_constitution_race_and_the_number_of_classes() {
    let hit_points = |who, constitution, dice: &[&[i32]]| {
        let mut character = character(&ATHAS, who, [12, 12, constitution, 12, 12, 12], 0);
        for (career, dice) in character.careers.iter_mut().zip(dice) {
            career.level = dice.len() as i32;
            career.hit_dice = dice.to_vec();
        }
        character.hit_points()
    };
    assert_eq!(hit_points("Human:Cleric", 18, &[&[5, 3]]), 8 + 2 * 2);
    assert_eq!(hit_points("Human:Fighter", 21, &[&[1, 7]]), 3 + 7 + 2 * 6);
    assert_eq!(hit_points("Human:Thief", 3, &[&[1, 2, 6]]), 1 + 1 + 4);
    assert_eq!(hit_points("Half-giant:Fighter", 17, &[&[4, 9]]), 2 * 13 + 2 * 3);
    assert_eq!(hit_points("Elf:Fighter/Thief", 17, &[&[6, 7], &[5, 1]]), (11 / 2 + 3) + (3 + 1 + 3));
}

#[test]
fn spell_slots_take_wisdom_and_specialty_into_account() {
    let slots = |who, wisdom, experience| {
        character(&STANDARD, who, [12, 12, 12, 18, wisdom, 12], experience).castings().remove(0).slots
    };
    assert_eq!(slots("Human:Cleric", 18, 0), [3]);
    assert_eq!(slots("Human:Cleric", 16, 1_350_000), [8, 8, 6, 5, 3]);
    assert_eq!(slots("Human:Cleric", 18, 1_350_000), [8, 8, 7, 6, 3, 2, 1]);
    assert_eq!(slots("Gnome:Illusionist", 12, 20_000), [5, 3, 2]);
    assert_eq!(slots("Human:Ranger", 18, 600_000), [2, 1]);
}

#[test]
fn racial_saves_and_skills_come_from_the_data() {
    let bonuses = |who| {
        let character = character(&STANDARD, who, [12, 13, 14, 12, 12, 12], 0);
        (character.saves().map(|save| save.bonus), character.poison_bonus())
    };
    assert_eq!(bonuses("Gnome:Fighter"), ([0, 4, 0, 0, 4], 0));
    assert_eq!(bonuses("Deep dwarf:Fighter"), ([0, 5, 0, 0, 5], 5));
    assert_eq!(bonuses("Svirfneblin:Fighter"), ([3; 5], -1));
    let ranger = character(&STANDARD, "Human:Ranger", [13; 6], 3_000_000);
    assert_eq!([0, 3, 4].map(|skill| ranger.skill(skill, 0)), [None, Some(99), Some(99)]);
    assert_eq!(
        common_alignments(&character(&STANDARD, "Half-elf:Fighter/Druid", PLAIN, 0).classes()),
        [Alignment::NEUTRAL]
    );
}

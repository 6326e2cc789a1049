use super::{setting, shipped};
use crate::pc::Random;
use crate::programs::addchar::data::power::Rank;
use crate::programs::addchar::data::{Record, Setting};
use crate::programs::addchar::rules::character::{AGE, Character};
use crate::programs::addchar::rules::npc::{Maker, Wish};
use crate::programs::addchar::rules::roller::Roller;

fn made<'a>(setting: &'a Setting<'a>, wish: Wish, count: usize) -> Vec<Character<'a>> {
    let (maker, roller) =
        (Maker::new(setting, &wish).unwrap(), Roller::new(setting.standard_method()).unwrap());
    let mut random = Random::new(11);
    (0..count).map(|_| maker.make(&roller, &mut random)).collect()
}

#[test]
fn half_of_the_standard_world_is_human_and_the_four_plain_classes_prevail() {
    let data = shipped();
    let setting = setting(&data, "Std");
    let npcs = made(&setting, Wish::default(), 1_000);
    let humans = npcs.iter().filter(|npc| npc.race.name() == "Human").count();
    assert!((450..=550).contains(&humans), "{humans}");
    let count =
        |name| npcs.iter().filter(|npc| npc.classes().iter().any(|class| class.name() == name)).count();
    let [fighters, thieves, clerics, mages, psionicists] =
        ["Fighter", "Thief", "Cleric", "Mage", "Psionicist"].map(count);
    assert!(fighters > thieves && thieves.min(clerics).min(mages) > 3 * psionicists);
    for npc in &npcs {
        let is_fighter = npc.classes().len() == 1 && npc.is_warrior();
        assert!(npc.purse().is_some() && (npc.armor().is_some() || !is_fighter), "{}", npc.summary());
        assert!(npc.possessions.iter().any(|held| setting.weapon(&held.name).is_some()), "{}", npc.summary());
    }
}

#[test]
fn a_mage_of_level_12_is_grown_reads_and_casts_the_sixth_level() {
    let data = shipped();
    let setting = setting(&data, "Std");
    for mage in made(&setting, Wish { class: Some("mage"), levels: Some(12..=12), ..Wish::default() }, 40) {
        assert!(mage.detail(AGE).unwrap().parse::<i32>().unwrap() >= 29);
        assert_eq!(mage.times_taken(setting.proficiency("Reading/Writing").unwrap()), 1);
        assert_eq!(mage.castings()[0].slots, [4, 4, 4, 4, 4, 1]);
        assert!(mage.worn().is_empty() && mage.count_of(setting.item("Spell book").unwrap()) == 1);
    }
}

#[test]
fn every_npc_has_its_slots_and_powers_filled_within_the_rules() {
    let data = shipped();
    for world in &data.worlds {
        let setting = Setting::new(&data, world);
        for npc in made(&setting, Wish { levels: Some(1..=20), ..Wish::default() }, 60) {
            let who = npc.summary();
            assert!(npc.spells.iter().all(|one| npc.spell_ban(one.class, one.spell).is_none()), "{who}");
            for casting in npc.castings() {
                assert!(
                    (1..=casting.slots.len() as i32).all(|level| npc.free_spell_slots(&casting, level) == 0),
                    "{who}"
                );
                assert!(!npc.armor_hinders(&casting), "{who}");
            }
            assert_eq!(Rank::ALL.map(|rank| npc.free_powers(rank)), [0; 3], "{who}");
            assert!(
                npc.disciplines().len() as i32 <= npc.psionics().map_or(0, |one| one.disciplines()),
                "{who}"
            );
        }
    }
}

#[test]
fn names_follow_the_race_and_armor_the_level() {
    let data = shipped();
    let setting = setting(&data, "Std");
    let fighters = |race, level| {
        made(
            &setting,
            Wish { race: Some(race), class: Some("fighter"), levels: Some(level..=level), ..Wish::default() },
            30,
        )
    };
    let (dwarves, elves) = (fighters("dwarf", 1), fighters("elf", 9));
    assert!(dwarves.iter().all(|dwarf| elves.iter().all(|elf| elf.name[..3] != dwarf.name[..3])));
    let class = |npc: &Character| npc.armor().unwrap().armor_class.unwrap();
    // Plate mail costs more than the 200 gp that a beginner can have.
    assert!(dwarves.iter().all(|dwarf| class(dwarf) > 3));
    assert!(elves.iter().filter(|elf| class(elf) <= 3).count() > 20);
}

use super::{STANDARD, shipped};
use crate::mutator::rounds;
use crate::pc::Random;
use crate::programs::addchar::data::{Rank, Record, Setting};
use crate::programs::addchar::rules::character::{AGE, Character};
use crate::programs::addchar::rules::encumbrance::Encumbrance;
use crate::programs::addchar::rules::npc::{NpcFilter, NpcGenerator, Party};
use crate::programs::addchar::rules::roller::Roller;

fn made<'a>(setting: &'a Setting<'a>, filter: NpcFilter, count: usize) -> Vec<Character<'a>> {
    let (generator, roller) =
        (NpcGenerator::new(setting, &filter).unwrap(), Roller::new(setting.standard_method()).unwrap());
    let mut random = Random::new(11);
    (0..count).map(|_| generator.make(&roller, &mut random)).collect()
}

#[test]
fn half_of_the_standard_world_is_human_and_the_four_plain_classes_prevail() {
    let npcs = made(&STANDARD, NpcFilter::default(), 1_000);
    let humans = npcs.iter().filter(|npc| npc.race.name() == "Human").count();
    assert!((450..=550).contains(&humans), "{humans}");
    let count =
        |name| npcs.iter().filter(|npc| npc.classes().iter().any(|class| class.name() == name)).count();
    let [fighters, thieves, clerics, mages, psionicists] =
        ["Fighter", "Thief", "Cleric", "Mage", "Psionicist"].map(count);
    assert!(fighters > thieves && thieves.min(clerics).min(mages) > 3 * psionicists);
    for npc in &npcs {
        let who = npc.summary();
        let is_fighter = npc.classes().len() == 1 && npc.is_warrior();
        assert!(npc.purse().is_some() && (npc.armor().is_some() || !is_fighter), "{who}");
        assert!(npc.possessions.iter().any(|held| STANDARD.weapon(&held.name).is_some()), "{who}");
    }
}

#[test]
fn a_mage_of_level_12_is_older_literate_and_has_sixth_level_spells() {
    let filter = NpcFilter { class: Some("mage"), levels: Some(12..=12), ..NpcFilter::default() };
    for mage in made(&STANDARD, filter, 40) {
        assert!(mage.detail(AGE).unwrap().parse::<i32>().unwrap() >= 29);
        assert_eq!(mage.times_taken(STANDARD.proficiency("Reading/Writing").unwrap()), 1);
        assert_eq!(mage.castings()[0].slots, [4, 4, 4, 4, 4, 1]);
        assert!(mage.armor().is_none() && mage.count_of(STANDARD.item("Spell book").unwrap()) == 1);
    }
}

#[test]
fn every_npc_has_its_slots_and_powers_filled_within_the_rules() {
    for world in &shipped().worlds {
        let setting = Setting::new(shipped(), world);
        for npc in made(&setting, NpcFilter { levels: Some(1..=20), ..NpcFilter::default() }, 60) {
            let who = npc.summary();
            assert!(npc.spells.iter().all(|one| npc.spell_ban(one.class, one.spell).is_none()), "{who}");
            for casting in npc.castings() {
                for level in 1..=casting.slots.len() as i32 {
                    // On Athas, an element may have no spell of the highest level.
                    let mut spells =
                        setting.spells(casting.magic).iter().filter(|spell| spell.level == level);
                    let has_choice = spells.any(|spell| npc.spell_ban(casting.class, spell).is_none());
                    assert!(npc.free_spell_slots(&casting, level) == 0 || !has_choice, "{who}");
                }
                assert!(!npc.armor_hinders(&casting), "{who}");
            }
            assert_eq!(Rank::ALL.map(|rank| npc.free_powers(rank)), [0; 3], "{who}");
            let allowed = npc.psionics().map_or(0, |one| one.disciplines());
            assert!(npc.disciplines().len() as i32 <= allowed, "{who}");
        }
    }
}

#[test]
fn names_follow_the_race_and_armor_the_level() {
    let fighters = |race, level| {
        let filter = NpcFilter { race: Some(race), class: Some("fighter"), ..NpcFilter::default() };
        made(&STANDARD, NpcFilter { levels: Some(level..=level), ..filter }, 30)
    };
    let (dwarves, elves) = (fighters("dwarf", 1), fighters("elf", 9));
    assert!(dwarves.iter().all(|dwarf| elves.iter().all(|elf| elf.name[..3] != dwarf.name[..3])));
    let class = |npc: &Character| npc.armor().unwrap().armor_class.unwrap();
    // Plate mail costs more than the 200 gp that a beginner can have.
    assert!(dwarves.iter().all(|dwarf| class(dwarf) > 3));
    assert!(elves.iter().filter(|elf| class(elf) <= 3).count() > 20);
}

fn check_gear_and_languages(npc: &Character) {
    let (who, strength, base) = (npc.summary(), npc.scores.strength(), npc.race.traits.movement);
    let pounds = npc.load().as_number() + 5.0;
    assert!(pounds <= f64::from(strength.press) && npc.encumbrance() <= Encumbrance::Light, "{who}");
    let magic_armor = npc.outfit().armor.filter(|armor| armor.plus > 0);
    let is_slowed = pounds - magic_armor.map_or(0.0, |armor| armor.weight().as_number())
        > f64::from(strength.weight) + 0.001;
    assert_eq!(npc.movement(), if is_slowed { base * 2 / 3 } else { base }, "{who}");
    assert!(!is_slowed || npc.armor().is_some(), "{who}");
    for (name, _) in npc.possessions.iter().filter_map(|held| held.gear).flat_map(|gear| &gear.with) {
        assert!(npc.count_of(npc.setting.item(name).unwrap()) > 0, "{who} has no {name}");
    }
    let is_language = |name: &str| name.starts_with("Languages");
    let studied = npc.known_proficiencies().iter().filter(|(one, _)| is_language(one.name())).count();
    assert_eq!(npc.learned_languages.len(), studied, "{who}");
}

#[test]
fn thousands_of_npcs_can_carry_and_use_their_gear() {
    for world in &shipped().worlds {
        let setting = Setting::new(shipped(), world);
        for levels in [None, Some(1..=20)] {
            for npc in made(&setting, NpcFilter { levels, ..NpcFilter::default() }, rounds(1_000)) {
                check_gear_and_languages(&npc);
            }
        }
    }
}

#[test]
fn magic_items_come_with_the_level() {
    let bonuses = |level| -> Vec<i32> {
        let npcs = made(&STANDARD, NpcFilter { levels: Some(level..=level), ..NpcFilter::default() }, 50);
        npcs.iter()
            .flat_map(|npc| &npc.possessions)
            .filter(|held| held.is_magical())
            .map(|held| held.plus)
            .collect()
    };
    let [first, fourth, twelfth] = [1, 4, 12].map(bonuses);
    assert!(first.is_empty() && !fourth.is_empty() && twelfth.len() > 2 * fourth.len());
    assert_eq!([fourth, twelfth].map(|bonuses| bonuses.into_iter().max()), [Some(1), Some(3)]);
}

#[test]
fn a_party_fills_the_four_roles_and_does_not_mix_good_with_evil() {
    let mut random = Random::new(3);
    for world in &shipped().worlds {
        let setting = Setting::new(shipped(), world);
        let roller = Roller::new(setting.standard_method()).unwrap();
        for alignment in [None, Some("evil"), Some("lawful")] {
            let mut party = Party::new(&setting, &NpcFilter { alignment, ..NpcFilter::default() }).unwrap();
            for role in ["Warrior", "Priest", "Wizard", "Rogue"] {
                let member = party.next_member(&roller, &mut random);
                assert!(
                    alignment.is_some() || member.classes().iter().any(|class| class.set == role),
                    "{role}"
                );
                assert_eq!(member.alignment.is_evil(), alignment == Some("evil"));
            }
        }
    }
}

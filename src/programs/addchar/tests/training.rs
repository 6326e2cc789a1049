use super::{ATHAS, STANDARD, character};
use crate::pc::Random;
use crate::programs::addchar::data::find;
use crate::programs::addchar::rules::character::Grade;
use crate::programs::addchar::terms::SKILLS;

const PLAIN: [i32; 6] = [12, 13, 12, 9, 12, 12];

#[test]
fn a_group_replaces_its_weapons_and_makes_specializing_cheaper() {
    let (mut fighter, weapon) =
        (character(&STANDARD, "Human:Fighter", PLAIN, 0), |name| STANDARD.weapon(name).unwrap());
    let mut select = |name| fighter.select_weapon(weapon(name), None).map(|()| fighter.free_weapon_slots());
    let chosen = ["Scimitar", "Long blades", "Long sword", "Club"].map(&mut select);
    assert_eq!(chosen, [Ok(3), Ok(2), Ok(1), Ok(0)]);
    assert_eq!(select("Spear").unwrap_err(), "Spear takes 1 slot, with none left.");
    let attack = fighter.attack(weapon("Long sword")).unwrap();
    assert_eq!((attack.roll.thac0, &*attack.per_round), (19, "3/2"));
    assert_eq!(attack.roll.damage[0].unwrap().to_string(), "1d8+2");
}

#[test]
fn a_priests_weapons_bind_the_other_classes_and_a_mages_do_not() {
    let allows =
        |who, name| character(&STANDARD, who, PLAIN, 0).weapon_ban(STANDARD.weapon(name).unwrap()).is_none();
    assert!(allows("Elf:Fighter/Mage", "Long sword") && !allows("Elf:Mage", "Long sword"));
    assert!(allows("Dwarf:Fighter/Cleric", "Flails") && !allows("Dwarf:Fighter/Cleric", "Battle axe"));
}

#[test]
fn a_proficiency_is_taken_until_the_slots_run_out_and_then_released() {
    let (mut mage, healing) =
        (character(&STANDARD, "Human:Mage", PLAIN, 0), find(&STANDARD.proficiencies, "Healing").unwrap());
    let selected = [(); 5].map(|()| {
        mage.select_proficiency(healing, None).unwrap();
        (mage.free_proficiency_slots(), mage.check(healing).unwrap())
    });
    assert_eq!(selected, [(3, 10), (2, 11), (1, 12), (0, 13), (6, 10)]);
}

#[test]
fn no_choices_overspend_or_undo_what_an_earlier_level_taught() {
    let mut random = Random::new(3);
    for who in ["Mul:Gladiator", "Human:Fighter", "Elf:Ranger/Thief", "Human:Bard"] {
        let (mut now, mut before) = (character(&ATHAS, who, PLAIN, 0), None);
        for experience in [20_000, 500_000, 500_000] {
            for _ in 0..200 {
                let (weapon, skill) = (random.pick(&ATHAS.weapons).unwrap(), random.below(SKILLS.len()));
                let weapon =
                    random.pick(&now.training.weapons).filter(|_| skill < 3).map_or(*weapon, |known| known.0);
                _ = now.select_weapon(weapon, before.as_ref());
                _ = now.select_proficiency(random.pick(&ATHAS.proficiencies).unwrap(), before.as_ref());
                _ = now.take_skill_points(random.below(3 * SKILLS.len()).min(skill), before.as_ref());
                _ = now.add_skill_points(skill, before.as_ref());
                assert!(now.free_weapon_slots() >= 0);
                assert!(now.free_proficiency_slots() >= 0);
                assert!(now.free_skill_points() >= 0);
            }
            if let Some(before) = before.map(|before| before.training) {
                assert!(before.weapons.iter().all(|&(weapon, grade)| now.grade(weapon) >= grade));
                assert!(before.proficiencies.iter().all(|&(one, times)| now.times_taken(one) >= times));
                assert!(
                    before.skill_points.iter().zip(now.training.skill_points).all(|(&old, new)| old <= new)
                );
            }
            if now.masters_all_weapons() {
                assert!(now.training.weapons.iter().all(|&(_, grade)| grade == Grade::Specialized));
            }
            before = Some(now.clone());
            now.raise(experience, &mut random).unwrap();
        }
    }
}

use super::{ATHAS, STANDARD, character};
use crate::programs::addchar::data::{Magic, find};
use crate::programs::addchar::rules::character::Character;

const GIFTED: [i32; 6] = [12, 12, 12, 18, 12, 12];

fn choose(character: &mut Character, name: &str) -> Result<(), String> {
    let casting = character.castings().remove(0);
    character.choose_spell(&casting, find(character.setting.spells(casting.magic), name).unwrap())
}

#[test]
fn schools_and_spheres_open_and_close_spells() {
    for (who, magic, name, is_open) in [
        ("Human:Mage", Magic::Wizard, "Fireball", true),
        ("Human:Illusionist", Magic::Wizard, "Fireball", false),
        ("Human:Necromancer", Magic::Wizard, "Sleep", false),
        ("Human:Conjurer", Magic::Wizard, "Detect magic", true),
        ("Human:Conjurer", Magic::Wizard, "True seeing", false),
        ("Human:Cleric", Magic::Priest, "Entangle", false),
        ("Human:Cleric", Magic::Priest, "Stone shape", true),
        ("Human:Cleric", Magic::Priest, "Wall of fire", false),
        ("Human:Druid", Magic::Priest, "Wall of fire", true),
        ("Human:Druid", Magic::Priest, "Raise dead", false),
        ("Human:Paladin", Magic::Priest, "Cure light wounds", true),
        ("Human:Ranger", Magic::Priest, "Cure light wounds", false),
    ] {
        let character = character(&STANDARD, who, GIFTED, 0);
        let ban = character.spell_ban(character.classes()[0], find(STANDARD.spells(magic), name).unwrap());
        assert_eq!(ban.is_none(), is_open, "{who} {name}");
    }
}

#[test]
fn a_wizards_book_holds_what_intelligence_allows() {
    let mut mage = character(&STANDARD, "Human:Mage", [9; 6], 0);
    let chosen = ["Sleep", "Light", "Jump", "Erase", "Mount", "Alarm", "Armor"]
        .map(|name| choose(&mut mage, name).is_ok());
    assert_eq!(chosen, [true, true, true, true, true, true, false]);
    assert_eq!(Vec::from_iter(mage.spells.iter().map(|chosen| chosen.prepared)), [1, 0, 0, 0, 0, 0]);
}

#[test]
fn a_cleric_of_athas_has_one_element_and_little_of_the_cosmos() {
    let mut cleric = character(&ATHAS, "Human:Cleric", GIFTED, 225_000);
    let names = ["Bless", "Dust devil", "Flame strike", "Air walk", "Spike stones", "Cure serious wounds"];
    assert_eq!(names.map(|name| choose(&mut cleric, name).is_ok()), [true, true, false, true, false, false]);
}

#[test]
fn powers_need_their_level_their_prerequisites_and_a_slot() {
    let mut novice = character(&STANDARD, "Human:Psionicist", [12, 12, 12, 12, 17, 12], 0);
    for (name, refusal) in [
        ("Receptacle", "needs level 2"),
        ("Mindlink", "needs Contact first"),
        ("Contact", ""),
        ("Mindlink", ""),
        ("Ejection", "allows 1 science"),
        ("Catfall", "allows 1 discipline"),
        ("Mind blank", ""),
        ("Thought shield", "allows 1 defense mode"),
    ] {
        let said = novice.learn_power(find(&STANDARD.powers, name).unwrap()).err().unwrap_or_default();
        assert!(said.contains(refusal) && said.is_empty() == refusal.is_empty(), "{name}: {said}");
    }
    assert_eq!(novice.power_score(find(&STANDARD.powers, "Mindlink").unwrap()), Some(17 - 5));
}

//! Names the languages that an NPC has spent slots on.

use crate::pc::Random;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::rules::distinct;
use crate::programs::addchar::terms::same;

const MODERN: &str = "Languages, Modern";
const ANCIENT: &str = "Languages, Ancient";

/// Those that the races of the world speak.
fn of_world<'a>(character: &Character<'a>) -> Vec<&'a str> {
    let setting = character.setting;
    let all =
        setting.races.iter().flat_map(|race| setting.grants.of_race(race).list(|grants| &grants.languages));
    distinct(all.map(String::as_str), same)
}

pub fn learn_languages(character: &mut Character, random: &mut Random) {
    for proficiency in [MODERN, ANCIENT] {
        if character.setting.proficiency(proficiency).is_none_or(|one| character.times_taken(one) == 0) {
            continue;
        }
        let mut choices: Vec<String> = match character.odds().list(|odds| &odds.languages) {
            _ if proficiency == ANCIENT => {
                of_world(character).iter().map(|name| format!("Old {name}")).collect()
            }
            [] => of_world(character).into_iter().map(String::from).collect(),
            usual => usual.to_vec(),
        };
        choices.retain(|name| !character.speaks(name));
        character.learned_languages.extend(random.pick(&choices).cloned());
    }
}

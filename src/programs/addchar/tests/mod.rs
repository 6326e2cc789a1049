//! Tests of the rules, the data and the sheet together. Expected numbers are the rule books'.

mod careers;
mod edits;
mod equipment;
mod files;
mod grants;
mod keys;
mod magic;
mod magic_items;
mod npcs;
mod rolling;
mod training;

use super::data::{self, Data, FILES, Setting, Texts, find};
use super::rules::character::{Character, CharacterSpec, Sex};
use super::terms::Scores;
use crate::pc::Random;
use crate::text::decode;
use std::sync::LazyLock;

const PLAIN: [i32; 6] = [12; 6];
static STANDARD: LazyLock<Setting> = LazyLock::new(|| setting(shipped(), "Std"));
static ATHAS: LazyLock<Setting> = LazyLock::new(|| setting(shipped(), "DS"));

fn shipped_texts() -> Texts {
    FILES.map(|file| decode(data::built_in(file)))
}

fn shipped() -> &'static Data {
    static DATA: LazyLock<Data> = LazyLock::new(|| Data::parse(&shipped_texts()).unwrap());
    &DATA
}

fn setting<'a>(data: &'a Data, world: &str) -> Setting<'a> {
    Setting::new(data, data.world(world).unwrap())
}

/// `who` is a race and its classes, as in `Elf: Fighter/Mage`. The scores are final.
fn character<'a>(setting: &'a Setting<'a>, who: &str, scores: [i32; 6], experience: i64) -> Character<'a> {
    let (race, classes) = who.split_once(':').unwrap();
    let classes: Vec<_> = classes.split('/').map(|name| find(&setting.classes, name).unwrap()).collect();
    let origin = CharacterSpec {
        race: find(&setting.races, race).unwrap(),
        classes: &classes,
        scores: Scores::plain(scores),
        sex: Sex::Female,
        experience: Some(experience),
    };
    Character { name: "Zoë".into(), ..Character::new(setting, &origin, &mut Random::new(1)) }
}

//! Whole characters made without a player.

mod equipment;
mod filter;
mod languages;
mod magic_items;
mod names;
mod party;
mod spells;
mod training;
mod weighted;

pub use equipment::buy_usual_kit;
pub use filter::NpcFilter;
pub use names::name;
pub use party::Party;
pub use spells::{fill_powers, fill_spells};

use super::character::{AGE, Character, CharacterSpec, Sex, threshold};
use super::distinct;
use super::eligibility::Requirements;
use super::roller::Roller;
use crate::pc::Random;
use crate::programs::addchar::data::{Layers, Odds, Setting};
use crate::programs::addchar::terms::{Ability, Alignment, Scores, same, shuffle};
use filter::Candidate;
use std::ops::RangeInclusive;
use weighted::draw;

/// After this many sets of scores that do not qualify, the last set is clamped to the requirements.
const ATTEMPTS: usize = 50;
/// With less, a weapon and a spell book are already a burden.
const LOWEST_STRENGTH: i32 = 6;

impl<'a> Character<'a> {
    /// What NPCODDS.TXT says of its race and classes.
    pub fn odds(&self) -> Layers<'a, Odds> {
        self.setting.odds.of_both(self.race, &self.classes())
    }

    /// The lines at the top of the sheet that its race and classes call for.
    pub fn background_names(&self) -> Vec<&'a str> {
        let details = self.odds().0.into_iter().flat_map(|odds| &odds.details);
        distinct(details.map(|(name, _)| name.as_str()), same)
    }
}

/// Generates characters that match one filter.
pub struct NpcGenerator<'a> {
    setting: &'a Setting<'a>,
    /// Limited to the levels that some candidate can reach.
    levels: Option<RangeInclusive<i32>>,
    candidates: Vec<Candidate<'a>>,
}

/// The least experience with which one of the classes reaches a level.
fn experience_for(Candidate { race, classes, .. }: &Candidate, level: i32) -> Option<i64> {
    let able = classes.iter().filter(|class| race.level_limit(class) >= Some(level));
    Some(able.map(|class| threshold(race, class, level)).min()? * classes.len() as i64)
}

impl<'a> NpcGenerator<'a> {
    pub fn new(setting: &'a Setting<'a>, filter: &NpcFilter) -> Result<Self, String> {
        let candidates = filter.candidates(setting)?;
        let top = candidates.iter().map(Candidate::top_level).max().unwrap_or(1);
        let levels = filter.levels.as_ref().map(|levels| *levels.start()..=top.min(*levels.end()));
        Ok(Self { setting, levels, candidates })
    }

    pub fn make(&self, roller: &Roller, random: &mut Random) -> Character<'a> {
        let level = self.levels.as_ref().map(|levels| random.between(*levels.start(), *levels.end()));
        let able: Vec<&Candidate> =
            self.candidates.iter().filter(|one| Some(one.top_level()) >= level).collect();
        let candidate = draw(&able, |one| one.weight, random).copied().unwrap_or(&self.candidates[0]);
        let Candidate { race, classes, alignments, .. } = candidate;
        let sex = [Sex::Male, Sex::Female][random.below(2)];
        let scores = self.scores(candidate, level.unwrap_or(1), roller, random).adjusted(&race.adjustments);
        let experience = level.and_then(|level| experience_for(candidate, level));
        let mut character =
            Character::new(self.setting, &CharacterSpec { race, classes, scores, sex, experience }, random);
        let odds = character.odds();
        character.name = name(&odds, sex, random);
        let alignment = draw(alignments, |one| odds.factor(|odds| &odds.alignments, one.name()), random);
        character.alignment = alignment.copied().unwrap_or(Alignment::NEUTRAL);
        add_age(&mut character, random);
        for (name, choices) in odds.0.iter().flat_map(|odds| &odds.details) {
            character.set_detail(name, random.pick(choices).cloned().unwrap_or_default());
        }
        training::train(&mut character, random);
        languages::learn_languages(&mut character, random);
        equipment::equip_from_wealth(&mut character, random);
        fill_spells(&mut character, random);
        fill_powers(&mut character, random);
        character
    }

    /// Scores as rolled that meet race and classes, and with which the level is believable.
    fn scores(&self, candidate: &Candidate, level: i32, roller: &Roller, random: &mut Random) -> Scores {
        let Candidate { race, classes, .. } = candidate;
        let requirements = Requirements { race, classes };
        let mut lowest = Ability::ALL.map(|ability| requirements.lowest(ability));
        let mut require = |ability: Ability, score: i32| {
            let rolled = (score - race.adjustments[ability]).min(requirements.highest(ability));
            lowest[ability] = lowest[ability].max(rolled);
        };
        require(Ability::Strength, LOWEST_STRENGTH);
        for class in classes {
            let wanted = self.setting.odds.of_both(race, &[class]).last(|odds| &odds.prime);
            if let (Some(&prime), Some(wanted)) = (class.basics.prime.first(), wanted) {
                require(prime, wanted.at(level));
            }
        }
        let mut scores = Scores::default();
        for _ in 0..ATTEMPTS {
            let (mut allocation, mut order) = (roller.roll(random), Ability::ALL);
            shuffle(&mut order, random);
            allocation.place_rest(requirements.by_importance(order));
            scores = allocation.scores();
            let is_enough = Ability::ALL.into_iter().all(|ability| scores[ability] >= lowest[ability]);
            if is_enough && requirements.rejection(&scores).is_none() {
                return scores;
            }
        }
        Scores::plain(Ability::ALL.map(|one| scores[one].max(lowest[one]).min(requirements.highest(one))))
    }
}

/// Adds the years of study and of the career to the race's starting age.
fn add_age(character: &mut Character, random: &mut Random) {
    let Some(start) = character.detail(AGE).and_then(|age| age.parse::<i64>().ok()) else { return };
    let odds = character.odds();
    let mut years = odds.last(|odds| &odds.study).map_or(0, |study| i64::from(study.roll(random)));
    if let Some(each) = odds.last(|odds| &odds.years_a_level) {
        years += (1..character.highest_level()).map(|_| i64::from(each.roll(random))).sum::<i64>();
    }
    let percent = odds.last(|odds| &odds.aging_percent).map_or(100, |&percent| i64::from(percent));
    character.set_detail(AGE, (start + years.max(0) * percent / 100).to_string());
}

//! Whole characters made without a player.

use super::character::{Character, Origin, Sex, class_names, threshold};
use super::eligibility::Requirements;
use super::roller::Roller;
use crate::error::suggestion;
use crate::pc::Random;
use crate::programs::addchar::data::class::{Arms, Class, common_alignments};
use crate::programs::addchar::data::race::Race;
use crate::programs::addchar::data::weapon::{Handling, Weapon};
use crate::programs::addchar::data::{Record, Setting, find};
use crate::programs::addchar::terms::alignment::Alignment;
use crate::programs::addchar::terms::dice::shuffle;
use crate::programs::addchar::terms::scores::{Ability, Scores};
use crate::programs::addchar::terms::{SKILLS, fold, same};

/// After so many sets of scores that do not qualify, the last is bent to fit.
const ATTEMPTS: usize = 50;
/// Where both are possible, one character in so many has several classes.
const MULTICLASS_ODDS: usize = 4;
#[rustfmt::skip]
const NAME_STARTS: [&str; 24] = [
    "Al", "Bar", "Cor", "Dra", "El", "Fen", "Gar", "Hal", "Is", "Jor", "Kel", "Lor",
    "Mar", "Nar", "Or", "Per", "Quil", "Ros", "Sel", "Tor", "Ul", "Var", "Wyn", "Yor",
];
const NAME_ENDS: [[&str; 10]; 2] = [
    ["dric", "an", "mund", "ek", "ion", "gar", "is", "rin", "vald", "o"],
    ["a", "wen", "ia", "essa", "ith", "ora", "ine", "da", "ys", "ella"],
];

/// What is asked for. Whatever is `None` is left to chance.
#[derive(Default)]
pub struct Wish<'w> {
    pub race: Option<&'w str>,
    /// One class, or several joined by `/`.
    pub class: Option<&'w str>,
    /// That of the highest class.
    pub level: Option<i32>,
}

type Careers<'a> = Vec<Vec<&'a Class>>;

/// Makes characters to one wish.
pub struct Maker<'a> {
    setting: &'a Setting<'a>,
    level: Option<i32>,
    choices: Vec<(&'a Race, Careers<'a>)>,
}

fn missing<T: Record>(setting: &Setting, what: &str, name: &str, known: &[&T]) -> String {
    let names: Vec<&str> = known.iter().map(|record| record.name()).collect();
    let hint = match suggestion(name, names.iter().copied()) {
        hint if hint.is_empty() => format!("; it has {}", names.join(", ")),
        hint => hint,
    };
    format!("{} has no {what} {name:.40}{hint}", setting.world.title)
}

/// `Stout` also names `Stout (Dex)` and `Stout (Con)`.
fn races_named<'a>(setting: &Setting<'a>, name: &str) -> Result<Vec<&'a Race>, String> {
    let mut races = setting.races.clone();
    races.retain(|race| {
        same(race.name(), name) || fold(race.name()).starts_with(&format!("{} (", fold(name)))
    });
    if races.is_empty() { Err(missing(setting, "race", name, &setting.races)) } else { Ok(races) }
}

/// The least experience with which one of the classes reaches a level.
fn experience_for(race: &Race, classes: &[&Class], level: i32) -> Option<i64> {
    let able = classes.iter().filter(|class| race.level_limit(class) >= Some(level));
    Some(able.map(|class| threshold(race, class, level)).min()? * classes.len() as i64)
}

fn is_possible(requirements: Requirements) -> bool {
    Ability::ALL.into_iter().all(|ability| requirements.lowest(ability) <= requirements.highest(ability))
}

impl<'a> Maker<'a> {
    pub fn new(setting: &'a Setting<'a>, wish: &Wish) -> Result<Self, String> {
        let races = wish.race.map_or(Ok(setting.races.clone()), |name| races_named(setting, name))?;
        let class = |name| {
            find(&setting.classes, name).ok_or_else(|| missing(setting, "class", name, &setting.classes))
        };
        let wanted: Vec<&Class> =
            wish.class.iter().flat_map(|names| names.split('/')).map(class).collect::<Result<_, _>>()?;
        let is_wanted = |classes: &[&Class]| {
            let has = |classes: &[&Class], one: &Class| classes.iter().any(|&class| std::ptr::eq(class, one));
            wanted.is_empty()
                || classes.len() == wanted.len() && classes.iter().all(|class| has(&wanted, class))
        };
        let mut choices: Vec<(&Race, Careers)> =
            races.iter().map(|&race| (race, setting.careers(race))).collect();
        for (race, careers) in &mut choices {
            careers.retain(|classes| is_wanted(classes) && is_possible(Requirements { race, classes }));
        }
        let limits = choices
            .iter()
            .flat_map(|(race, careers)| careers.iter().flatten().filter_map(|class| race.level_limit(class)));
        let who = if wish.race.is_some() { races[0].name() } else { "character" };
        let role =
            if wanted.is_empty() { "of any class".into() } else { format!("a {}", class_names(&wanted)) };
        let world = &setting.world.title;
        let top = limits.max().ok_or_else(|| format!("in {world}, no {who} can be {role}"))?;
        if let Some(level) = wish.level.filter(|&level| level > top) {
            return Err(format!("in {world}, no {who} can be {role} at level {level}; the limit is {top}"));
        }
        choices.retain_mut(|(race, careers)| {
            careers.retain(|classes| experience_for(race, classes, wish.level.unwrap_or(1)).is_some());
            !careers.is_empty()
        });
        Ok(Self { setting, level: wish.level, choices })
    }

    pub fn make(&self, roller: &Roller, random: &mut Random) -> Character<'a> {
        let (race, careers) = &self.choices[random.below(self.choices.len())];
        let singles = careers.iter().take_while(|classes| classes.len() == 1).count();
        let (single, multiple) = careers.split_at(singles);
        let is_multiple = single.is_empty() || !multiple.is_empty() && random.below(MULTICLASS_ODDS) == 0;
        let among = if is_multiple { multiple } else { single };
        let classes = &among[random.below(among.len())];
        let sex = [Sex::Male, Sex::Female][random.below(2)];
        let scores =
            qualifying_scores(Requirements { race, classes }, roller, random).adjusted(&race.adjustments);
        let experience = self.level.and_then(|level| experience_for(race, classes, level));
        let mut character =
            Character::new(self.setting, &Origin { race, classes, scores, sex, experience }, random);
        character.name = name(sex, random);
        character.alignment = random.pick(&common_alignments(classes)).copied().unwrap_or(Alignment::NEUTRAL);
        train(&mut character, random);
        character
    }
}

pub fn name(sex: Sex, random: &mut Random) -> String {
    let ends = NAME_ENDS[sex as usize];
    [NAME_STARTS[random.below(NAME_STARTS.len())], ends[random.below(ends.len())]].concat()
}

fn qualifying_scores(requirements: Requirements, roller: &Roller, random: &mut Random) -> Scores {
    let mut scores = Scores::default();
    for _ in 0..ATTEMPTS {
        let (mut allocation, mut order) = (roller.roll(random), Ability::ALL);
        shuffle(&mut order, random);
        allocation.place_rest(requirements.by_importance(order));
        scores = allocation.scores();
        if requirements.objection(&scores).is_none() {
            return scores;
        }
    }
    let raised = requirements.raise(&scores);
    Scores::plain(Ability::ALL.map(|ability| raised[ability].min(requirements.highest(ability))))
}

/// Whether any class with a short list of weapons has this one on it.
fn is_everyday(setting: &Setting, weapon: &Weapon) -> bool {
    let name = fold(weapon.name());
    setting.classes.iter().any(|class| match &class.arms {
        Arms::Listed { names, .. } => names.contains(&name),
        _ => false,
    })
}

/// Spends every slot and point that can be spent.
fn train(character: &mut Character, random: &mut Random) {
    let mut weapons = character.setting.weapons.clone();
    weapons.retain(|weapon| weapon.stats().is_some_and(|stats| stats.damage[0].is_some()));
    shuffle(&mut weapons, random);
    // Without this, most warriors would carry rare polearms. A specialist's first weapon is for melee.
    weapons.sort_by_cached_key(|weapon| !is_everyday(character.setting, weapon));
    let is_melee = |weapon: &&Weapon| weapon.stats().is_some_and(|stats| stats.handling == Handling::Melee);
    if let Some(first) = weapons.iter().position(is_melee) {
        weapons.swap(0, first);
    }
    for weapon in weapons {
        while character.free_weapon_slots() > 0 && character.improve_weapon(weapon, None).is_ok() {}
    }
    let mut proficiencies = character.setting.proficiencies.clone();
    shuffle(&mut proficiencies, random);
    for proficiency in proficiencies {
        if !character.is_foreign(proficiency) {
            // One that is too dear is passed over.
            character.improve_proficiency(proficiency).ok();
        }
    }
    let mut open: Vec<usize> = (0..SKILLS.len()).collect();
    while let Some(&skill) = random.pick(&open) {
        if character.add_skill_points(skill, None).is_err() {
            open.retain(|&other| other != skill);
        }
    }
}

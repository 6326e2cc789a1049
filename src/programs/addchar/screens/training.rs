//! Spending slots and skill points, for a new character and a raised one alike.

use super::help;
use super::list::{CHOSEN, List, Row, count_mark};
use super::preview::Preview;
use super::ui::{ScreenResult, Ui};
use crate::pc::Key;
use crate::programs::addchar::data::weapon::{Stats, Weapon, damage_text};
use crate::programs::addchar::data::{Proficiency, Record};
use crate::programs::addchar::rules::character::{Character, Grade};
use crate::programs::addchar::rules::skills::STEP;
use crate::programs::addchar::rules::{counted, joined, signed};
use crate::programs::addchar::terms::{SKILLS, sort_by_rank};

#[derive(Clone, Copy)]
pub enum TrainingStep {
    Weapons,
    Proficiencies,
    Skills,
}

impl TrainingStep {
    pub const ALL: [Self; 3] = [Self::Weapons, Self::Proficiencies, Self::Skills];

    pub fn is_due(self, character: &Character) -> bool {
        match self {
            Self::Weapons => character.free_weapon_slots() > 0,
            Self::Proficiencies => character.free_proficiency_slots() > 0,
            Self::Skills => character.free_skill_points() >= STEP,
        }
    }

    /// `before` is the character before it gained levels: what it knew then cannot be released.
    pub async fn run<'a>(
        self,
        ui: &mut Ui<'_>,
        character: &mut Character<'a>,
        before: Option<&Character<'a>>,
    ) -> ScreenResult {
        match self {
            Self::Weapons => weapons(ui, character, before).await,
            Self::Proficiencies => proficiencies(ui, character, before).await,
            Self::Skills => skills(ui, character, before).await,
        }
    }
}

fn left(free: i32, all: i32, unit: &str) -> String {
    format!("{free} of {} left{}", counted(all, unit), if free == 0 { ": Esc goes on" } else { "" })
}

fn weapon_row<'a>(character: &Character<'a>, weapon: &'a Weapon) -> Row {
    let (grade, group) = (character.grade(weapon), character.group_with(weapon));
    let slots = |grade| counted(character.weapon_cost(weapon, grade), "slot");
    let row = match weapon.stats() {
        None => {
            let members = joined(character.setting.members(weapon).iter().map(|member| member.name()), ", ");
            Row::new(weapon.name(), &format!("group, {}", slots(Grade::Proficient)), &format!("{members}."))
        }
        Some(stats) => {
            let Stats { size, damage_type, damage, .. } = stats;
            let detail =
                format!("{size} {damage_type:3} {:>2}  {:12}", stats.speed_text(), damage_text(*damage));
            let learning = match (grade, group) {
                (Grade::Specialized, _) => "Specialized.".into(),
                (Grade::Proficient, _) => "Proficient.".into(),
                (_, Some(group)) => format!("Known through the group {}.", group.name()),
                _ if character.masters_all_weapons() => "Known from the start.".into(),
                _ => format!("Proficiency takes {}.", slots(Grade::Proficient)),
            };
            let may_specialize = grade != Grade::Specialized && character.may_specialize();
            let more = if may_specialize {
                format!(" Specializing takes {} in all.", slots(Grade::Specialized))
            } else {
                String::new()
            };
            Row::new(weapon.name(), &detail, &(learning + &more))
        }
    };
    let mark = match grade {
        Grade::Specialized => Some('*'),
        Grade::Proficient => Some(CHOSEN),
        Grade::Unskilled => group.map(|_| '·'),
    };
    Row { mark, ..row.disabled_by(character.weapon_ban(weapon)) }
}

async fn weapons<'a>(
    ui: &mut Ui<'_>,
    character: &mut Character<'a>,
    before: Option<&Character<'a>>,
) -> ScreenResult {
    let mut all = character.setting.weapons.clone();
    sort_by_rank(&mut all, |weapon| (character.weapon_ban(weapon).is_some().into(), String::new()));
    let mut list = List::default();
    loop {
        let rows: Vec<Row> = all.iter().map(|weapon| weapon_row(character, weapon)).collect();
        let mut page = ui.page(&help::WEAPONS, &Preview::of(character).sidebar());
        list.draw(&mut page, ["Weapon", "Size Speed Damage S-M/L"], &rows);
        page.status(&left(character.free_weapon_slots(), character.weapon_slots(), "slot"));
        let key = ui.list_key(page, &mut list).await?;
        let Some(key) = list.navigate(key, &rows) else { continue };
        match (key, all.get(list.index)) {
            (Key::Escape, _) => return Ok(()),
            (Key::Enter, Some(weapon)) => ui.check(character.select_weapon(weapon, before)),
            (Key::Char(' ') | Key::Delete, Some(weapon)) => {
                ui.check(character.release_weapon(weapon, before))
            }
            _ => continue,
        };
    }
}

fn proficiency_row(character: &Character, proficiency: &Proficiency) -> Row {
    let times = character.times_taken(proficiency);
    let check = match proficiency.check.zip(character.check(proficiency)) {
        Some(((ability, modifier), check)) => {
            format!("{} {:>2} {check:3}", ability.short(), signed(modifier))
        }
        None => "-".into(),
    };
    let detail = format!("{}  {check:>10}", character.proficiency_cost(proficiency, times.max(1)));
    let foreign = if character.is_given(proficiency) {
        " It comes free with the race or class."
    } else if character.is_cross_group(proficiency) {
        " None of them is yours, so it costs a slot more."
    } else {
        ""
    };
    let note = format!("Groups: {}.{foreign}", proficiency.groups.join(", "));
    let rejection = character.why_no_slots(proficiency).filter(|_| times == 0);
    Row { mark: count_mark(times), rejection, ..Row::new(proficiency.name(), &detail, &note) }
}

async fn proficiencies<'a>(
    ui: &mut Ui<'_>,
    character: &mut Character<'a>,
    before: Option<&Character<'a>>,
) -> ScreenResult {
    let (all, mut list) = (&character.setting.proficiencies, List::default());
    loop {
        let rows: Vec<Row> = all.iter().map(|proficiency| proficiency_row(character, proficiency)).collect();
        let mut page = ui.page(&help::PROFICIENCIES, &Preview::of(character).sidebar());
        list.draw(&mut page, ["Proficiency", "Slots       Check"], &rows);
        page.status(&left(character.free_proficiency_slots(), character.proficiency_slots(), "slot"));
        let key = ui.list_key(page, &mut list).await?;
        let Some(key) = list.navigate(key, &rows) else { continue };
        match (key, all.get(list.index)) {
            (Key::Escape, _) => return Ok(()),
            (Key::Enter, Some(one)) => ui.check(character.select_proficiency(one, before)),
            (Key::Char(' ') | Key::Delete, Some(one)) => ui.check(character.release_proficiency(one, before)),
            _ => continue,
        };
    }
}

fn skill_row(character: &Character, skill: usize, source: Option<usize>) -> Row {
    const PERCENT_PER_CELL: i32 = 10;
    let (base, score) = (character.skill_base(skill).unwrap_or(0), character.skill(skill, 0).unwrap_or(0));
    let gauge: String = (0..100 / PERCENT_PER_CELL)
        .map(|cell| if score > cell * PERCENT_PER_CELL { '■' } else { '·' })
        .collect();
    let detail = format!("{base:3} {:4} {score:5}% {gauge}", character.training.skill_points[skill]);
    let note = match source {
        Some(source) => format!("Select the skill that is to get {STEP} points from {}.", SKILLS[source]),
        None if character.free_skill_points() >= STEP => format!("Return adds {STEP} points."),
        None => format!("All points are distributed. To move {STEP}, select the skill to take them from."),
    };
    Row { mark: (source == Some(skill)).then_some('►'), ..Row::new(SKILLS[skill], &detail, &note) }
}

async fn skills<'a>(
    ui: &mut Ui<'_>,
    character: &mut Character<'a>,
    before: Option<&Character<'a>>,
) -> ScreenResult {
    let all: Vec<usize> = (0..SKILLS.len()).filter(|&skill| character.skill_base(skill).is_some()).collect();
    let (mut list, mut source) = (List::default(), None);
    loop {
        let rows: Vec<Row> = all.iter().map(|&skill| skill_row(character, skill, source)).collect();
        let mut page = ui.page(&help::SKILLS, &Preview::of(character).sidebar());
        list.draw(&mut page, ["Skill", "Base Added Score           "], &rows);
        page.status(&left(character.free_skill_points(), character.skill_points(), "point"));
        let key = ui.list_key(page, &mut list).await?;
        let Some(key) = list.navigate(key, &rows) else { continue };
        match (key, all.get(list.index), source) {
            (Key::Escape, _, None) => return Ok(()),
            (Key::Escape, ..) => source = None,
            (Key::Enter, Some(&skill), Some(from)) => {
                let mut moved = character.clone();
                let taken = moved.take_skill_points(from, before);
                if ui.check(taken.and_then(|()| moved.add_skill_points(skill, before))) {
                    *character = moved;
                    source = None;
                }
            }
            (Key::Enter, Some(&skill), None) if character.free_skill_points() < STEP => {
                source = ui.check(character.clone().take_skill_points(skill, before)).then_some(skill);
            }
            (Key::Enter, Some(&skill), None) => _ = ui.check(character.add_skill_points(skill, before)),
            (Key::Char(' ') | Key::Delete, Some(&skill), None) => {
                _ = ui.check(character.take_skill_points(skill, before))
            }
            _ => {}
        }
    }
}

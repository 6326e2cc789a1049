//! The character sheet, which is also the save file.

mod read;
mod write;

pub use read::{Saved, is_sheet};
pub use write::{spell_slots, write};

const TITLE: &str = "ADDCHAR character sheet, format";
const FORMAT: i32 = 1;
/// The title and the rule below it.
pub const TITLE_LINES: usize = 2;

const NAME: &str = "Name";
const WORLD: &str = "World";
const RACE: &str = "Race";
const CLASS: &str = "Class";
const LEVEL: &str = "Level";
const EXPERIENCE: &str = "Experience";
const ALIGNMENT: &str = "Alignment";

const ATTRIBUTES: &str = "Attributes";
const HIT_DICE: &str = "Hit dice rolled";
const WEAPONS: &str = "Weapon proficiencies";
const PROFICIENCIES: &str = "Non-weapon proficiencies";
const SKILLS: &str = "Thieving skills";
const NOTES: &str = "Notes";

/// Sections that are worked out afresh, and never read.
const ADJUSTMENTS: &str = "Adjustments";
const COMBAT: &str = "Combat";
const SAVES: &str = "Saving throws";
const SPELLS: &str = "Spells";
const PSIONICS: &str = "Psionics";
const ADVANCEMENT: &str = "Advancement";

const SPECIALIZED: &str = "specialized";
const POINTS: &str = "points";

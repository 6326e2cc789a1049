//! The character sheet, which is also the save file.

mod edits;
mod hit_points;
mod inventory;
mod layout;
mod read;
mod remarks;
mod warning;
mod write;

pub use inventory::power_figures;
pub use layout::wrap_list;
pub use read::{ParsedSheet, is_sheet};
pub use warning::Warning;
pub use write::{adjustments, write};

const TITLE: &str = "ADDCHAR character sheet, format";
/// Format 1 had no equipment, chosen spells, powers or abilities. Format 2 had no total of the hit dice.
const FORMAT: i32 = 3;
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
const EQUIPMENT: &str = "Equipment";
const CHOSEN_SPELLS: &str = "Spells chosen";
const POWERS: &str = "Psionic powers";
const NOTES: &str = "Notes";

/// Sections that are derived.
const ADJUSTMENTS: &str = "Adjustments";
const COMBAT: &str = "Combat";
const SAVES: &str = "Saving throws";
const SPELLS: &str = "Spells";
const PSIONICS: &str = "Psionics";
const ABILITIES: &str = "Abilities";
const ADVANCEMENT: &str = "Advancement";

const SPECIALIZED: &str = "specialized";
const HIT_POINTS: &str = "Hit points";
const TOTAL: &str = "In all";
const ENCUMBRANCE: &str = "Encumbrance";
const LANGUAGES: &str = "Languages";
const THROWN: &str = "When thrown";
const FOR_WEAPON: &str = "these are for the";
const POINT_BLANK: &str = "+2 to hit at point-blank range";
const POINTS: &str = "points";

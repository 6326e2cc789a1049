//! The names of the data files.

pub const WORLDS: &str = "WORLDS.TXT";
pub const METHODS: &str = "METHODS.TXT";
pub const RACES: &str = "RACES.TXT";
pub const CLASSES: &str = "CLASSES.TXT";
pub const PROFICIENCIES: &str = "NONWPROF.TXT";
pub const WEAPONS: &str = "WEAPONS.TXT";
pub const GRANTS: &str = "GRANTS.TXT";
pub const GEAR: &str = "GEARLIST.TXT";
pub const WIZARD_SPELLS: &str = "WIZSPELL.TXT";
pub const PRIEST_SPELLS: &str = "PRISPELL.TXT";
pub const POWERS: &str = "PSIPOWER.TXT";
pub const ODDS: &str = "NPCODDS.TXT";

/// Names that have no records of their own, but are defined by being used.
pub const SETS: &str = "the sets of CLASSES.TXT";
pub const SCHOOLS: &str = "the schools of WIZSPELL.TXT";
pub const SPHERES: &str = "the spheres of PRISPELL.TXT";

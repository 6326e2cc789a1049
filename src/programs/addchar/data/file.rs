//! The names of the data files.

pub const WORLDS: &str = "WORLDS.TXT";
pub const METHODS: &str = "METHODS.TXT";
pub const RACES: &str = "RACES.TXT";
pub const CLASSES: &str = "CLASSES.TXT";
pub const PROFICIENCIES: &str = "NONWPROF.TXT";
pub const WEAPONS: &str = "WEAPONS.TXT";

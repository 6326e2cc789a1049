//! The game's terms, in which both the data files and the rules are written.

pub mod alignment;
pub mod dice;
pub mod method;
pub mod scores;

pub const TOP_LEVEL: i32 = 20;
pub const MOST_EXPERIENCE: i64 = 999_999_999;
#[rustfmt::skip]
pub const SKILLS: [&str; 8] = [
    "Pick pockets", "Open locks", "Find/remove traps", "Move silently",
    "Hide in shadows", "Detect noise", "Climb walls", "Read languages",
];

/// A name as it is compared: in lower case, with single spaces.
pub fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

pub fn same(one: &str, other: &str) -> bool {
    fold(one) == fold(other)
}

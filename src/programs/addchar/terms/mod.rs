//! The game's terms, in which both the data files and the rules are written.

pub mod alignment;
pub mod amount;
pub mod dice;
pub mod method;
pub mod scores;

pub const TOP_LEVEL: i32 = 20;
pub const MOST_EXPERIENCE: i64 = 999_999_999;
/// How many of one thing a character can have.
pub const MOST_OF_A_KIND: i32 = 9_999;
#[rustfmt::skip]
pub const SKILLS: [&str; 8] = [
    "Pick pockets", "Open locks", "Find/remove traps", "Move silently",
    "Hide in shadows", "Detect noise", "Climb walls", "Read languages",
];

/// A name as it is compared: in lower case, with single spaces.
pub fn fold(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len());
    for word in name.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced.to_lowercase()
}

/// A name folded and without its commas, as it can stand in a list.
pub fn bare(name: &str) -> String {
    let mut bare = fold(name);
    bare.retain(|glyph| glyph != ',');
    bare
}

pub fn same(one: &str, other: &str) -> bool {
    fold(one) == fold(other)
}

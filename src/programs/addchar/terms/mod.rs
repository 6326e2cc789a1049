//! The game's terms, in which both the data files and the rules are written.

mod alignment;
mod amount;
mod dice;
pub mod method;
mod scores;

pub use alignment::Alignment;
pub use amount::Amount;
pub use dice::{Dice, shuffle};
pub use method::{Id, Method, VARIABLES};
pub use scores::{Ability, EXCEPTIONAL, HIGHEST_SCORE, LOWEST_SCORE, Scores};

pub const MAX_LEVEL: i32 = 20;
pub const MAX_EXPERIENCE: i64 = 999_999_999;
/// How many of one thing a character can have.
pub const MAX_ITEM_COUNT: i32 = 9_999;
/// The largest magical bonus, and the largest curse.
pub const MAX_PLUS: i32 = 9;
#[rustfmt::skip]
pub const SKILLS: [&str; 8] = [
    "Pick pockets", "Open locks", "Find/remove traps", "Move silently",
    "Hide in shadows", "Detect noise", "Climb walls", "Read languages",
];

/// Whether it is ASCII with single spaces between its words, as nearly all names are.
fn is_plain(name: &str) -> bool {
    let mut before = b' ';
    for &byte in name.as_bytes() {
        if !matches!((before, byte), (_, b'!'..=b'~') | (b'!'..=b'~', b' ')) {
            return false;
        }
        before = byte;
    }
    before != b' '
}

/// With one space between its words, and none around them.
pub fn single_spaced(text: &str) -> String {
    if is_plain(text) { text.into() } else { text.split_whitespace().collect::<Vec<_>>().join(" ") }
}

/// A name as it is compared: in lower case, with single spaces.
pub fn fold(name: &str) -> String {
    if is_plain(name) { name.to_ascii_lowercase() } else { single_spaced(name).to_lowercase() }
}

/// A name folded and without commas, so that it matches an entry of a comma-separated list.
pub fn lookup_key(name: &str) -> String {
    if name.contains(',') { fold(&name.replace(',', "")) } else { fold(name) }
}

pub fn same(one: &str, other: &str) -> bool {
    if is_plain(one) && is_plain(other) { one.eq_ignore_ascii_case(other) } else { fold(one) == fold(other) }
}

/// A stable sort by a number and then a text. All callers share one instance of the standard sort, which is large.
pub fn sort_by_rank<T: Copy>(items: &mut [T], key: impl Fn(T) -> (i32, String)) {
    let mut keyed = Vec::new();
    for &item in &*items {
        keyed.push((key(item), keyed.len()));
    }
    keyed.sort_unstable();
    let unsorted = items.to_vec();
    for (position, (_, index)) in keyed.into_iter().enumerate() {
        items[position] = unsorted[index];
    }
}

//! The game's rules, as plain data and functions.

pub mod allocation;
pub mod armor;
pub mod character;
pub mod combat;
pub mod eligibility;
pub mod encounter;
pub mod encumbrance;
pub mod equipment;
pub mod grants;
pub mod magic;
pub mod npc;
mod pool;
pub mod possession;
pub mod psionics;
pub mod roller;
pub mod skills;
pub mod tables;
pub mod training;

use super::terms::MAX_EXPERIENCE;

/// A modifier as the books print it: `+1`, `0`, `-2`.
pub fn signed(number: i32) -> String {
    if number == 0 { "0".into() } else { format!("{number:+}") }
}

/// `1 slot`, `2 slots`.
pub fn counted(count: i32, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    // A plain loop compiles to much less code for each of the many callers than `collect` does.
    let mut parts = Vec::new();
    for item in items {
        parts.push(item.to_string());
    }
    parts.join(separator)
}

/// The items in their order, without those that are the same as an earlier one.
pub fn distinct<T: Copy>(items: impl IntoIterator<Item = T>, is_same: fn(T, T) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.iter().any(|&earlier| is_same(earlier, item)) {
            kept.push(item);
        }
    }
    kept
}

/// A whole number, which may have its thousands set off: `12500`, `12,500`, `12.500`, `12 500`.
pub fn parse_experience(text: &str) -> Option<i64> {
    let groups: Vec<&str> = text.trim().split([',', '.', ' ']).collect();
    let is_grouped_right = groups.iter().skip(1).all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|number| is_grouped_right && (0..=MAX_EXPERIENCE).contains(number))
}

/// `Torch`, `Torch x3`.
pub fn with_count(name: &str, count: i32) -> String {
    if count > 1 { format!("{name} x{count}") } else { name.into() }
}

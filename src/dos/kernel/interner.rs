//! Interning: small numbers for values that do not fit in an FCB or a search record.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// At this size the table is cleared, which invalidates any search that is still unfinished.
const MAX_ENTRIES: usize = 1 << 17;

#[derive(Clone, Serialize, Deserialize)]
pub struct Interner<T: Ord> {
    things: Vec<T>,
    numbers: BTreeMap<T, u32>,
}

impl<T: Ord> Default for Interner<T> {
    fn default() -> Self {
        Self { things: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<T: Ord + Clone> Interner<T> {
    /// Never returns 0, so that a zeroed field is invalid.
    pub fn number(&mut self, value: &T) -> u32 {
        if let Some(&number) = self.numbers.get(value) {
            return number;
        }
        if self.things.len() == MAX_ENTRIES {
            *self = Self::default();
        }
        self.things.push(value.clone());
        self.numbers.insert(value.clone(), self.things.len() as u32);
        self.things.len() as u32
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.things.get(number.checked_sub(1)? as usize)
    }
}

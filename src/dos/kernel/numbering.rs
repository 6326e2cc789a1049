//! Small numbers for things that do not fit where a program keeps DOS's notes.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Then the numbers begin again, and a search that was left unfinished so long ago goes astray.
const MOST: usize = 1 << 17;

#[derive(Clone, Serialize, Deserialize)]
pub struct Numbering<T: Ord> {
    things: Vec<T>,
    numbers: BTreeMap<T, u32>,
}

impl<T: Ord> Default for Numbering<T> {
    fn default() -> Self {
        Self { things: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<T: Ord + Clone> Numbering<T> {
    /// Never 0, so that a blank note names nothing.
    pub fn number(&mut self, thing: &T) -> u32 {
        if let Some(&number) = self.numbers.get(thing) {
            return number;
        }
        if self.things.len() == MOST {
            *self = Self::default();
        }
        self.things.push(thing.clone());
        self.numbers.insert(thing.clone(), self.things.len() as u32);
        self.things.len() as u32
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.things.get(number.checked_sub(1)? as usize)
    }
}

//! Numbers for the instructions' functions that a dispatcher lists.

use crate::hardware::cpu::step::UNCOMMON;
use std::any::{Any, TypeId};
use std::collections::BTreeMap;

/// Each instance of a generic function has a type of its own.
#[derive(Default)]
pub struct Ranks(BTreeMap<TypeId, u8>);

impl Ranks {
    /// The rank of a function, which is the next one if it has none yet.
    #[inline(never)]
    pub fn add(&mut self, instruction: &dyn Any) -> u8 {
        let next = self.0.len() as u8;
        assert!(next < UNCOMMON);
        *self.0.entry(instruction.type_id()).or_insert(next)
    }

    /// The rank of a function, or [`UNCOMMON`].
    pub fn get(&self, instruction: &dyn Any) -> u8 {
        self.0.get(&instruction.type_id()).copied().unwrap_or(UNCOMMON)
    }
}

//! A fixed number of bytes on the heap, which can be serialised.

use serde::{Deserialize, Serialize};
use std::ops::{Deref, DerefMut};

/// The compiler knows its length, so an index that is known to be smaller needs no check.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Block<const SIZE: usize>(Box<[u8; SIZE]>);

impl<const SIZE: usize> Default for Block<SIZE> {
    /// Zeros. The host provides the pages of a large block only once they are touched.
    fn default() -> Self {
        Self::try_from(vec![0; SIZE]).expect("the length is the block's own")
    }
}

impl<const SIZE: usize> TryFrom<Vec<u8>> for Block<SIZE> {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        bytes.try_into().map(Self).map_err(|_| "a block of memory has the wrong length")
    }
}

impl<const SIZE: usize> From<Block<SIZE>> for Vec<u8> {
    fn from(block: Block<SIZE>) -> Self {
        (block.0 as Box<[u8]>).into()
    }
}

impl<const SIZE: usize> Deref for Block<SIZE> {
    type Target = [u8; SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const SIZE: usize> DerefMut for Block<SIZE> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

//! A fixed number of bytes on the heap, which can be serialised.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Deref, DerefMut};

/// The compiler knows its length, so an index that is known to be smaller needs no check.
#[derive(Clone)]
pub struct Block<const SIZE: usize>(Box<[u8; SIZE]>);

impl<const SIZE: usize> Default for Block<SIZE> {
    /// Zeros. The host provides the pages of a large block only once they are touched.
    fn default() -> Self {
        Self(vec![0; SIZE].try_into().expect("the vector has SIZE bytes"))
    }
}

impl<const SIZE: usize> Serialize for Block<SIZE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self[..])
    }
}

impl<'de, const SIZE: usize> Deserialize<'de> for Block<SIZE> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes: Vec<u8> = serde_bytes::deserialize(deserializer)?;
        let wrong_length = |_| serde::de::Error::custom("a block of memory has the wrong length");
        bytes.try_into().map(Self).map_err(wrong_length)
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

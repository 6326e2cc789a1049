//! Serialised values that share their equal parts, so that each costs only what sets it apart.

use super::format::write_cbor;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::rc::Rc;
use twox_hash::XxHash3_128;

const CHUNK_SIZE: usize = 4_096;
/// The bookkeeping of the allocator and the map, for each chunk.
const CHUNK_OVERHEAD: usize = 112;

struct Chunk {
    hash: u128,
    compressed: Box<[u8]>,
}

/// A value in a [`ChunkStore`].
pub struct Stored(Box<[Rc<Chunk>]>);

impl Stored {
    pub fn cbor(&self) -> Option<Vec<u8>> {
        let mut cbor = Vec::with_capacity(self.0.len() * CHUNK_SIZE);
        for chunk in &self.0 {
            cbor.extend(lz4_flex::decompress(&chunk.compressed, CHUNK_SIZE).ok()?);
        }
        Some(cbor)
    }
}

#[derive(Default)]
pub struct ChunkStore {
    chunks: BTreeMap<u128, Rc<Chunk>>,
    /// The host memory in use.
    pub bytes: usize,
}

impl ChunkStore {
    pub fn add(&mut self, value: &impl Serialize) -> Stored {
        let mut chunker = Chunker { store: self, small_fields: Vec::new(), chunks: Vec::new() };
        write_cbor(value, &mut chunker);
        chunker.add_small_fields();
        let chunks = chunker.chunks.into_boxed_slice();
        self.bytes += size_of_val(&*chunks);
        Stored(chunks)
    }

    pub fn remove(&mut self, Stored(chunks): Stored) {
        self.bytes -= size_of_val(&*chunks);
        for chunk in chunks {
            let is_held_elsewhere = Rc::strong_count(&chunk) > 2;
            if !is_held_elsewhere {
                self.bytes -= chunk.compressed.len() + CHUNK_OVERHEAD;
                self.chunks.remove(&chunk.hash);
            }
        }
    }
}

/// Splits serialised bytes into chunks. Memory and each file arrive in one large write, which starts a new
/// chunk. Their chunks therefore stay aligned, even if the small fields between them change in length.
struct Chunker<'a> {
    store: &'a mut ChunkStore,
    small_fields: Vec<u8>,
    chunks: Vec<Rc<Chunk>>,
}

impl Chunker<'_> {
    fn add(&mut self, bytes: &[u8]) {
        for bytes in bytes.chunks(CHUNK_SIZE) {
            let hash = XxHash3_128::oneshot(bytes);
            let chunk = self.store.chunks.entry(hash).or_insert_with(|| {
                // A copy, since the compressor's buffer is as large as its input.
                let compressed = Box::from(&lz4_flex::compress(bytes)[..]);
                let chunk = Chunk { hash, compressed };
                self.store.bytes += chunk.compressed.len() + CHUNK_OVERHEAD;
                Rc::new(chunk)
            });
            self.chunks.push(chunk.clone());
        }
    }

    fn add_small_fields(&mut self) {
        let bytes = std::mem::take(&mut self.small_fields);
        self.add(&bytes);
    }
}

impl Write for Chunker<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() < CHUNK_SIZE {
            self.small_fields.extend(bytes);
        } else {
            self.add_small_fields();
            self.add(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Crunching and squashing: the two kinds of LZW in .ARC files.

use std::ops::Range;

const NARROWEST: usize = 9;
const CLEAR: usize = 256;
/// The older kind has codes of 12 bits, which are places in a hash table.
const TABLE_SIZE: usize = 4096;
const NO_PREFIX: u16 = 0xFFFF;

/// A string of the table is a single byte, or a part of the output.
#[derive(Clone)]
enum Phrase {
    Byte(u8),
    Earlier(Range<usize>),
}

#[derive(Default)]
struct Output {
    bytes: Vec<u8>,
    /// Where the last code's string is.
    last: Option<Range<usize>>,
}

impl Output {
    /// The last string and the first byte of the next, which is about to be written.
    fn next_phrase(&self) -> Option<Phrase> {
        self.last.as_ref().map(|last| Phrase::Earlier(last.start..last.end + 1))
    }

    /// Returns the first byte. A phrase's last byte may be the first that it writes.
    fn write(&mut self, phrase: Phrase, limit: usize) -> Option<u8> {
        let start = self.bytes.len();
        match phrase {
            Phrase::Byte(byte) => self.bytes.push(byte),
            Phrase::Earlier(range) => {
                self.bytes.extend_from_within(range.start..range.end - 1);
                self.bytes.push(self.bytes[range.end - 1]);
            }
        }
        self.last = Some(start..self.bytes.len());
        (self.bytes.len() <= limit).then(|| self.bytes[start])
    }
}

/// The kind that Unix's compress has. Codes come in groups of eight, and a change of width skips the rest of one.
pub fn decode(mut packed: &[u8], widest: usize, limit: usize) -> Option<Vec<u8>> {
    (NARROWEST..=16).contains(&widest).then_some(())?;
    let (mut output, mut phrases, mut width) = (Output::default(), Vec::new(), NARROWEST);
    while !packed.is_empty() {
        let group = packed.split_off(..width.min(packed.len()))?;
        let mut padded = [0; 16];
        padded[..group.len()].copy_from_slice(group);
        let bits = u128::from_le_bytes(padded);
        for index in 0..group.len() * 8 / width {
            let code = (bits >> (index * width)) as usize & ((1 << width) - 1);
            if code == CLEAR {
                phrases.clear();
                (output.last, width) = (None, NARROWEST);
                break;
            }
            if CLEAR + 1 + phrases.len() < 1 << widest {
                phrases.extend(output.next_phrase());
            }
            let phrase = match u8::try_from(code) {
                Ok(byte) => Phrase::Byte(byte),
                Err(_) => phrases.get(code - CLEAR - 1)?.clone(),
            };
            output.write(phrase, limit)?;
            if CLEAR + 1 + phrases.len() >= 1 << width && width < widest {
                width += 1;
                break;
            }
        }
    }
    Some(output.bytes)
}

pub fn square_hash(sum: u16) -> usize {
    (u32::from(sum | 0x800).pow(2) >> 6) as usize % TABLE_SIZE
}

pub fn product_hash(sum: u16) -> usize {
    usize::from(sum) * 15_073 % TABLE_SIZE
}

struct HashTable {
    hash: fn(u16) -> usize,
    phrases: Vec<Option<Phrase>>,
    /// The next place in a chain of collisions, or 0.
    next: Vec<usize>,
    count: usize,
}

impl HashTable {
    fn add(&mut self, prefix: u16, byte: u8, phrase: Phrase) {
        if self.count == TABLE_SIZE {
            return;
        }
        let mut place = (self.hash)(prefix.wrapping_add(byte.into()));
        if self.phrases[place].is_some() {
            while self.next[place] != 0 {
                place = self.next[place];
            }
            let mut free = (place + 101) % TABLE_SIZE;
            while self.phrases[free].is_some() {
                free = (free + 1) % TABLE_SIZE;
            }
            self.next[place] = free;
            place = free;
        }
        self.phrases[place] = Some(phrase);
        self.count += 1;
    }
}

/// The kind of ARC 4, with two codes in three bytes.
pub fn decode_hashed(packed: &[u8], hash: fn(u16) -> usize, limit: usize) -> Option<Vec<u8>> {
    let mut table = HashTable { hash, phrases: vec![None; TABLE_SIZE], next: vec![0; TABLE_SIZE], count: 0 };
    for byte in 0..=u8::MAX {
        table.add(NO_PREFIX, byte, Phrase::Byte(byte));
    }
    let (mut output, mut prefix) = (Output::default(), NO_PREFIX);
    for index in 0..packed.len() * 2 / 3 {
        let pair = u16::from_be_bytes(*packed[index * 3 / 2..].first_chunk()?);
        let code = if index % 2 == 0 { pair >> 4 } else { pair & 0xFFF };
        let added = output.next_phrase();
        let first = output.write(table.phrases[usize::from(code)].clone().or(added.clone())?, limit)?;
        if let Some(added) = added {
            table.add(prefix, first, added);
        }
        prefix = code;
    }
    Some(output.bytes)
}

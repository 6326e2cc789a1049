//! PHost's build queue, in AUXDATA.HST.

use super::records::{PLANETS, WORD};
use byteorder::{ByteOrder, LittleEndian};
use std::ops::Range;

pub const HEADER_SIZE: usize = 38;
pub const ENTRY_SIZE: usize = 26;
/// In version 4 each block begins with its type and its size.
pub const QUEUE_BLOCK: u16 = 4;
const BLOCK_HEADER_SIZE: usize = 2 * WORD;
const VERSION_3_QUEUE: Range<usize> = 1_879..1_879 + PLANETS * ENTRY_SIZE;
const VERSION_3_SIZE: usize = 16_935;

/// Where the file has its queue, if it has one in a layout that is known. An error says what is damaged.
pub fn find(file: &[u8]) -> Result<Option<Range<usize>>, String> {
    let too_short = |least: usize| format!("{} bytes is too short; expected at least {least}", file.len());
    let place = match file {
        _ if file.len() < HEADER_SIZE => return Err(too_short(HEADER_SIZE)),
        [3, ..] if file.len() < VERSION_3_SIZE => return Err(too_short(VERSION_3_SIZE)),
        [3, ..] => Some(VERSION_3_QUEUE),
        [4, ..] => find_block(file).map_err(too_short)?,
        _ => None,
    };
    let queue = &file[place.clone().unwrap_or_default()];
    if !queue.len().is_multiple_of(ENTRY_SIZE) || bases(queue).any(|base| base > PLANETS) {
        return Err("its build queue is damaged".into());
    }
    Ok(place)
}

/// Walks every block. An error is the size that the file would need.
fn find_block(file: &[u8]) -> Result<Option<Range<usize>>, usize> {
    let (mut at, mut found) = (HEADER_SIZE, None);
    while at < file.len() {
        let start = at + BLOCK_HEADER_SIZE;
        let header = file.get(at..start).ok_or(start)?;
        at = start + usize::from(LittleEndian::read_u16(&header[WORD..]));
        if LittleEndian::read_u16(header) == QUEUE_BLOCK {
            found = found.or(Some(start..at));
        }
    }
    if at > file.len() { Err(at) } else { Ok(found) }
}

/// The bases that wait, in order. A base of 0 ends the list, and what follows is left over from earlier.
fn bases(queue: &[u8]) -> impl Iterator<Item = usize> {
    let ids = queue.chunks_exact(ENTRY_SIZE).map(|entry| usize::from(LittleEndian::read_u16(entry)));
    ids.take_while(|&base| base != 0)
}

/// Takes a base's order out and closes the gap, which would otherwise end the list.
pub fn remove(queue: &mut [u8], base: usize) {
    let waiting = bases(queue).zip(queue.chunks_exact(ENTRY_SIZE));
    let mut kept: Vec<u8> =
        waiting.filter(|&(id, _)| id != base).flat_map(|(_, entry)| entry).copied().collect();
    kept.resize(bases(queue).count() * ENTRY_SIZE, 0);
    queue[..kept.len()].copy_from_slice(&kept);
}

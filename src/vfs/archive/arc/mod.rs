//! The .ARC files of SEA's ARC and of PKARC: a header before each file, and no directory.

mod huffman;
mod lzw;

use super::{Member, Packing, damaged, invalid_data};
use crate::cp437;
use crate::vfs::{Kind, Stamp};
use byteorder::{ByteOrder, LittleEndian};
use std::io;
use std::ops::Range;

const MARK: u8 = 0x1A;
const HEADER_SIZE: usize = 29;

// The methods.
const END: u8 = 0;
/// Its header lacks the unpacked size.
const OLD_STORED: u8 = 1;
const STORED: u8 = 2;
const PACKED: u8 = 3;
const SQUEEZED: u8 = 4;
const HASHED_WITHOUT_RUNS: u8 = 5;
const HASHED: u8 = 6;
const FAST_HASHED: u8 = 7;
const CRUNCHED: u8 = 8;
const SQUASHED: u8 = 9;
/// Comments, and other notes of ARC 6.
const NOTES: Range<u8> = 20..30;

const RUN: u8 = 0x90;

#[derive(Clone)]
pub struct Packed {
    method: u8,
    range: Range<usize>,
    crc: u16,
}

pub fn members(archive: &[u8]) -> io::Result<Vec<Member>> {
    let (mut members, mut at) = (Vec::new(), 0);
    while members.len() <= super::MAX_NAMES {
        let method = match archive[at..] {
            [MARK, END, ..] => break,
            [MARK, method, ..] => method,
            _ if at == 0 => return Err(invalid_data("not an .ARC file, or a damaged one")),
            _ => return Err(damaged(())),
        };
        let start = at + HEADER_SIZE - if method == OLD_STORED { 4 } else { 0 };
        let header = archive.get(at..start).ok_or_else(|| damaged(()))?;
        let packed_size = LittleEndian::read_u32(&header[15..]);
        at = start.saturating_add(packed_size as usize);
        archive.get(start..at).ok_or_else(|| damaged(()))?;
        let name = cp437::decode(header[2..15].split(|&byte| byte == 0).next().unwrap_or_default());
        if NOTES.contains(&method) {
            continue;
        }
        if method > SQUASHED {
            return Err(invalid_data(format!("{name:?} uses an unsupported compression method")));
        }
        let [date, time, crc] = [19, 21, 23].map(|offset| LittleEndian::read_u16(&header[offset..]));
        let size = if method == OLD_STORED { packed_size } else { LittleEndian::read_u32(&header[25..]) };
        let (kind, packing) = (Kind::File { size: size.into() }, Packed { method, range: start..at, crc });
        let checksum = size << 16 | u32::from(crc);
        members.extend(Member::named(&name, kind, Stamp { date, time }, checksum, Packing::Arc(packing))?);
    }
    Ok(members)
}

/// Returns `None` if the file is damaged.
pub fn unpack(archive: &[u8], file: &Packed, size: usize) -> Option<Vec<u8>> {
    let packed = archive.get(file.range.clone())?;
    // To escape the byte that marks a run takes two bytes.
    let limit = 2 * size;
    let bytes = match file.method {
        OLD_STORED | STORED => packed.into(),
        PACKED => expand_runs(packed, size)?,
        SQUEEZED => expand_runs(&huffman::unsqueeze(packed, limit)?, size)?,
        HASHED_WITHOUT_RUNS => lzw::decode_hashed(packed, lzw::square_hash, size)?,
        HASHED => expand_runs(&lzw::decode_hashed(packed, lzw::square_hash, limit)?, size)?,
        FAST_HASHED => expand_runs(&lzw::decode_hashed(packed, lzw::product_hash, limit)?, size)?,
        CRUNCHED => {
            let (&widest, codes) = packed.split_first()?;
            expand_runs(&lzw::decode(codes, widest.into(), limit)?, size)?
        }
        _ => lzw::decode(packed, 13, size)?,
    };
    let mut crc = delharc::crc::Crc16::default();
    crc.digest(&bytes);
    (crc.sum16() == file.crc).then_some(bytes)
}

/// After the mark comes the length of a run of the byte before it, or 0 for the mark itself.
fn expand_runs(packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let (mut bytes, mut input, mut last) = (Vec::new(), packed.iter(), 0);
    while let Some(&byte) = input.next() {
        if byte != RUN {
            last = byte;
            bytes.push(byte);
        } else if let count @ 1.. = usize::from(*input.next()?) {
            bytes.resize(bytes.len() + count - 1, last);
        } else {
            bytes.push(RUN);
        }
        if bytes.len() > limit {
            return None;
        }
    }
    Some(bytes)
}

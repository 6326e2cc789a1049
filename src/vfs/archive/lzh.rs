//! The .LZH files of LHarc and LHA.

use super::{Member, Packing, damaged, invalid_data};
use crate::bios::DateTime;
use crate::cp437;
use crate::vfs::{Kind, Stamp};
use delharc::decode::DecoderAny;
use delharc::{LhaDecodeReader, LhaHeader, Read};
use std::io;

const SECONDS_PER_DAY: u32 = 86_400;
const DAYS_FROM_1970_TO_1980: u32 = 3_652;

/// The crate gives a byte beyond ASCII as `%` and two digits.
fn name_of(header: &LhaHeader) -> String {
    let path = header.parse_pathname_to_str();
    let mut pieces = path.split('%');
    let mut name = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte @ 0x80..) => name += &format!("{}{}", cp437::to_char(byte), &piece[2..]),
            _ => name += &format!("%{piece}"),
        }
    }
    name
}

/// From level 2 on, a header has Unix's time in place of DOS's.
fn stamp_of(header: &LhaHeader) -> Stamp {
    let time = header.last_modified;
    if header.level < 2 {
        return Stamp { date: (time >> 16) as u16, time: time as u16 };
    }
    let days = (time / SECONDS_PER_DAY).saturating_sub(DAYS_FROM_1970_TO_1980);
    DateTime::from_counts(days as u16, time % SECONDS_PER_DAY).into()
}

pub fn members(archive: &[u8]) -> io::Result<Vec<Member>> {
    let (mut members, mut rest) = (Vec::new(), archive);
    while members.len() <= super::MAX_NAMES {
        let at = archive.len() - rest.len();
        let header = match LhaHeader::read(&mut rest) {
            Ok(Some(header)) => header,
            _ if at == 0 => return Err(invalid_data("not an .LZH file, or a damaged one")),
            Ok(None) => break,
            Err(_) => return Err(damaged(())),
        };
        let packed_size = usize::try_from(header.compressed_size).map_err(damaged)?;
        rest = rest.get(packed_size..).ok_or_else(|| damaged(()))?;
        let (name, size) = (name_of(&header), header.original_size);
        let kind = if header.is_directory() { Kind::Folder } else { Kind::File { size } };
        if kind != Kind::Folder && !DecoderAny::new_from_header(&header, rest).is_supported() {
            return Err(invalid_data(format!("{name:?} uses an unsupported compression method")));
        }
        let checksum = (size as u32) << 16 | u32::from(header.file_crc);
        members.extend(Member::named(&name, kind, stamp_of(&header), checksum, Packing::Lzh(at))?);
    }
    Ok(members)
}

/// Unpacks the file whose header is at `at`. Returns `None` if it is damaged.
pub fn unpack(archive: &[u8], at: usize, size: usize) -> Option<Vec<u8>> {
    let mut reader = LhaDecodeReader::new(archive.get(at..)?).ok()?;
    let mut bytes = vec![0; size];
    reader.read_exact(&mut bytes).ok()?;
    reader.crc_is_ok().then_some(bytes)
}

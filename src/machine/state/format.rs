//! A state as a file: a line with the version, a CRC-32 of the rest, and CBOR in one LZ4 block.
//!
//! CBOR names every field and variant, so their order is free and what is unknown is passed over. A new
//! field has a default, and a renamed one an alias. Any other change takes a new version, and a step in
//! [`State::decode`] that brings the older tree up to date. `tests/machine/state_names.rs` holds us to that.

use super::State;
use crate::Error;
use byteorder::{ByteOrder, LittleEndian};

const HEADING: &str = "b800 state ";
const VERSION: u32 = 1;
const CHECKSUM_SIZE: usize = 4;
/// Packed or unpacked.
pub const LARGEST_STATE: u64 = 512 << 20;
/// No LZ4 block unpacks to more than this many times its size.
const BEST_RATIO: usize = 255;

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn damaged(how: impl std::fmt::Display) -> Error {
    Error::new(format!("the state is damaged: {how}"))
}

/// The packed part of a file, if that is a state of a known version and nothing has befallen it.
pub fn check_whole(file: &[u8]) -> Result<&[u8], Error> {
    let rest = file.strip_prefix(HEADING.as_bytes()).ok_or_else(|| Error::new("not a b800 state"))?;
    let (version, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    match str::from_utf8(version).ok().and_then(|digits| digits.parse().ok()) {
        Some(VERSION) => {}
        Some(newer @ VERSION..) => {
            return Err(Error::new(format!("a state of version {newer} needs a newer b800")));
        }
        _ => return Err(damaged("it has no version")),
    }
    match rest.strip_prefix(b"\n").and_then(|rest| rest.split_at_checked(CHECKSUM_SIZE)) {
        Some((sum, packed)) if LittleEndian::read_u32(sum) == checksum(packed) => Ok(packed),
        _ => Err(damaged("it has been changed or cut short")),
    }
}

pub(super) fn pack(cbor: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::compress_prepend_size(cbor);
    [format!("{HEADING}{VERSION}\n").as_bytes(), &checksum(&packed).to_le_bytes(), &packed].concat()
}

pub(super) fn unpack(file: &[u8]) -> Result<Vec<u8>, Error> {
    let (size, block) = lz4_flex::block::uncompressed_size(check_whole(file)?).map_err(damaged)?;
    if size as u64 > LARGEST_STATE || size / BEST_RATIO > block.len() {
        return Err(damaged("it claims to be too large"));
    }
    lz4_flex::decompress(block, size).map_err(damaged)
}

impl State<'_> {
    pub fn encode(&self) -> Vec<u8> {
        let mut cbor = Vec::new();
        self.write_cbor(&mut cbor);
        pack(&cbor)
    }

    pub(super) fn write_cbor(&self, sink: impl std::io::Write) {
        ciborium::into_writer(self, sink).expect("plain data can be written to memory");
    }

    pub fn decode(file: &[u8]) -> Result<State<'static>, Error> {
        State::from_cbor(&unpack(file)?)
    }

    pub(super) fn from_cbor(cbor: &[u8]) -> Result<State<'static>, Error> {
        let state: State = ciborium::from_reader(cbor).map_err(|cause| match cause {
            ciborium::de::Error::Semantic(_, words) => damaged(words.escape_debug()),
            _ => damaged("it is not CBOR"),
        })?;
        if state.is_sound() { Ok(state) } else { Err(damaged("no machine can be in it")) }
    }
}

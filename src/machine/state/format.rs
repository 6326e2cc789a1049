//! A state as a file: a line with the version, a CRC-32 of the rest, and CBOR in one LZ4 block.
//!
//! CBOR names every field and variant, so their order is free and what is unknown is passed over. A new
//! field has a default, and a renamed one an alias. Any other change takes a new version, and a step in
//! [`State::decode`] that brings the older tree up to date. `tests/machine/state_names.rs` holds us to that.

use super::State;
use crate::Error;
use crate::checksum::checksum;
use byteorder::{ByteOrder, LittleEndian};
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u32 = 1;
const CHECKSUM_SIZE: usize = 4;
/// Packed or unpacked.
pub const LARGEST_STATE: u64 = 512 << 20;
/// No LZ4 block unpacks to more than this many times its size.
const BEST_RATIO: usize = 255;

/// What a file holds, as its first line and errors call it.
#[derive(Clone, Copy)]
pub struct Format(&'static str);

pub const STATE: Format = Format("state");
/// What programs have done to a drive, as a browser keeps it.
pub const DRIVE: Format = Format("drive");

impl Format {
    fn heading(self) -> String {
        format!("b800 {} ", self.0)
    }

    fn damaged(self, how: impl std::fmt::Display) -> Error {
        Error::new(format!("the {} is damaged: {how}", self.0))
    }

    /// The packed part of a file, if that is of a known version and nothing has befallen it.
    pub fn check_whole(self, file: &[u8]) -> Result<&[u8], Error> {
        let name = self.0;
        let rest = file.strip_prefix(self.heading().as_bytes());
        let rest = rest.ok_or_else(|| Error::new(format!("not a b800 {name}")))?;
        let (version, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        match str::from_utf8(version).ok().and_then(|digits| digits.parse().ok()) {
            Some(VERSION) => {}
            Some(newer @ VERSION..) => {
                return Err(Error::new(format!("a {name} of version {newer} needs a newer b800")));
            }
            _ => return Err(self.damaged("it has no version")),
        }
        match rest.strip_prefix(b"\n").and_then(|rest| rest.split_at_checked(CHECKSUM_SIZE)) {
            Some((sum, packed)) if LittleEndian::read_u32(sum) == checksum(packed) => Ok(packed),
            _ => Err(self.damaged("it has been changed or cut short")),
        }
    }

    fn unpack(self, file: &[u8]) -> Result<Vec<u8>, Error> {
        let sized = lz4_flex::block::uncompressed_size(self.check_whole(file)?);
        let (size, block) = sized.map_err(|cause| self.damaged(cause))?;
        if size as u64 > LARGEST_STATE || size / BEST_RATIO > block.len() {
            return Err(self.damaged("it claims to be too large"));
        }
        lz4_flex::decompress(block, size).map_err(|cause| self.damaged(cause))
    }

    /// By way of a tree, which takes more memory but makes a browser's download smaller.
    #[cfg(target_family = "wasm")]
    fn read_cbor<T: DeserializeOwned>(self, cbor: &[u8]) -> Result<T, Error> {
        let tree: ciborium::Value =
            ciborium::from_reader(cbor).map_err(|_| self.damaged("it is not CBOR"))?;
        tree.deserialized()
            .map_err(|ciborium::value::Error::Custom(words)| self.damaged(words.escape_debug()))
    }

    #[cfg(not(target_family = "wasm"))]
    fn read_cbor<T: DeserializeOwned>(self, cbor: &[u8]) -> Result<T, Error> {
        ciborium::from_reader(cbor).map_err(|cause| match cause {
            ciborium::de::Error::Semantic(_, words) => self.damaged(words.escape_debug()),
            _ => self.damaged("it is not CBOR"),
        })
    }

    pub fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let mut cbor = Vec::new();
        write_cbor(value, &mut cbor);
        let packed = lz4_flex::compress_prepend_size(&cbor);
        [format!("{}{VERSION}\n", self.heading()).as_bytes(), &checksum(&packed).to_le_bytes(), &packed]
            .concat()
    }

    pub fn decode<T: DeserializeOwned>(self, file: &[u8]) -> Result<T, Error> {
        self.read_cbor(&self.unpack(file)?)
    }
}

pub(super) fn write_cbor(value: &impl Serialize, sink: impl std::io::Write) {
    ciborium::into_writer(value, sink).expect("plain data can be written to memory");
}

impl State<'_> {
    pub fn encode(&self) -> Vec<u8> {
        STATE.encode(self)
    }

    pub fn decode(file: &[u8]) -> Result<State<'static>, Error> {
        State::from_cbor(&STATE.unpack(file)?)
    }

    pub(super) fn from_cbor(cbor: &[u8]) -> Result<State<'static>, Error> {
        let state: State = STATE.read_cbor(cbor)?;
        if state.is_valid() { Ok(state) } else { Err(STATE.damaged("no machine can be in it")) }
    }
}

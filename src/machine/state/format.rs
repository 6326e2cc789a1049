//! A state as a file: a line with the version, a CRC-32 of the rest, and CBOR in one LZ4 block.
//!
//! CBOR names every field and variant, so their order does not matter and unknown fields are ignored. A new
//! field needs a default, and a renamed one keeps its stored name. Any other change needs a new version, and
//! a conversion of older files, as in `hardware/cpu/stored.rs`. `tests/machine/state_names.rs` checks the names.

use super::State;
use crate::Error;
use crate::checksum::checksum;
use byteorder::{ByteOrder, LittleEndian};
use serde::Serialize;
use serde::de::DeserializeOwned;

const CHECKSUM_SIZE: usize = 4;
/// The size limit, both compressed and uncompressed.
pub const LARGEST_STATE: u64 = 512 << 20;
/// No LZ4 block decompresses to more than this many times its size.
const BEST_RATIO: usize = 255;

/// A kind of file.
#[derive(Clone, Copy)]
pub struct Format {
    /// What its first line and error messages call it.
    name: &'static str,
    /// The one that is written. All earlier ones are read too.
    version: u32,
}

/// Version 2 has the 486.
pub const STATE: Format = Format { name: "state", version: 2 };
/// The changes to a drive, as the browser version stores them.
pub const DRIVE: Format = Format { name: "drive", version: 1 };

impl Format {
    fn header(self) -> String {
        format!("b800 {} ", self.name)
    }

    fn damaged(self, how: impl std::fmt::Display) -> Error {
        Error::new(format!("the {} is damaged: {how}", self.name))
    }

    /// Checks the header, the version and the checksum, and returns the compressed part.
    pub fn check_whole(self, file: &[u8]) -> Result<&[u8], Error> {
        let name = self.name;
        let rest = file.strip_prefix(self.header().as_bytes());
        let rest = rest.ok_or_else(|| Error::new(format!("not a b800 {name}")))?;
        let (version, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
        match str::from_utf8(version).ok().and_then(|digits| digits.parse().ok()) {
            Some(known @ 1..) if known <= self.version => {}
            Some(newer @ 1..) => {
                return Err(Error::new(format!("a {name} of version {newer} needs a newer b800")));
            }
            _ => return Err(self.damaged("it has no version")),
        }
        match rest.strip_prefix(b"\n").and_then(|rest| rest.split_at_checked(CHECKSUM_SIZE)) {
            Some((sum, compressed)) if LittleEndian::read_u32(sum) == checksum(compressed) => Ok(compressed),
            _ => Err(self.damaged("it has been changed or cut short")),
        }
    }

    fn decompress(self, file: &[u8]) -> Result<Vec<u8>, Error> {
        let sized = lz4_flex::block::uncompressed_size(self.check_whole(file)?);
        let (size, block) = sized.map_err(|cause| self.damaged(cause))?;
        if size as u64 > LARGEST_STATE || size / BEST_RATIO > block.len() {
            return Err(self.damaged("it claims to be too large"));
        }
        lz4_flex::decompress(block, size).map_err(|cause| self.damaged(cause))
    }

    /// Decoding through a `Value` takes more memory, but much less code for a browser to download.
    #[cfg(target_family = "wasm")]
    pub(super) fn read_cbor<T: DeserializeOwned>(self, cbor: &[u8]) -> Result<T, Error> {
        let tree: ciborium::Value =
            ciborium::from_reader(cbor).map_err(|_| self.damaged("it is not CBOR"))?;
        tree.deserialized()
            .map_err(|ciborium::value::Error::Custom(message)| self.damaged(message.escape_debug()))
    }

    #[cfg(not(target_family = "wasm"))]
    pub(super) fn read_cbor<T: DeserializeOwned>(self, cbor: &[u8]) -> Result<T, Error> {
        ciborium::from_reader(cbor).map_err(|cause| match cause {
            ciborium::de::Error::Semantic(_, message) => self.damaged(message.escape_debug()),
            _ => self.damaged("it is not CBOR"),
        })
    }

    pub fn encode(self, value: &impl Serialize) -> Vec<u8> {
        let mut cbor = Vec::new();
        write_cbor(value, &mut cbor);
        let compressed = lz4_flex::compress_prepend_size(&cbor);
        [
            format!("{}{}\n", self.header(), self.version).as_bytes(),
            &checksum(&compressed).to_le_bytes(),
            &compressed,
        ]
        .concat()
    }

    pub fn decode<T: DeserializeOwned>(self, file: &[u8]) -> Result<T, Error> {
        self.read_cbor(&self.decompress(file)?)
    }
}

/// `sink` is a trait object, so that all callers share one copy of the serialisation code.
pub(super) fn write_cbor(value: &impl Serialize, sink: &mut dyn std::io::Write) {
    ciborium::into_writer(value, sink).expect("plain data can be written to memory");
}

impl State<'_> {
    pub fn encode(&self) -> Vec<u8> {
        STATE.encode(self)
    }

    pub fn decode(file: &[u8]) -> Result<State<'static>, Error> {
        State::from_cbor(&STATE.decompress(file)?)
    }

    pub(super) fn from_cbor(cbor: &[u8]) -> Result<State<'static>, Error> {
        let state: State = STATE.read_cbor(cbor)?;
        if state.is_valid() { Ok(state) } else { Err(STATE.damaged("it holds values that are out of range")) }
    }
}

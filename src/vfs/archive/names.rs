//! Turns the names in an archive into paths on a drive.

use super::invalid_data;
use crate::vfs::split_drive;
use std::io;

const MAX_NAME_LENGTH: usize = 255;
const MAX_DEPTH: usize = 16;

/// As unzip does, this drops a leading slash, a drive letter and control characters. A colon becomes `_`.
/// Early archivers wrote DOS's `\` between the names. A path that is too long for any DOS program has no parts.
pub fn parts_of(name: &str) -> io::Result<Vec<String>> {
    let path = match split_drive(name) {
        (Some(_), rest) if rest.starts_with(['/', '\\']) => rest,
        _ => name,
    };
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            return Err(invalid_data(format!("the name {name:.MAX_NAME_LENGTH$?} leads out of the archive")));
        }
        let plain = part.replace(char::is_control, "").replace(':', "_");
        parts.push(if matches!(plain.as_str(), "" | "." | "..") { format!("_{plain}") } else { plain });
    }
    Ok(if name.len() > MAX_NAME_LENGTH || parts.len() > MAX_DEPTH { Vec::new() } else { parts })
}

/// The files of a package: each path, with `/` between its names, and its CRC-32. They are sorted by their names.
#[derive(Clone, Default)]
pub struct Inventory(pub Vec<(String, u32)>);

impl Inventory {
    /// FNV-1a of the paths and checksums. It does not depend on the package's own name or location.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint_without(&|_| false)
    }

    pub fn fingerprint_without(&self, is_left_out: &dyn Fn(&str) -> bool) -> u32 {
        const BASIS: u32 = 0x811C_9DC5;
        const PRIME: u32 = 0x0100_0193;
        let mut hash = BASIS;
        for (path, checksum) in self.0.iter().filter(|(path, _)| !is_left_out(path)) {
            for byte in path.bytes().chain(checksum.to_le_bytes()) {
                hash = (hash ^ u32::from(byte)).wrapping_mul(PRIME);
            }
        }
        hash
    }
}

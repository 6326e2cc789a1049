//! Diskette images as an archive: for each, the file `DISK1.IMG` with its sectors, and the folder `DISK1`.

use super::{Archive, Member, Packing, Source, has_image_name, invalid_data};
use crate::Error;
use crate::checksum::checksum;
use crate::vfs::diskette::{self, Image};
use crate::vfs::{Kind, Location, Stamp, Storage, attribute};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

const MAX_DISKETTES: usize = 40;

/// Puts `disk2` before `disk10`.
pub fn set_order(name: &str) -> String {
    let glyphs = Vec::from_iter(name.to_lowercase().chars());
    let pieces = glyphs.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit());
    let padded = |piece: &[char]| match String::from_iter(piece) {
        digits if piece[0].is_ascii_digit() => format!("{digits:0>12}"),
        other => other,
    };
    pieces.map(padded).collect()
}

fn file(parts: Vec<String>, bytes: Vec<u8>) -> Member {
    Member {
        parts,
        kind: Kind::File { size: bytes.len() as u64 },
        stamp: Stamp::default(),
        attributes: attribute::ARCHIVE,
        checksum: checksum(&bytes),
        packing: Packing::Plain(bytes.into()),
    }
}

fn folder(parts: Vec<String>) -> Member {
    Member { kind: Kind::Folder, attributes: 0, ..file(parts, Vec::new()) }
}

fn members_of(number: u8, image: Image) -> Vec<Member> {
    let top = [diskette::folder_name(number)];
    let mut members = vec![folder(top.to_vec()), file(vec![diskette::image_name(number)], image.sectors)];
    for entry in image.entries {
        let parts = [&top[..], &entry.parts].concat();
        let member = match (entry.kind, entry.bytes) {
            (Kind::Folder, _) => folder(parts),
            (_, Some(bytes)) => file(parts, bytes),
            (kind, None) => Member { kind, packing: Packing::Lost, ..folder(parts) },
        };
        let stamp = Some(entry.stamp).filter(|stamp| stamp.moment().is_some()).unwrap_or_default();
        members.push(Member { stamp, attributes: entry.attributes, ..member });
    }
    members
}

impl<R: Read + Seek> Archive<R> {
    /// Opens several images as a set, or else one archive. An error names its image, unless that is the first.
    pub fn read_images(paths: &[PathBuf], open: &dyn Fn(&Path) -> io::Result<R>) -> io::Result<Self> {
        if let [only] = paths {
            return Self::open_named(only, open(only)?);
        }
        let mut images = Vec::new();
        for path in paths.iter().take(MAX_DISKETTES + 1) {
            images.push(open(path).and_then(Image::read).map_err(|cause| match images.len() {
                0 => cause,
                _ => io::Error::other(Error::file(path.display(), &cause)),
            })?);
        }
        Self::of_images(images)
    }

    pub(super) fn of_images(images: Vec<Image>) -> io::Result<Self> {
        if images.len() > MAX_DISKETTES {
            return Err(invalid_data(format!("a set has at most {MAX_DISKETTES} diskettes")));
        }
        let count = images.len() as u8;
        let members = (1..).zip(images).flat_map(|(number, image)| members_of(number, image));
        Self::with(Source::Bytes(Vec::new()), members.collect(), count)
    }

    /// An archive that holds images, and no program, is a set of diskettes.
    pub(super) fn or_its_images(mut self) -> io::Result<Self> {
        let names = Vec::from_iter(self.packed.keys().map(|parts| parts.join("/")));
        let is_program = |name: &String| super::has_extension(name.as_ref(), &["com", "exe", "bat"]);
        if names.iter().any(is_program) {
            return Ok(self);
        }
        let mut names = Vec::from_iter(names.into_iter().filter(|name| has_image_name(name.as_ref())));
        names.sort_by_cached_key(|name| set_order(name));
        let mut images = Vec::new();
        for name in names.iter().take(MAX_DISKETTES + 1) {
            let image = self.read(&Location::of(name)).and_then(|bytes| Image::read(&bytes[..]));
            images.push(image.map_err(|cause| invalid_data(format!("{name:?}: {cause}"))));
        }
        // Pictures have the same extension.
        if images.iter().all(Result::is_err) {
            return Ok(self);
        }
        Self::of_images(images.into_iter().collect::<io::Result<_>>()?)
    }
}

//! Diskette images as an archive: for each, the file `DISK1.IMG` with its sectors, and the folder `DISK1`.

use super::{Archive, Inventory, Member, Packing, Source, has_image_name, invalid_data};
use crate::Error;
use crate::checksum::checksum;
use crate::vfs::diskette::{self, Image};
use crate::vfs::{Kind, Location, Stamp, Storage, attribute};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

const MAX_DISKETTES: usize = 40;

/// What the library knows a diskette by.
#[derive(Clone)]
pub struct Diskette {
    /// The image's path in its archive. It is empty for an image that is a file of its own.
    pub path: String,
    /// Of all its sectors.
    pub checksum: u32,
    pub files: Inventory,
    /// See [`Image::may_boot`].
    pub may_boot: bool,
}

impl Diskette {
    fn of(path: String, image: &Image) -> Self {
        let files = image.entries.iter().filter(|entry| entry.kind != Kind::Folder);
        let files =
            files.map(|file| (file.parts.join("/"), checksum(file.bytes.as_deref().unwrap_or_default())));
        let files = Inventory(files.collect());
        Self { path, checksum: checksum(&image.sectors), files, may_boot: image.may_boot() }
    }

    pub fn is_blank(&self) -> bool {
        self.files.0.is_empty() && !self.may_boot
    }
}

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

fn members_of(number: usize, image: Image) -> Vec<Member> {
    let top = [diskette::folder_name(number)];
    let mut members = vec![folder(top.to_vec()), file(vec![diskette::image_name(number)], image.sectors)];
    for entry in image.entries {
        let parts = [&top[..], &entry.parts].concat();
        let member = match (entry.kind, entry.bytes) {
            (Kind::Folder, _) => folder(parts),
            (_, Some(bytes)) => file(parts, bytes),
            (kind, None) => Member { kind, packing: Packing::Lost, ..folder(parts) },
        };
        members.push(Member { stamp: entry.stamp, attributes: entry.attributes, ..member });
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
        Self::of_images(images, &[])
    }

    pub fn diskettes(&self) -> &[Diskette] {
        &self.diskettes
    }

    /// `paths` are those that they have in an archive.
    pub(super) fn of_images(images: Vec<Image>, paths: &[String]) -> io::Result<Self> {
        if images.len() > MAX_DISKETTES {
            return Err(invalid_data(format!("a set has at most {MAX_DISKETTES} diskettes")));
        }
        let paths = paths.iter().cloned().chain(std::iter::repeat(String::new()));
        let diskettes = paths.zip(&images).map(|(path, image)| Diskette::of(path, image)).collect();
        let members = (1..).zip(images).flat_map(|(number, image)| members_of(number, image));
        Self::with(Source::Bytes(Vec::new()), members.collect(), diskettes)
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
        Self::of_images(images.into_iter().collect::<io::Result<_>>()?, &names)
    }
}

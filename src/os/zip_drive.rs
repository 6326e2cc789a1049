//! A zip file as a drive, and the folder that keeps what programs write on it.
//!
//! That folder holds `files/`, with every created or changed file, and `removed.txt`. The latter has a
//! version heading, then a line for each name in the zip that was deleted or renamed. Only loading a state
//! removes lines.

use super::folder::{Folder, read_file, replace};
use crate::Error;
use crate::text;
use crate::vfs::{Archive, Layered, Memory, RemovalLog, has_zip_name};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const FILES: &str = "files";
const REMOVED: &str = "removed.txt";
const HEADING: &str = "b800 zip layer 1";

pub fn is_zip(path: &Path) -> bool {
    has_zip_name(path) && !path.is_dir()
}

/// Changes are stored under `layers` if it is given, and otherwise in memory.
pub fn open_zip(path: &Path, layers: Option<&Path>) -> Result<Layered, Error> {
    let archive = read_archive(path).map_err(|cause| Error::file(path.display(), &cause))?;
    let Some(layers) = layers else {
        return Ok(Layered::new(Box::new(archive), Box::new(Memory::default())));
    };
    let layer = layer_folder(layers, path, archive.fingerprint());
    let (files, list) = (layer.join(FILES), layer.join(REMOVED));
    let removed = read_removals(&list)?;
    let changes = fs::create_dir_all(&files).and_then(|()| Folder::open(&files));
    let changes = changes.map_err(|cause| Error::file(files.display(), &cause))?;
    let log = RemovalList(list);
    Ok(Layered::new(Box::new(archive), Box::new(changes)).with_removals(removed, Box::new(log)))
}

struct RemovalList(PathBuf);

fn removal_line(parts: &[String]) -> String {
    format!("/{}/", parts.join("/"))
}

impl RemovalLog for RemovalList {
    fn add(&mut self, parts: &[String]) -> io::Result<()> {
        add_line(&self.0, &removal_line(parts))
    }

    fn replace(&mut self, removed: &BTreeSet<Vec<String>>) -> io::Result<()> {
        let lines = String::from_iter(removed.iter().map(|parts| removal_line(parts) + "\n"));
        replace(&self.0, format!("{HEADING}\n{lines}").as_bytes())
    }
}

pub fn read_archive(path: &Path) -> io::Result<Archive<BufReader<File>>> {
    // Opening a pipe could block for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not an ordinary file"));
    }
    Archive::open(BufReader::new(File::open(path)?))
}

/// The folder is named after the zip but found by its fingerprint, so renaming the zip loses nothing.
fn layer_folder(layers: &Path, zip: &Path, fingerprint: u32) -> PathBuf {
    let ending = format!("-{fingerprint:08x}");
    let names = fs::read_dir(layers).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let known = names.filter(|name| name.to_string_lossy().ends_with(&ending)).min();
    let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
    layers.join(known.unwrap_or_else(|| format!("{stem:.40}{ending}").into()))
}

/// A name stands between slashes, so that spaces at its ends are part of it.
fn read_removals(list: &Path) -> Result<BTreeSet<Vec<String>>, Error> {
    let source = match read_file(list) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
        bytes => text::decode(&bytes.map_err(|cause| Error::file(list.display(), &cause))?),
    };
    let mut removed = BTreeSet::new();
    for (index, (number, line)) in text::numbered_lines(&source).enumerate() {
        if line == HEADING {
            continue;
        }
        let error = |cause: &str| Error::at(list.display(), number, cause);
        if index == 0 {
            return Err(error(&format!("expected {HEADING:?}")));
        }
        let path = line.strip_prefix('/').and_then(|line| line.strip_suffix('/'));
        let path = path.ok_or_else(|| error("expected a name between slashes, such as /A.TXT/"))?;
        removed.insert(path.split('/').map(String::from).collect());
    }
    Ok(removed)
}

/// Appends with a single write, so that the lines of two processes do not interleave.
fn add_line(list: &Path, line: &str) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(list)?;
    let start = match last_byte(&mut file) {
        None => format!("{HEADING}\n"),
        Some(b'\n') => String::new(),
        Some(_) => "\n".into(),
    };
    file.write_all(format!("{start}{line}\n").as_bytes())
}

fn last_byte(file: &mut File) -> Option<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut byte)).ok()?;
    Some(byte[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vfs::Drives;
    use crate::vfs::testing::*;

    fn sample() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/zip-layer-1")
    }

    fn drive(zip: &Path, layers: &Path) -> Result<Drives, Error> {
        Ok(Drives::new(Box::new(open_zip(zip, Some(layers))?)))
    }

    #[test]
    fn the_stored_sample_opens() {
        let mut drive = drive(&sample().join("game.zip"), &sample()).unwrap();
        assert_eq!(
            (listing(&mut drive, ""), listing(&mut drive, "LEVELS")),
            ("LEVELS:0 SCORES:12".into(), "TWO.DAT:5".into())
        );
        assert_eq!(drive.read("SCORES").unwrap(), b"new scores\r\n");
    }

    #[test]
    fn changes_are_there_next_time_even_if_the_zip_has_been_renamed() {
        let folder = tempfile::tempdir().unwrap();
        let (renamed, layers) = (folder.path().join("renamed.zip"), folder.path().join("layers"));
        fs::copy(sample().join("game.zip"), &renamed).unwrap();
        let mut first = drive(&sample().join("game.zip"), &layers).unwrap();
        let dated = first.dos().entry(&path("LEVELS\\ONE.DAT")).unwrap();
        create(&mut first, "SCORES", b"mine");
        first.dos().rename(&path("LEVELS"), &path("MAPS")).unwrap();
        first.dos().remove_file(&path("MAPS\\TWO.DAT")).unwrap();
        first.dos().remove_file(&path("README")).unwrap();
        let mut second = drive(&renamed, &layers).unwrap();
        assert_eq!(listing(&mut second, ""), "MAPS:0 SCORES:4");
        assert_eq!(*second.dos().entries(&path("MAPS")).unwrap(), [dated]);
    }

    #[test]
    fn a_state_puts_the_lasting_changes_back_but_not_those_of_another_zip() {
        let folder = tempfile::tempdir().unwrap();
        let open = || drive(&sample().join("game.zip"), folder.path()).unwrap();
        let mut first = open();
        create(&mut first, "SCORES", b"early");
        first.dos().remove_file(&path("LEVELS\\ONE.DAT")).unwrap();
        let (saved, listed) = (first.save(u64::MAX).unwrap(), listing(&mut first, ""));
        create(&mut first, "SCORES", b"late");
        create(&mut first, "LATER", b"");
        first.dos().rename(&path("LEVELS"), &path("MAPS")).unwrap();
        first.dos().remove_file(&path("README")).unwrap();
        first.restore(&saved).unwrap();
        for drive in [&mut first, &mut open()] {
            assert_eq!((listing(drive, ""), listing(drive, "LEVELS")), (listed.clone(), "TWO.DAT:5".into()));
            assert_eq!(drive.read("SCORES").unwrap(), b"early");
        }
        let other = folder.path().join("other.zip");
        zip::ZipWriter::new(File::create(&other).unwrap()).finish().unwrap();
        let mut other = drive(&other, folder.path()).unwrap();
        create(&mut other, "SCORES", b"its own");
        assert!(other.restore(&saved).unwrap_err().to_string().contains("saved with another zip"));
        assert_eq!(other.read("SCORES").unwrap(), b"its own");
    }

    #[test]
    fn a_list_of_removals_is_read_as_editors_save_it_and_a_strange_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let list = folder.path().join(REMOVED);
        fs::write(&list, format!("\u{FEFF}{HEADING} \r\n\r\n /A/B/")).unwrap();
        add_line(&list, "/ C/").unwrap();
        assert_eq!(Vec::from_iter(read_removals(&list).unwrap()), [vec![" C"], vec!["A", "B"]]);
        fs::write(&list, "b800 zip layer 2\n").unwrap();
        assert!(read_removals(&list).unwrap_err().to_string().ends_with(":1: expected \"b800 zip layer 1\""));
    }
}

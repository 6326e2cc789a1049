//! Reading scripts from the host's files, and starting their machines.

use super::folder::too_large;
use super::native::{self, Native};
use super::outputs;
use crate::pc::Catalog;
use crate::script::{Recording, References, Script};
use crate::session::{Files, Session};
use crate::vfs::{LARGEST_FILE, Storage};
use crate::{Error, text};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Records which files are read, so that no output overwrites one.
#[derive(Default)]
struct ReadLog(RefCell<BTreeSet<PathBuf>>);

impl Files for ReadLog {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.borrow_mut().insert(path.into());
        Native.read(path)
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        self.0.borrow_mut().insert(path.into());
        Native.open_folder(path)
    }
}

/// The host's files, with all writes ignored.
pub fn read_only_files() -> Box<dyn Files> {
    Box::new(ReadLog::default())
}

/// Scripts have a size limit, but recordings do not, since b800 itself writes them.
fn read_script(mut source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.by_ref().take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        if !Recording::is_recording(&bytes) {
            return Err(too_large());
        }
        source.read_to_end(&mut bytes)?;
    }
    Ok(text::decode(&bytes))
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// The script's name in error messages.
pub fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

/// Reads and parses a whole script; `-` is standard input. Any failure has exit status 2.
pub fn load(path: &Path) -> Result<Script, Error> {
    parse(&read(path)?, path)
}

pub fn read(path: &Path) -> Result<String, Error> {
    let source = if is_standard_input(path) {
        read_script(io::stdin())
    } else {
        File::open(path).and_then(read_script)
    };
    source.map_err(|cause| Error::file(name_of(path), &cause).into_usage())
}

/// Parses `source` as the script at `path`.
pub fn parse(source: &str, path: &Path) -> Result<Script, Error> {
    let file = if is_standard_input(path) { Path::new("/dev/stdin") } else { path };
    let folder = path.parent().unwrap_or(path);
    let files = ReadLog::default();
    let mut script = Script::parse(source, &name_of(path), folder, &files).map_err(Error::into_usage)?;
    // A drive found in the current folder is used directly. One found beside the script is a read-only fixture.
    if let Some(drive) = &mut script.launch.options.drive
        && !drive.exists()
        && folder.join(&*drive).exists()
    {
        *drive = folder.join(&*drive);
        script.launch.options.is_drive_fixture = true;
    }
    script.inputs.insert(file.into());
    script.inputs.append(&mut files.0.take());
    Ok(script)
}

/// `None` if the script is invalid, or is a pipe, which can be read only once.
pub fn references(path: &Path) -> Option<References> {
    let source = read_script(File::open(Some(path).filter(|path| path.is_file())?).ok()?).ok()?;
    References::of(&source, path.parent()?, &Native)
}

/// Starts the machine of a resolved script, once its output files have been checked.
pub fn start(script: &Script, catalog: &Catalog) -> Result<Session, Error> {
    let mut written = script.launch.options.captures();
    written.extend(script.outputs.iter().cloned());
    outputs::check(&written, script.inputs.iter().map(PathBuf::as_path))?;
    native::start(&script.launch, catalog)
}

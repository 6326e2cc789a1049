//! What a script needs from the host: its files, and a session to play on.

use super::launch::Setting;
use super::session::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::os::capture::save;
use crate::os::fixture::Fixture;
use crate::os::folder::{Folder, read_file};
use crate::os::outputs;
use crate::os::state_files;
use crate::os::zip_drive::{is_zip, read_archive};
use crate::pc::Catalog;
use crate::script::snapshot::{Request, Shot};
use crate::script::{Files, Recording, Runner, Script, Stage, Survey};
use crate::text;
use crate::vfs::{LARGEST_FILE, Storage};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Disk {
    /// The files that have been read.
    read: RefCell<BTreeSet<PathBuf>>,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read.borrow_mut().insert(path.into());
        read_file(path)
    }

    fn open_folder(&self, path: &Path) -> io::Result<Box<dyn Storage>> {
        self.read.borrow_mut().insert(path.into());
        if is_zip(path) {
            return Ok(Box::new(read_archive(path)?));
        }
        Ok(Box::new(Fixture::undated(Folder::open(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        save(path, bytes)
    }

    fn discard(&self, path: &Path) {
        std::fs::remove_file(path).ok();
    }
}

/// A recording may be of any length, since it is we who wrote it.
fn read_script(mut source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.by_ref().take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        if !Recording::begins(&bytes) {
            return Err(io::Error::other(format!("larger than the limit of {} MB", LARGEST_FILE >> 20)));
        }
        source.read_to_end(&mut bytes)?;
    }
    Ok(text::decode(&bytes))
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What errors call the script at `path`.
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
    let (folder, disk) = (path.parent().unwrap_or(path), Disk::default());
    let mut script = Script::parse(source, &name_of(path), folder, &disk).map_err(Error::into_usage)?;
    // In the current folder, a drive is the real one. Beside the script, it belongs to the script.
    if let Some(drive) = &mut script.options.drive
        && !drive.exists()
        && folder.join(&*drive).exists()
    {
        *drive = folder.join(&*drive);
        script.options.is_drive_fixture = true;
    }
    script.inputs.insert(file.into());
    script.inputs.append(&mut disk.read.take());
    Ok(script)
}

/// `None` if it cannot be told, as of a pipe, which can be read only once.
pub fn survey(path: &Path) -> Option<Survey> {
    let source = read_script(File::open(Some(path).filter(|path| path.is_file())?).ok()?).ok()?;
    Survey::of(&source, path.parent()?, &Disk::default())
}

/// Finds the script's program, and the drives that come with it. See [`Setting`] for the arguments.
pub fn resolve(
    script: &mut Script,
    usual_drive: Option<PathBuf>,
    can_ask: bool,
    catalog: &Catalog,
) -> Result<(), Error> {
    script.check_layout()?;
    let layout = std::mem::take(&mut script.layout);
    let setting = Setting { usual_drive, can_ask, layout, script_folder: script.folder.clone() };
    let resolved = setting.resolve(&mut script.options, &mut script.command, catalog);
    script.layout = setting.layout;
    resolved.map_err(|error| script.at_run(error))
}

/// Powers on the machine that the resolved script describes, and starts its program.
pub fn boot(script: &mut Script, catalog: &Catalog) -> Result<Session, Error> {
    let saves_states = script.outputs.iter().any(|output| output.extension == state_files::EXTENSION);
    let mut written = script.options.captures();
    written.extend(std::mem::take(&mut script.outputs));
    outputs::check(&written, script.inputs.iter().map(PathBuf::as_path))?;
    let mounts = script.options.mounts(std::mem::take(&mut script.layout))?;
    let config = Config { host_files: script.host_files.clone(), saves_states, ..script.options.config() };
    Session::start(&script.options, &config, mounts, catalog, &script.command)
}

/// How a front end lets time pass under a script.
pub trait Pace {
    /// Lets time pass towards `end`. It may return early, when input from outside has come.
    fn advance(&mut self, session: &mut Session, end: Time) -> Result<(), Error>;
}

pub struct Playback<'a> {
    pub session: &'a mut Session,
    pub pace: &'a mut dyn Pace,
    /// Where `show` and `peek` print.
    pub output: &'a mut dyn Write,
    /// Takes the snapshots, for a caller that judges them later. Without it, each is judged at once.
    pub shots: Option<&'a mut Vec<Shot>>,
}

impl Playback<'_> {
    /// Plays the script to its end, and returns the exit status.
    pub fn run(&mut self, script: &Script) -> Result<u8, Error> {
        Runner { stage: self, files: &Disk::default() }.run(script)
    }
}

impl Stage for Playback<'_> {
    fn machine(&self) -> &Machine {
        &self.session.machine
    }

    fn advance(&mut self, end: Time) -> Result<(), Error> {
        self.pace.advance(self.session, end)
    }

    fn input(&mut self, input: Input) -> Result<(), Error> {
        self.session.input(input)
    }

    fn note_command(&mut self, line: &str) -> Result<(), Error> {
        self.session.note_command(line)
    }

    fn settle(&mut self) {
        self.session.machine.settle();
    }

    fn save_state(&mut self, path: &Path) -> Result<(), Error> {
        self.session.save_state(path, false)
    }

    /// A reader who has left early is no failure.
    fn print(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match self.output.write_all(bytes) {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::file("standard output", &cause))
            }
            _ => Ok(()),
        }
    }

    fn snapshot(&mut self, request: Request) -> Result<(), Error> {
        let disk = &Disk::default();
        let shot = Shot::take(self.machine(), disk, request)?;
        if let Some(shots) = &mut self.shots {
            shots.push(shot);
            return Ok(());
        }
        let Some(complaint) = shot.complaint() else {
            shot.discard_pictures(disk);
            return Ok(());
        };
        shot.leave_pictures(disk)?;
        Err(Error::new(complaint))
    }

    fn hide(&mut self, is_hidden: bool) {
        self.session.hide(is_hidden);
    }
}

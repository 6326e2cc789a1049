//! What a script needs from the host: its files, and a session to play on.

use super::capture::save;
use super::folder::read_file;
use super::launch::Setting;
use super::outputs;
use super::session::Session;
use super::state_files;
use crate::Error;
use crate::dos::drive::LARGEST_FILE;
use crate::dos::text;
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::pc::Catalog;
use crate::script::{Files, Recording, Runner, Script, Stage, snapshot};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The snapshots that a run with `--update` has stored so far.
pub type Updated = Mutex<BTreeSet<PathBuf>>;

#[derive(Default)]
struct Disk {
    /// The files that have been read.
    read: RefCell<BTreeSet<PathBuf>>,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read.borrow_mut().insert(path.into());
        read_file(path)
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

/// Reads and parses a whole script; `-` is standard input. Any failure has exit status 2.
pub fn load(path: &Path) -> Result<Script, Error> {
    let (name, file, source) = if path == Path::new("-") {
        ("standard input".into(), Path::new("/dev/stdin"), read_script(io::stdin()))
    } else {
        (path.display().to_string(), path, File::open(path).and_then(read_script))
    };
    let source = source.map_err(|cause| Error::file(&name, &cause).with_status(2))?;
    let (folder, disk) = (path.parent().unwrap_or(path), Disk::default());
    let mut script = Script::parse(&source, &name, folder, &disk).map_err(|error| error.with_status(2))?;
    script.inputs.insert(file.into());
    script.inputs.append(&mut disk.read.take());
    Ok(script)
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
    /// Present under `--update`.
    pub updated: Option<&'a Updated>,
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

    /// Under `--update`, a name that is used again is compared with its first use, so that two screens
    /// cannot silently take turns in one file.
    fn snapshot(&mut self, folder: &Path, name: &str) -> Result<(), Error> {
        let compare = |update| snapshot::compare(self.machine(), &Disk::default(), folder, name, update);
        let Some(mut updated) = self.updated.and_then(|updated| updated.lock().ok()) else {
            return compare(false);
        };
        if updated.insert(folder.join(name)) {
            return compare(true);
        }
        compare(false).map_err(|error| {
            Error::new(format!("{error}\n  another screen in this folder has the same name"))
        })
    }
}

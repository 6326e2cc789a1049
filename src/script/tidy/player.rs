//! Runs a script one line at a time, and captures the screen and the final state.

use crate::Error;
use crate::hardware::video::Phase;
use crate::machine::Machine;
use crate::pc::Outcome;
use crate::render::Framebuffer;
use crate::script::layout::MAX_DEPTH;
use crate::script::runner::{RunState, Runner};
use crate::script::snapshot::Grid;
use crate::script::steps::Step;
use crate::script::{Files, Script};
use crate::session::{Handle, Playback, Session};
use crate::vfs::{Drives, Kind, drive_letter, join};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A script, its machine just powered on, and its files. None of them may change anything on the host.
pub type Booted = (Script, Session, Box<dyn Files>);
pub type Boot<'a> = &'a dyn Fn(&str) -> Result<Booted, Error>;

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn picture(machine: &Machine) -> u64 {
    let framebuffer = machine.with_video(|video| Framebuffer::<u8>::of(&video.picture(Phase::LIT)));
    digest((framebuffer.dots(), &framebuffer.palette()[..]))
}

#[derive(PartialEq)]
pub struct ScreenState {
    pub grid: Grid,
    /// A hash of the picture. Only set in graphics modes, where the cells do not describe the whole screen.
    pub picture: Option<u64>,
}

impl ScreenState {
    pub fn of(machine: &Machine) -> Self {
        Self { grid: Grid::of(machine), picture: machine.geometry().is_graphics.then(|| picture(machine)) }
    }

    /// The text pointer changes the colours of the cell that it has left, and of the one where it is.
    pub fn is_same_but_for_pointer(&self, other: &Self) -> bool {
        let differing = self.grid.cells.iter().zip(&other.grid.cells).filter(|(one, other)| one != other);
        self.picture == other.picture && differing.count() <= 2 && self.grid.text() == other.grid.text()
    }
}

/// The picture, exit status and files at the end of a run.
#[derive(Clone, PartialEq)]
pub struct FinalState {
    picture: u64,
    pub outcome: Option<Outcome>,
    /// A digest of each file that can be read.
    files: BTreeMap<String, Option<u64>>,
}

fn add_files(drive: &mut Drives, folder: &str, depth: usize, files: &mut BTreeMap<String, Option<u64>>) {
    for entry in drive.list(folder).unwrap_or_default() {
        let path = join(folder, &entry.name);
        if entry.kind == Kind::Folder && depth < MAX_DEPTH {
            add_files(drive, &path, depth + 1, files);
        }
        let contents = drive.read(&path).ok().map(digest);
        files.insert(path, contents);
    }
}

pub struct Player {
    pub script: Script,
    session: Session,
    files: Box<dyn Files>,
    state: RunState,
}

impl Player {
    /// `listens` enables the tone log, for checks that will be added to `text` later.
    pub fn boot(text: &str, listens: bool, boot: Boot) -> Result<Self, Error> {
        let (mut script, mut session, files) = boot(text)?;
        script.listens |= listens;
        let state = Runner::new(Handle::new(&mut session), &*files).begin(&script);
        Ok(Self { script, session, files, state })
    }

    /// `None` if a command of the script fails.
    pub fn replay(text: &str, boot: Boot) -> Result<Option<FinalState>, Error> {
        let mut player = Self::boot(text, false, boot)?;
        let steps = std::mem::take(&mut player.script.steps);
        let has_passed = steps.iter().all(|step| player.play(step.text).is_ok());
        Ok(has_passed.then(|| player.final_state()))
    }

    pub fn machine(&self) -> &Machine {
        &self.session.machine
    }

    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let folder = &self.script.launch.folder;
        let step = Step { file: "", folder, line: 0, text };
        let handle = Handle::new(&mut self.session);
        let mut runner = Runner::new(handle.clone(), &*self.files);
        Playback::new(handle, runner.execute(&step, folder, &mut self.state)).run(&mut Session::run_until)
    }

    pub fn final_state(&self) -> FinalState {
        let (machine, mut files) = (self.machine(), BTreeMap::new());
        let drives = machine.drives().drives();
        for number in drives {
            add_files(&mut machine.drives(), &format!("{}:\\", drive_letter(number)), 0, &mut files);
        }
        FinalState { picture: picture(machine), outcome: machine.outcome().cloned(), files }
    }
}

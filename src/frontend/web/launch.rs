//! From a link to a machine with its drives, and its program started.

use super::files::Given;
use super::keeping::with_changes;
use super::request::Launch;
use crate::Error;
use crate::machine::state::{DRIVE, State};
use crate::machine::{Config, Machine};
use crate::pc::{Catalog, HOTKEYS_VARIABLE};
use crate::programs::catalog;
use crate::programs::launch::{BROWSER, Choice, FileType, choose, find_file, program_for};
use crate::script::{Files, Options, Script, quote};
use crate::text;
use crate::vfs::{Changes, DRIVE_C, Drives, Memory, Storage, has_zip_name, split};
use std::path::{Path, PathBuf};

const HINT: &str = "Open a DOS program or its zip, or drop it here";
/// As the program, it stands for all the files that have been given.
const ALL_FILES: &str = ".";
const ROOT: &str = "C:\\";

pub struct Booted {
    pub machine: Machine,
    pub script: Script,
    pub is_played: bool,
    /// The changes that the page has for C:.
    pub stored: Vec<u8>,
    /// Why the kept changes are not on the drive.
    pub warning: Option<Error>,
}

fn read(given: &Given, path: &Path) -> Result<Vec<u8>, Error> {
    given.read(path).map_err(|cause| Error::file(path.display(), &cause))
}

fn open_zip(given: &Given, path: &Path) -> Result<Box<dyn Storage>, Error> {
    given.open_folder(path).map_err(|cause| Error::file(path.display(), &cause))
}

/// A link's parts are the `machine` and `run` lines of a script.
fn parse_link(launch: &Launch, given: &Given) -> Result<Script, Error> {
    let run = if launch.run.is_empty() {
        String::new()
    } else {
        format!("run {} {}", quote(&launch.run), launch.args)
    };
    let lines = [format!("machine {}", launch.machine), run].map(|line| line.replace(char::is_control, " "));
    Script::parse(&lines.join("\n"), "the link", Path::new(""), given)
}

fn script_of(launch: &Launch, given: &Given, catalog: &Catalog) -> Result<Script, Error> {
    let mut link = parse_link(launch, given)?;
    if launch.play.is_empty() {
        let env = vec![(HOTKEYS_VARIABLE.into(), HINT.into())];
        let live =
            Options { seed: Some(launch.seed), date: launch.date.parse().ok(), env, ..Options::default() };
        link.options = link.options.or(live);
        if link.command.is_empty() {
            link.command = catalog.menu_command();
        }
        return Ok(link);
    }
    let path = Path::new(&launch.play);
    let source = text::decode(&read(given, path)?);
    let mut script = Script::parse(&source, &launch.play, path.parent().unwrap_or(path), given)?;
    script.override_with(link.options, link.command);
    script.check_layout()?;
    // Its snapshots are fetched now, since it cannot wait for them later.
    for input in &script.inputs {
        given.read(input).ok();
    }
    Ok(script)
}

/// What the program brings along as C:, if it is not built in and the script has not laid it out.
fn program_drive(
    script: &Script,
    given: &Given,
    catalog: &Catalog,
) -> Result<Option<Box<dyn Storage>>, Error> {
    let Some(name) = script.command.first().filter(|name| catalog.find(name).is_err()) else {
        return Ok(None);
    };
    if script.layout.contains_key(&DRIVE_C) || script.options.drive.is_some() {
        return Ok(None);
    }
    let path = script.folder.join(name);
    if name == ALL_FILES {
        Ok(Some(Box::new(given.as_folder())))
    } else if has_zip_name(&path) {
        open_zip(given, &path).map(Some)
    } else if FileType::of(name).is_some() {
        let mut folder = Memory::default();
        folder.insert(&[split(name).1.into()], Some(read(given, &path)?));
        Ok(Some(Box::new(folder)))
    } else {
        Err(Error::new(format!("{name} is not a .COM, .EXE, .BAT or .zip file, nor a built-in program")))
    }
}

/// The command for a drive that its program has brought along, whose folder becomes the current one.
fn command_on(drive: &mut Drives, script: &Script) -> Result<Vec<String>, Error> {
    let (name, words) = (&script.command[0], &script.command[1..]);
    if FileType::of(name).is_some() {
        return Ok([&[split(name).1.into()], words].concat());
    }
    let source = if name == ALL_FILES { "what you dropped" } else { name };
    let (path, arguments) = match choose(drive, ROOT, source, words, true)? {
        Choice::Program { path, arguments } => (path, arguments),
        Choice::Open { folder } => {
            drive.enter(&folder)?;
            return Ok(vec![BROWSER.into()]);
        }
    };
    // A damaged file in a zip shows only when it is unpacked.
    drive.read(&path).map_err(|error| Error::new(format!("{source}: {error}")))?;
    drive.enter(split(&path).0)?;
    Ok([&[path], arguments].concat())
}

/// Also returns whether the program has brought C: along.
fn mount_drives(
    drive: &mut Drives,
    script: &mut Script,
    mut kept: Option<Changes>,
    (given, catalog): (&Given, &Catalog),
) -> Result<bool, Error> {
    let own = program_drive(script, given, catalog)?;
    let is_own = own.is_some();
    let mut bases = vec![(DRIVE_C, own.unwrap_or_else(|| Box::new(Memory::default())))];
    let c = script.options.drive.iter().map(|path| (DRIVE_C, path));
    for (number, path) in c.chain(script.options.mount.iter().map(|(number, path)| (*number, path))) {
        bases.retain(|(taken, _)| *taken != number);
        bases.push((number, open_zip(given, &script.folder.join(path))?));
    }
    for (number, base) in bases {
        let layered = with_changes(base, kept.take_if(|_| number == DRIVE_C));
        drive.mount(number, Box::new(layered.map_err(|cause| Error::file("the kept files", &cause))?));
    }
    for (number, memory) in std::mem::take(&mut script.layout) {
        drive.mount(number, Box::new(memory));
    }
    Ok(is_own)
}

fn restore(machine: &mut Machine, path: PathBuf, given: &Given) -> Result<(), Error> {
    let restored = State::decode(&read(given, &path)?).and_then(|state| machine.restore(state));
    restored.map_err(|error| Error::new(format!("{}: {error}", path.display())))
}

pub fn boot(launch: &Launch, kept: &[u8], given: &Given) -> Result<Booted, Error> {
    let catalog = catalog(Vec::new());
    let mut script = script_of(launch, given, &catalog)?;
    let config = Config { host_files: script.host_files.clone(), ..script.options.config() };
    let mut machine = Machine::with(&config, Box::new(Memory::default()), catalog.clone());
    let stored = kept.to_vec();
    let kept = (!kept.is_empty()).then(|| DRIVE.decode::<Changes>(kept)).transpose();
    let warning = kept.as_ref().err().cloned();

    let pc = machine.pc().clone();
    let is_own = mount_drives(&mut pc.drive(), &mut script, kept.ok().flatten(), (given, &catalog))?;
    let command = if is_own { command_on(&mut pc.drive(), &script)? } else { script.command.clone() };
    if let Some(folder) = &script.options.cd {
        pc.drive().enter(folder)?;
    }
    if let Some(state) = &script.options.state {
        restore(&mut machine, script.folder.join(state), given)?;
    } else if let Some((name, arguments)) = command.split_first() {
        let file = catalog.find(name).is_err().then(|| find_file(&mut pc.drive(), name)).flatten();
        let (program, arguments) = program_for(&catalog, file.as_ref().unwrap_or(name), arguments)?;
        machine.start(&program, &Vec::from_iter(arguments.iter().map(String::as_str)));
    }
    Ok(Booted { machine, script, is_played: !launch.play.is_empty(), stored, warning })
}

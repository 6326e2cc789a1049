//! For tests: batch jobs on a disk in memory that can be made to fail.

use crate::dos::console::Printed;
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::pc::Random;
use crate::programs;
use crate::vfs::{Drives, Entry, Kind, Location, Lock, Memory, Storage, join};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;

/// Each file by its path from the root.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Operations count from 0.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    None,
    /// This operation fails.
    Once(usize),
    /// This operation and all later ones fail, as if the process had been killed.
    Kill(usize),
    /// From this one on, nothing that needs space succeeds.
    Full(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Read,
    Move,
    Allocate,
}

struct FaultyStorage {
    memory: Rc<RefCell<Memory>>,
    effects: Rc<RefCell<Vec<Effect>>>,
    fault: Fault,
}

impl FaultyStorage {
    fn perform<T>(&self, effect: Effect, act: impl FnOnce(&mut Memory) -> io::Result<T>) -> io::Result<T> {
        let number = self.effects.borrow().len();
        self.effects.borrow_mut().push(effect);
        match self.fault {
            Fault::Once(at) if number == at => Err(io::Error::other("injected fault")),
            Fault::Kill(at) if number >= at => Err(io::Error::other("killed")),
            Fault::Full(at) if number >= at && effect == Effect::Allocate => {
                Err(ErrorKind::StorageFull.into())
            }
            _ => act(&mut self.memory.borrow_mut()),
        }
    }
}

impl Storage for FaultyStorage {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        self.perform(Effect::Read, |memory| memory.kind(location))
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        self.perform(Effect::Read, |memory| memory.list(folder))
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        self.perform(Effect::Read, |memory| memory.read(file))
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.perform(Effect::Allocate, |memory| memory.write(file, bytes))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.perform(Effect::Move, |memory| memory.rename(from, to))
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        self.perform(Effect::Move, |memory| memory.remove(location))
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        self.perform(Effect::Allocate, |memory| memory.make_folder(folder))
    }

    fn lock(&mut self, folder: &Location) -> io::Result<Lock> {
        self.perform(Effect::Read, |memory| memory.lock(folder))
    }
}

pub struct Run {
    pub status: u8,
    /// Both streams.
    pub output: String,
    effects: Vec<Effect>,
}

impl Run {
    /// Each kind of fault at each operation of this run.
    pub fn every_fault(&self) -> Vec<Fault> {
        let once_or_kill = (0..self.effects.len()).flat_map(|at| [Fault::Once(at), Fault::Kill(at)]);
        once_or_kill.chain(self.operations(|effect| effect == Effect::Allocate).map(Fault::Full)).collect()
    }

    /// A kill before each operation that changes the disk, which covers every state that a kill can leave.
    pub fn every_kill(&self) -> Vec<Fault> {
        self.operations(|effect| effect != Effect::Read).map(Fault::Kill).collect()
    }

    fn operations(&self, is_wanted: fn(Effect) -> bool) -> impl Iterator<Item = usize> {
        (0..self.effects.len()).filter(move |&at| is_wanted(self.effects[at]))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Disk(Memory);

impl Disk {
    pub fn with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let mut disk = Self::default();
        for (path, bytes) in files {
            disk.put(path, bytes.as_ref());
        }
        disk
    }

    /// `/` separates, and the name is exact.
    pub fn put(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(&path.split('/').map(String::from).collect::<Vec<_>>(), Some(bytes.into()));
    }

    pub fn remove(&mut self, path: &str) {
        self.0
            .remove(&Location { parts: path.split('/').map(String::from).collect(), anywhere: false })
            .unwrap();
    }

    /// The files in one folder that are not built in, by name.
    pub fn files(&self, folder: &str) -> Files {
        let drive = &mut Drives::new(Box::new(self.0.clone()));
        let entries =
            drive.list(folder).unwrap_or_default().into_iter().filter(|entry| entry.kind != Kind::Folder);
        let stored = entries.filter_map(|Entry { name, .. }| {
            let path = join(folder, &name);
            drive.is_stored(&path).unwrap().then(|| (name, drive.read(&path).unwrap()))
        });
        stored.collect()
    }

    /// Runs a program and its arguments, separated by spaces. It must end, and not by a crash.
    pub fn run(&mut self, command: &str, fault: Fault) -> Run {
        let memory = Rc::new(RefCell::new(std::mem::take(&mut self.0)));
        let effects = Rc::default();
        let storage = FaultyStorage { memory: memory.clone(), effects: Rc::clone(&effects), fault };
        let config = Config {
            console: crate::machine::ConsoleKind::Streams { is_terminal: [false; 2] },
            ..Config::default()
        };
        let mut machine = Machine::with(&config, Box::new(storage), programs::catalog(Vec::new()));
        let words: Vec<&str> = command.split(' ').collect();
        machine.start_named(words[0], &words[1..]).unwrap();
        let mut output = String::new();
        loop {
            for (_, printed) in machine.take_printed() {
                let Printed::Text(text) = printed else { panic!("only binaries print bytes") };
                output += &text;
            }
            if let Some(outcome) = machine.outcome() {
                let status = outcome.clone().unwrap_or_else(|error| error.status());
                assert_ne!(status, 101, "{outcome:?}");
                self.0 = memory.take();
                return Run { status, output, effects: effects.take() };
            }
            assert!(machine.now() < Time::from_secs(24 * 3_600), "{command} does not end");
            machine.input(Input::Piped(Some(Vec::new())));
            machine.run_for(Time::from_secs(1));
        }
    }

    /// Runs a command that must succeed, and returns its output.
    pub fn succeed(&mut self, command: &str) -> String {
        let Run { status, output, .. } = self.run(command, Fault::None);
        assert_eq!(status, 0, "{output}");
        output
    }

    /// Runs a command that must fail and change nothing, and returns its output.
    pub fn fail(&self, command: &str) -> String {
        let mut disk = self.clone();
        let Run { status, output, .. } = disk.run(command, Fault::None);
        assert!(status != 0 && disk == *self, "{output}");
        output
    }

    /// What a command would do, and the disk that it would leave.
    pub fn run_on_copy(&self, command: &str, fault: Fault) -> (Run, Self) {
        let mut disk = self.clone();
        (disk.run(command, fault), disk)
    }
}

/// Presses random keys at a program on a screen, starting it again whenever it ends. It must not fail.
pub fn press_random_keys(config: &Config, command: &[&str], count: usize) {
    const NAMED: &str = "Enter Enter Space Space Esc Up Down Left Right Home End Delete Insert Backspace Tab F3 Ctrl+C Ctrl+Z";
    let (mut machine, mut random) = (Machine::new(config), Random::new(1));
    let named: Vec<&str> = NAMED.split(' ').collect();
    for _ in 0..count {
        if !machine.is_running() {
            assert!(matches!(machine.outcome(), None | Some(Ok(_))), "{:?}", machine.outcome());
            machine.start_named(command[0], &command[1..]).unwrap();
        }
        match random.below(4) {
            0 => machine.press(random.pick(&named).unwrap()),
            _ => machine.type_text(&char::from(random.between(0x20, 0x7E) as u8).to_string()),
        }
        .unwrap();
        machine.run_for(Time::from_millis(50));
    }
}

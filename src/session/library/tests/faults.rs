//! Fails each call to the store in turn, either once or from then on as a kill does.

use super::stores::with_each_store;
use super::*;
use crate::machine::state::STATE;
use crate::vfs::{Details, Disposition, Entry, OpenFile, OpenMode, Stamp, Version};
use std::cell::Cell;
use std::ops::Range;

struct Faults {
    calls: Cell<usize>,
    failing: Range<usize>,
}

/// Passes calls on to `inner`, except those that are to fail.
struct Faulty<T> {
    inner: T,
    faults: Rc<Faults>,
}

impl<T> Faulty<T> {
    fn count(&self) -> io::Result<()> {
        let call = self.faults.calls.replace(self.faults.calls.get() + 1);
        if self.faults.failing.contains(&call) { Err(io::Error::other("injected fault")) } else { Ok(()) }
    }

    fn wrap<U>(&self, inner: U) -> Box<Faulty<U>> {
        Box::new(Faulty { inner, faults: self.faults.clone() })
    }
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name(&mut self, $($argument: $kind),*) -> io::Result<$result> {
            self.count()?;
            self.inner.$name($($argument),*)
        }
    )*};
}

impl Store for Faulty<Rc<dyn Store>> {
    fn open(&self, folder: &Location) -> io::Result<Box<dyn Storage>> {
        self.count()?;
        Ok(self.wrap(self.inner.open(folder)?))
    }

    fn lock(&self) -> io::Result<Lock> {
        self.count()?;
        self.inner.lock()
    }

    fn now(&self) -> DateTime {
        self.inner.now()
    }

    fn clock(&self) -> u64 {
        self.inner.clock()
    }

    fn tag(&self) -> u32 {
        self.inner.tag()
    }

    fn describe(&self, location: &Location) -> String {
        self.inner.describe(location)
    }
}

impl Storage for Faulty<Box<dyn Storage>> {
    forward! {
        kind(location: &Location) -> Option<Kind>;
        list(folder: &Location) -> Vec<Entry>;
        read(file: &Location) -> Vec<u8>;
        details(location: &Location) -> Details;
        version(file: &Location) -> Option<Version>;
        generation(folder: &Location) -> u64;
        write(file: &Location, bytes: &[u8]) -> ();
        write_if_new(file: &Location, bytes: &[u8], details: Details) -> bool;
        rename(from: &Location, to: &Location) -> ();
        rename_to_new(from: &Location, to: &Location) -> ();
        remove(location: &Location) -> ();
        make_folder(folder: &Location) -> ();
        set_attributes(location: &Location, attributes: u8) -> ();
        set_stamp(location: &Location, stamp: Stamp) -> ();
        lock(folder: &Location) -> Lock;
    }

    fn open(&mut self, file: &Location, mode: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        self.count()?;
        let opened = self.inner.open(file, mode, how)?;
        Ok(self.wrap(opened))
    }
}

impl OpenFile for Faulty<Box<dyn OpenFile>> {
    forward! {
        read_at(position: u64, buffer: &mut [u8]) -> usize;
        write_at(position: u64, bytes: &[u8]) -> usize;
        size() -> u64;
        set_size(size: u64) -> ();
    }
}

/// Does all that the library can do, and goes on after any failure, as a user would.
fn work(library: &Library, state: &crate::vfs::SavedDrives) -> Option<()> {
    let (mut package, mut drives) = open_in(library, "/game.zip", &with(GAME, &[("NOTES.TXT", b"")])).ok()?;
    open(&mut drives, "SCORES", PLAIN).and_then(|file| drives.dos().close(file)).ok();
    drives.dos().rename(&path("GAME.EXE"), &path("OLD.EXE")).ok();
    package.save_state("C:\\GAME.EXE", crate::session::library::Slot::Quick, &STATE.encode(&2)).ok();
    drives.restore(state, RestoreScope::All).ok();
    package.import(&Bundle::from_zip(&zipped(&[("B.SAV", b"imported")])).unwrap(), None).ok();
    open_in(library, "/game.zip", &[("GAME.EXE", b"newer")]).ok()?.0.carry_over(&package).ok().map(drop)
}

/// Returns whether the faults were reached.
fn check_with(failing: Range<usize>) -> bool {
    let has_failed = Cell::new(false);
    with_each_store(|store| {
        let run = &mut Run::start(store.client(), "/game.zip", GAME);
        run.drives.remove("LEVELS\\ONE.DAT").unwrap();
        run.save("A.SAV", "early");
        let state = run.drives.save(u64::MAX).unwrap();
        run.save("A.SAV", "late");
        run.save("B.SAV", "other");
        run.package
            .save_state("C:\\GAME.EXE", crate::session::library::Slot::Quick, &STATE.encode(&1))
            .unwrap();

        let faults = Rc::new(Faults { calls: Cell::new(0), failing: failing.clone() });
        let faulty = Faulty { inner: run.client.library.store.clone(), faults: faults.clone() };
        let is_done = work(&Library::new(Rc::new(faulty)), &state).is_some();
        let was_reached = faults.calls.get() > failing.start;
        assert!(is_done || was_reached);
        has_failed.set(has_failed.get() || was_reached);
        run.client.sync();

        for files in [with(GAME, &[]), with(GAME, &[("NOTES.TXT", b"")])] {
            let next = &mut Run::start(store.client(), "/game.zip", &files);
            let kept = [texts_under(&next.package, kept_files::FILES), next.aside()].concat();
            assert!(
                ["late", "other"].iter().all(|text| kept.iter().any(|kept| kept == text)),
                "{failing:?}: {kept:?}"
            );
            assert_eq!([next.read("SCORES"), next.read("LEVELS\\ONE.DAT")], ["none", "-"], "{failing:?}");
            assert!([next.read("GAME.EXE"), next.read("OLD.EXE")].contains(&"code".into()), "{failing:?}");
            let first = next.package.states().unwrap().remove(0);
            assert_eq!(next.client.retrying(|| next.package.read_state(&first)), STATE.encode(&1));
        }
    });
    has_failed.get()
}

#[test]
fn a_failure_of_any_call_to_the_store_damages_nothing_that_is_kept() {
    let mut calls = (0..).step_by(if cfg!(unoptimised) { 9 } else { 1 });
    let count = calls.find(|&call| !(check_with(call..call + 1) && check_with(call..usize::MAX)));
    assert!(count > Some(100), "{count:?}");
}

//! The two stores. For the second, a map stands in for IndexedDB, and is used as the page uses that.

use crate::bios::DateTime;
use crate::os::library::FolderStore;
use crate::session::library::Library;
use crate::session::library::mirror::{Batch, Mirror, Row};
use crate::vfs::{Location, Storage};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use tempfile::TempDir;

#[derive(Default)]
pub struct Database {
    revision: u64,
    rows: BTreeMap<String, (Row, Vec<u8>)>,
    /// What closing pages have left in localStorage.
    stashes: Vec<(Batch, Vec<u8>)>,
    tabs: Cell<u32>,
}

pub enum TestStore {
    Folder(TempDir),
    Browser(Rc<RefCell<Database>>),
}

/// A process or a tab.
pub struct Client {
    pub library: Library,
    tab: Option<(Mirror, Rc<RefCell<Database>>)>,
}

pub fn with_each_store(test: impl Fn(&TestStore)) {
    // Every write is synced, which is much quicker in memory.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    test(&TestStore::Folder(folder));
    println!("the folder has passed");
    test(&TestStore::Browser(Rc::default()));
}

impl TestStore {
    pub fn client(&self) -> Client {
        let database = match self {
            Self::Folder(folder) => {
                return Client {
                    library: Library::new(Rc::new(FolderStore(folder.path().into()))),
                    tab: None,
                };
            }
            Self::Browser(database) => database,
        };
        let (mirror, tag) = (Mirror::default(), database.borrow().tabs.get() + 1);
        database.borrow().tabs.set(tag);
        mirror.set_clock(DateTime::default(), tag);
        let library = Library::new(Rc::new(mirror.clone()));
        let client = Client { library, tab: Some((mirror.clone(), database.clone())) };
        client.sync();
        let stashes = std::mem::take(&mut database.borrow_mut().stashes);
        for (batch, bytes) in stashes {
            client.retrying(|| mirror.recover(&batch, &bytes));
        }
        client.sync();
        client
    }

    /// Waits until the clock that dates a folder's files has moved past this moment.
    pub fn let_time_pass(&self) {
        let store = self.client().library.store;
        let (now, probe) = (store.clock(), Location::of("probe"));
        let mut root: Box<dyn Storage> = store.open(&Location::default()).unwrap();
        while root.version(&probe).unwrap().is_none_or(|version| version.changed <= now) {
            root.write(&probe, b"").unwrap();
        }
    }
}

impl Client {
    pub fn sync(&self) {
        self.transact(true, true);
    }

    /// A transaction may fail, or the page may close before it hears that it has committed.
    pub fn transact(&self, commits: bool, is_confirmed: bool) {
        let Some((mirror, database)) = &self.tab else { return };
        let database = &mut *database.borrow_mut();
        if !mirror.knows(database.revision) {
            mirror.set_rows(database.revision, database.rows.values().map(|(row, _)| row.clone()).collect());
        }
        for path in mirror.wanted() {
            mirror.give(&path, &database.rows[&path].1);
        }
        assert!(mirror.wanted().is_empty());
        let (batch, bytes) = mirror.merge();
        if !commits {
            return;
        }
        if batch.rows.len() + batch.removed.len() > 0 {
            database.revision = batch.revision;
        }
        let mut bytes = &bytes[..];
        for row in batch.rows {
            let contents = bytes.split_off(..row.size.unwrap_or(0) as usize).unwrap();
            database.rows.insert(row.path.clone(), (row, contents.into()));
        }
        for row in batch.removed {
            database.rows.remove(&row.path);
        }
        if is_confirmed {
            mirror.confirm();
        }
    }

    /// Repeats `act` until the mirror has loaded what it needs.
    pub fn retrying<T>(&self, mut act: impl FnMut() -> io::Result<T>) -> T {
        loop {
            match (act(), &self.tab) {
                (Err(_), Some((mirror, _))) if mirror.take_needs_sync() => self.sync(),
                (result, _) => return result.unwrap(),
            }
        }
    }

    /// A process does nothing as it is killed. A page has time only to write to localStorage.
    pub fn kill(&self) {
        if let Some((mirror, database)) = &self.tab {
            database.borrow_mut().stashes.extend(mirror.unsaved());
        }
    }
}

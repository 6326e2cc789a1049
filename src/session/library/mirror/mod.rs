//! A store for a host whose database answers only asynchronously, as a browser's does.
//!
//! The library works on a copy in memory. From time to time the copy is merged with the database, file by file,
//! in one of the database's transactions. Only the packages that are in use have their contents loaded.

mod folder;
mod sync;

pub use sync::{Batch, Row};

use super::{Store, manifest, titles};
use crate::bios::DateTime;
use crate::vfs::{Body, Location, Lock, Memory, Node, Storage};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::rc::Rc;

type Path = Vec<String>;

/// A package's folder has this many names in its path.
const PACKAGE_DEPTH: usize = 2;

#[derive(Clone)]
pub struct Mirror(Rc<RefCell<Replica>>);

impl Default for Mirror {
    fn default() -> Self {
        let mut replica = Replica::default();
        replica.tree.is_unbounded = true;
        Self(Rc::new(RefCell::new(replica)))
    }
}

#[derive(Default)]
struct Replica {
    tree: Memory,
    /// Each entry as it was when it was last merged, and its revision in the database.
    merged: BTreeMap<Path, (u64, Node)>,
    /// The database's entries, and its revision, when they were last read.
    rows: BTreeMap<Path, Row>,
    revision: Option<u64>,
    /// Contents that have been fetched for the next merge.
    fetched: BTreeMap<Path, Vec<u8>>,
    /// The entries of a transaction that has not committed yet. `None` stands for a removal.
    sent: Vec<(Path, Option<Node>)>,
    /// The folders of the packages that are in use.
    followed: BTreeSet<Path>,
    /// Set when something failed only because its contents were not loaded.
    needs_sync: bool,
    /// Counts the changes to names, and to files that are replaced whole.
    clock: u64,
    changed_at: BTreeMap<Path, u64>,
    now: DateTime,
    tag: u32,
}

impl Replica {
    fn note_change(&mut self, path: &[String]) {
        self.clock += 1;
        self.changed_at.insert(path.to_vec(), self.clock);
    }

    fn is_followed(&self, path: &[String]) -> bool {
        let is_manifest = path.len() == PACKAGE_DEPTH + 1 && path[PACKAGE_DEPTH] == manifest::FILE;
        // The shelf shows every title.
        let is_title = path.first().is_some_and(|root| root == titles::TITLES);
        is_manifest
            || is_title
            || path.get(..PACKAGE_DEPTH).is_some_and(|package| self.followed.contains(package))
    }

    fn follow(&mut self, path: &[String]) -> io::Result<()> {
        let Some(package) = path.get(..PACKAGE_DEPTH) else { return Ok(()) };
        self.followed.insert(package.to_vec());
        let inside = self.tree.nodes().range(package.to_vec()..);
        let mut inside = inside.take_while(|(path, _)| path.starts_with(package));
        if inside.any(|(_, node)| matches!(node.body, Body::Unread(_))) {
            self.needs_sync = true;
            return Err(io::Error::new(
                ErrorKind::WouldBlock,
                "it has not been loaded from the browser's storage",
            ));
        }
        Ok(())
    }
}

impl Mirror {
    /// `tag` tells this tab from others.
    pub fn set_clock(&self, now: DateTime, tag: u32) {
        let replica = &mut *self.0.borrow_mut();
        replica.now = now;
        replica.tag = tag;
    }

    /// Whether something has failed that would succeed after a merge.
    pub fn take_needs_sync(&self) -> bool {
        std::mem::take(&mut self.0.borrow_mut().needs_sync)
    }
}

impl Store for Mirror {
    fn open(&self, folder: &Location) -> io::Result<Box<dyn Storage>> {
        self.0.borrow_mut().follow(&folder.parts)?;
        Ok(Box::new(folder::MirrorFolder::new(self.0.clone(), folder.clone())))
    }

    /// A page has one thread, and other tabs work on their own copies.
    fn lock(&self) -> io::Result<Lock> {
        Ok(Box::new(()))
    }

    fn now(&self) -> DateTime {
        self.0.borrow().now
    }

    fn clock(&self) -> u64 {
        self.0.borrow().clock
    }

    fn tag(&self) -> u32 {
        self.0.borrow().tag
    }

    fn describe(&self, location: &Location) -> String {
        location.parts.last().cloned().unwrap_or_default()
    }

    fn viewer(&self) -> &'static str {
        "Files"
    }
}

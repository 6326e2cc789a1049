//! Merges a mirror with its database.
//!
//! In one transaction the host calls [`Mirror::knows`] and perhaps [`Mirror::set_rows`], gives the contents that
//! are [`Mirror::wanted`], and stores the result of [`Mirror::merge`]. When that has committed, it calls
//! [`Mirror::confirm`]. After a failure the changes are still in the mirror, and go with the next merge.

use super::{Mirror, PACKAGE_DEPTH, Path, Replica};
use crate::session::library::aside::{ASIDE, Mode};
use crate::session::library::kept_files::FILES;
use crate::session::library::layer::{REMOVED, format_removals, parse_removals};
use crate::session::library::{Library, ZIPS, manifest};
use crate::vfs::{Body, Details, Kind, Location, Memory, Node, Stamp, Storage};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;

/// A file or folder in the database. A file's contents are stored apart from it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub path: String,
    /// That of the transaction that last changed it.
    pub revision: u64,
    /// The tag of the tab that did so.
    pub writer: u32,
    /// `None` for a folder.
    pub size: Option<u64>,
    pub attributes: u8,
    /// In DOS's format.
    pub date: u16,
    pub time: u16,
}

/// Changes to the database. The files' contents go with it, one after another.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub revision: u64,
    pub rows: Vec<Row>,
    /// Only their paths and revisions count.
    pub removed: Vec<Row>,
}

impl Row {
    fn of(path: &[String], node: &Node, revision: u64, writer: u32) -> Self {
        let Details { attributes, stamp: Stamp { date, time } } = node.details();
        let size = Some(node.kind()).filter(|&kind| kind != Kind::Folder).map(Kind::size);
        Self { path: path.join("/"), revision, writer, size, attributes, date, time }
    }

    fn details(&self) -> Details {
        Details { attributes: self.attributes, stamp: Stamp { date: self.date, time: self.time } }
    }

    /// Without `bytes`, a file's contents stay unread.
    fn insert_into(&self, tree: &mut Memory, bytes: Option<&[u8]>) {
        let path = Location::of(&self.path).parts;
        match (self.size, bytes) {
            (Some(size), None) => tree.insert_unread(&path, size),
            (size, bytes) => tree.insert(&path, size.and(bytes).map(Vec::from)),
        }
        tree.set_details(&path, self.details()).ok();
    }

    fn node(&self, bytes: Option<&[u8]>) -> Option<Node> {
        let mut tree = Memory::default();
        self.insert_into(&mut tree, bytes);
        tree.nodes().get(&Location::of(&self.path).parts).cloned()
    }
}

fn bytes_of(node: &Node) -> Option<Vec<u8>> {
    if let Body::File(contents) = &node.body { Some(contents.to_vec()) } else { None }
}

fn is_same(one: Option<&Node>, other: Option<&Node>) -> bool {
    one.map(|node| (&node.body, node.details())) == other.map(|node| (&node.body, node.details()))
}

/// Files that have lost to another version, with their paths in the mirror.
type Losers = Memory;

impl Replica {
    /// The paths whose row is newer than the mirror, or whose contents are needed and not loaded.
    fn outdated(&self) -> BTreeSet<Path> {
        let is_outdated = |path: &Path, row: &Row| match self.merged.get(path) {
            Some((revision, node)) if *revision == row.revision => {
                matches!(node.body, Body::Unread(_)) && self.is_followed(path)
            }
            _ => true,
        };
        let changed = self.rows.iter().filter(|(path, row)| is_outdated(path, row)).map(|(path, _)| path);
        let removed = self.merged.keys().filter(|path| !self.rows.contains_key(*path));
        let mut paths = BTreeSet::new();
        paths.extend(changed.chain(removed).cloned());
        paths
    }

    fn is_changed_here(&self, path: &Path) -> bool {
        !is_same(self.tree.nodes().get(path), self.merged.get(path).map(|(_, node)| node))
    }

    /// Takes what is at `path` out of the tree. Its files become losers.
    fn clear(&mut self, path: &Path, losers: &mut Losers) {
        let inside = self.tree.nodes().range(path.clone()..).take_while(|(inner, _)| inner.starts_with(path));
        for inner in Vec::from_iter(inside.map(|(inner, _)| inner.clone())).iter().rev() {
            if let Some(bytes) = bytes_of(&self.tree.nodes()[inner]) {
                losers.insert(inner, Some(bytes));
            }
            self.tree.remove(&Location::at(inner)).ok();
        }
    }

    /// Makes way for a folder or file of the database at `path`, and puts it there.
    fn take_over(&mut self, path: &Path, row: &Row, bytes: Option<&[u8]>, losers: &mut Losers) {
        for depth in 1..=path.len() {
            let place = path[..depth].to_vec();
            let needs_folder = depth < path.len() || row.size.is_none();
            if self.tree.nodes().get(&place).is_some_and(|node| (node.body == Body::Folder) != needs_folder) {
                self.clear(&place, losers);
            }
        }
        row.insert_into(&mut self.tree, bytes);
        self.note_change(path);
    }

    fn pull_removal(&mut self, path: &Path) {
        let is_open = matches!(self.tree.nodes().get(path), Some(Node { body: Body::File(file), .. }) if file.is_shared());
        // A file that is in use or has changed stays, as does a folder that is not empty. They are stored again.
        if !is_open && !self.is_changed_here(path) && self.tree.remove(&Location::at(path)).is_ok() {
            self.note_change(path);
            self.changed_at.remove(path);
        }
        self.merged.remove(path);
    }

    fn pull(&mut self, path: &Path, row: &Row, losers: &mut Losers) {
        let bytes = self.fetched.remove(path);
        let Some(theirs) = row.node(bytes.as_deref()) else { return };
        let is_changed = self.is_changed_here(path);
        let is_newer = self.merged.get(path).is_none_or(|(revision, _)| *revision != row.revision);
        let ours = self.tree.nodes().get(path);
        let is_open = matches!(ours, Some(Node { body: Body::File(file), .. }) if file.is_shared());
        let name = path.get(PACKAGE_DEPTH).filter(|_| path.len() == PACKAGE_DEPTH + 1).map(String::as_str);
        match (ours, &bytes) {
            (Some(ours), _) if ours.body == theirs.body => {
                if !is_changed || ours.body == Body::Folder {
                    self.tree.set_details(path, row.details()).ok();
                }
            }
            // It is merged when it has been closed or written.
            _ if is_open && !is_changed => return,
            // Only its contents were fetched.
            _ if is_changed && !is_newer => {}
            (Some(ours @ Node { body: Body::File(_), .. }), Some(bytes)) if is_changed => match name {
                Some(manifest::FILE) => self.take_over(path, row, Some(bytes), losers),
                Some(REMOVED) => {
                    let both =
                        [&bytes_of(ours).unwrap_or_default(), bytes].map(|list| parse_removals("", list));
                    match both {
                        [Ok(ours), Ok(theirs)] => {
                            self.tree.insert(path, Some(format_removals(&(&ours | &theirs))))
                        }
                        _ => self.take_over(path, row, Some(bytes), losers),
                    }
                    self.note_change(path);
                }
                _ => losers.insert(path, Some(bytes.clone())),
            },
            _ => self.take_over(path, row, bytes.as_deref(), losers),
        }
        self.merged.insert(path.clone(), (row.revision, theirs));
    }

    /// What has been changed here since the last merge. `None` stands for a removal.
    fn own_changes(&self) -> Vec<(Path, Option<Node>)> {
        let nodes = self.tree.nodes();
        let changed = nodes
            .iter()
            .filter(|(path, node)| !matches!(node.body, Body::Unread(_)) && self.is_changed_here(path));
        let removed = self.merged.keys().filter(|path| !nodes.contains_key(*path));
        let changed = changed.map(|(path, node)| (path.clone(), Some(node.clone())));
        changed.chain(removed.map(|path| (path.clone(), None))).collect()
    }

    /// A program's writes leave a file in memory with its old date.
    fn date_written_files(&mut self) {
        for (path, node) in self.own_changes() {
            let Some(node) = node.filter(|node| node.body != Body::Folder) else { continue };
            let before = self.merged.get(&path).map(|(_, before)| before);
            let old_stamp = before.map_or(Stamp::default(), |before| before.details().stamp);
            if node.details().stamp == old_stamp && before.is_none_or(|before| before.body != node.body) {
                self.tree.set_stamp(&Location::at(&path), self.now.into()).ok();
            }
        }
    }

    /// `revision_of` gives each row's revision.
    fn batch(
        &self,
        changes: &[(Path, Option<Node>)],
        revision_of: &dyn Fn(&Path) -> u64,
    ) -> (Batch, Vec<u8>) {
        let (mut batch, mut bytes) =
            (Batch { revision: self.revision.unwrap_or(0) + 1, ..Batch::default() }, Vec::new());
        for (path, node) in changes {
            if let Some(node) = node {
                batch.rows.push(Row::of(path, node, revision_of(path), self.tag));
                bytes.extend(bytes_of(node).unwrap_or_default());
            } else if let Some((_, node)) = self.merged.get(path) {
                batch.removed.push(Row::of(path, node, revision_of(path), self.tag));
            }
        }
        (batch, bytes)
    }
}

impl Mirror {
    /// Whether the mirror has the rows of the database at this revision.
    pub fn knows(&self, revision: u64) -> bool {
        self.0.borrow().revision == Some(revision)
    }

    pub fn set_rows(&self, revision: u64, rows: Vec<Row>) {
        let replica = &mut *self.0.borrow_mut();
        // A database that has gone back was cleared by the browser. All that is here must be stored again.
        if replica.revision.is_some_and(|known| revision < known) {
            replica.merged.clear();
        }
        replica.revision = Some(revision);
        replica.fetched.clear();
        replica.rows.clear();
        replica.rows.extend(rows.into_iter().map(|row| (Location::of(&row.path).parts, row)));
    }

    /// The files whose contents the merge needs.
    pub fn wanted(&self) -> Vec<String> {
        let replica = self.0.borrow();
        let is_wanted = |path: &Path| {
            let is_file = replica.rows.get(path).is_some_and(|row| row.size.is_some());
            let is_changed = replica.tree.nodes().contains_key(path) && replica.is_changed_here(path);
            is_file && !replica.fetched.contains_key(path) && (replica.is_followed(path) || is_changed)
        };
        replica.outdated().into_iter().filter(is_wanted).map(|path| path.join("/")).collect()
    }

    pub fn give(&self, path: &str, bytes: &[u8]) {
        self.0.borrow_mut().fetched.insert(Location::of(path).parts, bytes.into());
    }

    /// Takes in the database's changes, and returns the mirror's. Where both have changed a file, the mirror's
    /// version stays and the other is set aside.
    pub fn merge(&self) -> (Batch, Vec<u8>) {
        let mut losers = Losers::default();
        {
            let replica = &mut *self.0.borrow_mut();
            let outdated = replica.outdated();
            for path in outdated.iter().rev() {
                if !replica.rows.contains_key(path) {
                    replica.pull_removal(path);
                }
            }
            for path in &outdated {
                if let Some(row) = replica.rows.get(path).cloned() {
                    replica.pull(path, &row, &mut losers);
                }
            }
        }
        self.set_aside(losers);
        let replica = &mut *self.0.borrow_mut();
        replica.date_written_files();
        replica.sent = replica.own_changes();
        replica.batch(&replica.sent, &|_| replica.revision.unwrap_or(0) + 1)
    }

    /// The database has stored the last result of [`Self::merge`].
    pub fn confirm(&self) {
        let replica = &mut *self.0.borrow_mut();
        if replica.sent.is_empty() {
            return;
        }
        let revision = replica.revision.unwrap_or(0) + 1;
        replica.revision = Some(revision);
        for (path, node) in std::mem::take(&mut replica.sent) {
            if let Some(node) = node {
                replica.rows.insert(path.clone(), Row::of(&path, &node, revision, replica.tag));
                replica.merged.insert(path, (revision, node));
            } else {
                replica.rows.remove(&path);
                replica.merged.remove(&path);
            }
        }
    }

    /// Makes a set in each package that has losers among its files or its earlier sets.
    fn set_aside(&self, losers: Losers) {
        let library = Library::new(Rc::new(self.clone()));
        let mut by_package = std::collections::BTreeMap::<&String, Memory>::new();
        for (path, node) in losers.nodes() {
            let (name, inner) = match &path[..] {
                [root, name, folder, inner @ ..] if root == ZIPS && folder == FILES => (name, inner),
                [root, name, folder, _, inner @ ..] if root == ZIPS && folder == ASIDE => (name, inner),
                _ => continue,
            };
            if let Some(bytes) = bytes_of(node).filter(|_| !inner.is_empty()) {
                by_package.entry(name).or_default().insert(inner, Some(bytes));
            }
        }
        for (name, mut files) in by_package {
            let paths = files.nodes().iter().filter(|(_, node)| node.body != Body::Folder);
            let locations = Vec::from_iter(paths.map(|(path, _)| Location::at(path)));
            // Writes to memory cannot fail, and a package that has been changed here is loaded.
            library
                .package(name)
                .and_then(|package| package.set_aside(&locations, Mode::CopyFrom(&mut files)))
                .ok();
        }
    }

    /// The changes that have not been stored, for a page that is closing and cannot wait for its database. Each
    /// row has the revision that it was changed from.
    pub fn unsaved(&self) -> Option<(Batch, Vec<u8>)> {
        let replica = &mut *self.0.borrow_mut();
        replica.date_written_files();
        let changes = replica.own_changes();
        let has_news = changes.iter().any(|(path, node)| path.len() > PACKAGE_DEPTH || node.is_none());
        let revision_of = |path: &Path| replica.merged.get(path).map_or(0, |(revision, _)| *revision);
        has_news.then(|| replica.batch(&changes, &revision_of))
    }

    /// Applies what [`Self::unsaved`] gave on an earlier page. If a file has been changed since by another tab, that
    /// version stays, and this one is set aside.
    pub fn recover(&self, batch: &Batch, mut bytes: &[u8]) -> io::Result<()> {
        let mut losers = Losers::default();
        {
            let replica = &mut *self.0.borrow_mut();
            let rows = batch.rows.iter().chain(&batch.removed).map(|row| Location::of(&row.path).parts);
            Vec::from_iter(rows.map(|path| replica.follow(&path))).into_iter().collect::<io::Result<()>>()?;
            // The row may come from a transaction of the earlier page itself, which it never heard the end of.
            let is_current = |replica: &Replica, path: &Path, row: &Row| {
                let is_own = |stored: &Row| stored.writer == row.writer && stored.revision <= batch.revision;
                replica.rows.get(path).is_none_or(|stored| stored.revision == row.revision || is_own(stored))
                    && !replica.is_changed_here(path)
            };
            for row in batch.removed.iter().rev() {
                let path = Location::of(&row.path).parts;
                if is_current(replica, &path, row) && replica.tree.remove(&Location::at(&path)).is_ok() {
                    replica.note_change(&path);
                }
            }
            for row in &batch.rows {
                let path = Location::of(&row.path).parts;
                let contents =
                    bytes.split_off(..row.size.unwrap_or(0) as usize).ok_or(io::ErrorKind::InvalidData)?;
                if is_current(replica, &path, row) {
                    replica.take_over(&path, row, Some(contents), &mut losers);
                } else if row.size.is_some()
                    && replica.tree.nodes().get(&path).and_then(bytes_of).as_deref() != Some(contents)
                {
                    losers.insert(&path, Some(contents.into()));
                }
            }
        }
        self.set_aside(losers);
        Ok(())
    }
}

//! A storage in memory.

use super::contents::Contents;
use super::entry::Stamp;
use super::sharing::OpenMode;
use super::storage::{
    Base, Changes, Details, Disposition, Entry, Kind, Location, Lock, OpenFile, SavedBody, Selection,
    Storage, not_found,
};
use super::volume::move_keys;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

/// The drive is full at this many bytes, counting [`ENTRY_COST`] for each name. Growth through open files is
/// not counted here, because the quota limits it.
const CAPACITY: usize = 256 << 20;
const ENTRY_COST: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Folder,
    File(Contents),
    /// A file of which only the size is known.
    Unread(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub body: Body,
    /// `None` means [`Details::plain`].
    details: Option<Details>,
    cost: usize,
}

impl Node {
    pub fn details(&self) -> Details {
        self.details.unwrap_or(Details::plain(self.kind()))
    }

    pub fn kind(&self) -> Kind {
        match &self.body {
            Body::Folder => Kind::Folder,
            Body::File(contents) => Kind::File { size: contents.length() },
            Body::Unread(size) => Kind::File { size: *size },
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    nodes: BTreeMap<Vec<String>, Node>,
    used: usize,
    /// See [`Storage::root_alias`].
    pub root_alias: Option<String>,
    /// See [`Storage::diskette_count`].
    pub diskette_count: u8,
    /// Whether it may grow beyond the capacity of a drive.
    pub is_unbounded: bool,
}

impl Memory {
    /// Inserts a file at `parts`, or a folder if `bytes` is `None`. Creates missing parent folders.
    pub fn insert(&mut self, parts: &[String], bytes: Option<Vec<u8>>) {
        self.insert_body(parts, bytes.map_or(Body::Folder, |bytes| Body::File(bytes[..].into())));
    }

    /// Whether more has been inserted than the drive holds.
    pub fn is_overfull(&self) -> bool {
        self.used > CAPACITY
    }

    pub fn insert_unread(&mut self, parts: &[String], size: u64) {
        self.insert_body(parts, Body::Unread(size));
    }

    pub fn nodes(&self) -> &BTreeMap<Vec<String>, Node> {
        &self.nodes
    }

    /// The number of files and folders.
    pub fn name_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn set_details(&mut self, parts: &[String], details: Details) -> io::Result<()> {
        self.nodes.get_mut(parts).ok_or_else(not_found)?.details = Some(details);
        Ok(())
    }

    /// A node that replaces another of its kind inherits its details.
    fn insert_body(&mut self, parts: &[String], body: Body) {
        if let Some((_, parent @ [_, ..])) = parts.split_last()
            && !self.nodes.get(parent).is_some_and(|node| node.body == Body::Folder)
        {
            self.insert_body(parent, Body::Folder);
        }
        let cost = ENTRY_COST + if let Body::File(contents) = &body { contents.length() as usize } else { 0 };
        let old = self.take(parts).filter(|old| (old.body == Body::Folder) == (body == Body::Folder));
        let details = old.and_then(|old| old.details);
        self.used += cost;
        self.nodes.insert(parts.to_vec(), Node { body, details, cost });
    }

    fn take(&mut self, parts: &[String]) -> Option<Node> {
        let node = self.nodes.remove(parts)?;
        self.used -= node.cost;
        Some(node)
    }

    fn create(&mut self, location: &Location, bytes: Option<Vec<u8>>) -> io::Result<()> {
        self.check_creatable(location)?;
        if self.used + ENTRY_COST + bytes.as_ref().map_or(0, Vec::len) > CAPACITY && !self.is_unbounded {
            return Err(ErrorKind::StorageFull.into());
        }
        self.insert(&location.parts, bytes);
        Ok(())
    }

    fn contents(&self, file: &Location) -> io::Result<&Contents> {
        match &self.nodes.get(&file.parts).ok_or_else(not_found)?.body {
            Body::File(contents) => Ok(contents),
            Body::Folder => Err(ErrorKind::IsADirectory.into()),
            Body::Unread(_) => Err(io::Error::new(ErrorKind::Unsupported, "the script gives only its size")),
        }
    }
}

impl Storage for Memory {
    fn is_restorable(&self, _: &Location) -> bool {
        true
    }

    fn changes(&mut self, room: u64) -> io::Result<Changes> {
        Changes::read(self, Base::Nothing, room)
    }

    fn restore_changes(&mut self, changes: &Changes, _: Selection) -> io::Result<Option<String>> {
        if changes.base == Base::Nothing {
            changes.remove_others(self)?;
        }
        changes.overlay(self, &|_| true)?;
        for (parts, entry) in &changes.entries {
            if let SavedBody::Unread(size) = entry.body
                && !self.nodes.contains_key(parts)
            {
                self.check_creatable(&Location::at(parts))?;
                self.insert_unread(parts, size);
                self.set_details(parts, entry.details)?;
            }
        }
        Ok(None)
    }

    fn diskette_count(&self) -> u8 {
        self.diskette_count
    }

    fn root_alias(&self) -> Option<String> {
        self.root_alias.clone()
    }

    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        if location.parts.is_empty() {
            return Ok(Some(Kind::Folder));
        }
        Ok(self.nodes.get(&location.parts).map(Node::kind))
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        if self.kind(folder)? != Some(Kind::Folder) {
            return Err(not_found());
        }
        let below =
            self.nodes.range(folder.parts.clone()..).take_while(|(path, _)| path.starts_with(&folder.parts));
        let children = below.filter(|(path, _)| path.len() == folder.parts.len() + 1);
        Ok(children
            .map(|(path, node)| Entry { name: path[path.len() - 1].clone(), kind: node.kind() })
            .collect())
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        Ok(self.contents(file)?.to_vec())
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.create(file, Some(bytes.to_vec()))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        self.nodes.get(&from.parts).ok_or_else(not_found)?;
        self.check_creatable(to)?;
        if from.parts != to.parts {
            self.take(&to.parts);
            move_keys(&mut self.nodes, &from.parts, &to.parts);
        }
        Ok(())
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        let next = self.nodes.range(location.parts.clone()..).nth(1);
        if next.is_some_and(|(path, _)| path.starts_with(&location.parts)) {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.take(&location.parts).map(drop).ok_or_else(not_found)
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)?.is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.create(folder, None)
    }

    fn lock(&mut self, _: &Location) -> io::Result<Lock> {
        Ok(Box::new(()))
    }

    fn details(&mut self, location: &Location) -> io::Result<Details> {
        let plain = Details::plain(self.kind(location)?.ok_or_else(not_found)?);
        Ok(self.nodes.get(&location.parts).and_then(|node| node.details).unwrap_or(plain))
    }

    fn set_attributes(&mut self, location: &Location, attributes: u8) -> io::Result<()> {
        let details = Details { attributes, ..self.details(location)? };
        self.set_details(&location.parts, details)
    }

    fn set_stamp(&mut self, location: &Location, stamp: Stamp) -> io::Result<()> {
        let details = Details { stamp, ..self.details(location)? };
        self.set_details(&location.parts, details)
    }

    fn open(&mut self, file: &Location, _: OpenMode, how: Disposition) -> io::Result<Box<dyn OpenFile>> {
        match (how, self.contents(file)) {
            (Disposition::Existing, _) => {}
            (Disposition::New, _) if self.nodes.contains_key(&file.parts) => {
                return Err(ErrorKind::AlreadyExists.into());
            }
            (Disposition::Truncate, Ok(contents)) => contents.share().set_size(0)?,
            _ => self.create(file, Some(Vec::new()))?,
        }
        Ok(Box::new(self.contents(file)?.share()))
    }
}

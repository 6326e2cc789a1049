//! A drive that lives in memory and is gone with the machine.

use super::storage::{Entry, Kind, Location, Lock, Storage};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

/// The drive is full at this many bytes, counting [`ENTRY_COST`] for each name.
const CAPACITY: usize = 256 << 20;
const ENTRY_COST: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Folder,
    File(Vec<u8>),
    /// A file of which a recording knows only the size.
    Unread(u64),
}

impl Node {
    fn cost(&self) -> usize {
        ENTRY_COST + if let Self::File(bytes) = self { bytes.len() } else { 0 }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Folder => Kind::Folder,
            Self::File(bytes) => Kind::File { size: bytes.len() as u64 },
            Self::Unread(size) => Kind::File { size: *size },
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    nodes: BTreeMap<Vec<String>, Node>,
    used: usize,
}

impl Memory {
    /// Puts a file, or with no bytes a folder, at `parts`, with any folders that lead to it.
    pub fn insert(&mut self, parts: &[String], bytes: Option<Vec<u8>>) {
        self.insert_node(parts, bytes.map_or(Node::Folder, Node::File));
    }

    pub fn insert_unread(&mut self, parts: &[String], size: u64) {
        self.insert_node(parts, Node::Unread(size));
    }

    fn insert_node(&mut self, parts: &[String], node: Node) {
        if let Some((_, parent @ [_, ..])) = parts.split_last() {
            self.insert_node(parent, Node::Folder);
        }
        self.used += node.cost();
        self.used -= self.nodes.insert(parts.to_vec(), node).as_ref().map_or(0, Node::cost);
    }

    fn create(&mut self, location: &Location, bytes: Option<Vec<u8>>) -> io::Result<()> {
        let parent = location.parts.split_last().map_or(&[][..], |(_, parent)| parent);
        if self.kind(location)? == Some(Kind::Folder) {
            Err(ErrorKind::IsADirectory.into())
        } else if !parent.is_empty() && self.nodes.get(parent) != Some(&Node::Folder) {
            Err(super::not_found())
        } else if self.used + ENTRY_COST + bytes.as_ref().map_or(0, Vec::len) > CAPACITY {
            Err(ErrorKind::StorageFull.into())
        } else {
            self.insert(&location.parts, bytes);
            Ok(())
        }
    }
}

impl Storage for Memory {
    fn kind(&mut self, location: &Location) -> io::Result<Option<Kind>> {
        Ok(if location.parts.is_empty() {
            Some(Kind::Folder)
        } else {
            self.nodes.get(&location.parts).map(Node::kind)
        })
    }

    fn list(&mut self, folder: &Location) -> io::Result<Vec<Entry>> {
        if self.kind(folder)? != Some(Kind::Folder) {
            return Err(super::not_found());
        }
        let below =
            self.nodes.range(folder.parts.clone()..).take_while(|(path, _)| path.starts_with(&folder.parts));
        let children = below.filter(|(path, _)| path.len() == folder.parts.len() + 1);
        Ok(children
            .map(|(path, node)| Entry { name: path[path.len() - 1].clone(), kind: node.kind() })
            .collect())
    }

    fn read(&mut self, file: &Location) -> io::Result<Vec<u8>> {
        match self.nodes.get(&file.parts).ok_or_else(super::not_found)? {
            Node::File(bytes) => Ok(bytes.clone()),
            Node::Folder => Err(ErrorKind::IsADirectory.into()),
            Node::Unread(_) => Err(io::Error::other("the script gives only its size")),
        }
    }

    fn write(&mut self, file: &Location, bytes: &[u8]) -> io::Result<()> {
        self.create(file, Some(bytes.to_vec()))
    }

    fn rename(&mut self, from: &Location, to: &Location) -> io::Result<()> {
        let bytes = self.read(from)?;
        self.create(to, Some(bytes))?;
        if from.parts == to.parts { Ok(()) } else { self.remove(from) }
    }

    fn remove(&mut self, location: &Location) -> io::Result<()> {
        if self.list(location).is_ok_and(|entries| !entries.is_empty()) {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        self.used -= self.nodes.remove(&location.parts).ok_or_else(super::not_found)?.cost();
        Ok(())
    }

    fn make_folder(&mut self, folder: &Location) -> io::Result<()> {
        if self.kind(folder)?.is_some() {
            Err(ErrorKind::AlreadyExists.into())
        } else {
            self.create(folder, None)
        }
    }

    fn lock(&mut self, _: &Location) -> io::Result<Lock> {
        Ok(Box::new(()))
    }
}

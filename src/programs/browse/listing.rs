//! The items that the file browser lists for one folder.

use crate::Error;
use crate::programs::launch::{FileType, programs_below};
use crate::text;
use crate::vfs::{Drives, Kind, drive_letter, join, split, split_drive};

/// The short description that shareware included for bulletin boards.
const DESCRIPTION_FILE: &str = "FILE_ID.DIZ";
const MAX_DESCRIPTION_SIZE: u64 = 4_096;

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Parent,
    Program { file_type: FileType, size: u64 },
    Folder,
    Drive,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// The absolute path, with its drive letter.
    pub path: String,
    pub kind: ItemKind,
}

impl Item {
    pub fn is_program(&self) -> bool {
        matches!(self.kind, ItemKind::Program { .. })
    }

    /// Whether it lies in the folder that is listed.
    pub fn is_inside(&self) -> bool {
        !matches!(self.kind, ItemKind::Parent | ItemKind::Drive)
    }

    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            ItemKind::Parent => "The folder above",
            ItemKind::Program { file_type: FileType::Batch, .. } => "Batch file",
            ItemKind::Program { .. } => "Program",
            ItemKind::Folder => "Folder",
            ItemKind::Drive => "Drive",
        }
    }
}

pub struct Listing {
    pub folder: String,
    /// The parent folder, then programs, folders and the other drives.
    pub items: Vec<Item>,
    pub description: Option<String>,
    /// Paths from this folder to the programs below it, if it has none of its own.
    pub programs_below: Vec<String>,
}

impl Listing {
    pub fn of_current_folder(drive: &mut Drives) -> Self {
        let folder = drive.current_folder();
        let (above, own_name) = split(&folder);
        let mut items = Vec::new();
        if !own_name.is_empty() {
            items.push(Item { name: "..".into(), path: above.into(), kind: ItemKind::Parent });
        }
        let mut folders = Vec::new();
        let entries = drive.list("").unwrap_or_default();
        for entry in entries.iter().filter(|entry| !entry.name.starts_with('.')) {
            let item = |kind| Item { path: join(&folder, &entry.name), name: entry.name.clone(), kind };
            match (entry.kind, FileType::of(&entry.name)) {
                (Kind::Folder, _) => folders.push(item(ItemKind::Folder)),
                (Kind::File { size }, Some(file_type)) => {
                    items.push(item(ItemKind::Program { file_type, size }))
                }
                (Kind::File { .. }, None) => {}
            }
        }
        items.append(&mut folders);
        for other in drive.drives().into_iter().filter(|&other| Some(other) != split_drive(&folder).0) {
            let name = format!("{}:", drive_letter(other));
            items.push(Item { path: format!("{name}\\"), name, kind: ItemKind::Drive });
        }
        let below =
            if items.iter().any(Item::is_program) { Vec::new() } else { programs_below(drive, &folder) };
        let start = join(&folder, "").len();
        let programs_below = below.iter().map(|path| path[start..].into()).collect();
        Self { folder, items, description: description(drive), programs_below }
    }

    /// Lists the folder `path`, with its first item selected. If `path` is a file, it or the folder that leads to it
    /// is selected.
    pub fn leading_to(drive: &mut Drives, path: &str) -> Result<(Self, usize), Error> {
        let file = matches!(drive.kind(path), Ok(Some(Kind::File { .. })))
            .then(|| drive.full_path(path))
            .transpose()?;
        match &file {
            Some(file) if file.starts_with(&join(&drive.current_folder(), "")) => {}
            Some(file) => drive.enter(split(file).0)?,
            None => drive.enter(path)?,
        }
        let listing = Self::of_current_folder(drive);
        let leads_there = |item: &Item| {
            file.as_ref().is_some_and(|file| *file == item.path || file.starts_with(&join(&item.path, "")))
        };
        let selected = listing.items.iter().position(|item| item.is_inside() && leads_there(item));
        let selected = selected.unwrap_or(listing.first_choice());
        Ok((listing, selected))
    }

    pub fn parent(&self) -> Option<Item> {
        self.items.first().filter(|item| item.kind == ItemKind::Parent).cloned()
    }

    /// The first program or folder.
    pub fn first_choice(&self) -> usize {
        self.items.iter().position(Item::is_inside).unwrap_or(0)
    }

    /// The first item whose name begins with `start`, in any letter case.
    pub fn find(&self, start: &str) -> Option<usize> {
        let start = start.to_lowercase();
        self.items.iter().position(|item| item.name.to_lowercase().starts_with(&start))
    }
}

fn description(drive: &mut Drives) -> Option<String> {
    drive.kind(DESCRIPTION_FILE).ok()?.filter(|kind| kind.size() <= MAX_DESCRIPTION_SIZE)?;
    Some(text::decode(&drive.read(DESCRIPTION_FILE).ok()?))
}

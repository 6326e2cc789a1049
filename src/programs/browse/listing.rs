//! What the browser offers in one folder.

use crate::programs::launch::FileType;
use crate::text;
use crate::vfs::{Drives, Kind, drive_letter, join, split, split_drive};

/// The few lines in which shareware described itself to bulletin boards.
const DESCRIPTION_FILE: &str = "FILE_ID.DIZ";
const LARGEST_DESCRIPTION: u64 = 4_096;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Parent,
    Program { file_type: FileType, size: u64 },
    Folder,
    Drive,
}

#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// From the drive's letter on.
    pub path: String,
    pub target: Target,
}

impl Item {
    pub fn is_program(&self) -> bool {
        matches!(self.target, Target::Program { .. })
    }

    /// Whether it lies in the folder that is listed.
    pub fn is_inside(&self) -> bool {
        !matches!(self.target, Target::Parent | Target::Drive)
    }

    pub fn what(&self) -> &'static str {
        match self.target {
            Target::Parent => "The folder above",
            Target::Program { file_type: FileType::Batch, .. } => "Batch file",
            Target::Program { .. } => "Program",
            Target::Folder => "Folder",
            Target::Drive => "Drive",
        }
    }
}

pub struct Listing {
    pub folder: String,
    /// The way up, then programs, folders and the other drives.
    pub items: Vec<Item>,
    pub description: Option<String>,
}

impl Listing {
    pub fn of_current_folder(drive: &mut Drives) -> Self {
        let folder = drive.current_folder();
        let (above, own_name) = split(&folder);
        let mut items = Vec::new();
        if !own_name.is_empty() {
            items.push(Item { name: "..".into(), path: above.into(), target: Target::Parent });
        }
        let mut folders = Vec::new();
        for entry in
            drive.list("").unwrap_or_default().into_iter().filter(|entry| !entry.name.starts_with('.'))
        {
            let item = |target| Item { path: join(&folder, &entry.name), name: entry.name.clone(), target };
            match (entry.kind, FileType::of(&entry.name)) {
                (Kind::Folder, _) => folders.push(item(Target::Folder)),
                (Kind::File { size }, Some(file_type)) => {
                    items.push(item(Target::Program { file_type, size }))
                }
                (Kind::File { .. }, None) => {}
            }
        }
        items.append(&mut folders);
        for other in drive.drives().into_iter().filter(|&other| Some(other) != split_drive(&folder).0) {
            let name = format!("{}:", drive_letter(other));
            items.push(Item { path: format!("{name}\\"), name, target: Target::Drive });
        }
        Self { folder, items, description: description(drive) }
    }

    pub fn parent(&self) -> Option<Item> {
        self.items.first().filter(|item| item.target == Target::Parent).cloned()
    }

    /// The first program or folder.
    pub fn first_choice(&self) -> usize {
        self.items.iter().position(Item::is_inside).unwrap_or(0)
    }

    /// The first item whose name begins so, in any letter case.
    pub fn find(&self, start: &str) -> Option<usize> {
        let start = start.to_lowercase();
        self.items.iter().position(|item| item.name.to_lowercase().starts_with(&start))
    }
}

fn description(drive: &mut Drives) -> Option<String> {
    drive.kind(DESCRIPTION_FILE).ok()?.filter(|kind| kind.size() <= LARGEST_DESCRIPTION)?;
    Some(text::decode(&drive.read(DESCRIPTION_FILE).ok()?))
}

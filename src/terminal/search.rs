//! The search for data files: the current folder, PATH, DATAPATH and the root, and then a question to the user.

use crate::Error;
use crate::pc::Pc;
use crate::text;
use crate::vfs::{Kind, join};

const LARGEST_FILE: u64 = 1 << 20;
const LONGEST_ANSWER: usize = 64;

/// Where a data file is, or is to be.
#[derive(Clone, Debug, PartialEq)]
pub struct DataFile {
    /// Empty for the current folder.
    pub folder: String,
    name: String,
}

impl DataFile {
    pub fn new(folder: &str, name: &str) -> Self {
        Self { folder: folder.into(), name: name.into() }
    }

    pub fn of_path(path: &str) -> Self {
        let (folder, name) = path.split_at(path.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1));
        Self::new(folder, name)
    }

    pub fn path(&self) -> String {
        join(&self.folder, &self.name)
    }

    /// The file's text, which is empty if there is no such file.
    pub fn read(&self, pc: &Pc) -> Result<String, Error> {
        let path = self.path();
        if matches!(pc.drive().kind(&path)?, Some(Kind::File { size }) if size > LARGEST_FILE) {
            return Err(Error::new(format!("{path}: larger than the limit of {} MB", LARGEST_FILE >> 20)));
        }
        let bytes = pc.read_file(&path)?.unwrap_or_default();
        let text = text::decode(&bytes);
        // Whatever follows a stray 1A would be lost at the next save.
        let is_filler = |&byte: &u8| matches!(byte, 0 | text::END_OF_FILE) || byte.is_ascii_whitespace();
        if !text::TextFile::parse(&bytes).trailer.iter().all(is_filler) {
            let line = text.split('\n').count();
            return Err(Error::at(path, line, "the file goes on after an end-of-file mark"));
        }
        Ok(text)
    }

    /// Reads, changes and writes the file, under a lock that keeps other running copies out.
    pub async fn update(
        &self,
        pc: &Pc,
        change: impl FnOnce(&str) -> Result<String, Error>,
    ) -> Result<(), Error> {
        let _lock = pc.when_unlocked(|| pc.drive().lock(&self.folder)).await?;
        pc.write_file(&self.path(), change(&self.read(pc)?)?.as_bytes())
    }
}

fn folders(pc: &Pc) -> Vec<String> {
    let lists = ["PATH", "DATAPATH"].map(|name| pc.variable(name).unwrap_or_default());
    let listed = lists.iter().flat_map(|list| list.split(';')).map(|folder| folder.trim().trim_matches('"'));
    let listed = listed.filter(|folder| !folder.is_empty());
    [""].into_iter().chain(listed).chain(["C:\\"]).map(String::from).collect()
}

/// Finds a file that is stored on the drive. As in DOS, folders that do not exist are passed over.
pub fn find(pc: &Pc, name: &str) -> Option<DataFile> {
    let mut places = folders(pc).into_iter().map(|folder| DataFile::new(&folder, name));
    places.find(|location| pc.drive().is_stored(&location.path()).unwrap_or(false))
}

/// A sentence that says where `name` was looked for.
pub fn not_found(pc: &Pc, name: &str) -> String {
    let mut folders = folders(pc);
    folders[0] = pc.drive().current_folder();
    if folders[1..].contains(&folders[0]) {
        folders.pop();
    }
    format!("{name} is not in {}.", folders.join(" or "))
}

/// Asks which folder holds `name`, or should hold it. Returns `None` if the user cancels.
pub async fn ask(pc: &Pc, name: &str) -> Option<DataFile> {
    pc.print(&format!("{}\n", not_found(pc, name))).await;
    loop {
        let current = pc.drive().current_folder();
        pc.print(&format!("In which directory should it be? [{current}] ")).await;
        let answer = pc.read_line(LONGEST_ANSWER).await?;
        let folder = answer.trim();
        if folder.is_empty() || pc.drive().kind(folder) == Ok(Some(Kind::Folder)) {
            return Some(DataFile::new(folder, name));
        }
        pc.print(&format!("There is no directory {folder}.\n")).await;
    }
}

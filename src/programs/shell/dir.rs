//! DIR.

use super::arguments::{Arguments, SwitchSet};
use super::console::file_bytes;
use super::wildcard;
use super::{Shell, ShellResult, fail};
use crate::vfs::wildcard::stem_and_extension;
use crate::vfs::{Details, Entry, Kind, attribute, join, split};
use std::cmp::Ordering;

const SWITCHES: SwitchSet = SwitchSet { plain: "WBPSLX", with_value: "AO" };
const WIDE_CELL: usize = 16;
const WIDE_ROW: usize = 79;

struct DirItem {
    entry: Entry,
    details: Details,
}

impl DirItem {
    fn is_folder(&self) -> bool {
        self.entry.kind == Kind::Folder
    }

    fn has(&self, letter: char) -> bool {
        let bit = match letter {
            'D' => return self.is_folder(),
            'R' => attribute::READ_ONLY,
            'H' => attribute::HIDDEN,
            'S' => attribute::SYSTEM,
            _ => attribute::ARCHIVE,
        };
        self.details.attributes & bit != 0
    }

    fn compare(&self, other: &Self, letter: char) -> Ordering {
        let [name, other_name] = [self, other].map(|item| item.entry.name.to_uppercase());
        match letter {
            'N' => name.cmp(&other_name),
            'E' => stem_and_extension(&name).1.cmp(stem_and_extension(&other_name).1),
            'S' => self.entry.kind.size().cmp(&other.entry.kind.size()),
            'D' => self.details.stamp.cmp(&other.details.stamp),
            _ => other.is_folder().cmp(&self.is_folder()),
        }
    }

    fn size_text(&self) -> String {
        if self.is_folder() { "<DIR>".into() } else { self.entry.kind.size().to_string() }
    }

    fn date_text(&self) -> String {
        let Some(at) = self.details.stamp.moment() else { return String::new() };
        let (hour, half) = ((at.hour + 11) % 12 + 1, if at.hour < 12 { 'a' } else { 'p' });
        format!("{:02}-{:02}-{:02}  {hour:2}:{:02}{half}", at.month, at.day, at.year % 100, at.minute)
    }
}

/// Parses the letters of /A or /O. Each is paired with false if a minus sign precedes it.
fn letters(value: &str, allowed: &str) -> ShellResult<Vec<(char, bool)>> {
    let (mut letters, mut is_plain) = (Vec::new(), true);
    for letter in value.chars() {
        if allowed.contains(letter) {
            letters.push((letter, is_plain));
        } else if letter != '-' {
            return fail(format!("Invalid switch - {value}; expected letters of {allowed}"));
        }
        is_plain = letter != '-';
    }
    Ok(letters)
}

struct DirOptions {
    arguments: Arguments,
    /// Without /A, all but hidden and system files.
    attributes: Option<Vec<(char, bool)>>,
    order: Vec<(char, bool)>,
}

impl DirOptions {
    fn new(arguments: Arguments) -> ShellResult<Self> {
        let attributes = arguments.value('A').map(|value| letters(value, "DRHSA")).transpose()?;
        let order = arguments.value('O').map_or("", |value| if value.is_empty() { "GN" } else { value });
        Ok(Self { attributes, order: letters(order, "NESDG")?, arguments })
    }

    fn includes(&self, item: &DirItem) -> bool {
        match &self.attributes {
            Some(letters) => letters.iter().all(|&(letter, wanted)| item.has(letter) == wanted),
            None => !wildcard::is_hidden(&item.entry.name, item.details),
        }
    }

    fn compare(&self, one: &DirItem, other: &DirItem) -> Ordering {
        let by = |&(letter, is_ascending): &(char, bool)| {
            if is_ascending { one.compare(other, letter) } else { other.compare(one, letter) }
        };
        self.order.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn shows_dates(&self) -> bool {
        self.arguments.has('X') || self.order.iter().any(|&(letter, _)| letter == 'D')
    }

    fn in_case(&self, name: &str) -> String {
        if self.arguments.has('L') { name.to_lowercase() } else { name.into() }
    }
}

fn wide_rows(cells: impl Iterator<Item = String>) -> String {
    let mut rows = vec![String::new()];
    for cell in cells {
        let row = rows.pop().unwrap_or_default();
        let column = if row.is_empty() { 0 } else { (row.chars().count() + 1).next_multiple_of(WIDE_CELL) };
        if column > 0 && column + cell.chars().count() > WIDE_ROW {
            rows.extend([row, cell]);
        } else {
            rows.push(format!("{row:column$}{cell}"));
        }
    }
    rows.join("\n") + "\n"
}

fn totals(sizes: &[u64]) -> String {
    format!("{:10} file(s) {:9} bytes\n", sizes.len(), sizes.iter().copied().fold(0, u64::saturating_add))
}

fn file_sizes(found: &[DirItem]) -> Vec<u64> {
    found.iter().filter(|item| !item.is_folder()).map(|item| item.entry.kind.size()).collect()
}

/// To DIR, `NAME` means `NAME.*` and `.EXT` means `*.EXT`.
fn complete_pattern(pattern: &str) -> String {
    match stem_and_extension(pattern) {
        _ if !pattern.contains('.') => format!("{pattern}.*"),
        ("", _) => format!("*{pattern}"),
        _ => pattern.into(),
    }
}

impl Shell {
    pub(super) async fn list(&mut self, rest: &str) -> ShellResult {
        let defaults = self.pc.variable("DIRCMD").unwrap_or_default();
        let options = DirOptions::new(self.arguments(&format!("{defaults} {rest}"), SWITCHES)?)?;
        let (paths, here) = (&options.arguments.paths, vec![String::new()]);
        for path in if paths.is_empty() { &here } else { paths } {
            let text = self.listing(path, &options)?;
            if options.arguments.has('P') {
                self.page(&file_bytes(&text)).await?;
            } else {
                self.print(&text).await?;
            }
        }
        Ok(())
    }

    fn listing(&self, path: &str, options: &DirOptions) -> ShellResult<String> {
        let is_whole_folder = self.is_folder(path);
        let (top, pattern) = if is_whole_folder {
            (path, "*.*".into())
        } else {
            (split(path).0, complete_pattern(split(path).1))
        };
        let is_deep = options.arguments.has('S');
        let folders = if is_deep { wildcard::tree(&mut self.pc.drive(), top)? } else { vec![String::new()] };
        let (mut text, mut sizes) = (String::new(), Vec::new());
        for folder in folders {
            let folder = if folder.is_empty() { top.into() } else { join(top, &folder) };
            let found = self.found(&folder, &pattern, options)?;
            if !found.is_empty() || (is_whole_folder && !is_deep) {
                text += &self.folder_listing(&folder, &found, options)?;
                sizes.extend(file_sizes(&found));
            }
        }
        if text.is_empty() && !is_whole_folder {
            return Err(wildcard::not_found(path).into());
        }
        if is_deep && !options.arguments.has('B') {
            text += &format!("\nTotal files listed:\n{}", totals(&sizes));
        }
        Ok(text)
    }

    fn found(&self, folder: &str, pattern: &str, options: &DirOptions) -> ShellResult<Vec<DirItem>> {
        let drive = &mut self.pc.drive();
        let mut found = Vec::new();
        for entry in wildcard::entries(drive, folder, pattern)? {
            let path = join(folder, &entry.name);
            let mut details = drive.details(&path).unwrap_or(Details::plain(entry.kind));
            // As for every other command, a built-in file is hidden from wildcards.
            if wildcard::has_wildcards(pattern) && drive.is_stored(&path) == Ok(false) {
                details.attributes |= attribute::HIDDEN;
            }
            found.push(DirItem { entry, details });
        }
        found.retain(|item| options.includes(item));
        found.sort_by(|one, other| options.compare(one, other));
        Ok(found)
    }

    fn folder_listing(&self, folder: &str, found: &[DirItem], options: &DirOptions) -> ShellResult<String> {
        let full_path = self.pc.drive().full_path(folder)?;
        let name = |item: &DirItem| options.in_case(&item.entry.name);
        if options.arguments.has('B') {
            let start = if options.arguments.has('S') { options.in_case(&full_path) } else { String::new() };
            return Ok(found.iter().map(|item| join(&start, &name(item)) + "\n").collect());
        }
        let cell = |item: &DirItem| if item.is_folder() { format!("[{}]", name(item)) } else { name(item) };
        let rows = if options.arguments.has('W') {
            wide_rows(found.iter().map(cell))
        } else if options.shows_dates() {
            found.iter().map(|item| options.in_case(&self.dated_row(folder, item))).collect()
        } else {
            found.iter().map(|item| format!("{:18} {:>9}\n", name(item), item.size_text())).collect()
        };
        Ok(format!("\n Directory of {full_path}\n\n{rows}{}", totals(&file_sizes(found))))
    }

    /// A row in DOS's layout, followed by the long name if there is one.
    fn dated_row(&self, folder: &str, item: &DirItem) -> String {
        let name = &item.entry.name;
        let alias = wildcard::alias(&mut self.pc.drive(), &join(folder, name)).unwrap_or_default();
        let (stem, extension) = stem_and_extension(&alias);
        let long_name = if alias == name.to_uppercase() { "" } else { name };
        let row = format!("{stem:8} {extension:3} {:>9} {}  {long_name}", item.size_text(), item.date_text());
        format!("{}\n", row.trim_end())
    }
}

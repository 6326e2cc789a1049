//! DIR.

use super::arguments::{Arguments, Known};
use super::console::file_bytes;
use super::wildcard;
use super::{Done, Shell, fail};
use crate::vfs::wildcard::stem_and_extension;
use crate::vfs::{Details, Entry, Kind, attribute, join, split};
use std::cmp::Ordering;

const SWITCHES: Known = Known { plain: "WBPSLX", with_value: "AO" };
const WIDE_CELL: usize = 16;
const WIDE_ROW: usize = 79;

struct Listed {
    entry: Entry,
    details: Details,
}

impl Listed {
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
        let [name, other_name] = [self, other].map(|listed| listed.entry.name.to_uppercase());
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

/// The letters of /A or /O, each with whether no minus sign comes before it.
fn letters(value: &str, allowed: &str) -> Done<Vec<(char, bool)>> {
    let (mut letters, mut is_plain) = (Vec::new(), true);
    for letter in value.chars() {
        if letter != '-' && !allowed.contains(letter) {
            return fail(format!("Invalid switch - {value}; expected letters of {allowed}"));
        }
        if letter != '-' {
            letters.push((letter, is_plain));
        }
        is_plain = letter != '-';
    }
    Ok(letters)
}

struct Request {
    arguments: Arguments,
    /// Without /A, all but hidden and system files.
    attributes: Option<Vec<(char, bool)>>,
    order: Vec<(char, bool)>,
}

impl Request {
    fn new(arguments: Arguments) -> Done<Self> {
        let attributes = arguments.value('A').map(|value| letters(value, "DRHSA")).transpose()?;
        let order = arguments.value('O').map_or("", |value| if value.is_empty() { "GN" } else { value });
        Ok(Self { attributes, order: letters(order, "NESDG")?, arguments })
    }

    fn admits(&self, listed: &Listed) -> bool {
        match &self.attributes {
            Some(letters) => letters.iter().all(|&(letter, wanted)| listed.has(letter) == wanted),
            None => !wildcard::is_hidden(&listed.entry.name, listed.details),
        }
    }

    fn compare(&self, one: &Listed, other: &Listed) -> Ordering {
        let by = |&(letter, rises): &(char, bool)| {
            if rises { one.compare(other, letter) } else { other.compare(one, letter) }
        };
        self.order.iter().map(by).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn shows_dates(&self) -> bool {
        self.arguments.has('X') || self.order.iter().any(|&(letter, _)| letter == 'D')
    }

    fn spelt(&self, name: &str) -> String {
        if self.arguments.has('L') { name.to_lowercase() } else { name.into() }
    }
}

fn wide_rows(cells: impl Iterator<Item = String>) -> String {
    let mut rows = vec![String::new()];
    for cell in cells {
        let row = rows.pop().unwrap_or_default();
        let column = if row.is_empty() { 0 } else { (row.chars().count() + 1).next_multiple_of(WIDE_CELL) };
        match column > 0 && column + cell.chars().count() > WIDE_ROW {
            true => rows.extend([row, cell]),
            false => rows.push(format!("{row:column$}{cell}")),
        }
    }
    rows.join("\n") + "\n"
}

fn totals(sizes: &[u64]) -> String {
    format!("{:10} file(s) {:9} bytes\n", sizes.len(), sizes.iter().sum::<u64>())
}

fn file_sizes(found: &[Listed]) -> Vec<u64> {
    found.iter().filter(|listed| !listed.is_folder()).map(|listed| listed.entry.kind.size()).collect()
}

/// To DIR, `NAME` means `NAME.*` and `.EXT` means `*.EXT`.
fn completed(pattern: &str) -> String {
    match stem_and_extension(pattern) {
        _ if !pattern.contains('.') => format!("{pattern}.*"),
        ("", _) => format!("*{pattern}"),
        _ => pattern.into(),
    }
}

impl Shell {
    pub(super) async fn list(&mut self, rest: &str) -> Done {
        let usual = self.pc.variable("DIRCMD").unwrap_or_default();
        let request = Request::new(self.arguments(&format!("{usual} {rest}"), SWITCHES)?)?;
        let (paths, here) = (&request.arguments.paths, vec![String::new()]);
        for path in if paths.is_empty() { &here } else { paths } {
            let text = self.listing(path, &request)?;
            match request.arguments.has('P') {
                true => self.page(&file_bytes(&text)).await?,
                false => self.say(&text).await?,
            }
        }
        Ok(())
    }

    fn listing(&self, path: &str, request: &Request) -> Done<String> {
        let is_whole_folder = self.is_folder(path);
        let (top, pattern) =
            if is_whole_folder { (path, "*.*".into()) } else { (split(path).0, completed(split(path).1)) };
        let is_deep = request.arguments.has('S');
        let folders = if is_deep { wildcard::tree(&mut self.pc.drive(), top)? } else { vec![String::new()] };
        let (mut text, mut sizes) = (String::new(), Vec::new());
        for folder in folders {
            let folder = if folder.is_empty() { top.into() } else { join(top, &folder) };
            let found = self.found(&folder, &pattern, request)?;
            if !found.is_empty() || (is_whole_folder && !is_deep) {
                text += &self.folder_listing(&folder, &found, request)?;
                sizes.extend(file_sizes(&found));
            }
        }
        if text.is_empty() && !is_whole_folder {
            return Err(wildcard::not_found(path).into());
        }
        if is_deep && !request.arguments.has('B') {
            text += &format!("\nTotal files listed:\n{}", totals(&sizes));
        }
        Ok(text)
    }

    fn found(&self, folder: &str, pattern: &str, request: &Request) -> Done<Vec<Listed>> {
        let drive = &mut self.pc.drive();
        let mut found = Vec::new();
        for entry in wildcard::entries(drive, folder, pattern)? {
            let details = drive.details(&join(folder, &entry.name)).unwrap_or(Details::plain(entry.kind));
            found.push(Listed { entry, details });
        }
        found.retain(|listed| request.admits(listed));
        found.sort_by(|one, other| request.compare(one, other));
        Ok(found)
    }

    fn folder_listing(&self, folder: &str, found: &[Listed], request: &Request) -> Done<String> {
        let full_path = self.pc.drive().full_path(folder)?;
        let name = |listed: &Listed| request.spelt(&listed.entry.name);
        if request.arguments.has('B') {
            let start = if request.arguments.has('S') { request.spelt(&full_path) } else { String::new() };
            return Ok(found.iter().map(|listed| join(&start, &name(listed)) + "\n").collect());
        }
        let cell =
            |listed: &Listed| if listed.is_folder() { format!("[{}]", name(listed)) } else { name(listed) };
        let rows = if request.arguments.has('W') {
            wide_rows(found.iter().map(cell))
        } else if request.shows_dates() {
            found.iter().map(|listed| request.spelt(&self.dated_row(folder, listed))).collect()
        } else {
            found.iter().map(|listed| format!("{:18} {:>9}\n", name(listed), listed.size_text())).collect()
        };
        Ok(format!("\n Directory of {full_path}\n\n{rows}{}", totals(&file_sizes(found))))
    }

    /// As DOS lays it out, and then the long name if there is one.
    fn dated_row(&self, folder: &str, listed: &Listed) -> String {
        let name = &listed.entry.name;
        let alias = wildcard::alias(&mut self.pc.drive(), &join(folder, name)).unwrap_or_default();
        let (stem, ending) = stem_and_extension(&alias);
        let long_name = if alias == name.to_uppercase() { "" } else { name };
        let row =
            format!("{stem:8} {ending:3} {:>9} {}  {long_name}", listed.size_text(), listed.date_text());
        format!("{}\n", row.trim_end())
    }
}

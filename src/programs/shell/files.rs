//! The commands that list and change files and folders.

use super::redirect::device;
use super::syntax::{unquoted, words};
use super::wildcard::{self, has_wildcards};
use super::{Done, Shell, fail};
use crate::cp437;
use crate::dos::drive::{Entry, Kind, LARGEST_FILE, join, same_name, split};
use crate::dos::kernel::Device;

const WIDE_CELL: usize = 16;
const WIDE_ROW: usize = 79;

/// The switches, such as the W of `/W`, and the other words. Only the letters in `known` are allowed.
fn switches<'a>(words: &'a [String], known: &str) -> Done<(String, Vec<&'a str>)> {
    let (mut letters, mut others) = (String::new(), Vec::new());
    for word in words {
        let is_switch = |part: &str| part.len() == 1 && part.chars().all(|glyph| glyph.is_ascii_alphabetic());
        match word.strip_prefix('/').filter(|parts| parts.split('/').all(is_switch)) {
            Some(parts) => letters += &parts.replace('/', "").to_uppercase(),
            None => others.push(word.as_str()),
        }
    }
    match letters.chars().find(|&letter| !known.contains(letter)) {
        Some(letter) => fail(format!("Invalid switch - /{letter}")),
        None => Ok((letters, others)),
    }
}

fn long_row(Entry { name, kind }: &Entry) -> String {
    match kind {
        Kind::Folder => format!("{name:18} {:>9}\n", "<DIR>"),
        Kind::File { size } => format!("{name:18} {size:9}\n"),
    }
}

fn wide_rows(entries: &[Entry]) -> String {
    let mut rows = vec![String::new()];
    for Entry { name, kind } in entries {
        let cell = if *kind == Kind::Folder { format!("[{name}]") } else { name.clone() };
        let row = rows.pop().unwrap_or_default();
        let column = if row.is_empty() { 0 } else { (row.chars().count() + 1).next_multiple_of(WIDE_CELL) };
        match column > 0 && column + cell.chars().count() > WIDE_ROW {
            true => rows.extend([row, cell]),
            false => rows.push(format!("{row:column$}{cell}")),
        }
    }
    rows.join("\n") + "\n"
}

fn listing(folder: &str, entries: &[Entry], is_wide: bool) -> String {
    let rows = if is_wide { wide_rows(entries) } else { entries.iter().map(long_row).collect() };
    let size = |entry: &Entry| if let Kind::File { size } = entry.kind { Some(size) } else { None };
    let (files, bytes) =
        (entries.iter().filter_map(size).count(), entries.iter().filter_map(size).sum::<u64>());
    format!("\n Directory of {folder}\n\n{rows}{files:10} file(s) {bytes:9} bytes\n")
}

fn file_bytes(text: &str) -> Vec<u8> {
    text.split('\n').map(cp437::encode).collect::<Vec<_>>().join(&b"\r\n"[..])
}

impl Shell {
    pub(super) async fn list(&mut self, words: &[String]) -> Done {
        let (letters, mut paths) = switches(words, "WBP")?;
        paths.extend(paths.is_empty().then_some(""));
        for path in paths {
            let (folder, entries) = wildcard::entries(&mut self.pc.drive(), path)?;
            if entries.is_empty() && folder != path {
                return Err(wildcard::not_found(path).into());
            }
            let text = match letters.contains('B') {
                true => entries.iter().map(|entry| format!("{}\n", entry.name)).collect(),
                false => listing(&self.pc.drive().full_path(folder)?, &entries, letters.contains('W')),
            };
            if letters.contains('P') { self.page(&file_bytes(&text)).await } else { self.say(&text).await }?;
        }
        Ok(())
    }

    pub(super) async fn change_folder(&mut self, rest: &str) -> Done {
        let path = unquoted(rest.trim());
        if path.is_empty() || same_name(&path, "C:") {
            let folder = self.pc.drive().current_folder();
            return self.say(&format!("{folder}\n")).await;
        }
        Ok(self.pc.drive().change_folder(&path)?)
    }

    pub(super) fn make_folders(&self, paths: &[String]) -> Done {
        let drive = &mut self.pc.drive();
        for path in paths {
            if drive.kind(path)?.is_some() {
                return fail(format!("{path}: it exists already"));
            }
            check_new_name(path)?;
            drive.make_folder(path)?;
        }
        if paths.is_empty() { fail("name a folder: MD FOLDER") } else { Ok(()) }
    }

    pub(super) fn remove_folders(&self, paths: &[String]) -> Done {
        let drive = &mut self.pc.drive();
        for path in paths {
            match drive.kind(path)? {
                Some(Kind::Folder) if drive.full_path(path)? == drive.current_folder() => {
                    return fail(format!("{path}: it is the current folder"));
                }
                Some(Kind::Folder) => drive.remove(path)?,
                _ => return fail(format!("{path}: no such folder")),
            }
        }
        if paths.is_empty() { fail("name a folder: RD FOLDER") } else { Ok(()) }
    }

    pub(super) async fn delete(&mut self, words: &[String]) -> Done {
        let (letters, patterns) = switches(words, "YQ")?;
        for pattern in &patterns {
            let paths = wildcard::files(&mut self.pc.drive(), pattern)?;
            let is_folder = self.pc.drive().kind(pattern) == Ok(Some(Kind::Folder));
            let is_everything = is_folder || matches!(split(pattern).1, "*" | "*.*");
            if is_everything && letters.is_empty() && !self.confirms_deleting_all().await? {
                continue;
            }
            paths.iter().try_for_each(|path| self.pc.drive().remove(path))?;
        }
        if patterns.is_empty() { fail("name a file: DEL FILE") } else { Ok(()) }
    }

    async fn confirms_deleting_all(&mut self) -> Done<bool> {
        if self.pc.is_batch() {
            return Ok(true);
        }
        let answer = self.edit_line("Delete every file in the folder (Y/N)? ", false).await;
        Ok(answer.ok_or(super::Stop::Break)?.trim().to_uppercase().starts_with('Y'))
    }

    pub(super) fn rename(&self, words: &[String]) -> Done {
        let [pattern, new_name] = words else { return fail("name a file and its new name: REN FILE NAME") };
        let drive = &mut self.pc.drive();
        if !split(new_name).0.is_empty() {
            return fail(format!("{new_name}: the new name cannot have a folder"));
        }
        if !has_wildcards(pattern) && drive.kind(pattern)? == Some(Kind::Folder) {
            return fail(format!("{pattern}: REN renames files, not folders"));
        }
        for from in wildcard::files(drive, pattern)? {
            let (folder, name) = split(&from);
            let to = join(folder, &wildcard::apply(new_name, name));
            check_new_name(&to)?;
            if drive.is_stored(&to)? {
                return fail(format!("{to}: it exists already"));
            }
            drive.rename(&from, &to)?;
        }
        Ok(())
    }

    pub(super) async fn copy(&mut self, rest: &str) -> Done {
        let mut words = words(rest);
        // A plus sign joins files, with or without spaces round it.
        words = words.join("\n").replace("\n+", "+").replace("+\n", "+").lines().map(String::from).collect();
        let (sources, target) = match switches(&words, "ABVY")?.1[..] {
            [sources] => (sources, ""),
            [sources, target] => (sources, target),
            _ => return fail("name a file and where it goes: COPY FROM TO"),
        };
        let mut paths = Vec::new();
        for source in if self.is_file(sources) { vec![sources] } else { sources.split('+').collect() } {
            match source {
                "" => {}
                device if is_nul(device) || is_console(device) => paths.push(device.into()),
                pattern => paths.extend(wildcard::files(&mut self.pc.drive(), pattern)?),
            }
        }
        let is_folder = !has_wildcards(target) && self.pc.drive().kind(target) == Ok(Some(Kind::Folder));
        // Several files that go to one name are joined.
        let are_joined = !(is_folder || has_wildcards(target)) || sources.contains('+');
        let copies: Vec<&[String]> = paths.chunks(if are_joined { paths.len().max(1) } else { 1 }).collect();
        for sources in &copies {
            let (name, (folder, pattern)) = (split(&sources[0]).1, split(target));
            let to = if is_folder {
                join(target, name)
            } else {
                format!("{folder}{}", wildcard::apply(pattern, name))
            };
            self.copy_to(sources, &to).await?;
        }
        self.say(&format!("{:9} file(s) copied\n", copies.len())).await
    }

    async fn copy_to(&mut self, sources: &[String], target: &str) -> Done {
        let mut bytes = Vec::new();
        for source in sources.iter().filter(|source| !is_nul(source)) {
            bytes.extend(if is_console(source) {
                self.typed_file().await?
            } else {
                self.pc.drive().read(source)?
            });
            if bytes.len() as u64 > LARGEST_FILE {
                return fail(format!("{target}: larger than the limit of {} MB", LARGEST_FILE >> 20));
            }
        }
        match target {
            _ if is_nul(target) => Ok(()),
            _ if is_console(target) => self.write(&bytes).await,
            _ => Ok(self.pc.drive().write(target, &bytes)?),
        }
    }

    /// Lines from the keyboard, up to Ctrl+Z.
    async fn typed_file(&mut self) -> Done<Vec<u8>> {
        let mut text = String::new();
        while !text.ends_with('\x1a') && text.len() as u64 <= LARGEST_FILE {
            let line = match self.pc.is_batch() {
                true => self.read_unseen().await.unwrap_or("\x1a".into()),
                false => self.edit_line("", true).await.ok_or(super::Stop::Break)?,
            };
            text.extend([line.as_str(), if line.ends_with('\x1a') { "" } else { "\n" }]);
        }
        Ok(file_bytes(text.trim_end_matches('\x1a')))
    }
}

fn is_nul(path: &str) -> bool {
    device(path) == Some(Device::Nothing)
}

fn is_console(path: &str) -> bool {
    device(path) == Some(Device::Console)
}

fn check_new_name(path: &str) -> Done {
    match split(path).1 {
        name if has_wildcards(name) || is_nul(name) || is_console(name) => {
            fail(format!("{path}: not a valid name"))
        }
        _ => Ok(()),
    }
}

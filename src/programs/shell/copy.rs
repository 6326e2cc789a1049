//! COPY.

use super::arguments::{Argument, SwitchSet};
use super::console::file_bytes;
use super::files::check_new_name;
use super::redirect::device;
use super::wildcard::{self, has_wildcards};
use super::{Shell, ShellResult, fail, syntax};
use crate::dos::kernel::{Device, Redirect, STANDARD_INPUT, STANDARD_OUTPUT};
use crate::text::{END_OF_FILE, before_end_of_file};
use crate::vfs::{LARGEST_FILE, attribute, join, split};

const SWITCHES: SwitchSet = SwitchSet::plain("ABVY");

/// A file, a pattern or a device.
#[derive(Clone, Default)]
struct Operand {
    path: String,
    /// Set by /A (text) or /B (binary). Either applies to the name before it and to all later names.
    is_text: Option<bool>,
}

impl Operand {
    fn with_path(&self, path: String) -> Self {
        Self { path, is_text: self.is_text }
    }
}

impl Shell {
    pub(super) async fn copy(&mut self, rest: &str) -> ShellResult {
        let (sources, target, has_plus) = self.parse_copy(rest)?;
        let is_folder = !has_wildcards(&target.path) && self.is_folder(&target.path);
        let mut groups = Vec::new();
        if has_plus && has_wildcards(&sources[0].path) && has_wildcards(&target.path) {
            // COPY *.LST+*.REF *.PRN joins each .LST file to the .REF file with the same stem.
            for first in self.expand_source(&sources[0])? {
                let same_stem =
                    |other: &Operand| other.with_path(wildcard::renamed(&other.path, &first.path));
                let others = sources[1..].iter().map(same_stem).filter(|other| self.is_file(&other.path));
                groups.push([vec![first.clone()], others.collect()].concat());
            }
        } else {
            let mut files = Vec::new();
            for source in &sources {
                files.extend(self.expand_source(source)?);
            }
            // Several files that go to one name are joined.
            let are_joined = has_plus || !(is_folder || has_wildcards(&target.path));
            groups =
                files.chunks(if are_joined { files.len() } else { 1 }).map(<[Operand]>::to_vec).collect();
        }
        for group in &groups {
            let first = &group[0].path;
            let path = if is_folder {
                join(&target.path, split(first).1)
            } else {
                wildcard::renamed(&target.path, first)
            };
            let is_joined = has_plus || group.len() > 1;
            self.copy_group(group, &target.with_path(path), is_joined).await?;
        }
        self.print(&format!("{:9} file(s) copied\n", groups.len())).await
    }

    /// The sources, of which there is at least one, the target, and whether a plus sign asks for joining.
    fn parse_copy(&self, rest: &str) -> ShellResult<(Vec<Operand>, Operand, bool)> {
        // COPY FILE+,, joins the file to nothing, which gives it a new date.
        let is_touch = rest.trim_end().ends_with(",,");
        let mut pieces = Vec::new();
        for word in self.delimited_words(rest) {
            if self.path_exists(&word) {
                pieces.push(word);
            } else {
                pieces.extend(syntax::around_plus_signs(&word));
            }
        }
        let (mut names, mut is_text) = (Vec::<Operand>::new(), None);
        let (mut source_count, mut has_plus, mut follows_plus) = (1, false, false);
        for piece in pieces {
            if piece == "+" && names.len() == source_count {
                has_plus = true;
                follows_plus = true;
                continue;
            }
            for argument in self.split_switches(&piece, SWITCHES)? {
                match argument {
                    Argument::Path(path) => {
                        names.push(Operand { path, is_text });
                        source_count += usize::from(std::mem::take(&mut follows_plus));
                    }
                    Argument::Switch(switch) if switch == "A" || switch == "B" => {
                        is_text = Some(switch == "A");
                        if let Some(last) = names.last_mut() {
                            last.is_text = is_text;
                        }
                    }
                    Argument::Switch(_) => {}
                }
            }
        }
        if names.is_empty() || names.len() > source_count + 1 {
            return fail("name a file and where it goes: COPY FROM TO");
        }
        let target = if names.len() > source_count { names.pop() } else { None };
        // DOS would treat the file as text and truncate it at its first Ctrl+Z, which is never intended.
        if is_touch && is_text.is_none() {
            is_text = Some(false);
            names[0].is_text = is_text;
        }
        Ok((names, target.unwrap_or(Operand { path: String::new(), is_text }), has_plus))
    }

    fn expand_source(&self, source: &Operand) -> ShellResult<Vec<Operand>> {
        if device(&source.path).is_some() && !self.is_file(&source.path) {
            return Ok(vec![source.clone()]);
        }
        let paths = wildcard::files(&mut self.pc.drive(), &source.path)?;
        Ok(paths.into_iter().map(|path| source.with_path(path)).collect())
    }

    /// Files that are joined are text unless /B says otherwise. Text ends at Ctrl+Z.
    async fn copy_group(&mut self, sources: &[Operand], target: &Operand, is_joined: bool) -> ShellResult {
        let is_exact = !is_joined && sources[0].is_text != Some(true) && target.is_text != Some(true);
        if is_exact && self.is_file(&sources[0].path) && device(&target.path).is_none() {
            return self.copy_file(&sources[0].path, &target.path);
        }
        let mut bytes = Vec::new();
        for source in sources {
            let read = self.read_source(&source.path).await?;
            bytes.extend(if source.is_text.unwrap_or(is_joined) { before_end_of_file(&read) } else { &read });
            if bytes.len() as u64 > LARGEST_FILE {
                return fail(format!("{}: larger than the limit of {} MB", target.path, LARGEST_FILE >> 20));
            }
        }
        let for_device = if target.is_text == Some(false) { &bytes } else { before_end_of_file(&bytes) };
        match device(&target.path) {
            Some(Device::Nothing) => Ok(()),
            Some(Device::Console) => self.write(for_device).await,
            Some(_) => {
                let _open = self.open(STANDARD_OUTPUT, Redirect::Create(&target.path), &target.path)?;
                self.write_handle(for_device).await
            }
            None => {
                if target.is_text.unwrap_or(is_joined) {
                    bytes.push(END_OF_FILE);
                }
                self.write_copy(&target.path, &bytes)
            }
        }
    }

    async fn read_source(&mut self, path: &str) -> ShellResult<Vec<u8>> {
        match device(path).filter(|_| !self.is_file(path)) {
            None => Ok(self.pc.drive().read(path)?),
            Some(Device::Nothing) => Ok(Vec::new()),
            Some(Device::Console) => self.typed_file().await,
            Some(_) => {
                let _open = self.open(STANDARD_INPUT, Redirect::Read(path), path)?;
                Ok(before_end_of_file(&self.read_handle().await?).into())
            }
        }
    }

    /// The copy keeps the date.
    pub(super) fn copy_file(&mut self, from: &str, to: &str) -> ShellResult {
        let is_stored = self.pc.drive().is_stored(from)?;
        if is_stored && self.is_same_file(from, to)? {
            return fail(format!("File cannot be copied onto itself - {from}"));
        }
        let bytes = self.pc.drive().read(from)?;
        self.write_copy(to, &bytes)?;
        let drive = &mut self.pc.drive();
        if is_stored {
            let stamp = drive.details(from)?.stamp;
            drive.set_stamp(to, stamp)?;
        }
        Ok(())
    }

    pub(super) fn is_same_file(&self, one: &str, other: &str) -> ShellResult<bool> {
        let drive = &mut self.pc.drive();
        Ok(drive.full_path(one)? == drive.full_path(other)?)
    }

    fn write_copy(&mut self, path: &str, bytes: &[u8]) -> ShellResult {
        check_new_name(path)?;
        self.check_writable(path)?;
        self.note_files_written();
        Ok(self.pc.drive().write(path, bytes)?)
    }

    pub(super) fn check_writable(&self, path: &str) -> ShellResult {
        match self.pc.drive().details(path) {
            Ok(details) if details.attributes & attribute::READ_ONLY != 0 => {
                fail(format!("Access denied - {path}"))
            }
            _ => Ok(()),
        }
    }

    /// Lines from the keyboard, up to Ctrl+Z.
    pub(super) async fn typed_file(&mut self) -> ShellResult<Vec<u8>> {
        let mut text = String::new();
        while !text.ends_with('\x1a') && text.len() as u64 <= LARGEST_FILE {
            let line = self.read_line("", true).await?.unwrap_or("\x1a".into());
            text.extend([line.as_str(), if line.ends_with('\x1a') { "" } else { "\n" }]);
        }
        Ok(file_bytes(text.trim_end_matches('\x1a')))
    }
}

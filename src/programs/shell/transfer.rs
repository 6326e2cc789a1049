//! MOVE and XCOPY, which were programs in DOS and so have an exit status.

use super::arguments::{Arguments, SwitchSet};
use super::files::check_new_name;
use super::redirect::dos_error;
use super::settings::parse_date;
use super::wildcard::{self, has_wildcards};
use super::{Shell, ShellResult, fail};
use crate::vfs::{Stamp, attribute, join, split};

const XCOPY_SWITCHES: SwitchSet = SwitchSet { plain: "AEIMPQSVWY", with_value: "D" };
const NOTHING_TO_COPY: u8 = 1;
const CANNOT_COPY: u8 = 4;

impl Shell {
    pub(super) async fn move_files(&mut self, rest: &str) -> ShellResult<u8> {
        let paths = self.arguments(rest, SwitchSet::plain("Y"))?.paths;
        let Some((target, patterns @ [first, ..])) = paths.split_last() else {
            return fail("name a file and where it goes: MOVE FROM TO");
        };
        if patterns.len() == 1 && self.is_folder(first) {
            let drives = &mut self.pc.drive();
            let drives = &mut drives.dos();
            let renamed = drives.short_path(first).and_then(|from| {
                let to = drives.short_path(target)?;
                drives.rename(&from, &to)
            });
            renamed.map_err(|cause| dos_error(first, cause))?;
            return Ok(0);
        }
        let mut sources = Vec::new();
        for pattern in patterns {
            sources.extend(wildcard::files(&mut self.pc.drive(), pattern)?);
        }
        let is_folder = self.is_folder(target);
        if sources.len() > 1 && !is_folder {
            return fail(format!("{target}: several files can only be moved into a folder"));
        }
        for from in sources {
            let to = if is_folder { join(target, split(&from).1) } else { wildcard::renamed(target, &from) };
            let from_root = self.pc.drive().full_path(&from)?;
            let to_root = self.pc.drive().full_path(&to)?;
            self.move_file(&from_root, &to_root)?;
            self.print(&format!("{from_root} => {to_root} [OK]\n")).await?;
        }
        Ok(0)
    }

    /// Both paths begin with their drive.
    fn move_file(&mut self, from: &str, to: &str) -> ShellResult {
        check_new_name(to)?;
        self.check_writable(to)?;
        if from != to && self.pc.drive().is_same_file(from, to)? {
            return fail(format!("{from} and {to} are the same file"));
        }
        if from != to && from[..1] == to[..1] {
            return Ok(self.pc.drive().rename(from, to)?);
        }
        self.copy_file(from, to)?;
        Ok(self.pc.drive().remove(from)?)
    }

    pub(super) async fn copy_tree(&mut self, rest: &str) -> ShellResult<u8> {
        let count = self.copy_tree_and_count(rest).await.map_err(|stop| stop.with_status(CANNOT_COPY))?;
        self.print(&format!("{count:9} File(s) copied\n")).await?;
        Ok(if count == 0 { NOTHING_TO_COPY } else { 0 })
    }

    async fn copy_tree_and_count(&mut self, rest: &str) -> ShellResult<usize> {
        let arguments = self.arguments(rest, XCOPY_SWITCHES)?;
        let (source, target) = match &arguments.paths[..] {
            [source] => (source.as_str(), ""),
            [source, target] => (source.as_str(), target.as_str()),
            _ => return fail("name files and where they go: XCOPY FROM TO"),
        };
        let earliest = match arguments.value('D').map(parse_date) {
            Some(None) => return fail("Invalid date; expected /D:MM-DD-YYYY"),
            date => date.flatten().map(Stamp::from),
        };
        let is_deep = arguments.has('S') || arguments.has('E');
        let (from, pattern) = if self.is_folder(source) { (source, "*.*") } else { split(source) };
        if !self.is_folder(from) || (!is_deep && !has_wildcards(pattern) && !self.is_file(source)) {
            return Err(wildcard::not_found(source).into());
        }
        let is_one_file = !is_deep && !has_wildcards(pattern) && !arguments.has('I');
        let is_target_file = self.names_file(target, is_one_file).await?;
        let (to, new_name) = if is_target_file { split(target) } else { (target, "*.*") };
        let folders = if is_deep { self.tree_apart_from(from, to)? } else { vec![String::new()] };
        if arguments.has('W') {
            self.pause().await?;
        }
        let mut count = 0;
        for folder in folders {
            let [from, to] =
                [from, to].map(|top| if folder.is_empty() { top.into() } else { join(top, &folder) });
            if arguments.has('E') {
                self.make_path(&to)?;
            }
            let files = wildcard::files_in(&mut self.pc.drive(), &from, pattern)?;
            for file in files {
                if self.is_wanted(&file, &arguments, earliest).await? {
                    self.make_path(&to)?;
                    self.copy_file(&file, &join(&to, &wildcard::apply(new_name, split(&file).1)))?;
                    self.note_copied(&file, &arguments).await?;
                    count += 1;
                }
            }
        }
        Ok(count)
    }

    /// Whether XCOPY's target is the name of a file, and not of a folder.
    async fn names_file(&mut self, target: &str, is_one_file: bool) -> ShellResult<bool> {
        if has_wildcards(target) || self.is_file(target) {
            return Ok(true);
        }
        if !is_one_file || self.is_folder(target) || split(target).1.is_empty() {
            return Ok(false);
        }
        if self.is_unattended() {
            return Ok(true);
        }
        self.print(&format!("Is {target} a file or a folder (F = file, D = folder)? ")).await?;
        Ok(self.choose(&['F', 'D'], false, None).await? == Some(0))
    }

    fn tree_apart_from(&self, top: &str, target: &str) -> ShellResult<Vec<String>> {
        let drive = &mut self.pc.drive();
        if join(&drive.full_path(target)?, "").starts_with(&join(&drive.full_path(top)?, "")) {
            return fail(format!("Cannot perform a cyclic copy - {target}"));
        }
        Ok(wildcard::tree(drive, top)?)
    }

    fn make_path(&self, folder: &str) -> ShellResult {
        let ends = folder.match_indices(['\\', '/']).map(|(at, _)| at + 1).chain([folder.len()]);
        for path in ends.map(|end| &folder[..end]) {
            if !self.is_folder(path) {
                check_new_name(path.trim_end_matches(['\\', '/']))?;
                self.pc.drive().make_folder(path)?;
            }
        }
        Ok(())
    }

    async fn is_wanted(
        &mut self,
        file: &str,
        arguments: &Arguments,
        earliest: Option<Stamp>,
    ) -> ShellResult<bool> {
        let details = self.pc.drive().details(file)?;
        let is_archived = details.attributes & attribute::ARCHIVE == 0;
        let is_too_old = earliest.is_some_and(|earliest| details.stamp < earliest);
        if is_too_old || (is_archived && (arguments.has('A') || arguments.has('M'))) {
            return Ok(false);
        }
        Ok(!arguments.has('P') || self.confirms(&format!("{file} (Y/N)? ")).await?)
    }

    async fn note_copied(&mut self, file: &str, arguments: &Arguments) -> ShellResult {
        if arguments.has('M') {
            let drive = &mut self.pc.drive();
            let attributes = drive.details(file)?.attributes & !attribute::ARCHIVE;
            let path = drive.dos().short_path(file);
            path.and_then(|path| drive.dos().set_attributes(&path, attributes))
                .map_err(|cause| dos_error(file, cause))?;
        }
        if arguments.has('Q') { self.check_break().await } else { self.print(&format!("{file}\n")).await }
    }
}

//! The commands that change folders, and delete and rename files.

use super::arguments::SwitchSet;
use super::redirect::device;
use super::syntax::unquoted;
use super::wildcard::{self, has_wildcards};
use super::{Shell, ShellResult, fail};
use crate::vfs::{Kind, join, split, split_drive};

impl Shell {
    pub(super) async fn change_folder(&mut self, rest: &str) -> ShellResult {
        let path = unquoted(rest.trim());
        if split_drive(&path).1.is_empty() {
            let folder = self.pc.drive().full_path(&path).or_else(|_| fail("Invalid drive specification"))?;
            return self.print(&format!("{folder}\n")).await;
        }
        Ok(self.pc.drive().change_folder(&path)?)
    }

    pub(super) fn make_folders(&self, paths: &[String]) -> ShellResult {
        let drive = &mut self.pc.drive();
        for path in paths {
            if drive.kind(path)?.is_some() {
                return fail(format!("{path}: it already exists"));
            }
            check_new_name(path)?;
            drive.make_folder(path)?;
        }
        if paths.is_empty() { fail("name a folder: MD FOLDER") } else { Ok(()) }
    }

    pub(super) fn remove_folders(&self, paths: &[String]) -> ShellResult {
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

    pub(super) async fn delete(&mut self, rest: &str) -> ShellResult {
        let arguments = self.arguments(rest, SwitchSet::plain("PYQ"))?;
        for pattern in &arguments.paths {
            let paths = wildcard::files(&mut self.pc.drive(), pattern)?;
            let is_everything = self.is_folder(pattern) || wildcard::matches_all(split(pattern).1);
            let is_sure = !is_everything || !arguments.switches.is_empty();
            if !is_sure && !self.confirms("Delete every file in the folder (Y/N)? ").await? {
                continue;
            }
            // A read-only file is skipped, and the remaining files are still deleted.
            let mut result = Ok(());
            for path in paths {
                if let Err(error) = self.check_writable(&path) {
                    result = Err(error);
                } else if !arguments.has('P') || self.confirms(&format!("{path},    Delete (Y/N)? ")).await? {
                    self.pc.drive().remove(&path)?;
                }
            }
            result?;
        }
        if arguments.paths.is_empty() { fail("name a file: DEL FILE") } else { Ok(()) }
    }

    pub(super) fn rename(&self, words: &[String]) -> ShellResult {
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
                return fail(format!("{to}: it already exists"));
            }
            drive.rename(&from, &to)?;
        }
        Ok(())
    }
}

pub fn check_new_name(path: &str) -> ShellResult {
    if has_wildcards(path) || device(path).is_some() {
        return fail(format!("{path}: not a valid name"));
    }
    Ok(())
}

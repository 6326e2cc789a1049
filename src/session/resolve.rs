//! What PROGRAM means on a command line, in a script's `run` or in a link.
//!
//! A file, folder or zip of the host becomes a drive. What is left is a built-in name or a path on a drive,
//! which is also what a recording holds.

use super::package::{self, Choice};
use super::{Host, Launch, diskettes};
use crate::Error;
use crate::pc::Catalog;
use crate::programs::launch::{BOOT, BROWSER, FileType, find_file};
use crate::vfs::diskette::DRIVE_A;
use crate::vfs::{
    DRIVE_C, DRIVE_COUNT, Drives, drive_letter, has_archive_name, has_image_name, same_name, split, wildcard,
};
use std::path::{Path, PathBuf};

/// What differs between front ends when a program is looked for.
#[derive(Default)]
pub struct Lookup {
    /// C:, unless the options or PROGRAM name another.
    pub default_drive: Option<PathBuf>,
    /// Whether a user or a script can choose from a list on the screen.
    pub can_ask: bool,
}

impl Launch {
    /// Rewrites the options and the command so that the command names a built-in program or a file on a drive.
    pub fn resolve(&mut self, host: &dyn Host, catalog: &Catalog, lookup: &Lookup) -> Result<(), Error> {
        let options = &mut self.options;
        for path in options.mount.iter_mut().map(|(_, path)| path).chain(&mut options.state) {
            *path = host.locate(&self.folder, path);
        }
        if let Some((_, path)) = options.mount.extract_if(.., |(drive, _)| *drive == DRIVE_C).last() {
            options.drive = Some(path);
        }
        let command = self.command.clone();
        let mut resolver = Resolver { launch: self, host, catalog, lookup };
        if let Some((name, arguments)) = command.split_first().filter(|(name, _)| catalog.find(name).is_err())
        {
            resolver.launch.command = resolver.find(name, arguments)?;
        }
        resolver.check_start_folder()?;
        if self.options.drive.is_none() {
            self.options.drive.clone_from(&lookup.default_drive);
            self.options.is_drive_default = true;
        }
        Ok(())
    }
}

struct Resolver<'a> {
    launch: &'a mut Launch,
    host: &'a dyn Host,
    catalog: &'a Catalog,
    lookup: &'a Lookup,
}

fn root(drive: u8) -> String {
    format!("{}:\\", drive_letter(drive))
}

impl Resolver<'_> {
    fn is_c_given(&self) -> bool {
        self.launch.options.drive.is_some() || self.launch.layout.contains_key(&DRIVE_C)
    }

    /// The drives as the machine would get them, at the root of C:. A missing C: is not created yet.
    fn mount_all(&self) -> Result<Drives, Error> {
        let mut options = self.launch.options.clone();
        let c = options.drive.or_else(|| self.lookup.default_drive.clone());
        options.is_drive_default |= !self.is_c_given();
        options.drive = c.filter(|path| self.host.is_package(path) || self.host.is_file(path));
        options.cd = None;
        let mut drives = Drives::default();
        drives.attach(self.launch.mounts_for(&options, self.host)?)?;
        Ok(drives)
    }

    fn check_start_folder(&self) -> Result<(), Error> {
        let Some(folder) = &self.launch.options.cd else { return Ok(()) };
        self.mount_all()?.enter(folder).map_err(Error::into_usage)
    }

    fn find(&mut self, name: &str, arguments: &[String]) -> Result<Vec<String>, Error> {
        let with_arguments = |program: String| [&[program], arguments].concat();
        if same_name(name, BOOT) {
            return Ok(vec![BOOT.into()]);
        }
        let on_drive = self.find_on_drive(name)?;
        if (on_drive.is_none() || !self.is_c_given())
            && let Some((folder, file)) = self.host.find_program(&self.launch.folder, name)
        {
            return self.mount_file(&folder, &file).map(with_arguments);
        }
        if let Some(path) = on_drive {
            return Ok(with_arguments(path));
        }
        let path = self.host.locate(&self.launch.folder, name.as_ref());
        if self.host.is_package(&path) {
            return self.choose_in_package(&path, arguments);
        }
        if !name.contains('/') {
            self.check_start_folder()?;
        }
        self.find_built_in(name, &path).map(with_arguments)
    }

    fn find_on_drive(&self, name: &str) -> Result<Option<String>, Error> {
        let mut drives = self.mount_all()?;
        // The folder may be on a drive that the program has yet to bring.
        if self.launch.options.cd.as_ref().is_some_and(|folder| drives.enter(folder).is_err()) {
            return Ok(None);
        }
        let Some(path) = find_file(&mut drives, name) else { return Ok(None) };
        self.check_readable(&mut drives, &path)?;
        Ok(Some(path))
    }

    /// A damaged file in a zip shows only when it is unpacked, which should be before a window opens.
    fn check_readable(&self, drives: &mut Drives, path: &str) -> Result<(), Error> {
        if self.launch.options.drives().any(|(_, source)| has_archive_name(source)) {
            drives.read(path).map_err(Error::into_usage)?;
        }
        Ok(())
    }

    /// Makes a folder or zip C:, or if that is taken the next free drive, and returns its root.
    fn mount(&mut self, path: &Path) -> Result<String, Error> {
        if !self.is_c_given() {
            self.launch.options.drive = Some(path.into());
            return Ok(root(DRIVE_C));
        }
        let Launch { options, layout, .. } = &mut *self.launch;
        let is_free =
            |drive: &u8| !layout.contains_key(drive) && options.drives().all(|(taken, _)| taken != *drive);
        let Some(drive) = (DRIVE_C + 1..DRIVE_COUNT).find(is_free) else {
            return Err(Error::usage(format!("no drive letter is left for {}", path.display())));
        };
        options.mount.push((drive, path.into()));
        Ok(root(drive))
    }

    /// Returns the DOS path of a host file. Its folder is mounted unless it is on a drive already.
    fn mount_file(&mut self, folder: &Path, file: &str) -> Result<String, Error> {
        for (drive, path) in self.launch.options.drives() {
            let Some(top) = self.host.real_path(path) else { continue };
            if let Some(inside) = folder.join(file).strip_prefix(top).ok().and_then(Path::to_str) {
                return Ok(format!("{}{}", root(drive), inside.replace('/', "\\")));
            }
        }
        let top = self.mount(folder)?;
        let is_in_current_folder = top == root(DRIVE_C) && self.launch.options.cd.is_none();
        Ok(if is_in_current_folder { file.into() } else { format!("{top}{file}") })
    }

    /// Makes a package a drive, and returns its root. Further images are taken from the front of `words`.
    fn mount_package(&mut self, source: &Path, words: &mut &[String]) -> Result<String, Error> {
        let Some(mut set) = diskettes::find_set(self.host, source) else { return self.mount(source) };
        while let Some((word, rest)) = words.split_first()
            && has_image_name(source)
            && has_image_name(word.as_ref())
            && let path = self.host.locate(&self.launch.folder, word.as_ref())
        {
            set.push(path);
            *words = rest;
        }
        let Launch { options, layout, .. } = &mut *self.launch;
        if layout.contains_key(&DRIVE_A) || options.mount.iter().any(|(drive, _)| *drive == DRIVE_A) {
            return Err(Error::usage(format!("{} needs A:, which is taken", source.display())));
        }
        options.diskettes = set;
        Ok(root(DRIVE_A))
    }

    fn choose_in_package(&mut self, source: &Path, mut words: &[String]) -> Result<Vec<String>, Error> {
        let top = self.mount_package(source, &mut words)?;
        let mut drives = self.mount_all()?;
        // With a state no program is started, so an open choice does no harm.
        let can_ask = self.lookup.can_ask || self.launch.options.state.is_some();
        let title = package::title(&self.host.real_path(source).unwrap_or_else(|| source.into()));
        let installed =
            self.launch.options.has_diskettes_c().then(|| package::installed(&mut drives, words, can_ask));
        let choice = match installed.flatten() {
            Some(choice) => Ok(choice),
            None => package::choose(&mut drives, &top, &title, words, can_ask),
        };
        let choice = choice.map_err(|cause| Error::usage(format!("{} {cause}", source.display())))?;
        let (path, arguments) = match choice {
            Choice::Program { path, arguments } => (path, arguments),
            Choice::Boot => return Ok(vec![BOOT.into()]),
            Choice::List { folder, main } => {
                self.launch.options.cd.get_or_insert(folder);
                return Ok([BROWSER.into()].into_iter().chain(main).collect());
            }
        };
        self.check_readable(&mut drives, &path).map_err(|error| error.context(source.display()))?;
        // Programs look for their own files in the current folder.
        let (folder, file) = split(&path);
        let cd = &mut self.launch.options.cd;
        let name = if cd.is_some() { &path } else { file };
        if folder != root(DRIVE_C) {
            cd.get_or_insert(folder.into());
        }
        Ok([&[name.into()], arguments].concat())
    }

    /// With no such file, `SLITHER.EXE` means the built-in program.
    fn find_built_in(&self, name: &str, host_path: &Path) -> Result<String, Error> {
        let stem = wildcard::stem(name);
        match FileType::of(name) {
            Some(FileType::Com | FileType::Exe) if self.catalog.find(stem).is_ok() => Ok(stem.into()),
            Some(_) => {
                Err(Error::usage(format!("there is no program called {name}, on the drive or on the host")))
            }
            None if package::is_basic(name) => Err(Error::usage(package::needs_interpreter(name))),
            None if name.contains(['.', '/']) && self.host.is_file(host_path) => Err(Error::usage(format!(
                "{name} is not a .COM, .EXE or .BAT file, an archive or a diskette image"
            ))),
            None => self.catalog.find(name).map(|program| program.name),
        }
    }
}

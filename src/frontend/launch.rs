//! What PROGRAM means on a command line or in a script's `run`.
//!
//! A file, folder or zip on the host becomes a drive. What is left is a built-in name or a path on a drive,
//! which is also what a recording holds.

use crate::Error;
use crate::os::folder::Folder;
use crate::os::options::Options;
use crate::os::zip_drive::is_zip;
use crate::pc::Catalog;
use crate::programs::launch::{BROWSER, Choice, FileType, choose, find_file};
use crate::script::Layout;
use crate::vfs::{DRIVE_C, DRIVE_COUNT, Drives, drive_letter, split};
use std::path::{Path, PathBuf};

/// How a front end starts programs.
#[derive(Default)]
pub struct Setting {
    /// C:, unless the options or PROGRAM name another.
    pub usual_drive: Option<PathBuf>,
    /// Whether somebody can choose from a list on the screen.
    pub can_ask: bool,
    /// The drives that a script lays out.
    pub layout: Layout,
    /// Where to look for host paths that are not in the current folder.
    pub script_folder: PathBuf,
}

impl Setting {
    /// Rewrites the options and the command so that the command names a built-in program or a file on a drive.
    pub fn resolve(
        &self,
        options: &mut Options,
        command: &mut Vec<String>,
        catalog: &Catalog,
    ) -> Result<(), Error> {
        for (_, path) in &mut options.mount {
            *path = self.on_host(path);
        }
        options.state = options.state.as_deref().map(|path| self.on_host(path));
        if let Some((_, path)) = options.mount.extract_if(.., |(drive, _)| *drive == DRIVE_C).last() {
            options.drive = Some(path);
        }
        if let Some((name, arguments)) = command.split_first().filter(|(name, _)| catalog.find(name).is_err())
        {
            *command = self.find(options, name, arguments, catalog)?;
        }
        options.drive = options.drive.take().or_else(|| self.usual_drive.clone());
        if options.cd.is_some() {
            self.preview(options)?;
        }
        Ok(())
    }

    fn on_host(&self, path: &Path) -> PathBuf {
        let beside_script = self.script_folder.join(path);
        if !path.exists() && beside_script.exists() { beside_script } else { path.into() }
    }

    fn is_c_given(&self, options: &Options) -> bool {
        options.drive.is_some() || self.layout.contains_key(&DRIVE_C)
    }

    /// The drives as the machine would get them. A missing C: is not made yet.
    fn preview(&self, options: &Options) -> Result<Drives, Error> {
        let drive = options.drive.clone().or_else(|| self.usual_drive.clone());
        let options =
            Options { drive: drive.filter(|path| path.exists() || is_zip(path)), ..options.clone() };
        let mut preview = Drives::default();
        preview.attach(options.mounts(self.layout.clone())?)?;
        Ok(preview)
    }

    fn find(
        &self,
        options: &mut Options,
        name: &str,
        arguments: &[String],
        catalog: &Catalog,
    ) -> Result<Vec<String>, Error> {
        let with_arguments = |program: String| [&[program], arguments].concat();
        let on_drive = self.find_on_drive(options, name)?;
        let host_file = ["".as_ref(), self.script_folder.as_path()]
            .into_iter()
            .find_map(|folder| find_on_host(&folder.join(name)));
        let host_path = self.on_host(name.as_ref());
        match (on_drive, host_file) {
            (Some(path), None) => Ok(with_arguments(path)),
            (Some(path), Some(_)) if self.is_c_given(options) => Ok(with_arguments(path)),
            (_, Some((folder, file))) => self.bring_file(options, &folder, &file).map(with_arguments),
            (None, None) if host_path.is_dir() || is_zip(&host_path) => {
                self.choose_in(options, &host_path, arguments)
            }
            (None, None) => built_in_instead(name, &host_path, catalog).map(with_arguments),
        }
    }

    fn find_on_drive(&self, options: &Options, name: &str) -> Result<Option<String>, Error> {
        let mut drive = self.preview(options)?;
        let Some(path) = find_file(&mut drive, name) else { return Ok(None) };
        check_readable(&mut drive, &path, options)?;
        Ok(Some(path))
    }

    /// Makes a folder or zip C:, or if that is taken the next free drive, and returns its root.
    fn mount(&self, options: &mut Options, path: &Path) -> Result<String, Error> {
        let is_free = |drive: &u8| {
            !self.layout.contains_key(drive) && options.mount.iter().all(|(taken, _)| taken != drive)
        };
        if !self.is_c_given(options) {
            options.drive = Some(path.into());
            return Ok(root(DRIVE_C));
        }
        let drive = (DRIVE_C + 1..DRIVE_COUNT).find(is_free);
        let drive =
            drive.ok_or_else(|| Error::usage(format!("no drive letter is left for {}", path.display())))?;
        options.mount.push((drive, path.into()));
        Ok(root(drive))
    }

    /// The path on a drive of a host file. Its folder is mounted unless it is on a drive already.
    fn bring_file(&self, options: &mut Options, folder: &Path, file: &str) -> Result<String, Error> {
        let c = options.drive.iter().map(|path| (DRIVE_C, path));
        for (drive, path) in c.chain(options.mount.iter().map(|(drive, path)| (*drive, path))) {
            let Ok(top) = path.canonicalize() else { continue };
            if let Some(inside) = folder.join(file).strip_prefix(top).ok().and_then(Path::to_str) {
                return Ok(format!("{}{}", root(drive), inside.replace('/', "\\")));
            }
        }
        let root = self.mount(options, folder)?;
        let is_in_current_folder = root == self::root(DRIVE_C) && options.cd.is_none();
        Ok(if is_in_current_folder { file.into() } else { format!("{root}{file}") })
    }

    /// The command for a folder or zip: the file that `words` begin with, or the only one, or a list to choose from.
    fn choose_in(
        &self,
        options: &mut Options,
        source: &Path,
        words: &[String],
    ) -> Result<Vec<String>, Error> {
        let root = self.mount(options, source)?;
        let mut drive = self.preview(options)?;
        let can_ask = self.can_ask || options.state.is_some();
        let (path, arguments) = match choose(&mut drive, &root, &source.to_string_lossy(), words, can_ask)? {
            Choice::Program { path, arguments } => (path, arguments),
            Choice::Open { folder } => {
                options.cd.get_or_insert(folder);
                return Ok(vec![BROWSER.into()]);
            }
        };
        check_readable(&mut drive, &path, options)?;
        // Programs look for their own files in the current folder.
        let (folder, file) = split(&path);
        let name = if options.cd.is_some() { &path } else { file };
        if folder != self::root(DRIVE_C) {
            options.cd.get_or_insert(folder.into());
        }
        Ok([&[name.into()], arguments].concat())
    }
}

fn root(drive: u8) -> String {
    format!("{}:\\", drive_letter(drive))
}

/// A damaged file in a zip shows only when it is unpacked, and that is better said before a window opens.
fn check_readable(drive: &mut Drives, path: &str, options: &Options) -> Result<(), Error> {
    let has_zip =
        options.drive.iter().chain(options.mount.iter().map(|(_, path)| path)).any(|path| is_zip(path));
    if has_zip { drive.read(path).map(drop).map_err(Error::into_usage) } else { Ok(()) }
}

/// The real folder and the name of a program file, whose letter case and extension need not be given.
fn find_on_host(path: &Path) -> Option<(PathBuf, String)> {
    if path.to_str()?.ends_with(std::path::is_separator) {
        return None;
    }
    let target = path.canonicalize().ok().filter(|target| path.is_symlink() && target.is_file());
    let path = target.as_deref().unwrap_or(path);
    let name = path.file_name()?.to_str().filter(|name| !name.contains(['\\', ':']))?;
    let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
    let file = find_file(&mut Drives::new(Box::new(Folder::open(&folder).ok()?)), name)?;
    Some((folder, file))
}

/// With no such file, `SLITHER.EXE` means the built-in program.
fn built_in_instead(name: &str, host_path: &Path, catalog: &Catalog) -> Result<String, Error> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match FileType::of(name) {
        Some(FileType::Com | FileType::Exe) if catalog.find(stem).is_ok() => Ok(stem.into()),
        Some(_) => {
            Err(Error::usage(format!("there is no program called {name}, on the drive or on the host")))
        }
        None if host_path.is_file() && name.contains(['.', '/']) => {
            Err(Error::usage(format!("{name} is not a .COM, .EXE, .BAT or .zip file")))
        }
        None => catalog.find(name).map(|program| program.name),
    }
}

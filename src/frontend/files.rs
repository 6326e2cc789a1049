//! `b800 files`: shows what the library keeps, and takes files out of it and into it.

use crate::Error;
use crate::os::folder::{Folder, replace};
use crate::os::library::{is_archive, open_images, origin_of, package_of, user_library};
use crate::os::native::Native;
use crate::os::paths::data_folder;
use crate::os::streams::print_line;
use crate::session::diskettes;
use crate::session::library::{AsideSet, Bundle, Library, Package};
use crate::text::mask_controls;
use crate::vfs::Storage;
use clap::Args;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Args)]
#[group(skip)]
pub struct FilesOptions {
    /// A program's zip or folder [default: list all zips; with an option, the built-in programs]
    package: Option<PathBuf>,
    /// The further images of a set of diskettes
    images: Vec<PathBuf>,
    /// Put back a set of files that was set aside; those that it replaces are set aside in turn
    #[arg(long, value_name = "SET", group = "action")]
    restore: Option<u64>,
    /// Write the saved games and other kept files to a new zip
    #[arg(long, value_name = "FILE", group = "action")]
    export: Option<PathBuf>,
    /// Bring in such a zip, also one that the browser version has downloaded
    #[arg(long, value_name = "FILE", group = "action")]
    import: Option<PathBuf>,
    /// Copy the kept files of an earlier edition [default: the one that b800 has found]
    #[arg(long, value_name = "ZIP", group = "action", requires = "package")]
    carry_over: Option<Option<PathBuf>>,
}

/// A package, and the host folder that it is, if it is one.
struct Target {
    package: Package,
    folder: Option<Folder>,
}

impl Target {
    fn open(library: &Library, path: &Path, more_images: &[PathBuf]) -> Result<Self, Error> {
        if let Some(set) = diskettes::find_set(&Native, path) {
            let drive =
                open_images(&[&set, more_images].concat(), Some(library)).map_err(Error::into_usage)?;
            let package = library.package(&drive.package().unwrap_or_default());
            return Ok(Self {
                package: package.map_err(|cause| Error::file("the library", &cause))?,
                folder: None,
            });
        }
        if let Some(extra) = more_images.first() {
            return Err(Error::usage(format!("{}: only diskette images come in sets", extra.display())));
        }
        let package = package_of(library, path, &origin_of(path)).map_err(Error::into_usage)?;
        let folder = (!is_archive(path)).then(|| Folder::open(path)).transpose();
        Ok(Self { package, folder: folder.map_err(|cause| Error::file(path.display(), &cause))? })
    }

    fn import(&mut self, bundle: &Bundle) -> io::Result<()> {
        self.package.check_fits(bundle)?;
        let replaced =
            self.package.import(bundle, self.folder.as_mut().map(|folder| folder as &mut dyn Storage))?;
        report(bundle.file_count(), replaced);
        Ok(())
    }

    fn export(&mut self, path: &Path) -> io::Result<()> {
        if path.symlink_metadata().is_ok() {
            return Err(io::Error::other("it already exists; choose another name"));
        }
        let bundle = self.package.export(self.folder.as_mut().map(|folder| folder as &mut dyn Storage))?;
        replace(&std::path::absolute(path)?, &bundle.to_zip()?)?;
        print_line(&format!("Wrote {} to {}", counted(bundle.file_count(), "file"), path.display()));
        Ok(())
    }

    fn restore(&mut self, number: u64) -> io::Result<()> {
        let set = self.package.aside_sets()?.into_iter().rfind(|set| set.number == number);
        let set = set.ok_or_else(|| io::Error::other(format!("there is no set {number}")))?;
        self.import(&self.package.export_set(&set)?)
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn report(count: usize, replaced: Option<AsideSet>) {
    print_line(&format!("Brought in {}.", counted(count, "file")));
    if let Some(set) = replaced {
        print_line(&format!("What was there is set {}: {}", set.number, set.summary()));
    }
}

pub fn run(args: FilesOptions) -> Result<u8, Error> {
    let library = user_library()?;
    let is_listing = args.restore.is_none() && args.export.is_none() && args.import.is_none();
    let path = match args.package {
        Some(path) => path,
        None if is_listing => {
            return list_all(&library).map(|()| 0).map_err(|cause| Error::file("the library", &cause));
        }
        None => data_folder().filter(|folder| fs::create_dir_all(folder).is_ok()).unwrap_or_default(),
    };
    let mut target = Target::open(&library, &path, &args.images)?;
    let (done, place) = if let Some(file) = &args.export {
        (target.export(file), file)
    } else if let Some(file) = &args.import {
        (fs::read(file).and_then(|zip| target.import(&Bundle::from_zip(&zip)?)), file)
    } else if let Some(number) = args.restore {
        (target.restore(number), &path)
    } else if let Some(from) = &args.carry_over {
        let from = from.as_deref().map(|from| Target::open(&library, from, &[])).transpose()?;
        if target.folder.is_some() || from.as_ref().is_some_and(|from| from.folder.is_some()) {
            return Err(Error::usage("--carry-over works between zips; a folder holds its own files"));
        }
        let earlier = match from {
            Some(from) => from.package,
            None => target.package.earlier_edition().ok_or_else(|| {
                Error::usage("no earlier edition is known; name its zip after --carry-over")
            })?,
        };
        (target.package.carry_over(&earlier).map(|(count, replaced)| report(count, replaced)), &path)
    } else {
        (list(&target), &path)
    };
    done.map(|()| 0).map_err(|cause| Error::file(place.display(), &cause))
}

fn list_all(library: &Library) -> io::Result<()> {
    let mut is_empty = true;
    for package in library.packages()? {
        let counts = [
            counted(package.kept_files()?.len(), "file"),
            counted(package.states()?.len(), "state"),
            counted(package.aside_sets()?.len(), "set") + " aside",
        ];
        let name = package.manifest.locations.last().unwrap_or(&package.manifest.name);
        print_line(&format!("{}: {}", mask_controls(name), counts.join(", ")));
        is_empty = false;
    }
    if is_empty {
        print_line("Nothing is kept for any zip yet.");
    }
    Ok(())
}

fn list(Target { package, folder }: &Target) -> io::Result<()> {
    let minute = |date: crate::bios::DateTime| date.to_string().replace('T', " ")[..16].to_owned();
    let heading =
        |text: &str, is_empty: bool| print_line(&format!("{text}:{}", if is_empty { " none" } else { "" }));
    if folder.is_none() {
        let files = package.kept_files()?;
        heading(&format!("Kept files, in {}", package.describe_files()), files.is_empty());
        for file in files {
            let date = minute(file.details.stamp.moment().unwrap_or_default());
            print_line(&format!("  {date}  {:>9}  {}", file.size, mask_controls(&file.parts.join("\\"))));
        }
    }
    let states = package.states()?;
    heading("States, for --state", states.is_empty());
    for state in states {
        let place = package.describe_state(&state.location);
        print_line(&format!("  {}  {}  {}", minute(state.date), state.title(), mask_controls(&place)));
    }
    let sets = package.aside_sets()?;
    heading("Set aside, for --restore", sets.is_empty());
    for set in sets {
        print_line(&format!("  {}  set {}  {}", minute(set.date), set.number, set.summary()));
    }
    if let Some(earlier) = package.earlier_edition() {
        print_line(&format!(
            "An earlier edition, {}, has files for --carry-over.",
            mask_controls(&earlier.manifest.name)
        ));
    }
    Ok(())
}

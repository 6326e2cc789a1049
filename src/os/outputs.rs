//! Checks a run's output paths before any file is written.

use super::folder::read_file;
use crate::session::{Options, Output};
use crate::{Error, text};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Extensions that imply a format. Any other, such as `.txt`, `.log` or `.bin`, is allowed for every output.
const FORMATS: &str = "png apng gif jpg jpeg bmp webp avif tif tiff svg pcx ico pdf \
    wav wave mp3 ogg oga opus flac aac m4a aif aiff au wma voc mid \
    mp4 m4v mkv webm avi mov mpg mpeg ogv wmv flv \
    zip arc lzh lha img ima dsk vfd flp 360 720 \
    gz xz bz2 zst tar 7z com exe bat script snap state toml json xml html htm";

/// Equal for two paths that lead to one file, by whatever links.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum FileId {
    #[cfg(unix)]
    Node(u64, u64),
    Path(PathBuf),
}

/// None for a device or a pipe, where writing replaces nothing.
fn file_id(path: &Path) -> Option<FileId> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => None,
        #[cfg(unix)]
        Ok(metadata) => {
            use std::os::unix::fs::MetadataExt;
            Some(FileId::Node(metadata.dev(), metadata.ino()))
        }
        _ => Some(FileId::Path(resolved(path))),
    }
}

/// The path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

fn output_error(output: &Output, cause: impl std::fmt::Display) -> Error {
    Error::usage(format!("{} {}: {cause}", output.asked_by, output.path.display()))
}

fn check_extension(output: &Output) -> Result<(), Error> {
    let extension = output.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_own = extension == output.extension
        || [("wave", "wav"), ("htm", "html")].contains(&(&extension, output.extension));
    if is_own || !FORMATS.split(' ').any(|format| format == extension) {
        return Ok(());
    }
    Err(output_error(output, format!("this is not written as .{extension}; name it .{}", output.extension)))
}

/// Rejects a misleading extension, and an output that is also an input or an output of another kind.
pub fn check<'a>(outputs: &[Output], inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    if outputs.is_empty() {
        return Ok(());
    }
    let inputs: BTreeSet<FileId> = inputs.into_iter().filter_map(file_id).collect();
    let mut writers = BTreeMap::new();
    for output in outputs {
        if let Some(file) = file_id(&output.path) {
            if inputs.contains(&file) {
                return Err(output_error(output, "this run reads that file; choose another name"));
            }
            if let Some(other) = writers.insert(file, output.asked_by).filter(|&by| by != output.asked_by) {
                let cause = format!("{other} writes that file too; choose another name");
                return Err(output_error(output, cause));
            }
        }
        check_extension(output)?;
    }
    Ok(())
}

/// Rejects a report that would replace another kind of file, such as the source that it is about. An earlier report
/// contains `mark`.
pub fn check_replaceable(report: &Output, mark: &str) -> Result<(), Error> {
    // b800's own output may have been redirected to a log.
    let is_stream = |stream| file_id(Path::new(stream)) == file_id(&report.path);
    if !report.path.is_file() || ["/dev/stdout", "/dev/stderr"].into_iter().any(is_stream) {
        return Ok(());
    }
    let old = text::decode(&read_file(&report.path).map_err(|cause| output_error(report, cause))?);
    if old.trim().is_empty() || old.contains(mark) {
        return Ok(());
    }
    Err(output_error(report, "that file is not such a report, and would be replaced; choose another name"))
}

/// Checks the captures against the files that `command` names. Also checks that each is writable, so that one
/// failure does not happen after the others were truncated.
pub fn check_captures(options: &Options, command: &[String]) -> Result<(), Error> {
    let captures = options.captures();
    let drives = Vec::from_iter(options.drives().map(|(_, path)| path));
    let mut inputs: Vec<PathBuf> =
        drives.iter().copied().chain(options.state.as_deref()).map(PathBuf::from).collect();
    // A program name without an extension is not a file name.
    let skipped = usize::from(command.first().is_some_and(|name| !name.contains('.')));
    for word in &command[skipped..] {
        let name = word.split_once('=').map_or(word.as_str(), |(_, value)| value);
        inputs.push(name.into());
        let in_current_folder = format!("{}/{name}", options.cd.as_deref().unwrap_or_default());
        for drive in &drives {
            inputs.extend([name, &in_current_folder].into_iter().filter_map(|name| on_drive(drive, name)));
        }
    }
    inputs.extend(options.diskettes.iter().cloned());
    inputs.retain(|input| input.exists());
    check(&captures, inputs.iter().map(PathBuf::as_path))?;
    for Output { path, .. } in &captures {
        check_writable(path).map_err(|cause| Error::file(path.display(), &cause))?;
    }
    Ok(())
}

/// The host's file for a DOS path, which matches in any letter case.
fn on_drive(drive: &Path, name: &str) -> Option<PathBuf> {
    let mut path = drive.to_path_buf();
    for part in name.rsplit(':').next()?.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        let mut entries = path.read_dir().ok()?.flatten();
        path = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(part))?.path();
    }
    Some(path)
}

/// Checks that `path` is writable, without changing it.
fn check_writable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(metadata) if metadata.is_file() => File::options().write(true).open(path).map(drop),
        Ok(_) => Ok(()),
        Err(_) if path.is_symlink() => Ok(()),
        Err(_) => File::create_new(path).map(drop).and_then(|()| std::fs::remove_file(path)),
    }
}

//! Reads a script's lines, expanding each `include`.

use super::arguments::Arguments;
use super::{Files, read_host_file};
use crate::Error;
use crate::text::{decode, numbered_lines};
use crate::vfs::LARGEST_FILE;
use std::path::PathBuf;

/// This also stops an include cycle that is hidden by `..` or a link.
const MAX_DEPTH: usize = 16;
/// A few small files that each include the next many times would never end.
const MAX_INCLUDES: usize = 10_000;

/// The script, or a file that it includes.
#[derive(Clone, Default)]
pub struct Source {
    /// The name in error messages. For an included file it starts with the location of the `include`.
    pub name: String,
    pub folder: PathBuf,
}

pub struct Line<'a> {
    pub source: &'a Source,
    pub number: usize,
    pub text: &'a str,
    /// In lower case.
    pub verb: String,
    pub arguments: Arguments,
}

type LineHandler<'a> = &'a mut dyn FnMut(Line) -> Result<(), String>;

struct Reader<'a> {
    files: &'a dyn Files,
    /// The files that are being included, the outermost first.
    open: Vec<PathBuf>,
    included: Vec<PathBuf>,
    included_bytes: u64,
}

/// Calls `handle` for each command, and returns the files that were included.
pub fn read(
    text: &str,
    source: &Source,
    files: &dyn Files,
    handle: LineHandler,
) -> Result<Vec<PathBuf>, Error> {
    let mut reader = Reader { files, open: Vec::new(), included: Vec::new(), included_bytes: 0 };
    reader.read(text, source, handle)?;
    Ok(reader.included)
}

impl Reader<'_> {
    fn read(&mut self, text: &str, source: &Source, handle: LineHandler) -> Result<(), Error> {
        for (number, text) in numbered_lines(text) {
            let at_line = |cause: String| Error::at(&source.name, number, cause);
            let Some((verb, mut arguments)) = Arguments::of_line(text).map_err(at_line)? else { continue };
            if verb != "include" {
                handle(Line { source, number, text, verb, arguments }).map_err(at_line)?;
                continue;
            }
            let (path, text) =
                self.load(&mut arguments, source).map_err(|cause| at_line(format!("include: {cause}")))?;
            let name = format!("{}:{number}: {}", source.name, path.display());
            let inner = Source { name, folder: path.parent().unwrap_or(&path).into() };
            self.open.push(path);
            self.read(&text, &inner, handle)?;
            self.open.pop();
        }
        Ok(())
    }

    fn load(&mut self, arguments: &mut Arguments, source: &Source) -> Result<(PathBuf, String), String> {
        let path = source.folder.join(arguments.text("a file beside the script")?);
        arguments.finish()?;
        if self.open.contains(&path) {
            return Err(format!("{} includes itself", path.display()));
        }
        if self.open.len() == MAX_DEPTH {
            return Err(format!("files are included more than {MAX_DEPTH} deep; does one include itself?"));
        }
        let bytes = read_host_file(self.files, &path)?;
        self.included.push(path.clone());
        self.included_bytes += bytes.len() as u64;
        if self.included.len() > MAX_INCLUDES || self.included_bytes > LARGEST_FILE {
            let megabytes = LARGEST_FILE >> 20;
            return Err(format!("a script includes at most {MAX_INCLUDES} files and {megabytes} MB"));
        }
        Ok((path, decode(&bytes)))
    }
}

//! A script's lines, with those of each `include` in its place.

use super::Files;
use super::arguments::Arguments;
use crate::Error;
use crate::text::{decode, numbered_lines};
use crate::vfs::LARGEST_FILE;
use std::path::PathBuf;

/// A circle that is written with `..` or a link ends here.
const DEEPEST: usize = 16;
/// A few small files that each include the next many times would never end.
const MOST_INCLUDES: usize = 10_000;

/// The script, or a file that it includes.
#[derive(Clone, Default)]
pub struct Source {
    /// As errors name it. That of an included file begins with the place of the `include`.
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

type Taker<'a> = &'a mut dyn FnMut(Line) -> Result<(), String>;

struct Reader<'a> {
    files: &'a dyn Files,
    /// The files that are being included, the outermost first.
    open: Vec<PathBuf>,
    included: Vec<PathBuf>,
    included_bytes: u64,
}

/// Gives each command to `take`, and returns the files that were included.
pub fn read(text: &str, source: &Source, files: &dyn Files, take: Taker) -> Result<Vec<PathBuf>, Error> {
    let mut reader = Reader { files, open: Vec::new(), included: Vec::new(), included_bytes: 0 };
    reader.read(text, source, take)?;
    Ok(reader.included)
}

impl Reader<'_> {
    fn read(&mut self, text: &str, source: &Source, take: Taker) -> Result<(), Error> {
        for (number, text) in numbered_lines(text) {
            let blame = |cause: String| Error::at(&source.name, number, cause);
            let Some((verb, mut arguments)) = Arguments::of_line(text).map_err(blame)? else { continue };
            if verb != "include" {
                take(Line { source, number, text, verb, arguments }).map_err(blame)?;
                continue;
            }
            let (path, text) =
                self.load(&mut arguments, source).map_err(|cause| blame(format!("include: {cause}")))?;
            let name = format!("{}:{number}: {}", source.name, path.display());
            let inner = Source { name, folder: path.parent().unwrap_or(&path).into() };
            self.open.push(path);
            self.read(&text, &inner, take)?;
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
        if self.open.len() == DEEPEST {
            return Err(format!("files are included more than {DEEPEST} deep; does one include itself?"));
        }
        let bytes =
            self.files.read(&path).map_err(|cause| Error::file(path.display(), &cause).to_string())?;
        self.included.push(path.clone());
        self.included_bytes += bytes.len() as u64;
        if self.included.len() > MOST_INCLUDES || self.included_bytes > LARGEST_FILE {
            return Err(format!(
                "a script includes at most {MOST_INCLUDES} files and {} MB",
                LARGEST_FILE >> 20
            ));
        }
        Ok((path, decode(&bytes)))
    }
}

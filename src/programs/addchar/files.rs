//! Characters, methods and data files on the drive.

use super::data::{self, FILES};
use super::{export, sheet};
use crate::Error;
use crate::pc::Pc;
use crate::text::decode;
use crate::vfs::Kind;
use std::collections::BTreeSet;

/// DOS's limit before the dot.
const MAX_STEM_LENGTH: usize = 8;
/// Names that DOS and Windows take for devices, whatever the extension. COM and LPT take a digit.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

/// For a name with no Latin letter.
const UNNAMED: &str = "HERO";

/// The ASCII letters and digits of upper-case text, with Latin letters in their plain form. A browser has no room
/// for a full table of transliterations, and every host must choose the same name.
fn without_accents(text: &str) -> String {
    let mut plain = String::new();
    for glyph in text.chars() {
        plain += match glyph {
            'A'..='Z' | '0'..='9' => {
                plain.push(glyph);
                continue;
            }
            'À'..='Å' | 'Ā'..='ą' => "A",
            'Æ' => "AE",
            'Ç' | 'Ć'..='č' => "C",
            'Ð' | 'Ď'..='đ' => "D",
            'È'..='Ë' | 'Ē'..='ě' => "E",
            'Ĝ'..='ģ' => "G",
            'Ĥ'..='ħ' => "H",
            'Ì'..='Ï' | 'Ĩ'..='ı' => "I",
            'Ĳ' => "IJ",
            'Ĵ' => "J",
            'Ķ' => "K",
            'Ĺ'..='ł' => "L",
            'Ñ' | 'Ń'..='ŋ' => "N",
            'Ò'..='Ö' | 'Ø' | 'Ō'..='ő' => "O",
            'Œ' => "OE",
            'Ŕ'..='ř' => "R",
            'Ś'..='š' | 'Ș' => "S",
            'Ţ'..='ŧ' | 'Ț' => "T",
            'Þ' => "TH",
            'Ù'..='Ü' | 'Ũ'..='ų' => "U",
            'Ŵ' => "W",
            'Ý' | 'Ŷ'..='Ÿ' => "Y",
            'Ź'..='ž' => "Z",
            _ => "",
        };
    }
    plain
}

/// A kind of file that the program saves.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub what: &'static str,
    pub extension: &'static str,
    /// Whether a text is a file of this kind. Saving never overwrites any other file.
    pub recognizes: fn(&str) -> bool,
}

pub const CHARACTER: FileKind =
    FileKind { what: "character", extension: ".CHR", recognizes: sheet::is_sheet };
pub const METHOD: FileKind =
    FileKind { what: "method", extension: ".MTH", recognizes: |text| data::method::read("", text).is_ok() };
pub const PAGE: FileKind = FileKind { what: "page", extension: ".HTM", recognizes: export::is_page };

impl FileKind {
    /// The files of this kind in the current folder.
    pub fn list(self, pc: &Pc) -> Vec<String> {
        let entries = pc.drive().list(".").unwrap_or_default().into_iter();
        let names = entries.filter(|entry| entry.kind != Kind::Folder).map(|entry| entry.name);
        names.filter(|name| name.to_uppercase().ends_with(self.extension)).collect()
    }

    /// The typed name, with the usual extension if it has none.
    pub fn complete(self, typed: &str) -> String {
        let has_extension = typed.rsplit(['/', '\\']).next().is_some_and(|name| name.contains('.'));
        format!("{}{}", typed.trim(), if has_extension { "" } else { self.extension })
    }

    /// The name and text of the file that was typed, with or without its extension.
    pub fn read(self, pc: &Pc, typed: &str) -> Result<(String, String), Error> {
        let is_exact = matches!(pc.drive().kind(typed)?, Some(Kind::File { .. }));
        let name = if is_exact { typed.into() } else { self.complete(typed) };
        let bytes = pc.drive().read(&name);
        match bytes {
            Ok(bytes) => Ok((name, decode(&bytes))),
            Err(error) if pc.drive().kind(&name)?.is_some() => Err(error),
            Err(error) => Err(Error::new(format!("{error}; looked for {}", location(pc, &name)?))),
        }
    }

    pub fn name_generator(self, pc: &Pc) -> NameGenerator {
        NameGenerator::new(pc, self.extension)
    }
}

/// Makes up file names that are not yet taken.
pub struct NameGenerator {
    /// Names get the first extension. The stem must be unused with the others too.
    extensions: Vec<&'static str>,
    taken: BTreeSet<String>,
}

impl NameGenerator {
    pub fn new(pc: &Pc, extension: &'static str) -> Self {
        let entries = pc.drive().list(".").unwrap_or_default();
        Self {
            extensions: vec![extension],
            taken: entries.iter().map(|entry| entry.name.to_uppercase()).collect(),
        }
    }

    pub fn also_for(mut self, extension: &'static str) -> Self {
        self.extensions.push(extension);
        self
    }

    /// Only the letters and digits of `name` are used, so it cannot become a path.
    pub fn fresh(&mut self, name: &str) -> String {
        let mut stem = without_accents(&name.to_uppercase());
        if stem.is_empty() {
            stem = UNNAMED.into();
        } else if DEVICES.contains(&stem.trim_end_matches(|glyph: char| glyph.is_ascii_digit())) {
            stem.insert(0, '_');
        }
        let numbers = (1..).map(|number| if number == 1 { String::new() } else { number.to_string() });
        let mut stems =
            numbers.map(|number| format!("{stem:.*}{number}", MAX_STEM_LENGTH.saturating_sub(number.len())));
        let is_free = |stem: &String| {
            self.extensions.iter().all(|extension| !self.taken.contains(&format!("{stem}{extension}")))
        };
        let name = stems.find(is_free).unwrap_or_default() + self.extensions[0];
        self.taken.insert(name.clone());
        name
    }
}

/// A file's host path in a batch job. Otherwise its DOS path, which is the same when a recording is replayed.
pub fn location(pc: &Pc, path: &str) -> Result<String, Error> {
    let on_host = pc.is_batch().then(|| pc.drive().host_path(path)).flatten();
    on_host.map_or_else(|| pc.drive().full_path(path), Ok)
}

/// Has the front end show the host path of a file or folder, if it has one.
pub fn announce(pc: &Pc, lead: &str, path: &str) {
    let on_host = pc.drive().host_path(path);
    pc.set_notice(on_host.map(|path| format!("{lead} {path}")));
}

/// Writes UTF-8 with DOS's line ends.
pub fn write_text(pc: &Pc, name: &str, text: &str) -> Result<(), Error> {
    pc.write_file(name, text.replace('\n', "\r\n").as_bytes())
}

/// Copies the built-in data files to the drive, without overwriting any. Returns a report.
pub fn copy_data(pc: &Pc) -> Result<String, Error> {
    let mut report = String::new();
    for file in FILES {
        let path = data::in_root(file);
        let is_stored = pc.drive().is_stored(&path)?;
        if !is_stored {
            write_text(pc, &path, &decode(data::built_in(file)))?;
        }
        report +=
            &format!("{file} {}\n", if is_stored { "is there already, and was kept" } else { "copied" });
    }
    Ok(report)
}

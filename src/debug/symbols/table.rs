//! What a listing or a map says about a program.

use std::path::PathBuf;

/// A section is recognised in memory by this many bytes of its code.
const SIGNATURE_LENGTH: usize = 64;

/// A segment of a map, or what one source file adds to a segment.
#[derive(Default)]
pub struct Section {
    pub name: String,
    /// The address of its offset 0 in the program's image.
    pub start: i64,
    /// The paragraph of the image that a segment register points to for it.
    pub frame: u16,
    pub size: u32,
    pub alignment: u32,
    pub has_code: bool,
    /// The first bytes of its code that no linker changes, or else of its data, with their offsets.
    pub signature: Vec<(u32, u8)>,
    /// All such bytes of its code.
    pub code: Vec<(u32, u8)>,
}

pub struct Label {
    pub name: String,
    pub section: usize,
    pub offset: u32,
}

pub struct Line {
    /// An index into [`Table::files`].
    pub file: usize,
    pub number: usize,
    pub section: usize,
    pub offset: u32,
    pub length: u32,
    pub is_code: bool,
}

#[derive(Default)]
pub struct Table {
    pub is_map: bool,
    pub files: Vec<PathBuf>,
    pub sections: Vec<Section>,
    pub labels: Vec<Label>,
    pub lines: Vec<Line>,
}

impl Table {
    pub fn file_number(&mut self, path: PathBuf) -> usize {
        self.files.iter().position(|known| *known == path).unwrap_or_else(|| {
            self.files.push(path);
            self.files.len() - 1
        })
    }

    /// The index of the section of this name, which is added if it is new.
    pub fn section_number(&mut self, name: &str, alignment: u32) -> usize {
        self.sections.iter().position(|known| known.name.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            self.sections.push(Section { name: name.into(), alignment, ..Section::default() });
            self.sections.len() - 1
        })
    }

    /// Adds bytes to the last line. `None` stands for one that the linker fills in.
    pub fn extend_line(&mut self, bytes: &[Option<u8>], length: u32) {
        let Some(line) = self.lines.last_mut() else { return };
        let (section, start) = (&mut self.sections[line.section], line.offset.saturating_add(line.length));
        let known = (start..u32::MAX).zip(bytes).filter_map(|(offset, byte)| Some((offset, (*byte)?)));
        if line.is_code && !std::mem::replace(&mut section.has_code, true) {
            section.signature.clear();
        }
        let room =
            if line.is_code == section.has_code { SIGNATURE_LENGTH - section.signature.len() } else { 0 };
        section.code.extend(known.clone().filter(|_| line.is_code));
        section.signature.extend(known.take(room));
        line.length = line.length.saturating_add(length);
        section.size = section.size.max(start.saturating_add(length));
    }

    /// Puts the sections one after the other, in this order and from this address on.
    pub fn lay_out(&mut self, order: &[usize], mut address: u64, has_one_frame: bool) {
        for &index in order {
            let section = &mut self.sections[index];
            address = address.next_multiple_of(section.alignment.max(1).into());
            section.start = address as i64;
            section.frame = if has_one_frame { 0 } else { (address / 16) as u16 };
            address += u64::from(section.size);
        }
    }

    /// The address in the program's image.
    pub fn address(&self, section: usize, offset: u32) -> i64 {
        self.sections[section].start + i64::from(offset)
    }
}

pub fn hex(text: &str) -> Option<u32> {
    u32::from_str_radix(text, 16).ok().filter(|_| !text.starts_with('+'))
}

/// The words of a line of assembly, up to its comment. A label keeps its colon.
pub fn words(source: &str) -> Vec<&str> {
    let statement = source.split(';').next().unwrap_or_default();
    let pieces = statement.split([' ', '\t', ',', '[', ']']).flat_map(|word| word.split_inclusive(':'));
    pieces.filter(|word| !word.is_empty() && *word != ":").collect()
}

/// Whether `word` is one of the words in `list`, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

//! The text of a batch file, and the current position in it.

use super::syntax::is_delimiter;
use crate::Error;
use crate::text;
use crate::vfs::Drives;
use std::ops::Range;
use std::rc::Rc;

/// DOS compares only this many characters of a label.
const LABEL_LENGTH: usize = 8;
/// A file up to this size is read again when it may have been changed.
const MAX_RELOADED_SIZE: usize = 64 << 10;

pub struct Batch {
    /// The path as it was found, for messages.
    pub path: String,
    /// `%0` and on.
    pub arguments: Vec<String>,
    /// The number of the current line, counted from 1.
    pub line_number: usize,
    /// Set when something has run that can write files.
    pub may_have_changed: bool,
    full_path: Option<String>,
    text: Rc<String>,
    /// Where the running line lies in the text, with its line end.
    line: Range<usize>,
    /// Sorted by name, at the first GOTO.
    labels: Option<Vec<Label>>,
}

/// This is kept small, since a file may consist only of labels.
#[derive(Clone, Copy)]
struct Label {
    start: u32,
    line_number: u32,
}

/// The name at the start of `text`, in upper case.
pub fn label_name(text: &str) -> impl Iterator<Item = char> {
    let name = text.trim_start_matches(|glyph| glyph != '\n' && (glyph == ':' || is_delimiter(glyph)));
    name.chars().take_while(|&glyph| !is_delimiter(glyph)).flat_map(char::to_uppercase)
}

fn read(drive: &mut Drives, path: &str) -> Result<String, Error> {
    let text = text::decode(&drive.read(path)?);
    if text.contains('\0') {
        return Err(Error::new(format!("{path}: not a batch file")));
    }
    Ok(text)
}

fn labels_of(text: &str) -> Vec<Label> {
    let (mut labels, mut start) = (Vec::new(), 0);
    for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
        if line.trim_start_matches(is_delimiter).starts_with(':') && label_name(line).next().is_some() {
            labels.push(Label { start, line_number });
        }
        start += line.len() as u32;
    }
    let name = |label: &Label| label_name(&text[label.start as usize..]);
    labels.sort_unstable_by(|one, other| name(one).cmp(name(other)).then(one.start.cmp(&other.start)));
    labels
}

impl Batch {
    /// If the same text is already among the `running` files, it is shared.
    pub fn open(
        drive: &mut Drives,
        path: &str,
        arguments: Vec<String>,
        running: &[Self],
    ) -> Result<Self, Error> {
        let text = read(drive, path)?;
        let same = running.iter().find(|batch| *batch.text == text);
        Ok(Self {
            path: path.into(),
            arguments,
            line_number: 0,
            may_have_changed: false,
            full_path: drive.full_path(path).ok(),
            text: same.map_or_else(|| Rc::new(text), |batch| Rc::clone(&batch.text)),
            line: 0..0,
            labels: None,
        })
    }

    /// The line that is running.
    pub fn line(&self) -> &str {
        self.text[self.line.clone()].trim_start().trim_end_matches(['\r', '\n'])
    }

    pub fn has_text_of(&self, drive: &mut Drives, path: &str) -> bool {
        read(drive, path).is_ok_and(|text| text == *self.text)
    }

    /// Returns whether there was another line.
    pub fn advance(&mut self) -> bool {
        let start = self.line.end;
        let Some(line) = self.text[start..].split_inclusive('\n').next() else { return false };
        self.line = start..start + line.len();
        self.line_number += 1;
        true
    }

    pub fn finish(&mut self) {
        self.line = self.text.len()..self.text.len();
        self.full_path = None;
    }

    /// DOS reads each line from the disk, and menu programs rewrite the file that has started them.
    pub fn reload_if_changed(&mut self, drive: &mut Drives) {
        if !std::mem::take(&mut self.may_have_changed) || self.text.len() > MAX_RELOADED_SIZE {
            return;
        }
        let text = self.full_path.as_ref().and_then(|path| read(drive, path).ok());
        let Some(text) = text.filter(|text| *text != *self.text) else { return };
        let reached = std::mem::take(&mut self.line_number);
        self.text = Rc::new(text);
        self.line = 0..0;
        self.labels = None;
        while self.line_number < reached && self.advance() {}
    }

    /// Goes to the label with exactly this name, or else to the first whose first eight characters match.
    pub fn go_to(&mut self, wanted: &str) -> bool {
        let text = &self.text;
        let labels = self.labels.get_or_insert_with(|| labels_of(text));
        let matching = |length: usize| {
            let order = |label: &Label| {
                label_name(&text[label.start as usize..]).take(length).cmp(wanted.chars().take(length))
            };
            let first = labels.partition_point(|label| order(label).is_lt());
            &labels[first..labels.partition_point(|label| order(label).is_le())]
        };
        let alike = || matching(LABEL_LENGTH).iter().min_by_key(|label| label.start);
        let Some(&label) = matching(usize::MAX).first().or_else(alike) else { return false };
        self.line = label.start as usize..label.start as usize;
        self.line_number = label.line_number as usize - 1;
        self.advance()
    }
}

//! The listing of Microsoft's Macro Assembler. With its tabs expanded, the source starts in column 32:
//!
//! ```text
//!  0005  BA 0000 R             1          mov dx, offset message
//! ```
//!
//! Before it, a digit marks the expansion of a macro, and a C a line of an included file. A listing has no numbers
//! of source lines, wraps long lines and leaves some out. So each statement is looked up in its source file. If
//! that file is missing, the lines are those of the listing.

use super::sources::Sources;
use super::table::{Label, Line, Table, hex, is_among, words};
use std::collections::BTreeMap;

const DATA: &str =
    "db dw dd df dq dt byte sbyte word sword dword sdword fword qword tbyte real4 real8 real10 even align";
const SOURCE_COLUMN: usize = 32;
const MARK_COLUMN: usize = 28;
/// With a cross-reference file, each row starts with its own number in this many columns.
const NUMBER_COLUMNS: usize = 8;
const SIMPLE_SEGMENTS: [(&str, &str); 4] =
    [(".code", "_TEXT"), (".data", "_DATA"), (".const", "CONST"), (".data?", "_BSS")];

struct Row {
    /// In the listing.
    number: usize,
    offset: Option<u32>,
    object: String,
    is_included: bool,
    is_expansion: bool,
    source: String,
}

fn expand_tabs(line: &str) -> Vec<char> {
    let mut columns = Vec::new();
    for glyph in line.chars() {
        match glyph {
            '\t' => columns.resize((columns.len() + 1).next_multiple_of(8), ' '),
            _ => columns.push(glyph),
        }
    }
    columns
}

impl Row {
    fn parse(number: usize, line: &str, margin: usize) -> Option<Self> {
        let columns = expand_tabs(line);
        let field = |start: usize, end: usize| {
            String::from_iter(columns.iter().take(margin + end).skip(margin + start))
        };
        let (mut head, mut marks) = (field(0, MARK_COLUMN), field(MARK_COLUMN, SOURCE_COLUMN));
        // Long object code runs on into the marks' columns.
        if !head.ends_with(' ') {
            head += &std::mem::take(&mut marks);
        }
        let first = head.strip_prefix(' ')?.split(' ').next()?;
        let offset = hex(first).filter(|_| matches!(first.len(), 4 | 8));
        (offset.is_some() || matches!(first, "" | "=")).then(|| Self {
            number,
            offset,
            object: if first == "=" { String::new() } else { head[1 + first.len()..].trim().into() },
            is_included: marks.contains('C'),
            is_expansion: marks.contains(|mark: char| mark.is_ascii_digit() || "+*".contains(mark)),
            source: field(SOURCE_COLUMN, columns.len()).trim().into(),
        })
    }
}

/// Words are written with their high byte first. R or E after one means that the linker changes it.
fn object_bytes(object: &str) -> Vec<Option<u8>> {
    let tokens = Vec::from_iter(object.split([' ', ':', '/', '|']).filter(|token| !token.is_empty()));
    let mut bytes = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| matches!(token.len(), 2 | 4 | 8)) {
        let is_fixed =
            tokens[index + 1..].iter().find(|next| **next != "----").is_none_or(|next| next.len() != 1);
        let value = hex(token).filter(|_| is_fixed);
        bytes.extend((0..token.len() / 2).map(|byte| value.map(|value| (value >> (8 * byte)) as u8)));
    }
    bytes
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// A source file, and how far the listing has come in it.
struct Cursor {
    file: usize,
    /// The numbers of the lines that have each text, without its spaces.
    lines: BTreeMap<String, Vec<usize>>,
    last: usize,
    /// The part of that line that the listing has wrapped.
    rest: String,
}

impl Cursor {
    fn open(table: &mut Table, sources: &Sources, name: &str) -> Option<Self> {
        let (path, text) = sources.find(name)?;
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for (number, line) in (1..).zip(text.lines()) {
            lines.entry(without_spaces(line)).or_default().push(number);
        }
        Some(Self { file: table.file_number(path), lines, last: 0, rest: String::new() })
    }

    /// Whether this text is the next piece of a wrapped line.
    fn continues(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text).map(String::from);
        self.rest = rest.clone().unwrap_or_default();
        rest.is_some()
    }

    /// Moves to the next line that starts with this text.
    fn find(&mut self, text: &str) -> Option<(usize, usize)> {
        let candidates = self.lines.range(text.to_owned()..).take_while(|(line, _)| line.starts_with(text));
        let next =
            |numbers: &[usize]| numbers.get(numbers.partition_point(|&number| number <= self.last)).copied();
        let (number, line) = candidates.filter_map(|(line, numbers)| Some((next(numbers)?, line))).min()?;
        self.rest = line[text.len()..].into();
        self.last = number;
        Some((self.file, number))
    }
}

#[derive(Default)]
struct Reader {
    table: Table,
    /// The open segments. The innermost is last.
    segments: Vec<usize>,
    /// The class of each section.
    classes: Vec<String>,
    is_in_structure: bool,
}

impl Reader {
    fn enter(&mut self, name: &str, alignment: u32, class: &str) {
        self.segments.push(self.table.section_number(name, alignment));
        self.classes.resize(self.table.sections.len(), class.to_uppercase());
    }

    fn statement(&mut self, row: &Row, (file, number): (usize, usize)) {
        let all = words(&row.source);
        let [first, second] = [0, 1].map(|index| all.get(index).copied().unwrap_or_default());
        if is_among(first, ".model") {
            for (_, name) in SIMPLE_SEGMENTS {
                self.enter(name, 2, name);
            }
            self.segments.clear();
        } else if let Some((_, name)) =
            SIMPLE_SEGMENTS.iter().find(|(directive, _)| is_among(first, directive))
        {
            self.segments.clear();
            self.enter(name, 2, name);
        } else if is_among(second, "segment") {
            let has = |word| all[2..].iter().any(|given| is_among(given, word));
            let named = [("byte", 1), ("word", 2), ("dword", 4), ("page", 256)]
                .into_iter()
                .find(|(word, _)| has(word));
            let class = all.iter().find(|word| word.starts_with('\'')).copied().unwrap_or_default();
            self.enter(first, named.map_or(16, |(_, alignment)| alignment), class);
        } else if is_among(second, "struc struct union") {
            self.is_in_structure = true;
        }
        let is_end = is_among(second, "ends");
        if let (Some(offset), Some(&section), false) =
            (row.offset, self.segments.last(), self.is_in_structure)
        {
            let size = &mut self.table.sections[section].size;
            *size = offset.max(*size);
            let is_variable =
                is_among(second, DATA) && all.get(2).is_none_or(|third| !is_among(third, "ptr"));
            if first.ends_with(':') || is_variable || is_among(second, "proc label") {
                self.table.labels.push(Label { name: first.trim_end_matches(':').into(), section, offset });
            }
            if !row.object.is_empty() {
                let is_code = !is_variable
                    && !is_among(first, DATA)
                    && !row.source.contains('<')
                    && !row.object.contains('[');
                self.table.lines.push(Line { file, number, section, offset, length: 0, is_code });
                self.add_object(row);
            }
        }
        if is_end && !std::mem::take(&mut self.is_in_structure) {
            self.segments.pop();
        }
    }

    fn add_object(&mut self, row: &Row) {
        let bytes = object_bytes(&row.object);
        // A DUP starts with its count. Its elements follow in further rows, and count as one byte each.
        let count = row.object.split_once('[').and_then(|(count, _)| hex(count.split_whitespace().last()?));
        self.table.extend_line(&bytes, count.map_or(bytes.len() as u32, |count| count.saturating_sub(1)));
    }

    /// As LINK lays out one module: by class, and then in the order of the source.
    fn finish(mut self) -> Table {
        let mut order = Vec::from_iter(0..self.table.sections.len());
        order.sort_by_key(|&index| self.classes.iter().position(|class| *class == self.classes[index]));
        self.table.lay_out(&order, 0, false);
        self.table
    }
}

/// `None` if the text is not such a listing.
pub fn parse(text: &str, sources: &Sources) -> Option<Table> {
    let is_numbered =
        |line: &str| line.get(..NUMBER_COLUMNS).is_some_and(|margin| margin.trim_start() == "1");
    let margin = if text.lines().any(is_numbered) { NUMBER_COLUMNS } else { 0 };
    let mut reader = Reader::default();
    let listing = reader.table.file_number(sources.own_path());
    // The main file, and the included ones that may still be open.
    let mut cursors = vec![Cursor::open(&mut reader.table, sources, &sources.main_name())];
    let mut line = (listing, 0);
    for row in (1..).zip(text.lines()).filter_map(|(number, line)| Row::parse(number, line, margin)) {
        let text = without_spaces(&row.source);
        // The heading of a page without a title.
        if text
            .strip_prefix("Page")
            .is_some_and(|number| number.starts_with(|digit: char| digit.is_ascii_digit()))
        {
            continue;
        }
        if text.is_empty() && row.offset.is_none() {
            reader.add_object(&row);
            continue;
        }
        let is_plain = row.offset.is_none() && row.object.is_empty();
        if is_plain && cursors.iter_mut().flatten().any(|cursor| cursor.continues(&text)) {
            continue;
        }
        if !row.is_expansion && !text.is_empty() {
            // The rest of a wrapped line has no marks.
            if !row.is_included && (!is_plain || cursors.last().is_some_and(Option::is_some)) {
                cursors.truncate(1);
            }
            let open = cursors.iter_mut().enumerate().skip(row.is_included.into()).rev();
            let found = open.map_while(|(depth, cursor)| Some((depth, cursor.as_mut()?.find(&text))));
            let found = found.filter_map(|(depth, line)| Some((depth, line?))).next();
            cursors.truncate(found.map_or(usize::MAX, |(depth, _)| depth + 1));
            line = found.map_or((listing, row.number), |(_, line)| line);
        }
        if let [include, _, ..] = words(&row.source)[..]
            && is_among(include, "include")
        {
            let name = row.source[include.len()..].split(';').next().unwrap_or_default().trim();
            cursors.push(Cursor::open(&mut reader.table, sources, name));
        }
        reader.statement(&row, line);
    }
    Some(reader.finish()).filter(|table| !table.lines.is_empty())
}

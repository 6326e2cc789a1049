//! Parameter set files (.PSF): named, versioned sets of `field = value` lines.

use super::search::DataFile;
use crate::Error;
use crate::pc::Pc;
use crate::text::numbered_lines;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

const VERSION: u32 = 1;
const MOST_FIELDS: usize = 100;

/// One data set. Its kind and name are in upper case, and the name may be blank.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Set {
    pub kind: String,
    pub name: String,
    pub version: u32,
    fields: Vec<Field>,
    /// The lines of its heading and its `end`, or 0 if it was not read from a file.
    pub line: usize,
    last_line: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Field {
    line: usize,
    name: String,
    value: String,
}

impl Set {
    pub fn new(kind: &str, name: &str, version: u32) -> Self {
        Self { kind: kind.to_uppercase(), name: name.to_uppercase(), version, ..Self::default() }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.to_uppercase(), ..self.clone() }
    }

    /// A field's value, which is empty if the set lacks the field.
    pub fn get(&self, name: &str) -> &str {
        self.fields.iter().find(|field| field.name == name).map_or("", |field| &field.value)
    }

    /// An empty value removes the field.
    pub fn put(&mut self, name: &str, value: &str) {
        match self.fields.iter_mut().find(|field| field.name == name) {
            Some(field) => field.value = value.into(),
            None => self.fields.push(Field { line: self.line, name: name.into(), value: value.into() }),
        }
        self.fields.retain(|field| !field.value.is_empty());
    }

    /// Calls `take` for each field. Its message becomes an error at that field's line of the file `path`.
    pub fn read(
        &self,
        path: &str,
        mut take: impl FnMut(&str, &str) -> Result<(), String>,
    ) -> Result<(), Error> {
        self.fields.iter().try_for_each(|Field { line, name, value }| {
            take(name, value).map_err(|cause| Error::at(path, *line, format!("{name:.40}: {cause}")))
        })
    }

    fn open(line: usize, heading: &str) -> Result<Self, String> {
        let inside = heading.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let (kind, name) = match inside.unwrap_or_default().split_whitespace().collect::<Vec<_>>()[..] {
            [kind] => (kind, ""),
            [kind, name] => (kind, name),
            _ => return Err("expected the heading of a set, such as [TERMLIB VT100]".into()),
        };
        Ok(Self { line, ..Self::new(kind, name, 0) })
    }

    fn add_line(&mut self, line: usize, text: &str) -> Result<(), String> {
        let (name, value) = text.split_once('=').ok_or("expected `field = value` or `end`")?;
        let (name, value) = (name.trim().to_lowercase(), value.trim());
        let is_version = name == "version";
        if (is_version && self.version != 0) || self.fields.iter().any(|field| field.name == name) {
            return Err(format!("{name:.40} is given twice"));
        }
        if is_version {
            self.version = number(value, 1, 9_999).map_err(|cause| format!("version: {cause}"))?;
        } else if self.fields.len() < MOST_FIELDS {
            self.fields.push(Field { line, name, value: value.into() });
        } else {
            return Err(format!("a set has at most {MOST_FIELDS} fields"));
        }
        Ok(())
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "[{}]", format!("{} {}", self.kind, self.name).trim_end())?;
        writeln!(f, "version = {}", self.version)?;
        self.fields.iter().try_for_each(|field| writeln!(f, "{} = {}", field.name, field.value))?;
        writeln!(f, "end")
    }
}

pub fn number<T: std::str::FromStr + PartialOrd + fmt::Display>(
    text: &str,
    least: T,
    most: T,
) -> Result<T, String> {
    let parsed = text.trim().parse().ok().filter(|number| (&least..=&most).contains(&number));
    parsed.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

/// The lines of a data file after its first, which must be `title` and `version`, without the comments.
///
/// A file with nothing in it has no lines.
pub fn body<'a>(
    path: &str,
    text: &'a str,
    title: &str,
    version: u32,
) -> Result<Vec<(usize, &'a str)>, Error> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let is_binary = |line: &str| line.contains(|glyph: char| glyph.is_control() && glyph != '\t');
    if let Some((line, _)) = numbered_lines(text).find(|(_, line)| is_binary(line)) {
        return Err(Error::at(path, line, "there is a control character in this line"));
    }
    let mut lines = numbered_lines(text).filter(|(_, line)| !line.starts_with([';', '#']));
    let (line, first) = lines.next().unwrap_or((1, ""));
    let first = first.split_whitespace().collect::<Vec<_>>().join(" ");
    let titled = first.rsplit_once(' ').filter(|(words, _)| words.eq_ignore_ascii_case(title));
    match titled.and_then(|(_, number)| number.parse::<u32>().ok()) {
        Some(found) if found == version => Ok(lines.collect()),
        Some(found) => Err(Error::at(path, line, format!("this b800 reads version {version}, not {found}"))),
        None => Err(Error::at(path, line, format!("expected the file to begin with `{title} {version}`"))),
    }
}

/// A whole file. Its comments and the sets of other programs survive a change.
#[derive(Clone, Debug, PartialEq)]
pub struct Psf {
    pub path: String,
    pub sets: Vec<Set>,
    text: String,
}

impl Psf {
    pub fn parse(path: &str, text: &str) -> Result<Self, Error> {
        let (mut sets, mut names, mut open) = (Vec::new(), BTreeSet::new(), None::<Set>);
        for (line, content) in body(path, text, "PSF", VERSION)? {
            let at_line = |cause: String| Error::at(path, line, cause);
            match open.take() {
                None => open = Some(Set::open(line, content).map_err(at_line)?),
                Some(set) if content.eq_ignore_ascii_case("end") => {
                    if set.version == 0 {
                        return Err(Error::at(path, set.line, "this set has no version"));
                    }
                    if !names.insert((set.kind.clone(), set.name.clone())) {
                        return Err(Error::at(path, set.line, "an earlier set has the same heading"));
                    }
                    sets.push(Set { last_line: line, ..set });
                }
                Some(mut set) => {
                    set.add_line(line, content).map_err(at_line)?;
                    open = Some(set);
                }
            }
        }
        match open {
            Some(set) => Err(Error::at(path, set.line, "this set has no `end`; is the file cut short?")),
            None => Ok(Self { path: path.into(), sets, text: text.into() }),
        }
    }

    pub fn find(&self, kind: &str, name: &str) -> Option<&Set> {
        self.sets.iter().find(|set| set.kind == kind && set.name == name.to_uppercase())
    }

    /// The file's text with each of `changed` in place of the set of the same heading, or else at the end.
    pub fn with(&self, changed: &[Set]) -> String {
        let mut waiting: BTreeMap<_, _> = changed.iter().map(|set| ((&set.kind, &set.name), set)).collect();
        let mut lines: Vec<String> = self.text.lines().map(|line| format!("{line}\n")).collect();
        for old in &self.sets {
            if let Some(new) = waiting.remove(&(&old.kind, &old.name)) {
                lines[old.line - 1..old.last_line].fill(String::new());
                lines[old.line - 1] = new.to_string();
            }
        }
        if self.text.trim().is_empty() {
            lines.insert(0, format!("PSF {VERSION}\n"));
        }
        lines.into_iter().chain(waiting.values().map(|set| format!("\n{set}"))).collect()
    }

    /// The file's text with the lines of one of its sets left out.
    pub fn without(&self, set: &Set) -> String {
        let kept =
            (1..).zip(self.text.lines()).filter(|(number, _)| !(set.line..=set.last_line).contains(number));
        kept.map(|(_, line)| format!("{line}\n")).collect()
    }

    /// Stores `sets` in the file's current contents. A file that cannot be parsed is left unchanged.
    pub async fn store(pc: &Pc, location: &DataFile, sets: &[Set]) -> Result<(), Error> {
        location.update(pc, |text| Ok(Self::parse(&location.path(), text)?.with(sets))).await
    }
}

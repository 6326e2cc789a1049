//! The records of GRANTS.TXT and NPCODDS.TXT, each of which is for several races or classes.

use super::items::Items;
use super::reader::{Field, Reader};
use super::{MAX_RECORDS, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::fold;

/// What a clause applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Race,
    Class,
    Set,
    /// Every class.
    All,
}

const SUBJECTS: [(&str, Subject); 4] =
    [("race", Subject::Race), ("class", Subject::Class), ("set", Subject::Set), ("all", Subject::All)];

#[derive(Debug)]
pub struct Clause<T> {
    pub subject: Subject,
    /// Folded, as are the worlds. No world means every world.
    pub names: Vec<String>,
    pub worlds: Vec<String>,
    pub terms: T,
}

/// The entries of a clause.
pub struct Body<'a> {
    /// Those of the form `name = value`.
    pub rules: Items<'a>,
    /// Those of the form `name: text`.
    pub texts: Vec<(Field<'a>, Field<'a>)>,
}

fn subject<'a>(head: &Field<'a>, references: &mut References<'a>) -> Result<(Subject, Vec<String>), Error> {
    let (word, list) = head.split_once(&[' ', '\t', '\n']).unwrap_or((head.clone(), head.with_text("")));
    let (subject, names) = (word.one_of(&SUBJECTS)?, list.names()?);
    let source = match subject {
        Subject::All if names.is_empty() => return Ok((subject, vec![String::new()])),
        Subject::All => return Err(list.expected("';' after all")),
        _ if names.is_empty() => return Err(list.expected("at least one name")),
        Subject::Race => file::RACES,
        Subject::Class => file::CLASSES,
        Subject::Set => file::SETS,
    };
    let folded = names.iter().map(|name| fold(&name.text)).collect();
    add_references(references, names, source);
    Ok((subject, folded))
}

fn body<'a>(reader: &mut Reader<'a>, head: Field<'a>, keys: &[&str]) -> Result<Body<'a>, Error> {
    let (mut rules, mut texts) = (Vec::new(), Vec::new());
    while !reader.skip('.') {
        let entry = reader.long("an entry, or '.' to close the record,")?;
        let starts_anew = |line: &str| line.contains(['=', ':']) || line.trim() == ".";
        if let Some(index) = entry.text.lines().skip(1).position(starts_anew) {
            let unclosed = &entry.pieces(|glyph| glyph == '\n')[index];
            return Err(unclosed.error("expected ';' at the end of this entry"));
        }
        match entry.text.chars().find(|glyph| ['=', ':'].contains(glyph)) {
            Some('=') => rules.push(entry),
            Some(_) => texts.extend(entry.split_once(&[':'])),
            None if entry.text.is_empty() => {}
            None => return Err(entry.expected("\"name = value\", \"Name: text\" or '.' to close the record")),
        }
    }
    Ok(Body { rules: Items::of(rules, head, keys)?, texts })
}

/// A whole file, which may be empty. `keys` are the names of its rules.
pub fn parse_all<'a, T>(
    mut reader: Reader<'a>,
    keys: &[&str],
    references: &mut References<'a>,
    terms: fn(&Body<'a>, &mut References<'a>) -> Result<T, Error>,
) -> Result<Vec<Clause<T>>, Error> {
    reader.format()?;
    let mut clauses = Vec::new();
    while reader.has_record() {
        if clauses.len() == MAX_RECORDS {
            return Err(reader.error(format!("a file may hold {MAX_RECORDS} records at most")));
        }
        let head = reader.long("whom the record is for")?;
        let (subject, names) = subject(&head, references)?;
        let codes = reader.next("the worlds or blanks")?.words();
        let worlds = codes.iter().map(|code| fold(&code.text)).collect();
        add_references(references, codes, file::WORLDS);
        let terms = terms(&body(&mut reader, head, keys)?, references)?;
        clauses.push(Clause { subject, names, worlds, terms });
    }
    Ok(clauses)
}

/// The terms of the clauses that apply to a race or class, in file order.
pub struct Layers<'a, T>(pub Vec<&'a T>);

impl<'a, T> Layers<'a, T> {
    /// A rule's value in the last clause that sets it.
    pub fn last<V>(&self, rule: fn(&T) -> &Option<V>) -> Option<&'a V> {
        self.0.iter().rev().find_map(|&terms| rule(terms).as_ref())
    }

    /// The same for a list, which is empty where no clause sets it.
    pub fn list<V>(&self, rule: fn(&T) -> &Option<Vec<V>>) -> &'a [V] {
        self.last(rule).map_or(&[], Vec::as_slice)
    }
}

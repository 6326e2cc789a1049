//! The editable data files: what they hold, and how they are read and checked against each other.

pub mod class;
pub mod file;
pub mod items;
pub mod method;
pub mod proficiency;
pub mod race;
pub mod reader;
mod setting;
pub mod weapon;
pub mod world;

pub use setting::Setting;

use crate::Error;
use crate::dos::drive::rom;
use crate::dos::text::decode;
use crate::error::suggestion;
use crate::pc::Pc;
use crate::programs::addchar::terms::{fold, same};
use reader::{Field, Reader};
use std::collections::{BTreeMap, BTreeSet};

pub const FILES: [&str; 6] =
    [file::WORLDS, file::METHODS, file::RACES, file::CLASSES, file::PROFICIENCIES, file::WEAPONS];
const MOST_RECORDS: usize = 2_000;
const LONGEST_NAME: usize = 20;

/// What every record begins with.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    /// Folded world codes. None means every world.
    worlds: Vec<String>,
}

impl Label {
    fn new(name: String, worlds: &Field) -> Self {
        Self { name, worlds: worlds.words().iter().map(|code| fold(&code.text)).collect() }
    }
}

pub trait Record {
    fn label(&self) -> &Label;

    fn name(&self) -> &str {
        &self.label().name
    }
}

/// The record of that name, in any letter case.
pub fn find<'a, T: Record>(records: &[&'a T], name: &str) -> Option<&'a T> {
    records.iter().copied().find(|record| same(record.name(), name))
}

/// A name in one file that a record of another must bear.
pub struct Mention<'a> {
    pub name: Field<'a>,
    pub file: &'static str,
}

type Mentions<'a> = Vec<Mention<'a>>;

fn mention<'a>(mentions: &mut Mentions<'a>, names: Vec<Field<'a>>, file: &'static str) {
    mentions.extend(names.into_iter().map(|name| Mention { name, file }));
}

fn records<'a, T: Record>(
    mut reader: Reader<'a>,
    mut parse: impl FnMut(&mut Reader<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let (mut records, mut seen) = (Vec::new(), BTreeMap::new());
    while reader.has_record() {
        if records.len() == MOST_RECORDS {
            return Err(reader.error(format!("a file may hold {MOST_RECORDS} records at most")));
        }
        let start = reader.here();
        let record = parse(&mut reader)?;
        let Label { name, worlds } = record.label();
        let every_world = worlds.is_empty().then_some("");
        for world in worlds.iter().map(String::as_str).chain(every_world).collect::<BTreeSet<_>>() {
            if let Some(line) = seen.insert((fold(name), world.to_owned()), start.line) {
                return Err(start.error(format!("{name} is already defined for this world, on line {line}")));
            }
        }
        records.push(record);
    }
    if records.is_empty() { Err(reader.error("expected at least one record")) } else { Ok(records) }
}

/// All six files.
#[derive(Debug)]
pub struct Data {
    /// Never empty.
    pub worlds: Vec<world::World>,
    methods: Vec<method::Preset>,
    races: Vec<race::Race>,
    classes: Vec<class::Class>,
    proficiencies: Vec<proficiency::Proficiency>,
    weapons: Vec<weapon::Weapon>,
}

pub fn built_in(file: &str) -> &'static [u8] {
    rom::read(&[file.into()]).unwrap_or_default()
}

pub fn in_root(file: &str) -> String {
    format!("\\{file}")
}

impl Data {
    pub fn load(pc: &Pc) -> Result<Self, Error> {
        let mut texts = FILES.map(|_| String::new());
        for (text, file) in texts.iter_mut().zip(FILES) {
            *text = decode(&pc.drive().read(&in_root(file))?);
        }
        Self::parse(&texts)
    }

    /// The texts are in the order of [`FILES`].
    pub fn parse(texts: &[String; 6]) -> Result<Self, Error> {
        let mut mentions = Vec::new();
        let data = Self::read(texts, &mut mentions)?;
        let known = data.names();
        mentions.retain(|mention| !known.contains(&(mention.file, fold(&mention.name.text))));
        if !mentions.is_empty() {
            // Leaving a built-in record out of one file is no mistake in the others.
            let shipped = Self::read(&FILES.map(|file| decode(built_in(file))), &mut Vec::new())?.names();
            let is_unknown =
                |mention: &&Mention| !shipped.contains(&(mention.file, fold(&mention.name.text)));
            if let Some(Mention { name, file }) = mentions.iter().find(is_unknown) {
                return Err(name.unknown(&format!("a name from {file}"), data.names_in(file)));
            }
        }

        Ok(data)
    }

    fn read<'a>(texts: &'a [String; 6], mentions: &mut Mentions<'a>) -> Result<Self, Error> {
        let [worlds, methods, races, classes, proficiencies, weapons] =
            std::array::from_fn(|index| Reader::new(FILES[index], &texts[index]));
        Ok(Self {
            worlds: records(worlds, |reader| world::parse(reader, mentions))?,
            methods: records(methods, |reader| method::parse(reader, mentions))?,
            races: records(races, |reader| race::parse(reader, mentions))?,
            classes: records(classes, |reader| class::parse(reader, mentions))?,
            proficiencies: records(proficiencies, proficiency::parse)?,
            weapons: records(weapons, |reader| weapon::parse(reader, mentions))?,
        })
    }

    fn names_in(&self, file: &str) -> Vec<&str> {
        match file {
            file::WORLDS => self.worlds.iter().map(Record::name).collect(),
            file::METHODS => self.methods.iter().map(Record::name).collect(),
            file::CLASSES => self.classes.iter().map(Record::name).collect(),
            file::WEAPONS => self.weapons.iter().map(Record::name).collect(),
            _ => Vec::new(),
        }
    }

    fn names(&self) -> BTreeSet<(&'static str, String)> {
        let of_file = |file| self.names_in(file).into_iter().map(move |name| (file, fold(name)));
        FILES.into_iter().flat_map(of_file).collect()
    }

    pub fn world(&self, name: &str) -> Result<&world::World, String> {
        let found = self.worlds.iter().find(|world| world.is_called(name));
        found.ok_or_else(|| {
            let titles: Vec<&str> = self.worlds.iter().map(|world| world.title.as_str()).collect();
            match suggestion(name, titles.iter().copied()) {
                hint if hint.is_empty() => {
                    format!("there is no world {name:.40}; there are {}", titles.join(", "))
                }
                hint => format!("there is no world {name:.40}{hint}"),
            }
        })
    }

    /// A rolling method of any world.
    pub fn method(&self, name: &str) -> Option<&method::Preset> {
        self.methods.iter().find(|preset| same(preset.name(), name) || same(&preset.title, name))
    }

    pub fn method_names(&self) -> Vec<&str> {
        self.names_in(file::METHODS)
    }
}

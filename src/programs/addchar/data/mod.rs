//! The editable data files: what they hold, and how they are read and checked against each other.

pub mod class;
pub mod clause;
mod clause_index;
pub mod file;
pub mod gear;
pub mod grants;
pub mod items;
pub mod method;
pub mod odds;
pub mod power;
pub mod proficiency;
pub mod race;
pub mod reader;
mod setting;
pub mod spell;
pub mod weapon;
pub mod world;

pub use class::Class;
pub use clause::Layers;
pub use gear::Gear;
pub use grants::Grants;
pub use odds::Odds;
pub use power::{Power, Rank};
pub use proficiency::Proficiency;
pub use race::Race;
pub use reader::{Field, Reader};
pub use setting::Setting;
pub use spell::{Magic, Spell};
pub use weapon::Weapon;
pub use world::World;

use crate::Error;
use crate::error::suggestion;
use crate::pc::Pc;
use crate::programs::addchar::terms::{fold, lookup_key, same};
use crate::text::decode;
use crate::vfs::rom;
use clause::Clause;
use std::collections::{BTreeMap, BTreeSet};

#[rustfmt::skip]
pub const FILES: [&str; 12] = [
    file::WORLDS, file::METHODS, file::RACES, file::CLASSES, file::PROFICIENCIES, file::WEAPONS,
    file::GRANTS, file::GEAR, file::WIZARD_SPELLS, file::PRIEST_SPELLS, file::POWERS, file::ODDS,
];
/// The files' texts, in the order of [`FILES`].
pub type Texts = [String; FILES.len()];
const MAX_RECORDS: usize = 2_000;
const MAX_NAME_LENGTH: usize = 20;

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

    /// Reads a name, which may not contain a comma, and its worlds.
    fn parse<'a>(
        reader: &mut Reader<'a>,
        longest: usize,
        references: &mut References<'a>,
    ) -> Result<Self, Error> {
        let name = reader.first("a name")?;
        if name.text.contains(',') {
            return Err(name.expected("a name without ','"));
        }
        let worlds = reader.next("the worlds or blanks")?;
        add_references(references, worlds.words(), file::WORLDS);
        Ok(Self::new(name.name("a name", longest)?, &worlds))
    }
}

pub trait Record {
    fn label(&self) -> &Label;

    fn name(&self) -> &str {
        &self.label().name
    }
}

/// Implements [`Record`] for structs with a `label` field.
macro_rules! impl_record {
    ($($record:ty),*) => {
        $(impl Record for $record {
            fn label(&self) -> &Label {
                &self.label
            }
        })*
    };
}
impl_record!(Class, Gear, method::Preset, Power, Proficiency, Race, Spell, Weapon, World);
impl_record!(world::RawWorld<'_>);

/// Suggests the name in `known` that is nearest to `name`, or else lists them all after `lead`.
pub fn suggest_or_list(name: &str, known: &[&str], lead: &str) -> String {
    let hint = suggestion(name, known.iter().copied());
    if hint.is_empty() { format!("; {lead} {}", known.join(", ")) } else { hint }
}

/// The record of that name, in any letter case.
pub fn find<'a, T: Record>(records: &[&'a T], name: &str) -> Option<&'a T> {
    records.iter().copied().find(|record| same(record.name(), name))
}

/// A name used in one file that must be defined in another.
pub struct Reference<'a> {
    pub name: Field<'a>,
    pub file: &'static str,
}

type References<'a> = Vec<Reference<'a>>;

fn add_references<'a>(references: &mut References<'a>, names: Vec<Field<'a>>, file: &'static str) {
    references.extend(names.into_iter().map(|name| Reference { name, file }));
}

fn records<'a, T: Record>(
    mut reader: Reader<'a>,
    references: &mut References<'a>,
    parse: fn(&mut Reader<'a>, &mut References<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let (mut records, mut seen) = (Vec::new(), BTreeMap::new());
    reader.format()?;
    while reader.has_record() {
        if records.len() == MAX_RECORDS {
            return Err(reader.error(format!("a file may hold {MAX_RECORDS} records at most")));
        }
        let start = reader.here();
        let record = parse(&mut reader, references)?;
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

/// All the files.
#[derive(Debug)]
pub struct Data {
    /// Never empty.
    pub worlds: Vec<World>,
    methods: Vec<method::Preset>,
    races: Vec<Race>,
    classes: Vec<Class>,
    proficiencies: Vec<Proficiency>,
    weapons: Vec<Weapon>,
    grants: Vec<Clause<Grants>>,
    gear: Vec<Gear>,
    /// In the order of [`Magic::ALL`].
    spells: [Vec<Spell>; 2],
    powers: Vec<Power>,
    odds: Vec<Clause<Odds>>,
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

    pub fn parse(texts: &Texts) -> Result<Self, Error> {
        let mut references = Vec::new();
        let data = Self::read(texts, &mut references)?;
        data.remove_known(&mut references);
        if !references.is_empty() {
            // Leaving a built-in record out of one file is no mistake in the others.
            Self::read(&FILES.map(|file| decode(built_in(file))), &mut Vec::new())?
                .remove_known(&mut references);
        }
        match references.first() {
            Some(Reference { name, file }) => {
                Err(name.unknown(&format!("a name from {file}"), data.names_in(file)))
            }
            None => Ok(data),
        }
    }

    fn read<'a>(texts: &'a Texts, references: &mut References<'a>) -> Result<Self, Error> {
        let reader = |file| {
            let index = FILES.iter().position(|&known| known == file).unwrap_or_default();
            Reader::new(file, &texts[index])
        };
        let worlds = records(reader(file::WORLDS), references, world::parse)?;
        Ok(Self {
            worlds: worlds.iter().map(|world| world.complete(&worlds)).collect::<Result<_, _>>()?,
            methods: records(reader(file::METHODS), references, method::parse)?,
            races: records(reader(file::RACES), references, race::parse)?,
            classes: records(reader(file::CLASSES), references, class::parse)?,
            proficiencies: records(reader(file::PROFICIENCIES), references, proficiency::parse)?,
            weapons: records(reader(file::WEAPONS), references, weapon::parse)?,
            grants: clause::parse_all(reader(file::GRANTS), &grants::KEYS, references, grants::parse)?,
            gear: records(reader(file::GEAR), references, gear::parse)?,
            spells: [
                records(reader(file::WIZARD_SPELLS), references, |reader, references| {
                    spell::parse(Magic::Wizard, reader, references)
                })?,
                records(reader(file::PRIEST_SPELLS), references, |reader, references| {
                    spell::parse(Magic::Priest, reader, references)
                })?,
            ],
            powers: records(reader(file::POWERS), references, power::parse)?,
            odds: clause::parse_all(reader(file::ODDS), &odds::KEYS, references, odds::parse)?,
        })
    }

    pub fn names_in(&self, file: &str) -> Vec<&str> {
        fn names<T: Record>(records: &[T]) -> Vec<&str> {
            records.iter().map(Record::name).collect()
        }
        let schools = |magic: Magic| {
            let all = self.spells[magic as usize].iter().flat_map(|spell| &spell.schools);
            Vec::from_iter(all.map(String::as_str).collect::<BTreeSet<_>>())
        };
        match file {
            file::WORLDS => names(&self.worlds),
            file::METHODS => names(&self.methods),
            file::RACES => names(&self.races),
            file::CLASSES => names(&self.classes),
            file::PROFICIENCIES => names(&self.proficiencies),
            file::WEAPONS => names(&self.weapons),
            file::GEAR => names(&self.gear),
            file::WIZARD_SPELLS => names(&self.spells[Magic::Wizard as usize]),
            file::POWERS => names(&self.powers),
            file::SETS => self.classes.iter().map(|class| class.set.as_str()).collect(),
            file::SCHOOLS => schools(Magic::Wizard),
            file::SPHERES => schools(Magic::Priest),
            _ => Vec::new(),
        }
    }

    /// Keeps only the references to names that these files do not define.
    fn remove_known(&self, references: &mut References) {
        let mut known: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        references.retain(|Reference { name, file }| {
            let names = known
                .entry(file)
                .or_insert_with(|| self.names_in(file).into_iter().map(lookup_key).collect());
            !names.contains(&lookup_key(&name.text))
        });
    }

    pub fn world(&self, name: &str) -> Result<&World, String> {
        let found = self.worlds.iter().find(|world| world.is_called(name));
        found.ok_or_else(|| {
            let titles: Vec<&str> = self.worlds.iter().map(|world| world.title.as_str()).collect();
            format!("there is no world {name:.40}{}", suggest_or_list(name, &titles, "there are"))
        })
    }

    /// A rolling method of any world.
    pub fn method(&self, name: &str) -> Option<&method::Preset> {
        self.methods.iter().find(|preset| same(preset.name(), name) || same(&preset.title, name))
    }
}

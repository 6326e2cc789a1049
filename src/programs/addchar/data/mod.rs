//! The editable data files: what they hold, and how they are read and checked against each other.

pub mod class;
pub mod clause;
mod directory;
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

pub use setting::Setting;

use crate::Error;
use crate::error::suggestion;
use crate::pc::Pc;
use crate::programs::addchar::terms::{bare, fold, same};
use crate::text::decode;
use crate::vfs::rom;
use clause::Clause;
use reader::{Field, Reader};
use spell::Magic;
use std::collections::{BTreeMap, BTreeSet};

#[rustfmt::skip]
pub const FILES: [&str; 12] = [
    file::WORLDS, file::METHODS, file::RACES, file::CLASSES, file::PROFICIENCIES, file::WEAPONS,
    file::GRANTS, file::GEAR, file::WIZARD_SPELLS, file::PRIEST_SPELLS, file::POWERS, file::ODDS,
];
/// The files' texts, in the order of [`FILES`].
pub type Texts = [String; FILES.len()];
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

    /// A name that can stand in a list, and its worlds.
    fn parse<'a>(
        reader: &mut Reader<'a>,
        longest: usize,
        mentions: &mut Mentions<'a>,
    ) -> Result<Self, Error> {
        let name = reader.first("a name")?;
        if name.text.contains(',') {
            return Err(name.expected("a name without ','"));
        }
        let worlds = reader.next("the worlds or blanks")?;
        mention(mentions, worlds.words(), file::WORLDS);
        Ok(Self::new(name.name("a name", longest)?, &worlds))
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
    reader.format()?;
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

/// All the files.
#[derive(Debug)]
pub struct Data {
    /// Never empty.
    pub worlds: Vec<world::World>,
    methods: Vec<method::Preset>,
    races: Vec<race::Race>,
    classes: Vec<class::Class>,
    proficiencies: Vec<proficiency::Proficiency>,
    weapons: Vec<weapon::Weapon>,
    grants: Vec<Clause<grants::Grants>>,
    gear: Vec<gear::Gear>,
    /// In the order of [`Magic::ALL`].
    spells: [Vec<spell::Spell>; 2],
    powers: Vec<power::Power>,
    odds: Vec<Clause<odds::Odds>>,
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
        let mut mentions = Vec::new();
        let data = Self::read(texts, &mut mentions)?;
        data.strike_known(&mut mentions);
        if !mentions.is_empty() {
            // Leaving a built-in record out of one file is no mistake in the others.
            Self::read(&FILES.map(|file| decode(built_in(file))), &mut Vec::new())?
                .strike_known(&mut mentions);
        }
        match mentions.first() {
            Some(Mention { name, file }) => {
                Err(name.unknown(&format!("a name from {file}"), data.names_in(file)))
            }
            None => Ok(data),
        }
    }

    fn read<'a>(texts: &'a Texts, mentions: &mut Mentions<'a>) -> Result<Self, Error> {
        let [
            worlds,
            methods,
            races,
            classes,
            proficiencies,
            weapons,
            grants,
            gear,
            wizard,
            priest,
            powers,
            odds,
        ] = std::array::from_fn(|index| Reader::new(FILES[index], &texts[index]));
        let worlds = records(worlds, |reader| world::parse(reader, mentions))?;
        Ok(Self {
            worlds: worlds.iter().map(|world| world.complete(&worlds)).collect::<Result<_, _>>()?,
            methods: records(methods, |reader| method::parse(reader, mentions))?,
            races: records(races, |reader| race::parse(reader, mentions))?,
            classes: records(classes, |reader| class::parse(reader, mentions))?,
            proficiencies: records(proficiencies, proficiency::parse)?,
            weapons: records(weapons, |reader| weapon::parse(reader, mentions))?,
            grants: clause::parse_all(grants, &grants::KEYS, mentions, grants::parse)?,
            gear: records(gear, |reader| gear::parse(reader, mentions))?,
            spells: [
                records(wizard, |reader| spell::parse(Magic::Wizard, reader, mentions))?,
                records(priest, |reader| spell::parse(Magic::Priest, reader, mentions))?,
            ],
            powers: records(powers, |reader| power::parse(reader, mentions))?,
            odds: clause::parse_all(odds, &odds::KEYS, mentions, odds::parse)?,
        })
    }

    fn names_in(&self, file: &str) -> Vec<&str> {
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

    /// Leaves only the mentions of names that these files lack.
    fn strike_known(&self, mentions: &mut Mentions) {
        let mut known: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        mentions.retain(|Mention { name, file }| {
            let names =
                known.entry(file).or_insert_with(|| self.names_in(file).into_iter().map(bare).collect());
            !names.contains(&bare(&name.text))
        });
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

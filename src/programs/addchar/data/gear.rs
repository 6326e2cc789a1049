//! GEARLIST.TXT.

use super::items::{Items, counted_names};
use super::reader::{Field, Reader};
use super::{Label, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{Amount, lookup_key};

const MAX_NAME_LENGTH: usize = 25;
const KEYS: [&str; 5] = ["class", "skills", "with", "over", "also"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Armor,
    Shield,
    Weapon,
    /// A magic ring, cloak or the like.
    Protection,
    Other,
}

const KINDS: [(&str, Kind); 5] = [
    ("armor", Kind::Armor),
    ("shield", Kind::Shield),
    ("weapon", Kind::Weapon),
    ("protection", Kind::Protection),
    ("gear", Kind::Other),
];

impl Kind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].0
    }

    pub fn is_worn(self) -> bool {
        matches!(self, Self::Armor | Self::Shield | Self::Protection)
    }
}

#[derive(Debug)]
pub struct Gear {
    pub(super) label: Label,
    pub kind: Kind,
    pub price: Amount,
    pub weight: Amount,
    /// An armor has one, and so may a protection that works in place of armor.
    pub armor_class: Option<i32>,
    /// What an armor adds to the thieving skills, unless it is too heavy for them.
    pub skills: Option<[i32; 8]>,
    /// What an NPC buys along with it, and how many of each.
    pub with: Vec<(String, i32)>,
    /// Set for a protection that works with no shield, and no armor but plain ones of these lookup keys.
    pub only_over: Option<Vec<String>>,
    /// Other names by which a sheet may call it.
    pub aliases: Vec<String>,
}

impl Gear {
    /// Whether a magical bonus changes a figure.
    pub fn takes_plus(&self) -> bool {
        match self.kind {
            Kind::Armor | Kind::Shield | Kind::Weapon => true,
            Kind::Protection => self.armor_class.is_none(),
            Kind::Other => false,
        }
    }
}

fn amount(field: &Field, what: &str) -> Result<Amount, Error> {
    Amount::parse(&field.text).ok_or_else(|| field.expected(&format!("{what} such as 12 or 0.25")))
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Gear, Error> {
    let label = Label::parse(reader, MAX_NAME_LENGTH, references)?;
    let [kind, price, weight] = reader.last().row("the kind, the price and the weight")?;
    let kind = kind.one_of(&KINDS)?;
    if kind == Kind::Weapon {
        add_references(references, vec![reader.here().with_text(&label.name)], file::WEAPONS);
    }
    let items = Items::parse(reader.last(), &KEYS)?;
    let skills = items.get("skills").map(|skills| skills.numbers("skill adjustments", -99..=99));
    let names = |key| items.get(key).map(|list| list.split(|glyph| glyph == '/'));
    add_references(references, names("over").unwrap_or_default(), file::GEAR);
    let has_class = kind == Kind::Armor || (kind == Kind::Protection && items.get("class").is_some());
    Ok(Gear {
        label,
        kind,
        price: amount(&price, "a price")?,
        weight: amount(&weight, "a weight")?,
        armor_class: has_class.then(|| items.number("class", -10..=10)).transpose()?,
        skills: skills.transpose()?,
        with: items.parsed("with", |list| counted_names(list, references))?.unwrap_or_default(),
        only_over: names("over").map(|names| names.iter().map(|name| lookup_key(&name.text)).collect()),
        aliases: names("also").into_iter().flatten().map(|name| name.text).collect(),
    })
}

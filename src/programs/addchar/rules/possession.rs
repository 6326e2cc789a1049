//! The things that a character carries, and how their names are read.

use super::joined;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::data::{Record, Setting, Weapon};
use crate::programs::addchar::terms::{Amount, MAX_PLUS, fold, same};

/// No item has more spaces, commas and brackets in its name.
const MAX_NAME_BREAKS: usize = 16;

/// One kind of thing that a character carries.
#[derive(Clone)]
pub struct Possession<'a> {
    /// Without the magical bonus.
    pub name: String,
    /// `None` for an item that is not in GEARLIST.TXT.
    pub gear: Option<&'a Gear>,
    /// Set for a weapon, even one that the shop does not sell.
    pub weapon: Option<&'a Weapon>,
    /// The magical bonus. A curse is negative.
    pub plus: i32,
    pub count: i32,
    /// How many of them the shop takes back for their price.
    pub paid: i32,
    /// The user's own text.
    pub remark: String,
}

/// `+2` or `-1`.
pub fn parse_plus(text: &str) -> Option<i32> {
    let text = text.trim();
    text.parse().ok().filter(|plus| text.starts_with(['+', '-']) && (-MAX_PLUS..=MAX_PLUS).contains(plus))
}

/// Splits `Long sword +1, Flame tongue`, `Club (+2)` or `+1 spear` into the item, its bonus and any other words.
fn split_plus(name: &str) -> Option<(&str, i32, &str)> {
    let is_filler = |glyph: char| glyph.is_whitespace() || glyph == ',';
    name.match_indices(['+', '-']).find_map(|(start, _)| {
        let (mut before, signed) = name.split_at(start);
        let digits = signed[1..].bytes().take_while(u8::is_ascii_digit).count();
        let (plus, mut after) = signed.split_at(1 + digits);
        if let Some(outside) = before.strip_suffix('(').zip(after.strip_prefix(')')) {
            (before, after) = outside;
        }
        let (before, after) = (before.trim_matches(is_filler), after.trim_matches(is_filler));
        let (item, words) = if before.is_empty() { (after, "") } else { (before, after) };
        Some((item, parse_plus(plus)?, words))
    })
}

impl<'a> Possession<'a> {
    /// One of the item that `name` stands for, whether the data knows it or not.
    fn plain(setting: &Setting<'a>, name: &str) -> Self {
        let gear = setting.item_by_any_name(name);
        let weapon =
            setting.weapon(gear.map_or(name, Record::name)).filter(|weapon| weapon.stats().is_some());
        let listed = gear.map(Record::name).or(weapon.map(Record::name)).filter(|listed| same(listed, name));
        Self {
            name: listed.unwrap_or(name).into(),
            gear,
            weapon,
            plus: 0,
            count: 1,
            paid: 0,
            remark: String::new(),
        }
    }

    /// The known item with the longest name that `text` begins with. The rest becomes the remark.
    fn at_start(setting: &Setting<'a>, text: &str) -> Option<Self> {
        let mut ends: Vec<usize> =
            text.match_indices([' ', ',', '(']).map(|(end, _)| end).take(MAX_NAME_BREAKS).collect();
        ends.retain(|&end| !text[..end].ends_with([' ', ',', '(']));
        ends.push(text.len());
        ends.into_iter().rev().find_map(|end| {
            let (name, rest) = text.split_at(end);
            let remark = rest.trim_start_matches([' ', ',']).into();
            Some(Self { remark, ..Self::plain(setting, name) }).filter(Self::is_known)
        })
    }

    /// Like [`Self::plain`], for a name that may have a magical bonus. Other words after the item become the remark.
    pub fn named(setting: &Setting<'a>, name: &str) -> Self {
        let whole = Self::plain(setting, name);
        if setting.item(name).is_some() || setting.weapon(name).is_some() {
            return whole;
        }
        let Some((item, plus, words)) = split_plus(name) else {
            // A `Shield strap` is no shield, and a `Plate of silver` no armor.
            let is_described = |held: &Self| {
                let is_listed = setting.item(&held.name).is_some() || setting.weapon(&held.name).is_some();
                let rest = name.strip_suffix(&held.remark).map(str::trim_end);
                held.remark.starts_with('(')
                    || rest.is_some_and(|item| item.ends_with(','))
                    || (is_listed && fold(&held.remark).starts_with("of "))
            };
            return Self::at_start(setting, name).filter(is_described).unwrap_or(whole);
        };
        let Some(held) = Self::at_start(setting, item) else { return whole };
        let remark = joined([held.remark.as_str(), words].into_iter().filter(|part| !part.is_empty()), ", ");
        Self { plus, remark, ..held }
    }

    pub fn is_known(&self) -> bool {
        self.gear.is_some() || self.weapon.is_some()
    }

    pub fn is_of(&self, gear: &Gear) -> bool {
        self.gear.is_some_and(|own| std::ptr::eq(own, gear))
    }

    pub fn kind(&self) -> Kind {
        self.gear.map_or(if self.weapon.is_some() { Kind::Weapon } else { Kind::Other }, |gear| gear.kind)
    }

    pub fn is_magical(&self) -> bool {
        self.plus != 0 || self.kind() == Kind::Protection
    }

    /// `Plate mail +1`.
    pub fn title(&self) -> String {
        with_plus(&self.name, self.plus)
    }

    /// The weight of them all. For an item that is not in GEARLIST.TXT, the remark may give it.
    pub fn weight(&self) -> Amount {
        match self.gear {
            Some(gear) => gear.weight.times(self.count),
            None => self.remark.split(',').find_map(Amount::parse_pounds).unwrap_or_default(),
        }
    }
}

pub fn with_plus(name: &str, plus: i32) -> String {
    if plus == 0 { name.into() } else { format!("{name} {plus:+}") }
}

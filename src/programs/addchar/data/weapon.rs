//! WEAPONS.TXT.

use super::items::dice;
use super::reader::{Field, Reader};
use super::{Label, MAX_NAME_LENGTH, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::Dice;

/// How a weapon is used, which decides its attacks per round and what specializing in it costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handling {
    Melee,
    Dagger,
    /// For melee, or thrown once a round.
    Hurled,
    Bow,
    LightCrossbow,
    HeavyCrossbow,
    Dart,
    Thrown,
    Sling,
    /// Any other, to which Strength adds nothing.
    Missile,
}

impl Handling {
    pub fn is_melee(self) -> bool {
        matches!(self, Self::Melee | Self::Dagger | Self::Hurled)
    }

    pub fn is_thrown(self) -> bool {
        matches!(self, Self::Dagger | Self::Hurled | Self::Dart | Self::Thrown)
    }
}

const HANDLINGS: [(&str, Handling); 10] = [
    ("melee", Handling::Melee),
    ("dagger", Handling::Dagger),
    ("hurled", Handling::Hurled),
    ("bow", Handling::Bow),
    ("light-crossbow", Handling::LightCrossbow),
    ("heavy-crossbow", Handling::HeavyCrossbow),
    ("dart", Handling::Dart),
    ("thrown", Handling::Thrown),
    ("sling", Handling::Sling),
    ("missile", Handling::Missile),
];

#[derive(Debug)]
pub struct Stats {
    pub size: String,
    /// B, P, S or a pair of them.
    pub damage_type: String,
    pub speed: Option<i32>,
    /// Against small or man-sized foes, and against large ones.
    pub damage: [Option<Dice>; 2],
    pub handling: Handling,
}

#[derive(Debug)]
pub enum Form {
    Single(Stats),
    Group { slots: i32, members: Vec<String> },
}

#[derive(Debug)]
pub struct Weapon {
    pub(super) label: Label,
    pub form: Form,
}

impl Weapon {
    pub fn stats(&self) -> Option<&Stats> {
        if let Form::Single(stats) = &self.form { Some(stats) } else { None }
    }
}

impl Stats {
    pub fn speed_text(&self) -> String {
        self.speed.map_or("-".into(), |speed| speed.to_string())
    }
}

/// `1d8/1d12`.
pub fn damage_text(damage: [Option<Dice>; 2]) -> String {
    damage.map(|dice| dice.map_or("-".into(), |dice| dice.to_string())).join("/")
}

fn stats(field: &Field) -> Result<Stats, Error> {
    let [size, damage_type, speed, small, large, handling] =
        field.row("size, type, speed, two damages and handling")?;
    let given = |field: Field<'_>| field.text != "-";
    let damage = |field: Field| given(field.clone()).then(|| dice(&field)).transpose();
    Ok(Stats {
        size: size.name("a size", 1)?.to_uppercase(),
        damage_type: damage_type.name("a type", 3)?.to_uppercase(),
        speed: given(speed.clone()).then(|| speed.number("a speed", 0..=99)).transpose()?,
        damage: [damage(small)?, damage(large)?],
        handling: handling.one_of(&HANDLINGS)?,
    })
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Weapon, Error> {
    let name = reader.first("a weapon's name")?.name("a name", MAX_NAME_LENGTH)?;
    let worlds = reader.next("a world or blanks")?;
    add_references(references, worlds.words(), file::WORLDS);
    let figures = reader.last();
    let form = match figures.words().as_slice() {
        [word, slots] if word.is("group") => {
            let members = reader.long("the group's weapons")?.names()?;
            let names = members.iter().map(|member| member.text.clone()).collect();
            add_references(references, members, file::WEAPONS);
            Form::Group { slots: slots.number("slots", 1..=9)?, members: names }
        }
        _ => Form::Single(stats(&figures)?),
    };
    Ok(Weapon { label: Label::new(name, &worlds), form })
}

//! The keywords of LIST, SUMMARY, BASES, PLANETS and TARGETS.

use crate::programs::decwar::rules::{Object, RANGE, Sector, ShipId, Side};
use crate::programs::decwar::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    List,
    Summary,
    Bases,
    Planets,
    Targets,
}

/// A set of kinds, or of allegiances.
pub type Mask = u8;
pub const SHIPS: Mask = 1;
pub const BASES: Mask = 2;
pub const PLANETS: Mask = 4;
pub const PORTS: Mask = BASES | PLANETS;
const EVERY_KIND: Mask = SHIPS | PORTS;

pub const ROMULAN: Mask = 1;
pub const NEUTRAL: Mask = 2;
pub const FEDERATION: Mask = 4;
pub const EMPIRE: Mask = 8;
pub const CAPTURED: Mask = FEDERATION | EMPIRE;
const EVERY_SIDE: Mask = ROMULAN | NEUTRAL | CAPTURED;

pub fn side_mask(side: Side) -> Mask {
    [FEDERATION, EMPIRE][side.index()]
}

/// The kind and the allegiance.
pub fn masks(object: Object) -> (Mask, Mask) {
    match object {
        Object::Romulan => (SHIPS, ROMULAN),
        Object::Ship(id) => (SHIPS, side_mask(id.side())),
        Object::Base(side) => (BASES, side_mask(side)),
        Object::Planet(owner) => (PLANETS, owner.map_or(NEUTRAL, side_mask)),
        Object::Star | Object::BlackHole => (0, 0),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Kinds(Mask),
    Friendly,
    Enemy,
    Sides(Mask),
    All,
    Closest,
    List,
    Summary,
}

/// In the order in which they match, each with the commands that take it.
#[rustfmt::skip]
const KEYWORDS: [(&str, Keyword, &[Verb]); 17] = {
    use Verb::*;
    const OF_ANY_KIND: &[Verb] = &[List, Summary, Targets];
    const OF_ANY_SIDE: &[Verb] = &[List, Summary, Bases, Planets];
    [
        ("SHIPS", Keyword::Kinds(SHIPS), OF_ANY_KIND),
        ("BASES", Keyword::Kinds(BASES), OF_ANY_KIND),
        ("PLANETS", Keyword::Kinds(PLANETS), OF_ANY_KIND),
        ("PORTS", Keyword::Kinds(PORTS), OF_ANY_KIND),
        ("FRIENDLY", Keyword::Friendly, OF_ANY_SIDE),
        ("ENEMY", Keyword::Enemy, OF_ANY_SIDE),
        ("TARGETS", Keyword::Enemy, OF_ANY_SIDE),
        ("FEDERATION", Keyword::Sides(FEDERATION), OF_ANY_SIDE),
        ("HUMAN", Keyword::Sides(FEDERATION), OF_ANY_SIDE),
        ("EMPIRE", Keyword::Sides(EMPIRE), OF_ANY_SIDE),
        ("KLINGON", Keyword::Sides(EMPIRE), OF_ANY_SIDE),
        ("NEUTRAL", Keyword::Sides(NEUTRAL), &[List, Summary, Planets]),
        ("CAPTURED", Keyword::Sides(CAPTURED), &[List, Summary, Planets]),
        ("ALL", Keyword::All, &[List, Summary, Bases, Planets, Targets]),
        ("CLOSEST", Keyword::Closest, &[List, Bases, Planets, Targets]),
        ("LIST", Keyword::List, &[Summary, Bases, Planets, Targets]),
        ("SUMMARY", Keyword::Summary, &[List, Bases, Planets, Targets]),
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Sensors,
    Given(i32),
    Galaxy,
}

impl Scope {
    pub fn range(self) -> i32 {
        match self {
            Self::Sensors => RANGE,
            Self::Given(range) => range,
            Self::Galaxy => i32::MAX,
        }
    }
}

/// One group of keywords.
pub struct Query {
    pub kinds: Mask,
    pub sides: Mask,
    pub scope: Scope,
    pub lines: bool,
    pub counts: bool,
    pub is_closest: bool,
    pub names: Vec<Object>,
    pub sector: Option<Sector>,
    verb: Verb,
    me: Option<ShipId>,
    given: Vec<Keyword>,
}

impl Query {
    /// An error is the line to print.
    pub fn parse(verb: Verb, words: &[Word], me: Option<ShipId>) -> Result<Self, String> {
        let own = me.map_or(0, |me| side_mask(me.side()));
        let (kinds, sides, scope) = match verb {
            Verb::List | Verb::Summary => (EVERY_KIND, EVERY_SIDE, Scope::Galaxy),
            Verb::Bases => (BASES, own, Scope::Galaxy),
            Verb::Planets => (PLANETS, NEUTRAL | CAPTURED, Scope::Sensors),
            Verb::Targets => (EVERY_KIND, CAPTURED & !own | ROMULAN, Scope::Sensors),
        };
        let (lines, counts) = (verb != Verb::Summary, matches!(verb, Verb::Summary | Verb::Bases));
        let mut query = Self {
            kinds,
            sides,
            scope,
            lines,
            counts,
            is_closest: false,
            names: Vec::new(),
            sector: None,
            verb,
            me,
            given: Vec::new(),
        };
        let mut rest = words;
        while let [word, after @ ..] = rest {
            let is_first = rest.len() == words.len();
            rest = after;
            let is_valid = match (word.number(), after.first().and_then(Word::number)) {
                (Some(v), Some(h)) if is_first && verb != Verb::Summary => {
                    let sector = Some(Sector::new(v, h)).filter(|at| at.is_in_galaxy());
                    query.sector = Some(sector.ok_or(format!("Illegal coordinate {v}-{h}"))?);
                    rest = &after[1..];
                    true
                }
                (Some(_), Some(_)) => false,
                (Some(range), None) => query.set_range(range),
                (None, _) => {
                    query.add_word(word).ok_or_else(|| format!("Illegal keyword {}", word.text()))?
                }
            };
            if !is_valid || (query.sector.is_some() && !is_first) {
                return Err(format!("Syntax error near keyword {}", word.text()));
            }
        }
        Ok(query)
    }

    fn set_range(&mut self, range: i32) -> bool {
        let earlier = std::mem::replace(&mut self.scope, Scope::Given(range));
        range >= 1 && self.me.is_some() && !matches!(earlier, Scope::Given(_))
    }

    /// Returns whether the word is valid after the earlier ones, or `None` if the command has no such keyword.
    fn add_word(&mut self, word: &Word) -> Option<bool> {
        let name = word.ship().map(Object::Ship).or(word.is("ROMULAN").then_some(Object::Romulan));
        if let Some(name) = name.filter(|_| matches!(self.verb, Verb::List | Verb::Targets)) {
            self.names.push(name);
            return Some(self.given.is_empty() && !matches!(self.scope, Scope::Given(_)));
        }
        let &(_, keyword, _) =
            KEYWORDS.iter().find(|(text, _, verbs)| verbs.contains(&self.verb) && word.is(text))?;
        let is_valid = self.allows(keyword);
        self.apply(keyword);
        self.given.push(keyword);
        Some(is_valid)
    }

    fn has_side(&self) -> bool {
        self.given
            .iter()
            .any(|keyword| matches!(keyword, Keyword::Friendly | Keyword::Enemy | Keyword::Sides(_)))
    }

    fn allows(&self, keyword: Keyword) -> bool {
        let has = |keyword| self.given.contains(&keyword);
        let has_kind = self.given.iter().any(|keyword| matches!(keyword, Keyword::Kinds(_)));
        let means_planets = has(Keyword::Sides(NEUTRAL)) || has(Keyword::Sides(CAPTURED));
        let needs_ship =
            [Keyword::Kinds(PORTS), Keyword::Friendly, Keyword::Enemy, Keyword::Closest].contains(&keyword);
        let clashes = match keyword {
            Keyword::Kinds(kinds) => has_kind || (means_planets && kinds & PLANETS == 0),
            Keyword::Sides(NEUTRAL | CAPTURED) => self.has_side() || self.kinds & PLANETS == 0,
            Keyword::Friendly | Keyword::Enemy | Keyword::Sides(_) => self.has_side(),
            Keyword::Closest => has(Keyword::List) || has(Keyword::Summary),
            Keyword::List | Keyword::Summary => self.is_closest,
            Keyword::All => false,
        };
        !clashes && !has(keyword) && self.names.is_empty() && (self.me.is_some() || !needs_ship)
    }

    fn apply(&mut self, keyword: Keyword) {
        let own = self.me.map_or(0, |me| side_mask(me.side()));
        if matches!(keyword, Keyword::All | Keyword::Closest | Keyword::Summary)
            && self.scope == Scope::Sensors
        {
            self.scope = Scope::Galaxy;
        }
        match keyword {
            Keyword::Kinds(PORTS) if !self.has_side() => {
                self.kinds = PORTS;
                self.sides = own | NEUTRAL;
            }
            Keyword::Kinds(kinds) => {
                self.kinds &= kinds;
                self.sides &= match kinds {
                    SHIPS => ROMULAN | CAPTURED,
                    BASES => CAPTURED,
                    _ => NEUTRAL | CAPTURED,
                };
            }
            Keyword::Friendly => self.sides = own,
            Keyword::Enemy => self.sides = CAPTURED & !own | ROMULAN,
            Keyword::Sides(sides @ (NEUTRAL | CAPTURED)) => {
                self.kinds = PLANETS;
                self.sides = sides;
            }
            Keyword::Sides(sides) => self.sides = sides,
            Keyword::All if !self.has_side() && self.verb != Verb::Targets => self.sides = EVERY_SIDE,
            Keyword::All => {}
            Keyword::Closest => {
                self.is_closest = true;
                self.counts = false;
            }
            Keyword::List => {
                self.lines = true;
                self.counts = self.verb == Verb::Summary || self.given.contains(&Keyword::Summary);
            }
            Keyword::Summary => {
                self.lines = self.verb == Verb::List || self.given.contains(&Keyword::List);
                self.counts = true;
            }
        }
    }

    pub fn covers(&self, object: Object) -> bool {
        let (kind, side) = masks(object);
        self.kinds & kind != 0 && self.sides & side != 0
    }
}

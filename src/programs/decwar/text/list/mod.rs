//! LIST, SUMMARY, BASES, PLANETS and TARGETS.

mod query;

pub use query::Verb;

use super::{Length, Output, Style, plural, romulan_option, side_name};
use crate::programs::decwar::rules::{Object, RANGE, Sector, ShipId, Side, Sighting, War};
use crate::programs::decwar::words::Word;
use query::{BASES, CAPTURED, EMPIRE, FEDERATION, NEUTRAL, PLANETS, PORTS, Query, ROMULAN, SHIPS, Scope};

/// What the groups of one command have asked about one object.
struct Item {
    sighting: Sighting,
    is_listed: bool,
    is_counted: bool,
    /// The widest scope in which it was sought.
    scope: Option<Scope>,
    /// The object is beyond sensor range, so a count that includes it says "known".
    is_unsure: bool,
}

struct Lister<'a> {
    output: &'a mut Output,
    style: &'a Style,
    war: &'a War,
    me: Option<ShipId>,
    verb: Verb,
    printed: Vec<Sector>,
}

/// Runs the command, and returns the sectors of the objects that it listed.
pub fn write(
    output: &mut Output,
    style: &Style,
    war: &War,
    me: Option<ShipId>,
    verb: Verb,
    words: &[Word],
) -> Vec<Sector> {
    output.gap();
    let mut lister = Lister { output, style, war, me, verb, printed: Vec::new() };
    if let Err(message) = lister.run(words) {
        lister.output.line(&message);
    }
    lister.printed
}

impl Lister<'_> {
    fn run(&mut self, words: &[Word]) -> Result<(), String> {
        let entry =
            |sighting| Item { sighting, is_listed: false, is_counted: false, scope: None, is_unsure: false };
        let mut entries: Vec<Item> = self.war.sightings(self.me).map(entry).collect();
        for group in words.split(|word| word.is("AND") || word.is("&")) {
            if group.is_empty() && !words.is_empty() {
                return Err("Null group illegal".into());
            }
            let query = Query::parse(self.verb, group, self.me)?;
            match query.sector {
                Some(at) => self.by_position(&query, at),
                None if !query.names.is_empty() => self.by_name(&query),
                None if query.is_closest => self.closest(&query),
                None => self.select(&query, &mut entries),
            }
        }
        let kind = |entry: &Item| match entry.sighting.contact.object {
            Object::Romulan => 0,
            object => query::masks(object).0,
        };
        for entries in entries.chunk_by(|one, other| kind(one) == kind(other)) {
            self.write_kind(entries);
        }
        if let (Verb::Targets, Some(me)) = (self.verb, self.me) {
            self.write_count("target", &entries, |object| object.is_enemy_of(me.side()), true);
        }
        Ok(())
    }

    fn sighting_of(&self, is_wanted: impl Fn(&Sighting) -> bool) -> Option<Sighting> {
        self.war.sightings(self.me).find(is_wanted)
    }

    fn by_position(&mut self, query: &Query, at: Sector) {
        let sighting = self.sighting_of(|sighting| sighting.contact.at == at);
        let is_shown = |sighting: &Sighting| {
            let is_wanted =
                self.verb == Verb::List || query.kinds & query::masks(sighting.contact.object).0 != 0;
            is_wanted && sighting.is_located && sighting.distance <= query.scope.range()
        };
        if let Some(sighting) = sighting.filter(is_shown) {
            return self.write_line(&sighting);
        }
        let wanted = match self.verb {
            _ if self.style.origin.distance(at) > RANGE => {
                return self.output.line(&format!("Sir, our sensors can't scan as far as {}-{}", at.v, at.h));
            }
            Verb::Bases => "base",
            Verb::Planets => "planet",
            Verb::Targets => "target",
            Verb::List | Verb::Summary => {
                let empty = self.style.long_or("Empty Space", ".");
                let name = self.war.seen_at(at).map_or(empty, |object| self.style.name(object));
                return self.write_row(' ', name, &self.style.place(at, 2));
            }
        };
        let place = Style { length: Length::Long, ..*self.style }.place(at, 0);
        self.output.line(&format!("No {wanted} {place}"));
    }

    fn by_name(&mut self, query: &Query) {
        let everyone = [Object::Romulan].into_iter().chain(ShipId::all().map(Object::Ship));
        for name in everyone.filter(|name| query.names.contains(name)) {
            match self.sighting_of(|sighting| sighting.contact.object == name) {
                Some(sighting) => self.write_line(&sighting),
                None if name != Object::Romulan => {
                    self.output.line(&format!("{} is not in the game", self.style.name(name)))
                }
                None if self.war.options.romulan => self.output.line("The Romulan is dead"),
                None => self.output.line(romulan_option(false)),
            }
        }
    }

    fn candidates(&self, query: &Query) -> Vec<Sighting> {
        let is_self = |object| query.is_closest && self.me.map(Object::Ship) == Some(object);
        let is_wanted = |object| query.covers(object) && !is_self(object);
        self.war.sightings(self.me).filter(|sighting| is_wanted(sighting.contact.object)).collect()
    }

    fn closest(&mut self, query: &Query) {
        let located = |sighting: &Sighting| sighting.is_located && sighting.distance <= query.scope.range();
        let candidates = self.candidates(query).into_iter().filter(located);
        match candidates.rev().min_by_key(|sighting| sighting.distance) {
            Some(sighting) => self.write_line(&sighting),
            None => self.write_nothing_found(query),
        }
    }

    fn select(&mut self, query: &Query, entries: &mut [Item]) {
        let mut has_found = false;
        for entry in entries.iter_mut().filter(|entry| query.covers(entry.sighting.contact.object)) {
            let Sighting { contact, distance, is_in_view, is_located } = entry.sighting;
            let is_everywhere = query.scope == Scope::Galaxy;
            let is_named = is_everywhere && matches!(contact.object, Object::Ship(_) | Object::Romulan);
            let is_shown = is_named || (is_located && distance <= query.scope.range());
            let (is_listed, is_counted) =
                (query.lines && is_shown, query.counts && (is_shown || is_everywhere));
            entry.is_listed |= is_listed;
            entry.is_counted |= is_counted;
            entry.scope = entry.scope.max(Some(query.scope));
            entry.is_unsure |= !is_in_view && !is_everywhere && query.scope.range() > RANGE;
            has_found |= is_listed || is_counted;
        }
        if !has_found {
            self.write_nothing_found(query);
        }
    }

    fn scope_text(&self, scope: Scope) -> &'static str {
        self.style.unless_short(match scope {
            Scope::Sensors => " in range",
            Scope::Given(_) => " in specified range",
            Scope::Galaxy => " in game",
        })
    }

    fn write_nothing_found(&mut self, query: &Query) {
        let candidates = self.candidates(query);
        let is_friendly = self.me.is_some_and(|me| query.sides == query::side_mask(me.side()));
        let is_unsure = match query.scope {
            Scope::Galaxy => candidates.iter().any(|sighting| !sighting.is_in_view),
            scope => scope.range() > RANGE && !is_friendly,
        };
        let side = match query.sides {
            NEUTRAL => " neutral",
            FEDERATION => " Federation",
            EMPIRE => " Empire",
            CAPTURED if query.kinds == PLANETS => " captured",
            sides if sides & (ROMULAN | NEUTRAL) == ROMULAN => " enemy",
            _ => "",
        };
        let kind = match query.kinds {
            SHIPS => "ships",
            BASES => "bases",
            PLANETS => "planets",
            PORTS => "ports",
            _ => "forces",
        };
        let scope = self.scope_text(if candidates.is_empty() { Scope::Galaxy } else { query.scope });
        let (none, known) =
            (self.style.long_or("Sir, there are no", "No"), if is_unsure { " known" } else { "" });
        self.output.line(&format!("{none}{known}{side} {kind}{scope}"));
    }

    /// The lines and then the counts of the Romulan, the ships, the bases or the planets.
    fn write_kind(&mut self, entries: &[Item]) {
        let Some(first) = entries.iter().find(|entry| entry.is_listed || entry.is_counted) else { return };
        self.output.gap();
        for entry in entries.iter().filter(|entry| entry.is_listed) {
            self.write_line(&entry.sighting);
        }
        let kind = match first.sighting.contact.object {
            Object::Romulan => return self.write_count("Romulan   ", entries, |_| true, true),
            _ if self.verb == Verb::Targets => return,
            Object::Ship(_) => "ship",
            Object::Base(_) => "base",
            _ => "planet",
        };
        self.output.gap();
        for side in [None, Some(Side::Federation), Some(Side::Empire)] {
            let noun = format!("{} {kind}", side.map_or("neutral", side_name));
            self.write_count(&noun, entries, |object| object.side() == side, false);
        }
    }

    fn write_count(&mut self, noun: &str, entries: &[Item], covers: impl Fn(Object) -> bool, has_gap: bool) {
        let entries = entries.iter().filter(|entry| covers(entry.sighting.contact.object));
        let count = entries.clone().filter(|entry| entry.is_counted).count() as i32;
        let Some(scope) = entries.clone().filter_map(|entry| entry.scope).max().filter(|_| count > 0) else {
            return;
        };
        let known = if entries.clone().any(|entry| entry.is_unsure) { " known" } else { "" };
        if has_gap {
            self.output.gap();
        }
        self.output
            .line(format!("{count:3}{known} {noun}{}{}", plural(count), self.scope_text(scope)).trim_end());
    }

    fn write_line(&mut self, &Sighting { contact, is_in_view, .. }: &Sighting) {
        let (style, place) = (self.style, self.style.place(contact.at, 2));
        let details = match contact.object {
            Object::Planet(_) if contact.strength > 0 => {
                let builds = format!(" build{}", plural(contact.strength));
                format!("{place}{:6}{}", contact.strength, style.pick([&builds, " b", ""]))
            }
            Object::Ship(_) | Object::Romulan if !is_in_view => "out of range".into(),
            Object::Ship(_) => place + &style.shields(contact.strength, contact.shields_up, 6),
            Object::Romulan | Object::Base(_) if is_in_view => {
                place + &style.tenths(contact.strength, 6) + style.unless_short("%")
            }
            _ => place,
        };
        let is_flagged =
            self.verb != Verb::Targets && self.me.is_some_and(|me| contact.object.is_enemy_of(me.side()));
        self.write_row(if is_flagged { '*' } else { ' ' }, style.name(contact.object), &details);
        self.printed.push(contact.at);
    }

    fn write_row(&mut self, flag: char, name: &str, details: &str) {
        self.output.line(&format!("{flag}{name:0$}{details}", self.style.long_or(12, 3)));
    }
}

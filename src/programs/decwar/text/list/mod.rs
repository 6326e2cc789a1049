//! LIST, SUMMARY, BASES, PLANETS and TARGETS.

mod query;

pub use query::Verb;

use super::{Length, Page, Style, plural, romulan_option, side_name};
use crate::programs::decwar::rules::{Object, RANGE, Sector, ShipId, Side, Sighting, War};
use crate::programs::decwar::words::Word;
use query::{BASES, CAPTURED, EMPIRE, FEDERATION, NEUTRAL, PLANETS, PORTS, Query, ROMULAN, SHIPS, Scope};

/// What the groups of one command have asked about one object.
struct Entry {
    sighting: Sighting,
    is_listed: bool,
    is_counted: bool,
    /// The widest scope in which it was sought.
    scope: Option<Scope>,
    /// It lies beyond the sensors, so a count in a given range can cover only what is known.
    casts_doubt: bool,
}

struct Lister<'a> {
    page: &'a mut Page,
    style: &'a Style,
    war: &'a War,
    me: Option<ShipId>,
    verb: Verb,
    printed: Vec<Sector>,
}

/// Carries out the command, and returns the sectors whose objects it has shown.
pub fn write(
    page: &mut Page,
    style: &Style,
    war: &War,
    me: Option<ShipId>,
    verb: Verb,
    words: &[Word],
) -> Vec<Sector> {
    page.gap();
    let mut lister = Lister { page, style, war, me, verb, printed: Vec::new() };
    if let Err(complaint) = lister.run(words) {
        lister.page.line(&complaint);
    }
    lister.printed
}

impl Lister<'_> {
    fn run(&mut self, words: &[Word]) -> Result<(), String> {
        let entry = |sighting| Entry {
            sighting,
            is_listed: false,
            is_counted: false,
            scope: None,
            casts_doubt: false,
        };
        let mut entries: Vec<Entry> = self.war.sightings(self.me).map(entry).collect();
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
        let kind = |entry: &Entry| match entry.sighting.party.object {
            Object::Romulan => 0,
            object => query::masks(object).0,
        };
        entries.chunk_by(|one, other| kind(one) == kind(other)).for_each(|entries| self.write_kind(entries));
        if let (Verb::Targets, Some(me)) = (self.verb, self.me) {
            let enemies = entries.iter().filter(|entry| entry.sighting.party.object.is_enemy_of(me.side()));
            self.write_count("target", enemies, true);
        }
        Ok(())
    }

    fn sighting_of(&self, is_wanted: impl Fn(&Sighting) -> bool) -> Option<Sighting> {
        self.war.sightings(self.me).find(is_wanted)
    }

    fn by_position(&mut self, query: &Query, at: Sector) {
        let sighting = self.sighting_of(|sighting| sighting.party.at == at);
        let is_shown = |sighting: &Sighting| {
            let is_wanted =
                self.verb == Verb::List || query.kinds & query::masks(sighting.party.object).0 != 0;
            is_wanted && sighting.is_located && sighting.distance <= query.scope.range()
        };
        if let Some(sighting) = sighting.filter(is_shown) {
            return self.write_line(&sighting);
        }
        let wanted = match self.verb {
            _ if self.style.origin.distance(at) > RANGE => {
                return self.page.line(&format!("Sir, our sensors can't scan as far as {}-{}", at.v, at.h));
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
        self.page.line(&format!("No {wanted} {place}"));
    }

    fn by_name(&mut self, query: &Query) {
        let everyone = [Object::Romulan].into_iter().chain(ShipId::all().map(Object::Ship));
        for name in everyone.filter(|name| query.names.contains(name)) {
            match self.sighting_of(|sighting| sighting.party.object == name) {
                Some(sighting) => self.write_line(&sighting),
                None if name != Object::Romulan => {
                    self.page.line(&format!("{} is not in the game", self.style.name(name)))
                }
                None if self.war.options.romulan => self.page.line("The Romulan is dead"),
                None => self.page.line(romulan_option(false)),
            }
        }
    }

    fn candidates(&self, query: &Query) -> Vec<Sighting> {
        let is_self = |object| query.is_closest && self.me.map(Object::Ship) == Some(object);
        let is_wanted = |object| query.covers(object) && !is_self(object);
        self.war.sightings(self.me).filter(|sighting| is_wanted(sighting.party.object)).collect()
    }

    fn closest(&mut self, query: &Query) {
        let located = |sighting: &Sighting| sighting.is_located && sighting.distance <= query.scope.range();
        match self
            .candidates(query)
            .into_iter()
            .filter(located)
            .rev()
            .min_by_key(|sighting| sighting.distance)
        {
            Some(sighting) => self.write_line(&sighting),
            None => self.write_nothing_found(query),
        }
    }

    fn select(&mut self, query: &Query, entries: &mut [Entry]) {
        let mut has_found = false;
        for entry in entries.iter_mut().filter(|entry| query.covers(entry.sighting.party.object)) {
            let Sighting { party, distance, is_in_view, is_located } = entry.sighting;
            let is_everywhere = query.scope == Scope::Galaxy;
            let is_named = is_everywhere && matches!(party.object, Object::Ship(_) | Object::Romulan);
            let is_shown = is_named || (is_located && distance <= query.scope.range());
            let (is_listed, is_counted) =
                (query.lines && is_shown, query.counts && (is_shown || is_everywhere));
            entry.is_listed |= is_listed;
            entry.is_counted |= is_counted;
            entry.scope = entry.scope.max(Some(query.scope));
            entry.casts_doubt |= !is_in_view && !is_everywhere && query.scope.range() > RANGE;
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
        let has_doubt = match query.scope {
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
            (self.style.long_or("Sir, there are no", "No"), if has_doubt { " known" } else { "" });
        self.page.line(&format!("{none}{known}{side} {kind}{scope}"));
    }

    /// The lines and then the counts of the Romulan, the ships, the bases or the planets.
    fn write_kind(&mut self, entries: &[Entry]) {
        let Some(first) = entries.iter().find(|entry| entry.is_listed || entry.is_counted) else { return };
        self.page.gap();
        entries.iter().filter(|entry| entry.is_listed).for_each(|entry| self.write_line(&entry.sighting));
        let kind = match first.sighting.party.object {
            Object::Romulan => return self.write_count("Romulan   ", entries.iter(), true),
            _ if self.verb == Verb::Targets => return,
            Object::Ship(_) => "ship",
            Object::Base(_) => "base",
            _ => "planet",
        };
        self.page.gap();
        for side in [None, Some(Side::Federation), Some(Side::Empire)] {
            let of_side = entries.iter().filter(|entry| entry.sighting.party.object.side() == side);
            self.write_count(&format!("{} {kind}", side.map_or("neutral", side_name)), of_side, false);
        }
    }

    fn write_count<'a>(
        &mut self,
        noun: &str,
        entries: impl Iterator<Item = &'a Entry> + Clone,
        stands_apart: bool,
    ) {
        let count = entries.clone().filter(|entry| entry.is_counted).count() as i32;
        let Some(scope) = entries.clone().filter_map(|entry| entry.scope).max().filter(|_| count > 0) else {
            return;
        };
        let known = if entries.clone().any(|entry| entry.casts_doubt) { " known" } else { "" };
        if stands_apart {
            self.page.gap();
        }
        self.page
            .line(format!("{count:3}{known} {noun}{}{}", plural(count), self.scope_text(scope)).trim_end());
    }

    fn write_line(&mut self, &Sighting { party, is_in_view, .. }: &Sighting) {
        let (style, place) = (self.style, self.style.place(party.at, 2));
        let details = match party.object {
            Object::Planet(_) if party.strength > 0 => {
                let builds = format!(" build{}", plural(party.strength));
                format!("{place}{:6}{}", party.strength, style.pick([&builds, " b", ""]))
            }
            Object::Ship(_) | Object::Romulan if !is_in_view => "out of range".into(),
            Object::Ship(_) => place + &style.shields(party.strength, party.shields_up, 6),
            Object::Romulan | Object::Base(_) if is_in_view => {
                place + &style.tenths(party.strength, 6) + style.unless_short("%")
            }
            _ => place,
        };
        let is_flagged =
            self.verb != Verb::Targets && self.me.is_some_and(|me| party.object.is_enemy_of(me.side()));
        self.write_row(if is_flagged { '*' } else { ' ' }, style.name(party.object), &details);
        self.printed.push(party.at);
    }

    fn write_row(&mut self, flag: char, name: &str, details: &str) {
        self.page.line(&format!("{flag}{name:0$}{details}", self.style.long_or(12, 3)));
    }
}

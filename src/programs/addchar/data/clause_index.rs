//! An index of the clauses that apply to each race and class of a world.

use super::clause::{Clause, Layers, Subject};
use super::{Class, Race, Record, World};
use crate::programs::addchar::terms::fold;
use std::collections::BTreeMap;

pub struct ClauseIndex<'a, T> {
    clauses: &'a [Clause<T>],
    /// Rising indices into `clauses`, by the name of the race or class.
    races: BTreeMap<&'a str, Vec<usize>>,
    classes: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a, T> ClauseIndex<'a, T> {
    pub fn new(clauses: &'a [Clause<T>], world: &World, races: &[&'a Race], classes: &[&'a Class]) -> Self {
        let mut named: BTreeMap<(Subject, &str), Vec<usize>> = BTreeMap::new();
        for (index, clause) in clauses.iter().enumerate() {
            if world.distance(&clause.worlds).is_some() {
                for name in &clause.names {
                    named.entry((clause.subject, name)).or_default().push(index);
                }
            }
        }
        let of =
            |subject, name: &str| named.get(&(subject, fold(name).as_str())).cloned().unwrap_or_default();
        let of_class = |class: &Class| {
            [of(Subject::All, ""), of(Subject::Set, &class.set), of(Subject::Class, class.name())].concat()
        };
        Self {
            clauses,
            races: races.iter().map(|race| (race.name(), in_order(of(Subject::Race, race.name())))).collect(),
            classes: classes.iter().map(|class| (class.name(), in_order(of_class(class)))).collect(),
        }
    }

    fn layers(&self, indices: Option<&Vec<usize>>) -> Layers<'a, T> {
        Layers(indices.into_iter().flatten().map(|&index| &self.clauses[index].terms).collect())
    }

    pub fn of_race(&self, race: &Race) -> Layers<'a, T> {
        self.layers(self.races.get(race.name()))
    }

    pub fn of_class(&self, class: &Class) -> Layers<'a, T> {
        self.layers(self.classes.get(class.name()))
    }

    /// The clauses of the race and of the classes, without duplicates.
    pub fn of_both(&self, race: &Race, classes: &[&Class]) -> Layers<'a, T> {
        let lists = classes.iter().filter_map(|class| self.classes.get(class.name()));
        let indices = lists.chain(self.races.get(race.name())).flatten().copied().collect();
        self.layers(Some(&in_order(indices)))
    }
}

fn in_order(mut indices: Vec<usize>) -> Vec<usize> {
    indices.sort_unstable();
    indices.dedup();
    indices
}

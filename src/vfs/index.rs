//! A cache of the names in one folder, with the short name of each.

use super::name::{STEM_LENGTH, ShortName};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Index {
    /// Each existing name, as a pair of its lower-case form and its spelling.
    spellings: BTreeSet<(String, String)>,
    /// Deleted names stay in these two maps, so that a recreated file gets its old short name back.
    short_names: BTreeMap<String, ShortName>,
    long_names: BTreeMap<ShortName, String>,
    /// Deleted names that had another spelling beside them.
    twins: BTreeSet<String>,
    /// The last numeric tail used for each prefix, such as `VERYLO~ TXT`, and number of digits.
    last_numbers: BTreeMap<(ShortName, u32), u32>,
}

fn lower_case(name: &str) -> String {
    name.chars().flat_map(char::to_lowercase).collect()
}

impl Index {
    /// Replaces the names with a new listing. Names that remain keep their short names.
    pub fn refresh(&mut self, names: Vec<String>) {
        self.spellings = names.into_iter().map(|name| (lower_case(&name), name)).collect();
        let names = self.spellings.iter().map(|(_, name)| name);
        let mut new: Vec<String> =
            names.filter(|name| !self.short_names.contains_key(*name)).cloned().collect();
        // Valid 8.3 names are assigned first, so that no generated name collides with one.
        new.retain(|name| !self.assign_own_name(name));
        for name in new {
            self.assign_numbered_name(&name);
        }
    }

    pub fn add(&mut self, name: &str) {
        self.spellings.insert((lower_case(name), name.into()));
        self.twins.remove(name);
        if !self.short_names.contains_key(name) && !self.assign_own_name(name) {
            self.assign_numbered_name(name);
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.spellings.remove(&(lower_case(name), name.into()));
        if self.spelling(name).is_some() {
            self.twins.insert(name.into());
        }
        if let Some(short) = self.short_name(name).filter(|short| short.to_string() == name) {
            self.short_names.remove(name);
            self.long_names.remove(&short);
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.spellings.contains(&(lower_case(name), name.into()))
    }

    /// The first existing name that equals `name` if letter case is ignored. A name that the folder has had
    /// beside another spelling never stands for that one: after `FOO.C` is deleted, it does not mean `foo.c`.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        let wanted = lower_case(name);
        let alike = self.spellings.range((wanted.clone(), String::new())..);
        let mut alike =
            alike.take_while(|(lower, _)| *lower == wanted).map(|(_, spelling)| spelling.as_str());
        match ShortName::of(name) {
            Some(short) => alike.find(|spelling| self.short_name(spelling) == Some(short)),
            None => alike.next().filter(|_| !self.twins.contains(name)),
        }
    }

    /// The short name that `name` has in a folder with no other names.
    pub fn short_name_alone(name: &str) -> String {
        let mut index = Self::default();
        index.add(name);
        index.short_name(name).map(|short| short.to_string()).unwrap_or_default()
    }

    pub fn short_name(&self, name: &str) -> Option<ShortName> {
        self.short_names.get(name).copied()
    }

    /// The name that `short` stands for, or last stood for.
    pub fn long_name(&self, short: ShortName) -> Option<&str> {
        self.long_names.get(&short).map(String::as_str)
    }

    /// The existing names, sorted by short name.
    pub fn names(&self) -> impl Iterator<Item = (ShortName, &str)> {
        let present = self.long_names.iter().filter(|(_, name)| self.contains(name));
        present.map(|(short, name)| (*short, name.as_str()))
    }

    /// The generated short names, which depend on the folder's history.
    pub fn generated_names(&self) -> impl Iterator<Item = (&String, ShortName)> {
        let names = self.short_names.iter().map(|(name, short)| (name, *short));
        names.filter(|&(name, short)| ShortName::of(name) != Some(short))
    }

    pub fn assign(&mut self, name: &str, short: ShortName) {
        if let Some(former) = self.long_names.insert(short, name.into()) {
            self.short_names.remove(&former);
        }
        self.short_names.insert(name.into(), short);
    }

    /// Returns whether the name is a valid 8.3 name that was still free.
    fn assign_own_name(&mut self, name: &str) -> bool {
        let is_free = |short: &ShortName| self.long_name(*short).is_none_or(|owner| !self.contains(owner));
        let Some(short) = ShortName::of(name).filter(is_free) else { return false };
        self.assign(name, short);
        true
    }

    /// `VERYLO~1` to `VERYLO~9`, then `VERYL~10`, and so on.
    fn assign_numbered_name(&mut self, name: &str) {
        let basis = ShortName::basis(name);
        for digits in 1..STEM_LENGTH as u32 {
            let kept = basis.stem().len().min(STEM_LENGTH - 1 - digits as usize);
            let start = [&basis.stem()[..kept], b"~"].concat();
            let key = (ShortName::from_parts(&start, basis.extension()), digits);
            let last = self.last_numbers.entry(key).or_insert(10_u32.pow(digits - 1) - 1);
            while *last + 1 < 10_u32.pow(digits) {
                *last += 1;
                let stem = [&start, last.to_string().as_bytes()].concat();
                let short = ShortName::from_parts(&stem, basis.extension());
                if !self.long_names.contains_key(&short) {
                    self.assign(name, short);
                    return;
                }
            }
        }
    }
}

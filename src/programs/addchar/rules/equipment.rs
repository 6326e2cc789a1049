//! Buying, finding and selling gear.

use super::character::{Character, MONEY};
use super::possession::Possession;
use crate::programs::addchar::data::gear::{Gear, Kind};
use crate::programs::addchar::data::{Class, Grants, Layers, Record};
use crate::programs::addchar::terms::{Amount, MAX_ITEM_COUNT, MAX_PLUS, fold};

/// Whether one race or class lets an armor or a shield be worn. Anything else is allowed.
pub fn allows(grants: &Layers<Grants>, gear: &Gear) -> bool {
    let allowed = match gear.kind {
        Kind::Armor => grants.last(|grants| &grants.armor),
        Kind::Shield => grants.last(|grants| &grants.shields),
        Kind::Weapon | Kind::Protection | Kind::Other => None,
    };
    allowed.is_none_or(|allowed| allowed.includes(gear.name()))
}

impl<'a> Character<'a> {
    /// The sum with which the line of money begins, and the words after it, which begin with the world's coin.
    fn money(&self) -> Option<(Amount, &str)> {
        let text = self.detail(MONEY)?;
        let end = text.find(|glyph: char| !glyph.is_ascii_digit() && !".,".contains(glyph));
        let (sum, words) = text.split_at(end.unwrap_or(text.len()));
        let is_in_coin = words.is_empty() || fold(words).starts_with(&fold(&self.setting.world.coin));
        Amount::parse(sum).filter(|_| is_in_coin).map(|sum| (sum, words))
    }

    /// `None` if the money line has been edited into a form that cannot be read.
    pub fn purse(&self) -> Option<Amount> {
        self.money().map(|(sum, _)| sum)
    }

    pub fn set_purse(&mut self, sum: Amount) {
        if let Some((_, words)) = self.money() {
            self.set_detail(MONEY, format!("{sum}{words}"));
        }
    }

    /// The first of that item with no magical bonus.
    fn index_of_plain(&self, gear: &Gear) -> Option<usize> {
        self.possessions.iter().position(|held| held.is_of(gear) && held.plus == 0)
    }

    /// The one that is sold first: a plain one if there is any.
    fn index_of(&self, gear: &Gear) -> Option<usize> {
        self.index_of_plain(gear).or_else(|| self.possessions.iter().rposition(|held| held.is_of(gear)))
    }

    pub fn count_of(&self, gear: &Gear) -> i32 {
        self.possessions.iter().filter(|held| held.is_of(gear)).map(|held| held.count).sum()
    }

    /// Gives a magical bonus to one plain item, if one is carried.
    pub fn enchant(&mut self, gear: &Gear, plus: i32) {
        let Some(place) = self.index_of_plain(gear).filter(|_| plus != 0) else { return };
        let held = &mut self.possessions[place];
        if held.count == 1 {
            held.plus = plus;
            return;
        }
        held.count -= 1;
        let paid = (held.paid - held.count).max(0);
        held.paid -= paid;
        let magical = Possession { plus, count: 1, paid, remark: String::new(), ..held.clone() };
        self.possessions.insert(place + 1, magical);
    }

    /// Adds one item for nothing if the rules allow it, and trades nothing in.
    fn find_beside_worn(&mut self, gear: &'a Gear) -> Result<(), String> {
        self.gear_ban(gear).map_or(Ok(()), Err)?;
        self.receive(gear, false);
        Ok(())
    }

    /// Changes the magical bonus of an item by `step`. One that is not carried is found first.
    pub fn change_plus(&mut self, gear: &'a Gear, step: i32) -> Result<(), String> {
        if !gear.takes_plus() {
            return Err(format!("A magical bonus would do nothing for: {}.", gear.name()));
        }
        if self.count_of(gear) == 0 {
            self.find_beside_worn(gear)?;
        }
        match self.possessions.iter_mut().rfind(|held| held.is_of(gear) && held.plus != 0) {
            Some(held) => held.plus = (held.plus + step).clamp(-MAX_PLUS, MAX_PLUS),
            None => self.enchant(gear, step),
        }
        Ok(())
    }

    /// Why the race or classes forbid the item, if they do.
    pub fn gear_ban(&self, gear: &Gear) -> Option<String> {
        if gear.kind == Kind::Weapon {
            return self.weapon_ban(self.setting.weapon(gear.name())?);
        }
        let (index, name) = (&self.setting.grants, gear.name());
        if !allows(&index.of_race(self.race), gear) {
            return Some(format!("{} may not use: {name}.", self.race.name()));
        }
        let binds = |class: &Class| index.of_class(class).last(|grants| &grants.is_binding) == Some(&true);
        self.class_ban(name, |class| allows(&index.of_class(class), gear), binds)
    }

    /// Adds one item without checking the rules.
    pub fn receive(&mut self, gear: &'a Gear, is_paid: bool) {
        let place = self.index_of_plain(gear).unwrap_or_else(|| {
            self.possessions.push(Possession { count: 0, ..Possession::named(self.setting, gear.name()) });
            self.possessions.len() - 1
        });
        let held = &mut self.possessions[place];
        if held.count < MAX_ITEM_COUNT {
            held.count += 1;
            held.paid += i32::from(is_paid);
        }
    }

    /// The worn armor or shield that `gear` would replace. A magic one is never traded in.
    fn replaced_by(&self, gear: &Gear) -> Option<&'a Gear> {
        let outfit = self.outfit();
        outfit
            .armor
            .into_iter()
            .chain(outfit.shield)
            .find(|worn| worn.kind() == gear.kind && worn.plus == 0)?
            .gear
    }

    fn refund(&self, gear: &Gear) -> Amount {
        let held = self.index_of(gear).map(|place| &self.possessions[place]);
        if held.is_some_and(|held| held.paid == held.count) { gear.price } else { Amount(0) }
    }

    /// Why the money is not enough, if it is not. An armor or shield that is worn is traded in.
    pub fn why_unaffordable(&self, gear: &Gear) -> Option<String> {
        let coin = &self.setting.world.coin;
        if gear.kind == Kind::Protection {
            return Some(format!("{} is not for sale.", gear.name()));
        }
        let Some(purse) = self.purse() else {
            return Some(format!("To buy, the sheet needs a line such as \"{MONEY} : 50 {coin}\"."));
        };
        let means = Amount(purse.0 + self.replaced_by(gear).map_or(0, |old| self.refund(old).0));
        (gear.price > means)
            .then(|| format!("{} costs {} {coin}, with {means} left.", gear.name(), gear.price))
    }

    /// Adds one item if the rules allow it, and pays for it if `pays` is set.
    pub fn acquire(&mut self, gear: &'a Gear, pays: bool) -> Result<(), String> {
        let (name, count) = (gear.name(), self.count_of(gear));
        if let Some(rejection) = self.gear_ban(gear).or_else(|| self.why_unaffordable(gear).filter(|_| pays))
        {
            return Err(rejection);
        }
        if count >= MAX_ITEM_COUNT || (count > 0 && gear.kind.is_worn()) {
            return Err(format!("No more can be carried of: {name}."));
        }
        if let Some(old) = self.replaced_by(gear) {
            self.sell(old)?;
        }
        if let Some(purse) = self.purse().filter(|_| pays) {
            self.set_purse(Amount(purse.0 - gear.price.0));
        }
        self.receive(gear, pays);
        Ok(())
    }

    /// Removes one item, and refunds its price if it was paid for.
    pub fn sell(&mut self, gear: &Gear) -> Result<(), String> {
        let place = self.index_of(gear).ok_or_else(|| format!("{} is not carried.", gear.name()))?;
        if let Some(purse) = self.purse() {
            self.set_purse(Amount(purse.0 + self.refund(gear).0));
        }
        let held = &mut self.possessions[place];
        held.count -= 1;
        held.paid = held.paid.min(held.count);
        if held.count == 0 {
            self.possessions.remove(place);
        }
        Ok(())
    }

    /// Acquires as much of the previous equipment as the present race, classes and money allow.
    pub fn reequip(&mut self, previous: &[Possession<'a>]) {
        for held in previous {
            let Some(gear) = held.gear else { continue };
            for piece in 0..held.count {
                let pays = piece < held.paid;
                let got = if pays || held.plus == 0 {
                    self.acquire(gear, pays)
                } else {
                    self.find_beside_worn(gear)
                };
                if got.is_err() {
                    break;
                }
                self.enchant(gear, held.plus);
            }
        }
    }
}

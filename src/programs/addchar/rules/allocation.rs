//! The assignment of rolled values to attributes, and the points moved between attributes.

use super::counted;
use crate::programs::addchar::terms::{Ability, Id, LOWEST_SCORE, Method, Scores};

#[derive(Clone, Debug)]
pub struct Allocation {
    pub method: Method,
    /// Highest first, if the player assigns them.
    pub values: Vec<i32>,
    /// Indices into `values`, in the order in which they were added.
    placed: [Vec<usize>; 6],
    pub moved: [i32; 6],
}

impl Allocation {
    pub fn new(method: Method, values: Vec<i32>) -> Self {
        let mut placed: [Vec<usize>; 6] = Default::default();
        if !method.allows(Id::PlayerAssigns) {
            for index in 0..values.len() {
                placed[index % 6].push(index);
            }
        }
        Self { method, values, placed, moved: [0; 6] }
    }

    pub fn values_on(&self, ability: Ability) -> impl Iterator<Item = i32> {
        self.placed[ability].iter().map(|&index| self.values[index])
    }

    pub fn score(&self, ability: Ability) -> i32 {
        self.method[Id::Base]
            + self.values_on(ability).sum::<i32>().min(self.method.room())
            + self.moved[ability]
    }

    pub fn scores(&self) -> Scores {
        Scores::plain(Ability::ALL.map(|ability| self.score(ability)))
    }

    pub fn holder(&self, index: usize) -> Option<Ability> {
        Ability::ALL.into_iter().find(|&ability| self.placed[ability].contains(&index))
    }

    pub fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&index| self.holder(index).is_none())
    }

    fn fits(&self, index: usize, ability: Ability) -> bool {
        self.values_on(ability).sum::<i32>() + self.values[index] <= self.method.room()
    }

    pub fn place(&mut self, index: usize, ability: Ability) -> Result<(), String> {
        if !self.fits(index, ability) {
            return Err(format!("{} cannot go above {}.", ability.name(), self.method[Id::HighestAttribute]));
        }
        self.placed[ability].push(index);
        self.moved = [0; 6];
        Ok(())
    }

    /// Frees the value that was added last.
    pub fn release(&mut self, ability: Ability) -> Result<(), String> {
        self.placed[ability].pop().ok_or_else(|| format!("{} has no value to free.", ability.name()))?;
        self.moved = [0; 6];
        Ok(())
    }

    /// Why the assignment is not complete, if it is not. A value that fits nowhere may stay unused.
    pub fn unfinished(&self) -> Option<String> {
        let has_place = |&index: &usize| Ability::ALL.into_iter().any(|ability| self.fits(index, ability));
        match Ability::ALL.into_iter().find(|&ability| self.score(ability) == 0) {
            Some(ability) => Some(format!("{} has no value yet.", ability.name())),
            None => match self.free().filter(has_place).count() {
                0 => None,
                left => Some(format!("{} still to place.", counted(left as i32, "value"))),
            },
        }
    }

    /// Places the free values, highest first, each on the lowest attribute. Ties go to the first in `order`.
    pub fn place_rest(&mut self, order: [Ability; 6]) {
        for index in self.free().collect::<Vec<_>>() {
            let lowest = order.into_iter().min_by_key(|&ability| self.score(ability)).unwrap_or(order[0]);
            // What does not fit on the lowest attribute fits nowhere.
            self.place(index, lowest).ok();
        }
    }

    pub fn can_give(&self, from: Ability) -> Result<(), String> {
        let most = self.method[Id::MostTaken];
        if self.moved[from] <= -most {
            Err(format!("No more than {} may be taken from {}.", counted(most, "point"), from.name()))
        } else if self.score(from) <= LOWEST_SCORE {
            Err(format!("{} cannot go below {LOWEST_SCORE}.", from.name()))
        } else {
            Ok(())
        }
    }

    pub fn move_point(&mut self, from: Ability, to: Ability) -> Result<(), String> {
        self.can_give(from)?;
        let (most, highest) = (self.method[Id::MostAdded], self.method[Id::HighestAttribute]);
        if self.moved[to] >= most {
            return Err(format!("No more than {} may be added to {}.", counted(most, "point"), to.name()));
        }
        if self.score(to) >= highest {
            return Err(format!("{} cannot go above {highest}.", to.name()));
        }
        self.moved[from] -= 1;
        self.moved[to] += 1;
        Ok(())
    }
}

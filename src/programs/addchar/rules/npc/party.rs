//! A group of NPCs who could travel together.

use super::{NpcFilter, NpcGenerator};
use crate::pc::Random;
use crate::programs::addchar::data::Setting;
use crate::programs::addchar::rules::character::{Character, class_names};
use crate::programs::addchar::rules::roller::Roller;

/// The groups of classes, in the order in which a party needs them. `None` is any class.
const ROLES: [Option<&str>; 6] =
    [Some("Warrior"), Some("Priest"), Some("Wizard"), Some("Rogue"), Some("Warrior"), None];
/// How often a member is made again if an earlier one has the same name or classes.
const ATTEMPTS: usize = 8;

/// Makes the members of one party, one after another.
pub struct Party<'a> {
    /// Never empty.
    roles: Vec<NpcGenerator<'a>>,
    /// The names and classes of the members so far.
    members: Vec<[String; 2]>,
}

impl<'a> Party<'a> {
    /// A role that the filter rules out is left out. Nobody is evil, unless the filter asks for that.
    pub fn new(setting: &'a Setting<'a>, filter: &NpcFilter) -> Result<Self, String> {
        let generator = |group| {
            let filter = NpcFilter { group, is_for_party: true, levels: filter.levels.clone(), ..*filter };
            NpcGenerator::new(setting, &filter)
        };
        // If anyone at all can be made, the last role can be filled.
        generator(None)?;
        Ok(Self { roles: ROLES.into_iter().flat_map(generator).collect(), members: Vec::new() })
    }

    pub fn next_member(&mut self, roller: &Roller, random: &mut Random) -> Character<'a> {
        let generator = &self.roles[self.members.len() % self.roles.len()];
        let marks = |one: &Character| [one.name.clone(), class_names(&one.classes())];
        let recent = &self.members[self.members.len().saturating_sub(ROLES.len())..];
        let is_repeat = |one: &Character| {
            let [name, classes] = marks(one);
            recent.iter().any(|other| other[0] == name || other[1] == classes)
        };
        let mut member = generator.make(roller, random);
        for _ in 0..ATTEMPTS {
            if !is_repeat(&member) {
                break;
            }
            member = generator.make(roller, random);
        }
        self.members.push(marks(&member));
        member
    }
}

//! The nine alignments.

use crate::programs::addchar::data::class::Class;
use crate::programs::addchar::data::reader::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment(usize);

impl Alignment {
    #[rustfmt::skip]
    pub const NAMES: [&str; 9] = [
        "Lawful Good", "Neutral Good", "Chaotic Good",
        "Lawful Neutral", "True Neutral", "Chaotic Neutral",
        "Lawful Evil", "Neutral Evil", "Chaotic Evil",
    ];
    const INITIALS: [&str; 9] = ["lg", "ng", "cg", "ln", "n", "cn", "le", "ne", "ce"];
    pub const ALL: [Self; 9] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8)];
    pub const NEUTRAL: Self = Self(4);

    pub fn name(self) -> &'static str {
        Self::NAMES[self.0]
    }

    pub fn named(name: &str) -> Option<Self> {
        match fold(&name.replace('-', " ")).as_str() {
            "neutral" | "tn" => Some(Self::NEUTRAL),
            name => {
                Self::ALL.into_iter().find(|one| fold(one.name()) == name || Self::INITIALS[one.0] == name)
            }
        }
    }

    /// Those that every one of the classes allows.
    pub fn common_to(classes: &[&Class]) -> Vec<Self> {
        Self::ALL
            .into_iter()
            .filter(|one| classes.iter().all(|class| class.alignments.contains(one)))
            .collect()
    }
}

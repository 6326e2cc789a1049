//! The nine alignments.

use super::fold;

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

    pub fn is_evil(self) -> bool {
        self.name().ends_with("Evil")
    }

    pub fn named(name: &str) -> Option<Self> {
        match fold(&name.replace('-', " ")).as_str() {
            "neutral" | "tn" => Some(Self::NEUTRAL),
            name => {
                Self::ALL.into_iter().find(|one| fold(one.name()) == name || Self::INITIALS[one.0] == name)
            }
        }
    }
}

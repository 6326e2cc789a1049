//! The forms in which characters are printed.

mod block;
mod html;
mod summary;

pub use html::is_page;

use super::rules::character::Character;
use super::sheet;
use clap::ValueEnum;
use summary::Summary;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Sheet,
    #[value(alias = "statblock", alias = "stat-block")]
    Block,
    Json,
    Html,
}

impl Format {
    pub fn extension(self) -> &'static str {
        [".CHR", ".TXT", ".JSN", ".HTM"][self as usize]
    }

    /// The text before the first character.
    pub fn opening(self, title: &str) -> String {
        match self {
            Self::Sheet | Self::Block => String::new(),
            Self::Json => "[".into(),
            Self::Html => html::opening(title),
        }
    }

    pub fn entry(self, character: &Character, is_first: bool) -> String {
        let between = |mark| if is_first { "" } else { mark };
        match self {
            Self::Sheet => format!("{}{}", between("\n"), sheet::write(character)),
            Self::Block => format!("{}{}", between("\n"), block::write(&Summary::of(character))),
            Self::Json => format!("{}\n{}", between(","), Summary::of(character).json()),
            Self::Html => html::write(&Summary::of(character)),
        }
    }

    pub fn closing(self) -> &'static str {
        match self {
            Self::Sheet | Self::Block => "",
            Self::Json => "\n]\n",
            Self::Html => html::CLOSING,
        }
    }

    /// A whole document of one character.
    pub fn document(self, character: &Character) -> String {
        self.opening(&character.name) + &self.entry(character, true) + self.closing()
    }
}

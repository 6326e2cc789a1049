//! Which names the public may leave on a scoreboard.

/// A word this short occurs inside too many harmless names, so it is blocked only as a whole word.
const LONGEST_SHORT_WORD: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct NameRules {
    pub initials_only: bool,
    /// The blocked words, normalised.
    pub refused: Vec<String>,
}

/// The letters and digits of `text`, without case or accents, and with look-alikes such as `4` turned into letters.
fn normalise(text: &str) -> String {
    #[cfg(not(target_family = "wasm"))]
    let plain = text.chars().flat_map(|glyph| deunicode::deunicode_char(glyph).unwrap_or_default().chars());
    // A browser has no kiosk, and the table would be an eighth of its download.
    #[cfg(target_family = "wasm")]
    let plain = text.chars();
    let letter_for = |glyph: char| match glyph {
        '0' => 'o',
        '1' | '!' => 'i',
        '3' => 'e',
        '4' | '@' => 'a',
        '5' | '$' => 's',
        '7' => 't',
        _ => glyph.to_ascii_lowercase(),
    };
    plain.map(letter_for).filter(char::is_ascii_alphanumeric).collect()
}

impl NameRules {
    pub fn new<'a>(initials_only: bool, refused: impl Iterator<Item = &'a str>) -> Self {
        let mut rules = Self { initials_only, refused: Vec::new() };
        rules.refuse(refused);
        rules
    }

    pub fn refuse<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        self.refused.extend(words.map(normalise).filter(|word| !word.is_empty()));
    }

    pub fn refuses(&self, name: &str) -> bool {
        let whole = normalise(name);
        let words: Vec<String> = name.split(|glyph: char| !glyph.is_alphanumeric()).map(normalise).collect();
        self.refused.iter().any(|refused| match refused.len() {
            ..=LONGEST_SHORT_WORD => whole == *refused || words.contains(refused),
            _ => whole.contains(refused),
        })
    }

    /// How many words of a file in an unknown format are refused.
    pub fn count_refused(&self, bytes: &[u8]) -> usize {
        if self.refused.is_empty() {
            return 0;
        }
        let words = bytes.split(|byte| !byte.is_ascii_alphanumeric());
        // A word of only digits is a score, not a disguised name.
        let words = words.filter(|word| word.iter().any(u8::is_ascii_alphabetic));
        words.filter(|word| self.refuses(&String::from_utf8_lossy(word))).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_refused_in_any_disguise_but_a_short_one_only_alone() {
        let rules = NameRules::new(false, ["Toad", "rat", " "].into_iter());
        for name in ["toad", "T.O.A.D", "t04d", "Big Töads", "RAT", "r a t", "R@T", "King Rat!"] {
            assert!(rules.refuses(name), "{name}");
        }
        for name in ["Pirate", "Ratna", "Todd", ""] {
            assert!(!rules.refuses(name), "{name}");
        }
        assert_eq!(rules.count_refused(b"\x04Toad\0\x10\x27Pirate 7040 RAT\r\n"), 2);
    }
}

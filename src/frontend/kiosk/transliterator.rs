//! Converts a curator's text to the characters of code page 437.

use crate::cp437;
use std::collections::BTreeMap;

const TAB_STOP: usize = 8;
const NO_SUBSTITUTE: &str = "?";
/// macOS stores an accent as a combining character after its letter. Each row has an accent, the letters that code page
/// 437 has with it, and those accented letters.
const ACCENTS: [(char, &str, &str); 7] = [
    ('\u{300}', "aeiou", "àèìòù"),
    ('\u{301}', "aeiouE", "áéíóúÉ"),
    ('\u{302}', "aeiou", "âêîôû"),
    ('\u{303}', "nN", "ñÑ"),
    ('\u{308}', "aeiouyAOU", "äëïöüÿÄÖÜ"),
    ('\u{30A}', "aA", "åÅ"),
    ('\u{327}', "cC", "çÇ"),
];

/// Converts text, and records the characters that it had to replace.
#[derive(Default)]
pub struct Transliterator {
    substitutes: BTreeMap<char, &'static str>,
}

fn with_accent(letter: char, accent: char) -> Option<char> {
    let (_, plain, accented) = ACCENTS.iter().find(|(known, ..)| *known == accent)?;
    accented.chars().nth(plain.find(letter)?)
}

fn substitute(glyph: char) -> &'static str {
    match glyph {
        '€' => "EUR",
        '‚' | '‘' | '’' => "'",
        '„' | '“' | '”' => "\"",
        _ => deunicode::deunicode_char(glyph).unwrap_or(NO_SUBSTITUTE),
    }
}

impl Transliterator {
    /// Keeps the line ends. The glyphs of the control codes, such as arrows, are allowed.
    pub fn text(&mut self, text: &str) -> String {
        let lines: Vec<String> = text.lines().map(|line| self.convert(line, cp437::from_char)).collect();
        lines.join("\n")
    }

    pub fn line(&mut self, text: &str) -> String {
        self.text(text).replace('\n', " ")
    }

    /// For a banner or a terminal, which cannot show the glyphs of the control codes.
    pub fn printable_line(&mut self, text: &str) -> String {
        self.convert(&text.replace('\n', " "), cp437::printable)
    }

    fn convert(&mut self, line: &str, code_of: fn(char) -> Option<u8>) -> String {
        let mut shown = String::new();
        for mut glyph in line.chars() {
            if let Some(accented) = shown.chars().next_back().and_then(|letter| with_accent(letter, glyph)) {
                shown.pop();
                glyph = accented;
            }
            match glyph {
                '\t' => shown += &" ".repeat(TAB_STOP - shown.chars().count() % TAB_STOP),
                _ if glyph.is_control() => {}
                _ if code_of(glyph).is_some() => shown.push(glyph),
                _ => {
                    let plain = *self.substitutes.entry(glyph).or_insert_with(|| substitute(glyph));
                    shown.extend(plain.chars().filter(|glyph| !glyph.is_control()));
                }
            }
        }
        shown
    }

    /// A warning for the curator, if any character was replaced.
    pub fn note(&self) -> Option<String> {
        let pairs: Vec<String> =
            self.substitutes.iter().map(|(glyph, plain)| format!("{glyph} as {plain}")).collect();
        (!pairs.is_empty()).then(|| format!("the PC lacks some characters, and shows {}", pairs.join("  ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typographic_signs_and_foreign_letters_are_transliterated() {
        let mut transliterator = Transliterator::default();
        assert_eq!(transliterator.text("“Zoë’s” 1987–90… ↑\r\nŁódź\x1b"), "\"Zoë's\" 1987-90... ↑\nLódz");
        assert_eq!(transliterator.line("Zoe\u{308} Z\u{307}ak"), "Zoë Zak");
        assert!(transliterator.note().unwrap().contains("Ł as L"));
    }
}

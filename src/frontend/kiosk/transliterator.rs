//! Converts a curator's text to the characters of code page 437.

use crate::cp437;
use crate::text;
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const TAB_STOP: usize = 8;
/// The widest line that the FILE_ID.DIZ format allows.
const DESCRIPTION_WIDTH: usize = 45;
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

    /// A FILE_ID.DIZ as a caption, without the colour codes of ANSI and PCBoard.
    pub fn description(&mut self, bytes: &[u8]) -> String {
        static CODES: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("\x1b\\[[0-9;?=]*[A-Za-z]|@X[0-9A-F]{2}").expect("it is a constant"));
        let text = self.text(&CODES.replace_all(&text::decode(bytes), ""));
        let lines: Vec<&str> = text.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
        let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let indent = lines.iter().filter(|line| !line.is_empty()).map(|line| indent_of(line)).min();
        let lines: Vec<&str> =
            lines.iter().map(|line| line.get(indent.unwrap_or(0)..).unwrap_or("")).collect();
        if lines.iter().all(|line| line.chars().count() <= DESCRIPTION_WIDTH) {
            return lines.join("\n");
        }
        // The lines are too wide for the menu, so they are joined into paragraphs for it to wrap.
        let paragraphs: Vec<String> =
            lines.split(|line| line.is_empty()).map(|lines| lines.join(" ")).collect();
        paragraphs.join("\n")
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

    #[test]
    fn a_description_keeps_its_layout_unless_it_is_too_wide() {
        let boxed = b"\r\n  \x1b[1;33m\xDA\xC4\xBF@X0F\r\n   A\tB  \r\n\x1ASAUCE";
        assert_eq!(Transliterator::default().description(boxed), "┌─┐\n A    B");
        let wide = format!("{}\nends\n\nhere", "x".repeat(46));
        assert_eq!(
            Transliterator::default().description(wide.as_bytes()),
            format!("{} ends\nhere", "x".repeat(46))
        );
    }
}

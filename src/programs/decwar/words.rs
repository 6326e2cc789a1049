//! A typed line as commands and words.

/// Only this many characters of a word are kept.
const WORD_LENGTH: usize = 5;
pub const MOST_WORDS: usize = 14;

/// In upper case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word(String);

impl Word {
    pub fn new(typed: &str) -> Self {
        Self(typed.chars().take(WORD_LENGTH).map(|letter| letter.to_ascii_uppercase()).collect())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn number(&self) -> Option<i32> {
        self.0.parse().ok()
    }

    /// Whether this is `keyword` or an abbreviation of it.
    pub fn is(&self, keyword: &str) -> bool {
        keyword.get(..self.0.len()).is_some_and(|start| start.eq_ignore_ascii_case(&self.0))
    }

    /// Whether this is `keyword` unabbreviated, in the characters that are kept.
    pub fn spells(&self, keyword: &str) -> bool {
        *self == Self::new(keyword)
    }

    /// The value of the first keyword that this word abbreviates.
    pub fn among<T: Copy>(&self, keywords: &[(&str, T)]) -> Option<T> {
        keywords.iter().find(|(keyword, _)| self.is(keyword)).map(|&(_, value)| value)
    }

    /// The value of the keyword that this word abbreviates, if there is exactly one.
    pub fn only_among<T: Copy>(&self, keywords: &[(&str, T)]) -> Result<T, Mismatch> {
        let mut matches = keywords.iter().filter(|(keyword, _)| self.is(keyword));
        match (matches.next(), matches.next()) {
            (Some(&(_, value)), None) => Ok(value),
            (None, _) => Err(Mismatch::Unknown),
            _ => Err(Mismatch::Ambiguous),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Unknown,
    Ambiguous,
}

/// One command of a line, or one answer.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    pub words: Vec<Word>,
    /// As it was typed.
    text: String,
    /// What follows the line's first semicolon.
    pub comment: Option<String>,
    /// The line was repeated with ESC, not typed.
    pub is_repeat: bool,
}

fn is_separator(glyph: char) -> bool {
    matches!(glyph, ' ' | '\t' | ',')
}

impl Phrase {
    /// The phrases of a line, of which there is at least one.
    pub fn split(line: &str, is_repeat: bool) -> impl Iterator<Item = Self> {
        let (commands, comment) =
            line.split_once(';').map_or((line, None), |(before, after)| (before, Some(after)));
        commands.trim_end().trim_end_matches('/').split('/').map(move |text| Self {
            words: text.split(is_separator).filter(|word| !word.is_empty()).map(Word::new).collect(),
            text: text.into(),
            comment: comment.map(String::from),
            is_repeat,
        })
    }

    /// The text, uncut, after the first `count` words.
    pub fn text_after(&self, count: usize) -> &str {
        let skip_word = |text: &str| {
            text.trim_start_matches(is_separator).trim_start_matches(|glyph| !is_separator(glyph)).len()
        };
        let rest = (0..count).fold(self.text.as_str(), |text, _| &text[text.len() - skip_word(text)..]);
        rest.trim_matches(is_separator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_splits_at_slashes_up_to_its_comment() {
        let phrases: Vec<Phrase> = Phrase::split("phasersss c,b/m\tr +1 -0 ;and/or this", false).collect();
        let words = |phrase: &Phrase| phrase.words.iter().map(Word::text).collect::<Vec<_>>().join(" ");
        assert_eq!(phrases.iter().map(words).collect::<Vec<_>>(), ["PHASE C B", "M R +1 -0"]);
        assert_eq!(phrases[1].comment.as_deref(), Some("and/or this"));
        assert_eq!(phrases[1].words[2].number(), Some(1));
        assert_eq!(phrases[0].text_after(1), "c,b");
    }

    #[test]
    fn only_five_characters_count() {
        assert!(Word::new("shielxyz").is("SHIELDS"));
        assert!(!Word::new("moves").is("MOVE"));
    }
}

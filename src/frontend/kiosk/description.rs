//! Makes a caption of a FILE_ID.DIZ. Its lines are laid out by hand, so only those that are too wide are changed.

use super::transliterator::Transliterator;
use crate::text;
use regex_lite::Regex;
use std::sync::LazyLock;

/// The widest line that the format allows.
const WIDTH: usize = 45;
/// This many of one sign in a row are a rule or padding.
const SHORTEST_RUN: usize = 3;

fn width(line: &str) -> usize {
    line.chars().count()
}

/// Shortens the line's longest rules and gaps until it fits, which keeps the sides of a box in line.
fn squeezed(line: &str) -> Option<String> {
    let glyphs: Vec<char> = line.chars().collect();
    let mut runs: Vec<&[char]> = glyphs.chunk_by(|one, next| one == next && !one.is_alphanumeric()).collect();
    let mut longest_first: Vec<&mut &[char]> =
        runs.iter_mut().filter(|run| run.len() >= SHORTEST_RUN).collect();
    longest_first.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut excess = glyphs.len().saturating_sub(WIDTH);
    // Each pass takes one from every run that is as long as the longest.
    while excess > 0 {
        let longest = longest_first.first().map(|run| run.len()).filter(|&length| length > 1)?;
        for run in longest_first.iter_mut().take_while(|run| run.len() == longest).take(excess) {
            **run = &run[1..];
            excess -= 1;
        }
    }
    Some(runs.concat().into_iter().collect())
}

/// Whether the line goes on with a sentence, so that words may move to its start.
fn continues_a_sentence(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or_default();
    line.starts_with(char::is_lowercase) && !first_word.contains(':') && !line.contains("   ")
}

fn fitted(lines: &[&str]) -> Vec<String> {
    let (mut fitted, mut has_overflow) = (Vec::<String>::new(), false);
    for &line in lines {
        let line = match fitted.pop_if(|_| has_overflow && continues_a_sentence(line)) {
            Some(overflow) => format!("{overflow} {line}"),
            None => line.into(),
        };
        let pieces = if width(&line) <= WIDTH {
            vec![line]
        } else {
            squeezed(&line).map_or_else(|| text::wrap(&line, WIDTH), |line| vec![line])
        };
        has_overflow = pieces.len() > 1;
        fitted.extend(pieces);
    }
    fitted
}

/// Leaves out the colour codes of ANSI and PCBoard.
pub fn caption(bytes: &[u8], transliterator: &mut Transliterator) -> String {
    static CODES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;?=]*[A-Za-z]|@X[0-9A-F]{2}").expect("it is a constant"));
    let text = transliterator.text(&CODES.replace_all(&text::decode(bytes), ""));
    let lines: Vec<&str> = text.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let indent = lines.iter().filter(|line| !line.is_empty()).map(|line| indent_of(line)).min();
    let lines: Vec<&str> = lines.iter().map(|line| line.get(indent.unwrap_or(0)..).unwrap_or("")).collect();
    fitted(&lines).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(lines: &[&str]) -> Vec<String> {
        caption(lines.join("\r\n").as_bytes(), &mut Transliterator::default())
            .lines()
            .map(String::from)
            .collect()
    }

    #[test]
    fn colours_and_the_common_indent_are_dropped() {
        let boxed = b"\r\n  \x1b[1;33m\xDA\xC4\xBF@X0F\r\n   A\tB  \r\n\x1ASAUCE";
        assert_eq!(caption(boxed, &mut Transliterator::default()), "┌─┐\n A    B");
    }

    #[test]
    fn one_long_line_is_wrapped_and_the_others_keep_their_layout() {
        let rest = ["Year:   1991", "", "┌────────┐", "│  CAVES │", "└────────┘"];
        let long = "Caves of Ice v1.1, uploaded to the Night Owl board by its author";
        let wrapped = ["Caves of Ice v1.1, uploaded to the Night Owl", "board by its author"];
        assert_eq!(shown(&[&[long], &rest[..]].concat()), [&wrapped[..], &rest].concat());
        assert_eq!(shown(&[&rest[..], &[long]].concat()), [&rest[..], &wrapped].concat());
    }

    #[test]
    fn the_end_of_a_long_line_joins_the_rest_of_its_sentence() {
        let lines = ["Dig through forty levels of ice, and bring back", "the lamp.", "needs a mouse"];
        assert_eq!(shown(&lines), ["Dig through forty levels of ice, and bring", "back the lamp.", lines[2]]);
    }

    #[test]
    fn a_box_that_is_too_wide_is_narrowed() {
        let boxed = |inside: usize| {
            [
                format!("╔{:═<inside$}╗", ""),
                format!("║{:^inside$}║", "CAVES"),
                format!("║{:inside$}║", " v1.1"),
            ]
        };
        assert_eq!(shown(&boxed(75).each_ref().map(String::as_str)), boxed(43));
    }
}

//! Splits a script line into words, and quotes values as words.

use crate::cp437;
use crate::hardware::clock::{CLOCK_HZ, Time};

/// The limit on any duration or time in a script.
const MAX_TIME: Time = Time::from_secs(366 * 24 * 3_600);

/// Enough to poke a whole segment four times over.
const MAX_WORDS: usize = 1 << 18;

#[derive(Debug, PartialEq)]
pub enum Word {
    Bare(String),
    Quoted(String),
    Pattern(String),
}

impl Word {
    pub fn into_text(self) -> String {
        match self {
            Self::Bare(text) | Self::Quoted(text) | Self::Pattern(text) => text,
        }
    }
}

/// Whether the word after these can be a `/pattern/`. Elsewhere a slash begins a path or a switch.
fn takes_pattern(before: &[Word]) -> bool {
    match before {
        [Word::Bare(verb)] => ["wait", "wait-not", "expect", "expect-not", "mask"]
            .iter()
            .any(|known| verb.eq_ignore_ascii_case(known)),
        [Word::Bare(verb), _] => verb.eq_ignore_ascii_case("expect-file"),
        _ => false,
    }
}

/// Splits at spaces up to a comment.
pub fn split(line: &str) -> Result<Vec<Word>, String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let (word, after) = if let Some(body) = rest.strip_prefix('"') {
            let (inside, after) = closed_by('"', body).ok_or("the text has no closing quote")?;
            (Word::Quoted(unescape(inside)?), after)
        } else if let Some(body) = rest.strip_prefix('/').filter(|_| takes_pattern(&words)) {
            let (inside, after) = closed_by('/', body).ok_or("the pattern has no closing slash")?;
            (Word::Pattern(inside.into()), after)
        } else {
            let end = rest.find(|glyph: char| glyph.is_whitespace() || glyph == '#');
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            (Word::Bare(word.into()), after)
        };
        if words.len() == MAX_WORDS {
            return Err(format!("the line has more than {MAX_WORDS} words"));
        }
        words.push(word);
        rest = after.trim_start();
    }
    Ok(words)
}

fn closed_by(closer: char, text: &str) -> Option<(&str, &str)> {
    let mut glyphs = text.char_indices();
    while let Some((at, glyph)) = glyphs.next() {
        match glyph {
            '\\' => drop(glyphs.next()),
            _ if glyph == closer => return Some((&text[..at], &text[at + 1..])),
            _ => {}
        }
    }
    None
}

fn unescape(text: &str) -> Result<String, String> {
    let mut out = String::with_capacity(text.len());
    let mut glyphs = text.chars();
    while let Some(glyph) = glyphs.next() {
        out.push(match (glyph == '\\').then(|| glyphs.next()).flatten() {
            None => glyph,
            Some('r') => '\r',
            Some('n') => '\n',
            Some('t') => '\t',
            Some('b') => '\x08',
            Some('e') => '\x1b',
            Some(same @ ('\\' | '"')) => same,
            Some('x') => {
                let digits: String = glyphs.by_ref().take(2).collect();
                let byte = u8::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 2);
                cp437::stream_char(byte.ok_or("\\x needs two hexadecimal digits")?)
            }
            Some(other) => return Err(format!("\\{other} is not an escape; write \\\\ for a backslash")),
        });
    }
    Ok(out)
}

/// `text` as one word.
pub fn quote(text: &str) -> String {
    if !text.is_empty() && text.chars().all(|glyph| glyph.is_alphanumeric() || "-_.=:".contains(glyph)) {
        return text.into();
    }
    in_quotes(text)
}

pub fn in_quotes(text: &str) -> String {
    let mut word = String::from('"');
    for glyph in text.chars() {
        match glyph {
            '\r' => word += "\\r",
            '\n' => word += "\\n",
            '\\' | '"' => word.extend(['\\', glyph]),
            _ if glyph.is_ascii_control() => word += &format!("\\x{:02X}", glyph as u8),
            _ => word.push(glyph),
        }
    }
    word + "\""
}

/// Any bytes as one word, by way of CP437.
pub fn quote_bytes(bytes: &[u8]) -> String {
    quote(&cp437::decode_stream(bytes))
}

pub fn unquote_bytes(text: &str) -> Result<Vec<u8>, String> {
    text.chars()
        .map(|glyph| cp437::stream_byte(glyph).ok_or_else(|| format!("{glyph:?} is not in code page 437")))
        .collect()
}

/// A number, perhaps with decimals, and one of the units `us`, `ms`, `s`, `m`, `h`, `d` and `clk`.
pub fn parse_time(text: &str) -> Result<Time, String> {
    let parse = || {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
        let (clocks, per): (u64, u128) = match unit.to_lowercase().as_str() {
            "clk" => (1, 1),
            "us" => (CLOCK_HZ, 1_000_000),
            "ms" => (CLOCK_HZ, 1_000),
            "s" => (CLOCK_HZ, 1),
            "m" => (CLOCK_HZ * 60, 1),
            "h" => (CLOCK_HZ * 3_600, 1),
            "d" => (CLOCK_HZ * 86_400, 1),
            _ => return None,
        };
        let (whole, decimals) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
        let digits: u64 = format!("{whole}{decimals}").parse().ok()?;
        let scale = 10u128.checked_pow(decimals.len().try_into().ok()?)?.checked_mul(per)?;
        let total = (u128::from(digits) * u128::from(clocks)).div_ceil(scale);
        Some(Time::from_clocks(total.try_into().unwrap_or(u64::MAX)))
    };
    match parse() {
        Some(time) if time <= MAX_TIME => Ok(time),
        Some(_) => Err(format!("{text} is longer than the limit of 366 days")),
        None => Err(format!("expected a duration such as 20ms, 5s, 2m or 1h, not {text:?}")),
    }
}

/// The word that [`parse_time`] reads back as exactly `time`.
pub fn exact_time(time: Time) -> String {
    let micros = time.as_micros();
    if Time::from_micros(micros) != time {
        return format!("{}clk", time.clocks());
    }
    let seconds = format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000);
    format!("{}s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_quoting() {
        let bytes: Vec<u8> = (0..=255).collect();
        let word = split(&quote_bytes(&bytes)).unwrap().remove(0);
        assert_eq!(unquote_bytes(&word.into_text()).unwrap(), bytes);
    }

    #[test]
    fn every_time_survives_writing() {
        for time in
            [Time::ZERO, Time::from_clocks(7), Time::from_millis(10_000), Time::from_micros(1_234_560)]
        {
            assert_eq!(parse_time(&exact_time(time)), Ok(time));
        }
        assert_eq!(parse_time("1.5m"), Ok(Time::from_secs(90)));
    }

    #[test]
    fn a_hash_inside_quotes_or_a_pattern_is_no_comment() {
        assert_eq!(split(r#"type "a#\"" # note"#).unwrap()[1..], [Word::Quoted("a#\"".into())]);
        assert_eq!(split(r"wait /#\/ \d/ 5s").unwrap()[1], Word::Pattern(r"#\/ \d".into()));
    }
}

//! Seeded damage to files, and the length of random tests, for both the unit tests and the integration tests.
//!
//! The module that declares this one has `Random` in scope.

use super::Random;

/// What parsers care about: punctuation, line ends, and characters of more than one byte.
const MARKS: &str = "<>[](){}=\"\\/+-.,:;# \n\n\x1bé€";
const NUMBERS: [&str; 6] = ["0", "1", "99", "65536", "2147483647", "99999999999999999999"];
/// Counts and headers usually lie within this many bytes of the start.
const HEADER: usize = 48;
const LONGEST_RUN: usize = 40;

/// How many rounds a random test makes: all of them when optimised, as in CI, and otherwise a quarter.
pub const fn rounds(all: usize) -> usize {
    if cfg!(unoptimised) { all.div_ceil(4) } else { all }
}

/// `original` after a few random edits. Often there is only one, so that many files still load.
pub fn mutated(random: &mut Random, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..[1, 1, 1, 2, 3, 4][random.below(6)] {
        damage(random, &mut bytes);
    }
    bytes
}

/// The same for a parser that takes text. Bytes that are no longer UTF-8 become U+FFFD.
pub fn mutated_text(random: &mut Random, original: &str) -> String {
    String::from_utf8_lossy(&mutated(random, original.as_bytes())).into_owned()
}

fn damage(random: &mut Random, bytes: &mut Vec<u8>) {
    let reach = if random.below(4) == 0 { bytes.len().min(HEADER) } else { bytes.len() };
    let mut start = random.below(reach);
    let (removed, inserted) = match random.below(16) {
        0 => (bytes.len(), Vec::new()),
        1..=2 => (run_length(random), Vec::new()),
        // These two edits keep the length, so the records of a binary file stay aligned.
        3..=6 => (1, vec![random.below(256) as u8]),
        7..=8 => {
            // Changing a digit keeps the syntax valid, and so reaches the code behind the parser.
            start += bytes[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            (1, vec![b'0' + random.below(10) as u8])
        }
        9..=10 => (random.below(3), NUMBERS[random.below(NUMBERS.len())].into()),
        11..=13 => {
            let marks: Vec<char> = MARKS.chars().collect();
            let mark = marks[random.below(marks.len())].to_string();
            (random.below(3), mark.repeat(run_length(random)).into_bytes())
        }
        _ => {
            let copied = bytes.iter().skip(random.below(bytes.len())).take(random.below(LONGEST_RUN));
            (random.below(12), copied.copied().collect())
        }
    };
    let end = bytes.len().min(start + removed);
    bytes.splice(start..end, inserted);
}

fn run_length(random: &mut Random) -> usize {
    if random.below(3) == 0 { 1 + random.below(LONGEST_RUN) } else { 1 }
}

#[test]
fn damage_is_seeded_and_of_every_kind() {
    let original = "name = 12\n".repeat(20);
    let results = |seed| {
        let mut random = Random::new(seed);
        Vec::from_iter((0..200).map(|_| mutated_text(&mut random, &original)))
    };
    let damaged = results(1);
    assert_eq!(damaged, results(1));
    assert_ne!(damaged, results(2));
    assert!(damaged.iter().filter(|text| **text != original).count() > 180);
    assert!(damaged.iter().any(|text| text.len() < original.len() / 2));
    assert!(damaged.iter().any(|text| text.len() > original.len()));
    assert!(damaged.iter().any(|text| text.len() == original.len() && *text != original));

    let mut random = Random::new(3);
    assert!((0..20).any(|_| !mutated(&mut random, b"").is_empty()));
}

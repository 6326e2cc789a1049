//! Matching file names against patterns with `*` and `?`.

/// Splits a name at its last dot.
pub fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn stem(name: &str) -> &str {
    stem_and_extension(name).0
}

/// Matches stem and extension separately, as DOS does. So `*.*` matches any name, and `*` only one with no dot.
pub fn matches(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (stem_and_extension(pattern), stem_and_extension(name));
    matches_text(pattern.0, name.0) && matches_text(pattern.1, name.1)
}

/// Treats the dot as an ordinary character, so `*` matches any name. So does `*.*`.
pub fn matches_whole_name(pattern: &str, name: &str) -> bool {
    pattern == "*.*" || matches_text(pattern, name)
}

/// Ignores letter case.
fn matches_text(pattern: &str, text: &str) -> bool {
    let lower_case = |text: &str| Vec::from_iter(text.chars().flat_map(char::to_lowercase));
    matches_sequence(&lower_case(pattern), &lower_case(text))
}

/// `*` matches any run of characters. `?` matches one, or none at the end of the text.
pub(super) fn matches_sequence<T: PartialEq + From<u8>>(mut pattern: &[T], mut text: &[T]) -> bool {
    let (star, question_mark) = (T::from(b'*'), T::from(b'?'));
    // The pattern after the last `*`, and the text to try it on after a mismatch.
    let mut backtrack = None;
    while let [first, rest @ ..] = text {
        match pattern {
            [wanted, after @ ..] if *wanted == star => {
                backtrack = Some((after, rest));
                pattern = after;
            }
            [wanted, after @ ..] if *wanted == question_mark || wanted == first => {
                pattern = after;
                text = rest;
            }
            _ => {
                let Some((after_star, next_try)) = backtrack else { return false };
                backtrack = next_try.get(1..).map(|later| (after_star, later));
                pattern = after_star;
                text = next_try;
            }
        }
    }
    pattern.iter().all(|wanted| *wanted == star || *wanted == question_mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case has a pattern, and a 1 for each name that it matches.
    #[test]
    fn a_dot_separates_two_patterns_unless_the_whole_name_is_matched() {
        let names = ["HOF.ANS", "hof.dat", "HOFBACK", "a.b.ans"];
        for (pattern, by_parts, as_whole) in [
            ("*.*", [1, 1, 1, 1], [1, 1, 1, 1]),
            ("*", [0, 0, 1, 0], [1, 1, 1, 1]),
            ("*.ans", [1, 0, 0, 1], [1, 0, 0, 1]),
            ("*.", [0, 0, 1, 0], [0, 0, 0, 0]),
            ("H*", [0, 0, 1, 0], [1, 1, 1, 0]),
            ("*A?", [0, 0, 0, 0], [0, 1, 0, 0]),
            ("*f*k", [0, 0, 1, 0], [0, 0, 1, 0]),
            ("h?f??.*", [1, 1, 0, 0], [0, 0, 0, 0]),
            ("hof", [0, 0, 0, 0], [0, 0, 0, 0]),
        ] {
            assert_eq!(names.map(|name| u8::from(matches(pattern, name))), by_parts, "{pattern}");
            assert_eq!(names.map(|name| u8::from(matches_whole_name(pattern, name))), as_whole, "{pattern}");
        }
    }
}

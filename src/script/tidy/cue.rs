//! The words by which a script can tell that a screen has come.

const SHORTEST: usize = 3;
const LONGEST: usize = 40;

/// The runs of words on a screen, from the top. Frames and wide gaps part them. A clock or a score alone is none.
fn phrases(screen: &str) -> impl Iterator<Item = String> {
    let is_drawn = |glyph: char| !glyph.is_ascii() && !glyph.is_alphanumeric();
    let runs = screen.lines().flat_map(move |line| line.split(is_drawn)).flat_map(|run| run.split("  "));
    runs.map(|run| beginning(run.trim()))
        .filter(|phrase| phrase.chars().count() >= SHORTEST && phrase.contains(char::is_alphabetic))
}

/// As many whole words as are not too long.
fn beginning(run: &str) -> String {
    let Some((end, _)) = run.char_indices().nth(LONGEST) else { return run.into() };
    run[..end].rsplit_once(' ').map_or(&run[..end], |(words, _)| words).into()
}

/// A phrase of `coming` that was not on the screen `before` the last action.
///
/// Best is one that is not there `now` either, then one with no number in it, then the lowest, as screens
/// are mostly drawn from the top.
pub fn choose(before: &str, now: &str, coming: &str) -> Option<String> {
    let fresh = phrases(coming).filter(|phrase| !before.contains(phrase.as_str()));
    fresh.max_by_key(|phrase| {
        (!now.contains(phrase.as_str()), !phrase.contains(|glyph: char| glyph.is_ascii_digit()))
    })
}

//! Chooses the text that a script should `wait` for to detect a new screen.

const MIN_LENGTH: usize = 3;
const MAX_LENGTH: usize = 40;

/// The phrases on a screen, from the top, split at box characters and wide gaps. A phrase must have a letter.
fn phrases(screen: &str) -> impl Iterator<Item = String> {
    let is_drawn = |glyph: char| !glyph.is_ascii() && !glyph.is_alphanumeric();
    let runs = screen.lines().flat_map(move |line| line.split(is_drawn)).flat_map(|run| run.split("  "));
    runs.map(|run| truncate(run.trim()))
        .filter(|phrase| phrase.chars().count() >= MIN_LENGTH && phrase.contains(char::is_alphabetic))
}

/// Shortens a phrase to the maximum length, at a word boundary if possible.
fn truncate(run: &str) -> String {
    let Some((end, _)) = run.char_indices().nth(MAX_LENGTH) else { return run.into() };
    run[..end].rsplit_once(' ').map_or(&run[..end], |(words, _)| words).into()
}

/// A phrase of `next` that was not on the screen `before` the last action.
///
/// Prefers a phrase that is not on the screen `now` either, then one without digits, then the lowest, since
/// screens are mostly drawn from the top.
pub fn choose(before: &str, now: &str, next: &str) -> Option<String> {
    let fresh = phrases(next).filter(|phrase| !before.contains(phrase.as_str()));
    fresh.max_by_key(|phrase| {
        (!now.contains(phrase.as_str()), !phrase.contains(|glyph: char| glyph.is_ascii_digit()))
    })
}

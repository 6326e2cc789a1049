//! WINNERS.TOP: Global War's rankings at the moment that somebody reached the top.

use crate::Error;
use crate::text::decode;
use clap::ValueEnum;

/// The game's name for a place that no player has taken.
const NOBODY: &str = "NONE";

/// The lines that each player has: a score, a name, and in the longer layout a home board.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Layout {
    #[value(name = "2", aliases = ["two", "two-line"])]
    TwoLines = 2,
    #[value(name = "3", aliases = ["three", "three-line"])]
    ThreeLines = 3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    pub score: i64,
    pub name: String,
}

/// A line number, and what was expected on that line.
type LayoutError = (usize, &'static str);

/// The player with the highest score, and the first such on a tie.
pub fn best(path: &str, bytes: &[u8], layout: Option<Layout>) -> Result<Player, Error> {
    let text = decode(bytes);
    let numbered = (1..).zip(text.trim_end().lines().map(str::trim));
    let lines: Vec<_> = numbered.skip_while(|(_, line)| line.is_empty()).collect();
    let filled: Vec<_> = lines.iter().copied().filter(|(_, line)| !line.is_empty()).collect();
    let layouts = layout.map_or(vec![Layout::TwoLines, Layout::ThreeLines], |layout| vec![layout]);
    let mut furthest = (0, "");
    // A blank line can be an empty home board. If that reading fails, blank lines are ignored.
    for lines in [lines, filled] {
        let parses: Vec<_> = layouts.iter().map(|&layout| best_in(&lines, layout)).collect();
        match &parses[..] {
            [Ok(Some(two)), Ok(Some(three))] if two.name != three.name => {
                let choice = format!("--layout 2 for {:.40}, or --layout 3 for {:.40}", two.name, three.name);
                return Err(Error::new(format!("{path}: both layouts fit; say {choice}")));
            }
            [Ok(Some(best)), ..] | [_, Ok(Some(best))] => return Ok(best.clone()),
            [Ok(None), ..] | [_, Ok(None)] => return Err(Error::new(format!("{path}: it names no player"))),
            _ => furthest = parses.into_iter().filter_map(Result::err).fold(furthest, Ord::max),
        }
    }
    Err(Error::at(path, furthest.0, furthest.1))
}

fn best_in(lines: &[(usize, &str)], layout: Layout) -> Result<Option<Player>, LayoutError> {
    let mut best: Option<Player> = None;
    for entry in lines.chunks(layout as usize) {
        let (number, score) = entry[0];
        let score = score.parse().map_err(|_| (number, "expected a score, as a whole number"))?;
        let name = entry.get(1).map(|&(_, name)| name).filter(|name| !name.is_empty());
        let name = name.ok_or((number + 1, "expected a player's name"))?;
        if name != NOBODY && best.as_ref().is_none_or(|best| score > best.score) {
            best = Some(Player { score, name: name.into() });
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(text: &str, layout: Option<Layout>) -> String {
        best("W", text.as_bytes(), layout).map_or_else(|error| error.to_string(), |player| player.name)
    }

    #[test]
    fn the_highest_score_wins_and_the_first_on_a_tie() {
        for text in [
            "9\nLow\n81\nTop\n81\nLate\n",
            "9\r\nLow\r\nA BBS\r\n81\r\nTop\r\nB BBS\r\n81\r\nLate\r\nC BBS\r\n\x1a",
            "9\nLow\n\n81\nTop\n\n",
            "\n  -9 \nLow\n -2\n Top \n\n\n",
            "9\nLow\nA BBS\n\n+81\nTop\nB BBS\n",
            "99\nNONE\n1\nTop\n",
            "81\nTop",
        ] {
            assert_eq!(winner(text, None), "Top", "{text:?}");
        }
    }

    #[test]
    fn where_both_layouts_fit_the_option_decides() {
        let text = "10\nFirst\n99\n20\n30\nBoard\n";
        assert_eq!(winner(text, None), "W: both layouts fit; say --layout 2 for 20, or --layout 3 for 30");
        assert_eq!(winner(text, Some(Layout::TwoLines)), "20");
        assert_eq!(winner(text, Some(Layout::ThreeLines)), "30");
    }

    #[test]
    fn where_neither_fits_the_line_is_named() {
        assert_eq!(winner("1\nA\n2\nB\n3\nC\n4\n", None), "W:8: expected a player's name");
        assert_eq!(winner("1\nA\nX\n2\nB\nY\nlots\nC\nZ", None), "W:7: expected a score, as a whole number");
        assert_eq!(winner("1\nA\nX\n", Some(Layout::TwoLines)), "W:3: expected a score, as a whole number");
        assert_eq!(winner("\r\n\x1a", None), "W: it names no player");
    }
}

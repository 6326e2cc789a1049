//! Instruction mode.

use super::layout::{BACK, LEFT, MORE, PLAY, SCOREBOARD, TOP};
use super::{App, IDLE_SECONDS, Mode};
use crate::cp437;
use crate::pc::Key;

/// Twenty lines make a page. Lines that are not indented are headings.
const TEXT: &str = "
The aim
  Your snake (*****) never stops. Steer it onto the food: a digit.
  It grows by that digit, and you score the digit times the level.

  Be quick: the digit counts down, and at zero the food turns to rock (@).
  The game ends when the snake meets a rock, the wall or itself.

The keys
  LEFT    left arrow    4        A S G H I
  RIGHT   right arrow   6        D F J K P
  UP      up arrow      8 9 0    W E R Y U
  DOWN    down arrow    2 5      Z X C O and the space bar

Before a game
  L chooses a level, from 1 (slow) to 9 (fast, and worth more).
  T chooses how the food moves, and G who plays. Enter starts.

  The best 15 scores, and the best at each level, go on the scoreboard.


Targets
  Stationary   The food stays where it is.
  Bouncing     It goes back and forth between whatever is in its way.
  Wandering    It turns when it pleases.
  Dodging      It runs from you, but never faster than you can.

Games
  One-snake    The field is yours alone.
  Two-snake    The computer steers a rival (%%%%%), with twice the food.
  Two-player   A friend steers the rival.
  A snake that dies stays in the way of the one that lives.

Keys for two players (K, before the game, shares them out anew)
           Left player (*)    Right player (%)
  LEFT     A S G              4 H I and the left arrow
  RIGHT    D F J              6 K P and the right arrow
  UP       W E R Y            8 9 0 U and the up arrow
  DOWN     Z X C              2 5 O, the space bar and the down arrow
";

impl App {
    pub(super) async fn instructions(&mut self) -> Mode {
        let [first, second, rock, _] = self.theme.symbols.map(cp437::to_char);
        let in_own_symbols = |glyph| match glyph {
            '*' => first,
            '%' => second,
            '@' => rock,
            _ => glyph,
        };
        let text: String = TEXT.chars().map(in_own_symbols).collect();
        let lines: Vec<&str> = text.lines().collect();
        let pages: Vec<_> = lines.chunks(self.inner_rows()).collect();
        let mut page = 0;
        loop {
            let title = format!("Instructions, page {} of {}", page + 1, pages.len());
            let mut canvas = self.frame(&title, &[PLAY, SCOREBOARD, BACK, MORE]);
            for (row, line) in (TOP..).zip(pages[page]) {
                let attribute = if line.starts_with(' ') { self.theme.text } else { self.theme.heading };
                canvas.text(row, LEFT, line, attribute);
            }
            match self.key_at(&canvas, IDLE_SECONDS).await {
                Some(Key::Char(' ' | 'i' | 'I') | Key::PageDown | Key::Down | Key::Right) => {
                    page = (page + 1) % pages.len();
                }
                Some(Key::PageUp | Key::Up | Key::Left) => page = page.saturating_sub(1),
                key if let Some(mode) = Mode::after(key) => return mode,
                _ => {}
            }
        }
    }
}

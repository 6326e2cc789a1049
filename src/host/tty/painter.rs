//! Turns pictures into the escape sequences that update a terminal, for the changed cells only.

use crate::cp437;
use crate::dos::ansi::SWAP_RED_AND_BLUE;
use crate::hardware::mouse::Place;
use crate::hardware::video::{COLUMNS, Cell, Picture, ROWS};

#[derive(Clone, Copy, PartialEq)]
struct Pen {
    foreground: u8,
    background: u8,
    blinking: bool,
    underlined: bool,
}

impl Pen {
    fn of(picture: &Picture, attribute: u8) -> Self {
        let (foreground, background) = picture.colours(attribute);
        Self {
            foreground,
            background,
            blinking: picture.is_blinking(attribute),
            underlined: picture.is_underlined(attribute),
        }
    }

    fn sequence(self) -> String {
        let code = |base: u8, colour: u8| base + SWAP_RED_AND_BLUE[usize::from(colour & 7)] + colour / 8 * 60;
        let (blinking, underlined) =
            (if self.blinking { ";5" } else { "" }, if self.underlined { ";4" } else { "" });
        format!("\x1b[0;{};{}{blinking}{underlined}m", code(30, self.foreground), code(40, self.background))
    }
}

pub struct Painter {
    /// As much of the screen as the terminal has room for.
    columns: usize,
    rows: usize,
    /// Empty until the first picture.
    shown: Vec<Option<(u8, Pen)>>,
    cursor: Option<(usize, usize)>,
    /// The row of the screen that each line of the terminal shows.
    shown_rows: Vec<usize>,
}

impl Painter {
    /// A terminal that does not know its size says 0.
    pub fn new((columns, rows): (u16, u16)) -> Self {
        let fit = |size: u16, most: usize| if size == 0 { most } else { most.min(size.into()) };
        Self {
            columns: fit(columns, COLUMNS),
            rows: fit(rows, ROWS),
            shown: Vec::new(),
            cursor: None,
            shown_rows: Vec::new(),
        }
    }

    /// The screen's rows that are shown. A terminal of 24 lines loses a blank row if there is one.
    fn visible_rows(&self, picture: &Picture, cursor: Option<(usize, usize)>) -> Vec<usize> {
        let is_blank = |row: usize| picture.row(row).iter().all(|cell| matches!(cell.character, 0 | b' '));
        let mut rows: Vec<usize> = (0..ROWS).collect();
        while rows.len() > self.rows {
            let spare = rows.iter().rposition(|&row| is_blank(row) && cursor.is_none_or(|(at, _)| at != row));
            rows.remove(spare.filter(|_| cursor.is_none_or(|(at, _)| at + 1 < ROWS)).unwrap_or(0));
        }
        rows
    }

    /// The place on the picture that a cell of the terminal shows, or is nearest to.
    pub fn place(&self, column: usize, line: usize) -> Place {
        let row = self.shown_rows.get(line).copied().unwrap_or(ROWS);
        Place::of_cell(column, row, (COLUMNS, ROWS))
    }

    pub fn paint(&mut self, picture: &Picture) -> String {
        let mut out = String::new();
        if self.shown.is_empty() {
            self.shown = vec![None; self.columns * self.rows];
            out += "\x1b[0m\x1b[2J";
        }
        let rows = self.visible_rows(picture, picture.cursor());
        self.shown_rows.clone_from(&rows);
        let (mut pen_in_use, mut next_place) = (None, None);
        let cells = rows.iter().flat_map(|&row| picture.row(row).into_iter().take(self.columns));
        for (index, (shown, Cell { character, attribute })) in self.shown.iter_mut().zip(cells).enumerate() {
            let (y, x) = (index / self.columns, index % self.columns);
            let pen = Pen::of(picture, attribute);
            if shown.replace((character, pen)) == Some((character, pen)) {
                continue;
            }
            if next_place.replace((y, x + 1)) != Some((y, x)) {
                out += &format!("\x1b[{};{}H", y + 1, x + 1);
            }
            if pen_in_use.replace(pen) != Some(pen) {
                out += &pen.sequence();
            }
            out.push(cp437::to_char(character));
        }
        let cursor =
            picture.cursor().and_then(|(row, x)| Some((rows.iter().position(|&shown| shown == row)?, x)));
        if std::mem::replace(&mut self.cursor, cursor) == cursor && out.is_empty() {
            return out;
        }
        let placed = cursor.map(|(y, x)| format!("\x1b[{};{}H\x1b[?25h", y + 1, x + 1));
        format!("\x1b[?25l{out}{}", placed.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::video::Phase;
    use crate::{Config, Machine};

    #[test]
    fn only_a_changed_cell_is_sent_again() {
        let (machine, mut painter) = (Machine::new(&Config::default()), Painter::new((80, 25)));
        let mut paint = || machine.with_video(|video| painter.paint(&video.picture(Phase::LIT)));
        paint();
        assert_eq!(paint(), "");
        machine.pc().poke(0xB800, 2 * 85, 0xB1);
        machine.pc().poke(0xB800, 2 * 85 + 1, 0x1E);
        assert_eq!(paint(), "\x1b[?25l\x1b[2;6H\x1b[0;93;44m▒\x1b[1;1H\x1b[?25h");
    }
}

//! Turns pictures into the escape sequences that update a terminal, for the changed cells only.

use super::style::CellStyle;
use super::viewport::{Frame, Viewport};
use crate::cp437;
use crate::hardware::video::Picture;

/// A BBS terminal acts on control codes, so these characters replace their glyphs.
const CONTROL_SUBSTITUTES: &[u8; 32] = b" @@****\xF9\xDBo\xDB&&&&*><|!PS\xDC|^v><L-^v";
/// Unchanged cells are sent again where that is no longer than moving the cursor past them.
const LONGEST_RESENT_GAP: usize = 6;

pub struct Painter {
    /// For a BBS terminal: CP437, sixteen colours, and a scroll if the last cell is written.
    is_bbs: bool,
    pub(super) viewport: Viewport,
    /// The size of the last frame.
    size: (usize, usize),
    shown: Vec<Option<(u8, CellStyle)>>,
    cursor: Option<(usize, usize)>,
}

impl Painter {
    pub fn new(room: (u16, u16)) -> Self {
        Self { is_bbs: false, viewport: Viewport::new(room), size: (0, 0), shown: Vec::new(), cursor: None }
    }

    pub fn for_caller(room: (u16, u16), is_utf8: bool) -> Self {
        Self { is_bbs: !is_utf8, ..Self::new(room) }
    }

    fn glyph(&self, character: u8) -> char {
        match character {
            ..b' ' if self.is_bbs => cp437::to_char(CONTROL_SUBSTITUTES[usize::from(character)]),
            0x7F if self.is_bbs => '^',
            _ => cp437::to_char(character),
        }
    }

    fn paint_cells(&mut self, cells: &[(u8, CellStyle)], out: &mut String) {
        let (width, skips_last) = (self.size.0, self.is_bbs && self.size == self.viewport.room);
        let (mut current_style, mut next) = (None, None);
        for (index, &(character, style)) in
            cells.iter().enumerate().take(self.shown.len().saturating_sub(skips_last.into()))
        {
            if self.shown[index].replace((character, style)) == Some((character, style)) {
                continue;
            }
            let is_near =
                |&next: &usize| index - next <= LONGEST_RESENT_GAP.min(index % width) && next % width > 0;
            let is_in_style =
                |gap: &&[(u8, CellStyle)]| gap.iter().all(|&(_, style)| Some(style) == current_style);
            match next.replace(index + 1).filter(is_near).map(|next| &cells[next..index]).filter(is_in_style)
            {
                Some(gap) => out.extend(gap.iter().map(|&(character, _)| self.glyph(character))),
                None => *out += &format!("\x1b[{};{}H", index / width + 1, index % width + 1),
            }
            if current_style.replace(style) != Some(style) {
                *out += &if self.is_bbs { style.bbs_sequence() } else { style.sequence() };
            }
            out.push(self.glyph(character));
        }
    }

    pub fn paint(&mut self, picture: &Picture) -> String {
        let mut out = String::new();
        let Some(Frame { size, cells, cursor }) = self.viewport.frame(picture) else { return out };
        if std::mem::replace(&mut self.size, size) != size {
            self.shown = vec![None; size.0 * size.1];
            out += "\x1b[0m\x1b[2J";
        }
        self.paint_cells(&cells, &mut out);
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

    #[test]
    fn a_bbs_terminal_gets_no_control_code_no_bright_code_and_no_last_cell() {
        let (machine, mut painter) = (Machine::new(&Config::default()), Painter::for_caller((80, 25), false));
        let mut paint = || machine.with_video(|video| painter.paint(&video.picture(Phase::LIT)));
        paint();
        machine.pc().board().show(b"\x1b[2;1H\x1b[1;33;44mab\x1b[H");
        machine.pc().poke(0xB800, 2 * 81, 0x1B);
        machine.pc().poke(0xB800, 2 * 1_999, b'x');
        assert_eq!(paint(), "\x1b[?25l\x1b[2;1H\x1b[0;1;33;44ma<\x1b[1;1H\x1b[?25h");
    }

    #[test]
    fn graphics_are_half_blocks_with_their_text_as_characters() {
        let (machine, mut painter) = (Machine::new(&Config::default()), Painter::new((80, 25)));
        machine.pc().board().show(b"\x1b[=14h\x1b[2;1HScore");
        // The upper four lines of the first cell, in white.
        for line in 0..4 {
            machine.pc().poke(0xA000, 80 * line, 0xFF);
        }
        let painted = machine.with_video(|video| painter.paint(&video.picture(Phase::LIT)));
        assert!(
            painted.contains("\x1b[1;1H\x1b[0;38;5;231;48;5;16m▀") && painted.contains("Score"),
            "{painted:?}"
        );
    }
}

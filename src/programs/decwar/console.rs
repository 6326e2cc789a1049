//! The machine's console as a plain terminal: keys become bytes, bells sound one by one, and on the PC's own screen
//! PgUp opens the scroll-back.

use super::pager::{Pager, Response};
use crate::bios::{Position, TextScreen};
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::{Colour, Key, Pc};
use std::collections::VecDeque;

const REMEMBERED_ROWS: usize = 2_000;
/// At most this many bytes are written between two polls of the keyboard.
const BURST: usize = 16;
pub const BELL: u8 = 0x07;
const BELL_HZ: u32 = 896;
const BELL_LENGTH: Time = Time::from_millis(50);

type Row = [Cell; COLUMNS];

pub struct Console {
    pc: Pc,
    history: VecDeque<Row>,
    /// The open scroll-back, and the screen that it hides.
    scroll_back: Option<(Pager<Row>, Vec<Row>)>,
}

/// Reads the keys that are waiting, and returns the bytes of those that `intercept` does not use.
pub fn read_keys(pc: &Pc, mut intercept: impl FnMut(Key) -> bool) -> VecDeque<u8> {
    std::iter::from_fn(|| pc.poll_key()).filter(|&key| !intercept(key)).flat_map(bytes_of).collect()
}

fn bytes_of(key: Key) -> Vec<u8> {
    match key {
        Key::Char(glyph) => Vec::from_iter(cp437::printable(glyph)),
        Key::Ctrl(letter) => vec![letter as u8 & 0x1F],
        Key::Enter => vec![b'\r'],
        Key::Escape => vec![0x1B],
        Key::Backspace => vec![0x08],
        Key::Delete => vec![0x7F],
        Key::Tab => vec![b'\t'],
        Key::Up => b"\x1b[A".into(),
        Key::Down => b"\x1b[B".into(),
        Key::Right => b"\x1b[C".into(),
        Key::Left => b"\x1b[D".into(),
        _ => Vec::new(),
    }
}

/// How many of `bytes` are written at once: a run of text or a single control code, which scrolls one row at most.
pub fn burst_length(bytes: &[u8]) -> usize {
    bytes.iter().take(BURST).take_while(|byte| !byte.is_ascii_control()).count().max(1)
}

fn position(row: usize, column: usize) -> Position {
    Position { row: row as u8, column: column as u8 }
}

impl Console {
    pub fn new(pc: &Pc) -> Self {
        Self { pc: pc.clone(), history: VecDeque::new(), scroll_back: None }
    }

    /// All that has been typed since the last call.
    pub fn receive(&mut self) -> VecDeque<u8> {
        read_keys(&self.pc.clone(), |key| self.handle_scroll_key(key))
    }

    /// Whether the scroll-back is shown, during which output waits.
    pub fn is_held(&self) -> bool {
        self.scroll_back.is_some()
    }

    /// Writes the first few of `bytes`, and returns how many.
    pub async fn write_some(&mut self, bytes: &[u8]) -> usize {
        if !self.pc.has_screen() {
            self.pc.write(&bytes[..1]).await;
            return 1;
        }
        if bytes[0] == BELL {
            self.pc.beep(BELL_HZ, BELL_LENGTH);
            self.pc.sleep(BELL_LENGTH + BELL_LENGTH).await;
            return 1;
        }
        let length = burst_length(bytes);
        let before = self.pc.board().bios().active_cursor();
        let top_row = self.row(0);
        self.pc.write(&bytes[..length]).await;
        let column = usize::from(self.pc.board().bios().active_cursor().column);
        let has_wrapped =
            !bytes[0].is_ascii_control() && usize::from(before.column) + length == COLUMNS + column;
        if usize::from(before.row) == ROWS - 1 && (bytes[0] == b'\n' || has_wrapped) {
            if self.history.len() == REMEMBERED_ROWS {
                self.history.pop_front();
            }
            self.history.push_back(top_row);
        }
        length
    }

    fn row(&self, row: usize) -> Row {
        let mut board = self.pc.board();
        std::array::from_fn(|column| board.bios().screen().cell(position(row, column)))
    }

    fn draw(&self, rows: &[Row], shows_cursor: bool) {
        let mut board = self.pc.board();
        let mut bios = board.bios();
        for (row, cells) in rows.iter().enumerate() {
            for (column, &cell) in cells.iter().enumerate() {
                bios.screen().put(position(row, column), cell);
            }
        }
        bios.show_cursor(shows_cursor);
    }

    /// Returns whether the scroll-back used the key. Any other key closes it.
    fn handle_scroll_key(&mut self, key: Key) -> bool {
        if self.scroll_back.is_none() && key == Key::PageUp {
            let screen: Vec<Row> = (0..ROWS).map(|row| self.row(row)).collect();
            let rows = self.history.iter().chain(&screen).copied().collect();
            self.scroll_back = Some((Pager::scroll_back(rows, ROWS - 1, false), screen));
        }
        let Some((mut pager, screen)) = self.scroll_back.take() else { return false };
        let response = pager.press(key);
        if !matches!(response, Response::Stays) {
            self.draw(&screen, true);
            return matches!(response, Response::Closes);
        }
        let legend = cp437::encode(&format!(" {:COLUMNS$}", pager.legend()));
        let attribute = Colour::Black.on(Colour::LightGrey);
        let legend = std::array::from_fn(|column| Cell { character: legend[column], attribute });
        self.draw(&[pager.visible_rows(), &[legend]].concat(), false);
        self.scroll_back = Some((pager, screen));
        true
    }
}

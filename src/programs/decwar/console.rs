//! The machine's console as a plain terminal: keys become bytes, bells sound one by one, and on the
//! PC's own screen PgUp brings back what has scrolled away.

use crate::bios::{Position, TextScreen};
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::{Colour, Key, Pc};
use std::collections::VecDeque;

const REMEMBERED_ROWS: usize = 2_000;
/// So many bytes are written between looks at the keyboard.
const BURST: usize = 16;
pub const BELL: u8 = 0x07;
const BELL_HZ: u32 = 896;
const BELL_LENGTH: Time = Time::from_millis(50);
/// The bottom row of the scroll-back holds its legend.
const VIEW_ROWS: usize = ROWS - 1;

type Row = [Cell; COLUMNS];

/// The scroll-back while it is on show.
struct View {
    /// The screen that it hides.
    screen: Vec<Row>,
    /// The row at the top, counted from the oldest that is remembered.
    top: usize,
}

pub struct Console {
    pc: Pc,
    history: VecDeque<Row>,
    view: Option<View>,
}

pub fn bytes_of(key: Key) -> Vec<u8> {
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
        Self { pc: pc.clone(), history: VecDeque::new(), view: None }
    }

    /// All that has been typed since the last call.
    pub fn receive(&mut self) -> VecDeque<u8> {
        let mut typed = VecDeque::new();
        while let Some(key) = self.pc.poll_key() {
            if !self.browse(key) {
                typed.extend(bytes_of(key));
            }
        }
        typed
    }

    /// While the scroll-back is on show, output has to wait.
    pub fn is_held(&self) -> bool {
        self.view.is_some()
    }

    /// Writes the first few of `bytes`, and says how many.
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
            self.history.drain(..usize::from(self.history.len() == REMEMBERED_ROWS));
            self.history.push_back(top_row);
        }
        length
    }

    fn row(&self, row: usize) -> Row {
        let mut board = self.pc.board();
        std::array::from_fn(|column| board.bios().screen().cell(position(row, column)))
    }

    fn draw<'a>(&self, rows: impl Iterator<Item = &'a Row>) {
        let mut board = self.pc.board();
        let mut bios = board.bios();
        for (row, cells) in rows.enumerate() {
            cells
                .iter()
                .enumerate()
                .for_each(|(column, &cell)| bios.screen().put(position(row, column), cell));
        }
        bios.show_cursor(self.view.is_none());
    }

    /// Returns whether the key was meant for the scroll-back. Any other key puts it away.
    fn browse(&mut self, key: Key) -> bool {
        let (newest, is_open) = (self.history.len(), self.view.is_some());
        let top = self.view.as_ref().map_or(newest, |view| view.top);
        let (top, is_taken) = match key {
            Key::PageUp => (top.saturating_sub(VIEW_ROWS - 1), true),
            _ if !is_open => return false,
            Key::PageDown => (top + VIEW_ROWS - 1, true),
            Key::Up => (top.saturating_sub(1), true),
            Key::Down => (top + 1, true),
            Key::Home => (0, true),
            _ => (newest, matches!(key, Key::End | Key::Escape)),
        };
        let screen =
            self.view.take().map_or_else(|| (0..ROWS).map(|row| self.row(row)).collect(), |view| view.screen);
        if top >= newest {
            self.draw(screen.iter());
            return is_taken;
        }
        let legend =
            format!(" Scroll-back, {} lines up.  PgUp, PgDn and the arrows move; End returns.", newest - top);
        let legend = cp437::encode(&format!("{legend:COLUMNS$}"));
        let attribute = Colour::Black.on(Colour::LightGrey);
        let legend: Row = std::array::from_fn(|column| Cell { character: legend[column], attribute });
        self.view = Some(View { screen: screen.clone(), top });
        self.draw(self.history.iter().chain(&screen).skip(top).take(VIEW_ROWS).chain([&legend]));
        true
    }
}

//! A terminal's screen, and the operations on it.

use crate::bios::{Position, StandaloneScreen, TextScreen, Window};
use crate::hardware::video::{Adapter, COLUMNS, Cell, Video};

pub const LAST_COLUMN: u8 = COLUMNS as u8 - 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Nothing,
    Bell,
    Return,
    LineFeed,
    ReverseLineFeed,
    Tab,
    Up,
    Down,
    Left,
    Right,
    Home,
    Clear,
    EraseLine,
    EraseBelow,
    InsertLine,
    DeleteLine,
    Reverse(bool),
    Bright(bool),
    /// TeleVideo's attributes take up a cell.
    ReverseInCell(bool),
    Cursor(bool),
    /// The next two bytes give the position.
    Address,
}

/// What printing in the last column does.
#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    Stays,
    Wraps,
    /// The cursor stays until the next character, which goes on the next line.
    WrapsLate,
}

#[derive(Clone, Copy, Default)]
pub struct Rendition {
    pub bright: bool,
    pub underlined: bool,
    pub blinking: bool,
    pub reverse: bool,
}

/// The screen has a video adapter of its own, so that every front end can show it.
pub struct TerminalScreen {
    display: StandaloneScreen,
    pub last_row: u8,
    /// The first and last row that scroll.
    pub region: (u8, u8),
    pub margin: Margin,
    pub rendition: Rendition,
    pub bell_rang: bool,
    wrap_pending: bool,
}

impl TerminalScreen {
    pub fn new(adapter: Adapter, rows: u8, margin: Margin) -> Self {
        let display = StandaloneScreen::new(adapter);
        let (last_row, rendition) = (rows - 1, Rendition::default());
        Self {
            display,
            last_row,
            region: (0, last_row),
            margin,
            rendition,
            bell_rang: false,
            wrap_pending: false,
        }
    }

    pub fn video(&self) -> &Video {
        self.display.video_ref()
    }

    pub fn cursor(&self) -> Position {
        self.display.cursor()
    }

    pub fn move_to(&mut self, row: u8, column: u8) {
        self.wrap_pending = false;
        self.display.move_cursor(Position { row: row.min(self.last_row), column: column.min(LAST_COLUMN) });
    }

    fn attribute(&self) -> u8 {
        let Rendition { bright, underlined, blinking, reverse } = self.rendition;
        let foreground = if underlined && self.display.is_monochrome() { 0x01 } else { 0x07 };
        let colours = if reverse { 0x70 } else { foreground | u8::from(bright) << 3 };
        colours | u8::from(blinking) << 7
    }

    pub fn new_line(&mut self) {
        self.execute(Command::Return);
        self.execute(Command::LineFeed);
    }

    pub fn print(&mut self, character: u8) {
        if self.wrap_pending {
            self.new_line();
        }
        let cursor = self.cursor();
        self.display.put(cursor, Cell { character, attribute: self.attribute() });
        match self.margin {
            _ if cursor.column < LAST_COLUMN => self.execute(Command::Right),
            Margin::Stays => {}
            Margin::Wraps => self.new_line(),
            Margin::WrapsLate => self.wrap_pending = true,
        }
    }

    /// Blanks from one position to another in reading order, both included.
    pub fn erase(&mut self, from: (u8, u8), to: (u8, u8)) {
        let index = |(row, column): (u8, u8)| u16::from(row) * COLUMNS as u16 + u16::from(column);
        let (start, count) = (Position { row: from.0, column: from.1 }, index(to) + 1 - index(from));
        self.display.write_cells(start, b' ', Some(Cell::BLANK.attribute), count);
    }

    fn scroll(&mut self, (top, bottom): (u8, u8), lines: i16) {
        self.display.scroll(Window::rows(top, bottom), lines, Cell::BLANK.attribute);
    }

    pub fn execute(&mut self, command: Command) {
        let Position { row, column } = self.cursor();
        match command {
            Command::Nothing | Command::Address => {}
            Command::Bell => self.bell_rang = true,
            Command::Return => self.move_to(row, 0),
            Command::LineFeed if row == self.region.1 => self.scroll(self.region, 1),
            Command::ReverseLineFeed if row == self.region.0 => self.scroll(self.region, -1),
            Command::Down | Command::LineFeed => self.move_to(row + 1, column),
            Command::Up | Command::ReverseLineFeed => self.move_to(row.saturating_sub(1), column),
            Command::Left => self.move_to(row, column.saturating_sub(1)),
            Command::Right => self.move_to(row, column + 1),
            Command::Tab => self.move_to(row, (column | 7) + 1),
            Command::Home => self.move_to(0, 0),
            Command::Clear => {
                self.execute(Command::Home);
                self.execute(Command::EraseBelow);
            }
            Command::EraseLine => self.erase((row, column), (row, LAST_COLUMN)),
            Command::EraseBelow => self.erase((row, column), (self.last_row, LAST_COLUMN)),
            Command::InsertLine => self.scroll((row, self.last_row), -1),
            Command::DeleteLine => self.scroll((row, self.last_row), 1),
            Command::Reverse(on) => self.rendition.reverse = on,
            Command::Bright(on) => self.rendition.bright = on,
            Command::ReverseInCell(on) => {
                self.rendition.reverse = false;
                self.print(b' ');
                self.rendition.reverse = on;
            }
            Command::Cursor(visible) => self.display.show_cursor(visible),
        }
    }
}

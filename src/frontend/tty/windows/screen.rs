//! The console's output on Windows. Its cells have a PC's attributes, so no escape sequence is needed.
#![expect(unsafe_code, reason = "these are calls of Win32")]

use crate::cp437;
use crate::frontend::tty::style::CellStyle;
use crate::frontend::tty::viewport::{Frame, Viewport};
use crate::hardware::video::{Cell, Picture};
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{Command, terminal};
use std::fs::File;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::ptr::null;
use std::sync::OnceLock;
use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_READ, FILE_SHARE_WRITE};
use windows_sys::Win32::System::Console::*;
use windows_sys::core::BOOL;

/// An underline, as on a PC.
const CURSOR_PERCENT: u32 = 20;

/// The buffer that was active before ours. Standard output cannot restore it, since that may follow the active buffer.
static USERS_BUFFER: OnceLock<File> = OnceLock::new();

fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub fn restore_terminal() {
    // This restores the console mode from before mouse capture, which is raw mode.
    DisableMouseCapture.execute_winapi().ok();
    terminal::disable_raw_mode().ok();
    if let Some(buffer) = USERS_BUFFER.get() {
        // SAFETY: the handle is open for as long as the process runs.
        unsafe { SetConsoleActiveScreenBuffer(buffer.as_raw_handle()) };
    }
}

fn console_cell((character, style): (u8, CellStyle)) -> CHAR_INFO {
    let [foreground, background] = style.text_colours();
    let underline = if style.underlined { COMMON_LVB_UNDERSCORE } else { 0 };
    CHAR_INFO {
        Char: CHAR_INFO_0 { UnicodeChar: cp437::to_char(character) as u16 },
        Attributes: u16::from(background << 4 | foreground) | underline,
    }
}

/// The part of a buffer that the console's window shows.
#[derive(Clone, Copy, Default, PartialEq)]
struct View {
    left: i16,
    top: i16,
    columns: i16,
    rows: i16,
}

pub struct Screen {
    /// A buffer of our own, which leaves the user's lines as they were.
    buffer: OwnedHandle,
    view: View,
    viewport: Viewport,
    shown: Option<Frame>,
    reports_mouse: bool,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        USERS_BUFFER.set(File::options().read(true).write(true).open("CONOUT$")?).ok();
        let (access, sharing) = (GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE);
        // SAFETY: both pointers may be null, and nobody else owns the new handle.
        let buffer = unsafe {
            let handle = CreateConsoleScreenBuffer(access, sharing, null(), CONSOLE_TEXTMODE_BUFFER, null());
            HandleOrInvalid::from_raw_handle(handle)
        };
        let buffer = OwnedHandle::try_from(buffer).map_err(|_| io::Error::last_os_error())?;
        terminal::enable_raw_mode()?;
        // SAFETY: the handle is open.
        checked(unsafe { SetConsoleActiveScreenBuffer(buffer.as_raw_handle()) })?;
        let (view, viewport) = (View::default(), Viewport::new((0, 0)));
        Ok(Self { buffer, view, viewport, shown: None, reports_mouse: false })
    }

    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// The console takes each picture at once.
    pub fn is_behind(&self) -> bool {
        false
    }

    pub fn present(&mut self, picture: &Picture, needs_mouse: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.reports_mouse, needs_mouse), needs_mouse) {
            (false, true) => EnableMouseCapture.execute_winapi()?,
            (true, false) => DisableMouseCapture.execute_winapi()?,
            _ => {}
        }
        self.follow_window()?;
        let Some(mut frame) = self.viewport.frame(picture) else { return Ok(()) };
        // A console cannot blink by itself.
        if !picture.phase.text_lit {
            for (character, _) in frame.cells.iter_mut().filter(|(_, style)| style.blinking) {
                *character = b' ';
            }
        }
        if self.shown.as_ref() != Some(&frame) {
            self.write_cells(&frame)?;
            self.place_cursor(frame.cursor);
            self.shown = Some(frame);
        }
        Ok(())
    }

    fn follow_window(&mut self) -> io::Result<()> {
        let mut state = CONSOLE_SCREEN_BUFFER_INFO::default();
        // SAFETY: the handle is open, and the struct is initialised.
        checked(unsafe { GetConsoleScreenBufferInfo(self.buffer.as_raw_handle(), &mut state) })?;
        let SMALL_RECT { Left: left, Top: top, Right: right, Bottom: bottom } = state.srWindow;
        let view = View { left, top, columns: (right - left + 1).max(1), rows: (bottom - top + 1).max(1) };
        if view != self.view {
            self.view = view;
            self.viewport = Viewport::new((view.columns as u16, view.rows as u16));
            self.shown = None;
        }
        Ok(())
    }

    /// Writes the whole window, which is blank beside and below the picture.
    fn write_cells(&self, frame: &Frame) -> io::Result<()> {
        let View { left, top, columns, rows } = self.view;
        let blank = console_cell((b' ', CellStyle::standard(Cell::BLANK.attribute, 0)));
        let mut cells = vec![blank; columns as usize * rows as usize];
        for (line, row) in cells.chunks_mut(columns as usize).zip(frame.cells.chunks(frame.size.0.max(1))) {
            for (place, &cell) in line.iter_mut().zip(row) {
                *place = console_cell(cell);
            }
        }
        let size = COORD { X: columns, Y: rows };
        let mut area = SMALL_RECT { Left: left, Top: top, Right: left + columns - 1, Bottom: top + rows - 1 };
        // SAFETY: the handle is open, and `size` describes `cells`.
        checked(unsafe {
            WriteConsoleOutputW(
                self.buffer.as_raw_handle(),
                cells.as_ptr(),
                size,
                COORD::default(),
                &mut area,
            )
        })
    }

    /// This fails if the window has just shrunk. The next picture corrects the position.
    fn place_cursor(&self, cursor: Option<(usize, usize)>) {
        let shape = CONSOLE_CURSOR_INFO { dwSize: CURSOR_PERCENT, bVisible: cursor.is_some().into() };
        // SAFETY: the handle is open, and the struct is initialised.
        unsafe { SetConsoleCursorInfo(self.buffer.as_raw_handle(), &shape) };
        if let Some((line, column)) = cursor {
            let place = COORD { X: self.view.left + column as i16, Y: self.view.top + line as i16 };
            // SAFETY: the handle is open.
            unsafe { SetConsoleCursorPosition(self.buffer.as_raw_handle(), place) };
        }
    }
}

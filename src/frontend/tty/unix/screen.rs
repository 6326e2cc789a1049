//! The terminal's output on Unix: escape sequences, written by a separate thread.

use crate::frontend::tty::viewport::Viewport;
use crate::frontend::tty::{IS_RAW, Painter};
use crate::hardware::video::Picture;
use crossterm::terminal;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender, TrySendError};

/// The alternate screen, no wrapping at the margin, and pastes marked as such.
const ENTER: &str = "\x1b[?1049h\x1b[?7l\x1b[?2004h";
const LEAVE: &str = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Turns on SGR reports of clicks, drags and all movement. A terminal uses the last mode that it supports.
const REPORTS_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h";
const REPORTS_OFF: &str = "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l";

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

fn is_raw() -> bool {
    IS_RAW.load(Ordering::SeqCst)
}

pub fn restore_terminal() {
    terminal::disable_raw_mode().ok();
    send(&[REPORTS_OFF, LEAVE].concat()).ok();
}

/// Starts the thread that writes to the terminal, so that a slow one holds up only the picture.
fn start_writer() -> SyncSender<String> {
    let (sender, updates) = mpsc::sync_channel::<String>(1);
    std::thread::spawn(move || {
        for update in updates {
            // Holding the lock ensures that nothing is written after the bytes that restore the terminal.
            let _output = io::stdout().lock();
            if !is_raw() || send(&update).is_err() {
                break;
            }
        }
    });
    sender
}

pub struct Screen {
    painter: Painter,
    writer: SyncSender<String>,
    /// An update that did not fit in the writer's queue. No other is painted until it has been sent.
    unsent: Option<String>,
    reports_mouse: bool,
    was_resized: Arc<AtomicBool>,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        let was_resized = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(libc::SIGWINCH, was_resized.clone())?;
        let painter = Painter::new(terminal::size()?);
        terminal::enable_raw_mode()?;
        send(ENTER)?;
        Ok(Self { painter, writer: start_writer(), unsent: None, reports_mouse: false, was_resized })
    }

    pub fn viewport(&self) -> &Viewport {
        &self.painter.viewport
    }

    /// Whether an update is still waiting to be sent.
    pub fn is_behind(&self) -> bool {
        self.unsent.is_some()
    }

    pub fn present(&mut self, picture: &Picture, needs_mouse: bool) -> io::Result<()> {
        if let Some(update) = self.unsent.take() {
            self.offer(update)?;
        }
        if self.is_behind() {
            return Ok(());
        }
        if self.was_resized.swap(false, Ordering::Relaxed) {
            self.painter = Painter::new(terminal::size()?);
        }
        let switch = match (std::mem::replace(&mut self.reports_mouse, needs_mouse), needs_mouse) {
            (false, true) => REPORTS_ON,
            (true, false) => REPORTS_OFF,
            _ => "",
        };
        let update = switch.to_owned() + &self.painter.paint(picture);
        self.offer(update)
    }

    fn offer(&mut self, update: String) -> io::Result<()> {
        if update.is_empty() {
            return Ok(());
        }
        match self.writer.try_send(update) {
            Ok(()) => {}
            Err(TrySendError::Full(update)) => self.unsent = Some(update),
            // A panic has restored the terminal, and the run is about to report it.
            Err(TrySendError::Disconnected(_)) if !is_raw() => {}
            Err(TrySendError::Disconnected(_)) => return Err(io::Error::other("it takes no more output")),
        }
        Ok(())
    }
}

//! `run --tty`: the machine in the host's terminal.

mod decoder;
mod half_blocks;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod keyboard;
mod keys;
mod mouse;
mod painter;
pub mod pen;

pub use decoder::Decoder;
pub use keys::events as key_events;
pub use painter::Painter;

use super::live::mouse::MouseUse;
use super::live::{Descriptor, Event, Frontend};
use super::shutdown::Duty;
use crate::Error;
use crate::hardware::video::Picture;
use crossterm::{event, terminal};
use keyboard::Keyboard;
use mouse::Mouse;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender, TrySendError};

/// The alternate screen, no wrapping at the margin, and pastes marked as such.
const ENTER: &str = "\x1b[?1049h\x1b[?7l\x1b[?2004h";
const LEAVE: &str = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// Gives the terminal back, once, from whichever thread gets there first.
fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        terminal::disable_raw_mode().ok();
        send(&[mouse::REPORTS_OFF, LEAVE].concat()).ok();
    }
}

/// Starts the thread that writes to the terminal, so that a slow one holds up only the picture.
fn start_writer() -> SyncSender<String> {
    let (sender, updates) = mpsc::sync_channel::<String>(1);
    std::thread::spawn(move || {
        for update in updates {
            // With the lock held, nothing can follow the bytes that give the terminal back.
            let _output = io::stdout().lock();
            if !IS_TAKEN.load(Ordering::SeqCst) || send(&update).is_err() {
                break;
            }
        }
    });
    sender
}

fn failure(cause: io::Error) -> Error {
    Error::file("the terminal", &cause)
}

pub struct Tty {
    painter: Painter,
    keyboard: Keyboard,
    mouse: Mouse,
    writer: SyncSender<String>,
    /// An update that the writer had no room for. No other is painted until it has gone.
    unsent: Option<String>,
    _restorer: Duty,
}

impl Tty {
    pub fn open() -> Result<Self, Error> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Error::usage(
                "--tty needs a terminal; from a script use `b800 headless` or `b800 exec`",
            ));
        }
        // A panic's message would be lost on the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        let tty = Self {
            painter: Painter::new(terminal::size().map_err(failure)?),
            keyboard: Keyboard::open().map_err(failure)?,
            mouse: Mouse::default(),
            writer: start_writer(),
            unsent: None,
            _restorer: Duty::new(restore)?,
        };
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().and_then(|()| send(ENTER)).map_err(failure)?;
        Ok(tty)
    }

    fn offer(&mut self, update: String) -> Result<(), Error> {
        if update.is_empty() {
            return Ok(());
        }
        match self.writer.try_send(update) {
            Ok(()) => {}
            Err(TrySendError::Full(update)) => self.unsent = Some(update),
            // A panic has given the terminal back, and the run is about to report it.
            Err(TrySendError::Disconnected(_)) if !IS_TAKEN.load(Ordering::SeqCst) => {}
            Err(TrySendError::Disconnected(_)) => {
                return Err(Error::new("the terminal takes no more output"));
            }
        }
        Ok(())
    }
}

impl Frontend for Tty {
    fn events(&mut self) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        for event in self.keyboard.take_events().map_err(failure)? {
            match event {
                event::Event::Resize(columns, rows) => self.painter = Painter::new((columns, rows)),
                event::Event::Mouse(event) => events.extend(self.mouse.events(event, &self.painter)),
                other => events.extend(keys::events(other)),
            }
        }
        Ok(events)
    }

    fn present(&mut self, picture: &Picture) -> Result<(), Error> {
        if let Some(update) = self.unsent.take() {
            self.offer(update)?;
        }
        if self.unsent.is_none() {
            let update = self.mouse.switch().to_owned() + &self.painter.paint(picture);
            self.offer(update)?;
        }
        Ok(())
    }

    fn descriptors(&self) -> Option<Vec<Descriptor>> {
        Some(if self.unsent.is_some() { Vec::new() } else { self.keyboard.descriptors() })
    }

    fn note_mouse_use(&mut self, usage: MouseUse) {
        self.mouse.is_wanted = usage != MouseUse::Nothing;
        #[cfg(windows)]
        self.keyboard.want_mouse(self.mouse.is_wanted);
    }

    fn shares_terminal(&self) -> bool {
        true
    }
}

//! `run --tty`: the machine in the host's terminal.

mod keys;
mod painter;

use super::live::{Descriptor, Event, Frontend};
use super::shutdown::Duty;
use crate::Error;
use crate::hardware::video::Picture;
use crossterm::{event, terminal};
use painter::Painter;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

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
        send(LEAVE).ok();
    }
}

fn failure(cause: io::Error) -> Error {
    Error::file("the terminal", &cause)
}

pub struct Tty {
    painter: Painter,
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
            _restorer: Duty::new(restore)?,
        };
        IS_TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().and_then(|()| send(ENTER)).map_err(failure)?;
        Ok(tty)
    }
}

impl Frontend for Tty {
    fn events(&mut self) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        while event::poll(Duration::ZERO).map_err(failure)? {
            match event::read().map_err(failure)? {
                event::Event::Key(key) => events.extend(keys::events(key)),
                event::Event::Paste(text) => events.push(Event::Paste(text)),
                event::Event::Resize(columns, rows) => self.painter = Painter::new((columns, rows)),
                _ => {}
            }
        }
        Ok(events)
    }

    fn present(&mut self, picture: &Picture) -> Result<(), Error> {
        if IS_TAKEN.load(Ordering::SeqCst) {
            send(&self.painter.paint(picture)).map_err(failure)
        } else {
            Ok(())
        }
    }

    fn descriptors(&self) -> Option<Vec<Descriptor>> {
        let standard_input = 0;
        Some(vec![standard_input])
    }

    fn shares_terminal(&self) -> bool {
        true
    }
}

//! `run --tty`: the machine in the host's terminal.

mod half_blocks;
mod input;
mod keys;
mod mouse;
mod painter;
pub mod style;
#[cfg(unix)]
mod unix;
mod viewport;
#[cfg(windows)]
mod windows;

pub use input::InputReader;
pub use keys::events as key_events;
pub use painter::Painter;

#[cfg(unix)]
use unix::{Keyboard, Screen, restore_terminal};
#[cfg(windows)]
use windows::{Keyboard, Screen, restore_terminal};

use super::live::mouse::MouseUse;
use super::live::{Descriptor, Event, UserInterface};
use crate::Error;
use crate::hardware::video::Picture;
use crate::os::shutdown::ExitGuard;
use crossterm::event;
use mouse::Mouse;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_RAW: AtomicBool = AtomicBool::new(false);

/// Restores the terminal once, from whichever thread calls this first.
fn restore() {
    if IS_RAW.swap(false, Ordering::SeqCst) {
        restore_terminal();
    }
}

fn failure(cause: io::Error) -> Error {
    Error::file("the terminal", &cause)
}

pub struct Tty {
    /// Declared first, so that it restores the terminal before the screen is dropped.
    _restorer: ExitGuard,
    screen: Screen,
    keyboard: Keyboard,
    mouse: Mouse,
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
        let (keyboard, restorer) = (Keyboard::open().map_err(failure)?, ExitGuard::new(restore)?);
        IS_RAW.store(true, Ordering::SeqCst);
        let screen = Screen::take().map_err(failure)?;
        Ok(Self { _restorer: restorer, screen, keyboard, mouse: Mouse::default() })
    }
}

impl UserInterface for Tty {
    fn events(&mut self) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        for event in self.keyboard.take_events().map_err(failure)? {
            events.extend(match event {
                event::Event::Mouse(event) => self.mouse.events(event, self.screen.viewport()),
                other => keys::events(other),
            });
        }
        Ok(events)
    }

    fn present(&mut self, picture: &Picture) -> Result<(), Error> {
        self.screen.present(picture, self.mouse.needs_reports()).map_err(failure)
    }

    fn descriptors(&self) -> Option<Vec<Descriptor>> {
        Some(if self.screen.is_behind() { Vec::new() } else { self.keyboard.descriptors() })
    }

    fn note_mouse_use(&mut self, usage: MouseUse) {
        self.mouse.is_wanted = usage != MouseUse::Nothing;
    }

    fn shares_terminal(&self) -> bool {
        true
    }
}

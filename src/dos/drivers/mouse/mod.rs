//! The mouse driver, INT 33h, as version 7 of Microsoft's. Authority: Ralf Brown's interrupt list.

mod calls;
mod events;
mod information;
mod motion;
mod pointer;
mod rom;
mod screen;
mod settings;
mod state_buffer;

pub use rom::{EVENT_SERVICE, VECTOR, install};

use crate::bios::Registers;
use crate::hardware::Bus;
use events::{Counters, Event};
use motion::{MotionUse, Remainder};
use screen::{Pair, VirtualScreen};
use serde::{Deserialize, Serialize};
use settings::{Settings, Span};
use std::collections::VecDeque;

/// More than the deepest nesting of programs.
const MAX_USERS: usize = 64;
/// An unused word of the BIOS data area. Many programs hide and show the pointer in each pass of their idle
/// loop. Keeping the hide count in memory lets idle detection see that a pass has changed nothing.
const TIMES_HIDDEN: u32 = 0x4AC;

#[derive(Clone, Serialize, Deserialize)]
pub struct MouseDriver {
    screen: VirtualScreen,
    settings: Settings,
    counters: Counters,
    /// Events that have not been passed to a handler yet.
    events: VecDeque<Event>,
    /// The programs that have called the driver and not ended, the latest last.
    users: Vec<User>,
    /// Set while the mouse is captured, so that a click does not move the pointer to where the host's is.
    #[serde(default)]
    remainder: Option<Remainder>,
    #[serde(skip)]
    motion_use: MotionUse,
}

#[derive(Clone, Serialize, Deserialize)]
struct User {
    psp: u16,
    /// The driver's state before the program's first call.
    screen: VirtualScreen,
    settings: Settings,
}

impl Default for MouseDriver {
    fn default() -> Self {
        let screen = VirtualScreen::text(80, 24);
        let settings = Settings::new(&screen);
        Self {
            screen,
            settings,
            counters: Counters::default(),
            events: VecDeque::new(),
            users: Vec::new(),
            remainder: None,
            motion_use: MotionUse::default(),
        }
    }
}

impl MouseDriver {
    pub fn is_valid(&self) -> bool {
        let mut screens = self.users.iter().map(|user| user.screen).chain([self.screen]);
        screens.all(|screen| {
            screen.step.iter().all(|&step| step > 0) && screen.size.iter().all(|&size| size > 0)
        })
    }

    /// Whether a program has the mouse.
    pub fn is_in_use(&self) -> bool {
        !self.users.is_empty() && self.settings.is_enabled
    }

    /// Returns whether the call has changed the driver.
    pub fn call(&mut self, registers: &mut Registers, psp: u16, bus: &mut Bus) -> bool {
        let (before, was_hidden) = (self.snapshot(), self.settings.times_hidden > 0);
        if self.users.len() < MAX_USERS && self.users.iter().all(|user| user.psp != psp) {
            self.users.push(User { psp, screen: self.screen, settings: self.settings });
        }
        self.update_screen(bus);
        self.dispatch(registers, bus);
        bus.poke_word(TIMES_HIDDEN, self.settings.times_hidden);
        let has_changed = before != self.snapshot();
        if has_changed || (was_hidden && self.settings.times_hidden == 0) {
            self.draw(bus);
        }
        has_changed
    }

    /// The driver's state that a call can change and that is not mirrored in memory.
    fn snapshot(&self) -> (VirtualScreen, Settings, Counters, usize) {
        (self.screen, Settings { times_hidden: 0, ..self.settings }, self.counters, self.users.len())
    }

    /// Removes the handlers and the pointer of a program that has ended.
    pub fn release(&mut self, psp: u16, bus: &mut Bus) {
        let Some(index) = self.users.iter().position(|user| user.psp == psp) else { return };
        let User { screen, settings, .. } = self.users[index];
        self.users.truncate(index);
        self.screen = screen;
        self.settings = settings;
        self.counters = Counters::default();
        self.motion_use = MotionUse::default();
        self.events.clear();
        self.update_screen(bus);
        self.draw(bus);
    }

    /// Called after each call to the video BIOS. Setting a mode hides the pointer and resets its range.
    pub fn note_video_call(&mut self, has_set_mode: bool, bus: &mut Bus) {
        if self.users.is_empty() {
            return;
        }
        let before = (self.screen, self.settings);
        self.update_screen(bus);
        if has_set_mode {
            let Settings { position, range, times_hidden, was_ever_shown, exclusion, page, .. } =
                Settings::new(&self.screen);
            self.settings =
                Settings { position, range, times_hidden, was_ever_shown, exclusion, page, ..self.settings };
        }
        if before != (self.screen, self.settings) {
            bus.devices.note_side_effect();
        }
        if has_set_mode || self.settings.times_hidden == 0 {
            self.draw(bus);
        }
    }

    /// A range that covered the whole screen still does after a font change adds rows.
    fn update_screen(&mut self, bus: &Bus) {
        let before = std::mem::replace(&mut self.screen, VirtualScreen::of(bus));
        if before != self.screen && self.settings.range == Span::all_of(&before) {
            self.settings.range = Span::all_of(&self.screen);
            self.settings.move_to(self.settings.position);
        }
    }

    /// The position as reported to programs.
    fn position(&self) -> Pair {
        self.screen.rounded(self.settings.position)
    }
}

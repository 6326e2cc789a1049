//! The window.

#[cfg(target_os = "macos")]
mod macos;
mod mouse;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

#[cfg(target_os = "macos")]
pub use macos::{Platform, Server, chord_probe};
#[cfg(windows)]
pub use windows::{Platform, Server, chord_probe};
#[cfg(all(unix, not(target_os = "macos")))]
pub use x11::{Platform, Server, chord_probe};

use super::live::mouse::MouseUse;
use super::live::{Descriptor, Event, UserInterface};
use crate::Error;
use crate::hardware::game_port::Pad;
use crate::hardware::video::Picture;
use crate::machine::Input;
use crate::machine::host_keys::KeyTranslator;
#[cfg(feature = "gamepad")]
use crate::os::gamepads::Gamepads;
use crate::render::{Area, Inset, Renderer};
use mouse::{Mouse, PointerEvent};
use std::path::PathBuf;
use std::time::{Duration, Instant};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// It has an alpha channel, since Wine swaps red and blue in an icon without one.
#[cfg(not(target_os = "macos"))]
const ICON_PNG: &[u8] = include_bytes!("../../../packaging/b800.png");
const INITIAL_SIZE: (usize, usize) = (960, 720);
const MAPPING_TIMEOUT: Duration = Duration::from_secs(3);
const LOCK_DOWN_INTERVAL: Duration = Duration::from_secs(1);

/// The window's events since the last poll.
#[derive(Default)]
pub struct WindowEvents {
    exposed: bool,
    lost_focus: bool,
    gone: bool,
    /// The fullscreen state, if the window manager has reported one.
    fullscreen: Option<bool>,
    pointer_events: Vec<PointerEvent>,
    dropped: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub fullscreen: bool,
    pub crt: bool,
    /// The keyboard is grabbed, and the window cannot be closed.
    pub locked: bool,
}

pub struct Window {
    /// Declared before `window`, so that it is dropped first.
    platform: Platform,
    window: minifb::Window,
    style: Style,
    keys: KeyTranslator,
    mouse: Mouse,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    /// The gamepad as it was last reported.
    pad: Option<Pad>,
    title: String,
    shows_pointer: bool,
    /// Where in the window the picture lies.
    picture_area: Area,
    was_active: bool,
    next_lock_down: Instant,
    renderer: Renderer,
}

fn no_window(cause: impl std::fmt::Display) -> Error {
    let cause = match std::env::var("DISPLAY").unwrap_or_default() {
        _ if cfg!(any(windows, target_os = "macos")) => cause.to_string(),
        display if display.is_empty() && std::env::var_os("WAYLAND_DISPLAY").is_some() => {
            "under Wayland it needs XWayland (DISPLAY is not set)".into()
        }
        display if display.is_empty() => "there is no display (DISPLAY is not set)".into(),
        display => format!("display {display}: {cause}"),
    };
    Error::new(format!(
        "cannot open a window: {cause}\n  `b800 run --tty` shows the machine in this terminal\n  `b800 headless` runs it from a script"
    ))
}

fn key_event(input: Input) -> Option<Event> {
    match input {
        Input::Press(stroke) => Some(Event::Press(stroke)),
        Input::Release(stroke) => Some(Event::Release(stroke)),
        _ => None,
    }
}

impl Window {
    pub fn open(title: &str, style: Style) -> Result<Self, Error> {
        let server = Server::connect().map_err(no_window)?;
        // A window manager makes only a resizable window fullscreen.
        let options = minifb::WindowOptions {
            resize: true,
            scale_mode: minifb::ScaleMode::UpperLeft,
            ..Default::default()
        };
        let mut window = minifb::Window::new(title, INITIAL_SIZE.0, INITIAL_SIZE.1, options).map_err(
            |error| match error {
                minifb::Error::WindowCreate(cause) => no_window(cause),
                other => no_window(other),
            },
        )?;
        window.set_target_fps(0);
        let platform = Platform::of(&mut window, server).map_err(no_window)?;
        // This must come before any message is dispatched: on Windows, a close request would destroy the window.
        if style.locked {
            platform.lock_down();
        }
        window.update();
        let opened = Instant::now();
        while !platform.is_viewable() && opened.elapsed() < MAPPING_TIMEOUT {
            std::thread::sleep(Duration::from_millis(5));
        }
        platform.take_focus().ok();
        let mut window = Self {
            platform,
            window,
            style: Style { fullscreen: false, ..style },
            keys: KeyTranslator::new(cfg!(target_os = "macos")),
            mouse: Mouse::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::open(),
            pad: None,
            title: title.into(),
            shows_pointer: true,
            picture_area: Area::whole(INITIAL_SIZE),
            was_active: false,
            next_lock_down: opened,
            renderer: Renderer::default(),
        };
        if style.fullscreen {
            window.toggle_fullscreen();
        }
        Ok(window)
    }

    /// A pad's events reach every program, so they count only while the window has the focus.
    fn pad_events(&mut self, has_focus: bool) -> Vec<Event> {
        #[cfg(feature = "gamepad")]
        let states = self.gamepads.poll();
        #[cfg(not(feature = "gamepad"))]
        let states: [Option<Pad>; 0] = [];
        let states =
            states.into_iter().map(|state| state.map(|pad| if has_focus { pad } else { Pad::default() }));
        states.filter(|&state| std::mem::replace(&mut self.pad, state) != state).map(Event::Pad).collect()
    }
}

impl UserInterface for Window {
    fn events(&mut self) -> Result<Vec<Event>, Error> {
        let polled = self.platform.poll_events(&self.window);
        if polled.gone {
            return Err(Error::new("the display has gone"));
        }
        if let Some(fullscreen) = polled.fullscreen.filter(|_| !self.style.locked) {
            self.style.fullscreen = fullscreen;
        }
        if self.style.locked && Instant::now() >= self.next_lock_down {
            self.platform.lock_down();
            self.next_lock_down = Instant::now() + LOCK_DOWN_INTERVAL;
        }
        self.window.update();
        let mut events = self.mouse.events(&polled.pointer_events, &self.picture_area);
        if let Some(pixel) = self.mouse.take_warp(self.window.get_size()) {
            self.platform.move_pointer(pixel);
        }
        events.extend((!polled.dropped.is_empty()).then_some(Event::Drop(polled.dropped)));
        let mut keys = self.keys.inputs(self.platform.take_keys());
        self.mouse.is_in_use &= !keys.iter().any(|input| matches!(input, Input::Press(_)));
        // minifb's `is_active` is inverted on macOS.
        let is_active = self.window.is_active() != cfg!(target_os = "macos");
        let was_active = std::mem::replace(&mut self.was_active, is_active);
        if polled.lost_focus || (was_active && !is_active) {
            keys.extend(self.keys.release_all());
            events.extend(self.mouse.is_captured().then_some(Event::MouseFreed));
        }
        events.extend(keys.into_iter().filter_map(key_event));
        events.extend(self.pad_events(is_active || self.style.locked));
        if polled.exposed || was_active != is_active {
            self.renderer.invalidate();
        }
        events.extend((!self.window.is_open() && !self.style.locked).then_some(Event::Close));
        Ok(events)
    }

    fn present(&mut self, picture: &Picture) -> Result<(), Error> {
        // A window that Windows has minimised has no size.
        if self.window.get_size().0 == 0 {
            self.renderer.invalidate();
            return Ok(());
        }
        let (scaler, areas) = self.renderer.draw(picture, self.window.get_size(), self.style.crt);
        self.picture_area = mouse::whole_rows(scaler.picture_area(), &picture.style);
        if areas.is_empty() {
            return Ok(());
        }
        self.platform
            .show(&mut self.window, scaler, &areas)
            .map_err(|cause| Error::new(format!("cannot draw the window: {cause}")))
    }

    fn descriptors(&self) -> Option<Vec<Descriptor>> {
        self.platform.descriptors()
    }

    fn note_mouse_use(&mut self, usage: MouseUse) {
        self.mouse.usage = usage;
        let shows_pointer = self.mouse.shows_host_pointer(self.style.fullscreen, self.style.locked);
        if std::mem::replace(&mut self.shows_pointer, shows_pointer) != shows_pointer {
            self.window.set_cursor_visibility(shows_pointer);
        }
    }

    fn set_inset(&mut self, inset: Option<Inset>) {
        self.renderer.set_inset(inset);
    }

    fn is_fullscreen(&self) -> bool {
        self.style.fullscreen
    }

    fn set_crt(&mut self, crt: bool) {
        if std::mem::replace(&mut self.style.crt, crt) != crt {
            self.renderer.invalidate();
        }
    }

    fn set_title(&mut self, title: &str) {
        if self.title != title {
            self.title = title.into();
            self.window.set_title(title);
        }
    }

    fn capture_mouse(&mut self, is_captured: bool) {
        if self.mouse.is_captured() != is_captured {
            self.mouse.set_captured(is_captured);
            self.platform.hold_pointer(is_captured);
        }
    }

    fn needs_polling(&self) -> bool {
        self.pad.is_some()
    }

    fn toggle_fullscreen(&mut self) {
        self.style.fullscreen ^= true;
        self.mouse.is_in_use = false;
        self.platform.set_fullscreen(&mut self.window, self.style.fullscreen).ok();
    }
}

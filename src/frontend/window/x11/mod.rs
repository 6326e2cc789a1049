//! What minifb cannot do on X11: fullscreen, every layout's keys, every click, partial updates and sleeping until an event.

mod drop;
mod keyboard;
mod mouse;
mod pixel_format;

use super::{Fallible, WindowEvents};
use crate::frontend::live::Descriptor;
use crate::hardware::keyboard::Scancode;
use crate::machine::host_keys::HostKeyEvent;
use crate::render::{Area, Scaler};
use drop::DropTarget;
use keyboard::{KEYCODE_OFFSET, Keyboard};
use pixel_format::PixelFormat;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use std::cell::Cell;
use std::os::fd::AsRawFd;
use x11_dl::xlib;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, NotifyMask};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _,
    CreateGCAux, EventMask, GrabMode, ImageFormat, InputFocus, MapState, PropMode, Rectangle, ScreenSaver,
    StackMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Lines sent in one request, which keeps it well under the server's limit.
const BAND: usize = 64;

/// A display on which minifb can open a window.
pub struct Server {
    connection: RustConnection,
    root: u32,
    format: PixelFormat,
}

impl Server {
    pub fn connect() -> Fallible<Self> {
        let (connection, screen) = x11rb::connect(None)?;
        let screen = &connection.setup().roots[screen];
        let (root, format) = (screen.root, PixelFormat::of(connection.setup(), screen)?);
        keyboard::prepare_input_method()?;
        Ok(Self { connection, root, format })
    }
}

pub struct Platform {
    /// Our own connection, beside minifb's.
    connection: RustConnection,
    format: PixelFormat,
    keyboard: Keyboard,
    drop_target: DropTarget,
    root: u32,
    window: u32,
    context: u32,
    xlib: xlib::Xlib,
    display: *mut xlib::Display,
    /// An event that was read along with a reply. It will not make the descriptor readable.
    early_event: Cell<Option<Event>>,
    /// Where the window was before it covered a screen that has no window manager.
    restore: Option<Rectangle>,
}

impl Platform {
    /// It must be dropped before the window is.
    pub fn of(window: &mut minifb::Window, server: Server) -> Fallible<Self> {
        // The round trip makes sure that the window exists for a second connection.
        window.update();
        let handles = window.window_handle().ok().zip(window.display_handle().ok());
        let Some((RawWindowHandle::Xlib(window), RawDisplayHandle::Xlib(display))) =
            handles.map(|(window, display)| (window.as_raw(), display.as_raw()))
        else {
            return Err("not an X11 window".into());
        };
        let Server { connection, root, format } = server;
        let keyboard = Keyboard::open(window.window)?;
        let (window, context) = (window.window as u32, connection.generate_id()?);
        connection.create_gc(context, window, &CreateGCAux::new())?;
        let (property, class) = (AtomEnum::WM_CLASS, b"b800\0b800\0");
        connection.change_property8(PropMode::REPLACE, window, property, AtomEnum::STRING, class)?;
        let display = display.display.ok_or("no display")?.as_ptr().cast();
        let xlib = xlib::Xlib::open()?;
        let platform = Self {
            drop_target: DropTarget::open(&connection, window, &xlib, display)?,
            connection,
            format,
            keyboard,
            root,
            window,
            context,
            xlib,
            display,
            early_event: Cell::new(None),
            restore: None,
        };
        platform.ask_for_events()?;
        platform.set_icon()?;
        let (property, kind) = (platform.atom("_NET_WM_PID")?, AtomEnum::CARDINAL);
        let pid = [std::process::id()];
        platform.connection.change_property32(PropMode::REPLACE, window, property, kind, &pid)?;
        Ok(platform)
    }

    #[expect(
        unsafe_code,
        reason = "only one connection gets a window's clicks, and minifb's has asked for them"
    )]
    fn ask_for_events(&self) -> Fallible<()> {
        let left_to_minifb =
            xlib::StructureNotifyMask | xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        // SAFETY: the display and the window outlive `self`, and only this thread uses them.
        unsafe {
            (self.xlib.XSelectInput)(self.display, self.window.into(), left_to_minifb);
            (self.xlib.XSync)(self.display, xlib::False);
        }
        // A server without RandR has only one resolution.
        self.connection
            .randr_select_input(self.root, NotifyMask::SCREEN_CHANGE | NotifyMask::CRTC_CHANGE)
            .ok();
        let events = EventMask::EXPOSURE | EventMask::FOCUS_CHANGE | EventMask::PROPERTY_CHANGE;
        let events = ChangeWindowAttributesAux::new().event_mask(events | mouse::event_mask());
        Ok(self.connection.change_window_attributes(self.window, &events)?.check()?)
    }

    fn set_icon(&self) -> Fallible<()> {
        let icon = crate::render::png::Image::decode(super::ICON_PNG)?;
        let opaque = icon.dots.iter().map(|dot| dot | 0xFF00_0000);
        let data = Vec::from_iter([icon.width as u32, icon.height() as u32].into_iter().chain(opaque));
        let (property, kind) = (self.atom("_NET_WM_ICON")?, AtomEnum::CARDINAL);
        self.connection.change_property32(PropMode::REPLACE, self.window, property, kind, &data)?;
        Ok(())
    }

    fn next_event(&self) -> Fallible<Option<Event>> {
        match self.early_event.take() {
            None => Ok(self.connection.poll_for_event()?),
            early => Ok(early),
        }
    }

    fn atom(&self, name: &str) -> Fallible<u32> {
        Ok(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    fn has_window_manager(&self) -> Fallible<bool> {
        let property = self.atom("_NET_SUPPORTING_WM_CHECK")?;
        let check = self.connection.get_property(false, self.root, property, AtomEnum::WINDOW, 0, 1)?;
        // A manager that died leaves the property behind, naming a window that is gone.
        let owner = check.reply()?.value32().and_then(|mut values| values.next());
        Ok(owner.is_some_and(|owner| {
            self.connection.get_geometry(owner).is_ok_and(|cookie| cookie.reply().is_ok())
        }))
    }

    /// The window manager's fullscreen state, if there is a window manager. The user can change it there too.
    fn is_fullscreen(&self) -> Fallible<Option<bool>> {
        let state = self.atom("_NET_WM_STATE")?;
        let fullscreen = self.atom("_NET_WM_STATE_FULLSCREEN")?;
        let reply =
            self.connection.get_property(false, self.window, state, AtomEnum::ATOM, 0, 64)?.reply()?;
        let is_set = reply.value32().is_some_and(|mut atoms| atoms.any(|atom| atom == fullscreen));
        Ok(self.has_window_manager()?.then_some(is_set))
    }

    pub fn take_keys(&self) -> Vec<HostKeyEvent> {
        self.keyboard.take_reports()
    }

    pub fn is_viewable(&self) -> bool {
        let attributes =
            self.connection.get_window_attributes(self.window).ok().and_then(|cookie| cookie.reply().ok());
        attributes.is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE)
    }

    /// Takes the input focus if there is no window manager to give it.
    pub fn take_focus(&self) -> Fallible<()> {
        if !self.has_window_manager()? {
            self.connection
                .set_input_focus(InputFocus::POINTER_ROOT, self.window, x11rb::CURRENT_TIME)?
                .check()?;
        }
        Ok(())
    }

    fn geometry(&self, window: u32) -> Fallible<Rectangle> {
        let reply = self.connection.get_geometry(window)?.reply()?;
        Ok(Rectangle { x: reply.x, y: reply.y, width: reply.width, height: reply.height })
    }

    fn monitor(&self) -> Fallible<Rectangle> {
        let reply =
            self.connection.randr_get_monitors(self.root, true).ok().and_then(|cookie| cookie.reply().ok());
        match reply.and_then(|reply| reply.monitors.into_iter().min_by_key(|monitor| !monitor.primary)) {
            Some(monitor) => {
                Ok(Rectangle { x: monitor.x, y: monitor.y, width: monitor.width, height: monitor.height })
            }
            None => self.geometry(self.root),
        }
    }

    pub fn set_fullscreen(&mut self, _: &mut minifb::Window, on: bool) -> Fallible<()> {
        if self.has_window_manager()? {
            let from_an_application = 1;
            let data = [u32::from(on), self.atom("_NET_WM_STATE_FULLSCREEN")?, 0, from_an_application, 0];
            let message = ClientMessageEvent::new(32, self.window, self.atom("_NET_WM_STATE")?, data);
            let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            return Ok(self.connection.send_event(false, self.root, mask, message)?.check()?);
        }
        let place = if on { Some(self.monitor()?) } else { self.restore.take() };
        let Some(place) = place else { return Ok(()) };
        self.restore = on.then_some(self.geometry(self.window)?);
        self.move_to(place)
    }

    fn move_to(&self, Rectangle { x, y, width, height }: Rectangle) -> Fallible<()> {
        let place = ConfigureWindowAux::new()
            .x(i32::from(x))
            .y(i32::from(y))
            .width(u32::from(width))
            .height(u32::from(height));
        Ok(self.connection.configure_window(self.window, &place.stack_mode(StackMode::ABOVE))?.check()?)
    }

    /// Resizes a fullscreen window after a change of resolution, if there is no window manager to do it.
    fn follow_resolution(&self) {
        if self.restore.is_some() {
            self.monitor().and_then(|monitor| self.move_to(monitor)).ok();
        }
    }

    /// Keeps the pointer inside the window, or lets it go.
    pub fn hold_pointer(&self, is_held: bool) {
        let (window, mode, events) = (self.window, GrabMode::ASYNC, mouse::event_mask());
        if is_held {
            self.connection
                .grab_pointer(false, window, events, mode, mode, window, x11rb::NONE, x11rb::CURRENT_TIME)
                .ok();
        } else {
            self.connection.ungrab_pointer(x11rb::CURRENT_TIME).ok();
        }
        self.connection.flush().ok();
    }

    pub fn move_pointer(&self, (x, y): (i32, i32)) {
        self.connection.warp_pointer(x11rb::NONE, self.window, 0, 0, 0, 0, x as i16, y as i16).ok();
        self.connection.flush().ok();
    }

    /// Grabs the keyboard and the pointer, and prevents blanking. Call it periodically.
    pub fn lock_down(&self) {
        self.keyboard.grab();
        self.hold_pointer(true);
        // This also restarts the monitor's power-saving timers, and leaves no setting behind.
        self.connection.force_screen_saver(ScreenSaver::RESET).ok();
        self.connection.flush().ok();
    }

    pub fn poll_events(&mut self, _: &minifb::Window) -> WindowEvents {
        let mut polled = WindowEvents::default();
        self.drop_target.answer(&self.connection).ok();
        loop {
            match self.next_event() {
                Ok(Some(Event::Expose(_))) => polled.exposed = true,
                Ok(Some(Event::FocusOut(_))) => polled.lost_focus = true,
                Ok(Some(Event::PropertyNotify(_))) => polled.fullscreen = self.is_fullscreen().ok().flatten(),
                Ok(Some(Event::RandrScreenChangeNotify(_) | Event::RandrNotify(_))) => {
                    self.follow_resolution()
                }
                Ok(Some(Event::SelectionNotify(event))) => {
                    polled.dropped = self.drop_target.receive(&self.connection, &event).unwrap_or_default()
                }
                Ok(Some(event)) => polled.pointer_events.extend(mouse::motion(&event)),
                Ok(None) => return polled,
                Err(_) => return WindowEvents { gone: true, ..polled },
            }
        }
    }

    /// The descriptors to wait on, or `None` if a connection already holds an event.
    #[expect(unsafe_code, reason = "minifb cannot wait for an event")]
    pub fn descriptors(&self) -> Option<Vec<Descriptor>> {
        // Xlib would end the process if it found that the server has gone, and no state would be kept.
        if let Some(event) = self.next_event().ok()? {
            self.early_event.set(Some(event));
            return None;
        }
        // SAFETY: the display outlives `self`, and only this thread uses it.
        let (pending, descriptor) =
            unsafe { ((self.xlib.XPending)(self.display), (self.xlib.XConnectionNumber)(self.display)) };
        let keys = self.keyboard.descriptor()?;
        (pending == 0 && !DropTarget::has_messages())
            .then(|| vec![descriptor, keys, self.connection.stream().as_raw_fd()])
    }

    /// Sends only `areas`. minifb would copy and send the whole window.
    pub fn show(&self, _: &mut minifb::Window, scaler: &Scaler, areas: &[Area]) -> Fallible<()> {
        let stride = scaler.window_size().0;
        let mut data = Vec::new();
        for Area { columns, lines } in areas {
            for top in lines.clone().step_by(BAND) {
                let band = top..lines.end.min(top + BAND);
                data.clear();
                for line in band.clone() {
                    self.format.append(&scaler.pixels()[line * stride..][columns.clone()], &mut data);
                }
                let (width, height, x, y) =
                    (columns.len() as u16, band.len() as u16, columns.start as i16, top as i16);
                self.connection.put_image(
                    ImageFormat::Z_PIXMAP,
                    self.window,
                    self.context,
                    width,
                    height,
                    x,
                    y,
                    0,
                    self.format.depth,
                    &data,
                )?;
            }
        }
        Ok(self.connection.flush()?)
    }
}

/// A test of whether all keys of `chord` are down that works from any thread, whoever has grabbed them.
pub fn chord_probe(chord: &[Scancode]) -> Option<Box<dyn Fn() -> bool + Send>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    // The function keys are numbered like the main block. The grey keys differ.
    let keycodes = |&key: &Scancode| match key {
        Scancode::CTRL => vec![37, 105],
        Scancode::SHIFT => vec![50, 62],
        Scancode::ALT => vec![64, 108],
        Scancode { code, extended: true } => {
            let grey = [0x47, 0x48, 0x49, 0x4B, 0x4D, 0x4F, 0x50, 0x51, 0x52, 0x53];
            grey.iter().zip(110..).filter(|(known, _)| **known == code).map(|(_, keycode)| keycode).collect()
        }
        Scancode { code, .. } => vec![usize::from(code) + KEYCODE_OFFSET as usize],
    };
    let chord: Vec<Vec<usize>> = chord.iter().map(keycodes).collect();
    Some(Box::new(move || {
        let reply = connection.query_keymap().ok().and_then(|cookie| cookie.reply().ok());
        let keys = reply.map_or([0; 32], |reply| reply.keys);
        chord.iter().all(|choices| choices.iter().any(|keycode| keys[keycode / 8] >> (keycode % 8) & 1 != 0))
    }))
}

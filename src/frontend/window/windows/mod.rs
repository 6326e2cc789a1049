//! What minifb cannot do on Windows: fullscreen, Alt, every layout's keys, every click, partial updates and
//! sleeping until an event.
#![expect(unsafe_code, reason = "these are calls of Win32")]

mod icon;
mod keyboard;
mod lock_down;
mod messages;

pub use keyboard::chord_probe;

use super::{Fallible, WindowEvents};
use crate::machine::host_keys::HostKeyEvent;
use crate::os::sleep::{Descriptor, MESSAGES};
use crate::render::{Area, Scaler};
use std::cell::OnceCell;
use windows_sys::Win32::Foundation::{HWND, POINT, RECT};
use windows_sys::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, ClientToScreen, DIB_RGB_COLORS, GetDC, GetMonitorInfoW,
    MONITOR_DEFAULTTOPRIMARY, MONITORINFO, MonitorFromWindow, ReleaseDC, SetDIBitsToDevice,
};
use windows_sys::Win32::UI::Shell::DragAcceptFiles;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    ClipCursor, GWL_STYLE, GetClientRect, GetWindowLongW, GetWindowPlacement, GetWindowRect, HWND_TOP,
    IsIconic, SWP_FRAMECHANGED, SWP_NOMOVE, SWP_NOSIZE, SetCursorPos, SetForegroundWindow,
    SetProcessDPIAware, SetWindowLongW, SetWindowPlacement, SetWindowPos, WINDOWPLACEMENT, WS_MAXIMIZE,
    WS_OVERLAPPEDWINDOW,
};

pub struct Server;

impl Server {
    pub fn connect() -> Fallible<Self> {
        // SAFETY: it takes no arguments. Without it, Windows would enlarge the picture and blur it.
        unsafe { SetProcessDPIAware() };
        Ok(Self)
    }
}

pub struct Platform {
    /// It outlives `self`, which is what makes every call on it safe.
    window: HWND,
    /// The window's style and place before it covered the screen.
    restore: Option<(i32, WINDOWPLACEMENT)>,
    lock: OnceCell<lock_down::Lock>,
}

impl Platform {
    /// It must be dropped before the window is.
    pub fn of(window: &mut minifb::Window, _: Server) -> Fallible<Self> {
        let window = window.get_window_handle();
        messages::intercept(window);
        // SAFETY: minifb has just opened this window.
        unsafe { DragAcceptFiles(window, 1) };
        icon::set(window);
        crate::os::console::close_if_our_own();
        Ok(Self { window, restore: None, lock: OnceCell::new() })
    }

    pub fn take_keys(&self) -> Vec<HostKeyEvent> {
        messages::with_queue(|queue| std::mem::take(&mut queue.keys))
    }

    pub fn is_viewable(&self) -> bool {
        true
    }

    pub fn take_focus(&self) -> Fallible<()> {
        // SAFETY: see `window`.
        unsafe { SetForegroundWindow(self.window) };
        Ok(())
    }

    fn monitor(&self) -> RECT {
        let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        // SAFETY: see `window`, and the struct's size field is set.
        unsafe { GetMonitorInfoW(MonitorFromWindow(self.window, MONITOR_DEFAULTTOPRIMARY), &mut monitor) };
        monitor.rcMonitor
    }

    /// A frameless window that is as large as its monitor covers the taskbar.
    fn cover_monitor(&self) {
        let RECT { left, top, right, bottom } = self.monitor();
        // SAFETY: see `window`.
        unsafe {
            SetWindowPos(self.window, HWND_TOP, left, top, right - left, bottom - top, SWP_FRAMECHANGED)
        };
    }

    /// Whether it should cover its monitor and does not. The resolution may have changed, or another program may
    /// have moved it. Under Wine, the window manager's late answer to the opening size does that.
    fn is_out_of_place(&self) -> bool {
        let mut place = RECT::default();
        // SAFETY: see `window`.
        let is_on_show = unsafe { IsIconic(self.window) == 0 && GetWindowRect(self.window, &mut place) != 0 };
        let edges = |RECT { left, top, right, bottom }| [left, top, right, bottom];
        self.restore.is_some() && is_on_show && edges(place) != edges(self.monitor())
    }

    pub fn set_fullscreen(&mut self, _: &mut minifb::Window, on: bool) -> Fallible<()> {
        if let Some((style, place)) = self.restore.take() {
            // SAFETY: see `window`, and the record is one that Windows has filled in.
            unsafe {
                SetWindowLongW(self.window, GWL_STYLE, style);
                SetWindowPlacement(self.window, &place);
                SetWindowPos(self.window, HWND_TOP, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE | SWP_FRAMECHANGED);
            }
        }
        if on {
            let mut place =
                WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
            // SAFETY: see `window`, and the struct's size field is set.
            unsafe {
                let style = GetWindowLongW(self.window, GWL_STYLE) & !(WS_MAXIMIZE as i32);
                GetWindowPlacement(self.window, &mut place);
                SetWindowLongW(self.window, GWL_STYLE, style & !(WS_OVERLAPPEDWINDOW as i32));
                self.restore = Some((style, place));
            }
            self.cover_monitor();
        }
        Ok(())
    }

    fn on_screen(&self, (x, y): (i32, i32)) -> POINT {
        let mut point = POINT { x, y };
        // SAFETY: see `window`.
        unsafe { ClientToScreen(self.window, &mut point) };
        point
    }

    /// Keeps the pointer inside the window, or lets it go.
    pub fn hold_pointer(&self, is_held: bool) {
        let mut inside = RECT::default();
        // SAFETY: see `window`.
        unsafe { GetClientRect(self.window, &mut inside) };
        let POINT { x, y } = self.on_screen((0, 0));
        let limits = RECT { left: x, top: y, right: x + inside.right, bottom: y + inside.bottom };
        // SAFETY: the rectangle outlives the call, and null means no limits.
        unsafe { ClipCursor(if is_held { &limits } else { std::ptr::null() }) };
    }

    pub fn move_pointer(&self, pixel: (i32, i32)) {
        let POINT { x, y } = self.on_screen(pixel);
        // SAFETY: it takes two integers.
        unsafe { SetCursorPos(x, y) };
    }

    /// Grabs the keyboard and the pointer, keeps the window on top and prevents blanking. Call it periodically.
    pub fn lock_down(&self) {
        messages::with_queue(|queue| queue.is_locked = true);
        self.lock.get_or_init(lock_down::Lock::take).renew(self.window, &self.monitor());
    }

    pub fn poll_events(&mut self, _: &minifb::Window) -> WindowEvents {
        messages::dispatch();
        if messages::with_queue(|queue| queue.has_moved) && self.is_out_of_place() {
            self.cover_monitor();
        }
        messages::with_queue(|queue| {
            // This also ignores our own move, so that a move that Windows rejects is not retried for ever.
            queue.has_moved = false;
            std::mem::take(&mut queue.polled)
        })
    }

    /// The descriptors to wait on, or `None` if events are already queued.
    pub fn descriptors(&self) -> Option<Vec<Descriptor>> {
        messages::with_queue(|queue| queue.is_empty()).then(|| vec![MESSAGES])
    }

    /// Sends only `areas`. minifb would send the whole window, and keep a pointer to its pixels.
    pub fn show(&self, _: &mut minifb::Window, scaler: &Scaler, areas: &[Area]) -> Fallible<()> {
        let stride = scaler.window_size().0;
        // SAFETY: see `window`.
        let context = unsafe { GetDC(self.window) };
        if context.is_null() {
            return Ok(());
        }
        for Area { columns, lines } in areas {
            let band = &scaler.pixels()[lines.start * stride..lines.end * stride];
            let header = BITMAPINFOHEADER {
                biSize: size_of::<BITMAPINFOHEADER>() as u32,
                biWidth: stride as i32,
                // The sign puts the first line at the top.
                biHeight: -(lines.len() as i32),
                biPlanes: 1,
                biBitCount: u32::BITS as u16,
                biCompression: BI_RGB,
                ..Default::default()
            };
            let bitmap = BITMAPINFO { bmiHeader: header, ..Default::default() };
            let (left, top, width, height) =
                (columns.start as i32, lines.start as i32, columns.len() as u32, lines.len() as u32);
            // SAFETY: the header describes `band`, which outlives the call.
            unsafe {
                let pixels = band.as_ptr().cast();
                SetDIBitsToDevice(
                    context,
                    left,
                    top,
                    width,
                    height,
                    left,
                    0,
                    0,
                    height,
                    pixels,
                    &bitmap,
                    DIB_RGB_COLORS,
                );
            }
        }
        // SAFETY: it is the context that was taken above.
        unsafe { ReleaseDC(self.window, context) };
        Ok(())
    }
}

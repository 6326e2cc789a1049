//! The window's icon, for its title bar and the taskbar.

use crate::frontend::window::ICON_PNG;
use windows_sys::Win32::Foundation::HWND;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateIconFromResourceEx, GetSystemMetrics, ICON_BIG, ICON_SMALL, SM_CXICON, SM_CXSMICON, SendMessageW,
    WM_SETICON,
};

/// The only version of the icon format that Windows accepts.
const FORMAT: u32 = 0x3_0000;

pub fn set(window: HWND) {
    for (kind, metric) in [(ICON_SMALL, SM_CXSMICON), (ICON_BIG, SM_CXICON)] {
        // SAFETY: the window exists, and the length is that of the bytes. The icons last as long as the process.
        unsafe {
            let size = GetSystemMetrics(metric);
            let icon =
                CreateIconFromResourceEx(ICON_PNG.as_ptr(), ICON_PNG.len() as u32, 1, FORMAT, size, size, 0);
            SendMessageW(window, WM_SETICON, kind as usize, icon as isize);
        }
    }
}

//! Shows an error to a user who has started b800 from a desktop, where nobody reads standard error.

use crate::Error;

#[cfg(windows)]
#[expect(unsafe_code, reason = "this is a call of Win32")]
pub fn show(error: &Error) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};
    let wide = |text: &str| Vec::from_iter(text.replace('\0', "?").encode_utf16().chain([0]));
    let (text, title) = (wide(&error.to_string()), wide("b800"));
    crate::os::console::close_if_our_own();
    // SAFETY: both strings end in a zero.
    unsafe {
        MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}

/// X11 has no message box, so the error gets a machine of its own. Without a display, nothing is shown.
#[cfg(not(windows))]
pub fn show(error: &Error) {
    own_window::show(error.to_string()).ok();
}

#[cfg(not(windows))]
mod own_window {
    use crate::Error;
    use crate::frontend::live::{Event, Live};
    use crate::frontend::window::{Style, Window};
    use crate::hardware::clock::Time;
    use crate::hardware::video::{COLUMNS, ROWS};
    use crate::os::native;
    use crate::pc::Colour::{Black, Blue, Cyan, LightGrey, White, Yellow};
    use crate::pc::{Canvas, Catalog, Pc, Program};
    use crate::session::{Launch, Options};
    use crate::text::wrap;

    const WIDTH: usize = 72;
    /// From the frame to the text.
    const MARGIN: usize = 3;
    const MOST_LINES: usize = ROWS - 7;

    fn canvas(message: &str) -> Canvas {
        let mut lines = wrap(message, WIDTH - 2 * MARGIN);
        lines.truncate(MOST_LINES);
        let (height, mut canvas) = (lines.len() + 4, Canvas::new(LightGrey.on(Blue)));
        let (top, left) = ((ROWS - 1 - height) / 2, (COLUMNS - WIDTH) / 2);
        canvas.frame(top, left, height, WIDTH, Cyan.on(Blue));
        canvas.text(top, left + 2, " b800 has stopped ", Yellow.on(Blue));
        for (row, line) in (top + 2..).zip(&lines) {
            canvas.text(row, left + MARGIN, line, White.on(Blue));
        }
        canvas.fill(ROWS - 1, 0, 1, COLUMNS, ' ', Black.on(LightGrey));
        canvas.centre(ROWS - 1, "Press a key or click to close this window", Black.on(LightGrey));
        canvas
    }

    pub fn show(message: String) -> Result<(), Error> {
        let draw = move |pc: Pc, _| {
            let canvas = canvas(&message);
            async move {
                pc.show(&canvas).await;
                std::future::pending().await
            }
        };
        let mut live = Live::new(Box::new(Window::open("b800", Style::default())?), None, false);
        let mut session = native::start(&Launch::new(Options::default(), Vec::new()), &Catalog::default())?;
        session.machine.start(&Program::new("", "", draw), &[]);
        let closes = |event: &Event| match event {
            Event::Mouse(state) => state.report.buttons != 0,
            event => matches!(event, Event::Press(_) | Event::Close),
        };
        while !live.update(&mut session, Time::NEVER)?.iter().any(closes) {}
        Ok(())
    }
}

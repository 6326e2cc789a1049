//! An X server of our own, and reading text back off its screen.

use crate::waiting::eventually;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, InputFocus, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const FONT: &[u8] = include_bytes!("../../fonts/vga-8x16.rom");

/// A child that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|cause| panic!("{:?}: {cause}", command.get_program())))
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap().ok_or("still running".into())).code()
    }

    /// Sends SIGTERM and waits for the end.
    pub fn terminate(&mut self) -> Option<i32> {
        if self.is_running() {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().unwrap();
        }
        self.exit_status()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// 1920x1080.
pub struct Display {
    name: String,
    connection: RustConnection,
    _manager: Option<Process>,
    server: Process,
}

impl Drop for Display {
    /// On SIGTERM the server removes its socket.
    fn drop(&mut self) {
        self.server.terminate();
    }
}

impl Display {
    pub fn start(with_window_manager: bool) -> Self {
        Self::of_depth(24, with_window_manager)
    }

    pub fn of_depth(depth: u8, with_window_manager: bool) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(format!("-displayfd 1 -screen 0 1920x1080x{depth} -nolisten tcp -retro").split(' '));
        let mut server = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let name = format!(":{number}");
        let connection = x11rb::connect(Some(&name)).unwrap().0;
        let openbox = || {
            Process::start(
                Command::new("openbox").env("DISPLAY", &name).stdout(Stdio::null()).stderr(Stdio::null()),
            )
        };
        let display = Self { _manager: with_window_manager.then(openbox), name, connection, server };
        if with_window_manager {
            // The window manager lists its clients only once it is ready to manage them.
            let list =
                display.connection.intern_atom(false, b"_NET_CLIENT_LIST").unwrap().reply().unwrap().atom;
            eventually(|| {
                let property =
                    display.connection.get_property(false, display.root(), list, AtomEnum::ANY, 0, 1);
                (property.unwrap().reply().unwrap().type_ != 0)
                    .then_some(())
                    .ok_or("no window manager".into())
            });
        }
        display
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn focus_nothing(&self) {
        self.connection
            .set_input_focus(InputFocus::NONE, x11rb::NONE, x11rb::CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    /// This is what a window manager does for its own key or menu.
    pub fn ask_for_fullscreen(&self, window: u32, is_wanted: bool) {
        let atom = |name: &[u8]| self.connection.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let message = ClientMessageEvent::new(
            32,
            window,
            atom(b"_NET_WM_STATE"),
            [is_wanted.into(), atom(b"_NET_WM_STATE_FULLSCREEN"), 0, 2, 0],
        );
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root(), mask, message).unwrap().check().unwrap();
    }

    fn root(&self) -> u32 {
        self.connection.setup().roots[0].root
    }

    /// `command` on this display, with no sound device.
    pub fn launch(&self, command: &mut Command) -> Process {
        Process::start(command.env("DISPLAY", &self.name).env("ALSA_CONFIG_PATH", "/dev/null"))
    }

    pub fn b800(&self, folder: &Path, arguments: &str) -> Process {
        let log = std::fs::File::create(folder.join("stderr.log")).unwrap();
        self.launch(crate::common::b800(folder).args(arguments.split_whitespace()).stderr(log))
    }

    /// Runs an X tool that must succeed.
    pub fn tool(&self, words: &[&str]) -> String {
        let mut command = Command::new(words[0]);
        let output =
            command.args(&words[1..]).env("DISPLAY", &self.name).env("LC_ALL", "C.UTF-8").output().unwrap();
        assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    pub fn xdotool(&self, words: &str) -> String {
        self.tool(&["xdotool"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
    }

    pub fn window(&self) -> String {
        self.when_found("search --onlyvisible --class b800")
    }

    /// Asks xdotool about a window until there is one. A window is drawn before its manager calls it active.
    pub fn when_found(&self, question: &str) -> String {
        eventually(|| {
            // An openbox that has only just started can leave a new window unmapped until its next event.
            let (name, kind) = (AtomEnum::CUT_BUFFE_R7, AtomEnum::STRING);
            let nudge = self.connection.change_property8(PropMode::REPLACE, self.root(), name, kind, b"");
            nudge.unwrap().check().unwrap();
            let found = self.tool(&["sh", "-c", &format!("xdotool {question}; true")]);
            Some(found).filter(|window| !window.is_empty()).ok_or("no window".into())
        })
    }

    /// Enlarges the window to cover a display that has no window manager, so that its text can be read.
    pub fn enlarge(&self) {
        let window = self.window();
        self.xdotool(&format!("windowmove {window} 0 0 windowsize {window} 1920 1080"));
    }

    /// The whole screen as 0RGB, row by row.
    pub fn pixels(&self) -> Vec<u32> {
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, self.root(), 0, 0, 1920, 1080, 0xFF_FFFF);
        image
            .unwrap()
            .reply()
            .unwrap()
            .data
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u32::from_le_bytes(bytes))
            .collect()
    }

    /// The text of a VGA picture of 1440x1080 in the middle of the screen. An unknown glyph reads as `¿`.
    pub fn text(&self) -> String {
        let pixels = self.pixels();
        let dot = |x: usize, y: usize| pixels[(2 * y + 1) * 1080 / 800 * 1920 + 240 + 2 * x];
        let glyph = |row: usize, column: usize| {
            let background = dot(9 * column + 8, 16 * row);
            let line = |y| {
                (0..8)
                    .fold(0, |bits, x| bits << 1 | u8::from(dot(9 * column + x, 16 * row + y) != background))
            };
            let lines: Vec<u8> = (0..16).map(line).collect();
            FONT.chunks(16)
                .position(|known| known == lines)
                .map_or('¿', |code| b800::cp437::to_char(code as u8))
        };
        (0..25).flat_map(|row| (0..80).map(move |column| glyph(row, column)).chain(['\n'])).collect()
    }

    pub fn wait_for(&self, wanted: &str) -> String {
        eventually(|| match self.text() {
            text if text.contains(wanted) => Ok(text),
            text => Err(format!("{text}and not {wanted:?}")),
        })
    }
}

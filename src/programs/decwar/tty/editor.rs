//! Reading a line, with echo, rubout, ^G, ^R and ^U.

use super::{CTRL_C, CTRL_O, CTRL_T, Connection, Hangup, Tty, is_signal};
use crate::hardware::clock::Time;
use crate::pc::editor::{Change, Edit, LineEditor};
use crate::pc::key_sequence::{ESCAPE, Sequence};
use crate::programs::decwar::cockpit::Cockpit;

/// What is typed beyond this is lost.
const LONGEST_LINE: usize = 256;
/// At most this many bytes of echo are queued before they are sent.
const ECHO_BURST: usize = 4 << 10;

const CTRL_G: u8 = 0x07;
const BACKSPACE: u8 = 0x08;
const CTRL_R: u8 = 0x12;
const CTRL_U: u8 = 0x15;
const CTRL_Z: u8 = 0x1A;
const RUBOUT: u8 = 0x7F;

#[derive(Clone, Copy)]
pub struct TerminalType {
    pub name: &'static str,
    /// Erases from the cursor to the end of the line. If it is empty, backspaces erase the line.
    erase_code: &'static [u8],
}

const fn terminal(name: &'static str, erase_code: &'static [u8]) -> (&'static str, TerminalType) {
    (name, TerminalType { name, erase_code })
}

pub const TERMINAL_TYPES: [(&str, TerminalType); 12] = [
    terminal("CRT", b""),
    terminal("ADM-3A", b""),
    terminal("ADM-2", b"\x1bT"),
    terminal("SOROC", b"\x1bT"),
    terminal("BEEHIVE", b"\x1bK"),
    terminal("ACT-IV", b"\x1e"),
    terminal("ACT-V", b"\x1e"),
    terminal("VT05", b"\x1e"),
    terminal("VT06", b"\x1e"),
    terminal("VT50", b"\x1bK"),
    terminal("VT52", b"\x1bK"),
    // The fill characters give it time to erase.
    terminal("VT100", b"\x1b[K\0\0\0"),
];

/// How the wait for a line ended.
pub enum Input {
    Line(String),
    /// A line that ^Z ended.
    Last(String),
    /// ESC, before any other key.
    Repeat,
    /// ^C.
    Interrupt,
    /// A report or message has arrived. The half-typed line is kept for the next call.
    Woken,
    TimedOut,
}

impl Input {
    pub fn text(&self) -> &str {
        if let Self::Line(text) | Self::Last(text) = self { text } else { "" }
    }
}

pub(super) struct Editor {
    line: LineEditor,
    /// For each character of the line, whether it was echoed.
    echoes: Vec<bool>,
    has_begun: bool,
    is_echo_off: bool,
}

impl Default for Editor {
    fn default() -> Self {
        Self { line: LineEditor::new(LONGEST_LINE), echoes: Vec::new(), has_begun: false, is_echo_off: false }
    }
}

impl Tty {
    /// Prints `prompt` and reads a line, until `has_news` returns true. Its argument is whether a line is half typed.
    pub async fn read_line(
        &mut self,
        prompt: &str,
        deadline: Time,
        has_news: &dyn Fn(bool) -> bool,
    ) -> Result<Input, Hangup> {
        let pc = self.pc.clone();
        // A prompt turns output on again.
        if std::mem::take(&mut self.is_muted) {
            self.output.bytes = b"^O\r\n".into();
        }
        self.retype(prompt);
        loop {
            while self.output.bytes.len() < ECHO_BURST
                && let Some(byte) = self.next_byte()
            {
                if let Some(entry) = self.take_typed(prompt, byte) {
                    self.editor = Editor::default();
                    return Ok(entry);
                }
            }
            self.send(false).await;
            let outcome = pc.wait(deadline, || {
                self.receive();
                match self.check_line(!self.script.is_empty()) {
                    Err(hangup) => Some(Err(hangup)),
                    Ok(()) if self.has_input() => Some(Ok(None)),
                    Ok(()) => has_news(!self.editor.line.text().is_empty()).then_some(Ok(Some(Input::Woken))),
                }
            });
            let outcome = outcome.await.filter(|_| pc.now() < deadline);
            if let Some(entry) = outcome.unwrap_or(Ok(Some(Input::TimedOut)))? {
                return Ok(entry);
            }
        }
    }

    /// Discards a half-typed line when its question is cancelled.
    pub fn forget_line(&mut self) {
        self.editor = Editor::default();
        self.output.finish_line();
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.script
            .pop_front()
            .or_else(|| self.typed.pop_front().inspect(|&byte| self.signals -= usize::from(is_signal(byte))))
    }

    fn retype(&mut self, prompt: &str) {
        let glyphs = self.editor.line.text().chars().zip(&self.editor.echoes);
        let echoed: String = glyphs.filter(|(_, is_echoed)| **is_echoed).map(|(glyph, _)| glyph).collect();
        self.output.put(prompt);
        self.output.put(&echoed);
    }

    fn erase_line(&mut self) {
        let code = self.terminal_type.erase_code;
        if code.is_empty() || self.cockpit.as_ref().is_some_and(Cockpit::is_open) {
            self.output.erase(self.output.column());
        } else {
            self.output.restart_line(code);
        }
    }

    /// An arrow key sends ESC, `[` and a letter together, and must not repeat a command.
    fn skip_key_sequence(&mut self) -> bool {
        let Some(sequence) = Sequence::parse(self.typed.make_contiguous()).filter(Sequence::is_csi) else {
            return false;
        };
        for _ in 0..sequence.length() {
            self.next_byte();
        }
        true
    }

    /// Edits the end of the line, and echoes that unless ^G has hidden it.
    fn edit_with_echo(&mut self, edit: Edit) {
        match self.editor.line.apply(edit) {
            Change::Inserted(glyph) => {
                self.editor.echoes.push(!self.editor.is_echo_off);
                if !self.editor.is_echo_off {
                    self.output.put(glyph.encode_utf8(&mut [0; 4]));
                }
            }
            Change::Removed(_) => {
                let gone = self.editor.echoes.drain(self.editor.line.length()..);
                self.output.erase(gone.filter(|&is_echoed| is_echoed).count());
            }
            Change::Overwritten(_) | Change::Nothing => {}
        }
    }

    /// If the caller's terminal echoes locally, only the output of ^R and ^T is sent.
    fn take_typed(&mut self, prompt: &str, byte: u8) -> Option<Input> {
        let printed = self.output.bytes.len();
        let entry = self.edit(prompt, byte);
        if matches!(&self.connection, Connection::Line(line) if line.refuses_echo())
            && !matches!(byte, CTRL_R | CTRL_T)
        {
            self.output.bytes.truncate(printed);
        }
        entry
    }

    fn edit(&mut self, prompt: &str, byte: u8) -> Option<Input> {
        if byte == ESCAPE && self.skip_key_sequence() {
            return None;
        }
        let is_first = !std::mem::replace(&mut self.editor.has_begun, true);
        match byte {
            b'\n'..=b'\r' | ESCAPE | CTRL_Z | CTRL_C => return Some(self.end_line(byte, is_first)),
            CTRL_G => self.editor.is_echo_off = !self.editor.is_echo_off,
            BACKSPACE | RUBOUT => self.edit_with_echo(Edit::Backspace),
            CTRL_U => {
                self.editor = Editor { has_begun: true, ..Editor::default() };
                self.erase_line();
                self.retype(prompt);
            }
            CTRL_R => {
                if let Some(cockpit) = self.cockpit.as_mut().filter(|cockpit| cockpit.is_open()) {
                    cockpit.redraw();
                }
                self.erase_line();
                self.retype(prompt);
            }
            CTRL_T => {
                self.editor.has_begun = !is_first;
                self.describe_job();
                self.retype(prompt);
            }
            // ^O has no effect at a prompt.
            CTRL_O => self.editor.has_begun = !is_first,
            b'\t' => self.edit_with_echo(Edit::Type(' ')),
            b' '..=b'~' => self.edit_with_echo(Edit::Type(char::from(byte))),
            _ => {}
        }
        None
    }

    fn end_line(&mut self, byte: u8, is_first: bool) -> Input {
        let text = self.editor.line.text().into();
        let (echo, entry) = match byte {
            CTRL_C => ("^C", Input::Interrupt),
            CTRL_Z => ("^Z", Input::Last(text)),
            ESCAPE if is_first => ("", Input::Repeat),
            _ => ("", Input::Line(text)),
        };
        self.output.line(echo);
        entry
    }
}

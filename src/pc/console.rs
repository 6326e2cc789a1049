//! The console: the PC's own screen and keyboard, a terminal on COM1, or a batch job's standard streams.

use super::{Key, Pc};
use crate::cp437;
use crate::dos::ansi::{AnsiSys, Parser, Piece};
use crate::hardware::clock::Time;
use std::collections::VecDeque;

/// What DOS, ANSI.SYS and the BIOS spend on one byte: about 8,000 bytes a second at 4.77 MHz.
const CYCLES_PER_BYTE: u64 = 600;
/// So many bytes appear at once.
const BURST: usize = 16;

pub enum Console {
    Screen {
        ansi: AnsiSys,
        /// DOS reports a key with no character as 0 and then this scan code.
        pending_scan: Option<u8>,
    },
    /// A terminal of this type is on COM1.
    Serial(&'static str),
    Batch(Batch),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

/// Standard streams, as text. The host empties `printed` and fills `input`.
#[derive(Default)]
pub struct Batch {
    pub printed: Vec<(Stream, String)>,
    pub input: VecDeque<u8>,
    pub wants_input: bool,
    pub input_ended: bool,
    /// Standard output is closed or full.
    pub output_failed: bool,
    /// The job has done its work in files, and its output only tells of that.
    pub has_done_work: bool,
    escapes: Parser,
}

impl Console {
    pub fn screen() -> Self {
        Self::Screen { ansi: AnsiSys::default(), pending_scan: None }
    }

    pub fn batch() -> Self {
        Self::Batch(Batch::default())
    }
}

/// `text` with nothing that a terminal would obey but line ends and tabs.
fn harmless(text: &str) -> impl Iterator<Item = char> {
    let replace = |glyph: char| if glyph.is_control() && !matches!(glyph, '\n' | '\t') { '?' } else { glyph };
    text.chars().filter(|&glyph| glyph != '\r').map(replace)
}

impl Pc {
    /// The type of the serial terminal that is the console, if one is.
    pub(crate) fn terminal(&self) -> Option<&'static str> {
        if let Console::Serial(name) = self.system().console { Some(name) } else { None }
    }

    /// Whether the console is the PC's own screen, so that [`Self::show`] can be seen.
    pub fn has_screen(&self) -> bool {
        matches!(self.system().console, Console::Screen { .. })
    }

    /// Whether this is a batch job, which nobody watches.
    pub fn is_batch(&self) -> bool {
        matches!(self.system().console, Console::Batch(_))
    }

    /// Whether a batch job's output is being lost, so that a job which only prints may as well stop.
    pub(crate) fn is_unheard(&self) -> bool {
        matches!(&self.system().console, Console::Batch(batch) if batch.output_failed)
    }

    /// Says that a batch job has succeeded even if its output is lost, so that no caller runs it twice.
    pub(crate) fn note_work_done(&self) {
        if let Console::Batch(batch) = &mut self.system().console {
            batch.has_done_work = true;
        }
    }

    /// Prints text on the console. `\n` starts a new line; no other control character gets through.
    pub async fn print(&self, text: &str) {
        self.print_to(Stream::Output, text).await;
    }

    /// Like [`Self::print`], but in a batch job it goes to standard error.
    pub async fn report(&self, text: &str) {
        self.print_to(Stream::Errors, text).await;
    }

    async fn print_to(&self, stream: Stream, text: &str) {
        if self.is_batch() {
            return self.print_batch(stream, harmless(text).collect()).await;
        }
        let mut bytes = Vec::with_capacity(text.len());
        for glyph in harmless(text) {
            match glyph {
                '\n' => bytes.extend(b"\r\n"),
                '\t' => bytes.push(b'\t'),
                _ => bytes.push(self.console_byte(glyph)),
            }
        }
        self.write(&bytes).await;
    }

    /// A 7-bit terminal would take the upper half of CP437 as other characters, or as commands.
    pub(crate) fn console_byte(&self, glyph: char) -> u8 {
        cp437::printable(glyph).filter(|byte| byte.is_ascii() || self.terminal().is_none()).unwrap_or(b'?')
    }

    async fn print_batch(&self, stream: Stream, text: String) {
        let cycles = CYCLES_PER_BYTE * text.len() as u64;
        if let Console::Batch(batch) = &mut self.system().console {
            batch.printed.push((stream, text));
        }
        self.spin(cycles).await;
    }

    /// Sends CP437 bytes to the console as they are, escape sequences included.
    ///
    /// A batch job's output is plain, so there the sequences are left out.
    pub async fn write(&self, bytes: &[u8]) {
        if self.terminal().is_some() {
            for &byte in bytes {
                self.until(|| self.bios().send_serial(byte).then_some(())).await;
            }
        } else if self.is_batch() {
            let text = self.without_escapes(bytes);
            self.print_batch(Stream::Output, text).await;
        } else {
            for burst in bytes.chunks(BURST) {
                if let super::System { console: Console::Screen { ansi, .. }, bios, .. } = &mut *self.system()
                {
                    burst.iter().for_each(|&byte| ansi.write(bios, byte));
                }
                self.spin(CYCLES_PER_BYTE * burst.len() as u64).await;
            }
        }
    }

    /// Takes as long as so many bytes take to reach the PC's own screen through [`Self::write`].
    pub(crate) async fn charge_for_output(&self, bytes: usize) {
        self.spin(CYCLES_PER_BYTE * bytes as u64).await;
    }

    fn without_escapes(&self, bytes: &[u8]) -> String {
        let Console::Batch(batch) = &mut self.system().console else { return String::new() };
        let shown = |piece| match piece {
            Piece::Byte(0 | 0x07 | 0x08 | b'\r') => None,
            Piece::Byte(byte @ (b'\n' | b'\t')) => Some(char::from(byte)),
            Piece::Byte(byte) => Some(cp437::to_char(byte)),
            _ => None,
        };
        bytes.iter().filter_map(|&byte| batch.escapes.feed(byte)).filter_map(shown).collect()
    }

    /// Drops an escape sequence that was left unfinished, so that it cannot swallow what follows.
    pub(crate) fn end_sequence(&self) {
        match &mut self.system().console {
            Console::Screen { ansi, .. } => ansi.end_sequence(),
            Console::Batch(batch) => batch.escapes = Parser::default(),
            Console::Serial(_) => {}
        }
    }

    /// Waits until all that was written has reached the terminal.
    pub(crate) async fn drain(&self) {
        self.until(|| self.bios().is_serial_idle().then_some(())).await;
    }

    /// The next byte of console input, if one waits. On the PC an arrow or function key is 0 and a scan code.
    pub(crate) fn poll_byte(&self) -> Option<u8> {
        let super::System { console, bios, key_checks, .. } = &mut *self.system();
        *key_checks += 1;
        match console {
            Console::Screen { pending_scan, .. } => pending_scan.take().or_else(|| {
                let key = bios.read_key()?.compatible();
                *pending_scan = (key.character == 0).then_some(key.scan);
                Some(key.character)
            }),
            Console::Serial(_) => bios.receive_serial(),
            Console::Batch(batch) => {
                batch.wants_input = batch.input.is_empty();
                batch.input.pop_front()
            }
        }
    }

    /// The next key, if one waits. A serial terminal's arrow keys arrive as the characters that they send.
    pub fn poll_key(&self) -> Option<Key> {
        if !self.has_screen() {
            return self.poll_byte().map(Key::from_byte);
        }
        let mut system = self.system();
        system.key_checks += 1;
        system.bios.read_key().map(Key::from_code)
    }

    /// Waits for a key.
    pub async fn key(&self) -> Key {
        self.until(|| self.poll_key()).await
    }

    /// Waits for a key, but no later than `deadline` on the clock of [`Self::now`].
    pub async fn key_before(&self, deadline: Time) -> Option<Key> {
        self.wait(deadline, || self.poll_key()).await
    }

    /// Waits for a key. Gives `None` once a batch job's input has ended.
    pub(crate) async fn key_or_end(&self) -> Option<Key> {
        let has_ended = || matches!(&self.system().console, Console::Batch(batch) if batch.input_ended);
        self.until(|| self.poll_key().map(Some).or_else(|| has_ended().then_some(None))).await
    }
}

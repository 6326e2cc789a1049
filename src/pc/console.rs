//! Printing and reading keys, on whichever console the machine has.

use super::{Key, Pc};
use crate::cp437;
use crate::dos::ansi::{Dialect, Parser, Token};
use crate::dos::console::{BURST, CYCLES_PER_BYTE, Console, Demand, Printed, Stream};
use crate::hardware::clock::Time;

/// `text` without CRs, and with `?` for every other control character except LF and tab.
fn sanitised(text: &str) -> impl Iterator<Item = char> {
    let replace = |glyph: char| if glyph.is_control() && !matches!(glyph, '\n' | '\t') { '?' } else { glyph };
    text.chars().filter(|&glyph| glyph != '\r').map(replace)
}

impl Pc {
    /// The type of the serial terminal that is the console, if one is.
    pub(crate) fn terminal(&self) -> Option<&'static str> {
        if let Console::Serial(name) = self.system().peripherals.console { Some(name) } else { None }
    }

    /// Whether the console is the PC's own screen, so that [`Self::show`] can be seen.
    pub fn has_screen(&self) -> bool {
        self.system().peripherals.console.is_screen()
    }

    /// Whether this is a batch job, which nobody watches.
    pub fn is_batch(&self) -> bool {
        matches!(self.system().peripherals.console, Console::Batch(_))
    }

    /// Whether writing a batch job's output has failed, so that a job which only prints can stop early.
    pub(crate) fn has_output_failed(&self) -> bool {
        matches!(&self.system().peripherals.console, Console::Batch(batch) if batch.output_failed)
    }

    /// Marks a batch job as successful even if its output is lost, so that a caller does not run it twice.
    pub(crate) fn note_work_done(&self) {
        if let Console::Batch(batch) = &mut self.system().peripherals.console {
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
            return self.print_batch(stream, sanitised(text).collect()).await;
        }
        let mut bytes = Vec::with_capacity(text.len());
        for glyph in sanitised(text) {
            match glyph {
                '\n' => bytes.extend(b"\r\n"),
                '\t' => bytes.push(b'\t'),
                _ => bytes.push(self.console_byte(glyph)),
            }
        }
        self.write(&bytes).await;
    }

    /// The byte for a character. A 7-bit terminal gets `?` for the upper half of CP437, which it would misread.
    pub(crate) fn console_byte(&self, glyph: char) -> u8 {
        cp437::printable(glyph).filter(|byte| byte.is_ascii() || self.terminal().is_none()).unwrap_or(b'?')
    }

    async fn print_batch(&self, stream: Stream, text: String) {
        let cycles = CYCLES_PER_BYTE * text.len() as u64;
        if let Console::Batch(batch) = &mut self.system().peripherals.console {
            batch.printed.push((stream, Printed::Text(text)));
        }
        self.spin(cycles).await;
    }

    /// Sends CP437 bytes to the console as they are, escape sequences included.
    ///
    /// A batch job's output is plain, so there the sequences are left out.
    pub async fn write(&self, bytes: &[u8]) {
        if self.terminal().is_some() {
            for &byte in bytes {
                self.until(|| self.board().bios().send_serial(byte).then_some(())).await;
            }
        } else if self.is_batch() {
            let text = self.without_escapes(bytes);
            self.print_batch(Stream::Output, text).await;
        } else {
            for burst in bytes.chunks(BURST) {
                self.board().show(burst);
                self.spin(CYCLES_PER_BYTE * burst.len() as u64).await;
            }
        }
    }

    /// Takes as long as [`Self::write`] takes for this many bytes on the PC's own screen.
    pub(crate) async fn charge_for_output(&self, bytes: usize) {
        self.spin(CYCLES_PER_BYTE * bytes as u64).await;
    }

    fn without_escapes(&self, bytes: &[u8]) -> String {
        let Console::Batch(batch) = &mut self.system().peripherals.console else { return String::new() };
        let shown = |piece| match piece {
            Token::Byte(0 | 0x07 | 0x08 | b'\r') => None,
            Token::Byte(byte @ (b'\n' | b'\t')) => Some(char::from(byte)),
            Token::Byte(byte) => Some(cp437::to_char(byte)),
            _ => None,
        };
        bytes.iter().filter_map(|&byte| batch.escapes.feed(byte)).filter_map(shown).collect()
    }

    /// Drops an escape sequence that was left unfinished, so that it cannot swallow what follows.
    pub(crate) fn end_sequence(&self) {
        let system = &mut *self.system();
        match &mut system.peripherals.console {
            Console::Screen => system.board.console.ansi.end_sequence(),
            Console::Batch(batch) => batch.escapes = Parser::default(),
            Console::Serial(_) => {}
        }
    }

    /// Takes the console's replies to queries, such as a cursor report. Otherwise they are read as keys.
    pub(crate) fn take_replies(&self) -> Vec<u8> {
        std::mem::take(&mut self.board().console.ansi.replies).into()
    }

    pub(crate) fn set_dialect(&self, dialect: Dialect) {
        self.board().console.ansi.dialect = dialect;
    }

    /// Waits until all that was written has reached the terminal.
    pub(crate) async fn drain(&self) {
        self.until(|| self.board().bios().is_serial_idle().then_some(())).await;
    }

    /// The next byte of console input, if one waits. On the PC an arrow or function key is 0 and a scan code.
    pub(crate) fn poll_byte(&self) -> Option<u8> {
        let super::System { board, peripherals, .. } = &mut *self.system();
        peripherals.key_checks += 1;
        match &mut peripherals.console {
            Console::Screen => {
                if let Some(byte) =
                    board.console.pending.take().or_else(|| board.console.ansi.replies.pop_front())
                {
                    return Some(byte);
                }
                let key = board.bios().read_key()?.compatible();
                board.console.pending = (key.character == 0).then_some(key.scan);
                Some(key.character)
            }
            Console::Serial(_) => board.bios().receive_serial(),
            // A Rust program may only be polling, so the host blocks on input only when the machine is idle.
            Console::Batch(batch) => batch.input.keystroke(Demand::WhenIdle),
        }
    }

    /// The next key, if one waits. A serial terminal's arrow keys arrive as the characters that they send.
    pub fn poll_key(&self) -> Option<Key> {
        if !self.has_screen() {
            return self.poll_byte().map(Key::from_byte);
        }
        let mut system = self.system();
        system.peripherals.key_checks += 1;
        let reply = system.board.console.ansi.replies.pop_front().map(Key::from_byte);
        reply.or_else(|| system.board.bios().read_key().map(Key::from_code))
    }

    /// Waits for a key.
    pub async fn key(&self) -> Key {
        self.until(|| self.poll_key()).await
    }

    /// Waits for a key, but no later than `deadline` on the clock of [`Self::now`].
    pub async fn key_before(&self, deadline: Time) -> Option<Key> {
        self.wait(deadline, || self.poll_key()).await
    }

    /// Waits for a key. Returns `None` once a batch job's input has ended.
    pub(crate) async fn key_or_end(&self) -> Option<Key> {
        let has_ended =
            || matches!(&self.system().peripherals.console, Console::Batch(batch) if batch.input.has_ended);
        self.until(|| self.poll_key().map(Some).or_else(|| has_ended().then_some(None))).await
    }
}

//! Standard output and standard error.

use crate::cp437;
use crate::dos::ansi::{Parser, Token};
use crate::dos::console::{Printed, Stream};
use std::io::{self, BufWriter, IsTerminal, Write};

/// A write error does not stop a Rust program, since that could leave its files half written.
pub struct Writer {
    stream: BufWriter<io::StdoutLock<'static>>,
    /// For standard output, then for standard error.
    translators: [Translator; 2],
    pub failure: Option<io::Error>,
}

/// Converts a binary's output to the host's text.
struct Translator {
    is_raw: bool,
    /// Set for a terminal, to filter out all escape sequences except colours. The binary is not trusted.
    escapes: Option<Parser>,
    /// A CR is held back until it is known whether an LF follows.
    holds_return: bool,
}

impl Translator {
    fn new(is_raw: bool, is_terminal: bool) -> Self {
        Self { is_raw, escapes: is_terminal.then(Parser::default), holds_return: false }
    }

    fn translate(&mut self, bytes: Vec<u8>) -> Vec<u8> {
        if self.is_raw {
            return bytes;
        }
        let mut text = String::with_capacity(bytes.len());
        for byte in bytes {
            if std::mem::replace(&mut self.holds_return, byte == b'\r') && !matches!(byte, b'\n' | b'\r') {
                text.push('\r');
            }
            match self.escapes.as_mut().map_or(Some(Token::Byte(byte)), |parser| parser.feed(byte)) {
                Some(Token::Byte(b'\r')) => {}
                Some(Token::Byte(byte @ 0x07..=0x0A)) => text.push(byte.into()),
                Some(Token::Byte(byte)) if self.escapes.is_some() => text.push(cp437::to_char(byte)),
                Some(Token::Byte(byte)) => text.push(cp437::stream_char(byte)),
                Some(Token::Control { marker: None, parameters, command: b'm', .. }) => {
                    let numbers: Vec<String> = parameters.iter().map(u16::to_string).collect();
                    text += &format!("\x1b[{}m", numbers.join(";"));
                }
                _ => {}
            }
        }
        text.into()
    }
}

impl Writer {
    pub fn new(is_raw: bool) -> Self {
        let translators = [io::stdout().is_terminal(), io::stderr().is_terminal()]
            .map(|is_terminal| Translator::new(is_raw, is_terminal));
        Self { stream: BufWriter::new(io::stdout().lock()), translators, failure: None }
    }

    pub fn print(&mut self, printed: Vec<(Stream, Printed)>) {
        let is_watched = !printed.is_empty() && self.translators[0].escapes.is_some();
        for (stream, printed) in printed {
            let bytes = match printed {
                Printed::Text(text) => text.into(),
                Printed::Bytes(bytes) => self.translators[stream as usize].translate(bytes),
            };
            if stream == Stream::Errors {
                self.flush();
                io::stderr().write_all(&bytes).ok();
            } else if self.failure.is_none() {
                self.failure = self.stream.write_all(&bytes).err();
            }
        }
        if is_watched {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        self.failure = self.failure.take().or_else(|| self.stream.flush().err());
    }
}

//! Standard input, converted to CP437 and DOS line ends.

use crate::text::line_to_cp437;
use std::io::{self, BufRead, BufReader, Read, Stdin};

const CHUNK: usize = 1 << 16;

pub struct Reader {
    /// Nothing is read before the program asks, since the input may be meant for a later command.
    source: BufReader<Stdin>,
    is_raw: bool,
    is_first: bool,
}

impl Reader {
    pub fn new(is_raw: bool) -> Self {
        Self { source: BufReader::with_capacity(CHUNK, io::stdin()), is_raw, is_first: true }
    }

    /// Whether [`Self::read`] would return at once. The first call waits briefly for the other end of a pipe to start.
    pub fn is_ready(&mut self) -> bool {
        !self.source.buffer().is_empty() || is_readable(std::mem::take(&mut self.is_first))
    }

    /// Waits for more input. Returns no bytes at the end of the input.
    pub fn read(&mut self) -> Vec<u8> {
        let mut bytes = Vec::from(self.source.fill_buf().unwrap_or_default());
        self.source.consume(bytes.len());
        if self.is_raw {
            return bytes;
        }
        // A character or a line end must not be cut in two.
        if bytes.last().is_some_and(|&last| !last.is_ascii() || last == b'\r') {
            self.source.by_ref().take(CHUNK as u64).read_until(b'\n', &mut bytes).ok();
        }
        let text: Vec<u8> = bytes.split_inclusive(|&byte| byte == b'\n').flat_map(dos_line).collect();
        if text.is_empty() && !bytes.is_empty() { self.read() } else { text }
    }
}

/// The line in CP437, with CR before its LF.
fn dos_line(line: &[u8]) -> Vec<u8> {
    let mut bytes = line_to_cp437(line);
    if bytes.ends_with(b"\n") && !bytes.ends_with(b"\r\n") {
        bytes.insert(bytes.len() - 1, b'\r');
    }
    bytes
}

#[cfg(unix)]
fn is_readable(is_first: bool) -> bool {
    use std::os::fd::AsRawFd;
    let timeout = std::time::Duration::from_millis(if is_first { 20 } else { 0 });
    crate::os::sleep::until_readable(&[io::stdin().as_raw_fd()], timeout)
}

/// On other systems, input counts as ready unless it comes from a terminal.
#[cfg(not(unix))]
fn is_readable(_: bool) -> bool {
    !io::IsTerminal::is_terminal(&io::stdin())
}

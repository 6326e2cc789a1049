//! TYPE: sends files to the console, escape sequences and all.

use crate::dos::text;
use crate::pc::{Outcome, Pc, Program};
use crate::{Error, cp437};

pub fn program() -> Program {
    Program::new("type", "Show a text or ANSI file", main).takes_host_paths().leaves_output()
}

async fn main(pc: Pc, files: Vec<String>) -> Outcome {
    if files.is_empty() {
        return Err(Error::usage("name a file: TYPE FILE"));
    }
    for file in files {
        let bytes = pc.drive().read(&file)?;
        pc.write(&console_bytes(&bytes)).await;
        pc.end_sequence();
    }
    Ok(0)
}

/// A file up to its 1A, with CR before each LF, and turned into CP437 if it was saved as Unicode.
pub fn console_bytes(file: &[u8]) -> Vec<u8> {
    let bytes = if [text::UTF8_MARK, b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| file.starts_with(mark)) {
        text::decode(file).chars().map(|glyph| cp437::stream_byte(glyph).unwrap_or(b'?')).collect()
    } else {
        // A little CP437 art can pass for UTF-8, but then it spells letters that CP437 lacks.
        let body = text::before_end_of_file(file);
        str::from_utf8(body)
            .ok()
            .and_then(|text| text.chars().map(cp437::stream_byte).collect())
            .unwrap_or_else(|| body.to_vec())
    };
    let mut out = Vec::with_capacity(bytes.len());
    for byte in bytes {
        if byte == b'\n' && out.last() != Some(&b'\r') {
            out.push(b'\r');
        }
        out.push(byte);
    }
    out
}

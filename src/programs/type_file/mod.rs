//! TYPE: sends files to the console, escape sequences and all.

mod sauce;

use crate::hardware::video::COLUMNS;
use crate::pc::{Outcome, Pc, Program};
use crate::text;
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
        prepare_screen(&pc, &file, &bytes)?;
        pc.write(&console_bytes(&bytes)).await;
        pc.end_sequence();
    }
    Ok(0)
}

/// Does what the file's SAUCE record asks, if it has one. Art that the screen would fold is refused.
pub fn prepare_screen(pc: &Pc, name: &str, file: &[u8]) -> Result<(), Error> {
    let Some(sauce) = sauce::split(file).1.filter(|_| !pc.is_batch()) else { return Ok(()) };
    if usize::from(sauce.width) > COLUMNS {
        return Err(Error::new(format!(
            "{name}: the art is {} columns wide, and the screen has {COLUMNS}",
            sauce.width
        )));
    }
    if pc.has_screen() {
        pc.board().bios().set_blink(sauce.blinks);
    }
    Ok(())
}

/// A file up to its 1A or SAUCE record, with CR before each LF, and in CP437 if it was saved as Unicode.
pub fn console_bytes(file: &[u8]) -> Vec<u8> {
    let file = sauce::split(file).0;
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

//! TYPE: sends files to the console, escape sequences and all.

pub(super) mod sauce;

use crate::hardware::video::COLUMNS;
use crate::pc::{Outcome, Pc, Program};
use crate::{Error, text};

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

/// Does what the file's SAUCE record asks, if it has one. Art wider than the screen is an error.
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
    let bytes = text::file_to_cp437(sauce::split(file).0);
    let mut out = Vec::with_capacity(bytes.len());
    for byte in bytes {
        if byte == b'\n' && out.last() != Some(&b'\r') {
            out.push(b'\r');
        }
        out.push(byte);
    }
    out
}

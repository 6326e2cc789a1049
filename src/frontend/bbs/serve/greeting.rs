//! Asking a caller for his name, which a board would have known.

use crate::cp437;
use crate::frontend::bbs::call::Ending;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::tty::InputReader;
use crate::os::network::limits::Timer;
use crate::os::shutdown;
use crossterm::event::{Event, KeyCode};

const PROMPT: &str = "\r\nYour name: ";
const RUB_OUT: &[u8] = b"\x08 \x08";
/// Doors keep no more of a name than boards did.
const LONGEST_NAME: usize = 25;

/// Doors put names into their own files and colour codes, so little but letters and digits is taken.
fn is_allowed(glyph: char) -> bool {
    cp437::printable(glyph).is_some() && (glyph.is_alphanumeric() || " .-'_".contains(glyph))
}

pub fn ask_name(caller: &mut Peer, mut timer: Timer, is_utf8: bool) -> Result<String, Ending> {
    let (mut decoder, mut name) = (InputReader::for_caller(is_utf8), String::new());
    caller.send(PROMPT.into());
    loop {
        let typed = if caller.is_stalled() { None } else { caller.receive() };
        let mut events = Vec::new();
        for byte in typed.unwrap_or_default() {
            timer.reset_idle();
            decoder.feed(byte, &mut events);
        }
        for key in events.iter().filter_map(Event::as_key_event).filter(|key| key.modifiers.is_empty()) {
            match key.code {
                KeyCode::Enter if name.trim().is_empty() => {
                    name.clear();
                    caller.send(PROMPT.into());
                }
                KeyCode::Enter => {
                    caller.send(b"\r\n".into());
                    return Ok(name.split_whitespace().collect::<Vec<_>>().join(" "));
                }
                KeyCode::Backspace if name.pop().is_some() => caller.send(RUB_OUT.into()),
                KeyCode::Char(glyph) if is_allowed(glyph) && name.chars().count() < LONGEST_NAME => {
                    name.push(glyph);
                    let echo = glyph.to_string();
                    caller.send(if is_utf8 { echo.into() } else { cp437::encode(&echo) });
                }
                _ => {}
            }
        }
        match timer.expired() {
            _ if caller.link.has_ended() || caller.link.is_broken() => return Err(Ending::HungUp),
            _ if shutdown::has_signal() => return Err(Ending::Signal),
            Some(timeout) => return Err(Ending::Timeout(timeout)),
            None => std::thread::park_timeout(LONGEST_WAIT),
        }
    }
}

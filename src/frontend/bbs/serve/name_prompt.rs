//! Asks a caller for a name, since there is no BBS to supply one.

use crate::cp437;
use crate::frontend::bbs::call::EndReason;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::tty::InputReader;
use crate::os::network::limits::Timer;
use crate::os::shutdown;
use crossterm::event::{Event, KeyCode};

const PROMPT: &str = "\r\nYour name: ";
const ERASE: &[u8] = b"\x08 \x08";
/// The usual limit on names in BBS software, which doors assume.
const LONGEST_NAME: usize = 25;

/// Doors write names into their own files and among colour codes, so little besides letters and digits is allowed.
fn is_allowed(glyph: char) -> bool {
    cp437::printable(glyph).is_some() && (glyph.is_alphanumeric() || " .-'_".contains(glyph))
}

pub fn ask_name(caller: &mut Peer, mut timer: Timer, is_utf8: bool) -> Result<String, EndReason> {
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
                KeyCode::Backspace if name.pop().is_some() => caller.send(ERASE.into()),
                KeyCode::Char(glyph) if is_allowed(glyph) && name.chars().count() < LONGEST_NAME => {
                    name.push(glyph);
                    let echo = glyph.to_string();
                    caller.send(if is_utf8 { echo.into() } else { cp437::encode(&echo) });
                }
                _ => {}
            }
        }
        match timer.expired() {
            _ if caller.link.has_ended() || caller.link.is_broken() => return Err(EndReason::CallerHungUp),
            _ if shutdown::has_signal() => return Err(EndReason::Signal),
            Some(timeout) => return Err(EndReason::Timeout(timeout)),
            None => std::thread::park_timeout(LONGEST_WAIT),
        }
    }
}

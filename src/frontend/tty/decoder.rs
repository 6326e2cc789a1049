//! From the bytes that a terminal sends to keys, pastes and mouse reports. It never waits: it is told when to give up.

use crate::cp437;
use crate::machine::LONGEST_TEXT;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use std::time::Duration;

const ESCAPE: u8 = 0x1B;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key is longer, so what is gets dropped.
const LONGEST_SEQUENCE: usize = 64;
/// The Esc key is also how other keys begin, so it is known only by the silence after it.
const ESCAPE_PATIENCE: Duration = Duration::from_millis(20);
const SEQUENCE_PATIENCE: Duration = Duration::from_millis(250);
const PASTE_PATIENCE: Duration = Duration::from_secs(2);
/// The number of Pause in kitty's keyboard protocol.
const KITTY_PAUSE: u32 = 57_362;

#[derive(Default)]
pub struct Decoder {
    /// The bytes so far of a key, or of what may be the end of a paste.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    follows_return: bool,
    /// The terminal may be a BBS terminal program, whose keys differ from xterm's.
    is_callers: bool,
    is_cp437: bool,
}

enum Found {
    Key(KeyCode, KeyModifiers),
    Mouse(MouseEvent),
    /// Where the cursor is, after it was sent to the far corner: columns and rows.
    Size(u16, u16),
    Unfinished,
    Unknown,
}

fn plain(code: KeyCode) -> Found {
    Found::Key(code, KeyModifiers::NONE)
}

fn control(byte: u8) -> Found {
    Found::Key(KeyCode::Char(byte.into()), KeyModifiers::CONTROL)
}

fn recognise(bytes: &[u8]) -> Found {
    match *bytes {
        [ESCAPE] | [ESCAPE, b'[' | b'O'] | [ESCAPE, b'[', b'['] => Found::Unfinished,
        // The Linux console's own F1 to F5, and its Pause.
        [ESCAPE, b'[', b'[', letter @ b'A'..=b'E'] => plain(KeyCode::F(letter - b'A' + 1)),
        [ESCAPE, b'[', b'P'] => plain(KeyCode::Pause),
        [ESCAPE, b'[' | b'O', .., b' '..=b'?'] if bytes.len() < LONGEST_SEQUENCE => Found::Unfinished,
        [ESCAPE, b'[', b'<', ref parameters @ .., last @ (b'M' | b'm')] => {
            recognise_mouse(parameters, last == b'M').map_or(Found::Unknown, Found::Mouse)
        }
        [ESCAPE, b'[' | b'O', ref parameters @ .., last] => recognise_sequence(parameters, last),
        [ESCAPE, ref rest @ ..] => match recognise(rest) {
            Found::Key(code, modifiers) => Found::Key(code, modifiers | KeyModifiers::ALT),
            other => other,
        },
        [b'\r'] => plain(KeyCode::Enter),
        [b'\t'] => plain(KeyCode::Tab),
        [0x7F] => plain(KeyCode::Backspace),
        [0] => control(b' '),
        [byte @ ..b' '] => control((byte + b'@').to_ascii_lowercase()),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.chars().next().map_or(Found::Unknown, |glyph| plain(KeyCode::Char(glyph))),
            Err(error) if error.error_len().is_none() => Found::Unfinished,
            Err(_) => Found::Unknown,
        },
    }
}

/// What only a caller's terminal sends.
fn recognise_callers(bytes: &[u8], is_cp437: bool) -> Option<Found> {
    match *bytes {
        [0x08] => Some(plain(KeyCode::Backspace)),
        [b'\n'] => Some(plain(KeyCode::Enter)),
        [byte @ 0x80..=0xFF] if is_cp437 => Some(plain(KeyCode::Char(cp437::to_char(byte)))),
        [ESCAPE, b'[', b'K'] => Some(plain(KeyCode::End)),
        [ESCAPE, b'[', b'V'] => Some(plain(KeyCode::PageUp)),
        [ESCAPE, b'[', b'U'] => Some(plain(KeyCode::PageDown)),
        [ESCAPE, b'[', b'@'] => Some(plain(KeyCode::Insert)),
        [ESCAPE, b'[', ref parameters @ .., b'R'] => {
            let (rows, columns) = str::from_utf8(parameters).ok()?.split_once(';')?;
            // In the first row it is F3 with a modifier.
            Some(Found::Size(columns.parse().ok()?, rows.parse().ok().filter(|&rows| rows > 1)?))
        }
        _ => None,
    }
}

/// SGR's form: a button with its flags, then a column and a row that count from 1.
fn recognise_mouse(parameters: &[u8], is_down: bool) -> Option<MouseEvent> {
    const MODIFIERS: u16 = 0x1C;
    const MOTION: u16 = 0x20;
    const WHEEL: u16 = 0x40;
    const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
    let mut numbers = str::from_utf8(parameters).ok()?.split(';').map(|digits| digits.parse::<u16>().ok());
    let (code, column, row) = (numbers.next()?? & !MODIFIERS, numbers.next()??, numbers.next()??);
    let kind = match (code & !3, BUTTONS.get(usize::from(code & 3)).copied()) {
        (0, Some(button)) if is_down => MouseEventKind::Down(button),
        (0, Some(button)) => MouseEventKind::Up(button),
        (MOTION, Some(button)) => MouseEventKind::Drag(button),
        (MOTION, None) => MouseEventKind::Moved,
        _ if code == WHEEL => MouseEventKind::ScrollUp,
        _ if code == WHEEL + 1 => MouseEventKind::ScrollDown,
        _ => return None,
    };
    Some(MouseEvent {
        kind,
        column: column.saturating_sub(1),
        row: row.saturating_sub(1),
        modifiers: KeyModifiers::NONE,
    })
}

/// As xterm sends them: a key's number or letter, and one more than the sum of its modifiers.
fn recognise_sequence(parameters: &[u8], last: u8) -> Found {
    let mut numbers =
        parameters.split(|&byte| byte == b';').map(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
    let (number, sum) = (numbers.next().flatten().unwrap_or(1), numbers.next().flatten().unwrap_or(1));
    let code = match (last, number) {
        (b'A', _) => KeyCode::Up,
        (b'B', _) => KeyCode::Down,
        (b'C', _) => KeyCode::Right,
        (b'D', _) => KeyCode::Left,
        (b'E' | b'G', _) => KeyCode::KeypadBegin,
        (b'H', _) | (b'~', 1 | 7) => KeyCode::Home,
        (b'F', _) | (b'~', 4 | 8) => KeyCode::End,
        (b'M', 1) => KeyCode::Enter,
        (b'P'..=b'S', 1) => KeyCode::F(last - b'P' + 1),
        (b'Z', _) => KeyCode::BackTab,
        (b'~', 2) => KeyCode::Insert,
        (b'~', 3) => KeyCode::Delete,
        (b'~', 5) => KeyCode::PageUp,
        (b'~', 6) => KeyCode::PageDown,
        (b'~', 11..=15) => KeyCode::F(number as u8 - 10),
        (b'~', 17..=21) => KeyCode::F(number as u8 - 11),
        (b'~', 23..=24) => KeyCode::F(number as u8 - 12),
        (b'u', KITTY_PAUSE) => KeyCode::Pause,
        (b'u', 0x1B) => KeyCode::Esc,
        (b'u', ..0x80) => match recognise(&[number as u8]) {
            Found::Key(code, _) => code,
            other => return other,
        },
        _ => return Found::Unknown,
    };
    let mut modifiers = KeyModifiers::NONE;
    for (bit, modifier) in [(1, KeyModifiers::SHIFT), (2, KeyModifiers::ALT), (4, KeyModifiers::CONTROL)] {
        modifiers.set(modifier, sum.saturating_sub(1) & bit != 0);
    }
    Found::Key(code, modifiers)
}

impl Decoder {
    pub fn for_caller(is_utf8: bool) -> Self {
        Self { is_callers: true, is_cp437: !is_utf8, ..Self::default() }
    }

    pub fn feed(&mut self, byte: u8, events: &mut Vec<Event>) {
        if self.paste.is_some() {
            return self.feed_paste(byte, events);
        }
        // Over telnet or a serial line, Return can be CR NUL or CR LF.
        if std::mem::replace(&mut self.follows_return, byte == b'\r') && matches!(byte, 0 | b'\n') {
            return;
        }
        if !self.can_continue_with(byte) {
            self.give_up(events);
        }
        self.pending.push(byte);
        if self.pending == PASTE_START && !self.is_callers {
            self.paste = Some(Vec::new());
        }
        let callers = self.is_callers.then(|| recognise_callers(&self.pending, self.is_cp437)).flatten();
        match callers.unwrap_or_else(|| recognise(&self.pending)) {
            Found::Unfinished => return,
            Found::Size(columns, rows) => events.push(Event::Resize(columns, rows)),
            Found::Key(code, modifiers) => events.push(Event::Key(KeyEvent::new(code, modifiers))),
            Found::Mouse(event) => events.push(Event::Mouse(event)),
            Found::Unknown => {}
        }
        self.pending.clear();
    }

    /// A broken sequence or character must not take the next key with it.
    fn can_continue_with(&self, byte: u8) -> bool {
        match self.pending[..] {
            [] => true,
            [ESCAPE] => byte != ESCAPE && (byte.is_ascii() || !self.is_cp437),
            [ESCAPE, b'[' | b'O', ..] => matches!(byte, b' '..=b'~'),
            _ => matches!(byte, 0x80..=0xBF),
        }
    }

    fn feed_paste(&mut self, byte: u8, events: &mut Vec<Event>) {
        let Some(paste) = &mut self.paste else { return };
        if PASTE_END[self.pending.len()] != byte {
            paste.append(&mut self.pending);
        }
        if PASTE_END[self.pending.len()] == byte {
            self.pending.push(byte);
        } else {
            paste.push(byte);
        }
        // One byte too many is enough to have it refused.
        paste.truncate(LONGEST_TEXT + 1);
        if self.pending == PASTE_END {
            self.give_up(events);
        }
    }

    /// After how much silence to [`Self::give_up`], if something is unfinished.
    pub fn patience(&self) -> Option<Duration> {
        match self.pending[..] {
            _ if self.paste.is_some() => Some(PASTE_PATIENCE),
            [] => None,
            [ESCAPE] => Some(ESCAPE_PATIENCE),
            _ => Some(SEQUENCE_PATIENCE),
        }
    }

    /// Takes what is unfinished for all that there is.
    pub fn give_up(&mut self, events: &mut Vec<Event>) {
        match (self.paste.take(), &self.pending[..]) {
            (Some(paste), _) => events.push(Event::Paste(String::from_utf8_lossy(&paste).into())),
            (None, [ESCAPE]) => events.push(Event::Key(KeyCode::Esc.into())),
            (None, &[ESCAPE, byte @ (b'[' | b'O')]) => {
                events.push(Event::Key(KeyEvent::new(KeyCode::Char(byte.into()), KeyModifiers::ALT)));
            }
            (None, _) => {}
        }
        self.pending.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::live;
    use crate::frontend::tty::keys;
    use crate::machine::key_names;

    /// The keys that go down for `bytes` and the silence after them.
    fn pressed(bytes: &[u8]) -> String {
        let (mut decoder, mut events, mut names) = (Decoder::default(), Vec::new(), Vec::new());
        for &byte in bytes {
            decoder.feed(byte, &mut events);
        }
        decoder.give_up(&mut events);
        for event in events.into_iter().flat_map(keys::events) {
            match event {
                live::Event::Press(stroke) => names.push(key_names::name(stroke)),
                live::Event::Paste(text) => names.push(format!("<{text}>")),
                live::Event::Close => names.push("close".into()),
                _ => {}
            }
        }
        names.join(" ")
    }

    #[test]
    fn keys_are_found_and_nothing_else_is() {
        let cases: [(&[u8], &str); 15] = [
            (b"\x1b[E\x1bOE\x1b[Ga", "Pad5 Pad5 Pad5 a"),
            (b"a\r\0b\r\nc\r\r", "a Enter b Enter c Enter Enter"),
            (b"\x1b[A\x1bOB\x1b[1;5C\x1b[3~\x1b[Z", "Up Down Ctrl Right Del Shift Tab"),
            (b"\x1bOP\x1b[[E\x1b[17~\x1b[24;5~\x1b[1;2Q", "F1 F5 F6 Ctrl F12 Shift F2"),
            (b"\x03\x7f\t\x1c", "Ctrl Keyc Backspace Tab Ctrl Key\\"),
            (b"\x1b[P\x1b[57362;5u", "Pause Ctrl Pause"),
            (b"\x1b", "Esc"),
            (b"\x1b\x1b\x1b[A\x1bx", "Esc Esc Up Esc x"),
            (b"\x1b[", "Esc ["),
            (b"\x1b[?62;4c\x1b[99~\x1b[12;34R\x1b[Ia", "a"),
            (b"\x1b[1;\x1d", "close"),
            (b"\xc3\xa9\xc3a\xffb", "é a b"),
            (b"\x1b[200~a\x1b[A\x1b\x1b[201~b", "<a\x1b[A\x1b> b"),
            (b"\x1b[200~never closed", "<never closed>"),
            (b"\x1b[13u\x1b[99;5u", "Enter Ctrl Keyc"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(pressed(bytes), expected, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn mouse_reports_are_found_between_keys() {
        let (mut decoder, mut events) = (Decoder::default(), Vec::new());
        for &byte in b"\x1b[<35;1;2M\x1b[<16;80;25Ma\x1b[<2;3;4m\x1b[<65;1;1M\x1b[<0;1M\x1b[<128;1;1M" {
            decoder.feed(byte, &mut events);
        }
        let mouse =
            |kind, column, row| Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
        let expected = [
            mouse(MouseEventKind::Moved, 0, 1),
            mouse(MouseEventKind::Down(MouseButton::Left), 79, 24),
            Event::Key(KeyCode::Char('a').into()),
            mouse(MouseEventKind::Up(MouseButton::Right), 2, 3),
            mouse(MouseEventKind::ScrollDown, 0, 0),
        ];
        assert_eq!(events, expected);
    }

    #[test]
    fn after_any_noise_the_next_key_is_heard() {
        let mut random = crate::pc::Random::new(1);
        for _ in 0..2_000 {
            let mut noise: Vec<u8> =
                (0..12).map(|_| *random.pick(b"\x1b\x1b[[O;19~uA\xc3\xe2\x80\0").unwrap()).collect();
            noise.push(0x1D);
            assert!(pressed(&noise).ends_with("close"), "{}", noise.escape_ascii());
        }
    }
}

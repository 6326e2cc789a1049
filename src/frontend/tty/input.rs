//! Turns a terminal's bytes into key, paste and mouse events. It never blocks: the caller times out and flushes.

use crate::cp437;
use crate::machine::MAX_TEXT_BYTES;
use crate::pc::Key;
use crate::pc::key_sequence::{ESCAPE, KEYPAD_CENTRE, Sequence};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use std::time::Duration;

const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key's sequence is this long, so a longer sequence is dropped.
const LONGEST_SEQUENCE: usize = 64;
/// Other keys begin with ESC too, so ESC is the Esc key only if nothing follows within this time.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(20);
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(250);
const PASTE_TIMEOUT: Duration = Duration::from_secs(2);
/// The number of Pause in kitty's keyboard protocol.
const KITTY_PAUSE: u32 = 57_362;

#[derive(Default)]
pub struct InputReader {
    /// The bytes so far of a key, or of what may be the end of a paste.
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    follows_return: bool,
    /// The terminal may be a BBS terminal program, whose keys differ from xterm's.
    is_bbs: bool,
    is_cp437: bool,
}

enum Token {
    Key(KeyCode, KeyModifiers),
    Mouse(MouseEvent),
    /// A cursor position report from the bottom right corner: columns and rows.
    Size(u16, u16),
    Incomplete,
    Unknown,
}

fn plain(code: KeyCode) -> Token {
    Token::Key(code, KeyModifiers::NONE)
}

fn control(byte: u8) -> Token {
    Token::Key(KeyCode::Char(byte.into()), KeyModifiers::CONTROL)
}

fn recognise(bytes: &[u8]) -> Token {
    match *bytes {
        [ESCAPE] | [ESCAPE, b'[' | b'O'] | [ESCAPE, b'[', b'['] => Token::Incomplete,
        // The Linux console's own F1 to F5, and its Pause.
        [ESCAPE, b'[', b'[', letter @ b'A'..=b'E'] => plain(KeyCode::F(letter - b'A' + 1)),
        [ESCAPE, b'[', b'P'] => plain(KeyCode::Pause),
        [ESCAPE, b'[' | b'O', .., b' '..=b'?'] if bytes.len() < LONGEST_SEQUENCE => Token::Incomplete,
        [ESCAPE, b'[' | b'O', ..] => {
            whole_sequence(bytes).and_then(recognise_sequence).unwrap_or(Token::Unknown)
        }
        [ESCAPE, ref rest @ ..] => match recognise(rest) {
            Token::Key(code, modifiers) => Token::Key(code, modifiers | KeyModifiers::ALT),
            other => other,
        },
        [b'\r'] => plain(KeyCode::Enter),
        [b'\t'] => plain(KeyCode::Tab),
        [0x7F] => plain(KeyCode::Backspace),
        [0] => control(b' '),
        [byte @ ..b' '] => control((byte + b'@').to_ascii_lowercase()),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.chars().next().map_or(Token::Unknown, |glyph| plain(KeyCode::Char(glyph))),
            Err(error) if error.error_len().is_none() => Token::Incomplete,
            Err(_) => Token::Unknown,
        },
    }
}

fn whole_sequence(bytes: &[u8]) -> Option<Sequence<'_>> {
    Sequence::parse(bytes.strip_prefix(&[ESCAPE])?).filter(|sequence| 1 + sequence.length() == bytes.len())
}

/// Recognises what only a BBS caller's terminal sends.
fn recognise_bbs(bytes: &[u8], is_cp437: bool) -> Option<Token> {
    match *bytes {
        [0x08] => Some(plain(KeyCode::Backspace)),
        [b'\n'] => Some(plain(KeyCode::Enter)),
        [byte @ 0x80..=0xFF] if is_cp437 => Some(plain(KeyCode::Char(cp437::to_char(byte)))),
        [ESCAPE, b'[', .., b'R'] => {
            let number = |index| u16::try_from(whole_sequence(bytes)?.number(index)?).ok();
            // A report from the first row has the same bytes as F3 with a modifier.
            Some(Token::Size(number(1)?, number(0).filter(|&rows| rows > 1)?))
        }
        _ => {
            let sequence = whole_sequence(bytes).filter(|sequence| sequence.key(false).is_none())?;
            key_code(sequence.key(true)?).map(plain)
        }
    }
}

/// An SGR mouse report has a button with its flags, then a column and a row that count from 1.
fn recognise_mouse(sequence: Sequence) -> Option<MouseEvent> {
    const MODIFIERS: u16 = 0x1C;
    const MOTION: u16 = 0x20;
    const WHEEL: u16 = 0x40;
    const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
    let number = |index| u16::try_from(sequence.number(index)?).ok();
    let (code, column, row) = (number(0)? & !MODIFIERS, number(1)?, number(2)?);
    let kind = match (code & !3, BUTTONS.get(usize::from(code & 3)).copied()) {
        (0, Some(button)) if sequence.final_byte == b'M' => MouseEventKind::Down(button),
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

fn key_code(key: Key) -> Option<KeyCode> {
    Some(match key {
        Key::Up => KeyCode::Up,
        Key::Down => KeyCode::Down,
        Key::Right => KeyCode::Right,
        Key::Left => KeyCode::Left,
        Key::Home => KeyCode::Home,
        Key::End => KeyCode::End,
        Key::PageUp => KeyCode::PageUp,
        Key::PageDown => KeyCode::PageDown,
        Key::Insert => KeyCode::Insert,
        Key::Delete => KeyCode::Delete,
        Key::Enter => KeyCode::Enter,
        Key::BackTab => KeyCode::BackTab,
        Key::Function(number) => KeyCode::F(number),
        KEYPAD_CENTRE => KeyCode::KeypadBegin,
        _ => return None,
    })
}

/// In xterm's and kitty's sequences, the second parameter is one more than the sum of the modifier bits.
fn recognise_sequence(sequence: Sequence) -> Option<Token> {
    if let (true, [b'<', parameters @ ..], b'M' | b'm') =
        (sequence.is_csi(), sequence.parameters, sequence.final_byte)
    {
        return recognise_mouse(Sequence { parameters, ..sequence }).map(Token::Mouse);
    }
    let code = match (sequence.final_byte, sequence.number(0).unwrap_or(1)) {
        (b'u', KITTY_PAUSE) => KeyCode::Pause,
        (b'u', 0x1B) => KeyCode::Esc,
        (b'u', number @ ..0x80) => match recognise(&[number as u8]) {
            Token::Key(code, _) => code,
            _ => return None,
        },
        _ => key_code(sequence.key(false)?)?,
    };
    let bits = sequence.number(1).unwrap_or(1).saturating_sub(1);
    let mut modifiers = KeyModifiers::NONE;
    for (bit, modifier) in [(1, KeyModifiers::SHIFT), (2, KeyModifiers::ALT), (4, KeyModifiers::CONTROL)] {
        modifiers.set(modifier, bits & bit != 0);
    }
    Some(Token::Key(code, modifiers))
}

impl InputReader {
    pub fn for_caller(is_utf8: bool) -> Self {
        Self { is_bbs: true, is_cp437: !is_utf8, ..Self::default() }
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
            self.flush(events);
        }
        self.pending.push(byte);
        if self.pending == PASTE_START && !self.is_bbs {
            self.paste = Some(Vec::new());
        }
        let bbs_only = self.is_bbs.then(|| recognise_bbs(&self.pending, self.is_cp437)).flatten();
        match bbs_only.unwrap_or_else(|| recognise(&self.pending)) {
            Token::Incomplete => return,
            Token::Size(columns, rows) => events.push(Event::Resize(columns, rows)),
            Token::Key(code, modifiers) => events.push(Event::Key(KeyEvent::new(code, modifiers))),
            Token::Mouse(event) => events.push(Event::Mouse(event)),
            Token::Unknown => {}
        }
        self.pending.clear();
    }

    /// An invalid sequence or character must not swallow the next key.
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
        // One byte over the limit is enough for the paste to be rejected later.
        paste.truncate(MAX_TEXT_BYTES + 1);
        if self.pending == PASTE_END {
            self.flush(events);
        }
    }

    /// How long the caller should wait for more input before [`Self::flush`], if any input is incomplete.
    pub fn timeout(&self) -> Option<Duration> {
        match self.pending[..] {
            _ if self.paste.is_some() => Some(PASTE_TIMEOUT),
            [] => None,
            [ESCAPE] => Some(ESCAPE_TIMEOUT),
            _ => Some(SEQUENCE_TIMEOUT),
        }
    }

    /// Treats the incomplete input as complete.
    pub fn flush(&mut self, events: &mut Vec<Event>) {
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
        let (mut reader, mut events, mut names) = (InputReader::default(), Vec::new(), Vec::new());
        for &byte in bytes {
            reader.feed(byte, &mut events);
        }
        reader.flush(&mut events);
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
        let (mut reader, mut events) = (InputReader::default(), Vec::new());
        for &byte in b"\x1b[<35;1;2M\x1b[<16;80;25Ma\x1b[<2;3;4m\x1b[<65;1;1M\x1b[<0;1M\x1b[<128;1;1M" {
            reader.feed(byte, &mut events);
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
    fn the_key_after_any_noise_is_recognised() {
        let mut random = crate::pc::Random::new(1);
        for _ in 0..2_000 {
            let mut noise: Vec<u8> =
                (0..12).map(|_| *random.pick(b"\x1b\x1b[[O;19~uA\xc3\xe2\x80\0").unwrap()).collect();
            noise.push(0x1D);
            assert!(pressed(&noise).ends_with("close"), "{}", noise.escape_ascii());
        }
    }
}

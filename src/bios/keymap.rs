//! The US layout: what INT 09h stores for each key, and which key gives each character.

use crate::hardware::keyboard::Scancode;

/// The characters of scancodes 00-39, without and with Shift. 0 is none.
const PLAIN: &[u8; 0x3A] = b"\0\x1b1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
const SHIFTED: &[u8; 0x3A] = b"\0\x1b!@#$%^&*()_+\x08\0QWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";

/// The keypad block, scancodes 47-53.
const KEYPAD_START: u8 = 0x47;
const KEYPAD: &[u8; 13] = b"789-456+1230.";
const KEYPAD_CTRL: [u8; 13] = [0x77, 0x8D, 0x84, 0x8E, 0x73, 0x8F, 0x74, 0x90, 0x75, 0x91, 0x76, 0x92, 0x93];

/// In the character byte, this marks a grey cursor key; in the scan byte, the keypad's Enter and slash.
pub const GREY: u8 = 0xE0;

/// The modifier that counts. Alt comes before Ctrl, and Ctrl before Shift.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Plain,
    Shift,
    Ctrl,
    Alt,
}

pub fn is_letter(key: Scancode) -> bool {
    !key.extended && PLAIN.get(usize::from(key.code)).is_some_and(u8::is_ascii_lowercase)
}

fn keypad_character(key: Scancode) -> Option<u8> {
    KEYPAD.get(usize::from(key.code.wrapping_sub(KEYPAD_START))).copied()
}

/// Whether Num Lock changes the key.
pub fn is_numeric(key: Scancode) -> bool {
    !key.extended && keypad_character(key).is_some_and(|character| !matches!(character, b'-' | b'+'))
}

pub fn keypad_digit(key: Scancode) -> Option<u8> {
    keypad_character(key)
        .filter(|character| !key.extended && character.is_ascii_digit())
        .map(|digit| digit - b'0')
}

/// The keypad's key for a digit, `.`, `-` or `+`.
pub fn keypad_key(character: u8) -> Option<Scancode> {
    KEYPAD.iter().position(|&known| known == character).map(|at| Scancode::plain(KEYPAD_START + at as u8))
}

/// The key of the main block that types `character`, and the modifier that it needs.
pub fn key_for(character: u8) -> Option<(Scancode, Level)> {
    let main_block = (1..0x3A).filter(|&code| code != 0x37).map(Scancode::plain);
    [Level::Plain, Level::Shift, Level::Ctrl].into_iter().filter(|_| character != 0).find_map(|level| {
        let types_it = |&key: &Scancode| translate(key, level).is_some_and(|(_, typed)| typed == character);
        main_block.clone().find(types_it).map(|key| (key, level))
    })
}

/// The scan byte and the character that go into the buffer.
pub fn translate(key: Scancode, level: Level) -> Option<(u8, u8)> {
    let code = key.code;
    let by_level = |choices: [(u8, u8); 4]| Some(choices[level as usize]);
    match (code, key.extended) {
        (0x1C, true) => by_level([(GREY, b'\r'), (GREY, b'\r'), (GREY, b'\n'), (0xA6, 0)]),
        (0x35, true) => by_level([(GREY, b'/'), (GREY, b'/'), (0x95, 0), (0xA4, 0)]),
        (0x47..=0x53, _) => translate_keypad(key, level),
        (0x37, true) if level == Level::Ctrl => Some((0x72, 0)),
        (_, true) => None,
        (0x0F, _) => by_level([(code, b'\t'), (code, 0), (0x94, 0), (0xA5, 0)]),
        (0x37, _) => by_level([(code, b'*'), (code, b'*'), (0x96, 0), (code, 0)]),
        (0x39, _) => Some((code, b' ')),
        (0x3B..=0x44, _) => by_level([0, 0x19, 0x23, 0x2D].map(|offset| (code + offset, 0))),
        (0x56, _) => [(code, b'\\'), (code, b'|')].get(level as usize).copied(),
        (0x57 | 0x58, _) => by_level([0x2E, 0x30, 0x32, 0x34].map(|offset| (code + offset, 0))),
        _ => translate_main_block(code, level),
    }
}

fn translate_main_block(code: u8, level: Level) -> Option<(u8, u8)> {
    let plain = *PLAIN.get(usize::from(code)).filter(|&&plain| plain != 0)?;
    Some(match (level, plain) {
        (Level::Plain, _) => (code, plain),
        (Level::Shift, _) => (code, SHIFTED[usize::from(code)]),
        (Level::Ctrl, b'a'..=b'z' | b'[' | b'\\' | b']' | 0x1B) => (code, plain & 0x1F),
        (Level::Ctrl, b'2' | b'6' | b'-') => (code, SHIFTED[usize::from(code)] & 0x1F),
        (Level::Ctrl, 0x08) => (code, 0x7F),
        (Level::Ctrl, b'\r') => (code, b'\n'),
        (Level::Ctrl, _) => return None,
        (Level::Alt, b'0'..=b'9' | b'-' | b'=') => (code + 0x76, 0),
        (Level::Alt, _) => (code, 0),
    })
}

fn translate_keypad(key: Scancode, level: Level) -> Option<(u8, u8)> {
    let (code, character) = (key.code, keypad_character(key)?);
    let is_sign = matches!(character, b'-' | b'+');
    let marker = if key.extended { GREY } else { 0 };
    match level {
        _ if key.extended && (is_sign || character == b'5') => None,
        Level::Ctrl => Some((KEYPAD_CTRL[usize::from(code - KEYPAD_START)], marker)),
        Level::Alt if key.extended => Some((code + 0x50, 0)),
        Level::Alt => is_sign.then_some((code, 0)),
        _ if key.extended => Some((code, GREY)),
        Level::Plain if !is_sign => Some((code, 0)),
        _ => Some((code, character)),
    }
}

//! INT 09h and 16h: shift state, and the ring buffer of 15 keys.

use super::Bios;
use super::data_area::{
    ALT_NUMBER, BREAK_FLAG, KEY_BUFFER, KEY_BUFFER_END, KEY_BUFFER_START, KEY_HEAD, KEY_TAIL,
    KEYBOARD_LIGHTS, KEYBOARD_STATUS, KEYS_DOWN, SHIFT_FLAGS,
};
use super::keymap::{self, GREY, Level};
use crate::hardware::clock::Time;
use crate::hardware::devices::KEYBOARD_DATA;
use crate::hardware::interrupts::KEYBOARD_LINE;
use crate::hardware::keyboard::{ACKNOWLEDGE, BREAK_BIT, EXTENDED_PREFIX, PAUSE_PREFIX, Scancode};

// In SHIFT_FLAGS. The four locks have the same bits in KEYS_DOWN while their keys are held.
const RIGHT_SHIFT: u8 = 0x01;
const LEFT_SHIFT: u8 = 0x02;
const CTRL: u8 = 0x04;
const ALT: u8 = 0x08;
const SCROLL_LOCK: u8 = 0x10;
const NUM_LOCK: u8 = 0x20;
const CAPS_LOCK: u8 = 0x40;
const INSERT: u8 = 0x80;
// In KEYS_DOWN.
const SYSTEM_REQUEST: u8 = 0x04;
const PAUSED: u8 = 0x08;
// In KEYBOARD_STATUS, where CTRL and ALT mean the right-hand keys.
const AFTER_E1: u8 = 0x01;
const AFTER_E0: u8 = 0x02;
const ENHANCED_KEYBOARD: u8 = 0x10;

/// What the ROM's INT 09h has to do after a key.
#[derive(Clone, Copy)]
pub enum KeyEffect {
    /// To call INT 1Bh.
    Break,
    /// To hold the program until the next key.
    Pause,
    /// To call INT 05h.
    PrintScreen,
    /// To tell INT 15h that the key has gone down, or up.
    SystemRequest { down: bool },
}

/// A key as INT 16h reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyCode {
    pub scan: u8,
    /// 0 for a key that types nothing.
    pub character: u8,
}

impl KeyCode {
    /// The form that programs for the 84-key keyboard expect, in which a grey key has the code of its keypad equivalent.
    pub fn compatible(self) -> Self {
        match (self.scan, self.character) {
            (GREY, b'/') => Self { scan: 0x35, ..self },
            (GREY, _) => Self { scan: 0x1C, ..self },
            (1.., GREY) => Self { character: 0, ..self },
            _ => self,
        }
    }
}

impl Bios<'_> {
    pub(super) fn start_keyboard(&mut self) {
        for pointer in [KEY_HEAD, KEY_TAIL, KEY_BUFFER_START] {
            self.set_word(pointer, KEY_BUFFER);
        }
        self.set_word(KEY_BUFFER_END, KEY_BUFFER + 32);
        self.set_byte(KEYBOARD_STATUS, ENHANCED_KEYBOARD);
    }

    /// Runs INT 09h for every byte that waits at port 60h. No x86 code is running, so Pause does nothing.
    pub fn serve_keyboard(&mut self) {
        self.bus.devices.update_keyboard_irq();
        while self.bus.devices.interrupts.take(KEYBOARD_LINE) {
            let byte = self.bus.read_port(KEYBOARD_DATA);
            if let Some(KeyEffect::PrintScreen) = self.take_scancode(byte) {
                self.print_screen();
            }
            self.set_bits(KEYS_DOWN, PAUSED, false);
        }
    }

    /// What INT 09h does with a byte from the keyboard.
    pub fn take_scancode(&mut self, byte: u8) -> Option<KeyEffect> {
        let status = self.byte(KEYBOARD_STATUS);
        self.set_bits(KEYBOARD_STATUS, AFTER_E0 | AFTER_E1, false);
        match byte {
            ACKNOWLEDGE => {}
            EXTENDED_PREFIX => self.set_bits(KEYBOARD_STATUS, AFTER_E0, true),
            PAUSE_PREFIX => self.set_bits(KEYBOARD_STATUS, AFTER_E1, true),
            // Pause sends E1 1D 45 E1 9D C5, which is neither Ctrl nor Num Lock.
            0x45 if status & AFTER_E1 != 0 && self.byte(KEYS_DOWN) & PAUSED == 0 => {
                self.set_bits(KEYS_DOWN, PAUSED, true);
                return Some(KeyEffect::Pause);
            }
            _ if status & AFTER_E1 != 0 => {
                self.set_bits(KEYBOARD_STATUS, AFTER_E1, byte & !BREAK_BIT == 0x1D)
            }
            _ => {
                let key = Scancode { code: byte & !BREAK_BIT, extended: status & AFTER_E0 != 0 };
                return self.take_key(key, byte & BREAK_BIT == 0);
            }
        }
        None
    }

    fn take_key(&mut self, key: Scancode, down: bool) -> Option<KeyEffect> {
        match (key.code, key.extended) {
            (0x2A, false) => self.set_bits(SHIFT_FLAGS, LEFT_SHIFT, down),
            (0x36, false) => self.set_bits(SHIFT_FLAGS, RIGHT_SHIFT, down),
            (0x1D, right) => self.take_paired_key(CTRL, right, down),
            (0x38, false) => {
                let keyboard = &mut self.bus.devices.keyboard;
                keyboard.is_spelling = down && std::mem::take(&mut keyboard.will_spell);
                if !keyboard.is_spelling {
                    self.take_paired_key(ALT, false, down);
                }
            }
            (0x38, true) => self.take_paired_key(ALT, true, down),
            (0x3A, false) => self.take_lock_key(CAPS_LOCK, down),
            (0x45, false) => self.take_lock_key(NUM_LOCK, down),
            // Ctrl+Break, or Ctrl+Scroll Lock, empties the buffer and leaves a null key in it.
            (0x46, is_break) if down && (is_break || self.byte(SHIFT_FLAGS) & CTRL != 0) => {
                self.clear_keys();
                self.set_byte(BREAK_FLAG, 0x80);
                self.set_bits(KEYS_DOWN, PAUSED, false);
                self.store_key(KeyCode { scan: 0, character: 0 });
                return Some(KeyEffect::Break);
            }
            (0x46, false) => self.take_lock_key(SCROLL_LOCK, down),
            // Keyboards also send a Shift of their own around grey keys, which ends no pause.
            (0x2A | 0x36, true) => {}
            (0x54, false) if down == (self.byte(KEYS_DOWN) & SYSTEM_REQUEST != 0) => {}
            (0x54, false) => {
                self.set_bits(KEYS_DOWN, SYSTEM_REQUEST, down);
                return Some(KeyEffect::SystemRequest { down });
            }
            (0x52, _) if !down => self.take_lock_key(INSERT, false),
            // The key that ends a pause is not stored.
            _ if down && self.byte(KEYS_DOWN) & PAUSED != 0 => self.set_bits(KEYS_DOWN, PAUSED, false),
            (0x37, true) if down && self.byte(SHIFT_FLAGS) & (CTRL | ALT) == 0 => {
                return Some(KeyEffect::PrintScreen);
            }
            _ if down => self.type_key(key),
            _ => {}
        }
        None
    }

    /// Ctrl or Alt: `flag` stays set while either key of the pair is down.
    fn take_paired_key(&mut self, flag: u8, right: bool, down: bool) {
        let left_flag = flag >> 2;
        if right {
            self.set_bits(KEYBOARD_STATUS, flag, down);
        } else {
            self.set_bits(KEYS_DOWN, left_flag, down);
        }
        let held = self.byte(KEYBOARD_STATUS) & flag != 0 || self.byte(KEYS_DOWN) & left_flag != 0;
        self.set_bits(SHIFT_FLAGS, flag, held);
        let character = self.byte(ALT_NUMBER);
        if flag == ALT && !held && character != 0 {
            self.set_byte(ALT_NUMBER, 0);
            self.store_or_beep(KeyCode { scan: 0, character });
        }
    }

    fn take_lock_key(&mut self, flag: u8, down: bool) {
        if down && self.byte(KEYS_DOWN) & flag == 0 {
            self.set_byte(SHIFT_FLAGS, self.byte(SHIFT_FLAGS) ^ flag);
            self.set_byte(KEYBOARD_LIGHTS, self.byte(SHIFT_FLAGS) >> 4 & 7);
        }
        self.set_bits(KEYS_DOWN, flag, down);
    }

    /// Whether Caps Lock or Num Lock reverses what Shift does to `key`.
    pub fn is_locked(&self, key: Scancode) -> bool {
        let flags = self.byte(SHIFT_FLAGS);
        (flags & CAPS_LOCK != 0 && keymap::is_letter(key))
            || (flags & NUM_LOCK != 0 && keymap::is_numeric(key))
    }

    fn type_key(&mut self, key: Scancode) {
        let flags = self.byte(SHIFT_FLAGS);
        let is_shifted = (flags & (LEFT_SHIFT | RIGHT_SHIFT) != 0) != self.is_locked(key);
        let level = if flags & ALT != 0 || self.bus.devices.keyboard.is_spelling {
            Level::Alt
        } else if flags & CTRL != 0 {
            Level::Ctrl
        } else if is_shifted {
            Level::Shift
        } else {
            Level::Plain
        };
        // Digits on the keypad while Alt is down spell a character's code.
        let digit = keymap::keypad_digit(key).filter(|_| level == Level::Alt);
        let number = digit.map_or(0, |digit| self.byte(ALT_NUMBER).wrapping_mul(10).wrapping_add(digit));
        self.set_byte(ALT_NUMBER, number);
        if let Some((scan, character)) = keymap::translate(key, level) {
            if scan == 0x52 && character != b'0' {
                self.take_lock_key(INSERT, true);
            }
            self.store_or_beep(KeyCode { scan, character });
        }
    }

    fn slot_after(&self, slot: u16) -> u16 {
        let next = slot.wrapping_add(2);
        if next >= self.word(KEY_BUFFER_END) { self.word(KEY_BUFFER_START) } else { next }
    }

    pub fn is_key_buffer_full(&self) -> bool {
        self.slot_after(self.word(KEY_TAIL)) == self.word(KEY_HEAD)
    }

    /// A character that is being spelled needs a slot too, since it is stored only when Alt is released.
    pub fn has_room_for_key(&self) -> bool {
        let is_last_slot = self.slot_after(self.slot_after(self.word(KEY_TAIL))) == self.word(KEY_HEAD);
        !(self.is_key_buffer_full() || (is_last_slot && self.bus.devices.keyboard.is_spelling))
    }

    pub fn store_key(&mut self, key: KeyCode) -> bool {
        let has_room = !self.is_key_buffer_full();
        if has_room {
            let tail = self.word(KEY_TAIL);
            self.set_word(tail, u16::from_be_bytes([key.scan, key.character]));
            self.set_word(KEY_TAIL, self.slot_after(tail));
        }
        has_room
    }

    fn store_or_beep(&mut self, key: KeyCode) {
        if !self.store_key(key) {
            self.beep(1_000, Time::from_millis(60));
        }
    }

    pub fn clear_keys(&mut self) {
        self.set_word(KEY_HEAD, self.word(KEY_TAIL));
    }

    pub fn peek_key(&self) -> Option<KeyCode> {
        let head = self.word(KEY_HEAD);
        let [scan, character] = self.word(head).to_be_bytes();
        (head != self.word(KEY_TAIL)).then_some(KeyCode { scan, character })
    }

    pub fn read_key(&mut self) -> Option<KeyCode> {
        let key = self.peek_key()?;
        self.set_word(KEY_HEAD, self.slot_after(self.word(KEY_HEAD)));
        Some(key)
    }

    /// The keys held in the high byte, and the shift and lock state in the low one.
    pub fn shift_state(&self) -> u16 {
        let held = self.byte(KEYS_DOWN) & 0x73 | self.byte(KEYBOARD_STATUS) & (CTRL | ALT);
        let system_request = (self.byte(KEYS_DOWN) & SYSTEM_REQUEST) << 5;
        u16::from_be_bytes([held | system_request, self.byte(SHIFT_FLAGS)])
    }
}

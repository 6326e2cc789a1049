//! The mouse functions for position, buttons, pointer shape and handlers.

use super::events::{ButtonCount, Counters, SHIFT_KEYS};
use super::settings::{GraphicShape, Handler, Settings, Span, TextShape};
use super::{MouseDriver, rom, state_buffer};
use crate::bios::Registers;
use crate::hardware::cpu::FarPointer;
use crate::hardware::interrupts::{COMMAND_PORT, MOUSE_LINE};
use crate::hardware::{Bus, linear};

const RESET: u16 = 0x00;
const SHOW: u16 = 0x01;
const HIDE: u16 = 0x02;
const GET_POSITION: u16 = 0x03;
const SET_POSITION: u16 = 0x04;
const GET_PRESSES: u16 = 0x05;
const GET_RELEASES: u16 = 0x06;
const SET_COLUMNS: u16 = 0x07;
const SET_ROWS: u16 = 0x08;
const SET_GRAPHIC_SHAPE: u16 = 0x09;
const SET_TEXT_SHAPE: u16 = 0x0A;
const GET_MICKEYS: u16 = 0x0B;
const SET_HANDLER: u16 = 0x0C;
const LIGHT_PEN_ON: u16 = 0x0D;
const LIGHT_PEN_OFF: u16 = 0x0E;
const SET_MICKEY_RATIO: u16 = 0x0F;
const EXCLUDE: u16 = 0x10;
const SWAP_HANDLER: u16 = 0x14;
const GET_STATE_SIZE: u16 = 0x15;
const SAVE_STATE: u16 = 0x16;
const RESTORE_STATE: u16 = 0x17;
const SET_SHIFTED_HANDLER: u16 = 0x18;
const GET_SHIFTED_HANDLER: u16 = 0x19;
const SET_PAGE: u16 = 0x1D;
const GET_PAGE: u16 = 0x1E;
const DISABLE: u16 = 0x1F;
const ENABLE: u16 = 0x20;
const SOFT_RESET: u16 = 0x21;
const GET_MASKS_AND_MICKEYS: u16 = 0x27;
const HARD_RESET: u16 = 0x2F;

const INSTALLED: u16 = 0xFFFF;
const REFUSED: u16 = 0xFFFF;
const BUTTONS: u16 = 3;

impl MouseDriver {
    pub(super) fn dispatch(&mut self, registers: &mut Registers, bus: &mut Bus) {
        let Registers { ax: function, bx, cx, dx, si, di, es, .. } = *registers;
        let address = FarPointer::new(es, dx);
        let buttons = bus.devices.mouse.current().buttons.into();
        let settings = &mut self.settings;
        match function {
            RESET | SOFT_RESET => {
                self.reset(bus);
                registers.ax = INSTALLED;
                registers.bx = BUTTONS;
            }
            HARD_RESET => registers.ax = INSTALLED,
            SHOW => {
                settings.times_hidden = settings.times_hidden.saturating_sub(1);
                settings.was_ever_shown |= settings.times_hidden == 0;
                settings.exclusion = None;
            }
            HIDE => settings.times_hidden = settings.times_hidden.saturating_add(1),
            GET_POSITION => {
                registers.bx = buttons;
                [registers.cx, registers.dx] = self.position().map(i16::cast_unsigned);
            }
            SET_POSITION => {
                settings.move_to([cx, dx].map(u16::cast_signed));
                self.motion_use.note_set_position(settings.position);
            }
            GET_PRESSES => take_button_count(&mut self.counters.presses, buttons, registers),
            GET_RELEASES => take_button_count(&mut self.counters.releases, buttons, registers),
            SET_COLUMNS | SET_ROWS => {
                settings.range[usize::from(function - SET_COLUMNS)] = Span::between(cx, dx);
                settings.move_to(settings.position);
            }
            SET_GRAPHIC_SHAPE => {
                let rows = |start: u16| {
                    std::array::from_fn(|row| bus.peek_word(address.plus(start + 2 * row as u16).linear()))
                };
                let hot_spot = [bx as i8, cx as i8];
                settings.graphic_shape = GraphicShape { hot_spot, keep: rows(0), flip: rows(32) };
            }
            SET_TEXT_SHAPE if bx == 0 => settings.text_shape = TextShape::Masks(cx, dx),
            SET_TEXT_SHAPE => settings.text_shape = TextShape::Cursor(cx, dx),
            GET_MICKEYS => self.take_mickeys(registers),
            GET_MASKS_AND_MICKEYS => {
                let (TextShape::Masks(first, second) | TextShape::Cursor(first, second)) =
                    settings.text_shape;
                registers.ax = first;
                registers.bx = second;
                self.take_mickeys(registers);
            }
            SET_HANDLER => settings.handler = Handler { mask: cx, address },
            SWAP_HANDLER => {
                let old = std::mem::replace(&mut settings.handler, Handler { mask: cx, address });
                registers.cx = old.mask;
                registers.es = old.address.segment;
                registers.dx = old.address.offset;
            }
            SET_SHIFTED_HANDLER => registers.ax = self.set_shifted_handler(Handler { mask: cx, address }),
            GET_SHIFTED_HANDLER => self.get_shifted_handler(registers),
            LIGHT_PEN_ON | LIGHT_PEN_OFF => {}
            SET_MICKEY_RATIO if cx == 0 || dx == 0 => {}
            SET_MICKEY_RATIO => settings.mickeys_per_8_pixels = [cx, dx],
            EXCLUDE => settings.exclusion = Some([Span::between(cx, si), Span::between(dx, di)]),
            GET_STATE_SIZE => registers.bx = state_buffer::SIZE as u16,
            SAVE_STATE => bus.poke_bytes(linear(es, dx), &state_buffer::encode(*settings)),
            RESTORE_STATE => {
                state_buffer::decode(&bus.peek_bytes(linear(es, dx), state_buffer::SIZE), settings)
            }
            SET_PAGE => settings.page = bx,
            GET_PAGE => registers.bx = settings.page,
            DISABLE => {
                settings.is_enabled = false;
                registers.es = rom::NO_DRIVER.segment;
                registers.bx = rom::NO_DRIVER.offset;
            }
            ENABLE => settings.is_enabled = true,
            _ => self.dispatch_information(registers, bus),
        }
    }

    /// Sensitivity and acceleration survive a reset.
    fn reset(&mut self, bus: &mut Bus) {
        let Settings { sensitivity, acceleration_profile, .. } = self.settings;
        self.settings = Settings { sensitivity, acceleration_profile, ..Settings::new(&self.screen) };
        self.counters = Counters::default();
        self.events.clear();
        bus.write_port(COMMAND_PORT, rom::END_OF_LINE);
        let mask = bus.read_port(COMMAND_PORT + 1);
        bus.write_port(COMMAND_PORT + 1, mask & !(1 << MOUSE_LINE));
    }

    fn take_mickeys(&mut self, registers: &mut Registers) {
        self.motion_use.reads_mickeys = true;
        [registers.cx, registers.dx] = std::mem::take(&mut self.counters.mickeys).map(i16::cast_unsigned);
    }

    /// Each set of shift keys has one handler. An empty event mask or a null address removes it. Returns AX.
    fn set_shifted_handler(&mut self, handler: Handler) -> u16 {
        let (handlers, keys) = (&mut self.settings.shifted_handlers, handler.mask & SHIFT_KEYS);
        let find = |keys| handlers.iter().position(|old| old.mask & SHIFT_KEYS == keys);
        let Some(index) = find(keys).or(find(0)).filter(|_| keys != 0) else { return REFUSED };
        let is_removal = handler.mask == keys || handler.address == FarPointer::default();
        handlers[index] = if is_removal { Handler::default() } else { handler };
        SET_SHIFTED_HANDLER
    }

    fn get_shifted_handler(&self, registers: &mut Registers) {
        let mut handlers = self.settings.shifted_handlers.into_iter();
        let found =
            handlers.find(|handler| (handler.mask ^ registers.cx) & SHIFT_KEYS == 0).unwrap_or_default();
        registers.cx = found.mask;
        registers.bx = found.address.segment;
        registers.dx = found.address.offset;
    }
}

fn take_button_count(counters: &mut [ButtonCount; 3], buttons: u16, registers: &mut Registers) {
    let counter = &mut counters[usize::from(registers.bx.min(BUTTONS - 1))];
    registers.ax = buttons;
    registers.bx = std::mem::take(&mut counter.count);
    [registers.cx, registers.dx] = counter.position.map(i16::cast_unsigned);
}

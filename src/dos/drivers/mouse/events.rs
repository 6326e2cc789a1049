//! Handling the mouse's reports: position, counters, and calls to a program's handlers.

use super::screen::Pair;
use super::settings::{Handler, Span};
use super::{MouseDriver, rom};
use crate::bios::Bios;
use crate::dos::frame;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer, Register::*, flags};
use crate::hardware::interrupts::MOUSE_LINE;
use crate::hardware::mouse::{Button, MousePosition, Report};
use serde::{Deserialize, Serialize};

/// In a handler's mask. A bit for the press and one for the release of each button follow.
pub const MOVED: u16 = 0x01;
// In the mask of a shifted handler, in place of the middle button.
const SHIFT: u16 = 0x20;
const CTRL: u16 = 0x40;
const ALT: u16 = 0x80;
pub const SHIFT_KEYS: u16 = SHIFT | CTRL | ALT;
/// This many events are queued while interrupts are disabled.
const MAX_EVENTS: usize = 16;

/// The number of presses or releases of a button since the last query, and the position of the latest.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ButtonCount {
    pub count: u16,
    pub position: Pair,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    pub presses: [ButtonCount; 3],
    pub releases: [ButtonCount; 3],
    pub mickeys: Pair,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Event {
    conditions: u16,
    keys: u16,
    buttons: u8,
    position: Pair,
}

fn held_keys(bus: &mut Bus) -> u16 {
    let state = Bios { bus }.shift_state();
    let held = [(0x03, SHIFT), (0x04, CTRL), (0x08, ALT)].into_iter().filter(|(bits, _)| state & bits != 0);
    held.map(|(_, key)| key).sum()
}

impl MouseDriver {
    /// The mouse has changed from `before` to its present report.
    pub fn note_report(&mut self, before: Report, may_interrupt: bool, bus: &mut Bus) {
        if !self.is_in_use() {
            return;
        }
        self.update_screen(bus);
        let report = bus.devices.mouse.current();
        if before.place != report.place {
            self.remainder = None;
        }
        let moved =
            if self.remainder.is_some() { 0 } else { self.apply_movement(before.place, report.place) };
        let conditions = moved | self.count_buttons(before, report);
        self.raise_event(conditions, may_interrupt, bus);
    }

    pub(super) fn raise_event(&mut self, conditions: u16, may_interrupt: bool, bus: &mut Bus) {
        self.draw(bus);
        let buttons = bus.devices.mouse.current().buttons;
        let event = Event { conditions, keys: held_keys(bus), buttons, position: self.position() };
        if may_interrupt && self.handler_for(&event).is_some() {
            let is_superseded = |last: &mut Event| last.conditions == MOVED && conditions == MOVED;
            if self.events.pop_back_if(is_superseded).is_none() && self.events.len() == MAX_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back(event);
            bus.devices.interrupts.raise(MOUSE_LINE);
        }
    }

    /// The coordinates at the edges of the picture. A program that draws its own pointer in a graphics mode
    /// often uses its own scale, which the driver can only infer from the range that it sets.
    fn extent(&self, axis: usize) -> Span {
        let range = self.settings.range[axis];
        let has_own_scale = !self.screen.is_text && !self.settings.was_ever_shown && range.first <= 0;
        if has_own_scale { range } else { Span::all_of(&self.screen)[axis] }
    }

    fn apply_movement(&mut self, from: MousePosition, to: MousePosition) -> u16 {
        let (from, to) = ([from.x, from.y].map(i64::from), [to.x, to.y].map(i64::from));
        let old_position = self.settings.position;
        self.settings.move_to([0, 1].map(|axis| {
            let extent = self.extent(axis);
            let length = i64::from(extent.last) - i64::from(extent.first) + 1;
            (i64::from(extent.first) + ((to[axis] * length) >> 16)) as i16
        }));
        for axis in [0, 1] {
            let across =
                i64::from(self.screen.size[axis]) * i64::from(self.settings.mickeys_per_8_pixels[axis]) / 8;
            let moved = ((to[axis] * across) >> 16) - ((from[axis] * across) >> 16);
            self.counters.mickeys[axis] = self.counters.mickeys[axis].wrapping_add(moved as i16);
        }
        if from != to || self.settings.position != old_position { MOVED } else { 0 }
    }

    fn count_buttons(&mut self, before: Report, now: Report) -> u16 {
        let (position, mut conditions) = (self.position(), 0);
        for (index, button) in Button::ALL.into_iter().enumerate() {
            let (counter, bit) = match (before.holds(button), now.holds(button)) {
                (false, true) => (&mut self.counters.presses[index], 2 * index + 1),
                (true, false) => (&mut self.counters.releases[index], 2 * index + 2),
                _ => continue,
            };
            *counter = ButtonCount { count: (counter.count + 1).min(0x7FFF), position };
            conditions |= 1 << bit;
        }
        conditions
    }

    /// The handler for an event, and the condition mask to pass to it.
    fn handler_for(&self, event: &Event) -> Option<(FarPointer, u16)> {
        let call = |handler: &Handler, conditions: u16, keys: u16| {
            let is_wanted = handler.mask & conditions != 0 && handler.address != FarPointer::default();
            is_wanted.then_some((handler.address, conditions & handler.mask | keys))
        };
        let mut shifted = self.settings.shifted_handlers.iter();
        shifted
            .find(|handler| handler.mask & SHIFT_KEYS == event.keys)
            .and_then(|handler| call(handler, event.conditions & !SHIFT_KEYS, event.keys))
            .or_else(|| call(&self.settings.handler, event.conditions, 0))
    }

    /// Called by the mouse IRQ's stub. Jumps to the handler of the next event, if any. The handler returns to
    /// the stub, which calls this again.
    pub fn enter_handler(&mut self, cpu: &mut Cpu, bus: &mut Bus) {
        while let Some(event) = self.events.pop_front() {
            let Some((address, conditions)) = self.handler_for(&event) else { continue };
            cpu[Ax] = conditions;
            cpu[Bx] = event.buttons.into();
            [cpu[Cx], cpu[Dx]] = event.position.map(i16::cast_unsigned);
            [cpu[Si], cpu[Di]] = self.counters.mickeys.map(i16::cast_unsigned);
            cpu.set_flag(flags::INTERRUPT, true);
            cpu.set_flag(flags::DIRECTION, false);
            frame::call_far(cpu, bus, address, rom::NEXT_EVENT);
            return;
        }
        cpu.set_flag(flags::INTERRUPT, false);
    }
}

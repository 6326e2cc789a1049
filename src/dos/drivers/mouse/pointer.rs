//! Putting the pointer on the screen.

use super::MouseDriver;
use super::settings::TextShape;
use crate::hardware::Bus;
use crate::hardware::video::Pointer;
use crate::hardware::video::registers::crtc;

// In the BIOS data area.
const PAGE_START: u32 = 0x44E;
const ACTIVE_PAGE: u32 = 0x462;
const CRTC_PORT: u32 = 0x463;

impl MouseDriver {
    fn is_visible(&self) -> bool {
        self.settings.is_enabled && self.settings.times_hidden == 0 && !self.is_excluded()
    }

    /// Whether the pointer overlaps the exclusion area.
    fn is_excluded(&self) -> bool {
        let Some(area) = self.settings.exclusion else { return false };
        [0, 1].into_iter().all(|axis| {
            let (hot_spot, units) =
                if self.screen.is_text { (0, 1) } else { (self.settings.graphic_shape.hot_spot[axis], 16) };
            let step = i32::from(self.screen.step[axis]);
            let first = i32::from(self.position()[axis]) - i32::from(hot_spot) * step;
            first <= area[axis].last.into() && first + units * step > area[axis].first.into()
        })
    }

    /// Called after each event. Removing a hidden pointer this late avoids flicker when it is hidden only
    /// briefly. The pointer is not in video memory, so programs cannot see the delay.
    pub fn remove_hidden_pointer(&self, bus: &mut Bus) {
        if self.settings.times_hidden > 0 {
            bus.devices.video.set_pointer(None);
        }
    }

    pub(super) fn draw(&self, bus: &mut Bus) {
        let is_shown = self.is_visible() && self.settings.page == u16::from(bus.peek(ACTIVE_PAGE));
        let pointer = match self.settings.text_shape {
            _ if !is_shown => None,
            _ if !self.screen.is_text => Some(self.graphic_pointer()),
            TextShape::Masks(and, xor) => self.text_pointer(and, xor),
            TextShape::Cursor(first, last) => {
                self.place_cursor(first as u8, last as u8, bus);
                None
            }
        };
        bus.devices.video.set_pointer(pointer);
    }

    fn text_pointer(&self, and: u16, xor: u16) -> Option<Pointer> {
        let [column, row] = self.screen.unit_at(self.settings.position).map(usize::try_from);
        Some(Pointer::Text { row: row.ok()?, column: column.ok()?, and, xor })
    }

    fn graphic_pointer(&self) -> Pointer {
        let (shape, pixel) = (&self.settings.graphic_shape, self.screen.unit_at(self.settings.position));
        let [x, y] = [0, 1].map(|axis| i32::from(pixel[axis]) - i32::from(shape.hot_spot[axis]));
        Pointer::Graphics { x, y, and: shape.keep, xor: shape.flip }
    }

    fn place_cursor(&self, first_line: u8, last_line: u8, bus: &mut Bus) {
        let [column, row] = self.screen.unit_at(self.settings.position).map(i16::cast_unsigned);
        let columns = self.screen.unit_at(self.screen.size)[0].cast_unsigned();
        let cell = row.wrapping_mul(columns).wrapping_add(column).wrapping_add(bus.peek_word(PAGE_START) / 2);
        let port = bus.peek_word(CRTC_PORT) & !1;
        let video = &mut bus.devices.video;
        video.write_indexed(port, crtc::CURSOR_START, first_line);
        video.write_indexed(port, crtc::CURSOR_END, last_line);
        video.write_crtc_pair(port, crtc::CURSOR_ADDRESS, cell);
    }
}

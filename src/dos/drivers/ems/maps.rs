//! The page map: which logical page is in each window (physical page), and the functions that save it.

use super::{
    Ems, EmsError, FRAME, LIST_WINDOWS, MAP, MAP_SEVERAL, PARTIAL_MAP, RESTORE_MAP, SAVE_MAP, WHOLE_MAP,
    source, target,
};
use crate::bios::Registers;
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::hardware::memory::{PAGE_SIZE, Page, linear};

const WINDOWS: u16 = 4;
pub const ALL_WINDOWS: [u16; WINDOWS as usize] = [0, 1, 2, 3];
const WINDOW_PARAGRAPHS: u16 = (PAGE_SIZE / 16) as u16;
/// This page number unmaps the window.
const NO_PAGE: u16 = 0xFFFF;

/// For each window, a handle and the number of one of its pages.
pub type Map = [Option<(u16, u16)>; WINDOWS as usize];

/// A program's table of pairs: one of the handle's pages, and a window's number or segment.
pub struct PageList {
    pub handle: u16,
    pub count: u16,
    pub table: FarPointer,
    pub by_segment: bool,
}

fn segment_of(window: u16) -> u16 {
    FRAME + window * WINDOW_PARAGRAPHS
}

fn window_at(segment: u16) -> Result<u16, EmsError> {
    (0..WINDOWS).find(|&window| segment_of(window) == segment).ok_or(EmsError::NoSuchWindow)
}

/// A saved map is a count, and for each window its number, handle and page.
pub fn saved_size(windows: u16) -> u8 {
    (2 + 6 * windows) as u8
}

fn word(bus: &Bus, table: FarPointer, index: u16) -> u16 {
    bus.peek_word(table.plus(index.wrapping_mul(2)).linear())
}

impl Ems {
    fn map_page(&mut self, window: u16, handle: u16, page: u16, bus: &mut Bus) -> Result<(), EmsError> {
        let pages = &self.handle(handle)?.pages;
        if window >= WINDOWS {
            return Err(EmsError::NoSuchWindow);
        }
        let mapped = match page {
            NO_PAGE => Page::Empty,
            _ => Page::Ram(*pages.get(usize::from(page)).ok_or(EmsError::NoSuchPage)?),
        };
        bus.memory.map(linear(segment_of(window), 0), mapped);
        self.map[usize::from(window)] = (page != NO_PAGE).then_some((handle, page));
        Ok(())
    }

    pub(super) fn map_pages(&mut self, list: &PageList, bus: &mut Bus) -> Result<(), EmsError> {
        if list.count > WINDOWS {
            return Err(EmsError::NoSuchWindow);
        }
        let pairs = (0..list.count).map(|index| [0, 1].map(|field| word(bus, list.table, 2 * index + field)));
        for [page, window] in Vec::from_iter(pairs) {
            self.map_page(if list.by_segment { window_at(window)? } else { window }, list.handle, page, bus)?;
        }
        Ok(())
    }

    /// A page that has been freed since leaves its window empty.
    fn remap_page(&mut self, window: u16, mapped: Option<(u16, u16)>, bus: &mut Bus) -> Result<(), EmsError> {
        let (handle, page) = mapped.unwrap_or((0, NO_PAGE));
        self.map_page(window, handle, page, bus).or_else(|_| self.map_page(window, 0, NO_PAGE, bus))
    }

    pub(super) fn save(&self, windows: &[u16], to: FarPointer, bus: &mut Bus) {
        let mut words = vec![windows.len() as u16];
        for &window in windows {
            let (handle, page) = self.map[usize::from(window)].unwrap_or((0, NO_PAGE));
            words.extend([window, handle, page]);
        }
        bus.poke_bytes(to.linear(), &Vec::from_iter(words.into_iter().flat_map(u16::to_le_bytes)));
    }

    pub(super) fn restore(&mut self, from: FarPointer, bus: &mut Bus) -> Result<(), EmsError> {
        let count = Some(word(bus, from, 0)).filter(|&count| count <= WINDOWS).ok_or(EmsError::CorruptMap)?;
        for index in 0..count {
            let [window, handle, page] = [1, 2, 3].map(|field| word(bus, from, 3 * index + field));
            self.remap_page(window, Some((handle, page)), bus).map_err(|_| EmsError::CorruptMap)?;
        }
        Ok(())
    }

    pub(super) fn map_call(
        &mut self,
        function: u8,
        registers: &mut Registers,
        bus: &mut Bus,
    ) -> Result<(), EmsError> {
        let (handle, from, to) = (registers.dx, source(registers), target(registers));
        match (function, registers.al()) {
            (MAP, window) => self.map_page(window.into(), handle, registers.bx, bus)?,
            (SAVE_MAP, _) if self.handle(handle)?.saved.is_some() => return Err(EmsError::AlreadySaved),
            (SAVE_MAP, _) => self.handle(handle)?.saved = Some(self.map),
            (RESTORE_MAP, _) => {
                let saved = self.handle(handle)?.saved.take().ok_or(EmsError::NothingSaved)?;
                for (window, mapped) in (0..).zip(saved) {
                    self.remap_page(window, mapped, bus)?;
                }
            }
            (WHOLE_MAP, 0) => self.save(&ALL_WINDOWS, to, bus),
            (WHOLE_MAP | PARTIAL_MAP, 1) => self.restore(from, bus)?,
            (WHOLE_MAP, 2) => {
                self.save(&ALL_WINDOWS, to, bus);
                self.restore(from, bus)?;
            }
            (WHOLE_MAP, 3) => registers.set_al(saved_size(WINDOWS)),
            (PARTIAL_MAP, 0) if word(bus, from, 0) > WINDOWS => return Err(EmsError::CorruptMap),
            (PARTIAL_MAP, 0) => {
                let windows = (1..=word(bus, from, 0)).map(|index| window_at(word(bus, from, index)));
                self.save(&windows.collect::<Result<Vec<_>, _>>()?, to, bus);
            }
            (PARTIAL_MAP, 2) if registers.bx > WINDOWS => return Err(EmsError::NoSuchWindow),
            (PARTIAL_MAP, 2) => registers.set_al(saved_size(registers.bx)),
            (MAP_SEVERAL, by_segment @ (0 | 1)) => {
                let list = PageList { handle, count: registers.cx, table: from, by_segment: by_segment == 1 };
                self.map_pages(&list, bus)?;
            }
            (LIST_WINDOWS, only_counts @ (0 | 1)) => {
                for window in (0..WINDOWS).filter(|_| only_counts == 0) {
                    bus.poke_word(to.plus(4 * window).linear(), segment_of(window));
                    bus.poke_word(to.plus(4 * window + 2).linear(), window);
                }
                registers.cx = WINDOWS;
            }
            _ => return Err(EmsError::NoSuchSubfunction),
        }
        Ok(())
    }
}

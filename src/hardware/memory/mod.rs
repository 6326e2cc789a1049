//! The address space: 640 KB of RAM; then pages of 16 KB that each map a bank of RAM or ROM, the video adapter,
//! or nothing; and beyond the reach of real mode, extended memory.

mod watch;

pub use watch::{WriteLog, WriteWatch};

use super::block::Block;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Where conventional memory ends.
pub const CONVENTIONAL: usize = 0xA_0000;
pub const VIDEO_END: usize = 0xC_0000;
pub const MEGABYTE: usize = 0x10_0000;
/// FFFF:FFFF is the highest address of real mode, and the page that holds it ends here.
pub const ADDRESS_SPACE: usize = 0x11_0000;
/// Where RAM ends. Only the 486 can address all of it.
pub const MAX_RAM: usize = 16 * MEGABYTE;
/// Where the video adapter shows the memory of its Super VGA modes.
pub const LINEAR_FRAMEBUFFER: u32 = 0xE000_0000;
pub const FRAMEBUFFER_SIZE: usize = MEGABYTE;
pub const PAGE_SIZE: usize = 0x4000;
/// The only RAM from which code can request a service, as code in ROM can. DOS keeps its drivers' entries here.
pub const DRIVER_AREA: Range<usize> = 0x900..0x980;
/// What a read gives where no device answers.
pub const OPEN_BUS: u8 = 0xFF;
const UPPER_PAGES: usize = (ADDRESS_SPACE - CONVENTIONAL) / PAGE_SIZE;
/// Extended memory is allocated in steps of this size.
const GROWTH: usize = 0x1_0000;

/// The address that the processor forms from `segment:offset`, before the A20 gate.
#[inline(always)]
pub const fn linear(segment: u16, offset: u16) -> u32 {
    ((segment as u32) << 4) + offset as u32
}

#[inline(always)]
fn span(address: usize, length: usize) -> Range<usize> {
    address..address.wrapping_add(length)
}

/// An address below extended memory wraps to an offset far beyond its end.
#[inline(always)]
fn extended_span(address: usize, length: usize) -> Range<usize> {
    span((address as u32).wrapping_sub(ADDRESS_SPACE as u32) as usize, length)
}

/// Identifies 16 KB of memory that a page can map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bank(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Page {
    Empty,
    Video,
    Rom(Bank),
    Ram(Bank),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    conventional: Block<CONVENTIONAL>,
    pages: [Page; UPPER_PAGES],
    /// A bank that was never written holds zeros, and takes no room.
    banks: Vec<Option<Block<PAGE_SIZE>>>,
    /// The RAM from [`ADDRESS_SPACE`] on, as far as it has been written. The rest holds zeros.
    #[serde(default, with = "serde_bytes")]
    extended: Vec<u8>,
    /// With the gate closed, real mode's addresses wrap at 1 MB as on the 8086.
    is_a20_open: bool,
    /// Whether it is known that no bank is mapped twice.
    #[serde(skip)]
    is_unaliased: bool,
    #[serde(skip)]
    pub watch: WriteWatch,
}

impl Memory {
    /// As in an AT: the adapter from A0000h, nothing from C0000h, and RAM again from 1 MB on.
    pub fn new() -> Self {
        let mut memory = Self {
            conventional: Block::default(),
            pages: [Page::Empty; UPPER_PAGES],
            banks: Vec::new(),
            extended: Vec::new(),
            is_a20_open: false,
            is_unaliased: true,
            watch: WriteWatch::default(),
        };
        memory.pages[..(VIDEO_END - CONVENTIONAL) / PAGE_SIZE].fill(Page::Video);
        for page in (MEGABYTE - CONVENTIONAL) / PAGE_SIZE..UPPER_PAGES {
            memory.pages[page] = Page::Ram(memory.add_bank());
        }
        memory
    }

    pub fn has_bank(&self, bank: Bank) -> bool {
        usize::from(bank.0) < self.banks.len()
    }

    pub fn is_valid(&self) -> bool {
        let are_pages_valid = self.pages.iter().all(|page| match *page {
            Page::Rom(bank) | Page::Ram(bank) => self.has_bank(bank),
            Page::Empty | Page::Video => true,
        });
        are_pages_valid && self.extended.len() <= MAX_RAM - ADDRESS_SPACE
    }

    pub fn add_bank(&mut self) -> Bank {
        self.banks.push(None);
        Bank(self.banks.len() as u16 - 1)
    }

    /// Maps `page` at `address`, which lies above conventional memory.
    pub fn map(&mut self, address: u32, page: Page) {
        let number = (address as usize - CONVENTIONAL) / PAGE_SIZE;
        if std::mem::replace(&mut self.pages[number], page) != page {
            let start = CONVENTIONAL + number * PAGE_SIZE;
            self.watch.note_remapping(start..start + PAGE_SIZE);
            let is_alias = |(index, page): (usize, &Page)| {
                matches!(page, Page::Ram(_)) && self.pages[..index].contains(page)
            };
            self.is_unaliased = !self.pages.iter().enumerate().any(is_alias);
        }
    }

    /// Maps a ROM at the start of a page.
    pub fn add_rom(&mut self, address: u32, contents: Block<PAGE_SIZE>) {
        let bank = self.add_bank();
        self.banks[usize::from(bank.0)] = Some(contents);
        self.map(address, Page::Rom(bank));
    }

    pub fn is_a20_open(&self) -> bool {
        self.is_a20_open
    }

    pub fn set_a20(&mut self, is_open: bool) {
        if std::mem::replace(&mut self.is_a20_open, is_open) != is_open {
            self.watch.note_remapping(MEGABYTE..ADDRESS_SPACE);
        }
    }

    /// `address` after the A20 gate.
    #[inline(always)]
    pub fn physical(&self, address: u32) -> usize {
        let address = address as usize;
        let wraps = !self.is_a20_open && (MEGABYTE..ADDRESS_SPACE).contains(&address);
        if wraps { address - MEGABYTE } else { address }
    }

    /// Whether an address is also physical, and has RAM or ROM behind it if it lies in extended memory.
    pub fn is_direct(&self, address: usize) -> bool {
        address < MAX_RAM && self.physical(address as u32) == address
    }

    /// What lies at a physical address, unless it is conventional or extended memory.
    #[inline(always)]
    pub fn page(&self, address: usize) -> Option<Page> {
        match self.pages.get(address.checked_sub(CONVENTIONAL)? / PAGE_SIZE) {
            Some(&page) => Some(page),
            None if address < MAX_RAM => None,
            None if address.wrapping_sub(LINEAR_FRAMEBUFFER as usize) < FRAMEBUFFER_SIZE => Some(Page::Video),
            None => Some(Page::Empty),
        }
    }

    /// The byte at a physical address, unless that is the video adapter's.
    #[inline]
    pub fn read(&self, address: usize) -> Option<u8> {
        match self.page(address) {
            None => Some(self.ram(address, 1).map_or(0, |bytes| bytes[0])),
            Some(Page::Video) => None,
            Some(Page::Empty) => Some(OPEN_BUS),
            Some(Page::Rom(bank) | Page::Ram(bank)) => Some(self.read_bank(bank, address % PAGE_SIZE)),
        }
    }

    /// Returns false if the physical address is the video adapter's.
    #[inline]
    pub fn write(&mut self, address: usize, byte: u8) -> bool {
        self.watch.note_write(address);
        let cell = match self.page(address) {
            None if address < CONVENTIONAL => &mut self.conventional[address],
            None => {
                self.allocate_extended(address + 1);
                &mut self.extended[address - ADDRESS_SPACE]
            }
            Some(Page::Video) => return false,
            Some(Page::Empty | Page::Rom(_)) => return true,
            Some(Page::Ram(bank)) => {
                &mut self.banks[usize::from(bank.0)].get_or_insert_default()[address % PAGE_SIZE]
            }
        };
        let old = std::mem::replace(cell, byte);
        if old != byte {
            self.watch.note_change(address, old);
            if (CONVENTIONAL..ADDRESS_SPACE).contains(&address) && !self.is_unaliased {
                self.note_aliases(address, old);
            }
        }
        true
    }

    /// Fills these addresses of extended memory with zeros, without allocating any.
    pub fn clear_extended(&mut self, addresses: Range<usize>) {
        let allocated = addresses.start..addresses.end.min(ADDRESS_SPACE + self.extended.len());
        if let Some(bytes) = self.extended.get_mut(extended_span(allocated.start, allocated.len())) {
            bytes.fill(0);
            self.watch.note_remapping(allocated);
        }
    }

    /// Allocates the extended memory before the address `end`, unless that lies beyond it.
    pub fn allocate_extended(&mut self, end: usize) {
        let length =
            if end > MAX_RAM { 0 } else { end.saturating_sub(ADDRESS_SPACE).next_multiple_of(GROWTH) };
        if length > self.extended.len() {
            self.extended.resize(length, 0);
        }
    }

    /// A byte of a bank has changed in every page that maps it.
    #[cold]
    fn note_aliases(&mut self, address: usize, old: u8) {
        for number in 0..UPPER_PAGES {
            let alias = CONVENTIONAL + number * PAGE_SIZE + address % PAGE_SIZE;
            if alias != address && self.page(alias) == self.page(address) {
                self.watch.note_change(alias, old);
            }
        }
    }

    pub fn read_bank(&self, bank: Bank, offset: usize) -> u8 {
        self.banks[usize::from(bank.0)].as_ref().map_or(0, |bytes| bytes[offset])
    }

    /// Writes to a bank, whether or not it is mapped.
    pub fn write_bank(&mut self, bank: Bank, offset: usize, bytes: &[u8]) {
        self.banks[usize::from(bank.0)].get_or_insert_default()[offset..][..bytes.len()]
            .copy_from_slice(bytes);
        for number in (0..UPPER_PAGES).filter(|&number| self.pages[number] == Page::Ram(bank)) {
            let start = CONVENTIONAL + number * PAGE_SIZE + offset;
            self.watch.note_remapping(start..start + bytes.len());
        }
    }

    #[inline(always)]
    pub fn conventional(&self) -> &[u8; CONVENTIONAL] {
        &self.conventional
    }

    /// These bytes, if they are all conventional memory, or all extended memory that has been allocated.
    #[inline(always)]
    pub fn ram(&self, address: usize, length: usize) -> Option<&[u8]> {
        // The browser's build does not inline `or_else`.
        match self.conventional.get(span(address, length)) {
            None => self.extended.get(extended_span(address, length)),
            bytes => bytes,
        }
    }

    #[inline(always)]
    fn ram_mut(&mut self, address: usize, length: usize) -> Option<&mut [u8]> {
        match self.conventional.get_mut(span(address, length)) {
            None => self.extended.get_mut(extended_span(address, length)),
            bytes => bytes,
        }
    }

    /// A few bytes of [`Self::ram`] that may be changed directly, because no decoded instruction lies in them.
    /// The journal is not kept.
    #[inline(always)]
    pub fn unwatched(&mut self, address: usize, length: usize) -> Option<&mut [u8]> {
        if let Some(bytes) = self.conventional.get_mut(span(address, length)) {
            return self.watch.is_data(span(address, length)).then_some(bytes);
        }
        let bytes = self.extended.get_mut(extended_span(address, length))?;
        self.watch.is_extended_data(extended_span(address, length)).then_some(bytes)
    }

    /// [`Self::ram`] for a block write, unless the write watch covers some of it.
    #[inline(always)]
    pub fn for_block_write(&mut self, address: usize, length: usize) -> Option<&mut [u8]> {
        self.ram(address, length)?;
        if self.watch.is_logging() {
            self.watch.log_write(address..address + length);
        }
        if self.watch.ignores(address..address + length) { self.ram_mut(address, length) } else { None }
    }

    /// Moves a block within [`Self::ram`], unless the write watch covers some of the target.
    #[inline(always)]
    pub fn move_block(&mut self, source: usize, target: usize, length: usize) -> Option<()> {
        self.ram(source, length)?;
        self.for_block_write(target, length)?;
        let (low, high) = (&mut self.conventional, &mut self.extended);
        match (source.checked_sub(ADDRESS_SPACE), target.checked_sub(ADDRESS_SPACE)) {
            (None, None) => low.copy_within(source..source + length, target),
            (None, Some(to)) => high[to..to + length].copy_from_slice(&low[source..source + length]),
            (Some(from), None) => low[target..target + length].copy_from_slice(&high[from..from + length]),
            (Some(from), Some(to)) => high.copy_within(from..from + length, to),
        }
        Some(())
    }

    /// Makes the watch log all writes to the RAM that there is now.
    pub fn log_writes(&mut self) {
        self.watch.log_writes(self.extended.len());
    }

    /// Whether every byte is again what it was when the watch began its journal.
    pub fn is_unchanged_since_journal_began(&self) -> bool {
        let first_values = self.watch.first_values();
        first_values.is_some_and(|values| values.iter().all(|&(at, old)| self.read(at) == Some(old)))
    }
}

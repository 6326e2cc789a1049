//! The tables that DOS keeps in low memory, where programs look for them.

use super::{Dos, names};
use crate::dos::drivers;
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;
use crate::vfs::diskette::Format;
use crate::vfs::{DRIVE_C, DosPath};

const SEGMENT: u16 = 0x70;

const fn at(offset: u16) -> FarPointer {
    FarPointer::new(SEGMENT, offset)
}

pub const LIST_OF_LISTS: FarPointer = at(0x26);
/// How often a refused open or lock is tried, and the delay loops between the tries.
pub const RETRY_COUNT: FarPointer = at(0x1A);
pub const RETRY_LOOPS: FarPointer = at(0x1C);
const FIRST_BLOCK_POINTER: FarPointer = at(0x24);
pub const NUL_HEADER: FarPointer = LIST_OF_LISTS.plus(0x22);
pub const CON_HEADER: FarPointer = at(0x100);
const HEADER_SIZE: u16 = 18;
/// Device names and attribute words.
const DEVICES: [(&[u8; 8], u16); 6] = [
    (b"CON     ", 0x8013),
    (b"AUX     ", 0x8000),
    (b"PRN     ", 0xA0C0),
    (b"CLOCK$  ", 0x8008),
    (b"COM1    ", 0x8000),
    (b"LPT1    ", 0xA0C0),
];

/// The start of the swappable data area, which a resident program saves in order to re-enter DOS.
pub const CRITICAL_ERROR_FLAG: FarPointer = at(0x320);
pub const IN_DOS: FarPointer = at(0x321);
const TRANSFER_ADDRESS: FarPointer = at(0x32C);
const CURRENT_PSP: FarPointer = at(0x330);
pub const SWAP_AREA_SIZE: u16 = 0x1A;

/// Each of these begins with its length.
pub const UPPER_CASE_TABLE: FarPointer = at(0x360);
pub const NAME_RULES_TABLE: FarPointer = at(0x3F0);
pub const DOUBLE_BYTE_TABLE: FarPointer = at(0x410);
pub const COLLATING_TABLE: FarPointer = at(0x420);
const BUFFER_INFO: FarPointer = at(0x530);

pub const FILE_TABLE: FarPointer = at(0x550);
pub const FILE_TABLE_ENTRIES: u16 = 40;
const FCB_TABLE: FarPointer = at(0xEA0);
const DRIVE_BLOCKS: FarPointer = at(0xEB0);
const DRIVE_BLOCK_SIZE: u16 = 0x21;
pub const MEDIA_BYTE_OFFSET: u16 = 0x17;
const CURRENT_FOLDERS: FarPointer = at(0x1220);
const CURRENT_FOLDER_SIZE: u16 = 0x58;
pub const DRIVE_LETTERS: u8 = 26;
/// The first memory block follows the last of these.
pub const FIRST_BLOCK: u16 = SEGMENT + 0x1B2;

/// The format that every drive reports.
pub const SECTOR_SIZE: u16 = 512;
pub const SECTORS_PER_CLUSTER: u8 = 16;
pub const FIXED_DISK: u8 = 0xF8;
/// Old programs count free sectors or kilobytes in a signed 16-bit number, where 128 MB leave 0. Drives report
/// this much less, which leaves 15 MB in either count. A nearly full drive reports what it has.
const HELD_BACK: u64 = 49 << 20;
const EXACT_BELOW: u64 = 4 << 20;
const END_OF_LIST: FarPointer = FarPointer::new(0xFFFF, 0xFFFF);

pub fn drive_block(drive: u8) -> FarPointer {
    DRIVE_BLOCKS.plus(u16::from(drive) * DRIVE_BLOCK_SIZE)
}

pub fn current_folder_entry(drive: u8) -> FarPointer {
    CURRENT_FOLDERS.plus(u16::from(drive) * CURRENT_FOLDER_SIZE)
}

pub fn current_psp(bus: &Bus) -> u16 {
    bus.peek_word(CURRENT_PSP.linear())
}

impl Dos<'_> {
    /// The segment of the running program's PSP.
    pub fn psp(&self) -> u16 {
        current_psp(self.bus)
    }

    pub(super) fn set_psp(&mut self, segment: u16) {
        self.set_word(CURRENT_PSP, segment);
    }

    pub(super) fn transfer_address(&self) -> FarPointer {
        self.far_pointer(TRANSFER_ADDRESS)
    }

    pub(super) fn set_transfer_address(&mut self, address: FarPointer) {
        self.set_far_pointer(TRANSFER_ADDRESS, address);
    }

    /// The free clusters of a drive, and all of them.
    pub(super) fn clusters(&mut self, drive: u8) -> Option<(u16, u16)> {
        let clusters = |bytes: u64| {
            let reported = bytes.saturating_sub(HELD_BACK).max(bytes.min(EXACT_BELOW));
            (reported / u64::from(SECTOR_SIZE) / u64::from(SECTORS_PER_CLUSTER)) as u16
        };
        self.drives().space(drive).ok().map(|(free, total)| (clusters(free), clusters(total)))
    }

    pub(super) fn init_tables(&mut self) {
        self.set_bytes(at(0), &vec![0; usize::from(FIRST_BLOCK - SEGMENT) * 16]);
        self.set_word(FIRST_BLOCK_POINTER, FIRST_BLOCK);
        self.set_word(RETRY_COUNT, 3);
        self.set_word(RETRY_LOOPS, 1);
        let clock = CON_HEADER.plus(3 * HEADER_SIZE);
        let pointers = [
            (0x00, drive_block(DRIVE_C)),
            (0x04, FILE_TABLE),
            (0x08, clock),
            (0x0C, CON_HEADER),
            (0x12, BUFFER_INFO),
            (0x16, CURRENT_FOLDERS),
            (0x1A, FCB_TABLE),
        ];
        for (offset, table) in pointers {
            self.set_far_pointer(LIST_OF_LISTS.plus(offset), table);
        }
        self.set_word(LIST_OF_LISTS.plus(0x10), SECTOR_SIZE);
        self.set_bytes(LIST_OF_LISTS.plus(0x20), &[DRIVE_C + 1, DRIVE_LETTERS]);
        // BUFFERS=20, the drive that booted, and no upper memory blocks.
        self.set_bytes(LIST_OF_LISTS.plus(0x3F), &[20, 0, 0, 0, DRIVE_C + 1]);
        self.set_word(LIST_OF_LISTS.plus(0x66), u16::MAX);
        self.set_far_pointer(FILE_TABLE, END_OF_LIST);
        self.set_word(FILE_TABLE.plus(4), FILE_TABLE_ENTRIES);
        self.set_far_pointer(FCB_TABLE, END_OF_LIST);
        drivers::place_entries(self.bus);
        self.init_devices();
        self.init_drives();
        self.init_country_tables();
    }

    fn init_devices(&mut self) {
        let mut headers = vec![(NUL_HEADER, b"NUL     ", 0x8004)];
        for (index, (name, attributes)) in (0..).zip(DEVICES) {
            headers.push((CON_HEADER.plus(index * HEADER_SIZE), name, attributes));
        }
        // The installed drivers end the chain.
        let mut next = drivers::FIRST_HEADER;
        for (header, name, attributes) in headers.into_iter().rev() {
            self.set_far_pointer(header, next);
            self.set_word(header.plus(4), attributes);
            self.set_bytes(header.plus(10), name);
            next = header;
        }
    }

    fn init_drives(&mut self) {
        const IS_PHYSICAL: u16 = 0x4000;
        let mut next = END_OF_LIST;
        for drive in (0..DRIVE_LETTERS).rev() {
            let folder = current_folder_entry(drive);
            self.set_text(folder, &DosPath { drive, names: Vec::new() }.text());
            // Where the root's backslash is.
            self.set_word(folder.plus(0x4F), 2);
            let Some((_, clusters)) = self.clusters(drive) else { continue };
            let block = drive_block(drive);
            self.set_word(folder.plus(0x43), IS_PHYSICAL);
            self.set_far_pointer(folder.plus(0x45), block);
            self.set_bytes(block, &[drive, drive]);
            self.set_word(block.plus(0x02), SECTOR_SIZE);
            // The cluster's size as a mask and as a shift, one reserved sector, two FATs, 512 root entries.
            let shift = SECTORS_PER_CLUSTER.ilog2() as u8;
            self.set_bytes(block.plus(0x04), &[SECTORS_PER_CLUSTER - 1, shift, 1, 0, 2, 0, 2]);
            self.set_word(block.plus(0x0D), clusters + 1);
            self.set_far_pointer(block.plus(0x13), NUL_HEADER);
            self.set_byte(block.plus(MEDIA_BYTE_OFFSET), FIXED_DISK);
            self.set_far_pointer(block.plus(0x19), std::mem::replace(&mut next, block));
        }
    }

    /// If the drive has a diskette, puts its format into the drive's parameter block, for programs that read sectors.
    pub(super) fn describe_diskette(&mut self, drive: u8) -> Option<Format> {
        let (format, block) =
            (self.peripherals.ask_drives(|drives| drives.diskette_format(drive))?, drive_block(drive));
        self.set_bytes(block.plus(0x04), &[format.cluster as u8 - 1, format.cluster.ilog2() as u8]);
        self.set_byte(block.plus(0x08), format.fats as u8);
        self.set_byte(block.plus(MEDIA_BYTE_OFFSET), format.media);
        for (offset, word) in [
            (0x06, format.reserved),
            (0x09, format.root_entries),
            (0x0B, format.first_data_sector()),
            (0x0D, format.clusters() + 1),
            (0x0F, format.fat),
            (0x11, format.first_root_sector()),
        ] {
            self.set_word(block.plus(offset), word as u16);
        }
        Some(format)
    }

    fn init_country_tables(&mut self) {
        let upper_half: Vec<u8> = (0x80..=0xFF).map(names::upper_case).collect();
        let collating: Vec<u8> = (0..=0xFF).map(names::sort_weight).collect();
        // Any byte is allowed except the space, control codes and the separators.
        let rules =
            [&[1, 0x00, 0xFF, 0, 0x00, b' ', 2, names::SEPARATORS.len() as u8], names::SEPARATORS].concat();
        let tables =
            [(UPPER_CASE_TABLE, upper_half), (COLLATING_TABLE, collating), (NAME_RULES_TABLE, rules)];
        for (table, contents) in tables {
            self.set_word(table, contents.len() as u16);
            self.set_bytes(table.plus(2), &contents);
        }
    }
}

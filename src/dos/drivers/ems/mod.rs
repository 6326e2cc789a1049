//! Expanded memory, LIM 4.0: pages of 16 KB that are mapped into four windows at E000h.

mod maps;
mod regions;
mod system;
mod transfers;

use crate::bios::Registers;
use crate::hardware::Bus;
use crate::hardware::cpu::{Cpu, FarPointer};
use crate::hardware::memory::{Bank, Memory};
use maps::Map;
use serde::{Deserialize, Serialize};
pub use transfers::AFTER_CALL;

const TOTAL_PAGES: usize = 256;
const HANDLES: usize = 64;
const FRAME: u16 = 0xE000;

const STATUS: u8 = 0x40;
const GET_FRAME: u8 = 0x41;
const COUNT_PAGES: u8 = 0x42;
const ALLOCATE: u8 = 0x43;
const MAP: u8 = 0x44;
const FREE: u8 = 0x45;
const VERSION: u8 = 0x46;
const SAVE_MAP: u8 = 0x47;
const RESTORE_MAP: u8 = 0x48;
const COUNT_HANDLES: u8 = 0x4B;
const HANDLE_PAGES: u8 = 0x4C;
const ALL_HANDLE_PAGES: u8 = 0x4D;
const WHOLE_MAP: u8 = 0x4E;
const PARTIAL_MAP: u8 = 0x4F;
const MAP_SEVERAL: u8 = 0x50;
const REALLOCATE: u8 = 0x51;
const ATTRIBUTE: u8 = 0x52;
const NAME: u8 = 0x53;
const DIRECTORY: u8 = 0x54;
const MAP_AND_JUMP: u8 = 0x55;
const MAP_AND_CALL: u8 = 0x56;
const MOVE_REGION: u8 = 0x57;
const LIST_WINDOWS: u8 = 0x58;
const HARDWARE: u8 = 0x59;
const ALLOCATE_ANY_COUNT: u8 = 0x5A;
const ALTERNATE_REGISTERS: u8 = 0x5B;
const PREPARE_FOR_BOOT: u8 = 0x5C;
const SYSTEM_FUNCTIONS: u8 = 0x5D;

/// The error codes, returned in AH.
#[derive(Clone, Copy, PartialEq)]
enum EmsError {
    InvalidHandle = 0x83,
    NoSuchFunction,
    OutOfHandles,
    MapIsSaved,
    NotEnoughTotalPages,
    NotEnoughFreePages,
    NoPages,
    NoSuchPage,
    NoSuchWindow,
    AlreadySaved = 0x8D,
    NothingSaved,
    NoSuchSubfunction,
    NotSupported = 0x91,
    OverlapMoved,
    RegionTooLong,
    OffsetBeyondPage = 0x95,
    OverOneMegabyte,
    OverlapInExchange,
    NoSuchMemoryType,
    NoAlternateSets = 0x9C,
    NoSuchName = 0xA0,
    NameExists,
    PassesOneMegabyte,
    CorruptMap,
    AccessDenied,
}

impl EmsError {
    fn code_of(result: Result<(), Self>) -> u8 {
        result.err().map_or(0, |error| error as u8)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Handle {
    pages: Vec<Bank>,
    name: [u8; 8],
    saved: Option<Map>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ems {
    /// Handle 0 is the system's, and is always open.
    handles: Vec<Option<Handle>>,
    /// Freed banks. New banks are added to the memory only when these run out.
    spare: Vec<Bank>,
    map: Map,
    #[serde(default)]
    system: system::SystemAccess,
}

impl Default for Ems {
    fn default() -> Self {
        let mut handles = vec![None; HANDLES];
        handles[0] = Some(Handle::default());
        Self { handles, spare: Vec::new(), map: Map::default(), system: Default::default() }
    }
}

impl Ems {
    pub fn is_valid(&self, memory: &Memory) -> bool {
        let banks = || self.handles.iter().flatten().flat_map(|handle| &handle.pages).chain(&self.spare);
        self.handles.len() == HANDLES
            && banks().count() <= TOTAL_PAGES
            && banks().all(|&bank| memory.has_bank(bank))
    }

    /// Returns the cycles that the work has taken.
    pub fn call(&mut self, registers: &mut Registers, cpu: &mut Cpu, bus: &mut Bus) -> u64 {
        let function = registers.ah();
        let result = match function {
            MAP_AND_JUMP | MAP_AND_CALL => self.transfer(registers, cpu, bus),
            _ => self.dispatch(function, registers, bus),
        };
        registers.set_ah(EmsError::code_of(result));
        let has_moved = function == MOVE_REGION && result.is_ok();
        if has_moved { 2 * u64::from(bus.peek_long(source(registers).linear())) } else { 0 }
    }

    fn dispatch(&mut self, function: u8, registers: &mut Registers, bus: &mut Bus) -> Result<(), EmsError> {
        let handle = registers.dx;
        match (function, registers.al()) {
            (STATUS | PREPARE_FOR_BOOT, _) => {}
            (GET_FRAME, _) => registers.bx = FRAME,
            (COUNT_PAGES, _) | (HARDWARE, 1) => {
                registers.bx = self.free_pages() as u16;
                registers.dx = TOTAL_PAGES as u16;
            }
            (ALLOCATE, _) if registers.bx == 0 => return Err(EmsError::NoPages),
            (ALLOCATE, _) | (ALLOCATE_ANY_COUNT, 0 | 1) => registers.dx = self.allocate(registers.bx, bus)?,
            (FREE, _) => self.free(handle, bus)?,
            (VERSION, _) => registers.set_al(0x40),
            (COUNT_HANDLES, _) => registers.bx = self.open_handles().count() as u16,
            (HANDLE_PAGES, _) => registers.bx = self.handle(handle)?.pages.len() as u16,
            (ALL_HANDLE_PAGES, _) => {
                registers.bx =
                    self.list(registers, bus, |handle| (handle.pages.len() as u16).to_le_bytes().into())
            }
            (REALLOCATE, _) => {
                let result = self.resize(handle, registers.bx, bus);
                registers.bx = self.handle(handle)?.pages.len() as u16;
                result?;
            }
            // Non-volatile handles are not supported.
            (ATTRIBUTE, 0 | 2) => registers.set_al(0),
            (ATTRIBUTE, 1) if registers.bx & 0xFF == 0 => {}
            (ATTRIBUTE, 1) => return Err(EmsError::NotSupported),
            (NAME | DIRECTORY, _) => self.name_call(function, registers, bus)?,
            (MAP | SAVE_MAP | RESTORE_MAP | WHOLE_MAP | PARTIAL_MAP | MAP_SEVERAL | LIST_WINDOWS, _) => {
                self.map_call(function, registers, bus)?;
            }
            (MOVE_REGION, exchanges @ (0 | 1)) => self.move_region(source(registers), exchanges == 1, bus)?,
            (HARDWARE, 0) | (ALTERNATE_REGISTERS | SYSTEM_FUNCTIONS, _) => {
                self.system_call(registers, bus)?
            }
            (ATTRIBUTE | MOVE_REGION | HARDWARE | ALLOCATE_ANY_COUNT, _) => {
                return Err(EmsError::NoSuchSubfunction);
            }
            _ => return Err(EmsError::NoSuchFunction),
        }
        Ok(())
    }

    fn open_handles(&self) -> impl Iterator<Item = (u16, &Handle)> {
        (0..).zip(&self.handles).filter_map(|(number, handle)| Some((number, handle.as_ref()?)))
    }

    fn handle(&mut self, number: u16) -> Result<&mut Handle, EmsError> {
        self.handles.get_mut(usize::from(number)).and_then(Option::as_mut).ok_or(EmsError::InvalidHandle)
    }

    fn free_pages(&self) -> usize {
        TOTAL_PAGES - self.open_handles().map(|(_, handle)| handle.pages.len()).sum::<usize>()
    }

    fn resize(&mut self, number: u16, count: u16, bus: &mut Bus) -> Result<(), EmsError> {
        let (count, old) = (usize::from(count), self.handle(number)?.pages.len());
        if count > TOTAL_PAGES {
            return Err(EmsError::NotEnoughTotalPages);
        }
        if count > old + self.free_pages() {
            return Err(EmsError::NotEnoughFreePages);
        }
        let added: Vec<Bank> =
            (old..count).map(|_| self.spare.pop().unwrap_or_else(|| bus.memory.add_bank())).collect();
        let pages = &mut self.handle(number)?.pages;
        let dropped = pages.split_off(count.min(old));
        pages.extend(added);
        self.spare.extend(dropped);
        Ok(())
    }

    fn allocate(&mut self, count: u16, bus: &mut Bus) -> Result<u16, EmsError> {
        let index = self.handles.iter().position(Option::is_none).ok_or(EmsError::OutOfHandles)?;
        self.handles[index] = Some(Handle::default());
        self.resize(index as u16, count, bus).inspect_err(|_| self.handles[index] = None)?;
        Ok(index as u16)
    }

    fn free(&mut self, number: u16, bus: &mut Bus) -> Result<(), EmsError> {
        if self.handle(number)?.saved.is_some() {
            return Err(EmsError::MapIsSaved);
        }
        self.resize(number, 0, bus)?;
        self.handles[usize::from(number)] = (number == 0).then(Handle::default);
        Ok(())
    }

    /// Writes each open handle's number and `details` to ES:DI, and returns how many there are.
    fn list(&self, registers: &Registers, bus: &mut Bus, details: impl Fn(&Handle) -> Vec<u8>) -> u16 {
        let entry = |(number, handle): (u16, _)| [number.to_le_bytes().into(), details(handle)].concat();
        let entries: Vec<_> = self.open_handles().map(entry).collect();
        bus.poke_bytes(target(registers).linear(), &entries.concat());
        entries.len() as u16
    }

    fn name_call(&mut self, function: u8, registers: &mut Registers, bus: &mut Bus) -> Result<(), EmsError> {
        let given: [u8; 8] =
            std::array::from_fn(|index| bus.peek(source(registers).plus(index as u16).linear()));
        let has_name = |(_, handle): &(u16, &Handle)| given != [0; 8] && handle.name == given;
        let owner = self.open_handles().find(has_name).map(|(number, _)| number);
        match (function, registers.al()) {
            (NAME, 0) => bus.poke_bytes(target(registers).linear(), &self.handle(registers.dx)?.name),
            (NAME, 1) if owner.is_some_and(|owner| owner != registers.dx) => {
                return Err(EmsError::NameExists);
            }
            (NAME, 1) => self.handle(registers.dx)?.name = given,
            (DIRECTORY, 0) => {
                let count = self.list(registers, bus, |handle| handle.name.into());
                registers.set_al(count as u8);
            }
            (DIRECTORY, 1) => registers.dx = owner.ok_or(EmsError::NoSuchName)?,
            (DIRECTORY, 2) => registers.bx = HANDLES as u16,
            _ => return Err(EmsError::NoSuchSubfunction),
        }
        Ok(())
    }
}

fn source(registers: &Registers) -> FarPointer {
    FarPointer::new(registers.ds, registers.si)
}

fn target(registers: &Registers) -> FarPointer {
    FarPointer::new(registers.es, registers.di)
}

//! The chain of memory blocks. Each is preceded by a memory control block with its kind, owner and size.

use super::Dos;
use super::layout::FIRST_BLOCK;
use crate::hardware::cpu::FarPointer;
use crate::vfs::error::DosError;

const MIDDLE: u8 = b'M';
const LAST: u8 = b'Z';
const FREE: u16 = 0;
const OWNER: u16 = 1;
const SIZE: u16 = 3;
const NAME: u16 = 8;

// The fit bits of the allocation strategy. The higher bits select upper memory, which does not exist here.
const FIT: u8 = 0x3F;
const FIRST_FIT: u8 = 0;
const BEST_FIT: u8 = 1;

#[derive(Clone, Copy)]
struct Block {
    header: u16,
    owner: u16,
    size: u16,
    is_last: bool,
}

impl Block {
    fn end(self) -> u16 {
        self.header + 1 + self.size
    }
}

/// An error, and the largest size in paragraphs that would have succeeded.
pub struct AllocationError(pub DosError, pub u16);

impl From<DosError> for AllocationError {
    fn from(error: DosError) -> Self {
        Self(error, 0)
    }
}

impl Dos<'_> {
    fn block(&self, header: u16) -> Option<Block> {
        let at = FarPointer::new(header, 0);
        let (kind, size) = (self.byte(at), self.word(at.plus(SIZE)));
        header.checked_add(1)?.checked_add(size)?;
        let block = Block { header, owner: self.word(at.plus(OWNER)), size, is_last: kind == LAST };
        matches!(kind, MIDDLE | LAST).then_some(block)
    }

    fn store_block(&mut self, block: Block) {
        let at = FarPointer::new(block.header, 0);
        self.set_byte(at, if block.is_last { LAST } else { MIDDLE });
        self.set_word(at.plus(OWNER), block.owner);
        self.set_word(at.plus(SIZE), block.size);
    }

    fn chain(&mut self) -> Result<Vec<Block>, DosError> {
        let mut blocks = vec![self.block(FIRST_BLOCK).ok_or(DosError::ArenaTrashed)?];
        while let Some(block) = blocks.last().filter(|block| !block.is_last) {
            blocks.push(self.block(block.end()).ok_or(DosError::ArenaTrashed)?);
        }
        self.spend(30 * blocks.len() as u64);
        Ok(blocks)
    }

    /// Merges the free blocks that follow `block` into it.
    fn coalesce(&mut self, mut block: Block) -> Result<Block, DosError> {
        while !block.is_last {
            let next = self.block(block.end()).ok_or(DosError::ArenaTrashed)?;
            if next.owner != FREE {
                break;
            }
            block = Block { size: block.size + 1 + next.size, is_last: next.is_last, ..block };
        }
        self.store_block(block);
        Ok(block)
    }

    /// Shrinks `block` to `size` paragraphs, and returns the remainder as a free block.
    fn split_block(&mut self, block: Block, size: u16) -> Block {
        if size == block.size {
            self.store_block(block);
            return block;
        }
        let first = Block { size, is_last: false, ..block };
        let rest = Block { header: first.end(), owner: FREE, size: block.size - size - 1, ..block };
        self.store_block(first);
        self.store_block(rest);
        rest
    }

    /// Makes all memory one free block.
    pub(super) fn clear_arena(&mut self) {
        let top = self.bios().memory_kb().clamp(64, 640) * 64;
        let size = top - FIRST_BLOCK - 1;
        self.store_block(Block { header: FIRST_BLOCK, owner: FREE, size, is_last: true });
    }

    pub(super) fn is_arena_intact(&mut self) -> bool {
        self.chain().is_ok()
    }

    fn free_blocks(&mut self) -> Result<Vec<Block>, DosError> {
        let mut free: Vec<Block> = Vec::new();
        for block in self.chain()? {
            if block.owner == FREE && free.last().is_none_or(|last| last.end() <= block.header) {
                free.push(self.coalesce(block)?);
            }
        }
        Ok(free)
    }

    pub(super) fn largest_free(&mut self) -> Result<u16, DosError> {
        Ok(self.free_blocks()?.iter().map(|block| block.size).max().unwrap_or(0))
    }

    /// Returns the block's segment.
    pub(super) fn allocate(&mut self, size: u16, owner: u16) -> Result<u16, AllocationError> {
        let free = self.free_blocks()?;
        let mut fitting = free.iter().copied().filter(|block| block.size >= size);
        let fit = self.kernel.allocation_strategy & FIT;
        let chosen = match fit {
            FIRST_FIT => fitting.next(),
            BEST_FIT => fitting.min_by_key(|block| block.size),
            _ => fitting.next_back(),
        };
        let largest = free.iter().map(|block| block.size).max().unwrap_or(0);
        let mut block = chosen.ok_or(AllocationError(DosError::NotEnoughMemory, largest))?;
        if fit > BEST_FIT && block.size > size {
            block = self.split_block(block, block.size - size - 1);
        }
        self.split_block(Block { owner, ..block }, size);
        Ok(block.header + 1)
    }

    /// The paragraphs of the block at `segment`, if it is a block of `owner`.
    pub(super) fn size_if_owned(&self, segment: u16, owner: u16) -> Option<u16> {
        self.block(segment.wrapping_sub(1)).filter(|block| block.owner == owner).map(|block| block.size)
    }

    pub(super) fn set_owner(&mut self, segment: u16, owner: u16) -> Result<(), DosError> {
        let block = self.block(segment.wrapping_sub(1)).ok_or(DosError::InvalidBlock)?;
        self.store_block(Block { owner, ..block });
        Ok(())
    }

    /// Memory maps show this as the name of the program in the block.
    pub(super) fn name_block(&mut self, segment: u16, name: &[u8]) {
        let mut padded = name.to_vec();
        padded.resize(8, 0);
        self.set_bytes(FarPointer::new(segment.wrapping_sub(1), NAME), &padded);
    }

    pub(super) fn free(&mut self, segment: u16) -> Result<(), DosError> {
        self.set_owner(segment, FREE)
    }

    /// As in DOS, a block that cannot grow enough is left as large as it can be.
    pub(super) fn resize(&mut self, segment: u16, size: u16) -> Result<(), AllocationError> {
        let block = self.block(segment.wrapping_sub(1)).ok_or(DosError::ArenaTrashed)?;
        let block = self.coalesce(block)?;
        if size > block.size {
            return Err(AllocationError(DosError::NotEnoughMemory, block.size));
        }
        self.split_block(Block { owner: self.psp(), ..block }, size);
        Ok(())
    }

    pub(super) fn free_all_of(&mut self, owner: u16) {
        for block in self.chain().unwrap_or_default() {
            if block.owner == owner {
                self.store_block(Block { owner: FREE, ..block });
            }
        }
    }
}

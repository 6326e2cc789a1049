//! An instruction's access to memory and the stack.

use super::{Core, Fallible, Fault, Step};
use crate::hardware::cpu::state::{FarPointer, Register::Sp, Segment};
use crate::hardware::cpu::width::{Width, Word};
use crate::hardware::memory::linear;

/// The 286 raises this for a word at offset FFFFh, where the 8086 wraps to offset 0.
pub const SEGMENT_OVERRUN: u8 = 0x0D;

impl Core<'_> {
    pub fn read_byte(&mut self, address: u32) -> u8 {
        let address = self.memory.physical(address);
        self.memory.read(address).unwrap_or_else(|| self.io.read_video(address))
    }

    pub fn write_byte(&mut self, address: u32, byte: u8) {
        let address = self.memory.physical(address);
        if !self.memory.write(address, byte) {
            self.io.write_video(address, byte);
        }
    }

    #[inline(always)]
    fn is_video_word(&self, at: FarPointer) -> bool {
        at.offset != u16::MAX && self.memory.is_video(at.linear() as usize, 2)
    }

    #[inline(always)]
    pub fn read_word(&mut self, at: FarPointer) -> u16 {
        if self.is_video_word(at) {
            self.io.read_video_word(at.linear() as usize)
        } else {
            self.read_bytes(at)
        }
    }

    #[inline(always)]
    pub fn write_word(&mut self, at: FarPointer, word: u16) {
        if self.is_video_word(at) {
            self.io.write_video_word(at.linear() as usize, word);
        } else {
            self.write_bytes(at, word.to_le_bytes());
        }
    }

    #[inline(never)]
    fn read_bytes(&mut self, at: FarPointer) -> u16 {
        u16::from_le_bytes([self.read_byte(at.linear()), self.read_byte(at.plus(1).linear())])
    }

    #[inline(never)]
    fn write_bytes(&mut self, at: FarPointer, [low, high]: [u8; 2]) {
        self.write_byte(at.linear(), low);
        self.write_byte(at.plus(1).linear(), high);
    }
}

impl Step<'_, '_> {
    /// The offset that the ModR/M byte gives.
    #[inline(always)]
    pub fn offset(&self) -> u16 {
        let (cpu, operation) = (&self.core.cpu, self.operation);
        cpu.word(operation.base)
            .wrapping_add(cpu.word(operation.index))
            .wrapping_add(operation.displacement.into()) as u16
    }

    #[inline(always)]
    fn check_limit<W: Width>(&self, offset: u16) -> Fallible<()> {
        let overruns = offset.checked_add(W::BYTES - 1).is_none();
        if overruns && !(self.is_slow && self.core.cpu.is_8086()) {
            return Err(Fault::Exception(SEGMENT_OVERRUN));
        }
        Ok(())
    }

    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub fn read<W: Width>(&mut self, segment: Segment, offset: u16) -> Fallible<u32> {
        self.check_limit::<W>(offset)?;
        let at = FarPointer::new(self.core.cpu[segment], offset);
        if self.is_slow {
            return Ok(match W::BYTES {
                1 => self.core.read_byte(at.linear()).into(),
                _ => self.core.read_word(at).into(),
            });
        }
        let address = self.core.cpu.address(segment, offset);
        match self.core.memory.conventional().get(address..address + usize::from(W::BYTES)) {
            Some(&[byte]) => Ok(byte.into()),
            Some(&[low, high]) => Ok(u16::from_le_bytes([low, high]).into()),
            _ => Err(Fault::NeedsSlowPath),
        }
    }

    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    pub fn write<W: Width>(&mut self, segment: Segment, offset: u16, value: u32) -> Fallible<()> {
        self.check_limit::<W>(offset)?;
        let at = FarPointer::new(self.core.cpu[segment], offset);
        let (memory, address) = (&mut *self.core.memory, self.core.cpu.address(segment, offset));
        match (self.is_slow, W::BYTES) {
            (true, 1) => self.core.write_byte(at.linear(), value as u8),
            (true, _) => self.core.write_word(at, value as u16),
            (false, 1) => *memory.unwatched(address).ok_or(Fault::NeedsSlowPath)? = [value as u8],
            (false, _) => {
                *memory.unwatched(address).ok_or(Fault::NeedsSlowPath)? = (value as u16).to_le_bytes()
            }
        }
        Ok(())
    }

    /// Reads consecutive words.
    #[inline(always)]
    pub fn read_words<const COUNT: usize>(
        &mut self,
        segment: Segment,
        offset: u16,
    ) -> Fallible<[u16; COUNT]> {
        let mut words = [0; COUNT];
        for (number, word) in words.iter_mut().enumerate() {
            *word = self.read::<Word>(segment, offset.wrapping_add(2 * number as u16))? as u16;
        }
        Ok(words)
    }

    /// The two words at the ModR/M byte's address.
    #[inline(always)]
    pub fn read_pointer(&mut self) -> Fallible<FarPointer> {
        let [offset, segment] = self.read_words(self.operation.segment, self.offset())?;
        Ok(FarPointer::new(segment, offset))
    }

    /// Pushes the words in their order. The fast copy writes all of them or none.
    #[inline(always)]
    pub fn push<const COUNT: usize>(&mut self, words: [u16; COUNT]) -> Fallible<()> {
        let mut top = self.core.cpu[Sp];
        if !self.is_slow && COUNT > 1 {
            let bottom = top.checked_sub(2 * COUNT as u16).ok_or(Fault::NeedsSlowPath)?;
            let address = linear(self.core.cpu[Segment::Ss], bottom) as usize;
            for number in 0..COUNT {
                self.core.memory.unwatched::<2>(address + 2 * number).ok_or(Fault::NeedsSlowPath)?;
            }
        }
        for &word in &words {
            top = top.wrapping_sub(2);
            self.write::<Word>(Segment::Ss, top, word.into())?;
        }
        self.core.cpu.set_word(Sp, top);
        Ok(())
    }

    /// Pops words, the topmost first.
    #[inline(always)]
    pub fn pop<const COUNT: usize>(&mut self) -> Fallible<[u16; COUNT]> {
        let top = self.core.cpu[Sp];
        let words = self.read_words(Segment::Ss, top)?;
        self.core.cpu.set_word(Sp, top.wrapping_add(2 * COUNT as u16));
        Ok(words)
    }
}

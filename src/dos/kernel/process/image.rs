//! Program files: a .COM is the bare image, and an .EXE has a header that begins with `MZ`.

use super::PSP_PARAGRAPHS;
use super::shell_stub::shell_stub;
use crate::dos::kernel::{Dos, arena};
use crate::hardware::cpu::FarPointer;
use crate::vfs::error::DosError;
use crate::vfs::{Access, DosPath, FileId, OpenMode, Sharing};
use byteorder::{ByteOrder, LittleEndian};

/// A segment, less the PSP and a word of stack.
const MAX_COM_SIZE: usize = 0xFEFE;
const HEADER_WORDS: usize = 14;
const PAGE: usize = 512;
/// A header and an image that fit in memory end before this.
const MAX_READ: usize = 2 << 20;
/// The offset of the pointer to the NE or PE header.
const NEW_HEADER_POINTER: usize = 0x3C;
/// A DOS part of up to this size is only a stub that says that the program needs another system.
const MAX_STUB_SIZE: usize = 2_048;

/// Why a program cannot be loaded: an error code for the calling program, and a message for the user.
pub struct LoadError {
    pub error: DosError,
    pub cause: String,
}

impl LoadError {
    pub fn new(error: DosError, cause: impl Into<String>) -> Self {
        Self { error, cause: cause.into() }
    }

    fn bad_format(cause: &str) -> Self {
        Self::new(DosError::BadFormat, cause)
    }

    fn damaged(cause: &str) -> Self {
        Self::bad_format(&format!("the file is damaged: {cause}"))
    }
}

impl From<DosError> for LoadError {
    fn from(error: DosError) -> Self {
        Self::new(error, error.to_string())
    }
}

impl From<arena::AllocationError> for LoadError {
    fn from(arena::AllocationError(error, _): arena::AllocationError) -> Self {
        error.into()
    }
}

pub struct Image {
    bytes: Vec<u8>,
    header: Option<Header>,
}

/// An .EXE header. Its segments are relative to the load address.
struct Header {
    /// The size of the image, counting its last page as full.
    paragraphs: u32,
    min_extra: u16,
    max_extra: u16,
    stack: FarPointer,
    entry: FarPointer,
    relocations: Vec<FarPointer>,
}

impl Header {
    /// A program whose maximum of extra memory is 0 is loaded at the top of memory.
    fn loads_high(&self) -> bool {
        self.max_extra == 0
    }
}

/// Whether the file is a Windows program. An OS/2 program is accepted, since it often includes a DOS version.
/// DOS extenders use Windows's formats too, behind a stub that is large or that names the extender's file.
fn is_for_windows(file: &[u8], dos_size: usize) -> bool {
    const TARGET_SYSTEM: usize = 0x36;
    let offset =
        file.get(NEW_HEADER_POINTER..NEW_HEADER_POINTER + 4).map_or(0, LittleEndian::read_u32) as usize;
    if offset <= NEW_HEADER_POINTER {
        return false;
    }
    let stub = &file[..offset.min(dos_size).min(file.len())];
    let is_stub =
        stub.len() <= MAX_STUB_SIZE && !stub.windows(4).any(|text| text.eq_ignore_ascii_case(b".EXE"));
    match file.get(offset..).unwrap_or_default() {
        [b'P', b'E', 0, 0, ..] => is_stub,
        header @ [b'N', b'E', ..] => is_stub && header.get(TARGET_SYSTEM) != Some(&1),
        _ => false,
    }
}

impl Image {
    fn parse(mut file: Vec<u8>) -> Result<Self, LoadError> {
        if !file.starts_with(b"MZ") && !file.starts_with(b"ZM") {
            return match file.len() {
                0 => Err(LoadError::bad_format("the file is empty")),
                _ => Ok(Self { bytes: file, header: None }),
            };
        }
        let mut words = [0; HEADER_WORDS];
        let header =
            file.get(..2 * HEADER_WORDS).ok_or_else(|| LoadError::damaged("it ends within its header"))?;
        LittleEndian::read_u16_into(header, &mut words);
        let [_, _, pages, relocations, header_size, min_extra, max_extra, ss, sp, _, ip, cs, table, _] =
            words;
        let (start, end) = (usize::from(header_size) * 16, usize::from(pages) * PAGE);
        if is_for_windows(&file, end) {
            return Err(LoadError::bad_format("it is a Windows program, and b800 runs only DOS programs"));
        }
        // Like DOS, this ignores the length of the last page, which early linkers got wrong.
        if start >= end.min(file.len()) {
            return Err(LoadError::damaged("it holds no program after its header"));
        }
        if file.len() + PAGE < end.min(MAX_READ) {
            let size = file.len();
            return Err(LoadError::damaged(&format!("it has {size} bytes, and its header says about {end}")));
        }
        let table = match relocations {
            0 => &[],
            count => file
                .get(table.into()..usize::from(table) + 4 * usize::from(count))
                .ok_or_else(|| LoadError::damaged("its relocations lie beyond its end"))?,
        };
        let pointer = |entry: &[u8]| {
            FarPointer::new(LittleEndian::read_u16(&entry[2..]), LittleEndian::read_u16(entry))
        };
        let header = Header {
            paragraphs: ((end - start) / 16) as u32,
            min_extra,
            max_extra,
            stack: FarPointer::new(ss, sp),
            entry: FarPointer::new(cs, ip),
            relocations: table.chunks(4).map(pointer).collect(),
        };
        file.truncate(end);
        file.drain(..start);
        Ok(Self { bytes: file, header: Some(header) })
    }

    /// The minimum and maximum size in paragraphs, including the PSP.
    pub fn paragraphs_wanted(&self) -> (u32, u32) {
        let psp = u32::from(PSP_PARAGRAPHS);
        match &self.header {
            None => (psp + (self.bytes.len() as u32 + 2).div_ceil(16), u32::MAX),
            Some(header) if header.loads_high() => (psp + header.paragraphs, u32::MAX),
            Some(header) => {
                let fixed = psp + header.paragraphs;
                (fixed + u32::from(header.min_extra), fixed + u32::from(header.max_extra))
            }
        }
    }

    pub fn check_runnable(&self) -> Result<(), LoadError> {
        match &self.header {
            None if self.bytes.len() > MAX_COM_SIZE => {
                Err(LoadError::bad_format("it is not an .EXE file, and is too large for a .COM file"))
            }
            // A segment just below the image's own, as FFF0h is, wraps around to it.
            Some(Header { entry, .. }) if entry.linear() as usize % (1 << 20) >= self.bytes.len() => {
                Err(LoadError::damaged("its entry point lies outside the program"))
            }
            _ => Ok(()),
        }
    }
}

impl Dos<'_> {
    fn read_program_bytes(&mut self, id: FileId) -> Result<Vec<u8>, DosError> {
        let mut bytes = vec![0; (self.drives().size(id)? as usize).min(MAX_READ)];
        let length = self.drives().read_at(id, 0, &mut bytes)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    pub(super) fn read_program_file(&mut self, path: &DosPath) -> Result<Image, LoadError> {
        if self.is_own_shell(path) {
            return Image::parse(shell_stub());
        }
        let open =
            |dos: &mut Self, sharing| dos.drives().open(path, OpenMode { access: Access::Read, sharing });
        let id = open(self, Sharing::Compatible).or_else(|_| open(self, Sharing::DenyNone))?;
        let bytes = self.read_program_bytes(id);
        self.drives().close(id)?;
        Image::parse(bytes?)
    }

    /// Copies the image to `segment`, and adds `factor` to each relocated word.
    fn place(&mut self, image: &Image, segment: u16, factor: u16) {
        self.set_bytes(FarPointer::new(segment, 0), &image.bytes);
        self.spend(image.bytes.len() as u64);
        for at in image.header.iter().flat_map(|header| &header.relocations) {
            let at = FarPointer::new(at.segment.wrapping_add(segment), at.offset);
            self.set_word(at, self.word(at).wrapping_add(factor));
        }
    }

    pub(in crate::dos::kernel) fn load_overlay(
        &mut self,
        path: &DosPath,
        segment: u16,
        factor: u16,
    ) -> Result<(), DosError> {
        let image = self.read_program_file(path).map_err(|error| error.error)?;
        self.place(&image, segment, factor);
        Ok(())
    }

    /// Puts a program into its block of `size` paragraphs. Returns its entry point and its stack.
    pub(super) fn place_program(&mut self, image: &Image, psp: u16, size: u16) -> (FarPointer, FarPointer) {
        let after_psp = psp + PSP_PARAGRAPHS;
        let Some(header) = &image.header else {
            self.place(image, after_psp, 0);
            // A near return leads to the INT 20h at the start of the PSP.
            let stack = FarPointer::new(psp, ((u32::from(size) * 16).min(0x1_0000) - 2) as u16);
            self.set_word(stack, 0);
            return (FarPointer::new(psp, PSP_PARAGRAPHS * 16), stack);
        };
        let start = if header.loads_high() { psp + size - header.paragraphs as u16 } else { after_psp };
        self.place(image, start, start);
        let moved =
            |pointer: FarPointer| FarPointer::new(pointer.segment.wrapping_add(start), pointer.offset);
        (moved(header.entry), moved(header.stack))
    }
}

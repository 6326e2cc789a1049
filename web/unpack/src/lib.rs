//! Decompresses LZMA for `site/core.js`. That makes the download a quarter smaller than a browser's own gzip does.

use lzma_rust2::LzmaReader;
use std::cell::RefCell;
use std::io::Read;

thread_local! {
    /// The packed bytes, and then the unpacked ones.
    static BYTES: RefCell<Vec<u8>> = RefCell::default();
}

/// Returns where that many packed bytes are to be written.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BYTES.with_borrow_mut(|bytes| {
        *bytes = vec![0; length];
        bytes.as_mut_ptr()
    })
}

/// Unpacks them, and returns the new length. It is 0 if they are damaged.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    BYTES.with_borrow_mut(|bytes| {
        let (packed, mut unpacked) = (std::mem::take(bytes), Vec::new());
        let reader = LzmaReader::new_mem_limit(&packed[..], u32::MAX, None);
        if reader.and_then(|mut reader| reader.read_to_end(&mut unpacked)).is_ok() {
            *bytes = unpacked;
        }
        bytes.len()
    })
}

/// Where the unpacked bytes are.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    BYTES.with_borrow(|bytes| bytes.as_ptr())
}

//! The functions that `site/core.js` calls. A message is a line of JSON, and then any bytes that go with it.

use b800::web::Page;
use std::cell::RefCell;

thread_local! {
    static PAGE: RefCell<Page> = RefCell::default();
    /// A request, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
}

/// Returns where a request of that length is to be written.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

/// Carries out the request, and returns the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = PAGE.with_borrow_mut(|page| page.answer(message));
        message.len()
    })
}

/// Where the reply is, until the next request.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

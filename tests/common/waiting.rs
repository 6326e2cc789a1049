//! Waiting for what another process does.

use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Calls `ask` until it succeeds or the time is up. An `Err` describes what was found instead.
pub fn poll<T>(mut ask: impl FnMut() -> Result<T, String>) -> Result<T, String> {
    let started = Instant::now();
    loop {
        let answer = ask();
        if answer.is_ok() || started.elapsed() >= TIMEOUT {
            return answer;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Like [`poll`], but fails the test when the time is up.
#[track_caller]
pub fn eventually<T>(ask: impl FnMut() -> Result<T, String>) -> T {
    match poll(ask) {
        Ok(answer) => answer,
        Err(found) => panic!("gave up waiting; found:\n{found}"),
    }
}

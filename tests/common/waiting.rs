//! Waiting for what another process does.

use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Asks until there is an answer, or for too long. An `Err` says what was found instead.
pub fn keep_asking<T>(mut ask: impl FnMut() -> Result<T, String>) -> Result<T, String> {
    let started = Instant::now();
    loop {
        let answer = ask();
        if answer.is_ok() || started.elapsed() >= PATIENCE {
            return answer;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The test fails if no answer comes.
#[track_caller]
pub fn eventually<T>(ask: impl FnMut() -> Result<T, String>) -> T {
    match keep_asking(ask) {
        Ok(answer) => answer,
        Err(found) => panic!("gave up waiting; found:\n{found}"),
    }
}

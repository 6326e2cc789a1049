//! The call log. A separate thread writes it, so that a stalled reader does not block callers.

use crate::Error;
use crate::os::folder::local_time;
use crate::text::mask_controls;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

/// Lines are dropped while this many are queued.
const MAX_QUEUED_LINES: usize = 1_000;
const FLUSH_TIMEOUT: Duration = Duration::from_millis(300);

/// The default log discards everything.
#[derive(Clone, Default)]
pub struct CallLog(Option<Arc<LogWriter>>);

struct LogWriter {
    lines: Option<SyncSender<String>>,
    thread: JoinHandle<()>,
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        self.lines = None;
        let started = Instant::now();
        while !self.thread.is_finished() && started.elapsed() < FLUSH_TIMEOUT {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl CallLog {
    /// Appends to the file, or writes to standard error if there is none.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let mut output: Box<dyn Write + Send> = match path {
            Some(path) => {
                let file = std::fs::File::options().append(true).create(true).open(path);
                Box::new(file.map_err(|cause| Error::file(path.display(), &cause))?)
            }
            None => Box::new(std::io::stderr()),
        };
        let (sender, lines) = mpsc::sync_channel::<String>(MAX_QUEUED_LINES);
        let thread = std::thread::Builder::new().spawn(move || {
            for line in lines {
                output.write_all(line.as_bytes()).ok();
            }
        });
        let thread = thread.map_err(|cause| Error::file("the log", &cause))?;
        Ok(Self(Some(Arc::new(LogWriter { lines: Some(sender), thread }))))
    }

    pub fn write(&self, who: impl Display, what: impl Display) {
        if let Some(lines) = self.0.as_ref().and_then(|writer| writer.lines.as_ref()) {
            let line = format!("{} {who}: {what}", local_time(SystemTime::now()));
            lines.try_send(mask_controls(&line) + "\n").ok();
        }
    }

    pub fn begin(&self, who: String) -> LoggedCall {
        self.write(&who, "connected");
        LoggedCall { log: self.clone(), who, started: Instant::now() }
    }
}

pub struct LoggedCall {
    log: CallLog,
    who: String,
    started: Instant,
}

impl LoggedCall {
    pub fn write(&self, what: impl Display) {
        self.log.write(&self.who, what);
    }

    pub fn end(&self, reason: impl Display) {
        let seconds = self.started.elapsed().as_secs();
        self.write(format!("ended after {}:{:02}, {reason}", seconds / 60, seconds % 60));
    }
}

//! The log of calls. A thread of its own writes it, so that a reader who has stopped holds up no caller.

use crate::Error;
use crate::os::folder::local_time;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

/// While so many lines wait, further ones are lost.
const LONGEST_QUEUE: usize = 1_000;
const PATIENCE_AT_END: Duration = Duration::from_millis(300);

/// The default one keeps nothing.
#[derive(Clone, Default)]
pub struct CallLog(Option<Arc<Scribe>>);

struct Scribe {
    lines: Option<SyncSender<String>>,
    thread: JoinHandle<()>,
}

impl Drop for Scribe {
    fn drop(&mut self) {
        self.lines = None;
        let started = Instant::now();
        while !self.thread.is_finished() && started.elapsed() < PATIENCE_AT_END {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl CallLog {
    /// Adds to the file, or else writes to standard error.
    pub fn open(path: Option<&Path>) -> Result<Self, Error> {
        let mut output: Box<dyn Write + Send> = match path {
            Some(path) => {
                let file = std::fs::File::options().append(true).create(true).open(path);
                Box::new(file.map_err(|cause| Error::file(path.display(), &cause))?)
            }
            None => Box::new(std::io::stderr()),
        };
        let (sender, lines) = mpsc::sync_channel::<String>(LONGEST_QUEUE);
        let thread = std::thread::Builder::new().spawn(move || {
            for line in lines {
                output.write_all(line.as_bytes()).ok();
            }
        });
        let thread = thread.map_err(|cause| Error::file("the log", &cause))?;
        Ok(Self(Some(Arc::new(Scribe { lines: Some(sender), thread }))))
    }

    pub fn write(&self, who: impl Display, what: impl Display) {
        if let Some(lines) = self.0.as_ref().and_then(|scribe| scribe.lines.as_ref()) {
            let line = format!("{} {who}: {what}", local_time(SystemTime::now()));
            lines.try_send(line.replace(char::is_control, "?") + "\n").ok();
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

//! What the programs that batch files call have in common: a command line, and a tour for visitors.

#[cfg(test)]
pub mod testing;
pub mod tour;

use crate::Error;
use crate::pc::Pc;
use clap::Parser;

/// The options in `words`, or `None` if they asked for help, which has then been printed.
pub async fn options<T: Parser>(pc: &Pc, words: Vec<String>) -> Result<Option<T>, Error> {
    match T::try_parse_from(words.into_iter().map(|word| if word == "/?" { "--help".into() } else { word })) {
        Ok(options) => Ok(Some(options)),
        Err(cause) if cause.use_stderr() => Err(Error::from_clap(&cause)),
        Err(help) => {
            pc.print(&help.to_string()).await;
            Ok(None)
        }
    }
}

/// A job's output, printed after its files are written and their lock is released.
#[derive(Default)]
pub struct Summary {
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

impl Summary {
    pub async fn print(&self, pc: &Pc) {
        for line in &self.lines {
            pc.print(&format!("{line}\n")).await;
        }
        for warning in &self.warnings {
            pc.report(&format!("Warning: {warning}\n")).await;
        }
    }
}

/// The warning of a dry run that finds a journal, which it may not recover.
pub const STILL_PENDING: &str = "an interrupted run is yet to be completed or undone";

//! `b800 exec`: a batch job, with the console on the standard streams.

mod input;
mod output;

use crate::dos::console::Demand;
use crate::error::{self, Error};
use crate::hardware::clock::Time;
use crate::machine::{ConsoleKind, Input};
use crate::os::native::{self, Native};
use crate::os::shutdown;
use crate::pc::Catalog;
use crate::session::{Launch, Lookup, Options, Session};
use input::Reader;
use output::Writer;
use std::io::{self, ErrorKind, IsTerminal, Write};

/// A program that has done nothing for so long but look for a key is waiting for one. A wait of an hour
/// that a key could cut short still comes to its end.
const LONGEST_POLLING: Time = Time::from_secs(75 * 60);

pub fn run(options: Options, is_raw: bool, command: &[String], catalog: &Catalog) -> Result<u8, Error> {
    if options.terminal.is_some() {
        return Err(Error::usage(
            "a batch job's console is standard output; --terminal works with run and headless",
        ));
    }
    if options.record.is_some() {
        return Err(Error::usage("--record works with run, headless, door and serve"));
    }
    let mut launch = Launch::new(options.live(), command.into());
    launch.resolve(&Native, catalog, &Lookup { default_drive: Some(".".into()), can_ask: false })?;
    let is_terminal = [io::stdin().is_terminal(), io::stdout().is_terminal()];
    launch.console = Some(ConsoleKind::Streams { is_terminal });
    shutdown::watch()?;
    let mut session = native::start(&launch, catalog)?;
    let mut job = Job { reader: Reader::new(is_raw), writer: Writer::new(is_raw), polls_since: None };
    let status = job.drive(&mut session);
    job.writer.flush();
    let has_done_work = session.machine.has_done_work();
    let status = native::finish(session, status);
    match job.writer.failure {
        Some(cause) if cause.kind() == ErrorKind::BrokenPipe => status,
        Some(cause) if has_done_work => {
            let failure = Error::file("standard output", &cause);
            writeln!(io::stderr(), "Warning: {failure}; the work is done all the same").ok();
            status
        }
        Some(cause) => Err(Error::file("standard output", &cause)),
        None => status,
    }
}

struct Job {
    reader: Reader,
    writer: Writer,
    /// Since when the program has done nothing but look for a key.
    polls_since: Option<Time>,
}

impl Job {
    fn drive(&mut self, session: &mut Session) -> Result<u8, Error> {
        let mut has_told_of_failure = false;
        loop {
            self.writer.print(session.machine.take_printed());
            if self.writer.failure.is_some() && !std::mem::replace(&mut has_told_of_failure, true) {
                session.input(Input::OutputClosed)?;
            }
            match session.machine.outcome() {
                Some(Ok(status)) => return Ok(*status),
                Some(Err(error)) if error.kind() == error::ErrorKind::Crashed => return Err(error.clone()),
                // The program has reported it.
                Some(Err(error)) => return Ok(error.status()),
                None => {}
            }
            if let Some(input) = self.wanted_input(session)? {
                let is_nothing = input == Input::Piped(None);
                session.input(input)?;
                if !is_nothing {
                    continue;
                }
            }
            session.run_slice(session.machine.next_event())?;
        }
    }

    fn wanted_input(&mut self, session: &Session) -> Result<Option<Input>, Error> {
        let machine = &session.machine;
        let (now, (demand, has_ended)) = (machine.now(), machine.wanted_input());
        self.polls_since = self.polls_since.or(Some(now)).filter(|_| machine.is_polling_keys());
        let is_stuck =
            machine.is_program_stuck() || self.polls_since.is_some_and(|since| now - since > LONGEST_POLLING);
        match demand {
            _ if is_stuck && (has_ended || (demand == Demand::Nothing && self.polls_since.is_none())) => {
                Err(Error::new("the program waits for input, but there is no more; try `b800 run`"))
            }
            Demand::Nothing => Ok(None),
            Demand::WhenIdle if !is_stuck => Ok(None),
            Demand::IfReady if !is_stuck && !self.reader.is_ready() => Ok(Some(Input::Piped(None))),
            _ => {
                self.writer.flush();
                self.polls_since = None;
                Ok(Some(Input::Piped(Some(self.reader.read()))))
            }
        }
    }
}

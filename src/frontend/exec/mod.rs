//! `b800 exec`: a batch job, with the console on the standard streams.

mod drives;
mod input;
mod output;

use crate::dos::console::Demand;
use crate::error::{self, Error};
use crate::hardware::clock::Time;
use crate::machine::{ConsoleKind, Input};
use crate::os::native;
use crate::os::shutdown;
use crate::pc::Catalog;
use crate::session::{Launch, Session};
use input::Reader;
use output::Writer;
use std::io::{self, ErrorKind, IsTerminal, Write};

/// A program that has only polled the keyboard for this long is waiting for a key. The limit is over an hour, so that a
/// one-hour delay that a key could cut short still finishes.
const LONGEST_POLLING: Time = Time::from_secs(75 * 60);
/// A program that has computed for this long without asking for input runs in longer slices, which cost less.
const LONG_COMPUTATION: Time = Time::from_millis(500);

pub fn run(is_raw: bool, mut launch: Launch, catalog: &Catalog) -> Result<u8, Error> {
    if launch.options.terminal.is_some() {
        return Err(Error::usage(
            "a batch job's console is standard output; --terminal works with run and headless",
        ));
    }
    if launch.options.record.is_some() {
        return Err(Error::usage("--record works with run, headless, door and serve"));
    }
    launch.options = launch.options.live();
    drives::resolve(&mut launch, catalog)?;
    let is_terminal = [io::stdin().is_terminal(), io::stdout().is_terminal()];
    launch.console = Some(ConsoleKind::Streams { is_terminal });
    shutdown::watch()?;
    let mut session = native::start(&launch, catalog)?;
    let mut job = Job { reader: Reader::new(is_raw), writer: Writer::new(is_raw), polls_since: None };
    let status = job.run(&mut session);
    job.writer.flush();
    let has_done_work = session.machine.has_done_work();
    let status = native::finish(session, status);
    match job.writer.failure {
        Some(cause) if cause.kind() == ErrorKind::BrokenPipe => status,
        Some(cause) if has_done_work => {
            let failure = Error::file("standard output", &cause);
            writeln!(io::stderr(), "Warning: {failure}; the job itself was completed").ok();
            status
        }
        Some(cause) => Err(Error::file("standard output", &cause)),
        None => status,
    }
}

struct Job {
    reader: Reader,
    writer: Writer,
    /// Since when the program has only polled the keyboard.
    polls_since: Option<Time>,
}

impl Job {
    fn run(&mut self, session: &mut Session) -> Result<u8, Error> {
        let mut has_reported_failure = false;
        let mut computes_since = session.machine.now();
        loop {
            self.writer.print(session.machine.take_printed());
            if self.writer.failure.is_some() && !has_reported_failure {
                has_reported_failure = true;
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
                computes_since = session.machine.now();
                let is_nothing = input == Input::Piped(None);
                session.input(input)?;
                if !is_nothing {
                    continue;
                }
            }
            let machine = &session.machine;
            if !machine.is_computing() {
                computes_since = machine.now();
            }
            let is_long = machine.now() - computes_since >= LONG_COMPUTATION;
            session.run_slice(if is_long { Time::NEVER } else { machine.next_event() })?;
        }
    }

    fn wanted_input(&mut self, session: &Session) -> Result<Option<Input>, Error> {
        let machine = &session.machine;
        let now = machine.now();
        let (demand, has_ended) = machine.wanted_input();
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

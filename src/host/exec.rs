//! `b800 exec`: a batch job, with the console on the standard streams.

use super::launch::Setting;
use super::options::Options;
use super::session::Session;
use crate::hardware::clock::Time;
use crate::machine::{CRASHED, Config};
use crate::pc::{Batch, Catalog, Console, Stream};
use crate::script::Layout;
use crate::{Error, cp437};
use std::io::{self, BufRead, BufWriter, ErrorKind, Read, Write};

const LONGEST_LINE: u64 = 1 << 16;

pub fn run(options: Options, command: &[String], catalog: &Catalog) -> Result<u8, Error> {
    if options.terminal.is_some() {
        return Err(Error::usage(
            "a batch job's console is standard output; --terminal works with run and headless",
        ));
    }
    let (mut options, mut command) = (options.live(), command.to_vec());
    Setting { usual_drive: Some(".".into()), ..Setting::default() }.resolve(
        &mut options,
        &mut command,
        catalog,
    )?;
    let config = Config { is_batch: true, ..options.config() };
    let mut session = Session::start(&options, &config, options.mounts(Layout::new())?, catalog, &command)?;
    let mut output = Output { stream: BufWriter::new(io::stdout().lock()), failure: None };
    let status = drive(&mut session, &mut output);
    output.flush();
    let has_done_work = with_batch(&session, |batch| batch.has_done_work);
    session.finish()?;
    match output.failure {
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

/// Standard output. The job goes on when it fails, since stopping halfway could leave files half done.
struct Output {
    stream: BufWriter<io::StdoutLock<'static>>,
    failure: Option<io::Error>,
}

impl Output {
    fn print(&mut self, stream: Stream, text: &str) {
        if stream == Stream::Errors {
            self.flush();
            io::stderr().write_all(text.as_bytes()).ok();
        } else if self.failure.is_none() {
            self.failure = self.stream.write_all(text.as_bytes()).err();
        }
    }

    fn flush(&mut self) {
        self.failure = self.failure.take().or_else(|| self.stream.flush().err());
    }
}

fn with_batch<T: Default>(session: &Session, act: impl FnOnce(&mut Batch) -> T) -> T {
    if let Console::Batch(batch) = &mut session.machine.pc().system().console {
        act(batch)
    } else {
        T::default()
    }
}

fn drive(session: &mut Session, output: &mut Output) -> Result<u8, Error> {
    loop {
        for (stream, text) in with_batch(session, |batch| std::mem::take(&mut batch.printed)) {
            output.print(stream, &text);
        }
        with_batch(session, |batch| batch.output_failed = output.failure.is_some());
        match session.machine.outcome() {
            Some(Ok(status)) => return Ok(*status),
            Some(Err(error)) if error.status() == CRASHED => return Err(error.clone()),
            // The program has reported it.
            Some(Err(error)) => return Ok(error.status()),
            None => {}
        }
        let next = session.machine.next_event();
        if next != Time::NEVER {
            session.run_until(next)?;
        } else if with_batch(session, |batch| batch.wants_input && !batch.input_ended) {
            output.flush();
            let line = read_line();
            with_batch(session, |batch| (batch.input_ended, batch.input) = (line.is_empty(), line.into()));
            session.machine.settle();
        } else {
            return Err(Error::new("the program waits for input, but there is no more; try `b800 run`"));
        }
    }
}

/// A line of standard input as keystrokes, or nothing at its end.
fn read_line() -> Vec<u8> {
    let mut line = Vec::new();
    io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line).ok();
    let text = crate::dos::text::decode(&line).replace('\n', "\r");
    text.chars().map(|glyph| cp437::stream_byte(glyph).unwrap_or(b'?')).collect()
}

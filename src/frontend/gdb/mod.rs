//! `--gdb`: a server for GDB's remote protocol. A front end calls it between its slices of time.

mod connection;
mod target;

use crate::Error;
use crate::debug::{Debugger, Goal, Stop};
use crate::hardware::clock::Time;
use crate::machine::{Config, Machine};
use crate::os::shutdown;
use crate::os::streams::notify;
use crate::script::Script;
use crate::session::{Pace, Session};
use connection::Server;
use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as Reason;
use gdbstub::target::ext::base::reverse_exec::ReplayLogPosition;
use gdbstub::target::ext::breakpoints::WatchKind;
use std::time::{Duration, Instant};
use target::{Request, Stub};

/// While the machine is stopped or replays its past, the front end gets a turn this often.
const TURN: Duration = Duration::from_millis(15);
const REPLAY_SLICE: Time = Time::from_millis(20);

pub struct Gdb {
    /// `None` once GDB has left.
    server: Option<Server>,
    stub: Stub,
    is_running: bool,
    /// The crashes that GDB has been told of.
    crash_count: u64,
}

fn reason_for(stop: Option<Stop>) -> Reason<u32> {
    match stop {
        Some(Stop::Breakpoint) => Reason::SwBreak(()),
        Some(Stop::Written(address)) => {
            Reason::Watch { tid: (), kind: WatchKind::Write, addr: address as u32 }
        }
        Some(Stop::Stepped | Stop::Ended) => Reason::DoneStep,
        None => Reason::ReplayLog { tid: None, pos: ReplayLogPosition::Begin },
    }
}

impl Gdb {
    /// With an address, the machine runs up to the program's first instruction, and waits there for GDB.
    pub fn listen(
        address: Option<&str>,
        script: &Script,
        session: &mut Session,
    ) -> Result<Option<Self>, Error> {
        let Some(address) = address else { return Ok(None) };
        if script.needs_past {
            return Err(Error::usage("--gdb cannot be used with a script that has commands of the debugger"));
        }
        let (server, may_change) = (Server::listen(address)?, !session.is_recorded());
        let mut debugger = Debugger::default();
        session.machine.keep_past(may_change);
        debugger.resume(&mut session.machine, Goal::Steps(0));
        let stub = Stub { machine: Machine::new(&Config::default()), debugger, request: None, may_change };
        Ok(Some(Self { server: Some(server), stub, is_running: true, crash_count: 0 }))
    }

    /// Serves GDB for a moment. Returns whether the front end is to let time pass.
    pub fn serve(&mut self, session: &mut Session) -> Result<bool, Error> {
        let deadline = Instant::now() + TURN;
        while self.server.is_some() {
            std::mem::swap(&mut self.stub.machine, &mut session.machine);
            let served = self.exchange(deadline);
            std::mem::swap(&mut self.stub.machine, &mut session.machine);
            served?;
            if self.is_running {
                // How far the present runs is for the front end to say.
                let Some(end) = session.machine.end_of_replay() else { break };
                session.run_slice(end.min(session.machine.now() + REPLAY_SLICE))?;
            }
            session.sync_clock();
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the machine has come to a stop that GDB has not been told of.
    pub fn has_stop(&self, session: &Session) -> bool {
        self.stub.debugger.stop(&session.machine).is_some()
    }

    /// Lets time pass to `end` with `pace`. A script sees nothing of the stops and the visits to the past on the way.
    pub fn advance(&mut self, session: &mut Session, end: Time, pace: Pace) -> Result<(), Error> {
        loop {
            while !self.serve(session)? {
                shutdown::check()?;
            }
            if session.machine.now() >= end {
                return Ok(());
            }
            pace(session, end)?;
        }
    }

    /// Tells GDB that the run has ended.
    pub fn finish(mut self, session: &mut Session, status: &Result<u8, Error>) {
        session.machine.return_to_present();
        if let Some(server) = self.server.as_mut().filter(|_| self.is_running) {
            server.report(
                &mut self.stub,
                Reason::Exited(status.as_ref().map_or_else(Error::status, |status| *status)),
            );
        }
    }

    /// Reports a stop, and carries out what GDB has sent.
    fn exchange(&mut self, deadline: Instant) -> Result<(), Error> {
        if let Some(stop) = self.stub.debugger.stop(&self.stub.machine) {
            self.halt();
            let reason = if stop == Stop::Ended { self.reason_for_end() } else { reason_for(Some(stop)) };
            self.report(reason);
        }
        let Some(server) = &mut self.server else { return Ok(()) };
        let patience =
            if self.is_running { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) };
        // GDB asks for the registers as soon as it has connected.
        if server.is_connected() || !self.is_running {
            server.receive(&mut self.stub, patience);
        }
        if server.take_interrupt() {
            self.halt();
        } else if let Some(request) = self.stub.request.take() {
            self.start(request);
        }
        if self.server.as_ref().is_some_and(Server::was_killed) {
            return Err(Error::new("GDB has ended the program"));
        }
        if self.server.take_if(|server| server.has_closed()).is_some() {
            self.halt();
            self.stub.machine.return_to_present();
            self.is_running = true;
        }
        Ok(())
    }

    fn halt(&mut self) {
        self.stub.debugger.halt(&mut self.stub.machine);
        self.is_running = false;
    }

    fn report(&mut self, reason: Reason<u32>) {
        if let Some(server) = &mut self.server {
            server.report(&mut self.stub, reason);
        }
    }

    /// A crash is a signal at the instruction that has caused it. To go on from there ends the program.
    fn reason_for_end(&mut self) -> Reason<u32> {
        let Stub { machine, debugger, .. } = &mut self.stub;
        let outcome = machine.outcome().cloned();
        if std::mem::replace(&mut self.crash_count, machine.crash_count()) != machine.crash_count() {
            if let Some(Err(error)) = &outcome {
                notify(error);
            }
            debugger.back(machine, 1);
            return Reason::Signal(Signal::SIGSEGV);
        }
        match outcome {
            Some(Ok(status)) => Reason::Exited(status),
            _ => Reason::Terminated(Signal::SIGSEGV),
        }
    }

    fn start(&mut self, request: Request) {
        let Stub { machine, debugger, may_change, .. } = &mut self.stub;
        // The user may have started another machine from the menu.
        machine.keep_past(*may_change);
        let stop = match request {
            Request::Forward(goal) => {
                debugger.resume(machine, goal);
                self.is_running = true;
                return;
            }
            Request::StepBack => debugger.back_watching(machine),
            Request::ContinueBack => {
                debugger.back_to_point(machine).or_else(|| debugger.back_to_start(machine).and(None))
            }
        };
        self.report(reason_for(stop));
    }
}

//! The loop that runs one machine in real time for one caller.

use super::failures::{Failures, log_screen};
use super::peer::{LONGEST_WAIT, Peer};
use super::screen::{AnsiScreen, CLEAR};
use super::snapshot::Snapshot;
use super::utf8::Utf8;
use super::{EndReason, Ending, GRACE_PERIOD, IoMode, Service, nodes::Node};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Input;
use crate::os::network::call_log::LoggedCall;
use crate::os::network::limits::Timer;
use crate::os::shutdown;
use crate::pc::line::{COM1_LINE, LineEvent};
use crate::session::Session;
use std::time::{Duration, Instant};

/// After a key the machine runs this far ahead of the clock, so that the echo waits for no timer.
const HEAD_START: Time = Time::from_millis(2);
const SHORTEST_WAIT: Duration = Duration::from_millis(2);
const WAIT_WHILE_COMPUTING: Duration = Duration::from_millis(10);
/// After this long without traffic, an idle program's timer ticks are run in batches.
const IDLE_AFTER: Duration = Duration::from_secs(2);

/// A program that has not used COM1 by this time is not a door. One that reads the keyboard gets less time.
const DETECT_TIME: Time = Time::from_secs(2);
const DETECT_TIME_WITH_KEYS: Time = Time::from_millis(300);

/// While the program has more than this many unread bytes or keystrokes, no more input is accepted.
const MAX_UNREAD: usize = 4096;
/// When the caller's input ends, the carrier drops once the program has read nothing for this long.
const UNREAD_TIMEOUT: Duration = Duration::from_secs(2);
/// The same, when the program has read all of the input.
const LAST_KEY_TIMEOUT: Duration = Duration::from_millis(200);

enum Channel {
    /// It is not yet known whether the program is a door.
    Undecided,
    Com1,
    Screen(Box<AnsiScreen>),
}

pub struct Call<'a> {
    service: &'a Service,
    session: &'a mut Session,
    caller: &'a mut Peer,
    timer: Timer,
    failures: Failures,
    channel: Channel,
    utf8: Option<Utf8>,
    is_stalled: bool,
    last_traffic: Instant,
    /// How much input the program has not read, and when that last changed.
    unread: usize,
    unread_since: Instant,
}

impl<'a> Call<'a> {
    pub fn new(service: &'a Service, session: &'a mut Session, caller: &'a mut Peer, timer: Timer) -> Self {
        session.keeps_notices = true;
        Self {
            channel: match service.io_mode {
                IoMode::Door => Channel::Com1,
                IoMode::Screen => Channel::Screen(AnsiScreen::new(service.is_utf8).into()),
                IoMode::Auto => Channel::Undecided,
            },
            utf8: service.is_utf8.then(Utf8::default),
            failures: Failures::default(),
            is_stalled: false,
            last_traffic: Instant::now(),
            unread: 0,
            unread_since: Instant::now(),
            service,
            session,
            caller,
            timer,
        }
    }

    /// When this returns, the program has ended too, or its grace period is over.
    pub fn run(mut self, node: &Node, log: &LoggedCall) -> Result<Ending, Error> {
        if self.service.io_mode != IoMode::Screen {
            self.line_event(LineEvent::Opened(COM1_LINE))?;
        }
        let reason = loop {
            self.catch_up(log)?;
            if self.take_input()? {
                self.session.run_until(self.session.machine.now() + HEAD_START)?;
                self.pass_output()?;
            }
            let requests = node.requests();
            if requests.screen {
                node.answer_screen_request(&Snapshot::of(&self.session.machine).encode());
            }
            if let Some(reason) = self.end_reason().or(requests.end.then_some(EndReason::NodeReused)) {
                break reason;
            }
            if let Channel::Screen(screen) = &mut self.channel
                && screen.show(&self.session.machine, self.caller)
            {
                self.last_traffic = Instant::now();
            }
            self.wait();
        };
        node.announce_end();
        self.log_events(log);
        self.failures.end_call(log);
        if reason != EndReason::Finished {
            self.hang_up(reason, log)?;
        }
        if let Channel::Screen(screen) = &mut self.channel {
            screen.finish(&self.session.machine, self.caller);
        }
        self.log_events(log);
        Ok(self.conclude(reason, log))
    }

    /// After a hang-up, an exit code is no sign of trouble.
    fn conclude(self, reason: EndReason, log: &LoggedCall) -> Ending {
        let machine = &self.session.machine;
        let outcome = machine.outcome().cloned().unwrap_or(Ok(0));
        let failure = match outcome {
            Ok(status) if reason == EndReason::Finished => {
                self.failures.conclude(status, machine.has_recovered(), &machine.text(), log)
            }
            Ok(_) => None,
            Err(_) => {
                log_screen(log, &machine.text());
                None
            }
        };
        Ending { reason, outcome, failure }
    }

    fn log_events(&mut self, log: &LoggedCall) {
        for notice in self.session.machine.take_notices() {
            log.write(notice);
        }
        for failure in self.session.machine.take_failures() {
            self.failures.note(failure, log);
        }
    }

    fn catch_up(&mut self, log: &LoggedCall) -> Result<(), Error> {
        self.session.catch_up(Time::NEVER)?;
        self.log_events(log);
        self.pass_output()
    }

    fn line_event(&mut self, event: LineEvent) -> Result<(), Error> {
        self.session.input(Input::Line(event))
    }

    /// A door also draws a local screen for the sysop, which must not reach the caller.
    fn choose_channel(&mut self) {
        let machine = &self.session.machine;
        let limit = if machine.key_checks() > 0 { DETECT_TIME_WITH_KEYS } else { DETECT_TIME };
        let is_door = self.service.io_mode == IoMode::Auto && machine.com1().is_used;
        match self.channel {
            Channel::Screen(_) if is_door => {
                self.caller.send(CLEAR.into());
                self.channel = Channel::Com1;
            }
            Channel::Undecided if is_door => self.channel = Channel::Com1,
            Channel::Undecided if machine.now() >= limit || !machine.is_running() => {
                self.channel = Channel::Screen(AnsiScreen::new(self.service.is_utf8).into());
            }
            _ => {}
        }
    }

    fn pass_output(&mut self) -> Result<(), Error> {
        self.choose_channel();
        let Channel::Com1 = self.channel else { return Ok(()) };
        let sent = self.session.machine.take_line_output(COM1_LINE);
        // Without a carrier there is no flow control, so output for a stalled caller is dropped.
        let has_carrier = self.session.machine.com1().has_carrier;
        if !sent.is_empty() && (has_carrier || !self.caller.is_stalled()) {
            self.last_traffic = Instant::now();
            self.caller.send(match &mut self.utf8 {
                Some(utf8) => utf8.for_caller(&sent),
                None => sent,
            });
        }
        if self.is_stalled != self.caller.is_stalled() {
            self.is_stalled = !self.is_stalled;
            self.last_traffic = Instant::now();
            self.line_event(LineEvent::Stalled(COM1_LINE, self.is_stalled))?;
        }
        Ok(())
    }

    fn count_unread(&self) -> usize {
        self.session.machine.typing_backlog() + self.session.machine.com1().unread
    }

    /// Passes the caller's input to the program. Returns whether there was any.
    fn take_input(&mut self) -> Result<bool, Error> {
        if matches!(self.channel, Channel::Undecided) || self.count_unread() > MAX_UNREAD {
            return Ok(false);
        }
        let bytes = self.caller.receive().unwrap_or_default();
        if !bytes.is_empty() {
            self.timer.reset_idle();
            self.last_traffic = Instant::now();
            self.unread_since = self.last_traffic;
        }
        if let Channel::Screen(screen) = &mut self.channel {
            let keys = screen.keys(&bytes);
            let has_keys = !keys.is_empty();
            for key in keys {
                self.session.input(key)?;
            }
            return Ok(has_keys);
        }
        let bytes = self.utf8.as_mut().map(|utf8| utf8.for_door(&bytes)).unwrap_or(bytes);
        if bytes.is_empty() {
            return Ok(false);
        }
        self.line_event(LineEvent::Received(COM1_LINE, bytes)).map(|()| true)
    }

    /// Whether the caller's input has ended, and the program has had time to read it.
    fn has_input_run_out(&mut self) -> bool {
        let unread = self.count_unread();
        if unread != self.unread || self.is_stalled || matches!(self.channel, Channel::Undecided) {
            self.unread = unread;
            self.unread_since = Instant::now();
        }
        self.caller.link.is_ending()
            && match unread {
                0 => self.unread_since.elapsed() >= LAST_KEY_TIMEOUT,
                _ => self.unread_since.max(self.last_traffic).elapsed() >= UNREAD_TIMEOUT,
            }
    }

    fn end_reason(&mut self) -> Option<EndReason> {
        match self.timer.expired() {
            _ if !self.session.machine.is_running() => Some(EndReason::Finished),
            _ if self.session.machine.com1().has_hung_up => Some(EndReason::DoorHungUp),
            _ if shutdown::has_signal() => Some(EndReason::Signal),
            _ if self.has_input_run_out() || self.caller.link.is_broken() => Some(EndReason::CallerHungUp),
            timeout => timeout.map(EndReason::Timeout),
        }
    }

    /// Drops the carrier, and gives the door time to save. A program that is not a door runs only until it is idle.
    fn hang_up(&mut self, reason: EndReason, log: &LoggedCall) -> Result<(), Error> {
        if self.service.io_mode != IoMode::Screen {
            self.line_event(LineEvent::Closed(COM1_LINE, reason.to_string()))?;
        }
        let (started, has_carrier) = (Instant::now(), !matches!(self.channel, Channel::Screen(_)));
        while self.session.machine.is_running() && (has_carrier || self.session.machine.is_computing()) {
            if started.elapsed() >= GRACE_PERIOD {
                log.write("the program ignored the hang-up and was stopped");
                break;
            }
            self.last_traffic = Instant::now();
            self.wait();
            self.catch_up(log)?;
        }
        Ok(())
    }

    fn wait(&self) {
        let machine = &self.session.machine;
        let shortest = if machine.is_computing() && self.unread_since.elapsed() > WAIT_WHILE_COMPUTING {
            WAIT_WHILE_COMPUTING
        } else if !machine.is_computing() && self.last_traffic.elapsed() > IDLE_AFTER {
            LONGEST_WAIT
        } else {
            SHORTEST_WAIT
        };
        let longest = match &self.channel {
            Channel::Screen(screen) => screen.timeout(),
            Channel::Undecided => Some(WAIT_WHILE_COMPUTING),
            Channel::Com1 => None,
        };
        let due = self.session.time_until(machine.next_event());
        if !self.session.is_behind() {
            std::thread::park_timeout(due.max(shortest).min(longest.unwrap_or(LONGEST_WAIT)));
        }
    }
}

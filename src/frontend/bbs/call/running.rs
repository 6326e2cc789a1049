//! One machine in real time, with one caller.

use super::peer::{LONGEST_WAIT, Peer};
use super::screen::Screen;
use super::utf8::Utf8;
use super::{Ending, GRACE, Manner, Offer, nodes::Node};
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
/// When nothing has passed either way for so long, the ticks of a waiting program are run several at a time.
const DOZES_AFTER: Duration = Duration::from_secs(2);

/// A program that has not touched COM1 by then is no door. One that asks for keys is given less time.
const TIME_TO_CHOOSE: Time = Time::from_secs(2);
const TIME_TO_CHOOSE_WITH_KEYS: Time = Time::from_millis(300);

/// While so many bytes or keystrokes wait for the program, the caller has to wait too.
const MOST_UNREAD: usize = 4096;
/// At the end of the caller's input the carrier stays up while the program works through it, and then for so long.
const PATIENCE_WITH_UNREAD: Duration = Duration::from_secs(2);
const TIME_FOR_LAST_KEY: Duration = Duration::from_millis(200);

enum Wiring {
    /// The program has yet to show whether it is a door.
    Undecided,
    Port,
    Screen(Box<Screen>),
}

pub struct Call<'a> {
    offer: &'a Offer,
    session: &'a mut Session,
    caller: &'a mut Peer,
    timer: Timer,
    wiring: Wiring,
    utf8: Option<Utf8>,
    is_stalled: bool,
    last_traffic: Instant,
    /// How much input the program had yet to read, and since when.
    unread: (usize, Instant),
}

impl<'a> Call<'a> {
    pub fn new(offer: &'a Offer, session: &'a mut Session, caller: &'a mut Peer, timer: Timer) -> Self {
        session.keeps_notices = true;
        Self {
            wiring: match offer.manner {
                Manner::Door => Wiring::Port,
                Manner::Screen => Wiring::Screen(Screen::new(offer.is_utf8).into()),
                Manner::AsItChooses => Wiring::Undecided,
            },
            utf8: offer.is_utf8.then(Utf8::default),
            is_stalled: false,
            last_traffic: Instant::now(),
            unread: (0, Instant::now()),
            offer,
            session,
            caller,
            timer,
        }
    }

    /// Returns why the call has ended. By then the program has ended too, or has had its time to.
    pub fn run(mut self, node: &Node, log: &LoggedCall) -> Result<Ending, Error> {
        if self.offer.manner != Manner::Screen {
            self.line_event(LineEvent::Opened(COM1_LINE))?;
        }
        let ending = loop {
            self.catch_up(log)?;
            if self.take_input()? {
                self.session.run_until(self.session.machine.now() + HEAD_START)?;
                self.pass_output()?;
            }
            if let Some(ending) = self.ending() {
                break ending;
            }
            if let Wiring::Screen(screen) = &mut self.wiring
                && screen.show(&self.session.machine, self.caller)
            {
                self.last_traffic = Instant::now();
            }
            self.wait();
        };
        node.announce_end();
        if ending != Ending::Finished {
            self.hang_up(ending, log)?;
        }
        if let Wiring::Screen(screen) = &mut self.wiring {
            screen.finish(&self.session.machine, self.caller);
        }
        Ok(ending)
    }

    fn catch_up(&mut self, log: &LoggedCall) -> Result<(), Error> {
        self.session.catch_up(Time::NEVER)?;
        for notice in self.session.machine.take_notices() {
            log.write(notice);
        }
        self.pass_output()
    }

    fn line_event(&mut self, event: LineEvent) -> Result<(), Error> {
        self.session.input(Input::Line(event))
    }

    /// A door paints its own screen too, which is the sysop's and must not reach the caller.
    fn choose_wiring(&mut self) {
        let machine = &self.session.machine;
        let limit = if machine.key_checks() > 0 { TIME_TO_CHOOSE_WITH_KEYS } else { TIME_TO_CHOOSE };
        let is_door = self.offer.manner == Manner::AsItChooses && machine.com1().is_used;
        match self.wiring {
            Wiring::Screen(_) if is_door => {
                Screen::abandon(self.caller);
                self.wiring = Wiring::Port;
            }
            Wiring::Undecided if is_door => self.wiring = Wiring::Port,
            Wiring::Undecided if machine.now() >= limit || !machine.is_running() => {
                self.wiring = Wiring::Screen(Screen::new(self.offer.is_utf8).into());
            }
            _ => {}
        }
    }

    fn pass_output(&mut self) -> Result<(), Error> {
        self.choose_wiring();
        let Wiring::Port = self.wiring else { return Ok(()) };
        let sent = self.session.machine.take_line_output(COM1_LINE);
        // With no carrier nothing holds the door back, so what a stalled caller cannot take is lost.
        let has_carrier = self.session.machine.com1().has_carrier;
        if !sent.is_empty() && (has_carrier || !self.caller.is_stalled()) {
            self.last_traffic = Instant::now();
            self.caller.send(match &mut self.utf8 {
                Some(utf8) => utf8.for_caller(&sent),
                None => sent,
            });
        }
        if std::mem::replace(&mut self.is_stalled, self.caller.is_stalled()) != self.is_stalled {
            self.last_traffic = Instant::now();
            self.line_event(LineEvent::Stalled(COM1_LINE, self.is_stalled))?;
        }
        Ok(())
    }

    fn count_unread(&self) -> usize {
        let machine = &self.session.machine;

        machine.typing_backlog() + machine.com1().unread
    }

    /// Returns whether the program has got any.
    fn take_input(&mut self) -> Result<bool, Error> {
        if matches!(self.wiring, Wiring::Undecided) || self.count_unread() > MOST_UNREAD {
            return Ok(false);
        }
        let bytes = self.caller.receive().unwrap_or_default();
        if !bytes.is_empty() {
            self.timer.reset_idle();
            (self.last_traffic, self.unread.1) = (Instant::now(), Instant::now());
        }
        if let Wiring::Screen(screen) = &mut self.wiring {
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

    /// Whether the caller has sent his last, and the program has had the time to read it.
    fn has_input_run_out(&mut self) -> bool {
        let unread = self.count_unread();
        if unread != self.unread.0 || self.is_stalled || matches!(self.wiring, Wiring::Undecided) {
            self.unread = (unread, Instant::now());
        }
        self.caller.link.is_ending()
            && match unread {
                0 => self.unread.1.elapsed() >= TIME_FOR_LAST_KEY,
                _ => self.unread.1.max(self.last_traffic).elapsed() >= PATIENCE_WITH_UNREAD,
            }
    }

    fn ending(&mut self) -> Option<Ending> {
        match self.timer.expired() {
            _ if !self.session.machine.is_running() => Some(Ending::Finished),
            _ if self.session.machine.com1().has_hung_up => Some(Ending::Dropped),
            _ if shutdown::has_signal() => Some(Ending::Signal),
            _ if self.has_input_run_out() || self.caller.link.is_broken() => Some(Ending::HungUp),
            timeout => timeout.map(Ending::Timeout),
        }
    }

    /// Drops the carrier, and lets the door save. A program that knows of none may only finish what it is at.
    fn hang_up(&mut self, ending: Ending, log: &LoggedCall) -> Result<(), Error> {
        if self.offer.manner != Manner::Screen {
            self.line_event(LineEvent::Closed(COM1_LINE, ending.to_string()))?;
        }
        let (started, has_carrier) = (Instant::now(), !matches!(self.wiring, Wiring::Screen(_)));
        while self.session.machine.is_running() && (has_carrier || self.session.machine.is_computing()) {
            if started.elapsed() >= GRACE {
                log.write("the program has ignored the hang-up, and is ended");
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
        let shortest = match machine.is_computing() {
            true if self.unread.1.elapsed() > WAIT_WHILE_COMPUTING => WAIT_WHILE_COMPUTING,
            false if self.last_traffic.elapsed() > DOZES_AFTER => LONGEST_WAIT,
            _ => SHORTEST_WAIT,
        };
        let longest = match &self.wiring {
            Wiring::Screen(screen) => screen.patience(),
            Wiring::Undecided => Some(WAIT_WHILE_COMPUTING),
            Wiring::Port => None,
        };
        let due = self.session.time_until(machine.next_event());
        if !self.session.is_behind() {
            std::thread::park_timeout(due.max(shortest).min(longest.unwrap_or(LONGEST_WAIT)));
        }
    }
}

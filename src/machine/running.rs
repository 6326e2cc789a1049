//! The run loop: time advances from one event to the next, and the processor runs in between.

use super::Machine;
use crate::board::Board;
use crate::dos::Peripherals;
use crate::error::{Error, ErrorKind};
use crate::hardware::clock::Time;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};

/// While a binary is busy, callers that watch the screen are woken this often.
const SCREEN_POLL_INTERVAL: Time = Time::from_millis(2);

impl Machine {
    /// The time of the next device, keyboard or program event.
    fn next_due(&self) -> Time {
        let system = self.pc.view();
        // Time moves on even under a program that keeps asking to be polled at once.
        let wake_at = system.wake_at.max(system.board.now() + Time::from_clocks(1));
        let wake_at = if system.board.is_parked() { wake_at } else { Time::NEVER };
        wake_at.min(system.board.next_event()).min(self.key_queue.next_event(&system.board))
    }

    /// The next time at which the machine may change without input.
    pub(crate) fn next_event(&self) -> Time {
        let next_poll = || {
            Time::from_clocks(
                (self.now().clocks() / SCREEN_POLL_INTERVAL.clocks() + 1) * SCREEN_POLL_INTERVAL.clocks(),
            )
        };
        // An edited state may have an event that is overdue.
        let due = self.next_due().max(self.now());
        if self.is_computing() { due.min(next_poll()) } else { due }
    }

    /// Whether a binary is busy, so that the screen may change at any moment.
    pub(crate) fn is_computing(&self) -> bool {
        self.pc.view().board.is_computing()
    }

    /// The time of the next event, or of the next blink if that is earlier.
    pub(crate) fn next_change(&self) -> Time {
        self.next_event().min(self.with_video(|video| video.next_phase_change(self.now())))
    }

    /// Whether to show the screen just before a retrace. Games redraw after one, so the picture is complete then.
    pub(crate) fn draws_frames(&self) -> bool {
        self.is_computing() && self.geometry().is_graphics
    }

    /// The clock just before the last vertical retrace between now and `target`.
    pub(crate) fn last_frame_end(&self, target: Time) -> Option<Time> {
        let one_clock = Time::from_clocks(1);
        self.with_video(|video| {
            let next = |&end: &Time| Some(video.next_retrace(end + one_clock) - one_clock);
            std::iter::successors(next(&self.now()), next).take_while(|&end| end <= target).last()
        })
    }

    /// Lets `span` pass.
    pub fn run_for(&mut self, span: Time) {
        self.run_until(self.now() + span);
    }

    /// The result does not depend on how the run is split into calls: Rust programs are polled only at
    /// events, and an instruction runs if it starts before the next event.
    pub(crate) fn run_until(&mut self, end: Time) {
        if self.is_debugged() {
            return self.run_debugged(end);
        }
        while self.now() < end {
            self.run_towards(end, |board, until, peripherals| {
                board.run(until, peripherals);
                None
            });
        }
    }

    /// Runs until `end` or the next event. `run` runs the processor, and gives the time at which it has paused,
    /// if it has. Returns whether it has.
    pub(super) fn run_towards(
        &mut self,
        end: Time,
        run: impl FnOnce(&mut Board, Time, &mut Peripherals) -> Option<Time>,
    ) -> bool {
        let end = end.min(self.pc.view().board.bus.devices.next_sound_update());
        let (mut next, mut pause) = (self.next_due(), None);
        {
            let system = &mut *self.pc.system();
            if !system.board.bypasses_cpu() {
                pause = run(&mut system.board, next.min(end), &mut system.peripherals);
                next = next.min(system.board.next_event());
            }
            system.board.advance(next.min(pause.unwrap_or(end)));
        }
        if next <= pause.unwrap_or(end) {
            self.settle();
        }
        pause.is_some()
    }

    /// Updates the devices and polls the program at the current time.
    pub(crate) fn settle(&mut self) {
        self.pc.board().settle();
        self.service_devices();
        loop {
            self.poll();
            self.pc.board().note_external_change();
            if !self.service_devices() {
                break;
            }
        }
    }

    /// Returns whether a key was delivered, in which case the program must be polled again.
    fn service_devices(&mut self) -> bool {
        let (system, is_in_past) = (&mut *self.pc.system(), self.is_in_past());
        let now = system.board.now();
        while let Some((arrival, byte)) = system.board.bus.devices.serial.take_sent(now) {
            if is_in_past {
                continue;
            }
            system.pass_to_caller(byte);
            if let Some(log) = &mut self.serial_log {
                log.push(byte);
            }
            if self.terminal.as_mut().is_some_and(|terminal| terminal.receive(byte, arrival)) {
                system.board.bios().bell();
            }
        }
        let board = &mut system.board;
        let has_typed = self.key_queue.feed(board, self.running.is_some());
        let mut has_sent = false;
        // With a terminal attached, the keyboard in front of the user is the terminal's.
        while let Some(terminal) = self.terminal.as_ref().filter(|_| board.bus.devices.serial.can_receive())
            && let Some(key) = board.bios().read_key()
        {
            board.bus.devices.change_serial(|port, now| port.receive(&terminal.key(key), now));
            has_sent = true;
        }
        has_typed || has_sent
    }

    fn poll(&mut self) {
        if !self.pc.view().board.is_parked() || self.is_in_past() {
            return;
        }
        self.note_rust_program();
        self.pc.system().wake_at = Time::NEVER;
        let Some(running) = &mut self.running else { return };
        let mut context = Context::from_waker(Waker::noop());
        let outcome = match catch_unwind(AssertUnwindSafe(|| running.as_mut().poll(&mut context))) {
            Ok(Poll::Pending) => return,
            Ok(Poll::Ready(outcome)) => outcome,
            Err(panic) => {
                self.pc.board().bios().silence();
                let cause =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Err(Error::new(format!("the program crashed: {}", cause.unwrap_or("no cause given")))
                    .with_kind(ErrorKind::Crashed))
            }
        };
        self.running = None;
        self.outcome = Some(outcome);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Config, Machine, Program, Time};

    #[test]
    fn a_program_that_polls_the_mouse_is_idle_between_all_ticks() {
        // MOV AX, function; INT 33h. The loop shows the pointer, makes three queries and hides it.
        let calls = [1, 3, 0x0B, 5, 2].map(|function| [0xB8, function, 0, 0xCD, 0x33]);
        let code = [calls.as_flattened(), &[0xEB, 0xE5]].concat();
        let mut machine = Machine::new(&Config::default());
        machine.pc().drive().write("POLL.COM", &code).unwrap();
        machine.start(&Program::binary("POLL.COM"), &[]);
        machine.run_for(Time::from_millis(25));
        for tick in 0..20 {
            assert!(machine.wants_mouse() && !machine.is_computing(), "{tick}");
            machine.run_for(Time::from_millis(55));
        }
    }
}

//! A script that plays a little at a time, since a page must not block.

use super::files::Given;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::script::snapshot::{Request, Shot};
use crate::script::{Runner, Script, Stage};
use std::cell::{Cell, RefCell};
use std::path::Path;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// The runner borrows its machine from its stage for good. So the stage has a spare, and swaps it for the
/// page's machine during each turn.
struct Turns {
    held: Machine,
    shared: Rc<RefCell<Machine>>,
    has_turn: bool,
    turn_ends: Rc<Cell<Time>>,
    given: Rc<Given>,
}

impl Turns {
    fn set_turn(&mut self, has_turn: bool) {
        if std::mem::replace(&mut self.has_turn, has_turn) != has_turn {
            std::mem::swap(&mut self.held, &mut self.shared.borrow_mut());
        }
    }
}

impl Stage for Turns {
    fn machine(&self) -> &Machine {
        &self.held
    }

    fn advance(&mut self, end: Time) -> Result<(), Error> {
        self.held.run_until(end.min(self.turn_ends.get()));
        Ok(())
    }

    fn poll_turn(&mut self) -> Poll<()> {
        self.set_turn(true);
        if self.held.now() < self.turn_ends.get() {
            return Poll::Ready(());
        }
        self.set_turn(false);
        Poll::Pending
    }

    fn input(&mut self, input: Input) -> Result<(), Error> {
        self.held.input(input);
        Ok(())
    }

    fn note_command(&mut self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    fn settle(&mut self) {
        self.held.settle();
    }

    fn print(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn save_state(&mut self, _: &Path) -> Result<(), Error> {
        Ok(())
    }

    fn snapshot(&mut self, request: Request) -> Result<(), Error> {
        let complaint = Shot::take(&self.held, &*self.given, request)?.complaint();
        complaint.map_or(Ok(()), |complaint| Err(Error::new(complaint)))
    }
}

pub struct Playback {
    turn_ends: Rc<Cell<Time>>,
    playing: Pin<Box<dyn Future<Output = Result<u8, Error>>>>,
}

impl Playback {
    pub fn new(script: Script, given: Given, shared: Rc<RefCell<Machine>>) -> Self {
        let (turn_ends, given) = (Rc::<Cell<Time>>::default(), Rc::new(given));
        let held = Machine::new(&Config::default());
        let mut turns =
            Turns { held, shared, has_turn: false, turn_ends: turn_ends.clone(), given: given.clone() };
        let playing = async move {
            turns.set_turn(true);
            let result = Runner { stage: &mut turns, files: &*given }.play(&script).await;
            turns.set_turn(false);
            result
        };
        Self { turn_ends, playing: Box::pin(playing) }
    }

    /// Gives the script's result if it ends before `end`.
    pub fn run_until(&mut self, end: Time) -> Poll<Result<u8, Error>> {
        self.turn_ends.set(end);
        self.playing.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}

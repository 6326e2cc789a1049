//! Playing a script on a session.
//!
//! The script is a future that suspends whenever it needs time to pass. The front end then runs the session in
//! its own way, paced or not, and resumes the script. So one player serves a front end that blocks, and a web
//! page that must not.

use super::Session;
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use std::borrow::BorrowMut;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// Lets time pass towards the given time. It may return early, for example when input has come.
pub type Pace<'a> = &'a mut dyn FnMut(&mut Session, Time) -> Result<(), Error>;

/// A cell that owns a session, or borrows one.
trait SharedSession {
    fn get(&self) -> Ref<'_, Session>;
    fn get_mut(&self) -> RefMut<'_, Session>;
}

impl<T: BorrowMut<Session>> SharedSession for RefCell<T> {
    fn get(&self) -> Ref<'_, Session> {
        Ref::map(RefCell::borrow(self), T::borrow)
    }

    fn get_mut(&self) -> RefMut<'_, Session> {
        RefMut::map(RefCell::borrow_mut(self), T::borrow_mut)
    }
}

/// A script's access to its session. A borrow must end before the next `await`.
#[derive(Clone)]
pub struct Handle<'a> {
    session: Rc<dyn SharedSession + 'a>,
    wanted: Rc<Cell<Time>>,
}

impl<'a> Handle<'a> {
    /// Takes a session, or a `&mut` to one.
    pub fn new(session: impl BorrowMut<Session> + 'a) -> Self {
        Self { session: Rc::new(RefCell::new(session)), wanted: Rc::default() }
    }

    pub fn session(&self) -> RefMut<'_, Session> {
        self.session.get_mut()
    }

    pub fn machine(&self) -> Ref<'_, Machine> {
        Ref::map(self.session.get(), |session| &session.machine)
    }

    /// Suspends the script once, and asks for time to pass towards `end`.
    pub async fn advance(&self, end: Time) {
        self.wanted.set(end);
        let mut has_suspended = false;
        poll_fn(
            |_| if std::mem::replace(&mut has_suspended, true) { Poll::Ready(()) } else { Poll::Pending },
        )
        .await;
    }
}

/// What a script wants when it hands control back.
pub enum Request<T> {
    RunUntil(Time),
    /// It has ended, and must not be resumed.
    Finish(Result<T, Error>),
}

/// A script that is being played.
pub struct Playback<'a, T> {
    handle: Handle<'a>,
    script: Pin<Box<dyn Future<Output = Result<T, Error>> + 'a>>,
}

impl<'a, T> Playback<'a, T> {
    /// `script` works on a clone of `handle`.
    pub fn new(handle: Handle<'a>, script: impl Future<Output = Result<T, Error>> + 'a) -> Self {
        Self { handle, script: Box::pin(script) }
    }

    pub fn resume(&mut self) -> Request<T> {
        match self.script.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => Request::RunUntil(self.handle.wanted.get()),
            Poll::Ready(result) => Request::Finish(result),
        }
    }

    /// Plays to the end, or until `pace` fails.
    pub fn run(mut self, pace: Pace) -> Result<T, Error> {
        loop {
            match self.resume() {
                Request::RunUntil(end) => pace(&mut self.handle.session(), end)?,
                Request::Finish(result) => return result,
            }
        }
    }
}

//! The handle through which a program sees the machine, and nothing else.
//!
//! A program is one future. Each wait notes its deadline in [`System`]; the machine jumps to the earliest
//! deadline or device event and polls again. No waker is ever called.

mod binary;
mod canvas;
mod console;
mod devices;
pub(crate) mod editor;
mod files;
mod key;
pub(crate) mod key_sequence;
pub(crate) mod line;
pub(crate) mod mouse;
mod names;
mod program;
mod random;
mod read_line;
mod settings;
mod spot;
pub(crate) mod tasks;

pub(crate) use binary::{BROKEN_OFF, FROM_BINARY, Redirection};
pub use canvas::{Canvas, Colour};
pub use key::Key;
pub(crate) use names::NameRules;
pub(crate) use program::{Catalog, HostFiles, MenuEntry, Switch};
pub use program::{Outcome, Program};
pub use random::Random;
pub(crate) use settings::{Access, MenuCursor, MenuLabels, MenuSettings, ProgramSettings};

use crate::bios::DateTime;
use crate::board::Board;
use crate::dos::Peripherals;
use crate::hardware::clock::Time;
use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

/// What the machine and its program share.
pub(crate) struct System {
    pub board: Board,
    pub peripherals: Peripherals,
    /// Names are in upper case.
    pub environment: BTreeMap<String, String>,
    pub lines: line::Lines,
    pub catalog: Catalog,
    pub host_files: HostFiles,
    pub settings: Rc<ProgramSettings>,
    /// Words for a live front end to lay over the picture, where no capture or recording has them.
    pub notice: Option<String>,
    pub random: Random,
    pub cpu_hz: u64,
    /// The earliest deadline that the last poll left.
    pub wake_at: Time,
    /// By Rust programs that no binary has started in turn.
    pub binaries_started: u64,
    /// After a state has been restored, the shells of binaries from this launch depth on belong to another past.
    pub restored_depth: Option<usize>,
}

/// A program's handle on the machine: screen, keys, sound, time and files. Clones are the same machine.
#[derive(Clone)]
pub struct Pc(Rc<RefCell<System>>);

impl Pc {
    pub(crate) fn new(system: System) -> Self {
        Self(Rc::new(RefCell::new(system)))
    }

    /// The borrow must end before the next `await` or call on the handle.
    pub(crate) fn system(&self) -> RefMut<'_, System> {
        self.0.borrow_mut()
    }

    /// For looking only, so several views may be open at once.
    pub(crate) fn view(&self) -> Ref<'_, System> {
        self.0.borrow()
    }

    /// Its typed BIOS costs no time by itself: the caller charges for its work with [`Self::spin`].
    pub(crate) fn board(&self) -> RefMut<'_, Board> {
        RefMut::map(self.system(), |system| &mut system.board)
    }

    /// Waits until `ready` gives a value, or until `deadline`. It is asked again after every event.
    pub(crate) async fn wait<T>(&self, deadline: Time, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
        poll_fn(|_| match ready() {
            None if self.now() < deadline => {
                self.wake_by(deadline);
                Poll::Pending
            }
            value => Poll::Ready(value),
        })
        .await
    }

    /// Waits for as long as it takes.
    pub(crate) async fn until<T>(&self, mut ready: impl FnMut() -> Option<T>) -> T {
        poll_fn(|_| ready().map_or(Poll::Pending, Poll::Ready)).await
    }

    /// Has the program polled again no later than `time`, as when one task has left work for another.
    pub(crate) fn wake_by(&self, time: Time) {
        let mut system = self.system();
        system.wake_at = system.wake_at.min(time);
    }

    /// The time since power-on.
    pub fn now(&self) -> Time {
        self.view().board.now()
    }

    /// Lets `span` pass.
    pub async fn sleep(&self, span: Time) {
        self.sleep_until(self.now() + span).await;
    }

    /// Lets time pass until [`Self::now`] is `time`.
    pub async fn sleep_until(&self, time: Time) {
        self.wait(time, || None::<()>).await;
    }

    /// Burns processor cycles, as a delay loop does. How long they take depends on `--cpu-mhz`.
    pub async fn spin(&self, cycles: u64) {
        let cpu_hz = self.system().cpu_hz;
        self.sleep(Time::from_periods(cycles, cpu_hz)).await;
    }

    /// The BIOS's count of 18.2 Hz ticks since midnight.
    pub fn ticks(&self) -> u32 {
        self.board().bios().ticks()
    }

    /// Waits for the next BIOS tick.
    pub async fn tick(&self) {
        let next = self.board().bios().next_tick();
        self.sleep_until(next).await;
    }

    /// The date and time on the machine's clock.
    pub fn date(&self) -> DateTime {
        self.board().bios().date_time()
    }

    /// A new generator, seeded from the machine's `--seed`.
    pub fn random(&self) -> Random {
        self.system().random.fork()
    }

    /// An environment variable, named in any letter case.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        self.system().environment.get(&name.to_uppercase()).cloned()
    }
}

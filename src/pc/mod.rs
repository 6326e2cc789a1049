//! The handle that is a program's only access to the machine.
//!
//! A program is one future. Each wait notes its deadline in [`System`]; the machine jumps to the earliest
//! deadline or device event and polls again. No waker is ever called.

mod binary;
mod canvas;
mod console;
mod devices;
pub(crate) mod editor;
mod files;
mod hotspot;
mod key;
pub(crate) mod key_sequence;
pub(crate) mod line;
pub(crate) mod mouse;
mod names;
mod program;
mod random;
mod read_line;
mod settings;
pub(crate) mod tasks;

pub(crate) use binary::{COMSPEC_FLAG, CTRL_C_STATUS, Redirection};
pub use canvas::{Canvas, Colour};
pub use key::Key;
pub(crate) use names::NameRules;
pub(crate) use program::{Catalog, HostFiles, MenuEntry, Switch};
pub use program::{Outcome, Program};
pub use random::Random;
pub(crate) use settings::{Access, MenuCursor, MenuLabels, MenuSettings, ProgramSettings, UserChoice};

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
    /// A message for a live front end to show over the picture. Captures and recordings do not have it.
    pub notice: Option<String>,
    /// Set while a list of programs waits for the front end.
    pub user_choice: Option<UserChoice>,
    pub random: Random,
    pub cpu_hz: u64,
    /// The earliest deadline that a wait asked for in the last poll.
    pub wake_at: Time,
    /// The number of binaries started at the top level, and not through another binary.
    pub binaries_started: u64,
    /// Set when a state is restored. Shells that run for binaries at this launch depth or deeper must then stop.
    pub restored_depth: Option<usize>,
    /// Set once the machine's own program has returned an error.
    pub has_failed: bool,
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

    /// A read-only borrow, of which several may be open at once.
    pub(crate) fn view(&self) -> Ref<'_, System> {
        self.0.borrow()
    }

    /// Calls of the board's typed BIOS take no emulated time. The caller charges for them with [`Self::spin`].
    pub(crate) fn board(&self) -> RefMut<'_, Board> {
        RefMut::map(self.system(), |system| &mut system.board)
    }

    /// Waits until `ready` returns a value, or until `deadline`. `ready` is called again after every event.
    pub(crate) fn wait<T>(
        &self,
        deadline: Time,
        mut ready: impl FnMut() -> Option<T>,
    ) -> impl Future<Output = Option<T>> {
        poll_fn(move |_| match ready() {
            None if self.now() < deadline => {
                self.wake_by(deadline);
                Poll::Pending
            }
            value => Poll::Ready(value),
        })
    }

    /// Like [`Self::wait`], with no deadline.
    pub(crate) fn until<T>(&self, mut ready: impl FnMut() -> Option<T>) -> impl Future<Output = T> {
        poll_fn(move |_| ready().map_or(Poll::Pending, Poll::Ready))
    }

    /// Asks for the program to be polled again by `time`, for example when one task has left work for another.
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

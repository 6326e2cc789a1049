//! Tests of the real-time loop, with a user interface that has no screen.

use super::*;
use crate::machine::Input;
use crate::os::native;
use crate::pc::Catalog;
use crate::session::Launch;

/// Takes longer to present a picture than a key takes to start repeating.
struct Stalling;

impl UserInterface for Stalling {
    fn events(&mut self) -> Result<Vec<Event>, Error> {
        Ok(Vec::new())
    }

    fn present(&mut self, _: &Picture) -> Result<(), Error> {
        std::thread::sleep(Duration::from_millis(600));
        Ok(())
    }

    fn descriptors(&self) -> Option<Vec<Descriptor>> {
        None
    }

    fn note_mouse_use(&mut self, _: MouseUse) {}
}

#[test]
fn a_key_does_not_repeat_for_the_time_that_the_host_stood_still() {
    let mut session = native::start(&Launch::default(), &Catalog::default()).unwrap();
    let mut live = Live::new(Box::new(Stalling), None, false);
    session.input(Input::Press(Keystroke::Character(b'o'))).unwrap();
    live.update(&mut session, Time::NEVER).unwrap();
    assert_eq!(session.machine.take_typeahead().len(), 1);
}

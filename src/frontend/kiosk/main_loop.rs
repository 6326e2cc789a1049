//! The kiosk's main loop, which passes input from a front end to the controller.

use super::controller::Controller;
use crate::Error;
use crate::frontend::live::Event;
use crate::hardware::clock::Time;
use crate::os::native::Native;
use crate::os::shutdown;
use crate::render::{Banner, Inset};
use crate::script::Script;
use crate::session::player::HeldKeys;
use crate::session::{Pace, Session};

/// The controller runs at least this often.
const LONGEST_UPDATE: Time = Time::from_secs(1);

/// Where the kiosk shows its picture and gets its input: the window, or a fake one in tests.
pub trait Frontend {
    /// Called when the session has a new machine. `may_call` says whether it may use the network.
    fn machine_changed(&mut self, may_call: bool) -> Result<(), Error>;
    fn set_inset(&mut self, inset: Option<Inset>);
    /// Shows the machine, runs it up to `limit` at most, and returns the input that has arrived.
    fn update(
        &mut self,
        session: &mut Session,
        limit: Time,
        banner: Option<Banner>,
    ) -> Result<Vec<Event>, Error>;
    fn log(&mut self, line: &str);
}

struct MainLoop<'a> {
    controller: &'a mut Controller,
    frontend: &'a mut dyn Frontend,
    held: HeldKeys,
    should_exit: bool,
}

/// Plays a script in the attract loop. Nothing is printed, and no snapshot is compared.
pub fn play(script: &Script, session: &mut Session, pace: Pace) -> Result<(), Error> {
    let played = script.run(session, &Native, &mut std::io::sink(), Some(&mut Default::default()), pace);
    session.set_hidden(false);
    played.map(drop)
}

/// Runs until the window closes or the exit keys are pressed.
pub fn run(
    controller: &mut Controller,
    session: &mut Session,
    frontend: &mut dyn Frontend,
) -> Result<(), Error> {
    let mut main_loop = MainLoop { controller, frontend, held: HeldKeys::default(), should_exit: false };
    while !main_loop.should_exit {
        if let Some(may_call) = main_loop.controller.machines.new_machine.take() {
            main_loop.frontend.machine_changed(may_call)?;
        }
        let Some(script) = main_loop.controller.script.take() else {
            main_loop.update(session, Time::NEVER)?;
            continue;
        };
        let mut updated = Ok(());
        let played = play(&script, session, &mut |session, end| {
            updated = main_loop.update(session, end);
            // The script must also stop when its machine has been replaced.
            let must_stop = updated.is_err() || main_loop.is_interrupted();
            if must_stop { Err(Error::new("interrupted")) } else { Ok(()) }
        });
        shutdown::check().and(updated)?;
        match played {
            _ if main_loop.is_interrupted() => {}
            Ok(()) => main_loop.controller.finish_playlist_item(session),
            Err(error) => main_loop.controller.abort_playlist_item(session, error)?,
        }
    }
    Ok(())
}

impl MainLoop<'_> {
    fn is_interrupted(&self) -> bool {
        self.should_exit || self.controller.machines.new_machine.is_some()
    }

    fn update(&mut self, session: &mut Session, limit: Time) -> Result<(), Error> {
        let limit = limit.min(session.machine.now() + LONGEST_UPDATE);
        let banner = self.controller.banner(session);
        self.frontend.set_inset(self.controller.inset(session, banner.as_ref()));
        for event in self.frontend.update(session, limit, banner)? {
            if let Event::Press(stroke) | Event::Release(stroke) = event {
                self.held.set(stroke, matches!(event, Event::Press(_)));
            }
            self.should_exit = event == Event::Close || self.held.includes(&self.controller.settings.chord);
            match event {
                _ if self.should_exit => return Ok(()),
                Event::Press(stroke) => self.controller.press(session, stroke)?,
                Event::Release(stroke) => self.controller.release(session, stroke)?,
                Event::Mouse(state) => self.controller.mouse(session, state.report)?,
                Event::Pad(pad) => self.controller.pad(session, pad)?,
                Event::MouseBy(_) | Event::MouseFreed | Event::Paste(_) | Event::Drop(_) | Event::Close => {}
            }
            self.controller.update(session)?;
        }
        self.controller.update(session)?;
        self.controller.sync_pad(session)?;
        for line in self.controller.machines.log.drain(..) {
            self.frontend.log(&line);
        }
        Ok(())
    }
}

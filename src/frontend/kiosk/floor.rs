//! The loop that joins the attendant to the place where the visitors are.

use super::attendant::Attendant;
use crate::Error;
use crate::frontend::live::Event;
use crate::frontend::live::chord::Held;
use crate::hardware::clock::Time;
use crate::os::native::Native;
use crate::render::Banner;
use crate::script::Script;
use crate::session::Pace;
use crate::session::Session;

/// The attendant has a look at least this often.
const LONGEST_ROUND: Time = Time::from_secs(1);

/// A screen with visitors in front of it.
pub trait Floor {
    /// The session has another machine.
    fn begin(&mut self, may_call: bool) -> Result<(), Error>;
    /// Shows the machine and lets it run, though not beyond `limit`, and returns the input that has come.
    fn round(
        &mut self,
        session: &mut Session,
        limit: Time,
        banner: Option<Banner>,
    ) -> Result<Vec<Event>, Error>;
    fn log(&mut self, line: &str);
}

struct Shift<'a> {
    attendant: &'a mut Attendant,
    floor: &'a mut dyn Floor,
    held: Held,
    is_over: bool,
}

/// Plays a script for show: nothing is printed, and no snapshot is judged.
pub fn play(script: &Script, session: &mut Session, pace: Pace) -> Result<(), Error> {
    let played = script.run(session, &Native, &mut std::io::sink(), Some(&mut Vec::new()), pace);
    session.set_hidden(false);
    played.map(drop)
}

/// Returns when the floor closes or the chord is struck.
pub fn attend(attendant: &mut Attendant, session: &mut Session, floor: &mut dyn Floor) -> Result<(), Error> {
    let mut shift = Shift { attendant, floor, held: Held::default(), is_over: false };
    while !shift.is_over {
        shift.follow_machine()?;
        let Some(script) = shift.attendant.script.take() else {
            shift.round(session, Time::NEVER)?;
            continue;
        };
        let mut failure = None;
        let played = play(&script, session, &mut |session, end| {
            failure = shift.round(session, end).err();
            // The script must stop once the machine is no longer the one that it began on.
            if failure.is_some() || shift.is_interrupted() { Err(Error::new("interrupted")) } else { Ok(()) }
        });
        failure.map_or(Ok(()), Err)?;
        match played {
            _ if shift.is_interrupted() => {}
            Ok(()) => shift.attendant.wind_up_showing(session),
            Err(error) => shift.attendant.give_up_showing(session, error)?,
        }
    }
    Ok(())
}

impl Shift<'_> {
    fn follow_machine(&mut self) -> Result<(), Error> {
        self.attendant.cabinet.news.take().map_or(Ok(()), |may_call| self.floor.begin(may_call))
    }

    fn is_interrupted(&self) -> bool {
        self.is_over || self.attendant.cabinet.news.is_some()
    }

    fn round(&mut self, session: &mut Session, limit: Time) -> Result<(), Error> {
        let (limit, banner) =
            (limit.min(session.machine.now() + LONGEST_ROUND), self.attendant.banner(session));
        for event in self.floor.round(session, limit, banner)? {
            self.held.follow(&event);
            self.is_over = event == Event::Close || self.held.includes(&self.attendant.settings.chord);
            match event {
                _ if self.is_over => return Ok(()),
                Event::Press(stroke) => self.attendant.press(session, stroke)?,
                Event::Release(stroke) => self.attendant.release(session, stroke)?,
                Event::Mouse(state) => self.attendant.point(session, state.report)?,
                Event::Paste(_) | Event::Close => {}
            }
            self.attendant.supervise(session)?;
        }
        self.attendant.supervise(session)?;
        for line in self.attendant.cabinet.log.drain(..) {
            self.floor.log(&line);
        }
        Ok(())
    }
}

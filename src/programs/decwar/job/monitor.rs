//! The monitor: where a job is between runs of the game.

use super::play::Ending;
use super::pregame::Choice;
use super::{Job, Seat, Step, Stop};
use crate::programs::decwar::rules::Ship;
use crate::programs::decwar::text::BANNER;

#[derive(Clone, Copy)]
enum Request {
    Continue,
    Run,
    Exit,
}

const REQUESTS: [(&str, Request); 8] = [
    ("CONTINUE", Request::Continue),
    ("RUN", Request::Run),
    ("START", Request::Run),
    ("DECWAR", Request::Run),
    ("EXIT", Request::Exit),
    ("QUIT", Request::Exit),
    ("BYE", Request::Exit),
    ("KJOB", Request::Exit),
];

impl Job {
    pub(super) async fn session(&mut self) -> Step {
        let mut ending = self.run_game(self.hub.settings.begins_with_patrol).await;
        loop {
            let parked = match ending {
                Err(Stop::Hangup) => return Ok(()),
                Err(Stop::Quit) if self.is_from_board => return Ok(()),
                Ok(Ending::Parked(seat, ship)) => Some((seat, ship)),
                Ok(Ending::Over) if self.hub.settings.robots > 0 => None,
                _ if self.is_alone() => return Ok(()),
                _ => None,
            };
            ending = match self.monitor(parked.as_ref().map(|(seat, ship)| (*seat, &**ship))).await? {
                true => self.play().await,
                false => self.run_game(false).await,
            };
        }
    }

    /// With no callers to serve, the console's monitor is whatever started DECWAR.
    fn is_alone(&self) -> bool {
        self.port.is_console() && self.hub.people() == 1
    }

    async fn run_game(&mut self, mut wants_patrol: bool) -> Step<Ending> {
        loop {
            (self.preferences, self.port.phase, self.patrol) = (Default::default(), "DECWAR", None);
            self.port.page.paragraph(BANNER);
            if !std::mem::take(&mut wants_patrol) && self.greet().await? == Choice::War {
                break;
            }
            self.begin_patrol();
            match self.play().await? {
                Ending::Over => self.bid_farewell(),
                parked => return Ok(parked),
            }
        }
        self.join().await?;
        self.load_profile();
        self.play().await
    }

    /// Returns whether the job is back in the ship that it `parked`, and not to run the game afresh.
    async fn monitor(&mut self, parked: Option<(Seat, &Ship)>) -> Step<bool> {
        self.stacked.clear();
        self.port.is_interrupted = false;
        let resume = if parked.is_some() { "CONTINUE to go back to your ship, " } else { "" };
        let exit = if self.port.is_console() && !self.is_alone() { "hang up on everybody" } else { "leave" };
        let hint = format!("\n[Type {resume}RUN to start again, or EXIT to {exit}]");
        self.say(&hint);
        self.hint("You are out of the game.");
        loop {
            let words = match self.read_answer("\n.").await {
                Err(Stop::Interrupt) if !self.is_alone() => continue,
                answer => answer?.words,
            };
            let Some(word) = words.first() else { continue };
            match (word.among(&REQUESTS), parked) {
                // One letter is more likely a command typed ahead for the ship.
                (Some(Request::Exit), _) if word.text().len() > 1 => return Err(Stop::Quit),
                (Some(Request::Run), _) => return Ok(false),
                (Some(Request::Continue), Some((seat, ship))) => match self.resume(seat, ship) {
                    Ok(()) => return Ok(true),
                    Err(reason) => self.say(reason),
                },
                (Some(Request::Continue), None) => self.say("?Can't continue"),
                _ => self.say(&hint),
            }
        }
    }

    fn resume(&mut self, seat: Seat, ship: &Ship) -> Result<(), &'static str> {
        let mut campaign = self.campaign.borrow_mut();
        if !campaign.is_open(self.now()) {
            return Err("Sorry, but that war is over.");
        } else if !campaign.is_available(seat.ship) {
            return Err("Sorry, but your ship is in use!");
        } else if !campaign.board(seat.ship, &self.login, Some(ship)) {
            return Err("Sorry, but your spot on the board is taken!");
        }
        self.seat = Some(seat);
        Ok(())
    }
}

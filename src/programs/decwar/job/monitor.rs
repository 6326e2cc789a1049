//! The monitor: where a job is between runs of the game.

use super::play::Ending;
use super::pregame::Choice;
use super::{Abort, Flow, Job, Seat};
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
    pub(super) async fn session(&mut self) -> Flow {
        let mut ending = self.run_game(self.hub.settings.begins_with_patrol).await;
        loop {
            let parked = match ending {
                Err(Abort::Hangup) => return Ok(()),
                Err(Abort::Quit) if self.is_from_bbs => return Ok(()),
                Ok(Ending::Parked(seat, ship)) => Some((seat, ship)),
                Ok(Ending::Over) if self.hub.settings.robots > 0 => None,
                _ if self.is_alone() => return Ok(()),
                _ => None,
            };
            let has_resumed = self.monitor(parked.as_ref().map(|(seat, ship)| (*seat, &**ship))).await?;
            ending = if has_resumed { self.play().await } else { self.run_game(false).await };
        }
    }

    /// Whether this is the console and nobody has called. DECWAR then exits instead of showing the monitor.
    fn is_alone(&self) -> bool {
        self.tty.is_console() && self.hub.people() == 1
    }

    async fn run_game(&mut self, mut wants_patrol: bool) -> Flow<Ending> {
        loop {
            self.preferences = Default::default();
            self.tty.phase = "DECWAR";
            self.patrol = None;
            self.tty.output.paragraph(BANNER);
            if !std::mem::take(&mut wants_patrol) && self.greet().await? == Choice::War {
                break;
            }
            self.begin_patrol();
            match self.play().await? {
                Ending::Over => self.finish_patrol(),
                parked => return Ok(parked),
            }
        }
        self.join().await?;
        self.load_profile();
        self.play().await
    }

    /// Returns true if the job has resumed its `parked` ship, and false if it is to start a new game.
    async fn monitor(&mut self, parked: Option<(Seat, &Ship)>) -> Flow<bool> {
        self.stacked.clear();
        self.tty.is_interrupted = false;
        let resume = if parked.is_some() { "CONTINUE to go back to your ship, " } else { "" };
        let exit = if self.tty.is_console() && !self.is_alone() { "hang up on everybody" } else { "leave" };
        let hint = format!("\n[Type {resume}RUN to start again, or EXIT to {exit}]");
        self.say(&hint);
        self.hint("You are out of the game.");
        loop {
            let words = match self.read_answer("\n.").await {
                Err(Abort::Interrupt) if !self.is_alone() => continue,
                answer => answer?.words,
            };
            let Some(word) = words.first() else { continue };
            match (word.among(&REQUESTS), parked) {
                // One letter is more likely a command typed ahead for the ship.
                (Some(Request::Exit), _) if word.text().len() > 1 => return Err(Abort::Quit),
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

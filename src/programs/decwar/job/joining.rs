//! Setting up a war, and choosing a side and a ship.

use super::{Abort, Flow, Job, Seat};
use crate::hardware::clock::Time;
use crate::programs::decwar::campaign::REENTRY_DELAY;
use crate::programs::decwar::rules::{Options, ShipId, Side};
use crate::programs::decwar::text::{black_hole_option, clock, romulan_option, ship_name};
use crate::programs::decwar::tty::Input;
use crate::programs::decwar::words::Word;

const COUNTDOWN_STEP: Time = Time::from_secs(5);
const YES_OR_NO: [(&str, bool); 2] = [("YES", true), ("NO", false)];
const SIDES: [(&str, Side); 4] = [
    ("FEDERATION", Side::Federation),
    ("EMPIRE", Side::Empire),
    ("HUMAN", Side::Federation),
    ("KLINGON", Side::Empire),
];

impl Job {
    pub(super) async fn join(&mut self) -> Flow {
        // A war can end, and a side can fill up, while a question waits for its answer.
        while self.seat.is_none() {
            self.find_war().await?;
            self.wait_for_reentry().await?;
            let side = self.choose_side().await?;
            if !self.campaign().has_room(side) {
                self.say("\nSorry, that side has just run out of ships.");
                continue;
            }
            self.campaign().choosing[side.index()] += 1;
            let outcome = self.choose_ship(side).await;
            self.campaign().choosing[side.index()] -= 1;
            outcome?;
        }
        Ok(())
    }

    /// Like [`Self::choose`], but a blank answer gives `default`.
    async fn choose_or<T: Copy>(&mut self, default: T, question: &str, keywords: &[(&str, T)]) -> Flow<T> {
        match self.choose(&[], question, keywords).await {
            Err(Abort::Cancel) => Ok(default),
            answer => Ok(answer?.0),
        }
    }

    async fn find_war(&mut self) -> Flow {
        if let Some(campaign) = self.hub.ready() {
            self.campaign = campaign;
        } else {
            let (options, code) = self.ask_options().await?;
            // Another player may have set up a war while this one answered.
            let Some(campaign) = self.hub.running() else {
                self.campaign = self.hub.set_up(options, code.as_ref().map(Word::text));
                return Ok(());
            };
            self.campaign = campaign;
        }
        self.check_room(&Side::BOTH)?;
        let Options { romulan, black_holes } = self.campaign().war.options;
        self.tty.output.gap();
        self.say(if romulan { romulan_option(true) } else { "" });
        self.say(if black_holes { black_hole_option(true) } else { "" });
        Ok(())
    }

    async fn ask_options(&mut self) -> Flow<(Options, Option<Word>)> {
        self.hint("Enter takes the answer in brackets.  QUIT leaves.");
        let kinds = [("REGULAR", false), ("TOURNAMENT", true)];
        let (is_tournament, mut code) =
            match self.choose(&[], "\nRegular or Tournament game? (Regular) ", &kinds).await {
                Err(Abort::Cancel) => (false, Vec::new()),
                answer => answer?,
            };
        while is_tournament && code.is_empty() {
            code = self.ask_name("\nTournament name or number: ").await?.words;
        }
        let question = "\nIs the Romulan Empire involved in this conflict? (yes) ";
        let romulan = self.choose_or(true, question, &YES_OR_NO).await?;
        let black_holes = self.choose_or(false, "\nDo you want black holes? (no) ", &YES_OR_NO).await?;
        Ok((Options { romulan, black_holes }, code.into_iter().find(|_| is_tournament)))
    }

    /// If there is no free ship, a new caller is disconnected to free the line.
    fn check_room(&mut self, sides: &[Side]) -> Flow {
        if sides.iter().any(|&side| self.campaign().has_room(side)) {
            return Ok(());
        }
        self.say("\nSorry, but all ships are in use.  Try again later.");
        Err(if self.tty.is_console() || sides.len() == 1 { Abort::Quit } else { Abort::Hangup })
    }

    async fn wait_for_reentry(&mut self) -> Flow {
        let departure = self.campaign().departure(&self.login);
        let Some(due) = departure.map(|departure| departure.left_at + REENTRY_DELAY) else { return Ok(()) };
        let (pc, campaign) = (self.hub.pc.clone(), self.campaign.clone());
        let must_wait =
            || pc.now() < due && campaign.borrow().has_people() && campaign.borrow().is_open(pc.now());
        let seconds_left = || (due - pc.now()).as_millis().div_ceil(1_000);
        if must_wait() {
            self.hint("Enter gives up waiting.");
            let (minutes, seconds) = (seconds_left() / 60, seconds_left() % 60);
            self.say(&format!(
                "\nYou are scheduled for reincarnation in {minutes} minutes and {seconds} seconds."
            ));
        }
        while must_wait() {
            self.tty.output.restart_line(b"");
            let prompt = format!("Time left:  {} ", clock(seconds_left()));
            let redraw = due.min(pc.now() + COUNTDOWN_STEP);
            let is_due = |_| {
                pc.wake_by(redraw);
                pc.now() >= redraw
            };
            if !matches!(self.read_input(&prompt, false, &is_due).await?, Input::Woken) {
                return Err(Abort::Quit);
            }
        }
        self.tty.forget_line();
        Ok(())
    }

    async fn choose_side(&mut self) -> Flow<Side> {
        let departure = self.campaign().departure(&self.login);
        if let Some(departure) = departure {
            return self.check_room(&[departure.side]).map(|()| departure.side);
        }
        let [federation, empire] = Side::BOTH.map(|side| self.campaign().head_count(side));
        self.say(&format!("\nCurrently there are {federation} Federation ships and {empire} Empire ships."));
        if federation.abs_diff(empire) >= 2 || !Side::BOTH.iter().all(|&side| self.campaign().has_room(side))
        {
            return Ok(self.smaller_side());
        }
        self.hint("Type F or E, or just Enter: the two fleets are alike.  QUIT leaves.");
        let sides = SIDES.map(|(name, side)| (name, Some(side)));
        let side =
            self.choose_or(None, "\nWhich side do you wish to join? (Federation or Empire) ", &sides).await?;
        Ok(side.unwrap_or_else(|| self.smaller_side()))
    }

    fn smaller_side(&self) -> Side {
        let campaign = self.campaign();
        let crowding = |side| (!campaign.has_room(side), campaign.head_count(side));
        if crowding(Side::Empire) < crowding(Side::Federation) { Side::Empire } else { Side::Federation }
    }

    pub(super) fn board_new_ship(&mut self, ship: ShipId) {
        self.campaign().board(ship, &self.login, None);
        self.seat = Some(Seat { ship, joined: self.now(), run_time_before: self.tty.run_time });
    }

    /// Asks for a ship and boards it, unless the war ends first.
    async fn choose_ship(&mut self, side: Side) -> Flow {
        self.hint("Type the first letter of a name, and Enter: all ships are alike.  QUIT leaves.");
        let power = ["Federation", "Klingon Empire"][side.index()];
        self.say(&format!("\nYou will join the forces of the {power}."));
        loop {
            self.say("\nThe following vessels are available for you to use.\n");
            let available: Vec<_> = side.ships().filter(|&id| self.campaign().is_available(id)).collect();
            for id in available {
                self.say(ship_name(id));
            }
            let answer = self.ask("\nWhich vessel do you wish to command? ").await?.words;
            if self.campaign().war.verdict().is_some() {
                self.say("\nThat war has just ended.");
                return Ok(());
            }
            let Some(ship) = answer.first().and_then(Word::ship).filter(|id| id.side() == side) else {
                continue;
            };
            if self.campaign().is_available(ship) {
                self.board_new_ship(ship);
                return Ok(());
            }
            self.say("\nSorry, that vessel is being used.");
        }
    }
}

//! The command loop of a captain with a ship.

use super::commands::COMMANDS;
use super::guidance::COCKPIT;
use super::{Abort, Flow, Job, Seat};
use crate::hardware::clock::Time;
use crate::programs::decwar::rules::{Condition, FATAL_DAMAGE, Object, Ship, ShipId};
use crate::programs::decwar::text::{points, replies, reports, ship_name, status};
use crate::programs::decwar::tty::{Input, TYPE_AHEAD};
use crate::programs::decwar::words::Phrase;

const PROFILE: &str = "DECWAR.INI";
/// A half-typed line is interrupted by news no more often than this.
const TYPING_TIME: Time = Time::from_secs(2);

pub(super) enum Ending {
    /// The ship is lost, or the war is over.
    Over,
    /// ^C has put the ship aside, and CONTINUE may bring it back.
    Parked(Seat, Box<Ship>),
}

impl Job {
    pub(super) fn load_profile(&mut self) {
        match self.hub.pc.read_text(PROFILE) {
            Ok(Some(text)) if text.len() > TYPE_AHEAD => {
                self.say(&format!("\n%{PROFILE} is over 32 KB, and is ignored"))
            }
            Ok(Some(text)) => {
                self.say(&format!("\n[Reading commands from {PROFILE}]"));
                self.tty.script = text.lines().flat_map(|line| line.bytes().chain(*b"\r")).collect();
                self.preferences.is_reading_profile = true;
            }
            Ok(None) => {}
            Err(error) => self.say(&format!("\n%{error}")),
        }
    }

    /// However the game ends for this captain, his ship is free afterwards.
    pub(super) async fn play(&mut self) -> Flow<Ending> {
        let seat = self.seat.ok_or(Abort::Quit)?;
        let stop = self.command_ship(seat.ship).await;
        self.hint("");
        if matches!(stop, Ok(()) | Err(Abort::Quit)) {
            let style = self.style();
            let war = &self.campaign.borrow().war;
            points::write(&mut self.tty.output, &style, war, Some(seat.ship), points::ALL);
        }
        let ship = self.campaign().leave(seat.ship, self.now());
        self.seat = None;
        self.tty.phase = "DECWAR";
        self.tty.script.clear();
        self.wake_others();
        match stop {
            Err(Abort::Interrupt) => Ok(Ending::Parked(seat, ship.into())),
            stop => stop.map(|()| Ending::Over),
        }
    }

    /// Jobs that were polled before this one may have news now.
    pub(super) fn wake_others(&self) {
        self.hub.pc.wake_by(self.now());
    }

    async fn command_ship(&mut self, me: ShipId) -> Flow {
        loop {
            self.let_raider_act();
            self.write_news(me);
            if self.write_end(me) || self.print_lesson() {
                return Ok(());
            }
            self.show_ship(me);
            let outcome = match self.take_turn().await {
                Ok(()) => match self.read_command(me).await? {
                    Some(phrase) => self.dispatch(&phrase).await,
                    None => Ok(()),
                },
                stop => stop,
            };
            match outcome {
                Ok(()) | Err(Abort::Cancel) => {}
                Err(Abort::Interrupt) => {
                    self.stacked.clear();
                    self.tty.output.ring();
                    self.say("\n[Aborting stacked commands]");
                }
                stop => return stop,
            }
        }
    }

    async fn dispatch(&mut self, phrase: &Phrase) -> Flow {
        self.tty.phase = "DECWRN";
        match phrase.words.first().map(|word| word.only_among(&COMMANDS)) {
            Some(Ok(command)) => return self.run_command(command, phrase).await,
            Some(Err(_)) if phrase.words[0].spells(COCKPIT) => self.switch_cockpit(&phrase.words[1..]),
            Some(Err(mismatch)) => self.reject(mismatch),
            None => {}
        }
        Ok(())
    }

    /// Battle reports, and then radio messages.
    pub(super) fn write_news(&mut self, me: ShipId) {
        let (style, output, mut campaign) = (self.style(), &mut self.tty.output, self.campaign.borrow_mut());
        for report in campaign.war[me].reports.drain(..) {
            reports::write(output, &style, me, report);
        }
        for message in campaign.crew_mut(me).into_iter().flat_map(|crew| crew.mail.drain(..)) {
            let initials: String = message.to.iter().flat_map(|&id| [" ", &ship_name(id)[..1]]).collect();
            output
                .paragraph(&format!("Message from {} to {initials}", style.name(Object::Ship(message.from))));
            output.line(&message.text);
        }
    }

    /// Returns whether the game is over for this captain.
    fn write_end(&mut self, me: ShipId) -> bool {
        let (style, output, war) = (self.style(), &mut self.tty.output, &self.campaign.borrow().war);
        if war[me].energy <= 0 && war[me].damage < FATAL_DAMAGE {
            output.paragraph(&format!("{} RUNS OUT OF ENERGY!!", style.name(Object::Ship(me))));
        }
        if let Some(verdict) = war.verdict() {
            replies::verdict(output, verdict, me.side());
        }
        war.is_over_for(me)
    }

    fn prompt(&mut self, me: ShipId) -> String {
        if self.preferences.is_reading_profile && self.tty.script.is_empty() && self.stacked.is_empty() {
            self.preferences.is_reading_profile = false;
            self.say("\n[Reading commands from TTY]");
        }
        let ship = &mut self.campaign.borrow_mut().war[me];
        ship.review_condition();
        self.tty.output.gap();
        if ship.condition == Condition::Yellow {
            self.tty.output.ring();
        }
        if self.preferences.has_informative_prompt {
            status::informative_prompt(ship)
        } else {
            "Command: ".into()
        }
    }

    /// Returns `None` if a report or message arrives first. Under red alert, ^C does not leave the game.
    async fn read_command(&mut self, me: ShipId) -> Flow<Option<Phrase>> {
        let prompt = self.prompt(me);
        if let Some(phrase) = self.unstack(&prompt) {
            return Ok(Some(phrase));
        }
        self.tty.phase = "DECWTI";
        let (pc, campaign) = (self.hub.pc.clone(), self.campaign.clone());
        let quiet_until = self.now() + TYPING_TIME;
        let has_news = |is_typing: bool| {
            let (campaign, must_wait) = (campaign.borrow(), is_typing && pc.now() < quiet_until);
            if must_wait && campaign.has_news(me) {
                pc.wake_by(quiet_until);
            }
            campaign.war.is_over_for(me) || (campaign.has_news(me) && !must_wait)
        };
        let is_red = || campaign.borrow().war[me].condition == Condition::Red;
        Ok(match self.read_input(&prompt, self.patrol.is_some(), &has_news).await {
            Err(Abort::Interrupt) if is_red() => {
                self.say("Use QUIT to terminate while under RED alert.");
                None
            }
            Err(stop) => return Err(stop),
            Ok(Input::Woken) => {
                if campaign.borrow().war.is_over_for(me) {
                    self.tty.forget_line();
                }
                None
            }
            Ok(Input::Repeat) => Some(self.stack(&self.previous.clone(), true)),
            Ok(entry) => {
                if !entry.text().trim().is_empty() {
                    self.previous = entry.text().into();
                }
                Some(self.stack(entry.text(), false))
            }
        })
    }
}

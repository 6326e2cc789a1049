//! The command loop of a captain with a ship.

use super::commands::COMMANDS;
use super::guidance::COCKPIT;
use super::{Job, Seat, Step, Stop};
use crate::hardware::clock::Time;
use crate::programs::decwar::port::{Entry, TYPE_AHEAD};
use crate::programs::decwar::rules::{Condition, FATAL_DAMAGE, Object, Ship, ShipId};
use crate::programs::decwar::text::{points, replies, reports, ship_name, status};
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
                self.port.script = text.lines().flat_map(|line| line.bytes().chain(*b"\r")).collect();
                self.preferences.is_reading_profile = true;
            }
            Ok(None) => {}
            Err(error) => self.say(&format!("\n%{error}")),
        }
    }

    /// However the game ends for this captain, his ship is free afterwards.
    pub(super) async fn play(&mut self) -> Step<Ending> {
        let seat = self.seat.ok_or(Stop::Quit)?;
        let stop = self.command_ship(seat.ship).await;
        self.hint("");
        if matches!(stop, Ok(()) | Err(Stop::Quit)) {
            let style = self.style();
            points::write(
                &mut self.port.page,
                &style,
                &self.campaign.borrow().war,
                Some(seat.ship),
                points::ALL,
            );
        }
        let ship = self.campaign().leave(seat.ship, self.now());
        (self.seat, self.port.phase) = (None, "DECWAR");
        self.port.script.clear();
        self.wake_others();
        match stop {
            Err(Stop::Interrupt) => Ok(Ending::Parked(seat, ship.into())),
            stop => stop.map(|()| Ending::Over),
        }
    }

    /// Jobs that were polled before this one may have news now.
    pub(super) fn wake_others(&self) {
        self.hub.pc.wake_by(self.now());
    }

    async fn command_ship(&mut self, me: ShipId) -> Step {
        loop {
            self.let_raider_act();
            self.write_news(me);
            if self.write_end(me) || self.teach() {
                return Ok(());
            }
            self.show_helm(me);
            let outcome = match self.take_turn().await {
                Ok(()) => match self.read_command(me).await? {
                    Some(phrase) => self.dispatch(&phrase).await,
                    None => Ok(()),
                },
                stop => stop,
            };
            match outcome {
                Ok(()) | Err(Stop::Cancel) => {}
                Err(Stop::Interrupt) => {
                    self.stacked.clear();
                    self.port.page.ring();
                    self.say("\n[Aborting stacked commands]");
                }
                stop => return stop,
            }
        }
    }

    async fn dispatch(&mut self, phrase: &Phrase) -> Step {
        self.port.phase = "DECWRN";
        match phrase.words.first().map(|word| word.only_among(&COMMANDS)) {
            Some(Ok(command)) => return self.obey(command, phrase).await,
            Some(Err(_)) if phrase.words[0].spells(COCKPIT) => self.switch_cockpit(&phrase.words[1..]),
            Some(Err(mismatch)) => self.reject(mismatch),
            None => {}
        }
        Ok(())
    }

    /// Battle reports, and then radio messages.
    pub(super) fn write_news(&mut self, me: ShipId) {
        let (style, page, mut campaign) = (self.style(), &mut self.port.page, self.campaign.borrow_mut());
        campaign.war[me].reports.drain(..).for_each(|report| reports::write(page, &style, me, report));
        for message in campaign.crew_mut(me).into_iter().flat_map(|crew| crew.mail.drain(..)) {
            let initials: String = message.to.iter().flat_map(|&id| [" ", &ship_name(id)[..1]]).collect();
            page.paragraph(&format!("Message from {} to {initials}", style.name(Object::Ship(message.from))));
            page.line(&message.text);
        }
    }

    /// Returns whether the game is over for this captain.
    fn write_end(&mut self, me: ShipId) -> bool {
        let (style, page, war) = (self.style(), &mut self.port.page, &self.campaign.borrow().war);
        if war[me].energy <= 0 && war[me].damage < FATAL_DAMAGE {
            page.paragraph(&format!("{} RUNS OUT OF ENERGY!!", style.name(Object::Ship(me))));
        }
        war.verdict().into_iter().for_each(|verdict| replies::verdict(page, verdict, me.side()));
        war.is_over_for(me)
    }

    fn prompt(&mut self, me: ShipId) -> String {
        if self.preferences.is_reading_profile && self.port.script.is_empty() && self.stacked.is_empty() {
            self.preferences.is_reading_profile = false;
            self.say("\n[Reading commands from TTY]");
        }
        let ship = &mut self.campaign.borrow_mut().war[me];
        ship.review_condition();
        self.port.page.gap();
        if ship.condition == Condition::Yellow {
            self.port.page.ring();
        }
        if self.preferences.has_informative_prompt {
            status::informative_prompt(ship)
        } else {
            "Command: ".into()
        }
    }

    /// Gives nothing when news arrives first. ^C is an interrupt only if it lets the captain out.
    async fn read_command(&mut self, me: ShipId) -> Step<Option<Phrase>> {
        let prompt = self.prompt(me);
        if let Some(phrase) = self.unstack(&prompt) {
            return Ok(Some(phrase));
        }
        self.port.phase = "DECWTI";
        let (pc, campaign, calm_until) =
            (self.hub.pc.clone(), self.campaign.clone(), self.now() + TYPING_TIME);
        let has_news = |is_typing: bool| {
            let (campaign, must_wait) = (campaign.borrow(), is_typing && pc.now() < calm_until);
            if must_wait && campaign.has_news(me) {
                pc.wake_by(calm_until);
            }
            campaign.war.is_over_for(me) || (campaign.has_news(me) && !must_wait)
        };
        let is_red = || campaign.borrow().war[me].condition == Condition::Red;
        Ok(match self.read_entry(&prompt, self.patrol.is_some(), has_news).await {
            Err(Stop::Interrupt) if is_red() => {
                self.say("Use QUIT to terminate while under RED alert.");
                None
            }
            Err(stop) => return Err(stop),
            Ok(Entry::Woken) => {
                if campaign.borrow().war.is_over_for(me) {
                    self.port.forget_line();
                }
                None
            }
            Ok(Entry::Repeat) => Some(self.stack(&self.previous.clone(), true)),
            Ok(entry) => {
                if !entry.text().trim().is_empty() {
                    self.previous = entry.text().into();
                }
                Some(self.stack(entry.text(), false))
            }
        })
    }
}

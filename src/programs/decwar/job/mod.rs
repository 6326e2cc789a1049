//! One player's job: from the greeting, through a war or several, to the hang-up.

mod commands;
mod coordinates;
mod gripe;
mod guidance;
mod help;
mod joining;
mod monitor;
mod orders;
mod play;
mod preferences;
mod pregame;
mod radio;

use super::campaign::{Campaign, Login};
use super::hub::{Hub, Shared};
use super::patrol::Patrol;
use super::port::{Entry, Hangup, Port, Wire};
use super::rules::{Sector, ShipId};
use super::settings::Cockpits;
use super::text::{Style, replies};
use super::words::{MOST_WORDS, Phrase, Word};
use crate::hardware::clock::Time;
use preferences::Preferences;
use std::cell::RefMut;
use std::collections::VecDeque;
use std::rc::Rc;

/// The processor time of one command. One that is typed ahead waits this long, so that other jobs get their turn.
const COMMAND_TIME: Time = Time::from_millis(2);

/// Why a command or a dialogue ends early.
#[derive(Debug)]
enum Stop {
    /// It was refused, or a question got no answer.
    Cancel,
    /// ^C.
    Interrupt,
    Quit,
    Hangup,
}

impl From<Hangup> for Stop {
    fn from(_: Hangup) -> Self {
        Self::Hangup
    }
}

type Step<T = ()> = Result<T, Stop>;

/// A job's place in a war.
#[derive(Clone, Copy)]
struct Seat {
    ship: ShipId,
    joined: Time,
    run_time_before: Time,
}

pub struct Job {
    hub: Rc<Hub>,
    port: Port,
    login: Login,
    campaign: Shared,
    seat: Option<Seat>,
    preferences: Preferences,
    /// The rest of the last line.
    stacked: VecDeque<Phrase>,
    /// The last line had several commands.
    is_line_stacked: bool,
    /// The line that ESC repeats.
    previous: String,
    last_read: Option<Time>,
    /// The guided patrol, while `campaign` is its galaxy.
    patrol: Option<Patrol>,
    /// The caller has come through a door, and QUIT takes him back to his board.
    is_from_board: bool,
}

impl Job {
    pub fn new(hub: &Rc<Hub>, wire: Wire) -> Self {
        let mut port = Port::new(&hub.pc, wire);
        match hub.settings.cockpits {
            Cockpits::Everybody => port.offer_cockpit(),
            Cockpits::Console if port.is_console() => port.offer_cockpit(),
            _ => {}
        }
        Self {
            login: hub.log_in(if port.is_console() { "CONSOLE" } else { "CALLER" }, false),
            campaign: hub.void(),
            hub: hub.clone(),
            port,
            seat: None,
            preferences: Preferences::default(),
            stacked: VecDeque::new(),
            is_line_stacked: false,
            previous: String::new(),
            last_read: None,
            patrol: None,
            is_from_board: false,
        }
    }

    pub async fn run(mut self) {
        self.session().await.ok();
        self.port.flush().await;
        self.port.close_cockpit();
        self.hub.log_out(&self.login);
    }

    fn now(&self) -> Time {
        self.hub.pc.now()
    }

    /// The borrow must end before the next `await`.
    fn campaign(&self) -> RefMut<'_, Campaign> {
        self.campaign.borrow_mut()
    }

    fn ship(&self) -> Option<ShipId> {
        self.seat.map(|seat| seat.ship)
    }

    fn style(&self) -> Style {
        let origin = self.ship().map_or(Sector::default(), |me| self.campaign().war[me].at);
        Style { origin, ..self.preferences.style }
    }

    fn say(&mut self, reply: &str) {
        replies::say(&mut self.port.page, reply);
    }

    fn refuse<T>(&mut self, reply: &str) -> Step<T> {
        self.say(reply);
        Err(Stop::Cancel)
    }

    async fn pause(&mut self, until: Time) -> Step {
        Ok(self.port.pause(until, !self.stacked.is_empty()).await?)
    }

    /// Sends the output, and gives way to other jobs if this one has just had a turn.
    async fn take_turn(&mut self) -> Step {
        self.port.run_time += COMMAND_TIME;
        self.port.flush().await;
        if self.last_read == Some(self.now()) && (!self.stacked.is_empty() || self.port.has_input()) {
            self.pause(self.now() + COMMAND_TIME).await?;
        }
        if std::mem::take(&mut self.port.is_interrupted) { Err(Stop::Interrupt) } else { Ok(()) }
    }

    /// Reads a line. A caller who `is_timed` is hung up on if he takes too long.
    async fn read_entry(
        &mut self,
        prompt: &str,
        is_timed: bool,
        has_news: impl FnMut(bool) -> bool,
    ) -> Step<Entry> {
        let deadline =
            if is_timed && !self.port.is_console() { self.now() + self.hub.idle_limit } else { Time::NEVER };
        let entry = self.port.read_line(prompt, deadline, has_news).await?;
        self.last_read = Some(self.now());
        self.learn_handle();
        match entry {
            Entry::TimedOut => {
                self.port.page.paragraph("[Idle too long -- hanging up]");
                Err(Stop::Hangup)
            }
            Entry::Interrupt => Err(Stop::Interrupt),
            entry => Ok(entry),
        }
    }

    /// The next stacked phrase, shown as if it had been typed at `prompt`.
    fn unstack(&mut self, prompt: &str) -> Option<Phrase> {
        let phrase = self.stacked.pop_front()?;
        self.port.page.line(prompt);
        self.last_read = Some(self.now());
        Some(phrase)
    }

    /// Stacks the phrases of a line, and returns the first.
    fn stack(&mut self, line: &str, is_repeat: bool) -> Phrase {
        self.stacked = Phrase::split(line, is_repeat).collect();
        self.is_line_stacked = self.stacked.len() > 1;
        if self.stacked.iter().any(|phrase| phrase.words.len() > MOST_WORDS) {
            self.stacked.clear();
            self.say("Too many words -- line ignored");
        }
        self.stacked.pop_front().unwrap_or_default()
    }

    /// Reads free text. The question is dropped if the ship is lost or the war ends meanwhile.
    async fn ask_text(&mut self, prompt: &str, is_timed: bool) -> Step<Entry> {
        self.take_turn().await?;
        let (campaign, ship) = (self.campaign.clone(), self.ship());
        let is_moot = |_| ship.is_some_and(|me| campaign.borrow().war.is_over_for(me));
        match self.read_entry(prompt, is_timed || ship.is_none() || self.patrol.is_some(), is_moot).await? {
            Entry::Woken => {
                self.port.forget_line();
                Err(Stop::Cancel)
            }
            entry => Ok(entry),
        }
    }

    /// Asks a question, to which QUIT or any abbreviation of it is a way out.
    async fn ask(&mut self, question: &str) -> Step<Phrase> {
        self.ask_or_quit(question, Word::is).await
    }

    /// Asks for a name, which may well be Q: only QUIT in full is a way out.
    async fn ask_name(&mut self, question: &str) -> Step<Phrase> {
        self.ask_or_quit(question, Word::spells).await
    }

    /// A captain's QUIT drops the command that asked, and is obeyed like any other.
    async fn ask_or_quit(&mut self, question: &str, matches: fn(&Word, &str) -> bool) -> Step<Phrase> {
        let answer = self.read_answer(question).await?;
        match &answer.words[..] {
            [word] if matches(word, "QUIT") && self.seat.is_none() => Err(Stop::Quit),
            [word] if matches(word, "QUIT") => {
                self.stacked.push_front(answer);
                Err(Stop::Cancel)
            }
            _ => Ok(answer),
        }
    }

    /// The answer may be stacked already. A question that starts with a line end follows a blank line.
    async fn read_answer(&mut self, question: &str) -> Step<Phrase> {
        let (lines, prompt) =
            question.rsplit_once('\n').map_or((None, question), |(lines, prompt)| (Some(lines), prompt));
        match lines {
            Some("") => self.port.page.gap(),
            Some(lines) => self.say(lines),
            None => {}
        }
        if let Some(phrase) = self.unstack(prompt) {
            return Ok(phrase);
        }
        let entry = self.ask_text(prompt, false).await?;
        Ok(self.stack(entry.text(), false))
    }

    /// What `read` makes of the words given, or else of the first answer that it accepts. A blank answer cancels.
    async fn obtain<T>(
        &mut self,
        given: &[Word],
        question: &str,
        read: impl Fn(&[Word]) -> Option<T>,
    ) -> Step<T> {
        let mut found = read(given);
        loop {
            if let Some(found) = found {
                return Ok(found);
            }
            let answer = self.ask(question).await?.words;
            if answer.is_empty() {
                return Err(Stop::Cancel);
            }
            found = read(&answer);
        }
    }

    /// The meaning of a keyword, given or asked for, and the words after it.
    async fn choose<T: Copy>(
        &mut self,
        given: &[Word],
        question: &str,
        keywords: &[(&str, T)],
    ) -> Step<(T, Vec<Word>)> {
        self.obtain(given, question, |words| Some((words.first()?.among(keywords)?, words[1..].to_vec())))
            .await
    }

    async fn confirm(&mut self, question: &str) -> Step<bool> {
        Ok(self.ask(question).await?.words.first().is_some_and(|word| word.is("YES")))
    }

    fn ship_named(&mut self, word: &Word) -> Step<ShipId> {
        word.ship().map_or_else(|| self.refuse("Unknown ship name."), Ok)
    }
}

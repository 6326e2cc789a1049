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
use super::rules::{Sector, ShipId};
use super::settings::CockpitUsers;
use super::text::Style;
use super::tty::{Connection, Hangup, Input, Tty};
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
enum Abort {
    /// It was refused, or a question got no answer.
    Cancel,
    /// ^C.
    Interrupt,
    Quit,
    Hangup,
}

impl From<Hangup> for Abort {
    fn from(_: Hangup) -> Self {
        Self::Hangup
    }
}

type Flow<T = ()> = Result<T, Abort>;

/// The ship that a job commands, and when it joined.
#[derive(Clone, Copy)]
struct Seat {
    ship: ShipId,
    joined: Time,
    run_time_before: Time,
}

pub struct Job {
    hub: Rc<Hub>,
    tty: Tty,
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
    /// The caller came through a BBS door, so QUIT ends the call.
    is_from_bbs: bool,
}

impl Job {
    pub fn new(hub: &Rc<Hub>, connection: Connection) -> Self {
        let mut tty = Tty::new(&hub.pc, connection);
        match hub.settings.cockpits {
            CockpitUsers::Everybody => tty.offer_cockpit(),
            CockpitUsers::Console if tty.is_console() => tty.offer_cockpit(),
            _ => {}
        }
        Self {
            login: hub.log_in(if tty.is_console() { "CONSOLE" } else { "CALLER" }, false),
            campaign: hub.empty_campaign(),
            hub: hub.clone(),
            tty,
            seat: None,
            preferences: Preferences::default(),
            stacked: VecDeque::new(),
            is_line_stacked: false,
            previous: String::new(),
            last_read: None,
            patrol: None,
            is_from_bbs: false,
        }
    }

    pub async fn run(mut self) {
        self.session().await.ok();
        self.tty.flush().await;
        self.tty.close_cockpit();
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

    /// A reply that starts with a line end follows a blank line.
    fn say(&mut self, reply: &str) {
        match reply.strip_prefix('\n') {
            Some(text) => self.tty.output.paragraph(text),
            None if reply.is_empty() => {}
            None => self.tty.output.line(reply),
        }
    }

    fn refuse<T>(&mut self, reply: &str) -> Flow<T> {
        self.say(reply);
        Err(Abort::Cancel)
    }

    async fn pause(&mut self, until: Time) -> Flow {
        Ok(self.tty.pause(until, !self.stacked.is_empty()).await?)
    }

    /// Flushes the output, and yields to other jobs if this one has already run a command at this instant.
    async fn take_turn(&mut self) -> Flow {
        self.tty.run_time += COMMAND_TIME;
        self.tty.flush().await;
        if self.last_read == Some(self.now()) && (!self.stacked.is_empty() || self.tty.has_input()) {
            self.pause(self.now() + COMMAND_TIME).await?;
        }
        if std::mem::take(&mut self.tty.is_interrupted) { Err(Abort::Interrupt) } else { Ok(()) }
    }

    /// Reads a line. If `is_timed`, a caller who takes too long is disconnected.
    async fn read_input(
        &mut self,
        prompt: &str,
        is_timed: bool,
        has_news: &dyn Fn(bool) -> bool,
    ) -> Flow<Input> {
        let deadline =
            if is_timed && !self.tty.is_console() { self.now() + self.hub.idle_limit } else { Time::NEVER };
        let entry = self.tty.read_line(prompt, deadline, has_news).await?;
        self.last_read = Some(self.now());
        self.adopt_handle();
        match entry {
            Input::TimedOut => {
                self.tty.output.paragraph("[Idle too long -- hanging up]");
                Err(Abort::Hangup)
            }
            Input::Interrupt => Err(Abort::Interrupt),
            entry => Ok(entry),
        }
    }

    /// The next stacked phrase, shown as if it had been typed at `prompt`.
    fn unstack(&mut self, prompt: &str) -> Option<Phrase> {
        let phrase = self.stacked.pop_front()?;
        self.tty.output.line(prompt);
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
    async fn ask_text(&mut self, prompt: &str, is_timed: bool) -> Flow<Input> {
        self.take_turn().await?;
        let (campaign, ship) = (self.campaign.clone(), self.ship());
        let is_over = |_| ship.is_some_and(|me| campaign.borrow().war.is_over_for(me));
        match self.read_input(prompt, is_timed || ship.is_none() || self.patrol.is_some(), &is_over).await? {
            Input::Woken => {
                self.tty.forget_line();
                Err(Abort::Cancel)
            }
            entry => Ok(entry),
        }
    }

    /// Asks a question. QUIT or any abbreviation of it cancels.
    async fn ask(&mut self, question: &str) -> Flow<Phrase> {
        self.ask_or_quit(question, Word::is).await
    }

    /// Asks for a name. Only QUIT in full cancels, since the name may be Q.
    async fn ask_name(&mut self, question: &str) -> Flow<Phrase> {
        self.ask_or_quit(question, Word::spells).await
    }

    /// With a ship, QUIT cancels the command that asked, and then runs as a command itself.
    async fn ask_or_quit(&mut self, question: &str, matches: fn(&Word, &str) -> bool) -> Flow<Phrase> {
        let answer = self.read_answer(question).await?;
        match &answer.words[..] {
            [word] if matches(word, "QUIT") && self.seat.is_none() => Err(Abort::Quit),
            [word] if matches(word, "QUIT") => {
                self.stacked.push_front(answer);
                Err(Abort::Cancel)
            }
            _ => Ok(answer),
        }
    }

    /// The answer may be stacked already. A question that starts with a line end follows a blank line.
    async fn read_answer(&mut self, question: &str) -> Flow<Phrase> {
        let (lines, prompt) =
            question.rsplit_once('\n').map_or((None, question), |(lines, prompt)| (Some(lines), prompt));
        match lines {
            Some("") => self.tty.output.gap(),
            Some(lines) => self.say(lines),
            None => {}
        }
        if let Some(phrase) = self.unstack(prompt) {
            return Ok(phrase);
        }
        let entry = self.ask_text(prompt, false).await?;
        Ok(self.stack(entry.text(), false))
    }

    /// Parses the `given` words with `read`, and asks until `read` accepts an answer. A blank answer cancels.
    async fn ask_for<T>(
        &mut self,
        given: &[Word],
        question: &str,
        read: impl Fn(&[Word]) -> Option<T>,
    ) -> Flow<T> {
        let mut words = given.to_vec();
        loop {
            if let Some(found) = read(&words) {
                return Ok(found);
            }
            words = self.ask(question).await?.words;
            if words.is_empty() {
                return Err(Abort::Cancel);
            }
        }
    }

    /// The value of a keyword, given or asked for, and the words after it.
    async fn choose<T: Copy>(
        &mut self,
        given: &[Word],
        question: &str,
        keywords: &[(&str, T)],
    ) -> Flow<(T, Vec<Word>)> {
        let read = |words: &[Word]| Some((words.first()?.among(keywords)?, words[1..].to_vec()));
        self.ask_for(given, question, read).await
    }

    async fn confirm(&mut self, question: &str) -> Flow<bool> {
        Ok(self.ask(question).await?.words.first().is_some_and(|word| word.is("YES")))
    }

    fn ship_named(&mut self, word: &Word) -> Flow<ShipId> {
        word.ship().map_or_else(|| self.refuse("Unknown ship name."), Ok)
    }
}

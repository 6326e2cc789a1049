//! The greeting, and the pre-game, where one can look at a war without being in it.

use super::commands::{COMMANDS, Command};
use super::guidance::{COCKPIT, PATROL};
use super::{Abort, Flow, Job};
use crate::programs::decwar::text::list::Verb;
use crate::programs::decwar::words::Mismatch;

/// ACTIVATE has no `Command`, since it exists only in the pre-game.
const PREGAME_COMMANDS: [(&str, Option<Command>); 9] = [
    ("ACTIVATE", None),
    ("GRIPE", Some(Command::Gripe)),
    ("HELP", Some(Command::Help)),
    ("NEWS", Some(Command::News)),
    ("POINTS", Some(Command::Points)),
    ("QUIT", Some(Command::Quit)),
    ("SUMMARY", Some(Command::List(Verb::Summary))),
    ("TIME", Some(Command::Time)),
    ("USERS", Some(Command::Users)),
];

/// What the player chose at the greeting.
#[derive(PartialEq)]
pub(super) enum Choice {
    War,
    Patrol,
}

impl Job {
    /// ^C while a command still prints ends only that command.
    async fn finish_command(&mut self) -> Flow {
        match self.take_turn().await {
            Err(Abort::Interrupt) => self.stacked.clear(),
            other => other?,
        }
        Ok(())
    }

    pub(super) async fn greet(&mut self) -> Flow<Choice> {
        loop {
            self.finish_command().await?;
            self.hint("New here?  Type PATROL for a guided first flight.  Enter joins.  QUIT leaves.");
            match &self.ask("\nType HELP for help, PREGAME to enter Pre-game, or <CR>.\n").await?.words[..] {
                [] => return Ok(Choice::War),
                [word, topics @ ..] if word.is("HELP") => self.help(topics).await,
                [word, ..] if word.is("PREGAME") => return self.pregame().await.map(|()| Choice::War),
                [word, ..] if word.spells(PATROL) => return Ok(Choice::Patrol),
                [word, rest @ ..] if word.spells(COCKPIT) => self.switch_cockpit(rest),
                _ => {}
            }
        }
    }

    async fn pregame(&mut self) -> Flow {
        self.tty.phase = "DECWPG";
        self.say("\nNow entering DECWAR Pre-game, type Activate to enter/reenter game.");
        loop {
            self.finish_command().await?;
            self.hint("ACTIVATE joins the war.  Also HELP, NEWS, POINTS, SUMMARY, USERS and QUIT.");
            let phrase = self.read_answer("\nPG> ").await?;
            let Some(word) = phrase.words.first() else { continue };
            self.campaign = self.hub.ready().unwrap_or_else(|| self.hub.empty_campaign());
            match word.only_among(&PREGAME_COMMANDS) {
                Ok(None) => break,
                Err(_) if word.spells(COCKPIT) => self.switch_cockpit(&phrase.words[1..]),
                Ok(Some(Command::Quit)) => return Err(Abort::Quit),
                Ok(Some(command)) => match self.run_command(command, &phrase).await {
                    Ok(()) | Err(Abort::Cancel | Abort::Interrupt) => {}
                    stop => return stop,
                },
                Err(Mismatch::Unknown) if word.among(&COMMANDS).is_some() => {
                    self.say("This command unavailable in Pre-game  -- for help type HELP");
                }
                Err(mismatch) => self.reject(mismatch),
            }
        }
        self.tty.phase = "DECWAR";
        Ok(())
    }
}

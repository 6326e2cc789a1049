//! The greeting, and the pre-game, where one can look at a war without being in it.

use super::commands::{COMMANDS, Command};
use super::{Job, Step, Stop};
use crate::programs::decwar::text::list::Verb;
use crate::programs::decwar::words::Mismatch;

/// ACTIVATE is no command of the game.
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

impl Job {
    /// ^C while a command still prints ends only that command.
    async fn finish_command(&mut self) -> Step {
        match self.take_turn().await {
            Err(Stop::Interrupt) => self.stacked.clear(),
            other => other?,
        }
        Ok(())
    }

    pub(super) async fn greet(&mut self) -> Step {
        loop {
            self.finish_command().await?;
            match &self.ask("\nType HELP for help, PREGAME to enter Pre-game, or <CR>.\n").await?.words[..] {
                [] => return Ok(()),
                [word, topics @ ..] if word.is("HELP") => self.help(topics).await,
                [word, ..] if word.is("PREGAME") => return self.pregame().await,
                _ => {}
            }
        }
    }

    async fn pregame(&mut self) -> Step {
        self.port.phase = "DECWPG";
        self.say("\nNow entering DECWAR Pre-game, type Activate to enter/reenter game.");
        loop {
            self.finish_command().await?;
            let phrase = self.ask("\nPG> ").await?;
            let Some(word) = phrase.words.first() else { continue };
            self.campaign = self.hub.ready().unwrap_or_else(|| self.hub.void());
            match word.only_among(&PREGAME_COMMANDS) {
                Ok(None) => break,
                Ok(Some(Command::Quit)) => return Err(Stop::Quit),
                Ok(Some(command)) => match self.obey(command, &phrase).await {
                    Ok(()) | Err(Stop::Cancel | Stop::Interrupt) => {}
                    stop => return stop,
                },
                Err(Mismatch::Unknown) if word.among(&COMMANDS).is_some() => {
                    self.say("This command unavailable in Pre-game  -- for help type HELP");
                }
                Err(mismatch) => self.reject(mismatch),
            }
        }
        self.port.phase = "DECWAR";
        Ok(())
    }
}

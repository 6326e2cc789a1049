//! SLITHER: the snake game, which draws through a terminal definition and paces itself by a delay loop.

mod controls;
mod mismatch;
mod rules;
mod scores;
mod screens;
mod settings;
#[cfg(test)]
mod tests;
mod theme;
mod timing;

use crate::Error;
use crate::error::suggestion;
use crate::pc::{Outcome, Pc, Program};
use crate::terminal::database;
use crate::terminal::definition::Driver;
use crate::terminal::fit::fits_console;
use crate::terminal::psf::Psf;
use crate::terminal::search::{self, DataFile};
use mismatch::TerminalMismatch;
use rules::Level;
use scores::ScoreFile;
use screens::App;
use settings::Settings;

const CAPTION: &str = "Steer a hungry snake to its food before the food turns to rock. Every meal makes it longer \
    and harder to keep out of its own way.\n\nA shareware game of 1987, made to run on almost any terminal. \
    For one or two players.";

pub fn programs() -> Vec<Program> {
    let slither = Program::new("slither", "A snake game for one or two players", main);
    vec![slither.in_menu("SLITHER", CAPTION, &["BELL"]).attracts_with(&[]).keeps_scores_in(scores::FILE)]
}

/// What the words after SLITHER ask for.
#[derive(Clone, Copy, Default)]
struct Arguments {
    bell: bool,
    calibrate: bool,
    symbols: bool,
    colors: bool,
    /// The level to begin with, at which the demo then stays.
    level: Option<Level>,
}

impl Arguments {
    fn parse(words: &[String]) -> Result<Self, Error> {
        let mut arguments = Self::default();
        for word in words {
            match word.to_uppercase().as_str() {
                "BELL" => arguments.bell = true,
                "CALIBRATE" => arguments.calibrate = true,
                "SYMBOLS" => arguments.symbols = true,
                "COLORS" | "COLOURS" => arguments.colors = true,
                other => {
                    let level = other.strip_prefix("LEVEL=").and_then(Level::parse).ok_or_else(|| {
                        let hint = suggestion(word, ["BELL", "CALIBRATE", "SYMBOLS", "COLORS"]);
                        let known = "BELL, CALIBRATE, SYMBOLS, COLORS or LEVEL=1 to 9";
                        Error::usage(format!("expected {known}, not {word:.40}{hint}"))
                    })?;
                    arguments.level = Some(level);
                }
            }
        }
        Ok(arguments)
    }
}

async fn main(pc: Pc, words: Vec<String>) -> Outcome {
    let arguments = Arguments::parse(&words)?;
    let definition = database::current(&pc)?;
    let (found_scores, found_settings) = (search::find(&pc, scores::FILE), search::find(&pc, settings::FILE));
    let is_first_run = found_settings.is_none();
    let beside_scores =
        DataFile::new(found_scores.as_ref().map_or("", |location| &location.folder), settings::FILE);
    let settings_location = found_settings.unwrap_or(beside_scores);
    let settings = Settings::read(&Psf::parse(&settings_location.path(), &settings_location.read(&pc)?)?)?;
    let is_new = found_scores.is_none();
    let score_location = match found_scores {
        Some(location) => location,
        // An earlier run made the file, so it has been moved or removed.
        None if !is_first_run && !pc.is_restricted() && !pc.is_batch() => {
            let Some(location) = search::ask(&pc, scores::FILE).await else { return Ok(0) };
            location
        }
        None => DataFile::new("", scores::FILE),
    };
    let score_file = ScoreFile::open(&pc, score_location)?;
    if pc.is_batch() {
        return Err(Error::usage("it needs a screen or a terminal: use `b800 run` or `b800 headless`"));
    }
    if arguments.colors && definition.driver != Driver::Color {
        return Err(Error::new("COLORS needs a color display and the terminal type IBM-CGA"));
    }
    let mismatch = (!fits_console(&pc, &definition)).then(|| TerminalMismatch::new(&pc, &definition));
    if let Some(mismatch) = mismatch.as_ref().filter(|_| !pc.has_screen()) {
        mismatch.print(&pc).await;
    }
    let mut app = App::new(&pc, definition, arguments, score_file, settings, settings_location);
    if is_new {
        app.save_scores().await;
    }
    match mismatch {
        None => app.run().await,
        Some(mismatch) => mismatch.keep_showing(&pc, app.run()).await,
    }
    Ok(0)
}

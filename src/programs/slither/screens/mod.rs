//! The modes, and what they share.

mod customise;
mod instructions;
mod keys;
mod layout;
mod name;
mod play;
mod scoreboard;
mod setup;

use super::Arguments;
use super::rules::{Level, Variation};
use super::scores::{Record, ScoreFile};
use super::settings::Settings;
use super::theme::Theme;
use super::timing::{self, Calibration};
use crate::Error;
use crate::pc::editor::{Edit, LineEditor};
use crate::pc::{Canvas, Key, NameRules, Pc, Random};
use crate::terminal::definition::Definition;
use crate::terminal::display::Display;
use crate::terminal::keyboard::Keyboard;
use crate::terminal::psf::{Psf, Set};
use crate::terminal::search::DataFile;

/// After this long without a key, a screen returns to the demo.
const IDLE_SECONDS: f64 = 60.0;
const TYPING_SECONDS: f64 = 300.0;

#[derive(Clone, Debug, PartialEq)]
enum Mode {
    Demo,
    Instructions,
    Scoreboard,
    /// The scoreboard after a game, with the records that the game set.
    Results(Vec<Record>),
    /// The Game screen, before a game begins.
    Setup,
    Game,
    Quit,
}

impl Mode {
    /// The keys of the bottom line, other than Esc.
    fn chosen_by(key: Key) -> Option<Self> {
        match key {
            Key::Char('p' | 'P') | Key::Enter => Some(Self::Setup),
            Key::Char('i' | 'I') => Some(Self::Instructions),
            Key::Char('s' | 'S') => Some(Self::Scoreboard),
            _ => None,
        }
    }

    /// The next mode after a timeout, or after a key that the screen does not use itself. `None` means no change.
    fn after(key: Option<Key>) -> Option<Self> {
        match key {
            None | Some(Key::Escape) => Some(Self::Demo),
            Some(key) => Self::chosen_by(key),
        }
    }
}

pub struct App {
    pc: Pc,
    display: Display,
    keyboard: Keyboard,
    theme: Theme,
    arguments: Arguments,
    score_file: ScoreFile,
    name_rules: NameRules,
    settings: Settings,
    settings_location: DataFile,
    /// Why a file could not be read or saved.
    file_error: Option<Error>,
    variation: Variation,
    level: Level,
    /// Separate generators, so that a seed gives the same games however long the demo has run.
    game_random: Random,
    demo_random: Random,
}

impl App {
    pub(super) fn new(
        pc: &Pc,
        definition: Definition,
        arguments: Arguments,
        score_file: ScoreFile,
        settings: Settings,
        settings_location: DataFile,
    ) -> Self {
        Self {
            pc: pc.clone(),
            keyboard: Keyboard::new(pc, &definition),
            theme: Theme::new(&definition, settings.symbols, &settings.inks),
            display: Display::open(pc, definition),
            arguments,
            score_file,
            name_rules: pc.settings().names.clone(),
            settings,
            settings_location,
            file_error: None,
            variation: Variation::default(),
            level: arguments.level.unwrap_or(Level::ALL[0]),
            game_random: pc.random(),
            demo_random: pc.random(),
        }
    }

    pub async fn run(mut self) {
        let calibration = self.calibration().await;
        if self.arguments.symbols {
            self.choose_symbols().await;
        }
        if self.arguments.colors {
            self.choose_colours().await;
        }
        let mut mode = Mode::Demo;
        loop {
            mode = match mode {
                Mode::Demo => self.demo(calibration).await,
                Mode::Instructions => self.instructions().await,
                Mode::Scoreboard => self.scoreboard(None).await,
                Mode::Results(records) => self.scoreboard(Some(&records)).await,
                Mode::Setup => self.setup().await,
                Mode::Game => self.game(calibration).await,
                Mode::Quit => break,
            };
        }
        self.display.close().await;
        if let Some(file_error) = self.file_error {
            self.pc.print(&format!("Not saved: {file_error}\n")).await;
        }
    }

    /// Returns the stored calibration. Measures a new one if there is none, or if CALIBRATE was given.
    async fn calibration(&mut self) -> Calibration {
        let output = timing::output_name(&self.pc, self.display.definition());
        let stored = timing::stored(&self.pc, &self.settings.calibrations, &output);
        if let Some(stored) = stored.filter(|_| !self.arguments.calibrate) {
            return stored;
        }
        let mut canvas = Canvas::new(self.theme.background);
        let column = canvas.text(0, 1, "SLITHER is calibrating", self.theme.text);
        self.display.show(&canvas).await;
        let calibration = timing::calibrate(&self.pc, &mut self.display, column, self.theme.text).await;
        self.save_setting(Settings::timing_set(&output, calibration)).await;
        calibration
    }

    /// A file error must not stop the game, so it is only shown.
    fn note_error(&mut self, result: Result<(), Error>) {
        self.file_error = result.err().or(self.file_error.take());
    }

    async fn save_setting(&mut self, set: Set) {
        self.note_error(Psf::store(&self.pc, &self.settings_location, &[set]).await);
    }

    pub async fn save_scores(&mut self) {
        let saved = self.score_file.save(&self.pc).await;
        self.note_error(saved);
    }

    /// Shows a screen and waits for a key.
    async fn key_at(&mut self, canvas: &Canvas, seconds: f64) -> Option<Key> {
        match self.display.show_unless(canvas, || self.keyboard.poll()).await.break_value() {
            None => self.keyboard.wait_for(seconds, &|_| true).await,
            typed_ahead => typed_ahead,
        }
    }

    /// Edits `line` at a place on the screen. Returns true after Enter, and false after Esc or a timeout.
    async fn read_text(&mut self, canvas: &Canvas, row: usize, column: usize, line: &mut LineEditor) -> bool {
        loop {
            let mut canvas = canvas.clone();
            let end = canvas.text(row, column, line.text(), self.theme.text);
            canvas.cursor(row, end);
            let edit = match self.key_at(&canvas, TYPING_SECONDS).await {
                Some(Key::Enter) => return true,
                Some(Key::Escape) | None => return false,
                // On many terminals the left arrow and Backspace are the same code.
                Some(Key::Backspace | Key::Left) => Edit::Backspace,
                Some(Key::Char(glyph)) => Edit::Type(glyph),
                Some(_) => continue,
            };
            line.apply(edit);
        }
    }
}

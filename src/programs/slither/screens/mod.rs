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
use crate::terminal::search::Place;

/// A screen that nobody touches for so long gives way to the demo.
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

    /// Where a key, or the lack of one, leads from a screen that has no use for it. `None` is to stay.
    fn after(key: Option<Key>) -> Option<Self> {
        match key {
            None | Some(Key::Escape) => Some(Self::Demo),
            Some(key) => Self::chosen_by(key),
        }
    }
}

pub struct Arcade {
    pc: Pc,
    display: Display,
    keyboard: Keyboard,
    theme: Theme,
    arguments: Arguments,
    score_file: ScoreFile,
    name_rules: NameRules,
    settings: Settings,
    settings_place: Place,
    /// Why a file could not be read or saved.
    trouble: Option<Error>,
    variation: Variation,
    level: Level,
    /// Apart, so that a seed gives the same games however long the demo has run.
    game_random: Random,
    demo_random: Random,
}

impl Arcade {
    pub(super) fn new(
        pc: &Pc,
        definition: Definition,
        arguments: Arguments,
        score_file: ScoreFile,
        settings: Settings,
        settings_place: Place,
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
            settings_place,
            trouble: None,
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
        if let Some(trouble) = self.trouble {
            self.pc.print(&format!("Not saved: {trouble}\n")).await;
        }
    }

    /// The stored one, unless there is none or a new one is asked for.
    async fn calibration(&mut self) -> Calibration {
        let output = timing::output_name(&self.pc, self.display.definition());
        let stored = timing::stored(&self.pc, &self.settings.calibrations, &output);
        if let Some(stored) = stored.filter(|_| !self.arguments.calibrate) {
            return stored;
        }
        let mut canvas = Canvas::new(self.theme.ground);
        let column = canvas.text(0, 1, "SLITHER is calibrating", self.theme.text);
        self.display.show(&canvas).await;
        let calibration = timing::calibrate(&self.pc, &mut self.display, (0, column), self.theme.text).await;
        self.save_setting(Settings::timing_set(&output, calibration)).await;
        calibration
    }

    /// A drive that refuses must not keep anybody from playing, so its error is only shown.
    fn note(&mut self, result: Result<(), Error>) {
        self.trouble = result.err().or(self.trouble.take());
    }

    async fn save_setting(&mut self, set: Set) {
        self.note(Psf::store(&self.pc, &self.settings_place, &[set]).await);
    }

    pub async fn save_scores(&mut self) {
        let saved = self.score_file.save(&self.pc).await;
        self.note(saved);
    }

    /// Shows a screen and waits for a key.
    async fn key_at(&mut self, canvas: &Canvas, seconds: f64) -> Option<Key> {
        match self.display.show_unless(canvas, || self.keyboard.poll()).await.break_value() {
            None => self.keyboard.wait_for(seconds, |_| true).await,
            typed_ahead => typed_ahead,
        }
    }

    /// Has `line` typed at a place of a screen. Says whether it ended with Enter, and not with Esc or silence.
    async fn read_text(
        &mut self,
        canvas: &Canvas,
        (row, column): (usize, usize),
        line: &mut LineEditor,
    ) -> bool {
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

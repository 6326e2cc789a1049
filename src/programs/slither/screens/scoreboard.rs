//! Scoreboard mode, and the entry of a name after a game.

use super::layout::{BACK, INSTRUCTIONS, LEFT, MORE, PLAY, TOP};
use super::{App, Mode};
use crate::pc::{Canvas, Key};
use crate::programs::slither::controls::PLAYER_NAMES;
use crate::programs::slither::rules::{Game, Level, Variation};
use crate::programs::slither::scores::{self, Record};

const SECONDS_AFTER_A_GAME: f64 = 10.0;
const SECONDS_WHEN_ASKED_FOR: f64 = 30.0;
/// Where the list of the longest snakes begins.
const RIGHT: usize = 41;

impl App {
    fn reload_scores(&mut self) {
        let reloaded = self.score_file.reload(&self.pc);
        self.note_error(reloaded);
    }

    /// Asks for the name of each person who has earned a place, and returns the records that were added.
    pub(super) async fn enter_records(&mut self, game: &Game) -> Vec<Record> {
        let (people, mut added) = (game.variation.players.people(), Vec::new());
        let mut players: Vec<_> = (0..people).collect();
        players.sort_by_key(|&player| std::cmp::Reverse(game.score(player)));
        for player in players {
            let (score, length) = (game.score(player), game.snakes[player].length());
            let mut record =
                Record { variation: game.variation, level: game.level, score, length, name: String::new() };
            self.reload_scores();
            if self.score_file.scores.has_room_for(&record) {
                record.name =
                    self.ask_name(if people > 1 { PLAYER_NAMES[player] } else { "Well done" }, score).await;
                self.file_error = self.score_file.add(&self.pc, record.clone()).await.err();
                added.push(record);
            }
        }
        added
    }

    /// `results` are the records of the game that has just ended, if one has.
    pub(super) async fn scoreboard(&mut self, results: Option<&[Record]>) -> Mode {
        self.reload_scores();
        let mut seconds = if results.is_some() { SECONDS_AFTER_A_GAME } else { SECONDS_WHEN_ASKED_FOR };
        let (mut variation, mut first) = (self.variation, 0);
        loop {
            let (canvas, shown) = self.scoreboard_screen(variation, first, results.unwrap_or_default());
            match self.key_at(&canvas, seconds).await {
                Some(Key::Char('t' | 'T')) => variation.targets = variation.targets.next(),
                Some(Key::Char('g' | 'G')) => variation.players = variation.players.next(),
                Some(Key::Char(' ')) => first = if first + shown < scores::TOP { first + shown } else { 0 },
                key if let Some(mode) = Mode::after(key) => return mode,
                _ => {}
            }
            seconds = SECONDS_WHEN_ASKED_FOR;
        }
    }

    /// Shows the lists from their line `first` on, and returns how many lines fit.
    fn scoreboard_screen(&self, variation: Variation, first: usize, fresh: &[Record]) -> (Canvas, usize) {
        let (theme, scores) = (&self.theme, &self.score_file.scores);
        let hints = [PLAY, INSTRUCTIONS, BACK, MORE];
        let mut canvas = self.page("Scoreboard", if self.is_short() { &hints } else { &hints[..3] });
        self.write_choice(&mut canvas, TOP, LEFT, "T", &format!("Targets: {}", variation.targets.name()));
        self.write_choice(&mut canvas, TOP, RIGHT, "G", &format!("Game: {}", variation.players.name()));
        let titles = TOP + if self.is_short() { 1 } else { 2 };
        canvas.text(titles, LEFT, &format!("{:21} Score  Level", "Highest scores"), theme.heading);
        canvas.text(titles, RIGHT, &format!("Level  {:16} Length Score", "Longest snakes"), theme.heading);
        let top = titles + if self.is_short() { 1 } else { 2 };
        let shown = (TOP + self.inner_rows() - 1 - top).min(scores::TOP);
        let attribute = |record: Option<&Record>| {
            if record.is_some_and(|record| fresh.contains(record)) { theme.heading } else { theme.text }
        };
        for (row, index) in (top..).zip(first..scores::TOP).take(shown) {
            let record = scores.top(variation).nth(index);
            let entry = record.map(|Record { name, score, level, .. }| {
                format!(" {:17} {score:6}{:5}", self.shown_name(name), level.number())
            });
            let line = format!("{:2}{}", index + 1, entry.unwrap_or_default());
            canvas.text(row, LEFT, &line, attribute(record));
            if let Some(&level) = Level::ALL.get(index) {
                let record = scores.best(variation, level);
                let entry = record.map(|Record { name, length, score, .. }| {
                    format!("    {:16} {length:6}{score:6}", self.shown_name(name))
                });
                let line = format!("{:3}{}", level.number(), entry.unwrap_or_default());
                canvas.text(row, RIGHT, &line, attribute(record));
            }
        }
        (canvas, shown)
    }
}

//! The twelve scoreboards, and SLITHER.DAT which keeps them.

use super::rules::{Level, Players, Targets, Variation};
use crate::Error;
use crate::pc::Pc;
use crate::terminal::psf::{body, number};
use crate::terminal::search::DataFile;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

pub const FILE: &str = "SLITHER.DAT";
pub const TOP: usize = 15;
pub const LONGEST_NAME: usize = 16;
const TITLE: &str = "SLITHER scores";
const VERSION: u32 = 1;
const FORM: &str = "targets game level score length \"name\"";

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub variation: Variation,
    pub level: Level,
    pub score: usize,
    pub length: usize,
    pub name: String,
}

impl Record {
    fn parse(line: &str) -> Result<Self, String> {
        let parts = line.split_once('"').and_then(|(figures, rest)| Some((figures, rest.strip_suffix('"')?)));
        let (figures, name) = parts.unwrap_or_default();
        let [targets, players, level, score, length] = figures.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(format!("expected {FORM}"));
        };
        if name.chars().count() > LONGEST_NAME {
            return Err(format!("a name is at most {LONGEST_NAME} characters"));
        }
        let targets = Targets::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(targets));
        let players = Players::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(players));
        Ok(Self {
            variation: Variation {
                targets: targets.ok_or("the targets are Stationary, Bouncing, Wandering or Dodging")?,
                players: players.ok_or("the game is One-snake, Two-snake or Two-player")?,
            },
            level: Level::parse(level).ok_or("the level is from 1 to 9")?,
            score: number(score, 0, 999_999).map_err(|cause| format!("score: {cause}"))?,
            length: number(length, 1, 9_999).map_err(|cause| format!("length: {cause}"))?,
            name: name.into(),
        })
    }
}

/// For each variation, its records from the highest score down. Of equal scores the earlier comes first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores(BTreeMap<Variation, Vec<Record>>);

impl Scores {
    pub fn parse(path: &str, text: &str) -> Result<Self, Error> {
        let mut scores = Self::default();
        for (line, content) in body(path, text, TITLE, VERSION)? {
            scores.add(Record::parse(content).map_err(|cause| Error::at(path, line, cause))?);
        }
        Ok(scores)
    }

    fn board(&self, variation: Variation) -> &[Record] {
        self.0.get(&variation).map_or(&[], Vec::as_slice)
    }

    pub fn top(&self, variation: Variation) -> impl Iterator<Item = &Record> {
        self.board(variation).iter().take(TOP)
    }

    /// At one level the highest score is also the longest snake.
    pub fn best(&self, variation: Variation, level: Level) -> Option<&Record> {
        self.board(variation).iter().find(|record| record.level == level)
    }

    pub fn has_room_for(&self, record: &Record) -> bool {
        let beats = |rival: Option<&Record>| record.score > rival.map_or(0, |rival| rival.score);
        beats(self.top(record.variation).nth(TOP - 1)) || beats(self.best(record.variation, record.level))
    }

    /// Keeps the top scores and the best of each level.
    pub fn add(&mut self, record: Record) {
        let board = self.0.entry(record.variation).or_default();
        board.push(record);
        board.sort_by_key(|record| Reverse(record.score));
        let mut levels_above = Vec::new();
        board.retain(|record| {
            let stays = levels_above.len() < TOP || !levels_above.contains(&record.level);
            levels_above.push(record.level);
            stays
        });
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{TITLE} {VERSION}\n; {FORM}")?;
        self.0.values().flatten().try_for_each(|Record { variation, level, score, length, name }| {
            let (targets, players) = (variation.targets.name(), variation.players.name());
            writeln!(f, "{targets} {players} {} {score} {length} \"{name}\"", level.number())
        })
    }
}

/// The score file. Other running copies may change it at any time.
pub struct ScoreFile {
    location: DataFile,
    /// As last read, with this run's records.
    pub scores: Scores,
    /// Records that could not be saved yet.
    unsaved: Vec<Record>,
}

impl ScoreFile {
    pub fn open(pc: &Pc, location: DataFile) -> Result<Self, Error> {
        let mut file = Self { location, scores: Scores::default(), unsaved: Vec::new() };
        file.reload(pc)?;
        Ok(file)
    }

    fn merged(&self, text: &str) -> Result<Scores, Error> {
        let mut scores = Scores::parse(&self.location.path(), text)?;
        for record in &self.unsaved {
            scores.add(record.clone());
        }
        Ok(scores)
    }

    pub fn reload(&mut self, pc: &Pc) -> Result<(), Error> {
        self.scores = self.merged(&self.location.read(pc)?)?;
        Ok(())
    }

    /// Merges this run's records into the file as it now is, or makes the file.
    pub async fn save(&mut self, pc: &Pc) -> Result<(), Error> {
        self.location.update(pc, |text| Ok(self.merged(text)?.to_string())).await?;
        self.unsaved.clear();
        Ok(())
    }

    /// On an error the record still shows until the program ends, and the next save tries again.
    pub async fn add(&mut self, pc: &Pc, record: Record) -> Result<(), Error> {
        self.scores.add(record.clone());
        self.unsaved.push(record);
        self.save(pc).await
    }
}

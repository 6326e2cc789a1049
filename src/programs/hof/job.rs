//! One run of HOF. Everything is read and checked before anything is written.

use super::Options;
use super::hall::{Hall, Winner};
use super::template::Template;
use super::{backup, winners};
use crate::Error;
use crate::bios::DateTime;
use crate::programs::batch_job::{STILL_PENDING, Summary};
use crate::vfs::journal::{Change, Fingerprint, Journal, Recovery};
use crate::vfs::{Drives, join, rom, split};

pub const RANKINGS: &str = "WINNERS.TOP";
pub const TEMPLATE: &str = "HOF.ANS";
const HALL: &str = "HOF.DAT";
const BULLETIN: &str = "BULLETIN.ANS";
const BACKUP: &str = "HOFBACK";

/// Returns the summary to print, and the bulletin if one was made.
pub fn run(drive: &mut Drives, options: &Options, today: DateTime) -> Result<(Summary, Vec<u8>), Error> {
    let path = options.folder.as_deref().unwrap_or_default();
    let _lock = drive.lock(path)?;
    let folder = &drive.for_joining(path);
    let source = match &options.winner {
        Some(name) => Some(name.clone().into_bytes()),
        None if options.rebuild => None,
        None => drive.read_if_present(&rankings_path(folder, options))?,
    };
    let job = Job { drive, folder, options, today, summary: Summary::default() };
    let outcome = enter(job, source.clone());
    let needs_backup = options.writes() && options.winner.is_none() && options.rankings.is_none();
    match (outcome, source) {
        (Err(error), Some(rankings)) if needs_backup => {
            Err(backup::save_after_error(&error, drive, folder, &rankings))
        }
        (outcome, _) => outcome,
    }
}

/// A bare name is in the game's folder.
fn rankings_path(folder: &str, options: &Options) -> String {
    let name = options.rankings.as_deref().unwrap_or(RANKINGS);
    if split(name).0.is_empty() { join(folder, name) } else { name.into() }
}

/// `source` is the rankings, or the winner's name.
fn enter(mut job: Job, source: Option<Vec<u8>>) -> Result<(Summary, Vec<u8>), Error> {
    let Job { folder, options, .. } = job;
    let journal = Journal::new(folder, "HOFWORK", BACKUP, &[BULLETIN, HALL]);
    let cause = Fingerprint::of(source.as_deref());
    let writes = options.writes();
    if !writes && journal.is_pending(job.drive)? {
        job.summary.warnings.push(STILL_PENDING.into());
    } else if writes && let Some(recovery) = journal.recover(job.drive)? {
        job.summary.lines.push(recovery.to_string());
        // The interrupted run had the same rankings, or the batch file has deleted them since.
        let is_entered = matches!(&recovery, Recovery::Completed { cause: earlier } if *earlier == cause || source.is_none());
        if is_entered && !options.rebuild {
            return Ok((job.summary, Vec::new()));
        }
    }
    let winner = job.winner(source)?;
    let finished = job.changes(winner.clone()).and_then(|changes| {
        let bulletin = changes[0].new.clone();
        if writes {
            job.summary.warnings.extend(journal.commit(job.drive, changes, cause)?);
        }
        Ok(bulletin)
    });
    // There may be no room for a copy of the rankings, so the error gives the winner's name.
    let bulletin = finished.map_err(|error| match &winner {
        Some(Winner { name, .. }) => Error::new(format!("{error}\nThe winner to be entered was {name}.")),
        None => error,
    })?;
    job.summary.lines.push(if writes {
        format!("{} is up to date.", join(folder, BULLETIN))
    } else {
        "Dry run: nothing was written.".into()
    });
    Ok((job.summary, bulletin))
}

struct Job<'a> {
    drive: &'a mut Drives,
    folder: &'a str,
    options: &'a Options,
    today: DateTime,
    summary: Summary,
}

impl Job<'_> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.drive.read_if_present(&join(self.folder, name))
    }

    fn winner(&self, source: Option<Vec<u8>>) -> Result<Option<Winner>, Error> {
        let Self { folder, options, today, .. } = *self;
        let path = rankings_path(folder, options);
        let name = match (&options.winner, source) {
            (Some(name), _) if name.trim().is_empty() => return Err(Error::usage("--winner needs a name")),
            (Some(name), _) => name.clone(),
            (None, Some(rankings)) => winners::best(&path, &rankings, options.layout)?.name,
            (None, None) if options.rebuild || options.preview => return Ok(None),
            (None, None) => {
                return Err(Error::new(format!(
                    "{path}: no such file; --rebuild works without a new winner"
                )));
            }
        };
        Ok(Some(Winner::new(&name, today)))
    }

    /// The path and bytes of the template.
    fn template(&mut self) -> Result<(String, Vec<u8>), Error> {
        let path = join(self.folder, TEMPLATE);
        if self.drive.is_stored(&path)? {
            return self.drive.read(&path).map(|bytes| (path, bytes));
        }
        self.summary.lines.push(format!("There is no {path}, so the built-in one is used."));
        Ok((TEMPLATE.into(), rom::read(&[TEMPLATE.into()]).unwrap_or_default().into()))
    }

    /// HOF never writes an empty HOF.DAT. If a bulletin exists, an empty one means that the winners were lost.
    fn check_blank_hall(&mut self, has_bulletin: bool) -> Result<(), Error> {
        let (path, backup) = (join(self.folder, HALL), join(&join(self.folder, BACKUP), HALL));
        if !has_bulletin {
            self.summary.warnings.push(format!("{path} is empty, so the hall starts afresh"));
            return Ok(());
        }
        let advice = match self.drive.is_stored(&backup) {
            Ok(true) => format!("{backup} is the hall before its last change: copy that back"),
            _ => "Restore it".into(),
        };
        Err(Error::new(format!(
            "{path}: the file is empty, and the bulletin would lose its winners.\n{advice}, or delete it to start afresh."
        )))
    }

    /// The bulletin comes first, since it can always be made again from the hall.
    fn changes(&mut self, winner: Option<Winner>) -> Result<Vec<Change>, Error> {
        let old_hall = self.read(HALL)?;
        let mut hall = Hall::parse(&join(self.folder, HALL), old_hall.as_deref().unwrap_or_default())?;
        let (path, bytes) = self.template()?;
        let template = Template::parse(&path, &bytes)?;
        let old_bulletin = self.read(BULLETIN)?;
        if old_hall.as_deref().is_some_and(Hall::is_blank) {
            self.check_blank_hall(old_bulletin.is_some())?;
        }
        if hall.0.is_empty() && winner.is_none() && old_bulletin.is_some() {
            self.summary.warnings.push("the hall has no winners, so the bulletin names nobody".into());
        }
        let hall_change = winner.map(|winner| {
            self.summary.lines.push(format!("{} enters the Hall of Fame.", winner.name));
            hall.enter(winner);
            Change { name: HALL.into(), old: old_hall, new: hall.to_bytes() }
        });
        let row = |(place, winner): (usize, &Winner)| {
            format!("  {place}. {:17}  {}", winner.name, winner.date_text())
        };
        self.summary.lines.extend((1..).zip(&hall.0).map(row));
        let bulletin = Change { name: BULLETIN.into(), old: old_bulletin, new: template.fill(&hall) };
        Ok([bulletin].into_iter().chain(hall_change).collect())
    }
}

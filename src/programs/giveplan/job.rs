//! One run of GivePlan. Everything is read, checked and computed before anything is written.

use super::game::{Game, GameFolder, MODIFIED_FILES};
use super::log::{Log, is_null_device};
use super::{Options, messages, rules};
use crate::Error;
use crate::bios::DateTime;
use crate::programs::batch_job::{STILL_PENDING, Summary};
use crate::vfs::journal::{Fingerprint, Journal, Recovery};
use crate::vfs::{Drives, Kind, join};

pub fn run(drive: &mut Drives, options: &Options, now: DateTime) -> Result<Summary, Error> {
    let path = options.folder.as_deref().unwrap_or_default();
    let _lock = drive.lock(path)?;
    let log = Log::open(drive, options.log.as_deref().unwrap_or_default())?;
    let root = options.root.as_deref().unwrap_or_default();
    check_folder(drive, root)?;
    let journal = journal(drive, path, options.backup.as_deref())?;
    let mut summary = Summary::default();
    let recovery = if options.dry_run { None } else { journal.recover(drive)? };
    if options.dry_run && journal.is_pending(drive)? {
        summary.warnings.push(STILL_PENDING.into());
    }

    // Recovery may have added or removed files.
    let folder = GameFolder::open(drive, path)?;
    let mut game = Game::load(drive, &folder, root)?;
    let actions = rules::apply(&mut game);
    for gift in &actions.gifts {
        for message in messages::for_players(gift, &game.names) {
            game.send(&message)?;
        }
    }
    let turn = game.turn.map_or(String::new(), |turn| format!(", turn {turn}"));
    let heading = format!("GivePlan 2.4: game {}{turn}", if path.is_empty() { "." } else { path });
    summary.lines.extend([heading.clone(), format!("Run at {now}")]);
    match &recovery {
        Some(overtaken @ Recovery::Overtaken { .. }) => summary.warnings.push(overtaken.to_string()),
        other => summary.lines.extend(other.iter().map(Recovery::to_string)),
    }
    summary.lines.extend(messages::report(&actions, &game.names));
    summary.warnings.append(&mut game.warnings);
    if options.dry_run {
        summary.lines.push("Dry run: nothing was written.".into());
        return Ok(summary);
    }

    let changes = game.into_changes();
    let has_changes = !changes.is_empty() || recovery.is_some();
    let log = log.filter(|log| has_changes || !log.ends_with_entry(&heading));
    // The log goes first, so that every transfer is logged even if the run is killed.
    let warnings = summary.warnings.iter().map(|warning| format!("Warning: {warning}"));
    let entry: Vec<String> = summary.lines.iter().cloned().chain(warnings).collect();
    if let Some(log) = &log {
        log.append(drive, &entry)?;
    }
    let committed = journal.commit(drive, changes, Fingerprint::of(None));
    if let Some(log) = log.filter(|_| committed.is_err() && journal.is_pending(drive) == Ok(false)) {
        log.restore(drive).ok();
    }
    summary.warnings.extend(committed?);
    Ok(summary)
}

/// An empty path is the current folder.
fn check_folder(drive: &mut Drives, path: &str) -> Result<(), Error> {
    if path.is_empty() || drive.kind(path)? == Some(Kind::Folder) {
        return Ok(());
    }
    Err(Error::new(format!("{path}: no such folder")))
}

/// The backup is always a folder of its own, since files in it that have a game's names are replaced.
fn journal(drive: &mut Drives, path: &str, backup_place: Option<&str>) -> Result<Journal, Error> {
    let folder = GameFolder::open(drive, path)?;
    let backup = folder.file_name("giveplan.bak");
    let journal = Journal::new(&folder.path, &folder.file_name("giveplan.tmp"), &backup, MODIFIED_FILES);
    Ok(match backup_place {
        None => journal,
        Some(place) if is_null_device(place) => journal.backing_up_to(None),
        Some(place) => {
            check_folder(drive, place)?;
            journal.backing_up_to(Some(join(&drive.for_joining(place), &backup)))
        }
    })
}

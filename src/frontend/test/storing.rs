//! What a run of tests writes beside its scripts, once all have ended.

use super::verdict::Verdict;
use crate::Error;
use crate::os::native::Native;
use crate::os::streams::print_line;
use crate::script::snapshot::{ACTUAL, DIFF, Snapshot, TEXT};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A shot, by the index of its verdict and its index there.
pub type Place = (usize, usize);

pub fn shot_at(verdicts: &[Verdict], (verdict, shot): Place) -> &Snapshot {
    &verdicts[verdict].evidence.shots[shot]
}

/// A snapshot that is missing or differs.
pub struct Pending {
    /// The first shot that differs, which is the one to store.
    pub first: Place,
    /// All shots of that name.
    uses: Vec<Place>,
}

/// Those of the scripts that otherwise pass, in the order in which they were taken.
pub fn pending(verdicts: &[Verdict]) -> Vec<Pending> {
    let mut by_file: BTreeMap<PathBuf, Vec<Place>> = BTreeMap::new();
    for (index, verdict) in verdicts.iter().enumerate().filter(|(_, verdict)| verdict.error.is_none()) {
        for (number, shot) in verdict.evidence.shots.iter().enumerate() {
            by_file.entry(shot.request.path(TEXT)).or_default().push((index, number));
        }
    }
    let pending = by_file.into_values().filter_map(|uses| {
        let first = *uses.iter().find(|&&place| shot_at(verdicts, place).change.is_some())?;
        Some(Pending { first, uses })
    });
    let mut pending: Vec<Pending> = pending.collect();
    pending.sort_by_key(|pending| pending.first);
    pending
}

/// Fails a script whose new screen would fail another, so that two screens cannot take turns in one file.
pub fn refuse_clashes(verdicts: &mut [Verdict]) {
    for Pending { first, uses } in pending(verdicts) {
        let shot = shot_at(verdicts, first);
        let Some(change) = &shot.change else { continue };
        let clashes = |&&place: &&Place| place != first && !shot_at(verdicts, place).agrees_with(change);
        let Some(&other) = uses.iter().find(clashes) else { continue };
        let error = Error::new(format!(
            "{} and {} show different screens under the same name, {}",
            shot.request.location,
            shot_at(verdicts, other).request.location,
            shot.request.name
        ));
        for place in uses {
            if shot_at(verdicts, place).change.is_some() {
                verdicts[place.0].error.get_or_insert(error.clone());
            }
        }
    }
    for verdict in verdicts {
        if let Some(error) = verdict.error.as_ref().filter(|_| verdict.changed_shots().next().is_some()) {
            verdict.error =
                Some(Error::new(format!("{error}\nno snapshot is stored from a script that fails")));
        }
    }
}

/// Stores the screen and names the files. Its shots then pass.
pub fn store(verdicts: &mut [Verdict], pending: &Pending) -> Result<(), Error> {
    for file in shot_at(verdicts, pending.first).store(&Native)? {
        print_line(&format!("wrote {}", file.display()));
    }
    for &(verdict, shot) in &pending.uses {
        verdicts[verdict].evidence.shots[shot].change = None;
    }
    Ok(())
}

pub fn store_all(verdicts: &mut [Verdict]) -> Result<(), Error> {
    for pending in pending(verdicts) {
        store(verdicts, &pending)?;
    }
    Ok(())
}

/// Writes `NAME.actual.png` and `NAME.diff.png` for each mismatch.
pub fn write_diff_pictures(verdicts: &[Verdict]) -> Result<(), Error> {
    for shot in verdicts.iter().flat_map(Verdict::changed_shots) {
        shot.write_diff_pictures(&Native)?;
    }
    Ok(())
}

/// Removes them for each snapshot that now passes wherever it is used.
pub fn discard_pictures(verdicts: &[Verdict]) {
    let failing: BTreeSet<PathBuf> =
        verdicts.iter().flat_map(Verdict::changed_shots).map(|shot| shot.request.path(TEXT)).collect();
    let shots = verdicts.iter().flat_map(|verdict| &verdict.evidence.shots);
    for shot in shots.filter(|shot| !failing.contains(&shot.request.path(TEXT))) {
        for file in [ACTUAL, DIFF].map(|ending| shot.request.path(ending)) {
            if std::fs::remove_file(&file).is_ok() {
                print_line(&format!("removed {}", file.display()));
            }
        }
    }
}

//! Stores snapshots and failure pictures beside the scripts, after all tests have ended.

use super::result::TestResult;
use crate::Error;
use crate::os::native::Native;
use crate::os::streams::print_line;
use crate::script::snapshot::{ACTUAL, DIFF, Snapshot, TEXT};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The index of a test result, and the index of a shot in it.
pub type ShotIndex = (usize, usize);

pub fn shot_at(results: &[TestResult], (result, shot): ShotIndex) -> &Snapshot {
    &results[result].artifacts.shots[shot]
}

/// A snapshot that is missing or differs.
pub struct Pending {
    /// The first shot that differs, which is the one to store.
    pub first: ShotIndex,
    /// All shots of that name.
    uses: Vec<ShotIndex>,
}

/// The pending snapshots of the scripts that otherwise pass, in the order in which they were taken.
pub fn pending(results: &[TestResult]) -> Vec<Pending> {
    let mut by_file: BTreeMap<PathBuf, Vec<ShotIndex>> = BTreeMap::new();
    for (index, result) in results.iter().enumerate().filter(|(_, result)| result.error.is_none()) {
        for (number, shot) in result.artifacts.shots.iter().enumerate() {
            by_file.entry(shot.request.path(TEXT)).or_default().push((index, number));
        }
    }
    let pending = by_file.into_values().filter_map(|uses| {
        let first = *uses.iter().find(|&&index| shot_at(results, index).change.is_some())?;
        Some(Pending { first, uses })
    });
    let mut pending: Vec<Pending> = pending.collect();
    pending.sort_by_key(|pending| pending.first);
    pending
}

/// Fails the scripts that take different screens under one name, since no stored snapshot could satisfy both.
pub fn fail_conflicts(results: &mut [TestResult]) {
    for Pending { first, uses } in pending(results) {
        let shot = shot_at(results, first);
        let Some(change) = &shot.change else { continue };
        let conflicts = |&&index: &&ShotIndex| index != first && !shot_at(results, index).agrees_with(change);
        let Some(&other) = uses.iter().find(conflicts) else { continue };
        let error = Error::new(format!(
            "{} and {} show different screens under the same name, {}",
            shot.request.location,
            shot_at(results, other).request.location,
            shot.request.name
        ));
        for index in uses {
            if shot_at(results, index).change.is_some() {
                results[index.0].error.get_or_insert(error.clone());
            }
        }
    }
    for result in results {
        if let Some(error) = result.error.as_ref().filter(|_| result.changed_shots().next().is_some()) {
            result.error =
                Some(Error::new(format!("{error}\nno snapshot is stored from a script that fails")));
        }
    }
}

/// Stores the snapshot and prints the names of its files. Its shots then pass.
pub fn store(results: &mut [TestResult], pending: &Pending) -> Result<(), Error> {
    for file in shot_at(results, pending.first).store(&Native)? {
        print_line(&format!("wrote {}", file.display()));
    }
    for &(result, shot) in &pending.uses {
        results[result].artifacts.shots[shot].change = None;
    }
    Ok(())
}

/// Writes `NAME.actual.png` and `NAME.diff.png` for each mismatch.
pub fn write_diff_pictures(results: &[TestResult]) -> Result<(), Error> {
    for shot in results.iter().flat_map(TestResult::changed_shots) {
        shot.write_diff_pictures(&Native)?;
    }
    Ok(())
}

/// Removes those pictures for each snapshot that now passes wherever it is used.
pub fn discard_pictures(results: &[TestResult]) {
    let failing: BTreeSet<PathBuf> =
        results.iter().flat_map(TestResult::changed_shots).map(|shot| shot.request.path(TEXT)).collect();
    let shots = results.iter().flat_map(|result| &result.artifacts.shots);
    for shot in shots.filter(|shot| !failing.contains(&shot.request.path(TEXT))) {
        for file in [ACTUAL, DIFF].map(|ending| shot.request.path(ending)) {
            if std::fs::remove_file(&file).is_ok() {
                print_line(&format!("removed {}", file.display()));
            }
        }
    }
}

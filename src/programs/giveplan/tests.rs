//! Whole runs of GivePlan on the sample game, on a disk that can be made to fail.
//!
//! Offsets are written out here, so that they check those in the code.

use super::sample;
use crate::machine::Config;
use crate::mutator::mutated;
use crate::pc::Random;
use crate::programs::batch_job::testing::{Disk, Fault, Files, press_random_keys};

const GIVEPLAN: &str = "giveplan game";
/// Amber, which the Feds give to the Lizards, is planet 47.
const PLANET: usize = 2 + 85 * 46;
const BASE: usize = 2 + 156 * 46;
const QUEUE: usize = 38 + 4;

fn game() -> Disk {
    let mut disk = Disk::default();
    for (name, bytes) in &sample::files() {
        disk.put(&format!("game/{name}"), bytes);
    }
    disk
}

fn edited(mut disk: Disk, name: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Disk {
    let mut bytes = disk.files("game").remove(name).unwrap_or_default();
    edit(&mut bytes);
    disk.put(&format!("game/{name}"), &bytes);
    disk
}

fn patched(disk: Disk, name: &str, at: usize, patch: &[u8]) -> Disk {
    edited(disk, name, |bytes| bytes[at..][..patch.len()].copy_from_slice(patch))
}

fn after_run(mut disk: Disk) -> Files {
    disk.succeed(GIVEPLAN);
    disk.files("game")
}

/// Each message's receiver, and its text on one line.
fn mail(files: &Files) -> Vec<(u8, String)> {
    let entries = files["messpnt.ext"][2..].chunks(8);
    let message = |entry: &[u8]| {
        let [start, length] = [2, 6].map(|at| usize::from(entry[at]) + 256 * usize::from(entry[at + 1]));
        let text: String =
            files["mess.ext"][start - 1..][..length].iter().map(|byte| char::from(byte - 13)).collect();
        assert!(length <= 600 && text.split('\r').count() <= 18);
        assert!(text.split('\r').all(|line| line.len() <= 40));
        (entry[0], text.replace('\r', " "))
    };
    entries.map(message).collect()
}

#[test]
fn only_the_bytes_that_the_rules_name_change() {
    let mut expected = game();
    for (name, at, patch) in [
        ("pdata.hst", PLANET, &b"\x02\0\0\0AAA"[..]),
        ("pdata.hst", 2 + 85 * 129 + 4, b"AAA"),
        ("bdata.hst", BASE + 2, &[2]),
        ("bdata.hst", BASE + 34, &[0]),
        ("bdata.hst", BASE + 142, &[0]),
        ("xyplan.hst", 6 * 46 + 4, &[2]),
        ("ship.hst", 2 + 107 * 76 + 4, b"AAA"),
        ("auxdata.hst", QUEUE + 26, &[205]),
        ("auxdata.hst", QUEUE + 52, &[0]),
    ] {
        expected = patched(expected, name, at, patch);
    }
    let mut files = after_run(game());
    assert_eq!(mail(&files).iter().map(|(race, _)| *race).collect::<Vec<_>>(), [1, 2, 1]);
    files.retain(|name, _| !name.starts_with("mess"));
    assert!(files == expected.files("game"));
}

#[test]
fn a_refusal_resets_the_code_and_tells_the_owner_why() {
    for (at, patch, reason) in [
        (69, &[0, 0][..], "unhappy (happiness 0)"),
        (29, &[0, 0], "no colonist clans"),
        (4, b"GP1", "to itself"),
        (4, b"GPB", "not playing"),
    ] {
        let start = patched(game(), "pdata.hst", PLANET + at, patch);
        let (old, new) = (start.files("game"), after_run(start));
        assert_eq!(new["pdata.hst"][PLANET..][..7], *b"\x01\0\0\0AAA");
        assert!(["bdata.hst", "xyplan.hst", "auxdata.hst"].iter().all(|&name| old[name] == new[name]));
        let mail = mail(&new);
        assert!(mail.len() == 2 && mail[0].0 == 1 && mail[0].1.contains(reason), "{mail:?}");
    }
}

#[test]
fn a_planet_of_nobody_or_of_aliens_only_has_its_code_reset() {
    for owner in [0, 12] {
        let files = after_run(patched(game(), "pdata.hst", PLANET, &[owner]));
        assert_eq!(files["pdata.hst"][PLANET..][..7], [owner, 0, 0, 0, b'A', b'A', b'A']);
        assert_eq!(mail(&files).len(), 1);
    }
}

#[test]
fn a_gift_makes_no_base_and_revives_no_old_order() {
    let start = patched(patched(game(), "bdata.hst", BASE + 2, &[0]), "auxdata.hst", QUEUE + 4 * 26, &[47]);
    let (old, new) = (start.files("game"), after_run(start));
    assert!(old["bdata.hst"] == new["bdata.hst"]);
    assert_eq!([0, 1, 2, 3, 4].map(|entry| new["auxdata.hst"][QUEUE + 26 * entry]), [12, 205, 0, 0, 47]);
}

#[test]
fn ships_are_counted_by_the_size_and_free_slots_left_alone() {
    for count in [500, 750, 999] {
        let last = 2 + 107 * (count - 1);
        let start = edited(game(), "ship.hst", |bytes| bytes.resize(last + 107, 0));
        let start = patched(patched(start, "ship.hst", last + 2, b"\x05\0GPB"), "ship.hst", 2 + 4, b"GP1");
        let ships = &after_run(start)["ship.hst"];
        assert_eq!((&ships[last + 4..][..3], &ships[6..9]), (&b"AAA"[..], &b"GP1"[..]));
    }
}

#[test]
fn names_cannot_garble_a_message() {
    let start = patched(game(), "planet.nm", 20 * 46, b"A\rB\x1b\xff\xf8 twenty letters");
    assert!(mail(&after_run(start))[0].1.contains("Planet: A?B? ? twenty letter (#47)"));
}

#[test]
fn new_files_take_the_case_of_the_planet_file_and_lower_case_wins() {
    let mut disk = Disk::default();
    for (name, bytes) in sample::files() {
        disk.put(&format!("GAME/{}", name.to_uppercase()), &bytes);
    }
    let upper = after_run(disk);
    let lower = after_run(edited(game(), "PDATA.HST", |bytes| bytes.push(0)));
    assert_eq!(lower["PDATA.HST"], [0]);
    assert_eq!(upper.len(), 10);
    for (name, bytes) in upper {
        assert!(name == name.to_uppercase() && lower[&name.to_lowercase()] == bytes, "{name}");
    }
}

#[test]
fn a_dry_run_and_a_second_run_change_nothing() {
    let mut disk = game();
    assert!(disk.succeed("giveplan --dry-run game").contains("Planets given:           1"));
    assert!(disk == game());
    disk.succeed(GIVEPLAN);
    let first = disk.clone();
    assert!(disk.succeed(GIVEPLAN).contains("Planets given:           0"));
    assert!(disk == first);
}

#[test]
fn the_backup_holds_the_last_change_only_and_the_log_every_turn() {
    let mut disk = game();
    disk.succeed(GIVEPLAN);
    let (old, backup) = (game().files("game"), disk.files("game/giveplan.bak"));
    assert!(backup.len() == 5 && backup.iter().all(|(name, bytes)| old[name] == *bytes));
    let mut disk = patched(patched(disk, "ship.hst", 4, b"\x01\0GP9"), "nextturn.hst", 18, &[43]);
    disk.succeed(GIVEPLAN);
    assert_eq!(Vec::from_iter(disk.files("game/giveplan.bak").into_keys()), ["ship.hst"]);
    let log = String::from_utf8(disk.files("")["GIVEPLAN.LOG"].clone()).unwrap();
    let in_order = ["turn 42", "Amber", "turn 43", "Ship     1 code reset"];
    assert!(in_order.map(|text| log.find(text).unwrap()).is_sorted());
}

#[test]
fn the_log_goes_where_it_is_told_but_never_into_the_game() {
    let written = |place: &str| game().run_on_copy(&format!("giveplan game --log {place}"), Fault::None).1;
    assert!(written("game").files("game").contains_key("GIVEPLAN.LOG"));
    assert_eq!(Vec::from_iter(written("turn.txt").files("").into_keys()), ["turn.txt"]);
    assert!(written("nul").files("").is_empty());
    assert!(game().fail("giveplan game --log game/planet.nm").contains("not a log"));
    assert!(game().fail("giveplan game --log logs/x").contains("logs/: no such folder"));
}

#[test]
fn a_short_or_missing_file_is_named_and_nothing_is_written() {
    let with_mail = edited(edited(game(), "mess.tmp", |bytes| bytes.push(26)), "messpnt.tmp", |bytes| {
        bytes.extend([1, 0, 1, 0, 1, 0, 0, 0, 1, 0]);
    });
    let required = ["pdata.hst", "bdata.hst", "ship.hst", "gen.hst", "mess.tmp"];
    for name in required.into_iter().chain(["auxdata.hst", "messpnt.tmp", "planet.nm"]) {
        let mut disk = edited(with_mail.clone(), name, |bytes| bytes.truncate(bytes.len() - 1));
        assert!(disk.fail(GIVEPLAN).contains(name), "{name}");
        disk.remove(&format!("game/{name}"));
        if required.contains(&name) {
            assert!(disk.fail(GIVEPLAN).to_lowercase().contains(&format!("{name}: no such file")));
        } else {
            assert_eq!(after_run(disk)["pdata.hst"][PLANET], 2);
        }
    }
}

#[test]
fn optional_files_of_unknown_layout_are_left_alone_with_a_warning() {
    let mut disk =
        edited(patched(game(), "auxdata.hst", 0, &[2]), "xyplan.hst", |bytes| bytes.truncate(2_000));
    let old = disk.files("game");
    assert_eq!(disk.succeed(GIVEPLAN).matches("so it is left alone").count(), 2);
    assert!(["auxdata.hst", "xyplan.hst"].iter().all(|&name| old[name] == disk.files("game")[name]));
}

/// After a fault each file is old or new; unless the run was killed, all are old or all are new.
fn check_whole(start: &Disk, fault: Fault, old: &Files, new: &Files) {
    let (run, mut disk) = start.run_on_copy(GIVEPLAN, fault);
    let files = disk.files("game");
    assert!(new.keys().all(|name| [old.get(name), new.get(name)].contains(&files.get(name))), "{fault:?}");
    assert!(run.status != 0 || files == *new, "{fault:?}");
    if run.status != 0 && start.files("game/giveplan.tmp").is_empty() && !matches!(fault, Fault::Kill(_)) {
        assert!(files == start.files("game"), "{fault:?}");
    }
    disk.succeed(GIVEPLAN);
    assert!(disk.files("game") == *new && disk.files("game/giveplan.tmp").is_empty(), "{fault:?}");
    let backup = disk.files("game/giveplan.bak");
    assert!(backup.len() == 5 && backup.iter().all(|(name, bytes)| old[name] == *bytes), "{fault:?}");
    assert!(String::from_utf8_lossy(&disk.files("")["GIVEPLAN.LOG"]).contains("Amber"), "{fault:?}");
}

#[test]
fn a_failure_at_every_operation_leaves_the_game_whole() {
    let (start, old, new) = (game(), game().files("game"), after_run(game()));
    let faults = start.run_on_copy(GIVEPLAN, Fault::None).0.every_fault();
    // An odd step takes both kinds of fault, which alternate.
    for fault in faults.into_iter().step_by(if cfg!(unoptimised) { 5 } else { 1 }) {
        check_whole(&start, fault, &old, &new);
    }
}

fn killed_games() -> Vec<Disk> {
    let kills = game().run_on_copy(GIVEPLAN, Fault::None).0.every_kill();
    kills.into_iter().map(|kill| game().run_on_copy(GIVEPLAN, kill).1).collect()
}

fn check_recoveries(stride: usize) {
    let (old, new) = (game().files("game"), after_run(game()));
    for (offset, killed) in killed_games().iter().enumerate() {
        let faults = killed.run_on_copy(GIVEPLAN, Fault::None).0.every_fault();
        for fault in faults.into_iter().skip(offset % stride).step_by(stride) {
            check_whole(killed, fault, &old, &new);
        }
    }
}

#[test]
fn failures_during_recovery_leave_the_game_whole() {
    check_recoveries(if cfg!(unoptimised) { 307 } else { 101 });
}

#[test]
#[ignore = "slow: every kill, followed by every fault"]
fn a_failure_at_every_operation_of_every_recovery_leaves_the_game_whole() {
    check_recoveries(1);
}

#[test]
fn recovery_never_writes_over_what_the_host_has_changed() {
    let mut outcomes = String::new();
    for killed in killed_games() {
        // The last byte of each of these is one that no rule names.
        for name in ["pdata.hst", "bdata.hst", "ship.hst", "xyplan.hst", "auxdata.hst"] {
            let touch = |disk| edited(disk, name, |bytes| *bytes.last_mut().unwrap() = 7);
            let mut disk = touch(killed.clone());
            let output = disk.succeed(GIVEPLAN);
            let (mut files, mut expected) = (disk.files("game"), after_run(touch(game())));
            // Where half of the work had to stay, its messages are sent again.
            if output.contains("half done") {
                files.retain(|name, _| !name.starts_with("mess"));
                expected.retain(|name, _| !name.starts_with("mess"));
            }
            assert!(files == expected, "{name}: {output}");
            outcomes += &output;
        }
    }
    assert!(["been completed", "been undone", "half done"].iter().all(|outcome| outcomes.contains(outcome)));
}

#[test]
fn a_whole_new_turn_after_a_kill_is_left_as_the_host_wrote_it() {
    let next_turn =
        patched(patched(game(), "pdata.hst", PLANET + 4, b"new"), "pdata.hst", 2 + 85 * 129 + 4, b"new");
    let mut next_turn = patched(next_turn, "ship.hst", 2 + 107 * 76 + 4, b"new").files("game");
    next_turn.extend([("mess.ext".into(), Vec::new()), ("messpnt.ext".into(), vec![0, 0])]);
    for mut disk in killed_games() {
        for (name, bytes) in &next_turn {
            disk.put(&format!("game/{name}"), bytes);
        }
        assert!(after_run(disk) == next_turn);
    }
}

#[test]
fn damaged_files_are_refused_or_keep_their_size() {
    let mut random = Random::new(800);
    let mut played = game();
    played.succeed(GIVEPLAN);
    let played = patched(played, "pdata.hst", PLANET + 4, b"GP3");
    let names = Vec::from_iter(played.files("game").into_keys());
    for _ in 0..300 {
        let name = random.pick(&names).unwrap().clone();
        let start = edited(played.clone(), &name, |bytes| *bytes = mutated(&mut random, bytes));
        let (run, disk) = start.run_on_copy(GIVEPLAN, Fault::None);
        let keeps_size = start.files("game")[&name].len() == disk.files("game")[&name].len();
        assert!(
            if run.status == 0 { keeps_size || name.starts_with("mess") } else { disk == start },
            "{name}"
        );
    }
}

#[test]
fn the_tour_takes_any_keys() {
    press_random_keys(&Config::default(), &["giveplan", "--demo"], 100);
}

#[test]
fn names_come_from_the_root_folder_and_missing_ones_give_a_warning() {
    let mut disk = game();
    disk.put("host/PLANET.NM", &disk.files("game")["planet.nm"]);
    disk.remove("game/planet.nm");
    let nameless = disk.clone().succeed(GIVEPLAN);
    assert!(nameless.contains("Warning: PLANET.NM is neither") && !nameless.contains("Amber"), "{nameless}");
    assert!(disk.fail("giveplan game hots").contains("hots: no such folder"));
    let named = disk.succeed("giveplan game host");
    assert!(named.contains("Amber") && !named.contains("Warning"), "{named}");
    assert!(mail(&disk.files("game"))[0].1.contains("Amber"));
}

#[test]
fn the_backup_goes_where_the_host_says() {
    let mut start = game();
    start.put("safe/pdata.hst", b"the host's own copy");
    assert!(start.fail("giveplan game --backup sfae").contains("sfae: no such folder"));
    for (place, is_kept) in [("safe", true), ("NUL", false)] {
        let mut disk = start.clone();
        disk.succeed(&format!("giveplan game --backup {place}"));
        assert!(disk.files("game") == after_run(game()) && disk.files("safe") == start.files("safe"));
        assert!(disk.files("game/giveplan.bak").is_empty());
        let kept = disk.files("safe/giveplan.bak").remove("pdata.hst");
        assert!(kept == is_kept.then(|| game().files("game")["pdata.hst"].clone()));
    }
}

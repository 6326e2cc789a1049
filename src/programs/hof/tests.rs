//! Whole runs of HOF, on a disk that can be made to fail.

use crate::machine::Config;
use crate::mutator::{mutated, rounds};
use crate::pc::Random;
use crate::programs::batch_job::testing::{Disk, Fault, press_random_keys};

const HOF: &str = "hof war";
/// The clock of a test says 30 March 1987.
const NEW_HALL: &str = "HOF 1\r\n1987-03-30 Rook\r\n1986-01-02 Pawn\r\n";

fn first_time() -> Disk {
    let template: String =
        "1A2B3C4D5E6F".chars().map(|mark| format!("{}|", mark.to_string().repeat(17))).collect();
    Disk::with(&[("war/winners.top", "3\r\nPawn\r\n80\r\nRook\r\n"), ("war/Hof.Ans", &template)])
}

fn with_history() -> Disk {
    let mut disk = first_time();
    disk.put("war/HOF.DAT", b"HOF 1\r\n1986-01-02 Pawn\r\n");
    disk.put("war/BULLETIN.ANS", b"old news");
    disk
}

#[test]
fn the_winner_goes_on_top_and_the_old_files_are_kept() {
    let (before, mut disk) = (with_history().files("war"), with_history());
    disk.succeed(HOF);
    let after = disk.files("war");
    assert_eq!(after["HOF.DAT"], NEW_HALL.as_bytes());
    assert!(
        after["BULLETIN.ANS"]
            .starts_with(b"Rook             |March 30, 1987   |Pawn             |January 2, 1986  |  ")
    );
    assert_eq!(after["winners.top"], before["winners.top"]);
    let backup = disk.files("war/HOFBACK");
    assert!(backup.len() == 2 && backup.iter().all(|(name, bytes)| before[name] == *bytes));
}

#[test]
fn dry_run_and_preview_write_nothing_and_rebuild_only_the_bulletin() {
    let mut disk = with_history();
    assert!(disk.succeed("hof war --dry-run").contains("1. Rook"));
    assert!(disk.succeed("hof --preview war").starts_with("Rook             |March 30, 1987"));
    assert!(disk == with_history());
    disk.succeed("hof war --rebuild");
    assert_eq!(disk.files("war")["HOF.DAT"], with_history().files("war")["HOF.DAT"]);
    assert!(disk.files("war")["BULLETIN.ANS"].starts_with(b"Pawn   "));
}

/// The disk without the copy of the rankings that a failed run makes, if it could.
fn without_backup(mut disk: Disk) -> Disk {
    if let Some(copy) = disk.files("war").get("WINNERS.001") {
        assert_eq!(*copy, disk.files("war")["winners.top"]);
        disk.remove("war/WINNERS.001");
    }
    disk
}

#[test]
fn each_refused_ranking_is_kept_once() {
    let mut disk = with_history();
    for (rankings, copy) in [("Rook", "WINNERS.001"), ("Rook", "WINNERS.001"), ("Pawn", "WINNERS.002")] {
        disk.put("war/winners.top", rankings.as_bytes());
        disk.fail("hof war --dry-run");
        assert!(disk.run(HOF, Fault::None).output.contains(&format!("{copy}; --rankings {copy} enters")));
        assert_eq!(disk.files("war")[copy], rankings.as_bytes());
    }
}

#[test]
fn an_empty_hall_does_not_silently_blank_the_bulletin() {
    for empty in ["", "\r\n", "\u{FEFF}", "\x1a"] {
        let mut disk = with_history();
        disk.succeed(HOF);
        disk.put("war/HOF.DAT", empty.as_bytes());
        for command in ["hof war --rebuild", "hof war --winner Owl"] {
            let message = disk.fail(command);
            assert!(message.contains("HOF.DAT: the file is empty"), "{message}");
            assert!(message.contains("HOFBACK"), "{message}");
        }
        disk.remove("war/BULLETIN.ANS");
        assert!(disk.succeed(HOF).contains("is empty, so the hall starts afresh"));
        disk.remove("war/HOF.DAT");
        assert!(disk.succeed("hof war --rebuild").contains("Warning: the hall has no winners"));
    }
}

#[test]
fn a_bad_file_is_named_and_only_the_copy_is_written() {
    for (file, bytes, message) in [
        ("Hof.Ans", "11111", "HOF.ANS:1: the field 11111111111111111 is 5 long"),
        ("HOF.DAT", "\x04Pawn\0\0", "The winner to be entered was Rook."),
        ("winners.top", "Rook\n", "WINNERS.TOP:1: expected a score"),
        ("HOFBACK", "", "a file is in the way"),
        ("HOFWORK/JOURNAL", "b800 journal 2\n", "JOURNAL:1: not a journal"),
    ] {
        let mut disk = with_history();
        disk.put(&format!("war/{file}"), bytes.as_bytes());
        let (run, after) = disk.run_on_copy(HOF, Fault::None);
        assert!(run.status == 1 && run.output.contains(message), "{message}");
        assert!(after != disk && without_backup(after) == disk);
    }
    assert!(with_history().fail("hof").contains("WINNERS.TOP: no such file"));
    assert!(with_history().fail("hof peace").contains("peace: no such folder"));
}

/// As a sysop would, runs HOF again if it did not succeed.
fn finish(disk: &mut Disk, status: u8) {
    disk.succeed(if status == 0 { "hof war --rebuild" } else { HOF });
    assert!(disk.files("war/HOFWORK").is_empty());
}

#[test]
fn a_failure_at_every_operation_leaves_the_data_whole() {
    for start in [first_time(), with_history()] {
        let (clean, end) = start.run_on_copy(HOF, Fault::None);
        let (old, new) = (start.files("war"), end.files("war"));
        for fault in clean.every_fault() {
            let (run, disk) = start.run_on_copy(HOF, fault);
            let mut disk = without_backup(disk);
            let files = disk.files("war");
            match fault {
                _ if run.status == 0 => assert!(files == new, "{fault:?}"),
                Fault::Kill(_) => assert!(files.get("HOF.DAT") == old.get("HOF.DAT"), "{fault:?}"),
                _ => assert!(disk == start, "{fault:?}"),
            }
            finish(&mut disk, run.status);
            assert!(disk.files("war") == new, "{fault:?}");
        }
    }
}

#[test]
#[ignore = "slow: every kill, followed by every fault"]
fn a_failure_at_every_operation_of_a_recovery_enters_the_winner_once() {
    let (clean, end) = with_history().run_on_copy(HOF, Fault::None);
    for kill in clean.every_kill() {
        let (_, killed) = with_history().run_on_copy(HOF, kill);
        // Once the journal is gone the run is over, and another would be a new win.
        if killed.files("war") == end.files("war") && !killed.files("war/HOFWORK").contains_key("JOURNAL") {
            continue;
        }
        for fault in killed.run_on_copy(HOF, Fault::None).0.every_fault() {
            let (run, mut disk) = killed.run_on_copy(HOF, fault);
            finish(&mut disk, run.status);
            assert!(without_backup(disk).files("war") == end.files("war"), "{kill:?}, then {fault:?}");
        }
    }
}

#[test]
fn a_killed_run_is_completed_even_if_the_rankings_are_gone() {
    let kills = with_history().run_on_copy(HOF, Fault::None).0.every_kill();
    let mut killed = kills.into_iter().map(|kill| with_history().run_on_copy(HOF, kill).1);
    let mut disk = killed.find(|disk| disk.files("war/HOFWORK").contains_key("JOURNAL")).unwrap();
    disk.remove("war/winners.top");
    assert!(disk.succeed(HOF).contains("has been completed"));
    assert_eq!(disk.files("war")["HOF.DAT"], NEW_HALL.as_bytes());
}

#[test]
fn damaged_files_are_refused_or_give_a_clean_bulletin() {
    let mut random = Random::new(6);
    for _ in 0..rounds(1_000) {
        let mut start = with_history();
        let name = *random.pick(&["winners.top", "Hof.Ans", "HOF.DAT"]).unwrap();
        let bytes = mutated(&mut random, &start.files("war")[name]);
        start.put(&format!("war/{name}"), &bytes);
        let (run, mut disk) = start.run_on_copy(HOF, Fault::None);
        if run.status != 0 {
            assert!(without_backup(disk) == start);
            continue;
        }
        let files = disk.files("war");
        let controls = |name: &str| files[name].iter().map(u8::is_ascii_control).collect::<Vec<_>>();
        assert_eq!(controls("BULLETIN.ANS"), controls("Hof.Ans"));
        disk.succeed("hof war --rebuild");
        assert!(disk.files("war") == files);
    }
}

#[test]
fn the_tour_takes_any_keys() {
    press_random_keys(&Config::default(), &["hof", "--demo"], 60);
}

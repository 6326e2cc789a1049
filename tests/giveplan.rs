//! GivePlan as a host calls it, on real folders.

use crate::common::{b800, headless, run};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tempfile::TempDir;

type Files = BTreeMap<String, Vec<u8>>;

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files(folder: &Path) -> Files {
    let paths =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read(path).unwrap())).collect()
}

/// Our own game, in which race 1 gives planet 47 to race 2.
fn sample() -> Files {
    files(&in_checkout("tests/docs/giveplan/game1"))
}

fn case(name: &str) -> Files {
    files(&in_checkout("../shared/cases/vga-planets").join(name))
}

/// A host's folder, with the game in `game1`.
fn host(game: &Files) -> TempDir {
    let host = tempfile::tempdir().unwrap();
    fs::create_dir(host.path().join("game1")).unwrap();
    for (name, bytes) in game {
        fs::write(host.path().join("game1").join(name), bytes).unwrap();
    }
    host
}

fn game_of(host: &TempDir) -> Files {
    files(&host.path().join("game1"))
}

/// Runs GivePlan twice, and returns the game, which the second run must leave alone.
fn played(game: &Files) -> Files {
    let host = host(game);
    let [first, second] = [(); 2].map(|()| {
        let ended = run(host.path(), &["exec", "giveplan", "game1"], "");
        assert_eq!((ended.status, ended.stderr.as_str()), (0, ""));
        game_of(&host)
    });
    assert!(first == second);
    first
}

fn word(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn patch(game: &mut Files, name: &str, at: usize, bytes: &[u8]) {
    game.get_mut(name).unwrap()[at..][..bytes.len()].copy_from_slice(bytes);
}

/// Removes the pair of message files from both games, and returns each new message's receiver and text.
fn new_messages(old: &mut Files, new: &mut Files, ending: &str) -> Vec<(usize, String)> {
    let pair = |files: &mut Files| ["messpnt", "mess"].map(|stem| files.remove(&format!("{stem}.{ending}")));
    let ([old_index, old_texts], [index, texts]) = (pair(old), pair(new).map(Option::unwrap));
    let (old_index, old_texts) = (old_index.unwrap_or(vec![0, 0]), old_texts.unwrap_or_default());
    assert!(index[2..].starts_with(&old_index[2..]) && texts.starts_with(&old_texts));
    assert_eq!(index.len(), 2 + 8 * word(&index, 0));
    let mut next = old_texts.len();
    let message = |entry: &[u8]| {
        assert_eq!((word(entry, 2), word(entry, 4)), (next + 1, 0));
        let text: String = texts[next..][..word(entry, 6)].iter().map(|byte| char::from(byte - 13)).collect();
        next += word(entry, 6);
        assert!(
            text.starts_with("(-a0800)<<< GivePlan >>>\r\r") && text.ends_with('\r') && !text.contains('\n')
        );
        assert!(
            text.len() <= 600
                && text.matches('\r').count() <= 17
                && text.split('\r').all(|line| line.len() <= 40)
        );
        (word(entry, 0), text)
    };
    let messages = index[old_index.len()..].chunks(8).map(message).collect();
    assert_eq!(next, texts.len());
    messages
}

/// The table of right results that comes with the cases, applied byte by byte.
fn check_staged(mut expected: Files, mut found: Files, queue_at: usize, mail: &str) {
    let given = [(92, 7), (105, 2), (111, 10), (140, 11)];
    for planet in [1, 92, 105, 111, 140, 251, 390, 402, 494] {
        patch(&mut expected, "pdata.hst", 2 + 85 * (planet - 1) + 4, b"AAA");
    }
    for (planet, race) in given {
        patch(&mut expected, "pdata.hst", 2 + 85 * (planet - 1), &[race, 0]);
        patch(&mut expected, "xyplan.hst", 6 * (planet - 1) + 4, &[race, 0]);
    }
    for (base, race) in &given[1..] {
        for (at, bytes) in [(2, &[*race, 0][..]), (34, &[0; 40]), (142, &[0; 14])] {
            patch(&mut expected, "bdata.hst", 2 + 156 * (base - 1) + at, bytes);
        }
    }
    for ship in [158, 219, 500, 501, 999] {
        patch(&mut expected, "ship.hst", 2 + 107 * (ship - 1) + 4, b"AAA");
    }
    let queue: Vec<Vec<u8>> = expected["auxdata.hst"][queue_at..].chunks(26).take(5).map(Vec::from).collect();
    assert_eq!(queue.iter().map(|entry| word(entry, 0)).collect::<Vec<_>>(), [472, 105, 390, 111, 433]);
    patch(&mut expected, "auxdata.hst", queue_at + 26, &[&queue[2][..], &queue[4], &[0; 52]].concat());

    let messages = new_messages(&mut expected, &mut found, mail);
    let told = [(1, 92), (7, 92), (5, 105), (2, 105), (2, 111), (10, 111), (1, 140), (11, 140)];
    let told = [&told[..], &[(6, 251), (10, 390), (11, 402), (1, 494)]].concat();
    assert_eq!(messages.len(), told.len());
    for ((receiver, text), (race, planet)) in messages.iter().zip(told) {
        assert!(*receiver == race && text.contains(&format!("(#{planet})")), "{text}");
        assert_eq!(text.contains("Reason: "), planet > 140, "{text}");
    }
    assert!(expected.keys().eq(found.keys()));
    for (name, bytes) in &expected {
        assert!(found[name] == *bytes, "{name}");
    }
}

/// After the header come blocks of 501, 338 and 2,000 bytes, then the queue; each has 4 bytes before it.
const VERSION_4_QUEUE: usize = 38 + 501 + 338 + 2_000 + 4 * 4;

#[test]
#[ignore = "needs ../shared"]
fn the_staged_game_gives_the_reference_results() {
    let staged = case("phost4-staged");
    check_staged(staged.clone(), played(&staged), VERSION_4_QUEUE, "tmp");
}

#[test]
#[ignore = "needs ../shared"]
fn so_does_it_with_a_version_3_queue_and_names_in_upper_case_outside_a_host_run() {
    let mut staged = case("phost4-staged");
    staged.retain(|name, _| !name.ends_with(".tmp"));
    staged.insert("auxdata.hst".into(), case("").remove("auxdata-v3.hst").unwrap());
    let upper: Files = staged.iter().map(|(name, bytes)| (name.to_uppercase(), bytes.clone())).collect();
    let found = played(&upper);
    assert!(found.keys().eq(upper.keys()));
    check_staged(
        staged,
        found.into_iter().map(|(name, bytes)| (name.to_lowercase(), bytes)).collect(),
        1_879,
        "ext",
    );
}

#[test]
#[ignore = "needs ../shared"]
fn games_with_no_codes_stay_as_they_are() {
    for game in ["phost4-real", "new-game"].map(case) {
        assert!(played(&game) == game);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn in_the_new_game_four_races_cannot_be_given_a_planet() {
    for (race, mark) in (1..).zip(*b"123456789AB") {
        let mut game = case("new-game");
        let planets = &game["pdata.hst"];
        let home =
            (2..planets.len()).step_by(85).find(|&at| ![0, race].contains(&word(planets, at))).unwrap();
        let giver = word(planets, home);
        patch(&mut game, "pdata.hst", home + 4, &[b'G', b'P', mark]);
        let mut found = played(&game);
        let told: Vec<usize> =
            new_messages(&mut game, &mut found, "ext").iter().map(|(race, _)| *race).collect();
        let expected =
            if [4, 7, 9, 11].contains(&race) { (giver, vec![giver]) } else { (race, vec![giver, race]) };
        assert_eq!((word(&found["pdata.hst"], home), told), expected);
    }
}

fn check_sample_was_played_once(host: &TempDir) {
    let mut found = game_of(host);
    assert_eq!(found["pdata.hst"][2 + 85 * 46..][..7], *b"\x02\0\x2f\0AAA");
    assert_eq!(new_messages(&mut sample(), &mut found, "ext").len(), 2);
}

#[test]
fn runs_at_once_do_not_interleave() {
    let host = host(&sample());
    let start =
        || b800(host.path()).args(["exec", "giveplan", "game1"]).stdout(Stdio::null()).spawn().unwrap();
    for mut child in [(); 8].map(|()| start()) {
        assert!(child.wait().unwrap().success());
    }
    check_sample_was_played_once(&host);
}

#[cfg(unix)]
#[test]
fn a_link_named_giveplan_takes_a_host_path_and_logs_in_the_current_folder() {
    let (host, elsewhere) = (host(&sample()), tempfile::tempdir().unwrap());
    let link = elsewhere.path().join("giveplan");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_b800"), &link).unwrap();
    let call = |game| {
        std::process::Command::new(&link)
            .arg(host.path().join(game))
            .current_dir(&elsewhere)
            .output()
            .unwrap()
    };
    let (failed, succeeded) = (call("game2"), call("game1"));
    assert!(
        failed.status.code() == Some(1)
            && failed.stdout.is_empty()
            && failed.stderr.ends_with(b"game2: no such folder\n")
    );
    assert!(succeeded.status.success());
    check_sample_was_played_once(&host);
    assert_eq!(
        fs::read(elsewhere.path().join("GIVEPLAN.LOG")).unwrap().trim_ascii(),
        [succeeded.stdout, succeeded.stderr].concat().trim_ascii()
    );
}

#[test]
fn auxhost1_bat_runs_as_written() {
    let host = host(&sample());
    fs::write(host.path().join("game1/AUXHOST1.BAT"), "GivePlan.exe game1\r\n").unwrap();
    assert_eq!(run(host.path(), &["exec", "shell", "game1/auxhost1.bat"], "").status, 0);
    check_sample_was_played_once(&host);
}

#[test]
fn the_picture_for_winplan_can_be_copied_out() {
    let host = tempfile::tempdir().unwrap();
    assert_eq!(run(host.path(), &["exec", "shell", "/c", "copy", "vpaux800.bmp"], "").status, 0);
    let picture = &files(host.path())["VPAUX800.BMP"];
    assert!(picture.starts_with(b"BM"));
    assert_eq!([2, 18, 22, 28].map(|at| word(picture, at)), [picture.len(), 105, 93, 8]);
}

#[test]
fn the_tour_needs_no_key_and_leaves_a_real_game_alone() {
    let host = host(&sample());
    headless(host.path(), "machine --drive game1\nrun giveplan --demo\nwait \"5 of 5\"\nwait \"1 of 5\"");
    assert!(game_of(&host) == sample());
}

use super::*;

const KEPT: &str = "c/.b800-kiosk/kept/game.zip/TOP.HS";

fn scoring_kiosk(top: &str) -> TestKiosk {
    let table = |name: &str| format!("[[program]]\nname = 'game'\nargs = ['{name}']\nkeep = ['*.hs']\n");
    let config = format!("{top}\n{}{}", table("Ann"), table("Toad"));
    TestKiosk::with_folder(&config, &[("game.zip", &zipped(&[("GAME/GO.BAT", SCORER)]))])
}

#[test]
fn only_the_files_that_are_named_outlast_a_visit() {
    let mut kiosk = scoring_kiosk("");
    kiosk.keys("1 x");
    kiosk.run_for(80_000);
    kiosk.keys("2 x F12 1");
    kiosk.expect("winner Ann");
    kiosk.expect("winner Toad");
    kiosk.expect_not("scribble");
    assert_eq!(kiosk.read(KEPT), "winner Ann\r\nwinner Toad\r\n");
    assert_eq!(kiosk.dir.path().join("shelf").read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_that_has_gained_a_refused_word_is_not_kept() {
    let mut kiosk = scoring_kiosk("scores.refused = ['toad']");
    kiosk.keys("1 x F12 2 x F12");
    assert_eq!(kiosk.read(KEPT), "winner Ann\r\n");
    assert_eq!(kiosk.frontend.log, ["game.zip: not kept because of a refused word: TOP.HS"]);
}

#[test]
fn at_midnight_the_scores_are_moved_aside() {
    let mut kiosk = scoring_kiosk("scores.clear_daily = true\n[[program]]\nname = 'slither'");
    kiosk.keys("1");
    kiosk.run_for(2_000);
    kiosk.keys("F12 2 x F12");
    let scores = kiosk.read("c/SLITHER.DAT");
    assert!(scores.starts_with("SLITHER scores 1"));
    let mut kiosk = TestKiosk::in_dir(kiosk.dir, "scores.clear_daily = true", &[], Vec::new());
    kiosk.run_for((12 * 3_600 - 10) * 1_000);
    assert_eq!((kiosk.read("c/SLITHER.DAT"), kiosk.read(KEPT)), (scores.clone(), "winner Ann\r\n".into()));
    kiosk.run_for(20_000);
    assert_eq!(kiosk.read("c/SLITHER.DAT") + &kiosk.read(KEPT), "");
    assert_eq!(kiosk.read("c/.b800-kiosk/cleared/1987-03-30/SLITHER.DAT"), scores);
    assert_eq!(kiosk.read("c/.b800-kiosk/cleared/1987-03-30/kept/game.zip/TOP.HS"), "winner Ann\r\n");
}

#[test]
fn scores_of_an_earlier_day_are_moved_aside_at_the_start_and_replace_nothing() {
    let dir = TempDir::new().unwrap();
    let earlier = "c/.b800-kiosk/cleared/2001-09-09/slither.dat";
    write_files(dir.path(), &[("c/slither.dat", b"newer"), (earlier, b"older")]);
    let noon = jiff::civil::date(2001, 9, 9).at(12, 0, 0, 0).to_zoned(jiff::tz::TimeZone::system()).unwrap();
    let file = fs::File::options().write(true).open(dir.path().join("c/slither.dat")).unwrap();
    file.set_modified(noon.into()).unwrap();
    let kiosk = TestKiosk::in_dir(dir, "scores.clear_daily = true", &[], Vec::new());
    let files = ["c/slither.dat", earlier, "c/.b800-kiosk/cleared/2001-09-09-2/slither.dat"];
    assert_eq!(files.map(|name| kiosk.read(name)), ["", "older", "newer"]);
}

#[test]
fn the_usage_log_has_each_play_but_not_the_time_after_the_visitor_has_left() {
    let config = "usage_log = 'use.csv'\n[[program]]\nname = 'a'\ntitle = '=A, \"the\" game'";
    let mut kiosk = TestKiosk::with_folder(config, &[("A.COM", ECHO_KEYS), ("B.COM", ECHO_KEYS)]);
    kiosk.keys("1");
    kiosk.run_for(30_000);
    kiosk.keys("F12 2");
    kiosk.run_for(12_000);
    kiosk.keys("x");
    kiosk.run_for(100_000);
    let sample = include_str!("../../../../tests/formats/kiosk-usage-1.csv");
    assert_eq!(kiosk.read("use.csv"), sample);

    // First the log as a spreadsheet saves it, then a file that is not a log.
    let saved = format!("\u{feff}{}", sample.trim_end().replace('\n', "\r\n"));
    fs::write(kiosk.dir.path().join("use.csv"), &saved).unwrap();
    kiosk.keys("2 Esc");
    kiosk.run_for(1_000);
    let added = kiosk.read("use.csv").strip_prefix(&saved).unwrap().to_owned();
    assert!(added.starts_with("\n1987-03-30 12:02:") && added.ends_with(",quit,1\n"), "{added}");
    fs::write(kiosk.dir.path().join("use.csv"), "rota").unwrap();
    kiosk.keys("2 F12");
    assert!(kiosk.read("use.csv") == "rota" && kiosk.frontend.log.concat().contains("not a usage log"));
}

/// Waits for a key, writes `HEAD` to a new HI.SC, waits, adds `TAIL` and closes it; and so on again.
const SLOW_WRITER: &[u8] =
    b"\xB4\x00\xCD\x16\xB4\x3C\x31\xC9\xBA\x31\x01\xCD\x21\x93\xB9\x04\x00\xBA\x29\x01\xB4\x40\xCD\x21\
    \xB4\x00\xCD\x16\xB2\x2D\xB4\x40\xCD\x21\xB4\x3E\xCD\x21\x90\xEB\xD7HEADTAILHI.SC\0";

#[test]
fn leaving_in_the_middle_of_a_write_keeps_the_file_as_it_was_last_closed() {
    let config = "[[program]]\nname = 'g'\nkeep = ['HI.SC']";
    let mut kiosk = TestKiosk::with_folder(config, &[("g/G.COM", SLOW_WRITER), ("A.COM", ECHO_KEYS)]);
    for (keys, kept) in [("1 a F12", ""), ("1 a b c F12", "HEADTAIL"), ("1 a F12", "HEADTAIL")] {
        kiosk.keys(keys);
        assert_eq!(kiosk.read("c/.b800-kiosk/kept/g/HI.SC"), kept, "{keys}");
    }
    // The power may be cut before the visitor leaves.
    fs::remove_file(kiosk.dir.path().join("c/.b800-kiosk/kept/g/HI.SC")).unwrap();
    kiosk.keys("1 a b");
    kiosk.run_for(4_000);
    assert_eq!(kiosk.read("c/.b800-kiosk/kept/g/HI.SC"), "HEADTAIL");
}

#[test]
fn two_entries_of_one_zip_keep_their_own_files_also_after_a_rename() {
    let config = |zip: &str| {
        let table = |folder| {
            format!(
                "[[program]]\nname = '{zip}'\nrun = '{folder}/GO'\nargs = ['{folder}']\nkeep = ['*.hs']\n"
            )
        };
        table("EP1") + &table("EP2")
    };
    let zip = zipped(&[("EP1/GO.BAT", SCORER), ("EP2/GO.BAT", SCORER)]);
    let mut kiosk = TestKiosk::with_folder(&config("game"), &[("game.zip", &zip)]);
    // This is where release 9d4b7c5 kept the file of either entry.
    write_files(kiosk.dir.path(), &[(KEPT, b"winner Ann\r\n")]);
    kiosk.keys("1 x F12 2 x F12");
    let shelf = kiosk.dir.path().join("shelf");
    fs::rename(shelf.join("game.zip"), shelf.join("renamed.zip")).unwrap();
    let mut kiosk = TestKiosk::in_dir(kiosk.dir, &config("renamed"), &[], Vec::new());
    kiosk.keys("1 x F12");
    let kept = ["EP1", "EP2"].map(|folder| kiosk.read(&KEPT.replace("TOP", &format!("{folder}/TOP"))));
    assert_eq!(kept, ["winner Ann\r\nwinner EP1\r\nwinner EP1\r\n", "winner Ann\r\nwinner EP2\r\n"]);
}

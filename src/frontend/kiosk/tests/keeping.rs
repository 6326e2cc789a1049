use super::*;

const KEPT: &str = "c/.b800-kiosk/kept/game.zip/TOP.HS";

fn scoring_day(top: &str) -> Day {
    let table = |name: &str| format!("[[program]]\nname = 'game'\nargs = ['{name}']\nkeep = ['*.hs']\n");
    let config = format!("{top}\n{}{}", table("Ann"), table("Toad"));
    Day::with_folder(&config, &[("game.zip", &zipped(&[("GAME/GO.BAT", SCORER)]))])
}

#[test]
fn only_the_files_that_are_named_outlast_a_visit() {
    let mut day = scoring_day("");
    day.keys("1 x");
    day.pass(80_000);
    day.keys("2 x Home 1");
    day.expect("winner Ann");
    day.expect("winner Toad");
    day.expect_not("scribble");
    assert_eq!(day.read(KEPT), "winner Ann\r\nwinner Toad\r\n");
    assert_eq!(day.place.path().join("shelf").read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_that_has_gained_a_refused_word_is_not_kept() {
    let mut day = scoring_day("scores.refused = ['toad']");
    day.keys("1 x Home 2 x Home");
    assert_eq!(day.read(KEPT), "winner Ann\r\n");
    assert_eq!(day.hall.log, ["game.zip: not kept, for a refused word: TOP.HS"]);
}

#[test]
fn at_midnight_the_scores_are_moved_aside() {
    let mut day = scoring_day("scores.clear_daily = true\n[[program]]\nname = 'slither'");
    day.keys("1");
    day.pass(2_000);
    day.keys("Home 2 x Home");
    let scores = day.read("c/SLITHER.DAT");
    assert!(scores.starts_with("SLITHER scores 1"));
    let mut day = Day::in_place(day.place, "scores.clear_daily = true", &[], Vec::new());
    day.pass((12 * 3_600 - 10) * 1_000);
    assert_eq!((day.read("c/SLITHER.DAT"), day.read(KEPT)), (scores.clone(), "winner Ann\r\n".into()));
    day.pass(20_000);
    assert_eq!(day.read("c/SLITHER.DAT") + &day.read(KEPT), "");
    assert_eq!(day.read("c/.b800-kiosk/cleared/1987-03-30/SLITHER.DAT"), scores);
    assert_eq!(day.read("c/.b800-kiosk/cleared/1987-03-30/kept/game.zip/TOP.HS"), "winner Ann\r\n");
}

#[test]
fn scores_of_an_earlier_day_are_moved_aside_at_the_start_and_replace_nothing() {
    let place = TempDir::new().unwrap();
    let earlier = "c/.b800-kiosk/cleared/2001-09-09/slither.dat";
    lay_out(place.path(), &[("c/slither.dat", b"newer"), (earlier, b"older")]);
    let noon = jiff::civil::date(2001, 9, 9).at(12, 0, 0, 0).to_zoned(jiff::tz::TimeZone::system()).unwrap();
    let file = fs::File::options().write(true).open(place.path().join("c/slither.dat")).unwrap();
    file.set_modified(noon.into()).unwrap();
    let day = Day::in_place(place, "scores.clear_daily = true", &[], Vec::new());
    let files = ["c/slither.dat", earlier, "c/.b800-kiosk/cleared/2001-09-09-2/slither.dat"];
    assert_eq!(files.map(|name| day.read(name)), ["", "older", "newer"]);
}

#[test]
fn the_usage_log_has_each_play_but_not_the_time_after_the_visitor_has_left() {
    let config = "usage_log = 'use.csv'\n[[program]]\nname = 'a'\ntitle = '=A, \"the\" game'";
    let mut day = Day::with_folder(config, &[("A.COM", TYPIST), ("B.COM", TYPIST)]);
    day.keys("1");
    day.pass(30_000);
    day.keys("Home 2");
    day.pass(12_000);
    day.keys("x");
    day.pass(100_000);
    let sample = include_str!("../../../../tests/formats/kiosk-usage-1.csv");
    assert_eq!(day.read("use.csv"), sample);

    // As a spreadsheet saves it, and then as something else.
    let saved = format!("\u{feff}{}", sample.trim_end().replace('\n', "\r\n"));
    fs::write(day.place.path().join("use.csv"), &saved).unwrap();
    day.keys("2 Esc");
    day.pass(1_000);
    let added = day.read("use.csv").strip_prefix(&saved).unwrap().to_owned();
    assert!(added.starts_with("\n1987-03-30 12:02:") && added.ends_with(",quit,1\n"), "{added}");
    fs::write(day.place.path().join("use.csv"), "rota").unwrap();
    day.keys("2 Home");
    assert!(day.read("use.csv") == "rota" && day.hall.log.concat().contains("not a usage log"));
}

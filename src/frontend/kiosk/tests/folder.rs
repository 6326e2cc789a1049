use super::*;
use crate::hardware::video::{Adapter, Video};
use crate::render::Framebuffer;

const TWO: Files = &[("A.COM", TYPIST), ("B.COM", TYPIST)];

fn found(config: &str, files: Files) -> (Vec<String>, Vec<String>) {
    let settings = load(TempDir::new().unwrap().path(), config, files, Vec::new()).unwrap();
    let line = |exhibit: &exhibit::Exhibit| {
        format!("{}|{}|{}", exhibit.entry.title, exhibit.program, exhibit.entry.caption)
    };
    (settings.exhibits.iter().map(line).collect(), settings.notes)
}

#[test]
fn programs_folders_and_zips_are_listed_and_litter_is_not() {
    let large = [TYPIST, &[0; 500]].concat();
    let for_windows = [&b"MZ"[..], &[0; 0x3A], &[0x40, 0, 0, 0], b"PE\0\0"].concat();
    let zip = zipped(&[
        ("__MACOSX/GAME/._ROCKS.EXE", &large),
        ("GAME/SETUP.EXE", &large),
        ("GAME/ROCKS.COM", TYPIST),
        ("GAME/file_id.diz", b"Dodge them\r\n\x1A"),
    ]);
    let files: Files = &[
        ("level 10.com", TYPIST),
        ("level_9.COM", TYPIST),
        ("LEVEL_9.diz", "It’s nine".as_bytes()),
        ("Asteroid Field.ZIP", &zip),
        ("Cave Quest/EDITOR.EXE", &large),
        ("Cave Quest/CAVE.EXE", TYPIST),
        ("Cave Quest/CAVE.BAT", b"CAVE.EXE"),
        ("Trilogy/Part I/ONE.COM", TYPIST),
        ("Trilogy/Part II.zip", &zipped(&[("TWO.COM", TYPIST)])),
        ("INSTALL.EXE", TYPIST),
        ("._level_9.COM", b"junk"),
        ("Thumbs.db", b"junk"),
        ("photos/hall.jpg", b"junk"),
        ("torn.zip", &zip[..40]),
        ("viewer.exe", &for_windows),
    ];
    let (entries, notes) = found("", files);
    let expected = [
        "Asteroid Field|ROCKS.COM|Dodge them",
        "Cave Quest|CAVE.BAT|",
        "Level 9|level_9.COM|It's nine",
        "Level 10|level 10.com|",
        "Part I|ONE.COM|",
        "Part II|TWO.COM|",
    ];
    assert_eq!(entries, expected);
    let left_out: Vec<&str> = notes.iter().map(|note| note.split_once(" is left out: ").unwrap().0).collect();
    assert_eq!(left_out, ["INSTALL.EXE", "photos", "torn.zip", "viewer.exe"]);

    let config = "program = [{ name = 'slither', caption = '' }, { name = 'cave quest', run = 'editor', title = 'Dig' },\
        { name = 'trilogy', hide = true }, { name = 'install' }, { name = 'asteroid field', hide = true }]";
    let (entries, notes) = found(config, files);
    assert_eq!(entries[..3], ["SLITHER|slither|", "Dig|EDITOR.EXE|", "INSTALL|INSTALL.EXE|"]);
    assert_eq!((&entries[3..], notes.len()), (&expected.map(String::from)[2..4], 3));
}

#[test]
fn a_long_list_scrolls_by_keys_and_by_touch() {
    let names: Vec<String> = (1..=25).map(|number| format!("game {number}.com")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), TYPIST)).collect();
    let mut day = Day::with_folder("", &files);
    day.expect_not("Game 11");
    day.keys("PgDn Down Up");
    assert_eq!(day.expect("   Game 11").0, 10);
    day.touch(day.expect("▼ more"));
    day.expect("25/25");
    day.expect_not("▼ more");
    day.touch(day.expect("▲ more"));
    day.expect(" 6/25");
    day.keys("Down Enter x");
    day.expect("x ");
    day.keys("Home");
    day.expect(" 7/25");
    assert_eq!(day.expect("6 Game 6").0, 10);
}

#[test]
fn each_entry_has_its_own_machine_and_keys() {
    let config = "[keys]\nLeftCtrl = 'Enter'\n[[program]]\nname = 'a'\nadapter = 'cga'\nkeys = { Enter = '!', Up = 'w' }";
    let mut day = Day::with_folder(config, TWO);
    day.keys("LeftCtrl LeftCtrl Up");
    day.expect("!w");
    assert_eq!(day.session.machine.with_video(Video::adapter), Adapter::Cga);
    day.keys("Home 2 a Up");
    day.expect_not("w");
    assert_eq!(day.session.machine.with_video(Video::adapter), Adapter::Vga);
}

#[test]
fn the_hint_shows_at_first_and_in_a_pause() {
    let mut day = Day::with_folder("", TWO);
    day.keys("Enter");
    day.expect("Home: Menu");
    day.keys(&["x"; 40].join(" "));
    day.expect_not("Home: Menu");
    day.pass(5_000);
    day.expect("Home: Menu");
}

#[test]
fn the_hint_is_legible_over_a_game_that_squashes_the_rows() {
    // Gives each row of text four scan lines, and waits.
    let mut day = Day::with_folder("", &[("A.COM", b"\xBA\xD4\x03\xB8\x09\x03\xEF\xF4\xEB\xFD")]);
    day.keys("x");
    let machine = &day.session.machine;
    assert_eq!(machine.geometry().rows, 100);
    let banner = day.attendant.banner(&day.session).unwrap().placed(machine.geometry());
    let dots = machine.with_video(|video| {
        Framebuffer::<u32>::of(&video.live_picture(machine.now()).with_overlay(Some(&banner))).dots().to_vec()
    });
    let left = 9 * (80 - "Home: Start again ".len());
    let line_of_h =
        |line: usize| (0..8).fold(0, |bits, x| bits << 1 | u8::from(dots[720 * line + left + x] == 0));
    let font = include_bytes!("../../../../fonts/vga-8x16.rom");
    assert_eq!(Vec::from_iter((0..16).map(line_of_h)), font[16 * usize::from(b'H')..][..16]);
}

#[test]
fn last_words_stay_until_a_key() {
    let mut day = Day::with_folder("", TWO);
    day.keys("Enter Esc");
    day.pass(1_000);
    day.expect("Programs");
    day.keys("Enter x Esc");
    day.pass(9_000);
    day.expect("Press any key for the menu.");
    day.keys("Space");
    day.expect("Programs");
}

#[test]
fn a_binary_that_hangs_is_reset_and_one_that_is_played_is_not() {
    let files: Files = &[("1.COM", FREEZER), ("2.COM", COUNTER), ("3.COM", KEY_OWNER)];
    let mut day = Day::with_folder(
        "idle_seconds = 100\nprogram = [{ name = '1' }, { name = '2', cpu_mhz = 0.1 }]",
        files,
    );
    day.keys("1 x x");
    day.pass(19_000);
    day.expect_not("Programs");
    day.pass(3_000);
    day.expect("Sorry, that program has stopped.");
    day.keys("2 x");
    day.pass(50_000);
    day.expect_not("Programs");
    day.pass(12_000);
    day.expect("Programs");
    day.keys("3");
    for _ in 0..30 {
        day.keys("Left");
        day.pass(5_000);
    }
    day.expect_not("Programs");
    day.keys("Home 1 x x Home");
    day.expect("Programs");
    assert_eq!(
        day.hall.log,
        ["1.COM has hung: it no longer answers keys", "2.COM has hung: it no longer answers keys"]
    );
}

#[test]
fn one_entry_needs_no_menu() {
    let mut day = Day::with_folder("", &[("ONLY.COM", TYPIST)]);
    for leave in ["Home", "Esc Space"] {
        day.keys("x y");
        day.expect("xy");
        day.expect("Home: Start again");
        day.keys(leave);
        day.expect_not("xy");
    }
    day.keys("z");
    day.pass(71_000);
    assert_eq!(day.screen().concat().trim(), "");
}

#[test]
fn an_only_entry_that_fails_is_tried_again_at_a_calm_pace() {
    let mut day = Day::with_folder("", &[("ONLY.COM", b"\xFA\xF4")]);
    day.pass(19_000);
    day.expect("Sorry");
    assert_eq!(day.hall.log.len(), 4, "{:?}", day.hall.log);
}

#[test]
fn an_entry_that_has_gone_costs_only_itself() {
    let mut day = Day::with_folder("", &[("a/A.COM", TYPIST), ("B.COM", TYPIST)]);
    fs::remove_dir_all(day.place.path().join("shelf/a")).unwrap();
    day.keys("1");
    day.expect("Sorry");
    day.keys("2 x y");
    day.expect("xy");
    assert!(!day.place.path().join("shelf/a").exists());
}

/// Runs a script headless on the folder.
fn run_script(place: &Path, options: &[&str], script: &str) {
    let (shelf, path) = (place.join("shelf"), place.join("made.script"));
    fs::write(&path, script).unwrap();
    let words = ["b800", "headless", "--drive", shelf.to_str().unwrap(), "--script", path.to_str().unwrap()];
    assert_eq!(crate::run_command(Vec::new(), [&words, options].concat()), 0);
}

#[test]
fn an_entry_starts_from_its_state_every_time() {
    let place = TempDir::new().unwrap();
    lay_out(&place.path().join("shelf"), TWO);
    let state = place.path().join("a.state");
    run_script(place.path(), &[], &format!("run A.COM\ntype \"saved\"\nsleep 500s\nsave-state {state:?}"));
    let mut day = Day::in_place(place, "[[program]]\nname = 'A.COM'\nstate = 'a.state'", &[], Vec::new());
    for (key, expected) in [("x", "savedx"), ("y", "savedy")] {
        day.keys(&format!("1 {key}"));
        day.pass(50_000);
        day.expect(expected);
        day.expect_not("Still there?");
        day.keys("Home");
    }
}

#[test]
fn recordings_and_scripts_play_in_the_attract_loop_until_a_key() {
    let place = TempDir::new().unwrap();
    lay_out(&place.path().join("shelf"), TWO);
    let recording = place.path().join("shelf/a.script");
    run_script(
        place.path(),
        &["--record", recording.to_str().unwrap()],
        "run A.COM\nsleep 2s\ntype \"recorded\"\nsleep 3s",
    );
    let by_hand: Files = &[("B.script", b"type \"written\"\nsleep 100s\ntype \"late\"")];
    let mut day = Day::in_place(place, "idle_seconds = 10", by_hand, Vec::new());
    day.pass(14_000);
    day.expect("recorded");
    day.expect("Press any key");
    day.keys("Enter");
    day.expect("Programs");
    day.pass(60_000);
    day.expect("written ");
    day.keys("x");
    // Each turn in full: 10 s of waiting, 5 s of recording and a last look, and 60 s of the script.
    day.pass(10_000 + 10_000 + 60_000 + 4_000);
    day.expect("recorded");
    assert_eq!(day.hall.log, [""; 0]);
}

#[test]
fn a_game_is_played_saved_rewound_and_recorded_on_the_kiosks_machine() {
    use crate::frontend::tests::{catalog, game_zip, play_save_and_rewind, record_and_replay};
    use std::thread::sleep;

    let mut day = Day::with_folder("", &[("game.zip", &game_zip())]);
    play_save_and_rewind(&mut day.session, &sleep);
    // The kiosk itself records no script, since it has a new machine for each visit.
    let exhibit = day.attendant.settings.exhibits[0].clone();
    let start = |_: &Path, options: Options| {
        let mut launch = day.attendant.cabinet.launch(&day.session, options.or(exhibit.options));
        launch.command = vec![exhibit.program];
        native::start(&launch, &catalog()).unwrap()
    };
    record_and_replay(start, &sleep);
}

use super::*;
use crate::diskettes::image;
use crate::hardware::video::{Adapter, Video};
use crate::render::Framebuffer;

const TWO: Files = &[("A.COM", ECHO_KEYS), ("B.COM", ECHO_KEYS)];

fn found(config: &str, files: Files) -> (Vec<String>, Vec<String>) {
    let settings = load(TempDir::new().unwrap().path(), config, files, Vec::new()).unwrap();
    let line = |exhibit: &exhibit::Exhibit| {
        format!("{}|{}|{}", exhibit.entry.title, exhibit.program, exhibit.entry.caption)
    };
    (settings.exhibits.iter().map(line).collect(), settings.notes)
}

#[test]
fn programs_folders_and_zips_are_listed_and_other_files_are_not() {
    let large = [ECHO_KEYS, &[0; 500]].concat();
    let for_windows = [&b"MZ"[..], &[0; 0x3A], &[0x40, 0, 0, 0], b"PE\0\0"].concat();
    let zip = zipped(&[
        ("__MACOSX/GAME/._ROCKS.EXE", &large),
        ("GAME/SETUP.EXE", &large),
        ("GAME/ROCKS.COM", ECHO_KEYS),
        ("GAME/file_id.diz", b"Dodge them\r\n\x1A"),
    ]);
    let files: Files = &[
        ("level 10.com", ECHO_KEYS),
        ("level_9.COM", ECHO_KEYS),
        ("LEVEL_9.diz", "It’s nine".as_bytes()),
        ("Asteroid Field.ZIP", &zip),
        ("Cave Quest/EDITOR.EXE", &large),
        ("Cave Quest/CAVE.EXE", ECHO_KEYS),
        ("Cave Quest/CAVE.BAT", b"CAVE.EXE"),
        ("Trilogy/Part I/ONE.COM", ECHO_KEYS),
        ("Trilogy/Part II.zip", &zipped(&[("TWO.COM", ECHO_KEYS)])),
        ("INSTALL.EXE", ECHO_KEYS),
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
    let skipped: Vec<&str> = notes.iter().map(|note| note.split_once(" is left out: ").unwrap().0).collect();
    assert_eq!(skipped, ["INSTALL.EXE", "photos", "torn.zip", "viewer.exe"]);

    let config = "program = [{ name = 'slither', caption = '' }, { name = 'cave quest', run = 'editor', title = 'Dig' },\
        { name = 'trilogy', hide = true }, { name = 'install' }, { name = 'asteroid field', hide = true }]";
    let (entries, notes) = found(config, files);
    assert_eq!(entries[..3], ["SLITHER|slither|", "Dig|EDITOR.EXE|", "INSTALL|INSTALL.EXE|"]);
    assert_eq!((&entries[3..], notes.len()), (&expected.map(String::from)[2..4], 3));
}

#[test]
fn a_long_list_scrolls_by_keys_and_by_touch() {
    let names: Vec<String> = (1..=25).map(|number| format!("game {number}.com")).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), ECHO_KEYS)).collect();
    let mut kiosk = TestKiosk::with_folder("", &files);
    kiosk.expect_not("Game 11");
    kiosk.keys("PgDn Down Up");
    assert_eq!(kiosk.expect("   Game 11").0, 10);
    kiosk.touch(kiosk.expect("▼ more"));
    kiosk.expect("25/25");
    kiosk.expect_not("▼ more");
    kiosk.touch(kiosk.expect("▲ more"));
    kiosk.expect(" 6/25");
    kiosk.keys("Down Enter x");
    kiosk.expect("x ");
    kiosk.keys("F12");
    kiosk.expect(" 7/25");
    assert_eq!(kiosk.expect("6 Game 6").0, 10);
}

#[test]
fn each_entry_has_its_own_machine_and_keys() {
    let config = "[keys]\nLeftCtrl = 'Enter'\n[[program]]\nname = 'a'\nadapter = 'cga'\nkeys = { Enter = '!', Up = 'w' }";
    let mut kiosk = TestKiosk::with_folder(config, TWO);
    kiosk.keys("LeftCtrl LeftCtrl Up");
    kiosk.expect("!w");
    assert_eq!(kiosk.session.machine.with_video(Video::adapter), Adapter::Cga);
    kiosk.keys("F12 2 a Up");
    kiosk.expect_not("w");
    assert_eq!(kiosk.session.machine.with_video(Video::adapter), Adapter::Vga);
}

#[test]
fn a_gamepad_chooses_plays_with_the_entry_s_keys_and_goes_home() {
    use crate::hardware::game_port::{Pad, PadButton};
    let mut kiosk = TestKiosk::with_folder("[[program]]\nname = 'a'\nkeys = { Up = 'w' }", TWO);
    let tap = |kiosk: &mut TestKiosk, button| {
        for is_down in [true, false] {
            kiosk.frontend.events.push(Event::Pad(Some(Pad::default().with(button, is_down))));
            kiosk.run_for(200);
        }
    };
    for button in [PadButton::Down, PadButton::Up, PadButton::A, PadButton::Up, PadButton::X, PadButton::Up] {
        tap(&mut kiosk, button);
    }
    kiosk.expect("w w");
    assert_eq!(kiosk.session.machine.pad(), Some(Pad::default()));
    tap(&mut kiosk, PadButton::Select);
    kiosk.expect("Programs");
}

#[test]
fn the_hint_shows_at_first_and_in_a_pause() {
    let mut kiosk = TestKiosk::with_folder("", TWO);
    kiosk.keys("Enter");
    kiosk.expect("F12: Menu");
    kiosk.keys(&["x"; 40].join(" "));
    kiosk.expect_not("F12: Menu");
    kiosk.run_for(5_000);
    kiosk.expect("F12: Menu");
}

#[test]
fn the_hint_is_legible_over_a_game_that_squashes_the_rows() {
    // Gives each row of text four scan lines, and waits.
    let mut kiosk = TestKiosk::with_folder("", &[("A.COM", b"\xBA\xD4\x03\xB8\x09\x03\xEF\xF4\xEB\xFD")]);
    kiosk.keys("x");
    let machine = &kiosk.session.machine;
    assert_eq!(machine.geometry().rows, 100);
    let banner = kiosk.controller.banner(&kiosk.session).unwrap().placed(machine.geometry());
    let dots = machine.with_video(|video| {
        Framebuffer::<u32>::of(&video.live_picture(machine.now()).with_overlay(Some(&banner))).dots().to_vec()
    });
    let left = 9 * (80 - "F12: Start again ".len());
    let line_of_f =
        |line: usize| (0..8).fold(0, |bits, x| bits << 1 | u8::from(dots[720 * line + left + x] == 0));
    let font = include_bytes!("../../../../fonts/vga-8x16.rom");
    assert_eq!(Vec::from_iter((0..16).map(line_of_f)), font[16 * usize::from(b'F')..][..16]);
}

#[test]
fn a_programs_last_screen_stays_until_a_key() {
    let mut kiosk = TestKiosk::with_folder("", TWO);
    kiosk.keys("Enter Esc");
    kiosk.run_for(1_000);
    kiosk.expect("Programs");
    kiosk.keys("Enter x Esc");
    kiosk.run_for(9_000);
    kiosk.expect("Press any key for the menu.");
    kiosk.keys("Space");
    kiosk.expect("Programs");
}

#[test]
fn a_binary_that_hangs_is_reset_and_one_that_is_played_is_not() {
    let files: Files = &[("1.COM", HANG), ("2.COM", COUNTER), ("3.COM", OWN_INT9)];
    let mut kiosk = TestKiosk::with_folder(
        "idle_seconds = 100\nprogram = [{ name = '1' }, { name = '2', cpu_mhz = 0.1 }]",
        files,
    );
    kiosk.keys("1 x x");
    kiosk.run_for(19_000);
    kiosk.expect_not("Programs");
    kiosk.run_for(3_000);
    kiosk.expect("Sorry, that program has stopped.");
    kiosk.keys("2 x");
    kiosk.run_for(50_000);
    kiosk.expect_not("Programs");
    kiosk.run_for(12_000);
    kiosk.expect("Programs");
    kiosk.keys("3");
    for _ in 0..30 {
        kiosk.keys("Left");
        kiosk.run_for(5_000);
    }
    kiosk.expect_not("Programs");
    kiosk.keys("F12 1 x x F12");
    kiosk.expect("Programs");
    assert_eq!(kiosk.frontend.log, ["1.COM has hung: it ignores keys", "2.COM has hung: it ignores keys"]);
}

#[test]
fn one_entry_needs_no_menu() {
    let mut kiosk = TestKiosk::with_folder("", &[("ONLY.COM", ECHO_KEYS)]);
    for leave in ["F12", "Esc Space"] {
        kiosk.keys("x y");
        kiosk.expect("xy");
        kiosk.expect("F12: Start again");
        kiosk.keys(leave);
        kiosk.expect_not("xy");
    }
    kiosk.keys("z");
    kiosk.run_for(71_000);
    assert_eq!(kiosk.screen().concat().trim(), "");
}

#[test]
fn an_only_entry_that_fails_is_restarted_every_five_seconds() {
    let mut kiosk = TestKiosk::with_folder("", &[("ONLY.COM", b"\xFA\xF4")]);
    kiosk.run_for(19_000);
    kiosk.expect("Sorry");
    assert_eq!(kiosk.frontend.log.len(), 4, "{:?}", kiosk.frontend.log);
}

#[test]
fn a_deleted_entry_fails_without_affecting_the_others() {
    let mut kiosk = TestKiosk::with_folder("", &[("a/A.COM", ECHO_KEYS), ("B.COM", ECHO_KEYS)]);
    fs::remove_dir_all(kiosk.dir.path().join("shelf/a")).unwrap();
    kiosk.keys("1");
    kiosk.expect("Sorry");
    kiosk.keys("2 x y");
    kiosk.expect("xy");
    assert!(!kiosk.dir.path().join("shelf/a").exists());
}

/// Runs a script headless on the folder.
fn run_script(dir: &Path, options: &[&str], script: &str) {
    let (folder, path) = (dir.join("shelf"), dir.join("made.script"));
    fs::write(&path, script).unwrap();
    let words = ["b800", "headless", "--drive", folder.to_str().unwrap(), "--script", path.to_str().unwrap()];
    assert_eq!(crate::run_command(Vec::new(), [&words, options].concat()), 0);
}

#[test]
fn an_entry_starts_from_its_state_every_time() {
    let dir = TempDir::new().unwrap();
    write_files(&dir.path().join("shelf"), TWO);
    let state = dir.path().join("a.state");
    run_script(dir.path(), &[], &format!("run A.COM\ntype \"saved\"\nsleep 500s\nsave-state {state:?}"));
    let mut kiosk = TestKiosk::in_dir(dir, "[[program]]\nname = 'A.COM'\nstate = 'a.state'", &[], Vec::new());
    for (key, expected) in [("x", "savedx"), ("y", "savedy")] {
        kiosk.keys(&format!("1 {key}"));
        kiosk.run_for(50_000);
        kiosk.expect(expected);
        kiosk.expect_not("Still there?");
        kiosk.keys("F12");
    }
}

#[test]
fn recordings_and_scripts_play_in_the_attract_loop_until_a_key() {
    let dir = TempDir::new().unwrap();
    write_files(&dir.path().join("shelf"), TWO);
    let recording = dir.path().join("shelf/a.script");
    run_script(
        dir.path(),
        &["--record", recording.to_str().unwrap()],
        "run A.COM\nsleep 2s\ntype \"recorded\"\nsleep 3s",
    );
    let by_hand: Files = &[("B.script", b"type \"written\"\nsleep 100s\ntype \"late\"")];
    let mut kiosk = TestKiosk::in_dir(dir, "idle_seconds = 10", by_hand, Vec::new());
    kiosk.run_for(14_000);
    kiosk.expect("recorded");
    assert_eq!(kiosk.screen()[24].trim(), "A  ·  Press any key");
    kiosk.keys("Enter");
    kiosk.expect("Programs");
    kiosk.run_for(60_000);
    kiosk.expect("written ");
    kiosk.expect("B  ·  Press any key");
    kiosk.keys("x");
    // One full cycle: 10 s of waiting, 5 s of recording, 5 s of its last screen, and 60 s of the script.
    kiosk.run_for(10_000 + 10_000 + 60_000 + 4_000);
    kiosk.expect("recorded");
    assert_eq!(kiosk.frontend.log, [""; 0]);
}

#[test]
fn the_attract_loops_words_can_be_changed_and_take_two_rows_in_40_columns() {
    let config = "idle_seconds = 1\nwords = { showing = 'Sie sehen: {title}', any_key = 'Taste drücken' }\n\
        program = [{ name = 'a', title = 'Die tiefen Höhlen' }]\nplaylist = [{ name = 'a' }]";
    // Sets mode 1, and waits.
    let mut kiosk = TestKiosk::with_folder(config, &[("A.COM", b"\xB8\x01\x00\xCD\x10\xF4\xEB\xFD")]);
    kiosk.run_for(4_000);
    assert_eq!(kiosk.expect("Sie sehen: Die tiefen Höhlen"), (23, 6));
    assert_eq!(kiosk.expect("Taste drücken"), (24, 13));
}

#[test]
fn a_game_is_played_saved_rewound_and_recorded_on_the_kiosks_machine() {
    use crate::frontend::tests::{catalog, game_zip, play_save_and_rewind, record_and_replay};
    use std::thread::sleep;

    let mut kiosk = TestKiosk::with_folder("", &[("game.zip", &game_zip())]);
    play_save_and_rewind(&mut kiosk.session, &sleep);
    // The kiosk itself records no script, since it has a new machine for each visit.
    let exhibit = kiosk.controller.settings.exhibits[0].clone();
    let start = |_: &Path, options: Options| {
        let mut launch = kiosk.controller.machines.launch(&kiosk.session, options.or(exhibit.options));
        launch.command = vec![exhibit.program];
        native::start(&launch, &catalog()).unwrap()
    };
    record_and_replay(start, &sleep);
}

#[test]
fn diskettes_are_entries_and_a_key_swaps_a_set() {
    let first = image(360, &[("GO.BAT", b"@pause\r\n@type X\r\n@pause")]);
    let set = zipped(&[
        ("1.img", &first),
        ("2.img", &image(160, &[("X", b"second"), ("GO.BAT", b"@pause\r\n@type X\r\n@pause")])),
    ]);
    // MOV AX, 0E01h; INT 10h; JMP $
    let mut booter = b"\xB8\x01\x0E\xCD\x10\xEB\xFE".to_vec();
    booter.resize(160 << 10, 0);
    let mut kiosk = TestKiosk::with_folder("", &[("booter.img", &booter), ("set.zip", &set)]);
    kiosk.keys("1");
    kiosk.expect("☺");
    kiosk.keys("F12 2 F11 x");
    kiosk.expect("second");
}

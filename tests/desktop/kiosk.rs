use super::display::Display;
use crate::common::run;
use crate::waiting::eventually;
use b800::Program;
use std::fs::{self, File};
use std::process::Command;
use tempfile::tempdir;

fn covers_the_screen_takes_keys_and_ends_only_on_the_chord(with_window_manager: bool) {
    let (display, folder) = (Display::start(with_window_manager), tempdir().unwrap());
    let mut kiosk = display.b800(folder.path(), "kiosk");
    display.wait_for("Programs");
    let top_row = &display.pixels()[..1920];
    let (black, blue) = (&[0; 240][..], &[0xAA; 1440][..]);
    assert!(top_row == [black, blue, black].concat());

    display.xdotool("key alt+F4 alt+Tab ctrl+c F11 F12 Escape y super+d ctrl+alt+Right Escape Escape 1");
    display.wait_for("Scoreboard");
    assert!(kiosk.is_running() && !folder.path().join("b800-0001.png").exists());
    display.xdotool("key ctrl+shift+F12");
    assert_eq!(kiosk.exit_status(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn on_a_bare_x_server() {
    covers_the_screen_takes_keys_and_ends_only_on_the_chord(false);
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn under_a_window_manager() {
    covers_the_screen_takes_keys_and_ends_only_on_the_chord(true);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn idling_brings_the_countdown_then_the_attract_loop_and_a_key_the_menu() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    fs::write(folder.path().join("k.toml"), "idle_seconds = 3\ncountdown_seconds = 3\nchord = 'Ctrl+Q'")
        .unwrap();
    let mut kiosk = display.b800(folder.path(), "kiosk --config k.toml");
    display.wait_for("Programs");
    display.wait_for("  Press any key    ");
    display.xdotool("key x");
    display.wait_for("Programs");
    display.xdotool("key Down");
    display.wait_for("Still there?");
    display.xdotool("key ctrl+shift+F12");
    display.wait_for("  Press any key    ");
    display.xdotool("key ctrl+q");
    assert_eq!(kiosk.exit_status(), Some(0));
}

#[test]
fn the_stored_settings_of_version_1_are_accepted() {
    let formats = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let ended = run(&formats, &["kiosk", "--check", "--config", "kiosk-1.toml"], "");
    assert_eq!((ended.status, ended.stderr.as_str()), (0, ""));
}

/// Shows each key that is typed.
const TYPIST: &[u8] = b"\xB4\x00\xCD\x16\xCD\x29\xEB\xF8";
/// Takes one key, and then jumps to itself with interrupts off.
const FREEZER: &[u8] = b"\xB4\x00\xCD\x16\xFA\xEB\xFE";

#[test]
fn the_stored_settings_of_an_exhibition_are_accepted() {
    let (root, folder) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), tempdir().unwrap());
    fs::copy(root.join("tests/formats/kiosk-1-exhibition.toml"), folder.path().join("KIOSK.TOML")).unwrap();
    fs::create_dir(folder.path().join("caves")).unwrap();
    for name in ["caves/CAVES.COM", "caves/PLAY2.COM", "TOOL.COM"] {
        fs::write(folder.path().join(name), TYPIST).unwrap();
    }
    fs::write(folder.path().join("caves.script"), "sleep 1s").unwrap();
    fs::write(folder.path().join("refused.txt"), "newt").unwrap();
    let ended = run(folder.path(), &["kiosk", "--check", "."], "");
    assert_eq!(ended.status, 0, "{}", ended.stderr);
    assert!(
        ended.stdout.starts_with("ok     caves: \"Höhlen II\" runs PLAY2.COM /E\nok     slither"),
        "{}",
        ended.stdout
    );
    assert!(!ended.stdout.contains("TOOL") && !folder.path().join("use.csv").exists());
}

#[test]
fn the_check_starts_every_entry_and_tells_what_a_visitor_would_not_see() {
    let folder = tempdir().unwrap();
    // The last prints the command line, and ends with status 1.
    let refuser = b"\xB4\x40\xBB\x01\x00\xB9\x05\x00\xBA\x81\x00\xCD\x21\xB8\x01\x4C\xCD\x21";
    for (name, bytes) in [("FREEZER.COM", FREEZER), ("NEW.COM", b"\x0F\xA2\x90"), ("REFUSER.COM", refuser)] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let caption = format!("“A” – {}last", "word ".repeat(120));
    let harmless =
        format!("[[program]]\nname = 'addchar'\ntitle = '{}'\ncaption = '{caption}'\n", "x".repeat(23));
    let broken =
        "[[program]]\nname = 'slither'\nargs = ['BOGUS']\n[[program]]\nname = 'refuser'\nargs = ['nope']";
    fs::write(folder.path().join("k.toml"), format!("{harmless}{broken}")).unwrap();
    let ended = run(folder.path(), &["kiosk", "--check", "--config", "k.toml", "."], "");
    for finding in [
        "addchar: the PC lacks some characters, and shows – as -  “ as \"",
        "addchar: the title in the list has 23 characters, and 22 show",
        "addchar: the caption takes 14 lines, and 12 show",
        "not BOGUS",
        "REFUSER.COM: it ends with status 1, saying \"nope\"",
        "FREEZER.COM: it hangs",
        "FREEZER.COM: its screen is blank",
        "0F A2 is not an instruction",
        "4 programs cannot be shown",
    ] {
        assert!(ended.status == 2 && ended.stderr.contains(finding), "{finding}\n{}", ended.stderr);
    }
    fs::write(folder.path().join("k.toml"), harmless + "[[program]]\nname = 'slither'").unwrap();
    let ended = run(folder.path(), &["kiosk", "--check", "--config", "k.toml"], "");
    assert!(ended.status == 0 && ended.stderr.contains("and 10 show"), "{}", ended.stderr);
}

#[test]
fn the_check_names_the_files_that_an_entry_and_its_recording_write() {
    let folder = tempdir().unwrap();
    let game = "@echo off\r\nmd SAVES\r\necho 1>SAVES\\A.SAV\r\necho 1>GAME.CFG\r\necho 1>\\LOG\r\n\
        echo 1>GONE.TMP\r\ndel GONE.TMP\r\npause\r\npause\r\npause\r\necho 1>TOP.HS\r\npause\r\n";
    fs::create_dir_all(folder.path().join("caves/bin")).unwrap();
    for (name, text) in [
        ("caves/bin/CAVES.BAT", game),
        ("caves/bin/GAME.CFG", "0"),
        ("caves/bin/LEVELS.DAT", "0"),
        ("caves.script", "sleep 1s\ntype \"abc\"\nsleep 1s"),
        ("kiosk.toml", "[[program]]\nname = 'caves'\nkeep = ['*.hs', 'saves/*']"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let drive = tempdir().unwrap();
    let ended = run(folder.path(), &["kiosk", "--check", ".", "--drive", drive.path().to_str().unwrap()], "");
    assert_eq!(fs::read_dir(drive.path()).unwrap().count(), 0, "a check stores nothing");
    let expected = [
        "ok     caves: \"Caves\" runs CAVES.BAT",
        "       caves: writes SAVES/A.SAV (kept)",
        "       caves: writes GAME.CFG, C:/LOG (not kept)",
        "ok     caves: in the attract loop",
        "       caves: writes SAVES/A.SAV, TOP.HS (kept)",
        "       caves: writes GAME.CFG, C:/LOG (not kept)",
    ];
    assert_eq!(Vec::from_iter(ended.stdout.lines().take(6)), expected, "{}", ended.stderr);
    assert_eq!(fs::read(folder.path().join("caves/bin/GAME.CFG")).unwrap(), b"0");
}

#[test]
fn the_usage_is_summed_up_from_an_exhibitions_log_or_from_a_named_one() {
    let (root, folder) = (std::path::Path::new(env!("CARGO_MANIFEST_DIR")), tempdir().unwrap());
    fs::write(folder.path().join("TYPIST.COM"), TYPIST).unwrap();
    fs::write(folder.path().join("kiosk.toml"), "usage_log = 'use.csv'").unwrap();
    let usage = |path| run(folder.path(), &["kiosk", "--usage", path], "");
    assert!(usage(".").stdout.starts_with("No use is logged in "));
    assert_eq!(usage("use.csv").status, 2);
    fs::copy(root.join("tests/formats/kiosk-usage-1.csv"), folder.path().join("use.csv")).unwrap();
    for (path, lists_unplayed) in [(".", true), ("use.csv", false)] {
        let summary = usage(path).stdout;
        assert!(summary.contains("0:00:42") && summary.contains("TYPIST") == lists_unplayed, "{summary}");
    }
    // Two logs that COPY has joined, with a row above the first heading and one after the Ctrl+Z.
    let (log, row) =
        (fs::read_to_string(folder.path().join("use.csv")).unwrap(), "1987-03-30 13:00:00,B,8,quit,1\n");
    fs::write(folder.path().join("all.csv"), format!("{row}{log}\u{FEFF}{log}\x1A\n{row}")).unwrap();
    let joined = usage("all.csv");
    assert!(
        joined.stdout.contains("0:01:40") && joined.stderr.is_empty(),
        "{}{}",
        joined.stdout,
        joined.stderr
    );
    let text = format!("\u{FEFF}{}", fs::read_to_string(folder.path().join("all.csv")).unwrap());
    fs::write(folder.path().join("wide.csv"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)))
        .unwrap();
    assert_eq!(usage("wide.csv").stdout, joined.stdout);
}

#[test]
fn the_help_names_the_chord_and_an_empty_folder_is_refused() {
    let folder = tempdir().unwrap();
    assert!(run(folder.path(), &["kiosk", "--help"], "").stdout.contains("Ctrl+Shift+F12"));
    let ended = run(folder.path(), &["kiosk", "."], "");
    assert_eq!((ended.status, ended.stderr.as_str()), (2, "b800: . has no program to show\n"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_home_key_and_a_click_on_its_hint_leave_a_binary_that_has_hung() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    fs::write(folder.path().join("FREEZER.COM"), FREEZER).unwrap();
    fs::write(folder.path().join("TYPIST.COM"), TYPIST).unwrap();
    let _kiosk = display.b800(folder.path(), "kiosk .");
    for leave in ["key F12", "mousemove 1600 20 click 1"] {
        display.wait_for("Programs");
        display.xdotool("key 1 x x");
        display.wait_for("F12: Menu");
        display.xdotool(leave);
    }
    display.wait_for("Programs");
    display.xdotool("key 2 o k a y");
    display.wait_for("okay");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xrandr"]
fn on_a_bare_x_server_the_picture_follows_the_resolution() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let _kiosk = display.b800(folder.path(), "kiosk");
    display.wait_for("Programs");
    let xrandr = |words: &str| display.tool(&Vec::from_iter(["xrandr"].into_iter().chain(words.split(' '))));
    xrandr("--newmode small 65 1024 1048 1184 1344 768 771 777 806");
    xrandr("--addmode screen small");
    for size in ["1024x768", "1920x1080"] {
        xrandr(&format!("-s {size}"));
        eventually(|| match display.xdotool(&format!("getwindowgeometry {}", display.window())) {
            geometry if geometry.ends_with(size) => Ok(()),
            geometry => Err(geometry),
        });
    }
    display.wait_for("Programs");
}

#[test]
fn a_mistake_is_reported_before_the_screen_is_taken() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.toml"), "volume = 50\nidle_seconds = 'long'").unwrap();
    let ended = run(folder.path(), &["kiosk", "--config", "k.toml"], "");
    assert!(ended.status == 2 && ended.stderr.contains("k.toml:2: "), "{}", ended.stderr);
}

/// The test starts a copy of its own binary as the kiosk, since no built-in program gets stuck.
#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_stuck_program_is_survived_and_cannot_block_the_way_out() {
    const AS_KIOSK: &str = "B800_STUCK_KIOSK";
    if std::env::var_os(AS_KIOSK).is_some() {
        let stuck = Program::new("stuck", "", async |pc, _| {
            pc.print("about to stick").await;
            pc.key().await;
            fs::write("stuck", "").unwrap();
            loop {
                std::thread::park();
            }
        });
        b800::run_command(vec![stuck.in_menu("Stuck", "", &[])], ["b800", "kiosk", "--drive", "c"]);
        std::process::exit(3);
    }
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let start = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["a_stuck_program", "--ignored", "--nocapture"])
            .env(AS_KIOSK, "1")
            .current_dir(folder.path());
        display.launch(
            command
                .stdout(std::process::Stdio::null())
                .stderr(File::create(folder.path().join("log")).unwrap()),
        )
    };
    let get_stuck = || {
        display.wait_for("Programs");
        display.xdotool("key 1");
        display.wait_for("about to stick");
        display.xdotool("key x");
        eventually(|| fs::remove_file(folder.path().join("stuck")).map_err(|cause| cause.to_string()));
    };
    let mut kiosk = start();
    get_stuck();
    get_stuck();
    assert!(fs::read_to_string(folder.path().join("log")).unwrap().contains("a program has hung"));
    assert_eq!(kiosk.terminate(), Some(0));

    let mut kiosk = start();
    get_stuck();
    display.xdotool("keydown ctrl+shift+F12");
    assert_eq!(kiosk.exit_status(), Some(0));
}

/// xinit exits with 0 however its client has ended, so only `always` restarts the kiosk.
#[test]
fn the_documented_unit_restarts_whatever_the_status_and_however_often() {
    let page = include_str!("../../docs/kiosk.md");
    for setting in ["Restart=always", "StartLimitIntervalSec=0"] {
        assert!(page.lines().any(|line| line == setting), "{setting}");
    }
}

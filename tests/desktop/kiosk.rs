use crate::common::run;
use crate::display::{Display, eventually};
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
    display.wait_for("    Press any key    ");
    display.xdotool("key x");
    display.wait_for("Programs");
    display.xdotool("key Down");
    display.wait_for("Still there?");
    display.xdotool("key ctrl+shift+F12");
    display.wait_for("    Press any key    ");
    display.xdotool("key ctrl+q");
    assert_eq!(kiosk.exit_status(), Some(0));
}

#[test]
fn the_stored_settings_of_version_1_are_accepted() {
    let formats = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let ended = run(&formats, &["kiosk", "--check", "--config", "kiosk-1.toml"], "");
    assert_eq!((ended.status, ended.stderr.as_str()), (0, ""));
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

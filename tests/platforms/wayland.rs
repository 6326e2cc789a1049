//! The window and the kiosk through XWayland. The compositor is itself a window that covers our X server.

use crate::display::{Display, Process};
use crate::waiting::eventually;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use tempfile::{TempDir, tempdir};

const NOBODY: u32 = 65_534;

/// A home and a runtime folder in one.
fn home() -> TempDir {
    let home = tempdir().unwrap();
    fs::set_permissions(home.path(), fs::Permissions::from_mode(0o700)).unwrap();
    home
}

fn compositor(name: &str, home: &TempDir) -> Command {
    let mut command = Command::new(name);
    command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path()).env_remove("XDG_DATA_HOME");
    command.env_remove("WAYLAND_DISPLAY").current_dir(home.path()).stderr(Stdio::null());
    command
}

#[test]
fn under_weston_the_window_goes_fullscreen_and_the_kiosk_ends_on_its_chord() {
    let (display, home) = (Display::start(false), home());
    let options = "--backend=x11-backend.so --use-pixman --xwayland --no-config --width=1920 --height=1080";
    let mut weston = display.launch(compositor("weston", &home).args(options.split(' ')).arg("--log=log"));
    let inner = eventually(|| {
        let log = fs::read_to_string(home.path().join("log")).unwrap_or_default();
        let after =
            log.split_once("xserver listening on display ").and_then(|(_, rest)| rest.split_once('\n'));
        after.map(|(name, _)| name.to_owned()).ok_or(log)
    });
    let start = |words: &str| {
        let mut b800 = crate::common::b800(home.path());
        Process::start(
            b800.args(words.split(' ')).env("DISPLAY", &inner).env("ALSA_CONFIG_PATH", "/dev/null"),
        )
    };
    let mut window = start("run --fullscreen shell");
    display.wait_for(r"C:\>");
    display.xdotool("key o k");
    display.wait_for(r"C:\>ok");
    display.xdotool("key Escape e x i t Return");
    assert_eq!(window.exit_status(), Some(0));

    let mut kiosk = start("kiosk");
    display.wait_for("Programs");
    display.xdotool("key alt+F4 1");
    display.wait_for("Scoreboard");
    display.xdotool("key ctrl+shift+F12");
    assert_eq!(kiosk.exit_status(), Some(0));
    weston.terminate();
}

#[test]
fn under_cage_the_kiosk_follows_the_screens_size_and_takes_clicks() {
    let (display, home) = (Display::start(false), home());
    fs::copy(env!("CARGO_BIN_EXE_b800"), home.path().join("b800")).unwrap();
    let mut cage = compositor("cage", &home);
    cage.env("WLR_BACKENDS", "x11").env("WLR_RENDERER", "pixman").args(["--", "./b800", "kiosk"]);
    // cage does not run as root.
    if home.path().metadata().unwrap().uid() == 0 {
        chown(home.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        cage.uid(NOBODY).gid(NOBODY);
    }
    let mut cage = display.launch(&mut cage);
    // Its window has no name that xdotool knows, and is the only one above the root.
    let window = eventually(|| {
        let found = display.tool(&["xdotool", "search", "--onlyvisible", "--class", ""]);
        found.lines().nth(1).map(String::from).ok_or("no window".into())
    });
    display.xdotool(&format!("windowmove {window} 0 0 windowsize {window} 1920 1080"));
    let menu = display.wait_for("1  SLITHER");
    let row = menu.lines().position(|line| line.contains("1  SLITHER")).unwrap();
    let y = (2 * row + 1) * 1080 / 50;
    display.xdotool(&format!(
        "mousemove 440 {y} sleep 0.2 mousemove 450 {y} sleep 0.2 click 1 sleep 0.2 click 1"
    ));
    display.wait_for("Scoreboard");
    display.xdotool("key ctrl+shift+F12");
    assert_eq!(cage.exit_status(), Some(0));
}

//! Desktops that differ from the one that the other tests use.

use super::display::Display;
use crate::captures::{complete_gif, complete_wav};
use crate::common::b800;
use crate::waiting::eventually;
use std::fs;
use tempfile::tempdir;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_input_method_that_is_not_running_does_no_harm() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let _b800 = display.launch(b800(folder.path()).args(["run", "shell"]).env("XMODIFIERS", "@im=ibus"));
    display.enlarge();
    display.wait_for(r"C:\>");
    display.xdotool("key o k");
    display.wait_for(r"C:\>ok");
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn chords_and_the_keypad_work_under_any_layout() {
    // X keycodes: 37 is Ctrl, 64 Alt, 54 lies where C does, 10 is 1, 91 the keypad's Del, 77 NumLock.
    let cases = [
        ("ru", "keydown 37 key 54 keyup 37", "Ctrl Keyc"),
        ("gr,us", "keydown 64 key 54 keyup 64", "Alt Keyc"),
        ("fr", "keydown 37 key 10 24 keyup 37", "Ctrl Key1 Keya"),
        ("de", "key 91 77 91 77", r#"PadDot ",""#),
        ("de", "keydown 20 keydown 61 keyup 20 keyup 61", "ß -"),
        (
            "us",
            "key 78 104 87 112 117 22 Escape 23 67",
            "ScrollLock PadEnter Pad1 PgUp PgDn Backspace Esc Tab F1",
        ),
    ];
    for (layout, keys, expected) in cases {
        let (display, folder) = (Display::start(false), tempdir().unwrap());
        // The first fake key makes the server switch keyboards, which would undo the layout.
        display.xdotool("key 50");
        display.tool(&["setxkbmap", layout]);
        let _b800 = display.b800(folder.path(), "run --record keys.script shell");
        display.enlarge();
        display.wait_for(r"C:\>");
        display.xdotool(keys);
        eventually(|| {
            let recording = fs::read_to_string(folder.path().join("keys.script")).unwrap();
            let held: Vec<_> = recording.lines().filter_map(|line| line.strip_prefix("hold ")).collect();
            if held.join(" ") == expected { Ok(()) } else { Err(format!("{layout}: {held:?}")) }
        });
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn depth_30_shows_the_picture() {
    let (display, folder) = (Display::of_depth(30, false), tempdir().unwrap());
    let _b800 = display.b800(folder.path(), "run --fullscreen");
    display.wait_for("Programs");
    // The title bar is blue, at two thirds of 1023.
    assert_eq!(display.pixels()[960], 682);
}

#[test]
#[ignore = "needs Xvfb"]
fn depth_16_is_refused_with_the_reason() {
    let (display, folder) = (Display::of_depth(16, false), tempdir().unwrap());
    assert_eq!(display.b800(folder.path(), "run").exit_status(), Some(1));
    assert!(fs::read_to_string(folder.path().join("stderr.log")).unwrap().contains("colour depth is 16"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn one_press_leaves_a_fullscreen_that_the_window_manager_has_set() {
    let (display, folder) = (Display::start(true), tempdir().unwrap());
    let _b800 = display.b800(folder.path(), "");
    let window = display.window();
    display.xdotool(&format!("windowactivate --sync {window}"));
    display.ask_for_fullscreen(window.parse().unwrap(), true);
    display.wait_for("F11 Fullscreen");
    display.xdotool("key F11");
    eventually(|| match display.xdotool(&format!("getwindowgeometry {window}")) {
        geometry if geometry.contains("960x720") => Ok(()),
        geometry => Err(geometry),
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn losing_the_server_or_the_window_fails_but_completes_the_captures() {
    for (mode, loss) in
        [("run", None), ("kiosk", None), ("run", Some("windowclose")), ("run", Some("windowkill"))]
    {
        let (display, folder) = (Display::start(false), tempdir().unwrap());
        let mut b800 = display.b800(folder.path(), &format!("{mode} --wav k.wav --gif k.gif"));
        let wav = folder.path().join("k.wav");
        eventually(|| wav.metadata().ok().filter(|file| file.len() > 20_000).ok_or("no sound yet".into()));
        match loss {
            Some(command) => drop(display.xdotool(&format!("{command} {}", display.window()))),
            None => drop(display),
        }
        assert_eq!(b800.exit_status(), Some(1), "{mode} {loss:?}");
        assert!(complete_wav(&wav) > 0 && complete_gif(&folder.path().join("k.gif")) > 100);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_pause_key_is_not_break() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let _b800 = display.b800(folder.path(), "run --record keys.script shell");
    display.enlarge();
    display.wait_for(r"C:\>");
    display.xdotool("key Pause");
    eventually(|| match fs::read_to_string(folder.path().join("keys.script")).unwrap() {
        recording if recording.contains("hold Pause") => Ok(()),
        recording => Err(recording),
    });
}

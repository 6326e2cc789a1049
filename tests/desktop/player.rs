//! From opening a game to continuing it, in the real window and in a terminal.

use super::display::Display;
use super::terminal::Terminal;
use crate::common::{headless, run, zipped};
use crate::waiting::eventually;
use std::fs;
use std::path::Path;
use tempfile::{TempDir, tempdir};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

/// MOV AH, 1; INT 21h; JMP to the start
const ECHO: [u8; 6] = [0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xFA];
const GAME: &str = "Downloads/Echo Quest.zip";

fn home_with_game() -> TempDir {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("Downloads")).unwrap();
    fs::write(folder.path().join(GAME), zipped(&[("ECHO.COM", ECHO)])).unwrap();
    folder
}

/// Waits for `text`, and clicks its last occurrence. The picture is 1440x1080, between bars of 240.
fn click(display: &Display, text: &str) {
    let screen = display.wait_for(text);
    let found = screen.lines().enumerate().filter_map(|(row, line)| Some((row, &line[..line.find(text)?])));
    let (row, before) = found.last().unwrap();
    display.xdotool(&format!(
        "mousemove {} {} click 1",
        249 + 18 * before.chars().count(),
        21 + 216 * row / 5
    ));
}

fn wait_for_title(display: &Display, title: &str) {
    eventually(|| match display.xdotool(&format!("getwindowname {}", display.window())) {
        name if name == title => Ok(()),
        name => Err(name),
    });
}

#[test]
fn a_path_or_an_option_needs_no_command() {
    let home = home_with_game();
    for arguments in [&[GAME][..], &["--cpu", "286", GAME], &["Downloads"]] {
        let ended = run(home.path(), arguments, "");
        assert!(ended.stderr.contains("cannot open a window"), "{}", ended.stderr);
    }
    assert!(run(home.path(), &["gone.zip"], "").stderr.contains("gone.zip: "));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_is_opened_and_continued_with_the_keyboard_alone() {
    let (display, home) = (Display::start(false), home_with_game());
    let mut b800 = display.b800(home.path(), "");
    display.enlarge();
    display.wait_for("Open a program");
    display.xdotool("key Up Return");
    display.wait_for("Its main program is ECHO.COM");
    display.xdotool("key Return");
    display.wait_for("Ctrl+F12 Menu ");
    wait_for_title(&display, "b800 - Echo Quest (ECHO.COM)");
    display.xdotool("key o n e shift+F11");
    display.wait_for("16 MHz");
    assert_eq!(b800.terminate(), Some(0));

    let _b800 = display.b800(home.path(), "");
    display.enlarge();
    display.wait_for("Your shelf");
    display.xdotool("key Return");
    display.wait_for("Start anew");
    display.xdotool("key Return");
    display.wait_for("one");
    display.xdotool("key t w o");
    display.wait_for("onetwo");

    // A script does not get the title's settings.
    headless(home.path(), &format!("machine --record r.script\nrun {GAME:?}\nsleep 1s"));
    assert!(!fs::read_to_string(home.path().join("r.script")).unwrap().contains("mhz"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_is_opened_and_continued_with_the_mouse_alone() {
    let (display, home) = (Display::start(false), home_with_game());
    let mut b800 = display.b800(home.path(), "");
    display.enlarge();
    click(&display, "Open a program");
    display.wait_for("Its main program");
    click(&display, "  Start  ");
    wait_for_title(&display, "b800 - Echo Quest (ECHO.COM)");
    display.xdotool("click 3");
    for entry in ["Keys", "Type a key", " Q "] {
        click(&display, entry);
    }
    display.wait_for("q ");
    display.xdotool("click 3");
    click(&display, "Quit");
    assert_eq!(b800.exit_status(), Some(0));

    let _b800 = display.b800(home.path(), "");
    display.enlarge();
    click(&display, "Your shelf");
    click(&display, "Enter Continue");
    let screen = display.wait_for("Continued");
    // The cursor blinks in the second cell.
    assert!(screen.starts_with("q  ") || screen.starts_with("q¿ "), "{screen}");
}

/// Does what a file manager does, by the XDND specification. Returns whether the window has accepted the file.
fn drop_file(display: &Display, path: &Path) -> bool {
    let (connection, screen) = x11rb::connect(Some(display.name())).unwrap();
    let atom = |name: &str| connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, target) = (connection.generate_id().unwrap(), display.window().parse().unwrap());
    let (root, values) = (connection.setup().roots[screen].root, CreateWindowAux::new());
    connection.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &values).unwrap();
    connection.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let send = |kind: &str, data: [u32; 5]| {
        let message = ClientMessageEvent::new(32, target, atom(kind), data);
        connection.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    send("XdndEnter", [source, 5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [source, 0, 100 << 16 | 100, 0, atom("XdndActionCopy")]);
    loop {
        match eventually(|| connection.poll_for_event().unwrap().ok_or("no answer".into())) {
            Event::ClientMessage(status) if status.type_ == atom("XdndStatus") => {
                assert_eq!(status.data.as_data32()[1] & 1, 1);
                send("XdndDrop", [source, 0, 0, 0, 0]);
            }
            Event::ClientMessage(finished) => return finished.data.as_data32()[1] & 1 == 1,
            Event::SelectionRequest(request) => {
                let list = format!("file://{}\r\n", path.display()).replace(' ', "%20");
                let (requestor, property, target) = (request.requestor, request.property, request.target);
                connection
                    .change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes())
                    .unwrap();
                let (time, selection, response_type) =
                    (request.time, request.selection, SELECTION_NOTIFY_EVENT);
                let notice = SelectionNotifyEvent {
                    response_type,
                    sequence: 0,
                    time,
                    requestor,
                    selection,
                    target,
                    property,
                };
                connection
                    .send_event(false, requestor, EventMask::NO_EVENT, notice)
                    .unwrap()
                    .check()
                    .unwrap();
            }
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_file_that_is_dropped_on_the_window_is_played() {
    let (display, home) = (Display::start(false), home_with_game());
    let _b800 = display.b800(home.path(), "");
    display.enlarge();
    display.wait_for("Drop a game here");
    assert!(drop_file(&display, &home.path().join(GAME)));
    wait_for_title(&display, "b800 - Echo Quest (ECHO.COM)");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_captured_mouse_goes_on_beyond_the_window_s_edge() {
    let (display, home) = (Display::start(false), tempdir().unwrap());
    // Resets the mouse, prints a dot, and reads the motion counters for ever.
    fs::write(home.path().join("AIM.COM"), b"\x31\xC0\xCD\x33\xB0.\xCD\x29\xB8\x0B\x00\xCD\x33\xEB\xF9")
        .unwrap();
    let _b800 = display.b800(home.path(), "run --record aim.script AIM.COM");
    display.enlarge();
    display.wait_for(". ");
    display.xdotool("mousemove 960 540 click 1");
    display.wait_for("is captured");
    for step in 1..=30 {
        display.xdotool("mousemove_relative 100 0");
        eventually(|| {
            let recording = fs::read_to_string(home.path().join("aim.script")).unwrap();
            let moves =
                recording.lines().filter_map(|line| line.strip_prefix("mouse-by ")?.strip_suffix(" 0"));
            let sum: i32 = moves.map(|distance| distance.parse::<i32>().unwrap()).sum();
            if sum == 100 * step { Ok(()) } else { Err(recording) }
        });
    }
    display.xdotool("click 2");
    display.wait_for("Paused");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_replay_that_is_recorded_from_the_menu_goes_on_from_there() {
    let (display, home) = (Display::start(false), home_with_game());
    fs::rename(home.path().join(GAME), home.path().join("echo.zip")).unwrap();
    let mut b800 = display.b800(home.path(), "echo.zip");
    display.enlarge();
    display.wait_for("Ctrl+F12");
    display.xdotool("key o n e");
    display.wait_for("one");
    display.xdotool("key ctrl+F12");
    display.wait_for("Paused");
    for entry in ["Recording", "Record a replay"] {
        click(&display, entry);
    }
    display.wait_for("Recording to b800-0001.script");
    display.xdotool("key t w o");
    display.wait_for("onetwo");
    display.xdotool("key ctrl+F12");
    display.wait_for("Paused");
    for entry in ["Recording", "Stop recording", "Record picture"] {
        click(&display, entry);
    }
    display.wait_for("b800-0001.gif");
    assert_eq!(b800.terminate(), Some(0));
    let recording = fs::read_to_string(home.path().join("b800-0001.script")).unwrap();
    assert_eq!(headless(home.path(), &format!("{recording}text -")).trim(), "onetwo");
    assert_eq!(fs::read(home.path().join("b800-0001.gif")).unwrap().last(), Some(&b';'));
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_has_the_menu_and_the_shelf() {
    let home = home_with_game();
    let game = home.path().join(GAME);
    let words = [env!("CARGO_BIN_EXE_b800"), "--tty", game.to_str().unwrap()];
    let terminal = Terminal::open("25", &words);
    terminal.wait_for("Ctrl+F12 Menu");
    terminal.tmux(&["send-keys", "one"]);
    terminal.wait_for("one");
    terminal.tmux(&["send-keys", "-l", "\x1b[24;5~"]);
    terminal.wait_for("Save a state");
    terminal.tmux(&["send-keys", "b", "Enter"]);
    terminal.wait_for("Start anew");
    terminal.tmux(&["send-keys", "Enter", "two"]);
    terminal.wait_for("onetwo");
}

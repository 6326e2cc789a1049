//! Tests that send the same requests as the page.

use super::{LinkParams, Page, launch};
use crate::diskettes::image;
use crate::frontend::tests::{catalog, game_zip, play_save_and_rewind, record_and_replay, zipped};
use crate::os::capture::CaptureFiles;
use crate::session::{Options, Session};
use serde_json::{Value, json};
use std::io::{Cursor, Read};

/// See `scribe.asm` beside it. It writes LOG, and says "whole" after Esc if all has gone well.
const SCRIBE: &[u8] = include_bytes!("../../../tests/states/SCRIBE.COM");
const SLOW: &str = "--cpu-mhz 2";

fn ask(page: &mut Page, name: &str, fields: Value, bytes: &[u8]) -> (Value, Vec<u8>) {
    let reply = page.answer(&[format!("{}\n", json!({ name: fields })).as_bytes(), bytes].concat());
    let line_end = reply.iter().position(|&byte| byte == b'\n').unwrap();
    (serde_json::from_slice(&reply[..line_end]).unwrap(), reply[line_end + 1..].into())
}

/// Gives the files that are asked for.
fn start(page: &mut Page, launch: Value, site: &[(&str, &[u8])]) -> Value {
    loop {
        let (reply, _) = ask(page, "start", launch.clone(), b"");
        let Some(name) = reply["wanted"].as_str() else { return reply };
        let bytes = site.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes);
        ask(page, "give", json!({ "name": name, "exists": bytes.is_some() }), bytes.unwrap_or_default());
    }
}

/// Returns the last status, or the first that reports a failure.
fn run(page: &mut Page, millis: u32) -> Value {
    let mut status = Value::Null;
    for _ in 0..millis / 20 {
        let failure = ask(page, "run", json!({ "millis": 20, "listens": false }), b"").0["failure"].take();
        status = ask(page, "update", json!({}), b"").0;
        status["failure"] = failure;
        if !status["failure"].is_null() {
            break;
        }
    }
    status
}

fn text(page: &mut Page) -> String {
    ask(page, "text", json!({}), b"").0["text"].as_str().unwrap().into()
}

fn type_line(page: &mut Page, line: &str) {
    ask(page, "paste", json!({ "text": format!("{line}\n") }), b"");
    run(page, 1_000);
}

fn storage(page: &mut Page, name: &str, fields: Value, bytes: &[u8]) -> (Value, Vec<u8>) {
    ask(page, "storage", json!({ name: fields }), bytes)
}

fn first_package(page: &mut Page) -> Value {
    storage(page, "list", json!({}), b"").0["packages"][0].clone()
}

#[test]
fn files_are_listed_downloaded_and_brought_back() {
    let (page, shell) = (&mut Page::default(), json!({ "run": "shell", "key": "built-in" }));
    ask(page, "clock", json!({ "date": "1991-06-15T12:34:56", "tag": 1 }), b"");
    let id = start(page, shell.clone(), &[])["id"].take();
    assert_eq!(run(page, 20)["changes"], 0);
    type_line(page, "echo mine> NOTE.TXT");
    assert_ne!(run(page, 20)["changes"], 0);
    storage(page, "merge", json!({ "revision": 0, "rows": [] }), b"");
    let listed = first_package(page);
    assert_eq!([&listed["size"], &listed["date"]], [&json!(6), &json!("1991-06-15T12:34:56")]);

    let (_, download) = storage(page, "export", json!({ "id": id }), b"");
    let mut note = String::new();
    let mut zip = zip::ZipArchive::new(Cursor::new(&download)).unwrap();
    zip.by_name("NOTE.TXT").unwrap().read_to_string(&mut note).unwrap();
    assert_eq!(note, "mine\r\n");
    let other = &mut Page::default();
    start(other, shell, &[]);
    storage(other, "import", json!({ "id": id, "is_chosen": false }), &download);
    type_line(other, "type NOTE.TXT");
    assert!(text(other).contains("mine"));
}

#[test]
fn the_stored_drive_of_version_1_opens_and_a_later_one_is_left_alone() {
    let migrate = |page: &mut Page, bytes: &[u8]| {
        let label = json!({ "key": "built-in", "title": "Built-in programs", "link": "", "changes_length": bytes.len() });
        storage(page, "migrate", label, bytes).0
    };
    let page = &mut Page::default();
    assert_eq!(migrate(page, b"b800 drive 2\n")["error"], "a drive of version 2 needs a newer b800");
    migrate(page, include_bytes!("../../../tests/formats/browser-drive-1.bin"));
    start(page, json!({ "run": "shell", "key": "built-in" }), &[]);
    type_line(page, "type NOTE.TXT");
    assert!(text(page).contains("mine"));
}

#[test]
fn a_file_that_cannot_run_is_refused_and_nothing_is_stored_for_it() {
    let mut windows = [0; 0x80];
    windows[..2].copy_from_slice(b"MZ");
    windows[0x3C] = 0x40;
    let with_header = |header: &[u8]| [&windows[..0x40], header, &[2; 0x40]].concat();
    let page = &mut Page::default();
    start(page, json!({}), &[]);
    for (name, bytes, cause) in [
        ("NEW.EXE", with_header(b"PE\0\0"), "is a program for Windows"),
        ("OLD.EXE", with_header(b"NE"), "is a program for Windows"),
        ("NONE.COM", Vec::new(), "is empty"),
        ("HUGE.COM", vec![0x90; 2 << 20], "HUGE.COM"),
    ] {
        for (file, bytes) in [(name, bytes.clone()), ("a.zip", zipped(&[(name, &bytes)]))] {
            ask(page, "forget_files", json!({}), b"");
            let reply = start(page, json!({ "run": file, "key": "#dropped-1" }), &[(file, &bytes)]);
            assert!(reply["error"].as_str().is_some_and(|error| error.contains(cause)), "{name}: {reply}");
        }
    }
    run(page, 100);
    assert!(text(page).contains("SLITHER") && first_package(page).is_null());
}

#[test]
fn a_state_goes_on_after_a_new_start_but_not_on_another_zip() {
    let (game, other) =
        (zipped(&[("A/SCRIBE.COM", SCRIBE), ("NOTES", b"")]), zipped(&[("SCRIBE.COM", SCRIBE)]));
    let (page, site) = (&mut Page::default(), [("dos/game.zip", &game[..]), ("other.zip", &other)]);
    start(page, json!({ "key": "game", "run": "dos/game.zip", "machine": SLOW }), &site);
    assert_eq!(run(page, 300)["can_save"], true);
    ask(page, "button", json!({ "name": "save" }), b"");
    let package = first_package(page);
    let (_, state) =
        storage(page, "export", json!({ "id": package["id"], "state": package["states"][0]["id"] }), b"");
    start(page, json!({ "key": "other", "run": "other.zip", "machine": SLOW }), &site);
    let (reply, _) = ask(page, "load", json!({ "name": "s.state" }), &state);
    assert_eq!(
        reply["error"],
        r"s.state: it was saved by C:\A\SCRIBE.COM, and that program is not on this drive"
    );

    start(page, json!({ "key": "game", "run": "dos/game.zip", "machine": "--cd A" }), &site);
    ask(page, "load", json!({ "name": "s.state" }), &state);
    ask(page, "press", json!({ "code": "Escape", "key": "Escape", "is_mac": false }), b"");
    ask(page, "release", json!({ "code": "Escape" }), b"");
    assert_eq!(run(page, 2_000)["ending"], "The program has ended.");
    assert!(text(page).contains("whole"));
}

#[test]
fn the_main_program_starts_and_the_list_opens_in_its_folder() {
    let zip =
        zipped(&[("INFO/README", b""), ("GAMES/A/PLAY.BAT", b"pause"), ("GAMES/A/SETUP.BAT", b"pause")]);
    let page = &mut Page::default();
    assert_eq!(start(page, json!({ "run": "a.zip" }), &[("a.zip", &zip)])["has_list"], true);
    run(page, 200);
    assert!(text(page).contains("Press any key"));
    start(page, json!({ "run": "a.zip", "args": "browse" }), &[("a.zip", &zip)]);
    run(page, 200);
    assert!(text(page).contains(r"C:\GAMES\A") && text(page).contains("SETUP"));
}

#[test]
fn a_script_plays_in_step_with_the_clock_and_says_where_it_fails() {
    let script = b"run shell\nsleep 1s\ntype \"echo one\\r\"\nsleep 1s\nexpect \"two\"";
    let page = &mut Page::default();
    start(page, json!({ "play": "demos/a.script" }), &[("demos/a.script", script)]);
    ask(page, "paste", json!({ "text": "two" }), b"");
    assert!(run(page, 900)["ending"].is_null() && !text(page).contains("one"));
    assert!(run(page, 900)["ending"].is_null() && text(page).contains("one"));
    assert_eq!(run(page, 900)["failure"], "demos/a.script:5: \"two\" is not on the screen");
}

#[test]
fn a_bad_file_is_named_and_the_old_machine_keeps_running() {
    let (empty, page) = (zipped(&[("README", b"")]), &mut Page::default());
    let site: [(&str, &[u8]); 4] =
        [("photo.jpg", b""), ("cut.zip", &empty[..30]), ("empty.zip", &empty), ("a.script", b"\nrnu")];
    start(page, json!({}), &[]);
    for (launch, error) in [
        (json!({ "run": "cut.zip" }), "cut.zip: not a zip file, or a damaged one"),
        (json!({ "run": "empty.zip" }), "empty.zip holds no .COM, .EXE or .BAT file"),
        (json!({ "run": "none.exe" }), "there is no program called none.exe"),
        (
            json!({ "run": "photo.jpg" }),
            "photo.jpg is not a .COM, .EXE or .BAT file, an archive or a diskette image",
        ),
        (json!({ "play": "a.script" }), "a.script:2: "),
        (json!({ "machine": "--cpu 68000" }), "the link:1: machine: "),
        (json!({ "machine": "--drive games" }), "games: a browser cannot read a folder"),
    ] {
        let reply = start(page, launch, &site);
        assert!(reply["error"].as_str().is_some_and(|said| said.starts_with(error)), "{reply}");
    }
    run(page, 100);
    assert!(text(page).contains("SLITHER"));
}

#[test]
fn the_first_picture_is_whole_and_the_next_has_only_what_changed() {
    let page = &mut Page::default();
    start(page, json!({}), &[]);
    ask(page, "resize", json!({ "width": 720, "height": 540 }), b"");
    run(page, 100);
    let (reply, pixels) = ask(page, "draw", json!({}), b"");
    assert_eq!((&reply["areas"], pixels.len()), (&json!([[0, 0, 720, 540]]), 720 * 540 * 4));
    // The menu's background is the VGA's blue.
    assert_eq!(pixels[..4], [0, 0, 0xAA, 0xFF]);
    assert_eq!(ask(page, "draw", json!({}), b"").0["areas"], json!([]));
}

#[test]
fn a_tap_does_not_repeat_when_the_page_stalls_but_a_held_key_does() {
    let page = &mut Page::default();
    start(page, json!({ "run": "shell" }), &[]);
    run(page, 1_000);
    ask(page, "press", json!({ "code": "KeyO", "key": "o", "is_mac": false }), b"");
    ask(page, "run", json!({ "millis": 900, "listens": false }), b"");
    ask(page, "release", json!({ "code": "KeyO" }), b"");
    ask(page, "press", json!({ "code": "KeyK", "key": "k", "is_mac": false }), b"");
    // It repeats at 500, 592 and 683 ms.
    run(page, 700);
    assert!(text(page).lines().any(|line| line.trim_end() == r"C:\>okkkk"), "{}", text(page));
}

#[test]
fn a_game_is_played_saved_rewound_and_recorded_on_the_pages_machine() {
    let page = &mut Page::default();
    start(page, json!({ "run": "game.zip" }), &[("game.zip", &game_zip())]);
    let session = page.session().unwrap();
    let wait = &|span| session.host.advance_clock(span);
    play_save_and_rewind(&mut session.handle.session(), wait);
    // The page has nowhere to put a recording, so the test lends it a file.
    let start = |_: &std::path::Path, options: Options| {
        let link = LinkParams { run: "game.zip".into(), ..LinkParams::default() };
        let mut launch = launch::resolve(&link, &session.host, &catalog()).unwrap().launch;
        launch.options = options.or(launch.options);
        Session::start(session.host.clone(), &launch, &catalog(), Some(Box::<CaptureFiles>::default()))
            .unwrap()
    };
    record_and_replay(start, wait);
}

#[test]
fn dropped_images_are_a_set_whose_changes_and_printouts_are_kept() {
    let batch = b"@echo off\r\ntype C:\\KEPT\r\ntype X\r\necho new> X\r\necho on c> C:\\KEPT\r\n\
        echo a page>PRN\r\npause\r\n";
    let (first, second) = (image(360, &[("GO.BAT", batch), ("X", b"old")]), image(160, &[("Y", b"y")]));
    let page = &mut Page::default();
    let drop_both = |page: &mut Page| {
        for (name, bytes) in [("d1.img", &first), ("d2.img", &second)] {
            ask(page, "give", json!({ "name": name, "exists": true }), bytes);
        }
        let id = start(page, json!({ "run": ".", "key": "#1", "title": "d1.img" }), &[])["id"].take();
        assert_eq!(run(page, 1_000)["diskettes"], json!([1, 2]));
        id
    };
    drop_both(page);
    assert!(text(page).contains("old"));
    ask(page, "button", json!({ "name": "swap" }), b"");
    assert_eq!(run(page, 20)["notices"], json!(["Diskette 2 of 2 is in A:"]));
    let id = drop_both(page);
    assert!(text(page).starts_with("on c") && text(page).contains("new"), "{}", text(page));
    let before = run(page, 20)["changes"].take();
    assert_ne!(run(page, 6_000)["changes"], before);
    let listed = storage(page, "list", json!({}), b"").0["packages"].take();
    let own = listed.as_array().unwrap().iter().find(|package| package["id"] == id).unwrap();
    assert_eq!(own["printouts"].as_array().unwrap().len(), 4, "{listed}");
    let (_, html) = storage(page, "printout", json!({ "id": id, "name": "0002.html" }), b"");
    assert!(String::from_utf8(html).unwrap().contains("<div>a page</div>"));
}

#[test]
fn checkpoints_for_rewinding_are_spaced_by_what_they_cost() {
    let entries_after = |update_millis: u32| {
        let page = &mut Page::default();
        start(page, json!({ "run": "game.zip", "key": "game" }), &[("game.zip", &game_zip())]);
        for _ in 0..40 {
            ask(page, "run", json!({ "millis": 100, "listens": false, "update_millis": update_millis }), b"");
            ask(page, "update", json!({}), b"");
        }
        ask(page, "button", json!({ "name": "menu" }), b"");
        for name in ["Down", "Down", "Down", "Enter"] {
            for is_down in [true, false] {
                ask(page, "touch", json!({ "name": name, "is_down": is_down }), b"");
            }
        }
        text(page)
    };
    assert!(entries_after(0).contains("2 seconds ago"));
    // A checkpoint that takes 60 ms is affordable every three seconds, so once in these four.
    let sparse = entries_after(60);
    assert!(sparse.contains("1 second ago") && !sparse.contains("seconds ago"), "{sparse}");
}

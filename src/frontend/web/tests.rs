//! Tests that send the same requests as the page.

use super::{LinkParams, Page, launch};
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
fn start(page: &mut Page, launch: Value, site: &[(&str, &[u8])], kept: &[u8]) -> Value {
    loop {
        let (reply, _) = ask(page, "start", launch.clone(), kept);
        let Some(name) = reply["wanted"].as_str() else { return reply };
        let bytes = site.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes);
        ask(page, "give", json!({ "name": name, "exists": bytes.is_some() }), bytes.unwrap_or_default());
    }
}

/// Returns the last status, or the first that reports a failure.
fn run(page: &mut Page, millis: u32) -> Value {
    let mut status = Value::Null;
    for _ in 0..millis / 20 {
        status = ask(page, "run", json!({ "millis": 20, "listens": false }), b"").0;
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

#[test]
fn changes_are_reported_once_restored_and_downloadable() {
    let page = &mut Page::default();
    start(page, json!({ "run": "shell" }), &[], b"");
    assert!(ask(page, "take_changes", json!({}), b"").1.is_empty());
    type_line(page, "echo mine> NOTE.TXT");
    assert_eq!(run(page, 20)["has_changes"], true);
    let (_, kept) = ask(page, "take_changes", json!({}), b"");
    assert!(ask(page, "take_changes", json!({}), b"").1.is_empty() && run(page, 20)["has_changes"] == false);

    start(page, json!({ "run": "shell" }), &[], &kept);
    type_line(page, "type NOTE.TXT");
    assert!(text(page).contains("mine"));
    let mut zip = zip::ZipArchive::new(Cursor::new(ask(page, "zip", json!({}), &kept).1)).unwrap();
    let mut note = String::new();
    zip.by_name("NOTE.TXT").unwrap().read_to_string(&mut note).unwrap();
    assert_eq!(note, "mine\r\n");
}

#[test]
fn the_stored_drive_of_version_1_opens_and_a_later_one_is_left_alone() {
    let page = &mut Page::default();
    start(page, json!({ "run": "shell" }), &[], include_bytes!("../../../tests/formats/browser-drive-1.bin"));
    type_line(page, "type NOTE.TXT");
    assert!(text(page).contains("mine"));
    let reply = start(page, json!({}), &[], b"b800 drive 2\n");
    assert_eq!(reply["warning"], "a drive of version 2 needs a newer b800");
}

#[test]
fn a_state_goes_on_after_a_new_start_but_not_on_another_zip() {
    let (game, other) =
        (zipped(&[("A/SCRIBE.COM", SCRIBE), ("NOTES", b"")]), zipped(&[("SCRIBE.COM", SCRIBE)]));
    let (page, site) = (&mut Page::default(), [("dos/game.zip", &game[..]), ("other.zip", &other)]);
    start(page, json!({ "run": "dos/game.zip", "machine": SLOW }), &site, b"");
    assert_eq!(run(page, 300)["can_save"], true);
    let (_, state) = ask(page, "save", json!({}), b"");
    start(page, json!({ "run": "other.zip", "machine": SLOW }), &site, b"");
    let (reply, _) = ask(page, "load", json!({ "name": "s.state" }), &state);
    assert_eq!(reply["error"], "s.state: drive C:: the state was saved with another zip file");

    start(page, json!({ "run": "dos/game.zip", "machine": "--cd A" }), &site, b"");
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
    assert_eq!(start(page, json!({ "run": "a.zip" }), &[("a.zip", &zip)], b"")["has_list"], true);
    run(page, 200);
    assert!(text(page).contains("Press any key"));
    start(page, json!({ "run": "a.zip", "args": "browse" }), &[("a.zip", &zip)], b"");
    run(page, 200);
    assert!(text(page).contains(r"C:\GAMES\A") && text(page).contains("SETUP"));
}

#[test]
fn a_script_plays_in_step_with_the_clock_and_says_where_it_fails() {
    let script = b"run shell\nsleep 1s\ntype \"echo one\\r\"\nsleep 1s\nexpect \"two\"";
    let page = &mut Page::default();
    start(page, json!({ "play": "demos/a.script" }), &[("demos/a.script", script)], b"");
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
    start(page, json!({}), &[], b"");
    for (launch, error) in [
        (json!({ "run": "cut.zip" }), "cut.zip: not a zip file, or a damaged one"),
        (json!({ "run": "empty.zip" }), "empty.zip holds no .COM, .EXE or .BAT file"),
        (json!({ "run": "none.exe" }), "there is no program called none.exe"),
        (json!({ "run": "photo.jpg" }), "photo.jpg is not a .COM, .EXE, .BAT or .zip file"),
        (json!({ "play": "a.script" }), "a.script:2: "),
        (json!({ "machine": "--cpu 68000" }), "the link:1: machine: "),
        (json!({ "machine": "--drive games" }), "games: a browser cannot read a folder"),
    ] {
        let reply = start(page, launch, &site, b"");
        assert!(reply["error"].as_str().is_some_and(|said| said.starts_with(error)), "{reply}");
    }
    run(page, 100);
    assert!(text(page).contains("SLITHER"));
}

#[test]
fn the_first_picture_is_whole_and_the_next_has_only_what_changed() {
    let page = &mut Page::default();
    start(page, json!({}), &[], b"");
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
    start(page, json!({ "run": "shell" }), &[], b"");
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
    start(page, json!({ "run": "game.zip" }), &[("game.zip", &game_zip())], b"");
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

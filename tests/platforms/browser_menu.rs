//! The site in Chromium: the menu, the shelf and gamepads. The game is `tests/formats/data-folder-1/game.asm`.

use crate::browser_storage::{LINK, expect_answer, start, with_game};
use crate::chromium::Chromium;
use crate::visit::Visit;
use serde_json::json;

/// No pad can be attached, so this stands in for the API. `press` returns when the page has seen the button go down and up.
const PAD: &str = "
    window.pad = { connected: true, buttons: Array.from({ length: 17 }, () => ({ pressed: false })), axes: [0, 0, 0, 0] };
    let polled = () => {};
    navigator.getGamepads = () => (polled(), [null, pad]);
    window.press = async (index) => {
        for (const pressed of [true, false]) {
            pad.buttons[index].pressed = pressed;
            await new Promise((resolve) => (polled = resolve));
        }
    };
    dispatchEvent(new Event('gamepadconnected'));";

/// Says when the joystick is at the far right with its first button down, by INT 15h.
const JOYSTICK: &str = "org 100h
    mov al, '>'
    int 29h
    poll: hlt
    mov ah, 84h
    mov dx, 1
    int 15h
    jc poll
    shr ax, 2
    cmp ax, bx
    jbe poll
    mov ah, 84h
    xor dx, dx
    int 15h
    test al, 10h
    jnz poll
    mov dx, words
    mov ah, 9
    int 21h
    ret
    words: db 'up, right and fire$'";

const STORED_ROWS: &str =
    "import('./store.js').then((store) => store.transact((table) => store.result(table('entries').count())))";

/// Spaces after an entry tell it from the heading of its help.
fn choose(tab: &mut Chromium, entries: &[&str]) {
    for entry in entries {
        tab.click_text(entry);
    }
}

#[test]
fn the_mouse_alone_leads_from_a_dropped_game_to_continuing_it_on_a_later_visit() {
    let mut visit = Visit::new();
    visit.put_program("ECHO.COM", "org 100h\nmov al, '>'\nint 29h\nnext: mov ah, 1\nint 21h\njmp next");
    let program = visit.folder.path().join("ECHO.COM");
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.drop_file(&program);
    tab.wait_for_value("document.title", json!("ECHO.COM - b800"));
    tab.click("Menu");
    choose(tab, &["Keys", "Type a key  ", " Q "]);
    tab.wait_for(">q");

    let tab = visit.open("");
    choose(tab, &["Your shelf  ", "  Continue  "]);
    tab.wait_for("Continued");
    tab.press("r");
    tab.wait_for(">qr");
    tab.wait_until("location.hash.startsWith('#dropped-')");
}

#[test]
fn the_shelf_starts_the_title_that_was_chosen_and_not_the_last_of_its_zip() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    tab.press("a");
    tab.wait_for("saved");
    let tab = visit.open("?run=game.zip&args=EP2/GAME");
    tab.wait_for("Episode 2");
    tab.click("Home");
    choose(tab, &["Your shelf  "]);
    tab.wait_for("Open another");
    // The two may have been played within one second.
    if !tab.wait_for("Last played").contains("Start anew") {
        tab.press("ArrowDown");
    }
    choose(tab, &["  Continue  "]);
    tab.wait_for("Continued");
    expect_answer(tab, "E1/1 has E1/1");
}

#[test]
fn a_slot_and_a_setting_outlast_a_reload_and_a_link_has_priority() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    tab.press("a");
    tab.click("Menu");
    choose(tab, &["Save a state", "  Save  "]);
    tab.wait_for("Saved in slot 1");
    tab.press("Escape");
    choose(tab, &["Speed", "8 MHz"]);
    tab.click("Files");
    tab.wait_for("Slot 1 of EP1\\GAME");

    let tab = start(&mut visit);
    tab.click("Menu");
    tab.wait_for("Paused");
    tab.press("s s");
    tab.wait_until(
        "spoken.innerText.includes('Speed, Shift+F11') && spoken.innerText.includes('run at 8 MHz')",
    );
    choose(tab, &["Load a state"]);
    // The state that was kept on leaving is newer.
    tab.wait_for("Automatic");
    tab.press("s Enter");
    tab.wait_for("Loaded");
    expect_answer(tab, "E1/1 has E1/1");

    let tab = visit.open(&format!("{LINK}&machine=--cpu-mhz+12"));
    tab.wait_for("Episode 1");
    tab.click("Menu");
    tab.press("s s");
    tab.wait_for("run at 12 MHz");
}

#[test]
fn a_new_edition_is_offered_the_saved_games_of_the_old_one() {
    let mut visit = Visit::new();
    let batch = |name: &str| {
        format!("@echo off\r\nif exist SAVE echo Welcome back\r\necho x> {name}\r\necho Ready\r\npause")
    };
    let [old, new] = [("game1.zip", "SAVE"), ("game2.zip", "NUL")]
        .map(|(zip, name)| visit.put_zip(zip, "PLAY.BAT", batch(name).as_bytes()));
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.drop_file(&old);
    tab.wait_for("Ready");
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.drop_file(&new);
    assert!(!tab.wait_for("Ready").contains("Welcome back"));
    tab.click("Menu");
    choose(tab, &["Carry saves over"]);
    tab.wait_for("Welcome back");
}

#[test]
fn a_finger_slides_to_an_entry_and_chooses_it_when_it_is_lifted() {
    let mut visit = with_game();
    visit.tab.become_phone();
    let tab = start(&mut visit);
    tab.tap("Menu");
    let [from, to] = ["Restart", "Machine"].map(|entry| tab.place_of_text(entry));
    for (kind, points) in [("touchStart", json!([from])), ("touchMove", json!([to])), ("touchEnd", json!([]))]
    {
        tab.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }
    tab.wait_for("Restart with these");
}

#[test]
fn a_gamepad_works_the_menu_and_is_the_joystick() {
    let (a, b, select, down) = (0, 1, 8, 13);
    let mut visit = Visit::new();
    visit.put_program("JOY.COM", JOYSTICK);
    let tab = visit.open("?run=JOY.COM");
    tab.wait_for(">");
    tab.evaluate(PAD);
    for (button, screen) in
        [(select, "Paused"), (down, "Keeps the whole"), (a, "Slot 6"), (b, "Rewind"), (b, ">")]
    {
        tab.evaluate(&format!("press({button})"));
        tab.wait_until(&format!("text.textContent.includes({screen:?})"));
    }
    tab.evaluate("pad.axes = [1, -1, 0, 0]; pad.buttons[0].pressed = true");
    tab.wait_for("up, right and fire");
}

#[test]
fn a_frame_stores_nothing_until_it_is_used_and_leads_to_no_other_program() {
    let mut visit = with_game();
    visit.put("museum.html", format!(r#"<iframe src="./{LINK}" width="800" height="650"></iframe>"#));
    let shows = |words: &str| format!("frames[0].document.body.innerText.includes({words:?})");
    visit.open("museum.html").wait_until(&shows("Episode 1"));
    let tab = visit.open("museum.html");
    tab.wait_until(&shows("Episode 1"));
    assert_eq!(tab.evaluate(STORED_ROWS), 0);
    assert_eq!(tab.evaluate("localStorage.length"), 0);
    tab.evaluate("frames[0].menu.click()");
    tab.wait_until(&shows("Restart"));
    assert_eq!(tab.evaluate(&shows("shelf")), false);
    tab.wait_until(&format!("{STORED_ROWS}.then((count) => count > 0)"));
}

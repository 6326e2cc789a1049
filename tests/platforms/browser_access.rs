//! The site in Chromium: what a screen reader is told, and the page on a phone.

use crate::chromium::Chromium;
use crate::visit::Visit;
use serde_json::json;

/// Collects the lines that the live region is given.
const LISTENER: &str = "
    window.heard = [];
    new MutationObserver((changes) => {
        heard.push(...changes.flatMap((change) => [...change.addedNodes]).map((node) => node.textContent));
    }).observe(spoken, { childList: true });";

/// Rewrites a clock in the first row on every tick, and answers each key in the third.
const CLOCK: &str = "org 100h
    tick: hlt
    mov ah, 2Ch
    int 21h
    mov al, dh
    aam
    xchg al, ah
    or ax, '00'
    mov [seconds], ax
    mov dx, clock
    mov ah, 9
    int 21h
    mov ah, 0Bh
    int 21h
    test al, al
    jz tick
    mov ax, 0C09h
    int 21h
    mov dx, answer
    mov ah, 9
    int 21h
    jmp tick
    clock: db 13, 'Time 10:15:'
    seconds: db '00$'
    answer: db 13, 'A key            ', 13, 10, '$'";

/// Shows the number of each button that the mouse driver reports as newly down.
const BUTTONS: &str = "org 100h
    xor ax, ax
    int 33h
    mov ax, 1
    int 33h
    mov al, '>'
    show: int 29h
    poll: mov si, bx
    hlt
    mov ax, 3
    int 33h
    cmp bx, si
    jbe poll
    lea ax, [bx + '0']
    jmp show";

fn times_heard(words: &str) -> String {
    format!("heard.filter((line) => line.includes({words:?})).length")
}

#[test]
fn a_ticking_clock_is_not_announced() {
    let mut visit = Visit::new();
    visit.put_program("CLOCK.COM", CLOCK);
    let tab = visit.open("?run=CLOCK.COM");
    tab.wait_until("spoken.textContent.includes('Time')");
    tab.evaluate(LISTENER);
    for _ in 0..3 {
        let before = tab.evaluate("text.textContent");
        tab.wait_until(&format!("text.textContent !== {before}"));
    }
    tab.press("a");
    tab.wait_for_value("heard", json!(["A key"]));
}

#[test]
fn a_repeated_answer_is_announced_each_time_even_when_it_fills_the_screen() {
    let mut visit = Visit::new();
    let tab = visit.open("?run=shell");
    tab.wait_until("spoken.textContent.includes('C:')");
    tab.evaluate(LISTENER);
    let mut count = 0;
    let mut ask = |tab: &mut Chromium| {
        tab.press("x Enter");
        count += 1;
        tab.wait_for_value(&times_heard("Bad command"), json!(count));
    };
    ask(tab);
    ask(tab);
    tab.press(&["x Enter"; 15].join(" "));
    tab.wait_until(&format!(
        "{} > 2 && /^(C:.>x\\s+Bad|Bad|\\s)/.test(text.textContent)",
        times_heard("Bad command")
    ));
    tab.press("x");
    tab.wait_until("heard.at(-1).endsWith('>x')");
    tab.evaluate("heard = []");
    tab.press("Enter");
    tab.wait_for_value(&times_heard("Bad command"), json!(1));
    tab.press("x Enter");
    tab.wait_for_value(&times_heard("Bad command"), json!(2));
}

#[test]
fn panes_are_read_one_after_the_other_and_a_table_by_its_rows() {
    let mut visit = Visit::new();
    let tab = visit.open("");
    tab.wait_until("spoken.textContent.includes('SLITHER')");
    let heard = tab.evaluate("[...spoken.children].map((line) => line.textContent).join(' ')").to_string();
    assert!(
        heard.contains("SLITHER 2 DECWAR") && heard.contains("its food before the food turns"),
        "{heard}"
    );
    let tree = tab.call("Accessibility.getFullAXTree", json!({})).to_string();
    assert!(tree.contains("\"2 DECWAR\"") && !tree.contains('│'), "{tree}");

    let table = "│ The name of the first │ 12 │ May │\\n│ The name of the next  │ 7  │ June│";
    let read =
        format!("import('./speech.js').then((it) => it.readingOrder('{table}').map((line) => line.text))");
    assert_eq!(tab.evaluate(&read), json!(["The name of the first 12 May", "The name of the next 7 June"]));
}

#[test]
fn a_tap_is_the_left_button_and_a_long_press_the_right() {
    let mut visit = Visit::new();
    visit.put_program("BUTTONS.COM", BUTTONS);
    visit.tab.become_phone();
    let tab = visit.open("?run=BUTTONS.COM");
    tab.wait_for(">");
    let touch = json!({ "type": "touchStart", "touchPoints": [{ "x": 200, "y": 250 }] });
    tab.call("Input.dispatchTouchEvent", touch);
    tab.wait_for(">2");
    tab.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
    tab.tap_at(&json!({ "x": 200, "y": 250 }));
    tab.wait_for(">21");
}

#[test]
fn a_frame_on_a_phone_gives_its_room_to_the_picture() {
    let mut visit = Visit::new();
    visit.tab.become_phone();
    for (height, has_keys) in [(320, false), (650, true)] {
        let page = format!(
            r#"<meta name="viewport" content="width=device-width"><body style="margin: 0">
            <iframe src="./?run=shell" width="360" height="{height}" style="border: 0"></iframe>"#
        );
        visit.put("museum.html", page);
        let layout =
            "frames[0].text.textContent && [frames[0].picture.clientWidth, !frames[0].keyboard.hidden]";
        visit.open("museum.html").wait_for_value(layout, json!([360, has_keys]));
    }
}

#[test]
fn the_ending_leaves_the_last_row_in_view() {
    let mut visit = Visit::new();
    visit.put("END.BAT", "@echo Goodbye");
    let tab = visit.open("?run=END.BAT");
    tab.wait_for("The program has ended.");
    tab.wait_until("picture.getBoundingClientRect().bottom <= ended.getBoundingClientRect().top");
}

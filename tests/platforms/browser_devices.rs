//! The site in Chromium: the visitor's mouse, clipboard, speaker and screen.

use crate::visit::Visit;
use crate::waiting::eventually;
use serde_json::json;

/// Records the pitch of each cycle sent to the speaker, measured between rising zero crossings.
const LISTENER: &str = "
    window.pitches = [];
    const start = AudioBufferSourceNode.prototype.start;
    let [before, length] = [0, 0];
    AudioBufferSourceNode.prototype.start = function (when) {
        for (const sample of this.buffer.getChannelData(0)) {
            length += 1;
            if (before < 0 && sample >= 0) {
                pitches.push(this.buffer.sampleRate / length);
                length = 0;
            }
            before = sample;
        }
        start.call(this, when);
    };";

/// The page reads the clock whenever it lets the machine run.
const CLOCK_WATCH: &str = "
    window.readings = 0;
    const now = performance.now.bind(performance);
    performance.now = () => (readings++, now());";

#[test]
fn a_click_starts_an_entry_of_the_menu() {
    let mut visit = Visit::new();
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.click_text("DECWAR");
    tab.wait_for("[DECWAR Version");
}

#[test]
fn the_clipboard_is_typed_in() {
    let mut visit = Visit::new();
    let tab = visit.open("?run=shell");
    tab.wait_for(r"C:\>");
    tab.call(
        "Browser.grantPermissions",
        json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
    );
    tab.evaluate(r"navigator.clipboard.writeText('echo Grüße\n')");
    tab.click("Paste");
    tab.wait_for("\nGrüße");
}

#[test]
fn the_bell_sounds_at_its_pitch_after_a_key() {
    const BELL_HZ: f64 = 896.0;
    let mut visit = Visit::new();
    visit.put("RING.BAT", ":again\r\n@pause\r\n@echo \x07\r\n@goto again");
    let tab = visit.open("?run=RING.BAT");
    tab.wait_for("Press any key");
    tab.evaluate(LISTENER);
    let median = "pitches.length > 100 && pitches.sort((one, other) => one - other)[pitches.length >> 1]";
    // The browser takes a moment to open its speaker, in which a bell is lost.
    let hz = eventually(|| {
        tab.press("Enter");
        tab.evaluate(median).as_f64().ok_or("no sound".into())
    });
    // A cycle of 53.6 samples is measured in whole samples.
    assert!((hz / BELL_HZ - 1.0).abs() < 0.02, "{hz}");
}

#[test]
fn fullscreen_gives_the_picture_the_whole_height() {
    let mut visit = Visit::new();
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.click("Fullscreen");
    // The picture grows in steps of 4 by 3 pixels.
    let layout = "({
        fullscreen: document.fullscreenElement?.id,
        spareSteps: Math.floor((innerHeight - picture.height) / 3),
        widthBeyondShape: picture.width - picture.height * 4 / 3,
    })";
    tab.wait_for_value(layout, json!({ "fullscreen": "machine", "spareSteps": 0, "widthBeyondShape": 0 }));
}

#[test]
fn the_machine_rests_while_another_tab_is_in_front() {
    let mut visit = Visit::new();
    // The prompt's cursor blinks by timers, which a browser lets run in a hidden tab.
    let tab = visit.open("?run=shell");
    tab.wait_for(r"C:\>");
    tab.evaluate(CLOCK_WATCH);
    tab.wait_until("readings > 0");
    tab.call("Target.createTarget", json!({ "url": "about:blank" }));
    tab.wait_until("document.hidden");
    // A hidden tab's timers may be held back for a second, so whatever was due comes before the second of these.
    let pause = "await new Promise((resolve) => setTimeout(resolve, 1100))";
    let counted = format!("(async () => {{ {pause}; readings = 0; {pause}; return readings }})()");
    assert_eq!(tab.evaluate(&counted), 0);
    tab.call("Page.bringToFront", json!({}));
    tab.wait_until("readings > 0");
    tab.press("o k");
    tab.wait_for(r"C:\>ok");
}

#[test]
fn a_phone_gets_a_keyboard_on_the_screen() {
    let mut visit = Visit::new();
    visit.tab.become_phone();
    let tab = visit.open("?run=shell");
    tab.wait_for(r"C:\>");
    for key in ["Shift", "O", "k", "Shift", "!"] {
        tab.tap(key);
    }
    tab.wait_for(r"C:\>Ok!");
    tab.wait_for_value("[picture.width, picture.height]", json!([1_168, 876]));
}

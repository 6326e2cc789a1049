//! The site in Chromium: nothing that a visitor has saved is lost. The game is `tests/formats/data-folder-1/game.asm`.

use crate::chromium::Chromium;
use crate::common::{run, zipped};
use crate::in_checkout;
use crate::visit::Visit;
use serde_json::json;
use std::fs;

pub const LINK: &str = "?run=game.zip&args=EP1/GAME";

/// Writes the rows of a sample into a new database of its version.
const WRITE_SAMPLE: &str = "async (sample) => {
    const { version, ...tables } = JSON.parse(sample, (_, value) =>
        value?.base64 ? Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0))
        : Array.isArray(value) || !value?.map ? value : new Map(value.map));
    const request = indexedDB.open('b800', version);
    request.onupgradeneeded = () => {
        for (const [name, rows] of Object.entries(tables)) {
            const table = request.result.createObjectStore(name);
            Object.entries(rows).forEach(([key, row]) => table.put(row, key));
        }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
    return true;
}";

pub fn with_game() -> Visit {
    let visit = Visit::new();
    visit.put("game.zip", fs::read(in_checkout("tests/formats/data-folder-1/game.zip")).unwrap());
    visit
}

pub fn start(visit: &mut Visit) -> &mut Chromium {
    let tab = visit.open(LINK);
    tab.wait_for("Episode 1");
    tab
}

pub fn expect_answer(tab: &mut Chromium, answer: &str) {
    tab.press("?");
    tab.wait_for(answer);
}

#[test]
fn the_stored_databases_open_whole() {
    for version in [1, 2] {
        let mut visit = with_game();
        visit.put("blank.html", "<p>");
        let sample =
            fs::read_to_string(in_checkout(&format!("tests/formats/browser-store-{version}.json"))).unwrap();
        assert_eq!(visit.open("blank.html").evaluate(&format!("({WRITE_SAMPLE})({})", json!(sample))), true);
        let tab = start(&mut visit);
        expect_answer(tab, "E1/0 has E1/2");
        tab.click("Load state");
        tab.wait_for("Set aside: EP1\\A.SAV");
        expect_answer(tab, "E1/1 has E1/1");
        let tab = visit.open("?run=shell&args=/C+dir+/B");
        tab.wait_for("mine");
        tab.click("Files");
        assert!(tab.wait_for("solo.zip").contains("2 files"));
        let tab = visit.open("blank.html");
        tab.evaluate("location = './#dropped-a0442afb'");
        tab.wait_for("Episode 2");
        expect_answer(tab, "E2/0 has E2/1");
    }
}

#[test]
fn what_a_state_replaces_can_be_restored_and_the_buttons_stay_in_place() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    tab.press("a");
    tab.wait_for("saved");
    let place = "document.getElementById('save').getBoundingClientRect().x";
    let before = tab.evaluate(place);
    tab.click("Save state");
    tab.wait_for("Saved");
    assert_eq!(tab.evaluate(place), before);
    tab.press("a");
    expect_answer(tab, "E1/2 has E1/2");
    tab.click("Load state");
    tab.wait_for("Loaded");
    tab.click("Files");
    tab.click("Restore");
    tab.wait_for("Brought 1 file");
    tab.click("Close");
    expect_answer(tab, "E1/1 has E1/2");

    let tab = visit.open("?run=game.zip&args=EP2/GAME");
    tab.wait_for("Episode 2");
    tab.click("Load state");
    tab.wait_for("No state yet");
    expect_answer(tab, "E2/0 has none");
}

#[test]
fn a_write_just_before_a_reload_is_kept() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    // The page never gets to its database.
    tab.evaluate("IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ get: () => ({}) }) })");
    tab.press("a");
    tab.wait_for("saved");
    tab.reload();
    tab.wait_for("Episode 1");
    expect_answer(tab, "E1/0 has E1/1");
    tab.wait_for_value("localStorage.length", json!(0));
}

#[test]
fn two_frames_both_store_their_files() {
    let mut visit = with_game();
    visit.put("two.html", format!(r#"<iframe src="./{LINK}" width="500" height="500"></iframe>"#).repeat(2));
    let tab = visit.open("two.html");
    for (frame, keys) in [(0, "a b"), (1, "c a")] {
        let text = format!("frames[{frame}].text.textContent");
        tab.wait_until(&format!("{text}.includes('Episode')"));
        tab.wait_until("frames[1].document.body.innerText.includes('Episode')");
        tab.evaluate(&format!("frames[{frame}].document.getElementById('typing').focus()"));
        tab.press(keys);
        tab.wait_until(&format!("{text}.split('saved').length === 3"));
    }
    let tab = start(&mut visit);
    tab.click("Files");
    let listed = tab.wait_for("Set aside: EP1\\A.SAV");
    assert!(listed.contains("3 files") && listed.contains("12 bytes"), "{listed}");
}

#[test]
fn full_storage_is_named_and_a_closed_connection_is_opened_again() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    tab.evaluate(
        "window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function () {
            window.connection = this.transaction.db;
            throw new DOMException('', 'QuotaExceededError');
        }",
    );
    tab.press("a");
    tab.wait_for("because the browser's storage is full");
    tab.evaluate(
        "IDBObjectStore.prototype.put = window.put; connection.close(); Storage.prototype.setItem = () => {}",
    );
    tab.click("Save state");
    // The dialog waits for all to be stored.
    tab.click("Files");
    assert!(!tab.wait_for("Quick state of").contains("in this tab only"));
    expect_answer(start(&mut visit), "E1/0 has E1/1");
}

#[test]
fn files_go_from_the_browser_to_a_desktop_and_back() {
    let mut visit = with_game();
    let tab = start(&mut visit);
    tab.press("a");
    tab.wait_for("saved");
    tab.click("Files");
    tab.click("Download files");
    visit.downloaded("game files.zip");
    let files = |option, zip| run(visit.folder.path(), &["files", "game.zip", option, zip], "").stdout;
    assert_eq!(files("--import", "game files.zip"), "Brought in 1 file.\n");
    files("--export", "desktop.zip");

    let mut other = with_game();
    let tab = other.open("");
    tab.wait_for("Programs");
    tab.drop_file(&visit.folder.path().join("desktop.zip"));
    tab.wait_for("Brought 1 file into game.zip");
    expect_answer(start(&mut other), "E1/0 has E1/1");
}

#[test]
fn a_drop_that_cannot_run_leaves_the_game_running() {
    let mut visit = with_game();
    let (empty, huge) = (visit.put("EMPTY.EXE", ""), visit.put("HUGE.EXE", ""));
    fs::File::options().write(true).open(&huge).unwrap().set_len(65 << 20).unwrap();
    let tab = start(&mut visit);
    tab.press("a");
    for (file, cause) in [(empty, "EMPTY.EXE is empty"), (huge, "no file of more than 64 MB")] {
        tab.drop_file(&file);
        tab.wait_for(cause);
    }
    expect_answer(tab, "E1/1 has E1/1");
    tab.click("Files");
    assert!(!tab.wait_for("Download files").contains("EMPTY"));
}

#[test]
fn a_set_is_swapped_and_keeps_its_files_and_printouts_with_fewer_images() {
    let mut visit = Visit::new();
    let image = |name: &str| fs::read(in_checkout("tests/formats/diskettes-1").join(name)).unwrap();
    visit.put("set.zip", zipped(&["disk1.img", "disk2.img"].map(|name| (name, image(name)))));
    let second = visit.put("disk2.img", image("disk2.img"));
    let tab = visit.open("?run=set.zip");
    tab.wait_for("Insert diskette 2");
    tab.click("Diskette 1 of 2");
    tab.wait_for("Diskette 2 of 2 is in A:");
    tab.wait_for("Printed to");
    tab.drop_file(&second);
    tab.wait_for("The program has ended");
    tab.click("Files");
    assert!(tab.wait_for("Printout 1, to read and print").contains("disk2.img"));
    tab.evaluate(
        "[...document.querySelectorAll('button')]
            .find((button) => /^Printout 1, as the printer/.test(button.parentElement.textContent))
            .click()",
    );
    let bytes = std::io::read_to_string(visit.downloaded("disk2 printout 0001.prn")).unwrap();
    assert_eq!(bytes, "\x1BEScores\x1BF\r\n");
}

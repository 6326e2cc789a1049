//! The site in Chromium: what it starts, and what it keeps.

use crate::visit::Visit;
use crate::waiting::eventually;
use crate::{built, in_checkout, site};
use flate2::write::GzEncoder;
use serde_json::json;
use std::fs;
use std::io::Write;

const MOST_COMPRESSED_BYTES: usize = 1_500_000;

/// Keeps the last screen of a game, which shows for only a moment.
const ENDING_WATCH: &str = "
    new MutationObserver(() => {
        if (text.textContent.includes('Game over')) {
            window.lastScreen ??= text.textContent;
        }
    }).observe(text, { childList: true, characterData: true, subtree: true });";

#[test]
fn the_site_is_small_and_names_no_folder_of_this_machine() {
    let mut compressed = 0;
    for entry in fs::read_dir(built("B800_SITE")).unwrap() {
        let bytes = fs::read(entry.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("/.cargo/"));
        let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(&bytes).unwrap();
        compressed += packer.finish().unwrap().len();
    }
    let mut xz = std::process::Command::new("xz");
    let core = xz.arg("-dc").arg(built("B800_SITE").join("b800.wasm.lzma")).output().unwrap().stdout;
    assert!(core.starts_with(b"\0asm") && !String::from_utf8_lossy(&core).contains("/.cargo/"));
    assert!(compressed <= MOST_COMPRESSED_BYTES, "{compressed}");
}

#[test]
fn slither_is_steered_from_the_menu() {
    let mut visit = Visit::new();
    let tab = visit.open("");
    tab.wait_for("Programs");
    let corner = "[...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]";
    tab.wait_for_value(corner, json!([0, 0, 0xAA, 0xFF]));
    tab.press("Enter");
    tab.wait_for("Scoreboard");
    tab.press("p");
    tab.wait_for("Stationary");
    tab.evaluate(ENDING_WATCH);
    tab.press("l 1 Enter ArrowUp");
    let text = eventually(|| match tab.evaluate("window.lastScreen").as_str() {
        Some(ending) => Ok(ending.to_owned()),
        None => Err(tab.wait_for("")),
    });
    let below_the_wall = text.lines().skip_while(|line| !line.starts_with("##")).nth(1).unwrap();
    assert!(below_the_wall.contains('*'), "{text}");
    visit.assert_stayed_on_site();
}

#[test]
fn a_score_outlasts_a_reload_and_can_be_downloaded() {
    let mut visit = Visit::new();
    // With this seed the first food lies straight ahead.
    let tab = visit.open("?run=slither&args=LEVEL=9&machine=--seed+34");
    tab.wait_for("Scoreboard");
    tab.press("p");
    tab.wait_for("Stationary");
    tab.press("Enter");
    tab.wait_for("Your name");
    tab.press("v i p e r Enter");
    tab.wait_for("1 viper");
    tab.click("Files");
    tab.wait_for("Built-in programs");
    tab.reload();
    tab.wait_for("Scoreboard");
    tab.press("s");
    tab.wait_for("1 viper");
    tab.click("Files");
    tab.click("Download files");
    assert!(visit.downloaded_text("Built-in programs files.zip", "SLITHER.DAT").contains(r#""viper""#));
    visit.assert_stayed_on_site();
}

#[test]
fn a_dropped_zip_comes_back_after_a_reload_with_its_files_which_can_be_downloaded() {
    let mut visit = Visit::new();
    let batch =
        b"@echo off\r\nif exist SAVE.TXT echo Welcome back\r\necho visit>> SAVE.TXT\r\necho Stored\r\npause";
    let zip = visit.put_zip("game.zip", "GAME/PLAY.BAT", batch);
    let tab = visit.open("");
    tab.wait_for("Programs");
    tab.drop_file(&zip);
    assert!(!tab.wait_for("Stored").contains("Welcome back"));
    // The dialog waits for all to be stored.
    tab.click("Files");
    tab.wait_for("Download files");
    tab.reload();
    assert!(tab.wait_for("Stored").contains("Welcome back"));
    tab.click("Files");
    tab.click("Download files");
    assert_eq!(visit.downloaded_text("game files.zip", "SAVE.TXT"), "visit\r\nvisit\r\n");
    visit.assert_stayed_on_site();
}

#[test]
fn a_state_outlasts_a_reload_and_goes_on_outside_the_browser() {
    let mut visit = Visit::new();
    visit.put_zip("scribe.zip", "SCRIBE.COM", include_bytes!("../states/SCRIBE.COM"));
    let tab = visit.open("?run=scribe.zip&machine=--cpu-mhz+2");
    tab.click("Save state");
    tab.wait_for("Saved");
    tab.reload();
    tab.click("Load state");
    tab.wait_for("Loaded");
    tab.press("Escape");
    tab.wait_for("whole");
    tab.wait_for("The program has ended.");
    tab.click("Files");
    tab.click("Download state");
    visit.downloaded("scribe.state");
    let script = "machine --state scribe.state\nrun scribe.zip\nkey Esc\nwait-exit\nexpect \"whole\"";
    crate::common::headless(visit.folder.path(), script);
}

#[test]
fn the_recordings_end_on_their_snapshots() {
    let mut visit = Visit::new();
    for name in ["built-in", "binary"] {
        let text = visit
            .open(&format!("?play=screens/everywhere/{name}.script&machine=--speed+10"))
            .wait_for("The recording has");
        assert!(text.contains("The recording has ended."), "{text}");
    }
    let wrong = fs::read_to_string(in_checkout("tests/screens/everywhere/built-in.script")).unwrap();
    visit.put("wrong.script", wrong.replace("snapshot built-in", "snapshot binary"));
    for name in ["binary.snap", "binary.png"] {
        visit.put(name, fs::read(in_checkout("tests/screens/everywhere").join(name)).unwrap());
    }
    visit.open("?play=wrong.script&machine=--speed+10").wait_for("snapshot binary differs");
}

#[test]
fn a_bad_file_is_named_as_text_and_no_other_site_is_asked() {
    let mut visit = Visit::new();
    let bad = visit.put("<b>cut.zip", "PK");
    visit.open("?run=none.zip").wait_for("none.zip: no such file or folder");
    let other_site = site::serve(Vec::new());
    let tab = visit.open(&format!("?run={other_site}game.zip"));
    tab.wait_for("is on another site");
    tab.drop_file(&bad);
    tab.wait_for("<b>cut.zip: not a zip file, or a damaged one");
    tab.wait_for("Programs");
    visit.assert_stayed_on_site();
}

#[test]
fn one_tag_puts_a_program_on_another_page() {
    let mut visit = Visit::new();
    visit.put("museum.html", r#"<iframe src="./?run=slither" width="800" height="650"></iframe>"#);
    let tab = visit.open("museum.html");
    let text = eventually(|| {
        let text = tab.evaluate("frames[0].document.body.innerText").to_string();
        if text.contains("Scoreboard") { Ok(text) } else { Err(text) }
    });
    assert!(text.contains("Fullscreen") && !text.contains("Open…"), "{text}");
}

#[test]
fn the_486_and_its_x87_give_the_native_results() {
    let mut visit = Visit::new();
    let (folder, sources) = (visit.folder.path().to_owned(), in_checkout("tests/cases/exercisers"));
    let assembled = ["integer", "x87"].map(|name| {
        let mut nasm = std::process::Command::new("nasm");
        nasm.current_dir(&sources)
            .args([&format!("{name}.asm"), "-DROUNDS=200", "-o"])
            .arg(folder.join(name));
        assert!(nasm.status().unwrap().success());
        fs::read(folder.join(name)).unwrap()
    });
    let batch = b"@I>OUT.TXT\r\n@X>>OUT.TXT\r\n@echo Finished\r\n@pause";
    let files = [("I.COM", &assembled[0][..]), ("X.COM", &assembled[1]), ("CPU.BAT", batch)];
    visit.put("cpu.zip", crate::common::zipped(&files));
    let tab = visit.open("?run=cpu.zip&machine=--cpu-mhz+400");
    tab.wait_for("Finished");
    tab.click("Files");
    tab.click("Download files");
    let native =
        ["I.COM", "X.COM"].map(|name| crate::common::run(&folder, &["exec", "cpu.zip", name], "").stdout);
    assert_eq!(native.concat().lines().count(), 160 + 274);
    assert_eq!(visit.downloaded_text("cpu files.zip", "OUT.TXT"), native.concat());
}

/// The state is of `tests/states/client.asm`.
#[test]
fn a_state_with_a_dpmi_client_a_vesa_mode_and_the_x87_goes_on() {
    let mut visit = Visit::new();
    visit.put("client.state", include_bytes!("../formats/state-2.state"));
    visit.put("client.script", "machine --state client.state\nkey Space\nwait-exit");
    visit.open("?play=client.script").wait_for("dot, product: 002A 03E8");
}

#[test]
fn a_mistake_in_a_link_is_named_and_stays_in_the_address_bar() {
    let mut visit = Visit::new();
    for (link, message, screen) in [
        ("?run=shell&machin=--crt", r#""machin" is not one of run, args, machine, play"#, r"C:\>"),
        ("?run=shell&run=slither", r#""run" more than once"#, r"C:\>"),
        ("?args=LEVEL=9", r#"no "run""#, "SLITHER"),
        ("?run=shell#args=x", r##""#args=x" has no effect"##, r"C:\>"),
        ("?run=slihter", "slihter", "DECWAR"),
        ("#dropped-1", "not in this browser", "DECWAR"),
    ] {
        let tab = visit.open(link);
        tab.wait_for(message);
        tab.wait_for(screen);
        assert_eq!(tab.evaluate("location.search + location.hash"), link);
    }
    let tab = visit.open("?run=shell&utm_source=news&fbclid=1");
    tab.wait_for(r"C:\>");
    assert_eq!(tab.evaluate("problem.hidden"), true);
}

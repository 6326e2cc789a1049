//! The site that `scripts/web` has built, in Chromium.

use crate::chromium::Chromium;
use crate::display::eventually;
use crate::{built, in_checkout, site};
use flate2::write::GzEncoder;
use serde_json::json;
use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use tempfile::{TempDir, tempdir};

const MOST_COMPRESSED_BYTES: usize = 1_500_000;

struct Visit {
    tab: Chromium,
    address: String,
    /// It is part of the site, and takes the downloads.
    folder: TempDir,
}

impl Visit {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        let address = site::serve(vec![built("B800_SITE"), folder.path().into(), in_checkout("tests")]);
        Self { tab: Chromium::start(folder.path()), address, folder }
    }

    fn open(&mut self, link: &str) -> &mut Chromium {
        self.tab.open(&format!("{}{link}", self.address));
        &mut self.tab
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    fn put_zip(&self, name: &str, file: &str, bytes: &[u8]) -> PathBuf {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(file, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
        self.put(name, zip.finish().unwrap().into_inner())
    }

    fn downloaded(&self, name: &str) -> File {
        eventually(|| File::open(self.folder.path().join(name)).map_err(|cause| format!("{name}: {cause}")))
    }

    fn assert_stayed_on_site(&self) {
        let is_own = |request: &String| request.trim_start_matches("blob:").starts_with(&self.address);
        assert!(
            !self.tab.requests.is_empty() && self.tab.requests.iter().all(is_own),
            "{:?}",
            self.tab.requests
        );
    }
}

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
    assert!(compressed <= MOST_COMPRESSED_BYTES, "{compressed}");
}

#[test]
fn slither_is_played_from_the_menu_and_its_files_outlast_a_reload() {
    let mut visit = Visit::new();
    let tab = visit.open("");
    tab.wait_for("Programs");
    let corner = "[...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]";
    assert_eq!(tab.evaluate(corner), json!([0, 0, 0xAA, 0xFF]));
    tab.press("Enter");
    tab.wait_for("Scoreboard");
    tab.press("p");
    tab.wait_for("Stationary");
    tab.press("Enter");
    tab.wait_for("***");
    tab.press("ArrowUp");
    tab.wait_for("Game over");
    tab.reload();
    tab.wait_for("Programs");
    tab.click("Files");
    tab.wait_for("Built-in programs");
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
    let (mut files, mut text) =
        (zip::ZipArchive::new(visit.downloaded("game files.zip")).unwrap(), String::new());
    files.by_name("SAVE.TXT").unwrap().read_to_string(&mut text).unwrap();
    assert_eq!(text, "visit\r\nvisit\r\n");
    visit.assert_stayed_on_site();
}

#[test]
fn a_state_outlasts_a_reload_and_goes_on_outside_the_browser() {
    let mut visit = Visit::new();
    visit.put_zip("scribe.zip", "SCRIBE.COM", include_bytes!("../states/SCRIBE.COM"));
    let tab = visit.open("?run=scribe.zip&machine=--cpu-mhz+2");
    tab.click("Save state");
    tab.wait_for("Load state");
    tab.reload();
    tab.click("Load state");
    tab.wait_for("Loaded");
    tab.press("Escape");
    assert!(tab.wait_for("whole").contains("The program has ended."));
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
fn a_phone_gets_a_keyboard_on_the_screen() {
    let mut visit = Visit::new();
    let phone = json!({ "width": 390, "height": 750, "deviceScaleFactor": 3, "mobile": true });
    visit.tab.call("Emulation.setDeviceMetricsOverride", phone);
    visit.tab.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    let tab = visit.open("?run=shell");
    tab.wait_for(r"C:\>");
    for key in ["Shift", "O", "k", "Shift", "!"] {
        tab.tap(key);
    }
    tab.wait_for(r"C:\>Ok!");
    assert_eq!(tab.evaluate("[picture.width, picture.height]"), json!([1_168, 876]));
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

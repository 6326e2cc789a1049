//! Results from other systems, in `tests/cases`. The ANSI art may not be copied, and is in `../shared`.

use super::picture::Picture;
use crate::common::run;
use std::fs;
use std::path::{Path, PathBuf};

fn cases(folder: &str, ending: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == ending)).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn video_and_keyboard_match_qemu() {
    let scratch = tempfile::tempdir().unwrap();
    let folders = ["tests/cases/video", "tests/cases/modes", "tests/cases/keyboard"];
    for script in folders.into_iter().flat_map(|folder| cases(folder, "script")) {
        let ended = run(scratch.path(), &["headless", "--script", script.to_str().unwrap()], "");
        assert_eq!(ended.status, 0, "{}", ended.stderr);
        assert_eq!(
            ended.stdout,
            fs::read_to_string(script.with_extension("out")).unwrap_or_default(),
            "{script:?}"
        );
        let picture = script.with_extension("png");
        if picture.exists() {
            // The DAC has six bits a channel.
            let six_bits =
                |path: &Path| Picture::open(path).dots.iter().map(|dot| dot & 0xFC_FCFC).collect::<Vec<_>>();
            assert!(
                six_bits(&picture) == six_bits(&scratch.path().join(picture.file_name().unwrap())),
                "{script:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ansi_screens_match_dosbox_and_ansilove() {
    let scratch = tempfile::tempdir().unwrap();
    // In a blank cell only the background counts.
    let visible = |path: &Path| {
        let cell = |&[character, attribute]: &[u8; 2]| {
            if matches!(character, 0 | 0x20 | 0xFF) {
                [0x20, attribute & 0x70]
            } else {
                [character, attribute]
            }
        };
        fs::read(path).unwrap().as_chunks().0.iter().map(cell).collect::<Vec<_>>()
    };
    for art in cases("../shared/cases/ansi", "ANS") {
        let script = format!("file ART.ANS from {art:?}\nrun type art.ans\nwait-exit\ndump screen.bin");
        crate::common::headless(scratch.path(), &script);
        assert!(
            visible(&scratch.path().join("screen.bin")) == visible(&art.with_extension("bin")),
            "{art:?}"
        );
    }
}

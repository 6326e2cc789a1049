//! How TYPE handles a SAUCE record.

use super::picture::Picture;
use crate::common::{headless, run};
use tempfile::{TempDir, tempdir};

/// A folder with `art.ans`: a blank with attribute bit 7 on blue, one line of comment, and the record.
fn art(end_mark: &[u8], width: u16, flags: u8) -> TempDir {
    let mut record = format!("{:128}", "SAUCE00").into_bytes();
    record[94..96].fill(1);
    record[96..98].copy_from_slice(&width.to_le_bytes());
    (record[104], record[105]) = (1, flags);
    let comment = format!("COMNT{:64}", "by somebody");
    let folder = tempdir().unwrap();
    let bytes = [b"\x1b[2J\x1b[5;44m \x1b[0mart", end_mark, comment.as_bytes(), &record].concat();
    std::fs::write(folder.path().join("art.ans"), bytes).unwrap();
    folder
}

const VIEWERS: [&str; 3] = [
    "run type art.ans\nwait-exit",
    "run shell\ntype \"type art.ans\\r\"\nwait-quiet",
    "run shell\ntype \"more art.ans\\r\"\nwait-quiet",
];

#[test]
fn the_flag_makes_bit_7_a_bright_background() {
    for viewer in VIEWERS {
        for (flags, colour) in [(0, 0x00_00_AA), (1, 0x55_55_FF)] {
            let folder = art(b"\x1a", 80, flags);
            headless(folder.path(), &format!("machine --drive .\n{viewer}\nscreenshot s.png"));
            assert_eq!(Picture::open(&folder.path().join("s.png")).dots[0], colour, "{viewer}");
        }
    }
}

#[test]
fn wide_art_is_refused_on_a_screen_but_not_in_a_pipe() {
    let folder = art(b"\x1a", 132, 0);
    for viewer in VIEWERS {
        let ended =
            run(folder.path(), &["headless", "--drive", ".", "--script", "-"], &format!("{viewer}\ntext -"));
        assert!(
            ended.stdout.contains("the art is 132 columns wide, and the screen has 80"),
            "{}",
            ended.stdout
        );
    }
    assert_eq!(run(folder.path(), &["exec", "type", "art.ans"], "").stdout.trim(), "art");
}

#[test]
fn the_record_is_hidden_even_without_a_1a() {
    let folder = art(b"", 0, 0);
    assert_eq!(
        headless(folder.path(), "machine --drive .\nrun type art.ans\nwait-exit\ntext -").trim(),
        "art"
    );
}

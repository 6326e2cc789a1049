use super::picture::Picture;
use crate::common::headless;
use std::fs;
use tempfile::tempdir;

#[test]
fn a_recording_carries_what_was_read_from_the_drive_and_no_more() {
    let (here, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    fs::create_dir_all(here.path().join("c/Art")).unwrap();
    fs::write(here.path().join("c/Art/Logo.ans"), b"\x1b[1;33m\xDB\xB0 \"logo\" #1\r\n").unwrap();
    fs::write(here.path().join("c/diary.txt"), "a secret").unwrap();
    let keys = r#"type "dir\rtype art\\logo.ans\recho new > made.txt\rdel art\\logo.ans\rdir art\r""#;
    let options = "--drive c --record r.script --seed 9 --cpu-mhz 8 --adapter cga";
    let played = headless(
        here.path(),
        &format!("machine {options}\nrun shell\n{keys}\nhold x\nsleep 1s\nint 10 AX=0E21\ntext -"),
    );
    let recording = fs::read_to_string(here.path().join("r.script")).unwrap();
    assert!(
        played.contains("█░ \"logo\" #1") && played.contains("xxx!") && !recording.contains("secret"),
        "{played}"
    );
    assert_eq!(headless(elsewhere.path(), &format!("{recording}text -")), played);
}

#[test]
fn the_gif_ends_on_the_last_screen_and_keeps_time() {
    let folder = tempdir().unwrap();
    headless(folder.path(), "machine --gif a.gif\nrun slither\nsleep 10s\nscreenshot last.png");
    let bytes = fs::read(folder.path().join("a.gif")).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut hundredths) = (vec![0; 720 * 400], 0);
    for frame in options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap) {
        hundredths += frame.delay;
        for (at, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            let (x, y) = (
                usize::from(frame.left) + at % usize::from(frame.width),
                usize::from(frame.top) + at / usize::from(frame.width),
            );
            if alpha != 0 {
                shown[y * 720 + x] = u32::from_be_bytes([0, red, green, blue]);
            }
        }
    }
    assert!(shown == Picture::open(&folder.path().join("last.png")).dots);
    // Ten seconds, and one more on the last frame.
    assert_eq!(hundredths, 1_100);
    assert!(bytes.len() < 100_000, "{} bytes", bytes.len());
}

#[test]
fn a_recording_names_its_processor_and_one_that_does_not_is_of_a_286() {
    let folder = tempdir().unwrap();
    // SMSW AX; AND AL, 20h; OR AL, 41h; INT 29h; RET. The 286 has that bit set, so it prints a small letter.
    fs::write(folder.path().join("T.COM"), [0x0F, 0x01, 0xE0, 0x24, 0x20, 0x0C, 0x41, 0xCD, 0x29, 0xC3])
        .unwrap();
    let played = headless(folder.path(), "machine --drive . --record r.script\nrun T.COM\nwait-exit\ntext -");
    let recording = fs::read_to_string(folder.path().join("r.script")).unwrap();
    let replay = |text: &str| headless(folder.path(), &format!("{text}text -")).trim().to_owned();
    assert_eq!((played.trim(), replay(&recording).as_str()), ("A", "A"));
    assert_eq!(replay(&recording.replace(" --cpu 486 --memory 640", "")), "a");
}

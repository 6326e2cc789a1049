//! What a demonstration GIF needs: a typing speed, a hidden set-up and the CRT effect.

use super::{assert_prints, folder_with};
use crate::common::headless;
use std::path::Path;

/// A frame's duration in hundredths of a second, and its RGBA bytes.
type Frame = (u16, Vec<u8>);

/// Also returns the size of the animation.
fn frames(path: &Path) -> (Vec<Frame>, (u16, u16)) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(path).unwrap()).unwrap();
    let size = (decoder.width(), decoder.height());
    (decoder.into_iter().map(Result::unwrap).map(|frame| (frame.delay, frame.buffer.into())).collect(), size)
}

#[test]
fn each_key_takes_the_time_that_is_set() {
    let folder = folder_with(&[]);
    let script = "machine --record r.script\ntype-speed 200ms\nrun shell\ntype \"abc\"\nkey Left 2\ntype-speed 0s\nkey x";
    headless(folder.path(), script);
    let recording = std::fs::read_to_string(folder.path().join("r.script")).unwrap();
    let times: Vec<f64> = recording
        .lines()
        .filter_map(|line| line.strip_prefix("at "))
        .map(|time| match time.strip_suffix("clk") {
            Some(clocks) => clocks.parse::<f64>().unwrap() / 14_318_184.0,
            None => time.trim_end_matches('s').parse().unwrap(),
        })
        .collect();
    let millis: Vec<u32> = times.iter().map(|seconds| (seconds * 1_000.0).round() as u32).collect();
    assert_eq!(millis, [200, 400, 600, 610, 800, 810, 1_000, 1_010, 1_020]);
}

#[test]
fn what_is_hidden_reaches_neither_the_gif_nor_the_wav() {
    let folder = folder_with(&[]);
    let (red, green) = ("poke B800:0 DB 04", "poke B800:0 DB 02");
    let script = format!(
        "machine --gif a.gif --wav a.wav\nhide\n{red}\nsleep 5s\n{green}\nshow\nsleep 2s\nhide\n{red}\nsleep 5s"
    );
    headless(folder.path(), &script);
    let (frames, _) = frames(&folder.path().join("a.gif"));
    // Two seconds, and one more on the last frame.
    assert_eq!(frames.iter().map(|(delay, _)| delay).sum::<u16>(), 300);
    let has = |colour: [u8; 4]| frames.iter().any(|(_, pixels)| pixels.as_chunks().0.contains(&colour));
    assert!(has([0, 0xAA, 0, 0xFF]) && !has([0xAA, 0, 0, 0xFF]));
    assert!(hound::WavReader::open(folder.path().join("a.wav")).unwrap().len().abs_diff(2 * 48_000) <= 1);
}

#[test]
fn crt_gives_the_gif_scan_lines() {
    let blue = "int 10 AX=0600 BX=1700 DX=184F";
    let folder = folder_with(&[("s", blue), ("own", &format!("machine --crt\n{blue}"))]);
    for words in ["--script s --crt", "--script own"] {
        assert_prints(&folder, &format!("headless --gif a.gif {words}"), 0, &[]);
        let (frames, size) = frames(&folder.path().join("a.gif"));
        assert_eq!(size, (1_600, 1_200));
        // Each scan line has three rows, of which the middle one is the brightest.
        let [above, middle, below] = [600, 601, 602].map(|row| frames[0].1[4 * (row * 1_600 + 800) + 2]);
        assert!(middle > above + 20 && middle > below + 20, "{above} {middle} {below}");
    }
}

use crate::common::headless;
use std::f64::consts::TAU;

const RATE: f64 = 48_000.0;

pub fn samples(script: &str) -> Vec<i16> {
    let folder = tempfile::tempdir().unwrap();
    headless(folder.path(), &format!("machine --wav sound.wav\n{script}"));
    let reader = hound::WavReader::open(folder.path().join("sound.wav")).unwrap();
    assert_eq!(f64::from(reader.spec().sample_rate), RATE);
    reader.into_samples().map(Result::unwrap).collect()
}

fn tone(divisor: u16) -> String {
    format!("out 43 B6\nout 42 {:02X} {:02X}\nout 61 03\n", divisor & 0xFF, divisor >> 8)
}

/// From the first rising zero crossing to the last.
pub fn pitch(samples: &[i16]) -> f64 {
    let rises: Vec<usize> =
        (1..samples.len()).filter(|&at| samples[at - 1] < 0 && samples[at] >= 0).collect();
    (rises.len() - 1) as f64 * RATE / (rises[rises.len() - 1] - rises[0]) as f64
}

/// The strength of one frequency, under a Blackman window.
pub fn strength(samples: &[i16], hz: f64) -> f64 {
    let (real, imaginary) =
        samples.iter().enumerate().fold((0.0, 0.0), |(real, imaginary), (at, &sample)| {
            let (turn, angle) = (TAU * at as f64 / samples.len() as f64, TAU * hz * at as f64 / RATE);
            let value = f64::from(sample) * (0.42 - 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos());
            (real + value * angle.cos(), imaginary + value * angle.sin())
        });
    f64::hypot(real, imaginary)
}

#[test]
fn divisor_1193_gives_1000_15_hz() {
    let samples = samples(&format!("{}sleep 2s", tone(1193)));
    assert_eq!(samples.len(), 96_000);
    assert!((pitch(&samples[4_800..]) - 1000.15).abs() < 0.05);
}

#[test]
fn at_divisor_149_every_alias_is_50_db_down() {
    let (samples, hz) = (samples(&format!("{}sleep 1s", tone(149))), 1_193_182.0 / 149.0);
    let loudest = strength(&samples[24_000..], hz);
    // The second harmonic is real, since 149 splits into 75 and 74. Higher ones lie past 24 kHz and alias.
    for harmonic in 3..150 {
        let folded = (f64::from(harmonic) * hz + RATE / 2.0) % RATE - RATE / 2.0;
        let decibels = 20.0 * (strength(&samples[24_000..], folded.abs()) / loudest).log10();
        assert!(decibels < -50.0, "harmonic {harmonic}: {decibels} dB");
    }
}

#[test]
fn toggling_port_61h_by_hand_sounds() {
    let samples = samples(&"out 61 02\nsleep 1ms\nout 61 00\nsleep 1ms\n".repeat(250));
    assert!((pitch(&samples[4_800..]) - 500.0).abs() < 0.5);
}

#[test]
fn an_edge_is_timed_to_the_sample_and_leaves_no_dc() {
    let step = |micros: u32| samples(&format!("sleep {micros}us\nout 61 02\nsleep 1s"));
    let rise = |samples: &[i16]| samples.iter().position(|&sample| sample > 8_000).unwrap();
    assert_eq!(rise(&step(10_125)) - rise(&step(10_000)), 6);
    assert!(step(0)[9_600..].iter().all(|&sample| sample == 0));
}

#[test]
fn a_tone_ends_with_its_program() {
    let samples =
        samples(&format!("run menu\n{}sleep 500ms\nkey Esc\nkey y\nwait-exit\nsleep 1s", tone(1193)));
    assert!(
        samples[..24_000].iter().any(|&sample| sample > 4_000)
            && samples[36_000..].iter().all(|&sample| sample == 0)
    );
}

#[test]
fn one_seed_gives_the_same_bytes_and_another_a_different_game() {
    let game = |seed: u32| {
        let folder = tempfile::tempdir().unwrap();
        headless(
            folder.path(),
            &format!("machine --seed {seed} --wav s.wav\nrun slither BELL\nsleep 40s\nscreenshot s.png"),
        );
        ["s.png", "s.wav"].map(|name| std::fs::read(folder.path().join(name)).unwrap())
    };
    let (first, again, other) = (game(1), game(1), game(2));
    assert!(first == again && first[0] != other[0] && first[1] != other[1]);
}

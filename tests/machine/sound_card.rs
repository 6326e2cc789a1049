//! The AdLib and the Sound Blaster, driven through their ports.

use super::sound::{pitch, samples, strength};
use crate::common::headless;
use std::f64::consts::TAU;

fn fm(writes: &[(u8, u8)]) -> String {
    writes.iter().map(|(register, byte)| format!("out 388 {register:02X}\nout 389 {byte:02X}\n")).collect()
}

/// A sine at full level on one of the first three channels. Its pitch is `f_number` * 49,716 / 2^16 Hz.
fn note(channel: u8, f_number: u16) -> String {
    let [low, high] = f_number.to_le_bytes();
    let writes = [(0x23, 0x21), (0x63, 0xF0), (0x83, 0x0F), (0xA0, low), (0xB0, 0x30 | high)];
    fm(&writes.map(|(register, byte)| (register + channel, byte)))
}

/// Repeats one cycle of `length` samples, each of `micros` microseconds.
fn dma_sine(length: u8, micros: u8, command: &str) -> String {
    let sample = |at| (128.0 + 127.0 * (TAU * f64::from(at) / f64::from(length)).sin()).round() as u8;
    let bytes = String::from_iter((0..length).map(|at| format!(" {:02X}", sample(at))));
    format!(
        "poke 8000:0000{bytes}\nout 0B 59\nout 83 08\nout 02 00 00\nout 03 {:02X} 00\nout 0A 01\n\
         out 22C D1 40 {:02X} {command}\n",
        length - 1,
        micros.wrapping_neg()
    )
}

/// The power of all but the sine of `hz`, against that sine's. `samples` must hold whole cycles.
fn decibels_of_the_rest(samples: &[i16], hz: f64) -> f64 {
    let count = samples.len() as f64;
    let total = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / count;
    // The mean of the Blackman window is 0.42.
    let sine = 2.0 * (strength(samples, hz) / 0.42 / count).powi(2);
    10.0 * ((total - sine).abs() / sine).log10()
}

fn peak(samples: &[i16]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).abs()).fold(0.0, f64::max)
}

#[test]
fn a_sine_sent_by_dma_has_its_pitch_and_all_else_is_40_db_down() {
    for (length, micros, command) in [(10, 100, "1C"), (5, 250, "1C"), (4, 125, "1C"), (8, 25, "90")] {
        let sound = samples(&format!("{}sleep 1s", dma_sine(length, micros, &format!("48 FF 03 {command}"))));
        let hz = 1e6 / f64::from(length) / f64::from(micros);
        assert!((pitch(&sound[24_000..]) / hz - 1.0).abs() < 1e-3 && peak(&sound) > 12_000.0, "{hz}");
        assert!(decibels_of_the_rest(&sound[24_000..], hz) < -40.0, "{hz}");
    }
}

#[test]
fn a_note_has_the_data_sheets_pitch_and_level() {
    let sound = samples(&format!("{}sleep 1s\n{}sleep 1s", note(0, 580), fm(&[(0x43, 8)])));
    assert!((pitch(&sound[4_800..48_000]) - 580.0 * 49_716.0 / 65_536.0).abs() < 0.1);
    // Eight steps of the total level are 6 dB.
    assert!((peak(&sound[24_000..48_000]) / peak(&sound[72_000..]) - 2.0).abs() < 0.02);
}

#[test]
fn a_release_at_rate_4_loses_96_db_in_4910_ms() {
    // In block 1 the key adds nothing to the rate.
    let (start, stop) = (fm(&[(0x83, 0x04), (0x23, 0x28), (0xB0, 0x26)]), fm(&[(0xB0, 0x06)]));
    let sound = samples(&format!("{}{start}sleep 1s\n{stop}sleep 2s", note(0, 580)));
    let decibels = 20.0 * (peak(&sound[24_000..48_000]) / peak(&sound[96_000..96_200])).log10();
    assert!((decibels / (96.0 / 4.91) - 1.0).abs() < 0.1, "{decibels}");
}

#[test]
fn the_loudest_mix_does_not_clip_and_a_quiet_card_gives_zeros() {
    let chord = String::from_iter((0..3).map(|channel| note(channel, 580)));
    let sound = samples(&format!(
        "sleep 1s\n{chord}{}out 43 B6\nout 42 A9 04\nout 61 03\nsleep 1s",
        dma_sine(10, 100, "1C")
    ));
    assert!(peak(&sound[..48_000]) == 0.0 && (28_000.0..32_000.0).contains(&peak(&sound)));
}

#[test]
fn direct_samples_sound_once_the_speaker_is_on_even_after_a_reset() {
    let square = "out 22C 10 C0\nsleep 1ms\nout 22C 10 40\nsleep 1ms\n".repeat(100);
    assert_eq!(peak(&samples(&square)), 0.0);
    assert!((pitch(&samples(&format!("out 22C D1\nout 226 01 00\n{square}"))[2_400..]) - 500.0).abs() < 1.0);
}

#[test]
fn expect_tone_hears_each_voice() {
    let script = format!(
        "{}sleep 100ms\n{}sleep 200ms\n{}sleep 10ms\nexpect-tone 440Hz 300ms\nexpect-tone 660Hz 200ms\n\
         expect-silence\n{}wait-tone 1000Hz 400ms\ntext -",
        note(0, 580),
        note(1, 870),
        fm(&[(0xB0, 0x12), (0xB1, 0x13)]),
        dma_sine(10, 100, "14 9F 0F"),
    );
    assert_eq!(headless(tempfile::tempdir().unwrap().path(), &script).trim(), "");
}

#[test]
fn adpcm_plays_two_samples_for_each_byte() {
    // Four steps up and four down at 8 kHz, from a reference byte and 400 more.
    let script = "poke 8000:0000 77 77 FF FF\nout 0B 59\nout 83 08\nout 03 03 00\nout 0A 01
        out 22C D1 40 83 75 90 01\nwait-tone 1000Hz 100ms\ntext -";
    assert_eq!(headless(tempfile::tempdir().unwrap().path(), script).trim(), "");
}

#[test]
fn the_cards_sound_ends_with_its_program() {
    let playing = note(0, 580) + &dma_sine(10, 100, "1C");
    let sound = samples(&format!("run menu\n{playing}sleep 500ms\nkey Esc\nkey y\nwait-exit\nsleep 1s"));
    assert!(peak(&sound[..24_000]) > 12_000.0 && peak(&sound[48_000..]) == 0.0);
}

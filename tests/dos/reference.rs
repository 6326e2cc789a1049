//! The probes and workloads in `tests/cases`, and the example.

use super::{Drive, nasm};
use crate::common;
use std::fs;
use std::path::{Path, PathBuf};

/// Each workload's name, its checksum after one round, and its checksum after all rounds.
const WORKLOADS: [(&str, &str, &str); 6] = [
    ("sieve", "8B40", "B628"),
    ("crc", "2F1D", "0C4D"),
    ("calls", "34D6", "9154"),
    ("strings", "40F2", "0286"),
    ("screen", "1232", "1298"),
    ("patch", "246D", "C74D"),
];

fn cases(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder)
}

#[test]
fn every_probe_prints_what_ms_dos_printed() {
    let paths = fs::read_dir(cases("probes")).unwrap().map(|entry| entry.unwrap().path());
    let probes: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "asm")).collect();
    assert!(!probes.is_empty());
    for probe in probes {
        let (drive, source) = (Drive::new(), fs::read_to_string(&probe).unwrap());
        let headers = |name: &'static str| source.lines().filter_map(move |line| line.strip_prefix(name));
        let stem = probe.file_stem().unwrap().to_str().unwrap().to_uppercase();
        let program = format!("{stem}.{}", headers("; output: ").next().unwrap_or("COM"));
        nasm(&probe, &drive.path().join(&program), &[]);
        for name in headers("; file: ") {
            fs::write(drive.path().join(name), "").unwrap();
        }
        let cpu = headers("; cpu: ").next().unwrap_or("486");
        let arguments: Vec<&str> = ["--cpu", cpu, program.as_str()]
            .into_iter()
            .chain(headers("; args: ").flat_map(|words| words.split(' ')))
            .collect();
        let run = drive.exec(&arguments, "");
        assert_eq!(
            (run.status, run.stdout),
            (0, fs::read_to_string(probe.with_extension("out")).unwrap()),
            "{program}"
        );
    }
}

/// Builds a workload with NASM's `options`, and checks the checksum that it prints last.
fn check_workload(name: &str, options: &[&str], processors: &[&str], checksum: &str) {
    let drive = Drive::new();
    nasm(&cases("workloads").join(name).with_extension("asm"), &drive.path().join("W.COM"), options);
    for cpu in processors {
        let run = drive.exec(&["--cpu", cpu, "W.COM"], "");
        assert_eq!(run.status, 0, "{name}: {}", run.stderr);
        assert_eq!(run.stdout.rsplit('\r').next().unwrap(), format!("{checksum}\n"), "{name}");
    }
}

#[test]
fn one_round_of_each_workload_prints_its_checksum() {
    for (name, checksum, _) in WORKLOADS {
        check_workload(name, &["-DROUNDS=1"], &["8086", "486"], checksum);
    }
    for (name, checksum) in [("hash32", "B651"), ("mandel", "DB04")] {
        check_workload(name, &["-DROUNDS=1"], &["486"], checksum);
    }
}

#[test]
#[ignore = "slow"]
fn all_rounds_of_each_workload_print_its_checksum() {
    for (name, _, checksum) in WORKLOADS {
        check_workload(name, &[], &["8086", "286", "486"], checksum);
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow")]
fn the_exercisers_print_what_a_real_processor_printed() {
    let significand = |line: &str| u128::from_str_radix(line.rsplit(' ').next().unwrap(), 16).unwrap();
    for name in ["integer", "x87"] {
        let (drive, source) = (Drive::new(), cases("exercisers").join(name).with_extension("asm"));
        nasm(&source, &drive.path().join("T.COM"), &[]);
        let (printed, right) =
            (drive.exec(&["T.COM"], "").stdout, fs::read_to_string(source.with_extension("out")).unwrap());
        assert_eq!(printed.lines().count(), right.lines().count(), "{name}");
        for (line, right) in printed.lines().zip(right.lines()) {
            // A transcendental function may be one unit off in the last place.
            let is_close = right.starts_with('~') && significand(line).abs_diff(significand(right)) <= 1;
            assert!(line == right || is_close, "{line} should be {right}");
        }
    }
}

#[test]
fn the_example_plays_its_tune_and_a_recording_of_it_replays_exactly() {
    let drive = Drive::new();
    nasm(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/chimes/chimes.asm"),
        &drive.path().join("CHIMES.COM"),
        &[],
    );
    let script = "wait \"C H I M E S\"\nsleep 1234ms\nkey 8\ncpu-mhz 4.77\nsleep 300ms\nkey Space\nsleep 50ms\ndump played.bin\n";
    let first = ["headless", "--script", "-", "--record", "r.script", "--wav", "played.wav", "CHIMES.COM"];
    assert_eq!(common::run(drive.path(), &first, script).status, 0);
    fs::remove_file(drive.path().join("CHIMES.COM")).unwrap();
    let replay = fs::read_to_string(drive.path().join("r.script")).unwrap() + "dump replayed.bin\n";
    assert_eq!(
        common::run(drive.path(), &["headless", "--script", "-", "--wav", "replayed.wav"], &replay).status,
        0
    );
    for ending in ["bin", "wav"] {
        let [played, replayed] = ["played", "replayed"]
            .map(|name| fs::read(drive.path().join(name).with_extension(ending)).unwrap());
        assert!(played == replayed, "{ending}");
    }
    // The first note is a C of 523 Hz, which sounds from the first tick to the sixth.
    let samples: Vec<i16> = hound::WavReader::open(drive.path().join("played.wav"))
        .unwrap()
        .samples()
        .map(Result::unwrap)
        .collect();
    let rises = samples[4_800..14_400].windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
    assert!((104..=105).contains(&rises), "{rises} cycles in 0.2 s");
}

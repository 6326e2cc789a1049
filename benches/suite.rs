//! `b800 test` on 200 tests of a DOS program, as a whole process. The goal is under two seconds.
//!
//! They are copies of the scripts of `examples/todo`, which NASM builds.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TESTS: usize = 200;

fn succeed(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?}");
}

fn lay_out(folder: &Path) {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/todo");
    succeed(Command::new("cp").arg("-R").arg(example.join("tests")).arg(folder));
    fs::create_dir(folder.join("build")).unwrap();
    succeed(Command::new("nasm").arg("-o").arg(folder.join("build/TODO.COM")).arg(example.join("todo.asm")));
    let files = fs::read_dir(folder.join("tests")).unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "script")).collect();
    scripts.sort();
    for number in scripts.len()..TESTS {
        fs::copy(&scripts[number % scripts.len()], folder.join(format!("tests/{number}.script"))).unwrap();
    }
}

fn suite(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    lay_out(folder.path());
    let mut group = criterion.benchmark_group("suite");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function(format!("{TESTS} tests"), |bencher| {
        bencher.iter(|| {
            succeed(Command::new(env!("CARGO_BIN_EXE_b800")).arg("test").arg(folder.path().join("tests")))
        });
    });
    group.finish();
}

criterion_group!(benches, suite);
criterion_main!(benches);

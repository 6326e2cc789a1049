//! Work on a host folder. Ten times the files should take ten times as long.

use b800::{Program, run_command};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use std::path::Path;

const COUNTS: [u64; 2] = [1_000, 10_000];

/// Looks for each file in another letter case than it was made in, and makes those that are missing.
fn fill(folder: &Path, count: u64) {
    let program = Program::new("fill", "", move |pc, _| async move {
        for number in 0..count {
            if pc.read_file(&format!("character {number}.chr"))?.is_none() {
                pc.write_file(&format!("Character {number}.CHR"), b"x")?;
            }
        }
        Ok(0)
    });
    assert_eq!(run_command(vec![program], ["b800", "exec", "--drive", folder.to_str().unwrap(), "fill"]), 0);
}

fn folders(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("folder");
    group.sample_size(10);
    for count in COUNTS {
        group.throughput(Throughput::Elements(count));
        let empty = || tempfile::tempdir().unwrap();
        group.bench_function(BenchmarkId::new("make", count), |bencher| {
            bencher.iter_batched_ref(empty, |folder| fill(folder.path(), count), BatchSize::PerIteration);
        });
        group.bench_function(BenchmarkId::new("find", count), |bencher| {
            let full = empty();
            fill(full.path(), count);
            bencher.iter(|| fill(full.path(), count));
        });
    }
    group.finish();
}

criterion_group!(benches, folders);
criterion_main!(benches);

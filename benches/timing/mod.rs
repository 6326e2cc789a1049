//! Times a closure. Arguments after `cargo bench --bench NAME --` select benchmarks by a part of their names.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLES: usize = 21;
/// Fast work is repeated until a sample lasts this long, so that reading the clock does not count.
const MIN_SAMPLE_TIME: Duration = Duration::from_millis(20);

/// Prints the median time of `work`, and the quartiles around it.
pub fn bench<T>(name: &str, mut work: impl FnMut() -> T) {
    let filters: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if !filters.is_empty() && !filters.iter().any(|filter| name.contains(filter)) {
        return;
    }
    let mut time = |repeats: u32| {
        let start = Instant::now();
        for _ in 0..repeats {
            black_box(work());
        }
        start.elapsed()
    };
    // This also warms the caches.
    let mut repeats = 1;
    while time(repeats) < MIN_SAMPLE_TIME {
        repeats *= 2;
    }
    let mut samples: Vec<Duration> = (0..SAMPLES).map(|_| time(repeats) / repeats).collect();
    samples.sort();
    let [low, median, high] = [1, 2, 3].map(|quarters| samples[SAMPLES * quarters / 4]);
    println!("{name:40} {median:>9.1?}  ({low:.1?} to {high:.1?})");
}

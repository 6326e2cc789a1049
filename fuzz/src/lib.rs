//! What the fuzz targets share. Their entry points and seeds are in b800's `src/fuzz.rs`.

use std::fs;
use std::path::Path;

/// Adds the seeds to the corpus that cargo-fuzz keeps for `target`. libFuzzer reads it after this.
pub fn write_seeds(target: &str, seeds: &[Vec<u8>]) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus folder can be created");
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("a seed can be written");
    }
}

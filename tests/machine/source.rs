//! The two rules of the architecture that the compiler does not hold.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A layer may name only those before it.
const LAYERS: [&str; 8] = ["hardware", "bios", "dos", "pc", "terminal", "programs", "machine", "host"];
const HOST_ONLY: [&str; 11] = [
    "std::fs",
    "std::net",
    "std::thread",
    "std::env",
    "std::process",
    "Instant",
    "SystemTime",
    "::now()",
    "HashMap",
    "HashSet",
    "println!",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn the_core_knows_no_host_and_imports_point_one_way() {
    for (height, layer) in LAYERS[..LAYERS.len() - 1].iter().enumerate() {
        let paths = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        for path in paths
            .iter()
            .filter(|path| !path.iter().rev().take(2).any(|part| part.to_string_lossy().contains("test")))
        {
            let source = fs::read_to_string(path).unwrap();
            let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let above = LAYERS[height + 1..].iter().map(|layer| format!("crate::{layer}"));
            for word in HOST_ONLY.map(String::from).into_iter().chain(above) {
                assert!(!product.contains(&word), "{} uses {word}", path.display());
            }
        }
    }
}

//! Rebuilds when a file in `roms/` changes, since they are embedded.

fn main() {
    println!("cargo::rerun-if-changed=roms");
}

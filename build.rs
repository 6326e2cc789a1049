//! Rebuilds when a file in `roms/` changes, since they are embedded. Sets `cfg(unoptimised)`, and the stack's size
//! on Windows.

/// As on Linux and macOS. Windows would give the main thread 1 MB.
const STACK_SIZE: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=roms");
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    if setting("OPT_LEVEL") == "0" {
        println!("cargo::rustc-cfg=unoptimised");
    }
    match (setting("CARGO_CFG_TARGET_OS").as_str(), setting("CARGO_CFG_TARGET_ENV").as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_SIZE}"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_SIZE}"),
        _ => {}
    }
}

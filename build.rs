//! Rebuilds when a file in `roms/` changes, since they are embedded. Sets `cfg(unoptimised)`, and on Windows the
//! stack's size and the icon.

use std::process::Command;

/// As on Linux and macOS. Windows would give the main thread 1 MB.
const STACK_SIZE: u32 = 8 << 20;

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// Links the icon that Explorer shows. That takes MinGW's resource compiler, and b800 works without it.
fn link_resources() {
    println!("cargo::rerun-if-changed=packaging/b800.rc");
    println!("cargo::rerun-if-changed=packaging/b800.ico");
    let object = format!("{}/resources.o", setting("OUT_DIR"));
    let mut windres = Command::new(if cfg!(windows) { "windres" } else { "x86_64-w64-mingw32-windres" });
    for part in ["MAJOR", "MINOR", "PATCH"] {
        windres.arg(format!("-D{part}={}", setting(&format!("CARGO_PKG_VERSION_{part}"))));
    }
    if windres
        .args(["b800.rc", &object])
        .current_dir("packaging")
        .status()
        .is_ok_and(|status| status.success())
    {
        println!("cargo::rustc-link-arg-bins={object}");
    } else {
        println!("cargo::warning=windres did not run, so b800.exe has no icon");
    }
}

fn main() {
    println!("cargo::rerun-if-changed=roms");
    if setting("OPT_LEVEL") == "0" {
        println!("cargo::rustc-cfg=unoptimised");
    }
    match (setting("CARGO_CFG_TARGET_OS").as_str(), setting("CARGO_CFG_TARGET_ENV").as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_SIZE}"),
        ("windows", _) => {
            println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_SIZE}");
            link_resources();
        }
        _ => {}
    }
}

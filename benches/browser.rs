//! The processor's workloads in Chromium, beside this build. The goal is a third of its speed.
//!
//! `B800_SITE` names what `scripts/web` has built. It needs NASM.

#[cfg(target_os = "linux")]
#[path = "../tests/platforms/chromium.rs"]
#[expect(dead_code, reason = "only a part of it is used")]
mod chromium;
#[cfg(target_os = "linux")]
#[path = "../tests/common/mod.rs"]
#[expect(dead_code, reason = "only a part of it is used")]
mod common;
#[cfg(target_os = "linux")]
#[path = "../tests/desktop/display.rs"]
#[expect(dead_code, reason = "only a part of it is used")]
mod display;
#[cfg(target_os = "linux")]
#[path = "../tests/platforms/site.rs"]
mod site;
#[cfg(target_os = "linux")]
#[path = "../tests/common/waiting.rs"]
mod waiting;

#[cfg(target_os = "linux")]
fn main() {
    use std::time::Instant;

    const RUNS: usize = 5;
    const WORKLOADS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/workloads/");
    /// Gives the milliseconds from the program's start to its end, with no picture drawn.
    const TIME_PROGRAM: &str = r#"async (name) => {
        const core = await (await import("./core.js")).Core.load();
        core.ask("give", { name, exists: true }, new Uint8Array(await (await fetch(name)).arrayBuffer()));
        core.ask("start", { run: name });
        const started = performance.now();
        while (!core.ask("run", { millis: 1000, listens: false }).has_ended);
        return performance.now() - started;
    }"#;

    let Some(built) = std::env::var_os("B800_SITE") else {
        return println!("browser: not measured; B800_SITE names no site");
    };
    let folder = tempfile::tempdir().unwrap();
    let mut tab = chromium::Chromium::start(folder.path(), None);
    tab.open(&site::serve(vec![built.into(), folder.path().into()]));
    println!("{:10} {:>10} {:>10} {:>6}", "", "Native", "Chromium", "Share");
    for name in ["sieve", "crc", "calls", "strings", "screen"] {
        let (source, program) = (format!("{WORKLOADS}{name}.asm"), format!("{name}.com"));
        let mut nasm = std::process::Command::new("nasm");
        nasm.args(["-I", WORKLOADS, &source, "-o", &program]).current_dir(folder.path());
        assert!(nasm.status().unwrap().success());
        let (mut native, mut browser) = (f64::MAX, f64::MAX);
        for _ in 0..RUNS {
            let started = Instant::now();
            assert_eq!(common::run(folder.path(), &["exec", &program], "").status, 0);
            native = native.min(started.elapsed().as_secs_f64() * 1_000.0);
            browser = browser.min(tab.evaluate(&format!("({TIME_PROGRAM})({program:?})")).as_f64().unwrap());
        }
        println!("{name:10} {native:7.0} ms {browser:7.0} ms {:6.2}", native / browser);
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("browser: measured on Linux only");
}

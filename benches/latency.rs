//! From a key press at the X server to the changed pixel on its screen, in a fullscreen window.
//!
//! It sends fake keys, so it runs only on the 1920x1080 display that `B800_BENCH_DISPLAY` names.

#[cfg(target_os = "linux")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::time::{Duration, Instant};
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
    use x11rb::protocol::xtest::ConnectionExt as _;

    const PRESSES: usize = 500;
    const DOWN_AND_UP: [u8; 2] = [116, 111];
    /// In the selection bar of the menu's first program.
    const WATCHED: (i16, i16) = (240 + 5 * 18 + 4, 12 * 1080 / 25 + 20);

    let Ok(display) = std::env::var("B800_BENCH_DISPLAY") else {
        println!("latency: not measured; scripts/compare gives it a display");
        return Ok(());
    };
    let (connection, screen) = x11rb::connect(Some(&display))?;
    let (root, drive) = (connection.setup().roots[screen].root, tempfile::tempdir()?);
    let pixel = || -> Result<_, Box<dyn std::error::Error>> {
        Ok(connection.get_image(ImageFormat::Z_PIXMAP, root, WATCHED.0, WATCHED.1, 1, 1, !0)?.reply()?.data)
    };
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_b800"));
    let mut b800 = command
        .args(["run", "--fullscreen", "--drive"])
        .arg(drive.path())
        .env("DISPLAY", &display)
        .env("XDG_DATA_HOME", drive.path())
        .spawn()?;
    std::thread::sleep(Duration::from_secs(2));

    let mut latencies = Vec::new();
    for (count, &key) in DOWN_AND_UP.iter().cycle().take(PRESSES).enumerate() {
        let (before, pressed) = (pixel()?, Instant::now());
        connection.xtest_fake_input(KEY_PRESS_EVENT, key, 0, root, 0, 0, 0)?;
        while pixel()? == before && pressed.elapsed() < Duration::from_secs(1) {
            std::thread::sleep(Duration::from_micros(100));
        }
        latencies.push(pressed.elapsed());
        connection.xtest_fake_input(KEY_RELEASE_EVENT, key, 0, root, 0, 0, 0)?;
        connection.flush()?;
        // Uneven pauses, so that the presses fall on every phase of the main loop.
        std::thread::sleep(Duration::from_millis(30 + count as u64 % 17));
    }
    b800.kill()?;
    b800.wait()?;
    latencies.sort();
    println!(
        "key to pixel: median {:.2?}, 99th percentile {:.2?}",
        latencies[PRESSES / 2],
        latencies[PRESSES * 99 / 100]
    );
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("latency: measured on Linux only");
}

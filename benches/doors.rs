//! What 100 idle callers of a DOS door cost, and how soon a key echoes among them. It needs NASM and Linux.

#[path = "../tests/doors/assembly.rs"]
mod assembly;
#[path = "../tests/decwar/server.rs"]
#[expect(dead_code, reason = "this does not play DECWAR")]
mod server;

use server::{Caller, Server};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

const CALLERS: usize = 100;
/// All callers first connect and disconnect this many times, so that the server is no longer fresh.
const WARM_UP_ROUNDS: usize = 2;
const SETTLING: Duration = Duration::from_secs(3);
const SAMPLE: Duration = Duration::from_secs(10);
const KEYS: usize = 1_000;

/// The processor time used by the server's current threads.
fn processor_time(server: &Server) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap().flatten();
    let nanoseconds = threads.filter_map(|thread| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanoseconds.sum())
}

fn resident_megabytes(server: &Server) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1_024.0
}

fn connect_all(server: &Server) -> Vec<Caller> {
    let call = |_| {
        let mut caller = server.call();
        caller.expect(assembly::READY);
        caller
    };
    (0..CALLERS).map(call).collect()
}

fn main() {
    let drive = tempfile::tempdir().unwrap();
    assembly::assemble_into(drive.path());
    for door in assembly::DOORS {
        let mut b800 = Command::new(env!("CARGO_BIN_EXE_b800"));
        b800.current_dir(drive.path());
        let server = Server::start(b800, &["--door", "--log", "calls.log", door]);
        for _ in 0..WARM_UP_ROUNDS {
            drop(connect_all(&server));
            sleep(SETTLING);
        }
        let mut callers = connect_all(&server);
        sleep(SETTLING);
        let before = processor_time(&server);
        sleep(SAMPLE);
        let share = (processor_time(&server) - before).div_duration_f64(SAMPLE);
        let megabytes = resident_megabytes(&server) / CALLERS as f64;
        // The keys are far enough apart that each arrives at an idle door.
        let echo = |turn: usize| {
            sleep(SETTLING / CALLERS as u32);
            let (caller, start) = (&mut callers[turn % CALLERS], Instant::now());
            caller.send("x");
            caller.expect("x");
            start.elapsed()
        };
        let mut times: Vec<Duration> = (0..KEYS).map(echo).collect();
        times.sort();
        let [median, slow] = [50, 99].map(|percent| times[KEYS * percent / 100].as_secs_f64() * 1e3);
        println!(
            "{door:10} {:.1}% of a core, {megabytes:.1} MB each; echo {median:.2} ms, 99th percentile {slow:.2} ms",
            100.0 * share
        );
    }
}

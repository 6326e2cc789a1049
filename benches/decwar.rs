//! The round trip of a STATUS with 18 players on, beside a bare loopback echo, and the server's memory.

#[path = "../tests/decwar/server.rs"]
mod server;

use server::{Caller, SHIPS, Server};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 1_000;
const ECHO_FLAG: &str = "--echo";

/// The baseline: a separate process that echoes its input.
fn echo() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    println!("{}", listener.local_addr().unwrap());
    let (mut stream, mut buffer) = (listener.accept().unwrap().0, [0; 64]);
    stream.set_nodelay(true).unwrap();
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        stream.write_all(&buffer[..count]).unwrap();
    }
}

fn round_trip(caller: &mut Caller, prompt: &str) -> Duration {
    let start = Instant::now();
    caller.send("status\r\n");
    caller.expect(prompt);
    start.elapsed()
}

/// Prints the median and the 99th percentile, and returns the median in microseconds.
fn report(name: &str, mut times: Vec<Duration>) -> f64 {
    times.sort();
    let [median, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e6);
    println!("{name:20} median {median:6.1} us, 99th percentile {slow:7.1} us");
    median
}

fn main() {
    if std::env::args().any(|argument| argument == ECHO_FLAG) {
        return echo();
    }
    let mut echoer =
        Command::new(std::env::current_exe().unwrap()).arg(ECHO_FLAG).stdout(Stdio::piped()).spawn().unwrap();
    let echo_address = BufReader::new(echoer.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut baseline = Caller::new(&echo_address);
    let drive = tempfile::tempdir().unwrap();
    let arguments = ["--drive", drive.path().to_str().unwrap(), "decwar", "--tournament", "BENCH"];
    let server = Server::start(Command::new(env!("CARGO_BIN_EXE_b800")), &arguments);
    let mut players: Vec<Caller> = SHIPS.chars().map(|ship| server.join(ship)).collect();
    let (mut statuses, mut echoes) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        statuses.extend(players.iter_mut().map(|player| round_trip(player, "Command: ")));
        echoes.extend(SHIPS.chars().map(|_| round_trip(&mut baseline, "\r\n")));
    }
    println!(
        "{:20} {:.2}",
        "Ratio of medians",
        report("STATUS, 18 players", statuses) / report("Loopback echo", echoes)
    );
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("{:20} {}", "Peak resident memory", peak.map_or("is measured on Linux only", str::trim));
    drop(baseline);
    echoer.wait().unwrap();
}

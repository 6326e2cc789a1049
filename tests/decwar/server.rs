//! A server of our own on a free loopback port, and callers for it. The benchmark uses them too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Only a test that fails waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);
/// Ships' initials, alternating between Federation and Empire so that the sides stay equal.
pub const SHIPS: &str = "EBFCIDLGNHSJTMVPYW";

pub struct Server {
    pub process: Child,
    pub address: String,
}

impl Server {
    pub fn start(mut b800: Command, arguments: &[&str]) -> Self {
        b800.args(["serve", "--listen", "127.0.0.1:0"]).args(arguments).stdout(Stdio::piped());
        let (mut process, mut line) = (b800.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.trim().strip_prefix("Listening on ").unwrap().into(), process }
    }

    pub fn call(&self) -> Caller {
        Caller::new(&self.address)
    }

    /// A caller at the command prompt of the ship with that initial.
    pub fn join(&self, ship: char) -> Caller {
        let mut caller = self.call();
        caller.expect("or <CR>.");
        caller.send("\r\n");
        if caller.expect_any(&["(Federation or Empire) ", "You will join"]).ends_with(") ") {
            caller.send(if SHIPS.find(ship).unwrap().is_multiple_of(2) { "F\r\n" } else { "E\r\n" });
        }
        caller.expect("to command? ");
        caller.send(format!("{ship}\r\n"));
        caller.expect("Command: ");
        caller
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub struct Caller {
    pub stream: TcpStream,
    /// Each byte becomes the character with that code.
    unread: String,
}

impl Caller {
    pub fn new(address: &str) -> Self {
        Self::on(TcpStream::connect(address).unwrap())
    }

    pub fn on(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(TIMEOUT)).and(stream.set_nodelay(true)).unwrap();
        Self { stream, unread: String::new() }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).unwrap();
    }

    /// Reads and returns everything up to and including `text`.
    pub fn expect(&mut self, text: &str) -> String {
        self.expect_any(&[text])
    }

    fn expect_any(&mut self, texts: &[&str]) -> String {
        loop {
            if let Some(end) =
                texts.iter().filter_map(|text| Some(self.unread.find(text)? + text.len())).min()
            {
                return self.unread.drain(..end).collect();
            }
            let mut buffer = [0; 4096];
            match self.stream.read(&mut buffer) {
                Ok(count @ 1..) => self.unread.extend(buffer[..count].iter().copied().map(char::from)),
                other => panic!("{other:?} in place of {texts:?}, after:\n{}", self.unread),
            }
        }
    }
}

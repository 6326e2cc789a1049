//! TERM: the machine as a terminal on a telnet call.

use super::console::Console;
use crate::Error;
use crate::dos::ansi::Dialect;
use crate::pc::{Outcome, Pc, Program};
use std::collections::VecDeque;

/// Ctrl+], as in telnet.
const HANG_UP: u8 = 0x1D;
const TELNET_PORT: u16 = 23;

pub fn program() -> Program {
    Program::new("term", "Call a DECWAR host or a BBS by telnet", main).not_in_kiosk().leaves_output()
}

fn address(arguments: &[String]) -> Option<String> {
    let (host, port) = match arguments {
        [host, port] => (host.as_str(), port.parse().ok()?),
        [both] => match both.rsplit_once(':').filter(|_| !both.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()?),
            None => (both.as_str(), TELNET_PORT),
        },
        _ => return None,
    };
    (!host.is_empty() && !host.starts_with('-')).then(|| format!("{host}:{port}"))
}

/// Makes the screen interpret escape sequences as a BBS terminal does, until this is dropped.
struct TerminalDialect<'a>(&'a Pc);

impl<'a> TerminalDialect<'a> {
    fn start(pc: &'a Pc) -> Self {
        pc.set_dialect(Dialect::Terminal);
        Self(pc)
    }
}

impl Drop for TerminalDialect<'_> {
    fn drop(&mut self) {
        self.0.end_sequence();
        self.0.set_dialect(Dialect::Dos);
    }
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    let address = address(&arguments).ok_or_else(|| Error::usage("name the host to call: TERM HOST:PORT"))?;
    if pc.is_batch() || pc.is_restricted() {
        return Err(Error::usage("a call needs a keyboard and the network; start it with `b800 run term`"));
    }
    pc.print(&format!("Calling {address}.  Ctrl+] hangs up.\n")).await;
    let (line, mut console, mut arrived) = (pc.dial(&address), Console::new(&pc), VecDeque::new());
    let dialect = TerminalDialect::start(&pc);
    loop {
        let has_output = pc.until(|| {
            for byte in console.receive() {
                match byte {
                    HANG_UP => return Some(false),
                    // Telnet's form of a bare Return.
                    b'\r' => line.send(b"\r\0"),
                    _ => line.send(&[byte]),
                }
            }
            if arrived.is_empty() {
                arrived = line.receive();
                arrived.retain(|&byte| byte != 0);
            }
            let is_over = arrived.is_empty() && line.dropped().is_some();
            (!console.is_held() && (is_over || !arrived.is_empty())).then_some(!is_over)
        });
        if !has_output.await {
            break;
        }
        let written = console.write_some(arrived.as_slices().0).await;
        arrived.drain(..written);
        line.send(&pc.take_replies());
    }
    drop(dialect);
    match line.dropped() {
        Some(reason) if !line.is_open() => Err(Error::new(format!("cannot reach {address}: {reason}"))),
        _ => {
            pc.print("\nThe call has ended.\n").await;
            Ok(0)
        }
    }
}

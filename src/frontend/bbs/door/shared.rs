//! A door to a program whose callers all share one machine.
//!
//! That machine is in the `b800 serve` that has the same drive. If there is none, the door starts one, which
//! outlives it.

use crate::frontend::bbs::call::drop_file::CallerInfo;
use crate::frontend::bbs::call::link::Link;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::bbs::call::{Ending, Offer};
use crate::os::network::connect;
use crate::os::network::telnet::{self, Telnet};
use crate::os::shutdown;
use crate::{Error, cp437};
use std::io::{self, Read};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(20);

pub fn join(offer: &Offer, program: &str, caller: &mut Peer, visitor: &CallerInfo) -> Result<Ending, Error> {
    let link =
        Link::over(reach_host(offer, program)?).map_err(|cause| Error::file("the host's line", &cause))?;
    link.send(telnet::user_name_message(&cp437::encode(&visitor.handle)));
    let mut host = Peer::by_telnet(link, Telnet::default());
    let mut timer = offer.limits_for(visitor).start(offer.speed());
    loop {
        if !host.is_stalled()
            && let Some(typed) = caller.receive()
        {
            timer.reset_idle();
            host.send(typed);
        }
        if !caller.is_stalled()
            && let Some(output) = host.receive()
        {
            caller.send(output);
        }
        // The host obeys what has been typed ahead, and then hangs up.
        if caller.link.has_ended() && host.link.unsent() == 0 {
            host.link.end_output();
        }
        match timer.expired() {
            _ if caller.link.is_broken() => return Ok(Ending::HungUp),
            _ if host.link.has_ended() && caller.link.has_ended() => return Ok(Ending::HungUp),
            _ if host.link.has_ended() => return Ok(Ending::Finished),
            _ if shutdown::has_signal() => return Ok(Ending::Signal),
            Some(timeout) => return Ok(Ending::Timeout(timeout)),
            None => std::thread::park_timeout(LONGEST_WAIT),
        }
    }
}

fn reach_host(offer: &Offer, program: &str) -> Result<TcpStream, Error> {
    let started = Instant::now();
    if !offer.nodes.are_shared() {
        return Err(Error::new(format!(
            "{program} needs a drive that can be written; name one with --drive"
        )));
    }
    let failure = |cause: io::Error| Error::file(format!("cannot start a host for {program}"), &cause);
    let mut starting: Option<Child> = None;
    while started.elapsed() < PATIENCE {
        let address = offer.nodes.find_host(program);
        if let Some(socket) = address.and_then(|address| connect(&address.to_string()).ok()) {
            return Ok(socket);
        }
        // A host that finds another to have been quicker leaves without complaint.
        match starting.as_mut().map(Child::try_wait).transpose().map_err(failure)? {
            Some(Some(status)) if !status.success() => return Err(complaint(starting, status.code())),
            Some(None) => {}
            _ => starting = Some(start_host(offer).map_err(failure)?),
        }
        std::thread::sleep(RETRY);
    }
    Err(failure(io::ErrorKind::TimedOut.into()))
}

fn complaint(host: Option<Child>, status: Option<i32>) -> Error {
    let mut words = String::new();
    if let Some(mut errors) = host.and_then(|host| host.stderr) {
        errors.read_to_string(&mut words).ok();
    }
    Error::new(words.trim().trim_start_matches("b800: ")).with_status(status.unwrap_or(1) as u8)
}

fn start_host(offer: &Offer) -> io::Result<Child> {
    let (mut command, options) = (Command::new(std::env::current_exe()?), &offer.options);
    command.args(["serve", "--for-doors", "--listen", "127.0.0.1:0"]);
    if let Some(drive) = &options.drive {
        command.arg("--drive").arg(drive);
    }
    command.args(options.speed.map(|speed| format!("--speed={speed}")));
    command.args(options.baud.map(|baud| format!("--baud={baud}")));
    command.args(options.seed.map(|seed| format!("--seed={seed}")));
    command.args(options.date.map(|date| format!("--date={date}")));
    command.args(&offer.command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    #[cfg(unix)]
    detach(&mut command);
    command.spawn()
}

/// The host must neither get the signals of this caller's terminal nor keep the board's sockets open.
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "the standard library has neither setsid nor a way to close what it did not open"
)]
fn detach(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    const INHERITED: std::ops::Range<libc::c_int> = 3..1 << 16;
    // SAFETY: both calls are safe between fork and exec, and `fcntl` refuses a number that is not open.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            for descriptor in INHERITED {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            Ok(())
        });
    }
}

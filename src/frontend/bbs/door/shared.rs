//! A door to a multi-user program, whose callers all share one machine.
//!
//! That machine runs in a `b800 serve` process on the same drive, called the host. If there is no host, the door
//! starts one, which keeps running after the door exits.

use crate::frontend::bbs::call::drop_file::CallerInfo;
use crate::frontend::bbs::call::link::Link;
use crate::frontend::bbs::call::nodes::Node;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::bbs::call::{EndReason, NODE_PLACEHOLDER, Service};
use crate::os::network::connect;
use crate::os::network::telnet::{self, Telnet};
use crate::os::shutdown;
use crate::vfs::drive_letter;
use crate::{Error, cp437};
use std::ffi::OsString;
use std::io;
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const HOST_START_TIMEOUT: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(20);

pub fn join(
    service: &Service,
    program: &str,
    caller: &mut Peer,
    user: &CallerInfo,
    node: &Node,
) -> Result<EndReason, Error> {
    let link =
        Link::over(reach_host(service, program)?).map_err(|cause| Error::file("the host's line", &cause))?;
    link.send(telnet::user_name_message(&cp437::encode(&user.handle)));
    let mut host = Peer::by_telnet(link, Telnet::default());
    let mut timer = service.limits_for(user).start(service.speed());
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
        // After the half-close, the host processes the input that it has, and then hangs up.
        if caller.link.has_ended() && host.link.unsent() == 0 {
            host.link.end_output();
        }
        match timer.expired() {
            _ if caller.link.is_broken() => return Ok(EndReason::CallerHungUp),
            _ if host.link.has_ended() && caller.link.has_ended() => return Ok(EndReason::CallerHungUp),
            _ if host.link.has_ended() => return Ok(EndReason::Finished),
            _ if shutdown::has_signal() => return Ok(EndReason::Signal),
            _ if node.requests().end => return Ok(EndReason::NodeReused),
            Some(timeout) => return Ok(EndReason::Timeout(timeout)),
            None => std::thread::park_timeout(LONGEST_WAIT),
        }
    }
}

fn reach_host(service: &Service, program: &str) -> Result<TcpStream, Error> {
    let started = Instant::now();
    if !service.nodes.are_shared() {
        return Err(Error::new(format!(
            "{program} needs a drive that can be written; name one with --drive"
        )));
    }
    let failure = |cause: io::Error| Error::file(format!("cannot start a host for {program}"), &cause);
    let mut starting: Option<Child> = None;
    while started.elapsed() < HOST_START_TIMEOUT {
        let address = service.nodes.find_host(program);
        if let Some(socket) = address.and_then(|address| connect(&address.to_string()).ok()) {
            return Ok(socket);
        }
        // A host exits with status 0 if another one started first.
        match starting.as_mut().map(Child::try_wait).transpose().map_err(failure)? {
            Some(Some(status)) if !status.success() => return Err(host_error(starting, status.code())),
            Some(None) => {}
            _ => starting = Some(start_host(service).map_err(failure)?),
        }
        std::thread::sleep(RETRY);
    }
    Err(failure(io::ErrorKind::TimedOut.into()))
}

/// A host that was started with `--for-doors` prints the bare message of its error.
fn host_error(host: Option<Child>, status: Option<i32>) -> Error {
    let message = host.and_then(|host| io::read_to_string(host.stderr?).ok()).unwrap_or_default();
    Error::new(message.trim()).with_status(status.unwrap_or(1) as u8)
}

fn start_host(service: &Service) -> io::Result<Child> {
    let (mut command, options) = (Command::new(std::env::current_exe()?), &service.options);
    command.args(["serve", "--for-doors", "--listen", "127.0.0.1:0"]);
    if let Some(drive) = &options.drive {
        command.arg("--drive").arg(drive);
    }
    for (drive, path) in &options.mount {
        let mut mount = OsString::from(format!("--mount={}=", drive_letter(*drive)));
        mount.push(path);
        command.arg(mount);
    }
    command.args(options.env.iter().map(|(name, value)| format!("--env={name}={value}")));
    // The host is on no node.
    let folder = options.cd.as_ref().filter(|folder| !folder.contains(NODE_PLACEHOLDER));
    command.args(folder.map(|folder| format!("--cd={folder}")));
    command.args(options.cpu_mhz.map(|mhz| format!("--cpu-mhz={mhz}")));
    command.args(options.memory.map(|kb| format!("--memory={kb}")));
    command.args(options.speed.map(|speed| format!("--speed={speed}")));
    command.args(options.baud.map(|baud| format!("--baud={baud}")));
    command.args(options.seed.map(|seed| format!("--seed={seed}")));
    command.args(options.date.map(|date| format!("--date={date}")));
    command.args(&service.command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    #[cfg(unix)]
    detach(&mut command);
    command.spawn()
}

/// The host must not get the signals of this caller's terminal, or keep the BBS's sockets open.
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

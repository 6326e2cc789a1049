//! Serves each caller on a separate machine and thread, so that no caller can delay another.

use super::ServeOptions;
use super::name_prompt::ask_name;
use crate::Error;
use crate::frontend::bbs::call::drop_file::CallerInfo;
use crate::frontend::bbs::call::link::Link;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::bbs::call::{EndReason, Ending, GRACE_PERIOD, Service};
use crate::os::network::call_log::CallLog;
use crate::os::network::limiter::Permit;
use crate::os::network::listen_on;
use crate::os::shutdown;
use crate::os::streams::print_line;
use mio::{Events, Poll};
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

const FAILURE_MESSAGE: &[u8] = b"\r\nSorry, but the program has failed.\r\n";

/// Makes glibc always use mmap for large blocks, so that a machine's tables take memory only where they are touched. By
/// default, once one such block is freed, glibc takes the next from its heap and fills it with zeros.
fn use_mmap_for_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no mallopt")]
    // SAFETY: it takes two integers, and may be called at any time.
    unsafe {
        const LARGE: libc::c_int = 128 << 10;
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
    }
}

pub fn run(args: &ServeOptions, service: &Service) -> Result<u8, Error> {
    let (limiter, log) = (args.limiter(), &CallLog::open(args.call.log.as_deref())?);
    if let Some(capture) = service.options.captures().first() {
        let option = capture.asked_by;
        return Err(Error::usage(format!(
            "{option} captures one machine, but each caller has a separate one; try `b800 door`"
        )));
    }
    let failure = |cause: io::Error| Error::file("the network", &cause);
    let (mut poll, mut events) = (Poll::new().map_err(failure)?, Events::with_capacity(1));
    let listener = listen_on(&args.listen, &poll)?;
    use_mmap_for_large_blocks();
    shutdown::treat_signals_as_hang_up(GRACE_PERIOD)?;
    print_line(&format!("Listening on {}", listener.local_addr().map_err(failure)?));
    thread::scope(|scope| {
        while !shutdown::has_signal() {
            let (mut stream, address) = match listener.accept() {
                Ok(accepted) => accepted,
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
                Err(_) => {
                    poll.poll(&mut events, Some(LONGEST_WAIT)).ok();
                    continue;
                }
            };
            let Some(permit) = limiter.answer(&mut stream, address, log) else { continue };
            let answer = move || {
                let answered = catch_unwind(AssertUnwindSafe(|| {
                    answer(args, service, stream.into(), address, permit, log)
                }));
                if let Err(error) = answered.unwrap_or_else(|_| Err(Error::new("the machine crashed"))) {
                    log.write(address, error);
                }
            };
            if let Err(cause) = thread::Builder::new().spawn_scoped(scope, answer) {
                log.write(address, format!("refused, {cause}"));
            }
        }
    });
    Ok(0)
}

fn answer(
    args: &ServeOptions,
    service: &Service,
    stream: TcpStream,
    address: SocketAddr,
    _permit: Permit,
    log: &CallLog,
) -> Result<(), Error> {
    let mut caller = Peer::negotiating(Link::over(stream).map_err(|cause| Error::file("the line", &cause))?);
    let node = service.nodes.take(None)?;
    let call = log.begin(format!("node {} {address}", node.number));
    let mut user = args.call.on_this_board(CallerInfo::guest(node.number));
    let mut named = Ok(());
    if args.ask_name {
        let timer = service.limits_for(&user).start(service.speed());
        named = ask_name(&mut caller, timer, service.is_utf8).map(|name| {
            call.write(format!("is {name}"));
            user.handle.clone_from(&name);
            user.name = name;
        });
    }
    node.announce_caller(&user.handle);
    let result = match named {
        Ok(()) => service.serve_caller(&mut caller, &user, &node, &call),
        Err(reason) => Ok(reason.into()),
    };
    drop(node);
    match &result {
        Ok(Ending { outcome: Err(_), .. }) | Err(_) => caller.send(FAILURE_MESSAGE.into()),
        Ok(Ending { reason: EndReason::Timeout(timeout), .. }) => caller.send(timeout.hang_up_message()),
        Ok(_) => {}
    }
    match result {
        Ok(ending) => call.end(ending),
        Err(error) => call.end(error),
    }
    caller.flush();
    Ok(())
}

//! A machine for each caller, on a thread of its own, so that none can hold up another.

use super::ServeOptions;
use super::greeting::ask_name;
use crate::Error;
use crate::frontend::bbs::call::drop_file::CallerInfo;
use crate::frontend::bbs::call::link::Link;
use crate::frontend::bbs::call::peer::{LONGEST_WAIT, Peer};
use crate::frontend::bbs::call::{Ending, GRACE, Offer};
use crate::os::network::call_log::CallLog;
use crate::os::network::limiter::{CallLimiter, Permit};
use crate::os::network::listen_on;
use crate::os::shutdown;
use crate::os::streams::print_line;
use mio::{Events, Poll};
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

const OUT_OF_ORDER: &[u8] = b"\r\nSorry, but the program has failed.\r\n";

/// A machine's large tables take memory only where they are touched, as long as they come fresh from the system.
/// Once one has been freed, glibc would take the next from its heap and fill it with zeros.
fn keep_large_blocks_fresh() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no mallopt")]
    // SAFETY: it takes two integers, and may be called at any time.
    unsafe {
        const LARGE: libc::c_int = 128 << 10;
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE);
    }
}

pub fn run(how: &ServeOptions, offer: &Offer, limiter: &CallLimiter, log: &CallLog) -> Result<u8, Error> {
    if let Some(capture) = offer.options.captures().first() {
        let option = capture.asked_by;
        return Err(Error::usage(format!(
            "{option} is for one machine, and each caller has his own; try `b800 door`"
        )));
    }
    let failure = |cause: io::Error| Error::file("the network", &cause);
    let (mut poll, mut events) = (Poll::new().map_err(failure)?, Events::with_capacity(1));
    let listener = listen_on(&how.listen, &poll)?;
    keep_large_blocks_fresh();
    shutdown::treat_signals_as_hang_up(GRACE)?;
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
            let Some(pass) = limiter.answer(&mut stream, address, log) else { continue };
            let answer = move || {
                let answered =
                    catch_unwind(AssertUnwindSafe(|| answer(how, offer, stream.into(), address, pass, log)));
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
    how: &ServeOptions,
    offer: &Offer,
    stream: TcpStream,
    address: SocketAddr,
    _permit: Permit,
    log: &CallLog,
) -> Result<(), Error> {
    let mut caller = Peer::greeted(Link::over(stream).map_err(|cause| Error::file("the line", &cause))?);
    let node = offer.nodes.take(None)?;
    let call = log.begin(format!("node {} {address}", node.number));
    let guest = CallerInfo::guest(node.number);
    let visitor = match how.ask_name {
        true => {
            ask_name(&mut caller, offer.limits_for(&guest).start(offer.speed()), offer.is_utf8).map(|name| {
                call.write(format!("is {name}"));
                guest.with_name(&name)
            })
        }
        false => Ok(guest),
    };
    let attended = match visitor {
        Ok(visitor) => offer.attend(&mut caller, &visitor, &node, &call),
        Err(ending) => Ok((ending, Ok(0))),
    };
    drop(node);
    match attended {
        Ok((ending, Ok(_))) => {
            if let Ending::Timeout(timeout) = ending {
                caller.send(timeout.hang_up_message());
            }
            call.end(ending);
        }
        Ok((_, Err(error))) | Err(error) => {
            caller.send(OUT_OF_ORDER.into());
            call.end(error);
        }
    }
    caller.flush();
    Ok(())
}

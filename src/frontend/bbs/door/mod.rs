//! `b800 door`: runs a program for one caller of a BBS.

mod line;
mod shared;

use super::call::drop_file::{self, CallerInfo};
use super::call::nodes::LAST_NODE;
use super::call::{CallOptions, GRACE_PERIOD, IoMode, Service};
use crate::Error;
use crate::os::network::call_log::CallLog;
use crate::os::shutdown;
use crate::pc::Catalog;
use crate::session::Launch;
use clap::Args;
use line::{Line, LineSource};
use std::path::PathBuf;

#[derive(Args)]
pub struct DoorOptions {
    /// The BBS's DOOR.SYS, DORINFOn.DEF or DOOR32.SYS, or the folder that holds it
    #[arg(long, value_name = "FILE")]
    dropfile: Option<PathBuf>,
    /// Reach the caller at this address, or port of 127.0.0.1
    #[arg(long, value_name = "ADDR")]
    connect: Option<String>,
    /// Use standard input and output, even if DOOR32.SYS names a socket
    #[arg(long, conflicts_with = "connect")]
    stdio: bool,
    /// The line carries telnet [default: only on the socket of DOOR32.SYS]
    #[arg(long)]
    telnet: bool,
    /// The line carries raw bytes
    #[arg(long, conflicts_with = "telnet")]
    raw: bool,
    /// The program is not a door: send its screen, even if it uses COM1
    #[arg(long, conflicts_with = "door")]
    screen: bool,
    /// The node, in place of the drop file's [default: the first that is free]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(LAST_NODE)))]
    node: Option<u32>,
    #[command(flatten)]
    call: CallOptions,
}

pub fn run(args: DoorOptions, launch: Launch, catalog: &Catalog) -> Result<u8, Error> {
    let user = args.dropfile.as_deref().map(drop_file::read).transpose()?;
    // Take the BBS's socket before opening any file that could get the same descriptor number.
    let socket = user.as_ref().and_then(|user| user.socket).filter(|_| !args.stdio);
    let source = match (&args.connect, socket) {
        (Some(address), _) => LineSource::Address(address.clone()),
        (None, Some(handle)) => LineSource::inherited(handle)?,
        (None, None) => LineSource::Standard,
    };
    let is_telnet = args.telnet || (matches!(source, LineSource::Inherited(_)) && !args.raw);
    let log = match &args.call.log {
        None if source.may_be_standard() => CallLog::default(),
        path => CallLog::open(path.as_deref())?,
    };
    let io_mode = if args.screen { IoMode::Screen } else { IoMode::Auto };
    let service = Service::new(&args.call, io_mode, launch, catalog)?;
    shutdown::treat_signals_as_hang_up(GRACE_PERIOD)?;
    let mut line = Line::open(source, is_telnet)?;

    let wanted = args.node.or(user.as_ref().and_then(|user| user.node));
    let node = service.nodes.take(wanted)?;
    let user = user.unwrap_or_else(|| CallerInfo::guest(node.number));
    let call = log.begin(format!("node {} {}", node.number, user.handle));
    if let Some(wanted) = wanted.filter(|&wanted| wanted != node.number) {
        call.write(format!("node {wanted} is in use"));
    }
    let result = match &service.shared_program {
        Some(program) => {
            shared::join(&service, program, &mut line.caller, &user).map(|reason| (reason, Ok(0)))
        }
        None => service.serve_caller(&mut line.caller, &user, &node, &call),
    };
    drop(node);
    line.caller.flush();
    match result {
        Ok((reason, Ok(status))) => {
            call.end(reason);
            Ok(status)
        }
        Ok((_, Err(error))) if line.shows_errors_to_caller => {
            call.end(&error);
            Ok(error.status())
        }
        Ok((_, Err(error))) | Err(error) => {
            call.end(&error);
            Err(error)
        }
    }
}

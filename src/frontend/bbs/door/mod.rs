//! `b800 door`: one caller, whom a board hands over.

mod line;
mod shared;

use super::call::drop_file::{self, CallerInfo};
use super::call::nodes::LAST_NODE;
use super::call::{CallOptions, GRACE, Manner, Offer};
use crate::Error;
use crate::os::network::call_log::CallLog;
use crate::os::shutdown;
use crate::pc::Catalog;
use crate::session::Options;
use clap::Args;
use line::{Line, Source};
use std::path::PathBuf;

#[derive(Args)]
pub struct DoorOptions {
    /// The board's DOOR.SYS, DORINFOn.DEF or DOOR32.SYS, or the folder that holds it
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
    /// The line carries bare bytes
    #[arg(long, conflicts_with = "telnet")]
    raw: bool,
    /// The program is no door: send its screen, even if it touches COM1
    #[arg(long, conflicts_with = "door")]
    screen: bool,
    /// The node, in place of the drop file's [default: the first that is free]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(LAST_NODE)))]
    node: Option<u32>,
    #[command(flatten)]
    call: CallOptions,
}

pub fn run(how: DoorOptions, options: Options, command: Vec<String>, catalog: &Catalog) -> Result<u8, Error> {
    let visitor = how.dropfile.as_deref().map(drop_file::read).transpose()?;
    // This comes before any file is open that could have the number of the board's socket.
    let socket = visitor.as_ref().and_then(|visitor| visitor.socket).filter(|_| !how.stdio);
    let source = match (&how.connect, socket) {
        (Some(address), _) => Source::Address(address.clone()),
        (None, Some(handle)) => Source::handed_over(handle)?,
        (None, None) => Source::Standard,
    };
    let is_telnet = how.telnet || (matches!(source, Source::HandedOver(_)) && !how.raw);
    let log = match &how.call.log {
        None if source.may_be_standard() => CallLog::default(),
        path => CallLog::open(path.as_deref())?,
    };
    let manner = if how.screen { Manner::Screen } else { Manner::AsItChooses };
    let offer = Offer::new(&how.call, manner, options, command, catalog)?;
    shutdown::treat_signals_as_hang_up(GRACE)?;
    let mut line = Line::open(source, is_telnet)?;

    let wanted = how.node.or(visitor.as_ref().and_then(|visitor| visitor.node));
    let node = offer.nodes.take(wanted)?;
    let visitor = visitor.unwrap_or_else(|| CallerInfo::guest(node.number));
    let call = log.begin(format!("node {} {}", node.number, visitor.handle));
    if let Some(wanted) = wanted.filter(|&wanted| wanted != node.number) {
        call.write(format!("node {wanted} is in use"));
    }
    let attended = match &offer.shared_program {
        Some(program) => {
            shared::join(&offer, program, &mut line.caller, &visitor).map(|ending| (ending, Ok(0)))
        }
        None => offer.attend(&mut line.caller, &visitor, &node, &call),
    };
    drop(node);
    line.caller.flush();
    match attended {
        Ok((ending, Ok(status))) => {
            call.end(ending);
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

//! `b800 door`: runs a program for one caller of a BBS.

mod line;
mod shared;

use super::call::drop_file::{self, CallerInfo};
use super::call::node_folder;
use super::call::nodes::{Claim, LAST_NODE};
use super::call::{CallOptions, Ending, GRACE_PERIOD, IoMode, Service};
use crate::Error;
use crate::os::network::call_log::CallLog;
use crate::os::shutdown;
use crate::pc::Catalog;
use crate::session::Launch;
use clap::Args;
use line::{Line, LineSource};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct DoorOptions {
    /// The BBS's DOOR.SYS, DORINFOn.DEF, DOOR32.SYS, PCBOARD.SYS or CALLINFO.BBS, or the folder that holds it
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
    let mut service = Service::new(&args.call, io_mode, launch, catalog)?;
    service.boards_drop_file.clone_from(&args.dropfile);
    shutdown::treat_signals_as_hang_up(GRACE_PERIOD)?;
    let mut line = Line::open(source, is_telnet)?;

    let claim = claim(&args, user.as_ref(), &service);
    let node = service.nodes.take(claim.as_ref()).inspect_err(|error| {
        log.write(user.as_ref().map_or("a guest", |user| &user.handle), format!("refused, {error}"))
    })?;
    let user = args.call.on_this_board(user.unwrap_or_else(|| CallerInfo::guest(node.number)));
    node.announce_caller(&user.handle);
    let call = log.begin(format!("node {} {}", node.number, user.handle));
    if let Some(claim) = claim.filter(|claim| claim.number != node.number) {
        call.write(format!("node {} is in use", claim.number));
    }
    let result = match &service.shared_program {
        Some(program) => shared::join(&service, program, &mut line.caller, &user, &node).map(Ending::from),
        None => service.serve_caller(&mut line.caller, &user, &node, &call),
    };
    // The line is logged before the node's next caller connects.
    match &result {
        Ok(ending) => call.end(ending),
        Err(error) => call.end(error),
    }
    drop(node);
    line.caller.flush();
    match result?.outcome {
        Err(error) if line.shows_errors_to_caller => Ok(error.status()),
        outcome => outcome,
    }
}

/// A BBS writes each node's drop files to the same folder every time, and another BBS to another.
fn claim(args: &DoorOptions, user: Option<&CallerInfo>, service: &Service) -> Option<Claim> {
    let path = args.dropfile.as_deref().unwrap_or(Path::new("."));
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    // A DORINFO1.DEF that the BBS has written to C:\NODEn is that of node n.
    let by_folder = || node_folder::node_at(&folder, service.options.drive.as_deref()?);
    let certain = args.node.or_else(|| if user?.is_node_certain { user?.node } else { by_folder() });
    let number = certain.or_else(|| user?.node)?;
    let may_move = service.works_on_any_node(number);
    // Ending a call is the last resort if the number may be the same for all nodes.
    let origin = (certain.is_some() || !may_move).then(|| folder.to_string_lossy().into_owned());
    Some(Claim { number, origin, may_move })
}

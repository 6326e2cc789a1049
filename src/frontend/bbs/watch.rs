//! `b800 watch`: lists the callers on a drive, or shows the sysop one node's local screen.

use super::call::nodes::{LAST_NODE, Nodes};
use super::call::snapshot::Snapshot;
use crate::Error;
use crate::os::paths::data_folder;
use crate::os::shutdown::{self, ExitGuard};
use crate::os::streams::print_line;
use crate::session::Options;
use crate::text::mask_controls;
use clap::Args;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(1);
/// A call that is busy, or is just ending, may leave this many requests unanswered.
const MAX_UNANSWERED: usize = 8;
const ENTER_SCREEN: &str = "\x1b[?1049h";
const LEAVE_SCREEN: &str = "\x1b[0m\x1b[?25h\x1b[?1049l";

#[derive(Args)]
pub struct WatchOptions {
    /// The door's drive C: [default: b800's data folder]
    #[arg(long, value_name = "DIR")]
    drive: Option<PathBuf>,
    /// The node to watch [default: list the callers]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(LAST_NODE)))]
    node: Option<u32>,
}

fn show(text: &str) {
    io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()).ok();
}

pub fn run(args: WatchOptions) -> Result<u8, Error> {
    if let Some(drive) = &args.drive {
        drive.metadata().map_err(|cause| Error::file(drive.display(), &cause).into_usage())?;
    }
    let nodes = Nodes::of(&Options { drive: args.drive.or_else(data_folder), ..Options::default() })?;
    let Some(node) = args.node else {
        for (node, caller) in nodes.callers() {
            print_line(&format!("{node:4}  {}", mask_controls(&caller)));
        }
        return Ok(0);
    };
    let first = next_screen(&nodes, node)?.ok_or_else(|| Error::new(format!("nobody is on node {node}")))?;
    if !io::stdout().is_terminal() {
        print_line(first.text.trim_end());
        return Ok(0);
    }
    shutdown::treat_signals_as_success()?;
    let restorer = ExitGuard::new(|| show(LEAVE_SCREEN))?;
    show(ENTER_SCREEN);
    show(&first.ansi);
    let mut shown = first.ansi;
    while let Some(screen) = next_screen(&nodes, node)? {
        if shutdown::has_signal() {
            return Ok(0);
        }
        if screen.ansi != shown {
            show(&screen.over_previous());
            shown = screen.ansi;
        }
    }
    drop(restorer);
    print_line(&format!("The call on node {node} has ended."));
    Ok(0)
}

/// `None` once the node is free.
fn next_screen(nodes: &Nodes, node: u32) -> Result<Option<Snapshot>, Error> {
    for _ in 0..MAX_UNANSWERED {
        if nodes.caller(node).is_none() {
            return Ok(None);
        }
        let answer = nodes.request_screen(node, ANSWER_TIMEOUT);
        let answer = answer.map_err(|cause| Error::file(format!("node {node}"), &cause))?;
        if let Some(screen) = answer.as_deref().and_then(Snapshot::decode) {
            return Ok(Some(screen));
        }
    }
    Err(Error::new(format!("node {node} shows no screen; a multi-user program has none for each caller")))
}

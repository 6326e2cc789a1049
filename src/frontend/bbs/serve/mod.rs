//! `b800 serve`: a program for telnet callers, with no board.

mod greeting;
mod separate;
mod shared;

use super::call::{CallOptions, Manner, Offer};
use crate::Error;
use crate::os::network::call_log::CallLog;
use crate::os::network::limiter::{CallLimiter, MAX_CALLERS};
use crate::pc::Catalog;
use crate::session::Options;
use clap::Args;
use std::num::NonZeroUsize;

#[derive(Args)]
pub struct ServeOptions {
    /// The address and port to answer on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:2323")]
    listen: String,
    /// The most callers at once [default: 128]
    #[arg(long, value_name = "N")]
    max_callers: Option<NonZeroUsize>,
    /// The most callers from one address [default: 24, but 100 from this host]
    #[arg(long, value_name = "N")]
    max_per_address: Option<NonZeroUsize>,
    /// Ask each caller for the name that the door is to know him by [default: Guest and the node]
    #[arg(long, requires = "door")]
    ask_name: bool,
    /// Started by a door: leave when the callers have gone, or if the drive has a host already
    #[arg(long, hide = true)]
    for_doors: bool,
    #[command(flatten)]
    call: CallOptions,
}

pub fn run(
    how: ServeOptions,
    options: Options,
    command: Vec<String>,
    catalog: &Catalog,
) -> Result<u8, Error> {
    let offer = Offer::new(&how.call, Manner::Screen, options, command, catalog)?;
    let most = how.max_callers.map_or(MAX_CALLERS, usize::from);
    let limiter = CallLimiter::new(most, how.max_per_address.map(usize::from));
    let log = if how.for_doors { CallLog::default() } else { CallLog::open(how.call.log.as_deref())? };
    match &offer.shared_program {
        Some(program) => shared::run(&how, &offer, program, limiter, log),
        None => separate::run(&how, &offer, &limiter, &log),
    }
}

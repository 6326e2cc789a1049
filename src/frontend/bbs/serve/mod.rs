//! `b800 serve`: hosts a program for telnet callers, without a BBS.

mod name_prompt;
mod separate;
mod shared;

use super::call::{CallOptions, IoMode, Service};
use crate::Error;
use crate::os::network::limiter::{CallLimiter, MAX_CALLERS};
use crate::pc::Catalog;
use crate::session::Launch;
use clap::Args;
use std::io::{self, Write};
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
    /// Ask each caller for a name to give to the door [default: Guest and the node]
    #[arg(long, requires = "door")]
    ask_name: bool,
    /// Started by a door: exit when the callers have gone, or if the drive already has a host
    #[arg(long, hide = true)]
    for_doors: bool,
    #[command(flatten)]
    call: CallOptions,
}

impl ServeOptions {
    fn limiter(&self) -> CallLimiter {
        CallLimiter::new(
            self.max_callers.map_or(MAX_CALLERS, usize::from),
            self.max_per_address.map(usize::from),
        )
    }
}

pub fn run(args: ServeOptions, launch: Launch, catalog: &Catalog) -> Result<u8, Error> {
    let service = Service::new(&args.call, IoMode::Screen, launch, catalog);
    let result = service.and_then(|service| match &service.shared_program {
        Some(program) => shared::run(&args, &service, program),
        None => separate::run(&args, &service),
    });
    match result {
        // The door that started this process reads the message, and reports it as its own.
        Err(error) if args.for_doors => {
            writeln!(io::stderr(), "{error}").ok();
            Ok(error.status())
        }
        result => result,
    }
}

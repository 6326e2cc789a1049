//! `b800 serve`: a machine with no screen, whose lines answer telnet callers.

use super::options::Options;
use crate::Error;
use crate::pc::Catalog;

pub fn run(_: Options, _listen: &str, _command: &[String], _: &Catalog) -> Result<u8, Error> {
    Err(Error::usage("no program takes callers"))
}

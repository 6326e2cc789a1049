//! In place of `debugging.rs` in the browser, which has no debugger.

use crate::Error;
use crate::dos::frame::Location;
use crate::machine::Machine;
use crate::script::Script;
use crate::script::command::Command;
use crate::script::snapshot::Mismatch;

pub type Measurements = Option<std::convert::Infallible>;

pub fn goes_forward(_: &Command) -> bool {
    false
}

#[derive(Default)]
pub struct DebugState;

impl DebugState {
    pub fn begin(_: &Script, _: &mut Machine, _: bool, _: Option<&Measurements>) -> Self {
        Self
    }

    pub fn measurements(&mut self, _: &Machine) -> Measurements {
        None
    }

    pub fn prepare_for(&mut self, _: &Command, _: &mut Machine) -> Result<(), Error> {
        Ok(())
    }

    pub fn name_caller(&self, _: &Machine, _: Location) -> String {
        String::new()
    }

    pub fn describe_program(&mut self, _: &Machine) -> Option<String> {
        None
    }

    pub fn explain(&self, _: &Mismatch, _: &mut Machine) -> Option<String> {
        None
    }
}

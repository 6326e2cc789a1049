//! GIVEPLAN.

use crate::pc::Program;

pub fn programs() -> Vec<Program> {
    Vec::new()
}

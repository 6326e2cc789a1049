use crate::hardware::cpu::step::{Handler, Operation, UNCOMMON};
pub fn rank_of(_: &dyn std::any::Any) -> u8 {
    UNCOMMON
}
pub fn handler(_: u8, _: &[Operation]) -> Option<Handler> {
    None
}

//! Reading the registers from a state of either version. Version 1 has only those of a 286 in real mode.

use super::descriptor::Rights;
use super::registers::Segment;
use super::state::{self, Processor, Shadow, System, Table};
use crate::hardware::x87::X87;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Cpu {
    general: [u32; 9],
    ip: u32,
    flags: u16,
    model: Processor,
    is_halted: bool,
    shadow: Shadow,
    cycles: u64,
    // In version 1 only.
    segments: Option<[u16; 4]>,
    machine_status: Option<u8>,
    tables: Option<[Table; 2]>,
    // From version 2 on.
    selectors: Option<[u16; 6]>,
    bases: Option<[u32; 6]>,
    limits: Option<[u32; 6]>,
    rights: Option<[Rights; 6]>,
    checks_alignment: Option<bool>,
    privilege: Option<u8>,
    system: Option<System>,
    x87: Option<X87>,
}

impl From<Cpu> for state::Cpu {
    fn from(stored: Cpu) -> Self {
        let mut old = Self::new(stored.model);
        for (segment, paragraph) in Segment::ALL.into_iter().zip(stored.segments.unwrap_or_default()) {
            old.set_segment(segment, paragraph);
        }
        old.system.cr0 |= u32::from(stored.machine_status.unwrap_or(0));
        if let Some([global, interrupts]) = stored.tables {
            old.system.global_table = global;
            old.system.interrupt_table = interrupts;
        }
        Self {
            general: stored.general,
            selectors: stored.selectors.unwrap_or(old.selectors),
            bases: stored.bases.unwrap_or(old.bases),
            limits: stored.limits.unwrap_or(old.limits),
            rights: stored.rights.unwrap_or(old.rights),
            ip: stored.ip,
            flags: stored.flags,
            checks_alignment: stored.checks_alignment.unwrap_or(false),
            privilege: stored.privilege.unwrap_or(0),
            model: stored.model,
            is_halted: stored.is_halted,
            shadow: stored.shadow,
            system: stored.system.unwrap_or(old.system),
            x87: stored.x87.unwrap_or(old.x87),
            cycles: stored.cycles,
        }
    }
}

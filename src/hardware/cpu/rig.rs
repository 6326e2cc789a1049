//! A processor on 1 MB of plain RAM, for `tests/cpu`. It is not part of the public API.

use super::{Cache, Cpu, Limits, Processor, Register::*, Segment::*, run};
use crate::hardware::clock::CpuClock;
use crate::hardware::cmos::Cmos;
use crate::hardware::devices::Devices;
use crate::hardware::memory::{CONVENTIONAL, MEGABYTE, Memory, OPEN_BUS, PAGE_SIZE, Page};
use crate::hardware::video::Adapter;

/// AX, BX, CX, DX, CS, SS, DS, ES, SP, BP, SI, DI, IP and the flags.
pub type Registers = [u16; 14];

/// Every port reads FF, and nothing interrupts.
pub struct Rig {
    cpu: Cpu,
    cache: Cache,
    memory: Memory,
    devices: Devices,
}

impl Rig {
    /// With zeros in all registers and all memory.
    pub fn new(model: Processor) -> Self {
        let mut memory = Memory::new();
        for address in (CONVENTIONAL..MEGABYTE).step_by(PAGE_SIZE) {
            let bank = memory.add_bank();
            memory.map(address as u32, Page::Ram(bank));
        }
        // A VGA answers no address until a mode is set.
        let mut devices = Devices::new(Adapter::Vga, 9_600, CpuClock::new(1), Cmos::new(0, 640, 0), false);
        devices.is_disconnected = true;
        Self { cpu: Cpu::new(model), cache: Cache::default(), memory, devices }
    }

    /// The flags are as PUSHF gives them.
    pub fn registers(&self) -> Registers {
        let cpu = &self.cpu;
        let flags = cpu.flags | cpu.fixed_flags();
        [
            cpu[Ax],
            cpu[Bx],
            cpu[Cx],
            cpu[Dx],
            cpu[Cs],
            cpu[Ss],
            cpu[Ds],
            cpu[Es],
            cpu[Sp],
            cpu[Bp],
            cpu[Si],
            cpu[Di],
            cpu.ip as u16,
            flags,
        ]
    }

    /// Resets the processor first.
    pub fn set_registers(&mut self, [ax, bx, cx, dx, cs, ss, ds, es, sp, bp, si, di, ip, flags]: Registers) {
        let mut cpu = Cpu::new(self.cpu.model);
        for (register, word) in
            [(Ax, ax), (Bx, bx), (Cx, cx), (Dx, dx), (Sp, sp), (Bp, bp), (Si, si), (Di, di)]
        {
            cpu[register] = word;
        }
        for (segment, word) in [(Cs, cs), (Ss, ss), (Ds, ds), (Es, es)] {
            cpu.set_segment(segment, word);
        }
        cpu.ip = ip.into();
        cpu.load_flags(flags);
        self.cpu = cpu;
    }

    /// Whether all registers, the x87's too, and conventional memory are equal.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.cpu == other.cpu && self.memory.conventional() == other.memory.conventional()
    }

    /// Reads memory.
    pub fn peek(&self, address: usize) -> u8 {
        self.memory.read(address % MEGABYTE).unwrap_or(OPEN_BUS)
    }

    /// Writes memory.
    pub fn poke(&mut self, address: usize, byte: u8) {
        self.memory.write(address % MEGABYTE, byte);
    }

    /// Runs every instruction that starts within `cycles`, or up to a HLT, and returns how many it took.
    /// With `is_slow` the fast copies of the instructions are not used.
    pub fn run(&mut self, cycles: u64, is_slow: bool) -> u64 {
        let started = self.cpu.cycles;
        let mut never_repeated = self.cpu;
        never_repeated[Zero] = 1;
        let loop_start = is_slow.then_some(&never_repeated);
        let limits = Limits {
            deadline: started + cycles,
            interrupt: None,
            interrupt_pending: false,
            loop_start,
            is_slow: false,
        };
        run(&mut self.cpu, &mut self.cache, &mut self.memory, &mut self.devices, &limits);
        self.cpu.cycles - started
    }
}

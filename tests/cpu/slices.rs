//! Random code runs the same in one go as an instruction at a time on the slow path.

use super::rig_with;
use b800::Processor::{I286, I486, I8086};
use b800::Random;
use b800::rig::Rig;

const CYCLES: u64 = 6_000;
/// Opcodes with a ModR/M byte that the dispatcher pairs, and the x87's.
const USUAL: &[u8] =
    &[0x01, 0x09, 0x39, 0x3A, 0x3B, 0x80, 0x83, 0x85, 0x89, 0x8B, 0xD1, 0xD3, 0xD8, 0xD9, 0xDD, 0xF6];
const PREFIXES: &[u8] = &[0x66, 0x66, 0x67, 0x2E, 0x64, 0x0F, 0xF2, 0xF3];
/// PUSH BP; MOV BP, SP; INC WORD [BP+2]; POP BP; IRET
const SKIP_A_BYTE: [u8; 8] = [0x55, 0x89, 0xE5, 0xFF, 0x46, 0x02, 0x5D, 0xCF];

fn random_code(random: &mut Random) -> Vec<u8> {
    let mut below = |limit: usize| random.below(limit) as u8;
    let mut code = Vec::new();
    while code.len() < 600 {
        if below(4) == 0 {
            code.push(PREFIXES[usize::from(below(PREFIXES.len()))]);
        }
        match below(12) {
            0..5 => code.extend([USUAL[usize::from(below(USUAL.len()))], below(256)]),
            5 | 6 => code.push(0x40 + below(32)),
            7 => code.extend([0x70 + below(16), below(24).wrapping_sub(8)]),
            8 => code.extend([0xB9, below(20), 0, 0xF3, 0xA4 + below(12)]),
            9 => code.extend([0xE8, below(8), 0]),
            _ => code.push(below(256)),
        }
    }
    code
}

fn run_in_slices(rig: &mut Rig, longest: u64, is_slow: bool) -> u64 {
    let mut cycles = 0;
    while cycles < CYCLES {
        cycles += rig.run(longest.min(CYCLES - cycles), is_slow);
    }
    cycles
}

fn check(seeds: u64) {
    for seed in 0..seeds {
        let (model, code) =
            ([I486, I486, I286, I8086][seed as usize % 4], random_code(&mut Random::new(seed)));
        let [stepped, rest @ ..] =
            [(1, true), (CYCLES, false), (1 + seed % 300, false)].map(|(longest, is_slow)| {
                // With DS at the code, it also patches itself.
                let mut rig = rig_with(model, &code, &[("ds", if seed % 3 == 0 { 0x1010 } else { 0x3000 })]);
                for (address, byte) in (0x4_0000..).zip([0x90; 32].into_iter().chain(SKIP_A_BYTE)) {
                    rig.poke(address, byte);
                }
                (run_in_slices(&mut rig, longest, is_slow), rig)
            });
        for (cycles, rig) in rest {
            assert_eq!((cycles, rig.registers()), (stepped.0, stepped.1.registers()), "seed {seed}");
            assert!(rig.is_same_as(&stepped.1), "seed {seed}");
        }
    }
}

#[test]
fn random_code_runs_the_same_in_any_slices() {
    check(60);
}

#[test]
#[ignore = "slow"]
fn much_more_random_code_runs_the_same_in_any_slices() {
    check(10_000);
}

//! Going back and forward again gives the same state, and debugging changes no result.

use super::{Debugger, Goal, Stop};
use crate::checksum::checksum;
use crate::hardware::cpu::{Segment::Cs, with_each_dispatcher};
use crate::machine::state::STATE;
use crate::{Config, Machine, Program, Random, Time};

/// It hooks the tick, and then for ever: draws, copies with REP, reads the timer, appends to a file and reads it
/// back, takes any key, and every eighth time waits for an interrupt.
const SOURCE: &str = "
        org 100h
        mov ax, 251Ch
        mov dx, tick
        int 21h
        mov ah, 3Ch
        xor cx, cx
        mov dx, name
        int 21h
        mov bx, ax
        push 0B800h
        pop es
again:  inc word [count]
        mov di, [count]
        and di, 7FEh
        mov si, count
        mov cx, 5
        rep movsb
        in al, 40h
        add [sum], al
        mov cx, 300
        loop $
        mov ah, 40h
        mov cx, 4
        mov dx, count
        int 21h
        mov ax, 4201h
        mov cx, -1
        mov dx, -4
        int 21h
        mov ah, 3Fh
        mov cx, 4
        mov dx, copy
        int 21h
        mov ah, 1
        int 16h
        jz .none
        mov ah, 1
        int 21h
        add [sum], al
.none:  test byte [count], 7
        jnz again
        hlt
        jmp again
tick:   inc byte [cs:sum + 1]
        iret
count:  dw 0
sum:    dw 0
copy:   dd 0
name:   db 'LOG', 0
";

fn assembled() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.asm"), SOURCE).unwrap();
    let built = std::process::Command::new("nasm").current_dir(&folder).arg("t.asm").status();
    assert!(built.expect("NASM must be installed").success());
    std::fs::read(folder.path().join("t")).unwrap()
}

fn started(code: &[u8], x86_khz: u32) -> Machine {
    let mut machine = Machine::new(&Config { x86_khz, ..Config::default() });
    machine.pc().drive().write("T.COM", code).unwrap();
    machine.start(&Program::binary("T.COM"), &[]);
    machine
}

/// All of the board, as a saved state has it.
fn fingerprint(machine: &Machine) -> (u64, u32) {
    machine.with_board(|board| (board.cpu.cycles, checksum(&STATE.encode(board))))
}

fn step(debugger: &mut Debugger, machine: &mut Machine, count: u64) {
    debugger.resume(machine, Goal::Steps(count));
    machine.run_for(Time::from_secs(60));
    assert_eq!(debugger.stop(machine), Some(Stop::Stepped));
    debugger.halt(machine);
}

#[test]
fn going_back_and_forward_again_gives_the_same_state_and_result() {
    let code = assembled();
    // At the last speed, several instructions start within one period of the clock.
    for (seed, khz) in [(1, 4_770), (2, 25_000), (3, 100_000)] {
        let (mut random, mut debugger) = (Random::new(seed), Debugger::default());
        let (mut machine, mut plain) = (started(&code, khz), started(&code, khz));
        machine.keep_past(true);
        let mut below = |end: u64| 1 + random.below(end as usize) as u64;
        for _ in 0..if cfg!(unoptimised) { 5 } else { 40 } {
            step(&mut debugger, &mut machine, below(50));
            let (earlier, distance) = (fingerprint(&machine), below(6_000));
            step(&mut debugger, &mut machine, distance);
            let (later, file) = (fingerprint(&machine), machine.drives().read("LOG").unwrap());
            assert_eq!(debugger.back(&mut machine, distance), Some(Stop::Stepped));
            assert_eq!(fingerprint(&machine), earlier, "seed {seed}, {distance} back");
            // One instruction before the present, the state is still a replay's.
            step(&mut debugger, &mut machine, distance - 1);
            let replayed = fingerprint(&machine);
            step(&mut debugger, &mut machine, 1);
            assert_eq!((fingerprint(&machine), machine.is_in_past()), (later, false));
            debugger.back(&mut machine, 1).unwrap();
            assert_eq!(fingerprint(&machine), replayed);
            assert!(machine.drives().read("LOG").unwrap() == file);

            let end = machine.now() + Time::from_micros(1_000 + below(400_000));
            for machine in [&mut machine, &mut plain] {
                machine.run_until(end);
                machine.type_text("abc").unwrap();
            }
            assert_eq!(fingerprint(&machine), fingerprint(&plain), "seed {seed}");
        }
        // A replay of the whole run, with its keys, ends just like it.
        step(&mut debugger, &mut machine, 1);
        let (last, end) = (fingerprint(&machine), machine.cycles());
        step(&mut debugger, &mut machine, 1);
        debugger.back_to_start(&mut machine).unwrap();
        machine.replay_to(end, &mut ());
        assert_eq!((fingerprint(&machine), machine.is_in_past()), (last, true));
    }
}

#[test]
fn a_run_that_branches_is_like_one_that_went_that_way_at_once() {
    let code = assembled();
    with_each_dispatcher(|| {
        let (mut machine, mut plain, mut debugger) =
            (started(&code, 4_770), started(&code, 4_770), Debugger::default());
        machine.keep_past(true);
        step(&mut debugger, &mut machine, 1_000);
        step(&mut Debugger::default(), &mut plain, 1_000);
        step(&mut debugger, &mut machine, 3_000);
        debugger.back(&mut machine, 3_000).unwrap();
        machine.branch().unwrap();
        let [branched, straight] = [machine, plain].map(|mut machine| {
            machine.type_text("x").unwrap();
            machine.run_for(Time::from_millis(100));
            let file = machine.drives().read("LOG").unwrap();
            (fingerprint(&machine), file)
        });
        assert!(branched == straight);
    });
}

#[test]
fn points_stop_where_stepping_finds_them_both_ways_and_change_nothing() {
    let code = assembled();
    let offset_of =
        |bytes: &[u8]| 0x100 + code.windows(bytes.len()).position(|found| found == bytes).unwrap() as u32;
    // REP MOVSB, the tick's handler, and the last byte of the count.
    let (copy, tick, count) = (offset_of(&[0xF3, 0xA4]), offset_of(&[0x2E, 0xFE]), offset_of(b"LOG") - 7);
    with_each_dispatcher(|| {
        let (mut machine, mut stepped, mut debugger) =
            (started(&code, 1_000), started(&code, 1_000), Debugger::default());
        let cpu = |machine: &Machine| machine.with_board(|board| board.cpu);
        let base = cpu(&machine).base(Cs);
        machine.keep_past(true);
        for (offset, length) in [(copy, 0), (tick, 0), (count, 1)] {
            debugger.points.add_linear(base + offset, length).unwrap();
        }
        let (mut stepper, mut stops) = (Debugger::default(), Vec::new());
        while stops.len() < 24 {
            let from = cpu(&stepped).ip;
            step(&mut stepper, &mut stepped, 1);
            let to = cpu(&stepped).ip;
            let stop = match code[from as usize - 0x100..] {
                // INC WORD [count]
                [0xFF, 0x06, ..] => Stop::Written((base + count) as usize),
                _ if to != from && [copy, tick].contains(&to) => Stop::Breakpoint,
                _ => continue,
            };
            debugger.resume(&mut machine, Goal::Point);
            machine.run_for(Time::from_secs(1));
            assert_eq!((debugger.stop(&machine), cpu(&machine)), (Some(stop), cpu(&stepped)));
            debugger.halt(&mut machine);
            stops.push((stop, cpu(&machine)));
        }
        assert!(stops.iter().any(|(_, cpu)| cpu.ip == tick));
        assert_eq!(fingerprint(&machine), fingerprint(&stepped));
        step(&mut debugger, &mut machine, 1);
        for (stop, expected) in stops.into_iter().rev() {
            assert_eq!(debugger.back_to_point(&mut machine), Some(stop));
            let length = if stop == Stop::Breakpoint { 0 } else { 4 };
            assert_eq!(cpu(&machine).ip + length, expected.ip);
            assert!(stop != Stop::Breakpoint || cpu(&machine) == expected);
        }
    });
}

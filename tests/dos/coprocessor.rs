//! The x87 in a PC, and programs that expect one where there is none.

use super::Drive;

/// Unmasks the exception for a division by zero, and divides 1 by 0.
const DIVIDES_BY_ZERO: &str = "cpu 486 | mov word [80h], 37Bh | fninit | fldcw [80h] | fld1 | fldz | fdivp";

#[test]
fn one_and_one_make_two_and_a_probe_finds_the_x87_only_on_the_486() {
    let probe = "cpu 486 | mov word [80h], 5A5Ah | fninit | fnstsw [80h] | fnstcw [82h] | int 11h | and ax, 2
        words 'status, equipment', [80h], ax";
    let drive = Drive::with(probe);
    drive.add("SUM.COM", "cpu 486 | fninit | fld1 | fld1 | faddp | fistp word [80h] | words 'sum', [80h]");
    assert_eq!(drive.printed(), "status, equipment: 0000 0002");
    assert_eq!(drive.exec(&["SUM.COM"], "").stdout, "sum: 0002\n");
    for cpu in ["8086", "286"] {
        let probed = drive.exec(&["--cpu", cpu, "T.COM"], "");
        assert_eq!((probed.status, probed.stdout.as_str()), (0, "status, equipment: 5A5A 0000\n"));
        let summed = drive.exec(&["--cpu", cpu, "SUM.COM"], "");
        assert_eq!((summed.status, summed.stdout.as_str()), (1, ""));
        assert!(
            summed.stderr.contains("coprocessor") && summed.stderr.contains("--cpu 486"),
            "{}",
            summed.stderr
        );
    }
}

#[test]
fn an_unmasked_exception_reaches_int_02h_at_the_next_waiting_instruction() {
    let code = format!(
        "hook 2, handler, old | xor si, si | xor di, di
        %rep 2 | {DIVIDES_BY_ZERO} | fnstsw ax | mov bx, si | fwait | %endrep
        and ax, 8084h | words 'status, before, after, seen', ax, bx, si, di | exit
        handler: inc si | fnstsw [cs:82h] | mov di, [cs:82h] | and di, 0FFh | fnclex | iret
        old: dd 0"
    );
    assert_eq!(Drive::with(&code).printed(), "status, before, after, seen: 8084 0001 0002 0084");
}

#[test]
fn a_program_can_take_irq_13_itself_and_one_with_no_handler_goes_on() {
    let code = format!(
        "hook 75h, handler, old | xor si, si | {DIVIDES_BY_ZERO} | fld1 | words 'in service', si | exit
        handler: push ax | mov al, 0Bh | out 0A0h, al | in al, 0A0h | movzx si, al
        out 0F0h, al | fnclex | mov al, 20h | out 0A0h, al | out 20h, al | pop ax | iret
        old: dd 0"
    );
    assert_eq!(Drive::with(&code).printed(), "in service: 0020");
    let unhandled = format!("{DIVIDES_BY_ZERO} | fwait | fstsw ax | and ax, 84h | words 'status', ax");
    assert_eq!(Drive::with(&unhandled).printed(), "status: 0084");
}

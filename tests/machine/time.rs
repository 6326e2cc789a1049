use super::printed;

/// 1,193,182 / 65,536 ticks a second make 65,543 (10007h) in an hour.
#[test]
fn the_tick_runs_at_18_2065_hz() {
    assert_eq!(
        printed("machine --date 1990-01-01T00:00:00\nsleep 1h\npeek 0040:006C 4\nint 1A\nshow CX DX"),
        "07 00 01 00 CX=0001 DX=0007"
    );
}

#[test]
fn the_count_wraps_at_1800b0h_and_the_date_follows() {
    let script = "machine --date 1999-12-31T10:00:00\nint 1A AX=0100 CX=0018 DX=00AE\n\
        sleep 55ms\nint 1A\nshow AX CX DX\nsleep 55ms\nint 1A\nshow AX CX DX\nint 1A\nshow AX\nint 1A AX=0400\nshow CX DX";
    assert_eq!(printed(script), "AX=0000 CX=0018 DX=00AF AX=0001 CX=0000 DX=0000 AX=0000 CX=2000 DX=0101");
}

#[test]
fn days_that_pass_unwatched_are_all_counted() {
    let script = "machine --date 1988-02-27T23:59:30\nsleep 48h\nint 1A AX=0400\nshow CX DX\nint 1A AX=0200\nshow CX DX";
    assert_eq!(printed(script), "CX=1988 DX=0229 CX=2359 DX=3000");
}

/// The high half of the running square wave ends at 27.5 ms, and the new one's low half at 28.0 ms.
/// 972.0 ms at 1000.15 Hz follow.
#[test]
fn a_new_divisor_changes_the_tick() {
    assert_eq!(
        printed("machine --date 1990-01-01\nout 40 A9 04\nsleep 1s\nint 1A\nshow DX"),
        format!("DX={:04X}", 1 + 972)
    );
}

#[test]
fn an_impossible_date_is_refused() {
    assert_eq!(
        printed("int 1A AX=0500 CX=1987 DX=0230\nshow CF\nint 1A AX=0500 CX=1987 DX=0228\nshow CF"),
        "CF=1 CF=0"
    );
}

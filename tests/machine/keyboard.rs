use super::printed;
use super::sound::samples;

fn read_keys(count: usize) -> String {
    "int 16 AX=1000\nshow AX\n".repeat(count)
}

#[test]
fn port_60h_gives_make_and_break_codes_with_their_prefix() {
    let script = format!("out 21 02\nkey Up\n{}", "in 60\nshow AX\n".repeat(4));
    assert_eq!(printed(&script), "AX=00E0 AX=0048 AX=00E0 AX=00C8");
}

/// The first repeat comes after 500 ms and the rest every 91.7 ms; at the fastest, 250 ms and 33.3 ms.
#[test]
fn a_held_key_repeats() {
    let keys_after = |script: &str| {
        (u8::from_str_radix(&printed(&format!("{script}\npeek 40:1C 1")), 16).unwrap() - 0x1E) / 2
    };
    assert_eq!(keys_after("hold a\nsleep 499ms"), 1);
    assert_eq!(keys_after("hold a\nsleep 1s\nrelease a\nsleep 1s"), 7);
    assert_eq!(keys_after("int 16 AX=0305 BX=0000\nhold a\nsleep 360ms"), 5);
}

#[test]
fn the_sixteenth_key_is_lost_with_a_beep() {
    let is_heard = |keys: usize| samples(&"key a\n".repeat(keys)).iter().any(|&sample| sample != 0);
    assert_eq!([is_heard(15), is_heard(16)], [false, true]);
    let script = format!("{}key b\n{}int 16 AX=1100\nshow ZF", "key a\n".repeat(15), read_keys(15));
    assert_eq!(printed(&script), format!("{}ZF=1", "AX=1E61 ".repeat(15)));
}

#[test]
fn typed_text_waits_for_room_in_the_buffer() {
    assert_eq!(
        printed(&format!("type \"{}z\"\n{}", "a".repeat(20), read_keys(21))),
        format!("{}AX=2C7A", "AX=1E61 ".repeat(20))
    );
}

#[test]
fn text_is_typed_as_written_whatever_the_locks() {
    let script = format!("key CapsLock\ntype \"aA!ä\\r\"\n{}int 16 AX=0200\nshow AX", read_keys(5));
    assert_eq!(printed(&script), "AX=1E61 AX=1E41 AX=0221 AX=0084 AX=1C0D AX=0240");
}

#[test]
fn chords_and_the_old_read_call() {
    assert_eq!(
        printed(&format!("key Ctrl+C\nkey Alt+x\nkey Shift+Tab\nkey Ctrl+Left\n{}", read_keys(4))),
        "AX=2E03 AX=2D00 AX=0F00 AX=73E0"
    );
    assert_eq!(printed("key Up\nkey PadEnter\nint 16\nshow AX\nint 16\nshow AX"), "AX=4800 AX=1C0D");
    assert_eq!(printed("hold RightCtrl\nhold Shift\nint 16 AX=1200\nshow AX"), "AX=0406");
}

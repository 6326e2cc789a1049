use super::*;
use crate::pc::Random;
use crate::terminal::tests::TERMINFO_ADDRESSES;

/// Sends `bytes` back to back at `baud`.
fn terminal_after(name: &str, baud: u64, bytes: &[u8]) -> Terminal {
    let mut terminal = Terminal::new(Model::named(name).unwrap(), Adapter::Vga);
    for (count, &byte) in (1..).zip(bytes) {
        terminal.receive(byte, Time::from_periods(10 * count, baud));
    }
    terminal
}

fn row(terminal: &Terminal, row: usize) -> String {
    let text: String =
        (0..80).map(|column| char::from(terminal.video().cell(row, column).character)).collect();
    text.trim_end().into()
}

#[test]
fn cursor_addresses_land_where_terminfo_says() {
    for (name, near, far) in TERMINFO_ADDRESSES {
        let terminal = terminal_after(name, 9_600, &[near, b"A", far, b"B"].concat());
        assert_eq!(row(&terminal, 5), format!("{:10}A", ""), "{name}");
        assert_eq!(row(&terminal, 20), format!("{:60}B", ""), "{name}");
    }
}

#[test]
fn a_slow_clear_loses_characters_unless_padded_or_at_low_speed() {
    let text = b"abcdefghijklmnop";
    let shown =
        |baud, fill| row(&terminal_after("act4", baud, &[b"\x0c", &vec![0; fill][..], text].concat()), 0);
    // 12 ms is 11.5 bytes at 9600 baud, and the first of them fits in the FIFO.
    assert_eq!(shown(9_600, 0), "almnop");
    assert_eq!(shown(9_600, 12), "abcdefghijklmnop");
    assert_eq!(shown(1_200, 0), "abcdefghijklmnop");
}

#[test]
fn the_top_bit_is_stripped() {
    assert_eq!(row(&terminal_after("adm3a", 9_600, b"abc\x8d\xd8"), 0), "Xbc");
}

#[test]
fn a_televideo_attribute_takes_a_cell_and_a_hazeltine_prints_no_tilde() {
    assert_eq!(row(&terminal_after("tvi925", 9_600, b"a\x1bG4b\x1bG0c"), 0), "a b c");
    assert_eq!(row(&terminal_after("hz1500", 9_600, b"a~~b"), 0), "ab");
}

#[test]
fn the_margins_differ() {
    let line = [[b'x'; 80].as_slice(), b"\r\ny"].concat();
    assert_eq!(row(&terminal_after("vt100", 9_600, &line), 1), "y");
    assert_eq!(row(&terminal_after("adm3a", 9_600, &line), 2), "y");
}

#[test]
fn arrow_keys_send_the_terminals_own_codes() {
    let up =
        |name, setup: &[u8]| terminal_after(name, 9_600, setup).key(KeyCode { scan: 0x48, character: 0xE0 });
    assert_eq!([up("vt100", b""), up("vt100", b"\x1b[?1h")], [b"\x1b[A", b"\x1bOA"]);
    assert_eq!([up("adm3a", b""), up("act4", b"")], [b"\x0b", b"\x1a"]);
}

#[test]
fn no_noise_writes_below_the_terminals_last_row() {
    let mut random = Random::new(3);
    let likely = b"\x1b\x1b\x1b[[;;~=Y0129HJKrmMDL\n\r\t\x0b\x11\x14";
    for model in &models::MODELS {
        let byte =
            |_| if random.below(3) == 0 { random.below(256) as u8 } else { *random.pick(likely).unwrap() };
        let terminal = terminal_after(model.name, 300, &(0..20_000).map(byte).collect::<Vec<_>>());
        assert_eq!(row(&terminal, model.rows.into()), "", "{}", model.name);
    }
}

#[test]
fn only_terminals_with_bw_back_up_onto_the_row_above() {
    for model in &models::MODELS {
        let terminal = terminal_after(model.name, 300, b"\r\n\x08x");
        let has_bw = matches!(model.name, "tvi925" | "wy50");
        let expected =
            if has_bw { [format!("{:79}x", ""), String::new()] } else { [String::new(), "x".into()] };
        assert_eq!([row(&terminal, 0), row(&terminal, 1)], expected, "{}", model.name);
    }
}

#[test]
fn the_vt100s_cursor_stops_at_the_margins_of_the_scrolling_region() {
    let cases = [
        ("7H\x1b[9A", 4),
        ("7H\x1b[9B", 9),
        ("3H\x1b[9A", 0),
        ("3H\x1b[20B", 9),
        ("12H\x1b[20A", 4),
        ("12H\x1b[20B", 23),
        ("?6h\x1b[2H", 5),
        ("?6h\x1b[20H", 9),
    ];
    for (moves, expected) in cases {
        let terminal = terminal_after("vt100", 300, format!("\x1b[5;10r\x1b[{moves}x").as_bytes());
        assert_eq!(row(&terminal, expected), "x", "{moves:?}");
    }
}

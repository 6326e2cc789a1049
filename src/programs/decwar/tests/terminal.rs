use super::*;

const TORPEDOES: &str = "\n\nTorpedoes         10\n\nCommand: ";

#[test]
fn every_line_end_ends_one_line_even_when_it_comes_in_two_pieces() {
    let mut host = alone(30, 30, "", "");
    for end in ["\r", "\r\n", "\n", "\r\0", "\x0b", "\x0c", "\x1b"] {
        let output: String = format!("st t{end}").chars().map(|key| host.send(1, &key.to_string())).collect();
        assert_eq!(output, format!("st t{TORPEDOES}"), "{end:?}");
    }
    assert_eq!(host.send(1, "st t\x1a"), format!("st t^Z{TORPEDOES}"));
}

#[test]
fn escape_repeats_only_as_the_first_key_and_an_arrow_key_is_no_escape() {
    let mut host = alone(30, 30, "", "");
    host.send(1, "st t\r\r");
    assert_eq!(host.send(1, "\x1b"), TORPEDOES);
    assert_eq!(host.send(1, "\x1b[A\x1b[15~"), "");
    assert!(!host.send(1, "x\x08\x1b").contains("Torpedoes"));
}

#[test]
fn a_line_is_edited_as_the_terminal_type_needs() {
    let mut host = alone(30, 30, "", "");
    assert_eq!(host.send(1, "st ex\x7f\x08t\r"), format!("st ex\x08 \x08\x08 \x08t{TORPEDOES}"));
    assert_eq!(host.send(1, "st\x07 t;secret\x07!\r"), format!("st!{TORPEDOES}"));
    assert_eq!(host.send(1, "ab\x07\x15c"), format!("ab{}Command: c", "\x08 \x08".repeat(11)));
    host.send(1, "\x15se t vt52\r");
    assert_eq!(host.send(1, "st\x12\x15"), "st\r\x1bKCommand: st\r\x1bKCommand: ");
}

#[test]
fn control_t_names_the_stage_and_control_c_drops_what_is_stacked() {
    let mut host = alone(30, 30, "", "");
    expect_in(&host.send(1, "\x14"), "DECWTI\nCommand: ");
    host.send(1, "m r 1 0/m r 1 0\rm r 1 0\r");
    expect_in(&host.send(1, "\x14"), "DECWSL");
    host.send(1, "\x03");
    host.wait(10_000);
    assert_eq!(host.output(1), "\x07\x07\x07\x07\n[Aborting stacked commands]\n\nCommand: ");
    assert_eq!(host.status(1, "l"), "Loc 31-30");
}

#[test]
fn control_o_skips_output_until_the_next_prompt() {
    let mut host = alone(30, 30, "", "");
    host.send(1, "m r 1 0/sc\r");
    host.send(1, "\x0f");
    host.wait(3_000);
    assert_eq!(host.output(1), "^O\nCommand: ");
}

#[test]
fn news_does_not_cost_a_half_typed_line() {
    let mut host = Host::with(&[&ship("Lexington", 30, 30, ""), &ship("Wolf", 50, 50, "")]);
    host.send(1, "st ");
    host.send(2, "te l;boo\r");
    host.wait(2_000);
    assert_eq!(host.output(1), "\nMessage from Wolf to  L\nboo\n\nCommand: st ");
    assert_eq!(host.send(1, "t\r"), format!("t{TORPEDOES}"));
}

#[test]
fn the_console_scrolls_back_and_forth() {
    let mut machine = Machine::new(&Config::default());
    machine.start_named("decwar", &["--no-romulan"]).unwrap();
    let mut screen_after = |keys: &[&str], text: &str| {
        for key in keys {
            machine.press(key).unwrap();
        }
        machine.type_text(text).unwrap();
        machine.run_for(Time::from_secs(3));
        machine.text()
    };
    let live = screen_after(&[], "\r\rl\rsc\r");
    assert!(!live.contains("Version 2.2"));
    expect_in(&screen_after(&["PgUp", "Home"], ""), "[DECWAR Version 2.2");
    assert_eq!(screen_after(&["End"], ""), live);
    expect_in(&screen_after(&["PgUp"], "st t\r"), "Torpedoes         10");
}

//! The modes and the game, on the PC's own screen.

use super::{START, fresh, head_reaches, one_meal, scratch, screens, start};
use crate::mutator::rounds;

#[test]
fn a_first_run_goes_to_the_demo_and_keys_typed_meanwhile_count() {
    let demo = fresh("", "wait \"Demo\" 1s\nsleep 30s\ntext -");
    assert!(demo[0].snake().len() > 5);
    assert!(["Play", "Instructions", "Scoreboard"].iter().all(|mode| demo[0].0[24].contains(mode)));
    fresh("", "type \"\\rl7\"\nwait \"Level:   7\" 1s");
}

#[test]
fn esc_steps_back_and_finally_quits_with_a_plain_screen_and_a_cursor() {
    let script = format!(
        "machine --adapter cga\nrun slither\n{}wait \"Give up\"\nkey Esc\nwait \"Enter Start\" 1s\nkey Esc\n\
        wait \"Demo\" 1s\nkey Esc\nwait-exit 1s\nint 10 AX=0300\nshow CX DX\npeek B800:0F00 2",
        start("")
    );
    assert_eq!(crate::common::headless(scratch().path(), &script), "CX=0607 DX=0000\n20 07\n");
}

#[test]
fn every_screen_gives_way_to_the_demo() {
    for (key, title) in [("i", "page 1"), ("s", "Highest"), ("p", "Enter Start")] {
        fresh(
            "",
            &format!("type \"{key}\"\nwait \"{title}\"\nsleep 20s\nexpect-not \"Demo\"\nwait \"Demo\" 45s"),
        );
    }
}

#[test]
fn a_game_starts_heading_right_with_thirty_free_cells_ahead() {
    for seed in 1..=rounds(20) {
        let script = format!("{}text -\nsleep 1360ms\ntext -", start("l9"));
        let seen = fresh(&format!("--seed {seed}"), &script);
        let line = |head: usize| (head - 4..=head).map(|column| (START.0, column)).collect::<Vec<_>>();
        assert_eq!([seen[0].snake(), seen[1].snake()], [line(START.1), line(START.1 + 30)]);
        assert!(seen[1].contains("Score 0 "));
    }
}

#[test]
fn two_quick_turns_within_one_step_both_count() {
    let seen =
        fresh("", &format!("{}{}key Up\nkey Left\nsleep 350ms\ntext -", start("l1"), head_reaches(20)));
    assert_eq!(seen[0].snake(), [(11, 19), (11, 20), (12, 18), (12, 19), (12, 20)]);
}

#[test]
fn a_score_is_named_shown_for_a_while_and_kept() {
    let drive = scratch();
    let script = format!(
        "{}text -\nwait \"hit the wall\"\ntype \"wasd\"\nwait \"Your name\"\ntype \"Renex\"\nkey Backspace\n\
        type \"é\\r\"\nwait \"Highest\"\nsleep 5s\ntext -\nwait \"Demo\" 10s",
        one_meal()
    );
    let seen = screens(drive.path(), "", "slither", &script);
    let saved = std::fs::read_to_string(drive.path().join("SLITHER.DAT")).unwrap();
    let digit = seen[0].at(seen[0].find(|glyph| glyph.is_ascii_digit())[0]).to_digit(10).unwrap();
    // The digit may have counted down once on the way.
    let line = |value: u32| format!("Stationary One-snake 5 {} {} \"Reneé\"\n", 5 * value, 5 + value);
    assert!(saved.ends_with(&line(digit)) || saved.ends_with(&line(digit - 1)), "{saved}");
    assert!(seen[1].contains(" 1 Reneé"));
    let boards = "type \"s\"\nwait \"Reneé\"\ntype \"t\"\nwait \"Bouncing\"\nsleep 1s\nexpect-not \"Reneé\"";
    screens(drive.path(), "", "slither", boards);
}

#[test]
fn the_bell_rings_only_when_asked_for_and_only_at_a_hit() {
    for options in ["", "--terminal vt52"] {
        let is_heard = |command: &str, until: &str| {
            let drive = scratch();
            screens(
                drive.path(),
                &format!("{options} --wav a.wav"),
                command,
                &format!("{}{until}", start("l9")),
            );
            let mut wav = hound::WavReader::open(drive.path().join("a.wav")).unwrap();
            wav.samples::<i16>().any(|sample| sample.unwrap() != 0)
        };
        let heard = [("slither bell", "sleep 2s"), ("slither bell", "sleep 4s"), ("slither", "sleep 4s")];
        assert_eq!(heard.map(|(command, until)| is_heard(command, until)), [false, true, false], "{options}");
    }
}

#[test]
fn a_seed_repeats_a_run_and_another_seed_differs() {
    let demo = |seed| fresh(&format!("--seed {seed}"), "sleep 20s\ntext -");
    assert_eq!(demo(3), demo(3));
    assert_ne!(demo(3), demo(4));
}

#[test]
fn the_game_goes_on_while_a_players_snake_lives() {
    let script =
        format!("{}key Up\nsleep 2s\ntext -\nsleep 1s\ntext -\nwait \"Game over\" 3s", start("ggl5"));
    let seen = fresh("", &script);
    let dead: Vec<_> = (2..7).map(|row| (row, 71)).collect();
    assert!(
        seen.iter().all(|screen| screen.find(|glyph| glyph == '%') == dead && !screen.contains("Game over"))
    );
    assert_ne!(seen[0].snake(), seen[1].snake());
    fresh("", &format!("{}key Up\nwait \"Game over\" 1s", start("gl5")));
}

#[test]
fn chosen_keys_change_hands_and_last_until_changed_again() {
    let drive = scratch();
    // In any order: the left player takes the right's digits, and Q fills the right player's one gap.
    screens(drive.path(), "", "slither", "type \"pggk86424adxq\"\nwait \"4 6 8 2    Right player: A D Q X\"");
    let turned = |choices: &str| {
        let seen =
            screens(drive.path(), "", "slither", &format!("{}type \"8\"\nsleep 1s\ntext -", start(choices)));
        ['*', '%'].map(|snake| seen[0].find(|glyph| glyph == snake)).map(|cells| cells[0].0 != cells[4].0)
    };
    assert_eq!([turned("gg"), turned("ggk\\r"), turned("gg")], [[true, false], [false, true], [false, true]]);
}

#[test]
fn symbols_and_colours_are_asked_for_and_kept() {
    let drive = scratch();
    let symbols =
        "type \"7\\r\"\nwait \"look like food\"\ntype \"O\\rO\\r\"\nwait \"taken\"\ntype \"\\r\\r<177>\\r\"";
    screens(drive.path(), "", "slither symbols", &format!("{symbols}\nwait \"Demo\""));
    let colours = "type \"yellow\\r\"\nwait \"0 to 7\"\ntype \"Blue\\r\\r\\r\\r13 on green\\r\\r\\r\\r\\r\"\nwait \"Demo\"";
    screens(drive.path(), "", "slither colors", colours);
    screens(drive.path(), "", "slither", &format!("{}wait \"OOOOO\"\ndump screen", start("")));
    let dump = std::fs::read(drive.path().join("screen")).unwrap();
    assert_eq!(dump[2 * 160..][..4], [177, 0x2D, b' ', 0x17]);
    // A 7-bit terminal cannot show that border.
    screens(drive.path(), "--terminal vt52", "slither", "wait \"#####\"");
}

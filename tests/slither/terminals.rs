//! SLITHER on serial terminals.

use super::{START, fresh, head_reaches, scratch, screens, start};
use std::process::Command;

const TALL: [&str; 16] = [
    "vt100", "vt52", "adm3a", "adm2", "soroc", "beehive", "act4", "act5", "h19", "tvi910", "tvi925",
    "tvi950", "wy50", "hz1500", "kaypro", "osborne",
];

/// All four arrow keys, timed to fall between steps at level 1, in a two-snake game with wandering food.
fn tour() -> String {
    let turns: String =
        ["Up", "Right", "Down", "Left"].map(|key| format!("key {key}\nsleep 980ms\ntext -\n")).concat();
    format!("sleep 3s\n{}sleep 5060ms\n{turns}", start("gtt"))
}

#[test]
fn one_seeded_game_shows_the_same_field_under_every_type() {
    let field =
        |seen: Vec<super::Screen>| seen.iter().map(|screen| screen.0[..23].to_vec()).collect::<Vec<_>>();
    let own = fresh("", &tour());
    // From row 8 and column 38, six steps each way lead back to the same cell.
    assert_eq!([own[0].snake()[0], own[3].snake()[0]], [(2, 38), (8, 38)]);
    let expected = field(own);
    for name in TALL {
        assert_eq!(field(fresh(&format!("--terminal {name} --baud 57600"), &tour())), expected, "{name}");
    }
    for name in ["IBM-MONO", "IBM-ANSI"] {
        let drive = scratch();
        screens(drive.path(), "", &format!("termset {name}"), "wait-exit");
        assert_eq!(field(screens(drive.path(), "--cpu-mhz 33", "slither", &tour())), expected, "{name}");
    }
}

#[test]
fn twelve_rows_have_a_smaller_field_and_esc_is_told_from_an_arrow() {
    for name in ["vt50", "vt50h"] {
        let script = format!("{}{}text -\nkey Esc\nwait \"Enter Start\" 2s", start(""), head_reaches(30));
        let seen = fresh(&format!("--terminal {name}"), &script);
        assert!([1, 10].iter().all(|&row| seen[0].0[row] == "#".repeat(80)) && seen[0].0[11].contains("Esc"));
    }
}

#[test]
fn the_serial_log_shows_the_same_screen_in_another_vt100_emulator() {
    for script in [format!("{}wait \"hit the wall\"\nsleep 200ms", tour()), "type \"i\"\nsleep 9s".into()] {
        let drive = scratch();
        let seen = screens(
            drive.path(),
            "--terminal vt100 --serial-log log",
            "slither",
            &format!("{script}\ntext -"),
        );
        let mut outside = vt100::Parser::new(24, 80, 0);
        outside.process(&std::fs::read(drive.path().join("log")).unwrap());
        let rows: Vec<_> = outside.screen().rows(0, 80).map(|row| format!("{row:80}")).collect();
        assert_eq!(rows, seen.last().unwrap().0[..24]);
    }
}

#[test]
fn a_saved_default_is_obeyed_even_when_it_is_wrong() {
    let drive = scratch();
    screens(drive.path(), "", "termset adm3a", "wait-exit");
    let wall_is_whole = |terminal: &str| {
        let seen = screens(drive.path(), &format!("--terminal {terminal}"), "slither", "sleep 30s\ntext -");
        assert!(seen[0].contains("*"));
        seen[0].0[1] == "#".repeat(80)
    };
    assert_eq!(["adm3a", "vt100"].map(wall_is_whole), [true, false]);
}

#[test]
fn without_its_delay_a_slow_terminal_loses_characters_at_high_speed() {
    let title_is_whole = |clear: &str, baud: u32| {
        let drive = scratch();
        let fields =
            format!("rows=24\ncolumns=80\nclear={clear}\naddress=<20><row+24><column+80 above 47 +128>");
        std::fs::write(
            drive.path().join("NIRVOSYS.PSF"),
            format!("PSF 1\n[TERMLIB]\nversion=4\n{fields}\nend"),
        )
        .unwrap();
        let options = format!("--terminal act4 --baud {baud}");
        screens(drive.path(), &options, "slither", "sleep 5s");
        screens(drive.path(), &options, "slither", "sleep 2s\ntext -")[0].0[0].starts_with(" SLITHER  Demo")
    };
    // <140> is <12> with the top bit set.
    let cases = [("<12>", 19_200), ("<140><delay 12>", 19_200), ("<12>", 1_200)];
    assert_eq!(cases.map(|(clear, baud)| title_is_whole(clear, baud)), [false, true, true]);
}

/// A run to the wall addresses every row of the field, and the columns from 4 to 73.
#[test]
#[ignore = "needs tput and Debian's ncurses-term"]
fn clear_and_address_are_those_of_terminfo() {
    for name in TALL.into_iter().chain(["vt50", "vt50h", "ansi.sys"]) {
        let tput = |arguments: &str| {
            let output =
                Command::new("tput").args(["-x", "-T", name]).args(arguments.split(' ')).output().unwrap();
            assert!(output.status.success() && !output.stdout.is_empty(), "{name} {arguments}");
            output.stdout.into_iter().filter(|&byte| byte != 0).collect::<Vec<_>>()
        };
        let (drive, terminal) = (scratch(), if name == "ansi.sys" { "vt100" } else { name });
        screens(drive.path(), "", &format!("termset {}", name.replace("ansi.sys", "ibm-ansi")), "wait-exit");
        screens(
            drive.path(),
            &format!("--terminal {terminal} --serial-log log"),
            "slither",
            &(start("l9") + "sleep 9s"),
        );
        let log = std::fs::read(drive.path().join("log")).unwrap();
        let (last_row, snake_row) = if name.starts_with("vt50") { (10, 6) } else { (22, START.0) };
        let cells = (2..=last_row).map(|row| (row, 0)).chain((4..=73).map(|column| (snake_row, column)));
        let addresses = cells.filter(|_| name != "vt50").map(|(row, column)| format!("cup {row} {column}"));
        for capability in addresses.chain(["clear".into()]) {
            let bytes = tput(&capability);
            assert!(log.windows(bytes.len()).any(|window| window == bytes), "{name} {capability}");
        }
    }
}

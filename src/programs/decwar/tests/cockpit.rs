//! The cockpit, as the `vt100` crate shows it to a caller and as the PC's screen does.

use super::*;
use crate::mutator::rounds;
use crate::pc::Random;

const PROBE: &str = "\x1b[6n";
/// The dialogue is to the left of this column.
const EDGE: u16 = 48;

/// A caller at an ANSI terminal of 80 by 24.
struct AnsiCaller {
    host: Host,
    line: LineId,
    terminal: vt100::Parser,
}

impl AnsiCaller {
    fn at(mut host: Host, line: LineId) -> Self {
        host.output(line);
        let mut pilot = Self { host, line, terminal: vt100::Parser::new(24, 80, 0) };
        pilot.send("cockpit\r");
        pilot
    }

    fn wait(&mut self, millis: u64) {
        self.host.wait(millis);
        self.terminal.process(self.host.output(self.line).replace('\n', "\r\n").as_bytes());
    }

    fn send(&mut self, keys: &str) -> String {
        self.host.machine.input(Input::Line(LineEvent::Received(self.line, keys.into())));
        self.wait(200);
        self.terminal.screen().contents()
    }

    fn panel(&self) -> Vec<String> {
        self.terminal.screen().rows(EDGE, 80 - EDGE).take(23).collect()
    }

    /// The command that the bottom line suggests.
    fn advice(&self) -> Option<String> {
        let foot = self.terminal.screen().rows(0, 80).last()?;
        Some(foot.split_once("Try  ")?.1.split("  ").next()?.trim().into())
    }
}

fn skirmish() -> AnsiCaller {
    let worn = "energy = 1234.5; damage = 67.8; torpedoes = 4; devices = { warp = 20.0 }";
    let parts = [
        "stars = [[33, 27]]\nblack_holes = [[28, 28]]",
        &ship("Lexington", 30, 30, worn),
        &ship("Wolf", 31, 33, "shields = -40.0"),
        &ship("Hawk", 30, 41, ""),
        &base("Empire", 24, 38, 55.0),
    ];
    AnsiCaller::at(Host::with(&parts), 1)
}

#[test]
fn the_panel_shows_what_the_commands_print() {
    let mut pilot = skirmish();
    let panel = pilot.panel();
    pilot.send("cockpit off\r");
    let scan = pilot.host.ask(1, "srscan warning");
    for (shown, printed) in panel[1..16].iter().zip(scan.lines().skip(1)) {
        assert_eq!(*shown, format!("{}{}", &printed[..2], &printed[3..33]));
    }
    let rest: Vec<String> = panel[16..].iter().map(|row| squeeze(row)).collect();
    let expected = [
        "Lexington 30-30 Green",
        "Energy 1234.5 Damage 67.8",
        "Shields +100.0% Torps 4",
        "Damaged Warp",
        // The Hawk is 11 sectors away.
        "2 targets in range",
        "Wolf @31-33 -40.0%",
        "Emp Base @24-38 55.0%",
    ];
    assert_eq!(rest, expected);
}

#[test]
fn the_panel_follows_other_ships_and_leaves_a_half_typed_line_alone() {
    let mut pilot = skirmish();
    pilot.send("stat");
    pilot.host.send(2, "move 33 33\r");
    pilot.wait(200);
    assert_eq!(pilot.panel()[5].find('W'), Some(2 + 2 * 10 + 1));
    let (row, column) = pilot.terminal.screen().cursor_position();
    assert_eq!(pilot.terminal.screen().rows(0, column).nth(row.into()).unwrap(), "Command: stat");
    assert_eq!(pilot.terminal.screen().cell(5, EDGE + 23).unwrap().fgcolor(), vt100::Color::Idx(1));
}

#[test]
fn only_a_typed_scan_makes_a_base_known() {
    for (command, is_known) in [("status", false), ("srscan", true)] {
        let mut pilot = skirmish();
        pilot.send(&format!("{command}/move 33 30/move 37 30\r"));
        pilot.wait(6_000);
        pilot.send("cockpit off\r");
        assert_eq!(pilot.host.ask(1, "bases enemy").contains("24-38"), is_known, "{command}");
    }
}

#[test]
fn long_help_comes_a_page_at_a_time_and_swallows_no_command() {
    let lines: String = (1..=50).map(|number| format!("Line {number}.\n")).collect();
    let mut host = Host::start(9_600, &[("DECWAR.HLP", &format!(".LONG\n{lines}.\n"))], &["--no-romulan"]);
    let line = host.join("L");
    let mut pilot = AnsiCaller::at(host, line);
    let first = pilot.send("help long\r\0");
    assert!(first.starts_with("Line 1.") && !first.contains("Line 22."), "{first}");
    expect_in(&first, "Line 21.");
    assert!(pilot.send(" ").starts_with("Line 21."));
    assert!(pilot.send("\x1b[5~").starts_with("Line 1."));
    assert!(pilot.send("  ").contains("Line 50."));
    let closed = pilot.send(" ");
    assert!(closed.contains("Energy  5000.0") && !closed.contains("Line 50."), "{closed}");
    expect_in(&pilot.send("\x1b[5~"), "Scroll-back");
    pilot.send("help long\r");
    expect_in(&pilot.send("status\r"), "Energy left     5000.0");
}

#[test]
fn page_up_brings_back_help_that_the_dialogue_has_folded_away() {
    let mut pilot = skirmish();
    pilot.send("help dock\r");
    assert!(!pilot.send("\x1b").contains("Syntax"));
    expect_in(&pilot.send("\x1b[5~"), "Syntax");
}

#[test]
fn a_hit_closes_the_pager() {
    let mut pilot = skirmish();
    expect_in(&pilot.send("help vessel\r"), "Your VESSEL");
    pilot.host.send(2, "phasers 30 30\r");
    pilot.wait(200);
    expect_in(&pilot.send(""), "unit phaser");
}

#[test]
fn with_the_option_only_a_terminal_that_answers_gets_the_cockpit() {
    let mut host = Host::start(9_600, &[], &["--no-romulan", "--cockpit"]);
    let (plain, ansi) = (host.call(), host.call());
    let teletype = host.send(plain, "\rf\rl\r");
    let after_probe = teletype.strip_prefix(PROBE).unwrap();
    assert!(!after_probe.contains('\x1b') && after_probe.ends_with("Command: "));
    host.send(ansi, "");
    let mut pilot = AnsiCaller { host, line: ansi, terminal: vt100::Parser::new(24, 80, 0) };
    expect_in(&pilot.send("\x1b[1;1R"), "Type HELP for help");
    expect_in(&pilot.send("\re\rw\r"), "Energy  5000.0");
    expect_in(&pilot.send("quit\ryes\rexit\r"), "Total points");
    assert!(pilot.host.has_hung_up(ansi));
    assert_eq!(pilot.terminal.screen().attributes_formatted(), b"\x1b[m");

    let mut host = Host::start(9_600, &[], &["--cockpit=console"]);
    let line = host.call();
    assert!(!host.send(line, "").contains('\x1b'));
}

/// Drawing must take no emulated time, or the robots would act differently.
#[test]
fn the_same_keys_play_the_same_war_with_the_cockpit_and_without() {
    let keys = "help\r\r\rw\rl\rscan\rhelp hints\rm r 3 3\r\x1b\x1bxx\x15ta/po all\r\x1b\
        sh t 2000/sh t -1000/list\r\x14news\rm r -4 0\rsum\rq\ry\r";
    let play = |arguments: &[&str]| {
        let mut machine = Machine::new(&Config::default());
        machine.start_named("decwar", &[&["--robots", "17"], arguments].concat()).unwrap();
        for piece in keys.split_inclusive(['\r', '\x1b']) {
            machine.run_for(Time::from_secs(3));
            machine.type_text(piece).unwrap();
        }
        while machine.is_running() {
            machine.run_for(Time::from_micros(100));
        }
        (machine.now(), machine.text())
    };
    let teletype = play(&[]);
    expect_in(&teletype.1, "Total points");
    assert_eq!(play(&["--cockpit"]), teletype);
}

/// The player takes 30 seconds to get a ship, and 6 for each command.
#[test]
fn a_newcomer_who_types_what_the_bottom_line_says_fights_within_two_minutes() {
    for seed in 1..=20 {
        let mut host = Host::start(9_600, &[], &["--robots", "7", "--tournament", &seed.to_string()]);
        host.wait(30_000);
        let line = host.call();
        host.send(line, "\r\rw\ry\r");
        let mut pilot = AnsiCaller::at(host, line);
        while !pilot.panel()[16].contains("Red") {
            assert!(pilot.host.machine.now() < Time::from_secs(120), "seed {seed}");
            pilot.wait(5_800);
            let command = pilot.advice().unwrap();
            pilot.send(&format!("{command}\r"));
        }
    }
}

#[test]
fn the_patrol_is_flown_by_its_hints_and_leaves_the_war_alone() {
    for setting in ["", "set icdef relative\r"] {
        let mut host = Host::start(9_600, &[], &["--no-romulan"]);
        let (other, line) = (host.join("W"), host.call());
        let mut pilot = AnsiCaller::at(host, line);
        pilot.send(&format!("patrol\r{setting}"));
        assert!(!pilot.host.ask(other, "users").contains("Lexington"));
        let mut verbs = Vec::new();
        while let Some(command) = pilot.advice() {
            assert!(verbs.len() < 12, "{verbs:?}");
            verbs.push(command.split(' ').next().unwrap().to_owned());
            pilot.send(&format!("{command}\r"));
            pilot.wait(8_000);
        }
        verbs.dedup();
        assert_eq!(verbs, ["MOVE", "PHASERS", "TORPEDO", "MOVE", "CAPTURE", "BUILD", "DOCK"]);
        let end = pilot.send("");
        expect_in(&end, "That was your first patrol.");
        // The manual's points for a ship and for a planet.
        assert!(end.contains("500.0") && end.contains("100.0"), "{end}");
        expect_in(&pilot.send("\r"), "Which side");
    }
}

#[test]
fn random_keys_do_not_break_the_cockpit() {
    const KEYS: &str = "\r|\r|\r| |\x1b|\x1b[5~|\x1b[6~|\x1b[A|\x1b[F|\x1b[9;9R|\x03|\x0f|\x12|\x15|\x08|l|w|y\r|run\r|\
        patrol\r|cockpit\r|cockpit\r|cockpit off\r|help input\r|help *\r|po all\r|m r 4 4\r|to 3 r 1 0\r|to 1 41 37\r|\
        sc\r|gripe\r|\x1a|se tty vt52\r|cont\r";
    let (keys, mut random) = (KEYS.split('|').collect::<Vec<_>>(), Random::new(1));
    let mut host = Host::start(9_600, &[], &["--robots", "3"]);
    let line = host.call();
    let mut pilot = AnsiCaller::at(host, line);
    let mut console = Machine::new(&Config::default());
    for _ in 0..rounds(1_500) {
        let key = random.pick(&keys).unwrap();
        pilot.send(key);
        if !console.is_running() {
            assert!(matches!(console.outcome(), None | Some(Ok(0))));
            console.start_named("decwar", &["--robots", "3", "--cockpit"]).unwrap();
        }
        if key.starts_with("\x1b[5") { console.press("PgUp") } else { console.type_text(key) }.unwrap();
        console.run_for(Time::from_millis(100));
    }
}

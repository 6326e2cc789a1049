use super::*;

#[test]
fn status_has_three_layouts() {
    let mut host = alone(30, 30, "energy = 4321.7; damage = 105.5; shields = 87.2; torpedoes = 7", "");
    let long = "Stardate           0\nCondition       Green\nLocation        30-30\nTorpedoes          7\n\
        Energy left     4321.7\nDamage           105.5\nShields          +87.2% 2180.0 units\nRadio           On";
    let medium = "SDate     0\nCond   Green\nLoc    30-30\nTorps     7\nEner   4321.7\nDam     105.5\n\
        Shlds   +87.2% 2180.0 units\nRadio  On";
    let cases = [
        ("ST", long),
        ("ST T", "Torpedoes          7"),
        ("ST E D SH", "Energy left     4321.7\nDamage           105.5\nShields          +87.2% 2180.0 units"),
        ("ST L", "Location        30-30"),
        ("st x", "%Syntax error"),
        ("set output medium/st", medium),
        ("SE OU S/st", "SD0 G 30-30 T7 E4321 D105 SH+87 ROn"),
    ];
    host.expect(1, &cases);
}

#[test]
fn damages_has_three_layouts() {
    let mut host = alone(30, 30, "devices = { warp = 123.4, 'life support' = 5 }", "");
    let long = "Damage Report for Lexington\n\nDevice             Damage\n\n\
        Warp Engines       123.4 units\nLife Support         5.0 units";
    let cases = [
        ("DA", long),
        ("se ou m/da", "Device    Damage\n\nWarp      123.4\nLife Sup    5.0"),
        ("DA PH RA C", "Phasers     0.0\nRadio       0.0\nComputer    0.0"),
        ("se ou s/da", "WA   123\nLS     5"),
        ("DA SH T", "SH     0\nTO     0\nTR     0"),
        ("da life", "LS     5"),
    ];
    host.expect(1, &cases);
}

#[test]
fn a_scan_has_two_layouts_and_marks_danger() {
    let planets =
        [planet("Neutral", 31, 27, 0), planet("Federation", 29, 29, 1), planet("Empire", 27, 34, 3)].concat();
    let bases = [base("Federation", 28, 32, 100.0), base("Empire", 36, 35, 100.0)].concat();
    let sky = "stars = [[31, 31]]\nblack_holes = [[28, 28]]";
    let mut host =
        Host::with(&[sky, &ship("Lexington", 30, 30, ""), &ship("Wolf", 32, 33, ""), &planets, &bases]);
    let long = "   25  27  29  31  33  35
32  . . . . . . ! ! W ! ! 32
31  . . @ . . . * . . . . 31
30  . . . . . L . . . . . 30
29  . . . .+@ . . ! ! ! ! 29
28  . . .   . . .[] ! ! ! 28
   25  27  29  31  33  35";
    let short = "   26 29 32 35
32 ......!!W!! 32
31 ..@...*.... 31
30 .....L..... 30
29 ....@..!!!! 29
28 ... ...]!!! 28
   26 29 32 35";
    host.expect(1, &[("SC 2 5 W", long), ("se sc s/sc 2 5 w", short), ("sc c 3", "%Syntax error")]);
}

#[test]
fn every_scan_in_the_manual_has_its_window() {
    let mut host = Host::with(&[&ship("Lexington", 30, 30, ""), &ship("Wolf", 2, 3, "")]);
    for (line, command, (top, bottom), (left, right)) in [
        (1, "SC", (40, 20), (20, 40)),
        (1, "SC 10", (40, 20), (20, 40)),
        (1, "SC 13", (40, 20), (20, 40)),
        (1, "SC W", (40, 20), (20, 40)),
        (1, "SC 4", (34, 26), (26, 34)),
        (1, "SC 4 4", (34, 26), (26, 34)),
        (1, "SC 2 8", (32, 28), (22, 38)),
        (1, "SC U 4 7", (34, 30), (23, 37)),
        (1, "SC C -5 -5", (30, 25), (25, 30)),
        (1, "sc d 3", (30, 27), (27, 33)),
        (1, "sc l 3", (33, 27), (27, 30)),
        (1, "sr r", (37, 23), (30, 37)),
        (1, "srscan 2 w", (32, 28), (28, 32)),
        (2, "sc", (12, 1), (1, 13)),
    ] {
        let scan = host.ask(line, command);
        let rows: Vec<&str> = scan.lines().collect();
        let number = |row: &str| row.split_whitespace().next().unwrap().parse::<usize>().unwrap();
        let edges = [rows[1], rows[rows.len() - 2], rows[0]].map(number);
        assert_eq!(edges, [top, bottom, left], "{command}");
        assert_eq!(rows[1].len(), 6 + 2 * (right - left + 1), "{command}");
    }
}

#[test]
fn users_time_and_type_have_their_layouts() {
    let mut host = Host::with(&[&ship("Lexington", 30, 30, ""), &ship("Wolf", 50, 50, "")]);
    host.ask(2, "set name Kor the \x02Dahar Master");
    let users = "Ship        Captain    Speed     PPN   TTY Job\n----        -------    -----     ---   --- ---\n\
        Lexington  THOR         9600   101,101   1   1\n----\nWolf       KOR THE DAHA 9600   101,102   2   2";
    let time = "Game's elapsed time:  00:02:00\nShip's elapsed time:  00:02:00\nRun time in game:     00:00:00\n\
        Job's total run time: 00:00:00\nCurrent time of day:  12:02:00";
    let output = "Current output switch settings:\n\nShort output format.\nNormal command prompt.\nLong SCAN format.\n\
        Absolute coordinates are default for input.\nBoth coordinates are default for output.\nTerminal type:  VT52";
    let cases = [
        ("SE N THOR/u", users),
        ("ti", time),
        ("se ou m/u", "Lexington  THOR         9600   101,101\n----\nWolf       KOR THE DAHA 9600   101,102"),
        ("se ou s/u", "Lexington  THOR\n----\nWolf       KOR THE DAHA"),
        (
            "TY OP",
            "[DECWAR Version 2.2, 25-Dec-79]\nRomulans are NOT in this game.\nBlack holes are NOT in this game.",
        ),
        ("se oc b/se t vt52/TY OU", output),
        ("s", "Ambiguous command"),
        ("se ou l/x", "Unknown command -- for help type HELP"),
        ("st t t t t t t t t t t t t t t", "Too many words -- line ignored"),
    ];
    host.expect(1, &cases);
}

#[test]
fn the_informative_prompt_warns_and_yellow_alert_rings() {
    for (state, prompt) in [
        ("shields = 10; damage = 2000", "\n> "),
        ("energy = 1000", "\n\x07\x07\x07\x07> "),
        (
            "shields = 9.9; damage = 2000.1; energy = 999.9; devices = { ls = 300 }",
            "\n\x07\x07\x07\x075LSDE> ",
        ),
    ] {
        let mut host = alone(30, 30, state, "");
        assert_eq!(host.send(1, "SE PR I\r"), format!("SE PR I\n{prompt}"));
    }
}

#[test]
fn help_covers_every_command_and_topic() {
    let mut host = alone(30, 30, "", "");
    expect_in(&host.ask(1, "H"), "HELP *");
    let list = host.ask(1, "H *");
    let first_row = "BAses     BUild     Capture   DAmages   DOck      Energy    Gripe";
    assert!(list.starts_with(&format!("Commands are:\n\n{first_row}\n")));
    let commands: Vec<&str> = list.split_whitespace().skip(2).collect();
    assert_eq!(commands.len(), 31);
    for command in commands {
        let shortest = command.trim_end_matches(char::is_lowercase);
        let help = host.ask(1, &format!("h {shortest}"));
        assert!(help.starts_with(&command.to_uppercase()), "{help}");
        expect_in(&help, &format!("\nSyntax: {command}"));
    }
    for topic in
        ["INPUT", "OUTPUT", "DECINI", "PREGAME", "HINTS", "PAUSES", "CTL-C", "CTL-T", "ESCAPE", "INTRO"]
    {
        assert!(host.ask(1, &format!("help {topic}")).lines().count() > 3, "{topic}");
    }
    let both = format!("{}\n\n{}", host.ask(1, "h hints"), host.ask(1, "h gripe"));
    assert_eq!(host.ask(1, "H HI G"), both);
    expect_in(&host.ask(1, "h s"), "S is ambiguous");
    expect_in(&host.ask(1, "news"), "DECWAR 2.2");
}

#[test]
fn the_hosts_own_files_take_the_place_of_ours() {
    let help = "Preface\r\n\x0C.SCAN\r\nSymbols\r\n.  Empty\r\n.\r\nnot shown\r\n.SUMMARY\r\nCounts\r\n.TARGETS\r\nFoes\r\n\x1A";
    let profile = "set prompt informative ;change prompt\r\nset output medium \x07;hidden\r\nst t";
    let files = [("decwar.hlp", help), ("DECWAR.NWS", "Tonight at 8\n"), ("Decwar.ini", profile)];
    let mut host = Host::start(9_600, &files, &["--no-romulan"]);
    let line = host.call();
    let start = "l\n\n[Reading commands from DECWAR.INI]\n\nCommand: set prompt informative ;change prompt\n\n\
        > set output medium \n\n> st t\n\nTorps    10\n\n[Reading commands from TTY]\n\n> ";
    assert!(host.send(line, "\r\rl\r").ends_with(start));
    let cases = [
        ("h sc", "Symbols\n.  Empty"),
        ("h su", "Counts"),
        ("h intro", "Preface"),
        ("h m", "%Can't find help on M"),
        ("n", "Tonight at 8"),
    ];
    for (command, reply) in cases {
        assert_eq!(host.ask(line, command), format!("{reply}\n\n>"));
    }
}

#[test]
fn a_gripe_goes_on_top_of_the_file_and_hides_its_writer() {
    let mut host = Host::with(&[&ship("Lexington", 30, 30, ""), &ship("Wolf", 30, 33, "")]);
    let older = include_bytes!("../../../../tests/formats/DECWAR.GRP");
    host.machine.pc().write_file("DECWAR.GRP", older).unwrap();
    host.send(1, "gripe\rnever sent\r\x03g\rToo \x01hard.\rReally");
    assert!(!host.ask(2, "sc 4").contains('L'));
    assert_eq!(host.ask(2, "ph 30 30"), "Phaser control unable to lock on target, sir.");
    assert_eq!(host.ask(2, "se ou s/to 1 30 30"), "T1 miss 30-25");
    host.send(1, "\x1a");
    assert!(host.ask(2, "sc 4").contains('L'));
    let gripe = "[V2.2  1987-03-30 12:03:00  Lexington  CALLER  9600 baud  101,101  TTY1  Job 1  Romulans: no  Black holes: no]\r\n\
        Too hard.\r\nReally\r\n----------\r\n";
    let read = |host: &Host| host.machine.pc().read_file("DECWAR.GRP").unwrap().unwrap();
    assert_eq!(read(&host), [gripe.as_bytes(), older].concat());
    let full = vec![b'x'; 256 << 10];
    host.machine.pc().write_file("DECWAR.GRP", &full).unwrap();
    expect_in(&host.send(1, "g\rmore\x1a"), "The gripe file is full");
    assert!(read(&host) == full);
}

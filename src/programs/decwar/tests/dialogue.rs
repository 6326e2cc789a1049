use super::*;
use crate::pc::Random;
use crate::programs::decwar::galaxy;

#[test]
fn the_first_player_sets_up_the_war_and_later_ones_are_told_of_it() {
    let mut host = Host::start(9_600, &[], &[]);
    let first = host.call();
    let dialogue = "\n[DECWAR Version 2.2, 25-Dec-79]\n\nType HELP for help, PREGAME to enter Pre-game, or <CR>.\n\n\
        Regular or Tournament game? (Regular) x\n\nRegular or Tournament game? (Regular) t\n\n\
        Tournament name or number: abc\n\nIs the Romulan Empire involved in this conflict? (yes) \n\n\
        Do you want black holes? (no) y\n\nCurrently there are 0 Federation ships and 0 Empire ships.\n\n\
        Which side do you wish to join? (Federation or Empire) e\n\nYou will join the forces of the Klingon Empire.\n\n\
        The following vessels are available for you to use.\n\n\
        Buzzard\nCobra\nDemon\nGoblin\nHawk\nJackal\nManta\nPanther\nWolf\n\n\
        Which vessel do you wish to command? w\n\nCommand: ";
    assert_eq!(host.send(first, "\rx\rt\rabc\r\ry\re\rw\r"), dialogue);
    let second = host.call();
    expect_in(
        &host.send(second, "\r"),
        "There are Romulans in this game.\nThere are Black holes in this game.\n\nCurrently there are 0 Federation ships and 1 Empire",
    );
    expect_in(&host.send(second, "e\rw\r"), "Sorry, that vessel is being used.");
    let third = host.call();
    expect_in(&host.send(third, "\r"), "2 Empire ships.\n\nYou will join the forces of the Federation.");
}

#[test]
fn a_tournament_code_decides_the_galaxy_by_its_first_five_characters() {
    let bases = |code: &str, seed: u64| {
        let mut host = Host::start(9_600, &[], &[]);
        host.machine.pc().system().random = Random::new(seed);
        let line = host.call();
        host.send(line, &format!("\rtournament {code}\r\r\r\rl\r"));
        host.ask(line, "ba/sum")
    };
    assert_eq!(bases("OPEN79", 0), bases("open7x", 3));
    assert_ne!(bases("OPEN79", 0), bases("OPEN8", 0));
}

#[test]
fn the_pregame_shows_a_war_without_joining_it() {
    let mut host = Host::with(&[&ship("Wolf", 30, 30, "")]);
    let line = host.call();
    assert!(host.send(line, "p\r").ends_with("type Activate to enter/reenter game.\n\nPG> "));
    for (command, reply) in [
        ("u", "----\nWolf "),
        ("s sh", "  1 Empire ship in game"),
        ("sum fr", "Syntax error near keyword FR"),
        ("p", "Federation       Empire"),
        ("t", "Game's elapsed time:  00:00:00\nJob's total run time:"),
        ("\x14", "DECWPG"),
        ("move", "This command unavailable in Pre-game  -- for help type HELP"),
        ("a", "Which side do you wish to join?"),
    ] {
        expect_in(&host.send(line, &format!("{command}\r")), reply);
    }
}

#[test]
fn a_captain_who_quits_waits_two_minutes_and_keeps_his_side() {
    let mut host = Host::with(&[&ship("Wolf", 30, 30, ""), &ship("Buzzard", 50, 50, "")]);
    expect_in(&host.send(1, "q\rn\rq\ry\r"), "Total points:");
    assert!(!host.send(2, "u\r").contains("Wolf"));
    expect_in(
        &host.send(1, "r gam:decwar\r\r"),
        "reincarnation in 2 minutes and 0 seconds.\n\rTime left:  00:02:00",
    );
    host.wait(5_000);
    assert_eq!(host.output(1), "\rTime left:  00:01:55 ");
    assert!(host.send(1, "\r").ends_with("\n."));
    host.send(1, "run\r\r");
    host.wait(114_000);
    assert!(!host.output(1).contains("You will join"));
    host.wait(1_000);
    expect_in(&host.output(1), "\n\nYou will join the forces of the Klingon Empire.");
    host.send(2, "q\ry\r");
    expect_in(&host.send(2, "run\r\r"), "You will join");
}

#[test]
fn control_c_parks_a_ship_unless_it_is_on_red_alert() {
    let mut host = Host::with(&[&ship("Wolf", 30, 30, "energy = 3000"), &ship("Lexington", 30, 31, "")]);
    host.ask(1, "sh d");
    host.send(1, "\x03");
    assert_eq!(host.ask(2, "li w"), "Wolf is not in the game");
    host.ask(2, "m 30 30");
    expect_in(&host.send(1, "continue\r"), "your spot on the board is taken");
    host.ask(2, "m 30 31");
    host.send(1, "cont\r");
    assert_eq!(host.status(1, "e s"), "Ener 3000.0 Shlds -100.0% 2500.0 units");
    host.ask(1, "ph 30 31");
    assert_eq!(host.send(1, "\x03"), "^C\nUse QUIT to terminate while under RED alert.\n\nCommand: ");
}

#[test]
fn a_galaxy_outlives_its_last_player_by_five_minutes() {
    for (seconds, is_new) in [(299, false), (301, true)] {
        let mut host = Host::start(9_600, &[], &[]);
        let first = host.call();
        host.send(first, "\r\r\r\r\rl\rq\ry\r");
        host.wait(seconds * 1_000);
        let second = host.call();
        assert_eq!(host.send(second, "\r").contains("Regular or Tournament"), is_new);
    }
}

#[test]
fn only_a_caller_without_a_ship_is_timed_out() {
    let mut host = Host::with(&[&ship("Wolf", 30, 30, "")]);
    let idler = host.call();
    host.wait(599_000);
    assert!(!host.has_hung_up(idler));
    host.wait(2_000);
    expect_in(&host.output(idler), "Idle too long");
    assert!(host.has_hung_up(idler) && !host.has_hung_up(1));
}

#[test]
fn robots_give_up_every_ship_that_a_person_wants() {
    let mut host = Host::start(9_600, &[], &["--robots", "18"]);
    for count in 1..=18 {
        let line = host.call();
        let offer = host.send(line, "\r");
        let offer = if offer.contains("Which side") { host.send(line, "\r") } else { offer };
        let name = offer.split("to use.\n\n").nth(1).unwrap()[..1].to_owned();
        let users = host.send(line, &format!("{name}\ru\r"));
        assert_eq!([users.matches("CALLER").count(), users.matches("ROBOT").count()], [count, 18 - count]);
    }
}

#[test]
fn a_galaxy_file_of_the_first_release_still_opens() {
    let position = galaxy::parse("drill", include_str!("../../../../tests/formats/galaxy.toml")).unwrap();
    let wolf = &position.ships[0].ship;
    assert_eq!(
        (wolf.energy, wolf.shields, wolf.shields_up, wolf.device_damage[1]),
        (42_505, 1_000, false, 1_200)
    );
    assert_eq!(
        [position.stars.len(), position.black_holes.len(), position.bases.len(), position.planets.len()],
        [2, 1, 2, 1]
    );
}

#[test]
fn a_mistake_in_a_galaxy_file_is_named_with_its_line() {
    for (text, complaint) in [
        ("stars = [[1, 1],\n[1, 1]]", "G:2: sector 1-1 holds two objects"),
        ("\nstars = [[0, 1]]", "G:2: a sector is [vertical, horizontal], each from 1 to 75"),
        ("[[ship]]\nname = 'Wulf'", "G:2: \"Wulf\" is not a ship; did you mean Wolf?"),
        ("[[ship]]\nname = 'wolf'\nenergy = nan", "G:3: energy must be from 0.1 to 5000"),
        ("[[ship]]\nname = 'wolf'\n[[ship]]\nname = 'WOLF'", "G:4: the Wolf is listed twice"),
        ("[[planet]]\nat = [1, 1]\nbuilds = 5", "G:3: builds must be from 0 to 4"),
        ("\n\nromulans = true", "G:3: unknown field `romulans`"),
        ("version = 2", "G:1: this b800 reads galaxy files of version 1"),
    ] {
        expect_in(&galaxy::parse("G", text).unwrap_err().to_string(), complaint);
    }
}

#[test]
fn quit_leaves_every_question_before_the_game() {
    for (way, question) in [
        ("", "Type HELP"),
        ("\r", "Regular or Tournament"),
        ("\rt\r", "Tournament name"),
        ("\r\r", "Romulan Empire"),
        ("\r\r\r", "black holes"),
        ("\r\r\r\r", "Which side"),
        ("\r\r\r\rf\r", "Which vessel"),
    ] {
        let mut host = Host::start(9_600, &[], &[]);
        let line = host.call();
        expect_in(&host.send(line, way), question);
        expect_in(&host.send(line, "quit\r"), "RUN to start again");
        host.send(line, "quit\r");
        assert!(host.has_hung_up(line), "{question}");

        let mut console = Machine::new(&Config::default());
        console.start_named("decwar", &[]).unwrap();
        console.type_text(&format!("{way}QUIT\r")).unwrap();
        console.run_for(Time::from_secs(2));
        assert_eq!(console.outcome(), Some(&Ok(0)), "{question}");
    }
}

#[test]
fn quit_drops_a_command_that_asks_but_q_is_still_a_name() {
    let mut host = alone(30, 30, "", "");
    for command in ["move", "shields", "set", "tell", "set name"] {
        host.send(1, &format!("{command}\r"));
        expect_in(&host.send(1, "quit\r"), "Do you really want to quit?");
        expect_in(&host.send(1, "no\r"), "Command: ");
    }
    expect_in(&host.send(1, "set name\rq\rusers\r"), "Lexington  Q ");
    expect_in(&host.send(1, "quit\rquit\r"), "RUN to start again");
}

#[test]
fn sections_that_no_word_can_tell_apart_are_one_topic() {
    for (file, topic, text) in [
        ("Title\n.Introduction\nHello\n.\n", "introduction", "Hello"),
        ("Title\r\n.INTRO\r\nHello\r\n.\r\n", "int", "Hello"),
        (".Weapons\nOne\n.\n.WEAPONRY\nTwo\n.\n", "weapons", "One\n\nTwo"),
        (".KEYS\nOne\n.\n.KEY\nTwo\n.\n", "key", "Two"),
    ] {
        let mut host = Host::start(9_600, &[("DECWAR.HLP", file)], &["--no-romulan"]);
        let line = host.join("L");
        assert_eq!(host.ask(line, &format!("help {topic}")), text);
    }
}

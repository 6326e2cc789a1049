use super::*;

#[test]
fn every_way_of_moving_in_the_manual_arrives() {
    for ((v, h), command, energy) in [
        ((33, 50), "M 37 45", 4800),
        ((33, 50), "M A 37 45", 4800),
        ((33, 50), "M R 4 -5", 4800),
        ((33, 50), "se i r/sh d/m 4 -5", 4900),
        ((33, 50), "m/37 45", 4800),
        ((36, 46), "I 37 45", 4992),
        ((36, 46), "I A 37 45", 4992),
        ((36, 46), "I R 1 -1", 4992),
    ] {
        let mut host = alone(v, h, "", "");
        assert_eq!(host.ask(1, command).contains("our engines are overheating!"), v == 33);
        assert_eq!(host.status(1, "l e"), format!("Loc 37-45 Ener {energy}.0"), "{command}");
    }
    let mut host = Host::at_speed(300, &[&ship("Lexington", 30, 30, ""), &ship("Wolf", 34, 34, ""), HOMES]);
    assert_eq!(host.ask(1, "M C W"), "Navigation Officer:  \"Collision averted, sir!\"");
    assert_eq!(host.status(1, "l e"), "Loc 33-33 Ener 4872.0");
}

#[test]
fn engines_have_limits_and_a_path_between_two_sectors_needs_both() {
    let mut host = alone(30, 30, "devices = { warp = 10 }", "stars = [[31, 30]]");
    let cases = [
        ("se ou m/m r 7 0", "Maximum warp 3."),
        ("m r 4 0", "Engines damaged, warp 3 max."),
        ("i r 2 0", "Maximum speed warp 1."),
        ("m 30 30/ /st l", "ERROR!  Own location used!\nCoordinates:\n\nLoc    30-30"),
        ("m r 2 1/st l", "Navigation Officer:  \"Collision averted, sir!\"\n\nLoc    30-30"),
        ("m r 7 0", "Maximum warp 6."),
    ];
    for (command, reply) in cases {
        assert_eq!(host.ask(1, command).replace("\n\n\n", "\n\n"), reply);
    }
}

#[test]
fn a_move_can_use_the_last_of_the_energy() {
    let mut host = alone(30, 30, "energy = 8", "");
    assert!(host.ask(1, "m r 1 0").starts_with("Lexington RUNS OUT OF ENERGY!!\n"));
}

#[test]
fn pauses_follow_the_slowest_terminal() {
    for (baud, beat) in [(9_600, 2.0), (1_200, 3.0), (300, 4.0)] {
        let ports = [planet("Federation", 31, 31, 0), planet("Empire", 29, 31, 3), HOMES.into()].concat();
        let mut host =
            Host::at_speed(baud, &[&ship("Lexington", 30, 30, "devices = { radio = 900 }"), &ports]);
        for (command, seconds) in [
            ("ca 29 31", 8.0),
            ("m r 0 1", beat),
            ("i r 0 -1", beat),
            ("re", 4.0),
            ("re 100", 8.0),
            ("do", beat),
            ("re", 4.0),
            ("bu 31 31", beat + 3.0),
            ("sh d", 0.0),
        ] {
            assert_eq!(host.seconds(1, command), seconds, "{command} at {baud}");
        }
    }
}

#[test]
fn five_builds_make_a_base_and_a_thousand_points() {
    let mut host = alone(31, 11, "", &planet("Federation", 32, 12, 0));
    let cases = [
        ("BU 32 12", "1 build"),
        ("BU A 32 12", "2 builds"),
        ("BU R 1 1", "3 builds"),
        ("bu 32 13", "Lexington not adjacent to planet."),
        ("bu 32 11", "No planet at those coordinates, sir."),
        ("bu 32 12", "4 builds"),
        ("bu 32 12", "Lexington builds planet @32-12 into a Fed Base"),
        ("ba cl", " Fed Base    @32-12   100.0%"),
    ];
    host.expect(1, &cases);
    expect_in(&host.ask(1, "po"), "Bases built        (1000)       1000.0");
    let nine: String = (1..=9).map(|v| base("Federation", v, 1, 100.0)).collect();
    let mut host = alone(31, 11, "", &(nine + &planet("Federation", 32, 12, 4)));
    assert_eq!(host.ask(1, "bu 32 12"), "All Fed Bases still functional, captain.");
}

/// The planet's last shot is 40 x 0.91 x (50 + 60) = 4004, which takes 12.1% off the shields.
#[test]
fn a_captured_planet_fires_once_and_loses_its_builds() {
    for command in ["CA 12 32", "CA A 12 32", "CA R 1 1"] {
        let mut host = alone(11, 31, "", &planet("Empire", 12, 32, 2));
        let reply = "Lexington capturing Emp planet @12-32\n\n\
            Emp planet(2) @12-32 makes 0.0 unit phaser hit on\nLexington @11-31, +87.9%";
        let cases = [
            ("bu 12 32", "Planet not yet captured."),
            (command, reply),
            (command, "Planet already captured, sir."),
            ("pl", " Fed planet  @12-32"),
        ];
        host.expect(1, &cases);
        assert_eq!(host.status(1, "e"), "Ener 4900.0");
    }
}

#[test]
fn docking_gives_what_the_manuals_table_says() {
    let worn = "energy = 1500; damage = 500; shields = -10; torpedoes = 0";
    let both = [planet("Federation", 29, 29, 0), base("Federation", 31, 31, 100.0)].concat();
    let mut host = alone(30, 30, worn, &both);
    assert_eq!(host.ask(1, "DO"), "DOCKED.");
    assert_eq!(
        host.status(1, "c e s t d"),
        "Cond Docked+Green Ener 2500.0 Shlds -30.0% 750.0 units Torps 10 Dam 400.0"
    );
    expect_in(&host.ask(1, "DO ST"), "DOCKED.\n\nStardate           1\n");
    assert_eq!(host.status(1, "d"), "Dam 200.0");
    host.ask(1, "to 3 30 35");
    assert_eq!(host.status(1, "t"), "Torps 10");
    let mut host = alone(30, 30, worn, &planet("Federation", 29, 29, 0));
    assert_eq!(
        host.ask(1, "DO ST SH T"),
        "DOCKED.\n\nShields          -20.0%  500.0 units\nTorpedoes          5"
    );
    assert_eq!(host.status(1, "e d"), "Ener 2000.0 Dam 450.0");
    assert_eq!(host.ask(1, "m r 1 1/do"), "Lexington  not adjacent to base!!");
}

#[test]
fn a_tenth_of_transferred_energy_is_lost() {
    let others = [ship("Wolf", 29, 29, ""), ship("Intrepid", 31, 30, "energy = 3650")].concat();
    let mut host = Host::with(&[&ship("Lexington", 30, 30, ""), &others]);
    assert_eq!(host.ask(1, "E I 1000"), "Energy transferred, sir.");
    assert_eq!(host.news(3), "Lexington  transfers 900.0 units of energy to the  Intrepid");
    let cases = [
        ("e i 4000", "Insufficient ship energy."),
        ("e i 0", "Transfer aborted."),
        ("e w 10", "Can not transfer energy to enemy ship."),
        ("e v 10", "Player not in game."),
        ("e x 10", "Unknown ship name."),
        ("e i 1000", "Energy transferred, sir."),
    ];
    host.expect(1, &cases);
    assert_eq!([host.status(1, "e"), host.status(3, "e")], ["Ener 3500.0", "Ener 5000.0"]);
}

#[test]
fn shields_go_up_and_down_and_trade_energy_with_the_ship() {
    let mut host = alone(30, 30, "energy = 1100; shields = -40", "");
    for (command, reply, state) in [
        ("SH U", "Shields raised, sir.", "1000.0 Shlds +40.0% 1000.0"),
        ("SH T 500", "Energy transferred, sir.", "500.0 Shlds +60.0% 1500.0"),
        (
            "sh t 500/n",
            "Transferring all ship energy to shields.  Confirm?\nEnergy NOT transferred.",
            "500.0 Shlds +60.0% 1500.0",
        ),
        ("SH T -500", "Energy transferred, sir.", "1000.0 Shlds +40.0% 1000.0"),
        ("SH D", "Shields lowered, sir.", "1000.0 Shlds -40.0% 1000.0"),
        ("sh/t -9999", "Transfer, Up, Down  ?\nEnergy transferred, sir.", "2000.0 Shlds -0.0% 0.0"),
    ] {
        assert_eq!(host.ask(1, command), reply);
        assert_eq!(host.status(1, "e s"), format!("Ener {state} units"));
    }
}

#[test]
fn repairs_add_to_the_thirty_units_of_a_turn() {
    let mut host = alone(30, 30, "devices = { warp = 900, radio = 20 }", &base("Federation", 31, 31, 100.0));
    for (command, left) in [("RE 100", 770), ("RE", 690), ("do", 660), ("RE", 530)] {
        host.ask(1, command);
        assert_eq!(host.ask(1, "da wa"), format!("Warp Engines       {left}.0 units"));
    }
    host.expect(1, &[("m r 1 0", "Warp engines damaged."), ("re all d", "All devices functional.")]);
    assert_eq!(host.seconds(1, "re"), 0.0);
}

#[test]
fn the_crew_dies_in_the_sixth_turn_without_life_support() {
    let mut host = alone(30, 30, "devices = { ls = 900 }", "");
    for reserves in (0..5).rev() {
        assert_eq!(
            host.ask(1, "m r 1 0"),
            format!("WARNING!!  Life Support damaged.\nReserves of {reserves} stardates.")
        );
    }
    expect_in(&host.ask(1, "m r 1 0"), "Total points:");
}

#[test]
fn a_towed_ship_trails_the_mover_who_pays_three_times() {
    let ships =
        [ship("Wolf", 30, 30, "shields = -100"), ship("Lexington", 50, 50, ""), ship("Buzzard", 30, 29, "")];
    let mut host = Host::with(&[&ships.concat()]);
    assert_eq!(host.ask(3, "tr w"), "Can not apply tractor beam through shields, sir.");
    assert_eq!(host.ask(3, "sh d"), "Shields lowered, sir.");
    let [on, off] = ["Tractor beam activated, sir.", "Tractor beam broken, sir."];
    let cases = [
        ("tr l", "Can not apply tractor beam to enemy ship."),
        ("TR B", on),
        ("tr b", "Tractor beam already active, sir."),
        ("m r 3 3/li b", " Buzzard     @32-32  -100.0%"),
        ("TR", off),
        ("tr b", on),
        ("TR OFF", off),
        ("tr b", on),
        ("sh u", &format!("Shields raised, sir.\n\n{off}")),
    ];
    host.expect(1, &cases);
    assert_eq!(host.status(1, "e"), "Ener 4792.0");
}

#[test]
fn messages_reach_those_who_listen() {
    let mut host = Host::with(&[&["Lexington", "Wolf", "Vulcan", "Buzzard", "Excalibur"]
        .map(|name| ship(name, 30, i32::from(name.as_bytes()[0] - b'@'), ""))
        .concat()]);
    host.ask(1, "TE V;Hello!");
    assert_eq!(host.news(3), "Message from Lexington to  V\nHello!");
    host.ask(1, "TE V,E;HELP ME");
    assert_eq!(host.news(5), "Message from Lexington to  E V\nHELP ME");
    assert_eq!(host.ask(2, "RA G L"), "Radio gagged against Lexington");
    host.ask(1, "TE KL;DROP DEAD");
    assert_eq!([host.news(2), host.news(4)], ["", "Message from Lexington to  B W\nDROP DEAD"]);
    host.expect(3, &[("RA U W", "Radio ungagged against Wolf"), ("RA OFF", "Radio turned off, sir.")]);
    let refusals = "Self excluded from message.\n\nCommunications:  Sir, we cannot raise the Vulcan\n\n\
        Player is not in the game:  Yorktown\n\nNo message sent.";
    assert_eq!(host.ask(1, "te l v y;anyone?"), refusals);
    assert_eq!(host.ask(3, "RA ON"), "Radio turned on, sir.");
    assert!(host.send(1, "te\rv\r").ends_with("To ship:  v\nMsg: "));
    host.send(1, &format!("a/b;\x01\u{9b}{}\r", "c".repeat(500)));
    assert_eq!(host.news(3), format!("Message from Lexington to  V\na/b;{}", "c".repeat(71)));
    host.send(1, "te v;once\r\x1b");
    assert_eq!(host.news(3).matches("once").count(), 1);
}

use super::*;

const SHIELD_CONTROL: &str = "High speed shield control activated.\n\n";

fn duel(wolf: &str) -> Host {
    Host::with(&[&ship("Lexington", 30, 30, ""), &ship("Wolf", 30, 33, wolf)])
}

#[test]
fn two_phaser_shots_give_the_check_values() {
    let mut host = duel("");
    for (size, left) in [("0.0", "81.8"), ("109.7", "66.9")] {
        let report =
            format!("Lexington @30-30, +100.0% makes {size} unit phaser hit on\nWolf @30-33, +{left}%");
        assert_eq!(host.ask(1, "ph 30 33"), format!("{SHIELD_CONTROL}{report}"));
        assert_eq!(host.news(2), report);
    }
    assert_eq!(host.status(1, "c e"), "Cond Red Ener 4200.0");
    assert_eq!(host.status(2, "c d"), "Cond Red Dam 109.7");
}

#[test]
fn two_torpedoes_give_the_check_values_in_all_three_lengths() {
    let mut host = duel("");
    let long = "Lexington @30-30, +100.0% makes 0.0 unit torpedo hit on\nWolf displaced to 30-34, +81.9%";
    host.ask(2, "se ou m");
    assert_eq!(host.ask(1, "to 1 30 33"), long);
    assert_eq!(host.news(2), "L @30-30, +100.0%  0.0 unit T  W -->30-34, +81.9%");
    host.ask(2, "se ou s/se oc b");
    expect_in(&host.ask(1, "to 1 30 33"), "108.6 unit torpedo hit on\nWolf displaced to 30-35, +67.1%");
    assert_eq!(host.news(2), "L 30-30 0,-5 +100  108T  W >30-35 +67");
    assert_eq!(host.status(1, "t e"), "Torps 8 Ener 5000.0");
}

/// 80 x 0.91^3 x 200 = 12057, and half of that goes to the fifth device.
#[test]
fn a_bare_hull_takes_a_critical_hit_of_which_only_the_victim_hears() {
    let mut host = duel("shields = -100");
    assert!(host.ask(1, "ph 30 33").ends_with("602.8 unit phaser hit on\nWolf @30-33, -100.0%"));
    assert!(host.news(2).ends_with("-100.0%; Torpedo Tubes damaged 602.8 units"));
    host.expect(2, &[("to 1 30 30", "Torpedo tubes critically damaged.")]);
}

#[test]
fn a_kill_scores_and_ends_the_victims_game() {
    let mut host = duel("shields = -100; damage = 2400");
    assert!(host.ask(1, "ph 30 33").ends_with("Wolf @30-33\nWolf DESTROYED!!"));
    let last_words = host.news(2);
    expect_in(
        &last_words,
        "Wolf DESTROYED!!\n\n                             Wolf        Federation       Empire\n",
    );
    let points = "                             Lexington   Federation
Damage to enemies                602.8        602.8
Enemies destroyed  ( 500)        500.0        500.0

Total points:                   1102.8       1102.8

Number of ships:                                1
Pts. / player:                               1102.8
Pts. / stardate:                1102.8       1102.8";
    let short = "           Lexington\nDam E's          602\nE's dest         500\n\nTot Pts         1102\n\nPts / SD        1102";
    host.expect(1, &[("po me fed", points), ("li w", "Wolf is not in the game"), ("se ou s/po", short)]);
    assert_eq!(host.ask(1, "po"), host.ask(1, "po me"));
    assert!(host.ask(1, "se ou m/po kli fed").starts_with("                     Federation       Empire\n"));
    assert_eq!(host.ask(1, "po all"), host.ask(1, "po i h e r"));
}

#[test]
fn a_ship_pushed_into_a_black_hole_dies() {
    let mut host =
        Host::with(&["black_holes = [[30, 34]]", &ship("Lexington", 30, 30, ""), &ship("Wolf", 30, 33, "")]);
    let reply = host.ask(1, "to 2 30 33");
    expect_in(&reply, "Wolf displaced to 30-34\nWolf displaced by blast into BLACK HOLE!\nWolf DESTROYED!!");
    assert!(reply.ends_with("Weapons Officer:  Sir, torpedo 2 swallowed by black hole @30-34"));
    expect_in(&host.ask(1, "po"), "Enemies destroyed  ( 500)        500.0");
}

/// Shields down: 8 x 1000 + 500, half of that off the energy, and 2000 on each device.
#[test]
fn a_nova_spreads_and_hurts_all_beside_it() {
    let wolf = ship("Wolf", 31, 34, "shields = -72.1");
    let mut host = Host::with(&[
        "stars = [[30, 34], [29, 35]]",
        &ship("Lexington", 30, 30, ""),
        &wolf,
        &planet("Empire", 28, 36, 2),
    ]);
    let reports = "Star @30-34 novas\n\nStar @30-34 makes 850.0 unit hit on Wolf displaced to 32-34, -72.1%\n\n\
        Star @29-35 novas\n\nStar @29-35 makes hit on Emp planet @28-36\nEmp planet DESTROYED!!";
    assert_eq!(host.ask(1, "to 1 30 34"), reports);
    assert_eq!(host.status(2, "e d"), "Ener 4575.0 Dam 850.0");
    assert_eq!(host.ask(2, "da tr"), "Tractor Beam       200.0 units");
    let points = host.ask(1, "po");
    expect_in(
        &points,
        "Stars destroyed    ( -50)       -100.0\nPlanets destroyed  (-100)       -100.0\n\nTotal points:                    650.0",
    );
}

/// 40 x 0.91^5 x 200 = 4992, which leaves 84.9%; then the base mends 2.5%.
#[test]
fn a_base_calls_for_help_mends_and_fires_whenever_an_enemy_moves() {
    let ships = [ship("Lexington", 30, 30, ""), ship("Wolf", 60, 60, ""), ship("Vulcan", 10, 10, "")];
    let mut host = Host::with(&[&ships[0], &ships[1], &base("Empire", 30, 35, 100.0)]);
    assert!(host.ask(1, "ph 30 35").ends_with("0.0 unit phaser hit on\nEmp Base @30-35, +84.9%"));
    assert_eq!(host.news(2), "Emp Base @30-35 is under attack, sir.");
    assert_eq!(host.ask(1, "ba 30 35"), "*Emp Base    @30-35    87.4%");
    let mut host = Host::with(&[&ships.concat(), &base("Empire", 30, 33, 100.0)]);
    host.ask(2, "m r 1 0");
    assert_eq!(host.news(1), "");
    host.ask(3, "m r 1 0");
    assert_eq!(
        host.news(1),
        "Emp Base @30-33, +100.0% makes 0.0 unit phaser hit on\nLexington @30-30, +81.8%"
    );
}

#[test]
fn the_last_base_falls_and_the_war_is_over() {
    let bases = [base("Federation", 1, 1, 100.0), base("Empire", 30, 35, 1.0)].concat();
    let mut host =
        Host::at_speed(9_600, &[&ship("Lexington", 30, 30, ""), &ship("Wolf", 60, 60, ""), &bases]);
    let reply = host.ask(1, "ph 30 35");
    expect_in(&reply, "Emp Base @30-35\nCritical hit on starbase, shields down!\n");
    expect_in(
        &reply,
        "BOOM!!\nEmp Base DESTROYED!!\n\nTHE WAR IS OVER!!\n\nThe Federation has successfully repelled",
    );
    expect_in(&reply, "Damage to bases                 1494.2");
    expect_in(&host.news(2), "Emp Base @30-35 has been destroyed, sir.\n\nTHE WAR IS OVER!!");
    let line = host.join("W");
    assert_eq!(host.ask(line, "ba"), " Emp Base    @30-35     1.0%\n\n  1 Empire base in game");
}

#[test]
fn a_side_with_no_base_planet_or_ship_left_has_lost() {
    let holdings = [base("Empire", 1, 1, 100.0), planet("Federation", 31, 31, 0)].concat();
    let mut host = Host::at_speed(9_600, &[&ship("Wolf", 30, 30, ""), &holdings]);
    expect_in(&host.ask(1, "ca 31 31"), "THE WAR IS OVER!!\n\nThe Klingon Empire is VICTORIOUS!!");
}

/// The Romulan appears in the third turn with a strength of 750. A phaser from 4 sectors takes 150 x 200 / 400 of it.
#[test]
fn the_romulan_appears_attacks_and_can_be_hit() {
    let mut host = Host::with(&["romulan = true", &ship("Lexington", 38, 31, "")]);
    host.expect(1, &[("li r", "The Romulan is dead"), ("m r 0 1/m r 0 -1", "")]);
    let reply = host.ask(1, "m r 0 1");
    assert!(
        reply.starts_with("Romulan detected @38-38\n\nRomulan @38-38 +75.0% makes 0.0 unit torpedo hit on\n")
    );
    assert_eq!(reply.matches("torpedo hit").count(), 3);
    assert_eq!(host.ask(1, "ta sum"), "  1 Romulan    in game\n\n  2 targets in game");
    assert_eq!(host.ask(1, "li r"), "*Romulan     @38-38    75.0%");
    expect_in(&host.ask(1, "ph 38 38"), "makes 33.3 unit phaser hit on Romulan @38-38, +71.7%");
    assert_eq!(host.ask(1, "li r"), "*Romulan     @38-34    71.7%");
}

#[test]
fn every_way_of_aiming_phasers_in_the_manual_hits() {
    for (command, energy) in [
        ("PH 12 32", 4600),
        ("PH A 12 32", 4600),
        ("PH R 2 -3", 4600),
        ("PH C BUZZARD", 4600),
        ("PH C B", 4600),
        ("PH 300 12 32", 4500),
        ("PH C B/M R 1 0", 4592),
    ] {
        let mut host =
            Host::at_speed(300, &[&ship("Lexington", 10, 35, ""), &ship("Buzzard", 12, 32, ""), HOMES]);
        expect_in(&host.ask(1, command), "phaser hit on\nBuzzard @12-32");
        assert_eq!(host.status(1, "e"), format!("Ener {energy}.0"));
    }
}

#[test]
fn every_way_of_aiming_torpedoes_in_the_manual_flies_eight_sectors() {
    for ((v, h), command, ends) in [
        ((12, 20), "TO 1 12 24", &["12-28"][..]),
        ((12, 20), "TO 3 12 24", &["12-28"; 3]),
        ((12, 20), "TO A 3 12 24", &["12-28"; 3]),
        ((8, 11), "TO 3 6 7 8 7 9 12", &["4-3", "8-3", "16-19"]),
        ((12, 31), "TO 3 12 24 13 39", &["12-23", "13-39", "13-39"]),
        ((20, 30), "TO R 2 2 -5", &["23-22"; 2]),
        ((32, 40), "TO 1 32 45", &["32-48"]),
        ((50, 40), "TO C 3 BUZZARD", &["50-48"; 3]),
        ((60, 40), "TO C 1 E", &["60-48"]),
    ] {
        let others = [ship("Buzzard", 50, 50, ""), ship("Excalibur", 60, 50, "")].concat();
        let mut host = Host::at_speed(300, &[&ship("Lexington", v, h, ""), &others, HOMES]);
        let misses: Vec<String> =
            (1..).zip(ends).map(|(number, end)| format!("T{number} miss @{end}")).collect();
        assert_eq!(host.ask(1, &format!("se ou m/{command}")), misses.join("\n"));
    }
}

#[test]
fn weapons_refuse_what_they_cannot_do_at_no_cost() {
    let others =
        [ship("Wolf", 30, 41, ""), ship("Vulcan", 30, 31, ""), planet("Neutral", 35, 35, 0)].concat();
    let mut host = Host::with(&[&ship("Lexington", 30, 30, "torpedoes = 2"), &others]);
    let cases = [
        ("ph 30 41", "Target out of range."),
        ("ph 30 32", "Phaser control unable to lock on target, sir."),
        ("ph 30 30", "ERROR!  Own location used!"),
        ("ph 30 31", "Weapons Officer:  Attempting to hit friendly object, sir."),
        ("ph 501 35 35", "Weapons Officer:  Improper energy consumption for phaser hit, sir."),
        ("ph 49 35 35", "Weapons Officer:  Improper energy consumption for phaser hit, sir."),
        ("ph c w", "Computed coordinates are not supported for fast terminals."),
        ("ph 30", "Wrong number of coordinates specified."),
        ("ph 30 x", "Non-numeric coordinate."),
        ("ph 76 1", "X coordinate lies outside galaxy."),
        ("ph r 0 -30", "Y coordinate lies outside galaxy."),
        ("to 3 31 31", "Insufficient torpedoes for burst!\n\n2 torpedoes left."),
        ("to 1 30 41", "Target out of range."),
        ("se ou s/st", "SD0 G 30-30 T2 E5000 D0 SH+100 ROn"),
        ("to 1 30 35", "T1 neutralized 30-31"),
    ];
    host.expect(1, &cases);
}

/// 500 x 50 exceeds 18900, and the damage is 750 + 0.075 x 500 x 50.
#[test]
fn a_full_blast_overheats() {
    let mut host = duel("");
    expect_in(&host.ask(1, "ph 500 30 33"), "WARNING! WARNING!  PHASERS OVERHEATING.\nPHASERS DAMAGED.");
    assert_eq!(host.ask(1, "da ph"), "Phasers            262.5 units");
    assert!(host.news(2).ends_with("+63.7%"), "0.8 x 40 x 0.91^3 x 500 = 12057");
}

#[test]
fn weapons_cool_as_the_manuals_examples_say() {
    let damaged = ship("Lexington", 30, 30, "devices = { phasers = 200, torps = 200 }");
    let mut host = Host::at_speed(300, &[&damaged, &planet("Neutral", 35, 35, 0), HOMES]);
    assert_eq!(host.seconds(1, "ph 35 35/ph 35 35"), 0.0);
    assert_eq!(host.seconds(1, "ph 35 35/ph 35 35/ph 35 35"), 8.0);
    assert_eq!(host.seconds(1, "to 3 30 35/to 1 30 35"), 18.0);
}

use super::*;

const VULCAN: &str = " Vulcan      @ 8- 5  +100.0%";
const NEAR_BASE: &str = " Fed Base    @28-32   100.0%";
const OWN_BASES: &str = " Fed Base    @28-32   100.0%\n Fed Base    @ 1- 3    50.0%";
const ENEMY_BASE: &str = "*Emp Base    @34-26    75.5%";
const NEUTRAL: &str = " Neu planet  @31-27";
const CAPTURED: &str = " Fed planet  @29-29     1 build\n*Emp planet  @27-34     3 builds";

fn galaxy() -> Host {
    let ships = [
        ship("Lexington", 30, 30, ""),
        ship("Wolf", 33, 26, "shields = -65.5"),
        ship("Vulcan", 8, 5, ""),
        ship("Buzzard", 60, 60, ""),
    ];
    let bases = [
        ("Federation", 28, 32, 100.0),
        ("Federation", 1, 3, 50.0),
        ("Empire", 34, 26, 75.5),
        ("Empire", 9, 5, 100.0),
    ];
    let planets =
        [("Neutral", 31, 27, 0), ("Federation", 29, 29, 1), ("Empire", 27, 34, 3), ("Neutral", 12, 12, 0)];
    let bases = bases.map(|(side, v, h, strength)| base(side, v, h, strength));
    let planets = planets.map(|(side, v, h, builds)| planet(side, v, h, builds));
    Host::at_speed(9_600, &["stars = [[31, 31]]", &ships.concat(), &bases.concat(), &planets.concat()])
}

#[test]
fn list_has_three_layouts() {
    let ships = format!(
        " Lexington   @30-30  +100.0%\n{VULCAN}\n*Buzzard     out of range\n*Wolf        @33-26   -65.5%"
    );
    let cases = [
        ("LIST", &*format!("{ships}\n\n{OWN_BASES}\n{ENEMY_BASE}\n\n{NEUTRAL}\n{CAPTURED}")),
        ("LI SH", &ships),
        ("LI EN BA", ENEMY_BASE),
        ("LI CL PO", " Fed planet  @29-29     1 build"),
        ("LI 1 3 & 9 5", " Fed Base    @ 1- 3    50.0%\nSir, our sensors can't scan as far as 9-5"),
        ("li 31 31 and 31 32", " Star        @31-31\n Empty Space @31-32"),
        ("li r y v", &format!("Romulans are NOT in this game.\n{VULCAN}\nYorktown is not in the game")),
        (
            "se ou m/li b w & pl",
            "*B  out of range\n*W  @33-26   -65.5%\n\n  @ @31-27\n +@ @29-29     1 b\n*-@ @27-34     3 b",
        ),
        ("se ou s/li v w & ba 2", " V   8- 5  +100\n*W  33-26   -65\n\n [] 28-32   100"),
        ("se ou l/se oc b/li w", "*Wolf        @33-26  +3, -4   -65.5%"),
        ("se oc r/li l w", " Lexington     0,  0  +100.0%\n*Wolf         +3, -4   -65.5%"),
    ];
    galaxy().expect(1, &cases);
}

#[test]
fn bases_planets_targets_and_summary_have_their_own_defaults() {
    let summary = "  2 Federation ships in game\n  2 Empire ships in game\n\n  2 Federation bases in game\n  2 Empire bases in game\n\n  \
        2 neutral planets in game\n  1 Federation planet in game\n  1 Empire planet in game";
    let planets = format!("{NEUTRAL}\n{CAPTURED}");
    let targets =
        " Wolf        @33-26   -65.5%\n\n Emp Base    @34-26    75.5%\n\n Emp planet  @27-34     3 builds";
    let cases = [
        ("BA", &*format!("{OWN_BASES}\n\n  2 Federation bases in game")),
        ("BA ENEMY", &format!("{ENEMY_BASE}\n\n  2 Empire bases in game")),
        ("BA SUM", "  2 Federation bases in game"),
        ("BA ALL SUM", "  2 Federation bases in game\n  2 Empire bases in game"),
        ("BA CL", NEAR_BASE),
        ("BA 34 26", ENEMY_BASE),
        ("ba 30 31", "No base @30-31"),
        ("PL", &planets),
        ("PL SUM", summary.rsplit("\n\n").next().unwrap()),
        ("PL ALL NEU", NEUTRAL),
        ("PL ALL CAP", CAPTURED),
        ("PL ALL 20", &planets),
        ("SUM", summary),
        ("SUM EN", "  2 Empire ships in game\n\n  2 Empire bases in game\n\n  1 Empire planet in game"),
        ("sum ne 20", "  1 known neutral planet in specified range"),
        ("sum list ba fr 5", &format!("{NEAR_BASE}\n\n  1 Federation base in specified range")),
        ("TA", targets),
        ("TA 10", targets),
        ("TA 5", targets),
        ("ta 3", "Sir, there are no enemy forces in specified range"),
        ("ta sum", "  5 targets in game"),
        ("ta ne", "Illegal keyword NE"),
        ("li sh ba", "Syntax error near keyword BA"),
        ("li 76 1", "Illegal coordinate 76-1"),
        ("se ou s/pl ne 1", "No neutral planets"),
    ];
    let mut host = galaxy();
    host.expect(1, &cases);
    let both = host.ask(1, "se ou l/LIST SUM");
    assert!(
        summary.lines().chain(host.ask(1, "li").lines()).all(|line| both.lines().any(|other| other == line))
    );
}

#[test]
fn what_one_ship_has_scanned_its_whole_side_knows() {
    let mut host = galaxy();
    host.ask(3, "sc 1");
    assert_eq!(host.ask(1, "li 9 5"), "*Emp Base    @ 9- 5");
    assert_eq!(host.ask(1, "pl all ne"), format!("{NEUTRAL}\n Neu planet  @12-12"));
    assert_eq!(host.ask(4, "li fe ba"), "Sir, there are no known Federation bases in game");
    host.ask(2, "ta");
    assert_eq!(host.ask(4, "li fe ba"), "*Fed Base    @28-32");
}

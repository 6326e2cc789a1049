//! DECWAR 2.2: a space war for up to eighteen players, each a job on one of the machine's lines.

mod advice;
mod campaign;
mod cockpit;
mod console;
mod galaxy;
mod hub;
mod job;
mod pager;
mod patrol;
mod robots;
mod rules;
mod settings;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tty;
mod watch;
mod words;

use crate::Error;
use crate::pc::tasks::{race, run_jobs};
use crate::pc::{Outcome, Pc, Program, Switch};
use console::Console;
use hub::Hub;
use job::Job;
use robots::Fleet;
use settings::Settings;
use std::rc::Rc;
use tty::Connection;

const CAPTION: &str = "The 18-player space war of 1979, written for a DEC-10 at the University of Texas. Join the \
    Federation or the Klingon Empire in a war that robot captains have begun. You command by typing: press Enter at \
    the first questions, name a ship, then try SCAN, STATUS and HELP INTRO. QUIT leaves.";
/// A later argument overrides an earlier one.
const SWITCHES: [Switch; 3] = [
    Switch {
        name: "Robots",
        positions: &[
            ("7", &[]),
            ("11", &["--robots", "11"]),
            ("17", &["--robots", "17"]),
            // With no robots and no option, the player would be asked about the Romulan again.
            ("0", &["--robots", "0", "--romulan"]),
            ("1", &["--robots", "1"]),
            ("3", &["--robots", "3"]),
        ],
    },
    Switch { name: "Romulan", positions: &[("yes", &[]), ("no", &["--no-romulan"])] },
    Switch {
        name: "Begin with",
        positions: &[
            ("the war", &[]),
            ("a guided patrol", &["--patrol"]),
            ("plain teletype", &["--cockpit=none"]),
        ],
    },
];
/// The default number of robots with `--watch`.
const WATCHED_ROBOTS: usize = 16;

pub fn programs() -> Vec<Program> {
    let decwar = Program::new("decwar", "The space war for 18 players, on the screen or over telnet", main)
        .in_menu("DECWAR", CAPTION, &["--robots", "7", "--cockpit=console"])
        .with_switches(&SWITCHES)
        .attracts_with(&["--watch"])
        .reads_host_file(settings::GALAXY_OPTION)
        .takes_callers()
        .leaves_output();
    vec![decwar, term::program()]
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    let mut settings = Settings::parse(&pc, &arguments)?;
    let has_console = pc.settings().server_speed.is_none();
    if pc.is_batch() {
        return Err(Error::usage("it is played at a terminal; try `b800 run decwar` or `b800 serve decwar`"));
    } else if settings.watches && !(has_console && pc.has_screen()) {
        return Err(Error::usage("--watch needs the PC's own screen"));
    } else if settings.watches && settings.robots == 0 {
        settings.robots = WATCHED_ROBOTS;
    }
    let hub = Rc::new(Hub::new(&pc, settings));
    let console = async {
        if !has_console {
            std::future::pending().await
        } else if hub.settings.watches {
            watch::run(&hub).await
        } else {
            Job::new(&hub, Connection::Console(Console::new(&pc))).run().await
        }
    };
    let callers = run_jobs(|| pc.poll_caller().map(|line| Job::new(&hub, Connection::Line(line)).run()));
    // The robots are polled first, so that players get reports of their actions in the same poll.
    race(Fleet::new(&hub).run(), race(console, callers)).await;
    Ok(0)
}

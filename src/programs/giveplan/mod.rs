//! GivePlan 2.4: a VGA Planets host add-on through which players give planets away.

mod demo;
mod game;
mod job;
mod log;
mod mail;
mod messages;
mod names;
mod queue;
mod records;
mod rules;
mod sample;
#[cfg(test)]
mod tests;

use super::batch_job;
use crate::pc::{Outcome, Pc, Program};
use clap::Parser;

const CAPTION: &str = "In VGA Planets, eleven players sent their orders by modem, and a host computer \
    worked out the turn. Hosts added rules of their own with small programs.\n\nGivePlan, by Ryo Nakamura, \
    lets a player hand a planet to an ally by typing three characters. Follow one turn of it.";

/// Hands each planet whose friendly code is GP1 to GP9, GPA or GPB to that
/// race. Call it from a VGA Planets host's AUXHOST1.
#[derive(Parser, Default)]
#[command(name = "giveplan", version = "2.4", no_binary_name = true, verbatim_doc_comment)]
struct Options {
    /// The game's folder, if it is not the current one
    #[arg(value_name = "GAMEDIR")]
    folder: Option<String>,
    /// The host's root folder, for RACE.NM and PLANET.NM
    #[arg(value_name = "ROOTDIR")]
    root: Option<String>,
    /// Check and report, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// The log, or a folder for GIVEPLAN.LOG, or NUL for none
    #[arg(long, value_name = "PLACE")]
    log: Option<String>,
    /// A folder to hold GIVEPLAN.BAK, or NUL for no backup
    #[arg(long, value_name = "FOLDER")]
    backup: Option<String>,
    /// Show a tour on sample data
    #[arg(long, exclusive = true)]
    demo: bool,
}

pub fn programs() -> Vec<Program> {
    let giveplan = Program::new("giveplan", "Transfer planets in a VGA Planets game", main);
    vec![
        giveplan
            .in_menu("GivePlan", CAPTION, &["--demo"])
            .attracts_with(&["--demo"])
            .takes_host_paths()
            .runs_by_link()
            .leaves_output(),
    ]
}

async fn main(pc: Pc, words: Vec<String>) -> Outcome {
    let Some(options) = batch_job::options::<Options>(&pc, words).await? else { return Ok(0) };
    if options.demo {
        return batch_job::tour::show(&pc, "GivePlan", &demo::pages()?).await;
    }
    let now = pc.date();
    let summary = pc.when_unlocked(|| job::run(&mut pc.drive(), &options, now)).await?;
    if !options.dry_run {
        pc.note_work_done();
    }
    summary.print(&pc).await;
    Ok(0)
}

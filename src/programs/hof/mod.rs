//! HOF: enters the winner of Global War's rankings in a hall of fame, and writes the game's bulletin.

mod backup;
mod demo;
mod hall;
mod job;
mod template;
#[cfg(test)]
mod tests;
mod winners;

use super::batch_job;
use super::type_file::{console_bytes, prepare_screen};
use crate::pc::{Outcome, Pc, Program};
use clap::Parser;
use winners::Layout;

const CAPTION: &str = "In 1992, callers to a bulletin board could fight for the world in Global War, a few \
    moves each day. Whoever reached the top rank won a place in the Hall of Fame, on the screen that greeted \
    every player.\n\nHOF, by Joel Bergen, kept that screen up to date. Watch it crown a new champion.";

/// Enters the best player of WINNERS.TOP in HOF.DAT, and fills in HOF.ANS
/// with the last six winners to make BULLETIN.ANS.
#[derive(Parser, Default)]
#[command(name = "hof", no_binary_name = true, verbatim_doc_comment)]
struct Options {
    /// Global War's folder, if it is not the current one
    folder: Option<String>,
    /// Check and report, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show the bulletin as it would be, but write nothing
    #[arg(long)]
    preview: bool,
    /// Make the bulletin again, without a new winner
    #[arg(long)]
    rebuild: bool,
    /// The lines that each player has in WINNERS.TOP
    #[arg(long, value_name = "2|3", hide_possible_values = true, ignore_case = true)]
    layout: Option<Layout>,
    /// Enter this name, and do not read WINNERS.TOP
    #[arg(long, value_name = "NAME", conflicts_with_all = ["rebuild", "layout"])]
    winner: Option<String>,
    /// Read this file in place of WINNERS.TOP
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rebuild", "winner"])]
    rankings: Option<String>,
    /// Show a tour on sample data
    #[arg(long, exclusive = true)]
    demo: bool,
}

impl Options {
    fn writes(&self) -> bool {
        !self.dry_run && !self.preview
    }
}

pub fn programs() -> Vec<Program> {
    let hof = Program::new("hof", "Keep the Hall of Fame bulletin of Global War", main);
    vec![
        hof.in_menu("HOF Hall of Fame", CAPTION, &["--demo"])
            .attracts_with(&["--demo"])
            .takes_host_paths()
            .runs_by_link()
            .leaves_output(),
    ]
}

async fn main(pc: Pc, words: Vec<String>) -> Outcome {
    let Some(options) = batch_job::options::<Options>(&pc, words).await? else { return Ok(0) };
    if options.demo {
        return batch_job::tour::show(&pc, "HOF", demo::pages()?).await;
    }
    let today = pc.date();
    let (mut summary, bulletin) = pc.when_unlocked(|| job::run(&mut pc.drive(), &options, today)).await?;
    if options.writes() {
        pc.note_work_done();
    }
    if options.preview {
        summary.lines.clear();
        if pc.has_screen() {
            pc.reset_screen();
        }
        prepare_screen(&pc, "the bulletin", &bulletin)?;
        pc.write(&console_bytes(&bulletin)).await;
        pc.end_sequence();
    }
    summary.print(&pc).await;
    Ok(0)
}

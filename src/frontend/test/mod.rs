//! `b800 test`: runs scripts in parallel and reports as `cargo test` does.

mod base64;
mod html;
mod junit;
mod leftovers;
mod review;
mod storing;
mod suite;
mod verdict;

use crate::Error;
use crate::os::capture::save;
use crate::os::streams::print_line;
use crate::os::{outputs, shutdown};
use crate::pc::Catalog;
use crate::session::Options;
use crate::session::Output;
use clap::Args;
use leftovers::Leftovers;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use suite::Suite;
use verdict::Verdict;

#[derive(Args)]
pub struct TestOptions {
    /// Run only the scripts whose path holds this text; may be repeated
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,
    /// Store the snapshots that are missing or differ, for scripts that otherwise pass
    #[arg(long)]
    update: bool,
    /// Show those snapshots one by one, and ask which to store
    #[arg(long, conflicts_with = "update")]
    review: bool,
    /// Remove the snapshots that no script uses, and stale .actual.png and .diff.png files
    #[arg(long)]
    prune: bool,
    /// Fail if there is a snapshot that no script uses
    #[arg(long, conflicts_with = "prune")]
    deny_unused: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the results as a web page, with the pictures side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl TestOptions {
    fn check_outputs(&self, suite: &Suite) -> Result<(), Error> {
        let mut written = self.options.captures();
        if let (Some(capture), 2..) = (written.first(), suite.tests.len()) {
            let option = capture.asked_by;
            return Err(Error::usage(format!(
                "{option} captures one script; name it, or choose it with --filter"
            )));
        }
        for (asked_by, path, extension) in [("--junit", &self.junit, "xml"), ("--html", &self.html, "html")] {
            written.extend(path.clone().map(|path| Output { asked_by, path, extension }));
        }
        outputs::check(&written, suite.scripts.iter().map(|(path, _)| path.as_path()))
    }
}

pub fn run(how: TestOptions, catalog: &Catalog) -> Result<u8, Error> {
    let started = Instant::now();
    let suite = Suite::find(&how.paths, &how.filter)?;
    how.check_outputs(&suite)?;
    print_line(&format!(
        "\nrunning {} test{}",
        suite.tests.len(),
        if suite.tests.len() == 1 { "" } else { "s" }
    ));
    let mut verdicts = run_all(&suite.tests, &how, catalog);
    shutdown::check()?;
    let seconds = started.elapsed().as_secs_f64();

    if how.update || how.review {
        storing::refuse_clashes(&mut verdicts);
    }
    if how.review {
        storing::write_diff_pictures(&verdicts)?;
        review::run(&mut verdicts)?;
    } else if how.update {
        storing::store_all(&mut verdicts)?;
    }
    storing::write_diff_pictures(&verdicts)?;
    storing::discard_pictures(&verdicts);
    print_failures(&verdicts);
    let leftovers = Leftovers::find(&suite, &verdicts);
    if how.prune {
        leftovers.remove()?;
    } else {
        leftovers.print();
    }

    let failures: Vec<Error> = verdicts.iter().filter_map(Verdict::failure).collect();
    let is_denied = how.deny_unused && leftovers.has_unused();
    let status = failures.iter().map(Error::status).max().unwrap_or(is_denied.into());
    let mut counts = format!("{} passed; {} failed", verdicts.len() - failures.len(), failures.len());
    if suite.filtered_out > 0 {
        counts += &format!("; {} filtered out", suite.filtered_out);
    }
    if is_denied {
        counts += "; snapshots are unused";
    }
    print_line(&format!(
        "\ntest result: {}. {counts}; finished in {seconds:.2}s\n",
        if status == 0 { "ok" } else { "FAILED" }
    ));
    if let Some(path) = &how.junit {
        save(path, junit::report(&verdicts).as_bytes())?;
    }
    if let Some(path) = &how.html {
        save(
            path,
            html::report(&verdicts, &counts, &if how.prune { Vec::new() } else { leftovers.lines() })
                .as_bytes(),
        )?;
    }
    Ok(status)
}

/// The verdicts are in the order of their names.
fn run_all(tests: &[PathBuf], how: &TestOptions, catalog: &Catalog) -> Vec<Verdict> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut verdicts = Vec::new();
        while let Some(path) = tests.get(next.fetch_add(1, Ordering::Relaxed))
            && shutdown::check().is_ok()
        {
            let verdict = Verdict::of(path, &how.options, catalog);
            let word = match verdict.failure() {
                None => "ok",
                Some(_) if verdict.error.is_none() && how.update => "ok",
                Some(_) if verdict.error.is_none() && how.review => "to review",
                Some(_) => "FAILED",
            };
            print_line(&format!("test {} ... {word}", verdict.name));
            verdicts.push(verdict);
        }
        verdicts
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(tests.len());
    let mut verdicts: Vec<Verdict> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    verdicts.sort_by(|one, other| one.name.cmp(&other.name));
    verdicts
}

fn print_failures(verdicts: &[Verdict]) {
    let failed: Vec<_> = verdicts.iter().filter_map(|verdict| Some((verdict, verdict.failure()?))).collect();
    if !failed.is_empty() {
        print_line("\nfailures:");
        for (verdict, error) in &failed {
            print_line(&format!("\n---- {} ----\n{}{error}", verdict.name, verdict.output));
        }
        print_line("\nfailures:");
        for (verdict, _) in &failed {
            print_line(&format!("    {}", verdict.name));
        }
    }
}

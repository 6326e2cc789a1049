//! `b800 test`: runs scripts in parallel and reports as `cargo test` does.

mod coverage;
mod html;
mod junit;
mod names;
mod prompt;
mod result;
mod review;
mod snapshots;
mod suite;
mod unused;

use crate::Error;
use crate::os::capture::save;
use crate::os::streams::print_line;
use crate::os::{outputs, shutdown};
use crate::pc::Catalog;
use crate::session::{Options, Output};
use clap::Args;
use result::TestResult;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use suite::Suite;
use unused::UnusedFiles;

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
    /// Write the source lines that have run as LCOV; scripts name their listings or maps with `symbols`
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
    /// Open the debugger's prompt at the first failure
    #[arg(long, conflicts_with_all = ["update", "review"])]
    debug: bool,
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
        let reports = [
            ("--junit", &self.junit, "xml", "<testsuite"),
            ("--html", &self.html, "html", "<title>b800 test</title>"),
            ("--coverage", &self.coverage, "lcov", "end_of_record"),
        ];
        let reports = Vec::from_iter(reports.into_iter().filter_map(|(asked_by, path, extension, mark)| {
            Some((Output { asked_by, path: path.clone()?, extension }, mark))
        }));
        written.extend(reports.iter().map(|(report, _)| report.clone()));
        outputs::check(&written, suite.scripts.iter().map(|(path, _)| path.as_path()))?;
        reports.iter().try_for_each(|(report, mark)| outputs::check_replaceable(report, mark))
    }
}

pub fn run(args: TestOptions, catalog: &Catalog) -> Result<u8, Error> {
    let started = Instant::now();
    let suite = Suite::find(&args.paths, &args.filter)?;
    args.check_outputs(&suite)?;
    let plural = if suite.tests.len() == 1 { "" } else { "s" };
    print_line(&format!("\nrunning {} test{plural}", suite.tests.len()));
    let mut results = run_all(&suite.tests, &args, catalog);
    shutdown::check()?;
    let seconds = started.elapsed().as_secs_f64();

    names::fail_collisions(&mut results);
    if args.update || args.review {
        snapshots::fail_conflicts(&mut results);
    }
    if args.review {
        snapshots::write_diff_pictures(&results)?;
        review::run(&mut results)?;
    } else if args.update {
        for pending in snapshots::pending(&results) {
            snapshots::store(&mut results, &pending)?;
        }
    }
    snapshots::write_diff_pictures(&results)?;
    snapshots::discard_pictures(&results);
    print_failures(&results);
    let unused_files = UnusedFiles::find(&suite, &results);
    if args.prune {
        unused_files.remove()?;
    } else {
        unused_files.print();
    }

    let failures: Vec<Error> = results.iter().filter_map(TestResult::failure).collect();
    let is_denied = args.deny_unused && !unused_files.unused.is_empty();
    let status = failures.iter().map(Error::status).max().unwrap_or(is_denied.into());
    let mut counts = format!("{} passed; {} failed", results.len() - failures.len(), failures.len());
    if suite.filtered_out > 0 {
        counts += &format!("; {} filtered out", suite.filtered_out);
    }
    if is_denied {
        counts += "; snapshots are unused";
    }
    let word = if status == 0 { "ok" } else { "FAILED" };
    let coverage = Some(coverage::total(&results)).filter(|total| !total.0.is_empty());
    if let Some(coverage) = &coverage {
        print_line(&format!("\n{}", coverage::summary(coverage)));
    }
    print_line(&format!("\ntest result: {word}. {counts}; finished in {seconds:.2}s\n"));
    if let Some(path) = &args.junit {
        save(path, junit::report(&results).as_bytes())?;
    }
    if let Some(path) = &args.html {
        let unused = if args.prune { Vec::new() } else { unused_files.lines() };
        save(path, html::report(&results, &counts, &unused, coverage.as_ref()).as_bytes())?;
    }
    match (&args.coverage, coverage) {
        (Some(path), Some(coverage)) => save(path, coverage.lcov().as_bytes())?,
        (Some(_), None) if status == 0 => {
            return Err(Error::usage(
                "--coverage: no script has `symbols` with a listing, or a map with line numbers",
            ));
        }
        _ => {}
    }
    if args.debug
        && let Some(failed) = results.iter().find(|result| result.failure().is_some())
        && let Some(path) = suite.tests.iter().find(|path| path.display().to_string() == failed.name)
        && let Ok(script) = result::load(path, &args.options.without_captures())
    {
        prompt::run(&failed.name, script, catalog)?;
    }
    Ok(status)
}

/// Runs the tests on all processors. The results are sorted by name.
fn run_all(tests: &[PathBuf], args: &TestOptions, catalog: &Catalog) -> Vec<TestResult> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut results = Vec::new();
        while let Some(path) = tests.get(next.fetch_add(1, Ordering::Relaxed))
            && shutdown::check().is_ok()
        {
            let result = TestResult::of(path, &args.options, args.coverage.is_some(), catalog);
            let word = match result.failure() {
                None => "ok",
                Some(_) if result.error.is_none() && args.update => "ok",
                Some(_) if result.error.is_none() && args.review => "to review",
                Some(_) => "FAILED",
            };
            print_line(&format!("test {} ... {word}", result.name));
            results.push(result);
        }
        results
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(tests.len());
    let mut results: Vec<TestResult> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by(|one, other| one.name.cmp(&other.name));
    results
}

fn print_failures(results: &[TestResult]) {
    let failed: Vec<_> = results.iter().filter_map(|result| Some((result, result.failure()?))).collect();
    if !failed.is_empty() {
        print_line("\nfailures:");
        for (result, error) in &failed {
            print_line(&format!("\n---- {} ----\n{}{error}", result.name, result.output));
        }
        print_line("\nfailures:");
        for (result, _) in &failed {
            print_line(&format!("    {}", result.name));
        }
    }
}

//! `b800 test`: runs scripts in parallel and reports as `cargo test` does.

mod junit;

use super::capture::save;
use super::headless;
use super::playback::{self, Updated};
use super::streams::say;
use super::{outputs, shutdown};
use crate::Error;
use crate::pc::Catalog;
use crate::script::Output;
use clap::Args;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

#[derive(Args)]
pub struct TestOptions {
    /// Store the snapshots that are missing or differ
    #[arg(long)]
    update: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

pub struct Verdict {
    name: String,
    failure: Option<Error>,
    output: String,
    seconds: f64,
}

/// A path that is named is a script whatever its ending. Links to folders are not followed.
fn collect(path: &Path, scripts: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if !path.metadata()?.is_dir() {
        scripts.push(path.into());
        return Ok(());
    }
    for entry in std::fs::read_dir(path)? {
        let (is_folder, path) = entry.and_then(|entry| Ok((entry.file_type()?.is_dir(), entry.path())))?;
        if is_folder
            || (path.is_file()
                && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("script")))
        {
            collect(&path, scripts)?;
        }
    }
    Ok(())
}

fn run_script(path: &Path, updated: Option<&Updated>, catalog: &Catalog) -> Verdict {
    let (started, mut output) = (Instant::now(), Vec::new());
    let result = playback::load(path).and_then(|script| {
        match headless::run(script, catalog, &mut output, updated).map_err(|error| error.with_status(1))? {
            0 => Ok(()),
            status => Err(Error::new(format!("the program ended with status {status}"))),
        }
    });
    let (name, output) = (path.display().to_string(), String::from_utf8_lossy(&output).into());
    say(&format!("test {name} ... {}", if result.is_ok() { "ok" } else { "FAILED" }));
    Verdict { name, failure: result.err(), output, seconds: started.elapsed().as_secs_f64() }
}

pub fn run(how: TestOptions, catalog: &Catalog) -> Result<u8, Error> {
    let (paths, update, junit) = (&how.paths, how.update, how.junit.as_deref());
    let (started, mut scripts) = (Instant::now(), Vec::new());
    for path in paths {
        collect(path, &mut scripts).map_err(|cause| Error::file(path.display(), &cause).with_status(2))?;
    }
    scripts.sort();
    scripts.dedup();
    if scripts.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        return Err(Error::usage(format!("found no *.script in {}", places.join(", "))));
    }
    let report = junit.map(|path| Output { asked_by: "--junit", path: path.into(), extension: "xml" });
    outputs::check(report.as_slice(), scripts.iter().map(PathBuf::as_path))?;
    say(&format!("\nrunning {} test{}", scripts.len(), if scripts.len() == 1 { "" } else { "s" }));
    let (next, updated) = (AtomicUsize::new(0), update.then(Updated::default));
    let work = || {
        let jobs = std::iter::from_fn(|| scripts.get(next.fetch_add(1, Ordering::Relaxed)));
        let jobs = jobs.take_while(|_| shutdown::check().is_ok());
        jobs.map(|path| run_script(path, updated.as_ref(), catalog)).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(scripts.len());
    let mut verdicts: Vec<Verdict> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    shutdown::check()?;
    verdicts.sort_by(|one, other| one.name.cmp(&other.name));
    summarise(&verdicts, started);
    junit.map(|path| save(path, junit::report(&verdicts).as_bytes())).transpose()?;
    Ok(verdicts.iter().filter_map(|verdict| verdict.failure.as_ref()).map(Error::status).max().unwrap_or(0))
}

fn summarise(verdicts: &[Verdict], started: Instant) {
    let failed: Vec<_> =
        verdicts.iter().filter_map(|verdict| Some((verdict, verdict.failure.as_ref()?))).collect();
    if !failed.is_empty() {
        say("\nfailures:");
        failed.iter().for_each(|(verdict, error)| {
            say(&format!("\n---- {} ----\n{}{error}", verdict.name, verdict.output))
        });
        say("\nfailures:");
        failed.iter().for_each(|(verdict, _)| say(&format!("    {}", verdict.name)));
    }
    let (result, passed) = (if failed.is_empty() { "ok" } else { "FAILED" }, verdicts.len() - failed.len());
    let seconds = started.elapsed().as_secs_f64();
    say(&format!(
        "\ntest result: {result}. {passed} passed; {} failed; finished in {seconds:.2}s\n",
        failed.len()
    ));
}

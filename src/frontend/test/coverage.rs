//! `test --coverage`: the lines that the tests have run, as a summary and as part of the HTML report.

use super::result::TestResult;
use crate::debug::Coverage;
use crate::os::native::Native;
use crate::session::Files;
use crate::text::{self, escape_html, mask_controls};
use std::collections::BTreeMap;
use std::path::Path;

/// The report shows this many lines around those that never ran.
const CONTEXT: usize = 2;

pub fn total(results: &[TestResult]) -> Coverage {
    let mut total = Coverage::default();
    for coverage in results.iter().filter_map(|result| result.artifacts.coverage.as_ref()) {
        total.add(coverage);
    }
    total
}

/// The percentage is rounded down, so that 100% means every line.
fn ratio(run: usize, all: usize) -> String {
    let permille = run * 1_000 / all.max(1);
    format!("{run} of {all} lines, {}.{}%", permille / 10, permille % 10)
}

fn file_summary(file: &Path, lines: &BTreeMap<usize, u64>) -> String {
    format!("{}: {}", mask_controls(&file.to_string_lossy()), ratio(Coverage::count_run(lines), lines.len()))
}

pub fn summary(coverage: &Coverage) -> String {
    let mut lines = Vec::from_iter(
        coverage.0.iter().map(|(file, lines)| format!("coverage of {}", file_summary(file, lines))),
    );
    if lines.len() > 1 {
        let (run, all) = (
            coverage.0.values().map(Coverage::count_run).sum(),
            coverage.0.values().map(BTreeMap::len).sum(),
        );
        lines.push(format!("coverage in all: {}", ratio(run, all)));
    }
    lines.join("\n")
}

/// The lines that never ran, with a few around them. Without the file, only their numbers are known.
fn excerpts(file: &Path, lines: &BTreeMap<usize, u64>) -> String {
    let source = Native.read(file).map(|bytes| text::decode(&bytes)).unwrap_or_default();
    let source = Vec::from_iter(source.lines());
    let (mut html, mut shown) = (String::new(), 0);
    for (&missed, _) in lines.iter().filter(|(_, count)| **count == 0) {
        let context = if missed <= source.len() { CONTEXT } else { 0 };
        let first = missed.saturating_sub(context).max(shown + 1);
        if shown > 0 && first > shown + 1 {
            html += "<span class=\"gap\"></span>";
        }
        shown = shown.max((missed + context).min(source.len().max(missed)));
        for number in first..=shown {
            let text = escape_html(source.get(number - 1).unwrap_or(&""));
            let class = if lines.get(&number) == Some(&0) { "missed" } else { "line" };
            html += &format!("<span class=\"{class}\"><small>{number:5}</small>  {text}</span>");
        }
    }
    if html.is_empty() { html } else { format!("<pre>{html}</pre>\n") }
}

pub fn html(coverage: &Coverage) -> String {
    let mut html = String::from("<section>\n<h2>Coverage</h2>\n<p>The marked lines never ran.</p>\n");
    for (file, lines) in &coverage.0 {
        html += &format!("<h3>{}</h3>\n{}", escape_html(&file_summary(file, lines)), excerpts(file, lines));
    }
    html + "</section>\n"
}

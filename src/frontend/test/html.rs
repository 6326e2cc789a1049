//! Test results as one web page, which holds its own pictures and has no script.

use super::coverage;
use super::result::TestResult;
use crate::debug::Coverage;
use crate::script::snapshot::Snapshot;
use crate::text::escape_html;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>b800 test</title>
<style>
:root { color-scheme: light dark; --bad: #d1242f; --good: #1a8f3f; }
body { font: 15px/1.5 system-ui, sans-serif; margin: 1.5rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.1rem; margin: 0; }
h3 { font-size: 1rem; margin: 1rem 0 .3rem; }
section { border-top: 1px solid #8886; margin-top: 1.5rem; padding-top: 1rem; }
.bad { color: var(--bad); }
.good { color: var(--good); }
.pictures { display: grid; grid-template-columns: repeat(3, minmax(0, 720px)); gap: .8rem; }
figure { margin: 0; }
figcaption, small { opacity: .7; }
img { width: 100%; aspect-ratio: 4 / 3; display: block; outline: 1px solid #8886; }
figure:focus { grid-column: 1 / -1; max-width: 1440px; outline: none; }
figure:not(:focus) img { cursor: zoom-in; }
pre { font: 13px/1.2 ui-monospace, "DejaVu Sans Mono", monospace; background: #8882; padding: .7rem; overflow-x: auto; }
.line, .missed, .gap { display: block; }
.missed { background: #d1242f38; border-left: 3px solid var(--bad); margin-left: -3px; }
.gap { border-top: 1px dashed #8888; margin: .6em 0; }
@media (max-width: 700px) { .pictures { grid-template-columns: 1fr; } }
</style>
"#;

fn pictures(all: &[(&str, &[u8])]) -> String {
    let mut html = String::from("<div class=\"pictures\">\n");
    for (caption, png) in all {
        let data = data_encoding::BASE64.encode(png);
        html += &format!(
            "<figure tabindex=\"0\"><figcaption>{caption}</figcaption><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"></figure>\n"
        );
    }
    html + "</div>\n"
}

fn preformatted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<pre>{}</pre>\n", escape_html(text)) }
}

fn snapshot(shot: &Snapshot) -> String {
    let Some(change) = &shot.change else { return String::new() };
    let (name, place, new) =
        (escape_html(&shot.request.name), escape_html(&shot.request.location), &change.screen.png);
    let (state, body) = match &change.mismatch {
        Some(mismatch) => {
            let all =
                [("Stored", &mismatch.stored.png[..]), ("New", new), ("Difference", &mismatch.marked_png)];
            ("differs", pictures(&all) + &preformatted(&mismatch.report))
        }
        None => ("is not stored yet", pictures(&[("New", new)])),
    };
    format!("<h3>Snapshot {name} {state} <small>{place}</small></h3>\n{body}")
}

fn failure(index: usize, result: &TestResult) -> String {
    let mut html =
        format!("<section id=\"failure-{index}\">\n<h2 class=\"bad\">{}</h2>\n", escape_html(&result.name));
    html += &preformatted(&result.output);
    html.extend(result.changed_shots().map(snapshot));
    if let Some(error) = &result.error {
        html += &preformatted(&error.to_string());
        if let Some(png) = &result.artifacts.last_picture {
            html += &pictures(&[("The last screen", png)]);
        }
    }
    html + "</section>\n"
}

fn list(title: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let items: String = items.iter().map(|item| format!("<li>{}</li>\n", escape_html(item))).collect();
    format!("<section>\n<h2>{title}</h2>\n<ul>\n{items}</ul>\n</section>\n")
}

pub fn report(
    results: &[TestResult],
    counts: &str,
    unused_files: &[String],
    coverage: Option<&Coverage>,
) -> String {
    let (failed, passed): (Vec<_>, Vec<_>) = results.iter().partition(|result| result.failure().is_some());
    let class = if failed.is_empty() { "good" } else { "bad" };
    let mut html = format!("{HEAD}<h1>b800 test: <span class=\"{class}\">{counts}</span></h1>\n<ul>\n");
    for (index, result) in failed.iter().enumerate() {
        html += &format!("<li><a href=\"#failure-{index}\">{}</a></li>\n", escape_html(&result.name));
    }
    html += "</ul>\n";
    for (index, result) in failed.iter().enumerate() {
        html += &failure(index, result);
    }
    html.extend(coverage.map(coverage::html));
    html += &list("Left over", unused_files);
    html += &list("Passed", &passed.iter().map(|result| result.name.clone()).collect::<Vec<_>>());
    html + "</html>\n"
}

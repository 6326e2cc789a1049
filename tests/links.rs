//! Every link between the project's Markdown files leads to a file, and to a heading if it names one.

use regex_lite::Regex;
use std::fs;
use std::path::{Path, PathBuf};

fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("target") && !path.ends_with(".git") {
            files.extend(markdown_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            files.push(path);
        }
    }
    files
}

/// The text of a page, without its fenced code blocks.
fn prose(page: &Path) -> String {
    let mut text = String::new();
    let mut is_code = false;
    for line in fs::read_to_string(page).unwrap().lines() {
        if line.trim_start().starts_with("```") {
            is_code = !is_code;
        } else if !is_code {
            text += line;
            text.push('\n');
        }
    }
    text
}

/// The anchors that GitHub gives to a page's headings. A repeated heading gets `-1`, `-2` and so on.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in prose(page).lines().filter(|line| line.starts_with('#')) {
        let mut name = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        name.retain(|character| character.is_alphanumeric() || "-_".contains(character));
        let mut anchor = name.clone();
        let mut repeats = 0;
        while anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{name}-{repeats}");
        }
        anchors.push(anchor);
    }
    anchors
}

/// The targets of a page's links and images that lead nowhere. Addresses on other hosts are not tried.
fn dead_links(page: &Path) -> Vec<String> {
    // The first alternative consumes code spans, which hold no links.
    let link = Regex::new(r#"(?m)`[^`]*`|\]\(([^)\s]+)|^\[[^\]]+\]: +(\S+)|(?:src|href)="([^"]+)""#).unwrap();
    let mut dead = Vec::new();
    for captures in link.captures_iter(&prose(page)) {
        let Some(target) = captures.iter().skip(1).flatten().next() else { continue };
        let target = target.as_str();
        if target.contains(':') {
            continue;
        }
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let path = if file.is_empty() { page.into() } else { page.parent().unwrap().join(file) };
        if !path.exists() || (!anchor.is_empty() && !anchors(&path).contains(&anchor.into())) {
            dead.push(target.into());
        }
    }
    dead
}

#[test]
fn no_page_has_a_dead_link() {
    let pages = markdown_files(Path::new(env!("CARGO_MANIFEST_DIR")));
    assert!(pages.iter().any(|page| page.ends_with("docs/architecture.md")));
    let mut report = String::new();
    for page in pages {
        for target in dead_links(&page) {
            report += &format!("{}: {target}\n", page.display());
        }
    }
    assert!(report.is_empty(), "dead links:\n{report}");
}

#[test]
fn missing_files_and_headings_are_found_and_code_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    fs::write(folder.path().join("other.md"), "# A `--flag`, twice\n## A `--flag`, twice\n").unwrap();
    let text = "# Top\n[a](#top) [`b`](other.md#a---flag-twice-1) [c](https://example.com/) `[d](span.md)`\n\
        ```\n# Fenced\n[e](fenced.md)\n```\n\
        [f](#fenced) [g](other.md#top) ![h](gone.png)\n[i]: gone.md\n";
    fs::write(&page, text).unwrap();
    assert_eq!(dead_links(&page), ["#fenced", "other.md#top", "gone.png", "gone.md"]);
}

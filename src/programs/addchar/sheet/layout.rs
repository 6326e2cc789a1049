//! Sections of `name : value` lines.

use crate::programs::addchar::terms::single_spaced;
use crate::text::wrap;

pub const WIDTH: usize = 76;
const NARROWEST_VALUE: usize = 20;

pub type Rows = Vec<(String, String)>;
type Wrap = fn(&str, usize) -> Vec<String>;

pub fn row(name: &str, value: impl ToString) -> (String, String) {
    (name.into(), value.to_string())
}

/// Like [`wrap`], but a line ends after a comma or a semicolon unless that would leave it half empty.
pub fn wrap_list(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = single_spaced(text);
    while let Some((limit, _)) = rest.char_indices().nth(width) {
        // A space just after the last column is also a valid break.
        let head = &rest[..limit + usize::from(rest[limit..].starts_with(' '))];
        let after_entry =
            head.rfind(", ").max(head.rfind("; ")).map(|mark| mark + 1).filter(|&end| end > limit / 2);
        let end = after_entry.or(head.rfind(' ')).unwrap_or(limit);
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start().into();
    }
    lines.push(rest);
    lines
}

/// Leaves out a section that has no rows. A long value goes on below, after another `:`.
pub fn section(heading: &str, remark: &str, column: usize, rows: Rows) -> Vec<String> {
    lay_out(heading, remark, column, rows, wrap)
}

fn lay_out(heading: &str, remark: &str, column: usize, rows: Rows, wrap: Wrap) -> Vec<String> {
    let mut lines =
        if rows.is_empty() { Vec::new() } else { vec![String::new(), format!("{heading} : {remark}")] };
    for (name, value) in rows {
        let room =
            WIDTH.saturating_sub(column.max(name.chars().count()) + "   : ".len()).max(NARROWEST_VALUE);
        let pieces = if value.chars().count() > room { wrap(&value, room) } else { vec![value] };
        let names = [name.as_str()].into_iter().chain(std::iter::repeat(""));
        lines.extend(names.zip(pieces).map(|(name, piece)| format!("  {name:column$} : {piece}")));
    }
    lines
}

/// A section of lists, whose first column is as wide as the longest name.
pub fn fitted_section(heading: &str, rows: Rows) -> Vec<String> {
    let longest = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    lay_out(heading, "", longest.min(WIDTH / 2), rows, wrap_list)
}

/// A line for the notes.
pub fn note(name: &str, remark: &str) -> String {
    format!("  {name} : {remark}")
}

//! A rolling method's distribution, for the panel on the right.

use super::ui::{ACCENT, BRIGHT, PLAIN, SIDEBAR_WIDTH, Sidebar, WARNING};
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::terms::Id;

const CHART_ROWS: usize = 9;
const WIDEST_COLUMN: usize = 3;
/// Chances that differ by less than this differ only by rounding.
const TIE: f64 = 1e-9;
pub const NO_ODDS: Sidebar = Sidebar { title: "Distribution", lines: Vec::new() };

/// One column for each result, drawn in half cells, and the line that they stand on.
fn bars(chances: &[f64]) -> Vec<String> {
    // 25 results are one too many for the panel, so the two lowest then share a column.
    let (folded, shown) = chances.split_at(chances.len().saturating_sub(SIDEBAR_WIDTH));
    let mut columns = shown.to_vec();
    columns[0] += folded.iter().sum::<f64>();
    let pitch = (SIDEBAR_WIDTH / columns.len()).min(WIDEST_COLUMN);
    let tallest = columns.iter().copied().fold(0.0, f64::max);
    let cell = |row: usize, chance: f64| {
        let halves = (chance / tallest * 2.0 * CHART_ROWS as f64).round() as usize;
        let glyph = match halves.saturating_sub(2 * row) {
            0 if row == 0 && chance > 0.0 => "_",
            0 => " ",
            1 => "▄",
            _ => "█",
        };
        format!("{:pitch$}", glyph.repeat((pitch - 1).max(1)))
    };
    let rows = (0..CHART_ROWS).rev().map(|row| columns.iter().map(|&chance| cell(row, chance)).collect());
    rows.chain(["─".repeat(columns.len() * pitch)]).collect()
}

fn chart(roller: &Roller) -> Vec<(String, u8)> {
    let (chances, is_one_each) = (roller.value_chances(), roller.method[Id::ValuesTaken] == 6);
    let first = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
    let last = chances.iter().rposition(|&chance| chance > 0.0).unwrap_or(0);
    let likeliest =
        (first..=last).fold(first, |best, at| if chances[at] > chances[best] + TIE { at } else { best });
    let result = |value: usize| value as i32 + if is_one_each { roller.method[Id::Base] } else { 0 };
    let bars = bars(&chances[first..=last]);
    let axis = match bars[0].chars().count() {
        _ if first == last => result(first).to_string(),
        width => format!("{:<2}{:>2$}", result(first), result(last), width - 2),
    };
    let centred = |text: String| format!("{text:^SIDEBAR_WIDTH$}");
    let caption = if is_one_each { "Odds of one attribute" } else { "Odds of one value" };
    let mut lines = vec![(caption.into(), PLAIN), (String::new(), PLAIN)];
    lines.extend(bars.into_iter().map(|row| (centred(row), ACCENT)));
    lines.extend([
        (centred(axis), PLAIN),
        (String::new(), PLAIN),
        (format!("Mean attribute {:9.2}", roller.mean_attribute()), BRIGHT),
        (format!("Mean total {:13.1}", 6.0 * roller.mean_attribute()), PLAIN),
        (format!("Likeliest, {:<2} {:9.1}%", result(likeliest), 100.0 * chances[likeliest]), PLAIN),
        (format!("Highest, {:<2} {:11.1}%", result(last), 100.0 * chances[last]), PLAIN),
    ]);
    lines
}

pub fn odds(roller: &Result<Roller, String>) -> Sidebar {
    let lines = roller.as_ref().map_or_else(|_| vec![("Impossible".into(), WARNING)], chart);
    Sidebar { lines, ..NO_ODDS }
}

//! A rolling method's distribution, for the panel on the right.

use super::ui::{ACCENT, ASIDE_WIDTH, Aside, BRIGHT, FAINT, PLAIN, WARNING};
use crate::programs::addchar::rules::method::Id;
use crate::programs::addchar::rules::roller::Roller;

const CHART_ROWS: usize = 9;

/// One column for each result, in half cells.
fn chart(roller: &Roller) -> Vec<(String, u8)> {
    let (chances, is_one_each) = (roller.value_chances(), roller.method[Id::ValuesTaken] == 6);
    let first = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
    let last = chances.iter().rposition(|&chance| chance > 0.0).unwrap_or(0);
    let lowest = first as i32 + if is_one_each { roller.method[Id::Base] } else { 0 };
    // 25 results are one too many for the panel, so the two lowest then share a column.
    let per_result = (ASIDE_WIDTH / (last - first + 1)).clamp(1, 3);
    let (folded, shown) = chances[first..=last].split_at((last - first + 1).saturating_sub(ASIDE_WIDTH));
    let mut columns = shown.to_vec();
    columns[0] += folded.iter().sum::<f64>();
    let tallest = columns.iter().copied().fold(0.0, f64::max);
    let bar = |row: usize, chance: f64| {
        let halves = (chance / tallest * 2.0 * CHART_ROWS as f64).round() as usize;
        let glyph = match halves.saturating_sub(2 * row) {
            0 if row == 0 && chance > 0.0 => "_",
            0 => " ",
            1 => "▄",
            _ => "█",
        };
        format!("{:per_result$}", glyph.repeat((per_result - 1).max(1)))
    };
    let centred = |text: String| format!("{text:^ASIDE_WIDTH$}");
    let rows = (0..CHART_ROWS).rev().map(|row| columns.iter().map(|&chance| bar(row, chance)).collect());
    let mut lines =
        vec![(if is_one_each { "Odds of one attribute" } else { "Odds of one value" }.into(), PLAIN)];
    lines.push((String::new(), PLAIN));
    lines.extend(rows.map(|row| (centred(row), ACCENT)));
    let (span, highest) = (columns.len() * per_result, lowest + (last - first) as i32);
    let axis =
        if first == last { lowest.to_string() } else { format!("{lowest:<2}{highest:>0$}", span.max(5) - 2) };
    let likeliest = (0..)
        .zip(&chances[first..])
        .fold((0, 0.0), |best, (at, &chance)| if chance > best.1 + 1e-9 { (at, chance) } else { best });
    lines.extend([
        (centred("─".repeat(span)), FAINT),
        (centred(axis), PLAIN),
        (String::new(), PLAIN),
        (format!("Mean attribute {:9.2}", roller.mean_attribute()), BRIGHT),
        (format!("Mean total {:13.1}", 6.0 * roller.mean_attribute()), PLAIN),
        (format!("Likeliest, {:<2} {:9.1}%", lowest + likeliest.0, 100.0 * likeliest.1), PLAIN),
        (format!("Highest, {highest:<2} {:11.1}%", 100.0 * chances[last]), PLAIN),
    ]);
    lines
}

pub fn odds(roller: &Result<Roller, String>) -> Aside {
    let lines = roller.as_ref().map_or_else(|_| vec![("Impossible".into(), WARNING)], chart);
    Aside { title: "Distribution", lines }
}

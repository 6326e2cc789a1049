//! POINTS.

use super::{Output, Style, ship_name};
use crate::programs::decwar::rules::{Score, ShipId, War};
use crate::programs::decwar::words::Word;

/// In the order of the rules' rows: the label, what LONG adds to it, and the short label.
const ROWS: [(&str, &str, &str); 8] = [
    ("Damage to enemies", "", "Dam E's"),
    ("Enemies destroyed", "( 500)", "E's dest"),
    ("Damage to bases", "", "Dam B's"),
    ("Planets captured", "( 100)", "@'s capt"),
    ("Bases built", "(1000)", "B's built"),
    ("Damage to Romulans", "( 500)", "Dam ~~'s"),
    ("Stars destroyed", "( -50)", "*'s dest"),
    ("Planets destroyed", "(-100)", "@'s dest"),
];

/// The ship's, the Federation's, the Empire's and the Romulans'.
pub type Columns = [bool; 4];
pub const ALL: Columns = [true; 4];
const SHIP: Columns = [true, false, false, false];
const FEDERATION: Columns = [false, true, false, false];
const EMPIRE: Columns = [false, false, true, false];
const ROMULANS: Columns = [false, false, false, true];

const KEYWORDS: [(&str, Columns); 8] = [
    ("ME", SHIP),
    ("I", SHIP),
    ("FEDERATION", FEDERATION),
    ("HUMANS", FEDERATION),
    ("EMPIRE", EMPIRE),
    ("KLINGONS", EMPIRE),
    ("ROMULANS", ROMULANS),
    ("ALL", ALL),
];

/// A word that names no column cancels them all. ROMULANS is ignored in a war without them.
pub fn parse(words: &[Word], war: &War, me: Option<ShipId>) -> Columns {
    let named = words.iter().map(|word| word.among(&KEYWORDS));
    let named = named.filter(|columns| war.options.romulan || *columns != Some(ROMULANS));
    match named.collect::<Option<Vec<_>>>() {
        Some(named) if named.is_empty() => me.map_or(ALL, |_| SHIP),
        named => std::array::from_fn(|column| named.iter().flatten().any(|columns| columns[column])),
    }
}

pub fn write(output: &mut Output, style: &Style, war: &War, me: Option<ShipId>, wanted: Columns) {
    let [federation, empire, romulans] = &war.scores;
    let columns = [
        me.map(|me| (format!(" {:10}", ship_name(me)), &war[me].score)),
        Some(("Federation ".into(), federation)),
        Some(("    Empire ".into(), empire)),
        war.options.romulan.then(|| ("  Romulans ".into(), romulans)),
    ];
    let (headings, scores): (Vec<String>, Vec<&Score>) = columns
        .into_iter()
        .zip(wanted)
        .filter_map(|(column, is_wanted)| column.filter(|_| is_wanted))
        .unzip();
    if scores.is_empty() {
        return output.paragraph("Incorrect input, POINTS aborted.");
    }
    let (label_width, decimals) = (style.pick([25, 18, 9]), style.unless_short("  "));
    output.paragraph(format!("{:label_width$} {decimals}{}", "", headings.join(decimals)).trim_end());
    // Ships are counted for a side, so those rows skip the ship's own column.
    let own_columns = usize::from(wanted[0] && me.is_some());
    let row =
        |output: &mut Output, [label, short]: [&str; 2], skipped: usize, cell: &dyn Fn(&Score) -> String| {
            let cells: String = scores.iter().skip(skipped).map(|score| cell(score)).collect();
            let width = label_width + skipped * (11 + decimals.len());
            output.line(format!("{:width$}{cells}", style.pick([label, label, short])).trim_end());
        };
    let share =
        |score: &Score, divisor: i64| style.tenths(score.total().checked_div(divisor).unwrap_or(0), 11);
    for (index, (label, award, short)) in ROWS.into_iter().enumerate() {
        if scores.iter().any(|score| score.rows[index] != 0) {
            let long = format!("{label:19}{award}");
            row(output, [style.long_or(&long, label), short], 0, &|score| {
                style.tenths(score.rows[index], 11)
            });
        }
    }
    output.gap();
    row(output, ["Total points:", "Tot Pts"], 0, &|score| share(score, 1));
    output.gap();
    if scores.len() > own_columns {
        row(output, ["Number of ships:", "# of shps"], own_columns, &|score| {
            format!("{:11}{decimals}", score.ships)
        });
        row(output, ["Pts. / player:", "Pts / Pl"], own_columns, &|score| share(score, score.ships));
    }
    row(output, ["Pts. / stardate:", "Pts / SD"], 0, &|score| share(score, score.turns));
}

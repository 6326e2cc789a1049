//! `--usage`: sums up the usage log for the curator.

use super::usage::{self, EndReason};
use crate::Error;
use crate::os::streams::{notify, print_line};
use crate::text;
use jiff::civil::{Date, DateTime};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

const MOST_WARNINGS: usize = 10;
const LONGEST_BAR: usize = 40;
const COLUMNS: usize = 5;
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

struct Play {
    /// `None` if a spreadsheet has saved it in its own way, which leaves day and month in doubt.
    started: Option<DateTime>,
    title: String,
    seconds: u32,
    ending: EndReason,
}

/// The fields of a CSV row. A title has no line ends, so a row is a line.
fn fields(row: &str, separator: char) -> Vec<String> {
    let (mut fields, mut field, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut glyphs = row.chars().peekable();
    while let Some(glyph) = glyphs.next() {
        match glyph {
            '"' if is_quoted && glyphs.next_if_eq(&'"').is_some() => field.push('"'),
            '"' => is_quoted = !is_quoted,
            _ if glyph == separator && !is_quoted => fields.push(std::mem::take(&mut field)),
            _ => field.push(glyph),
        }
    }
    fields.push(field);
    fields.iter().map(|field| field.trim().into()).collect()
}

fn is_heading(fields: &[String]) -> bool {
    fields.join(",").to_lowercase().starts_with(usage::HEADING)
}

fn play(fields: &[String]) -> Result<Play, String> {
    let [started, title, seconds, ending, version, ..] = fields else {
        return Err("it has fewer than five fields".into());
    };
    if version.parse() != Ok(usage::VERSION) {
        return Err(format!("its log_version is \"{version}\", and this b800 reads {}", usage::VERSION));
    }
    Ok(Play {
        started: started.parse().ok(),
        title: usage::unguarded(title).into(),
        seconds: seconds.parse().map_err(|_| format!("\"{seconds}\" is not a whole number of seconds"))?,
        ending: EndReason::named(ending).ok_or_else(|| format!("\"{ending}\" is not an ending"))?,
    })
}

/// The plays, and a warning with its line number for each row that could not be read in full.
type Parsed = (Vec<Play>, Vec<(usize, String)>);

/// `None` if the text is not a usage log. Logs may have been joined or sorted, so a heading may be anywhere, and each
/// row may have its own separator.
fn parse(log: &str) -> Option<Parsed> {
    let (mut plays, mut warnings, mut has_heading) = (Vec::new(), Vec::new(), false);
    for (number, line) in text::numbered_lines(log) {
        let readings = SEPARATORS.map(|separator| fields(line.trim_start_matches('\u{FEFF}'), separator));
        if readings.iter().any(|fields| is_heading(fields)) {
            has_heading = true;
            continue;
        }
        let best = readings.into_iter().max_by_key(|fields| (play(fields).is_ok(), fields.len()));
        let fields = best.unwrap_or_default();
        // A curator may have put a title above the heading.
        if !has_heading && fields.iter().filter(|field| !field.is_empty()).count() < COLUMNS {
            continue;
        }
        match play(&fields) {
            _ if fields.iter().all(String::is_empty) => {}
            Ok(play) => {
                if play.started.is_none() {
                    let cause = format!("\"{}\" is not like 2026-03-30 14:02:11", fields[0]);
                    warnings.push((number, format!("the play counts for no day or hour: {cause}")));
                }
                plays.push(play);
            }
            Err(cause) => warnings.push((number, format!("the row is left out: {cause}"))),
        }
    }
    (has_heading || !plays.is_empty() || log.trim().is_empty()).then_some((plays, warnings))
}

fn duration(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}

fn figures(plays: &[&Play]) -> [String; 5] {
    let mut lengths: Vec<u64> = plays.iter().map(|play| play.seconds.into()).collect();
    lengths.sort_unstable();
    let count = lengths.len();
    let median = (count > 0).then(|| (lengths[(count - 1) / 2] + lengths[count / 2]).div_ceil(2));
    let ended = |endings: &[EndReason]| plays.iter().filter(|play| endings.contains(&play.ending)).count();
    [
        count.to_string(),
        duration(lengths.iter().sum()),
        median.map_or("-".into(), duration),
        ended(&[EndReason::Idle]).to_string(),
        ended(&[EndReason::Failed, EndReason::Hung]).to_string(),
    ]
}

/// A row for each program, with the most played first.
fn table(plays: &[Play], listed: &[&str]) -> Vec<String> {
    let mut by_title: BTreeMap<&str, Vec<&Play>> = listed.iter().map(|&title| (title, Vec::new())).collect();
    for play in plays {
        by_title.entry(&play.title).or_default().push(play);
    }
    let mut programs = Vec::from_iter(by_title);
    programs.sort_by_key(|(_, plays)| Reverse(plays.len()));
    programs.push(("All", plays.iter().collect()));
    let heading = ("Program", ["Plays", "Time", "Median", "Walked away", "Failed"].map(String::from));
    let rows = programs.iter().map(|(title, plays)| (*title, figures(plays)));
    let rows: Vec<_> = std::iter::once(heading).chain(rows).collect();
    let width = rows.iter().map(|(title, _)| title.chars().count()).max().unwrap_or_default().min(60);
    let line = |(title, [plays, time, median, idle, failed]): &(&str, [String; 5])| {
        format!("{title:width$} {plays:>7} {time:>11} {median:>9} {idle:>12} {failed:>7}")
    };
    rows.iter().map(line).collect()
}

/// Bars from the first row that has plays to the last.
fn chart(heading: &str, counts: &[usize], label: impl Fn(usize) -> String) -> Vec<String> {
    let (mut used, most) = ((0..counts.len()).filter(|&at| counts[at] > 0), counts.iter().max());
    let Some((first, &most)) = used.next().zip(most) else { return Vec::new() };
    let bar = |at: usize| {
        let bar = "#".repeat((counts[at] * LONGEST_BAR).div_ceil(most));
        format!("{:5} {:>7}  {bar}", label(at), counts[at]).trim_end().to_owned()
    };
    let bars = (first..=used.next_back().unwrap_or(first)).map(bar);
    [String::new(), heading.into()].into_iter().chain(bars).collect()
}

/// `listed` are the titles in the menu, which get a row even if nobody has played them.
fn summary(plays: &[Play], listed: &[&str]) -> Vec<String> {
    let (mut days, mut weekdays, mut hours) = (BTreeMap::<Date, usize>::new(), [0; 7], [0; 24]);
    for started in plays.iter().filter_map(|play| play.started) {
        *days.entry(started.date()).or_default() += 1;
        weekdays[started.weekday().to_monday_zero_offset() as usize] += 1;
        hours[started.hour() as usize] += 1;
    }
    let mut lines = Vec::new();
    if let (Some(first), Some(last)) = (days.keys().next(), days.keys().next_back())
        && let Some((busiest, count)) = days.iter().min_by_key(|(_, count)| Reverse(**count))
    {
        lines.push(format!("Period       {first} to {last}"));
        lines.push(format!("Days in use  {}", days.len()));
        lines.push(format!("Busiest day  {busiest}, with {count} of {} plays", plays.len()));
        lines.push(String::new());
    }
    lines.extend(table(plays, listed));
    lines.extend(chart("Plays by weekday", &weekdays, |day| WEEKDAYS[day].into()));
    lines.extend(chart("Plays by hour", &hours, |hour| format!("{hour:02}:00")));
    lines
}

pub fn print(path: &Path, listed: &[&str]) -> Result<u8, Error> {
    let bytes = match std::fs::read(path) {
        // A kiosk makes its log at the first play.
        Err(cause) if cause.kind() == ErrorKind::NotFound && !listed.is_empty() => Vec::new(),
        read => read.map_err(|cause| Error::file(path.display(), &cause).into_usage())?,
    };
    let not_a_log =
        || Error::usage(format!("{}: not a usage log, which begins with {}", path.display(), usage::HEADING));
    // COPY ends the logs that it joins with Ctrl+Z, and the kiosk adds rows after that.
    let (plays, warnings) = parse(&text::decode_past_end(&bytes)).ok_or_else(not_a_log)?;
    for (line, warning) in warnings.iter().take(MOST_WARNINGS) {
        notify(Error::at(path.display(), *line, warning));
    }
    if warnings.len() > MOST_WARNINGS {
        notify(format!("{}: {} more rows have such faults", path.display(), warnings.len() - MOST_WARNINGS));
    }
    if plays.is_empty() && !warnings.is_empty() {
        return Err(Error::usage(format!("{}: none of its rows can be read", path.display())));
    }
    if plays.is_empty() {
        print_line(&format!("No use is logged in {}", path.display()));
    } else {
        print_line(&summary(&plays, listed).join("\n"));
    }
    Ok(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = include_str!("../../../tests/formats/kiosk-usage-1.csv");

    /// With single spaces between the columns.
    fn summed_up(log: &str, listed: &[&str]) -> Vec<String> {
        let words = |line: &String| line.split_whitespace().collect::<Vec<_>>().join(" ");
        summary(&parse(log).unwrap().0, listed).iter().map(words).filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn a_released_log_is_summed_up_by_program_weekday_and_hour() {
        let log =
            format!("{RELEASED}1987-04-01 14:59:59,\"B\",3600,hung,1\n1987-04-01 14:00:00,B,20,quit,1\n");
        let bar = "#".repeat(LONGEST_BAR);
        let expected = [
            "Period 1987-03-30 to 1987-04-01",
            "Days in use 2",
            "Busiest day 1987-03-30, with 2 of 4 plays",
            "Program Plays Time Median Walked away Failed",
            "B 3 1:00:32 0:00:20 1 1",
            "=A, \"the\" game 1 0:00:30 0:00:30 0 0",
            "Unplayed 0 0:00:00 - 0 0",
            "All 4 1:01:02 0:00:25 1 1",
            "Plays by weekday",
            &format!("Mon 2 {bar}"),
            "Tue 0",
            &format!("Wed 2 {bar}"),
            "Plays by hour",
            &format!("12:00 2 {bar}"),
            "13:00 0",
            &format!("14:00 2 {bar}"),
        ];
        assert_eq!(summed_up(&log, &["Unplayed", "B"]), expected);
    }

    #[test]
    fn a_log_that_a_spreadsheet_has_saved_gives_the_same_summary() {
        let saved = "Hall 3\n\"Started\";program;seconds;ending;log_version;note\n\
            1987-03-30 12:00;\"=A, \"\"the\"\" game\";30;home;1;x\n;;;;;\n\n1987-03-30T12:00:30;B; 12 ;IDLE;1;\n";
        assert_eq!(summed_up(saved, &[]), summed_up(RELEASED, &[]));
        assert!(parse(saved).unwrap().1.is_empty() && parse("rota\nMonday,Ann").is_none());
    }

    #[test]
    fn sorted_rows_count_with_any_separator_and_are_named_if_they_cannot_be_read() {
        let log =
            format!("1987-03-30,B,3x,quit,1\n1987-03-30;B;5;quit;1\n{RELEASED}1987-03-30\tB\t5\tquit\t1\n");
        let (plays, warnings) = parse(&log).unwrap();
        assert_eq!((plays.len(), Vec::from_iter(warnings.iter().map(|(line, _)| *line))), (4, vec![1]));
    }

    #[test]
    fn rows_that_cannot_be_read_are_named_by_their_lines() {
        let log = format!(
            "{RELEASED}1987-03-30 12:01:00,\"B\n03/04/1987 12:00,B,5,quit,1\n1987-03-30,B,5,quit,2\n"
        );
        let (plays, warnings) = parse(&log).unwrap();
        assert_eq!((plays.len(), Vec::from_iter(warnings.iter().map(|(line, _)| *line))), (3, vec![4, 5, 6]));
    }
}

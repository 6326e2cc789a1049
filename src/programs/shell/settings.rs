//! The commands that show and set variables, the prompt and the clock.

use super::{Shell, ShellResult, fail};
use crate::bios::DateTime;

pub const VERSION: &str = concat!("b800 ", env!("CARGO_PKG_VERSION"));
const MAX_VARIABLES: usize = 1_000;
const DEFAULT_PROMPT: &str = "$P$G";
/// The codes after `$` that stand for one character.
const PROMPT_SIGNS: [(char, char); 8] =
    [('E', '\x1b'), ('G', '>'), ('L', '<'), ('B', '|'), ('Q', '='), ('S', ' '), ('_', '\n'), ('$', '$')];
const WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

fn date_text(date: DateTime) -> String {
    let weekday = WEEKDAYS[usize::from(date.weekday())];
    format!("{weekday} {:02}-{:02}-{}", date.month, date.day, date.year)
}

fn time_text(time: DateTime) -> String {
    format!("{:02}:{:02}:{:02}", time.hour, time.minute, time.second)
}

fn numbers(text: &str, separators: &[char]) -> Option<Vec<u16>> {
    text.split(separators).map(|part| part.trim().parse().ok()).collect()
}

/// `MM-DD-YYYY`, `MM-DD-YY` or `YYYY-MM-DD`.
pub fn parse_date(text: &str) -> Option<DateTime> {
    let [year, month, day] = match numbers(text, &['-', '/', '.'])?[..] {
        [year @ (100..), month, day] | [month, day, year @ (100..)] => [year, month, day],
        [month, day, year @ (80..)] => [1900 + year, month, day],
        [month, day, year] => [2000 + year, month, day],
        _ => return None,
    };
    DateTime::new(year, month.try_into().ok()?, day.try_into().ok()?, 0, 0, 0)
}

/// `HH[:MM[:SS[.HH]]]`, with A or P after it for a clock of twelve hours.
fn parse_time(text: &str) -> Option<DateTime> {
    let text = text.to_uppercase();
    let (digits, half) = text.split_at(text.find(['A', 'P']).unwrap_or(text.len()));
    let mut parts = numbers(digits, &[':', '.']).filter(|parts| parts.len() <= 4)?.into_iter().chain([0, 0]);
    let mut next = || u8::try_from(parts.next()?).ok();
    let hour = match (next()?, half) {
        (hour, "") => hour,
        (hour @ 1..=12, "A" | "AM") => hour % 12,
        (hour @ 1..=12, "P" | "PM") => hour % 12 + 12,
        _ => return None,
    };
    DateTime::new(1980, 1, 1, hour, next()?, next()?)
}

impl Shell {
    pub(super) fn prompt(&self) -> String {
        let pattern = self.pc.variable("PROMPT").unwrap_or(DEFAULT_PROMPT.into());
        let (mut glyphs, mut prompt) = (pattern.chars().peekable(), String::new());
        while let Some(glyph) = glyphs.next() {
            let Some(code) = glyphs.next_if(|_| glyph == '$') else {
                prompt.push(glyph);
                continue;
            };
            match code.to_ascii_uppercase() {
                'P' => prompt += &self.pc.drive().current_folder(),
                'N' => prompt += &self.pc.drive().current_folder()[..1],
                'D' => prompt += &date_text(self.pc.date()),
                'T' => {
                    prompt += &time_text(self.pc.date());
                    // DOS also shows hundredths, and a prompt with $H here expects to erase them.
                    if glyphs.clone().take(2).collect::<String>().eq_ignore_ascii_case("$H") {
                        prompt += &format!(".{:02}", self.pc.board().bios().hundredths() % 100);
                    }
                }
                'V' => prompt += VERSION,
                'H' => prompt += "\x08 \x08",
                code => prompt.extend(PROMPT_SIGNS.iter().find(|sign| sign.0 == code).map(|sign| sign.1)),
            }
        }
        prompt
    }

    pub(super) async fn set(&mut self, rest: &str) -> ShellResult {
        if let Some((name, value)) = rest.split_once('=') {
            return self.assign(name.trim(), value);
        }
        let start = rest.trim().to_uppercase();
        let variables = self.pc.system().environment.clone();
        let shown = variables.iter().filter(|(name, _)| name.starts_with(&start) && !name.starts_with('='));
        self.print(&shown.map(|(name, value)| format!("{name}={value}\n")).collect::<String>()).await
    }

    /// An empty value removes the variable.
    pub(super) fn assign(&self, name: &str, value: &str) -> ShellResult {
        let (name, variables) = (name.to_uppercase(), &mut self.pc.system().environment);
        if name.is_empty() {
            return fail("expected SET NAME=VALUE");
        } else if value.is_empty() {
            variables.remove(&name);
        } else if variables.len() < MAX_VARIABLES || variables.contains_key(&name) {
            variables.insert(name, value.into());
        } else {
            return fail(format!("more than the limit of {MAX_VARIABLES} variables"));
        }
        Ok(())
    }

    pub(super) async fn path(&mut self, rest: &str) -> ShellResult {
        if !rest.trim().is_empty() {
            return self.assign("PATH", rest.trim().trim_start_matches(['=', ';', ' ']));
        }
        self.print(&self.pc.variable("PATH").map_or("No Path\n".into(), |path| format!("PATH={path}\n")))
            .await
    }

    pub(super) async fn date(&mut self, text: &str) -> ShellResult {
        if text.is_empty() {
            return self.print(&format!("Current date is {}\n", date_text(self.pc.date()))).await;
        }
        let Some(date) = parse_date(text) else {
            return fail("Invalid date; expected MM-DD-YYYY, from 1980 to 2099");
        };
        self.pc.board().bios().set_date(date);
        Ok(())
    }

    pub(super) async fn time(&mut self, text: &str) -> ShellResult {
        if text.is_empty() {
            return self.print(&format!("Current time is {}\n", time_text(self.pc.date()))).await;
        }
        let Some(time) = parse_time(text) else {
            return fail("Invalid time; expected HH:MM:SS, from 0:00 to 23:59");
        };
        self.pc.board().bios().set_time_of_day(time);
        Ok(())
    }
}

//! The commands that show and set variables, the prompt and the clock.

use super::{Done, Shell, fail};
use crate::bios::DateTime;

const MOST_VARIABLES: usize = 1_000;
const USUAL_PROMPT: &str = "$P$G";
/// From the weekday of 1 January 1980, where the clock counts from.
const WEEKDAYS: [&str; 7] = ["Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon"];

fn date_text(date: DateTime) -> String {
    let weekday = WEEKDAYS[usize::from(date.days()) % WEEKDAYS.len()];
    format!("{weekday} {:02}-{:02}-{}", date.month, date.day, date.year)
}

fn time_text(time: DateTime) -> String {
    format!("{:02}:{:02}:{:02}", time.hour, time.minute, time.second)
}

fn numbers(text: &str, separators: &[char]) -> Option<Vec<u16>> {
    text.split(separators).map(|part| part.trim().parse().ok()).collect()
}

/// `MM-DD-YYYY`, `MM-DD-YY` or `YYYY-MM-DD`.
fn parse_date(text: &str) -> Option<DateTime> {
    let [year, month, day] = match numbers(text, &['-', '/', '.'])?[..] {
        [year @ (100..), month, day] | [month, day, year @ (100..)] => [year, month, day],
        [month, day, year @ (80..)] => [1900 + year, month, day],
        [month, day, year] => [2000 + year, month, day],
        _ => return None,
    };
    DateTime::new(year, month.try_into().ok()?, day.try_into().ok()?, 0, 0, 0)
}

fn parse_time(text: &str) -> Option<DateTime> {
    let mut parts = numbers(text, &[':']).filter(|parts| parts.len() <= 3)?.into_iter().chain([0, 0]);
    let mut next = || parts.next()?.try_into().ok();
    DateTime::new(1980, 1, 1, next()?, next()?, next()?)
}

impl Shell {
    pub(super) fn prompt(&self) -> String {
        let pattern = self.pc.variable("PROMPT").unwrap_or(USUAL_PROMPT.into());
        let (mut glyphs, mut prompt) = (pattern.chars(), String::new());
        while let Some(glyph) = glyphs.next() {
            prompt += &match (glyph == '$')
                .then(|| glyphs.next())
                .flatten()
                .map(|code| code.to_ascii_uppercase())
            {
                None => glyph.into(),
                Some('P') => self.pc.drive().current_folder(),
                Some('D') => date_text(self.pc.date()),
                Some('T') => time_text(self.pc.date()),
                Some(code) => "GLBQNS_$"
                    .chars()
                    .zip("><|=C \n$".chars())
                    .filter(|pair| pair.0 == code)
                    .map(|pair| pair.1)
                    .collect(),
            };
        }
        prompt
    }

    pub(super) async fn set(&mut self, rest: &str) -> Done {
        if let Some((name, value)) = rest.split_once('=') {
            return self.assign(name.trim(), value);
        }
        let start = rest.trim().to_uppercase();
        let variables = self.pc.system().environment.clone();
        let shown = variables.iter().filter(|(name, _)| name.starts_with(&start) && !name.starts_with('='));
        self.say(&shown.map(|(name, value)| format!("{name}={value}\n")).collect::<String>()).await
    }

    /// An empty value removes the variable.
    pub(super) fn assign(&self, name: &str, value: &str) -> Done {
        let (name, variables) = (name.to_uppercase(), &mut self.pc.system().environment);
        if name.is_empty() {
            return fail("expected SET NAME=VALUE");
        } else if value.is_empty() {
            variables.remove(&name);
        } else if variables.len() < MOST_VARIABLES || variables.contains_key(&name) {
            variables.insert(name, value.into());
        } else {
            return fail(format!("more than the limit of {MOST_VARIABLES} variables"));
        }
        Ok(())
    }

    pub(super) async fn path(&mut self, rest: &str) -> Done {
        if !rest.trim().is_empty() {
            return self.assign("PATH", rest.trim().trim_start_matches(['=', ';', ' ']));
        }
        self.say(&self.pc.variable("PATH").map_or("No Path\n".into(), |path| format!("PATH={path}\n"))).await
    }

    pub(super) async fn date(&mut self, text: &str) -> Done {
        if text.is_empty() {
            return self.say(&format!("Current date is {}\n", date_text(self.pc.date()))).await;
        }
        let Some(date) = parse_date(text) else {
            return fail("Invalid date; expected MM-DD-YYYY, from 1980 to 2099");
        };
        self.pc.board().bios().set_date(date);
        Ok(())
    }

    pub(super) async fn time(&mut self, text: &str) -> Done {
        if text.is_empty() {
            return self.say(&format!("Current time is {}\n", time_text(self.pc.date()))).await;
        }
        let Some(time) = parse_time(text) else {
            return fail("Invalid time; expected HH:MM:SS, from 0:00 to 23:59");
        };
        self.pc.board().bios().set_time_of_day(time);
        Ok(())
    }
}

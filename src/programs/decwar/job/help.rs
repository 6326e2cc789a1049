//! HELP and NEWS.

use super::Job;
use super::commands::COMMANDS;
use super::guidance::TOPICS;
use crate::programs::decwar::rules::Condition;
use crate::programs::decwar::words::Word;
use std::collections::BTreeSet;

const HELP_FILE: &str = "DECWAR.HLP";
const NEWS_FILE: &str = "DECWAR.NWS";
/// The name of the text before the first section.
const INTRODUCTION: &str = "INTRO";
const NAMES_PER_LINE: usize = 7;

struct Section<'a> {
    name: &'a str,
    lines: Vec<&'a str>,
}

/// A section runs from `.NAME` in column 1 to a lone `.` or the next section.
fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section { name: INTRODUCTION, lines: Vec::new() }];
    let mut is_inside = true;
    for line in text.lines().map(|line| line.trim_start_matches('\x0C').trim_end()) {
        match (line.strip_prefix('.'), sections.last_mut()) {
            (Some(""), _) => is_inside = false,
            (Some(name), _)
                if name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace) =>
            {
                sections.push(Section { name, lines: Vec::new() });
                is_inside = true;
            }
            (_, Some(section)) if is_inside => section.lines.push(line),
            _ => {}
        }
    }
    // The text before the first section is only a title if a section has its name.
    if sections[1..].iter().any(|section| is_same_topic(section.name, INTRODUCTION)) {
        sections.remove(0);
    }
    sections.retain(|section| section.lines.iter().any(|line| !line.is_empty()));
    sections
}

/// The names of the sections. Of names that start with the same five characters, only the first is listed.
fn topics<'a>(sections: &[Section<'a>]) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    let names = sections.iter().map(|section| section.name);
    names.filter(|name| seen.insert(Word::new(name).text().to_owned())).collect()
}

/// The names that a word abbreviates: of commands, or failing that of other sections.
fn topics_named<'a>(word: &Word, sections: &[Section<'a>]) -> Vec<&'a str> {
    let commands: Vec<&str> = COMMANDS.iter().map(|&(name, _)| name).filter(|name| word.is(name)).collect();
    if !commands.is_empty() {
        return commands;
    }
    let others: Vec<&str> = topics(sections).into_iter().filter(|name| word.is(name)).collect();
    // An exact match wins over longer names that the word abbreviates.
    others.iter().find(|name| word.spells(name)).map_or_else(|| others.clone(), |&name| vec![name])
}

fn is_same_topic(one: &str, other: &str) -> bool {
    Word::new(one) == Word::new(other)
}

impl Job {
    /// A ship that is not on red alert cannot be hit while its captain reads help or writes a gripe.
    pub(super) fn hide(&mut self, is_hidden: bool) {
        if let Some(me) = self.ship() {
            let ship = &mut self.campaign().war[me];
            ship.is_hidden = is_hidden && ship.condition != Condition::Red;
        }
    }

    fn read(&mut self, file: &str) -> String {
        self.hub.pc.read_text(file).map(Option::unwrap_or_default).unwrap_or_else(|error| {
            self.say(&format!("\n%{error}"));
            String::new()
        })
    }

    pub(super) fn news(&mut self) {
        let text = self.read(NEWS_FILE);
        let start = self.tty.output.bytes.len();
        self.tty.output.paragraph(text.trim_end());
        self.offer_pager(start);
    }

    pub(super) async fn help(&mut self, words: &[Word]) {
        let text = self.read(HELP_FILE);
        let (sections, start) = (sections(&text), self.tty.output.bytes.len());
        if words.is_empty() {
            self.general_help(&sections);
        }
        for word in words {
            match &topics_named(word, &sections)[..] {
                _ if word.is("*") => self.write_names("\nCommands are:", &COMMANDS.map(|(name, _)| name)),
                names @ [_, _, ..] => {
                    self.write_names(&format!("\n{} is ambiguous.  It could be:", word.text()), names)
                }
                names => self.write_topic(word, names.first().copied(), &sections),
            }
        }
        self.offer_pager(start);
        self.hide(true);
        self.tty.flush().await;
        self.hide(false);
    }

    /// Prints every section that has the name, of which a file may hold several.
    fn write_topic(&mut self, word: &Word, name: Option<&str>, sections: &[Section]) {
        let named =
            sections.iter().filter(|section| name.is_some_and(|name| is_same_topic(name, section.name)));
        let mut texts: Vec<String> = named.map(|section| section.lines.join("\n")).collect();
        if texts.is_empty() {
            texts.extend(
                TOPICS.iter().filter(|(name, _)| word.spells(name)).map(|&(_, text)| text.to_owned()),
            );
        }
        if texts.is_empty() {
            self.say(&format!("\n%Can't find help on {}", word.text()));
        }
        for text in texts {
            self.tty.output.paragraph(text.trim_matches('\n'));
        }
    }

    fn general_help(&mut self, sections: &[Section]) {
        self.say("\nDECWAR is a war in space between the Federation and the Klingon Empire.");
        self.say("\nFor a list of commands type HELP *\nFor help on one of them type HELP and its name");
        let is_command = |name: &&str| COMMANDS.iter().any(|(command, _)| is_same_topic(command, name));
        let topics: Vec<&str> = topics(sections).into_iter().filter(|name| !is_command(name)).collect();
        self.write_names("\nThere is also help on:", &topics);
    }

    fn write_names(&mut self, heading: &str, names: &[&str]) {
        self.say(heading);
        self.tty.output.gap();
        for row in names.chunks(NAMES_PER_LINE) {
            self.say(row.iter().map(|name| format!("{name:10}")).collect::<String>().trim_end());
        }
    }
}

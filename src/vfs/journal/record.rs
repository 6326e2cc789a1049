//! The journal file: the files that a change replaces, with their fingerprints before and after.

use crate::Error;
use crate::text::{decode, numbered_lines};
use crate::vfs::same_name;

const HEADING: &str = "b800 journal 1";
const ABSENT: &str = "-";
const FNV_OFFSET: u64 = 0xCBF2_9CE4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01B3;

/// Identifies a file's contents by their length and their 64-bit FNV-1a hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// `None` is a file that does not exist.
    pub fn of(contents: Option<&[u8]>) -> Self {
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        let describe = |bytes: &[u8]| format!("{}:{:016x}", bytes.len(), bytes.iter().fold(FNV_OFFSET, mix));
        Self(contents.map_or(ABSENT.into(), describe))
    }

    pub fn is_absent(&self) -> bool {
        self.0 == ABSENT
    }
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub name: String,
    pub old: Fingerprint,
    pub new: Fingerprint,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    /// The input that caused the change.
    pub cause: Fingerprint,
    /// In the order in which the files are replaced.
    pub steps: Vec<Step>,
}

impl Record {
    pub fn to_bytes(&self) -> Vec<u8> {
        let steps =
            self.steps.iter().map(|step| format!("file {} {} {}\n", step.name, step.old.0, step.new.0));
        format!("{HEADING}\ncause {}\n{}end\n", self.cause.0, steps.collect::<String>()).into_bytes()
    }

    /// Rejects names outside `files`, so that a journal cannot be used to modify other files.
    pub fn parse(path: &str, bytes: &[u8], files: &[&str]) -> Result<Self, Error> {
        let error_at = |line| {
            let advice = "check the data against the copies beside it, then remove its folder";
            Error::at(path, line, format!("not a journal that this b800 can read; {advice}"))
        };
        let text = decode(bytes);
        let mut lines = numbered_lines(&text);
        lines.next().filter(|&(_, line)| line == HEADING).ok_or_else(|| error_at(1))?;
        let mut record = Self { cause: Fingerprint::of(None), steps: Vec::new() };
        for (number, line) in lines {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["cause", cause] => record.cause = Fingerprint(cause.into()),
                ["file", name, old, new] if files.iter().any(|file| same_name(file, name)) => {
                    let (old, new) = (Fingerprint(old.into()), Fingerprint(new.into()));
                    record.steps.push(Step { name: name.into(), old, new });
                }
                ["end"] => return Ok(record),
                _ => return Err(error_at(number)),
            }
        }
        Err(error_at(text.lines().count()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &[u8] = include_bytes!("../../../tests/formats/journal-1.txt");

    /// The hashes of "a" and "foobar" are FNV's published test values.
    #[test]
    fn the_stored_journal_opens_and_is_what_we_write() {
        let of = |text: &str| Fingerprint::of(Some(text.as_bytes()));
        let steps = vec![
            Step { name: "BULLETIN.ANS".into(), old: Fingerprint::of(None), new: of("a") },
            Step { name: "HOF.DAT".into(), old: of(""), new: of("foobar") },
        ];
        let record = Record { cause: of("a"), steps };
        assert_eq!(record.to_bytes(), STORED);
        assert_eq!(Record::parse("J", STORED, &["bulletin.ans", "hof.dat"]), Ok(record));
    }

    #[test]
    fn a_journal_that_is_cut_short_or_names_another_file_is_refused() {
        for length in 0..STORED.len() - 1 {
            assert!(Record::parse("J", &STORED[..length], &["BULLETIN.ANS", "HOF.DAT"]).is_err());
        }
        assert!(Record::parse("J", STORED, &["HOF.DAT"]).unwrap_err().to_string().starts_with("J:3: "));
    }
}

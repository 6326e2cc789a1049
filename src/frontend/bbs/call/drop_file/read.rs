//! Finds and reads a drop file. Only the fields that b800 needs must be valid.

use super::{CHAIN, CallerInfo, NODE_CHARACTERS, pcboard};
use crate::Error;
use crate::frontend::bbs::call::nodes::LAST_NODE;
use crate::os::folder::read_file;
use crate::text;
use crate::vfs::same_name;
use std::path::{Path, PathBuf};
use std::time::Duration;

const LONGEST_LINE: usize = 79;
/// A BBS writes no larger number, because doors read it as a signed 16-bit value.
const MAX_SECONDS: i64 = i16::MAX as i64;
const MAX_MINUTES: i64 = 1_000_000;
const FORMATS: &str = "DOOR.SYS, DORINFOn.DEF, DOOR32.SYS, PCBOARD.SYS or CALLINFO.BBS";
const TELNET: i64 = 2;
/// What RemoteAccess and similar BBSes write for a caller with no last name.
const NO_LAST_NAME: &str = "NLN";

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Format {
    Door32,
    DoorSys,
    Dorinfo,
    Callinfo,
    Pcboard,
}

impl Format {
    fn by_name(path: &Path) -> Option<Self> {
        match file_name(path).as_str() {
            "DOOR32.SYS" => Some(Self::Door32),
            "DOOR.SYS" => Some(Self::DoorSys),
            "CALLINFO.BBS" => Some(Self::Callinfo),
            pcboard::NAME => Some(Self::Pcboard),
            name => dorinfo_suffix(name).map(|_| Self::Dorinfo),
        }
    }

    fn by_content(lines: &[String]) -> Option<Self> {
        let is_port = |line: &String| line.to_uppercase().starts_with("COM");
        match lines {
            [first, ..] if is_port(first) && lines.len() > 15 => Some(Self::DoorSys),
            [_, _, _, port, ..] if is_port(port) => Some(Self::Dorinfo),
            [kind, ..] if ["0", "1", "2"].contains(&kind.as_str()) && lines.len() < 15 => Some(Self::Door32),
            [_, _, _, _, _, mode, ..] if ["COLOR", "MONO"].contains(&mode.as_str()) => Some(Self::Callinfo),
            _ => None,
        }
    }
}

pub fn has_drop_file_name(name: &str) -> bool {
    Format::by_name(name.as_ref()).is_some() || same_name(name, CHAIN)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}

fn dorinfo_suffix(name: &str) -> Option<&str> {
    name.strip_prefix("DORINFO")?.strip_suffix(".DEF")
}

/// Finds the file in any letter case. For a folder, returns the drop file in it whose [`Format`] comes first.
fn locate(path: &Path) -> PathBuf {
    let files_in = |folder: &Path| {
        Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let found = match path.parent() {
        _ if path.is_dir() => {
            let drop_files = files_in(path).filter_map(|file| Some((Format::by_name(&file)?, file)));
            drop_files.min().map(|(_, file)| file)
        }
        Some(folder) if !path.exists() => {
            files_in(folder).find(|file| same_name(&file_name(file), &file_name(path)))
        }
        _ => None,
    };
    found.unwrap_or_else(|| path.into())
}

pub fn read(path: &Path) -> Result<CallerInfo, Error> {
    let path = locate(path);
    let user = match read_file(&path) {
        _ if path.is_dir() => Err(Error::new(format!("{} holds no {FORMATS}", path.display()))),
        Ok(bytes) => parse(&path, &bytes),
        Err(cause) => Err(Error::file(path.display(), &cause)),
    };
    user.map_err(Error::into_usage)
}

pub fn parse(path: &Path, bytes: &[u8]) -> Result<CallerInfo, Error> {
    let is_padding = |glyph: char| glyph.is_whitespace() || glyph == '\0';
    let tidy = |line: &str| line.trim_matches(is_padding).chars().take(LONGEST_LINE).collect();
    let mut lines: Vec<String> = text::decode(bytes).lines().map(tidy).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    let mut skipped = lines.iter().take_while(|line| line.is_empty()).count();
    let format = Format::by_name(path).or(pcboard::is_record(bytes).then_some(Format::Pcboard));
    let format = format.or_else(|| Format::by_content(&lines[skipped..]));
    let format = format.ok_or_else(|| Error::new(format!("not a {FORMATS}")).context(path.display()))?;
    // DORINFO's first line, the name of the BBS, may be empty. Then the port is still on line 4.
    if format == Format::Dorinfo && Format::by_content(&lines) == Some(format) {
        skipped = 0;
    }
    let file = Lines { path, lines: &lines[skipped..], skipped };
    let mut user = match format {
        Format::Door32 => file.door32(),
        Format::DoorSys => file.door_sys(),
        Format::Dorinfo => file.dorinfo(),
        Format::Callinfo => file.callinfo(),
        Format::Pcboard => pcboard::parse(bytes).map_err(|error| error.context(path.display())),
    }?;
    if user.handle.is_empty() {
        user.handle.clone_from(&user.name);
    } else if user.name.is_empty() {
        user.name.clone_from(&user.handle);
    }
    Ok(user)
}

/// Lines count from 1, as the formats' descriptions do.
struct Lines<'a> {
    path: &'a Path,
    lines: &'a [String],
    /// Blank lines before the first.
    skipped: usize,
}

fn minutes(count: i64) -> Duration {
    Duration::from_mins(count.clamp(0, MAX_MINUTES) as u64)
}

impl Lines<'_> {
    fn text(&self, number: usize) -> String {
        self.lines.get(number - 1).cloned().unwrap_or_default()
    }

    fn text_or(&self, number: usize, default: String) -> String {
        Some(self.text(number)).filter(|text| !text.is_empty()).unwrap_or(default)
    }

    /// The number that the line starts with. Some BBSes add a fraction or a remark.
    fn number<T: TryFrom<i64>>(&self, number: usize) -> Option<T> {
        let text = self.text(number);
        let digits = text.split(|glyph: char| glyph.is_whitespace() || glyph == '.').next()?;
        digits.parse::<i64>().ok()?.try_into().ok()
    }

    fn error_at(&self, number: usize, what: &str) -> Error {
        let cause = match self.lines.get(number - 1) {
            Some(line) => format!("expected {what}, not {line:?}"),
            None => format!("the file ends before {what}"),
        };
        Error::at(self.path.display(), self.skipped + number, cause)
    }

    fn required(&self, number: usize, what: &str) -> Result<i64, Error> {
        self.number(number).ok_or_else(|| self.error_at(number, what))
    }

    fn node(&self, number: usize) -> Result<Option<u32>, Error> {
        match self.number(number) {
            Some(node @ ..=LAST_NODE) => Ok(Some(node)),
            _ if self.text(number).is_empty() => Ok(None),
            _ => Err(self.error_at(number, &format!("a node number up to {LAST_NODE}"))),
        }
    }

    fn check_name(&self, number: usize, other: usize) -> Result<(), Error> {
        let has_none = self.text(number).is_empty() && self.text(other).is_empty();
        if has_none { Err(self.error_at(number, "the caller's name")) } else { Ok(()) }
    }

    fn door32(&self) -> Result<CallerInfo, Error> {
        let is_telnet = self.required(1, "the kind of line: 0, 1 or 2")? == TELNET;
        if is_telnet {
            self.required(2, "the socket's handle")?;
        }
        self.check_name(6, 7)?;
        let default = CallerInfo::named(&self.text(6));
        Ok(CallerInfo {
            socket: self.number(2).filter(|&handle| is_telnet && handle >= 0),
            record: self.number(5).unwrap_or(default.record),
            handle: self.text(7),
            security: self.number(8).unwrap_or(default.security),
            time_left: Some(minutes(self.required(9, "the minutes left")?)),
            has_ansi: self.number(10) != Some(0),
            node: self.node(11)?,
            bbs_name: self.text_or(4, default.bbs_name),
            ..default
        })
    }

    fn door_sys(&self) -> Result<CallerInfo, Error> {
        let node = self.node(4)?;
        self.check_name(10, 36)?;
        let time_left = match self.number(18) {
            Some(seconds @ 1..MAX_SECONDS) => Duration::from_secs(seconds as u64),
            _ => minutes(self.required(19, "the minutes left")?),
        };
        let is_plain = ["NG", "7E"].iter().any(|mode| mode.eq_ignore_ascii_case(&self.text(20)));
        let default = CallerInfo::named(&self.text(10));
        Ok(CallerInfo {
            node,
            location: self.text(11),
            security: self.number(15).unwrap_or(default.security),
            time_left: Some(time_left),
            has_ansi: !is_plain || self.text(39).eq_ignore_ascii_case("Y"),
            rows: self.number(21).filter(|&rows| rows > 0).unwrap_or(default.rows),
            record: self.number(26).unwrap_or(default.record),
            sysop: self.text_or(35, default.sysop),
            handle: self.text(36),
            door_sys: self.lines.into(),
            ..default
        })
    }

    fn dorinfo(&self) -> Result<CallerInfo, Error> {
        self.check_name(7, 8)?;
        let joined =
            |first: usize| format!("{} {}", self.text(first), self.text(first + 1)).trim().to_owned();
        // ENiGMA½ writes a caller's one name on both lines.
        let has_one_name = [NO_LAST_NAME, &self.text(7)].contains(&self.text(8).as_str());
        let default = CallerInfo::named(&joined(7));
        Ok(CallerInfo {
            bbs_name: self.text_or(1, default.bbs_name),
            sysop: joined(2),
            handle: if has_one_name { self.text(7) } else { joined(7) },
            location: self.text(9),
            has_ansi: self.number(10) != Some(0),
            security: self.number(11).unwrap_or(default.security),
            time_left: Some(minutes(self.required(12, "the minutes left")?)),
            node: self.dorinfo_node(),
            is_node_certain: self.dorinfo_node() != Some(1),
            ..default
        })
    }

    fn callinfo(&self) -> Result<CallerInfo, Error> {
        self.check_name(1, 1)?;
        let default = CallerInfo::named(&self.text(1));
        Ok(CallerInfo {
            location: self.text(3),
            security: self.number(4).unwrap_or(default.security),
            time_left: Some(minutes(self.required(5, "the minutes left")?)),
            has_ansi: !self.text(6).eq_ignore_ascii_case("MONO"),
            record: self.number(8).unwrap_or(default.record),
            rows: self.number(23).filter(|&rows| rows > 0).unwrap_or(default.rows),
            node: self.node(35)?,
            ..default
        })
    }

    /// The node appears only in the file's name. Synchronet's file, unlike the others, has no line for the FOSSIL.
    fn dorinfo_node(&self) -> Option<u32> {
        let name = file_name(self.path);
        let suffix = dorinfo_suffix(&name)?;
        let hexadecimal = u32::from_str_radix(suffix, 16).ok().filter(|node| (1..=LAST_NODE).contains(node));
        match suffix {
            _ if self.text(13).is_empty() && hexadecimal.is_some() => hexadecimal,
            sign if sign.len() == 1 => NODE_CHARACTERS.find(sign).map(|index| index as u32 + 1),
            digits => digits.parse().ok().filter(|&node| node <= LAST_NODE),
        }
    }
}

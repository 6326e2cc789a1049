//! The .MAP of Microsoft's LINK, which other linkers for DOS follow: segments, public names and line numbers.

use super::sources::Sources;
use super::table::{Label, Line, Section, Table, hex};

/// `00010H 0002FH 00020H _TEXT CODE`
fn segment(words: &[&str]) -> Option<Section> {
    let [start, _, length, name, ..] = words else { return None };
    let [start, size] = [start, length].map(|word| hex(word.strip_suffix('H')?));
    let (start, size) = (start?, size?);
    Some(Section {
        name: (*name).into(),
        start: start.into(),
        frame: (start / 16) as u16,
        size,
        ..Section::default()
    })
}

/// The section and the offset of `0003:0023`. That section gets the frame.
fn locate(table: &mut Table, word: &str) -> Option<(usize, u32)> {
    let (frame, offset) = word.split_once(':')?;
    let frame = u16::try_from(hex(frame)?).ok()?;
    let address = i64::from(frame) * 16 + i64::from(hex(offset)?);
    let after = table.sections.partition_point(|section| section.start <= address);
    let section = &mut table.sections[after.checked_sub(1)?];
    section.frame = frame;
    Some((after - 1, u32::try_from(address - section.start).ok()?))
}

/// A line lasts until the next line or public name, or to the end of its segment.
fn measure_lines(table: &mut Table) {
    let labels = table.labels.iter().map(|label| (label.section, label.offset));
    let ends = table.sections.iter().enumerate().map(|(index, section)| (index, section.size));
    let mut starts =
        Vec::from_iter(table.lines.iter().map(|line| (line.section, line.offset)).chain(labels).chain(ends));
    starts.sort_unstable();
    for line in &mut table.lines {
        let next = starts.get(starts.partition_point(|&start| start <= (line.section, line.offset)));
        line.length = next.filter(|next| next.0 == line.section).map_or(1, |next| next.1 - line.offset);
    }
}

/// `None` if the text is not a map.
pub fn parse(text: &str, sources: &Sources) -> Option<Table> {
    let rows = || text.lines().map(|line| (line, Vec::from_iter(line.split_whitespace())));
    let mut sections = Vec::from_iter(rows().filter_map(|(_, words)| segment(&words)));
    // Of the segments that start at one address, all but the last are empty.
    sections.sort_by_key(|section| (section.start, section.size));
    sections.first()?;
    let mut table = Table { is_map: true, sections, ..Table::default() };
    let (mut is_in_publics, mut file) = (false, None);
    for (line, words) in rows() {
        if line.contains("Publics by") {
            is_in_publics = true;
        } else if let Some(title) = line.trim_start().strip_prefix("Line numbers for ") {
            let name = title.split(['(', ')']).nth(1).or(title.split(' ').next()).unwrap_or_default();
            file = Some(table.file_number(sources.path_of(name)));
        } else if let Some(file) = file {
            for [number, address] in words.as_chunks().0 {
                if let Some((number @ 1.., (section, offset))) =
                    number.parse().ok().zip(locate(&mut table, address))
                {
                    table.lines.push(Line { file, number, section, offset, length: 0, is_code: true });
                }
            }
        } else if let ([address, name] | [address, "Idle" | "idle" | "Res", name], true) =
            (&words[..], is_in_publics)
            && let Some((section, offset)) = locate(&mut table, address)
        {
            table.labels.push(Label { name: (*name).into(), section, offset });
        }
    }
    measure_lines(&mut table);
    Some(table)
}

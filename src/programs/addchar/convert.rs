//! CONVERT: gives the records of an old CLASSES.TXT their lines 3 and 13.

use super::data::class::{self, ClassHeader};
use super::data::{Reader, file, in_root};
use super::terms::Alignment;
use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::programs::batch_job;
use crate::text::{TextFile, decode};
use clap::Parser;

const NO_POWERS: &str = "none;\n";
const MAX_BACKUPS: usize = 999;

/// Brings a CLASSES.TXT from before ADDCHAR 2.3 up to date, and keeps the old file beside it.
#[derive(Parser)]
#[command(name = "convert", no_binary_name = true)]
struct Arguments {
    /// The file to convert [default: CLASSES.TXT]
    file: Option<String>,
}

fn every_alignment() -> String {
    let rows: Vec<String> = Alignment::NAMES.chunks(3).map(|names| names.join("; ")).collect();
    rows.join(";\n") + ".\n"
}

/// The text with the missing lines put in, and how many classes lacked them.
pub fn convert(file: &str, text: &str) -> Result<(String, usize), Error> {
    let (mut reader, references) = (Reader::new(file, text), &mut Vec::new());
    let mut insertions = Vec::new();
    if !reader.has_record() {
        return Err(reader.error("expected at least one class"));
    }
    while reader.has_record() {
        let opening = ClassHeader::parse(&mut reader, references)?;
        let after_description = reader.here().line;
        if !class::is_old(&mut reader) {
            opening.complete_new(&mut reader, references)?;
            continue;
        }
        opening.complete(Alignment::ALL.into(), &mut reader, references)?;
        if !reader.is_at_line_end() {
            return Err(reader.here().expected("the end of the line after the spells"));
        }
        insertions.extend([(after_description, every_alignment()), (reader.here().line, NO_POWERS.into())]);
    }
    let (classes, mut insertions) = (insertions.len() / 2, insertions.into_iter().peekable());
    let mut converted = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        converted.extend([line, "\n"]);
        converted.extend(insertions.next_if(|&(after, _)| after == number).map(|(_, lines)| lines));
    }
    Ok((converted, classes))
}

/// `text` in the encoding and with the line ends of `model`.
fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let model = TextFile::parse(model);
    model.encode(&text.replace('\n', if model.text.contains('\r') { "\r\n" } else { "\n" }))
}

/// CLASSES.OLD, or if that is taken CLASSES.001 and so on.
fn backup_name(pc: &Pc, path: &str) -> Result<String, Error> {
    let parts = path.rsplit_once('.').filter(|(_, after)| !after.contains(['/', '\\']));
    let stem = parts.map_or(path, |(stem, _)| stem);
    for extension in ["OLD".into()].into_iter().chain((1..=MAX_BACKUPS).map(|number| format!("{number:03}")))
    {
        let name = format!("{stem}.{extension}");
        if pc.drive().kind(&name)?.is_none() {
            return Ok(name);
        }
    }
    Err(Error::new(format!("{stem}.OLD and all numbered copies exist; remove some")))
}

pub async fn main(pc: Pc, words: Vec<String>) -> Outcome {
    let Some(Arguments { file }) = batch_job::options(&pc, words).await? else { return Ok(0) };
    let path = file.clone().unwrap_or_else(|| in_root(file::CLASSES));
    let name = file.as_deref().unwrap_or(file::CLASSES);
    let old = pc.drive().read(&path)?;
    let (text, classes) = convert(name, &decode(&old))?;
    if classes == 0 {
        pc.print(&format!("{name} is already in the new format. Nothing was changed.\n")).await;
        return Ok(0);
    }
    let backup = backup_name(&pc, &path)?;
    pc.write_file(&backup, &old)?;
    pc.write_file(&path, &encode_like(&old, &text))?;
    let (noun, backup) = (if classes == 1 { "class" } else { "classes" }, backup.trim_start_matches('\\'));
    pc.print(&format!(
        "{name}: {classes} {noun} converted. The old file is kept as {backup}.\n\
         As before, they allow any alignment (line 3) and have no psionics (line 13).\n"
    ))
    .await;
    Ok(0)
}

//! NEWTERM: converts terminal definitions from before version 4.
//!
//! Those versions could not put a delay or a coordinate inside a control string, and had separate fields for them.

use super::lspset::named_file;
use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::terminal::database::{self, SYSTEM_FILE, terminals};
use crate::terminal::definition::{Definition, VERSION, yes_or_no};
use crate::terminal::psf::{Set, number};
use crate::terminal::search;

const USUAL_OFFSET: u8 = 32;

pub async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    let location = match (&arguments[..], search::find(&pc, SYSTEM_FILE)) {
        ([], Some(location)) => location,
        ([], None) => {
            pc.print(&format!("{} There is nothing to convert.\n", search::not_found(&pc, SYSTEM_FILE)))
                .await;
            return Ok(0);
        }
        ([name], _) => named_file(&pc, name)?,
        _ => return Err(Error::usage("expected NEWTERM alone, or NEWTERM and one file")),
    };
    let path = location.path();
    let old_count = terminals(&database::load(&pc, &location)?).filter(|set| set.version < VERSION).count();
    if old_count == 0 {
        pc.print(&format!("No definition in {path} is below version {VERSION}.\n")).await;
        return Ok(0);
    }
    let stem = path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("PSF"));
    let backup = format!("{}.BAK", stem.map_or(&*path, |(stem, _)| stem));
    let mut report = String::new();
    let convert_all = |text: &str| {
        let (file, mut converted) = (database::parse(&path, text)?, Vec::new());
        for old in terminals(&file).filter(|set| set.version < VERSION) {
            converted.push(convert(&path, old)?);
            let name = if old.name.is_empty() { "The default" } else { &old.name };
            report += &format!("{name}: version {} converted to version {VERSION}.\n", old.version);
        }
        pc.write_file(&backup, text.as_bytes())?;
        Ok(file.with(&converted))
    };
    location.update(&pc, convert_all).await?;
    pc.print(&format!("{report}The old file is kept as {backup}.\n")).await;
    Ok(0)
}

fn convert(path: &str, old: &Set) -> Result<Set, Error> {
    let (mut offset, mut is_column_first, mut delays) = (USUAL_OFFSET, false, Vec::new());
    let mut new = old.clone();
    new.version = VERSION;
    old.read(path, |field, value| {
        match field {
            "address-prefix" => {}
            "address-offset" => offset = number(value, 0, u8::MAX)?,
            "column-first" => is_column_first = yes_or_no(value)?,
            "clear-delay" => delays.push(("clear", number(value, 0, u16::MAX)?)),
            "address-delay" => delays.push(("address", number(value, 0, u16::MAX)?)),
            _ => return Ok(()),
        }
        new.put(field, "");
        Ok(())
    })?;
    let prefix = old.get("address-prefix");
    if !prefix.is_empty() {
        let [first, second] = if is_column_first { ["column", "row"] } else { ["row", "column"] };
        new.put("address", &format!("{prefix}<{first}+{offset}><{second}+{offset}>"));
    }
    for (field, millis) in delays {
        if millis > 0 && !new.get(field).is_empty() {
            new.put(field, &format!("{}<delay {millis}>", new.get(field)));
        }
    }
    Definition::from_set(path, &new).map(|_| new)
}

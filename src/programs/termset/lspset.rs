//! LSPSET: lists the data sets of parameter set files, with their versions.

use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::terminal::database::{self, SYSTEM_FILE, terminals};
use crate::terminal::definition::VERSION;
use crate::terminal::psf::Psf;
use crate::terminal::search::{self, DataFile};

/// A file that the user names: a path, or a name to search for.
pub fn named_file(pc: &Pc, name: &str) -> Result<DataFile, Error> {
    let given = DataFile::of_path(name);
    let location = given.folder.is_empty().then(|| search::find(pc, name)).flatten().unwrap_or(given);
    let exists = pc.drive().kind(&location.path())?.is_some();
    exists.then_some(location).ok_or_else(|| Error::new(format!("{name}: no such file")))
}

pub async fn main(pc: Pc, names: Vec<String>) -> Outcome {
    for name in &names {
        list(&pc, &database::load(&pc, &named_file(&pc, name)?)?).await;
    }
    if names.is_empty() {
        match search::find(&pc, SYSTEM_FILE) {
            Some(location) => list(&pc, &database::load(&pc, &location)?).await,
            None => {
                pc.print(&format!("{} TERMSET makes it from these.\n", search::not_found(&pc, SYSTEM_FILE)))
                    .await;
                list(&pc, &database::standard_types(&pc)?).await;
            }
        }
    }
    Ok(0)
}

async fn list(pc: &Pc, file: &Psf) {
    pc.print(&format!("{:8} {:16} Version  In {}\n", "Kind", "Name", file.path)).await;
    for set in &file.sets {
        let name = if set.name.is_empty() { "(default)" } else { &set.name };
        let line = format!("{:8} {name:16} {:7}  {}", set.kind, set.version, set.get("description"));
        pc.print(&format!("{}\n", line.trim_end())).await;
    }
    if terminals(file).any(|set| set.version < VERSION) {
        pc.print(&format!("NEWTERM converts the terminal definitions below version {VERSION}.\n")).await;
    }
}

//! TERMSET, LSPSET and NEWTERM: the tools of the terminal-definition database.

mod dialogue;
mod lspset;
mod newterm;
mod questions;
mod trial;

use crate::Error;
use crate::error::suggestion;
use crate::pc::{Outcome, Pc, Program};
use crate::terminal::database::{self, DEFAULT, SYSTEM_FILE, terminals};
use crate::terminal::definition::{Definition, KIND};
use crate::terminal::psf::Psf;

const CAPTION: &str = "Tells SLITHER how to draw on your screen or serial terminal. Choose a standard type or \
    describe a new one, try it out, and make it the default.";

/// What TERMSET takes for "no default", unless a configuration has the name.
const AUTOMATIC: [&str; 2] = ["AUTO", "AUTOMATIC"];

pub fn programs() -> Vec<Program> {
    let tools = [
        Program::new("termset", "Choose, define and test a terminal type", main).in_menu(
            "TERMSET",
            CAPTION,
            &[],
        ),
        Program::new("lspset", "List the data sets of a .PSF file", lspset::main).takes_host_paths(),
        Program::new("newterm", "Convert old terminal definitions", newterm::main).takes_host_paths(),
    ];
    tools.map(|tool| tool.not_in_kiosk().leaves_output()).into()
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    match &arguments[..] {
        [] => dialogue::run(&pc).await,
        [name] if !name.trim().is_empty() => set_default(&pc, name).await,
        _ => Err(Error::usage(
            "expected TERMSET alone, or TERMSET and the name of a configuration, or TERMSET AUTO",
        )),
    }
}

/// A configuration of the user's comes before a standard type of the same name.
async fn set_default(pc: &Pc, name: &str) -> Outcome {
    let place = database::system_place(pc);
    let mut files = vec![database::load(pc, &place)?];
    if files[0].find(KIND, name).is_none() {
        files.push(database::standard_types(pc)?);
    }
    let Some((file, set)) = files.iter().find_map(|file| Some((file, file.find(KIND, name)?))) else {
        if AUTOMATIC.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            return dialogue::make_automatic(pc, &place).await.map(|()| 0);
        }
        let names = files.iter().flat_map(terminals).map(|set| set.name.as_str());
        let hint = suggestion(name, names.chain(AUTOMATIC));
        return Err(Error::new(format!("{name:.40} is neither in {SYSTEM_FILE} nor a standard type{hint}")));
    };
    Definition::from_set(&file.path, set)?;
    Psf::store(pc, &place, &[set.renamed(DEFAULT)]).await?;
    pc.print(&format!("{} is now the default terminal in {}.\n", set.name, place.path())).await;
    Ok(0)
}

//! TERMSET, LSPSET and NEWTERM: the tools of the terminal-definition database.

mod dialogue;
mod feature_test;
mod lspset;
mod newterm;
mod questions;

use crate::Error;
use crate::error::suggestion;
use crate::pc::{Outcome, Pc, Program};
use crate::terminal::database::{self, DEFAULT, SYSTEM_FILE, terminals};
use crate::terminal::definition::{Definition, KIND};
use crate::terminal::psf::Psf;

const CAPTION: &str = "Tells SLITHER how to draw on your screen or serial terminal. Choose a standard type or \
    describe a new one, try it out, and make it the default.";

/// The arguments that remove the default, unless a configuration has that name.
const AUTOMATIC: [&str; 2] = ["AUTO", "AUTOMATIC"];

pub fn programs() -> Vec<Program> {
    let termset = Program::new("termset", "Choose, define and test a terminal type", main);
    let tools = [
        termset.in_menu("TERMSET", CAPTION, &[]),
        Program::new("lspset", "List the data sets of a .PSF file", lspset::main).takes_host_paths(),
        Program::new("newterm", "Convert old terminal definitions", newterm::main).takes_host_paths(),
    ];
    tools.map(|tool| tool.not_in_kiosk().manages_settings().leaves_output()).into()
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

/// The user's own configuration takes precedence over a standard type of the same name.
async fn set_default(pc: &Pc, name: &str) -> Outcome {
    let location = database::system_location(pc);
    let mut files = vec![database::load(pc, &location)?];
    if files[0].find(KIND, name).is_none() {
        files.push(database::standard_types(pc)?);
    }
    let Some((file, set)) = files.iter().find_map(|file| Some((file, file.find(KIND, name)?))) else {
        if AUTOMATIC.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            return dialogue::make_automatic(pc, &location).await.map(|()| 0);
        }
        let names = files.iter().flat_map(terminals).map(|set| set.name.as_str());
        let hint = suggestion(name, names.chain(AUTOMATIC));
        return Err(Error::new(format!("{name:.40} is neither in {SYSTEM_FILE} nor a standard type{hint}")));
    };
    Definition::from_set(&file.path, set)?;
    Psf::store(pc, &location, &[set.renamed(DEFAULT)]).await?;
    pc.print(&format!("{} is now the default terminal in {}.\n", set.name, location.path())).await;
    Ok(0)
}

//! The programs that the machine ships with. Each folder's `programs` function lists what it adds.

mod addchar;
mod batch_job;
mod browse;
pub mod callers;
mod decwar;
mod giveplan;
mod hof;
pub mod launch;
mod menu;
mod shell;
mod slither;
mod termset;
mod type_file;

use crate::pc::{Catalog, Program};

/// `extra` comes first, so it leads the menu and may replace a built-in program of the same name.
pub fn catalog(extra: Vec<Program>) -> Catalog {
    let built_in = [
        slither::programs(),
        decwar::programs(),
        addchar::programs(),
        hof::programs(),
        giveplan::programs(),
        termset::programs(),
        shell::programs(),
        vec![type_file::program(), browse::program(), menu::program()],
    ];
    let mut programs = extra;
    for program in built_in.into_iter().flatten() {
        match programs.iter_mut().find(|known| known.name == program.name) {
            Some(known) => known.replace(&program),
            None => programs.push(program),
        }
    }
    Catalog(programs.into())
}

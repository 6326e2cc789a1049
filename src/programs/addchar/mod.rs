//! ADDCHAR 2.3, a character creator for AD&D 2nd edition, and its companion CONVERT.

mod command;
mod convert;
mod data;
mod export;
mod files;
mod rules;
mod screens;
mod sheet;
mod terms;
#[cfg(test)]
mod tests;

use crate::pc::Program;

const CAPTION: &str = "Roll up a hero for Advanced Dungeons & Dragons, 2nd edition, as players did in 1993.\n\n\
    Throw the dice, choose a race and a class, and the program works out every table for you. F1 explains \
    each step.";

pub fn programs() -> Vec<Program> {
    vec![
        Program::new("addchar", "Make and raise AD&D 2nd edition characters", command::main)
            .in_menu("ADDCHAR", CAPTION, &[])
            .takes_host_paths(),
        Program::new("convert", "Bring an old CLASSES.TXT of ADDCHAR up to date", convert::main)
            .takes_host_paths()
            .leaves_output(),
    ]
}

//! Whether a command wants a machine for each caller, or answers them all on one.

use crate::Error;
use crate::frontend::session::power_on;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::os::options::Options;
use crate::pc::Catalog;
use crate::pc::line::SERVER_VARIABLE;
use crate::programs::launch::{FileType, program_for};
use crate::script::Layout;

/// Time enough for the few lines of a batch file.
const PATIENCE: Time = Time::from_secs(2);
pub const STEP: Time = Time::from_millis(10);

pub fn is_answering(machine: &Machine) -> bool {
    machine.pc().view().lines.is_answered
}

/// The name of the program that answers all the lines, if `command` is that program or leads straight to it.
pub fn shared_program(
    options: &Options,
    command: &[String],
    catalog: &Catalog,
) -> Result<Option<String>, Error> {
    let Some(shared) = catalog.0.iter().find(|program| program.takes_callers) else { return Ok(None) };
    let (program, arguments) = program_for(catalog, &command[0], &command[1..])?;
    if program.takes_callers {
        return Ok(Some(program.name.clone()));
    }
    if matches!(FileType::of(&command[0]), Some(FileType::Com | FileType::Exe)) {
        return Ok(None);
    }
    // Only running a batch file shows what it starts. No write of this run reaches the host.
    let options =
        Options { is_drive_fixture: true, are_mounts_fixtures: true, zip_layers: None, ..options.clone() };
    let mut config = options.config();
    config.environment.insert(SERVER_VARIABLE.into(), "1".into());
    // A node's folder, which `--cd` may name, is not there before the first call.
    let Ok(mut machine) = power_on(&config, options.mounts(Layout::new())?, catalog) else { return Ok(None) };
    machine.start(&program, &Vec::from_iter(arguments.iter().map(String::as_str)));
    while !is_answering(&machine) {
        if machine.now() >= PATIENCE || !machine.is_running() || machine.running_binary().is_some() {
            return Ok(None);
        }
        machine.run_for(STEP);
    }
    Ok(Some(shared.name.clone()))
}

//! Finds out, by a dry run if necessary, whether a command starts a multi-user program.

use crate::Error;
use crate::hardware::clock::Time;
use crate::os::native;
use crate::pc::Catalog;
use crate::programs::launch::{FileType, program_for};
use crate::session::{Launch, Options, Persistence, Session};

/// Long enough for the few lines of a batch file.
const TIME_LIMIT: Time = Time::from_secs(2);
pub const STEP: Time = Time::from_millis(10);

/// The name of the multi-user program, if the command is that program or a batch file that starts it at once.
pub fn shared_program(launch: &Launch, catalog: &Catalog) -> Result<Option<String>, Error> {
    let Launch { options, command, .. } = launch;
    let Some(shared) = catalog.0.iter().find(|program| program.takes_callers) else { return Ok(None) };
    let (program, _) = program_for(catalog, &command[0], &command[1..])?;
    if program.takes_callers {
        return Ok(Some(program.name.clone()));
    }
    if matches!(FileType::of(&command[0]), Some(FileType::Com | FileType::Exe)) {
        return Ok(None);
    }
    // Only running a batch file shows what it starts. No write of this run reaches the host.
    let options =
        Options { persistence: Persistence::Nothing, state: None, ..options.clone().without_captures() };
    let mut launch = Launch::new(options, command.clone());
    launch.settings.server_speed = Some(1.0);
    // The start fails if `--cd` names a node's folder, which does not exist before the first call.
    let Ok(Session { mut machine, .. }) = native::start(&launch, catalog) else { return Ok(None) };
    while !machine.is_answering() {
        if machine.now() >= TIME_LIMIT || !machine.is_running() || machine.running_binary().is_some() {
            return Ok(None);
        }
        machine.run_for(STEP);
    }
    Ok(Some(shared.name.clone()))
}

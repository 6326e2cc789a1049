//! The programs that a BBS caller may run besides the one that the sysop offers.

use super::shell;
use crate::pc::{Catalog, Program};

/// All programs if `command` asks for the DOS prompt. Otherwise the kiosk's, and a shell that runs only batch files.
pub fn catalog_for_callers(catalog: &Catalog, command: &[String]) -> Catalog {
    if shell::is_prompt_asked_for(command) {
        return catalog.clone();
    }
    let is_offered =
        |program: &Program| command.first().is_some_and(|name| name.to_lowercase() == program.name);
    let allowed = catalog.0.iter().filter(|program| program.in_kiosk || is_offered(program));
    let shell = shell::without_prompt();
    Catalog(allowed.filter(|program| program.name != shell.name).cloned().chain([shell.clone()]).collect())
}

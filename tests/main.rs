//! The integration tests. They are one executable, because each further one costs a build and a link.

#[cfg(unix)]
#[path = "common/captures.rs"]
mod captures;
mod common;
#[path = "common/diskettes.rs"]
mod diskettes;
#[cfg(unix)]
#[path = "common/waiting.rs"]
mod waiting;

mod addchar;
mod cpu;
mod decwar;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod doors;
mod dos;
mod giveplan;
mod hof;
mod links;
mod machine;
#[path = "common/mutator.rs"]
mod mutator;
mod shell;
mod slither;

use b800::Random;

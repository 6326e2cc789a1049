//! What `door` and `serve` share: a program that is offered to callers, and a machine for each of them.

pub mod drop_file;
pub mod link;
pub mod nodes;
pub mod peer;
mod running;
mod screen;
pub mod trial;
mod utf8;

use crate::Error;
use crate::os::folder::never_wait_for_locks;
use crate::os::native::{self, Native};
use crate::os::network::call_log::LoggedCall;
use crate::os::network::limits::{Limits, Timeout, parse_limit};
use crate::os::paths::data_folder;
use crate::pc::{Catalog, Outcome};
use crate::programs::callers::catalog_for_callers;
use crate::session::Session;
use crate::session::{Launch, Lookup, Options, Persistence};
use crate::vfs::{DRIVE_C, Drives, join, split_drive};
use clap::Args;
use drop_file::{CallerInfo, Setup};
use nodes::{Node, Nodes};
use peer::Peer;
use running::Call;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// How long a door may go on after the hang-up.
pub const GRACE: Duration = Duration::from_secs(5);
const USUAL_IDLE_LIMIT: Duration = Duration::from_secs(600);
/// The highest that FOSSIL can name. Some doors refuse any other.
const USUAL_BAUD: u32 = 38_400;
/// In the arguments and in `--cd`.
const NODE_MARK: &str = "{node}";
const ROOT: &str = "C:\\";

#[derive(Args)]
#[command(next_help_heading = "Calls")]
pub struct CallOptions {
    /// The program is a door: it talks through COM1, and gets drop files in C:\NODEn
    #[arg(long)]
    pub door: bool,
    /// The caller's terminal speaks UTF-8, not CP437
    #[arg(long, visible_alias = "utf-8")]
    pub utf8: bool,
    /// Hang up after this long, such as 90s or 30m
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub time_limit: Option<Duration>,
    /// Hang up on a caller who sends nothing for this long; 0 never does [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub idle_limit: Option<Duration>,
    /// Add a line to this file for each call, and for what goes wrong in it
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

/// How a program reaches its caller.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Door,
    Screen,
    /// As a door if it touches COM1.
    AsItChooses,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    /// By the door, with DTR.
    Dropped,
    HungUp,
    Timeout(Timeout),
    Signal,
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Finished => "the program ended",
            Self::Dropped => "the door hung up",
            Self::HungUp => "the caller hung up",
            Self::Timeout(timeout) => timeout.reason(),
            Self::Signal => "b800 was told to stop",
        })
    }
}

pub struct Offer {
    pub options: Options,
    pub command: Vec<String>,
    pub catalog: Catalog,
    pub manner: Manner,
    pub is_utf8: bool,
    pub nodes: Nodes,
    /// The program that answers, if all callers are to be on one machine.
    pub shared_program: Option<String>,
    limits: Limits,
}

impl Offer {
    /// `unless_told` is the manner of a DOS program that is not said to be a door.
    pub fn new(
        how: &CallOptions,
        unless_told: Manner,
        options: Options,
        command: Vec<String>,
        catalog: &Catalog,
    ) -> Result<Self, Error> {
        let mut launch = Launch::new(options, command);
        // A node's folder may not exist yet, so the program is looked for from the root.
        let node_folder = launch.options.cd.take_if(|folder| folder.contains(NODE_MARK));
        if node_folder.is_some() {
            launch.options.cd = Some(ROOT.into());
        }
        launch.resolve(&Native, catalog, &Lookup { default_drive: data_folder(), can_ask: false })?;
        if node_folder.is_some() {
            launch.options.cd = node_folder;
            let program = &mut launch.command[0];
            if catalog.find(program).is_err() && split_drive(program).0.is_none() {
                *program = join(ROOT, program.trim_start_matches(['\\', '/']));
            }
        }
        launch.options.default_to_data_folder()?;
        launch.options.persistence = Persistence::FoldersAndZips;
        // This creates a missing C:, and finds any fault of the drives before there is a caller.
        launch.mounts(&Native)?;
        let Launch { options, command, .. } = launch;
        let manner = match catalog.find(&command[0]) {
            _ if how.door => Manner::Door,
            Ok(_) => Manner::Screen,
            Err(_) => unless_told,
        };
        let shared_program = trial::shared_program(&options, &command, catalog)?;
        Ok(Self {
            // On a shared machine no caller has the keyboard.
            catalog: match shared_program {
                Some(_) => catalog.clone(),
                None => catalog_for_callers(catalog, &command),
            },
            shared_program,
            nodes: Nodes::of(&options)?,
            limits: Limits {
                time: how.time_limit.unwrap_or_default(),
                idle: how.idle_limit.unwrap_or(USUAL_IDLE_LIMIT),
            },
            is_utf8: how.utf8,
            manner,
            options,
            command,
        })
    }

    pub fn speed(&self) -> f64 {
        self.options.speed.unwrap_or(1.0)
    }

    /// With the board's time limit, if that is the shorter.
    pub fn limits_for(&self, visitor: &CallerInfo) -> Limits {
        // A board says 0 for less than a minute, and zero would mean no limit.
        let boards = visitor.time_left.map(|time| time.max(Duration::from_secs(1)));
        let ours = Some(self.limits.time).filter(|time| !time.is_zero());
        Limits { time: boards.into_iter().chain(ours).min().unwrap_or_default(), ..self.limits }
    }

    /// Runs the program for one caller. Returns why the call has ended, and the program's outcome.
    pub fn attend(
        &self,
        caller: &mut Peer,
        visitor: &CallerInfo,
        node: &Node,
        log: &LoggedCall,
    ) -> Result<(Ending, Outcome), Error> {
        never_wait_for_locks();
        let mut session = self.start(visitor, node.number, log)?;
        let timer = self.limits_for(visitor).start(self.speed());
        let ending = Call::new(self, &mut session, caller, timer).run(node, log);
        let outcome = session.machine.outcome().cloned().unwrap_or(Ok(0));
        let finished = session.finish();
        ending.and_then(|ending| finished.map(|()| (ending, outcome)))
    }

    fn start(&self, visitor: &CallerInfo, node: u32, log: &LoggedCall) -> Result<Session, Error> {
        let with_node = |text: &String| text.replace(NODE_MARK, &node.to_string());
        let mut options = self.options.clone().live();
        options.cd = options.cd.as_ref().map(with_node);
        options.baud = options.baud.or(Some(USUAL_BAUD));
        options.env.insert(0, ("NODE".into(), node.to_string()));
        let config = options.config();
        let launch = Launch::new(options, self.command.iter().map(with_node).collect());
        if self.manner != Manner::Screen {
            let setup = Setup {
                node,
                folder: format!("{ROOT}NODE{node}"),
                baud: config.baud,
                time_left: Some(self.limits_for(visitor).time).filter(|time| !time.is_zero()),
                now: config.date,
            };
            match write_drop_files(&launch, visitor, &setup) {
                // A program that is no door can do without.
                Err(error) if self.manner == Manner::AsItChooses => log.write(error),
                written => written?,
            }
        }
        native::start(&launch, &self.catalog)
    }
}

fn write_drop_files(launch: &Launch, visitor: &CallerInfo, setup: &Setup) -> Result<(), Error> {
    let mut mounts = launch.mounts(&Native)?;
    let is_folder = launch.options.drive.as_ref().is_some_and(|drive| drive.is_dir());
    let mut drive = mounts.storages.remove(&DRIVE_C).map(Drives::new).unwrap_or_default();
    drive.now = setup.now.into();
    if drive.kind(&setup.folder)?.is_none() {
        drive.make_folder(&setup.folder)?;
    }
    for (name, bytes) in drop_file::write_all(visitor, setup) {
        let file = join(&setup.folder, &name);
        // They need not outlast a power cut, so the caller is spared the wait for the disk.
        match drive.host_path(&file).filter(|_| is_folder) {
            Some(path) => std::fs::write(&path, bytes).map_err(|cause| Error::file(&path, &cause))?,
            None => drive.write(&file, &bytes)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::tests::{catalog, check_front_end};
    use crate::os::network::call_log::CallLog;

    #[test]
    fn a_game_is_played_saved_rewound_and_recorded_on_a_callers_machine() {
        check_front_end(|zip, options| {
            let how = CallOptions { door: false, utf8: false, time_limit: None, idle_limit: None, log: None };
            let offer =
                Offer::new(&how, Manner::Screen, options, vec![zip.display().to_string()], &catalog());
            offer.unwrap().start(&CallerInfo::guest(1), 1, &CallLog::default().begin(String::new())).unwrap()
        });
    }
}

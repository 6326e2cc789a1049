//! What `door` and `serve` share: the program to serve, and starting a machine for each caller.

mod allowance;
pub mod drop_file;
pub mod dry_run;
mod failures;
pub mod link;
mod main_loop;
pub mod node_folder;
pub mod nodes;
pub mod peer;
mod screen;
pub mod snapshot;
mod utf8;

use crate::Error;
use crate::os::folder::never_wait_for_locks;
use crate::os::native::{self, Native};
use crate::os::network::call_log::LoggedCall;
use crate::os::network::limits::{Limits, Timeout, parse_limit};
use crate::os::paths::data_folder;
use crate::pc::{Catalog, Outcome};
use crate::programs::callers::catalog_for_callers;
use crate::session::{Launch, Lookup, Options, Persistence, Session};
use crate::vfs::{RestoreScope, join, split_drive};
use allowance::Allowance;
use clap::Args;
use drop_file::{CallerInfo, NodeInfo};
use main_loop::Call;
use node_folder::NodeFolder;
use nodes::{Node, Nodes};
use peer::Peer;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

/// How long a door may keep running after the hang-up.
pub const GRACE_PERIOD: Duration = Duration::from_secs(5);
const DEFAULT_IDLE_LIMIT: Duration = Duration::from_secs(600);
/// The highest rate that a FOSSIL driver can report. Some doors refuse higher ones.
const DEFAULT_BAUD: u32 = 38_400;
/// Replaced by the node's number, in the arguments and in `--cd`.
pub const NODE_PLACEHOLDER: &str = "{node}";
const ROOT: &str = "C:\\";

#[derive(Args, Default)]
#[command(next_help_heading = "Calls")]
pub struct CallOptions {
    /// The program is a door: it talks through COM1, and gets drop files in C:\NODEn
    #[arg(long)]
    pub door: bool,
    /// The caller's terminal uses UTF-8, not CP437
    #[arg(long, visible_alias = "utf-8")]
    pub utf8: bool,
    /// Hang up after this long, such as 90s or 30m
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub time_limit: Option<Duration>,
    /// Hang up on a caller who sends nothing for this long; 0 never does [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    pub idle_limit: Option<Duration>,
    /// Add a line to this file for each call, and for each problem during it
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// The board's name in the drop files [default: the one in the board's drop file]
    #[arg(long, value_name = "NAME")]
    pub bbs_name: Option<String>,
    /// The sysop's name in the drop files [default: the one in the board's drop file]
    #[arg(long, value_name = "NAME")]
    pub sysop: Option<String>,
}

impl CallOptions {
    /// The caller, with the board's names from these options.
    pub fn on_this_board(&self, user: CallerInfo) -> CallerInfo {
        user.on_board(self.bbs_name.as_deref(), self.sysop.as_deref())
    }

    pub fn limits(&self, default_idle: Duration) -> Limits {
        Limits { time: self.time_limit.unwrap_or_default(), idle: self.idle_limit.unwrap_or(default_idle) }
    }
}

/// How a program talks to its caller.
#[derive(Clone, Copy, PartialEq)]
pub enum IoMode {
    Door,
    Screen,
    /// `Door` if the program uses COM1, and otherwise `Screen`.
    Auto,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EndReason {
    Finished,
    /// The door dropped DTR.
    DoorHungUp,
    CallerHungUp,
    /// The BBS has given the node to its next caller.
    NodeReused,
    Timeout(Timeout),
    Signal,
}

impl fmt::Display for EndReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Finished => "the program ended",
            Self::DoorHungUp => "the door hung up",
            Self::CallerHungUp => "the caller hung up",
            Self::NodeReused => "the board gave the node to another caller",
            Self::Timeout(timeout) => timeout.reason(),
            Self::Signal => "b800 was told to stop",
        })
    }
}

/// How a call has ended.
pub struct Ending {
    pub reason: EndReason,
    pub outcome: Outcome,
    /// What went wrong, if the program ended by itself but not well.
    failure: Option<String>,
}

impl From<EndReason> for Ending {
    fn from(reason: EndReason) -> Self {
        Self { reason, outcome: Ok(0), failure: None }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.failure, &self.outcome) {
            (Some(failure), _) => failure.fmt(formatter),
            (None, Err(error)) => error.fmt(formatter),
            (None, Ok(_)) => self.reason.fmt(formatter),
        }
    }
}

/// A program and its settings, ready for callers.
pub struct Service {
    pub options: Options,
    pub command: Vec<String>,
    pub catalog: Catalog,
    pub io_mode: IoMode,
    pub is_utf8: bool,
    pub nodes: Nodes,
    /// The name of the multi-user program, if all callers share one machine.
    pub shared_program: Option<String>,
    /// The drop file that the BBS has written, or its folder.
    pub boards_drop_file: Option<PathBuf>,
    limits: Limits,
    /// See [`Allowance`].
    ledger: PathBuf,
}

impl Service {
    /// `default_mode` applies to a DOS program when `--door` is not given.
    pub fn new(
        args: &CallOptions,
        default_mode: IoMode,
        mut launch: Launch,
        catalog: &Catalog,
    ) -> Result<Self, Error> {
        // A node's folder may not exist yet, so the program is looked for from the root.
        let node_folder = launch.options.cd.take_if(|folder| folder.contains(NODE_PLACEHOLDER));
        if node_folder.is_some() {
            launch.options.cd = Some(ROOT.into());
        }
        launch.options.persistence = Persistence::FoldersAndZips;
        launch.resolve(&Native, catalog, &Lookup { default_drive: data_folder(), can_ask: false })?;
        if node_folder.is_some() {
            launch.options.cd = node_folder;
            let program = &mut launch.command[0];
            if catalog.find(program).is_err() && split_drive(program).0.is_none() {
                *program = join(ROOT, program.trim_start_matches(['\\', '/']));
            }
        }
        launch.options.default_to_data_folder()?;
        // This creates a missing C:, and finds any fault of the drives before there is a caller.
        launch.mounts(&Native)?;
        let shared_program = dry_run::shared_program(&launch, catalog)?;
        let Launch { options, command, .. } = launch;
        let io_mode = match catalog.find(&command[0]) {
            _ if args.door => IoMode::Door,
            Ok(_) => IoMode::Screen,
            Err(_) => default_mode,
        };
        Ok(Self {
            // On a shared machine no caller has the keyboard, so the catalog needs no restrictions.
            catalog: match shared_program {
                Some(_) => catalog.clone(),
                None => catalog_for_callers(catalog, &command),
            },
            shared_program,
            boards_drop_file: None,
            nodes: Nodes::of(&options)?,
            ledger: allowance::ledger_of(&options),
            limits: args.limits(DEFAULT_IDLE_LIMIT),
            is_utf8: args.utf8,
            io_mode,
            options,
            command,
        })
    }

    /// Whether a caller may get another node than the BBS has given: b800 fills in the number, or it does not matter.
    pub fn works_on_any_node(&self, claimed: u32) -> bool {
        let has_placeholder = |text: &String| text.contains(NODE_PLACEHOLDER);
        // DORINFO1.DEF is in every node's folder.
        let names_node = |argument: &String| {
            let argument = argument.to_uppercase().replace("DORINFO1.DEF", "");
            argument.split(|glyph: char| !glyph.is_ascii_digit()).any(|number| number.parse() == Ok(claimed))
        };
        self.io_mode == IoMode::Screen
            || self.shared_program.is_some()
            || self.command.iter().any(has_placeholder)
            || (self.options.cd.iter().any(has_placeholder) && !self.command[1..].iter().any(names_node))
    }

    pub fn speed(&self) -> f64 {
        self.options.speed.unwrap_or(1.0)
    }

    /// The limits for this caller. The BBS's time limit applies if it is shorter than ours.
    pub fn limits_for(&self, user: &CallerInfo) -> Limits {
        // A BBS writes 0 for less than a minute, but a zero duration would mean no limit.
        let from_bbs = user.time_left.map(|time| time.max(Duration::from_secs(1)));
        let ours = Some(self.limits.time).filter(|time| !time.is_zero());
        Limits { time: from_bbs.into_iter().chain(ours).min().unwrap_or_default(), ..self.limits }
    }

    /// Runs the program for one caller.
    pub fn serve_caller(
        &self,
        caller: &mut Peer,
        user: &CallerInfo,
        node: &Node,
        log: &LoggedCall,
    ) -> Result<Ending, Error> {
        never_wait_for_locks();
        let (mut session, _drop_files) = self.start(user, node.number, log)?;
        let timer = self.limits_for(user).start(self.speed());
        let ending = Call::new(self, &mut session, caller, timer).run(node, log);
        let finished = session.finish();
        ending.and_then(|ending| finished.map(|()| ending))
    }

    fn start(
        &self,
        user: &CallerInfo,
        node: u32,
        log: &LoggedCall,
    ) -> Result<(Session, Option<NodeFolder>), Error> {
        let with_node = |text: &String| text.replace(NODE_PLACEHOLDER, &node.to_string());
        let mut options = self.options.clone().live();
        options.cd = options.cd.as_ref().map(with_node);
        options.baud = options.baud.or(Some(DEFAULT_BAUD));
        options.env.insert(0, ("NODE".into(), node.to_string()));
        let config = options.config();
        let mut launch = Launch::new(options, self.command.iter().map(with_node).collect());
        launch.restore_scope = RestoreScope::Missing;
        let mut node_folder = None;
        if self.io_mode != IoMode::Screen {
            let node_info = NodeInfo {
                node,
                folder: node_folder::folder_of(node),
                baud: config.baud,
                time_left: Some(self.limits_for(user).time).filter(|time| !time.is_zero()),
                now: config.date,
            };
            let folder =
                node_folder.insert(NodeFolder::open(&launch, &node_info, self.boards_drop_file.as_deref())?);
            let _lock = self.nodes.lock_drop_files();
            for error in folder.clear_idle_nodes(&self.nodes) {
                log.write(error);
            }
            match folder.write(user, &node_info) {
                // A program that may not be a door can run without them, but never with an earlier caller's.
                Err(error) if self.io_mode == IoMode::Auto && !folder.has_files() => log.write(error),
                written => written?,
            }
        }
        launch.private_files = Some(Rc::new(move |file| node_folder::is_other_callers(node, file)));
        let session = native::start(&launch, &self.catalog)?;
        if let Some((package, earlier)) = session.take_offer() {
            log.write(package.offer_notice(&earlier));
        }
        let ledger = self.ledger.display();
        let allowance = Allowance::open(&self.ledger).and_then(|allowance| {
            if allowance.recount(|| launch.mounts(&Native).ok())? {
                log.write(format!("the disk is full for callers; delete files, or {ledger} to count afresh"));
            }
            Ok(allowance)
        });
        match allowance {
            Ok(allowance) => session.machine.drives().share_quota(&(Rc::new(allowance) as _)),
            Err(cause) => log.write(Error::file(ledger, &cause)),
        }
        Ok((session, node_folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::tests::{catalog, check_front_end};
    use crate::os::network::call_log::CallLog;

    #[test]
    fn a_game_is_played_saved_rewound_and_recorded_on_a_callers_machine() {
        check_front_end(|launch| {
            let service = Service::new(&CallOptions::default(), IoMode::Screen, launch, &catalog()).unwrap();
            service.start(&CallerInfo::guest(1), 1, &CallLog::default().begin(String::new())).unwrap().0
        });
    }
}

//! What the processes that share a drive tell each other: which nodes are taken, and where a program for
//! several callers is hosted. Each is a file that its holder keeps locked, so no crash leaves one stale.

use super::GRACE;
use crate::Error;
use crate::os::paths::zip_layers_folder;
use crate::session::Options;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The `.b800-` keeps it off drive C:.
const FOLDER: &str = ".b800-lines";
/// NODE and four digits fill a DOS name.
pub const LAST_NODE: u32 = 9_999;
/// How long it may take a call to notice that it is over.
const TIME_TO_NOTICE: Duration = Duration::from_millis(600);
/// Whoever looks for a host holds its lock for a moment.
const TIME_TO_LOOK: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(10);

pub struct Nodes {
    folder: PathBuf,
    /// For a drive that cannot be written.
    own_folder: Option<TempDir>,
}

pub struct Node {
    pub number: u32,
    file: File,
}

impl Node {
    /// Has the next caller on this node wait for it.
    pub fn announce_end(&self) {
        self.file.set_len(1).ok();
    }
}

/// Says where a program is hosted, until it is dropped.
pub struct Announcement {
    path: PathBuf,
    _file: File,
}

impl Announcement {
    /// It is not once the drive has been deleted.
    pub fn can_be_found(&self) -> bool {
        self.path.exists()
    }
}

fn is_locked_now(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

impl Nodes {
    pub fn of(options: &Options) -> Result<Self, Error> {
        let home = options.drive.clone().filter(|drive| drive.is_dir()).or_else(zip_layers_folder);
        let is_writable = |folder: &PathBuf| {
            fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        if let Some(folder) = home.map(|home| home.join(FOLDER)).filter(is_writable) {
            return Ok(Self { folder, own_folder: None });
        }
        let own = TempDir::new().map_err(|cause| Error::file("a temporary folder", &cause))?;
        Ok(Self { folder: own.path().into(), own_folder: Some(own) })
    }

    fn open(&self, name: &str) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::options().write(true).create(true).truncate(false).open(self.folder.join(name))
    }

    /// The node that is `wanted`, or else the first that is free.
    pub fn take(&self, wanted: Option<u32>) -> Result<Node, Error> {
        let candidates = wanted.map(|number| (number, true)).into_iter();
        for (number, may_wait) in candidates.chain((1..=LAST_NODE).map(|number| (number, false))) {
            let node = self.try_node(number, may_wait);
            if let Some(node) = node.map_err(|cause| Error::file(self.folder.display(), &cause))? {
                return Ok(node);
            }
        }
        Err(Error::new("all nodes are busy"))
    }

    /// A board gives a node to its next caller while the door of the last is still saving.
    fn try_node(&self, number: u32, may_wait: bool) -> io::Result<Option<Node>> {
        let (file, started) = (self.open(&format!("node-{number}"))?, Instant::now());
        while !is_locked_now(&file)? {
            let is_ending = file.metadata()?.len() > 0;
            let patience = TIME_TO_NOTICE + if is_ending { GRACE } else { Duration::ZERO };
            if !may_wait || started.elapsed() > patience {
                return Ok(None);
            }
            std::thread::sleep(RETRY);
        }
        file.set_len(0)?;
        Ok(Some(Node { number, file }))
    }

    /// Fails if another process hosts the program already.
    pub fn announce_host(&self, program: &str, mut address: SocketAddr) -> io::Result<Announcement> {
        let name = format!("host-{program}");
        let (mut file, started) = (self.open(&name)?, Instant::now());
        while !is_locked_now(&file)? {
            if started.elapsed() > TIME_TO_LOOK {
                return Err(ErrorKind::AddrInUse.into());
            }
            std::thread::sleep(RETRY);
        }
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        file.set_len(0)?;
        file.write_all(format!("{address}\n").as_bytes())?;
        Ok(Announcement { path: self.folder.join(name), _file: file })
    }

    pub fn find_host(&self, program: &str) -> Option<SocketAddr> {
        let mut file = File::open(self.folder.join(format!("host-{program}"))).ok()?;
        let Err(TryLockError::WouldBlock) = file.try_lock_shared() else { return None };
        let mut text = String::new();
        file.read_to_string(&mut text).ok()?;
        text.strip_suffix('\n')?.parse().ok()
    }

    /// Whether other processes can see what is said here.
    pub fn are_shared(&self) -> bool {
        self.own_folder.is_none()
    }
}

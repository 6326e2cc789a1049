//! Lock files that tell the processes on one drive which nodes are in use, and where a multi-user program is hosted.
//! The holder keeps its file locked, so a crash leaves nothing stale.

use super::GRACE_PERIOD;
use crate::Error;
use crate::os::paths::zip_layers_folder;
use crate::session::Options;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The `.b800-` prefix hides the folder from programs on drive C:.
const FOLDER: &str = ".b800-lines";
/// `NODE` and four digits make the longest DOS file name.
pub const LAST_NODE: u32 = 9_999;
/// How long it may take a call to notice that it is over.
const HANG_UP_DELAY: Duration = Duration::from_millis(600);
/// A process that looks for a host holds the host's lock for up to this long.
const HOST_LOCK_TIMEOUT: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(10);

pub struct Nodes {
    folder: PathBuf,
    /// A temporary folder, used if the drive cannot be written.
    temporary: Option<TempDir>,
}

pub struct Node {
    pub number: u32,
    file: File,
}

impl Node {
    /// Marks the call as ending, so that the next caller on this node waits for it.
    pub fn announce_end(&self) {
        self.file.set_len(1).ok();
    }
}

/// Publishes the address of a host until it is dropped.
pub struct Announcement {
    path: PathBuf,
    _file: File,
}

impl Announcement {
    /// False once the drive has been deleted.
    pub fn can_be_found(&self) -> bool {
        self.path.exists()
    }
}

/// Tries to lock the file until `timeout` has passed. Returns whether it got the lock.
fn lock_within(file: &File, timeout: impl Fn() -> Duration) -> io::Result<bool> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(cause)) => return Err(cause),
            Err(TryLockError::WouldBlock) if started.elapsed() >= timeout() => return Ok(false),
            Err(TryLockError::WouldBlock) => std::thread::sleep(RETRY),
        }
    }
}

impl Nodes {
    pub fn of(options: &Options) -> Result<Self, Error> {
        let home = options.drive.clone().filter(|drive| drive.is_dir()).or_else(zip_layers_folder);
        let is_writable = |folder: &PathBuf| {
            fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok()
        };
        if let Some(folder) = home.map(|home| home.join(FOLDER)).filter(is_writable) {
            return Ok(Self { folder, temporary: None });
        }
        let own = TempDir::new().map_err(|cause| Error::file("a temporary folder", &cause))?;
        Ok(Self { folder: own.path().into(), temporary: Some(own) })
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

    /// A BBS may give a node to its next caller while the last caller's door is still saving.
    fn try_node(&self, number: u32, may_wait: bool) -> io::Result<Option<Node>> {
        let file = self.open(&format!("node-{number}"))?;
        let timeout = || match file.metadata() {
            _ if !may_wait => Duration::ZERO,
            // See `Node::announce_end`.
            Ok(metadata) if metadata.len() > 0 => HANG_UP_DELAY + GRACE_PERIOD,
            _ => HANG_UP_DELAY,
        };
        if !lock_within(&file, timeout)? {
            return Ok(None);
        }
        file.set_len(0)?;
        Ok(Some(Node { number, file }))
    }

    /// Fails if another process hosts the program already.
    pub fn announce_host(&self, program: &str, mut address: SocketAddr) -> io::Result<Announcement> {
        let name = format!("host-{program}");
        let mut file = self.open(&name)?;
        if !lock_within(&file, || HOST_LOCK_TIMEOUT)? {
            return Err(ErrorKind::AddrInUse.into());
        }
        match address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        file.set_len(0)?;
        file.write_all(format!("{address}\n").as_bytes())?;
        Ok(Announcement { path: self.folder.join(name), _file: file })
    }

    pub fn find_host(&self, program: &str) -> Option<SocketAddr> {
        let file = File::open(self.folder.join(format!("host-{program}"))).ok()?;
        let Err(TryLockError::WouldBlock) = file.try_lock_shared() else { return None };
        io::read_to_string(file).ok()?.strip_suffix('\n')?.parse().ok()
    }

    /// Whether other processes can see these lock files.
    pub fn are_shared(&self) -> bool {
        self.temporary.is_none()
    }
}

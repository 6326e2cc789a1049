//! Files that tell the processes on one drive which nodes are in use, and where a multi-user program is hosted.
//!
//! The holder of a node keeps `node-N` locked, so a crash leaves nothing stale. Beside it, `node-N.caller` says who
//! that is. Another process asks the holder for something by creating a file, which the holder looks for now and then.

use super::GRACE_PERIOD;
use super::peer::LONGEST_WAIT;
use crate::Error;
use crate::os::paths::zip_layers_folder;
use crate::session::Options;
use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The `.b800-` prefix hides the folder from programs on drive C:.
const FOLDER: &str = ".b800-lines";
/// `NODE` and four digits make the longest DOS file name.
pub const LAST_NODE: u32 = 9_999;
/// How long it may take a call to notice that it is over.
const HANG_UP_DELAY: Duration = Duration::from_millis(600);
/// How long a call that is ending, or has been asked to, may still hold its node.
const RELEASE_TIME: Duration = GRACE_PERIOD.saturating_add(Duration::from_secs(3));
/// A process that looks for a host holds the host's lock for up to this long.
const HOST_LOCK_TIMEOUT: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(10);

// The extensions of the files beside a node's lock file.
const CALLER: &str = "caller";
const END_REQUEST: &str = "end";
const SCREEN_REQUEST: &str = "watch";
const SCREEN: &str = "screen";

pub struct Nodes {
    folder: PathBuf,
    /// A temporary folder, used if the drive cannot be written.
    temporary: Option<TempDir>,
}

/// The node that a BBS has given its caller.
pub struct Claim {
    pub number: u32,
    /// Identifies the BBS's own node. A BBS has one caller there, so an earlier call of the same origin is over.
    pub origin: Option<String>,
    /// Whether the program would find this caller's drop file on any other node too.
    pub may_move: bool,
}

pub struct Node {
    pub number: u32,
    file: File,
    path: PathBuf,
    origin: String,
    last_checked: Cell<Instant>,
}

/// What other processes want from the holder of a node.
#[derive(Default)]
pub struct Requests {
    pub end: bool,
    pub screen: bool,
}

impl Node {
    /// Marks the call as ending, so that the next caller on this node waits for it.
    pub fn announce_end(&self) {
        self.file.set_len(1).ok();
    }

    pub fn announce_caller(&self, name: &str) {
        fs::write(self.path.with_extension(CALLER), format!("{name}\0{}", self.origin)).ok();
    }

    /// Looks at the disk a few times a second at most.
    pub fn requests(&self) -> Requests {
        if self.last_checked.get().elapsed() < LONGEST_WAIT / 2 {
            return Requests::default();
        }
        self.last_checked.set(Instant::now());
        let [end, screen] =
            [END_REQUEST, SCREEN_REQUEST].map(|request| self.path.with_extension(request).exists());
        Requests { end, screen }
    }

    /// The request's file is removed last, which tells the watcher that the answer is complete.
    pub fn answer_screen_request(&self, screen: &str) {
        fs::write(self.path.with_extension(SCREEN), screen).ok();
        fs::remove_file(self.path.with_extension(SCREEN_REQUEST)).ok();
    }
}

/// The name and the origin of the last call on the node.
fn caller_at(node: &Path) -> Option<(String, String)> {
    let text = fs::read_to_string(node.with_extension(CALLER)).ok()?;
    text.rsplit_once('\0').map(|(name, origin)| (name.into(), origin.into()))
}

fn is_locked(file: &File) -> bool {
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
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

    fn open(&self, path: &Path) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::options().write(true).create(true).truncate(false).open(path)
    }

    fn node_path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("node-{number}"))
    }

    /// The node that is claimed, or with no claim the first that is free.
    pub fn take(&self, claim: Option<&Claim>) -> Result<Node, Error> {
        let failure = |cause: io::Error| Error::file(self.folder.display(), &cause);
        let origin = claim.and_then(|claim| claim.origin.as_deref());
        if let Some(&Claim { number, may_move, .. }) = claim {
            match self.take_claimed(number, origin).map_err(failure)? {
                Some(node) => return Ok(node),
                None if may_move => {}
                None => return Err(Error::new(format!("node {number} is in use by another call"))),
            }
        }
        for number in 1..=LAST_NODE {
            let file = self.open(&self.node_path(number)).map_err(failure)?;
            if lock_within(&file, || Duration::ZERO).map_err(failure)? {
                return self.occupy(number, file, origin).map_err(failure);
            }
        }
        Err(Error::new("all nodes are busy"))
    }

    /// A BBS may reuse a node while the last caller's door is still saving, or without having told it of the hang-up.
    fn take_claimed(&self, number: u32, origin: Option<&str>) -> io::Result<Option<Node>> {
        let path = self.node_path(number);
        let file = self.open(&path)?;
        let is_reused = self.caller(number).is_some()
            && caller_at(&path).is_some_and(|(_, earlier)| Some(earlier.as_str()) == origin);
        if is_reused {
            File::create(path.with_extension(END_REQUEST))?;
        }
        // See `Node::announce_end`.
        let is_ending = || is_reused || file.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if !lock_within(&file, || if is_ending() { RELEASE_TIME } else { HANG_UP_DELAY })? {
            return Ok(None);
        }
        self.occupy(number, file, origin).map(Some)
    }

    fn occupy(&self, number: u32, file: File, origin: Option<&str>) -> io::Result<Node> {
        let path = self.node_path(number);
        for stale in [CALLER, END_REQUEST, SCREEN] {
            fs::remove_file(path.with_extension(stale)).ok();
        }
        file.set_len(0)?;
        let origin = origin.unwrap_or_default().into();
        Ok(Node { number, file, path, origin, last_checked: Cell::new(Instant::now()) })
    }

    /// While the result lives, no other call writes drop files, so those of a node that was free can be deleted.
    pub fn lock_drop_files(&self) -> Option<File> {
        let file = self.open(&self.folder.join("drop-files")).ok()?;
        lock_within(&file, || RELEASE_TIME).ok()?.then_some(file)
    }

    /// The name of the caller, if the node is in use.
    pub fn caller(&self, number: u32) -> Option<String> {
        let path = self.node_path(number);
        let is_in_use = File::open(&path).is_ok_and(|file| is_locked(&file));
        is_in_use.then(|| caller_at(&path).unwrap_or_default().0)
    }

    /// The nodes that are in use, in order, with their callers' names.
    pub fn callers(&self) -> Vec<(u32, String)> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let numbers =
            entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("node-")?.parse().ok());
        let mut callers: Vec<_> = numbers.filter_map(|number| Some((number, self.caller(number)?))).collect();
        callers.sort_unstable();
        callers
    }

    /// Asks the holder of a node for its screen. Returns `None` if there is no answer in time.
    pub fn request_screen(&self, number: u32, timeout: Duration) -> io::Result<Option<String>> {
        let [request, answer] =
            [SCREEN_REQUEST, SCREEN].map(|name| self.node_path(number).with_extension(name));
        File::create(&request)?;
        let started = Instant::now();
        while request.exists() {
            if started.elapsed() >= timeout {
                fs::remove_file(&request).ok();
                return Ok(None);
            }
            std::thread::sleep(RETRY);
        }
        Ok(fs::read_to_string(answer).ok())
    }

    /// Fails if another process hosts the program already.
    pub fn announce_host(&self, program: &str, mut address: SocketAddr) -> io::Result<Announcement> {
        let path = self.folder.join(format!("host-{program}"));
        let mut file = self.open(&path)?;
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
        Ok(Announcement { path, _file: file })
    }

    pub fn find_host(&self, program: &str) -> Option<SocketAddr> {
        let file = File::open(self.folder.join(format!("host-{program}"))).ok().filter(is_locked)?;
        io::read_to_string(file).ok()?.strip_suffix('\n')?.parse().ok()
    }

    /// Whether other processes can see these lock files.
    pub fn are_shared(&self) -> bool {
        self.temporary.is_none()
    }
}

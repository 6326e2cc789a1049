//! A stream of bytes each way, with a thread to read and one to write.
//!
//! So a descriptor that a board has lent keeps its blocking mode, and nothing that the far end does can block
//! the owner. The threads unpark the one that has made the link whenever there is news.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

const PIECE_SIZE: usize = 4096;
/// So many pieces are read ahead.
const MOST_PIECES: usize = 8;
const STACK_SIZE: usize = 64 << 10;
/// How long a socket's far end gets to close its side.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Progress {
    has_read_all: AtomicBool,
    unsent: AtomicUsize,
    is_broken: AtomicBool,
}

pub struct Link {
    arrivals: Receiver<Vec<u8>>,
    has_ended: bool,
    departures: Sender<Vec<u8>>,
    progress: Arc<Progress>,
    /// If the link is a socket of our own.
    socket: Option<Arc<TcpStream>>,
}

fn write_all(
    mut bytes: &[u8],
    write: &mut impl FnMut(&[u8]) -> io::Result<usize>,
    unsent: &AtomicUsize,
) -> io::Result<()> {
    while !bytes.is_empty() {
        match write(&bytes[..bytes.len().min(PIECE_SIZE)]) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => {
                unsent.fetch_sub(count, Ordering::SeqCst);
                bytes = &bytes[count..];
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

impl Link {
    /// Both functions block.
    pub fn new(
        mut read: impl FnMut(&mut [u8]) -> io::Result<usize> + Send + 'static,
        mut write: impl FnMut(&[u8]) -> io::Result<usize> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, arrivals) = mpsc::sync_channel(MOST_PIECES);
        let progress = Arc::new(Progress::default());
        let (owner, shared) = (thread::current(), progress.clone());
        Builder::new().stack_size(STACK_SIZE).spawn(move || {
            let mut buffer = [0; PIECE_SIZE];
            loop {
                match read(&mut buffer) {
                    Ok(count @ 1..) if sender.send(buffer[..count].to_vec()).is_ok() => owner.unpark(),
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
            drop(sender);
            shared.has_read_all.store(true, Ordering::SeqCst);
            owner.unpark();
        })?;
        let (departures, pieces) = mpsc::channel::<Vec<u8>>();
        let (owner, shared) = (thread::current(), progress.clone());
        Builder::new().stack_size(STACK_SIZE).spawn(move || {
            for piece in pieces {
                let is_broken = write_all(&piece, &mut write, &shared.unsent).is_err();
                shared.is_broken.store(is_broken, Ordering::SeqCst);
                owner.unpark();
                if is_broken {
                    break;
                }
            }
        })?;
        Ok(Self { arrivals, has_ended: false, departures, progress, socket: None })
    }

    pub fn over(socket: TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true).ok();
        crate::os::network::keep_urgent_data_in_line(&socket);
        let socket = Arc::new(socket);
        let (reader, writer) = (socket.clone(), socket.clone());
        let link = Self::new(move |buffer| (&*reader).read(buffer), move |bytes| (&*writer).write(bytes));
        if link.is_err() {
            socket.shutdown(Shutdown::Both).ok();
        }
        let mut link = link?;
        link.socket = Some(socket);
        Ok(link)
    }

    /// The next piece of what has arrived.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        let piece = self.arrivals.try_recv();
        self.has_ended = piece == Err(TryRecvError::Disconnected);
        piece.ok()
    }

    /// Whether [`Self::receive`] has given all that there will ever be.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether the far end has stopped sending, though not all of it may have been taken.
    pub fn is_ending(&self) -> bool {
        self.progress.has_read_all.load(Ordering::SeqCst)
    }

    pub fn send(&self, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.progress.unsent.fetch_add(bytes.len(), Ordering::SeqCst);
            self.departures.send(bytes).ok();
        }
    }

    /// Tells the far end of a socket that nothing more will come.
    pub fn end_output(&self) {
        if let Some(socket) = &self.socket {
            socket.shutdown(Shutdown::Write).ok();
        }
    }

    pub fn unsent(&self) -> usize {
        if self.is_broken() { 0 } else { self.progress.unsent.load(Ordering::SeqCst) }
    }

    /// Whether a write has failed.
    pub fn is_broken(&self) -> bool {
        self.progress.is_broken.load(Ordering::SeqCst)
    }
}

/// Closing a socket with unread input would reset it, and lose the last words.
impl Drop for Link {
    fn drop(&mut self) {
        let Some(socket) = &self.socket else { return };
        self.end_output();
        let deadline = Instant::now() + LINGER;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.arrivals.recv_timeout(left).is_ok()
        {}
        socket.shutdown(Shutdown::Both).ok();
    }
}

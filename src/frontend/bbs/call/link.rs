//! A two-way byte stream, with one thread to read and one to write.
//!
//! With threads, a descriptor inherited from a BBS can keep its blocking mode, and the peer cannot block the link's
//! owner. They unpark the thread that created the link whenever they have made progress.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

const CHUNK_SIZE: usize = 4096;
/// At most this many pieces are read ahead.
const MAX_CHUNKS: usize = 8;
const STACK_SIZE: usize = 64 << 10;
/// How long to wait for the peer to close its side of a socket.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Progress {
    has_read_all: AtomicBool,
    unsent: AtomicUsize,
    is_broken: AtomicBool,
}

pub struct Link {
    incoming: Receiver<Vec<u8>>,
    has_ended: bool,
    outgoing: Sender<Vec<u8>>,
    progress: Arc<Progress>,
    /// Set if b800 opened or accepted the socket itself.
    socket: Option<Arc<TcpStream>>,
}

fn write_all(
    mut bytes: &[u8],
    write: &mut impl FnMut(&[u8]) -> io::Result<usize>,
    unsent: &AtomicUsize,
) -> io::Result<()> {
    while !bytes.is_empty() {
        match write(&bytes[..bytes.len().min(CHUNK_SIZE)]) {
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
        let (sender, incoming) = mpsc::sync_channel(MAX_CHUNKS);
        let progress = Arc::new(Progress::default());
        let (owner, shared) = (thread::current(), progress.clone());
        Builder::new().stack_size(STACK_SIZE).spawn(move || {
            let mut buffer = [0; CHUNK_SIZE];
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
        let (outgoing, chunks) = mpsc::channel::<Vec<u8>>();
        let (owner, shared) = (thread::current(), progress.clone());
        Builder::new().stack_size(STACK_SIZE).spawn(move || {
            for chunk in chunks {
                let is_broken = write_all(&chunk, &mut write, &shared.unsent).is_err();
                shared.is_broken.store(is_broken, Ordering::SeqCst);
                owner.unpark();
                if is_broken {
                    break;
                }
            }
        })?;
        Ok(Self { incoming, has_ended: false, outgoing, progress, socket: None })
    }

    pub fn over(socket: TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true).ok();
        crate::os::network::keep_urgent_data_in_line(&socket);
        let socket = Arc::new(socket);
        let (reader, writer) = (socket.clone(), socket.clone());
        let mut link = Self::new(move |buffer| (&*reader).read(buffer), move |bytes| (&*writer).write(bytes))
            .inspect_err(|_| drop(socket.shutdown(Shutdown::Both)))?;
        link.socket = Some(socket);
        Ok(link)
    }

    /// The next piece of what has arrived.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        let chunk = self.incoming.try_recv();
        self.has_ended = chunk == Err(TryRecvError::Disconnected);
        chunk.ok()
    }

    /// Whether the input has ended, and [`Self::receive`] has returned all of it.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether the peer has stopped sending. Some input may still be waiting.
    pub fn is_ending(&self) -> bool {
        self.progress.has_read_all.load(Ordering::SeqCst)
    }

    pub fn send(&self, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.progress.unsent.fetch_add(bytes.len(), Ordering::SeqCst);
            self.outgoing.send(bytes).ok();
        }
    }

    /// Closes the sending half of a socket.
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

/// Drains the input first. Closing a socket with unread input resets it, which can lose the last output.
impl Drop for Link {
    fn drop(&mut self) {
        let Some(socket) = &self.socket else { return };
        self.end_output();
        let deadline = Instant::now() + LINGER;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && self.incoming.recv_timeout(left).is_ok()
        {}
        socket.shutdown(Shutdown::Both).ok();
    }
}

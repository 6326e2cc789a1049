//! Files that are dropped on the window, by version 5 of the XDND protocol.

use crate::frontend::window::Fallible;
use std::cell::RefCell;
use std::ffi::{OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use x11_dl::xlib;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const VERSION: u32 = 5;
/// In units of four bytes.
const LONGEST_LIST: u32 = 1 << 16;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware, XdndPosition, XdndStatus, XdndDrop, XdndFinished, XdndSelection, XdndActionCopy,
        UriList: b"text/uri-list",
    }
}

type Converter = unsafe extern "C" fn(*mut xlib::Display, *mut xlib::XEvent, *mut xlib::xEvent) -> c_int;

/// A client message's type and data.
type Message = (u32, [u32; 5]);

thread_local! {
    /// Xlib's own converter of client messages, and those that have passed it.
    static MESSAGES: RefCell<(Option<Converter>, Vec<Message>)> = RefCell::default();
}

#[expect(unsafe_code, reason = "Xlib calls it")]
unsafe extern "C" fn note_message(
    display: *mut xlib::Display,
    event: *mut xlib::XEvent,
    wire: *mut xlib::xEvent,
) -> c_int {
    MESSAGES.with_borrow_mut(|(convert, messages)| {
        // SAFETY: the arguments go on unchanged, and a converter that succeeds has filled in a client message.
        let message = unsafe {
            if convert.is_none_or(|convert| convert(display, event, wire) == xlib::False) {
                return xlib::False;
            }
            (*event).client_message
        };
        messages.push((
            message.message_type as u32,
            std::array::from_fn(|index| message.data.get_long(index) as u32),
        ));
        xlib::True
    })
}

/// The local files of a `text/uri-list`.
fn local_files(list: &[u8]) -> Vec<PathBuf> {
    let path_of = |line: &[u8]| {
        let rest = line.trim_ascii().strip_prefix(b"file:")?;
        // A host's name may stand between two slashes and the path.
        let start = rest
            .strip_prefix(b"//")
            .map_or(Some(0), |host| Some(2 + host.iter().position(|&byte| byte == b'/')?))?;
        Some(OsStr::from_bytes(&Vec::from_iter(percent_encoding::percent_decode(&rest[start..]))).into())
    };
    list.split(|&byte| byte == b'\n').filter_map(path_of).collect()
}

pub struct DropTarget {
    atoms: Atoms,
    window: u32,
    /// A window of our own connection, to which the list of files is sent.
    receiver: u32,
    /// The window that has dropped something.
    source: Option<u32>,
}

impl DropTarget {
    #[expect(
        unsafe_code,
        reason = "the source's messages go to minifb's connection, which would discard them"
    )]
    pub fn open(
        connection: &RustConnection,
        window: u32,
        xlib: &xlib::Xlib,
        display: *mut xlib::Display,
    ) -> Fallible<Self> {
        let (atoms, receiver) = (Atoms::new(connection)?.reply()?, connection.generate_id()?);
        let (class, values) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
        connection.create_window(
            0,
            receiver,
            window,
            0,
            0,
            1,
            1,
            0,
            class,
            x11rb::COPY_FROM_PARENT,
            &values,
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            window,
            atoms.XdndAware,
            AtomEnum::ATOM,
            &[VERSION],
        )?;
        // SAFETY: the display is open, and only this thread uses it.
        let convert = unsafe { (xlib.XESetWireToEvent)(display, xlib::ClientMessage, Some(note_message)) };
        MESSAGES.set((convert, Vec::new()));
        Ok(Self { atoms, window, receiver, source: None })
    }

    pub fn has_messages() -> bool {
        MESSAGES.with_borrow(|(_, messages)| !messages.is_empty())
    }

    fn send(&self, connection: &RustConnection, source: u32, kind: u32, data: [u32; 4]) -> Fallible<()> {
        let [first, second, third, fourth] = data;
        let message = ClientMessageEvent::new(32, source, kind, [self.window, first, second, third, fourth]);
        connection.send_event(false, source, EventMask::NO_EVENT, message)?;
        Ok(connection.flush()?)
    }

    /// Accepts every drag, and asks for the files of a drop.
    pub fn answer(&mut self, connection: &RustConnection) -> Fallible<()> {
        let atoms = self.atoms;
        for (kind, [source, _, time, ..]) in
            MESSAGES.with_borrow_mut(|(_, messages)| std::mem::take(messages))
        {
            if kind == atoms.XdndPosition {
                self.send(connection, source, atoms.XdndStatus, [1, 0, 0, atoms.XdndActionCopy])?;
            } else if kind == atoms.XdndDrop {
                self.source = Some(source);
                connection.convert_selection(
                    self.receiver,
                    atoms.XdndSelection,
                    atoms.UriList,
                    atoms.XdndSelection,
                    time,
                )?;
                connection.flush()?;
            }
        }
        Ok(())
    }

    pub fn receive(
        &mut self,
        connection: &RustConnection,
        event: &SelectionNotifyEvent,
    ) -> Fallible<Vec<PathBuf>> {
        let Some(source) = self.source.take() else { return Ok(Vec::new()) };
        let mut files = Vec::new();
        if event.property != x11rb::NONE {
            let list = connection.get_property(
                true,
                self.receiver,
                event.property,
                AtomEnum::ANY,
                0,
                LONGEST_LIST,
            )?;
            files = local_files(&list.reply()?.value);
        }
        let action = if files.is_empty() { x11rb::NONE } else { self.atoms.XdndActionCopy };
        self.send(connection, source, self.atoms.XdndFinished, [(!files.is_empty()).into(), action, 0, 0])?;
        Ok(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_gives_its_local_files() {
        let found = |list: &str| {
            Vec::from_iter(local_files(list.as_bytes()).iter().map(|path| path.display().to_string()))
                .join("|")
        };
        assert_eq!(
            found("# one\r\nhttp://a/b.zip\r\nfile:///g/A%20%C3%A9.zip\r\nfile:///c\r\n"),
            "/g/A é.zip|/c"
        );
        assert_eq!(found("file://pc/g/a.zip"), "/g/a.zip");
        assert_eq!(found("file:/g/a.zip"), "/g/a.zip");
        assert_eq!(found("file://pc"), "");
    }
}

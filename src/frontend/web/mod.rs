//! The front end for the web page in `web/`. It is not part of the public API.
//!
//! The page supplies the clock, the files and the storage, so this module uses no operating system.

mod display;
pub(crate) mod host;
mod keys;
mod launch;
mod page_session;
mod request;
mod storage;
#[cfg(test)]
mod tests;

use crate::hardware::mouse::{MousePosition, Report};
use crate::machine::host_keys::KeyTranslator;
use crate::machine::key_names::{parse_key, pasted_bytes};
use crate::machine::pointer::input_for;
use crate::machine::state::State;
use crate::machine::{Input, Keystroke};
use crate::script::Script;
use crate::session::library::mirror::Mirror;
use crate::session::{Session, package};
use crate::vfs::{DRIVE_C, has_archive_name};
use crate::{Error, programs};
use display::Display;
use host::Browser;
use page_session::PageSession;
use request::{LinkParams, Reply, Request};
use serde_json::json;
use std::rc::Rc;

/// One machine at a time, and its picture.
#[derive(Default)]
pub struct Page {
    /// Collects the files for the next start.
    next_host: Browser,
    session: Option<PageSession>,
    display: Display,
    keys: KeyTranslator,
    mirror: Mirror,
}

impl Page {
    /// Both the request and the reply are a line of JSON, and then any bytes that go with it.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let replied = Request::parse(message).and_then(|(request, bytes)| self.dispatch(request, bytes));
        if self.mirror.take_needs_sync() && replied.is_err() {
            return Reply::with(json!({ "needs_sync": true })).into_message();
        }
        replied.unwrap_or_else(|error| Reply::with(json!({ "error": error.to_string() }))).into_message()
    }

    fn session(&mut self) -> Result<&mut PageSession, Error> {
        self.session.as_mut().ok_or_else(|| Error::new("nothing has been started"))
    }

    fn dispatch(&mut self, request: Request, bytes: &[u8]) -> Result<Reply, Error> {
        match request {
            Request::Give { name, exists } => {
                self.next_host.files.insert(name, exists.then(|| bytes.into()));
            }
            Request::ForgetFiles {} => self.next_host = Browser::default(),
            Request::Start(link) => return self.start(link),
            Request::Clock { date, tag } => self.mirror.set_clock(date.parse().unwrap_or_default(), tag),
            Request::Storage(request) => return storage::answer(&self.mirror, request, bytes),
            Request::EndPrintJob {} => {
                if let Some(running) = &self.session {
                    running.handle.session().end_print_job();
                }
            }
            Request::Run { millis, listens } => return Ok(self.session()?.run(millis, listens)),
            Request::Resize { width, height } => self.display.resize((width.into(), height.into())),
            Request::Draw {} => {
                let handle = self.session()?.handle.clone();
                return Ok(self.display.draw(&handle.machine()));
            }
            Request::Text {} => {
                return Ok(Reply::with(json!({ "text": self.session()?.handle.machine().text() })));
            }
            Request::Press { code, key, is_mac } => {
                self.keys.is_mac = is_mac;
                let inputs = self.keys.inputs(keys::pressed(&code, &key));
                self.session()?.input(inputs)?;
            }
            Request::Release { code } => {
                let inputs = self.keys.inputs(keys::released(&code));
                self.session()?.input(inputs)?;
            }
            Request::LetGo {} => {
                let inputs = self.keys.release_all().collect();
                self.session()?.input(inputs)?;
            }
            Request::Touch { name, is_down } => {
                let stroke = Keystroke::Key(parse_key(&name).map_err(Error::new)?);
                let input = if is_down { Input::Press(stroke) } else { Input::Release(stroke) };
                self.session()?.input(vec![input])?;
            }
            Request::Paste { text } => {
                // The keys that asked for the paste are still down, and would turn its letters into commands.
                let text = Input::Text(pasted_bytes(&text).map_err(Error::new)?);
                let inputs = self.keys.release_all().chain([text]).collect();
                self.session()?.input(inputs)?;
            }
            Request::Point { x, y, buttons } => {
                // The cast saturates, so a position outside the picture becomes the nearest edge.
                let along = |share: f64| (share * (f64::from(u16::MAX) + 1.0)) as u16;
                let place = MousePosition { x: along(x), y: along(y) };
                let report = Report { place, buttons: buttons & keys::ALL_BUTTONS };
                let input = input_for(&self.session()?.handle.machine(), report, true);
                self.session()?.input(Vec::from_iter(input))?;
            }
            Request::Swap {} => {
                let notice = self.session()?.handle.session().swap_diskette()?;
                return Ok(Reply::with(json!({ "notice": notice })));
            }
            Request::Save {} => drop(self.session()?.handle.session().save_in_library()?),
            Request::Load { name, id } => return self.load(&name, id.as_deref(), bytes),
        }
        Ok(Reply::empty())
    }

    /// If the running program has no state, the reply names the `other` program that has one.
    fn load(&mut self, name: &str, id: Option<&str>, bytes: &[u8]) -> Result<Reply, Error> {
        let session = &mut *self.session()?.for_loading()?;
        if !name.is_empty() {
            let loaded = State::decode(bytes).and_then(|state| session.load_state(state));
            loaded.map_err(|error| error.context(name))?;
            return Ok(Reply::with(json!({ "notice": session.machine.take_notices().first() })));
        }
        let state = match id {
            Some(id) => storage::find_state(&session.package()?, id)
                .map_err(|cause| Error::file("the state", &cause))?,
            None => match session.newest_state()?.ok_or_else(|| Error::new("There is no state yet."))? {
                (state, true) => state,
                (state, false) => return Ok(Reply::with(json!({ "other": state.title() }))),
            },
        };
        session.load_from_library(&state)?;
        Ok(Reply::with(json!({ "notice": session.machine.take_notices().first() })))
    }

    /// Starts a session on a host with the files that have been given. Returns `None` if one more is wanted.
    fn try_start(&self, host: &Rc<Browser>) -> Result<Option<(Session, Script)>, Error> {
        let catalog = programs::catalog(Vec::new());
        let started = launch::resolve(&host.link, host, &catalog)
            .and_then(|script| Ok((Session::start(host.clone(), &script.launch, &catalog, None)?, script)));
        if host.missing.borrow().is_some() { Ok(None) } else { started.map(Some) }
    }

    /// The current machine keeps running unless the new one starts.
    fn start(&mut self, link: LinkParams) -> Result<Reply, Error> {
        // A trial that keeps nothing comes first, so that a file that cannot run leaves nothing in the library.
        let mut host = Rc::new(Browser { link, ..self.next_host.clone() });
        let mut started = self.try_start(&host)?;
        if let Some((session, script)) = started.as_mut().filter(|_| !host.link.key.is_empty()) {
            launch::check_program(session, script)?;
            host = Rc::new(Browser {
                library: Some(storage::library_of(&self.mirror)),
                ..Browser::clone(&host)
            });
            drop(started);
            started = self.try_start(&host)?;
        }
        let Some((mut session, script)) = started else {
            return Ok(Reply::with(json!({ "wanted": host.missing.take() })));
        };
        let link = &host.link;
        let is_package = link.run == "." || has_archive_name(link.run.as_ref());
        let root = if script.launch.options.diskettes.is_empty() { "C:\\" } else { "A:\\" };
        let has_list = is_package
            && link.play.is_empty()
            && package::programs(&mut session.machine.drives(), root).len() > 1;
        if let Some(old) = &self.session {
            old.handle.session().end_print_job();
        }
        let id = session.machine.drives().package(DRIVE_C);
        if let Some(Ok(package)) = id.as_ref().zip(host.library.as_ref()).map(|(id, all)| all.package(id)) {
            session.keep_printouts(package.printouts(), Some("a file. Files has it."));
        }
        let earlier = session.take_offer().map(|(_, earlier)| earlier.manifest.name);
        self.display.set_crt(script.launch.options.crt);
        let script = Some(script).filter(|_| !link.play.is_empty());
        self.session = Some(PageSession::new(session, host, script));
        self.next_host = Browser::default();
        self.keys = KeyTranslator::default();
        Ok(Reply::with(json!({ "id": id, "earlier": earlier, "has_list": has_list })))
    }
}

//! The front end for the web page in `web/`. It is not part of the public API.
//!
//! The page supplies the clock, the files and the storage, so this module uses no operating system.

mod changes;
mod display;
pub(crate) mod host;
mod keys;
mod launch;
mod page_session;
mod request;
#[cfg(test)]
mod tests;

use crate::hardware::mouse::{MousePosition, Report};
use crate::machine::host_keys::KeyTranslator;
use crate::machine::key_names::{parse_key, pasted_bytes};
use crate::machine::pointer::input_for;
use crate::machine::state::{DRIVE, State};
use crate::machine::{Input, Keystroke};
use crate::session::{Session, package};
use crate::vfs::{Changes, has_zip_name};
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
}

impl Page {
    /// Both the request and the reply are a line of JSON, and then any bytes that go with it.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let replied = Request::parse(message).and_then(|(request, bytes)| self.dispatch(request, bytes));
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
            Request::Start(link) => return self.start(&link, bytes),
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
                self.session()?.input(vec![Input::Text(pasted_bytes(&text).map_err(Error::new)?)])?;
            }
            Request::Point { x, y, buttons } => {
                // The cast saturates, so a position outside the picture becomes the nearest edge.
                let along = |share: f64| (share * (f64::from(u16::MAX) + 1.0)) as u16;
                let place = MousePosition { x: along(x), y: along(y) };
                let report = Report { place, buttons: buttons & keys::ALL_BUTTONS };
                let input = input_for(&self.session()?.handle.machine(), report, true);
                self.session()?.input(Vec::from_iter(input))?;
            }
            Request::Save {} => return self.session()?.save().map(Reply::of_bytes),
            Request::Load { name } => {
                let session = self.session()?;
                let loaded = State::decode(bytes).and_then(|state| session.load(state));
                loaded.map_err(|error| error.context(name))?;
            }
            Request::TakeChanges {} => return self.session()?.take_changes().map(Reply::of_bytes),
            Request::Zip {} if bytes.is_empty() => {
                return changes::zip(&*self.session()?.changes()?).map(Reply::of_bytes);
            }
            Request::Zip {} => return changes::zip(&DRIVE.decode(bytes)?).map(Reply::of_bytes),
        }
        Ok(Reply::with(json!({})))
    }

    /// The current machine keeps running unless the new one starts.
    fn start(&mut self, link: &LinkParams, stored: &[u8]) -> Result<Reply, Error> {
        let changes = (!stored.is_empty()).then(|| DRIVE.decode::<Changes>(stored)).transpose();
        let warning = changes.as_ref().err().map(Error::to_string);
        let host =
            Rc::new(Browser { changes: changes.ok().flatten().map(Rc::new), ..self.next_host.clone() });
        let catalog = programs::catalog(Vec::new());
        let started = launch::resolve(link, &host, &catalog)
            .and_then(|script| Ok((Session::start(host.clone(), &script.launch, &catalog, None)?, script)));
        if let Some(wanted) = host.missing.take() {
            return Ok(Reply::with(json!({ "wanted": wanted })));
        }
        let (session, script) = started?;
        let is_package = link.run == "." || has_zip_name(link.run.as_ref());
        let has_list = is_package
            && link.play.is_empty()
            && package::programs(&mut session.machine.drives(), "C:\\").len() > 1;
        self.display.set_crt(script.launch.options.crt);
        let script = Some(script).filter(|_| !link.play.is_empty());
        self.session = Some(PageSession::new(session, host, script, stored.into()));
        self.next_host = Browser::default();
        self.keys = KeyTranslator::default();
        Ok(Reply::with(json!({ "warning": warning, "has_list": has_list })))
    }
}

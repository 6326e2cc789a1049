//! The front end for the web page in `web/`. It is not part of the public API.
//!
//! The page supplies the clock, the files and the storage, so this module uses no operating system.

mod display;
mod gamepads;
pub(crate) mod host;
mod input;
mod keys;
mod launch;
mod page_session;
mod request;
mod storage;
#[cfg(test)]
mod tests;

use crate::hardware::game_port::Pad;
use crate::machine::state::State;
use crate::script::Script;
use crate::session::library::mirror::Mirror;
use crate::session::player::{Abilities, Player};
use crate::session::{Session, package};
use crate::vfs::{DRIVE_C, has_archive_name};
use crate::{Error, programs};
use display::Display;
use host::Browser;
use page_session::PageSession;
use request::{LinkParams, Reply, Request};
use serde_json::json;
use std::rc::Rc;

const ABILITIES: Abilities = Abilities { has_window: true, has_folders: false, can_quit: false };

/// One machine at a time, and its picture.
#[derive(Default)]
pub struct Page {
    /// Collects the files for the next start.
    next_host: Browser,
    session: Option<PageSession>,
    display: Display,
    pad: Option<Pad>,
    is_fullscreen: bool,
    mirror: Mirror,
}

impl Page {
    /// Both the request and the reply are a line of JSON, and then any bytes that go with it.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let replied = Request::parse(message).and_then(|(request, bytes)| self.dispatch(request, bytes));
        if self.mirror.take_needs_sync() && replied.is_err() {
            return Reply::needs_sync().into_message();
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
            Request::KeepPlace {} => self.session()?.keep_place(),
            Request::Run { millis, listens, update_millis } => {
                return Ok(self.session()?.run(millis, listens, update_millis));
            }
            Request::Update {} => return self.session()?.update(),
            Request::Resize { width, height } => self.display.resize((width.into(), height.into())),
            Request::Draw {} => {
                let Some(PageSession { handle, player, .. }) = &self.session else {
                    return Ok(Reply::empty());
                };
                return Ok(self.display.draw(&handle.session(), player));
            }
            Request::Text {} => {
                let PageSession { handle, player, .. } = self.session()?;
                let text = handle.session().visible_machine().text();
                return Ok(Reply::with(json!({ "text": text, "selection": player.menu_selection() })));
            }
            Request::Press { code, key, is_mac } => self.session()?.press(&code, &key, is_mac)?,
            Request::Release { code } => self.session()?.release(&code)?,
            Request::LetGo {} => self.session()?.let_go()?,
            Request::Touch { name, is_down } => self.session()?.touch(&name, is_down)?,
            Request::Paste { text } => self.session()?.paste(&text)?,
            Request::Point { x, y, buttons } => self.session()?.point(x, y, buttons)?,
            Request::MouseBy { x, y } => {
                self.session()?.play(|player, session| player.move_mouse(session, [x as i16, y as i16]))?;
            }
            Request::FreeMouse {} => self.session()?.player.free_mouse(),
            Request::Pads { pads } => {
                let pad = gamepads::merged(&pads);
                self.pad = pad;
                self.session()?.play(|player, session| player.set_pad(session, pad))?;
            }
            Request::Fullscreen { is_on } => {
                self.is_fullscreen = is_on;
                self.session()?.play(|player, session| {
                    player.is_fullscreen = is_on;
                    player.refresh_menu(session);
                });
            }
            Request::Button { name } => self.session()?.use_button(name)?,
            Request::Load { name, id } => self.load(&name, id.as_deref(), bytes)?,
        }
        Ok(Reply::empty())
    }

    fn load(&mut self, name: &str, id: Option<&str>, bytes: &[u8]) -> Result<(), Error> {
        let running = self.session()?;
        if !running.host.link.play.is_empty() {
            return Err(Error::new("a state cannot be loaded while a recording plays"));
        }
        running.play(|player, session| match id {
            Some(id) => {
                let state = storage::find_state(&session.package()?, id);
                player.load(session, &state.map_err(|cause| Error::file("the state", &cause))?)
            }
            None => State::decode(bytes)
                .and_then(|state| player.load_state(session, state))
                .map_err(|error| error.context(name)),
        })
    }

    /// Starts a session on a host with the files that have been given. Returns `None` if one more is wanted.
    fn try_start(host: &Rc<Browser>) -> Result<Option<(Session, Script, Player)>, Error> {
        let start = || {
            let (catalog, link) = (programs::catalog(Vec::new()), &host.link);
            let mut script = launch::resolve(link, host, &catalog)?;
            let mut player = Player::new(host.clone(), &catalog, ABILITIES, &launch::given_options(host)?);
            player.crt = script.launch.options.crt;
            player.offers_shelf = !link.is_embedded && host.library.is_some();
            if let Some(choice) = link.choice.as_ref().filter(|_| host.library.is_some()) {
                launch::choose_title(&mut script.launch, choice, host)?;
            }
            if link.play.is_empty() {
                player.prepare(&mut script.launch);
            }
            Ok((Session::start(host.clone(), &script.launch, &catalog, None)?, script, player))
        };
        let started = start();
        if host.missing.borrow().is_some() { Ok(None) } else { started.map(Some) }
    }

    /// The current machine keeps running unless the new one starts.
    fn start(&mut self, link: LinkParams) -> Result<Reply, Error> {
        // A trial that keeps nothing comes first, so that a file that cannot run leaves nothing in the library.
        let mut host = Rc::new(Browser { link, ..self.next_host.clone() });
        let mut started = Self::try_start(&host)?;
        if let Some((session, script, _)) = started.as_mut().filter(|_| !host.link.key.is_empty()) {
            launch::check_program(session, script)?;
            host = Rc::new(Browser {
                library: Some(storage::library_of(&self.mirror)),
                ..Browser::clone(&host)
            });
            drop(started);
            started = Self::try_start(&host)?;
        }
        let Some((mut session, script, mut player)) = started else {
            return Ok(Reply::with(json!({ "wanted": host.missing.take() })));
        };
        storage::ask_for_contents(&host, &session);
        if self.mirror.take_needs_sync() {
            return Ok(Reply::needs_sync());
        }
        let link = &host.link;
        let is_package = link.run == "." || has_archive_name(link.run.as_ref());
        let root = if script.launch.options.diskettes.is_empty() { "C:\\" } else { "A:\\" };
        let has_list = is_package
            && link.play.is_empty()
            && package::programs(&mut session.machine.drives(), root).len() > 1;
        let id = session.machine.drives().package(DRIVE_C);
        if let Some(Ok(package)) = id.as_ref().zip(host.library.as_ref()).map(|(id, all)| all.package(id)) {
            session.keep_printouts(package.printouts(), Some("a file. Files has it."));
        }
        session.keeps_notices = true;
        player.is_fullscreen = self.is_fullscreen;
        if link.play.is_empty() {
            player.begin(&mut session)?;
        }
        // The button that has chosen the program is not for the program.
        player.set_pad(&mut session, self.pad.map(|_| Pad::default()))?;
        let continues = link.choice.as_ref().map(|choice| choice.continues);
        let failure = if continues == Some(true) { player.continue_title(&mut session).err() } else { None };
        let can_continue = continues.is_none() && player.can_continue();
        if let Some(old) = &self.session {
            old.handle.session().end_print_job();
        }
        let script = Some(script).filter(|_| !link.play.is_empty());
        self.session = Some(PageSession::new(session, player, host, script));
        self.next_host = Browser::default();
        Ok(Reply::with(json!({
            "id": id,
            "has_list": has_list,
            "can_continue": can_continue,
            "failure": failure.map(|cause| format!("Started anew, since the state failed: {}", cause.summary())),
        })))
    }
}

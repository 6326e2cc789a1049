//! Starting a title, and going from one to another.

use super::banners::HINT_TIME;
use super::resuming::unfinished_state;
use super::{Player, Request, Session};
use crate::Error;
use crate::machine::state::State;
use crate::pc::UserChoice;
use crate::programs::launch::{BROWSER, FileType};
use crate::session::library::Title;
use crate::session::{Host, Launch, Lookup, Options, Persistence, package};
use crate::vfs::{Drives, has_archive_name, has_image_name, set_order, split};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The program runs meanwhile, and the menu goes on offering.
const OFFER_TIME: Duration = Duration::from_secs(15);

/// Whether `path` is a folder of archives, and not a program that has some beside it.
pub fn is_shelf(host: &dyn Host, path: &Path) -> bool {
    let entries = host.list_folder(path).unwrap_or_default();
    let count = entries.iter().filter(|(path, _)| has_archive_name(path) && !has_image_name(path)).count();
    let Some(storage) = (count > 0).then(|| host.open_folder(path).ok()).flatten() else { return false };
    let mut drives = Drives::new(storage);
    let is_own = |program: &String| count == 1 || split(program).0 == "C:\\";
    let programs = package::programs(&mut drives, "C:\\");
    programs
        .iter()
        .filter(|program| is_own(program))
        .all(|program| package::why_unusable(&mut drives, program).is_some())
}

fn is_same_machine(one: &Options, other: &Options) -> bool {
    let parts = |options: &Options| {
        let config = options.config();
        (config.adapter, config.processor, config.sound_card, config.x86_khz, config.cpu_khz)
    };
    parts(one) == parts(other)
}

impl Player {
    /// Gives a resolved launch the settings of its title. Call [`Self::begin`] once its session has started.
    pub fn prepare(&mut self, launch: &mut Launch) {
        self.is_watching = false;
        self.title = self.identify_launch(launch);
        self.launch = launch.clone();
        self.launch.options = launch.options.drives_only();
        *launch = self.with_settings(launch, self.title.as_ref());
        self.powered_with = launch.options.clone();
    }

    pub fn begin(&mut self, session: &mut Session) -> Result<(), Error> {
        let mut title = self.title.take();
        if let Some(binary) = session.machine.binary_path().filter(|_| self.launch.command.is_empty()) {
            title = self.identify(&mut session.machine.drives(), &session.sources, &binary);
        }
        self.enter_machine(session, title)
    }

    fn with_settings(&self, launch: &Launch, title: Option<&Title>) -> Launch {
        let mut launch = launch.clone();
        let machine = Options { persistence: launch.options.persistence, ..self.machine_for(title) };
        launch.options = launch.options.or(Options { env: Vec::new(), ..machine });
        // A recording could not hold a change of machine.
        launch.settings.menu.asks_front_end = launch.options.record.is_none();
        if launch.settings.menu.asks_front_end && launch.command == self.catalog.menu_command() {
            let shelf = self.host.library().ok().and_then(|library| library.shelf().ok());
            launch.settings.menu.has_titles = shelf.is_some_and(|shelf| !shelf.is_empty());
        }
        launch
    }

    pub(super) fn is_list(&self, name: &str) -> bool {
        name == BROWSER || self.catalog.find(name).is_ok_and(|program| program.is_menu)
    }

    pub(super) fn is_at_list(&self) -> bool {
        self.launch.command.first().is_some_and(|name| self.is_list(name))
    }

    /// Whether the settings ask for another machine than the one that runs, other than in speed.
    pub(super) fn needs_restart(&self) -> bool {
        let wanted = Options { cpu_mhz: self.powered_with.cpu_mhz, ..self.machine_for(self.title.as_ref()) };
        !is_same_machine(&wanted, &self.powered_with)
    }

    fn show_hint(&mut self) {
        self.hint_until = if self.is_at_list() { Duration::ZERO } else { self.host.clock() + HINT_TIME };
    }

    fn enter_machine(&mut self, session: &mut Session, title: Option<Title>) -> Result<(), Error> {
        self.has_ended = false;
        self.passed_keys.clear();
        self.free_mouse();
        if let Some((_, set)) = session.machine.drives().diskette_set() {
            self.notice(format!("There are {} diskettes. Ctrl+Shift+F8 inserts the next.", set.count));
        }
        // Accepting starts the program again, which a recording cannot hold.
        let offer = if session.is_recorded() { None } else { session.take_offer() };
        if let Some((package, earlier)) = &offer {
            self.log(package.offer_notice(earlier));
        }
        self.offer = offer.map(|(package, earlier)| (package, earlier, self.host.clock() + OFFER_TIME));
        self.enter_title(session, title);
        self.show_hint();
        self.sync_pad(session)
    }

    /// `launch` as a machine that is powered on now would get it.
    pub(super) fn fresh(&self, launch: &Launch, title: Option<&Title>) -> Launch {
        let mut fresh = self.with_settings(launch, title);
        fresh.options.date =
            fresh.options.date.or(self.host.library().ok().map(|library| library.store.now()));
        let seed = self.powered_with.seed.unwrap_or_default() ^ u64::from(self.host.clock().subsec_nanos());
        fresh.options.seed.get_or_insert(seed);
        fresh
    }

    /// Replaces the machine. With a state, the command only brings its drives. If the new machine cannot be powered on,
    /// the old one is still there.
    pub(super) fn switch_to(
        &mut self,
        session: &mut Session,
        launch: Launch,
        state: Option<State>,
    ) -> Result<(), Error> {
        let title = self.identify_launch(&launch);
        let mut fresh = self.fresh(&launch, title.as_ref());
        if state.is_some() {
            fresh.command.clear();
        }
        self.release_all(session)?;
        if session.is_recorded() {
            self.stop_recording(session);
        }
        session.restart(&fresh, &self.catalog)?;
        self.close_menu(session);
        self.launch = launch;
        self.powered_with = fresh.options;
        self.forget_lists_in_machine();
        if let Some(Err(cause)) = state.map(|state| session.continue_from(state)) {
            // The machine is bare, so it needs something to run.
            self.return_to_shelf(session)?;
            return Err(cause);
        }
        self.enter_machine(session, title)
    }

    /// After the machine has been replaced, only the first list can be started again.
    pub(super) fn forget_lists_in_machine(&mut self) {
        self.lists.truncate(1);
        if let Some((_, is_in_machine)) = self.lists.first_mut() {
            *is_in_machine = false;
        }
    }

    /// A launch with no drives but the default one.
    fn launch_of(&self, command: Vec<String>) -> Launch {
        let env = self.given.env.clone();
        let options = Options { persistence: Persistence::FoldersAndZips, env, ..Options::default() };
        Launch { settings: self.launch.settings.clone(), ..Launch::new(options, command) }
    }

    fn resolved(&self, command: Vec<String>) -> Result<Launch, Error> {
        let mut launch = self.launch_of(command);
        let lookup = Lookup { default_drive: self.default_drive.clone(), can_ask: true };
        launch.resolve(&*self.host, &self.catalog, &lookup)?;
        Ok(launch)
    }

    fn switch_from_shelf(
        &mut self,
        session: &mut Session,
        launch: Launch,
        state: Option<State>,
    ) -> Result<(), Error> {
        self.switch_to(session, launch, state)?;
        self.lists.clear();
        self.returns_to_shelf = true;
        Ok(())
    }

    /// Starts a program file, a folder, an archive, or a set of diskette images. A folder of archives is shown as a shelf.
    pub(super) fn start_paths(&mut self, session: &mut Session, paths: &[PathBuf]) -> Result<(), Error> {
        let mut paths = paths.to_vec();
        paths.sort_by_cached_key(|path| set_order(&path.to_string_lossy()));
        match &paths[..] {
            [path] if is_shelf(&*self.host, path) => return self.show_folder(session, path),
            [_] => {}
            _ if paths.iter().all(|path| has_image_name(path)) => {}
            _ => return Err(Error::new("only diskette images can be opened together")),
        }
        let word = |path: &PathBuf| {
            path.to_str()
                .map(String::from)
                .ok_or_else(|| Error::new(format!("{} is not a UTF-8 path", path.display())))
        };
        let launch = self.resolved(paths.iter().map(word).collect::<Result<_, _>>()?)?;
        if let Some(file) = launch.command.first().filter(|name| FileType::of(name).is_some()) {
            let mut drives = Drives::default();
            drives.attach(launch.mounts(&*self.host)?)?;
            package::why_unusable(&mut drives, file).map_or(Ok(()), |cause| Err(Error::new(cause)))?;
        }
        self.switch_from_shelf(session, launch, None)
    }

    /// Starts a title of the shelf, anew or where it was left.
    pub(super) fn start_title(
        &mut self,
        session: &mut Session,
        title: &Title,
        continues: bool,
    ) -> Result<(), Error> {
        if !self.abilities.has_folders {
            let package = title.package().map_err(|cause| Error::file("the library", &cause))?.name().into();
            self.requests.push(Request::Start { package, program: title.record.program.clone(), continues });
            return Ok(());
        }
        let mut title = title.clone();
        title.read().map_err(|cause| Error::file(title.describe(), &cause))?;
        let start = title.record.start.clone();
        if let Some(gone) = start.paths().find(|path| self.host.real_path(path).is_none()) {
            return Err(Error::new(format!("{} has gone; open it where it is now", gone.display())));
        }
        let mut launch = self.launch_of(start.command);
        let options = &mut launch.options;
        options.is_drive_default = start.drive.is_none();
        options.drive = start.drive.or(self.default_drive.clone());
        options.mount = start.mount;
        options.diskettes = start.diskettes;
        options.cd = start.cd;
        options.env = start.env;
        if !continues {
            return self.switch_from_shelf(session, launch, None);
        }
        let (package, kept) = unfinished_state(&title)?;
        self.switch_from_shelf(session, launch, Some(package.decode_state(&kept)?))?;
        self.finish_continuing(session, &kept)
    }

    /// Leaves the program for the start menu, with the shelf open.
    pub(super) fn return_to_shelf(&mut self, session: &mut Session) -> Result<(), Error> {
        self.switch_to(session, self.resolved(self.catalog.menu_command())?, None)?;
        self.lists.clear();
        self.returns_to_shelf = false;
        self.show_shelf(session)
    }

    /// Goes on after the program's end.
    pub(super) fn go_back(&mut self, session: &mut Session) {
        let went = match self.lists.pop() {
            Some((list, _)) => self.switch_to(session, list, None),
            None if self.returns_to_shelf => self.return_to_shelf(session),
            None => return self.requests.extend(self.abilities.can_quit.then_some(Request::Quit)),
        };
        self.report("Not started", went);
    }

    /// Acts on what the user has chosen in the start menu or a list of programs.
    pub(super) fn follow(&mut self, session: &mut Session, choice: UserChoice) -> Result<(), Error> {
        match choice {
            UserChoice::Shelf => self.show_shelf(session)?,
            UserChoice::Open => self.perform(session, self.open_action())?,
            UserChoice::Program(command) => self.follow_program(session, command),
            UserChoice::Ended => {
                self.note_finished(session);
                if let Some((list, _)) = self.lists.pop_if(|(_, is_in_machine)| *is_in_machine) {
                    self.launch = list;
                    let title = self.identify_launch(&self.launch.clone());
                    self.enter_title(session, title);
                    self.hide_hint();
                }
            }
        }
        session.machine.accept_choice();
        Ok(())
    }

    /// The program starts in the list's machine, with any resident programs, unless its title needs another.
    fn follow_program(&mut self, session: &mut Session, command: Vec<String>) {
        self.lists.push((self.launch.clone(), true));
        let mut launch = Launch { command, ..self.launch.clone() };
        launch.options.cd = Some(session.machine.drives().current_folder());
        let title = self.identify(&mut session.machine.drives(), &session.sources, &launch.command[0]);
        if is_same_machine(&self.machine_for(title.as_ref()), &self.powered_with) {
            self.launch = launch;
            self.enter_title(session, title);
            self.show_hint();
        } else {
            let switched = self.switch_to(session, launch, None);
            self.report("Not started with its settings", switched);
        }
    }
}

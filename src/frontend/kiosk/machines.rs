//! Starts the kiosk's machines. The menu, each program and each playlist item get a new one, so no state is left over.

use super::exhibit::{Exhibit, PlaylistItem};
use super::settings::Settings;
use super::store::{KeptFiles, Store};
use crate::Error;
use crate::bios::DateTime;
use crate::hardware::clock::Time;
use crate::os::native::{self, Native};
use crate::os::scripts;
use crate::os::shutdown::lock;
use crate::pc::{Access, Catalog, MenuCursor, MenuSettings, Program, Random};
use crate::programs::launch::TERMINAL;
use crate::script::Script;
use crate::session::{Host, Launch, Lookup, Options, Session};
use crate::vfs::Drives;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

const SECONDS_PER_DAY: u64 = 86_400;

/// The index of the entry that the visitor chose, and the arguments from its switches.
pub type Choice = (usize, Vec<String>);

pub struct Machines {
    settings: Rc<Settings>,
    pub store: Store,
    seeds: Random,
    /// The total run time of the earlier machines.
    earlier_time: Time,
    /// The current machine's clock when it was installed.
    origin: Time,
    /// The built-in programs share drives for the whole visit. They are held here while no machine uses them.
    shared_drives: Option<Drives>,
    uses_shared_drives: bool,
    /// Where the visitor left the menu.
    cursor: MenuCursor,
    /// Whether the current machine runs the menu, and so has a newer cursor.
    is_menu_up: bool,
    chosen: Arc<Mutex<Option<Choice>>>,
    /// Set for each new machine until the main loop takes it. It holds whether the machine may use the network.
    pub new_machine: Option<bool>,
    /// Whether scores are written to the host.
    keeps_scores: bool,
    /// Lines for the operator's log.
    pub log: Vec<String>,
}

impl Machines {
    /// The session starts with an empty machine. A drive that cannot be opened is an error here, but only logged later.
    pub fn open(settings: Rc<Settings>, keeps_scores: bool) -> Result<(Self, Session), Error> {
        let options = settings.options.clone().live();
        let seeds = Random::new(options.seed.unwrap_or_default());
        let session = native::start(&Launch::new(options, Vec::new()), &Catalog::default())?;
        let mut store = Store::of(&settings.options);
        store.is_read_only = !keeps_scores;
        let machines = Self {
            store,
            settings,
            seeds,
            earlier_time: Time::ZERO,
            origin: Time::ZERO,
            shared_drives: None,
            uses_shared_drives: false,
            cursor: MenuCursor::default(),
            is_menu_up: false,
            chosen: Arc::default(),
            new_machine: None,
            keeps_scores,
            log: Vec::new(),
        };
        Ok((machines, session))
    }

    /// The time since the kiosk opened.
    pub fn now(&self, session: &Session) -> Time {
        self.earlier_time + (session.machine.now() - self.origin)
    }

    /// The current date. It does not come from the machine, whose clock a program or a state may have set.
    pub fn date(&self, session: &Session) -> DateTime {
        let Some(opening) = self.settings.options.date else {
            return native::local_now();
        };
        let seconds = u64::from(opening.seconds()) + self.now(session).as_millis() / 1_000;
        let days = opening.days().saturating_add((seconds / SECONDS_PER_DAY) as u16);
        DateTime::from_counts(days, (seconds % SECONDS_PER_DAY) as u32)
    }

    /// Forgets all that the visitor has done.
    pub fn end_visit(&mut self) {
        self.shared_drives = None;
        self.uses_shared_drives = false;
        self.cursor = MenuCursor::default();
        self.is_menu_up = false;
    }

    /// Describes a restricted machine with no program, whose writes stay in memory. `options` override the kiosk's.
    pub fn launch(&mut self, session: &Session, options: Options) -> Launch {
        let mut launch = Launch::new(options.or(self.settings.options.clone()), Vec::new());
        launch.options.seed = Some(self.seeds.below(1 << 30) as u64);
        launch.options.date = Some(self.date(session));
        launch.settings.access = Access::Restricted;
        launch.write_only = Some(Vec::new());
        launch
    }

    fn install(&mut self, session: &mut Session, launch: &Launch, catalog: &Catalog) -> Result<(), Error> {
        if std::mem::take(&mut self.uses_shared_drives) {
            self.shared_drives = Some(std::mem::take(&mut *session.machine.drives()));
        }
        if std::mem::take(&mut self.is_menu_up) {
            self.cursor = session.machine.menu_cursor();
        }
        let earlier_time = self.now(session);
        session.restart(launch, catalog)?;
        self.earlier_time = earlier_time;
        self.origin = session.machine.now();
        self.new_machine = Some(false);
        Ok(())
    }

    fn install_on_shared_drives(
        &mut self,
        session: &mut Session,
        mut launch: Launch,
        catalog: &Catalog,
    ) -> Result<(), Error> {
        launch.options = without_drives(launch.options);
        launch.write_only = None;
        self.install(session, &launch, catalog)?;
        let mut drives = session.machine.drives();
        if let Some(shared) = self.shared_drives.take() {
            *drives = shared;
        } else {
            launch.options = self.settings.options.clone();
            launch.write_only =
                Some(if self.keeps_scores { self.settings.score_files() } else { Vec::new() });
            if let Err(error) = launch.mounts(&Native).and_then(|mounts| drives.attach(mounts)) {
                self.log.push(format!("{error}; scores are not kept"));
            }
        }
        self.uses_shared_drives = true;
        Ok(())
    }

    fn public_programs(&self) -> impl Iterator<Item = Program> {
        let public = self.settings.catalog.0.iter().filter(|program| program.in_kiosk);
        public.map(|program| Program { menu: None, ..program.clone() })
    }

    /// A placeholder for the entry in the menu's catalog. Starting it only records the choice.
    fn placeholder(&self, index: usize, exhibit: &Exhibit) -> Program {
        let chosen = self.chosen.clone();
        let main = move |_, arguments| {
            *lock(&chosen) = Some((index, arguments));
            std::future::pending()
        };
        Program { menu: Some(exhibit.entry.clone()), ..Program::new("", &exhibit.summary, main) }
    }

    pub fn show_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        let settings = self.settings.clone();
        let listed =
            settings.exhibits.iter().enumerate().map(|(index, exhibit)| self.placeholder(index, exhibit));
        let catalog = Catalog(listed.chain(self.public_programs()).collect());
        let mut launch = self.launch(session, Options::default());
        let cursor = if self.is_menu_up { session.machine.menu_cursor() } else { self.cursor.clone() };
        let labels = settings.labels.clone();
        launch.settings.menu = MenuSettings { labels, cursor, is_touch: true, ..MenuSettings::default() };
        self.install_on_shared_drives(session, launch, &catalog)?;
        self.is_menu_up = true;
        for name in catalog.menu_command() {
            session.machine.start_named(&name, &[])?;
        }
        Ok(())
    }

    /// The entry whose placard is on the screen. The menu on a serial terminal has no placards.
    pub fn selected_entry(&self, session: &Session) -> Option<usize> {
        let is_drawn = self.is_menu_up && session.machine.now() > self.origin;
        (is_drawn && self.settings.options.terminal.is_none()).then(|| session.machine.menu_cursor().selected)
    }

    pub fn take_choice(&mut self) -> Option<Choice> {
        lock(&self.chosen).take()
    }

    /// Starts an entry on a new machine. Returns its program, and the files to save when it ends.
    pub fn start(
        &mut self,
        session: &mut Session,
        exhibit: &Exhibit,
        arguments: &[String],
    ) -> Result<(Program, KeptFiles), Error> {
        let mut launch = self.launch(session, exhibit.options.clone());
        if exhibit.is_built_in() {
            launch.settings.names = self.settings.name_rules.clone();
            let catalog = Catalog(self.public_programs().collect());
            self.install_on_shared_drives(session, launch, &catalog)?;
        } else {
            // Mounting would create a folder that has gone.
            if let Some(source) = &exhibit.options.drive {
                source.metadata().map_err(|cause| Error::file(source.display(), &cause))?;
            }
            // The catalog is empty so that a batch file's MENU runs its own file, and its COMMAND opens no prompt.
            self.install(session, &launch, &Catalog::default())?;
        }
        let folder = session.machine.drives().current_folder();
        let mut kept_files =
            self.store.restore(exhibit, &self.settings.exhibits, &mut session.machine.drives(), &folder)?;
        let program = session.start_program(&self.settings.catalog, &exhibit.program, arguments)?;
        if let Some(path) = &exhibit.state {
            session.load_state(Native.read_state(path)?).map_err(|error| error.context(path.display()))?;
            self.origin = session.machine.now();
            // The state has put back the files that it was saved with.
            kept_files = self.store.restore(
                exhibit,
                &self.settings.exhibits,
                &mut session.machine.drives(),
                &folder,
            )?;
        }
        // The last screen of a batch file stays visible, like that of a binary.
        Ok((if exhibit.is_built_in() { program } else { program.leaves_output() }, kept_files))
    }

    /// Starts a terminal that connects to the entry's server.
    pub fn connect(
        &mut self,
        session: &mut Session,
        exhibit: &Exhibit,
        address: &str,
    ) -> Result<Program, Error> {
        let mut launch = self.launch(session, exhibit.options.clone());
        launch.options = without_drives(launch.options);
        // The public may not place calls, but here the curator has chosen the address.
        launch.settings.access = Access::Full;
        self.install(session, &launch, &Catalog::default())?;
        self.new_machine = Some(true);
        session.start_program(&self.settings.catalog, TERMINAL, &[address.into()])
    }

    /// Starts a playlist item on a new machine. Returns the script to play on it, if there is one.
    pub fn start_playlist_item(
        &mut self,
        session: &mut Session,
        item: &PlaylistItem,
    ) -> Result<Option<Script>, Error> {
        let mut script = item.exhibit.recording.as_deref().map(scripts::load).transpose()?;
        let has_machine =
            |script: &&mut Script| !script.launch.command.is_empty() || script.launch.options.state.is_some();
        let Some(recording) = script.as_mut().filter(has_machine) else {
            self.start(session, &item.exhibit, &item.arguments)?;
            return Ok(script);
        };
        // A recording needs the machine that it was made on, which is unrestricted but gets no visitor's keys.
        let catalog = self.settings.catalog.clone();
        recording.resolve(&Native, &catalog, &Lookup::default())?;
        recording.launch.write_only = Some(Vec::new());
        self.install(session, &recording.launch, &catalog)?;
        // They name host paths, which visitors must not see.
        session.machine.take_notices();
        Ok(script)
    }
}

fn without_drives(options: Options) -> Options {
    Options { drive: None, mount: Vec::new(), diskettes: Vec::new(), cd: None, ..options }
}

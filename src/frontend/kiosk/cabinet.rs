//! The kiosk's machines. The menu, each program and each showing get a new one, so nothing is left of the last.

use super::exhibit::{Exhibit, Showing};
use super::settings::Settings;
use super::store::{Loan, Store};
use crate::Error;
use crate::bios::DateTime;
use crate::hardware::clock::Time;
use crate::os::native::{self, Native};
use crate::os::scripts;
use crate::os::shutdown::lock;
use crate::os::state_files;
use crate::pc::{Access, Catalog, MenuCursor, MenuSettings, Program, Random};
use crate::programs::launch::TERMINAL;
use crate::script::Script;
use crate::session::{Launch, Lookup, Options, Session};
use crate::vfs::Drives;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

const SECONDS_PER_DAY: u64 = 86_400;

/// The entry that the visitor has chosen, and the arguments that its switches make.
pub type Choice = (usize, Vec<String>);

pub struct Cabinet {
    settings: Rc<Settings>,
    pub store: Store,
    seeds: Random,
    /// The time that earlier machines have had, and the present one's clock when it began.
    past: Time,
    origin: Time,
    /// The built-in programs share drives that last for the visit. They are here while no machine has them.
    shared_drives: Option<Drives>,
    has_lent_drives: bool,
    /// Where the visitor left the menu.
    cursor: MenuCursor,
    /// Whether the present machine is the menu's, and so has a newer cursor.
    is_menu_up: bool,
    chosen: Arc<Mutex<Option<Choice>>>,
    /// Set with each new machine, until the front end has taken note: whether it may make calls.
    pub news: Option<bool>,
    /// Whether scores reach the real drive.
    keeps_scores: bool,
    /// Lines for the operator's log.
    pub log: Vec<String>,
}

impl Cabinet {
    /// The session has a bare machine. A drive that cannot be had is an error only now.
    pub fn open(settings: Rc<Settings>, keeps_scores: bool) -> Result<(Self, Session), Error> {
        let options = &settings.options;
        let live = options.clone().live();
        let seeds = Random::new(live.seed.unwrap_or_default());
        let session = native::start(&Launch::new(live, Vec::new()), &Catalog::default())?;
        let cabinet = Self {
            store: Store::of(options),
            settings,
            seeds,
            past: Time::ZERO,
            origin: Time::ZERO,
            shared_drives: None,
            has_lent_drives: false,
            cursor: MenuCursor::default(),
            is_menu_up: false,
            chosen: Arc::default(),
            news: None,
            keeps_scores,
            log: Vec::new(),
        };
        Ok((cabinet, session))
    }

    /// The time since the kiosk opened.
    pub fn now(&self, session: &Session) -> Time {
        self.past + (session.machine.now() - self.origin)
    }

    /// The machine's own clock will not do, since a program or a state may have set it.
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
        self.has_lent_drives = false;
        self.cursor = MenuCursor::default();
        self.is_menu_up = false;
    }

    /// A bare machine for the public, whose writes stay in memory.
    pub fn launch(&mut self, session: &Session, options: Options) -> Launch {
        let seed = Some(self.seeds.below(1 << 30) as u64);
        let mut launch = Launch::new(Options { seed, date: Some(self.date(session)), ..options }, Vec::new());
        launch.settings.access = Access::Restricted;
        launch.write_only = Some(Vec::new());
        launch
    }

    fn install(&mut self, session: &mut Session, launch: &Launch, catalog: &Catalog) -> Result<(), Error> {
        if std::mem::take(&mut self.has_lent_drives) {
            self.shared_drives = Some(std::mem::take(&mut *session.machine.drives()));
        }
        if std::mem::take(&mut self.is_menu_up) {
            self.cursor = session.machine.menu_cursor();
        }
        let past = self.now(session);
        session.restart(launch, catalog)?;
        self.past = past;
        self.origin = session.machine.now();
        self.news = Some(false);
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
        self.has_lent_drives = true;
        Ok(())
    }

    fn fit_for_the_public(&self) -> impl Iterator<Item = Program> {
        let fit = self.settings.catalog.0.iter().filter(|program| program.in_kiosk);
        fit.map(|program| Program { menu: None, ..program.clone() })
    }

    /// What the menu lists and starts in place of the entry. It only says that it was chosen.
    fn stand_in(&self, index: usize, exhibit: &Exhibit) -> Program {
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
            settings.exhibits.iter().enumerate().map(|(index, exhibit)| self.stand_in(index, exhibit));
        let catalog = Catalog(listed.chain(self.fit_for_the_public()).collect());
        let mut launch = self.launch(session, settings.options.clone());
        let cursor = if self.is_menu_up { session.machine.menu_cursor() } else { self.cursor.clone() };
        let labels = settings.labels.clone();
        launch.settings.menu = MenuSettings { labels, cursor, is_touch: true, hint: String::new() };
        self.install_on_shared_drives(session, launch, &catalog)?;
        self.is_menu_up = true;
        for name in catalog.menu_command() {
            session.machine.start_named(&name, &[])?;
        }
        Ok(())
    }

    pub fn take_choice(&mut self) -> Option<Choice> {
        lock(&self.chosen).take()
    }

    /// Returns the program that now runs, and the files that it has been lent.
    pub fn start(
        &mut self,
        session: &mut Session,
        exhibit: &Exhibit,
        arguments: &[String],
    ) -> Result<(Program, Loan), Error> {
        let mut launch = self.launch(session, exhibit.options.clone().or(self.settings.options.clone()));
        if exhibit.is_built_in() {
            launch.settings.names = self.settings.name_rules.clone();
            let catalog = Catalog(self.fit_for_the_public().collect());
            self.install_on_shared_drives(session, launch, &catalog)?;
        } else {
            // Mounting would create a folder that has gone.
            if let Some(source) = &exhibit.options.drive {
                source.metadata().map_err(|cause| Error::file(source.display(), &cause))?;
            }
            // With no catalog, a batch file's MENU is its own program, and its COMMAND is no prompt.
            self.install(session, &launch, &Catalog::default())?;
        }
        let folder = session.machine.drives().current_folder();
        let mut loan = self.store.lend(exhibit, &mut session.machine.drives(), &folder)?;
        let program = session.start_program(&self.settings.catalog, &exhibit.program, arguments)?;
        if let Some(path) = &exhibit.state {
            session.load_state(state_files::read(path)?).map_err(|error| error.context(path.display()))?;
            self.origin = session.machine.now();
            // The state has put back the files that it was saved with.
            loan = self.store.lend(exhibit, &mut session.machine.drives(), &folder)?;
        }
        // A batch file too may end with something to read.
        Ok((if exhibit.is_built_in() { program } else { program.leaves_output() }, loan))
    }

    /// Makes the machine a terminal of the entry's server.
    pub fn call(
        &mut self,
        session: &mut Session,
        exhibit: &Exhibit,
        address: &str,
    ) -> Result<Program, Error> {
        let options = exhibit.options.clone().or(self.settings.options.clone());
        let mut launch = self.launch(session, without_drives(options));
        // The public may not place calls, but here the curator has chosen the address.
        launch.settings.access = Access::Full;
        self.install(session, &launch, &Catalog::default())?;
        self.news = Some(true);
        session.start_program(&self.settings.catalog, TERMINAL, &[address.into()])
    }

    /// Returns the script that is to be played on the new machine, if there is one.
    pub fn show(&mut self, session: &mut Session, showing: &Showing) -> Result<Option<Script>, Error> {
        let mut script = showing.exhibit.recording.as_deref().map(scripts::load).transpose()?;
        let has_machine =
            |script: &&mut Script| !script.launch.command.is_empty() || script.launch.options.state.is_some();
        let Some(recording) = script.as_mut().filter(has_machine) else {
            self.start(session, &showing.exhibit, &showing.arguments)?;
            return Ok(script);
        };
        // It replays only on the machine that it was made on. No visitor's key reaches that.
        let catalog = self.settings.catalog.clone();
        recording.resolve(&Native, &catalog, &Lookup::default())?;
        recording.launch.write_only = Some(Vec::new());
        self.install(session, &recording.launch, &catalog)?;
        Ok(script)
    }
}

fn without_drives(options: Options) -> Options {
    Options { drive: None, mount: Vec::new(), cd: None, ..options }
}

//! The kiosk's machines. The menu, each program and each showing get a new one, so nothing is left of the last.

use super::exhibit::{Exhibit, Showing};
use super::settings::Settings;
use super::store::{Loan, Store};
use crate::Error;
use crate::bios::DateTime;
use crate::frontend::playback;
use crate::frontend::session::{Session, power_on};
use crate::hardware::clock::Time;
use crate::machine::{Config, Machine};
use crate::os::shutdown::lock;
use crate::os::state_files;
use crate::pc::{Catalog, Program, Random};
use crate::programs::PLACE_VARIABLE;
use crate::programs::launch::{TERMINAL, program_for};
use crate::script::{Layout, Options, Script};
use crate::vfs::{DRIVE_C, Drives, Layered, Memory, Mounts};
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
    place: Option<String>,
    chosen: Arc<Mutex<Option<Choice>>>,
    /// Set with each new machine, until the front end has taken note: whether it may make calls.
    pub news: Option<bool>,
    /// Whether scores reach the real drive.
    keeps_scores: bool,
    /// Lines for the operator's log.
    pub log: Vec<String>,
}

/// What is written ends with the machine, but for `kept` in the root of C:.
fn for_one_visit(lasting: Mounts, kept: &[String]) -> Mounts {
    lasting.wrapped(|drive, storage| {
        let kept = if drive == DRIVE_C { kept.into() } else { Vec::new() };
        Box::new(Layered::new(storage, Box::new(Memory::default())).keeping(kept))
    })
}

fn start(machine: &mut Machine, program: &Program, arguments: &[String]) {
    machine.start(program, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
}

impl Cabinet {
    /// The session has a bare machine. A drive that cannot be had is an error only now.
    pub fn open(settings: Rc<Settings>, keeps_scores: bool) -> Result<(Self, Session), Error> {
        let options = &settings.options;
        let config = Config { is_kiosk: true, ..options.clone().live().config() };
        let session =
            Session::start(options, &config, options.mounts(Layout::new())?, &Catalog::default(), &[])?;
        let cabinet = Self {
            store: Store::of(options),
            settings,
            seeds: Random::new(config.seed),
            past: Time::ZERO,
            origin: Time::ZERO,
            shared_drives: None,
            has_lent_drives: false,
            place: None,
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
            return Options::default().live().date.unwrap_or_default();
        };
        let seconds = u64::from(opening.seconds()) + self.now(session).as_millis() / 1_000;
        let days = opening.days().saturating_add((seconds / SECONDS_PER_DAY) as u16);
        DateTime::from_counts(days, (seconds % SECONDS_PER_DAY) as u32)
    }

    /// Forgets all that the visitor has done.
    pub fn end_visit(&mut self, session: &Session) {
        session.machine.pc().system().environment.remove(PLACE_VARIABLE);
        (self.shared_drives, self.has_lent_drives, self.place) = (None, false, None);
    }

    fn config(&mut self, session: &Session, options: &Options) -> Config {
        let seed = self.seeds.below(1 << 30) as u64;
        Config { is_kiosk: true, seed, date: self.date(session), ..options.config() }
    }

    fn install(&mut self, session: &mut Session, machine: Machine) -> Result<(), Error> {
        let old = session.machine.pc().clone();
        if std::mem::take(&mut self.has_lent_drives) {
            self.shared_drives = Some(std::mem::take(&mut *old.drive()));
        }
        self.place = old.variable(PLACE_VARIABLE).or(self.place.take());
        (self.past, self.origin, self.news) = (self.now(session), Time::ZERO, Some(false));
        session.replace_machine(machine, &[])
    }

    fn install_on_shared_drives(
        &mut self,
        session: &mut Session,
        config: &Config,
        catalog: &Catalog,
    ) -> Result<(), Error> {
        self.install(session, power_on(config, Mounts::default(), catalog)?)?;
        let mut drive = session.machine.pc().drive();
        if let Some(shared) = self.shared_drives.take() {
            *drive = shared;
        } else {
            let kept = if self.keeps_scores { self.settings.score_files() } else { Vec::new() };
            let lasting = self.settings.options.mounts(Layout::new());
            if let Err(error) = lasting.and_then(|lasting| drive.attach(for_one_visit(lasting, &kept))) {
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
        let config = self.config(session, &settings.options);
        self.install_on_shared_drives(session, &config, &catalog)?;
        let place = self.place.clone().map(|place| (PLACE_VARIABLE.into(), place));
        session
            .machine
            .pc()
            .system()
            .environment
            .extend(place.into_iter().chain([settings.signs.variable()]));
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
        let options = exhibit.options.clone().or(self.settings.options.clone());
        let mut config = self.config(session, &options);
        if exhibit.is_built_in() {
            config.environment.extend(self.settings.name_rules.variables());
            let catalog = Catalog(self.fit_for_the_public().collect());
            self.install_on_shared_drives(session, &config, &catalog)?;
        } else {
            // Making the mounts would make a folder that has gone.
            if let Some(source) = &exhibit.options.drive {
                source.metadata().map_err(|cause| Error::file(source.display(), &cause))?;
            }
            // With no catalog, a batch file's MENU is its own program, and its COMMAND is no prompt.
            let mounts = for_one_visit(options.mounts(Layout::new())?, &[]);
            self.install(session, power_on(&config, mounts, &Catalog::default())?)?;
        }
        let (program, arguments) = program_for(&self.settings.catalog, &exhibit.program, arguments)?;
        let pc = session.machine.pc().clone();
        let folder = pc.drive().current_folder();
        let mut loan = self.store.lend(exhibit, &pc, &folder)?;
        start(&mut session.machine, &program, &arguments);
        if let Some(state) = &exhibit.state {
            session.load_state(state)?;
            self.origin = session.machine.now();
            // The state has brought the files of its own day.
            loan = self.store.lend(exhibit, &pc, &folder)?;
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
        // The terminal refuses to be started by the public. Here the curator has chosen the address.
        let config = Config { is_kiosk: false, ..self.config(session, &options) };
        self.install(session, power_on(&config, Mounts::default(), &Catalog::default())?)?;
        self.news = Some(true);
        let program = self.settings.catalog.find(TERMINAL)?;
        session.machine.start(&program, &[address]);
        Ok(program)
    }

    /// Returns the script that is to be played on the new machine, if there is one.
    pub fn show(&mut self, session: &mut Session, showing: &Showing) -> Result<Option<Script>, Error> {
        let mut script = showing.exhibit.recording.as_deref().map(playback::load).transpose()?;
        let Some(recording) =
            script.as_mut().filter(|script| !script.command.is_empty() || script.options.state.is_some())
        else {
            self.start(session, &showing.exhibit, &showing.arguments)?;
            return Ok(script);
        };
        // It replays only on the machine that it was made on. No visitor's key reaches that.
        let catalog = self.settings.catalog.clone();
        playback::resolve(recording, None, false, &catalog)?;
        let mut mounts = recording.options.mounts(std::mem::take(&mut recording.layout))?;
        let state = recording.options.state.as_deref().map(state_files::read).transpose()?;
        if let Some(state) = &state {
            let mut sources = state_files::sources(&recording.options);
            state_files::lend_drives(state, &recording.options, &mut mounts, &mut sources)?;
        }
        let config = Config { host_files: recording.host_files.clone(), ..recording.options.config() };
        self.install(session, power_on(&config, for_one_visit(mounts, &[]), &catalog)?)?;
        if let Some(state) = state {
            session.restore(state)?;
            self.origin = session.machine.now();
        } else if let Some((name, arguments)) = recording.command.split_first() {
            let (program, arguments) = program_for(&catalog, name, arguments)?;
            start(&mut session.machine, &program, &arguments);
        }
        Ok(script)
    }
}

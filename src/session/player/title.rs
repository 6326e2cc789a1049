//! Which title is being played, its settings, and what is kept of it for the shelf.

use super::resuming::Progress;
use super::{Player, Request, Session};
use crate::Error;
use crate::hardware::clock::Time;
use crate::machine::state::Sources;
use crate::programs::launch::{BOOT, FileType, files_below};
use crate::render::png::Image;
use crate::session::library::{Start, Title, TitleRecord, is_note};
use crate::session::settings::Settings;
use crate::session::{Launch, Options, ProcessorName, package, states};
use crate::text::mask_controls;
use crate::vfs::wildcard::stem;
use crate::vfs::{DRIVE_C, Drives, drive_letter, same_name, split, split_drive};
use std::path::PathBuf;

pub const FIRST_PC_MHZ: f64 = 4.77;
/// Programs from before this year were written for the first PC.
const FIRST_LATE_YEAR: u16 = 1986;
/// Tools give a file this year when they know no date.
const UNDATED_YEAR: u16 = 1980;
const FIRST_PICTURE: Time = Time::from_secs(3);
const PICTURE_INTERVAL: Time = Time::from_secs(10);

/// Whether all files of the program's drive are older than 1986. Notes may have been added later.
fn is_early(drives: &mut Drives, program: &str) -> bool {
    let year_of = |drives: &mut Drives, path: &str| Some(drives.details(path).ok()?.stamp.moment()?.year);
    if year_of(drives, program).is_some_and(|year| year >= FIRST_LATE_YEAR) {
        return false;
    }
    let root = format!("{}:\\", drive_letter(split_drive(program).0.unwrap_or(DRIVE_C)));
    let mut newest = UNDATED_YEAR;
    for path in files_below(drives, &root, &|name| !is_note(name)) {
        if drives.is_stored(&path).unwrap_or(false) {
            newest = newest.max(year_of(drives, &path).unwrap_or(UNDATED_YEAR));
        }
    }
    (UNDATED_YEAR + 1..FIRST_LATE_YEAR).contains(&newest)
}

impl Player {
    /// The title of a built-in program's name, or of a program on `drives`. Nothing is stored yet.
    pub(super) fn identify(&mut self, drives: &mut Drives, sources: &Sources, name: &str) -> Option<Title> {
        let mut package_name = None;
        let (mut title, program) = if self.catalog.find(name).is_ok() {
            (self.host.library().ok()?.built_in_title(name), name.to_uppercase())
        } else {
            let program = if name == BOOT { format!("{BOOT}\\") } else { drives.full_path(name).ok()? };
            let drive = split_drive(&program).0.unwrap_or(DRIVE_C);
            let package = states::package_on(&*self.host, drives, sources, drive).ok()?;
            package_name = Some(package.manifest.name.clone());
            (package.title(&program), program)
        };
        let read = title.read().map_err(|cause| Error::file(title.describe(), &cause));
        self.report("Nothing will be remembered", read)?;
        title.record.is_early |= title.is_new() && package_name.is_some() && is_early(drives, &program);
        title.record.name = package_name.map_or(program.clone(), |name| package::name_of(&name, &program));
        title.record.program = program;
        Some(title)
    }

    /// The title that `launch` starts.
    pub(super) fn identify_launch(&mut self, launch: &Launch) -> Option<Title> {
        let name = launch.command.first()?;
        let mut drives = Drives::default();
        if self.catalog.find(name).is_err() {
            drives.attach(launch.mounts(&*self.host).ok()?).ok()?;
        }
        self.identify(&mut drives, &launch.sources(&*self.host), name)
    }

    /// The machine that a title gets: the user's options, then its settings, then what its age suggests.
    pub(super) fn machine_for(&self, title: Option<&Title>) -> Options {
        let Some(title) = title else { return self.given.clone() };
        let mut early = Options::default();
        if title.record.is_early && self.given.cpu_mhz.is_none() {
            early.cpu = Some(ProcessorName::I8086);
            early.cpu_mhz = Some(FIRST_PC_MHZ);
        }
        self.given.clone().or(title.record.settings.options()).or(early)
    }

    /// Makes `title` the current one, which has just been started by `self.launch`.
    pub(super) fn enter_title(&mut self, session: &Session, title: Option<Title>) {
        if let Some(title) = &title {
            self.settings = title.record.settings.clone();
        }
        self.title = title;
        self.picture = None;
        self.next_picture = session.machine.now() + FIRST_PICTURE;
        self.progress = Progress::begin(session);
        self.crt = self.given.crt || self.settings.crt.unwrap_or(false);
        let may_change = self.abilities.has_window && !self.keeps_fullscreen;
        if may_change && self.settings.fullscreen.is_some_and(|is_on| is_on != self.is_fullscreen) {
            self.is_fullscreen ^= true;
            self.requests.push(Request::ToggleFullscreen);
        }
        let Some(TitleRecord { name, program, is_early, .. }) =
            self.dos_title().map(|title| title.record.clone())
        else {
            return;
        };
        let played = self.host.library().map(|library| library.store.now().to_string()).unwrap_or_default();
        let (start, host) = (self.start(), self.host.clone());
        self.change_record(|record| {
            record.name = name;
            record.program = program;
            record.is_early = is_early;
            if !start.command.is_empty() {
                record.played = played;
                // A state needs the drives that it was left with, unless those have moved.
                if record.unfinished.is_none()
                    || record.start.paths().any(|path| host.real_path(path).is_none())
                {
                    record.start = start;
                }
            }
        });
        if is_early && self.given.cpu_mhz.is_none() && self.settings.cpu_mhz.is_none() {
            let notice = "Its files are older than 1986, so it runs as on the first PC, at 4.77 MHz";
            self.notice(notice);
            self.log(notice.replacen("Its", "its", 1));
        }
    }

    pub(super) fn start(&self) -> Start {
        let Launch { options, command, .. } = &self.launch;
        let real = |path: &PathBuf| self.host.real_path(path).unwrap_or_else(|| path.clone());
        Start {
            drive: options.drive.as_ref().filter(|_| !options.is_drive_default).map(real),
            mount: options.mount.iter().map(|(drive, path)| (*drive, real(path))).collect(),
            diskettes: options.diskettes.iter().map(real).collect(),
            cd: options.cd.clone(),
            env: options.env.clone(),
            command: command.clone(),
        }
    }

    pub(super) fn dos_title(&self) -> Option<&Title> {
        self.title.as_ref().filter(|title| !title.is_built_in())
    }

    /// A run that has begun with only a state cannot be started again.
    pub(super) fn is_on_shelf(&self) -> bool {
        self.dos_title().is_some() && !self.launch.command.is_empty()
    }

    /// What is being played, for a heading or a window's title. A list or the start menu has no name.
    pub fn name(&self) -> Option<String> {
        let command = self.launch.command.first();
        let is_list = command.is_some_and(|name| self.is_list(name));
        match self.title.as_ref().map(|title| &title.record) {
            _ if is_list => self.launch.options.drives().find(|_| !self.launch.options.is_drive_default).map(
                |(_, path)| mask_controls(&package::title(&self.host.real_path(path).unwrap_or(path.into()))),
            ),
            Some(record) if FileType::of(&record.program).is_some() => {
                let file = split(&record.program).1;
                let is_same = same_name(stem(file), &record.name) || same_name(file, &record.name);
                Some(mask_controls(&if is_same {
                    record.name.clone()
                } else {
                    format!("{} ({file})", record.name)
                }))
            }
            Some(record) => Some(mask_controls(&record.name)),
            None => command.map(|name| mask_controls(&name.to_uppercase())),
        }
    }

    pub(super) fn change_record(&mut self, change: impl FnOnce(&mut TitleRecord)) {
        let Some(title) = &mut self.title else { return };
        let changed = title.update(change).map_err(|cause| Error::file(title.describe(), &cause));
        self.report("Not remembered", changed);
    }

    pub(super) fn change_settings(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut self.settings);
        self.change_record(|record| change(&mut record.settings));
    }

    /// The shelf shows the program at work, and not the last screen that it leaves behind.
    pub(super) fn update_picture(&mut self, session: &Session) {
        let now = session.machine.now();
        // Loading a state can put the clock back.
        if now < self.next_picture && self.next_picture <= now + PICTURE_INTERVAL {
            return;
        }
        self.next_picture = now + PICTURE_INTERVAL;
        let is_first = self.picture.is_none();
        self.take_picture(session);
        if is_first && self.dos_title().is_some_and(|title| title.record.unfinished.is_none()) {
            self.store_picture();
        }
    }

    pub(super) fn take_picture(&mut self, session: &Session) {
        if self.dos_title().is_some() && session.machine.running_binary().is_some() {
            let image = Image::of_screen(&session.machine);
            if image.dots.iter().any(|&dot| dot != image.dots[0]) {
                self.picture = Some(image);
            }
        }
    }

    /// A missing picture loses nothing, so a failure is not reported.
    pub(super) fn store_picture(&self) {
        if let Some((title, image)) = self.dos_title().zip(self.picture.as_ref()) {
            title.set_picture(&image.encode()).ok();
        }
    }
}

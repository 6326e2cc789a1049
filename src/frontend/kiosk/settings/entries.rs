//! Builds the menu and the playlist from the file's tables and the folder's contents.

use super::file::{
    Checked, File, PlaylistTable, ProgramTable, SECONDS, checked, if_given, number, remapping, within,
};
use crate::error::suggestion;
use crate::frontend::kiosk::exhibit::{Exhibit, PlaylistItem};
use crate::frontend::kiosk::picture::Picture;
use crate::frontend::kiosk::scan::{self, FolderScan};
use crate::frontend::kiosk::transliterator::Transliterator;
use crate::hardware::clock::Time;
use crate::pc::Catalog;
use crate::session::Options;
use crate::terminal::emulator::Model;
use clap::ValueEnum;
use std::path::{Path, PathBuf};

const ITEM_SECONDS: u64 = 60;

/// Where the names in the file are looked for.
pub struct Sources<'a> {
    pub built_in: &'a Catalog,
    /// The kiosk's folder, if there is one, and then the folder of the TOML file.
    pub folders: Vec<PathBuf>,
    /// The contents of the kiosk's folder.
    pub scan: Option<FolderScan>,
}

impl Sources<'_> {
    fn locate(&self, name: &str) -> Option<(&Path, PathBuf)> {
        self.folders.iter().find_map(|folder| Some((folder.as_path(), scan::locate(folder, name.trim())?)))
    }

    pub fn file(&self, name: &str) -> Result<PathBuf, String> {
        let found = self.locate(name).map(|(_, path)| path).filter(|path| path.is_file());
        found.ok_or_else(|| format!("there is no file called {name}"))
    }

    /// As on the command line, a bare name prefers the built-in program.
    fn exhibit(&self, name: &str, run: Option<&str>) -> Result<Exhibit, String> {
        let built_in = self.built_in.find(name.trim());
        let is_public = built_in.as_ref().is_ok_and(|program| program.in_kiosk && !program.is_menu);
        match (built_in, self.locate(name).filter(|_| !name.trim().is_empty())) {
            (Ok(program), _) if is_public && run.is_none() => {
                let picture_file =
                    self.folders.iter().find_map(|folder| scan::picture_in(folder, &program.name));
                Ok(Exhibit { picture_file, ..Exhibit::built_in(&program) })
            }
            (_, Some((folder, path))) => scan::exhibit(&path, &name_below(folder, &path), run)
                .map_err(|cause| format!("{name}: {cause}")),
            (Ok(_), None) if is_public => Err(format!("{name} is built in, and has no file to `run`")),
            (Ok(program), None) => Err(format!("{} cannot run in a kiosk", program.name)),
            (Err(error), None) => match &self.scan {
                None => Err(error.to_string()),
                Some(scan) => {
                    let found = scan.exhibits.iter().map(|exhibit| exhibit.name.as_str());
                    let known = found.chain(self.built_in.0.iter().map(|program| program.name.as_str()));
                    let hint = suggestion(name, known);
                    Err(format!("there is no program, folder or zip called {name}{hint}"))
                }
            },
        }
    }

    /// The name that the entry for `name` has, or would have if it were not hidden.
    fn entry_name(&self, name: &str) -> Result<String, String> {
        match self.locate(name) {
            Some((folder, path)) => Ok(name_below(folder, &path)),
            None => self.exhibit(name, None).map(|exhibit| exhibit.name),
        }
    }

    /// The entries that are listed without a `[[program]]` table.
    fn default_exhibits(&self) -> Vec<Exhibit> {
        let listed = self.built_in.0.iter().filter(|program| program.in_kiosk && program.menu.is_some());
        match &self.scan {
            Some(scan) => scan.exhibits.clone(),
            None => listed.map(Exhibit::built_in).collect(),
        }
    }

    fn demo_arguments(&self, exhibit: &Exhibit) -> Option<Vec<String>> {
        self.built_in.find(&exhibit.program).ok()?.attract
    }
}

fn name_below(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

fn kept_pattern(pattern: &str) -> Result<String, String> {
    let pattern = pattern.trim().replace('/', "\\");
    let (folders, _) = pattern.rsplit_once('\\').unwrap_or_default();
    if pattern.contains(':') || pattern.split('\\').any(|name| matches!(name, "" | "." | "..")) {
        Err("expected a file in or below the program's folder, such as SCORES.DAT or SAVES/*".into())
    } else if folders.contains(['*', '?']) {
        Err("only the last name may have * or ?".into())
    } else {
        Ok(pattern)
    }
}

fn address(text: &str) -> Result<String, String> {
    match text.trim().rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.trim().into()),
        _ => Err("expected HOST:PORT, such as 192.168.1.10:2323".into()),
    }
}

impl ProgramTable {
    fn machine(&self) -> Checked<Options> {
        let processor = |cpu: &i64| {
            ValueEnum::from_str(&cpu.to_string(), true).or(Err("expected 8086, 286 or 486".into()))
        };
        Ok(Options {
            adapter: self.adapter,
            phosphor: self.phosphor,
            terminal: if_given(&self.terminal, |name| Model::named(name.trim()))?,
            baud: within(&self.baud, 50..=115_200)?.map(|baud| baud as u32),
            cpu: if_given(&self.cpu, processor)?,
            cpu_mhz: within(&self.cpu_mhz, 0.1..=1_000.0)?,
            memory: within(&self.memory, 64..=640)?.map(|memory| memory as u16),
            sound_card: self.sound_card,
            env: self.env.iter().map(|(name, value)| (name.to_uppercase(), value.clone())).collect(),
            ..Options::default()
        })
    }

    fn exhibit(&self, sources: &Sources) -> Checked<Exhibit> {
        let run = self.run.as_ref().map(|run| run.get_ref().trim());
        let mut exhibit = checked(&self.name, |name| sources.exhibit(name, run))?;
        let mut transliterator = Transliterator::default();
        if let Some(title) = &self.title {
            exhibit.entry.title = transliterator.line(title);
        }
        if let Some(caption) = &self.caption {
            exhibit.entry.caption = transliterator.text(caption);
        }
        exhibit.notes.extend(transliterator.note());
        if let Some(name) = &self.picture {
            let load =
                |name: &String| (!name.is_empty()).then(|| Picture::load(&sources.file(name)?)).transpose();
            exhibit.picture = checked(name, load)?;
            exhibit.picture_file = None;
        }
        if let Some(arguments) = &self.args {
            exhibit.entry.arguments.clone_from(arguments);
        }
        exhibit.connect = if_given(&self.connect, |text| address(text))?;
        if self.args.is_some() || exhibit.connect.is_some() {
            exhibit.entry.switches = &[];
        }
        let state_file = |name: &String| {
            if exhibit.is_built_in() {
                return Err("only a DOS program can start from a state".into());
            }
            sources.file(name)
        };
        exhibit.state = if_given(&self.state, state_file)?.or(exhibit.state);
        exhibit.recording = if_given(&self.recording, |name| sources.file(name))?.or(exhibit.recording);
        for pattern in &self.keep {
            exhibit.keep.push(checked(pattern, |pattern| kept_pattern(pattern))?);
        }
        exhibit.remapped = remapping(&self.keys)?;
        exhibit.options = self.machine()?.or(exhibit.options);
        Ok(exhibit)
    }
}

impl PlaylistTable {
    fn playlist_item(&self, listed: &[Exhibit], sources: &Sources) -> Checked<PlaylistItem> {
        let mut exhibit = checked(&self.name, |name| sources.exhibit(name, None))?;
        if let Some(own) = listed.iter().find(|own| own.name == exhibit.name) {
            exhibit = own.clone();
        }
        let default_recording = exhibit.recording.take().filter(|_| self.args.is_none());
        exhibit.recording = if_given(&self.recording, |name| sources.file(name))?.or(default_recording);
        let default = if exhibit.is_built_in() && exhibit.recording.is_none() {
            sources.demo_arguments(&exhibit).unwrap_or_default()
        } else {
            exhibit.entry.arguments.clone()
        };
        let length = Time::from_secs(number(&self.seconds, SECONDS, ITEM_SECONDS)?);
        Ok(PlaylistItem { arguments: self.args.clone().unwrap_or(default), exhibit, length })
    }
}

impl File {
    /// The menu's entries: first those with a table, then the rest of the folder.
    pub fn exhibits(&self, sources: &mut Sources) -> Checked<Vec<Exhibit>> {
        let (mut exhibits, mut named) = (Vec::new(), Vec::new());
        for table in &self.program {
            if table.hide {
                named.push(checked(&table.name, |name| sources.entry_name(name))?);
            } else {
                exhibits.push(table.exhibit(sources)?);
            }
        }
        named.extend(exhibits.iter().map(|exhibit| exhibit.name.clone()));
        let is_inside = |inner: &str, outer: &str| Path::new(inner).starts_with(outer);
        let is_named =
            |name: &str| named.iter().any(|named| is_inside(name, named) || is_inside(named, name));
        if sources.scan.is_some() || exhibits.is_empty() {
            exhibits
                .extend(sources.default_exhibits().into_iter().filter(|exhibit| !is_named(&exhibit.name)));
        }
        if let Some(scan) = &mut sources.scan {
            scan.skipped.retain(|(name, _)| !is_named(name));
        }
        for exhibit in &mut exhibits {
            exhibit.load_picture();
        }
        Ok(exhibits)
    }

    pub fn playlist(&self, listed: &[Exhibit], sources: &Sources) -> Checked<Vec<PlaylistItem>> {
        if let Some(tables) = &self.playlist {
            return tables.iter().map(|table| table.playlist_item(listed, sources)).collect();
        }
        let default = |exhibit: &Exhibit| {
            let arguments = match exhibit.recording {
                Some(_) => exhibit.entry.arguments.clone(),
                None => sources.demo_arguments(exhibit)?,
            };
            Some(PlaylistItem { exhibit: exhibit.clone(), arguments, length: Time::from_secs(ITEM_SECONDS) })
        };
        // A built-in program may have a demonstration without being in the menu.
        let is_everything = self.program.is_empty() && sources.scan.is_none();
        let everything = sources.built_in.0.iter().filter(|program| program.in_kiosk).map(Exhibit::built_in);
        let shown = if is_everything { everything.collect() } else { listed.to_vec() };
        Ok(shown.iter().filter_map(default).collect())
    }
}

//! From the file's tables and the folder's contents to the menu and the attract loop.

use super::file::{
    File, Mistake, PlaylistTable, ProgramTable, SECONDS, checked, if_given, number, remapping, within,
};
use crate::error::suggestion;
use crate::frontend::kiosk::exhibit::{Exhibit, Showing};
use crate::frontend::kiosk::lettering::Lettering;
use crate::frontend::kiosk::shelf::{self, Shelf};
use crate::hardware::clock::Time;
use crate::pc::Catalog;
use crate::session::Options;
use crate::terminal::emulator::Model;
use clap::ValueEnum;
use std::path::{Path, PathBuf};

const SHOWING_SECONDS: u64 = 60;

/// Where the names in the file are looked for.
pub struct Sources<'a> {
    pub built_in: &'a Catalog,
    /// The exhibition's folder if there is one, and then the folder of the file.
    pub folders: Vec<PathBuf>,
    /// What the exhibition's folder holds.
    pub shelf: Option<Shelf>,
}

impl Sources<'_> {
    fn locate(&self, name: &str) -> Option<(&Path, PathBuf)> {
        self.folders.iter().find_map(|folder| Some((folder.as_path(), shelf::locate(folder, name.trim())?)))
    }

    pub fn file(&self, name: &str) -> Result<PathBuf, String> {
        let found = self.locate(name).map(|(_, path)| path).filter(|path| path.is_file());
        found.ok_or_else(|| format!("there is no file called {name}"))
    }

    /// As on the command line, a bare name prefers the built-in program.
    fn exhibit(&self, name: &str, run: Option<&str>) -> Result<Exhibit, String> {
        let built_in = self.built_in.find(name.trim());
        let is_fit = built_in.as_ref().is_ok_and(|program| program.in_kiosk && !program.is_menu);
        match (built_in, self.locate(name).filter(|_| !name.trim().is_empty())) {
            (Ok(program), _) if is_fit && run.is_none() => Ok(Exhibit::built_in(&program)),
            (_, Some((folder, path))) => shelf::exhibit(&path, &name_below(folder, &path), run)
                .map_err(|cause| format!("{name}: {cause}")),
            (Ok(_), None) if is_fit => Err(format!("{name} is built in, and has no file to `run`")),
            (Ok(program), None) => Err(format!("{} cannot run in a kiosk", program.name)),
            (Err(error), None) => match &self.shelf {
                None => Err(error.to_string()),
                Some(shelf) => {
                    let found = shelf.exhibits.iter().map(|exhibit| exhibit.name.as_str());
                    let known = found.chain(self.built_in.0.iter().map(|program| program.name.as_str()));
                    Err(format!(
                        "there is no program, folder or zip called {name}{}",
                        suggestion(name, known)
                    ))
                }
            },
        }
    }

    /// The name that its entry has, or would have.
    fn own_name(&self, name: &str) -> Result<String, String> {
        match self.locate(name) {
            Some((folder, path)) => Ok(name_below(folder, &path)),
            None => self.exhibit(name, None).map(|exhibit| exhibit.name),
        }
    }

    /// The entries that need no table.
    fn usual(&self) -> Vec<Exhibit> {
        let listed = self.built_in.0.iter().filter(|program| program.in_kiosk && program.menu.is_some());
        self.shelf
            .as_ref()
            .map_or_else(|| listed.map(Exhibit::built_in).collect(), |shelf| shelf.exhibits.clone())
    }

    fn demonstration(&self, exhibit: &Exhibit) -> Option<Vec<String>> {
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
    fn machine(&self) -> Result<Options, Mistake> {
        let processor =
            |cpu: &i64| ValueEnum::from_str(&cpu.to_string(), true).or(Err("expected 8086 or 286".into()));
        Ok(Options {
            adapter: self.adapter,
            phosphor: self.phosphor,
            terminal: if_given(&self.terminal, |name| Model::named(name.trim()))?,
            baud: within(&self.baud, 50..=115_200)?.map(|baud| baud as u32),
            cpu: if_given(&self.cpu, processor)?,
            cpu_mhz: within(&self.cpu_mhz, 0.1..=1_000.0)?,
            memory: within(&self.memory, 64..=640)?.map(|memory| memory as u16),
            env: self.env.iter().map(|(name, value)| (name.to_uppercase(), value.clone())).collect(),
            ..Options::default()
        })
    }

    fn exhibit(&self, sources: &Sources) -> Result<Exhibit, Mistake> {
        let run = self.run.as_ref().map(|run| run.get_ref().trim());
        let mut exhibit = checked(&self.name, |name| sources.exhibit(name, run))?;
        let mut lettering = Lettering::default();
        if let Some(title) = &self.title {
            exhibit.entry.title = lettering.line(title);
        }
        if let Some(caption) = &self.caption {
            exhibit.entry.caption = lettering.text(caption);
        }
        exhibit.notes.extend(lettering.note());
        if let Some(arguments) = &self.args {
            exhibit.entry.arguments.clone_from(arguments);
        }
        exhibit.connect = if_given(&self.connect, |text| address(text))?;
        if self.args.is_some() || exhibit.connect.is_some() {
            exhibit.entry.switches = &[];
        }
        exhibit.state = if_given(&self.state, |name| match exhibit.is_built_in() {
            true => Err("only a DOS program can start from a state".into()),
            false => sources.file(name),
        })?
        .or(exhibit.state);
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
    fn showing(&self, listed: &[Exhibit], sources: &Sources) -> Result<Showing, Mistake> {
        let mut exhibit = checked(&self.name, |name| sources.exhibit(name, None))?;
        if let Some(own) = listed.iter().find(|own| own.name == exhibit.name) {
            exhibit = own.clone();
        }
        let usual_recording = exhibit.recording.take().filter(|_| self.args.is_none());
        exhibit.recording = if_given(&self.recording, |name| sources.file(name))?.or(usual_recording);
        let usual = match exhibit.is_built_in() && exhibit.recording.is_none() {
            true => sources.demonstration(&exhibit).unwrap_or_default(),
            false => exhibit.entry.arguments.clone(),
        };
        let length = Time::from_secs(number(&self.seconds, SECONDS, SHOWING_SECONDS)?);
        Ok(Showing { arguments: self.args.clone().unwrap_or(usual), exhibit, length })
    }
}

impl File {
    /// Those with a table come first. The rest of a folder follows them.
    pub fn exhibits(&self, sources: &mut Sources) -> Result<Vec<Exhibit>, Mistake> {
        let (mut exhibits, mut named) = (Vec::new(), Vec::new());
        for table in &self.program {
            if table.hide {
                named.push(checked(&table.name, |name| sources.own_name(name))?);
            } else {
                exhibits.push(table.exhibit(sources)?);
            }
        }
        named.extend(exhibits.iter().map(|exhibit| exhibit.name.clone()));
        let is_inside = |inner: &str, outer: &str| Path::new(inner).starts_with(outer);
        let is_named =
            |name: &str| named.iter().any(|named| is_inside(name, named) || is_inside(named, name));
        if sources.shelf.is_some() || exhibits.is_empty() {
            exhibits.extend(sources.usual().into_iter().filter(|exhibit| !is_named(&exhibit.name)));
        }
        if let Some(shelf) = &mut sources.shelf {
            shelf.left_out.retain(|(name, _)| !is_named(name));
        }
        Ok(exhibits)
    }

    pub fn playlist(&self, listed: &[Exhibit], sources: &Sources) -> Result<Vec<Showing>, Mistake> {
        if let Some(tables) = &self.playlist {
            return tables.iter().map(|table| table.showing(listed, sources)).collect();
        }
        let usual = |exhibit: &Exhibit| {
            let arguments = match exhibit.recording {
                Some(_) => exhibit.entry.arguments.clone(),
                None => sources.demonstration(exhibit)?,
            };
            Some(Showing { exhibit: exhibit.clone(), arguments, length: Time::from_secs(SHOWING_SECONDS) })
        };
        // A program may have a demonstration and no place in the menu.
        let is_everything = self.program.is_empty() && sources.shelf.is_none();
        let everything = sources.built_in.0.iter().filter(|program| program.in_kiosk).map(Exhibit::built_in);
        let shown = if is_everything { everything.collect() } else { listed.to_vec() };
        Ok(shown.iter().filter_map(usual).collect())
    }
}

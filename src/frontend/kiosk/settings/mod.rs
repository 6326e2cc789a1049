//! The kiosk's settings, from its folder and its TOML file. They are all checked before the window opens.

mod entries;
mod file;
mod words;

use super::exhibit::{Exhibit, PlaylistItem, Remapping};
use super::scan::{self, FolderScan};
use super::transliterator::Transliterator;
use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::keyboard::Scancode;
use crate::machine::key_names;
use crate::pc::{Catalog, MenuLabels, NameRules};
use crate::session::Options;
use crate::session::player::HeldKeys;
use crate::text;
use entries::Sources;
use file::{Checked, File, SECONDS, checked, if_given, number, remapping};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use toml::Spanned;
use words::Words;

const VERSION: i64 = 1;
/// Parsing TOML takes some fifty times the size of the text.
const LARGEST_FILE: u64 = 1 << 20;
/// The settings file that is used if `--config` names none.
const FILE_IN_FOLDER: &str = "kiosk.toml";
pub const DEFAULT_CHORD: &str = "Ctrl+Shift+F12";

pub struct Settings {
    /// The TOML file, if there is one.
    pub path: Option<PathBuf>,
    /// The defaults for every machine. An entry may override them.
    pub options: Options,
    /// All built-in programs, including those that cannot run in a kiosk.
    pub catalog: Catalog,
    pub exhibits: Vec<Exhibit>,
    pub playlist: Vec<PlaylistItem>,
    pub has_menu: bool,
    pub labels: MenuLabels,
    pub words: Words,
    pub idle_limit: Time,
    pub countdown: Time,
    pub volume: f32,
    pub chord: Vec<Scancode>,
    pub home: Scancode,
    /// Whether the hint about the Home key stays while the visitor plays.
    pub is_hint_steady: bool,
    pub remapped: Remapping,
    pub name_rules: NameRules,
    pub clears_daily: bool,
    pub usage_log: Option<PathBuf>,
    /// Warnings for the curator: which files were skipped, and which characters were replaced.
    pub notes: Vec<String>,
}

fn parse_chord(chord: &str) -> Result<Vec<Scancode>, String> {
    let keys: Option<Vec<_>> =
        key_names::parse_chord(&chord.replace(' ', ""))?.into_iter().map(HeldKeys::either_side).collect();
    keys.filter(|keys| keys.len() >= 2)
        .ok_or_else(|| format!("a chord needs two keys or more, such as {DEFAULT_CHORD}"))
}

fn read_text(path: &Path) -> Result<String, Error> {
    let read = || {
        let mut bytes = Vec::new();
        if std::fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
            return Err(io::Error::other(format!("larger than the limit of {} MB", LARGEST_FILE >> 20)));
        }
        Ok(text::decode(&bytes))
    };
    read().map_err(|cause| Error::file(path.display(), &cause))
}

/// The folder that holds `file`, as a path that can be opened.
fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).into()
}

impl Settings {
    pub fn load(path: Option<&Path>, folder: Option<&Path>, all: &Catalog) -> Result<Self, Error> {
        let real =
            |folder: &Path| folder.canonicalize().map_err(|cause| Error::file(folder.display(), &cause));
        let real_folder = folder.map(real).transpose()?;
        let path = path.map(PathBuf::from).or_else(|| scan::locate(folder?, FILE_IN_FOLDER));
        let source = path.as_deref().map(read_text).transpose()?.unwrap_or_default();
        let scan = real_folder.as_deref().map(FolderScan::of).transpose()?;
        let own_folder = real_folder.map(|folder| if folder.is_dir() { folder } else { folder_of(&folder) });
        let folders = own_folder.into_iter().chain(path.as_deref().map(folder_of)).collect();
        let mut settings =
            Self::parse(&source, Sources { built_in: all, folders, scan }).map_err(|(span, cause)| {
                let line = source.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
                Error::at(path.as_deref().unwrap_or(Path::new("")).display(), line, cause)
            })?;
        if settings.exhibits.is_empty() {
            let place = folder.or(path.as_deref()).unwrap_or(Path::new(".")).display();
            let notes: String = settings.notes.iter().map(|note| format!("\n  {note}")).collect();
            return Err(Error::new(format!("{place} has no program to show{notes}")));
        }
        if let (Some(log), Some(path)) = (&mut settings.usage_log, &path) {
            *log = folder_of(path).join(&*log);
        }
        Ok(Self { path, ..settings })
    }

    fn parse(source: &str, mut sources: Sources) -> Checked<Self> {
        let file: File = toml::from_str(source)
            .map_err(|error| (error.span().unwrap_or_default(), error.message().into()))?;
        if let Some(version) = file.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            return Err((version.span(), format!("this b800 reads version {VERSION}")));
        }
        let exhibits = file.exhibits(&mut sources)?;
        let has_pictures = exhibits.iter().any(|exhibit| exhibit.entry.has_picture);
        let is_exhibition = has_pictures || exhibits.iter().any(|exhibit| !exhibit.is_built_in());
        let or_default =
            |given: &file::Text, default: &str| given.clone().unwrap_or(Spanned::new(0..0, default.into()));
        // Programs of the time rarely know this key, since the first keyboards lacked it.
        let home = or_default(&file.home, "F12");
        let mut transliterator = Transliterator::default();
        let (labels, words) = file.words(home.get_ref().trim(), &mut transliterator)?;
        let skipped = sources.scan.iter().flat_map(|scan| &scan.skipped);
        let notes = skipped.map(|(name, reason)| format!("{name} is left out: {reason}"));
        let read_list = |name: &String| read_text(&sources.file(name)?).map_err(|error| error.to_string());
        let list = if_given(&file.scores.refused_file, read_list)?.unwrap_or_default();
        let listed = list
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(|line| line.split([',', ';', '\t']));
        let refused = file.scores.refused.iter().map(String::as_str).chain(listed);
        Ok(Self {
            path: None,
            options: Options {
                adapter: file.adapter,
                phosphor: file.phosphor,
                sound_card: file.sound_card,
                crt: file.crt,
                ..Options::default()
            },
            catalog: sources.built_in.clone(),
            playlist: file.playlist(&exhibits, &sources)?,
            has_menu: exhibits.len() > 1 || file.always_menu,
            exhibits,
            labels: MenuLabels { is_exhibition, has_pictures, ..labels },
            words,
            idle_limit: Time::from_secs(number(&file.idle_seconds, SECONDS, 60)?),
            countdown: Time::from_secs(number(&file.countdown_seconds, 0..=600, 10)?),
            volume: number(&file.volume, 0..=100, 100)? as f32 / 100.0,
            chord: checked(&or_default(&file.chord, DEFAULT_CHORD), |chord| parse_chord(chord))?,
            home: checked(&home, |name| key_names::parse_key(name.trim()))?,
            is_hint_steady: file.steady_hint,
            remapped: remapping(&file.keys)?,
            name_rules: NameRules::new(file.scores.initials_only, refused),
            clears_daily: file.scores.clear_daily,
            usage_log: file.usage_log.as_ref().map(PathBuf::from),
            notes: notes.chain(transliterator.note()).collect(),
        })
    }

    /// The files in the root of the built-in programs' drive that are kept from one visit to the next.
    pub fn score_files(&self) -> Vec<String> {
        self.catalog.0.iter().flat_map(|program| program.score_files.clone()).collect()
    }
}

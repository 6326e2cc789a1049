//! The shelf of titles that have been played, and the host's folders to open others from.

use super::entry::{Action, Departure, Details, Entry, MenuButton, Page, Preview, picture_of};
use super::wording::{long_time, sentence};
use crate::Error;
use crate::pc::Key;
use crate::programs::launch::FileType;
use crate::render::png::Image;
use crate::session::library::Title;
use crate::session::package;
use crate::session::player::Player;
use crate::session::player::resuming::unfinished_state;
use crate::session::player::switching::is_shelf;
use crate::text::{self, mask_controls};
use crate::vfs::{Drives, has_archive_name, has_image_name, split};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const DESCRIPTION: &str = "FILE_ID.DIZ";
const LARGEST_DESCRIPTION: u64 = 4_096;
const ADVICE: &str = "b800 opens zips and other archives, diskette images, folders, and .COM, .EXE and .BAT files. \
    You can also drop one on the window.";

/// The file or folder that the user opened a title by.
fn source_of(title: &Title) -> Option<&PathBuf> {
    title.record.start.paths().next()
}

fn title_entry(label: String, title: &Title) -> Entry {
    let (record, continues) = (&title.record, title.record.unfinished.is_some());
    let played = title.played().map(long_time).unwrap_or_default();
    let help = format!("{}\nLast played on {played}", mask_controls(split(&record.program).1));
    Entry::new(mask_controls(&label), help, Action::Leave(Departure::Title(title.clone().into(), continues)))
        .showing(Preview::Title(title.clone().into()), if continues { "Continue" } else { "Start" })
}

pub fn add_title(details: &mut Details, title: &Title, entry: &Entry) {
    let stored = || Some(Arc::new(Image::decode(&title.picture().ok()?).ok()?));
    details.picture = stored().or_else(|| {
        let (package, kept) = unfinished_state(title).ok()?;
        package.decode_state(&kept).ok().map(picture_of)
    });
    if entry.button.is_none() {
        return;
    }
    if title.record.unfinished.is_some() {
        let action = Action::Leave(Departure::Title(title.clone().into(), false));
        details.buttons.push(MenuButton { key: Key::Char(' '), text: "Start anew", action });
    }
    details.buttons.push(MenuButton {
        key: Key::Delete,
        text: "Hide",
        action: Action::Unlist(title.clone().into()),
    });
}

impl Player {
    fn shelf(&self) -> Result<Vec<Title>, Error> {
        self.host.library()?.shelf().map_err(|cause| Error::file("the library", &cause))
    }

    /// Where the latest title came from, or else where downloads go.
    fn last_folder(&self) -> PathBuf {
        let shelf = self.shelf().unwrap_or_default();
        let latest = shelf.iter().filter_map(|title| self.host.real_path(source_of(title)?.parent()?)).next();
        latest.or_else(|| self.host.places().into_iter().next()).unwrap_or_default()
    }

    pub(in crate::session::player) fn open_action(&self) -> Action {
        if self.abilities.has_folders { Action::Show(Page::Folder(self.last_folder())) } else { Action::Open }
    }

    pub(super) fn shelf_entries(&self) -> Result<Vec<Entry>, Error> {
        let (shelf, mut counts) = (self.shelf()?, BTreeMap::<_, usize>::new());
        for title in &shelf {
            *counts.entry(title.record.name.clone()).or_default() += 1;
        }
        let mut entries = Vec::new();
        for title in &shelf {
            let (name, file) = (&title.record.name, split(&title.record.program).1);
            let note = if counts[name] > 1 { mask_controls(file) } else { String::new() };
            entries.push(title_entry(name.clone(), title).noting(note));
        }
        let empty = if shelf.is_empty() { "The programs that you play will be kept here.\n\n" } else { "" };
        entries.extend((!shelf.is_empty()).then(Entry::default));
        let label = if shelf.is_empty() { "Open a program" } else { "Open another" };
        let advice = if self.abilities.has_folders { ADVICE.into() } else { ADVICE.replace(" folders,", "") };
        let open = Entry::new(label, format!("{empty}{advice}"), self.open_action());
        entries.push(open.showing(Preview::Nothing, "Open"));
        Ok(entries)
    }

    /// What can be played comes first, with the picture and the state of any that has been.
    pub(super) fn folder_entries(&self, folder: &Path) -> Vec<Entry> {
        let name_of =
            |path: &Path| mask_controls(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        let folder_entry = |label: String, path: &Path| {
            let entry =
                Entry::new(label, format!("A folder.\n\n{ADVICE}"), Action::Show(Page::Folder(path.into())));
            entry.noting("►").showing(Preview::Nothing, "Open")
        };
        let mut entries =
            Vec::from_iter(folder.parent().map(|parent| folder_entry("..".into(), parent).noting("▲")));
        if entries.is_empty() {
            let places = self.host.places().into_iter().filter(|place| place != folder);
            entries.extend(places.map(|place| folder_entry(mask_controls(&place.to_string_lossy()), &place)));
        }
        let mut found = match self.host.list_folder(folder) {
            Ok(found) => found,
            Err(cause) => {
                entries.push(Entry::remark("Not readable", sentence(&Error::file(folder.display(), &cause))));
                return entries;
            }
        };
        found.retain(|(path, _)| !package::is_junk(&name_of(path)));
        found.sort_by_cached_key(|(path, is_folder)| (*is_folder, name_of(path).to_lowercase()));
        let shelf = self.shelf().unwrap_or_default();
        let played = BTreeMap::from_iter(
            shelf.iter().rev().filter_map(|title| Some((source_of(title)?.as_path(), title))),
        );
        let playable = |label: String, path: &Path| match played.get(path) {
            Some(title) => title_entry(label, title),
            None => Entry::new(label, "", Action::Leave(Departure::Paths(vec![path.into()])))
                .showing(Preview::Path(path.into()), "Start"),
        };
        let is_program = |path: &Path| FileType::of(&name_of(path)).is_some();
        let files = || found.iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path);
        let is_set = files().filter(|path| has_image_name(path)).count() > 1;
        if (files().any(|path| is_program(path)) || is_set) && !is_shelf(&*self.host, folder) {
            let label = if is_set { "All as one set" } else { "This folder's program" };
            entries.push(playable(label.into(), folder));
        }
        for (path, is_folder) in &found {
            if *is_folder {
                entries.push(folder_entry(name_of(path), path));
            } else if has_archive_name(path) || is_program(path) {
                entries.push(playable(name_of(path), path));
            }
        }
        let first = usize::from(folder.parent().is_some()).min(entries.len().saturating_sub(1));
        if let Some(entry) = entries.get_mut(first) {
            entry.is_first_choice = true;
        }
        entries
    }

    /// Says what would start, and adds the description that shareware came with.
    pub(super) fn add_description(&self, details: &mut Details, path: &Path) {
        if !self.host.is_package(path) {
            details.text = "A program. Its folder will be drive C:.".into();
            return;
        }
        let mut drives = match self.host.open_folder(path) {
            Ok(storage) => Drives::new(storage),
            Err(cause) => return details.text = sentence(&Error::file("it cannot be opened", &cause)),
        };
        let programs = package::programs(&mut drives, "C:\\");
        details.text = match package::main_program(&mut drives, &programs, &package::title(path)) {
            Ok((main, _)) => format!("Its main program is {}.", mask_controls(split(&main).1)),
            Err(_) => "b800 will look for a program or diskettes in it.".into(),
        };
        let is_short = drives
            .kind(DESCRIPTION)
            .is_ok_and(|kind| kind.is_some_and(|kind| kind.size() <= LARGEST_DESCRIPTION));
        if let Some(bytes) = is_short.then(|| drives.read(DESCRIPTION).ok()).flatten() {
            details.text += &format!("\n\n{}", text::decode(text::before_end_of_file(&bytes)));
        }
    }
}

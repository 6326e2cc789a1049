//! The page's requests about what is stored: merging with IndexedDB, and the Files dialog.

use super::host::Browser;
use super::request::{Reply, StorageRequest};
use crate::Error;
use crate::bios::DateTime;
use crate::machine::state::{DRIVE, State};
use crate::session::Session;
use crate::session::library::mirror::{Batch, Mirror};
use crate::session::library::{AsideSet, Bundle, KeptFile, KeptState, Library, Manifest, Package, Slot};
use crate::vfs::{Base, Changes};
use serde_json::{Value, json};
use std::io;
use std::rc::Rc;

pub fn library_of(mirror: &Mirror) -> Library {
    Library::new(Rc::new(mirror.clone()))
}

/// The menu cannot wait for the database, so all that it may read is asked for at the start: the states, and the
/// files of an earlier edition. The mirror notes what is missing.
pub fn ask_for_contents(host: &Browser, session: &Session) {
    let Some(library) = &host.library else { return };
    let drives = session.machine.drives();
    for name in drives.drives().into_iter().filter_map(|drive| drives.package(drive)) {
        if let Ok(package) = library.package(&name) {
            package.check_states_are_loaded().ok();
            package.earlier_edition().map(|earlier| earlier.export(None));
        }
    }
}

fn with_batch((batch, bytes): (Batch, Vec<u8>)) -> Reply {
    Reply { fields: json!({ "batch": batch }), bytes }
}

fn newest_date(files: &[KeptFile]) -> Option<String> {
    files.iter().map(|file| file.details.stamp).max()?.moment().as_ref().map(DateTime::to_string)
}

fn size_of(files: &[KeptFile]) -> u64 {
    files.iter().map(|file| file.size).sum()
}

fn describe(package: &Package) -> io::Result<Value> {
    let files = package.kept_files()?;
    let state = |state: &KeptState| {
        let slot = match state.slot {
            Slot::Quick => "Quick state".into(),
            Slot::Numbered(number) => format!("Slot {number}"),
            Slot::Continue => "Automatic state".into(),
        };
        let (title, date) = (format!("{slot} of {}", state.title()), state.date.to_string());
        json!({ "id": state_id(state), "title": title, "date": date, "size": state.size })
    };
    let set = |set: &AsideSet| json!({ "id": set.name, "title": set.summary(), "date": set.date.to_string(), "size": size_of(&set.files) });
    let printout = |(name, size): &(String, u64)| json!({ "id": name, "title": name, "size": size });
    Ok(json!({
        "id": package.name(),
        "title": package.manifest.name,
        "link": package.manifest.link,
        "keys": package.manifest.locations,
        "count": files.len(),
        "date": newest_date(&files),
        "size": size_of(&files),
        "states": Vec::from_iter(package.states()?.iter().rev().map(state)),
        "printouts": Vec::from_iter(package.list_printouts()?.iter().rev().map(printout)),
        "sets": Vec::from_iter(package.aside_sets()?.iter().rev().map(set)),
    }))
}

fn state_id(state: &KeptState) -> String {
    state.location.parts.join("/")
}

fn gone() -> io::Error {
    io::Error::other("it is no longer stored")
}

pub fn find_state(package: &Package, id: &str) -> io::Result<KeptState> {
    package.states()?.into_iter().find(|state| state_id(state) == id).ok_or_else(gone)
}

fn find_set(package: &Package, id: &str) -> io::Result<AsideSet> {
    package.aside_sets()?.into_iter().find(|set| set.name == id).ok_or_else(gone)
}

fn imported(package: &Package, count: usize, replaced: Option<AsideSet>) -> Reply {
    let replaced = replaced.as_ref().map(AsideSet::summary);
    Reply::with(
        json!({ "id": package.name(), "title": package.manifest.name, "count": count, "replaced": replaced }),
    )
}

/// Takes over one program's rows from version 1 of the database: its changes and its state, either of which may be
/// empty. If one cannot be read, nothing is taken, and the page leaves the rows alone.
fn migrate(library: &Library, mut manifest: Manifest, changes: &[u8], state: &[u8]) -> io::Result<()> {
    let changes = (!changes.is_empty()).then(|| DRIVE.decode::<Changes>(changes));
    let changes = changes.transpose().map_err(io::Error::other)?;
    let decoded = (!state.is_empty()).then(|| State::decode(state)).transpose().map_err(io::Error::other)?;
    let state_base = decoded.as_ref().and_then(|state| state.drives.base(state.program_drive()));
    if let Some(Base::Zip(fingerprint)) = changes.as_ref().map(|changes| changes.base).or(state_base) {
        manifest.fingerprints.push(fingerprint);
    }
    let mut package = library.adopt(&manifest)?;
    if let Some(changes) = changes {
        package.import_older(Bundle::of_changes(&changes))?;
    }
    let Some(decoded) = decoded else { return Ok(()) };
    for stored in package.states()?.iter().filter(|stored| stored.size == state.len() as u64) {
        if package.read_state(stored)? == state {
            return Ok(());
        }
    }
    package.save_state(&decoded.program(), Slot::Quick, state).map(drop)
}

pub fn answer(mirror: &Mirror, request: StorageRequest, bytes: &[u8]) -> Result<Reply, Error> {
    act(mirror, request, bytes).map_err(|cause| Error::new(cause.to_string()))
}

fn act(mirror: &Mirror, request: StorageRequest, bytes: &[u8]) -> io::Result<Reply> {
    let library = library_of(mirror);
    match request {
        StorageRequest::Merge { revision, rows } => {
            match rows {
                Some(rows) => mirror.set_rows(revision, rows),
                None if !mirror.knows(revision) => return Ok(Reply::with(json!({ "wants_rows": true }))),
                None => {}
            }
            let wanted = mirror.wanted();
            return Ok(if wanted.is_empty() {
                with_batch(mirror.merge())
            } else {
                Reply::with(json!({ "wanted": wanted }))
            });
        }
        StorageRequest::Contents { path } => mirror.give(&path, bytes),
        StorageRequest::Confirm {} => mirror.confirm(),
        StorageRequest::Unsaved {} => return Ok(mirror.unsaved().map_or_else(Reply::empty, with_batch)),
        StorageRequest::Recover { batch } => mirror.recover(&batch, bytes)?,
        StorageRequest::Migrate { key, title, link, changes_length } => {
            let (changes, state) =
                bytes.split_at_checked(changes_length).ok_or(io::ErrorKind::InvalidData)?;
            let mut manifest = Manifest::named(title);
            manifest.locations.push(key);
            manifest.link = link;
            migrate(&library, manifest, changes, state)?;
        }
        StorageRequest::List {} => {
            let packages = library.packages()?.iter().map(describe).collect::<io::Result<Vec<_>>>()?;
            return Ok(Reply::with(json!({ "packages": packages })));
        }
        StorageRequest::Link { id } => {
            return Ok(Reply::with(json!({ "link": library.package(&id)?.manifest.link })));
        }
        StorageRequest::Export { id, state, set } => {
            let package = library.package(&id)?;
            return Ok(Reply::of_bytes(match (state, set) {
                (Some(state), _) => package.read_state(&find_state(&package, &state)?)?,
                (_, Some(set)) => package.export_set(&find_set(&package, &set)?)?.to_zip()?,
                _ => package.export(None)?.to_zip()?,
            }));
        }
        StorageRequest::Printout { id, name } => {
            return Ok(Reply::of_bytes(library.package(&id)?.printouts().read(&name)?));
        }
        StorageRequest::IsExport {} => {
            return Ok(Reply::with(json!({ "is_export": Bundle::is_export(bytes) })));
        }
        StorageRequest::Import { id, is_chosen, set } => {
            let mut package = library.package(&id)?;
            let bundle = match set {
                Some(set) => package.export_set(&find_set(&package, &set)?)?,
                None => Bundle::from_zip(bytes)?,
            };
            if let Some(manifest) =
                bundle.manifest.as_ref().filter(|manifest| !manifest.fingerprints.is_empty())
                && !is_chosen
            {
                // The site may have replaced the zip that the download came from.
                let is_known =
                    library.packages()?.iter().any(|known| known.manifest.shares_edition(manifest));
                let is_linked =
                    package.manifest.name == manifest.name && package.manifest.link.starts_with('?');
                if is_known || !is_linked {
                    package = library.adopt(manifest)?;
                }
            }
            package.check_fits(&bundle)?;
            let replaced = package.import(&bundle, None)?;
            return Ok(imported(&package, bundle.file_count(), replaced));
        }
        StorageRequest::Remove { id } => library.package(&id)?.remove()?,
    }
    Ok(Reply::empty())
}

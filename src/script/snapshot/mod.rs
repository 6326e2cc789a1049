//! `snapshot NAME`: the screen against `NAME.snap` and `NAME.png` beside the script.
//!
//! Taking a [`Snapshot`] writes nothing, so that a run of tests can decide at its end what to store.

mod difference;
mod text;

pub use text::Grid;

use super::Files;
use super::mask::Mask;
use crate::Error;
use crate::hardware::video::Phase;
use crate::machine::Machine;
use crate::render::Framebuffer;
use crate::render::png::{self, Image};
use difference::{CellLayout, Difference};
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The suffixes of a snapshot's files, and of the pictures written on a mismatch.
pub const TEXT: &str = ".snap";
pub const PICTURE: &str = ".png";
pub const ACTUAL: &str = ".actual.png";
pub const DIFF: &str = ".diff.png";

/// A `snapshot` command.
pub struct SnapshotRequest {
    pub folder: PathBuf,
    pub name: String,
    pub(super) masks: Vec<Mask>,
    /// The script's file and line.
    pub location: String,
}

impl SnapshotRequest {
    pub fn file_name(&self, ending: &str) -> String {
        format!("{}{ending}", self.name)
    }

    pub fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(self.file_name(ending))
    }
}

pub struct CapturedScreen {
    pub grid: Grid,
    pub png: Vec<u8>,
}

/// A screen that differs from the stored snapshot, or has none.
pub struct Change {
    pub screen: CapturedScreen,
    layout: CellLayout,
    /// `None` if the snapshot is new.
    pub mismatch: Option<Mismatch>,
    /// The endings of the files that are missing or differ.
    outdated: Vec<&'static str>,
}

pub struct Mismatch {
    pub stored: CapturedScreen,
    /// Indices into the new screen's cells.
    pub cells: BTreeSet<usize>,
    pub report: String,
    /// The picture with those cells marked.
    pub marked_png: Vec<u8>,
}

pub struct Snapshot {
    pub request: SnapshotRequest,
    pub change: Option<Change>,
}

/// Whether these are the bytes of a `.snap` file of ours. Other tools use that ending too.
pub fn is_snapshot(bytes: &[u8]) -> bool {
    text::parse(bytes, Path::new("")).is_ok()
}

fn read(files: &dyn Files, path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match files.read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|cause| Error::file(path.display(), &cause)),
    }
}

impl Snapshot {
    /// Fails only if a stored file cannot be read, or may not be a snapshot's.
    ///
    /// The picture is taken with cursor and blinking text lit, so that it does not depend on the instant.
    pub fn take(machine: &Machine, files: &dyn Files, request: SnapshotRequest) -> Result<Self, Error> {
        let (text_path, picture_path) = (request.path(TEXT), request.path(PICTURE));
        let stored_grid =
            read(files, &text_path)?.map(|bytes| text::parse(&bytes, &text_path)).transpose()?;
        let stored_png = read(files, &picture_path)?;
        let stored_image = stored_png.as_deref().map(Image::decode).transpose();
        let stored_image =
            stored_image.map_err(|cause| Error::new(format!("{}: {cause}", picture_path.display())))?;

        let grid = Grid::of(machine);
        let (framebuffer, style) = machine.with_video(|video| {
            let picture = video.picture(Phase::LIT).with_raster_effects(machine.now());
            (Framebuffer::<u8>::of(&picture), picture.style)
        });
        let dots = framebuffer.dots().iter().map(|&colour| style.palette.colour(colour)).collect();
        let image = Image { width: framebuffer.width(), dots };
        let layout = CellLayout {
            cell_width: style.cell_width,
            cell_height: style.cell_height,
            is_graphics: machine.geometry().is_graphics,
        };

        if stored_grid.is_none() && stored_image.as_ref().is_some_and(|stored| *stored != image) {
            return Err(Error::new(format!(
                "{} has no {} beside it, so it may be another picture; remove it, or choose another name",
                picture_path.display(),
                request.file_name(TEXT)
            )));
        }
        let mut mismatch = None;
        if let (Some(stored_grid), Some(stored_image), Some(png)) = (&stored_grid, &stored_image, stored_png)
        {
            let found =
                Difference::between((stored_grid, stored_image), (&grid, &image), layout, &request.masks);
            let Some(difference) = found else { return Ok(Self { request, change: None }) };
            mismatch = Some(Mismatch {
                stored: CapturedScreen { grid: stored_grid.clone(), png },
                marked_png: difference.picture((&grid, &image), layout).encode(),
                cells: difference.cells,
                report: difference.report,
            });
        }
        let mut outdated = Vec::new();
        outdated.extend((stored_grid.as_ref() != Some(&grid)).then_some(TEXT));
        outdated.extend((stored_image.as_ref() != Some(&image)).then_some(PICTURE));
        let screen = CapturedScreen { grid, png: png::encode(&framebuffer) };
        Ok(Self { request, change: Some(Change { screen, layout, mismatch, outdated }) })
    }

    /// Whether this snapshot would pass if `change`, from another snapshot of the same name, were stored.
    pub fn agrees_with(&self, change: &Change) -> bool {
        let stored = change.mismatch.as_ref().map(|mismatch| &mismatch.stored);
        let Some(own) = self.change.as_ref().map(|own| &own.screen).or(stored) else { return false };
        let (Ok(image), Ok(own_image)) = (Image::decode(&change.screen.png), Image::decode(&own.png)) else {
            return false;
        };
        let masks = &self.request.masks;
        Difference::between((&own.grid, &own_image), (&change.screen.grid, &image), change.layout, masks)
            .is_none()
    }

    /// Stores the screen, and returns the files that it has written.
    pub fn store(&self, files: &dyn Files) -> Result<Vec<PathBuf>, Error> {
        let Some(Change { screen, outdated, .. }) = &self.change else { return Ok(Vec::new()) };
        for (ending, bytes) in [(TEXT, text::write(&screen.grid).as_bytes()), (PICTURE, &screen.png)] {
            if outdated.contains(&ending) {
                files.write(&self.request.path(ending), bytes)?;
            }
        }
        Ok(outdated.iter().map(|ending| self.request.path(ending)).collect())
    }

    /// Removes the pictures of an earlier mismatch.
    pub fn discard_pictures(&self, files: &dyn Files) {
        files.discard(&self.request.path(ACTUAL));
        files.discard(&self.request.path(DIFF));
    }

    /// Writes the pictures of a mismatch.
    pub fn write_diff_pictures(&self, files: &dyn Files) -> Result<(), Error> {
        let Some(change) = &self.change else { return Ok(()) };
        let Some(mismatch) = &change.mismatch else { return Ok(()) };
        files.write(&self.request.path(ACTUAL), &change.screen.png)?;
        files.write(&self.request.path(DIFF), &mismatch.marked_png)
    }

    /// `None` if the snapshot matches.
    pub fn failure_message(&self) -> Option<String> {
        let (change, name) = (self.change.as_ref()?, &self.request.name);
        let path = |ending| self.request.path(ending).display().to_string();
        Some(match &change.mismatch {
            Some(Mismatch { report, .. }) => {
                format!("snapshot {name} differs\n{report}  see {} and {}", path(ACTUAL), path(DIFF))
            }
            None => format!(
                "snapshot {name}: {} is missing; `b800 test --update` stores it",
                path(change.outdated[0])
            ),
        })
    }
}

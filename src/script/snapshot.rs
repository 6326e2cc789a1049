//! `snapshot NAME`: the screen against `NAME.snap` and `NAME.png` beside the script.

use super::Files;
use super::snapshot_text::{self, Grid};
use crate::hardware::video::{Cell, Phase};
use crate::machine::Machine;
use crate::render::Framebuffer;
use crate::render::png::{self, Image};
use crate::{Error, cp437};
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

const MOST_CELLS_NAMED: usize = 8;
const MARK: u32 = 0xFF_2060;

fn read(files: &dyn Files, path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match files.read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|cause| Error::file(path.display(), &cause)),
    }
}

/// Compares, or with `update` stores what differs.
///
/// The picture is taken with cursor and blinking text lit, so that it does not depend on the instant.
pub fn compare(
    machine: &Machine,
    files: &dyn Files,
    folder: &Path,
    name: &str,
    update: bool,
) -> Result<(), Error> {
    let path = |ending: &str| folder.join(format!("{name}.{ending}"));
    let (text_path, picture_path, actual_path, diff_path) =
        (path("snap"), path("png"), path("actual.png"), path("diff.png"));
    let stored_grid =
        read(files, &text_path)?.map(|bytes| snapshot_text::parse(&bytes, &text_path)).transpose()?;
    let decode = |bytes: Vec<u8>| {
        Image::decode(&bytes).map_err(|cause| Error::new(format!("{}: {cause}", picture_path.display())))
    };
    let stored_image = read(files, &picture_path)?.map(decode).transpose()?;

    let grid = Grid { columns: machine.geometry().columns, cells: machine.cells() };
    let (framebuffer, style) = machine.with_video(|video| {
        let picture = video.picture(Phase::LIT);
        (Framebuffer::<u8>::of(&picture), picture.style)
    });
    let dots = framebuffer.dots().iter().map(|&colour| style.palette.colour(colour)).collect();
    let image = Image { width: framebuffer.width(), dots };

    if update && stored_grid.as_ref() != Some(&grid) {
        files.write(&text_path, snapshot_text::write(&grid).as_bytes())?;
    }
    if update && stored_image.as_ref() != Some(&image) {
        files.write(&picture_path, &png::encode(framebuffer.clone(), true))?;
    }
    if update || (stored_grid.as_ref() == Some(&grid) && stored_image.as_ref() == Some(&image)) {
        // Pictures of an earlier failure would mislead.
        files.discard(&actual_path);
        files.discard(&diff_path);
        return Ok(());
    }
    let missing = if stored_grid.is_some() { &picture_path } else { &text_path };
    let Some((stored_grid, stored_image)) = stored_grid.zip(stored_image) else {
        return Err(Error::new(format!(
            "snapshot {name}: {} is missing; `b800 test --update` stores it",
            missing.display()
        )));
    };

    let (columns, rows) = grid.size();
    // A strip of dots beyond the last whole cell counts with that cell.
    let cell_of = |dot: usize| {
        let (x, y) = (dot % image.width, dot / image.width);
        (y / style.cell_height).min(rows - 1) * columns + (x / style.cell_width).min(columns - 1)
    };
    let mut differing = BTreeSet::new();
    let mut report = if stored_grid.size() == grid.size() {
        differing
            .extend((0..grid.cells.len()).filter(|&index| grid.cells[index] != stored_grid.cells[index]));
        describe_cells(&differing, &stored_grid.cells, &grid.cells, columns)
    } else {
        let (stored_columns, stored_rows) = stored_grid.size();
        format!("  the screen has {columns}x{rows} cells, not {stored_columns}x{stored_rows}\n")
    };
    if (stored_image.width, stored_image.dots.len()) == (image.width, image.dots.len()) {
        let only_dots = report.is_empty();
        differing.extend(
            (0..image.dots.len()).filter(|&dot| image.dots[dot] != stored_image.dots[dot]).map(cell_of),
        );
        if only_dots {
            let cause = if machine.geometry().is_graphics { "" } else { " (cursor, font or palette)" };
            report = format!(
                "  characters and attributes match, but the dots differ{cause}\n{}",
                list(&differing, columns, |index| place(index, columns))
            );
        }
    } else {
        let size = |image: &Image| format!("{}x{}", image.width, image.dots.len() / image.width);
        report += &format!("  the picture is {}, not {}\n", size(&image), size(&stored_image));
    }
    let mark = |(dot, &colour): (usize, &u32)| match differing.contains(&cell_of(dot)) {
        true => (colour >> 1 & 0x7F_7F7F) + (MARK >> 1 & 0x7F_7F7F),
        false => colour >> 2 & 0x3F_3F3F,
    };
    files.write(&actual_path, &png::encode(framebuffer, true))?;
    files.write(
        &diff_path,
        &Image { width: image.width, dots: image.dots.iter().enumerate().map(mark).collect() }.encode(),
    )?;
    Err(Error::new(format!(
        "snapshot {name} differs\n{report}  see {} and {}",
        actual_path.display(),
        diff_path.display()
    )))
}

/// Rows and columns count from 1, as an editor shows them.
fn place(index: usize, columns: usize) -> String {
    format!("row {}, column {}", index / columns + 1, index % columns + 1)
}

fn list(differing: &BTreeSet<usize>, columns: usize, describe: impl Fn(usize) -> String) -> String {
    let mut lines: String =
        differing.iter().take(MOST_CELLS_NAMED).map(|&index| format!("  {}\n", describe(index))).collect();
    if differing.len() > MOST_CELLS_NAMED {
        let rows: BTreeSet<usize> = differing.iter().map(|index| index / columns + 1).collect();
        let rows: Vec<String> = rows.iter().map(usize::to_string).collect();
        lines += &format!("  {} cells in all, in rows {}\n", differing.len(), rows.join(", "));
    }
    lines
}

fn describe_cells(differing: &BTreeSet<usize>, stored: &[Cell], actual: &[Cell], columns: usize) -> String {
    let cell = |cell: Cell| {
        format!(
            "'{}' ({:02X}) attribute {:02X}",
            cp437::to_char(cell.character),
            cell.character,
            cell.attribute
        )
    };
    let mut report = list(differing, columns, |index| {
        format!("{}: expected {}, found {}", place(index, columns), cell(stored[index]), cell(actual[index]))
    });
    for (row, pair) in (1..).zip(stored.chunks(columns).zip(actual.chunks(columns))) {
        let [old, new] = [pair.0, pair.1]
            .map(|cells| cells.iter().map(|cell| cp437::to_char(cell.character)).collect::<String>());
        if old != new {
            report += &format!("  -{row:02} |{old}|\n  +{row:02} |{new}|\n");
        }
    }
    report
}

//! Chooses what is drawn over the machine's picture: a banner, and the picture on a placard.

use super::{Controller, Mode};
use crate::hardware::video::{COLUMNS, Overlay, ROWS};
use crate::render::{Area, Banner, Fit, Inset};
use crate::session::Session;

const SEPARATOR: &str = "  ·  ";

/// The cells that a banner covers on the menu.
fn cells_of(banner: &Banner, session: &Session) -> Option<Area> {
    let banner = banner.placed(session.machine.geometry());
    let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
    let covered = cells.filter(|&(row, column)| banner.cell(row, column).is_some());
    covered
        .map(|(row, column)| Area { columns: column..column + 1, lines: row..row + 1 })
        .reduce(Area::joined)
}

impl Controller {
    /// The program's name and the invitation share a row if they fit.
    fn attract_banner(&self, title: &str, columns: usize) -> Option<Banner> {
        let words = &self.settings.words;
        let showing = words.showing.replace("{title}", title);
        let parts: Vec<&str> = [&showing, &words.any_key]
            .into_iter()
            .map(|part| part.trim())
            .filter(|part| !part.is_empty())
            .collect();
        let line = parts.join(SEPARATOR);
        let lines = if line.chars().count() <= columns { vec![line.as_str()] } else { parts };
        (!line.is_empty()).then(|| Banner::at_bottom(&lines))
    }

    /// The banner to draw over the picture.
    pub fn banner(&self, session: &Session) -> Option<Banner> {
        let (now, words) = (self.machines.now(session), &self.settings.words);
        if let Mode::Attract { title, .. } = &self.mode {
            self.attract_banner(title, session.machine.geometry().columns)
        } else if self.is_counting_down(now) {
            let seconds = (self.deadline() - now).as_millis().div_ceil(1_000).to_string();
            Some(Banner::in_middle(&[&words.still_there, &words.countdown.replace("{seconds}", &seconds)]))
        } else if now < self.failure_until {
            Some(Banner::in_middle(&[&words.failed]))
        } else if let Some((_, set)) =
            session.machine.drives().diskette_set().filter(|_| now < self.input.swap_until)
        {
            Some(Banner::at_top_right(&format!("A: {}/{}", set.inserted, set.count)))
        } else {
            self.hint(now).map(Banner::at_top_right)
        }
    }

    /// The picture of the entry that is selected in the menu. It lies behind `banner`.
    pub fn inset(&self, session: &Session, banner: Option<&Banner>) -> Option<Inset> {
        let exhibit = self.settings.exhibits.get(self.machines.selected_entry(session)?)?;
        let picture = exhibit.picture.as_ref()?;
        let (columns, lines) = self.settings.labels.picture_cells(&exhibit.entry)?;
        let fit = Fit::Centred {
            aspect: picture.aspect,
            behind: banner.and_then(|banner| cells_of(banner, session)),
        };
        Some(Inset { cells: Area { columns, lines }, image: picture.image.clone(), fit })
    }
}

//! The top of the menu: the logo, and the title and subtitle beside it.

use super::labels::{too_tall, too_wide, width};
use super::{MenuLabels, letters};
use crate::hardware::video::{Adapter, COLUMNS};
use crate::pc::Canvas;
use crate::pc::Colour::{self, Blue, Cyan, LightBlue, LightCyan, White};
use crate::text::wrap;
use std::ops::Range;

#[rustfmt::skip]
const LOGO: [&str; 5] = [
    "██       ▄█▀▀▀█▄  ▄█▀▀▀█▄  ▄█▀▀▀█▄",
    "██▄▄▄▄   ██   ██  ██  ▄██  ██  ▄██",
    "██   ██  ▄█▀▀▀█▄  ██▄█▀██  ██▄█▀██",
    "██   ██  ██   ██  ██▀  ██  ██▀  ██",
    "▀▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀ ",
];
#[rustfmt::skip]
const NARROW_LOGO: [&str; 4] = [
    "██     ▄█▀▀█▄ ▄█▀▀█▄ ▄█▀▀█▄",
    "██▄▄▄  ▀█▄▄█▀ ██  ██ ██  ██",
    "██  ██ ██  ██ ██  ██ ██  ██",
    "▀▀▀▀▀   ▀▀▀▀   ▀▀▀▀   ▀▀▀▀ ",
];
const LOGO_COLOURS: [Colour; 5] = [White, LightCyan, LightCyan, LightBlue, LightBlue];
const TOP: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = COLUMNS - LEFT;
const TITLE_LEFT: usize = 45;
const TITLE_ROWS: usize = 3;
/// The columns between the logo and the title.
const GAP: usize = 4;
/// With less room beside the logo, the title and subtitle go below it.
const NARROWEST_TITLE: usize = 24;
/// Beside a tall placard, the heading has the rows and columns above the list.
const COLUMN: Range<usize> = 1..29;
pub const HEADING_ROWS: usize = 8;

fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| width(line)).max().unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// The title stands beside the logo, and begins in this column.
    SideBySide(usize),
    Stacked,
    AboveList,
}

impl Layout {
    /// The columns for the title and the subtitle.
    fn title_columns(self) -> Range<usize> {
        match self {
            Self::SideBySide(left) => left..RIGHT,
            Self::Stacked => LEFT..RIGHT,
            Self::AboveList => COLUMN,
        }
    }
}

fn full_logo(labels: &MenuLabels) -> Vec<String> {
    match labels.logo.as_deref().map(|logo| logo.lines().collect::<Vec<_>>()).as_deref() {
        None => LOGO.map(String::from).into(),
        Some(&[line]) if widest(&letters::large(line)) <= RIGHT - LEFT => letters::large(line),
        Some(lines) => lines.iter().map(|&line| line.to_owned()).collect(),
    }
}

/// The logo in the largest letters that fit above the list. `None` for art that is too wide.
fn logo_above_list(labels: &MenuLabels) -> Option<Vec<String>> {
    let Some(logo) = &labels.logo else { return Some(NARROW_LOGO.map(String::from).into()) };
    let lines: Vec<String> = logo.lines().map(String::from).collect();
    let forms = match &lines[..] {
        [line] => vec![Some(letters::large(line)), letters::narrow(line), Some(wrap(line, COLUMN.len()))],
        _ => vec![Some(lines)],
    };
    forms.into_iter().flatten().find(|logo| widest(logo) <= COLUMN.len())
}

impl MenuLabels {
    /// Whether the details take the whole height of the screen, to have room for a picture.
    pub(super) fn has_tall_placard(&self) -> bool {
        self.has_pictures && logo_above_list(self).is_some()
    }
}

pub struct Heading {
    logo: Vec<String>,
    title: Vec<String>,
    subtitle: String,
    layout: Layout,
}

impl Heading {
    pub fn new(labels: &MenuLabels, adapter: Adapter) -> Self {
        let above_list = labels.has_pictures.then(|| logo_above_list(labels)).flatten();
        let is_above_list = above_list.is_some();
        let logo = above_list.unwrap_or_else(|| full_logo(labels));
        let layout = match widest(&logo) {
            _ if is_above_list => Layout::AboveList,
            0 => Layout::SideBySide(LEFT),
            logo if LEFT + logo + GAP + NARROWEST_TITLE <= RIGHT => {
                Layout::SideBySide(TITLE_LEFT.max(LEFT + logo + GAP))
            }
            _ => Layout::Stacked,
        };
        let adapter = match adapter {
            Adapter::Mda(_) => "MDA",
            Adapter::Cga => "CGA",
            Adapter::Vga => "VGA",
        };
        Self {
            logo,
            title: wrap(&labels.title, layout.title_columns().len()),
            subtitle: labels.subtitle.clone().unwrap_or_else(|| format!("{adapter} · 80x25 · 640 KB")),
            layout,
        }
    }

    fn logo_rows(&self) -> usize {
        self.logo.len().min(LOGO.len())
    }

    fn title_rows(&self) -> usize {
        match self.layout {
            Layout::SideBySide(_) => TITLE_ROWS,
            Layout::Stacked => 1,
            Layout::AboveList => self.title.len().min(HEADING_ROWS - self.logo_rows() - 1),
        }
    }

    pub fn cuts(&self) -> Vec<String> {
        let widest_line = self.logo.iter().max_by_key(|line| width(line));
        let cuts = [
            too_tall("the logo", &self.logo, LOGO.len()),
            widest_line.and_then(|line| too_wide("a line of the logo", line, RIGHT - LEFT)),
            too_tall("the title", &self.title, self.title_rows()),
            too_wide("the subtitle", &self.subtitle, self.layout.title_columns().len()),
        ];
        cuts.into_iter().flatten().collect()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let room = self.layout.title_columns();
        let centred = |columns: usize| room.start + room.len().saturating_sub(columns) / 2;
        let mut put = |row, left: usize, text: &str, colour: Colour| {
            canvas.text(row, left, &format!("{text:.0$}", room.end - left), colour.on(Blue));
        };
        let (logo_top, logo_left, title_top) = match self.layout {
            Layout::SideBySide(_) => (TOP, LEFT, TOP),
            Layout::Stacked => {
                (usize::from(self.logo.len() < LOGO.len()), centred(widest(&self.logo)), LOGO.len())
            }
            Layout::AboveList => {
                let top = (HEADING_ROWS - self.logo_rows() - self.title_rows() - 1).div_ceil(2);
                (top, centred(widest(&self.logo)), top + self.logo_rows())
            }
        };
        for ((row, line), colour) in (logo_top..).zip(&self.logo).zip(LOGO_COLOURS) {
            put(row, logo_left, line, colour);
        }
        let left_of = |text: &str| match self.layout {
            Layout::SideBySide(left) => left,
            _ => centred(width(text)),
        };
        for (row, line) in (title_top..).zip(&self.title).take(self.title_rows()) {
            put(row, left_of(line), line, White);
        }
        put(title_top + self.title_rows(), left_of(&self.subtitle), &self.subtitle, Cyan);
    }
}

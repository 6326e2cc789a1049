//! The top of the menu: the logo, and the title and subtitle beside it.

use super::MenuLabels;
use super::labels::{too_tall, too_wide, width};
use crate::cp437;
use crate::hardware::video::fonts::CGA_8X8;
use crate::hardware::video::{Adapter, COLUMNS};
use crate::pc::Canvas;
use crate::pc::Colour::{self, Blue, Cyan, LightBlue, LightCyan, White};
use crate::text::wrap;

#[rustfmt::skip]
const LOGO: [&str; 5] = [
    "██       ▄█▀▀▀█▄  ▄█▀▀▀█▄  ▄█▀▀▀█▄",
    "██▄▄▄▄   ██   ██  ██  ▄██  ██  ▄██",
    "██   ██  ▄█▀▀▀█▄  ██▄█▀██  ██▄█▀██",
    "██   ██  ██   ██  ██▀  ██  ██▀  ██",
    "▀▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀    ▀▀▀▀▀ ",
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
const FONT_SIZE: usize = 8;
const SPACE_WIDTH: usize = 3;

/// `text` in the 8x8 font, two dots to a cell and one column between letters.
fn large_letters(text: &str) -> Vec<String> {
    let mut rows = vec![String::new(); FONT_SIZE / 2];
    for code in text.chars().map(|glyph| cp437::from_char(glyph).unwrap_or(b'?')) {
        let glyph = &CGA_8X8[usize::from(code) * FONT_SIZE..][..FONT_SIZE];
        let bits = match glyph.iter().fold(0, |ink, line| ink | line) {
            0 => 0..SPACE_WIDTH as u32,
            ink => ink.trailing_zeros()..u8::BITS - ink.leading_zeros(),
        };
        for (row, pair) in rows.iter_mut().zip(glyph.chunks(2)) {
            let cell =
                |bit: u32| [' ', '▀', '▄', '█'][usize::from(pair[0] >> bit & 1 | (pair[1] >> bit & 1) << 1)];
            row.extend(bits.clone().rev().map(cell));
            row.push(' ');
        }
    }
    rows.iter().map(|row| row.trim_end().into()).collect()
}

fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| width(line)).max().unwrap_or_default()
}

pub struct Heading {
    logo: Vec<String>,
    title: Vec<String>,
    subtitle: String,
    /// Where the title begins, if it stands beside the logo.
    title_left: Option<usize>,
}

impl Heading {
    pub fn new(labels: &MenuLabels, adapter: Adapter) -> Self {
        let logo = match labels.logo.as_deref().map(|logo| logo.lines().collect::<Vec<_>>()).as_deref() {
            None => LOGO.map(String::from).into(),
            Some(&[line]) if widest(&large_letters(line)) <= RIGHT - LEFT => large_letters(line),
            Some(lines) => lines.iter().map(|&line| line.to_owned()).collect(),
        };
        let title_left = match widest(&logo) {
            0 => Some(LEFT),
            logo => Some(TITLE_LEFT.max(LEFT + logo + GAP)).filter(|left| left + NARROWEST_TITLE <= RIGHT),
        };
        let adapter = match adapter {
            Adapter::Mda(_) => "MDA",
            Adapter::Cga => "CGA",
            Adapter::Vga => "VGA",
        };
        Self {
            logo,
            title: wrap(&labels.title, RIGHT - title_left.unwrap_or(LEFT)),
            subtitle: labels.subtitle.clone().unwrap_or_else(|| format!("{adapter} · 80x25 · 640 KB")),
            title_left,
        }
    }

    fn title_rows(&self) -> usize {
        if self.title_left.is_some() { TITLE_ROWS } else { 1 }
    }

    pub fn cuts(&self) -> Vec<String> {
        let widest_line = self.logo.iter().max_by_key(|line| width(line));
        let cuts = [
            too_tall("the logo", &self.logo, LOGO.len()),
            widest_line.and_then(|line| too_wide("a line of the logo", line, RIGHT - LEFT)),
            too_tall("the title", &self.title, self.title_rows()),
            too_wide("the subtitle", &self.subtitle, RIGHT - self.title_left.unwrap_or(LEFT)),
        ];
        cuts.into_iter().flatten().collect()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let centred = |columns: usize| (COLUMNS.saturating_sub(columns) / 2).max(LEFT);
        let mut put = |row, left: usize, text: &str, colour: Colour| {
            canvas.text(row, left, &format!("{text:.0$}", RIGHT - left), colour.on(Blue));
        };
        let (logo_top, logo_left, title_top) = match self.title_left {
            Some(_) => (TOP, LEFT, TOP),
            None => (usize::from(self.logo.len() < LOGO.len()), centred(widest(&self.logo)), LOGO.len()),
        };
        for ((row, line), colour) in (logo_top..).zip(&self.logo).zip(LOGO_COLOURS) {
            put(row, logo_left, line, colour);
        }
        let left_of = |text: &str| self.title_left.unwrap_or(centred(width(text)));
        for (row, line) in (title_top..).zip(&self.title).take(self.title_rows()) {
            put(row, left_of(line), line, White);
        }
        put(title_top + self.title_rows(), left_of(&self.subtitle), &self.subtitle, Cyan);
    }
}

//! The displayed text. In a graphics mode it is read back from the dots, by the fonts of the ROM.

use super::{Cell, Phase, Picture, Video, fonts};
use std::sync::LazyLock;

const GLYPH_WIDTH: usize = 8;
/// At most this many of a cell's colours are tried as the foreground.
const MAX_FOREGROUNDS: usize = 4;
/// Off the grid, lines and corners look like glyphs everywhere. So text there needs a word of this many
/// letters or digits.
const SHORTEST_WORD: usize = 2;
const FILTER_BITS: u32 = 14;

/// A glyph's lines, the last one in the lowest byte.
type Shape = u128;

struct Font {
    height: usize,
    /// Sorted. Of two characters that look alike, the lower one comes first.
    glyphs: Vec<(Shape, u8)>,
    /// True at the [`filter_index`] of each letter and digit, which rules out most positions with one lookup.
    filter: Vec<bool>,
}

static FONTS: LazyLock<[Font; 3]> = LazyLock::new(|| fonts::GRAPHICS_FONTS.map(Font::new));

/// `edges` has a byte for each of a glyph's last eight lines, with a bit for each dot that differs from its
/// right neighbour. That is the same in any colours.
fn filter_index(edges: u64) -> usize {
    (edges.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - FILTER_BITS)) as usize
}

impl Font {
    fn new(rom: &[u8]) -> Self {
        let height = fonts::height(rom);
        let shapes = rom
            .chunks(height)
            .map(|lines| lines.iter().fold(0, |shape, &bits| shape << 8 | Shape::from(bits)));
        let mut glyphs: Vec<(Shape, u8)> = shapes.zip(0..=255).filter(|&(shape, _)| shape != 0).collect();
        glyphs.sort_unstable();
        glyphs.dedup_by_key(|(shape, _)| *shape);
        let mut filter = vec![false; 1 << FILTER_BITS];
        for &(shape, _) in glyphs.iter().filter(|(_, character)| character.is_ascii_alphanumeric()) {
            let last_lines = shape as u64;
            filter[filter_index((last_lines ^ last_lines >> 1) & 0x7F7F_7F7F_7F7F_7F7F)] = true;
        }
        Self { height, glyphs, filter }
    }

    fn character(&self, shape: Shape) -> Option<u8> {
        let index = self.glyphs.binary_search_by_key(&shape, |&(shape, _)| shape).ok()?;
        Some(self.glyphs[index].1)
    }
}

struct Bitmap {
    dots: Vec<u8>,
    width: usize,
    height: usize,
}

fn attribute(foreground: u8, background: u8) -> u8 {
    background << 4 | foreground & 15
}

impl Bitmap {
    /// The character whose top left dot is there. A cell of one colour is a space.
    fn cell(&self, font: &Font, x: usize, y: usize) -> Option<Cell> {
        if x + GLYPH_WIDTH > self.width || y + font.height > self.height {
            return None;
        }
        let lines = || (y..y + font.height).map(|y| &self.dots[y * self.width + x..][..GLYPH_WIDTH]);
        let corner = self.dots[y * self.width + x];
        if lines().all(|line| line == [corner; GLYPH_WIDTH]) {
            return Some(Cell { character: b' ', attribute: attribute(Cell::BLANK.attribute, corner) });
        }
        let mut foregrounds = Vec::with_capacity(MAX_FOREGROUNDS);
        for dot in lines().flatten() {
            if foregrounds.len() < MAX_FOREGROUNDS && !foregrounds.contains(dot) {
                foregrounds.push(*dot);
            }
        }
        // Some glyphs are the negative of another. Colour 0 is the likeliest background.
        foregrounds.sort_by_key(|&foreground| foreground == 0);
        foregrounds.iter().find_map(|&foreground| {
            let shape = lines().flatten().fold(0, |shape, &dot| shape << 1 | Shape::from(dot == foreground));
            let character = font.character(shape)?;
            let background = foregrounds.iter().rfind(|&&other| other != foreground)?;
            Some(Cell { character, attribute: attribute(foreground, *background) })
        })
    }

    /// The places where a letter or digit of each font may stand, as font, x and y.
    fn candidates(&self) -> Vec<(&'static Font, usize, usize)> {
        let (fonts, mut found) = (&*FONTS, Vec::new());
        // For each column, the edges of the last eight lines in the eight dots that end there.
        let mut columns = vec![0u64; self.width];
        for (bottom, line) in (1usize..).zip(self.dots.chunks(self.width)) {
            let mut edges = 0;
            for right in 1..self.width {
                edges = (edges << 1 | u64::from(line[right - 1] != line[right])) & 0x7F;
                columns[right] = columns[right] << 8 | edges;
                if columns[right] == 0 || right + 1 < GLYPH_WIDTH {
                    continue;
                }
                let index = filter_index(columns[right]);
                for font in fonts {
                    if font.filter[index] && bottom >= font.height {
                        found.push((font, right + 1 - GLYPH_WIDTH, bottom - font.height));
                    }
                }
            }
        }
        found
    }

    /// If a word begins at this place: the run of characters around it, and the x of the first.
    fn run(&self, font: &Font, x: usize, y: usize) -> Option<(usize, Vec<Cell>)> {
        let at = |x: usize| self.cell(font, x, y);
        let is_letter = |x: usize| at(x).is_some_and(|cell| cell.character.is_ascii_alphanumeric());
        if !(0..SHORTEST_WORD).all(|index| is_letter(x + index * GLYPH_WIDTH)) {
            return None;
        }
        let is_text = |x: &usize| at(*x).is_some_and(|cell| (b' '..=b'~').contains(&cell.character));
        let first = (0..=x).rev().step_by(GLYPH_WIDTH).take_while(is_text).last()?;
        Some((first, (first..).step_by(GLYPH_WIDTH).take_while(is_text).filter_map(at).collect()))
    }
}

impl Picture<'_> {
    fn raw_dots(&self) -> Vec<u8> {
        let (mut dots, mut buffer) = (Vec::new(), Vec::new());
        for line in 0..self.style.height {
            dots.extend_from_slice(self.raw_line(line, &mut buffer));
        }
        dots
    }

    /// The text that is drawn in a graphics mode, row by row, with a space for all else. Text that lies
    /// off the grid, or is in another of the ROM's fonts, goes to the nearest cells that are free.
    pub fn read_text(&self) -> Vec<Cell> {
        let (geometry, cell_height) = (self.geometry(), self.style.cell_height);
        let bitmap = Bitmap { dots: self.raw_dots(), width: geometry.width, height: geometry.height };
        let own_font = FONTS.iter().find(|font| font.height == cell_height);
        let on_grid = |index: usize| {
            let (row, column) = (index / geometry.columns, index % geometry.columns);
            bitmap.cell(own_font?, column * GLYPH_WIDTH, row * cell_height)
        };
        let mut cells: Vec<Cell> = (0..geometry.rows * geometry.columns)
            .map(|index| on_grid(index).unwrap_or(Cell::BLANK))
            .collect();
        let mut runs_read: Vec<(usize, usize, usize)> = Vec::new();
        for (font, x, y) in bitmap.candidates() {
            let is_on_grid = font.height == cell_height && x % GLYPH_WIDTH == 0 && y % cell_height == 0;
            let is_in = |&(top, start, end): &(usize, usize, usize)| {
                top == y && (start..end).contains(&x) && (x - start) % GLYPH_WIDTH == 0
            };
            if is_on_grid || runs_read.iter().any(is_in) {
                continue;
            }
            let Some((start, run)) = bitmap.run(font, x, y) else { continue };
            runs_read.push((y, start, start + run.len() * GLYPH_WIDTH));
            let row = ((y + font.height / 2) / cell_height).min(geometry.rows - 1);
            place(&run, &mut cells[row * geometry.columns..], start / GLYPH_WIDTH, geometry.columns);
        }
        cells
    }
}

/// Puts a run into the first of `rows`, or into the second if it would cover words in the first.
fn place(run: &[Cell], rows: &mut [Cell], column: usize, columns: usize) {
    let is_visible = |cell: &Cell| cell.character != b' ';
    let Some(first) = run.iter().position(is_visible) else { return };
    let Some(last) = run.iter().rposition(is_visible) else { return };
    let span = column + first..=column + last;
    let is_free =
        |row: &&mut [Cell]| !row[span.clone()].iter().any(|cell| cell.character.is_ascii_alphanumeric());
    if let Some(row) = rows.chunks_mut(columns).take(2).find(is_free) {
        row[span].copy_from_slice(&run[first..=last]);
    }
}
use crate::cp437;

impl Video {
    /// A value for comparing screens: the cells of text, or the dots and colours of graphics.
    pub fn contents(&self) -> impl PartialEq + use<> {
        if !self.geometry().is_graphics {
            return (self.cells(), None);
        }
        let picture = self.picture(Phase::LIT);
        (Vec::new(), Some((picture.raw_dots(), picture.style.palette)))
    }

    /// The displayed cells, row by row, as many as the [`Self::geometry`] says.
    pub fn cells(&self) -> Vec<Cell> {
        let geometry = self.geometry();
        if geometry.is_graphics {
            return self.picture(Phase::LIT).read_text();
        }
        Vec::from_iter((0..geometry.rows).map(|row| self.row(row))).concat()
    }

    /// The characters of [`Self::cells`]: a line for each row of the mode, with its `\n`.
    pub fn text(&self) -> String {
        let cells = self.cells();
        let mut text = String::with_capacity(cells.len());
        for row in cells.chunks(self.geometry().columns) {
            for cell in row {
                text.push(cp437::to_char(cell.character));
            }
            text.push('\n');
        }
        text
    }
}

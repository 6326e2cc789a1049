//! A picture inside an 80x25 text screen, such as a saved screen in a menu. No capture shows it.

use super::png::Image;
use super::resize::{fitted, resized};
use super::{Area, Scaler};
use crate::hardware::video::{COLUMNS, ROWS};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Inset {
    /// The columns and rows that it lies in.
    pub cells: Area,
    pub image: Arc<Image>,
    pub fit: Fit,
}

#[derive(Clone, PartialEq)]
pub enum Fit {
    /// At 4:3, as a monitor would show it, with black bars that fill the cells.
    Screen,
    /// With this width and height in proportion, and clear of the rows above and below. The cells around it show, and
    /// so do those in `behind`.
    Centred { aspect: (usize, usize), behind: Option<Area> },
}

impl PartialEq for Inset {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.fit == other.fit && Arc::ptr_eq(&self.image, &other.image)
    }
}

impl Inset {
    /// Draws at the window's resolution, so that small text in the image stays readable. Returns the pixels' area.
    pub(super) fn draw(&self, window: &mut Scaler) -> Area {
        let screen = window.picture_area();
        let x = |column: usize| screen.columns.start + column.min(COLUMNS) * screen.columns.len() / COLUMNS;
        let y = |row: usize| screen.lines.start + row.min(ROWS) * screen.lines.len() / ROWS;
        let pixels_of = |Area { columns, lines }: &Area| Area {
            columns: x(columns.start)..x(columns.end),
            lines: y(lines.start)..y(lines.end),
        };
        let area = pixels_of(&self.cells);
        if area.columns.is_empty() || area.lines.is_empty() || self.image.dots.is_empty() {
            return area;
        }
        if let Fit::Centred { aspect, behind } = &self.fit {
            let margins = 2 * screen.lines.len() / ROWS / 3;
            let size = fitted(*aspect, (area.columns.len(), area.lines.len().saturating_sub(margins)));
            return draw_centred(window, &resized(&self.image, size), area, behind.as_ref().map(pixels_of));
        }
        draw_screen(window, &self.image, area)
    }
}

/// The border sets the screen off from a background of its own colour, and covers the pixels that cells share.
fn draw_screen(window: &mut Scaler, image: &Image, area: Area) -> Area {
    let (source, size) = ((image.width, image.height()), window.window_size());
    let mut scaled = Scaler::new(source, (area.columns.len(), area.lines.len()), false);
    scaled.draw(&image.dots, &Area::whole(source));
    let border = 1 + area.columns.len() / 200;
    let widened =
        |range: &Range<usize>, end: usize| range.start.saturating_sub(border)..end.min(range.end + border);
    let outer = Area { columns: widened(&area.columns, size.0), lines: widened(&area.lines, size.1) };
    window.cover(&outer, &vec![0; outer.columns.len() * outer.lines.len()]);
    window.cover(&area, scaled.pixels());
    outer
}

fn draw_centred(window: &mut Scaler, image: &Image, room: Area, behind: Option<Area>) -> Area {
    let centred = |room: Range<usize>, size: usize| {
        let start = room.start + (room.len() - size) / 2;
        start..start + size
    };
    let area =
        Area { columns: centred(room.columns, image.width), lines: centred(room.lines, image.height()) };
    let (stride, mut pixels) = (window.window_size().0, image.dots.clone());
    if let Some(behind) = behind {
        for y in behind.lines.filter(|y| area.lines.contains(y)) {
            for x in behind.columns.clone().filter(|x| area.columns.contains(x)) {
                pixels[(y - area.lines.start) * image.width + x - area.columns.start] =
                    window.pixels()[y * stride + x];
            }
        }
    }
    window.cover(&area, &pixels);
    area
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::video::Phase;
    use crate::render::Renderer;
    use crate::{Config, Machine};

    #[test]
    fn an_inset_covers_its_cells_until_it_is_removed() {
        let (machine, mut renderer) = (Machine::new(&Config::default()), Renderer::default());
        let image = Arc::new(Image { width: 320, dots: vec![0x12_3456; 320 * 200] });
        let mut pixels_of = |inset| {
            renderer.set_inset(inset);
            let pixels = machine.with_video(|video| {
                renderer.draw(&video.picture(Phase::LIT), (800, 600), false).0.pixels().to_vec()
            });
            Vec::from_iter((0..pixels.len()).filter(|&at| pixels[at] == 0x12_3456))
        };
        // A cell is 10 by 24 pixels.
        let covered = pixels_of(Some(Inset {
            cells: Area { columns: 8..24, lines: 5..10 },
            image: image.clone(),
            fit: Fit::Screen,
        }));
        assert_eq!((covered.len(), covered[0]), (160 * 120, 120 * 800 + 80));
        // The room is 200 by 96 pixels, less two margins of 8.
        let fit = Fit::Centred { aspect: (1, 1), behind: Some(Area { columns: 0..80, lines: 2..3 }) };
        let covered = pixels_of(Some(Inset { cells: Area { columns: 10..30, lines: 1..5 }, image, fit }));
        assert_eq!(
            covered,
            Vec::from_iter((32..48).chain(72..112).flat_map(|y| y * 800 + 160..y * 800 + 240))
        );
        assert!(pixels_of(None).is_empty());
    }
}

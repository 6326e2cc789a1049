//! A picture inside an 80x25 text screen, such as a saved screen in a menu. No capture shows it.

use super::png::Image;
use super::{Area, Scaler};
use crate::hardware::video::{COLUMNS, ROWS};
use std::sync::Arc;

#[derive(Clone)]
pub struct Inset {
    /// The columns and rows that it covers. The image is shown at 4:3, as a monitor would show it.
    pub cells: Area,
    pub image: Arc<Image>,
}

impl PartialEq for Inset {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && Arc::ptr_eq(&self.image, &other.image)
    }
}

impl Inset {
    /// Draws at the window's resolution, so that small text in the image stays readable. Returns the pixels' area.
    pub(super) fn draw(&self, window: &mut Scaler) -> Area {
        let screen = window.picture_area();
        let x = |column: usize| screen.columns.start + column.min(COLUMNS) * screen.columns.len() / COLUMNS;
        let y = |row: usize| screen.lines.start + row.min(ROWS) * screen.lines.len() / ROWS;
        let Area { columns, lines } = &self.cells;
        let area = Area { columns: x(columns.start)..x(columns.end), lines: y(lines.start)..y(lines.end) };
        let source = (self.image.width, self.image.height());
        if area.columns.is_empty() || area.lines.is_empty() || self.image.dots.is_empty() {
            return area;
        }
        let mut scaled = Scaler::new(source, (area.columns.len(), area.lines.len()), false);
        scaled.draw(&self.image.dots, &Area::whole(source));
        window.cover(&area, scaled.pixels());
        area
    }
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
        let covered = pixels_of(Some(Inset { cells: Area { columns: 8..24, lines: 5..10 }, image }));
        assert_eq!((covered.len(), covered[0]), (160 * 120, 120 * 800 + 80));
        assert!(pixels_of(None).is_empty());
    }
}

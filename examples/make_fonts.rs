//! Makes the character ROMs in `fonts/` from the outlines in Debian's `fonts-pc`.
//!
//!     cargo run --example make_fonts -- /usr/share/fonts/pc fonts

use std::error::Error;
use std::path::PathBuf;
use ttf_parser::{Face, OutlineBuilder};

/// The TrueType file, the ROM image, the width of a source cell in pixels, and the number of scan lines.
const ROMS: [(&str, &str, u8, u8); 4] = [
    ("Px_IBM_VGA9.ttf", "vga-8x16.rom", 9, 16),
    ("Px_IBM_EGA8.ttf", "ega-8x14.rom", 8, 14),
    ("Px_IBM_MDA.ttf", "mda-8x14.rom", 9, 14),
    ("Px_IBM_CGA.ttf", "cga-8x8.rom", 8, 8),
];

type Point = (f32, f32);

/// The outlines trace square pixels, so they have straight edges only.
#[derive(Default)]
struct Polygon {
    edges: Vec<(Point, Point)>,
    pen: Point,
}

impl OutlineBuilder for Polygon {
    fn move_to(&mut self, x: f32, y: f32) {
        self.pen = (x, y);
    }
    fn line_to(&mut self, x: f32, y: f32) {
        self.edges.push((self.pen, (x, y)));
        self.pen = (x, y);
    }
    fn quad_to(&mut self, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }
    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, x: f32, y: f32) {
        self.line_to(x, y);
    }
    fn close(&mut self) {}
}

impl Polygon {
    fn covers(&self, x: f32, y: f32) -> bool {
        let crossings = self.edges.iter().filter(|(from, to)| from.0 > x && (from.1 > y) != (to.1 > y));
        crossings.map(|(from, to)| if to.1 > from.1 { 1 } else { -1 }).sum::<i32>() != 0
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [sources, out] = &folders[..] else { return Err("usage: make_fonts TTF_FOLDER ROM_FOLDER".into()) };
    for (source, name, dots, lines) in ROMS {
        let data = std::fs::read(sources.join(source)).map_err(|error| format!("{source}: {error}"))?;
        let face = Face::parse(&data, 0)?;
        let find = |glyph| face.glyph_index(glyph).ok_or(format!("{source} has no {glyph}"));
        let block = face.glyph_bounding_box(find('█')?).ok_or("the full block is empty")?;
        let dot_width = f32::from(block.width()) / f32::from(dots);
        let dot_height = f32::from(block.height()) / f32::from(lines);
        let mut rom = Vec::new();
        for byte in 0..=255 {
            let mut polygon = Polygon::default();
            face.outline_glyph(find(b800::cp437::to_char(byte))?, &mut polygon);
            for line in 0..lines {
                let y = f32::from(block.y_max) - (f32::from(line) + 0.5) * dot_height;
                let lit = |dot: u8| polygon.covers((f32::from(dot) + 0.5) * dot_width, y);
                rom.push((0..8).fold(0, |bits, dot| bits << 1 | u8::from(lit(dot))));
            }
        }
        std::fs::write(out.join(name), rom)?;
    }
    Ok(())
}

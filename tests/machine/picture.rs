//! Reading PNG files.

use std::path::Path;

pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// 0RGB.
    pub dots: Vec<u32>,
}

impl Picture {
    pub fn open(path: &Path) -> Self {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap()));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut data).unwrap();
        let dots = data
            .chunks(frame.color_type.samples())
            .map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]))
            .collect();
        Self { width: frame.width as usize, height: frame.height as usize, dots }
    }

    /// The screen after a script.
    pub fn after(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        crate::common::headless(folder.path(), &format!("{script}\nscreenshot screen.png"));
        Self::open(&folder.path().join("screen.png"))
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.dots[y * self.width + x]
    }

    /// The scan lines that are lit in a column of dots of the first row of cells.
    pub fn lit_lines(&self, x: usize) -> Vec<usize> {
        (0..self.height / 25).filter(|&y| self.at(x, y) != 0).collect()
    }
}

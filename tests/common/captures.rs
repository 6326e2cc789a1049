//! Reading capture files back, to check that they are complete.

use std::path::Path;

/// Checks that the header accounts for the whole file, and returns the number of samples.
pub fn complete_wav(path: &Path) -> u32 {
    const HEADER: u64 = 44;
    let samples = hound::WavReader::open(path).unwrap().len();
    assert_eq!(HEADER + 2 * u64::from(samples), path.metadata().unwrap().len());
    samples
}

/// Checks that every frame decodes and the trailer follows, and returns the length in hundredths of a second.
pub fn complete_gif(path: &Path) -> u32 {
    let bytes = std::fs::read(path).unwrap();
    assert_eq!(bytes.last(), Some(&b';'));
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    frames.into_iter().map(|frame| u32::from(frame.unwrap().delay)).sum()
}

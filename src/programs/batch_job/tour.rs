//! A guided tour: pictures with a caption, which advance automatically until a key is pressed.

use crate::Error;
use crate::hardware::clock::Time;
use crate::hardware::video::COLUMNS;
use crate::pc::Colour::{Black, Blue, LightGrey, White};
use crate::pc::{Canvas, Key, Outcome, Pc};
use crate::text::wrap;

/// A picture has the rows above this one.
pub const CAPTION_ROW: usize = 22;
const KEYS_ROW: usize = 24;
const MARGIN: usize = 2;
const FRAME_TIME: Time = Time::from_millis(120);
/// A page stays for nine seconds.
const FRAMES_PER_PAGE: usize = 75;

pub struct Page {
    /// Shown one after the other; the last one stays.
    pub frames: Vec<Canvas>,
    /// Up to two lines.
    pub caption: &'static str,
}

pub async fn show(pc: &Pc, title: &str, pages: &[Page]) -> Outcome {
    if !pc.has_screen() {
        return Err(Error::usage("the demonstration needs the PC's own screen"));
    }
    let (mut index, mut frame, mut auto_advances) = (0, 0, true);
    while let Some(page) = pages.get(index) {
        if let Some(picture) = page.frames.get(frame) {
            pc.show(&with_caption(picture.clone(), title, pages, index)).await;
        }
        let key = pc.key_before(pc.now() + FRAME_TIME).await;
        auto_advances &= key.is_none();
        if key.is_none() && (!auto_advances || frame < FRAMES_PER_PAGE) {
            frame += 1;
            continue;
        }
        frame = 0;
        index = match key {
            Some(Key::Escape | Key::Ctrl('C') | Key::Char('q' | 'Q')) => break,
            Some(Key::Left | Key::Up | Key::PageUp | Key::Backspace) => index.saturating_sub(1),
            Some(_) => index + 1,
            None => (index + 1) % pages.len(),
        };
    }
    pc.reset_screen();
    Ok(0)
}

fn with_caption(mut canvas: Canvas, title: &str, pages: &[Page], index: usize) -> Canvas {
    let (caption, bar) = (White.on(Blue), Black.on(LightGrey));
    canvas.fill(CAPTION_ROW, 0, KEYS_ROW - CAPTION_ROW, COLUMNS, ' ', caption);
    let lines = wrap(pages[index].caption, COLUMNS - 2 * MARGIN);
    debug_assert!(lines.len() <= KEYS_ROW - CAPTION_ROW, "{lines:?}");
    for (row, line) in (CAPTION_ROW..).zip(lines) {
        canvas.text(row, MARGIN, &line, caption);
    }
    canvas.fill(KEYS_ROW, 0, 1, COLUMNS, ' ', bar);
    canvas.text(KEYS_ROW, MARGIN, "Space Next   ← Back   Esc Leave", bar);
    let place = format!("{title}, on sample data   {} of {}", index + 1, pages.len());
    canvas.text(KEYS_ROW, COLUMNS - MARGIN - place.len(), &place, bar);
    canvas
}

//! A line typed at the console, echoed as a teletype would.

use super::editor::{Change, Edit, LineEditor};
use super::{Key, Pc};

const ERASE: &[u8] = b"\x08 \x08";

impl Pc {
    /// Reads a line of at most `limit` characters, with echo and Backspace.
    ///
    /// Returns `None` on Esc or Ctrl+C, and at the end of a batch job's input.
    pub async fn read_line(&self, limit: usize) -> Option<String> {
        let echo = async |bytes: &[u8]| {
            if !self.is_batch() {
                self.write(bytes).await;
            }
        };
        let mut line = LineEditor::new(limit);
        let is_entered = loop {
            let edit = match self.key_or_end().await {
                Some(Key::Enter) => break true,
                Some(Key::Escape | Key::Ctrl('C')) => break false,
                None => break !line.text().is_empty(),
                Some(Key::Backspace | Key::Left) => Edit::Backspace,
                Some(Key::Char(glyph)) => Edit::Type(glyph),
                Some(_) => continue,
            };
            match line.apply(edit) {
                Change::Inserted(glyph) | Change::Overwritten(glyph) => {
                    echo(&[self.console_byte(glyph)]).await
                }
                Change::Removed(count) => echo(&ERASE.repeat(count)).await,
                Change::Nothing => {}
            }
        };
        echo(b"\r\n").await;
        is_entered.then(|| line.text().into())
    }
}

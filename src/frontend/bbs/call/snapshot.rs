//! A node's local screen, as it is passed to `b800 watch`.

use crate::frontend::tty::Painter;
use crate::hardware::video::Phase;
use crate::machine::Machine;

/// Room for the largest text mode.
const SIZE: (u16, u16) = (80, 50);
const CLEAR: &str = "\x1b[2J";

pub struct Snapshot {
    pub text: String,
    /// Clears a UTF-8 terminal, and draws every cell.
    pub ansi: String,
}

impl Snapshot {
    pub fn of(machine: &Machine) -> Self {
        let ansi = machine.with_video(|video| Painter::new(SIZE).paint(&video.picture(Phase::LIT)));
        let rows: Vec<String> = machine.text().lines().map(|row| row.trim_end().into()).collect();
        Self { text: rows.join("\n"), ansi }
    }

    pub fn encode(&self) -> String {
        format!("{}\0{}", self.text, self.ansi)
    }

    pub fn decode(encoded: &str) -> Option<Self> {
        encoded.split_once('\0').map(|(text, ansi)| Self { text: text.into(), ansi: ansi.into() })
    }

    /// Erases only what is below the picture, since clearing the terminal for each frame would flicker.
    pub fn over_previous(&self) -> String {
        self.ansi.replacen(CLEAR, &format!("\x1b[{}H\x1b[J", self.text.split('\n').count()), 1)
    }
}

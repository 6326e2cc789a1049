//! The warning that the default terminal type does not match the console. The default is still used.

use crate::bios::{Position, TextScreen};
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, Cell};
use crate::pc::tasks::race;
use crate::pc::{Colour, Pc};
use crate::terminal::database::fitting_type;
use crate::terminal::definition::{Definition, Driver};
use std::pin::pin;

/// Garbage scrolls the warning away, so it is printed again after about a screenful, but at most this often.
const LEAST_INTERVAL: Time = Time::from_secs(3);
const BITS_PER_SCREEN: u64 = 20_000;
const BAR: u8 = Colour::Black.on(Colour::LightGrey);

pub struct TerminalMismatch {
    lines: [String; 2],
    makes_garbage: bool,
}

impl TerminalMismatch {
    pub fn new(pc: &Pc, definition: &Definition) -> Self {
        let makes_garbage = definition.driver == Driver::Strings;
        let problem = if makes_garbage {
            format!("The default terminal type does not fit this console, which is {}.", fitting_type(pc))
        } else {
            "The default terminal type draws on the PC's own screen.".into()
        };
        let remedy = "Esc quits; TERMSET changes it. TERMSET AUTO makes it fit every console.";
        Self { lines: [problem, remedy.into()], makes_garbage }
    }

    pub async fn print(&self, pc: &Pc) {
        pc.print(&format!("\n{}\n", self.lines.join("\n"))).await;
    }

    /// Runs `game`, and keeps the warning visible.
    pub async fn keep_showing(&self, pc: &Pc, game: impl Future<Output = ()>) {
        if !self.makes_garbage {
            return game.await;
        }
        if pc.has_screen() {
            // This is polled after each of the game's writes.
            let drawing = pc.until(|| {
                self.draw(pc);
                None
            });
            race(game, drawing).await;
            pc.reset_screen();
        } else {
            let interval = LEAST_INTERVAL.max(Time::from_periods(BITS_PER_SCREEN, pc.baud().into()));
            let mut game = pin!(game);
            loop {
                let ended = async {
                    game.as_mut().await;
                    Some(())
                };
                if race(ended, pc.wait(pc.now() + interval, || None)).await.is_some() {
                    break;
                }
                self.print(pc).await;
            }
        }
        self.print(pc).await;
    }

    fn draw(&self, pc: &Pc) {
        let mut board = pc.board();
        for (row, line) in (0..).zip(&self.lines) {
            for (column, character) in (0..).zip(format!(" {line:0$}", COLUMNS - 1).bytes()) {
                board.bios().screen().put(Position { row, column }, Cell { character, attribute: BAR });
            }
        }
    }
}

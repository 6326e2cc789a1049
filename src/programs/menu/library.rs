//! The entries that lead to the user's own programs, which the front end shows.

use crate::pc::{Pc, Program, UserChoice};

const SHELF: &str = "The programs that you have played, each with a picture of its screen. Continue one where you \
    left it, or start it anew.";
const OPEN: &str = "Play a DOS program of your own: a zip or another archive, a diskette image, a folder or an .EXE \
    file. Nothing has to be unpacked or installed.";

/// They come first in the list, and have no numbers.
pub fn entries(pc: &Pc) -> Vec<Program> {
    let entry = |title, caption, choice: UserChoice| {
        let main = move |pc: Pc, _| {
            let choice = choice.clone();
            async move {
                pc.tell_front_end(choice).await;
                Ok(0)
            }
        };
        Program::new(title, caption, main).in_menu(title, caption, &[])
    };
    if !(pc.settings().menu.asks_front_end && pc.has_screen()) {
        return Vec::new();
    }
    vec![entry("Your shelf", SHELF, UserChoice::Shelf), entry("Open a program", OPEN, UserChoice::Open)]
}

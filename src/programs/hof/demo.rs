//! HOF's tour. The real job runs on a drive of its own, in memory.

use super::Options;
use super::job::{self, RANKINGS, TEMPLATE};
use crate::bios::{Position, StandaloneScreen, TextScreen};
use crate::dos::ansi::AnsiSys;
use crate::hardware::video::{Adapter, COLUMNS};
use crate::pc::Canvas;
use crate::pc::Colour::{
    Black, Brown, Cyan, DarkGrey, Green, LightCyan, LightGreen, LightGrey, White, Yellow,
};
use crate::programs::batch_job::tour::{CAPTION_ROW, Page};
use crate::text::before_end_of_file;
use crate::vfs::{Drives, Memory};
use crate::{Error, cp437};
use std::sync::LazyLock;

const PAST_WINNERS: [(&str, &str); 6] = [
    ("Iron Duke", "1991-03-09"),
    ("Night Owl", "1991-05-28"),
    ("Major Mayhem", "1991-07-14"),
    ("Snow Leopard", "1991-09-21"),
    ("Dice Baron", "1991-11-02"),
    ("Night Owl", "1991-12-30"),
];
const TODAY: &str = "1992-02-24";
const PLAYERS: [(&str, usize); 6] = [
    ("Dice Baron", 63),
    ("Iron Duke", 38),
    ("Queen of Peru", 80),
    ("Night Owl", 74),
    ("Paper Tiger", 17),
    ("Snow Leopard", 52),
];
const WINNING_SCORE: usize = 80;
const RACE_FRAMES: usize = 20;
const BAR_LEFT: usize = 24;
/// A picture arrives in this many pieces, as it did over a modem.
const MODEM_FRAMES: usize = 16;

/// The pages are cached, because drawing them takes some milliseconds.
pub fn pages() -> Result<&'static [Page], Error> {
    static PAGES: LazyLock<Result<Vec<Page>, Error>> = LazyLock::new(draw_pages);
    PAGES.as_deref().map_err(Error::clone)
}

fn draw_pages() -> Result<Vec<Page>, Error> {
    let drive = &mut Drives::new(Box::new(Memory::default()));
    let template = drive.read(TEMPLATE)?;
    drive.write(TEMPLATE, &template)?;
    let mut before = Vec::new();
    for (name, date) in PAST_WINNERS {
        let options = Options { winner: Some(name.into()), ..Options::default() };
        before = job::run(drive, &options, date.parse().map_err(Error::new)?)?.1;
    }
    let rankings: String = PLAYERS.iter().map(|(name, score)| format!("{score}\r\n{name}\r\n")).collect();
    drive.write(RANKINGS, rankings.as_bytes())?;
    let (summary, after) = job::run(drive, &Options::default(), TODAY.parse().map_err(Error::new)?)?;
    Ok(vec![
        Page {
            frames: modem_frames(&before),
            caption: "February 1992. You dial a bulletin board to play Global War, and this screen greets you: \
                the last six champions, drawn in coloured characters.",
        },
        Page {
            frames: (1..=RACE_FRAMES).map(race).collect(),
            caption: "Each war that you win earns points. When somebody reaches 80, the game saves the \
                rankings as WINNERS.TOP and everyone starts again from nothing.",
        },
        Page {
            frames: batch_file(&summary.lines),
            caption: "Nobody is watching the board's PC. Two lines in a batch file notice WINNERS.TOP and \
                start HOF, which picks out the best player.",
        },
        Page {
            frames: vec![render(&template)],
            caption: "The board's owner can draw any picture for HOF. Runs of 1 to 6 mark where the names \
                go, and runs of A to F the dates.",
        },
        Page {
            frames: modem_frames(&after),
            caption: "The next caller sees Queen of Peru at the top. The others have each moved down a \
                place, and Iron Duke has passed into history.",
        },
    ])
}

/// Draws a file with ANSI.SYS on an off-screen buffer.
fn render(file: &[u8]) -> Canvas {
    let (mut screen, mut ansi) = (StandaloneScreen::new(Adapter::Vga), AnsiSys::default());
    for &byte in before_end_of_file(file) {
        ansi.write(&mut screen, byte);
    }
    let mut canvas = Canvas::new(LightGrey.on(Black));
    for (row, column) in (0..CAPTION_ROW).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let cell = screen.cell(Position { row: row as u8, column: column as u8 });
        canvas.put(row, column, cp437::to_char(cell.character), cell.attribute);
    }
    canvas
}

fn modem_frames(file: &[u8]) -> Vec<Canvas> {
    (1..=MODEM_FRAMES).map(|part| render(&file[..file.len() * part / MODEM_FRAMES])).collect()
}

fn panel(title: &str) -> Canvas {
    let mut canvas = Canvas::new(LightGrey.on(Black));
    canvas.frame(1, 2, CAPTION_ROW - 2, COLUMNS - 4, Cyan.on(Black));
    canvas.centre(1, &format!(" {title} "), Yellow.on(Black));
    canvas
}

fn race(frame: usize) -> Canvas {
    let mut canvas = panel("Global War: the rankings");
    let goal = BAR_LEFT + WINNING_SCORE / 2;
    canvas.fill(4, goal, 15, 1, '│', Brown.on(Black));
    canvas.text(3, goal - 7, "5-Star General", Yellow.on(Black));
    for (row, (name, final_score)) in (6..).step_by(2).zip(PLAYERS) {
        let score = final_score * frame / RACE_FRAMES;
        let (text, bar) = if score == WINNING_SCORE { (Yellow, Yellow) } else { (LightGrey, Green) };
        canvas.text(row, 6, &format!("{name:14}{score:2}"), text.on(Black));
        canvas.fill(row, BAR_LEFT, 1, WINNING_SCORE / 2, '·', DarkGrey.on(Black));
        canvas.fill(row, BAR_LEFT, 1, score / 2, '█', bar.on(Black));
        if score == WINNING_SCORE {
            canvas.text(row, goal + 2, "* * * * *", White.on(Black));
        }
    }
    canvas
}

fn batch_file(output: &[String]) -> Vec<Canvas> {
    let command = |text: &str, colour| (format!("C:\\BBS\\GLOBLWAR>{text}"), colour);
    let blank = || (String::new(), LightGrey);
    let lines =
        [command("war", LightGrey), blank(), command("if exist winners.top hof", LightGreen), blank()]
            .into_iter()
            .chain(output.iter().map(|line| (line.clone(), LightCyan)))
            .chain([blank(), command("if exist winners.top del winners.top", LightGreen)]);
    let mut canvas = panel("WAR.BAT, after the caller has left the game");
    let mut frames = Vec::new();
    for (row, (line, colour)) in (4..).zip(lines) {
        canvas.text(row, 6, &line, colour.on(Black));
        frames.extend([canvas.clone(), canvas.clone()]);
    }
    frames
}

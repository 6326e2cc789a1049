//! TERMSET's test of each feature that a definition claims.

use crate::hardware::video::{COLUMNS, Cell};
use crate::pc::{Canvas, Key, Pc};
use crate::terminal::definition::{Definition, Driver};
use crate::terminal::display::{Display, STANDOUT};
use crate::terminal::keyboard::Keyboard;

const PLAIN: u8 = Cell::BLANK.attribute;
/// With no answer for so long the test has failed: the question may well be unreadable.
const PATIENCE_SECONDS: f64 = 120.0;
const QUESTION_ROW: usize = 3;
const SAMPLE_ROW: usize = 6;
const LEFT: usize = 6;

struct Trial {
    display: Display,
    keyboard: Keyboard,
}

enum Failure {
    GivenUp,
    Feature(&'static str),
}

/// Says whether all went well, or gives `None` if the user gives up.
pub async fn run(pc: &Pc, definition: Definition) -> Option<bool> {
    if definition.driver != Driver::Strings && !pc.has_screen() {
        pc.print("That type draws on the PC's own screen, and not on this terminal.\n").await;
        return Some(false);
    }
    pc.print("If the screen turns to garbage, press N.\n").await;
    let mut trial =
        Trial { keyboard: Keyboard::new(pc, &definition), display: Display::open(pc, definition) };
    let result = trial.check_all().await;
    trial.display.close().await;
    match result {
        Ok(()) => Some(true),
        Err(Failure::GivenUp) => None,
        Err(Failure::Feature(feature)) => {
            pc.print(&format!("\nThe test of {feature} failed.\n")).await;
            Some(false)
        }
    }
}

fn page(question: &str) -> Canvas {
    let mut canvas = Canvas::new(PLAIN);
    canvas.text(QUESTION_ROW, LEFT, question, PLAIN);
    canvas
}

impl Trial {
    async fn check_all(&mut self) -> Result<(), Failure> {
        let definition = self.display.definition().clone();
        let is_direct = definition.driver != Driver::Strings;
        self.check_clear_and_address().await?;
        if !definition.erase_line.is_empty() {
            self.check_erase_line().await?;
        }
        if is_direct || definition.has_standout() {
            let mut canvas = page("Does the word below stand out? (Y/N)");
            canvas.text(SAMPLE_ROW, LEFT, "STANDOUT", STANDOUT);
            self.confirm(&canvas, "standout").await?;
        }
        if definition.driver == Driver::Color {
            let mut canvas = page("Are there seven colored bars below? (Y/N)");
            (1..8)
                .for_each(|colour| canvas.fill(SAMPLE_ROW, LEFT * colour, 3, LEFT, ' ', (colour as u8) << 4));
            self.confirm(&canvas, "color").await?;
        }
        if is_direct || !definition.cursor_off.is_empty() {
            self.confirm(&page("Is the cursor hidden? (Y/N)"), "hiding the cursor").await?;
            let question = "Is the cursor back, in its usual shape, after this question? (Y/N)";
            let mut canvas = page(question);
            canvas.cursor(QUESTION_ROW, LEFT + question.len() + 1);
            self.confirm(&canvas, "showing the cursor").await?;
        }
        for (arrow, name) in
            [(Key::Up, "up"), (Key::Down, "down"), (Key::Left, "left"), (Key::Right, "right")]
        {
            if is_direct || definition.arrows.iter().any(|&(_, key)| key == arrow) {
                let canvas = page(&format!("Press the {name} arrow. If nothing happens, press N."));
                self.expect(&canvas, "the arrow keys", |key| key == arrow).await?;
            }
        }
        Ok(())
    }

    /// The screen is filled first, so that a clear that does nothing shows.
    async fn check_clear_and_address(&mut self) -> Result<(), Failure> {
        let mut litter = Canvas::new(PLAIN);
        litter.fill(SAMPLE_ROW, LEFT, 2, COLUMNS / 2, 'x', PLAIN);
        self.display.show(&litter).await;
        self.display.clear();
        self.confirm(&page("Is the screen clear, but for this question? (Y/N)"), "clearing the screen")
            .await?;
        let mut canvas = page("Is there a + at each of the screen's four corners? (Y/N)");
        for row in [0, self.display.rows() - 1] {
            [0, COLUMNS - 2].into_iter().for_each(|column| canvas.put(row, column, '+', PLAIN));
        }
        self.confirm(&canvas, "moving the cursor").await
    }

    async fn check_erase_line(&mut self) -> Result<(), Failure> {
        let mut canvas = page("Does the line below end at its full stop? (Y/N)");
        let end = canvas.text(SAMPLE_ROW, LEFT, "Nothing follows this.", PLAIN);
        let mut littered = canvas.clone();
        littered.fill(SAMPLE_ROW, end, 1, COLUMNS / 4, 'x', PLAIN);
        self.display.show(&littered).await;
        self.confirm(&canvas, "erasing a line").await
    }

    async fn confirm(&mut self, canvas: &Canvas, feature: &'static str) -> Result<(), Failure> {
        self.expect(canvas, feature, |key| matches!(key, Key::Char('y' | 'Y'))).await
    }

    async fn expect(
        &mut self,
        canvas: &Canvas,
        feature: &'static str,
        is_right: impl Fn(Key) -> bool,
    ) -> Result<(), Failure> {
        self.display.show(canvas).await;
        let is_answer = |key| is_right(key) || matches!(key, Key::Char('n' | 'N') | Key::Escape);
        match self.keyboard.wait_for(PATIENCE_SECONDS, is_answer).await {
            Some(key) if is_right(key) => Ok(()),
            // An arrow key that the definition has wrong may well begin with ESC, so more follows at once.
            Some(Key::Escape) if !self.drop_typing().await => Err(Failure::GivenUp),
            _ => Err(Failure::Feature(feature)),
        }
    }

    /// Drops keys until the keyboard is quiet, and says whether there were any.
    async fn drop_typing(&mut self) -> bool {
        const QUIET_SECONDS: f64 = 0.25;
        let mut were_any = false;
        while self.keyboard.wait_for(QUIET_SECONDS, |_| true).await.is_some() {
            were_any = true;
        }
        were_any
    }
}

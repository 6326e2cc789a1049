//! TERMSET's test of each feature that a definition claims.

use crate::hardware::video::{COLUMNS, Cell};
use crate::pc::{Canvas, Key, Pc};
use crate::terminal::definition::{Definition, Driver};
use crate::terminal::display::{Display, STANDOUT};
use crate::terminal::keyboard::Keyboard;

const PLAIN: u8 = Cell::BLANK.attribute;
/// A test fails after this long without an answer, since the question may be unreadable.
const TIMEOUT_SECONDS: f64 = 120.0;
const QUESTION_ROW: usize = 3;
const SAMPLE_ROW: usize = 6;
const LEFT: usize = 6;

struct FeatureTest {
    display: Display,
    keyboard: Keyboard,
}

enum Failure {
    Cancelled,
    Feature(&'static str),
}

/// Returns whether every test passed, or `None` if the user cancels.
pub async fn run(pc: &Pc, definition: Definition) -> Option<bool> {
    if definition.driver != Driver::Strings && !pc.has_screen() {
        pc.print("That type draws on the PC's own screen, and not on this terminal.\n").await;
        return Some(false);
    }
    pc.print("If the screen turns to garbage, press N.\n").await;
    let mut test =
        FeatureTest { keyboard: Keyboard::new(pc, &definition), display: Display::open(pc, definition) };
    let result = test.check_all().await;
    test.display.close().await;
    match result {
        Ok(()) => Some(true),
        Err(Failure::Cancelled) => None,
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

impl FeatureTest {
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
            for colour in 1..8 {
                canvas.fill(SAMPLE_ROW, LEFT * colour, 3, LEFT, ' ', (colour as u8) << 4);
            }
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
                self.expect(&canvas, "the arrow keys", &|key| key == arrow).await?;
            }
        }
        Ok(())
    }

    /// The screen is filled first, so that a clear that does nothing shows.
    async fn check_clear_and_address(&mut self) -> Result<(), Failure> {
        let mut filled = Canvas::new(PLAIN);
        filled.fill(SAMPLE_ROW, LEFT, 2, COLUMNS / 2, 'x', PLAIN);
        self.display.show(&filled).await;
        self.display.clear();
        self.confirm(&page("Is the screen clear, but for this question? (Y/N)"), "clearing the screen")
            .await?;
        let mut canvas = page("Is there a + at each of the screen's four corners? (Y/N)");
        for row in [0, self.display.rows() - 1] {
            for column in [0, COLUMNS - 2] {
                canvas.put(row, column, '+', PLAIN);
            }
        }
        self.confirm(&canvas, "moving the cursor").await
    }

    async fn check_erase_line(&mut self) -> Result<(), Failure> {
        let mut canvas = page("Does the line below end at its full stop? (Y/N)");
        let end = canvas.text(SAMPLE_ROW, LEFT, "Nothing follows this.", PLAIN);
        let mut filled = canvas.clone();
        filled.fill(SAMPLE_ROW, end, 1, COLUMNS / 4, 'x', PLAIN);
        self.display.show(&filled).await;
        self.confirm(&canvas, "erasing a line").await
    }

    async fn confirm(&mut self, canvas: &Canvas, feature: &'static str) -> Result<(), Failure> {
        self.expect(canvas, feature, &|key| matches!(key, Key::Char('y' | 'Y'))).await
    }

    async fn expect(
        &mut self,
        canvas: &Canvas,
        feature: &'static str,
        is_right: &dyn Fn(Key) -> bool,
    ) -> Result<(), Failure> {
        self.display.show(canvas).await;
        let is_answer = |key| is_right(key) || matches!(key, Key::Char('n' | 'N') | Key::Escape);
        match self.keyboard.wait_for(TIMEOUT_SECONDS, &is_answer).await {
            Some(key) if is_right(key) => Ok(()),
            // A wrongly defined arrow key may begin with ESC. Unlike the Esc key, more bytes follow it at once.
            Some(Key::Escape) if !self.discard_keys().await => Err(Failure::Cancelled),
            _ => Err(Failure::Feature(feature)),
        }
    }

    /// Discards keys until the keyboard is quiet, and returns whether there were any.
    async fn discard_keys(&mut self) -> bool {
        const QUIET_SECONDS: f64 = 0.25;
        let mut were_any = false;
        while self.keyboard.wait_for(QUIET_SECONDS, &|_| true).await.is_some() {
            were_any = true;
        }
        were_any
    }
}

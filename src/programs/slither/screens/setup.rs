//! The Game screen, where the variation and the level are chosen.

use super::layout::{BACK, Hints, INSTRUCTIONS, SCOREBOARD, TOP};
use super::{App, IDLE_SECONDS, Mode};
use crate::hardware::video::COLUMNS;
use crate::pc::{Canvas, Key};
use crate::programs::slither::rules::{Level, Players};

/// Each `#` is two cells wide.
const LOGO: [&str; 5] = [
    "#### #   ### ##### #  # #### ### ",
    "#    #    #    #   #  # #    #  #",
    "#### #    #    #   #### ###  ### ",
    "   # #    #    #   #  # #    #  #",
    "#### ### ###   #   #  # #### #  #",
];
const LOGO_TOP: usize = TOP + 2;
const CHOICES_LEFT: usize = 29;

impl App {
    pub(super) async fn setup(&mut self) -> Mode {
        loop {
            let (canvas, _) = self.setup_screen(&[("Enter", "Start"), INSTRUCTIONS, SCOREBOARD, BACK]);
            match self.key_at(&canvas, IDLE_SECONDS).await {
                Some(Key::Enter | Key::Char('p' | 'P')) => return Mode::Game,
                Some(Key::Char('l' | 'L')) => self.choose_level().await,
                Some(Key::Char('t' | 'T')) => self.variation.targets = self.variation.targets.next(),
                Some(Key::Char('g' | 'G')) => self.variation.players = self.variation.players.next(),
                Some(Key::Char('k' | 'K')) if self.variation.players == Players::TwoPlayer => {
                    self.choose_keys().await
                }
                Some(Key::Char('k' | 'K')) => {
                    if let Some(mode) = self.choose_solo_keys().await {
                        return mode;
                    }
                }
                key if let Some(mode) = Mode::after(key) => return mode,
                _ => {}
            }
        }
    }

    async fn choose_level(&mut self) {
        let (mut canvas, (row, column)) =
            self.setup_screen(&[("Which level?", "1 is slowest, 9 is fastest."), BACK]);
        canvas.cursor(row, column);
        while let Some(Key::Char(typed)) = self.key_at(&canvas, IDLE_SECONDS).await {
            if let Some(level) = Level::parse(&typed.to_string()) {
                self.level = level;
                break;
            }
        }
    }

    /// Returns the screen, and the row and column of the level's digit.
    fn setup_screen(&self, hints: Hints) -> (Canvas, (usize, usize)) {
        let mut canvas = self.page("Game", hints);
        let is_for_two = self.variation.players == Players::TwoPlayer;
        let has_own_keys =
            if is_for_two { self.settings.keys.is_some() } else { self.settings.solo_keys.is_some() };
        let level = format!("Level:   {}", self.level.number());
        let choices = [
            ("L", level.clone()),
            ("T", format!("Targets: {}", self.variation.targets.name())),
            ("G", format!("Game:    {}", self.variation.players.name())),
            ("K", format!("Keys:    {}", if has_own_keys { "Chosen" } else { "Standard" })),
        ];
        let spacing = if self.is_short() { 1 } else { 2 };
        let top = match self.theme.logo.filter(|_| !self.is_short()) {
            Some(attribute) => draw_logo(&mut canvas, attribute) + spacing,
            None => self.centred(spacing * choices.len() + 2),
        };
        for (index, (key, text)) in
            choices.iter().enumerate().filter(|(_, (key, _))| *key != "K" || is_for_two || has_own_keys)
        {
            self.write_choice(&mut canvas, top + spacing * index, CHOICES_LEFT, key, text);
        }
        canvas.centre(top + spacing * choices.len(), &self.steering_help(), self.theme.text);
        (canvas, (top, CHOICES_LEFT + "L  ".len() + level.len() - 1))
    }
}

/// Returns the row below the logo.
fn draw_logo(canvas: &mut Canvas, attribute: u8) -> usize {
    let left = COLUMNS / 2 - LOGO[0].len();
    for (row, line) in (LOGO_TOP..).zip(LOGO) {
        for (index, _) in line.match_indices('#') {
            canvas.fill(row, left + 2 * index, 1, 2, ' ', attribute);
        }
    }
    LOGO_TOP + LOGO.len()
}

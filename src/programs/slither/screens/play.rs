//! A game on the screen, steered by people or, in the demo, by the computer alone.

use super::layout::{FIELD_TOP, INSTRUCTIONS, SCOREBOARD};
use super::{App, Mode};
use crate::cp437;
use crate::hardware::clock::Time;
use crate::hardware::video::COLUMNS;
use crate::pc::tasks::race;
use crate::pc::{Canvas, Key};
use crate::programs::slither::controls::{PLAYER_NAMES, Steering};
use crate::programs::slither::rules::autopilot::Autopilot;
use crate::programs::slither::rules::{Collision, Game, Hits, Level, Players, Snake};
use crate::programs::slither::timing::{Calibration, Pacer};
use crate::terminal::definition::Driver;
use crate::terminal::keyboard::Keyboard;
use std::ops::ControlFlow;

/// The last position stays this long, while keys that were meant for the snake are dropped.
const GAME_OVER_SECONDS: f64 = 1.5;
/// The demo ends after this many steps without food, since its snake has probably walled itself off.
const STARVING_STEPS: usize = 1_000;
/// Richer food sounds higher.
const FOOD_HZ: u32 = 600;
const HZ_PER_UNIT: u32 = 80;
const FOOD_SOUND: Time = Time::from_millis(60);
const CRASH_HZ: u32 = 110;
const CRASH_SOUND: Time = Time::from_millis(350);

/// A game with the screen that shows it.
struct Round {
    game: Game,
    canvas: Canvas,
    /// `None` in the demo.
    steering: Option<Steering>,
    /// People steer the first this many snakes, and the computer the rest.
    people: usize,
    pilots: [Autopilot; 2],
}

impl Round {
    fn is_over(&self) -> bool {
        match self.people {
            0 => self.game.steps_since_meal > STARVING_STEPS || !self.game.snakes.iter().any(Snake::is_alive),
            people => !self.game.snakes[..people].iter().any(Snake::is_alive),
        }
    }

    /// Returns the mode that a key leads to, if one ends the round.
    fn take_keys(&mut self, keyboard: &mut Keyboard) -> Option<Mode> {
        while let Some(key) = keyboard.poll() {
            match &mut self.steering {
                None if let Some(mode) = leaves_demo(key) => return Some(mode),
                None => {}
                Some(_) if key == Key::Escape => return Some(Mode::Setup),
                Some(steering) => steering.press(key),
            }
        }
        None
    }

    fn step(&mut self) -> Hits {
        for index in 0..self.game.snakes.len() {
            let turn = match &mut self.steering {
                Some(steering) if index < self.people => steering.next_turn(index),
                _ => self.game.snakes[index].is_alive().then(|| self.pilots[index].steer(&self.game, index)),
            };
            if let Some(heading) = turn {
                self.game.snakes[index].heading = heading;
            }
        }
        self.game.step()
    }

    /// The status line. It uses none of the field's symbols except digits.
    fn status(&self) -> String {
        let (game, level) = (&self.game, self.game.level.number());
        let names = match game.variation.players {
            Players::OneSnake => {
                let length = game.snakes[0].length();
                return format!("Level {level}    Score {:<5}   Length {length:<4}", game.score(0));
            }
            Players::TwoSnake if self.people > 0 => ["Score", "Computer"],
            _ => ["Left", "Right"],
        };
        format!("Level {level}    {} {:<5}   {} {:<5}", names[0], game.score(0), names[1], game.score(1))
    }

    fn ending(&self) -> String {
        let [first, second] = [0, self.game.snakes.len() - 1].map(|snake| self.game.score(snake));
        match self.game.snakes[0].collision {
            _ if self.people > 1 && first == second => "It is a draw.".into(),
            _ if self.people > 1 => format!("{} wins.", PLAYER_NAMES[usize::from(second > first)]),
            Some(Collision::Rock) => "Your snake swallowed a rock.".into(),
            Some(Collision::Itself) => "Your snake ran into itself.".into(),
            Some(Collision::Rival) => "Your snake ran into the other one.".into(),
            Some(Collision::Wall) | None => "Your snake hit the wall.".into(),
        }
    }
}

fn leaves_demo(key: Key) -> Option<Mode> {
    if key == Key::Escape { Some(Mode::Quit) } else { Mode::chosen_by(key) }
}

impl App {
    pub(super) async fn demo(&mut self, calibration: Calibration) -> Mode {
        let level = Level::ALL[self.demo_random.below(Level::ALL.len())];
        let random = self.demo_random.fork();
        let game =
            Game::new(self.variation, self.arguments.level.unwrap_or(level), self.field_height(), random);
        let canvas =
            self.frame("Demo", &[("P or Enter", "Play a game"), INSTRUCTIONS, SCOREBOARD, ("Esc", "Quit")]);
        let mut round = Round { game, canvas, steering: None, people: 0, pilots: Default::default() };
        if let Some(mode) = self.play(&mut round, calibration).await {
            return mode;
        }
        let key = self.keyboard.wait_for(GAME_OVER_SECONDS, &|key| leaves_demo(key).is_some()).await;
        key.and_then(leaves_demo).unwrap_or(Mode::Demo)
    }

    pub(super) async fn game(&mut self, calibration: Calibration) -> Mode {
        let game = Game::new(self.variation, self.level, self.field_height(), self.game_random.fork());
        let people = self.variation.players.people();
        let headings: Vec<_> = game.snakes[..people].iter().map(|snake| snake.heading).collect();
        let steering = Some(Steering::new(&headings, self.settings.keys, self.settings.solo_keys));
        let title =
            format!("{}, {}", self.variation.players.name(), self.variation.targets.name().to_lowercase());
        let canvas = self.frame(&title, &[("Esc", "Give up")]);
        let mut round = Round { game, canvas, steering, people, pilots: Default::default() };
        if let Some(mode) = self.play(&mut round, calibration).await {
            return mode;
        }
        let ending = round.ending();
        self.write_hints(&mut round.canvas, &[("Game over.", &ending)]);
        self.display.draw_row(&round.canvas, self.bottom_row());
        self.display.flush().await;
        self.keyboard.wait_for(GAME_OVER_SECONDS, &|key| key == Key::Escape).await;
        Mode::Results(self.enter_records(&round.game).await)
    }

    /// Runs a round to its end, or returns the mode that a key left it for.
    async fn play(&mut self, round: &mut Round, calibration: Calibration) -> Option<Mode> {
        for (point, tile) in round.game.changes.drain(..) {
            let cell = self.theme.cell(tile);
            let row = FIELD_TOP + usize::from(point.row);
            round.canvas.put(row, point.column.into(), cp437::to_char(cell.character), cell.attribute);
        }
        self.write_status(round);
        let field = round.canvas.clone();
        let mut writes = match self.display.show_unless(&field, || round.take_keys(&mut self.keyboard)).await
        {
            ControlFlow::Break(mode) => return Some(mode),
            ControlFlow::Continue(writes) => writes,
        };
        let (pc, mut pacer) = (self.pc.clone(), Pacer::new(calibration, round.game.level.steps_per_second()));
        while !round.is_over() {
            // Keys are taken up to the moment of the step.
            let leaving = async { Some(pc.until(|| round.take_keys(&mut self.keyboard)).await) };
            let delay = async {
                pacer.finish_step(&pc, writes).await;
                None
            };
            if let Some(mode) = race(leaving, delay).await {
                return Some(mode);
            }
            let hits = round.step();
            self.show_step(round, hits);
            writes = self.display.flush().await;
        }
        None
    }

    fn write_status(&self, round: &mut Round) {
        let status = round.status();
        round.canvas.text(0, COLUMNS - 1 - status.len(), &status, self.theme.bar);
    }

    fn show_step(&mut self, round: &mut Round, hits: Hits) {
        for (point, tile) in round.game.changes.drain(..) {
            self.display.put(FIELD_TOP + usize::from(point.row), point.column.into(), self.theme.cell(tile));
        }
        if hits.food_value.is_some() {
            self.write_status(round);
            self.display.draw_row(&round.canvas, 0);
        }
        if self.arguments.bell && hits != Hits::default() {
            self.sound(hits);
        }
    }

    fn sound(&mut self, hits: Hits) {
        match hits.food_value {
            _ if self.display.definition().driver == Driver::Strings => self.display.ring(),
            Some(value) if !hits.is_fatal => self.pc.beep(FOOD_HZ + HZ_PER_UNIT * value as u32, FOOD_SOUND),
            _ => self.pc.beep(CRASH_HZ, CRASH_SOUND),
        }
    }
}

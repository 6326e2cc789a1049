//! The rules: a game state that advances a step at a time, independent of screens and clocks.

pub mod autopilot;
pub mod field;
mod food;
#[cfg(test)]
mod tests;
mod variation;

pub use variation::{Level, Players, Targets, Variation};

use crate::pc::Random;
use field::{Direction, Point, PointSet, WIDTH};
use food::Food;
use std::collections::VecDeque;

pub const STARTING_LENGTH: usize = 5;
/// The gap between a new snake's tail and the wall.
const STARTING_GAP: usize = 3;
const STEPS_BETWEEN_FOOD: (i32, i32) = (2, 10);
/// Food does not appear this close in front of a snake.
const CLEAR_AHEAD: usize = 30;

/// What a cell inside the wall shows. Snakes are numbered 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tile {
    Empty,
    Food(u8),
    Rock,
    Body(usize),
    Head(usize),
    DeadBody(usize),
    DeadHead(usize),
}

/// What a snake ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Collision {
    Wall,
    Rock,
    Itself,
    Rival,
}

#[derive(Clone, Debug)]
pub struct Snake {
    /// From the tail to the head.
    body: VecDeque<Point>,
    pub heading: Direction,
    /// For this many more steps the tail stays where it is.
    growth: usize,
    pub collision: Option<Collision>,
}

impl Snake {
    fn new(tail: Point, heading: Direction) -> Self {
        let body = std::iter::successors(Some(tail), |point| Some(point.next(heading))).take(STARTING_LENGTH);
        Self { body: body.collect(), heading, growth: 0, collision: None }
    }

    pub fn head(&self) -> Point {
        self.body[self.body.len() - 1]
    }

    /// The length, including growth that is still to come.
    pub fn length(&self) -> usize {
        self.body.len() + self.growth
    }

    pub fn is_alive(&self) -> bool {
        self.collision.is_none()
    }

    fn destination(&self) -> Point {
        self.head().next(self.heading)
    }

    /// Moves the head to `to`, and returns the cell that the tail left, if it moved.
    fn advance(&mut self, to: Point, open: &mut PointSet) -> Option<Point> {
        let left = if self.growth == 0 { self.body.pop_front() } else { None };
        self.growth = self.growth.saturating_sub(1);
        if let Some(tail) = left {
            open.insert(tail);
        }
        open.remove(to);
        self.body.push_back(to);
        left
    }

    fn is_facing(&self, point: Point) -> bool {
        let (head, next) = (self.head(), self.destination());
        let is_in_line =
            if next.row == head.row { point.row == head.row } else { point.column == head.column };
        is_in_line && next.distance(point) < head.distance(point) && head.distance(point) <= CLEAR_AHEAD
    }
}

#[derive(Clone, Debug)]
enum Target {
    Due { steps: usize },
    Out(Food),
}

/// What the snakes hit in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hits {
    pub food_value: Option<usize>,
    pub is_fatal: bool,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub variation: Variation,
    pub level: Level,
    pub snakes: Vec<Snake>,
    /// The cells that have changed since the screen last drew them.
    pub changes: Vec<(Point, Tile)>,
    pub steps_since_meal: usize,
    targets: Vec<Target>,
    /// Goes up each time that food appears, disappears or moves.
    food_version: u64,
    height: usize,
    /// Where there is no wall, rock or snake.
    open: PointSet,
    random: Random,
}

impl Game {
    /// `height` includes the wall.
    pub fn new(variation: Variation, level: Level, height: usize, random: Random) -> Self {
        let (left, right) = (1 + STARTING_GAP, WIDTH - 2 - STARTING_GAP);
        let snakes = match variation.players {
            Players::OneSnake => vec![Snake::new(Point::new(height / 2, left), Direction::Right)],
            _ => vec![
                Snake::new(Point::new(height / 3, left), Direction::Right),
                Snake::new(Point::new(height - 1 - height / 3, right), Direction::Left),
            ],
        };
        let (mut open, mut changes) = (PointSet::inside_wall(height), Vec::new());
        for (index, snake) in snakes.iter().enumerate() {
            for &point in &snake.body {
                open.remove(point);
            }
            changes.extend(snake.body.iter().map(|&point| (point, Tile::Body(index))));
            changes.push((snake.head(), Tile::Head(index)));
        }
        let targets = vec![Target::Due { steps: 0 }; snakes.len()];
        Self {
            variation,
            level,
            snakes,
            changes,
            steps_since_meal: 0,
            targets,
            food_version: 0,
            height,
            open,
            random,
        }
    }

    /// Each unit of food is worth as many points as the level.
    pub fn score(&self, snake: usize) -> usize {
        (self.snakes[snake].length() - STARTING_LENGTH) * self.level.number()
    }

    fn food(&self) -> impl Iterator<Item = &Food> {
        self.targets
            .iter()
            .filter_map(|target| if let Target::Out(food) = target { Some(food) } else { None })
    }

    fn is_free(&self, point: Point) -> bool {
        self.open.contains(point) && self.food().all(|food| food.at != point)
    }

    fn living(&self) -> impl Iterator<Item = &Snake> {
        self.snakes.iter().filter(|snake| snake.is_alive())
    }

    /// The snakes move first, so they eat what the screen showed.
    pub fn step(&mut self) -> Hits {
        let collisions = [0, 1].map(|index| self.snakes.get(index).and_then(|_| self.collision_of(index)));
        let mut hits = Hits::default();
        self.steps_since_meal += 1;
        for (index, collision) in collisions.into_iter().enumerate().take(self.snakes.len()) {
            if let Some(collision) = collision {
                self.kill(index, collision);
                hits.is_fatal = true;
            } else if self.snakes[index].is_alive() {
                hits.food_value = self.move_snake(index).or(hits.food_value);
            }
        }
        for index in 0..self.targets.len() {
            self.move_target(index);
        }
        hits
    }

    /// What a living snake is about to run into.
    fn collision_of(&self, index: usize) -> Option<Collision> {
        let snake = Some(&self.snakes[index]).filter(|snake| snake.is_alive())?;
        let (to, rival) = (snake.destination(), self.snakes.get(1 - index));
        if self.open.contains(to) {
            rival.filter(|rival| rival.is_alive() && rival.destination() == to).map(|_| Collision::Rival)
        } else if to == snake.body[0] && snake.growth == 0 {
            None
        } else if snake.body.contains(&to) {
            Some(Collision::Itself)
        } else if rival.is_some_and(|rival| rival.body.contains(&to)) {
            Some(Collision::Rival)
        } else if PointSet::inside_wall(self.height).contains(to) {
            Some(Collision::Rock)
        } else {
            Some(Collision::Wall)
        }
    }

    fn kill(&mut self, index: usize, collision: Collision) {
        let snake = &mut self.snakes[index];
        snake.collision = Some(collision);
        self.changes.extend(snake.body.iter().map(|&point| (point, Tile::DeadBody(index))));
        self.changes.push((snake.head(), Tile::DeadHead(index)));
    }

    /// Returns the value of what it ate.
    fn move_snake(&mut self, index: usize) -> Option<usize> {
        let snake = &mut self.snakes[index];
        let (neck, head) = (snake.head(), snake.destination());
        self.changes.extend(snake.advance(head, &mut self.open).map(|tail| (tail, Tile::Empty)));
        self.changes.extend([(neck, Tile::Body(index)), (head, Tile::Head(index))]);
        let (target, value) = self.targets.iter().enumerate().find_map(|(target, state)| match state {
            Target::Out(food) if food.at == head => Some((target, food.value())),
            _ => None,
        })?;
        snake.growth += value;
        self.steps_since_meal = 0;
        self.remove_food(target);
        Some(value)
    }

    fn remove_food(&mut self, target: usize) {
        let (least, most) = STEPS_BETWEEN_FOOD;
        self.targets[target] = Target::Due { steps: self.random.between(least, most) as usize };
        self.food_version += 1;
    }

    fn move_target(&mut self, target: usize) {
        match self.targets[target].clone() {
            Target::Due { steps: 0 } => self.spawn_food(target),
            Target::Due { steps } => self.targets[target] = Target::Due { steps: steps - 1 },
            Target::Out(food) if food.steps_left <= 1 => {
                self.open.remove(food.at);
                self.changes.push((food.at, Tile::Rock));
                self.remove_food(target);
            }
            Target::Out(food) => self.targets[target] = Target::Out(self.age(food)),
        }
    }

    /// Tries to put food in one random cell. If the cell is unsuitable, the next step tries another.
    fn spawn_food(&mut self, target: usize) {
        let at = Point::new(1 + self.random.below(self.height - 2), 1 + self.random.below(WIDTH - 2));
        if self.is_free(at) && !self.living().any(|snake| snake.is_facing(at)) {
            let food = Food::new(at, &mut self.random);
            self.changes.push((at, Tile::Food(food.value() as u8)));
            self.targets[target] = Target::Out(food);
            self.food_version += 1;
        }
    }

    fn age(&mut self, mut food: Food) -> Food {
        let (was_at, old_value) = (food.at, food.value());
        food.steps_left -= 1;
        if self.variation.targets != Targets::Stationary {
            let danger = self.living().map(Snake::head).min_by_key(|head| head.distance(was_at));
            let mut random = self.random.fork();
            food.roam(self.variation.targets, danger, |point| self.is_free(point), &mut random);
        }
        if food.at != was_at {
            self.changes.push((was_at, Tile::Empty));
            self.food_version += 1;
        }
        if (food.at, food.value()) != (was_at, old_value) {
            self.changes.push((food.at, Tile::Food(food.value() as u8)));
        }
        food
    }
}

//! A piece of food: how it goes bad, and how the four kinds of target move.

use super::Targets;
use super::field::{Direction, Point};
use crate::pc::Random;

const FRESH_VALUE: (i32, i32) = (3, 9);
const STEPS_PER_UNIT: (i32, i32) = (10, 20);
/// Speeds are in eighths of the snake's.
const SNAKE_SPEED: usize = 8;
/// A wandering target turns on one move in this many.
const WANDER_ODDS: usize = 5;

#[derive(Clone, Debug)]
pub struct Food {
    pub at: Point,
    steps_per_unit: usize,
    /// It can be eaten for this many more of the snake's steps.
    pub steps_left: usize,
    heading: Direction,
    speed: usize,
    progress: usize,
}

fn any_direction(random: &mut Random) -> Direction {
    Direction::ALL[random.below(Direction::ALL.len())]
}

impl Food {
    pub fn new(at: Point, random: &mut Random) -> Self {
        let [value, steps_per_unit] =
            [FRESH_VALUE, STEPS_PER_UNIT].map(|(least, most)| random.between(least, most) as usize);
        let (heading, speed) = (any_direction(random), 1 + random.below(SNAKE_SPEED));
        Self { at, steps_per_unit, steps_left: value * steps_per_unit, heading, speed, progress: 0 }
    }

    /// 0 once it has gone bad.
    pub fn value(&self) -> usize {
        self.steps_left.div_ceil(self.steps_per_unit)
    }

    /// Moves for one of the snake's steps. `danger` is the head of the nearest living snake.
    pub fn roam(
        &mut self,
        kind: Targets,
        danger: Option<Point>,
        is_free: impl Fn(Point) -> bool,
        random: &mut Random,
    ) {
        self.progress += self.speed;
        if self.progress < SNAKE_SPEED {
            return;
        }
        self.progress -= SNAKE_SPEED;
        let can_go = |direction: &Direction| is_free(self.at.next(*direction));
        let heading = match kind {
            Targets::Stationary => None,
            Targets::Bouncing => [self.heading, self.heading.opposite()].into_iter().find(can_go),
            Targets::Wandering if can_go(&self.heading) && random.below(WANDER_ODDS) != 0 => {
                Some(self.heading)
            }
            Targets::Wandering => Some(any_direction(random)).filter(can_go),
            Targets::Dodging => danger.and_then(|head| {
                let is_away = |way: &Direction| self.at.next(*way).distance(head) > self.at.distance(head);
                let ways: Vec<_> = Direction::ALL.into_iter().filter(can_go).filter(is_away).collect();
                random.pick(&ways).copied()
            }),
        };
        if let Some(heading) = heading {
            self.heading = heading;
            self.at = self.at.next(heading);
        }
    }
}

//! The computer's way of steering.
//!
//! It takes the shortest way to food if, having eaten, it could still reach its own tail.
//! Otherwise it roams on the same condition. A route is kept until the food changes, which makes it cheap.

use super::field::{Area, Direction, Point};
use super::{Game, Snake};

/// It roams at most so far in a line before it thinks again.
const LONGEST_RUN: usize = 6;
/// After so many steps without a meal it takes risks, since a snake that only circles is dull to watch.
const PATIENCE: usize = 300;

#[derive(Default)]
pub struct Pilot {
    /// The steps still to take, the next one last.
    route: Vec<Direction>,
    food_news: u64,
    /// The cells that a search reaches after 0, 1, 2... steps. Kept for its allocation.
    waves: Vec<Area>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    ShutIn { room: usize },
    Safe,
}

/// A snake, and where it may go, as the pilot imagines them.
#[derive(Clone)]
struct Plan {
    snake: Snake,
    open: Area,
}

impl Plan {
    /// Food is in the way unless it is the goal, and so is every cell that the rival might move to.
    fn new(game: &Game, index: usize) -> Self {
        let mut open = game.open.clone();
        game.food().for_each(|food| open.remove(food.at));
        if let Some(rival) = game.snakes.get(1 - index).filter(|rival| rival.is_alive()) {
            rival.heading.onwards().into_iter().for_each(|way| open.remove(rival.head().next(way)));
        }
        Self { snake: game.snakes[index].clone(), open }
    }

    /// Takes a step, if it can.
    fn go(&mut self, way: Direction) -> bool {
        let to = self.snake.head().next(way);
        let can_go = self.open.contains(to) || (self.snake.growth == 0 && to == self.snake.body[0]);
        if can_go {
            self.snake.advance(to, &mut self.open);
        }
        can_go
    }

    /// The cells that are first reached after 1, 2, 3... steps, given that the tail moves out of the way.
    fn waves(&self) -> impl Iterator<Item = Area> {
        let (mut unreached, mut wave) = (self.open.clone(), Area::EMPTY);
        wave.insert(self.snake.head());
        let mut vacated =
            std::iter::repeat_n(None, self.snake.growth).chain(self.snake.body.iter().map(Some));
        std::iter::from_fn(move || {
            vacated.next().flatten().into_iter().for_each(|&tail| unreached.insert(tail));
            wave = unreached.take_next_to(&wave)?;
            Some(wave.clone())
        })
    }

    fn prospect(&self) -> Prospect {
        let (length, mut reached) = (self.snake.length(), Area::EMPTY);
        for (steps, wave) in self.waves().enumerate() {
            // Once on its own track, a snake can follow its tail for ever.
            if steps >= length || !wave.is_within(&self.open) {
                return Prospect::Safe;
            }
            reached.add(&wave);
        }
        Prospect::ShutIn { room: reached.count() }
    }

    fn free_sides(&self) -> usize {
        Direction::ALL.into_iter().filter(|&way| self.open.contains(self.snake.head().next(way))).count()
    }
}

impl Pilot {
    /// The heading for the next step of the living snake `index`.
    pub fn steer(&mut self, game: &Game, index: usize) -> Direction {
        if self.route.is_empty() || self.food_news != game.food_news || game.living().count() > 1 {
            self.food_news = game.food_news;
            let plan = Plan::new(game, index);
            self.route = self.hunt(game, &plan).unwrap_or_else(|| roam(game, &plan));
        }
        self.route.pop().unwrap_or(game.snakes[index].heading)
    }

    fn hunt(&mut self, game: &Game, plan: &Plan) -> Option<Vec<Direction>> {
        let head = plan.snake.head();
        let mut menu: Vec<_> = game.food().filter(|food| head.distance(food.at) <= food.steps_left).collect();
        menu.sort_by_key(|food| head.distance(food.at));
        menu.into_iter().find_map(|food| {
            let mut plan = plan.clone();
            plan.open.insert(food.at);
            let route = self.shortest_route(&plan, food.at, food.steps_left)?;
            let arrives = route.iter().rev().all(|&way| plan.go(way));
            plan.snake.growth += food.value();
            (arrives && (game.steps_since_meal > PATIENCE || plan.prospect() == Prospect::Safe))
                .then_some(route)
        })
    }

    /// Of the shortest routes, one that seldom turns.
    fn shortest_route(&mut self, plan: &Plan, goal: Point, most_steps: usize) -> Option<Vec<Direction>> {
        self.waves.clear();
        self.waves.push(Area::EMPTY);
        self.waves[0].insert(plan.snake.head());
        plan.waves().take(most_steps).find_map(|wave| {
            if wave.contains(goal) {
                return Some(());
            }
            self.waves.push(wave);
            None
        })?;
        let (mut at, mut route) = (goal, Vec::with_capacity(self.waves.len()));
        for wave in self.waves.iter().rev() {
            let mut ways = route.last().copied().into_iter().chain(Direction::ALL);
            let way = ways.find(|way: &Direction| wave.contains(at.next(way.opposite())))?;
            at = at.next(way.opposite());
            route.push(way);
        }
        Some(route)
    }
}

/// A safe run in a straight line; failing that, one step into the most room, along its edge.
fn roam(game: &Game, plan: &Plan) -> Vec<Direction> {
    let ways = plan.snake.heading.onwards();
    for way in ways {
        let mut ahead = plan.clone();
        let steps = (0..LONGEST_RUN).take_while(|_| ahead.go(way)).count();
        if steps > 1 && ahead.prospect() == Prospect::Safe {
            return vec![way; steps];
        }
    }
    let merit = |way: &Direction| {
        let mut ahead = plan.clone();
        let outlook = ahead.go(*way).then(|| (ahead.prospect(), std::cmp::Reverse(ahead.free_sides())));
        // With no better way, food or a cell that the rival might take is worth the risk.
        (outlook, game.open.contains(plan.snake.head().next(*way)))
    };
    Vec::from_iter(ways.into_iter().rev().max_by_key(merit))
}

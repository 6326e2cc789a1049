//! How the computer steers a snake.
//!
//! It takes the shortest way to food if, having eaten, it could still reach its own tail.
//! Otherwise it wanders, on the same condition. To save time, a route is kept until the food changes.

use super::field::{Direction, Point, PointSet};
use super::{Game, Snake};

/// The most steps that it wanders in a straight line before it plans again.
const LONGEST_RUN: usize = 6;
/// After this many steps without food it takes risks, since a snake that only circles is dull to watch.
const HUNGRY_STEPS: usize = 300;

#[derive(Default)]
pub struct Autopilot {
    /// The steps still to take, the next one last.
    route: Vec<Direction>,
    food_version: u64,
    /// The cells that a search reaches after 0, 1, 2... steps. Kept for its allocation.
    frontiers: Vec<PointSet>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Safety {
    Trapped { room: usize },
    Safe,
}

/// A copy of a snake and of the free cells, on which moves are tried out.
#[derive(Clone)]
struct Plan {
    snake: Snake,
    open: PointSet,
}

impl Plan {
    /// Food is in the way unless it is the goal, and so is every cell that the rival might move to.
    fn new(game: &Game, index: usize) -> Self {
        let mut open = game.open.clone();
        for food in game.food() {
            open.remove(food.at);
        }
        if let Some(rival) = game.snakes.get(1 - index).filter(|rival| rival.is_alive()) {
            for way in rival.heading.onwards() {
                open.remove(rival.head().next(way));
            }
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
    fn frontiers(&self) -> impl Iterator<Item = PointSet> {
        let (mut unreached, mut frontier) = (self.open.clone(), PointSet::EMPTY);
        frontier.insert(self.snake.head());
        let mut vacated =
            std::iter::repeat_n(None, self.snake.growth).chain(self.snake.body.iter().map(Some));
        std::iter::from_fn(move || {
            if let Some(&tail) = vacated.next().flatten() {
                unreached.insert(tail);
            }
            frontier = unreached.take_next_to(&frontier)?;
            Some(frontier.clone())
        })
    }

    fn safety(&self) -> Safety {
        let (length, mut reached) = (self.snake.length(), PointSet::EMPTY);
        for (steps, frontier) in self.frontiers().enumerate() {
            // Once on its own track, a snake can follow its tail for ever.
            if steps >= length || !frontier.is_within(&self.open) {
                return Safety::Safe;
            }
            reached.add(&frontier);
        }
        Safety::Trapped { room: reached.count() }
    }

    fn free_sides(&self) -> usize {
        Direction::ALL.into_iter().filter(|&way| self.open.contains(self.snake.head().next(way))).count()
    }
}

impl Autopilot {
    /// The heading for the next step of the living snake `index`.
    pub fn steer(&mut self, game: &Game, index: usize) -> Direction {
        if self.route.is_empty() || self.food_version != game.food_version || game.living().count() > 1 {
            self.food_version = game.food_version;
            let plan = Plan::new(game, index);
            self.route = self.route_to_food(game, &plan).unwrap_or_else(|| roam(game, &plan));
        }
        self.route.pop().unwrap_or(game.snakes[index].heading)
    }

    fn route_to_food(&mut self, game: &Game, plan: &Plan) -> Option<Vec<Direction>> {
        let head = plan.snake.head();
        let mut reachable: Vec<_> =
            game.food().filter(|food| head.distance(food.at) <= food.steps_left).collect();
        reachable.sort_by_key(|food| head.distance(food.at));
        reachable.into_iter().find_map(|food| {
            let mut plan = plan.clone();
            plan.open.insert(food.at);
            let route = self.shortest_route(&plan, food.at, food.steps_left)?;
            let arrives = route.iter().rev().all(|&way| plan.go(way));
            plan.snake.growth += food.value();
            (arrives && (game.steps_since_meal > HUNGRY_STEPS || plan.safety() == Safety::Safe))
                .then_some(route)
        })
    }

    /// Of the shortest routes, one that seldom turns.
    fn shortest_route(&mut self, plan: &Plan, goal: Point, most_steps: usize) -> Option<Vec<Direction>> {
        self.frontiers.clear();
        self.frontiers.push(PointSet::EMPTY);
        self.frontiers[0].insert(plan.snake.head());
        plan.frontiers().take(most_steps).find_map(|frontier| {
            if frontier.contains(goal) {
                return Some(());
            }
            self.frontiers.push(frontier);
            None
        })?;
        let (mut at, mut route) = (goal, Vec::with_capacity(self.frontiers.len()));
        for frontier in self.frontiers.iter().rev() {
            let mut ways = route.last().copied().into_iter().chain(Direction::ALL);
            let way = ways.find(|way: &Direction| frontier.contains(at.next(way.opposite())))?;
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
        if steps > 1 && ahead.safety() == Safety::Safe {
            return vec![way; steps];
        }
    }
    let rank = |way: &Direction| {
        let mut ahead = plan.clone();
        let outlook = ahead.go(*way).then(|| (ahead.safety(), std::cmp::Reverse(ahead.free_sides())));
        // With no better way, food or a cell that the rival might take is worth the risk.
        (outlook, game.open.contains(plan.snake.head().next(*way)))
    };
    Vec::from_iter(ways.into_iter().rev().max_by_key(rank))
}

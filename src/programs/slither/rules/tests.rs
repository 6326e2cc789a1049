use super::autopilot::Autopilot;
use super::field::FULL_HEIGHT;
use super::*;
use std::collections::BTreeMap;

fn game(targets: Targets, players: Players, seed: u64) -> Game {
    Game::new(Variation { targets, players }, Level::parse("5").unwrap(), FULL_HEIGHT, Random::new(seed))
}

/// A game in which no food comes but what the test puts out.
fn bare(targets: Targets, players: Players) -> Game {
    let mut game = game(targets, players, 1);
    game.targets.fill(Target::Due { steps: usize::MAX });
    game
}

fn put_food(game: &mut Game, at: Point, seed: u64) -> usize {
    let food = Food::new(at, &mut Random::new(seed));
    let value = food.value();
    game.targets[0] = Target::Out(food);
    value
}

fn drive(game: &mut Game, headings: &[Direction]) {
    for &heading in headings {
        game.snakes[0].heading = heading;
        game.step();
    }
}

fn autopilot(game: &mut Game, pilots: &mut [Autopilot; 2]) {
    for (index, pilot) in pilots.iter_mut().enumerate() {
        if game.snakes.get(index).is_some_and(Snake::is_alive) {
            game.snakes[index].heading = pilot.steer(game, index);
        }
    }
    game.step();
}

#[test]
fn food_adds_its_value_to_the_length_and_value_times_level_to_the_score() {
    let mut game = bare(Targets::Stationary, Players::OneSnake);
    let at = game.snakes[0].destination();
    let value = put_food(&mut game, at, 1);
    assert_eq!(game.step().food_value, Some(value));
    drive(&mut game, &[Direction::Right; 20]);
    assert_eq!((game.snakes[0].body.len(), game.score(0)), (5 + value, 5 * value));
}

#[test]
fn food_counts_down_evenly_and_then_is_a_deadly_rock() {
    let mut game = bare(Targets::Stationary, Players::OneSnake);
    let at = game.snakes[0].head().next(Direction::Up).next(Direction::Up);
    let value = put_food(&mut game, at, 1);
    let mut seen = Vec::new();
    for step in 1..=200 {
        game.changes.clear();
        game.move_target(0);
        seen.extend(game.changes.iter().filter(|(point, _)| *point == at).map(|&(_, tile)| (step, tile)));
    }
    let tiles = (1..value as u8).rev().map(Tile::Food).chain([Tile::Rock]);
    assert_eq!(seen[..value], (1..).map(|unit| unit * seen[0].0).zip(tiles).collect::<Vec<_>>());
    drive(&mut game, &[Direction::Up; 2]);
    assert_eq!(game.snakes[0].collision, Some(Collision::Rock));
}

#[test]
fn a_snake_dies_of_the_wall_or_itself_but_may_follow_its_tail() {
    use Direction::*;
    let fate_after = |headings: &[Direction], growth| {
        let mut game = bare(Targets::Stationary, Players::OneSnake);
        game.snakes[0].growth = growth;
        drive(&mut game, headings);
        game.snakes[0].collision
    };
    assert_eq!([fate_after(&[Up; 10], 0), fate_after(&[Up; 11], 0)], [None, Some(Collision::Wall)]);
    assert_eq!(fate_after(&[Up, Left, Down], 0), Some(Collision::Itself));
    // This round has six cells, so a snake of six fills it.
    let round = [Up, Left, Left, Down, Right, Right].repeat(3);
    assert_eq!([fate_after(&round, 1), fate_after(&round, 2)], [None, Some(Collision::Itself)]);
}

#[test]
fn a_dead_snake_stays_as_an_obstacle() {
    let mut game = bare(Targets::Stationary, Players::TwoPlayer);
    game.snakes[1].heading = Direction::Up;
    drive(&mut game, &[Direction::Right; 20]);
    assert_eq!([game.snakes[0].collision, game.snakes[1].collision], [None, Some(Collision::Wall)]);
    drive(&mut game, &[[Direction::Up; 4].as_slice(), &[Direction::Right; 42]].concat());
    assert!(game.snakes[0].is_alive());
    game.step();
    assert_eq!(game.snakes[0].collision, Some(Collision::Rival));
}

#[test]
fn snakes_that_meet_head_on_both_die() {
    for turns in [0, 1] {
        let mut game = bare(Targets::Stationary, Players::TwoPlayer);
        // They start seven rows apart. If the second takes one of those steps, they meet in one cell.
        game.snakes[1].heading = if turns == 1 { Direction::Up } else { Direction::Left };
        drive(&mut game, &[Direction::Down]);
        game.snakes[1].heading = Direction::Left;
        drive(&mut game, &[vec![Direction::Down; 6 - turns], vec![Direction::Right; 40]].concat());
        assert_eq!([game.snakes[0].collision, game.snakes[1].collision], [Some(Collision::Rival); 2]);
    }
}

/// Where a piece of food is at each step of its life, while the snake lies still.
fn track(targets: Targets, seed: u64) -> (Vec<Point>, Point) {
    let mut game = bare(targets, Players::OneSnake);
    put_food(&mut game, Point::new(6, 20), seed);
    let mut track = Vec::new();
    while let Some(at) = { game.food().next().map(|food| food.at) } {
        track.push(at);
        game.move_target(0);
    }
    track.dedup();
    assert!(track.windows(2).all(|pair| pair[0].distance(pair[1]) == 1), "faster than the snake");
    (track, game.snakes[0].head())
}

#[test]
fn each_kind_of_target_moves_in_its_own_way() {
    let is_straight =
        |track: &[Point]| track.iter().all(|at| at.row == 6) || track.iter().all(|at| at.column == 20);
    let (mut bounces, mut wanders) = (0, 0);
    for seed in 0..20 {
        assert_eq!(track(Targets::Stationary, seed).0.len(), 1);
        let bouncing = track(Targets::Bouncing, seed).0;
        assert!(bouncing.len() > 1 && is_straight(&bouncing));
        for turn in bouncing.windows(3).filter(|three| three[0] == three[2]) {
            assert!([1, 20].contains(&turn[1].row) || [1, 78].contains(&turn[1].column));
            bounces += 1;
        }
        wanders += usize::from(!is_straight(&track(Targets::Wandering, seed).0));
        let (dodging, head) = track(Targets::Dodging, seed);
        assert!(dodging.len() > 1 && dodging.is_sorted_by_key(|at| at.distance(head)));
    }
    assert!(bounces > 10 && wanders > 10, "{bounces} {wanders}");
}

#[test]
fn in_every_variation_the_changes_add_up_to_the_position() {
    for (targets, players) in
        Targets::ALL.into_iter().flat_map(|targets| Players::ALL.map(|players| (targets, players)))
    {
        let (mut game, mut pilots) = (game(targets, players, 7), Default::default());
        let mut screen = BTreeMap::new();
        for _ in 0..400 {
            autopilot(&mut game, &mut pilots);
            screen.extend(game.changes.drain(..).map(|(at, tile)| ((at.row, at.column), tile)));
            screen.retain(|_, tile| *tile != Tile::Empty);
            let food = screen.values().filter(|tile| matches!(tile, Tile::Food(1..=9))).count();
            let rocks = screen.values().filter(|&&tile| tile == Tile::Rock).count();
            let snakes: usize = game.snakes.iter().map(|snake| snake.body.len()).sum();
            assert_eq!((food, screen.len()), (game.food().count(), food + rocks + snakes));
            assert_eq!(game.open.count() + rocks + snakes, 78 * 20);
        }
        assert!(game.score(0) > 0, "{targets:?} {players:?}");
    }
}

/// The lengths, in order, that the computer reaches at level 5 from 100 seeds, but no more than `enough`.
fn lengths(enough: usize) -> Vec<usize> {
    let length = |seed| {
        let (mut game, mut pilots) = (game(Targets::Stationary, Players::OneSnake, seed), Default::default());
        while game.snakes[0].is_alive() && game.snakes[0].body.len() < enough && game.steps_since_meal < 1_000
        {
            autopilot(&mut game, &mut pilots);
            game.changes.clear();
        }
        game.snakes[0].body.len()
    };
    let mut lengths: Vec<_> = (1..=100).map(length).collect();
    lengths.sort();
    lengths
}

#[test]
fn the_computers_median_length_is_at_least_150() {
    assert_eq!(lengths(150)[49], 150);
}

#[test]
#[ignore = "plays 100 whole games"]
fn the_computers_median_length_has_room_to_spare() {
    let lengths = lengths(usize::MAX);
    println!("shortest {}, median {}, longest {}", lengths[0], lengths[49], lengths[99]);
    assert!(lengths[49] >= 300);
}

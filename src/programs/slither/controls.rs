//! Which key turns which snake.

use super::rules::field::Direction;
use crate::pc::Key;
use crate::pc::key_sequence::KEYPAD_CENTRE;
use std::collections::VecDeque;

/// The keys of the left and the right player, for left, right, up and down. The right player also has the arrows.
const STANDARD_KEYS: [[&str; 4]; 2] = [["ASG", "DFJ", "WERY", "ZXC"], ["4HI", "6KP", "890U", "25O "]];
const ARROWS: [(Key, &str); 4] =
    [(Key::Left, "Left"), (Key::Right, "Right"), (Key::Up, "Up"), (Key::Down, "Down")];
/// How many turns can be queued. More would make the snake lag behind the keys.
const MOST_TURNS: usize = 4;

pub const PLAYER_NAMES: [&str; 2] = ["Left player", "Right player"];
pub const DIRECTION_NAMES: [&str; 4] = ["LEFT", "RIGHT", "UP", "DOWN"];

/// A key for each of [`Direction::ALL`].
pub type PlayerKeys = [Key; 4];
/// The keys that two players have chosen.
pub type ChosenKeys = [PlayerKeys; 2];

/// The normalised form of a key, or `None` if the key cannot steer.
pub fn control_key(key: Key) -> Option<Key> {
    match key {
        Key::Char(glyph @ ' '..='~') => Some(Key::Char(glyph.to_ascii_uppercase())),
        KEYPAD_CENTRE => Some(Key::Char('5')),
        _ => ARROWS.iter().any(|&(arrow, _)| arrow == key).then_some(key),
    }
}

pub fn key_name(key: Key) -> String {
    match key {
        Key::Char(' ') => "Space".into(),
        Key::Char(glyph) => glyph.into(),
        _ => ARROWS.iter().filter(|&&(arrow, _)| arrow == key).map(|&(_, name)| name).collect(),
    }
}

pub fn key_named(name: &str) -> Option<Key> {
    let mut keys = (' '..='~').map(Key::Char).chain(ARROWS.map(|(arrow, _)| arrow)).filter_map(control_key);
    keys.find(|&key| key_name(key).eq_ignore_ascii_case(name))
}

/// The player and the direction of a key in the standard bindings.
pub fn standard_binding(key: Key) -> Option<(usize, Direction)> {
    let meaning = |player, index: Option<usize>| index.map(|index| (player, Direction::ALL[index]));
    match control_key(key)? {
        Key::Char(glyph) => (0..STANDARD_KEYS.len()).find_map(|player| {
            meaning(player, STANDARD_KEYS[player].iter().position(|keys| keys.contains(glyph)))
        }),
        key => meaning(1, ARROWS.iter().position(|&(arrow, _)| arrow == key)),
    }
}

/// The queues of turns that the players have asked for.
pub struct Steering {
    /// Each player's chosen keys, or empty if none were chosen.
    chosen: Vec<PlayerKeys>,
    /// For each person, the last heading asked for and the turns that wait.
    turns: Vec<(Direction, VecDeque<Direction>)>,
}

impl Steering {
    /// `headings` are those of the players' snakes. A single player has all the standard keys as well as his own.
    pub fn new(headings: &[Direction], of_two: Option<ChosenKeys>, of_one: Option<PlayerKeys>) -> Self {
        let turns = headings.iter().map(|&heading| (heading, VecDeque::new())).collect();
        let chosen = if headings.len() > 1 {
            of_two.map(Vec::from).unwrap_or_default()
        } else {
            Vec::from_iter(of_one)
        };
        Self { chosen, turns }
    }

    fn meaning(&self, key: Key) -> Option<(usize, Direction)> {
        match self.chosen.as_flattened().iter().position(|&own| Some(own) == control_key(key)) {
            Some(index) => Some((index / Direction::ALL.len(), Direction::ALL[index % Direction::ALL.len()])),
            None if self.chosen.len() > 1 => None,
            None => standard_binding(key),
        }
    }

    /// A key that repeats, or that would turn a snake back on itself, does nothing.
    pub fn press(&mut self, key: Key) {
        let Some((player, direction)) = self.meaning(key) else { return };
        let player = player.min(self.turns.len() - 1);
        let (last, turns) = &mut self.turns[player];
        if direction != *last && direction != last.opposite() && turns.len() < MOST_TURNS {
            turns.push_back(direction);
            *last = direction;
        }
    }

    pub fn next_turn(&mut self, player: usize) -> Option<Direction> {
        self.turns[player].1.pop_front()
    }
}

//! The playing field's geometry. Its first and last rows and columns are the wall.

pub const WIDTH: usize = 80;
/// With a status line above it and a line of keys below, this fills a 24-row terminal.
pub const FULL_HEIGHT: usize = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }

    /// Straight on, and then the two turns.
    pub fn onwards(self) -> [Self; 3] {
        match self {
            Self::Left | Self::Right => [self, Self::Up, Self::Down],
            Self::Up | Self::Down => [self, Self::Left, Self::Right],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub row: u8,
    pub column: u8,
}

impl Point {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row: row as u8, column: column as u8 }
    }

    /// The neighbouring point. `self` must be inside the wall.
    pub fn next(self, direction: Direction) -> Self {
        match direction {
            Direction::Left => Self { column: self.column - 1, ..self },
            Direction::Right => Self { column: self.column + 1, ..self },
            Direction::Up => Self { row: self.row - 1, ..self },
            Direction::Down => Self { row: self.row + 1, ..self },
        }
    }

    /// The Manhattan distance.
    pub fn distance(self, other: Self) -> usize {
        usize::from(self.row.abs_diff(other.row)) + usize::from(self.column.abs_diff(other.column))
    }
}

/// A set of points, as one bit mask per column, so that a flood fill handles a whole column at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct PointSet([u32; WIDTH]);

impl PointSet {
    pub const EMPTY: Self = Self([0; WIDTH]);

    pub fn inside_wall(height: usize) -> Self {
        let mut area = Self::EMPTY;
        area.0[1..WIDTH - 1].fill((1 << (height - 1)) - 2);
        area
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0[usize::from(point.column)] >> point.row & 1 == 1
    }

    pub fn insert(&mut self, point: Point) {
        self.0[usize::from(point.column)] |= 1 << point.row;
    }

    pub fn remove(&mut self, point: Point) {
        self.0[usize::from(point.column)] &= !(1 << point.row);
    }

    pub fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own |= other;
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|column| column.count_ones() as usize).sum()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |outside, (own, other)| outside | own & !other) == 0
    }

    /// Removes and returns the points that are next to a point of `frontier`, if there are any.
    pub fn take_next_to(&mut self, frontier: &Self) -> Option<Self> {
        let (mut taken, mut any) = (Self::EMPTY, 0);
        for column in 1..WIDTH - 1 {
            let reached = frontier.0[column - 1]
                | frontier.0[column + 1]
                | frontier.0[column] << 1
                | frontier.0[column] >> 1;
            taken.0[column] = reached & self.0[column];
            self.0[column] &= !reached;
            any |= taken.0[column];
        }
        (any != 0).then_some(taken)
    }
}

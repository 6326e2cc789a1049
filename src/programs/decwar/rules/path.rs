//! The course of a ship, a torpedo or the Romulan.

use super::{Sector, truncate};
use std::ops::RangeInclusive;

/// A course whose minor coordinate has these hundredths brushes two sectors.
const BETWEEN_SECTORS: RangeInclusive<i32> = 41..=59;

/// What one step adds to V and to H.
pub type Step = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// The last clear sector.
    pub end: Sector,
    /// The sector before that.
    pub previous: Sector,
    /// The object in the way. The edge of the galaxy does not count as one.
    pub obstacle: Option<Sector>,
    pub step: Step,
}

pub struct Course {
    pub from: Sector,
    /// Gives only the direction. It must differ from `from`.
    pub toward: Sector,
    pub steps: i32,
    pub drift: f64,
}

impl Course {
    /// `draw` returns a random fraction, which chooses between two brushed sectors.
    pub fn trace(&self, is_blocked: impl Fn(Sector) -> bool, mut draw: impl FnMut() -> f64) -> Path {
        let (rise, run) = (self.toward.v - self.from.v, self.toward.h - self.from.h);
        let is_steep = rise.abs() >= run.abs();
        let by_axis = |v: i32, h: i32| if is_steep { (v, h) } else { (h, v) };
        let sector = |major: i32, minor: i32| {
            let (v, h) = by_axis(major, minor);
            Sector::new(v, h)
        };
        let ((major, minor), (along, across)) = (by_axis(self.from.v, self.from.h), by_axis(rise, run));
        let (pace, slope) = (along.signum(), f64::from(across) / f64::from(along.abs().max(1)) + self.drift);
        let step = if is_steep { (pace.into(), slope) } else { (slope, pace.into()) };
        let mut path = Path { end: self.from, previous: self.from, obstacle: None, step };
        for count in 1..=self.steps {
            let (major, minor) = (major + count * pace, f64::from(minor) + f64::from(count) * slope);
            let is_between = BETWEEN_SECTORS.contains(&(truncate(100.0 * minor) % 100));
            let first = truncate(if is_between { minor } else { minor + 0.5 });
            for brushed in (first..=first + i32::from(is_between)).map(|minor| sector(major, minor)) {
                if !brushed.is_in_galaxy() || is_blocked(brushed) {
                    return Path { obstacle: brushed.is_in_galaxy().then_some(brushed), ..path };
                }
            }
            let reached = if is_between { truncate(minor + draw()) } else { first };
            path.previous = path.end;
            path.end = sector(major, reached);
        }
        path
    }
}

//! SCAN and SRSCAN.

use super::{Output, object_names};
use crate::programs::decwar::rules::{Contact, GALAXY_SIZE, Object, RANGE, Sector, ShipId, War};
use crate::programs::decwar::words::Word;

/// The range of SRSCAN.
pub const SHORT_RANGE: i32 = 7;

/// The keywords for half a scan, each with the index in [`Scan::reach`] of the side that it leaves out.
const HALVES: [(&str, usize); 4] = [("DOWN", 0), ("UP", 1), ("LEFT", 2), ("RIGHT", 3)];

pub struct Scan {
    /// Up, down, right and left.
    reach: [i32; 4],
    warns: bool,
}

/// The objects within sensor range, which are those that SCAN WARNING can warn of.
pub fn guns_near(war: &War, me: ShipId) -> Vec<Contact> {
    let near = war.sightings(Some(me)).filter(|sighting| sighting.distance <= RANGE);
    near.map(|sighting| sighting.contact).collect()
}

/// How a scan shows a sector, in one or two characters.
pub fn symbol_at(war: &War, me: ShipId, at: Sector, guns: &[Contact]) -> &'static str {
    match war.seen_at(at) {
        Some(Object::BlackHole) => " ",
        Some(object) => object_names(object)[1],
        None if guns.iter().any(|gun| gun.threatens(me.side(), at)) => "!",
        None => ".",
    }
}

impl Scan {
    pub fn parse(mut words: &[Word], usual_range: i32) -> Option<Self> {
        let warns = words.last().is_some_and(|word| word.is("WARNING"));
        words = &words[..words.len() - usize::from(warns)];
        let left_out = words.first().and_then(|word| word.among(&HALVES));
        let is_corner = words.first().is_some_and(|word| word.is("CORNER"));
        words = &words[usize::from(left_out.is_some() || is_corner)..];
        let numbers: Vec<i32> = words.iter().map(Word::number).collect::<Option<_>>()?;
        let mut reach = match (is_corner, &numbers[..]) {
            (true, &[v, h]) => [v, -v, h, -h],
            (false, []) => [usual_range; 4],
            (false, &[range]) => [range; 4],
            (false, &[v, h]) => [v, v, h, h],
            _ => return None,
        };
        if let Some(side) = left_out {
            reach[side] = 0;
        }
        Some(Self { reach: reach.map(|sectors| sectors.clamp(0, RANGE)), warns })
    }

    pub fn write(&self, output: &mut Output, war: &War, me: ShipId, is_short: bool) {
        let (Sector { v, h }, [up, down, right, left]) = (war[me].at, self.reach);
        let columns = (h - left).max(1)..=(h + right).min(GALAXY_SIZE);
        let guns = if self.warns { guns_near(war, me) } else { Vec::new() };
        let (skipped, spacing, between) = if is_short { (1, 3, " ") } else { (0, 2, "  ") };
        let labels: Vec<String> =
            columns.clone().skip(skipped).step_by(spacing).map(|h| format!("{h:2}")).collect();
        let labels = format!("   {}", labels.join(between));
        output.paragraph(&labels);
        for v in ((v - down).max(1)..=(v + up).min(GALAXY_SIZE)).rev() {
            output.put(&format!("{v:2} "));
            for at in columns.clone().map(|h| Sector::new(v, h)) {
                let symbol = symbol_at(war, me, at, &guns);
                output.put(if is_short || symbol.len() == 2 { "" } else { " " });
                output.put(if is_short { &symbol[symbol.len() - 1..] } else { symbol });
            }
            output.line(&format!(" {v:2}"));
        }
        output.line(&labels);
    }
}

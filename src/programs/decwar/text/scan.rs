//! SCAN and SRSCAN.

use super::{Page, object_names};
use crate::programs::decwar::rules::{GALAXY_SIZE, Object, Party, RANGE, Sector, ShipId, War};
use crate::programs::decwar::words::Word;

/// The range of SRSCAN.
pub const SHORT_RANGE: i32 = 7;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Up,
    Down,
    Right,
    Left,
    Corner,
}

const PARTS: [(&str, Part); 5] = [
    ("UP", Part::Up),
    ("DOWN", Part::Down),
    ("RIGHT", Part::Right),
    ("LEFT", Part::Left),
    ("CORNER", Part::Corner),
];

pub struct Scan {
    /// Up, down, right and left.
    reach: [i32; 4],
    warns: bool,
}

/// What is within sensor range, and so may be warned of.
pub fn guns_near(war: &War, me: ShipId) -> Vec<Party> {
    war.sightings(Some(me))
        .filter(|sighting| sighting.distance <= RANGE)
        .map(|sighting| sighting.party)
        .collect()
}

/// How a scan shows a sector, in one or two characters.
pub fn symbol_at(war: &War, me: ShipId, at: Sector, guns: &[Party]) -> &'static str {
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
        let part = words.first().and_then(|word| word.among(&PARTS));
        let numbers: Vec<i32> =
            words.iter().skip(part.iter().len()).map(Word::number).collect::<Option<_>>()?;
        let mut reach = match (part, &numbers[..]) {
            (Some(Part::Corner), &[v, h]) => [v, -v, h, -h],
            (Some(Part::Corner), _) => return None,
            (_, []) => [usual_range; 4],
            (_, &[range]) => [range; 4],
            (_, &[v, h]) => [v, v, h, h],
            _ => return None,
        };
        let unwanted = [Part::Down, Part::Up, Part::Left, Part::Right]
            .iter()
            .position(|&opposite| Some(opposite) == part);
        unwanted.into_iter().for_each(|direction| reach[direction] = 0);
        Some(Self { reach: reach.map(|sectors| sectors.clamp(0, RANGE)), warns })
    }

    pub fn write(&self, page: &mut Page, war: &War, me: ShipId, is_short: bool) {
        let (Sector { v, h }, [up, down, right, left]) = (war[me].at, self.reach);
        let columns = (h - left).max(1)..=(h + right).min(GALAXY_SIZE);
        let guns = if self.warns { guns_near(war, me) } else { Vec::new() };
        let (skipped, spacing, between) = if is_short { (1, 3, " ") } else { (0, 2, "  ") };
        let labels: Vec<String> =
            columns.clone().skip(skipped).step_by(spacing).map(|h| format!("{h:2}")).collect();
        let labels = format!("   {}", labels.join(between));
        page.paragraph(&labels);
        for v in ((v - down).max(1)..=(v + up).min(GALAXY_SIZE)).rev() {
            page.put(&format!("{v:2} "));
            for at in columns.clone().map(|h| Sector::new(v, h)) {
                let symbol = symbol_at(war, me, at, &guns);
                page.put(if is_short || symbol.len() == 2 { "" } else { " " });
                page.put(if is_short { &symbol[symbol.len() - 1..] } else { symbol });
            }
            page.line(&format!(" {v:2}"));
        }
        page.line(&labels);
    }
}

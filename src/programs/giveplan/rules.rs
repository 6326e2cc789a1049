//! GivePlan's rules, applied to a game in memory.

use super::game::Game;
use super::queue;
use super::records::{PLANETS, RACES, base, long, planet, position, set_word, ship, word};

const RESET_CODE: &[u8] = b"AAA";
/// The last character of each race's code.
const RACE_MARKS: &[u8] = b"123456789AB";

/// What a base loses when it changes owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BaseLosses {
    pub hulls: i32,
    pub had_order: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RejectReason {
    ToOneself,
    NotPlaying,
    NoClans,
    Unhappy(i16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TransferResult {
    Given {
        base: Option<BaseLosses>,
    },
    Refused(RejectReason),
    /// The planet has no owner, or belongs to an add-on's aliens, who cannot give planets or get messages.
    Unowned,
}

/// A planet that had a GivePlan code.
pub struct Transfer {
    pub planet: usize,
    pub giver: i16,
    pub receiver: i16,
    pub result: TransferResult,
}

/// All that one run did.
pub struct TurnReport {
    pub gifts: Vec<Transfer>,
    /// The ships whose codes were reset.
    pub ships: Vec<usize>,
}

pub fn code_for(race: i16) -> String {
    format!("GP{}", char::from(RACE_MARKS[race as usize - 1]))
}

fn race_named_by(code: &[u8]) -> Option<i16> {
    let [b'G', b'P', mark] = code else { return None };
    (1..).zip(RACE_MARKS).find(|&(_, known)| known == mark).map(|(race, _)| race)
}

pub fn apply(game: &mut Game) -> TurnReport {
    let gifts = (1..=PLANETS).filter_map(|id| process_planet(game, id)).collect();
    let ships = &mut game.ships.bytes;
    let ships =
        (1..=ship::TABLE.count(ships)).filter(|&id| reset_ship(ship::TABLE.get_mut(ships, id))).collect();
    TurnReport { gifts, ships }
}

/// The Bird Men's Super Spy mission copies a ship's code onto an enemy planet, which would then be given.
fn reset_ship(record: &mut [u8]) -> bool {
    let has_code = word(record, ship::OWNER) != 0 && race_named_by(&record[ship::CODE]).is_some();
    if has_code {
        record[ship::CODE].copy_from_slice(RESET_CODE);
    }
    has_code
}

fn process_planet(game: &mut Game, id: usize) -> Option<Transfer> {
    let record = planet::TABLE.get_mut(&mut game.planets.bytes, id);
    let receiver = race_named_by(&record[planet::CODE])?;
    record[planet::CODE].copy_from_slice(RESET_CODE);
    let giver = word(record, planet::OWNER);
    let (clans, happiness) = (long(record, planet::CLANS), word(record, planet::HAPPINESS));
    let result = if !(1..=RACES).contains(&giver) {
        TransferResult::Unowned
    } else if giver == receiver {
        TransferResult::Refused(RejectReason::ToOneself)
    } else if !game.is_playing(receiver) {
        TransferResult::Refused(RejectReason::NotPlaying)
    } else if clans <= 0 {
        TransferResult::Refused(RejectReason::NoClans)
    } else if happiness <= 0 {
        TransferResult::Refused(RejectReason::Unhappy(happiness))
    } else {
        TransferResult::Given { base: transfer_planet(game, id, receiver) }
    };
    Some(Transfer { planet: id, giver, receiver, result })
}

fn transfer_planet(game: &mut Game, id: usize, receiver: i16) -> Option<BaseLosses> {
    set_word(planet::TABLE.get_mut(&mut game.planets.bytes, id), planet::OWNER, receiver);
    if let Some(positions) = &mut game.positions {
        set_word(position::TABLE.get_mut(&mut positions.bytes, id), position::OWNER, receiver);
    }
    if let Some((file, place)) = &mut game.queue {
        queue::remove(&mut file.bytes[place.clone()], id);
    }
    let record = base::TABLE.get_mut(&mut game.bases.bytes, id);
    let losses = stock_of(record)?;
    set_word(record, base::OWNER, receiver);
    record[base::HULL_STOCK].fill(0);
    record[base::BUILD_ORDER].fill(0);
    Some(losses)
}

/// What a base would lose, or `None` if the record holds no base.
pub fn stock_of(record: &[u8]) -> Option<BaseLosses> {
    (word(record, base::OWNER) != 0).then(|| BaseLosses {
        hulls: record[base::HULL_STOCK].as_chunks::<2>().0.iter().map(|slot| i32::from(word(slot, 0))).sum(),
        had_order: word(record, base::BUILD_ORDER.start) != 0,
    })
}

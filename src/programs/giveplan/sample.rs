//! A small game of our own, for the tour and the tests.

use super::game::{
    BASE_FILE, GENERAL_FILE, PLANET_FILE, PLANET_NAME_FILE, POSITION_FILE, QUEUE_FILE, SHIP_FILE, TURN_FILE,
    TURN_NUMBER,
};
use super::names::PLANET_NAMES;
use super::queue::{ENTRY_SIZE, HEADER_SIZE, QUEUE_BLOCK};
use super::records::{PLANETS, WORD, base, general, planet, position, set_long, set_word, ship};

pub struct Planet {
    pub id: usize,
    name: &'static str,
    owner: i16,
    code: &'static str,
    happiness: i16,
    /// A planet with hulls in stock has a base, and has ordered a ship.
    hulls: i16,
}

pub const PLANET_LIST: [Planet; 6] = [
    Planet { id: 12, name: "Hearth", owner: 1, code: "k7w", happiness: 96, hulls: 1 },
    Planet { id: 47, name: "Amber", owner: 1, code: "GP2", happiness: 88, hulls: 3 },
    Planet { id: 130, name: "Cinder", owner: 1, code: "GP2", happiness: -20, hulls: 0 },
    Planet { id: 205, name: "Fern", owner: 2, code: "x0x", happiness: 100, hulls: 2 },
    Planet { id: 333, name: "Perch", owner: 3, code: "418", happiness: 74, hulls: 0 },
    Planet { id: 500, name: "Drift", owner: 0, code: "902", happiness: 80, hulls: 0 },
];
/// A ship of the Bird Men, with their own race's code.
pub const SPY: usize = 77;
const BIRD_MEN: i16 = 3;
const TURN: i16 = 42;
const CLANS: i32 = 1_200;

/// Each file's name and bytes.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut planets = vec![0; planet::TABLE.size(PLANETS)];
    let mut bases = vec![0; base::TABLE.size(PLANETS) + WORD];
    let mut positions = vec![0; position::TABLE.size(PLANETS)];
    let mut names = vec![b' '; PLANET_NAMES.size(PLANETS)];
    let mut general = vec![0; general::MIN_SIZE];
    let mut queue = Vec::new();
    for Planet { id, name, owner, code, happiness, hulls } in PLANET_LIST {
        let record = planet::TABLE.get_mut(&mut planets, id);
        set_word(record, planet::OWNER, owner);
        record[planet::CODE].copy_from_slice(code.as_bytes());
        set_long(record, planet::CLANS, if owner == 0 { 0 } else { CLANS });
        set_word(record, planet::HAPPINESS, happiness);
        set_word(position::TABLE.get_mut(&mut positions, id), position::OWNER, owner);
        PLANET_NAMES.get_mut(&mut names, id)[..name.len()].copy_from_slice(name.as_bytes());
        if owner != 0 {
            set_word(general::PLAYERS.get_mut(&mut general, owner as usize), 0, 1);
        }
        if hulls != 0 {
            let record = base::TABLE.get_mut(&mut bases, id);
            set_word(record, base::OWNER, owner);
            set_word(record, base::HULL_STOCK.start, hulls);
            set_word(record, base::BUILD_ORDER.start, 1);
            queue.extend((id as i16).to_le_bytes().into_iter().chain([0; ENTRY_SIZE - WORD]));
        }
    }
    let mut ships = vec![0; ship::TABLE.size(ship::MIN_COUNT)];
    let spy = ship::TABLE.get_mut(&mut ships, SPY);
    set_word(spy, ship::OWNER, BIRD_MEN);
    spy[ship::CODE].copy_from_slice(b"GP3");
    vec![
        (PLANET_FILE, planets),
        (BASE_FILE, bases),
        (SHIP_FILE, ships),
        (POSITION_FILE, positions),
        (QUEUE_FILE, version_4_file(queue)),
        (GENERAL_FILE, general),
        (PLANET_NAME_FILE, names),
        (TURN_FILE, [&[b' '; TURN_NUMBER][..], &TURN.to_le_bytes()].concat()),
    ]
}

fn version_4_file(mut queue: Vec<u8>) -> Vec<u8> {
    queue.resize(PLANETS * ENTRY_SIZE, 0);
    let mut file = vec![4];
    file.resize(HEADER_SIZE, 0);
    file.extend([QUEUE_BLOCK, queue.len() as u16].into_iter().flat_map(u16::to_le_bytes));
    file.extend(queue);
    file
}

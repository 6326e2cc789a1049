//! The entry points of the cargo-fuzz targets in `fuzz/`, and their seeds.
//!
//! Each entry point returns whether its input was accepted. A panic or a hang is a bug.

use crate::frontend::bbs::drop_file;
use crate::machine::state::{STATE, State};
use crate::os::network::telnet::{self, Telnet};
use crate::render::printout;
use crate::script::Script;
use crate::session::Files;
use crate::vfs::{Archive, DRIVE_C, Drives, Kind, Layered, Location, Memory, Storage};
use crate::{Config, DateTime, Machine, Program, Time, text};
use ciborium::Value;
use std::io;
use std::path::Path;

macro_rules! samples {
    ($($path:literal),*) => { vec![$(include_bytes!(concat!("../tests/", $path)).to_vec()),*] };
}

/// Slow, so that little host time is spent on each input.
const X86_KHZ: u32 = 1_000;
const DROP_FILE_NAMES: [&str; 4] = ["DOOR.SYS", "DORINFO1.DEF", "DOOR32.SYS", "unknown"];

/// Runs for longer than one timer tick, with a key press, and then reads the screen.
fn run_briefly(machine: &mut Machine) {
    machine.press("a").expect("the key exists");
    machine.run_for(Time::from_millis(60));
    machine.text();
}

/// Loads the input as a DOS program, and runs it briefly.
pub fn exe(input: &[u8]) -> bool {
    let mut machine = Machine::new(&Config { x86_khz: X86_KHZ, ..Config::default() });
    machine.pc().write_file("FUZZ.EXE", input).expect("the drive has room");
    machine.start(&Program::binary("FUZZ.EXE"), &[]);
    let is_loaded = machine.running_binary().is_some();
    run_briefly(&mut machine);
    is_loaded
}

/// A .COM file, and the same code as an .EXE file with one relocation.
pub fn exe_seeds() -> Vec<Vec<u8>> {
    let com = samples!["states/SCRIBE.COM"].concat();
    let size = 32 + com.len() as u16;
    let sizes = [size % 512, size.div_ceil(512), 1, 2, 0x1000, 0xFFFF];
    // SS:SP, the checksum, IP and CS as for a .COM file. Then the table's offset, the overlay and the table.
    let registers_and_table = [0xFFF0, 0xFFFE, 0, 0x100, 0xFFF0, 28, 0, size, 0];
    let header = sizes.into_iter().chain(registers_and_table).flat_map(u16::to_le_bytes);
    vec![b"MZ".iter().copied().chain(header).chain(com.clone()).collect(), com]
}

/// One of each version. The second has a DPMI client, a VESA mode and numbers in the x87.
fn sample_state(choice: u8) -> Value {
    let samples = samples!["formats/state-1.state", "formats/state-2.state"];
    STATE.decode(&samples[usize::from(choice) % samples.len()]).expect("the sample is a state")
}

/// Visits the nodes of a tree, children first. Only the first few items of a long array are visited.
fn visit(node: &mut Value, visitor: &mut impl FnMut(&mut Value)) {
    let children: Vec<&mut Value> = match node {
        Value::Map(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
        Value::Array(items) => items.iter_mut().take(8).collect(),
        _ => Vec::new(),
    };
    for child in children {
        visit(child, visitor);
    }
    visitor(node);
}

/// Edits a decoded sample state, then loads the result and runs it briefly.
///
/// The input is a byte that chooses the sample, and a list of edits. Each is a node's 16-bit number and the CBOR
/// value that replaces the node.
pub fn state(input: &[u8]) -> bool {
    let Some((&choice, mut input)) = input.split_first() else { return false };
    let mut edits = std::collections::BTreeMap::new();
    while let Some((number, rest)) = input.split_first_chunk() {
        input = rest;
        let Ok(value) = ciborium::from_reader::<Value, _>(&mut input) else { return false };
        edits.insert(u16::from_le_bytes(*number), value);
    }
    let (mut tree, mut number) = (sample_state(choice), 0);
    visit(&mut tree, &mut |node| {
        if let Some(value) = edits.remove(&number) {
            *node = value;
        }
        number += 1;
    });
    let mut machine = Machine::new(&Config::default());
    let is_loaded = State::decode(&STATE.encode(&tree))
        .and_then(|state| machine.restore(state, Default::default()))
        .is_ok();
    run_briefly(&mut machine);
    is_loaded
}

/// For each small node, the edit that replaces it with itself.
pub fn state_seeds() -> Vec<Vec<u8>> {
    [0, 1].map(seeds_of_sample).concat()
}

fn seeds_of_sample(choice: u8) -> Vec<Vec<u8>> {
    let (mut seeds, mut number) = (Vec::new(), 0_u16);
    visit(&mut sample_state(choice), &mut |node| {
        let mut edit = [&[choice][..], &number.to_le_bytes()].concat();
        ciborium::into_writer(node, &mut edit).expect("a tree can be written to memory");
        seeds.push(edit);
        number += 1;
    });
    seeds.retain(|edit| edit.len() <= 256);
    seeds
}

/// Any file that a script names exists, and is a one-line script.
struct AnyFile;

impl Files for AnyFile {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(b"press Enter\n".to_vec())
    }
}

/// Parses the input as a script.
pub fn script(input: &[u8]) -> bool {
    Script::parse(&text::decode(input), "fuzz.script", Path::new(""), &AnyFile).is_ok()
}

/// Stored recordings, and each line of the sample that uses every command.
pub fn script_seeds() -> Vec<Vec<u8>> {
    let mut seeds = samples![
        "formats/recording-1.script",
        "formats/recording-1-host-file.script",
        "formats/recording-1-mouse.script",
        "formats/recording-1-slither-terminal.script",
        "formats/recording-1-tidy.script"
    ];
    let all = samples!["formats/script-1-suite/all.script"].concat();
    seeds.extend(all.split(|&byte| byte == b'\n').filter(|line| script(line)).map(Vec::from));
    seeds
}

/// Decodes the input at each kind of endpoint, whole and byte by byte. The results must be the same.
pub fn telnet(input: &[u8]) -> bool {
    for endpoint in [Telnet::default, Telnet::answering, Telnet::answering_in_binary] {
        let [whole, by_bytes] = [usize::MAX, 1].map(|size| {
            let (mut telnet, mut replies) = (endpoint(), Vec::new());
            let data = Vec::from_iter(input.chunks(size).flat_map(|part| telnet.decode(part, &mut replies)));
            (data, replies)
        });
        assert_eq!(whole, by_bytes);
        assert!(whole.0.len() + whole.1.len() <= input.len(), "the output is longer than the input");
    }
    true
}

/// What b800's own endpoints send.
pub fn telnet_seeds() -> Vec<Vec<u8>> {
    vec![telnet::GREETING.into(), telnet::BINARY_OFFER.into(), telnet::user_name_message(b"Jane\xFFDoe")]
}

fn drop_files_for(caller: &drop_file::CallerInfo) -> Vec<(String, Vec<u8>)> {
    let (folder, time_left) = ("C:\\NODE1".into(), caller.time_left);
    let setup = drop_file::NodeInfo { node: 1, folder, baud: 38_400, time_left, now: DateTime::default() };
    drop_file::write_all(caller, &setup)
}

/// Reads the input as each kind of drop file, and writes the drop files that a door would get.
pub fn drop_file(input: &[u8]) -> bool {
    let callers = DROP_FILE_NAMES.iter().filter_map(|name| drop_file::parse(Path::new(name), input).ok());
    callers.flat_map(|caller| drop_files_for(&caller)).count() > 0
}

/// The drop files that b800 writes and can also read.
pub fn drop_file_seeds() -> Vec<Vec<u8>> {
    let mut files = drop_files_for(&drop_file::CallerInfo::guest(1));
    files.retain(|(name, _)| DROP_FILE_NAMES.contains(&name.as_str()));
    files.into_iter().map(|(_, bytes)| bytes).collect()
}

/// Opens the input as a package of this name, and reads all its files.
fn package(name: &str, input: &[u8]) -> bool {
    let Ok(mut archive) = Archive::open_named(Path::new(name), io::Cursor::new(input)) else { return false };
    let storage: &mut dyn Storage = &mut archive;
    let mut files = storage.walk(&Location::default()).expect("an archive can be listed");
    files.retain(|_, kind| *kind != Kind::Folder);
    files.keys().filter(|parts| storage.read(&Location::at(parts)).is_err()).count() == 0
}

pub fn arc(input: &[u8]) -> bool {
    package("fuzz.arc", input)
}

pub fn arc_seeds() -> Vec<Vec<u8>> {
    samples!["archives/four-methods.arc", "archives/squashed.arc"]
}

pub fn lzh(input: &[u8]) -> bool {
    package("fuzz.lzh", input)
}

pub fn lzh_seeds() -> Vec<Vec<u8>> {
    samples!["archives/lh5.lzh"]
}

/// Opens the input as an image, both as it is and as the start of one of 160 KB.
pub fn diskette(input: &[u8]) -> bool {
    let mut whole = input.to_vec();
    whole.resize(160 << 10, 0);
    use_sectors(&whole);
    package("fuzz.img", input) & package("fuzz.img", &whole)
}

/// Writes a file into the image's sectors, and then those sectors one place further on.
fn use_sectors(image: &[u8]) {
    let Ok(archive) = Archive::open_named(Path::new("fuzz.img"), io::Cursor::new(image.to_vec())) else {
        return;
    };
    let mut drives = Drives::new(Box::new(Layered::new(Box::new(archive), Box::new(Memory::default()))));
    for entry in drives.list("").unwrap_or_default().iter().take(2) {
        drives
            .write(&format!("{}\\NEW", entry.name), &image[..2_000])
            .or(drives.write(&entry.name, b"new"))
            .ok();
    }
    if let Ok(sectors) = drives.read_sectors(DRIVE_C, 1, 8) {
        drives.write_sectors(DRIVE_C, 2, &sectors).ok();
    }
}

/// The used sectors of a diskette with a folder, with a parameter block and without one.
pub fn diskette_seeds() -> Vec<Vec<u8>> {
    let declared = samples!["archives/trimmed.img"].concat();
    let mut plain = declared.clone();
    plain[..512].fill(0);
    vec![declared, plain]
}

/// Makes a page of the input as a print job.
pub fn printout(input: &[u8]) -> bool {
    printout::page(input).is_some()
}

pub fn printout_seeds() -> Vec<Vec<u8>> {
    vec![
        b"\x1B@\x1Bl\x05\x1BD\x04\x09\0\x1B!\x88a\tb\x08_\r\n\x1B3\x18\x1BK\x02\0xy\x1BJ\x09\x1B$\x3C\0c\x0C"
            .into(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::mutator::{mutated, rounds};

    #[test]
    fn each_target_accepts_its_seeds() {
        assert!(exe_seeds().iter().all(|seed| exe(seed)) && !exe(b"MZ"));
        assert!(state_seeds().iter().step_by(200).all(|seed| state(seed)) && !state(b"\0\0\0\x60"));
        assert!(script_seeds().iter().all(|seed| script(seed)) && !script(b"nonsense"));
        assert!(telnet_seeds().iter().all(|seed| telnet(seed)));
        assert!(drop_file_seeds().iter().all(|seed| drop_file(seed)) && !drop_file(b""));
    }

    fn survives_damage(target: fn(&[u8]) -> bool, seeds: &[Vec<u8>], rounds: usize) {
        assert!(seeds.iter().all(|seed| target(seed)));
        let (mut random, mut accepted) = (Random::new(26), 0);
        for seed in seeds.iter().cycle().take(rounds) {
            let mut input = mutated(&mut random, seed);
            // The tables of a diskette are at the starts of its sectors.
            let place = random.below(8) * 512 + random.below(64);
            if let Some(byte) = input.get_mut(place) {
                *byte = random.below(256) as u8;
            }
            accepted += usize::from(target(&input));
        }
        assert!(accepted < rounds);
    }

    fn readers_survive_damage(rounds: usize) {
        let mut arcs = arc_seeds();
        survives_damage(arc, &arcs, rounds);
        survives_damage(lzh, &lzh_seeds(), rounds);
        survives_damage(diskette, &diskette_seeds(), rounds);
        survives_damage(printout, &printout_seeds(), 10 * rounds);
        for method in 5..8 {
            arcs[1][1] = method;
            assert!(!arc(&arcs[1]));
        }
    }

    #[test]
    fn damaged_images_archives_and_print_jobs_do_no_harm() {
        readers_survive_damage(rounds(200));
    }

    #[test]
    #[ignore = "slow"]
    fn many_damaged_images_archives_and_print_jobs_do_no_harm() {
        readers_survive_damage(5_000);
    }
}

//! The cases that were captured from real chips. They lie in `../shared`, or under `B800_CPU_CASES`.

use super::case::{BACKGROUND, Case, FLAGS, stack_address};
use super::index_of;
use b800::Processor::{self, I286, I8086};
use b800::rig::Rig;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

/// All of memory is searched for stray writes after this many cases.
const BATCH: usize = 1_000;
const MOVSW: u8 = 0xA5;

fn cases_in(folder: &str) -> Vec<(String, Case)> {
    let shared = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/cases/cpu");
    let folder = std::env::var_os("B800_CPU_CASES").map_or_else(shared, PathBuf::from).join(folder);
    let mut cases = Vec::new();
    for entry in fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display())) {
        let path = entry.unwrap().path();
        let Some(group) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".tsv.gz") else {
            continue;
        };
        let lines = BufReader::new(flate2::read::MultiGzDecoder::new(File::open(&path).unwrap())).lines();
        cases.extend(lines.map(|line| (group.to_owned(), Case::parse(&line.unwrap()))));
    }
    assert!(!cases.is_empty(), "{} has no cases", folder.display());
    cases
}

/// Runs each case three times: on the fast path, on the slow path, and with a REP in a single step.
fn check(model: Processor, cases: &[Case]) {
    let mut rig = Rig::new(model);
    let mut failures = Vec::new();
    for batch in cases.chunks(BATCH) {
        for address in 0..1 << 20 {
            rig.poke(address, BACKGROUND);
        }
        for case in batch {
            let mut last_round = 0;
            for way in ["quick", "careful", "whole"] {
                case.load(&mut rig);
                match way {
                    "whole" => drop(rig.run(last_round + 1, false)),
                    _ => last_round = case.step(&mut rig, way == "careful"),
                }
                let differences = case.differences(&mut rig);
                failures.extend(
                    (!differences.is_empty()).then(|| format!("{} ({way}): {differences:?}", case.name)),
                );
            }
        }
        let stray = (0..1 << 20).find(|&address| rig.peek(address) != BACKGROUND);
        failures
            .extend(stray.map(|address| format!("a case from {} on wrote to {address:05X}", batch[0].name)));
    }
    println!("{} cases on the {model:?}", cases.len());
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(30)].join("\n")
    );
}

/// The case as a 286 must run it, or `None` if its result there cannot be derived from the 8086's.
fn on_286(mut case: Case) -> Option<Case> {
    let opcode = case.unprefixed().to_vec();
    let field = opcode.get(1).map(|modrm| modrm >> 3 & 7);
    let is_undocumented = matches!((opcode[0], field), (0xD0..=0xD3, Some(6)) | (0xFF, Some(7)));
    let differs = ["idiv-min", "word-wrap", "ip-wrap", "bcd-edge", "rep-idiv", "odd-reg", "count32"];
    let loads_cs = (opcode[0], field) == (0x8E, Some(1));
    if is_undocumented || loads_cs || differs.iter().any(|tag| case.has(tag)) {
        return None;
    }
    let interrupts = case.has("fault")
        || matches!(opcode[0], 0xCC | 0xCD)
        || (opcode[0] == 0xCE && case.before[FLAGS] & 0x800 != 0);
    let mut store = |distance: u16, byte: &dyn Fn(u8) -> u8| {
        let address = stack_address(&case.after, distance);
        case.memory_after.entry(address).and_modify(|old| *old = byte(*old));
    };
    if interrupts || opcode[0] == 0x9C {
        store(if interrupts { 5 } else { 1 }, &|high| high & 0x0F);
    }
    let pushed = [("fault", "ip"), ("push-sp", "sp")]
        .into_iter()
        .find(|(tag, _)| case.tags.iter().any(|own| own == tag));
    if let Some((_, register)) = pushed {
        for (distance, byte) in (0..).zip(case.before[index_of(register)].to_le_bytes()) {
            store(distance, &|_| byte);
        }
    }
    case.after[FLAGS] &= 0x0FFF;
    Some(case)
}

#[test]
#[ignore = "needs ../shared"]
fn the_8086_does_what_the_chip_did() {
    let word_moves = cases_in("80186").into_iter().filter(|(_, case)| case.unprefixed()[0] == MOVSW);
    check(I8086, &Vec::from_iter(cases_in("8086").into_iter().chain(word_moves).map(|(_, case)| case)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_286_does_the_same_but_for_its_known_differences() {
    let older = cases_in("8086").into_iter().filter(|(group, _)| group != "replaced");
    check(I286, &Vec::from_iter(older.chain(cases_in("80186")).filter_map(|(_, case)| on_286(case))));
}

/// The expected result is the 8086's, with the count masked beforehand.
#[test]
#[ignore = "needs ../shared"]
fn the_286_takes_each_long_count_modulo_32() {
    let (cx, mut older) = (index_of("cx"), Rig::new(I8086));
    let mut cases = Vec::new();
    for (group, mut case) in cases_in("8086") {
        let shifts_cx = case.unprefixed().get(1).is_some_and(|modrm| modrm & 0xC3 == 0xC1);
        if group != "shift" || case.tags != ["count32"] || shifts_cx {
            continue;
        }
        let mut short = case.clone();
        short.before[cx] &= 0xFF1F;
        short.load(&mut older);
        short.step(&mut older, false);
        case.after = older.registers();
        case.after[cx] = case.before[cx];
        case.after[FLAGS] &= 0x0FFF;
        for (&address, byte) in &mut case.memory_after {
            *byte = older.peek(address);
        }
        cases.push(case);
    }
    check(I286, &cases);
}

/// The tags mark the cases in which the 286 faults.
#[test]
#[ignore = "needs ../shared"]
fn the_286_raises_an_exception_where_the_8086_went_on() {
    let mut rig = Rig::new(I286);
    for (_, case) in cases_in("8086").into_iter().filter(|(group, _)| group != "replaced") {
        let vector = match () {
            _ if case.has("ip-wrap") => 13,
            _ if case.has("odd-reg") => 6,
            _ if case.has("word-wrap") => 13,
            _ => continue,
        };
        case.load(&mut rig);
        for (address, byte) in (4 * vector..).zip([0x34, 0x12, 0x78, 0x56]) {
            rig.poke(address, byte);
        }
        case.step(&mut rig, false);
        let after = rig.registers();
        let pushed_ip = u16::from_le_bytes([0, 1].map(|distance| rig.peek(stack_address(&after, distance))));
        let found = [after[index_of("cs")], after[index_of("ip")], pushed_ip];
        assert_eq!(found, [0x5678, 0x1234, case.before[index_of("ip")]], "{}", case.name);
    }
}

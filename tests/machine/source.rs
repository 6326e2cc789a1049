//! The rules of the architecture that the compiler does not hold: layers, no circles, one host, thin front ends.

use super::modules::{Crate, Reader, Segments, Target};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

/// From the bottom up. A layer may use only those before it.
const LAYERS: [&str; 21] = [
    "error", "checksum", "cp437", "text", "hardware", "bios", "vfs", "dos", "board", "pc", "terminal",
    "programs", "machine", "render", "session", "debug", "script", "os", "frontend", "cli", "fuzz",
];
/// What reaches an operating system, or differs from run to run.
const HOST_ONLY: [&str; 23] = [
    "std::fs",
    "std::net",
    "std::os",
    "std::thread",
    "std::env",
    "std::process",
    "std::io::stdin",
    "std::io::stdout",
    "std::io::stderr",
    "std::time::Instant",
    "std::time::SystemTime",
    "std::hash::RandomState",
    "std::collections::HashMap",
    "std::collections::HashSet",
    "std::collections::hash_map",
    "println",
    "eprintln",
    "etcetera",
    "jiff::Timestamp",
    "jiff::Zoned",
    "jiff::tz",
    "mio",
    "tempfile",
];
/// These layers use `Session` and `Machine`, and never reach through them.
const ADAPTERS: [&str; 4] = ["session", "os", "frontend", "cli"];
/// The methods that lead from a machine to its `Pc`, and from there to the board.
const BACK_DOORS: [&str; 5] = ["pc", "system", "view", "board", "with_dos"];

/// For each module, those of its siblings that it, or anything inside it, uses.
type Uses = BTreeMap<Segments, BTreeSet<Segments>>;

/// The two siblings that hold `one` and `other`, unless one of these lies inside the other.
fn siblings(one: &[String], other: &[String]) -> Option<(Segments, Segments)> {
    let fork = one.iter().zip(other).position(|(one, other)| one != other)?;
    Some((one[..=fork].into(), other[..=fork].into()))
}

/// The shortest way from `start` back to itself.
fn circle_through<'a>(start: &'a Segments, uses: &'a Uses) -> Option<Vec<&'a Segments>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for next in uses.get(way[way.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(way);
            }
            if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

fn circles(uses: &Uses) -> Vec<String> {
    let mut found = Vec::new();
    for mut circle in uses.keys().filter_map(|start| circle_through(start, uses)) {
        // However it was entered, a circle is told from its first name.
        let first = (0..circle.len()).min_by_key(|&index| circle[index]).unwrap();
        circle.rotate_left(first);
        let names: Vec<String> = circle.iter().map(|module| module.join("::")).collect();
        found.push(format!("circle: {}", names.join(", ")));
    }
    found
}

fn breaches(reader: Reader) -> Vec<String> {
    let whole = Crate::read(reader);
    let height = |layer: &String| LAYERS.iter().position(|known| known == layer);
    let mut found = BTreeSet::new();
    let mut uses = Uses::new();
    for (name, module) in &whole.modules {
        let Some(layer) = name.first() else { continue };
        if height(layer).is_none() {
            found.insert(format!("{layer} is no layer"));
        }
        if ADAPTERS.contains(&layer.as_str()) {
            let by_path = module.paths.iter().filter_map(|path| match &path[..] {
                [.., owner, method] if owner == "Machine" || owner == "Pc" => Some(method),
                _ => None,
            });
            for method in
                module.methods.iter().chain(by_path).filter(|method| BACK_DOORS.contains(&method.as_str()))
            {
                found.insert(format!("{} reaches through the machine with {method}", name.join("::")));
            }
        }
        for path in &module.paths {
            let (target, passed) = whole.resolve(name, path);
            if let Target::Outside(full) = target
                && !knows_host(name)
                && let Some(banned) = HOST_ONLY.iter().find(|banned| begins_with(&full, banned))
            {
                found.insert(format!("{} uses {banned}", name.join("::")));
            }
            for (user, used) in passed.iter().filter_map(|used| siblings(name, used)) {
                if height(&used[0]) > height(layer) {
                    found.insert(format!("{} uses {}", name.join("::"), used[0]));
                }
                uses.entry(user).or_default().insert(used);
            }
        }
    }
    found.extend(circles(&uses));
    found.into_iter().collect()
}

/// The web front end is built for WebAssembly, which has no operating system either.
fn knows_host(module: &[String]) -> bool {
    ["os", "frontend", "cli"].iter().any(|layer| begins_with(module, layer))
        && !begins_with(module, "frontend::web")
}

fn begins_with(path: &[String], start: &str) -> bool {
    format!("{}::", path.join("::")).starts_with(&format!("{start}::"))
}

#[test]
fn the_core_knows_no_host_and_imports_point_one_way() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let found = breaches(&|file| std::fs::read_to_string(folder.join(file)).ok());
    assert!(found.is_empty(), "{}", found.join("\n"));
}

fn breaches_in(library: &str) -> Vec<String> {
    breaches(&|file| (file == "lib.rs").then(|| library.into()))
}

#[test]
fn a_use_of_a_higher_layer_is_found_however_it_is_written() {
    for body in [
        "use crate::pc::Pc;",
        "use crate::{pc::{self as handle}};",
        "use super::pc::*;",
        "use crate::Handle;",
        "use crate::*; fn f(_: Handle) {}",
        "fn f() { use crate::pc; }",
        "fn f(_: Vec<super::pc::Pc>) {}",
        "fn f() { assert!(matches!(1, crate::pc::ONE)); }",
        "#[cfg(not(test))] impl crate::Handle {}",
    ] {
        let library = format!("pub use pc::Pc as Handle; mod pc {{ pub struct Pc; }} mod bios {{ {body} }}");
        assert_eq!(breaches_in(&library), ["bios uses pc"], "{body}");
    }
    assert_eq!(breaches_in("mod extras {}"), ["extras is no layer"]);
}

#[test]
fn a_circle_is_found_at_any_length_and_depth() {
    let pair =
        "mod dos { mod drive { mod a { use super::b::B; } mod b { fn f() { crate::dos::drive::a::g() } } } }";
    assert_eq!(breaches_in(pair), ["circle: dos::drive::a, dos::drive::b"]);
    let through_a_child_and_a_re_export = "mod os { pub use c::C;
        mod a { mod inner { use crate::os::b; } }
        mod b { use super::*; fn f(_: C) {} }
        mod c { pub struct C(super::a::A); } }";
    assert_eq!(breaches_in(through_a_child_and_a_re_export), ["circle: os::a, os::b, os::c"]);
}

#[test]
fn a_file_for_another_platform_is_read_too() {
    let reader = |file: &str| match file {
        "lib.rs" => Some("mod pc;".into()),
        "pc/mod.rs" => Some("#[cfg_attr(windows, path = \"other.rs\")] mod usual;".into()),
        "pc/usual.rs" => Some(String::new()),
        "pc/other.rs" => Some("use std::net::TcpStream;".into()),
        _ => None,
    };
    assert_eq!(breaches(&reader), ["pc::usual uses std::net"]);
}

#[test]
fn only_the_host_may_touch_the_host() {
    for (body, banned) in [
        ("use std::{fmt, fs::File};", "std::fs"),
        ("use std::time; fn f() { time::Instant::now(); }", "std::time::Instant"),
        ("fn f() { println!(); }", "println"),
    ] {
        assert_eq!(breaches_in(&format!("mod script {{ {body} }}")), [format!("script uses {banned}")]);
        assert!(breaches_in(&format!("mod os {{ {body} }}")).is_empty());
    }
}

#[test]
fn a_front_end_may_not_reach_through_the_machine() {
    for (body, method) in [
        ("fn f(machine: &Machine) { machine.pc(); }", "pc"),
        ("fn f(machine: &Machine) { Machine::pc(machine); }", "pc"),
        ("fn f(handle: Pc) { format!(\"{}\", (handle.view().seed)); }", "view"),
    ] {
        let expected = format!("frontend reaches through the machine with {method}");
        assert_eq!(breaches_in(&format!("mod frontend {{ {body} }}")), [expected]);
        assert!(breaches_in(&format!("mod script {{ {body} }}")).is_empty());
    }
}

#[test]
fn parents_tests_variables_comments_and_strings_break_no_rule() {
    let library = r#"mod os {} mod pc {
        pub use files::open;
        pub struct Pc;
        mod files { impl super::Pc {} pub fn open() { super::keys::read() } }
        mod keys {
            use super::*;
            fn count(files: u8) -> u8 { files }
            /// Not crate::os.
            pub fn read(_: super::Pc) { format!("crate::os std::fs"); }
            #[cfg(test)] mod tests { use crate::{os, pc::files}; }
        }
    }"#;
    assert_eq!(breaches_in(library), [""; 0]);
}

use super::*;
use crate::mutator::mutated_text;
use crate::pc::Random;
use crate::programs::decwar::galaxy;

const VERBS: &str = "ba bu c da do e g h i l m m m n ph ph pl po q ra re sc se sh sr st su ta te ti to to tr ty u \
    run cont p a y f e l w b v";
const WORDS: &str = "r r r a c 0 1 1 -1 -1 2 3 -2 5 10 38 75 76 500 -9999 99999 all cl en fr ne sum li & / ; w u d t \
    on off g ou s m l oc b pr i n v romulan * sh ba pl po";
const KEYS: &[u8] = b"\x03\x07\x08\x0f\x12\x14\x15\x1a\x1b\x7f\0\n[\xff\x9b";

fn random_line(random: &mut Random) -> Vec<u8> {
    let [verbs, words] = [VERBS, WORDS].map(|text| text.split(' ').collect::<Vec<_>>());
    let mut line = Vec::from(*random.pick(&verbs).unwrap());
    for _ in 0..random.below(5) {
        line.extend(format!(" {}", random.pick(&words).unwrap()).bytes());
    }
    if random.below(10) == 0 {
        line.insert(random.below(line.len()), *random.pick(KEYS).unwrap());
    }
    line.push(b'\r');
    if random.below(12) == 0 { b"\r".into() } else { line }
}

fn type_random_input(seed: u64, lines: usize) {
    let (mut random, mut prompts) = (Random::new(seed), 0);
    let mut host = Host::start(300, &[], &["--robots", "4", "--black-holes"]);
    let mut callers: Vec<LineId> = (0..20).map(|_| host.call()).collect();
    for _ in 0..lines {
        let caller = &mut callers[random.below(20)];
        host.machine.input(Input::Line(LineEvent::Received(*caller, random_line(&mut random))));
        host.wait(random.below(400) as u64);
        // A caller may have asked for his own terminal's erase code.
        let codes = ["\r\x1bK", "\r\x1bT", "\r\x1b[K\0\0\0", "\r\x1e"];
        let output = codes.iter().fold(host.output(*caller), |output, code| output.replace(code, ""));
        prompts += output.matches("Command: ").count();
        assert!(
            output.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | 0x07 | 0x08)),
            "{output:?}"
        );
        if host.has_hung_up(*caller) || random.below(500) == 0 {
            host.machine.input(Input::Line(LineEvent::Closed(*caller, "gone".into())));
            *caller = host.call();
        }
    }
    assert!(prompts > lines / 5, "only {prompts} commands were read");
}

#[test]
fn twenty_callers_who_type_nonsense_get_only_plain_text() {
    type_random_input(1, 6_000);
}

#[test]
#[ignore = "it sends several million keys"]
fn twenty_callers_can_type_nonsense_for_days() {
    for seed in 2..12 {
        type_random_input(seed, 50_000);
    }
}

#[test]
fn a_mutated_galaxy_file_is_refused_or_playable() {
    let (mut random, mut played) = (Random::new(1), 0);
    for _ in 0..1_500 {
        let text = mutated_text(&mut random, include_str!("../../../../tests/formats/galaxy.toml"));
        match galaxy::parse("G", &text) {
            Err(error) => assert!(error.to_string().starts_with("G:"), "{error}"),
            Ok(_) => {
                let mut host = Host::start(9_600, &[("G", &text)], &["--galaxy", "G", "--robots", "2"]);
                host.wait(10_000);
                played += usize::from(host.machine.is_running());
            }
        }
    }
    assert!(played > 50);
}

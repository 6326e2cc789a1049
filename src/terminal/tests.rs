use super::control::ControlString;
use super::database::{self, terminals};
use super::definition::{Definition, Driver, KIND};
use super::display::{Display, STANDOUT};
use super::emulator::Model;
use super::psf::{Psf, Set};
use crate::bios::Position;
use crate::hardware::clock::Time;
use crate::machine::{Config, Machine};
use crate::mutator::{mutated_text, rounds};
use crate::pc::{Canvas, Program, Random};

const STANDARD_TYPES: &str = include_str!("../../roms/termset/TTYTYPES.PSF");

fn standard(name: &str) -> Definition {
    let file = database::parse("TTYTYPES.PSF", STANDARD_TYPES).unwrap();
    Definition::from_set(&file.path, file.find(KIND, name).unwrap()).unwrap()
}

fn sent(control: &ControlString, row: u8, column: u8, baud: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    control.send(Position { row, column }, baud, &mut bytes);
    bytes
}

/// ncurses' bytes for row 5, column 10 and for row 20, column 60.
pub const TERMINFO_ADDRESSES: [(&str, &[u8], &[u8]); 6] = [
    ("vt100", b"\x1b[6;11H", b"\x1b[21;61H"),
    ("vt52", b"\x1b\x59\x25\x2a", b"\x1b\x59\x34\x5c"),
    ("adm3a", b"\x1b\x3d\x25\x2a", b"\x1b\x3d\x34\x5c"),
    ("beehive", b"\x1b\x46\x25\x2a", b"\x1b\x46\x34\x5c"),
    ("act4", b"\x14\x1d\x5a", b"\x14\x2c\xbc"),
    ("hz1500", b"\x7e\x11\x6a\x65", b"\x7e\x11\xbc\x74"),
];

#[test]
fn addresses_are_those_of_terminfo() {
    for (name, near, far) in TERMINFO_ADDRESSES {
        let address = standard(name).address;
        assert_eq!([sent(&address, 5, 10, 0), sent(&address, 20, 60, 0)], [near, far], "{name}");
    }
}

#[test]
fn a_delay_becomes_as_many_fill_characters_as_the_line_sends_in_that_time() {
    let control = ControlString::parse("<141> <60> x <DELAY 12>").unwrap();
    // 12 ms is 11.52 bytes at 9600 baud and 0.36 at 300.
    assert_eq!(sent(&control, 0, 0, 9_600), [&b"\x8d<x"[..], &[0; 12]].concat());
    assert_eq!(sent(&control, 0, 0, 300), b"\x8d<x\0");
}

#[test]
fn mistakes_in_a_control_string_are_refused() {
    for text in ["<256>", "<27", "<>", "<delay 501>", "<row+32>", "é", "<-1>"] {
        assert!(ControlString::parse(text).is_err(), "{text}");
    }
    for text in ["<row>", "<row><column 32>", "<row><column above>", "<row+999><column>"] {
        assert!(ControlString::parse_address(text).is_err(), "{text}");
    }
}

#[test]
fn a_change_keeps_comments_and_other_programs_sets() {
    let before =
        "; mine\nPSF 1\n[OTHER]\nVersion=9\n# why\nx=1\nEND\n; next\n[termlib a]\nversion = 3\nend\n; last";
    let changed = Psf::parse("F", before).unwrap().with(&[Set::new(KIND, "b", 4), Set::new(KIND, "a", 4)]);
    let kept = "; mine\nPSF 1\n[OTHER]\nVersion=9\n# why\nx=1\nEND\n; next\n";
    assert_eq!(
        changed,
        format!("{kept}[TERMLIB A]\nversion = 4\nend\n; last\n\n[TERMLIB B]\nversion = 4\nend\n")
    );
}

#[test]
fn damage_is_reported_at_its_line() {
    let cases = [
        ("garbage", "F:1: expected the file to begin with `PSF 1`"),
        ("### only this", "F:1: expected the file to begin"),
        ("PSF 1\n; \x1b[2J", "F:2: there is a control character"),
        ("\nPSF 2", "F:2: this b800 reads version 1, not 2"),
        ("PSF 1\nrows = 24", "F:2: expected the heading of a set"),
        ("PSF 1\n[TERMLIB]\nversion = 4\nrows = 2", "F:2: this set has no `end`"),
        ("PSF 1\n[TERMLIB]\nend", "F:2: this set has no version"),
        ("PSF 1\n[TERMLIB]\nversion = 4\nrows = 24\nrows = 25\nend", "F:5: rows is given twice"),
        (
            "PSF 1\n[TERMLIB]\nversion = 4\nclaer = x\nend",
            "F:4: claer: there is no such field; did you mean clear?",
        ),
        (
            "PSF 1\n[TERMLIB]\nversion = 4\nrows = 24\ncolumns = 80\nend",
            "F:2: a definition needs a string for clear",
        ),
        ("PSF 1\n[A]\nversion = 1\nend\n[a]\nversion = 1\nend", "F:5: an earlier set has the same heading"),
    ];
    for (text, message) in cases {
        let error = database::parse("F", text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_name_or_else_can_be_changed_and_read_again() {
    let (mut random, sample) = (Random::new(5), include_str!("../../tests/formats/slither/NIRVOSYS.PSF"));
    for _ in 0..3_000 {
        match database::parse("F", &mutated_text(&mut random, sample)) {
            Ok(file) => {
                let again = database::parse("F", &file.with(&file.sets)).unwrap();
                let written = |file: &Psf| file.sets.iter().map(Set::to_string).collect::<Vec<_>>();
                assert_eq!(written(&again), written(&file));
            }
            Err(error) => assert!(error.to_string().starts_with("F:"), "{error}"),
        }
    }
}

fn random_canvas(random: &mut Random, rows: usize) -> Canvas {
    let mut canvas = Canvas::new(0x07);
    for _ in 0..random.below(60) {
        let attribute = if random.below(4) == 0 { STANDOUT } else { 0x07 };
        let glyph = char::from(b'!' + random.below(90) as u8);
        let (row, column) = (random.below(rows), random.below(80));
        canvas.fill(row, column, 1 + random.below(3), 1 + random.below(40), glyph, attribute);
    }
    canvas.fill(rows, 0, 25, 80, ' ', 0x07);
    canvas.put(rows - 1, 79, ' ', 0x07);
    canvas
}

/// At the highest speed, any padding that is missing loses characters.
#[test]
fn every_definition_draws_any_picture_on_its_emulated_terminal() {
    let file = database::parse("TTYTYPES.PSF", STANDARD_TYPES).unwrap();
    for set in terminals(&file).filter(|set| standard(&set.name).driver == Driver::Strings) {
        let (name, terminal) = (set.name.clone(), Model::named(&set.name).ok());
        let mut random = Random::new(9);
        let pictures: Vec<_> =
            (0..rounds(8)).map(|_| random_canvas(&mut random, standard(&name).rows.into())).collect();
        let shown = pictures.clone();
        let painter = Program::new("painter", "", move |pc, _| {
            let (mut display, pictures) = (Display::open(&pc, standard(&name)), shown.clone());
            async move {
                for picture in &pictures {
                    display.show(picture).await;
                    pc.key().await;
                }
                Ok(0)
            }
        });
        let mut machine =
            Machine::new(&Config { console: terminal.into(), baud: 115_200, ..Config::default() });
        machine.start(&painter, &[]);
        for picture in &pictures {
            machine.run_for(Time::from_secs(3));
            for (seen, wanted) in machine.cells().iter().zip(picture.contents().0) {
                assert_eq!(seen.character, wanted.character, "{}\n{}", set.name, machine.text());
                assert!(seen.attribute == 0x07 || wanted.attribute == STANDOUT, "{}", set.name);
            }
            machine.type_text(" ").unwrap();
        }
    }
}

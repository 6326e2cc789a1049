//! Finds the keys that a terminal sends as several bytes. How long to wait for the rest is up to the reader.

use super::Key;

pub const ESCAPE: u8 = 0x1B;

/// The arrows of a VT100, in both of its cursor-key modes, and of a VT52.
#[rustfmt::skip]
pub const DEC_ARROWS: [(&[u8], Key); 12] = [
    (b"\x1b[A", Key::Up), (b"\x1b[B", Key::Down), (b"\x1b[C", Key::Right), (b"\x1b[D", Key::Left),
    (b"\x1bOA", Key::Up), (b"\x1bOB", Key::Down), (b"\x1bOC", Key::Right), (b"\x1bOD", Key::Left),
    (b"\x1bA", Key::Up),  (b"\x1bB", Key::Down),  (b"\x1bC", Key::Right),  (b"\x1bD", Key::Left),
];

/// What a terminal's input begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoded {
    /// A known key, which takes up so many bytes.
    Key(Key, usize),
    /// Nothing yet, or the start of a known key.
    Unfinished,
    /// A whole ANSI control sequence of so many bytes, which is no known key.
    Unknown(usize),
    /// A byte that stands for itself.
    Plain,
}

/// Looks at the front of `input`. Of the `known` sequences, the first that is there in full wins.
pub fn decode(input: impl Iterator<Item = u8> + Clone, known: &[(impl AsRef<[u8]>, Key)]) -> Decoded {
    let mut is_unfinished = input.clone().next().is_none();
    for (sequence, key) in known {
        let sequence = sequence.as_ref();
        let front: Vec<u8> = input.clone().take(sequence.len()).collect();
        if front == sequence {
            return Decoded::Key(*key, sequence.len());
        }
        is_unfinished |= sequence.starts_with(&front);
    }
    if is_unfinished {
        return Decoded::Unfinished;
    }
    control_sequence_length(input).map_or(Decoded::Plain, Decoded::Unknown)
}

/// A control sequence is ESC, `[`, any number of parameter bytes, and one byte more.
fn control_sequence_length(mut input: impl Iterator<Item = u8>) -> Option<usize> {
    const FIXED_BYTES: usize = 3;
    if input.next()? != ESCAPE || input.next()? != b'[' {
        return None;
    }
    let parameters = input.position(|byte| !(b'0'..=b'?').contains(&byte))?;
    Some(FIXED_BYTES + parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_of_the_input_is_told_apart() {
        let cases = [
            ("\x1b[Ax", Decoded::Key(Key::Up, 3)),
            ("\x1bOD", Decoded::Key(Key::Left, 3)),
            ("\x1bB\x1bB", Decoded::Key(Key::Down, 2)),
            ("", Decoded::Unfinished),
            ("\x1b", Decoded::Unfinished),
            ("\x1b[", Decoded::Unfinished),
            ("\x1b[Z", Decoded::Unknown(3)),
            ("\x1b[1;5Cx", Decoded::Unknown(6)),
            ("\x1b[1;", Decoded::Plain),
            ("\x1bx", Decoded::Plain),
            ("x\x1b[A", Decoded::Plain),
        ];
        for (input, expected) in cases {
            assert_eq!(decode(input.bytes(), &DEC_ARROWS), expected, "{input:?}");
        }
    }

    #[test]
    fn a_whole_key_does_not_wait_for_a_longer_one() {
        let known = [("\x0bx", Key::Down), ("\x0b", Key::Up)];
        assert_eq!(decode("\x0b".bytes(), &known), Decoded::Key(Key::Up, 1));
        assert_eq!(decode("\x0bx".bytes(), &known), Decoded::Key(Key::Down, 2));
    }
}

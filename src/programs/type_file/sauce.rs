//! SAUCE: the record at the end of a piece of art that says how to show it.

const SIZE: usize = 128;
const DATA_TYPE: usize = 94;
const FILE_TYPE: usize = 95;
const WIDTH: usize = 96;
const COMMENT_LINES: usize = 104;
const FLAGS: usize = 105;

/// The data type of text, and the last of its file types that have a width and flags: ASCII, ANSI, ANSiMation.
const CHARACTER: u8 = 1;
const ANSIMATION: u8 = 2;
/// "iCE colours": attribute bit 7 means a bright background.
const NON_BLINK: u8 = 0x01;

const COMMENT_MARK: &[u8] = b"COMNT";
const COMMENT_WIDTH: usize = 64;

pub struct Sauce {
    /// In columns, or 0 if it is not given.
    pub width: u16,
    pub blinks: bool,
}

/// The file without its record and comments, and what the record says if it is one for text.
pub fn split(file: &[u8]) -> (&[u8], Option<Sauce>) {
    let Some((body, record)) =
        file.split_last_chunk::<SIZE>().filter(|(_, tail)| tail.starts_with(b"SAUCE00"))
    else {
        return (file, None);
    };
    let comments = COMMENT_MARK.len() + COMMENT_WIDTH * usize::from(record[COMMENT_LINES]);
    let body = match body.split_at(body.len().saturating_sub(comments)) {
        (art, comments) if record[COMMENT_LINES] > 0 && comments.starts_with(COMMENT_MARK) => art,
        _ => body,
    };
    let sauce = Sauce {
        width: u16::from_le_bytes([record[WIDTH], record[WIDTH + 1]]),
        blinks: record[FLAGS] & NON_BLINK == 0,
    };
    (body, (record[DATA_TYPE] == CHARACTER && record[FILE_TYPE] <= ANSIMATION).then_some(sauce))
}

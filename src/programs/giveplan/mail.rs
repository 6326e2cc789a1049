//! The host's messages: an index, MESSPNT.*, and the texts, MESS.*.

use super::records::{Table, WORD, long, set_long, set_word, word};
use crate::cp437;
use crate::text::wrap;

/// `a` is a message from an add-on, and 800 the number of its picture, VPAUX800.BMP.
const HEADER: &str = "(-a0800)<<< GivePlan >>>";
const WIDTH: usize = 40;
/// Added to every byte of a text. The sum may not pass 255.
const CIPHER: u8 = 13;
const INDEX: Table = Table { start: WORD, record_size: 8 };
const RECEIVER: usize = 0;
/// A 32-bit position in the texts, counted from 1.
const POSITION: usize = 2;
const LENGTH: usize = 6;

pub struct Message {
    pub race: i16,
    /// Paragraphs, yet to be broken into lines.
    pub text: String,
}

impl Message {
    /// As the player sees it.
    pub fn lines(&self) -> Vec<String> {
        wrap(&format!("{HEADER}\n\n{}", self.text), WIDTH)
    }

    fn encoded(&self) -> Vec<u8> {
        let plain = self.lines().into_iter().flat_map(|line| [cp437::encode(&line), vec![b'\r']]).flatten();
        plain.map(|byte| byte.checked_add(CIPHER).unwrap_or(b'?' + CIPHER)).collect()
    }
}

/// The messages in an index, of which an empty file has none.
pub fn count(index: &[u8]) -> Result<usize, String> {
    let count = match index.len() {
        0 => 0,
        1 => return Err("1 byte is too short for its count of messages".into()),
        _ => word(index, 0),
    };
    let fitting = usize::try_from(count).ok().filter(|&count| count <= INDEX.count(index));
    fitting.ok_or_else(|| format!("{} bytes cannot hold the {count} messages that it counts", index.len()))
}

/// The size that the file of texts needs for the first `count` messages.
pub fn text_size(index: &[u8], count: usize) -> usize {
    let end = |entry| i64::from(long(entry, POSITION)) - 1 + i64::from(word(entry, LENGTH));
    let entries = (1..=count).map(|number| INDEX.get(index, number));
    entries.filter_map(|entry| usize::try_from(end(entry)).ok()).max().unwrap_or(0)
}

/// The new entry goes where the count says, whatever the index holds beyond that.
pub fn append(index: &mut Vec<u8>, texts: &mut Vec<u8>, message: &Message) -> Result<(), String> {
    let number = count(index)? + 1;
    let new_count = i16::try_from(number).map_err(|_| "it has no room for another message")?;
    let text = message.encoded();
    index.resize(index.len().max(INDEX.size(number)), 0);
    let entry = INDEX.get_mut(index, number);
    set_word(entry, RECEIVER, message.race);
    set_long(entry, POSITION, texts.len() as i32 + 1);
    set_word(entry, LENGTH, text.len() as i16);
    set_word(index, 0, new_count);
    texts.extend(text);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_appended_by_the_count() {
        let mut index = [vec![2, 0], vec![0; 16], vec![0xEE; 11]].concat();
        let mut texts = vec![b'x'; 105];
        append(&mut index, &mut texts, &Message { race: 2, text: "A°".into() }).unwrap();
        // 24 bytes of header, 2 of text and three line ends are 29, at position 106.
        assert_eq!(index[..2], [3, 0]);
        assert_eq!(index[18..], [2, 0, 0x6A, 0, 0, 0, 0x1D, 0, 0xEE, 0xEE, 0xEE]);
        assert_eq!(texts[105..113], [0x35, 0x3A, 0x6E, 0x3D, 0x45, 0x3D, 0x3D, 0x36]);
        // The degree sign, F8, cannot be encoded.
        assert_eq!(texts[129..], [0x1A, 0x1A, b'A' + 13, b'?' + 13, 0x1A]);
    }

    #[test]
    fn a_full_index_takes_no_more() {
        let mut index = [vec![0xFF, 0x7F], vec![0; 8 * 0x7FFF]].concat();
        let refusal = append(&mut index, &mut Vec::new(), &Message { race: 1, text: String::new() });
        assert_eq!(refusal, Err("it has no room for another message".into()));
    }
}

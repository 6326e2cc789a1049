//! HOF.ANS: any picture with twelve fields in it. All other bytes stay as they are.

use super::encoding::Encoding;
use super::hall::{Hall, WIDTH, Winner};
use crate::Error;
use crate::dos::ansi::{Parser, Piece};
use crate::text::before_end_of_file;

/// The marks of the six names and of the six dates, the newest first.
const NAME_MARKS: &[u8] = b"123456";
const DATE_MARKS: &[u8] = b"ABCDEF";
/// A shorter run is taken for part of the picture, not for a field that went wrong.
const SHORTEST_ATTEMPT: usize = 4;
const SAUCE_SIZE: usize = 128;

/// Equal characters side by side, counted in the units of the encoding.
#[derive(Clone, Copy)]
struct Run {
    mark: u8,
    start: usize,
    length: usize,
}

pub struct Template {
    bytes: Vec<u8>,
    encoding: Encoding,
    fields: Vec<Run>,
}

/// The part of an ANSI file that is shown: what comes before its 1A and its SAUCE record.
pub fn picture(file: &[u8]) -> &[u8] {
    let (body, tail) = file.split_at(file.len().saturating_sub(SAUCE_SIZE));
    before_end_of_file(if tail.len() == SAUCE_SIZE && tail.starts_with(b"SAUCE") { body } else { file })
}

/// The picture of a file, with the byte order mark that tells a reader of UTF-16 what it is.
pub fn for_showing(file: &[u8]) -> Vec<u8> {
    let Some(encoding) = Encoding::utf16_of(file) else { return picture(file).into() };
    let mark = encoding.encode("\u{FEFF}");
    [&mark, file.strip_prefix(&mark[..]).unwrap_or(file)].concat()
}

/// The last letter of an escape sequence is no part of a run: editors write `ESC[5C` just before `CCC...`.
fn runs(picture: &[u8]) -> Vec<Run> {
    let mut parser = Parser::default();
    let mut runs: Vec<Run> = Vec::new();
    for (at, &byte) in picture.iter().enumerate() {
        let is_shown = parser.feed(byte) == Some(Piece::Byte(byte));
        if !is_shown || !(NAME_MARKS.contains(&byte) || DATE_MARKS.contains(&byte)) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.mark == byte && run.start + run.length == at => run.length += 1,
            _ => {
                runs.pop_if(|run| run.length < SHORTEST_ATTEMPT);
                runs.push(Run { mark: byte, start: at, length: 1 });
            }
        }
    }
    runs.pop_if(|run| run.length < SHORTEST_ATTEMPT);
    runs
}

impl Template {
    /// Finds every field, or names each one that is wrong.
    pub fn parse(path: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let encoding = Encoding::utf16_of(&bytes).unwrap_or_else(|| Encoding::of_bytes(picture(&bytes)));
        let units = encoding.units(&bytes);
        let mut fields = runs(picture(&units));
        let mut mistakes = Vec::new();
        for &mark in NAME_MARKS.iter().chain(DATE_MARKS) {
            let field = char::from(mark).to_string().repeat(WIDTH);
            match fields.iter().filter(|run| run.mark == mark).min_by_key(|run| run.length.abs_diff(WIDTH)) {
                Some(Run { length: WIDTH, .. }) => {}
                Some(Run { start, length, .. }) => {
                    let line = 1 + units[..*start].iter().filter(|&&byte| byte == b'\n').count();
                    let cause = format!("the field {field} is {length} long, not {WIDTH}");
                    mistakes.push(Error::at(path, line, cause).to_string());
                }
                None => mistakes.push(format!("{path}: the field {field} is missing")),
            }
        }
        fields.retain(|run| run.length == WIDTH);
        if mistakes.is_empty() {
            Ok(Self { bytes, encoding, fields })
        } else {
            Err(Error::new(mistakes.join("\n")))
        }
    }

    /// The bulletin. A place that nobody has won yet is blank.
    pub fn fill(&self, hall: &Hall) -> Vec<u8> {
        let (mut bulletin, mut copied, unit) = (Vec::new(), 0, self.encoding.unit_size());
        for field in &self.fields {
            let winner = |marks: &[u8]| hall.0.get(marks.iter().position(|&mark| mark == field.mark)?);
            let name = winner(NAME_MARKS).map(|winner| winner.name.clone());
            let text = name.or_else(|| winner(DATE_MARKS).map(Winner::date_text)).unwrap_or_default();
            bulletin.extend(&self.bytes[copied..field.start * unit]);
            bulletin.extend(self.encoding.encode(&format!("{text:WIDTH$.WIDTH$}")));
            copied = (field.start + WIDTH) * unit;
        }
        bulletin.extend(&self.bytes[copied..]);
        bulletin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain() -> String {
        let row = |(name, date): (char, char)| {
            format!("{}|{}\n", name.to_string().repeat(17), date.to_string().repeat(17))
        };
        "123456".chars().zip("ABCDEF".chars()).map(row).collect()
    }

    fn filled(template: &str, name: &str) -> String {
        let hall = Hall(vec![Winner::new(name, "1992-05-01".parse().unwrap())]);
        let bulletin = Template::parse("T", template.into()).map(|template| template.fill(&hall));
        bulletin.map_or_else(|error| error.to_string(), |bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn a_name_that_looks_like_a_field_stays_a_name() {
        let blank = format!("{:17}|{:17}\n", "", "").repeat(5);
        assert_eq!(
            filled(&plain(), "22222222222222222"),
            format!("22222222222222222|May 1, 1992      \n{blank}")
        );
    }

    #[test]
    fn an_escape_sequence_does_not_lengthen_a_field() {
        let bulletin = filled(&plain().replace("|A", "\x1b[1AA").replace("|C", "\x1b[5CC"), "Rook");
        assert!(bulletin.starts_with("Rook             \x1b[1AMay 1, 1992      \n"), "{bulletin:?}");
        assert!(bulletin.contains("\x1b[5C                 \n"));
    }

    #[test]
    fn the_bulletin_is_saved_as_the_template_was() {
        let hall = Hall(vec![Winner::new("Zoë", "1992-05-01".parse().unwrap())]);
        let rows = format!("Zoë{:14}|May 1, 1992      \n{}", "", format!("{:17}|{:17}\n", "", "").repeat(5));
        let check = |head: &str, save: &dyn Fn(&str) -> Vec<u8>| {
            let template = Template::parse("T", save(&format!("{head}{}", plain()))).unwrap();
            assert_eq!(template.fill(&hall), save(&format!("{head}{rows}")), "{head}");
        };
        // In UTF-16 the root sign has a half that is 1A, and the letter after it two that are a field's mark.
        for head in ["\u{FEFF}", "═√\u{3131}\r\n", "é"] {
            check(head, &|text| text.into());
            check(head, &|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            check(head, &|text| text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        // C4 B0 happens to be UTF-8 too.
        for head in ["", "═", "─░"] {
            check(head, &|text| text.chars().filter_map(crate::cp437::stream_byte).collect());
        }
    }

    #[test]
    fn every_wrong_field_is_named() {
        let template = plain().replace("2|", "|").replace("|D", "|DD").replace('F', "f");
        let expected = "T:2: the field 22222222222222222 is 16 long, not 17\n\
            T:4: the field DDDDDDDDDDDDDDDDD is 18 long, not 17\n\
            T: the field FFFFFFFFFFFFFFFFF is missing";
        assert_eq!(filled(&template, "Rook"), expected);
    }

    #[test]
    fn a_sauce_record_survives_even_if_it_looks_like_a_field() {
        let sauce = format!("{:128}", "SAUCE0011111111111111111");
        for tail in [format!("\x1a{sauce}"), sauce] {
            assert_eq!(filled(&(plain() + &tail), "Rook"), filled(&plain(), "Rook") + &tail);
        }
    }
}

//! HOF.ANS: any picture with twelve fields in it. All other bytes stay as they are.

use super::hall::{Hall, WIDTH, Winner};
use crate::Error;
use crate::dos::ansi::{Parser, Token};
use crate::programs::type_file::sauce;
use crate::text::TextFile;

/// The marks of the six names and of the six dates, the newest first.
const NAME_MARKS: &[u8] = b"123456";
const DATE_MARKS: &[u8] = b"ABCDEF";
/// A shorter run is part of the picture, not a field of the wrong length.
const MIN_FIELD_LENGTH: usize = 4;

/// A run of equal characters. `start` is a byte offset in the decoded text.
#[derive(Clone, Copy)]
struct Run {
    mark: u8,
    start: usize,
    length: usize,
}

pub struct Template<'a> {
    file: TextFile<'a>,
    /// The SAUCE record and its comments, or nothing.
    sauce: &'a [u8],
    fields: Vec<Run>,
}

/// The last letter of an escape sequence is no part of a run: editors write `ESC[5C` just before `CCC...`.
fn runs(picture: &[u8]) -> Vec<Run> {
    let mut parser = Parser::default();
    let mut runs: Vec<Run> = Vec::new();
    for (at, &byte) in picture.iter().enumerate() {
        let is_shown = parser.feed(byte) == Some(Token::Byte(byte));
        if !is_shown || !(NAME_MARKS.contains(&byte) || DATE_MARKS.contains(&byte)) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.mark == byte && run.start + run.length == at => run.length += 1,
            _ => {
                runs.pop_if(|run| run.length < MIN_FIELD_LENGTH);
                runs.push(Run { mark: byte, start: at, length: 1 });
            }
        }
    }
    runs.pop_if(|run| run.length < MIN_FIELD_LENGTH);
    runs
}

impl<'a> Template<'a> {
    /// Finds every field, or names each one that is wrong.
    pub fn parse(path: &str, bytes: &'a [u8]) -> Result<Self, Error> {
        let (picture, sauce) = bytes.split_at(sauce::split(bytes).0.len());
        let file = TextFile::parse_picture(picture);
        let mut fields = runs(file.text.as_bytes());
        let mut errors = Vec::new();
        for &mark in NAME_MARKS.iter().chain(DATE_MARKS) {
            let field = char::from(mark).to_string().repeat(WIDTH);
            match fields.iter().filter(|run| run.mark == mark).min_by_key(|run| run.length.abs_diff(WIDTH)) {
                Some(Run { length: WIDTH, .. }) => {}
                Some(Run { start, length, .. }) => {
                    let line = 1 + file.text[..*start].matches('\n').count();
                    let cause = format!("the field {field} is {length} long, not {WIDTH}");
                    errors.push(Error::at(path, line, cause).to_string());
                }
                None => errors.push(format!("{path}: the field {field} is missing")),
            }
        }
        fields.retain(|run| run.length == WIDTH);
        if errors.is_empty() { Ok(Self { file, sauce, fields }) } else { Err(Error::new(errors.join("\n"))) }
    }

    /// The bulletin. A place that nobody has won yet is blank.
    pub fn fill(&self, hall: &Hall) -> Vec<u8> {
        let mut bulletin = self.file.text.clone();
        // Last field first, since a name can take more bytes than its field did.
        for field in self.fields.iter().rev() {
            let winner = |marks: &[u8]| hall.0.get(marks.iter().position(|&mark| mark == field.mark)?);
            let name = winner(NAME_MARKS).map(|winner| winner.name.clone());
            let text = name.or_else(|| winner(DATE_MARKS).map(Winner::date_text)).unwrap_or_default();
            bulletin.replace_range(field.start..field.start + WIDTH, &format!("{text:WIDTH$.WIDTH$}"));
        }
        [&self.file.encode(&bulletin), self.file.trailer, self.sauce].concat()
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
        let bulletin = Template::parse("T", template.as_bytes()).map(|template| template.fill(&hall));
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
            let bytes = save(&format!("{head}{}", plain()));
            let template = Template::parse("T", &bytes).unwrap();
            assert_eq!(template.fill(&hall), save(&format!("{head}{rows}")), "{head}");
        };
        for head in ["\u{FEFF}", "═", "é", "═€"] {
            check(head, &|text| text.into());
        }
        // In UTF-16 one byte of the root sign is 1A, and both bytes of the next letter are the mark `1`.
        let head = "\u{FEFF}═√\u{3131}\r\n";
        check(head, &|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        check(head, &|text| text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        for head in ["", "═", "──░", "─░"] {
            check(head, &crate::cp437::encode_stream);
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

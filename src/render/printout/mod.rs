//! A print job as a web page, which a person can read and print.

mod epson;

use crate::text::escape_html;
use epson::{Character, Line, style};

/// A page stops growing at this size, since a few codes can ask for much markup.
const MAX_PAGE_BYTES: usize = 32 << 20;
/// The size is that of ten characters to the inch. When printed, the margins are those of the program.
const HEAD: &str = r#"<!doctype html>
<meta charset="utf-8">
<title>Printed by b800</title>
<style>
body { margin: 0; background: #777; color: #000; font: 12pt "Courier New", "Liberation Mono", monospace }
section, p { width: fit-content; min-width: 8in; margin: .25in auto; padding: .4in; background: #fff }
div { height: 12pt; line-height: 12pt; white-space: pre }
.bold { font-weight: bold }
.italic { font-style: italic }
.underlined { text-decoration: underline }
.condensed { font-size: 7pt }
.elite { font-size: 10pt }
.elite.condensed { font-size: 6pt }
.wide { font-weight: bold; letter-spacing: 1ch }
.raised { position: relative; top: -4pt }
.lowered { position: relative; top: 3pt }
@page { margin: 0 .2in }
@media print {
  body { background: none }
  section { margin: 0; padding: 0 }
  section + section { break-before: page }
  p { display: none }
}
</style>
"#;
const CLASSES: [(u16, &str); 8] = [
    (style::EMPHASISED | style::DOUBLE_STRIKE, "bold"),
    (style::ITALIC, "italic"),
    (style::UNDERLINED, "underlined"),
    (style::CONDENSED, "condensed"),
    (style::ELITE, "elite"),
    (style::WIDE | style::WIDE_LINE, "wide"),
    (style::SUPERSCRIPT, "raised"),
    (style::SUBSCRIPT, "lowered"),
];

fn run_html(run: &[Character]) -> String {
    let text = escape_html(&String::from_iter(run.iter().map(|character| character.glyph)));
    let classes = CLASSES.iter().filter(|(bits, _)| run[0].style & bits != 0).map(|&(_, name)| name);
    match Vec::from_iter(classes).join(" ") {
        classes if classes.is_empty() => text,
        classes => format!("<span class=\"{classes}\">{text}</span>"),
    }
}

fn line_html(line: &Line) -> String {
    let runs = String::from_iter(line.characters.chunk_by(|one, next| one.style == next.style).map(run_html));
    match line.feed.div_ceil(3) {
        12 => format!("<div>{runs}</div>\n"),
        points => format!("<div style=\"height: {points}pt\">{runs}</div>\n"),
    }
}

/// `None` if the job prints no text.
pub fn page(job: &[u8]) -> Option<String> {
    let paper = epson::print(job);
    let mut html = String::from(HEAD);
    if paper.has_graphics {
        html += "<p>The pictures of this job are only in its .prn file.</p>\n";
    }
    for lines in &paper.pages {
        html += "<section>\n";
        for line in lines {
            if html.len() > MAX_PAGE_BYTES {
                return Some(html + "</section>\n<p>The rest of this job is only in its .prn file.</p>\n");
            }
            html += &line_html(line);
        }
        html += "</section>\n";
    }
    (!paper.pages.is_empty()).then_some(html)
}

#[cfg(test)]
mod tests {
    use super::{HEAD, page};

    fn body(job: &[u8]) -> String {
        page(job).unwrap()[HEAD.len()..].replace('\n', "").replace('"', "'")
    }

    #[test]
    fn codes_become_styles_and_text_never_becomes_markup() {
        assert_eq!(
            body(b"\x1B@\x1BC\0\x0B\x1Bx1\x1BEa\x1BF<\x1B-1\x0F\xC9\x1B!\0\r\n\x0Ew\r\nn\x0C\x0C\x1B0\tx"),
            "<section><div><span class='bold'>a</span>&lt;<span class='underlined condensed'>╔</span></div>\
             <div><span class='wide'>w</span></div><div>n</div></section>\
             <section><div style='height: 9pt'>        x</div></section>"
        );
    }

    #[test]
    fn overprinting_is_bold_or_underlined() {
        assert_eq!(
            body(b"a\x08a_\x08bcd\r   _"),
            "<section><div><span class='bold'>a</span><span class='underlined'>b</span>c\
             <span class='underlined'>d</span></div></section>"
        );
    }

    #[test]
    fn a_picture_is_not_taken_for_text() {
        assert_eq!(page(b"\x1BK\x03\0abc\r\n\x1B*\x21\x01\0abc\x0C"), None);
        assert!(body(b"\x1BL\x01\0ab").ends_with(".prn file.</p><section><div>b</div></section>"));
    }
}

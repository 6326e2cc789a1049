//! The questions that define a terminal. They need no definition themselves, so they work on any console.

use crate::pc::Pc;
use crate::terminal::definition::{Definition, Driver, FIELDS, yes_or_no};
use crate::terminal::psf::Set;

const LONGEST_ANSWER: usize = 200;
/// After a longer default answer the prompt continues on a new line, since some terminals do not wrap.
const SHORT_ANSWER: usize = 24;
/// The answer that removes what a field holds.
const NONE: &str = "none";

const NOTATION: &str = "
Type a control character by its decimal code: Escape is <27>, a space <32>.
Add <delay 20> where the terminal needs 20 milliseconds before it can go on.
For something that it cannot do, answer none.

";
const ADDRESS_HELP: &str = "\
In the cursor address, rows and columns count from 0. Some examples:
  <27>=<row+32><column+32>                      each as one character
  <27>[<row+1 decimal>;<column+1 decimal>H      each in digits
  <20><row+24><column+80 above 47 +128>         high columns offset differently
";

/// Asks until `parse` accepts the answer. Enter alone answers `default`. Returns `None` if the user cancels.
pub async fn ask<T>(
    pc: &Pc,
    question: &str,
    default: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    let prompt = match default.len() {
        0 => format!("{question} "),
        1..=SHORT_ANSWER => format!("{question} [{default}] "),
        _ => format!("{question} [{default}]\n> "),
    };
    loop {
        pc.print(&prompt).await;
        let answer = pc.read_line(LONGEST_ANSWER).await?;
        match parse(Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(default)) {
            Ok(value) => return Some(value),
            Err(cause) => pc.print(&format!("No: {cause}.\n")).await,
        }
    }
}

pub async fn confirm(pc: &Pc, question: &str, default: bool) -> Option<bool> {
    ask(pc, question, if default { "yes" } else { "no" }, yes_or_no).await
}

/// How a field is asked for.
struct Question {
    text: &'static str,
    /// The answer to offer while the field is empty.
    default: &'static str,
    is_required: bool,
}

/// Returns `None` if the answers `so_far` make the field irrelevant.
fn question(field: &str, so_far: &Definition) -> Option<Question> {
    let optional = |text, default| Some(Question { text, default, is_required: false });
    let required = |text, default| Some(Question { text, default, is_required: true });
    let uses_strings = so_far.driver == Driver::Strings;
    match field {
        "description" => optional("What is it called?", NONE),
        "driver" => required("Draw by control strings, or on a PC in mono or color?", "strings"),
        "scan-lines" if !uses_strings => {
            optional("Scan lines, if the cursor ends up misplaced (8 or 14)?", NONE)
        }
        "rows" => required("Rows?", if uses_strings { "24" } else { "25" }),
        "columns" => required("Columns?", "80"),
        _ if !uses_strings => None,
        "clear" => required("To clear the screen?", ""),
        "address" => optional("To address the cursor?", NONE),
        "home" | "up" | "down" | "left" | "right" if !so_far.address.is_empty() => None,
        "home" => required("To send the cursor to the top left?", ""),
        "up" => required("To move it up?", ""),
        "down" => required("To move it down?", ""),
        "left" => required("To move it left?", ""),
        "right" => required("To move it right?", ""),
        "erase-line" => optional("To erase to the end of the line?", NONE),
        "standout-on" => optional("To start standout (reverse or bright)?", NONE),
        "standout-off" | "standout-takes-cell" if so_far.standout_on.is_empty() => None,
        "standout-off" => required("To end it?", ""),
        "standout-takes-cell" => optional("Does each of those take up a place on the screen?", "no"),
        "cursor-off" => optional("To hide the cursor?", NONE),
        "cursor-on" if !so_far.cursor_off.is_empty() => required("To show it again?", ""),
        "key-up" => optional("What does the up arrow send?", NONE),
        "key-down" => optional("The down arrow?", NONE),
        "key-left" => optional("The left arrow?", NONE),
        "key-right" => optional("The right arrow?", NONE),
        "eight-bit" => optional("Does it show the PC's characters above <127>?", "no"),
        "unprintable" => optional("Which ordinary characters can it not show?", NONE),
        _ => None,
    }
}

/// Asks for every field of `set`, offering what it holds. The result is a complete definition.
pub async fn define(pc: &Pc, set: &mut Set) -> Option<()> {
    let mut so_far = Definition::default();
    for field in FIELDS {
        let Some(Question { text, default, is_required }) = question(field, &so_far) else {
            set.put(field, "");
            continue;
        };
        match field {
            "clear" => pc.print(NOTATION).await,
            "address" => pc.print(ADDRESS_HELP).await,
            _ => {}
        }
        let parse = |answer: &str| {
            let value = if answer.eq_ignore_ascii_case(NONE) { "" } else { answer };
            if is_required && value.is_empty() {
                return Err("a definition cannot do without this".into());
            }
            let mut next = so_far.clone();
            next.set(field, value).map(|()| (value.to_owned(), next))
        };
        let offered = Some(set.get(field)).filter(|value| !value.is_empty()).unwrap_or(default);
        let (value, next) = ask(pc, text, offered, parse).await?;
        so_far = next;
        set.put(field, &value);
    }
    Some(())
}

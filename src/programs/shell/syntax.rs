//! A command line as text: its pipes and redirections, its `%` signs, its words and its conditions.

use crate::Error;

/// In bytes, before and after `%` signs are replaced.
pub const MAX_LINE: usize = 4_096;

/// Commands joined by `|`, with the files that `<` and `>` name.
#[derive(Debug, Default, PartialEq)]
pub struct Pipeline {
    pub commands: Vec<String>,
    pub input: Option<String>,
    pub output: Option<String>,
    pub appends: bool,
}

impl Pipeline {
    /// This comes before [`expand`], so that an argument or a variable never becomes a redirection.
    pub fn parse(line: &str) -> Result<Self, Error> {
        let (mut pipeline, mut command, mut rest) = (Self::default(), String::new(), line);
        while let Some(at) = find_unquoted(rest, |glyph| "<>|".contains(glyph)) {
            command += &rest[..at];
            let (sign, after) = rest[at..].split_at(if rest[at..].starts_with(">>") { 2 } else { 1 });
            rest = after;
            if sign == "|" {
                pipeline.commands.push(std::mem::take(&mut command));
                continue;
            }
            let (file, after) = split_word(rest, |glyph| glyph.is_whitespace() || "<>|".contains(glyph));
            rest = after;
            match sign {
                _ if file.is_empty() => return Err(Error::new(format!("expected a file after {sign}"))),
                "<" => pipeline.input = Some(unquoted(file)),
                _ => {
                    pipeline.output = Some(unquoted(file));
                    pipeline.appends = sign == ">>";
                }
            }
        }
        pipeline.commands.push(command + rest);
        if pipeline.commands.len() > 1 && pipeline.commands.iter().any(|command| command.trim().is_empty()) {
            return Err(Error::new("expected a command on each side of |"));
        }
        Ok(pipeline)
    }
}

/// Replaces `%NAME%`, and in a batch file, which has `arguments`, also `%0` to `%9` and `%%`.
///
/// A variable that is not set is empty in a batch file, and stays as typed at the prompt.
pub fn expand(
    line: &str,
    arguments: Option<&[String]>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<String, Error> {
    let (mut expanded, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('%').filter(|_| expanded.len() <= MAX_LINE) {
        let named = || {
            let (name, after) = after.split_once('%')?;
            let vanishes = arguments.is_some() && !name.contains(char::is_whitespace);
            Some((variable(name).or_else(|| vanishes.then(String::new))?, after))
        };
        let (value, after) = match (arguments, after.as_bytes().first()) {
            (Some(_), Some(b'%')) => ("%".into(), &after[1..]),
            (Some(arguments), Some(digit @ b'0'..=b'9')) => {
                (arguments.get(usize::from(digit - b'0')).cloned().unwrap_or_default(), &after[1..])
            }
            _ => named().unwrap_or(("%".into(), after)),
        };
        expanded.extend([before, &value]);
        rest = after;
    }
    expanded += rest;
    check_length(&expanded).map(|()| expanded)
}

pub fn check_length(line: &str) -> Result<(), Error> {
    match line.len() {
        ..=MAX_LINE => Ok(()),
        _ => Err(Error::new(format!("the line is longer than the limit of {MAX_LINE} characters"))),
    }
}

/// A pattern that matches what `is_wanted` does, but only outside quotes.
fn unquoted_only(is_wanted: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let mut is_quoted = false;
    move |glyph| {
        is_quoted ^= glyph == '"';
        !is_quoted && is_wanted(glyph)
    }
}

pub fn find_unquoted(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    text.find(unquoted_only(is_wanted))
}

fn split_word(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(find_unquoted(text, is_end).unwrap_or(text.len()))
}

fn split_all(text: &str, is_separator: fn(char) -> bool) -> Vec<String> {
    text.split(unquoted_only(is_separator)).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The first word, with any quotes that it has, and all that follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    split_word(text, char::is_whitespace)
}

/// Every word, with any quotes that it has.
pub fn raw_words(text: &str) -> Vec<String> {
    split_all(text, char::is_whitespace)
}

/// The characters that separate the arguments of a batch file, and most other words in DOS.
pub fn is_delimiter(glyph: char) -> bool {
    glyph.is_whitespace() || ",;=".contains(glyph)
}

/// The first word between delimiters, and all that follows it.
pub fn first_parameter(text: &str) -> (&str, &str) {
    split_word(text.trim_start_matches(is_delimiter), is_delimiter)
}

/// The words between delimiters, with any quotes that they have.
pub fn parameters(text: &str) -> Vec<String> {
    split_all(text, is_delimiter)
}

/// `A+B` as `A`, `+` and `B`.
pub fn around_plus_signs(word: &str) -> Vec<String> {
    let parts = word.split(unquoted_only(|glyph| glyph == '+'));
    parts.flat_map(|part| ["+", part]).skip(1).map(String::from).collect()
}

pub fn words(text: &str) -> Vec<String> {
    raw_words(text).iter().map(|word| unquoted(word)).collect()
}

pub fn unquoted(word: &str) -> String {
    word.replace('"', "")
}

/// The words as they would be typed.
pub fn quoted(words: &[String]) -> Vec<String> {
    let quote =
        |word: &String| if word.contains(char::is_whitespace) { format!("\"{word}\"") } else { word.clone() };
    words.iter().map(quote).collect()
}

/// What follows `keyword`, if the text begins with it. As in `CD..` and `DIR/W`, no space need follow.
pub fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = text.trim_start().split_at_checked(keyword.len())?;
    let is_end = |glyph: char| glyph.is_whitespace() || ".\\/=:;,+\"([]".contains(glyph);
    (start.eq_ignore_ascii_case(keyword) && rest.chars().next().is_none_or(is_end)).then_some(rest)
}

#[derive(Debug, PartialEq)]
pub enum Test {
    Exists(String),
    ErrorLevel(u32),
    /// Two words, already compared.
    Same(bool),
}

/// What follows IF: a test, the result that is wanted of it, and the command.
pub fn condition(text: &str) -> Result<(Test, bool, &str), Error> {
    let keyword =
        |text, keyword: &str| Some(first_word(text)).filter(|(word, _)| word.eq_ignore_ascii_case(keyword));
    let parse = || {
        let (mut wanted, mut text) = (true, text);
        while let Some((_, rest)) = keyword(text, "NOT") {
            wanted = !wanted;
            text = rest;
        }
        let (test, command) = if let Some((_, rest)) = keyword(text, "EXIST") {
            let (path, command) = first_word(rest);
            (Test::Exists(unquoted(path)), command)
        } else if let Some(rest) = after_keyword(text, "ERRORLEVEL") {
            let (level, command) = first_parameter(rest);
            (Test::ErrorLevel(level.parse().ok()?), command)
        } else {
            let (left, rest) = split_word(text, |glyph| glyph.is_whitespace() || glyph == '=');
            let (right, command) = first_word(rest.trim_start().strip_prefix("==")?.trim_start_matches('='));
            (Test::Same(left == right), command)
        };
        (!command.trim().is_empty()).then_some((test, wanted, command))
    };
    parse().ok_or_else(|| Error::new("IF needs EXIST file, ERRORLEVEL number or a==b, and then a command"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirections_may_stand_anywhere_but_in_quotes() {
        let expected = Pipeline {
            commands: vec!["echo \"a>b|c\"  d".into(), "more".into()],
            input: Some("in".into()),
            output: Some("my log".into()),
            appends: true,
        };
        assert_eq!(Pipeline::parse("echo \"a>b|c\" >> \"my log\" d|more<in"), Ok(expected));
        assert!(Pipeline::parse("echo >").is_err() && Pipeline::parse("dir |").is_err());
    }

    #[test]
    fn percent_signs_differ_between_batch_file_and_prompt() {
        let variable = |name: &str| (name == "A").then(|| "%1".to_string());
        let line = "%0 %1 [%2] %A% [%B%] 100%% 5% of 9%";
        let in_batch = expand(line, Some(&["go".into(), "x".into()]), variable);
        assert_eq!(in_batch.unwrap(), "go x [] %1 [] 100% 5% of 9%");
        assert_eq!(expand(line, None, variable).unwrap(), line.replace("%A%", "%1"));
    }

    #[test]
    fn conditions_are_read_as_dos_reads_them() {
        assert_eq!(condition(" NOT exist a.b hof"), Ok((Test::Exists("a.b".into()), false, " hof")));
        assert_eq!(condition(" errorlevel==2 x"), Ok((Test::ErrorLevel(2), true, " x")));
        assert_eq!(condition(" \"a b\" == \"a b\" x"), Ok((Test::Same(true), true, " x")));
        assert_eq!(condition(" a==A x"), Ok((Test::Same(false), true, " x")));
        assert!(condition(" exist a.b").is_err() && condition(" errorlevel high x").is_err());
    }
}

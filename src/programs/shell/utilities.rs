//! CHOICE, FIND and MODE, which were programs in DOS and so have an exit status.

use super::arguments::SwitchSet;
use super::keys::is_break;
use super::syntax::{self, first_word};
use super::{Shell, ShellResult, fail, wildcard};
use crate::bios::{Registers, vector};
use crate::hardware::clock::Time;
use crate::pc::Key;
use crate::programs::type_file::console_bytes;
use crate::text::before_end_of_file;
use crate::{Error, cp437};

const CHOICE_FAILED: u8 = 255;
const NOT_FOUND: u8 = 1;
const FIND_FAILED: u8 = 2;
/// INT 10h: use the font of eight scan lines, and so twice the rows.
const SMALL_FONT: u16 = 0x1112;
/// INT 10h, in AX and then BX: the scan lines of the next text mode.
const USE_350_LINES: u16 = 0x1201;
const USE_400_LINES: u16 = 0x1202;
const TEXT_LINES: u16 = 0x30;
const NARROW_MODE: u8 = 1;

/// The switches of CHOICE.
#[derive(Default)]
struct Choice {
    keys: Vec<char>,
    text: String,
    hides_keys: bool,
    is_case_sensitive: bool,
    /// The default key, and the timeout in seconds.
    default: Option<(char, u64)>,
}

impl Choice {
    fn parse(mut rest: &str) -> Result<Self, String> {
        let mut choice = Self { keys: vec!['Y', 'N'], ..Self::default() };
        while let Some(slash) = syntax::find_unquoted(rest, |glyph| glyph == '/') {
            choice.text += &rest[..slash];
            let after = &rest[slash + 1..];
            let switch = after.split([' ', '\t', '/']).next().unwrap_or_default();
            rest = &after[switch.len()..];
            choice.take_switch(switch).ok_or(format!("Invalid switch - /{switch}"))?;
        }
        choice.text = syntax::unquoted((choice.text + rest).trim_start());
        if !choice.is_case_sensitive {
            choice.keys = choice.keys.iter().map(char::to_ascii_uppercase).collect();
            choice.default = choice.default.map(|(key, seconds)| (key.to_ascii_uppercase(), seconds));
        }
        if choice.default.is_some_and(|(key, _)| !choice.keys.contains(&key)) {
            return Err("the key after /T is not among the choices".into());
        }
        Ok(choice)
    }

    fn take_switch(&mut self, switch: &str) -> Option<()> {
        let (letter, value) = switch.split_at_checked(1)?;
        let value = value.strip_prefix(':').unwrap_or(value);
        match (letter.to_uppercase().as_str(), value) {
            ("N", "") => self.hides_keys = true,
            ("S", "") => self.is_case_sensitive = true,
            ("C", _) if (1..CHOICE_FAILED.into()).contains(&value.len()) => {
                self.keys = value.chars().collect()
            }
            ("T", _) => {
                let (key, seconds) = value.rsplit_once(',')?;
                self.default = Some((key.parse().ok()?, seconds.parse::<u8>().ok()?.into()));
            }
            _ => return None,
        }
        Some(())
    }
}

fn contains(line: &[u8], wanted: &[u8], ignores_case: bool) -> bool {
    let fold = |&byte: &u8| cp437::to_char(byte).to_lowercase().next();
    let is_same =
        |part: &[u8]| part == wanted || (ignores_case && part.iter().map(fold).eq(wanted.iter().map(fold)));
    !wanted.is_empty() && line.windows(wanted.len()).any(is_same)
}

impl Shell {
    pub(super) async fn choice(&mut self, rest: &str) -> ShellResult<u8> {
        let failure = |cause: String| Error::new(cause).with_status(CHOICE_FAILED);
        let choice = Choice::parse(rest).map_err(failure)?;
        let keys = Vec::from_iter(choice.keys.iter().map(char::to_string)).join(",");
        self.print(&if choice.hides_keys { choice.text } else { format!("{}[{keys}]?", choice.text) })
            .await?;
        let chosen = self.choose(&choice.keys, choice.is_case_sensitive, choice.default).await?;
        Ok(chosen.ok_or_else(|| failure("CHOICE: the input has ended".into()))? as u8 + 1)
    }

    /// Waits for one of `keys`, and shows it. `None` at the end of the input, unless there is a default.
    pub(super) async fn choose(
        &mut self,
        keys: &[char],
        is_case_sensitive: bool,
        default: Option<(char, u64)>,
    ) -> ShellResult<Option<usize>> {
        let deadline =
            default.map_or(Time::NEVER, |(_, seconds)| self.pc.now() + Time::from_millis(seconds * 1_000));
        self.steps = 0;
        loop {
            let glyph = match (self.key_before(deadline).await, default) {
                (Some(key), _) if is_break(key) => return self.interrupt().await,
                (Some(Key::Char(glyph)), _) | (None, Some((glyph, _))) => glyph,
                (Some(_), _) => continue,
                (None, None) => return self.print("\n").await.map(|()| None),
            };
            let glyph = if is_case_sensitive { glyph } else { glyph.to_ascii_uppercase() };
            if let Some(index) = keys.iter().position(|&key| key == glyph) {
                self.print(&format!("{glyph}\n")).await?;
                return Ok(Some(index));
            }
            if !self.is_output_redirected() {
                self.pc.write(b"\x07").await;
            }
        }
    }

    pub(super) async fn find(&mut self, rest: &str) -> ShellResult<u8> {
        let count = self.find_lines(rest).await.map_err(|stop| stop.with_status(FIND_FAILED))?;
        Ok(if count == 0 { NOT_FOUND } else { 0 })
    }

    async fn find_lines(&mut self, rest: &str) -> ShellResult<usize> {
        let parts = rest.find('"').map(|quote| (&rest[..quote], first_word(&rest[quote..])));
        let parts = parts.and_then(|(before, (word, after))| {
            let (text, attached) = word[1..].rsplit_once('"')?;
            Some((text.replace("\"\"", "\""), format!("{before} {attached} {after}")))
        });
        let Some((wanted, others)) = parts else { return fail("put the text in quotes: FIND \"TEXT\" FILE") };
        let (wanted, arguments) =
            (cp437::encode(&wanted), self.arguments(&others, SwitchSet::plain("CINV"))?);
        let mut files = Vec::new();
        for pattern in &arguments.paths {
            files.extend(wildcard::files(&mut self.pc.drive(), pattern)?.into_iter().map(Some));
        }
        let mut total = 0;
        for file in if files.is_empty() { vec![None] } else { files } {
            let bytes = match &file {
                Some(path) => self.pc.drive().read(path)?,
                None => match self.take_input().await? {
                    Some(bytes) => bytes,
                    None => self.typed_file().await?,
                },
            };
            if let Some(path) = file {
                let end = if arguments.has('C') { ": " } else { "\n" };
                self.print(&format!("\n---------- {}{end}", path.to_uppercase())).await?;
            }
            let (text, mut count) = (console_bytes(before_end_of_file(&bytes)), 0);
            for (number, line) in (1..).zip(text.split_inclusive(|&byte| byte == b'\n')) {
                let line = line.strip_suffix(b"\r\n").unwrap_or(line);
                if contains(line, &wanted, arguments.has('I')) == arguments.has('V') {
                    continue;
                }
                count += 1;
                if !arguments.has('C') {
                    let label = if arguments.has('N') { format!("[{number}]") } else { String::new() };
                    self.write(&[label.as_bytes(), line, b"\r\n"].concat()).await?;
                }
            }
            if arguments.has('C') {
                self.print(&format!("{count}\n")).await?;
            }
            total += count;
        }
        Ok(total)
    }

    /// Sets the screen's size. Settings for ports, the printer and the keyboard are accepted and ignored.
    pub(super) async fn mode(&mut self, rest: &str) -> ShellResult<u8> {
        let words = syntax::parameters(&rest.to_uppercase());
        let words = Vec::from_iter(words.iter().map(|word| word.trim_end_matches(':')));
        let after = |name: &str| words.iter().skip_while(|&&word| word != name).nth(1).copied();
        let (columns, lines) = match words[..] {
            [] | ["CON"] => {
                let lines = self.pc.board().bios().last_row().saturating_add(1);
                let status =
                    format!("Status for device CON:\nColumns={}\nLines={lines}\n", self.screen_columns());
                return self.print(&status).await.map(|()| 0);
            }
            ["CON", ..] => (after("COLS"), after("LINES")),
            ["40" | "BW40" | "CO40", ..] => (Some("40"), words.get(1).copied()),
            ["80" | "BW80" | "CO80" | "MONO", ..] => (Some("80"), words.get(1).copied()),
            [port, ..] if ["COM", "LPT", "PRN", "AUX"].iter().any(|name| port.starts_with(name)) => {
                (None, None)
            }
            [other, ..] => return fail(format!("Invalid parameter - {other}")),
        };
        if !matches!(columns, None | Some("40" | "80")) || !matches!(lines, None | Some("25" | "43" | "50")) {
            return fail("the screen has 40 or 80 columns, and 25, 43 or 50 lines");
        }
        if self.pc.has_screen() && (columns.is_some() || lines.is_some()) {
            self.set_screen_size(columns == Some("40"), lines.unwrap_or("25"));
        }
        Ok(0)
    }

    fn set_screen_size(&self, is_narrow: bool, lines: &str) {
        let call = |ax: u16, bx: u16| {
            let mut registers = Registers { ax, bx, ..Registers::default() };
            self.pc.board().bios().interrupt(vector::VIDEO, &mut registers);
        };
        self.pc.reset_screen();
        call(if lines == "43" { USE_350_LINES } else { USE_400_LINES }, TEXT_LINES);
        let mode = if is_narrow { NARROW_MODE } else { self.video_mode() };
        self.pc.board().bios().set_mode(mode);
        if lines != "25" {
            call(SMALL_FONT, 0);
        }
        call(USE_400_LINES, TEXT_LINES);
    }
}

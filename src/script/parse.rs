//! From a script's text to its commands.

use super::layout;
use super::mouse;
use super::options::{khz, parse_mhz};
use super::words::{self, Word, parse_time, unquote_bytes};
use super::{Command, Files, Hardware, Options, Output, Pattern, Recording, Script, VERSION};
use crate::Error;
use crate::bios::{DateTime, Registers};
use crate::dos::drive::{Details, Memory};
use crate::dos::text::numbered_lines;
use crate::error::suggestion;
use crate::hardware::clock::Time;
use crate::machine::{Input, key_names};
use crate::pc::line::LineEvent;
use clap::Parser;
use std::path::Path;

const WAIT_LIMIT: Time = Time::from_secs(60);
const EXIT_LIMIT: Time = Time::from_secs(3_600);
/// A pattern or a chord takes many times the memory of its text.
const LONGEST_PATTERN: usize = 64 << 10;
const LONGEST_CHORD: usize = 4 << 10;

const VERBS: &str = "machine run version offline file folder details host-file type paste key hold release line sleep at wait wait-quiet wait-exit \
    expect expect-not expect-status snapshot screenshot text dump out in poke peek int show scancode mouse click pointer cpu-mhz save-state";

pub type Shown = (&'static str, fn(&Registers) -> u16);
const SHOWN: [Shown; 8] = [
    ("AX", |registers| registers.ax),
    ("BX", |registers| registers.bx),
    ("CX", |registers| registers.cx),
    ("DX", |registers| registers.dx),
    ("ES", |registers| registers.es),
    ("BP", |registers| registers.bp),
    ("ZF", |registers| registers.zero.into()),
    ("CF", |registers| registers.carry.into()),
];

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct MachineLine {
    #[command(flatten)]
    options: Options,
}

/// The words after the verb.
struct Arguments(std::vec::IntoIter<Word>);

fn hex<T: TryFrom<u32>>(text: &str, what: &str) -> Result<T, String> {
    let digits = text.strip_prefix("0x").or(text.strip_suffix(['h', 'H'])).unwrap_or(text);
    let number = u32::from_str_radix(digits, 16).ok().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("expected {what} in hexadecimal, not {text:?}"))
}

impl Arguments {
    fn optional(&mut self) -> Option<String> {
        self.0.next().map(Word::into_text)
    }

    fn text(&mut self, what: &str) -> Result<String, String> {
        self.optional().ok_or_else(|| format!("expected {what}"))
    }

    fn rest(&mut self) -> Vec<String> {
        self.0.by_ref().map(Word::into_text).collect()
    }

    fn decimal<T: std::str::FromStr>(&mut self, what: &str) -> Result<T, String> {
        let text = self.text(what)?;
        text.parse().map_err(|_| format!("expected {what}, not {text:?}"))
    }

    fn hex<T: TryFrom<u32>>(&mut self, what: &str) -> Result<T, String> {
        hex(&self.text(what)?, what)
    }

    fn bytes(&mut self) -> Result<Vec<u8>, String> {
        let first = self.hex("a byte")?;
        [Ok(first)].into_iter().chain(self.rest().iter().map(|text| hex(text, "a byte"))).collect()
    }

    fn address(&mut self) -> Result<(u16, u16), String> {
        let text = self.text("an address such as B800:0000")?;
        let (segment, offset) =
            text.split_once(':').ok_or_else(|| format!("expected SEGMENT:OFFSET, not {text:?}"))?;
        Ok((hex(segment, "a segment")?, hex(offset, "an offset")?))
    }

    /// A duration, whose unit may stand apart.
    fn time(&mut self, default: Option<Time>) -> Result<Time, String> {
        let text = self.rest().join(" ");
        default.filter(|_| text.is_empty()).map_or_else(|| parse_time(&text), Ok)
    }

    fn pattern(&mut self) -> Result<Pattern, String> {
        match self.0.next() {
            Some(Word::Quoted(text)) => Ok(Pattern::Text(text)),
            Some(Word::Pattern(source)) if source.len() > LONGEST_PATTERN => {
                Err(format!("the pattern is longer than {LONGEST_PATTERN} bytes"))
            }
            Some(Word::Pattern(source)) => {
                let regex = regex_lite::RegexBuilder::new(&source).multi_line(true).build();
                regex.map(Pattern::Regex).map_err(|error| format!("bad pattern: {error}"))
            }
            _ => Err("expected \"text\" in quotes or a /pattern/".into()),
        }
    }

    fn registers(&mut self) -> Result<Registers, String> {
        let mut registers = Registers::default();
        for setting in self.rest() {
            let (name, value) = setting.split_once('=').unwrap_or_default();
            *match name.to_uppercase().as_str() {
                "AX" => &mut registers.ax,
                "BX" => &mut registers.bx,
                "CX" => &mut registers.cx,
                "DX" => &mut registers.dx,
                "ES" => &mut registers.es,
                "BP" => &mut registers.bp,
                _ => {
                    return Err(format!(
                        "expected AX=, BX=, CX=, DX=, ES= or BP= and a value, not {setting:?}"
                    ));
                }
            } = hex(value, "a 16-bit value")?;
        }
        Ok(registers)
    }

    fn shown(&mut self) -> Result<Vec<Shown>, String> {
        let names = [vec![self.text("a register")?], self.rest()].concat();
        let find = |name: &String| SHOWN.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        names
            .iter()
            .map(|name| find(name).ok_or_else(|| format!("there is no register called {name:?}")))
            .collect()
    }

    fn line_event(&mut self) -> Result<LineEvent, String> {
        let id = self.decimal("a line's number")?;
        match self.text("open, send, echo, no-echo or close")?.to_lowercase().as_str() {
            "open" => Ok(LineEvent::Opened(id)),
            "send" => Ok(LineEvent::Received(id, unquote_bytes(&self.text("the text to send")?)?)),
            "echo" => Ok(LineEvent::Echo(id, true)),
            "no-echo" => Ok(LineEvent::Echo(id, false)),
            "close" => Ok(LineEvent::Closed(id, self.optional().unwrap_or_default())),
            other => Err(format!("expected open, send, echo, no-echo or close, not {other:?}")),
        }
    }

    fn snapshot_name(&mut self) -> Result<String, String> {
        let name = self.text("a name")?;
        let is_plain = name.chars().all(|glyph| glyph.is_alphanumeric() || "-_. ".contains(glyph));
        let is_valid = is_plain && name.starts_with(char::is_alphanumeric);
        is_valid.then_some(name).ok_or_else(|| "a snapshot's name is made of letters, digits, - and _".into())
    }

    fn command(&mut self, verb: &str, source: &str) -> Result<Command, String> {
        let hardware = |command| Command::Hardware(command, source.into());
        let mut chord = || match self.text("a key")? {
            chord if chord.len() > LONGEST_CHORD => Err("that is too many keys at once".into()),
            chord => key_names::parse_chord(&chord),
        };
        Ok(match verb {
            "key" => Command::Key(chord()?),
            "hold" => Command::Input(chord()?.into_iter().map(Input::Press).collect()),
            "release" => Command::Input(chord()?.into_iter().rev().map(Input::Release).collect()),
            "type" => Command::Type(key_names::typed_bytes(&self.text("\"text\"")?)?),
            "paste" => Command::Input(vec![Input::Text(key_names::typed_bytes(&self.text("\"text\"")?)?)]),
            "mouse" => mouse::parse_move(&mut self.0)?,
            "click" => mouse::parse_click(&mut self.0)?,
            "pointer" => Command::Input(vec![Input::Mouse(mouse::parse_report(&mut self.0)?)]),
            "scancode" => Command::Input(vec![Input::Scancodes(self.bytes()?)]),
            "cpu-mhz" => Command::Input(vec![Input::Speed(khz(parse_mhz(&self.text("a speed")?)?))]),
            "line" => Command::Input(vec![Input::Line(self.line_event()?)]),
            "sleep" => Command::Sleep(self.time(None)?),
            "at" => Command::At(self.time(None)?),
            "wait" => Command::Wait(self.pattern()?, self.time(Some(WAIT_LIMIT))?),
            "wait-quiet" => Command::WaitQuiet(self.time(Some(WAIT_LIMIT))?),
            "wait-exit" => Command::WaitExit(self.time(Some(EXIT_LIMIT))?),
            "expect" | "expect-not" => Command::Expect(self.pattern()?, verb == "expect"),
            "expect-status" => Command::ExpectStatus(self.decimal("an exit status")?),
            "snapshot" => Command::Snapshot(self.snapshot_name()?),
            "screenshot" => Command::Screenshot(self.text("a file name")?.into()),
            "save-state" => Command::SaveState(self.text("a file name")?.into()),
            "text" => Command::Text(self.text("a file name")?.into()),
            "dump" => Command::Dump(self.text("a file name")?.into()),
            "out" => hardware(Hardware::Out(self.hex("a port")?, self.bytes()?)),
            "in" => hardware(Hardware::In(self.hex("a port")?)),
            "poke" => self
                .address()
                .and_then(|(segment, offset)| Ok(hardware(Hardware::Poke(segment, offset, self.bytes()?))))?,
            "int" => hardware(Hardware::Interrupt(self.hex("an interrupt number")?, self.registers()?)),
            "peek" => match (self.address()?, self.hex("a count")?) {
                ((segment, offset), count @ ..=0x1_0000) => Command::Peek(segment, offset, count),
                _ => return Err("a segment has only 10000 bytes".into()),
            },
            "show" => Command::Show(self.shown()?),
            _ => return Err(format!("there is no such command{}", suggestion(verb, VERBS.split(' ')))),
        })
    }
}

impl Command {
    /// Parses one of a script's steps again, when its turn has come.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut arguments = Arguments(words::split(text)?.into_iter());
        let verb = arguments.text("a command")?.to_lowercase();
        arguments.command(&verb, text)
    }
}

impl Script {
    /// Errors call the script `name`. Its snapshots and the files that it copies lie in `folder`.
    pub fn parse(source: &str, name: &str, folder: &Path, files: &dyn Files) -> Result<Self, Error> {
        let mut script = Self { name: name.into(), folder: folder.into(), ..Self::default() };
        for (line, text) in numbered_lines(source) {
            script.parse_line(line, text, files).map_err(|cause| Error::at(name, line, cause))?;
            // A recording holds what the run found, however much that was.
            if script.layout.values().any(Memory::is_overfull) && !Recording::begins(source.as_bytes()) {
                return Err(Error::at(name, line, "the drive is full"));
            }
        }
        Ok(script)
    }

    fn parse_line(&mut self, line: usize, text: &str, files: &dyn Files) -> Result<(), String> {
        let mut arguments = Arguments(words::split(text)?.into_iter());
        let Some(verb) = arguments.optional().map(|verb| verb.to_lowercase()) else { return Ok(()) };
        self.is_offline |= verb == "offline" || verb == "line";
        let parsed = match verb.as_str() {
            "offline" => Ok(()),
            "machine" | "run" if !self.steps.is_empty() => {
                Err("belongs at the top, before the other commands".into())
            }
            "machine" => self.parse_machine(arguments.rest()),
            "run" => self.parse_run(arguments.rest(), line),
            "version" => arguments.decimal("a number").and_then(|version: u32| match version {
                1..=VERSION => Ok(()),
                _ => Err(format!("this b800 reads scripts of version {VERSION}, not {version}")),
            }),
            "folder" => self.parse_folder(&mut arguments),
            "details" => self.parse_details(&mut arguments),
            "file" => self.parse_file(&mut arguments, files),
            "host-file" => self.parse_host_file(&mut arguments),
            _ => arguments.command(&verb, text).map(|command| {
                self.note_files(command);
                self.steps.push(line, text);
            }),
        };
        let surplus =
            arguments.optional().map_or(Ok(()), |word| Err(format!("{word:?} is one word too many")));
        parsed.and(surplus).map_err(|cause| format!("{verb:.40}: {cause}"))
    }

    fn note_files(&mut self, command: Command) {
        let (asked_by, path, extension) = match command {
            Command::Screenshot(path) => ("screenshot", path, "png"),
            Command::SaveState(path) => ("save-state", path, "state"),
            Command::Text(path) => ("text", path, "txt"),
            Command::Dump(path) => ("dump", path, "bin"),
            Command::Snapshot(name) => {
                self.inputs
                    .extend(["snap", "png"].map(|ending| self.folder.join(format!("{name}.{ending}"))));
                return;
            }
            _ => return,
        };
        if path != Path::new("-") {
            self.outputs.insert(Output { asked_by, path, extension });
        }
    }

    fn parse_machine(&mut self, words: Vec<String>) -> Result<(), String> {
        let parsed = MachineLine::try_parse_from(words).map_err(|error| {
            let message = error.to_string();
            message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ").replace("\n ", "")
        })?;
        self.override_with(parsed.options, Vec::new());
        Ok(())
    }

    fn parse_run(&mut self, words: Vec<String>, line: usize) -> Result<(), String> {
        if words.is_empty() {
            return Err("expected a program".into());
        }
        if !self.command.is_empty() {
            return Err("a script runs one program".into());
        }
        self.command = words;
        self.run_line = Some(line);
        Ok(())
    }

    fn parse_host_file(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        let name = arguments.text("a file name")?;
        self.host_files.insert(name, unquote_bytes(&arguments.text("\"text\"")?)?);
        Ok(())
    }

    /// The drive and the path of a name below a root.
    fn place(&mut self, arguments: &mut Arguments) -> Result<(&mut Memory, Vec<String>), String> {
        let path = arguments.text("a name on the drive")?;
        match layout::parse_path(&path)? {
            (_, parts) if parts.is_empty() => Err(layout::not_below_the_root(&path)),
            (drive, parts) => Ok((self.layout.entry(drive).or_default(), parts)),
        }
    }

    fn parse_folder(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        let (drive, parts) = layout::parse_path(&arguments.text("a name on the drive")?)?;
        let memory = self.layout.entry(drive).or_default();
        if !parts.is_empty() {
            memory.insert(&parts, None);
        }
        Ok(())
    }

    fn parse_details(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        let (memory, parts) = self.place(arguments)?;
        let stamp = arguments.text("a date")?.parse::<DateTime>()?.into();
        let attributes = layout::parse_attributes(&arguments.text("some of the letters RHSA, or -")?)?;
        let unknown = |_| format!("no earlier `file` or `folder` has made {:?}", parts.join("/"));
        memory.set_details(&parts, Details { attributes, stamp }).map_err(unknown)
    }

    fn parse_file(&mut self, arguments: &mut Arguments, files: &dyn Files) -> Result<(), String> {
        let folder = self.folder.clone();
        let (memory, parts) = self.place(arguments)?;
        let bytes = match arguments.text("text, from or size")?.to_lowercase().as_str() {
            "text" => unquote_bytes(&arguments.text("\"text\"")?)?,
            "from" => {
                let path = folder.join(arguments.text("a file beside the script")?);
                files.read(&path).map_err(|cause| Error::file(path.display(), &cause).to_string())?
            }
            "size" => {
                let size = arguments.decimal("a size")?;
                memory.insert_unread(&parts, size);
                return Ok(());
            }
            other => return Err(format!("expected text, from or size, not {other:?}")),
        };
        memory.insert(&parts, Some(bytes));
        Ok(())
    }
}

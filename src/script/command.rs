//! The commands that run after the machine has started, and their parser.

use super::arguments::{Arguments, hex};
use super::checks::{ColourCheck, FileCheck, ToneCheck};
use super::mask::Mask;
use super::mouse;
use super::pad::{self, PadCommand};
use super::pattern::Pattern;
use super::target::Target;
use super::words::unquote_bytes;
use crate::bios::Registers;
use crate::error::suggestion;
use crate::hardware::clock::Time;
use crate::hardware::mouse::Button;
use crate::machine::{Input, Keystroke, key_names};
use crate::pc::line::LineEvent;
use crate::session::{khz, parse_mhz};
use std::path::PathBuf;

pub const WAIT_LIMIT: Time = Time::from_secs(60);
pub const EXIT_LIMIT: Time = Time::from_secs(3_600);
/// A parsed chord takes many times the memory of its text.
const MAX_CHORD_BYTES: usize = 4 << 10;
const MAX_REPEATS: usize = 100_000;

/// These verbs configure the machine before it starts, wherever they are in the script.
pub const SETUP_VERBS: &str = "machine run version offline file folder details host-file";
const STEP_VERBS: &str = "include type paste key hold release line sleep at wait wait-not wait-quiet wait-exit wait-tone \
    expect expect-not expect-status expect-file expect-no-file expect-colour expect-color expect-tone expect-silence \
    mask unmask snapshot screenshot text dump type-speed hide out in poke peek int show scancode mouse click pointer cpu-mhz save-state \
    diskette mouse-by pad pad-hold pad-release pad-stick pad-state";

const DEBUG_VERBS: &str = "symbols break watch delete continue step back back-to-break back-to-write registers \
    backtrace disassemble expect-register";

pub fn verbs<'a>() -> impl Iterator<Item = &'a str> {
    SETUP_VERBS.split(' ').chain(STEP_VERBS.split(' ')).chain(DEBUG_VERBS.split(' '))
}

pub type RegisterReader = (&'static str, fn(&Registers) -> u16);
const REGISTERS: [RegisterReader; 11] = [
    ("AX", |registers| registers.ax),
    ("BX", |registers| registers.bx),
    ("CX", |registers| registers.cx),
    ("DX", |registers| registers.dx),
    ("SI", |registers| registers.si),
    ("DI", |registers| registers.di),
    ("DS", |registers| registers.ds),
    ("ES", |registers| registers.es),
    ("BP", |registers| registers.bp),
    ("ZF", |registers| registers.zero.into()),
    ("CF", |registers| registers.carry.into()),
];

pub enum Command {
    Type(Vec<u8>),
    /// A chord and a repeat count.
    Key(Vec<Keystroke>, usize),
    /// Takes no time.
    Input(Vec<Input>),
    /// Moves the pointer, and perhaps clicks.
    Mouse(Target, Option<Button>),
    Pad(PadCommand),
    Sleep(Time),
    At(Time),
    /// Waits until the pattern is on the screen (`true`) or gone (`false`).
    Wait(Pattern, bool, Time),
    WaitQuiet(Time),
    WaitExit(Time),
    Expect(Pattern, bool),
    ExpectStatus(u8),
    ExpectFile(FileCheck),
    ExpectColour(ColourCheck),
    /// With no time to wait, the tone must have started already.
    WaitTone(ToneCheck, Time),
    ExpectSilence,
    Set(Setting),
    Snapshot(String),
    Screenshot(PathBuf),
    SaveState(PathBuf),
    Text(PathBuf),
    Dump(PathBuf),
    Peek(u16, u16, u32),
    Show(Vec<RegisterReader>),
    /// With its source text, for a recording.
    Hardware(Hardware, String),
    #[cfg(not(target_family = "wasm"))]
    Debug(crate::debug::DebugCommand),
}

/// The commands that only configure later commands.
pub enum Setting {
    Mask(Mask),
    NoMasks,
    /// The minimum time from one key to the next.
    KeyInterval(Time),
    /// Whether the captures of picture and sound leave out what follows.
    Hidden(bool),
}

/// The commands that change the hardware.
pub enum Hardware {
    Out(u16, Vec<u8>),
    In(u16),
    Poke(u16, u16, Vec<u8>),
    Interrupt(u8, Registers),
}

impl Command {
    /// Parses a step again just before it runs. Steps are stored as text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (verb, mut arguments) = Arguments::of_line(text)?.ok_or("expected a command")?;
        arguments.command(&verb, text)
    }
}

impl Arguments {
    fn registers(&mut self) -> Result<Registers, String> {
        const REGISTER_SETTING: &str = "AX=, BX=, CX=, DX=, ES= or BP= and a value";
        let mut registers = Registers::default();
        for setting in self.rest() {
            let (name, value) = setting.split_once('=').unwrap_or_default();
            let register = match name.to_uppercase().as_str() {
                "AX" => &mut registers.ax,
                "BX" => &mut registers.bx,
                "CX" => &mut registers.cx,
                "DX" => &mut registers.dx,
                "ES" => &mut registers.es,
                "BP" => &mut registers.bp,
                _ => return Err(format!("expected {REGISTER_SETTING}, not {setting:?}")),
            };
            *register = hex(value, "a 16-bit value")?;
        }
        Ok(registers)
    }

    fn shown(&mut self) -> Result<Vec<RegisterReader>, String> {
        let names = [vec![self.text("a register")?], self.rest()].concat();
        let find = |name: &String| {
            let register = REGISTERS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            register.ok_or_else(|| format!("there is no register called {name:?}"))
        };
        names.iter().map(find).collect()
    }

    fn line_event(&mut self) -> Result<LineEvent, String> {
        const LINE_EVENTS: &str = "open, send, echo, no-echo, stall, flow, user or close";
        let id = self.decimal("a line's number")?;
        match self.text(LINE_EVENTS)?.to_lowercase().as_str() {
            "open" => Ok(LineEvent::Opened(id)),
            "send" => Ok(LineEvent::Received(id, unquote_bytes(&self.text("the text to send")?)?)),
            "echo" => Ok(LineEvent::Echo(id, true)),
            "no-echo" => Ok(LineEvent::Echo(id, false)),
            "stall" => Ok(LineEvent::Stalled(id, true)),
            "flow" => Ok(LineEvent::Stalled(id, false)),
            "user" => Ok(LineEvent::User(id, self.text("a name")?)),
            "close" => Ok(LineEvent::Closed(id, self.optional().unwrap_or_default())),
            other => Err(format!("expected {LINE_EVENTS}, not {other:?}")),
        }
    }

    pub(super) fn snapshot_name(&mut self) -> Result<String, String> {
        let name = self.text("a name")?;
        let is_plain = name.chars().all(|glyph| glyph.is_alphanumeric() || "-_. ".contains(glyph));
        let is_valid = is_plain && name.starts_with(char::is_alphanumeric);
        is_valid.then_some(name).ok_or_else(|| "a snapshot's name is made of letters, digits, - and _".into())
    }

    fn chord(&mut self) -> Result<Vec<Keystroke>, String> {
        match self.text("a key")? {
            chord if chord.len() > MAX_CHORD_BYTES => Err("that is too many keys at once".into()),
            chord => key_names::parse_chord(&chord),
        }
    }

    fn repeats(&mut self) -> Result<usize, String> {
        match self.is_number_next().then(|| self.count("a count of 1 or more")).transpose()? {
            Some(count) if count > MAX_REPEATS => Err(format!("a key repeats at most {MAX_REPEATS} times")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    pub(super) fn command(&mut self, verb: &str, source: &str) -> Result<Command, String> {
        // Plain numbers in `peek` and `poke` are an address of real mode, in any mode.
        #[cfg(not(target_family = "wasm"))]
        if !(matches!(verb, "peek" | "poke") && self.is_real_address_next())
            && let Some(command) = self.debug_command(verb)?
        {
            return Ok(Command::Debug(command));
        }
        let hardware = |command| Command::Hardware(command, source.into());
        Ok(match verb {
            "key" => Command::Key(self.chord()?, self.repeats()?),
            "hold" => Command::Input(self.chord()?.into_iter().map(Input::Press).collect()),
            "release" => Command::Input(self.chord()?.into_iter().rev().map(Input::Release).collect()),
            "type" => Command::Type(key_names::typed_bytes(&self.text("\"text\"")?)?),
            "paste" => Command::Input(vec![Input::Text(key_names::typed_bytes(&self.text("\"text\"")?)?)]),
            "mouse" => Command::Mouse(Target::parse(self)?, None),
            "click" => Command::Mouse(Target::parse(self)?, Some(mouse::parse_button(self)?)),
            "pointer" => Command::Input(vec![Input::Mouse(mouse::parse_report(self)?)]),
            "mouse-by" => Command::Input(vec![Input::MouseBy(mouse::parse_motion(self)?)]),
            "pad" => Command::Pad(PadCommand::Tap(pad::parse_button(self)?, self.repeats()?)),
            "pad-hold" => Command::Pad(PadCommand::Set(pad::parse_button(self)?, true)),
            "pad-release" => Command::Pad(PadCommand::Set(pad::parse_button(self)?, false)),
            "pad-stick" => Command::Pad(PadCommand::Stick(pad::parse_stick(self)?)),
            "pad-state" => Command::Input(vec![Input::Pad(pad::parse_state(self)?)]),
            "scancode" => Command::Input(vec![Input::Scancodes(self.bytes()?)]),
            "cpu-mhz" => Command::Input(vec![Input::Speed(khz(parse_mhz(&self.text("a speed")?)?))]),
            "diskette" => Command::Input(vec![Input::Diskette(self.decimal("a diskette's number")?)]),
            "line" => Command::Input(vec![Input::Line(self.line_event()?)]),
            "sleep" => Command::Sleep(self.time(None)?),
            "at" => Command::At(self.time(None)?),
            "wait" | "wait-not" => {
                Command::Wait(self.pattern()?, verb == "wait", self.time(Some(WAIT_LIMIT))?)
            }
            "wait-quiet" => Command::WaitQuiet(self.time(Some(WAIT_LIMIT))?),
            "wait-exit" => Command::WaitExit(self.time(Some(EXIT_LIMIT))?),
            "expect" | "expect-not" => Command::Expect(self.pattern()?, verb == "expect"),
            "expect-status" => Command::ExpectStatus(self.decimal("an exit status")?),
            "expect-file" => Command::ExpectFile(FileCheck::parse(self)?),
            "expect-no-file" => Command::ExpectFile(FileCheck::parse_absent(self)?),
            "expect-colour" | "expect-color" => Command::ExpectColour(ColourCheck::parse(self)?),
            "expect-tone" => Command::WaitTone(ToneCheck::parse(self)?, Time::ZERO),
            "wait-tone" => Command::WaitTone(ToneCheck::parse(self)?, WAIT_LIMIT),
            "expect-silence" => Command::ExpectSilence,
            "mask" => Command::Set(Setting::Mask(Mask::parse(self)?)),
            "unmask" => Command::Set(Setting::NoMasks),
            "type-speed" => Command::Set(Setting::KeyInterval(self.time(None)?)),
            "hide" => Command::Set(Setting::Hidden(true)),
            "show" if self.peek().is_none() => Command::Set(Setting::Hidden(false)),
            "snapshot" => Command::Snapshot(self.snapshot_name()?),
            "screenshot" => Command::Screenshot(self.text("a file name")?.into()),
            "save-state" => Command::SaveState(self.text("a file name")?.into()),
            "text" => Command::Text(self.text("a file name")?.into()),
            "dump" => Command::Dump(self.text("a file name")?.into()),
            "out" => hardware(Hardware::Out(self.hex("a port")?, self.bytes()?)),
            "in" => hardware(Hardware::In(self.hex("a port")?)),
            "poke" => {
                let (segment, offset) = self.address()?;
                hardware(Hardware::Poke(segment, offset, self.bytes()?))
            }
            "int" => hardware(Hardware::Interrupt(self.hex("an interrupt number")?, self.registers()?)),
            "peek" => match (self.address()?, self.hex("a count")?) {
                ((segment, offset), count @ ..=0x1_0000) => Command::Peek(segment, offset, count),
                _ => return Err("a segment has only 10000 bytes".into()),
            },
            "show" => Command::Show(self.shown()?),
            _ if DEBUG_VERBS.split(' ').any(|known| known == verb) => {
                return Err("the browser has no debugger".into());
            }
            _ => return Err(format!("there is no such command{}", suggestion(verb, verbs()))),
        })
    }
}

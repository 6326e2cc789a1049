//! The parser of the debugger's commands.

use super::arguments::Arguments;
use super::command::WAIT_LIMIT;
use crate::debug::{Address, DebugCommand, Goal, registers};

const DISASSEMBLED_INSTRUCTIONS: usize = 8;
const MAX_DISASSEMBLED: usize = 0x1_0000;

/// Parses a line that holds one of the debugger's commands.
pub fn parse_debug_command(line: &str) -> Result<DebugCommand, String> {
    let (verb, mut arguments) = Arguments::of_line(line)?.ok_or("expected a command")?;
    let command =
        arguments.debug_command(&verb)?.ok_or_else(|| format!("{verb} is not a command of the debugger"))?;
    arguments.finish().map(|()| command)
}

impl Arguments {
    fn debug_address(&mut self) -> Result<Address, String> {
        Address::parse(&self.text("an address")?)
    }

    fn optional_address(&mut self) -> Result<Option<Address>, String> {
        self.optional().as_deref().map(Address::parse).transpose()
    }

    fn length(&mut self) -> Result<u32, String> {
        match self.peek().is_some().then(|| self.hex("a length")).transpose()? {
            Some(0 | 0x1_0001..) => Err("expected a length from 1 to 10000, in hexadecimal".into()),
            length => Ok(length.unwrap_or(1)),
        }
    }

    fn instructions(&mut self, default: usize) -> Result<usize, String> {
        if self.peek().is_some() { self.count("a number of instructions, from 1 on") } else { Ok(default) }
    }

    fn expected_register(&mut self) -> Result<DebugCommand, String> {
        let (name, value) = (registers::Name::parse(&self.text("a register")?)?, self.hex("a value")?);
        if value > name.largest() {
            return Err(format!("{} holds at most {:X}", name.text, name.largest()));
        }
        Ok(DebugCommand::ExpectRegister(name, value))
    }

    /// `None` if the verb is not the debugger's.
    pub(super) fn debug_command(&mut self, verb: &str) -> Result<Option<DebugCommand>, String> {
        Ok(Some(match verb {
            "symbols" => DebugCommand::Symbols(self.text("a listing or a map beside the script")?.into()),
            "break" => DebugCommand::Break(self.debug_address()?),
            "watch" => DebugCommand::Watch(self.debug_address()?, self.length()?),
            "delete" => DebugCommand::Delete(self.optional_address()?),
            "continue" => DebugCommand::Run(Goal::Point, self.time(Some(WAIT_LIMIT))?),
            "step" => DebugCommand::Run(Goal::Steps(self.instructions(1)? as u64), WAIT_LIMIT),
            "back" => DebugCommand::Back(self.instructions(1)? as u64),
            "back-to-break" => DebugCommand::BackToBreak,
            "back-to-write" => DebugCommand::BackToWrite(self.debug_address()?, self.length()?),
            "registers" => DebugCommand::Registers,
            "backtrace" => DebugCommand::Backtrace,
            "disassemble" => {
                match (self.optional_address()?, self.instructions(DISASSEMBLED_INSTRUCTIONS)?) {
                    (address, count @ ..=MAX_DISASSEMBLED) => DebugCommand::Disassemble(address, count),
                    _ => return Err(format!("at most {MAX_DISASSEMBLED} instructions can be listed")),
                }
            }
            "expect-register" => self.expected_register()?,
            "peek" => DebugCommand::Peek(self.debug_address()?, self.length()?),
            "poke" => DebugCommand::Poke(self.debug_address()?, self.bytes()?),
            _ => return Ok(None),
        }))
    }
}

//! The debugger's commands.

use super::address::program_cpu;
use super::place::Place;
use super::points::{Points, Target};
use super::{Address, Debugger, Goal, registers};
use crate::dos::program::is_firmware;
use crate::hardware::clock::Time;
use crate::machine::Machine;
use crate::session::Files;
use std::path::{Path, PathBuf};

pub enum DebugCommand {
    Symbols(PathBuf),
    Break(Address),
    Watch(Address, u32),
    /// Removes the points at an address, or all.
    Delete(Option<Address>),
    /// Time has to pass for this one, so the caller carries it out with [`Debugger::resume`].
    Run(Goal, Time),
    Back(u64),
    BackToBreak,
    BackToWrite(Address, u32),
    Registers,
    Backtrace,
    Disassemble(Option<Address>, usize),
    ExpectRegister(registers::Name, u32),
    Peek(Address, u32),
    Poke(Address, Vec<u8>),
}

impl DebugCommand {
    /// Whether it only looks at the machine as it is.
    pub fn is_query(&self) -> bool {
        matches!(
            self,
            Self::Registers
                | Self::Backtrace
                | Self::Disassemble(..)
                | Self::ExpectRegister(..)
                | Self::Peek(..)
        )
    }
}

impl Debugger {
    /// Returns the lines to print. Files are relative to `folder`.
    pub fn execute(
        &mut self,
        command: &DebugCommand,
        machine: &mut Machine,
        files: &dyn Files,
        folder: &Path,
    ) -> Result<String, String> {
        self.refresh(machine);
        let (stop, missing) = match command {
            DebugCommand::Back(count) => {
                (self.back(machine, *count), "there are not so many earlier instructions")
            }
            DebugCommand::BackToBreak => {
                (self.back_to_point(machine), "no breakpoint or watchpoint has been passed")
            }
            DebugCommand::BackToWrite(address, length) => {
                let place = self.place(address, machine)?;
                place.check_watchable(*length)?;
                (self.back_to_write(machine, place.linear, *length), "no instruction has written there")
            }
            _ => return self.execute_in_place(command, machine, files, folder),
        };
        match stop {
            Some(stop) => Ok(self.describe_stop(machine, stop, true)),
            None if machine.oldest_cycle().is_some() => Err(missing.into()),
            None => {
                Err("there is nothing to go back to: no DOS program has run, or the machine has --terminal"
                    .into())
            }
        }
    }

    fn execute_in_place(
        &mut self,
        command: &DebugCommand,
        machine: &mut Machine,
        files: &dyn Files,
        folder: &Path,
    ) -> Result<String, String> {
        match command {
            DebugCommand::Symbols(path) => {
                let path = folder.join(path);
                self.symbols.load(&path, folder, files)?;
                self.refresh(machine);
                // Later, the program may have changed its own code.
                if machine.now() == Time::ZERO {
                    machine.with_board(|board| self.symbols.check_build(&path, board))?;
                }
            }
            DebugCommand::Break(address) => match self.target(address, machine)? {
                Target::Linear(linear) if machine.with_board(|board| is_firmware(&board.bus, linear)) => {
                    return Err("that address is in the BIOS or DOS, where the debugger does not stop".into());
                }
                target => self.points.add(target, 0)?,
            },
            DebugCommand::Watch(address, length) => {
                // A symbol has no place until its program is loaded.
                self.place(address, machine).map_or(Ok(()), |place| place.check_watchable(*length))?;
                self.points.add(self.target(address, machine)?, *length)?
            }
            DebugCommand::Delete(None) => self.points = Points::default(),
            DebugCommand::Delete(Some(address)) => {
                let linear = self.place(address, machine).ok().map(|place| place.linear);
                if !self.points.remove(&self.target(address, machine)?, linear) {
                    return Err("there is no breakpoint or watchpoint at that address".into());
                }
            }
            DebugCommand::Registers => return Ok(registers::format(&program_cpu(machine)?)),
            DebugCommand::Backtrace => return self.backtrace(machine),
            DebugCommand::Disassemble(address, count) => {
                let place = match address {
                    Some(address) => self.place(address, machine)?,
                    None => Place::of(&program_cpu(machine)?),
                };
                return Ok(self.disassemble(machine, place, *count));
            }
            DebugCommand::ExpectRegister(name, wanted) => {
                let found = name.read(&program_cpu(machine)?);
                if found != *wanted {
                    return Err(format!(
                        "{} is {}, not {}",
                        name.text,
                        name.format(found),
                        name.format(*wanted)
                    ));
                }
            }
            DebugCommand::Peek(address, count) => {
                let addresses = self.place(address, machine)?.addresses().take(*count as usize);
                let bytes =
                    machine.with_board(|board| Vec::from_iter(addresses.map(|at| board.bus.peek(at))));
                return Ok(Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02X}"))).join(" "));
            }
            DebugCommand::Poke(address, bytes) => {
                let writes = self.place(address, machine)?.addresses().zip(bytes);
                machine.branch().map_err(|error| error.to_string())?;
                machine.change_board(|board| writes.for_each(|(at, &byte)| board.bus.poke(at, byte)));
            }
            DebugCommand::Run(..)
            | DebugCommand::Back(_)
            | DebugCommand::BackToBreak
            | DebugCommand::BackToWrite(..) => {
                return Err("that command moves the machine".into());
            }
        }
        Ok(String::new())
    }
}

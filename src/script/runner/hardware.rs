//! Ports, memory and BIOS calls.

use super::{INPUT_TIMEOUT, Runner};
use crate::Error;
use crate::bios::Registers;
use crate::machine::Machine;
use crate::script::command::Hardware;

impl Runner<'_> {
    pub(super) async fn access_hardware(
        &mut self,
        command: &Hardware,
        registers: &mut Registers,
    ) -> Result<(), Error> {
        let pc = self.machine().pc().clone();
        match *command {
            Hardware::Out(port, ref bytes) => {
                for &byte in bytes {
                    pc.write_port(port, byte);
                }
            }
            Hardware::In(port) => registers.ax = pc.read_port(port).into(),
            Hardware::Poke(segment, offset, ref bytes) => {
                for (index, &byte) in bytes.iter().enumerate() {
                    pc.poke(segment, offset.wrapping_add(index as u16), byte);
                }
            }
            Hardware::Interrupt(number, given) => {
                let call =
                    |_: &Machine| pc.try_interrupt(number, given).map(|result| *registers = result).is_some();
                if !self.run_until(INPUT_TIMEOUT, call).await {
                    return Err(Error::new(format!("INT {number:02X}h waits for input, and none comes")));
                }
            }
        }
        let machine = &mut self.handle.session().machine;
        machine.note_outside_change();
        machine.settle();
        Ok(())
    }
}

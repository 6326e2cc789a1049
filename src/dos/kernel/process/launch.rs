//! How a Rust program starts a binary, and how a binary starts the shell.

use super::environment::{VariableChanges, Variables, dos_bytes, environment_strings};
use super::shell_stub::SHELL_PARAGRAPHS;
use super::{Arguments, EndType, MAX_ENVIRONMENT, Processes, psp};
use crate::bios;
use crate::cp437;
use crate::dos::frame;
use crate::dos::kernel::layout::{CRITICAL_ERROR_FLAG, IN_DOS};
use crate::dos::kernel::{Dos, Kernel, names, rom};
use crate::hardware::cpu::{Cpu, FarPointer, Register::*, Segment::*, flags};
use crate::vfs::ShortName;
use crate::vfs::diskette::{DRIVE_A, has_boot_code};
use crate::vfs::error::DosError;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What stands for the program's path when a diskette has booted.
const BOOT_PATH: &str = "A:\\BOOT";
const BOOT_SECTOR: FarPointer = FarPointer::new(0, 0x7C00);
/// At the end of the vector table, where IBM's self-test leaves it.
const BOOT_STACK: FarPointer = FarPointer::new(0x30, 0x100);
const MAX_TAIL: usize = 126;
const VECTOR_TABLE_SIZE: usize = 0x400;
const ROOT_ENVIRONMENT_PARAGRAPHS: u16 = 0x20;

/// How a binary has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Termination {
    Exit(u8),
    /// By Ctrl+C or Ctrl+Break.
    Break,
    /// The binary was stopped, for this reason.
    Fault(String),
}

/// A request from the innermost binary to the Rust program that started it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Finished(Termination),
    /// Run the shell with this command tail and environment, then call [`Dos::leave_shell`].
    Shell(String, BTreeMap<String, String>),
    /// Run this line with the shell's own variables, then call [`Dos::finish_command`].
    Command(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Launches {
    stack: Vec<Launch>,
    request: Option<Request>,
    /// The context just after DOS booted.
    first: Option<ParkedContext>,
    /// The path of the binary that has ended last.
    #[serde(default)]
    ended: Option<String>,
    #[serde(default)]
    variable_changes: VariableChanges,
}

/// The context of the parked processor, which is restored when a binary ends.
#[derive(Clone, Serialize, Deserialize)]
struct ParkedContext {
    cpu: Cpu,
    psp: u16,
    #[serde(with = "serde_bytes")]
    vectors: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Launch {
    before: ParkedContext,
    /// The number of processes that were running before the launch.
    depth: usize,
    /// Set while the binary waits for a shell that it has started.
    shell: Option<ParkedContext>,
    /// With its long names. States of release 9d4b7c5 lack it.
    #[serde(default)]
    path: Option<String>,
    /// What the shell's environment block held when the binary last got control.
    #[serde(default)]
    published: Option<Variables>,
    /// Whether it is INT 2Eh that waits for the shell.
    #[serde(default)]
    is_in_command: bool,
    /// The number of DPMI clients before the launch.
    #[serde(default)]
    clients: usize,
}

impl Processes {
    pub(in crate::dos::kernel) fn is_valid(&self) -> bool {
        let Launches { stack, first, .. } = &self.launches;
        let contexts = stack.iter().flat_map(|launch| launch.shell.iter().chain([&launch.before]));
        contexts.chain(first).all(|context| context.cpu.is_valid())
            && stack.iter().all(|launch| launch.depth <= self.running.len())
    }
}

impl Kernel {
    /// The number of nested binaries that Rust programs have started and that are still running.
    pub fn launch_depth(&self) -> usize {
        self.processes.launches.stack.len()
    }

    /// The number of running processes, all of which but the last wait for their child.
    pub fn process_count(&self) -> usize {
        self.processes.running.len()
    }

    /// The running processes. The innermost is last.
    pub fn processes(&self) -> &[(u16, ShortName)] {
        &self.processes.running
    }

    /// Whether a diskette has booted, and so has the machine to itself.
    pub fn has_booted_diskette(&self) -> bool {
        self.launch_depth() > 0 && self.binary_path().as_deref() == Some(BOOT_PATH)
    }

    /// The whole path of the binary that a Rust program has started last, even if it has ended.
    pub fn binary_path(&self) -> Option<String> {
        let Launches { stack, ended, .. } = &self.processes.launches;
        stack.last().map_or(ended, |launch| &launch.path).clone()
    }

    /// Gives the running binary a path, if it has none.
    pub fn assume_binary_path(&mut self, path: String) {
        if let Some(launch) = self.processes.launches.stack.last_mut() {
            launch.path.get_or_insert(path);
        }
    }

    pub fn running_binary(&self) -> Option<String> {
        let Launches { stack, request, .. } = &self.processes.launches;
        let launch = stack.last().filter(|launch| launch.shell.is_none() && request.is_none())?;
        Some(self.processes.running.get(launch.depth)?.1.to_string())
    }
}

/// Parses the first two arguments into FCBs, as COMMAND.COM does.
fn fcbs_of(tail: &[u8]) -> [[u8; 16]; 2] {
    let mut words =
        tail.split(|byte| b" \t,;=".contains(byte)).filter(|word| !word.is_empty() && word[0] != b'/');
    [(); 2].map(|()| {
        let parsed = names::parse_for_fcb(words.next().unwrap_or_default(), true);
        let mut fcb = [0; 16];
        fcb[0] = parsed.drive.unwrap_or(0);
        fcb[1..9].copy_from_slice(&parsed.stem.unwrap_or([b' '; 8]));
        fcb[9..12].copy_from_slice(&parsed.extension.unwrap_or([b' '; 3]));
        fcb
    })
}

impl Dos<'_> {
    fn context(&self) -> ParkedContext {
        ParkedContext { cpu: *self.cpu, psp: self.psp(), vectors: self.bus.peek_bytes(0, VECTOR_TABLE_SIZE) }
    }

    fn restore_context(&mut self, context: &ParkedContext) {
        let cycles = self.cpu.cycles;
        *self.cpu = context.cpu;
        self.cpu.cycles = cycles;
        self.set_psp(context.psp);
        self.set_byte(CRITICAL_ERROR_FLAG, 0);
        self.set_byte(IN_DOS, 0);
    }

    fn park(&mut self) {
        self.cpu.flags = flags::INTERRUPT;
        self.cpu.jump(bios::rom::PARKED);
        self.cpu.is_halted = true;
    }

    /// The first process stands for the shell. It is its own parent, as COMMAND.COM is.
    pub(in crate::dos::kernel) fn start_root_process(&mut self) {
        self.clear_arena();
        self.kernel.allocation_strategy = 0;
        let [root, environment] =
            [SHELL_PARAGRAPHS, ROOT_ENVIRONMENT_PARAGRAPHS].map(|size| self.allocate(size, 1).unwrap_or(0));
        let at = FarPointer::new(root, 0);
        self.set_bytes(at, &[0; psp::SIZE]);
        self.set_psp(root);
        self.create_psp(root, environment);
        let standard = self.standard_handles();
        self.set_bytes(at.plus(psp::HANDLES), &standard);
        self.set_word(at.plus(psp::ENVIRONMENT), environment);
        self.set_text(FarPointer::new(environment, 0), &environment_strings(&BTreeMap::new()));
        for block in [root, environment] {
            self.set_owner(block, root).ok();
        }
        self.name_block(root, b"COMMAND");
        // Programs find the shell's PSP by the segment of this vector.
        let command_entry = at.plus(psp::SIZE as u16);
        self.set_bytes(command_entry, &bios::rom::code::far_jump(rom::RUN_COMMAND));
        self.bus.set_vector(rom::vector::RUN_COMMAND, command_entry);
        self.cpu.set_pointer(Ss, Sp, at.plus(SHELL_PARAGRAPHS * 16));
        self.park();
        self.kernel.processes.launches.first = Some(self.context());
    }

    /// Starts a binary while the processor is parked. `tail` is all that follows its name.
    pub fn launch(
        &mut self,
        path: &str,
        tail: &str,
        variables: &BTreeMap<String, String>,
    ) -> Result<(), String> {
        let full_path = self.peripherals.drive.path_on_drive(path);
        let path = self.drives().short_path(path).map_err(|error| error.to_string())?;
        let (tail, environment) = (dos_bytes(tail), environment_strings(variables));
        if tail.len() > MAX_TAIL {
            let length = tail.len();
            return Err(format!("its arguments have {length} characters, and DOS takes {MAX_TAIL}"));
        }
        if environment.len() >= MAX_ENVIRONMENT.into() {
            return Err(DosError::BadEnvironment.to_string());
        }
        let mut arguments = Arguments { environment, tail: [0; 128], fcbs: fcbs_of(&tail) };
        arguments.tail[..tail.len() + 2].copy_from_slice(&[&[tail.len() as u8], &tail[..], b"\r"].concat());
        self.cpu.cycles = self.cpu.cycles.max(self.bus.devices.pace.cycle_at(self.bus.now()));
        let launch = Launch {
            before: self.context(),
            depth: self.kernel.processes.running.len(),
            shell: None,
            path: full_path,
            published: Some(self.publish_variables(self.psp(), variables)),
            is_in_command: false,
            clients: self.kernel.dpmi.client_count(),
        };
        frame::push_interrupt(self.cpu, self.bus, rom::FINISHED);
        let loaded = self.load(&path, &arguments).map_err(|error| {
            self.restore_context(&launch.before);
            error.cause
        })?;
        self.enter(&loaded);
        self.cpu.is_halted = false;
        self.kernel.processes.launches.stack.push(launch);
        self.kernel.processes.launches.request = None;
        self.kernel.is_break_pending = false;
        self.kernel.polling_since = None;
        self.driver.ansi.end_sequence();
        Ok(())
    }

    /// Starts the diskette in A: while the processor is parked. It has the machine to itself, as after a reset.
    pub fn launch_boot_sector(&mut self) -> Result<(), String> {
        let before = self.context();
        self.load_boot_sector()?;
        self.cpu.cycles = self.cpu.cycles.max(self.bus.devices.pace.cycle_at(self.bus.now()));
        let (psp, processes) = (before.psp, &mut self.kernel.processes);
        let depth = processes.running.len();
        let path = Some(BOOT_PATH.into());
        processes.launches.stack.push(Launch {
            before,
            depth,
            shell: None,
            path,
            published: None,
            is_in_command: false,
            clients: 0,
        });
        processes.launches.request = None;
        processes.running.push((psp, ShortName(*b"BOOT       ")));
        Ok(())
    }

    /// Serves INT 19h for a diskette that has booted. Returns false for a DOS program.
    pub fn boot_again(&mut self) -> bool {
        self.kernel.has_booted_diskette() && self.load_boot_sector().is_ok()
    }

    fn load_boot_sector(&mut self) -> Result<(), String> {
        let sector =
            self.peripherals.ask_for_bytes(|drives| drives.read_sectors(DRIVE_A, 0, 1).map_err(drop));
        let sector = sector.map_err(|()| "there is no diskette image in the drive")?;
        if !has_boot_code(&sector) {
            return Err("the diskette does not boot".into());
        }
        self.bus.poke_bytes(0, &[0; VECTOR_TABLE_SIZE]);
        bios::rom::install_vectors(self.bus);
        self.bus.devices.reset_interrupts();
        self.bus.poke_bytes(BOOT_SECTOR.linear(), &sector);
        self.cpu.reset();
        self.cpu.set_pointer(Ss, Sp, BOOT_STACK);
        self.cpu.set_pointer(Es, Bx, BOOT_SECTOR);
        self.cpu.set_flag(flags::INTERRUPT, true);
        self.cpu.jump(BOOT_SECTOR);
        Ok(())
    }

    pub fn take_request(&mut self) -> Option<Request> {
        self.kernel.processes.launches.request.take()
    }

    fn collect_variable_changes(&mut self) {
        if let Some(Launch { before, published: Some(published), .. }) =
            self.kernel.processes.launches.stack.last()
        {
            self.kernel.processes.launches.variable_changes = self.variable_changes(before.psp, published);
        }
    }

    /// What the binary that has just ended, or called INT 2Eh, has changed in the shell's environment block.
    pub fn take_variable_changes(&mut self) -> VariableChanges {
        std::mem::take(&mut self.kernel.processes.launches.variable_changes)
    }

    pub(in crate::dos::kernel) fn finish_launch(&mut self) {
        let ending = match std::mem::take(&mut self.kernel.processes.last_end) {
            (EndType::ControlC, _) => Termination::Break,
            (EndType::CriticalError, _) => Termination::Fault("it aborted after a critical error".into()),
            (EndType::Normal | EndType::Resident, code) => Termination::Exit(code),
        };
        if self.is_arena_intact() {
            self.collect_variable_changes();
        }
        self.end_launch(ending);
        // A program may have ended from within an interrupt handler.
        self.bus.devices.reset_interrupts();
    }

    fn end_launch(&mut self, ending: Termination) {
        let launches = &mut self.kernel.processes.launches;
        let Some(launch) = launches.stack.pop_if(|launch| launch.shell.is_none()) else {
            return self.drop_resident_programs("ended while no program was running");
        };
        launches.request = Some(Request::Finished(ending.clone()));
        launches.ended.clone_from(&launch.path);
        let is_outermost = launches.stack.is_empty();
        while self.kernel.processes.running.len() > launch.depth {
            let Some((segment, _)) = self.kernel.processes.running.pop() else { break };
            self.release_all_of(segment);
        }
        if matches!(ending, Termination::Fault(_)) {
            // An extender may have stayed resident to serve the program.
            self.dpmi_host().end_clients_from(launch.clients);
            self.bus.poke_bytes(0, &launch.before.vectors);
        }
        self.restore_context(&launch.before);
        self.kernel.unsent.clear();
        let has_booted = launch.path.as_deref() == Some(BOOT_PATH);
        if is_outermost && (has_booted || !self.is_arena_intact()) {
            if !has_booted {
                self.peripherals.log.notify("the program overwrote DOS's memory, so DOS was reset".into());
            }
            self.restore_first_vectors();
            self.init_tables();
            self.start_root_process();
        }
    }

    /// This leaves resident programs with no way in, so those that are DPMI clients end.
    fn restore_first_vectors(&mut self) {
        if self.kernel.launch_depth() == 0 {
            self.dpmi_host().end_clients_from(0);
        }
        if let Some(first) = &self.kernel.processes.launches.first {
            self.bus.poke_bytes(0, &first.vectors);
        }
    }

    /// Restores all vectors after resident code has failed while a Rust program was running.
    fn drop_resident_programs(&mut self, cause: &str) {
        self.peripherals.log.notify(format!("a resident program {cause}"));
        let launches = &self.kernel.processes.launches;
        let shell = launches.stack.last().and_then(|launch| launch.shell.clone());
        if let Some(context) = shell.or(launches.first.clone()) {
            self.restore_context(&context);
        }
        self.restore_first_vectors();
    }

    /// Ends the innermost launched binary and all its child processes.
    pub fn abort(&mut self, cause: &str) {
        let processes = &self.kernel.processes;
        match processes.launches.stack.last().filter(|launch| launch.shell.is_none()) {
            None => self.drop_resident_programs(cause),
            Some(launch) => {
                let child = processes.running.last().filter(|_| processes.running.len() > launch.depth + 1);
                let cause = child.map_or(cause.into(), |(_, name)| format!("{name}: {cause}"));
                self.end_launch(Termination::Fault(cause));
            }
        }
    }

    /// Returns whether there is a binary to abort, even one that is in the shell.
    pub fn prepare_to_abort(&mut self) -> bool {
        let Some(launch) = self.kernel.processes.launches.stack.last_mut() else { return false };
        launch.shell = None;
        true
    }

    pub(in crate::dos::kernel) fn ask_for_shell(&mut self) {
        let tail = self.counted_line(FarPointer::new(self.psp(), psp::TAIL));
        let variables = self.variables_of(self.psp());
        self.park();
        let context = self.context();
        let launches = &mut self.kernel.processes.launches;
        match launches.stack.last_mut() {
            Some(Launch { shell: shell @ None, .. }) => {
                *shell = Some(context);
                launches.request = Some(Request::Shell(tail, variables));
            }
            _ => self.drop_resident_programs("asked for a shell while one was waiting"),
        }
    }

    /// A length, and then a line that ends in CR.
    fn counted_line(&self, at: FarPointer) -> String {
        cp437::decode_stream(&self.bytes_before(b'\r', at.plus(1), self.byte(at).into()))
    }

    /// INT 2Eh: the shell that has started the binary runs the line at DS:SI.
    pub(in crate::dos::kernel) fn ask_for_command(&mut self) {
        let line = self.counted_line(self.cpu.pointer(Ds, Si));
        if self.kernel.processes.launches.stack.last().is_none_or(|launch| launch.shell.is_some()) {
            self.cpu[Ax] = u16::MAX;
            return;
        }
        self.collect_variable_changes();
        self.park();
        let context = self.context();
        let launches = &mut self.kernel.processes.launches;
        let Some(launch) = launches.stack.last_mut() else { return };
        launch.shell = Some(context);
        launch.is_in_command = true;
        launches.request = Some(Request::Command(line));
        let shell = launch.before.psp;
        self.set_psp(shell);
    }

    pub fn finish_command(&mut self, variables: &Variables) {
        let published = self.publish_variables(self.psp(), variables);
        if let Some(launch) = self.kernel.processes.launches.stack.last_mut() {
            launch.published = Some(published);
        }
        self.leave_shell(0);
    }

    pub fn leave_shell(&mut self, code: u8) {
        let Some(launch) = self.kernel.processes.launches.stack.last_mut() else { return };
        let Some(context) = launch.shell.take() else { return };
        let is_in_command = std::mem::take(&mut launch.is_in_command);
        self.restore_context(&context);
        self.cpu.cycles = self.cpu.cycles.max(self.bus.devices.pace.cycle_at(self.bus.now()));
        if is_in_command {
            self.cpu[Ax] = 0;
            self.cpu.jump(rom::RETURN);
        } else {
            self.cpu[Ax] = u16::from_be_bytes([0x4C, code]);
            self.cpu.jump(rom::CALL_DOS);
        }
        self.cpu.is_halted = false;
    }
}

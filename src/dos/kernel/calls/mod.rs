//! The functions of INT 21h, by their numbers in AH.

mod characters;
mod country;
mod errors;
mod fcb;
mod fcb_records;
mod files;
mod handles;
mod internals;
mod ioctl;
mod multiplex;
mod processes;
mod search;
mod system;

pub use errors::reported_code;
pub use ioctl::volume_serial;

use super::process::EndType;
use super::streams::{STANDARD_AUXILIARY, STANDARD_PRINTER};
use super::{CallError, CallResult, Dos, layout};
use crate::hardware::cpu::{Reg8::*, Register, Register::*, Segment::*};
use crate::vfs::DosPath;
use crate::vfs::error::DosError;
use fcb_records::Direction::{Read, Write};
use handles::IfExists;

#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    handler: Handler,
    /// The functions of DOS 2 and later set the carry, with the error in AX.
    pub reports_by_carry: bool,
    /// Whether a lock violation is reported as such.
    pub reports_locks: bool,
    /// The value in AL when a function that does not use the carry fails.
    pub failure: u8,
    /// Whether an idle loop may call the function: it reports any change that it makes outside memory itself.
    pub is_query: bool,
    /// Whether the function checks for Ctrl+C while BREAK is on.
    pub may_break: bool,
    file_name: FileArgument,
}

#[derive(Clone, Copy)]
enum Handler {
    Fallible(fn(&mut Dos) -> CallResult),
    Infallible(fn(&mut Dos)),
}

/// What DS:DX points at, for the trace.
#[derive(Clone, Copy)]
enum FileArgument {
    Nothing,
    Path,
    Fcb,
}

const fn plain(name: &'static str, handler: Handler) -> Function {
    Function {
        name,
        handler,
        reports_by_carry: false,
        reports_locks: false,
        failure: 0xFF,
        is_query: false,
        may_break: false,
        file_name: FileArgument::Nothing,
    }
}

const fn infallible(name: &'static str, run: fn(&mut Dos)) -> Function {
    plain(name, Handler::Infallible(run))
}

const fn query(name: &'static str, run: fn(&mut Dos)) -> Function {
    Function { is_query: true, ..infallible(name, run) }
}

const fn dos1(name: &'static str, run: fn(&mut Dos) -> CallResult) -> Function {
    plain(name, Handler::Fallible(run))
}

const fn on_fcb(name: &'static str, run: fn(&mut Dos) -> CallResult) -> Function {
    Function { may_break: true, file_name: FileArgument::Fcb, ..dos1(name, run) }
}

/// Status 1 means end of file, or disk full.
const fn on_records(name: &'static str, run: fn(&mut Dos) -> CallResult) -> Function {
    Function { failure: 1, ..on_fcb(name, run) }
}

const fn dos2(name: &'static str, run: fn(&mut Dos) -> CallResult) -> Function {
    Function { reports_by_carry: true, may_break: true, ..dos1(name, run) }
}

const fn on_path(name: &'static str, run: fn(&mut Dos) -> CallResult) -> Function {
    Function { file_name: FileArgument::Path, ..dos2(name, run) }
}

/// DOS returns 0 in AL for an unknown function. Programs rely on this to probe for later versions' functions.
const UNKNOWN: Function = query("no such function", |dos| dos.cpu.set(Al, 0));

const NUMBERED: &[(u8, Function)] = &[
    (0x00, infallible("end", |dos| dos.end_process(EndType::Normal, 0))),
    (0x01, dos1("read with echo", characters::read_with_echo)),
    (0x02, dos1("print character", characters::print_character)),
    (0x03, dos1("read from AUX", characters::read_auxiliary)),
    (0x04, dos1("write to AUX", |dos| characters::print_dl(dos, STANDARD_AUXILIARY))),
    (0x05, dos1("write to PRN", |dos| characters::print_dl(dos, STANDARD_PRINTER))),
    (0x06, Function { is_query: true, ..dos1("direct console", characters::direct) }),
    (0x07, dos1("read directly", characters::read_directly)),
    (0x08, dos1("read", characters::read_without_echo)),
    (0x09, dos1("print string", characters::print_string)),
    (0x0A, dos1("read line", characters::read_line)),
    (0x0B, Function { is_query: true, ..dos1("input status", characters::status) }),
    (0x0C, dos1("flush and read", characters::flush_and_read)),
    (0x0D, infallible("reset disks", |_| {})),
    (0x0E, infallible("select drive", files::select_drive)),
    (0x0F, on_fcb("open FCB", fcb::open)),
    (0x10, on_fcb("close FCB", fcb::close)),
    (0x11, on_fcb("find first by FCB", fcb::find_first)),
    (0x12, on_fcb("find next by FCB", fcb::find_next)),
    (0x13, on_fcb("delete by FCB", fcb::delete)),
    (0x14, on_records("read record", |dos| fcb_records::sequential(dos, Read))),
    (0x15, on_records("write record", |dos| fcb_records::sequential(dos, Write))),
    (0x16, on_fcb("create FCB", fcb::create)),
    (0x17, on_fcb("rename by FCB", fcb::rename)),
    (0x19, query("current drive", files::current_drive)),
    (0x1A, query("set transfer address", |dos| dos.set_transfer_address(dos.cpu.pointer(Ds, Dx)))),
    (0x1B, dos1("current drive's format", |dos| system::drive_format(dos, 0))),
    (0x1C, dos1("drive's format", |dos| system::drive_format(dos, dos.cpu.get(Dl)))),
    (0x1F, dos1("current drive's block", |dos| system::drive_block(dos, 0))),
    (0x21, on_records("read random record", |dos| fcb_records::random(dos, Read))),
    (0x22, on_records("write random record", |dos| fcb_records::random(dos, Write))),
    (0x23, on_fcb("size by FCB", fcb_records::size)),
    (0x24, on_fcb("set random record", fcb_records::set_random)),
    (0x25, query("set vector", |dos| dos.bus.set_vector(dos.cpu.get(Al), dos.cpu.pointer(Ds, Dx)))),
    (0x26, infallible("copy PSP", processes::copy_psp)),
    (0x27, on_records("read block", |dos| fcb_records::block(dos, Read))),
    (0x28, on_records("write block", |dos| fcb_records::block(dos, Write))),
    (0x29, infallible("parse name", fcb::parse_name)),
    (0x2A, query("date", system::date)),
    (0x2B, dos1("set date", system::set_date)),
    (0x2C, query("time", system::time)),
    (0x2D, dos1("set time", system::set_time)),
    (0x2E, infallible("set verify", |dos| dos.kernel.verifies = dos.cpu.get(Al) & 1 != 0)),
    (0x2F, query("transfer address", |dos| dos.cpu.set_pointer(Es, Bx, dos.transfer_address()))),
    (0x30, query("version", system::version)),
    (0x31, infallible("stay resident", |dos| dos.stay_resident(dos.cpu[Dx], dos.cpu.get(Al)))),
    (0x32, dos1("drive's block", |dos| system::drive_block(dos, dos.cpu.get(Dl)))),
    (0x33, query("break and true version", system::settings)),
    (0x34, query("InDOS flag", |dos| dos.cpu.set_pointer(Es, Bx, layout::IN_DOS))),
    (0x35, query("vector", |dos| dos.cpu.set_pointer(Es, Bx, dos.bus.vector(dos.cpu.get(Al))))),
    (0x36, infallible("free space", system::free_space)),
    (0x37, dos1("switch character", system::switch_character)),
    (0x38, Function { is_query: true, ..dos2("country", country::country) }),
    (0x39, on_path("make folder", files::make_folder)),
    (0x3A, on_path("remove folder", files::remove_folder)),
    (0x3B, on_path("change folder", files::change_folder)),
    (0x3C, on_path("create", |dos| handles::create(dos, IfExists::Replace))),
    (0x3D, on_path("open", handles::open)),
    (0x3E, dos2("close", |dos| Ok(dos.close(dos.cpu[Bx])?))),
    (0x3F, dos2("read", handles::read)),
    (0x40, dos2("write", handles::write)),
    (0x41, on_path("delete", files::delete)),
    (0x42, dos2("seek", handles::seek)),
    (0x43, on_path("attributes", files::attributes)),
    (0x44, Function { is_query: true, ..dos2("IOCTL", ioctl::control) }),
    (0x45, dos2("duplicate handle", handles::duplicate)),
    (0x46, dos2("force handle", handles::force_duplicate)),
    (0x47, dos2("current folder", files::current_folder)),
    (0x48, dos2("allocate", processes::allocate)),
    (0x49, dos2("free", |dos| Ok(dos.free(dos.cpu[Es])?))),
    (0x4A, dos2("resize", processes::resize)),
    (0x4B, on_path("exec", processes::exec)),
    (0x4C, infallible("exit", |dos| dos.end_process(EndType::Normal, dos.cpu.get(Al)))),
    (0x4D, Function { reports_by_carry: true, ..infallible("child's exit code", processes::exit_code) }),
    (0x4E, on_path("find first", search::find_first)),
    (0x4F, dos2("find next", search::find_next)),
    (0x50, query("set PSP", |dos| dos.set_psp(dos.cpu[Bx]))),
    (0x51, query("PSP", |dos| dos.cpu[Bx] = dos.psp())),
    (0x52, query("list of lists", |dos| dos.cpu.set_pointer(Es, Bx, layout::LIST_OF_LISTS))),
    (0x53, dos1("make drive block", |_| Err(CallError::Unsupported))),
    (0x54, query("verify", |dos| dos.cpu.set(Al, dos.kernel.verifies.into()))),
    (0x55, infallible("create PSP", processes::create_psp)),
    (0x56, on_path("rename", files::rename)),
    (0x57, dos2("file's date", handles::stamp)),
    (0x58, dos2("allocation strategy", processes::strategy)),
    (0x59, infallible("extended error", errors::extended)),
    (0x5A, on_path("create temporary", handles::create_temporary)),
    (0x5B, on_path("create new", |dos| handles::create(dos, IfExists::Refuse))),
    (0x5C, Function { reports_locks: true, ..dos2("lock", handles::lock) }),
    (0x5D, dos2("internal", system::internal)),
    (0x5E, dos2("network name", system::network_name)),
    (0x5F, dos2("network drives", |_| Err(DosError::InvalidFunction.into()))),
    (0x60, dos2("true name", files::true_name)),
    (0x62, query("PSP", |dos| dos.cpu[Bx] = dos.psp())),
    (0x63, dos2("double-byte table", country::double_byte_table)),
    (0x64, infallible("driver lookahead", |_| {})),
    (0x65, dos2("extended country", country::extended)),
    (0x66, dos2("code page", country::code_page)),
    (0x67, dos2("set handle count", handles::set_count)),
    (0x68, dos2("commit", handles::commit)),
    (0x69, dos2("serial number", ioctl::serial_number)),
    (0x6A, dos2("commit", handles::commit)),
    (0x6C, dos2("extended open", handles::extended_open)),
];

static FUNCTIONS: [Function; 0x6D] = {
    let mut functions = [UNKNOWN; 0x6D];
    let mut index = 0;
    while index < NUMBERED.len() {
        functions[NUMBERED[index].0 as usize] = NUMBERED[index].1;
        index += 1;
    }
    functions
};

pub fn function(number: u8) -> &'static Function {
    FUNCTIONS.get(usize::from(number)).unwrap_or(&UNKNOWN)
}

impl Function {
    pub fn run(&self, dos: &mut Dos) -> CallResult {
        match self.handler {
            Handler::Fallible(run) => run(dos)?,
            Handler::Infallible(run) => run(dos),
        }
        Ok(())
    }

    /// The file name that the call operates on, for the trace.
    pub fn file_name(&self, dos: &Dos) -> Option<Vec<u8>> {
        match self.file_name {
            FileArgument::Nothing => None,
            FileArgument::Path => Some(dos.path_text(dos.cpu.pointer(Ds, Dx))),
            FileArgument::Fcb => Some(fcb::Fcb::at_ds_dx(dos).name(dos).dotted()),
        }
    }
}

impl Dos<'_> {
    /// The 32-bit number in a register pair, such as CX:DX.
    fn long(&self, high: Register, low: Register) -> u32 {
        u32::from(self.cpu[high]) << 16 | u32::from(self.cpu[low])
    }

    /// The path that DS:DX points at.
    fn path_argument(&mut self) -> CallResult<DosPath> {
        self.path_at(self.cpu.pointer(Ds, Dx))
    }
}

//! The functions of INT 21h, by their numbers in AH.

mod characters;
mod country;
mod errors;
mod fcb;
mod fcb_records;
mod files;
mod handles;
mod ioctl;
mod multiplex;
mod processes;
mod search;
mod system;

pub use ioctl::volume_serial;

pub use errors::reported_code;

use super::{Call, Dos, Trouble};
use crate::hardware::cpu::{Reg8::Al, Register, Register::Dx, Segment::Ds};
use crate::vfs::DosPath;
use crate::vfs::error::DosError;

#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub run: fn(&mut Dos) -> Call,
    /// The functions of DOS 2 and later set the carry, with the error in AX.
    pub reports_by_carry: bool,
    /// Whether a lock violation is reported as such.
    pub reports_locks: bool,
    /// What the older ones put in AL when they fail.
    pub failure: u8,
    /// Whether it changes nothing outside memory without saying so, as a program that waits may call it.
    pub only_asks: bool,
    /// Whether it looks for Ctrl+C while BREAK is on.
    pub may_break: bool,
    subject: Subject,
}

/// What DS:DX points at, for the trace.
#[derive(Clone, Copy)]
enum Subject {
    Nothing,
    Path,
    Fcb,
}

const fn old(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function {
        name,
        run,
        reports_by_carry: false,
        reports_locks: false,
        failure: 0xFF,
        only_asks: false,
        may_break: false,
        subject: Subject::Nothing,
    }
}

const fn asking(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function { only_asks: true, ..old(name, run) }
}

const fn on_fcb(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function { may_break: true, subject: Subject::Fcb, ..old(name, run) }
}

/// 1 says that there was no record, or no room for one.
const fn on_records(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function { failure: 1, ..on_fcb(name, run) }
}

const fn new(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function { reports_by_carry: true, may_break: true, ..old(name, run) }
}

const fn on_path(name: &'static str, run: fn(&mut Dos) -> Call) -> Function {
    Function { subject: Subject::Path, ..new(name, run) }
}

/// DOS answers a number that it does not know with 0 in AL. Programs try later versions' numbers so.
const NOTHING: Function = asking("no such function", |dos| {
    dos.cpu.set(Al, 0);
    Ok(())
});

const NUMBERED: &[(u8, Function)] = &[
    (0x00, old("end", processes::end)),
    (0x01, old("read with echo", characters::read_with_echo)),
    (0x02, old("print character", characters::print_character)),
    (0x03, old("read from AUX", characters::read_auxiliary)),
    (0x04, old("write to AUX", characters::write_auxiliary)),
    (0x05, old("write to PRN", characters::write_printer)),
    (0x06, asking("direct console", characters::direct)),
    (0x07, old("read directly", characters::read_directly)),
    (0x08, old("read", characters::read_without_echo)),
    (0x09, old("print string", characters::print_string)),
    (0x0A, old("read line", characters::read_line)),
    (0x0B, asking("input status", characters::status)),
    (0x0C, old("flush and read", characters::flush_and_read)),
    (0x0D, old("reset disks", |_| Ok(()))),
    (0x0E, old("select drive", files::select_drive)),
    (0x0F, on_fcb("open FCB", fcb::open)),
    (0x10, on_fcb("close FCB", fcb::close)),
    (0x11, on_fcb("find first by FCB", fcb::find_first)),
    (0x12, on_fcb("find next by FCB", fcb::find_next)),
    (0x13, on_fcb("delete by FCB", fcb::delete)),
    (0x14, on_records("read record", fcb_records::read_next)),
    (0x15, on_records("write record", fcb_records::write_next)),
    (0x16, on_fcb("create FCB", fcb::create)),
    (0x17, on_fcb("rename by FCB", fcb::rename)),
    (0x19, asking("current drive", files::current_drive)),
    (0x1A, asking("set transfer address", system::set_transfer_address)),
    (0x1B, old("current drive's format", system::current_drive_format)),
    (0x1C, old("drive's format", system::drive_format)),
    (0x1F, old("current drive's block", system::current_drive_block)),
    (0x21, on_records("read random record", fcb_records::read_random)),
    (0x22, on_records("write random record", fcb_records::write_random)),
    (0x23, on_fcb("size by FCB", fcb_records::size)),
    (0x24, on_fcb("set random record", fcb_records::set_random)),
    (0x25, asking("set vector", system::set_vector)),
    (0x26, old("copy PSP", processes::copy_psp)),
    (0x27, on_records("read block", fcb_records::read_block)),
    (0x28, on_records("write block", fcb_records::write_block)),
    (0x29, old("parse name", fcb::parse_name)),
    (0x2A, asking("date", system::date)),
    (0x2B, old("set date", system::set_date)),
    (0x2C, asking("time", system::time)),
    (0x2D, old("set time", system::set_time)),
    (0x2E, old("set verify", system::set_verify)),
    (0x2F, asking("transfer address", system::transfer_address)),
    (0x30, asking("version", system::version)),
    (0x31, old("stay resident", processes::stay_resident)),
    (0x32, old("drive's block", system::drive_block)),
    (0x33, asking("break and true version", system::settings)),
    (0x34, asking("InDOS flag", system::in_dos_flag)),
    (0x35, asking("vector", system::vector)),
    (0x36, old("free space", system::free_space)),
    (0x37, old("switch character", system::switch_character)),
    (0x38, Function { only_asks: true, ..new("country", country::country) }),
    (0x39, on_path("make folder", files::make_folder)),
    (0x3A, on_path("remove folder", files::remove_folder)),
    (0x3B, on_path("change folder", files::change_folder)),
    (0x3C, on_path("create", handles::create)),
    (0x3D, on_path("open", handles::open)),
    (0x3E, new("close", handles::close)),
    (0x3F, new("read", handles::read)),
    (0x40, new("write", handles::write)),
    (0x41, on_path("delete", files::delete)),
    (0x42, new("seek", handles::seek)),
    (0x43, on_path("attributes", files::attributes)),
    (0x44, Function { only_asks: true, ..new("IOCTL", ioctl::control) }),
    (0x45, new("duplicate handle", handles::duplicate)),
    (0x46, new("force handle", handles::force_duplicate)),
    (0x47, new("current folder", files::current_folder)),
    (0x48, new("allocate", processes::allocate)),
    (0x49, new("free", processes::free)),
    (0x4A, new("resize", processes::resize)),
    (0x4B, on_path("exec", processes::exec)),
    (0x4C, old("exit", processes::exit)),
    (0x4D, Function { reports_by_carry: true, ..old("child's exit code", processes::exit_code) }),
    (0x4E, on_path("find first", search::find_first)),
    (0x4F, new("find next", search::find_next)),
    (0x50, asking("set PSP", processes::set_psp)),
    (0x51, asking("PSP", processes::psp)),
    (0x52, asking("list of lists", system::list_of_lists)),
    (0x53, old("make drive block", |_| Err(Trouble::Unsupported))),
    (0x54, asking("verify", system::verify)),
    (0x55, old("create PSP", processes::create_psp)),
    (0x56, on_path("rename", files::rename)),
    (0x57, new("file's date", handles::stamp)),
    (0x58, new("allocation strategy", processes::strategy)),
    (0x59, old("extended error", errors::extended)),
    (0x5A, on_path("create temporary", handles::create_temporary)),
    (0x5B, on_path("create new", handles::create_new)),
    (0x5C, Function { reports_locks: true, ..new("lock", handles::lock) }),
    (0x5D, new("internal", system::internal)),
    (0x5E, new("network name", system::network_name)),
    (0x5F, new("network drives", |_| Err(DosError::InvalidFunction.into()))),
    (0x60, new("true name", files::true_name)),
    (0x62, asking("PSP", processes::psp)),
    (0x63, new("double-byte table", country::double_byte_table)),
    (0x64, old("driver lookahead", |_| Ok(()))),
    (0x65, new("extended country", country::extended)),
    (0x66, new("code page", country::code_page)),
    (0x67, new("set handle count", handles::set_count)),
    (0x68, new("commit", handles::commit)),
    (0x69, new("serial number", ioctl::serial_number)),
    (0x6A, new("commit", handles::commit)),
    (0x6C, new("extended open", handles::extended_open)),
];

static FUNCTIONS: [Function; 0x6D] = {
    let mut functions = [NOTHING; 0x6D];
    let mut index = 0;
    while index < NUMBERED.len() {
        functions[NUMBERED[index].0 as usize] = NUMBERED[index].1;
        index += 1;
    }
    functions
};

pub fn function(number: u8) -> &'static Function {
    FUNCTIONS.get(usize::from(number)).unwrap_or(&NOTHING)
}

impl Function {
    /// The file that a call is about.
    pub fn subject(&self, dos: &Dos) -> Option<Vec<u8>> {
        match self.subject {
            Subject::Nothing => None,
            Subject::Path => Some(dos.path_text(dos.cpu.pointer(Ds, Dx))),
            Subject::Fcb => Some(fcb::Fcb::given(dos).name(dos).dotted()),
        }
    }
}

impl Dos<'_> {
    /// The number in CX:DX or the like.
    fn long(&self, high: Register, low: Register) -> u32 {
        u32::from(self.cpu[high]) << 16 | u32::from(self.cpu[low])
    }

    /// The path that DS:DX points at.
    fn given_path(&mut self) -> Call<DosPath> {
        self.path_at(self.cpu.pointer(Ds, Dx))
    }
}

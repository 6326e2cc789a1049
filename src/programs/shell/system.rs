//! The commands about DOS itself: its switches, its console, and its names for drives and files.

use super::redirect::{Input, Output, device, dos_error};
use super::syntax::{is_delimiter, unquoted};
use super::{Shell, ShellResult, fail};

use crate::dos::kernel::{
    Device, Redirect, STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT, Setting, volume_serial,
};
use crate::vfs::{drive_letter, split_drive};

const CODE_PAGE: &str = "437";

impl Shell {
    /// BREAK and VERIFY.
    pub(super) async fn switch(&mut self, name: &str, setting: Setting, rest: &str) -> ShellResult {
        let is_on = match rest.trim_matches(is_delimiter).to_uppercase().as_str() {
            "ON" => true,
            "OFF" => false,
            "" => {
                let is_on = self.pc.with_dos(|dos| *dos.setting(setting));
                return self.print(&format!("{name} is {}\n", if is_on { "on" } else { "off" })).await;
            }
            _ => return fail("Must specify ON or OFF"),
        };
        self.pc.with_dos(|dos| *dos.setting(setting) = is_on);
        Ok(())
    }

    pub(super) async fn code_page(&mut self, rest: &str) -> ShellResult {
        match rest.trim_matches(is_delimiter) {
            "" => self.print(&format!("Active code page: {CODE_PAGE}\n")).await,
            CODE_PAGE => Ok(()),
            other => fail(format!("Invalid code page - {other}; there is only {CODE_PAGE}")),
        }
    }

    /// CTTY.
    pub(super) fn change_console(&mut self, rest: &str) -> ShellResult {
        let name = rest.trim_matches(is_delimiter);
        let Some(device @ (Device::Console | Device::Nothing | Device::Serial)) = device(name) else {
            return fail("name a device: CTTY CON, CTTY NUL or CTTY AUX");
        };
        // Redirections are undone in reverse order, and CTTY's would outlast the command's own.
        if !matches!((&self.input, &self.output), (Input::Inherited, Output::Inherited)) {
            return fail("CTTY cannot be redirected");
        }
        self.console_handles.clear();
        if device == Device::Console || (device == Device::Serial && self.pc.terminal().is_some()) {
            return Ok(());
        }
        for handle in [STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR] {
            self.console_handles.push(self.open(handle, Redirect::Create(name), name)?);
        }
        Ok(())
    }

    pub(super) async fn volume(&mut self, rest: &str) -> ShellResult {
        let name = if rest.trim().is_empty() { self.pc.drive().current_folder() } else { rest.trim().into() };
        let Some(drive) = split_drive(&name).0.filter(|drive| self.pc.drive().drives().contains(drive))
        else {
            return fail("Invalid drive specification");
        };
        let (letter, serial) = (drive_letter(drive), volume_serial(drive));
        let serial = format!("{:04X}-{:04X}", serial >> 16, serial & 0xFFFF);
        let label = self.pc.with_dos(|dos| dos.label(drive)).map(|label| crate::cp437::decode(&label.name.0));
        let label = label.map_or("has no label".into(), |label| format!("is {}", label.trim_end()));
        self.print(&format!("\n Volume in drive {letter} {label}\n Volume Serial Number is {serial}\n")).await
    }

    /// TRUENAME: the path as a binary sees it.
    pub(super) async fn true_name(&mut self, rest: &str) -> ShellResult {
        let name = unquoted(rest.trim());
        let path = self.pc.with_dos(|dos| dos.long_path(&name)).map_err(|cause| dos_error(&name, cause))?;
        self.print(&format!("\n{path}\n")).await
    }
}

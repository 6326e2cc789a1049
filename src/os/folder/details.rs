//! DOS's dates and attributes on host files.
//!
//! Read-only maps to the file's permissions. The other attributes go into the extended attribute that Samba
//! and Wine use. On a host without extended attributes they last only for the run.

use crate::bios::DateTime;
use crate::vfs::{Details, Stamp, attribute};
use jiff::tz::TimeZone;
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

const EARLIEST: DateTime = DateTime { year: 1980, month: 1, day: 1, hour: 0, minute: 0, second: 0 };
const LATEST: DateTime = DateTime { year: 2099, month: 12, day: 31, hour: 23, minute: 59, second: 58 };

/// `TimeZone::system` lists the whole zone database, which takes a quarter of a small tool's run.
static LOCAL_ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
    let is_usual = cfg!(unix) && std::env::var_os("TZ").is_none();
    let rules = is_usual.then(|| std::fs::read("/etc/localtime").ok()).flatten();
    rules.and_then(|rules| TimeZone::tzif("local", &rules).ok()).unwrap_or_else(TimeZone::system)
});

/// Converts to the local time zone, clamped to the years that DOS supports.
pub fn local_time(time: SystemTime) -> DateTime {
    let Ok(timestamp) = jiff::Timestamp::try_from(time) else { return EARLIEST };
    let local = LOCAL_ZONE.to_datetime(timestamp);
    let [month, day, hour, minute, second] =
        [local.month(), local.day(), local.hour(), local.minute(), local.second()].map(|part| part as u8);
    let year = local.year().max(0) as u16;
    let nearest = if year < EARLIEST.year { EARLIEST } else { LATEST };
    DateTime::new(year, month, day, hour, minute, second).unwrap_or(nearest)
}

pub fn host_time(stamp: Stamp) -> Option<SystemTime> {
    let DateTime { year, month, day, hour, minute, second } = stamp.moment()?;
    let [month, day, hour, minute, second] = [month, day, hour, minute, second].map(|part| part as i8);
    let local = jiff::civil::DateTime::new(year as i16, month, day, hour, minute, second, 0).ok()?;
    Some(LOCAL_ZONE.to_timestamp(local).ok()?.into())
}

/// The attributes that the host could not store.
#[derive(Default)]
pub struct Attributes(BTreeMap<PathBuf, u8>);

/// The attributes of a file that has none stored.
fn default_attributes(path: &Path, metadata: &Metadata) -> u8 {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let hidden = if is_hidden { attribute::HIDDEN } else { 0 };
    if metadata.is_dir() { hidden } else { hidden | attribute::ARCHIVE }
}

impl Attributes {
    pub fn details(&self, path: &Path) -> io::Result<Details> {
        let metadata = path.metadata()?;
        let stored = self.0.get(path).copied().or_else(|| xattr::get(path));
        let mut attributes =
            stored.unwrap_or_else(|| default_attributes(path, &metadata)) & attribute::CHANGEABLE;
        if !metadata.is_dir() {
            attributes &= !attribute::READ_ONLY;
            if metadata.permissions().readonly() {
                attributes |= attribute::READ_ONLY;
            }
        }
        Ok(Details { attributes, stamp: metadata.modified().map_or(EARLIEST, local_time).into() })
    }

    pub fn set(&mut self, path: &Path, attributes: u8) -> io::Result<()> {
        let metadata = path.metadata()?;
        // DOS makes files in a read-only folder, so a folder's permission is left alone.
        let by_permission = if metadata.is_file() { attribute::READ_ONLY } else { 0 };
        let is_read_only = attributes & by_permission != 0;
        if metadata.is_file() && !is_read_only {
            set_read_only(path, &metadata, false)?;
        }
        let stored =
            Some(attributes & !by_permission).filter(|&stored| stored != default_attributes(path, &metadata));
        self.0.remove(path);
        if !xattr::set(path, stored) {
            self.0.insert(path.into(), attributes);
        }
        // Setting an extended attribute needs write permission, so read-only is set last.
        if is_read_only { set_read_only(path, &metadata, true) } else { Ok(()) }
    }

    /// Follows a rename, or a removal if `to` is `None`.
    pub fn rename(&mut self, from: &Path, to: Option<&Path>) {
        let below =
            self.0.range(from.to_owned()..).map(|(path, _)| path).take_while(|path| path.starts_with(from));
        for path in below.cloned().collect::<Vec<_>>() {
            if let (Some(attributes), Some(to), Ok(rest)) =
                (self.0.remove(&path), to, path.strip_prefix(from))
            {
                self.0.insert(to.join(rest), attributes);
            }
        }
    }
}

fn set_read_only(path: &Path, metadata: &Metadata, is_read_only: bool) -> io::Result<()> {
    let mut permissions = metadata.permissions();
    if permissions.readonly() == is_read_only {
        return Ok(());
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        const OWNER_WRITES: u32 = 0o200;
        const ANYBODY_WRITES: u32 = 0o222;
        let mode = permissions.mode();
        permissions.set_mode(if is_read_only { mode & !ANYBODY_WRITES } else { mode | OWNER_WRITES });
    }
    #[cfg(not(unix))]
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions)
}

#[cfg(target_os = "linux")]
mod xattr {
    use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};
    use std::path::Path;

    /// Its value starts with the attributes as text, such as `0x22`.
    const NAME: &str = "user.DOSATTRIB";

    pub fn get(path: &Path) -> Option<u8> {
        let mut value = [0; 128];
        let length = getxattr(path, NAME, &mut value).ok()?;
        let text = value[..length].strip_prefix(b"0x")?.split(|&byte| byte == 0).next()?;
        u8::from_str_radix(str::from_utf8(text).ok()?, 16).ok()
    }

    /// Returns whether the host stored the change.
    pub fn set(path: &Path, attributes: Option<u8>) -> bool {
        match attributes {
            Some(attributes) => {
                setxattr(path, NAME, format!("{attributes:#x}").as_bytes(), XattrFlags::empty()).is_ok()
            }
            None => get(path).is_none() || removexattr(path, NAME).is_ok(),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod xattr {
    use std::path::Path;

    pub fn get(_: &Path) -> Option<u8> {
        None
    }

    pub fn set(_: &Path, attributes: Option<u8>) -> bool {
        attributes.is_none()
    }
}

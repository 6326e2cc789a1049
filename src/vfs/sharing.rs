//! The modes in which a file is opened, and which of them SHARE allows at the same time.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sharing {
    /// Compatibility mode, used by programs that predate SHARE. It conflicts with every other mode.
    Compatible,
    DenyAll,
    DenyWrite,
    DenyRead,
    DenyNone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenMode {
    pub access: Access,
    pub sharing: Sharing,
}

impl OpenMode {
    /// Renaming or deleting a file requires that it could be opened in this mode.
    pub const TO_REMOVE: Self = Self { access: Access::ReadWrite, sharing: Sharing::Compatible };

    /// Every mode, in the order of DOS's numbers.
    #[cfg(any(unix, test))]
    pub fn all() -> impl Iterator<Item = Self> {
        use Sharing::*;
        [Compatible, DenyAll, DenyWrite, DenyRead, DenyNone].into_iter().flat_map(|sharing| {
            [Access::Read, Access::Write, Access::ReadWrite].map(|access| Self { access, sharing })
        })
    }

    pub fn reads(self) -> bool {
        self.access != Access::Write
    }

    pub fn writes(self) -> bool {
        self.access != Access::Read
    }

    /// Whether one file may be open in both modes at once.
    pub fn agrees_with(self, other: Self) -> bool {
        self.allows(other) && other.allows(self)
    }

    fn allows(self, other: Self) -> bool {
        match self.sharing {
            Sharing::Compatible => other.sharing == Sharing::Compatible,
            Sharing::DenyAll => false,
            Sharing::DenyWrite => !other.writes(),
            Sharing::DenyRead => !other.reads(),
            Sharing::DenyNone => true,
        }
    }
}

//! Why a function of INT 31h fails.

/// A function that fails sets the carry. Version 0.9 defines no codes for AX, so they are those of 1.0.
#[derive(Clone, Copy)]
pub enum DpmiError {
    Dos(u16),
    Unsupported,
    NoDescriptors,
    NoLinearMemory,
    NoPhysicalMemory,
    NoCallbacks,
    NoHandles,
    InvalidValue,
    InvalidSelector,
    InvalidHandle,
    InvalidCallback,
}

impl DpmiError {
    pub fn code(self) -> u16 {
        match self {
            Self::Dos(code) => code,
            Self::Unsupported => 0x8001,
            Self::NoDescriptors => 0x8011,
            Self::NoLinearMemory => 0x8012,
            Self::NoPhysicalMemory => 0x8013,
            Self::NoCallbacks => 0x8015,
            Self::NoHandles => 0x8016,
            Self::InvalidValue => 0x8021,
            Self::InvalidSelector => 0x8022,
            Self::InvalidHandle => 0x8023,
            Self::InvalidCallback => 0x8024,
        }
    }
}

pub type CallResult<T = ()> = Result<T, DpmiError>;

//! The operating system's side: folders, sockets, audio, signals and capture files.

#[cfg_attr(not(feature = "sound"), path = "silence.rs")]
pub mod audio;
pub mod capture;
#[cfg(windows)]
pub mod console;
pub mod folder;
#[cfg(feature = "gamepad")]
pub mod gamepads;
pub mod library;
pub mod native;
pub mod network;
pub mod outputs;
pub mod paths;
pub mod read_only_folder;
pub mod scripts;
pub mod shutdown;
pub mod sleep;
#[cfg(feature = "sound")]
mod sound_device;
pub mod state_files;
pub mod streams;

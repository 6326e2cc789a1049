//! Everything that touches the host: front ends, files, sockets and the wall clock.

mod capture;
pub mod cli;
mod exec;
mod fixture;
mod folder;
mod headless;
mod hotkeys;
mod kiosk;
mod launch;
mod live;
mod network;
mod options;
mod outputs;
mod pacer;
mod playback;
mod rewind;
mod run;
mod serve;
mod session;
mod shutdown;
mod sleep;
mod state_files;
mod streams;
mod testing;
mod tty;
mod window;
mod zip_drive;

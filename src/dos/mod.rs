//! What DOS gave a program: a console with ANSI.SYS, a drive, and a way to read text files.

pub mod ansi;
pub mod drive;
pub mod error;
pub mod text;

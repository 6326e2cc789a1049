//! Adds a Rust program to the `b800` command: `cargo run --example reaction -- run reaction`.

mod program;

fn main() -> std::process::ExitCode {
    b800::main(vec![program::program()])
}

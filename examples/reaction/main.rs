//! A program of one's own, with every front end: `cargo run --example reaction -- run reaction`.

mod program;

fn main() -> std::process::ExitCode {
    b800::main(vec![program::program()])
}

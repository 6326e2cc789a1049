//! The `b800` command.

fn main() -> std::process::ExitCode {
    b800::main(Vec::new())
}

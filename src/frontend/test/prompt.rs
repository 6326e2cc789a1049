//! `test --debug`: runs a failed test again, and takes commands where it first fails.

use crate::Error;
use crate::frontend::control::{Driver, read_line};
use crate::os::shutdown;
use crate::os::streams::{print_line, record_write_result};
use crate::pc::Catalog;
use crate::script::Script;
use std::io::{IsTerminal, Write, stdin, stdout};

const PROMPT: &str = "(b800) ";
const HELP: &str = "\
break ADDRESS, watch ADDRESS [LENGTH]   stop there, or after a write there; `delete [ADDRESS]` undoes it
continue [LIMIT], step [N]              go forward
back [N], back-to-break                 go backward
back-to-write ADDRESS [LENGTH]          go back to just before the last write there
registers, backtrace                    show the registers; show the calls that have not returned
disassemble [ADDRESS], peek ADDRESS N   show code; show memory
text -                                  show the screen
symbols FILE                            read a listing or a map
quit                                    leave
An ADDRESS is CS:0112, SS:SP+2, 1234:0010, a symbol or FILE:LINE. Every other command of scripts works too.
An empty line repeats the last `step` or `back`.";

fn execute(driver: &mut Driver, line: &str) {
    if let Err(error) = driver.execute(line, &mut stdout()) {
        print_line(&error.to_string());
    }
}

pub fn run(name: &str, script: Script, catalog: &Catalog) -> Result<(), Error> {
    let mut driver = Driver::new(script, catalog);
    let failure = driver.run(&mut std::io::sink()).err();
    let Some(session) = &driver.session else { return Ok(()) };
    let has_ended = session.machine.running_binary().is_none();
    let has_program = session.machine.program_state().is_some();
    let failure = failure.map_or_else(|| format!("the end of {name}"), |error| error.summary().into());
    print_line(&format!("stopped at {failure}\n`help` lists the commands."));
    if has_program {
        // A program that has ended is brought back to just before its last instruction.
        if has_ended {
            driver.execute("back", &mut std::io::sink()).ok();
        }
        execute(&mut driver, "backtrace");
    }
    let mut repeated = String::new();
    while shutdown::check().is_ok() {
        record_write_result(stdout().write_all(PROMPT.as_bytes()).and_then(|()| stdout().flush()));
        let Some(line) = read_line()?.transpose()? else {
            print_line("");
            break;
        };
        if !stdin().is_terminal() {
            print_line(&crate::text::mask_controls(&line));
        }
        match line.split(' ').next().unwrap_or_default().to_lowercase().as_str() {
            "quit" | "q" | "exit" => break,
            "help" | "?" => print_line(HELP),
            "" => execute(&mut driver, &repeated),
            verb => {
                execute(&mut driver, &line);
                repeated = if ["step", "back"].contains(&verb) { line } else { String::new() };
            }
        }
    }
    driver.finish().map(drop)
}

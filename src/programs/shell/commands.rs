//! The shell's internal commands, and HELP.

use super::syntax::after_keyword;
use super::{Shell, ShellResult, fail};
use crate::error::suggestion;
use crate::text::wrap;

#[derive(Clone, Copy, PartialEq)]
#[rustfmt::skip]
pub enum Command {
    Call, Cd, Cls, Copy, Date, Del, Dir, Echo, Exit, For, Goto, Help, If,
    Md, More, Path, Pause, Prompt, Rd, Rem, Ren, Set, Shift, Time, Type, Ver,
    Break, Chcp, Choice, Ctty, Find, LoadHigh, Mode, Move, Truename, Verify, Vol, Xcopy,
}

/// Each command with its names, the usual one first; its arguments; and what it does.
#[rustfmt::skip]
const TABLE: [(Command, &str, &str, &str); 38] = [
    (Command::Call, "CALL", "FILE [ARGUMENTS]", "Run a batch file and return"),
    (Command::Cd, "CD CHDIR", "[FOLDER]", "Show or change the folder"),
    (Command::Cls, "CLS", "", "Clear the screen"),
    (Command::Copy, "COPY", "[/A | /B] FROM[+FROM...] [TO]  or  COPY CON FILE", "Copy or join files"),
    (Command::Date, "DATE", "[MM-DD-YYYY]", "Show or set the date"),
    (Command::Del, "DEL ERASE", "[/Y] [/P] FILES", "Delete files"),
    (Command::Dir, "DIR", "[/W] [/B] [/P] [/S] [/L] [/X] [/A:DRHSA] [/O:NESDG] [FILES]", "List files"),
    (Command::Echo, "ECHO", "[ON | OFF | TEXT]", "Show text, or hide commands"),
    (Command::Exit, "EXIT", "[/B] [STATUS]", "Leave the prompt"),
    (Command::For, "FOR", "%V IN (WORDS) DO COMMAND", "Repeat a command"),
    (Command::Goto, "GOTO", "LABEL", "Jump to a :LABEL"),
    (Command::Help, "HELP", "[COMMAND]", "Explain a command"),
    (Command::If, "IF", "[NOT] {EXIST FILE | ERRORLEVEL N | A==B} COMMAND", "Run a command if a test holds"),
    (Command::Md, "MD MKDIR", "FOLDER", "Make a folder"),
    (Command::More, "MORE", "FILES  or  COMMAND | MORE", "Show text a page at a time"),
    (Command::Path, "PATH", "[FOLDER;FOLDER...]", "Show or set the search path"),
    (Command::Pause, "PAUSE", "", "Wait for a key"),
    (Command::Prompt, "PROMPT", "[TEXT, with $P for the folder and $G for >]", "Change the prompt"),
    (Command::Rd, "RD RMDIR", "FOLDER", "Remove an empty folder"),
    (Command::Rem, "REM", "[TEXT]", "Make a remark"),
    (Command::Ren, "REN RENAME", "FILES NAME", "Rename files"),
    (Command::Set, "SET", "[NAME=[VALUE]]", "Show or set variables"),
    (Command::Shift, "SHIFT", "", "Move %2 to %1, and so on"),
    (Command::Time, "TIME", "[HH:MM[:SS]]", "Show or set the time"),
    (Command::Type, "TYPE", "FILES", "Show a text or ANSI file"),
    (Command::Ver, "VER", "", "Show the version"),
    (Command::Break, "BREAK", "[ON | OFF]", "Look for Ctrl+C in every call of DOS"),
    (Command::Chcp, "CHCP", "[437]", "Show the code page"),
    (Command::Choice, "CHOICE", "[/C:KEYS] [/N] [/S] [/T:KEY,SECONDS] [TEXT]", "Wait for one of some keys, and make its place the error level"),
    (Command::Ctty, "CTTY", "CON | NUL | AUX", "Use another device as the console"),
    (Command::Find, "FIND", "[/V] [/C] [/N] [/I] \"TEXT\" [FILES]", "Show the lines that hold a text"),
    (Command::LoadHigh, "LH LOADHIGH", "PROGRAM [ARGUMENTS]", "Run a program; there is no upper memory to put it in"),
    (Command::Mode, "MODE", "CO80 | CO40 | CON [COLS=N] [LINES=N]", "Set the size of the screen"),
    (Command::Move, "MOVE", "FILES[,FILES...] TO", "Move files, or rename a folder"),
    (Command::Truename, "TRUENAME", "[PATH]", "Show a path as DOS programs see it"),
    (Command::Verify, "VERIFY", "[ON | OFF]", "Show or set the switch for checking writes"),
    (Command::Vol, "VOL", "[DRIVE:]", "Show a drive's serial number"),
    (Command::Xcopy, "XCOPY", "FROM [TO] [/S] [/E] [/A | /M] [/D:DATE] [/P] [/W]", "Copy files and whole folders"),
];
/// The first this many commands are always internal. A program file of the same name overrides the others.
const CORE_COUNT: usize = 26;
const HELP_WIDTH: usize = 78;

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|(_, names, ..)| names.split(' '))
}

fn usual(names: &str) -> &str {
    names.split(' ').next().unwrap_or_default()
}

impl Command {
    /// The command that `text` begins with, and the rest of the text.
    pub fn at_start_of(text: &str) -> Option<(Self, &str)> {
        TABLE.iter().find_map(|&(command, names, ..)| {
            names.split(' ').find_map(|name| after_keyword(text, name)).map(|rest| (command, rest))
        })
    }

    pub fn is_overridable(self) -> bool {
        TABLE[CORE_COUNT..].iter().any(|&(command, ..)| command == self)
    }

    pub fn help(self) -> String {
        let rows = TABLE.iter().filter(|&&(command, ..)| command == self);
        rows.map(|(_, names, arguments, summary)| format!("{summary}:\n  {} {arguments}\n", usual(names)))
            .collect()
    }
}

impl Shell {
    pub(super) async fn help(&mut self, topic: Option<&String>) -> ShellResult {
        let Some(topic) = topic else { return self.print(&self.overview()).await };
        match (Command::at_start_of(topic), self.pc.catalog().find(topic)) {
            (Some((command, _)), _) => self.print(&command.help()).await,
            (None, Ok(program)) => self.print(&format!("{}\n", program.summary)).await,
            _ => fail(format!("there is no command called {topic}{}", suggestion(topic, names()))),
        }
    }

    fn overview(&self) -> String {
        let cells = TABLE.map(|(_, names, _, summary)| format!("{:7}{summary}", usual(names)));
        let (left, right) = cells[..CORE_COUNT].split_at(CORE_COUNT / 2);
        let further = Vec::from_iter(TABLE[CORE_COUNT..].iter().map(|(_, names, ..)| usual(names))).join(" ");
        let table: String =
            left.iter().zip(right).map(|(left, right)| format!("{left:40}{right}\n")).collect();
        let names: Vec<String> =
            self.pc.catalog().0.iter().map(|program| program.name.to_uppercase()).collect();
        let programs = wrap(&format!("Programs: {}", names.join(" ")), HELP_WIDTH).join("\n");
        format!(
            "{table}Also:  {further}\n\n{programs}\nHELP NAME says more. The up arrow recalls a command, and Ctrl+C stops one.\n"
        )
    }
}

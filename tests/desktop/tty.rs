use super::terminal::Terminal;
use crate::common::run;
use crate::waiting::eventually;
use std::process::Command;
use tempfile::tempdir;

/// A shell that runs b800 and then reports on the terminal's state.
fn start(rows: &str, arguments: &str) -> Terminal {
    let line = r#"stty -g > before; sh -c 'echo $$ > pid; exec "$0" run --tty --drive c $1' "$0" "$1"
        echo "status $?"; stty -g | cmp before && echo restored; read line"#;
    Terminal::open(rows, &["sh", "-c", line, env!("CARGO_BIN_EXE_b800"), arguments])
}

#[test]
#[ignore = "needs tmux"]
fn the_machine_shows_in_a_terminal_of_24_lines_and_gives_it_back() {
    let terminal = start("24", "");
    assert!(terminal.wait_for("Enter Start").contains("┌─ Programs ─"));
    terminal.tmux(&["send-keys", "Down", "Up", "C-c", "Enter"]);
    terminal.wait_for("Scoreboard");
    terminal.tmux(&["send-keys", "C-]"]);
    assert_eq!(terminal.wait_for("restored").trim(), "status 0\nrestored");
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_reports_the_mouse_only_while_a_program_wants_it() {
    let terminal = start("25", "");
    let until_reports = |wanted: &str| {
        eventually(|| match terminal.tmux(&["display", "-p", "#{mouse_all_flag}#{mouse_sgr_flag}"]) {
            flags if flags.trim() == wanted => Ok(()),
            flags => Err(flags),
        })
    };
    until_reports("11");
    terminal.tmux(&["send-keys", "-l", "\x1b[<0;12;19M\x1b[<0;12;19m"]);
    terminal.wait_for(r"C:\>");
    until_reports("00");
    terminal.tmux(&["send-keys", "exit", "Enter"]);
    until_reports("11");
    terminal.tmux(&["send-keys", "C-]"]);
    terminal.wait_for("restored");
    until_reports("00");
}

#[test]
#[ignore = "needs tmux"]
fn a_signal_gives_the_terminal_back() {
    let terminal = start("30", "");
    terminal.wait_for("Programs");
    Command::new("sh").args(["-c", "kill $(cat pid)"]).current_dir(terminal.folder()).status().unwrap();
    assert_eq!(terminal.wait_for("restored").trim(), "status 0\nrestored");
}

#[test]
fn without_a_terminal_it_says_so() {
    let ended = run(tempdir().unwrap().path(), &["run", "--tty"], "");
    assert!(ended.status == 2 && ended.stderr.contains("needs a terminal"), "{}", ended.stderr);
}

#[test]
#[ignore = "needs tmux"]
fn the_machine_runs_on_after_a_key_that_it_has_no_use_for() {
    let terminal = start("25", "--wav k.wav shell");
    terminal.wait_for(r"C:\>");
    for keys in ["\x1b[E", "\x1b[99~", "\x1b[1", "\x1b[200~"] {
        terminal.tmux(&["send-keys", "-l", keys]);
        let size = || terminal.folder().join("k.wav").metadata().unwrap().len();
        let a_second_on = size() + 96_000;
        eventually(|| (size() > a_second_on).then_some(()).ok_or(format!("frozen by {keys:?}")));
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_long_unbracketed_paste_arrives_whole() {
    let terminal = start("25", "shell");
    terminal.wait_for(r"C:\>");
    let lines: String = (1..=150).map(|number| format!("rem line {number}.\r\0")).collect();
    std::fs::write(terminal.folder().join("clip"), lines).unwrap();
    terminal.tmux(&["load-buffer", "clip", ";", "paste-buffer"]);
    assert!(terminal.wait_for("line 150.").contains(r"C:\>rem line 149."));
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_that_stops_reading_holds_up_only_the_picture() {
    let terminal = start("25", "--speed 50 --wav k.wav slither");
    let size = || terminal.folder().join("k.wav").metadata().map_or(0, |file| file.len());
    eventually(|| (size() > 0).then_some(()).ok_or("not started".into()));
    let name = terminal.tmux(&["display-message", "-p", "#{pane_tty}"]);
    let device = std::fs::File::options().write(true).open(name.trim()).unwrap();
    rustix::termios::tcflow(&device, rustix::termios::Action::OOff).unwrap();
    let a_minute_on = size() + 60 * 96_000;
    eventually(|| (size() > a_minute_on).then_some(()).ok_or("frozen".into()));
}

#[test]
#[ignore = "needs tmux"]
fn the_last_screen_of_a_batch_file_stays_until_a_key() {
    let line = r#"printf 'echo.\necho Run SETUP first' > GO.BAT; "$0" run --tty GO.BAT; echo "status $?"; read line"#;
    let terminal = Terminal::open("25", &["sh", "-c", line, env!("CARGO_BIN_EXE_b800")]);
    assert!(terminal.wait_for("The program has ended").contains("\nRun SETUP first"));
    terminal.tmux(&["send-keys", "Space"]);
    terminal.wait_for("status 0");
}

use crate::common::run;
use crate::display::eventually;
use std::process::Command;
use tempfile::{TempDir, tempdir};

/// A shell in a tmux server of its own, which runs b800 and then reports on the terminal's state.
struct Terminal(TempDir);

impl Terminal {
    fn start(rows: &str) -> Self {
        let terminal = Self(tempdir().unwrap());
        let line = r#"stty -g > before; sh -c 'echo $$ > pid; exec "$0" run --tty --drive c' "$0"
            echo "status $?"; stty -g | cmp before && echo restored; read line"#;
        terminal.tmux(&[
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            rows,
            "sh",
            "-c",
            line,
            env!("CARGO_BIN_EXE_b800"),
        ]);
        terminal
    }

    fn tmux(&self, words: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"])
            .args(words)
            .current_dir(self.0.path())
            .env("SSH_CONNECTION", "test");
        String::from_utf8_lossy(&tmux.output().expect("tmux").stdout).into()
    }

    fn wait_for(&self, wanted: &str) -> String {
        eventually(|| match self.tmux(&["capture-pane", "-p"]) {
            screen if screen.contains(wanted) => Ok(screen),
            screen => Err(screen),
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_machine_shows_in_a_terminal_of_24_lines_and_gives_it_back() {
    let terminal = Terminal::start("24");
    assert!(terminal.wait_for("Enter Start").contains("┌─ Programs ─"));
    terminal.tmux(&["send-keys", "Down", "Up", "C-c", "Enter"]);
    terminal.wait_for("Scoreboard");
    terminal.tmux(&["send-keys", "C-]"]);
    assert_eq!(terminal.wait_for("restored").trim(), "status 0\nrestored");
}

#[test]
#[ignore = "needs tmux"]
fn a_signal_gives_the_terminal_back() {
    let terminal = Terminal::start("30");
    terminal.wait_for("Programs");
    Command::new("sh").args(["-c", "kill $(cat pid)"]).current_dir(terminal.0.path()).status().unwrap();
    assert_eq!(terminal.wait_for("restored").trim(), "status 0\nrestored");
}

#[test]
fn without_a_terminal_it_says_so() {
    let ended = run(tempdir().unwrap().path(), &["run", "--tty"], "");
    assert!(ended.status == 2 && ended.stderr.contains("needs a terminal"), "{}", ended.stderr);
}

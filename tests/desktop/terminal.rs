//! A tmux server of our own, and reading its screen.

use crate::waiting::eventually;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use tempfile::{TempDir, tempdir};

pub struct Terminal(TempDir);

impl Terminal {
    /// Runs a command of several words in a terminal of 80 columns, in a folder of its own.
    pub fn open<Word: AsRef<OsStr>>(rows: &str, command: &[Word]) -> Self {
        let terminal = Self(tempdir().unwrap());
        let mut tmux = terminal.client();
        assert!(
            tmux.args(["new-session", "-d", "-x", "80", "-y", rows])
                .args(command)
                .status()
                .unwrap()
                .success()
        );
        terminal
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    fn client(&self) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"]);
        tmux.current_dir(self.folder()).env("SSH_CONNECTION", "test").env("XDG_DATA_HOME", self.folder());
        tmux
    }

    pub fn tmux(&self, words: &[&str]) -> String {
        String::from_utf8_lossy(&self.client().args(words).output().expect("tmux").stdout).into()
    }

    pub fn wait_for(&self, wanted: &str) -> String {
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

//! `b800 door` and `b800 serve`, as boards and callers use them. Tests of our own doors need NASM.

mod assembly;
mod driver;
mod lines;
mod nodes;
mod screens;
mod serving;

use crate::decwar::server::{Caller, Server};
use crate::{common, waiting};
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// A folder that is drive C:.
struct Board(TempDir);

/// A door's process, which is killed if its test fails early.
struct Door(Child);

impl Board {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_doors() -> Self {
        let board = Self::new();
        assembly::assemble_into(board.0.path());
        board
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// A DOOR32.SYS in a folder of the board's, and its path.
    fn drop_file(&self, handle: &str, node: u32, socket: i32) -> String {
        fs::create_dir_all(self.path(&format!("temp{node}"))).unwrap();
        let path = format!("temp{node}/door32.sys");
        self.put(&path, format!("2\n{socket}\n38400\nTest\n{node}\nJane Doe\n{handle}\n50\n30\n1\n{node}\n"));
        path
    }

    fn door(&self, arguments: &[&str]) -> Command {
        let mut command = common::b800(self.0.path());
        command.args(["door", "--drive", "."]).args(arguments);
        command
    }

    /// A door that has connected to us.
    fn connected(&self, arguments: &[&str]) -> (Door, Caller) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let door = Door(self.door(&[&["--connect", &address], arguments].concat()).spawn().unwrap());
        (door, Caller::on(listener.accept().unwrap().0))
    }

    fn serve(&self, arguments: &[&str]) -> Server {
        let options = ["--drive", ".", "--log", "calls.log"];
        Server::start(common::b800(self.0.path()), &[&options, arguments].concat())
    }

    fn wait_for_log(&self, text: &str) {
        wait_until(|| fs::read_to_string(self.path("calls.log")).unwrap().contains(text));
    }
}

impl Door {
    fn status(&mut self) -> i32 {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code().unwrap()
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    waiting::eventually(|| condition().then_some(()).ok_or("that it is not so".into()));
}

fn send_signal(process: &Child, name: &str) {
    assert!(Command::new("kill").args([name, &process.id().to_string()]).status().unwrap().success());
}

/// Runs it with `input` on a pipe that then ends. Returns its status, standard output and standard error.
fn piped(mut command: Command, input: &[u8]) -> (i32, Vec<u8>, String) {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).ok();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), output.stdout, String::from_utf8(output.stderr).unwrap())
}

fn socket_pair() -> (TcpStream, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap().0)
}

fn rest(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).unwrap();
    bytes
}

fn exists(board: &Board, name: &str) -> bool {
    Path::exists(&board.path(name))
}

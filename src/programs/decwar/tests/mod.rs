//! Games played over a machine's lines. What is expected comes from the manual's examples, from the
//! original's layouts, or from its formulas worked out with mean dice.

mod battle;
mod cockpit;
mod dialogue;
mod fuzz;
mod information;
mod lists;
mod orders;
mod terminal;

use crate::hardware::clock::Time;
use crate::machine::{Config, Input, Machine};
use crate::pc::line::{LineEvent, LineId};
use crate::programs::decwar::words::Word;

/// Far-off ports that keep the war from ending.
const HOMES: &str = "[[base]]\nside = 'Federation'\nat = [1, 75]\n[[base]]\nside = 'Empire'\nat = [75, 75]\n\
    [[planet]]\nat = [75, 1]\n";

fn ship(name: &str, v: i32, h: i32, more: &str) -> String {
    format!("[[ship]]\nname = '{name}'\nat = [{v}, {h}]\n{}\n", more.replace("; ", "\n"))
}

fn base(side: &str, v: i32, h: i32, strength: f64) -> String {
    format!("[[base]]\nside = '{side}'\nat = [{v}, {h}]\nstrength = {strength}\n")
}

fn planet(side: &str, v: i32, h: i32, builds: i32) -> String {
    format!("[[planet]]\nside = '{side}'\nat = [{v}, {h}]\nbuilds = {builds}\n")
}

/// A war in which line 1 has the only ship, the Lexington.
fn alone(v: i32, h: i32, more: &str, others: &str) -> Host {
    Host::with(&[others, &ship("Lexington", v, h, more)])
}

struct Host {
    machine: Machine,
    lines: LineId,
}

impl Host {
    fn start(baud: u32, files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let settings = crate::pc::ProgramSettings { server_speed: Some(1.0), ..Default::default() };
        let mut machine = Machine::new(&Config { baud, settings, ..Config::default() });
        for (name, text) in files {
            machine.pc().write_file(name, text.as_bytes()).unwrap();
        }
        machine.start_named("decwar", arguments).unwrap();
        Self { machine, lines: 0 }
    }

    /// A galaxy with mean dice, in which line 1, 2 and so on have taken the listed ships.
    fn at_speed(baud: u32, parts: &[&str]) -> Self {
        let galaxy = format!("dice = 'mean'\n{}", parts.join("\n"));
        let mut host = Self::start(baud, &[("G", &galaxy)], &["--galaxy", "G"]);
        for name in galaxy.split("name = '").skip(1) {
            host.join(&name[..1]);
        }
        host
    }

    fn with(parts: &[&str]) -> Self {
        Self::at_speed(9_600, &[parts, &[HOMES]].concat())
    }

    fn call(&mut self) -> LineId {
        self.lines += 1;
        self.machine.input(Input::Line(LineEvent::Opened(self.lines)));
        self.lines
    }

    fn join(&mut self, name: &str) -> LineId {
        let line = self.call();
        if self.send(line, "\r").contains("Which side") {
            self.send(line, ["f\r", "e\r"][Word::new(name).ship().unwrap().side().index()]);
        }
        let answer = self.send(line, &format!("{name}\r"));
        assert!(answer.contains("Command: ") || answer.contains("OVER"), "{answer}");
        line
    }

    fn output(&mut self, line: LineId) -> String {
        assert!(self.machine.is_running(), "{:?}", self.machine.outcome());
        let sent = std::mem::take(&mut self.machine.pc().system().lines.states.get_mut(&line).unwrap().sent);
        String::from_utf8(sent).unwrap().replace("\r\n", "\n")
    }

    fn wait(&mut self, millis: u64) {
        self.machine.run_for(Time::from_millis(millis));
    }

    /// Sends keys, and returns all that the line has got a moment later.
    fn send(&mut self, line: LineId, keys: &str) -> String {
        self.machine.input(Input::Line(LineEvent::Received(line, keys.into())));
        self.wait(50);
        self.output(line)
    }

    /// What a captain who has typed nothing has been told, without prompts.
    fn news(&mut self, line: LineId) -> String {
        tidy(&self.output(line))
    }

    /// The reply to a command line, without its echo, prompts, bells and outer blank lines.
    fn ask(&mut self, line: LineId, command: &str) -> String {
        self.output(line);
        let mut reply = self.send(line, &format!("{command}\r"));
        self.wait(60_000);
        reply += &self.output(line);
        tidy(reply.split_once('\n').unwrap().1)
    }

    /// The ship's STATUS in one line of medium-length items.
    fn status(&mut self, line: LineId, items: &str) -> String {
        squeeze(&self.ask(line, &format!("se ou m/st {items}/se ou l")))
    }

    /// How long it is until the prompt after the last of these commands, to a tenth of a second.
    fn seconds(&mut self, line: LineId, commands: &str) -> f64 {
        self.output(line);
        let (mut output, mut tenths) = (self.send(line, &format!("{commands}\r")), 0);
        while output.matches("Command: ").count() <= commands.matches('/').count() {
            self.wait(100);
            output += &self.output(line);
            tenths += 1;
        }
        self.wait(60_000);
        f64::from(tenths) / 10.0
    }

    /// Each command's reply must be exactly the text beside it.
    #[track_caller]
    fn expect(&mut self, line: LineId, cases: &[(&str, &str)]) {
        for (command, reply) in cases {
            assert_eq!(self.ask(line, command), *reply, "{command}");
        }
    }

    fn has_hung_up(&self, line: LineId) -> bool {
        self.machine.pc().system().lines.states[&line].hung_up
    }
}

/// The words of `text`, one space apart.
fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn tidy(output: &str) -> String {
    let output = output.replace('\x07', "");
    let lines = output.lines().filter(|line| *line != "Command: ").map(str::trim_end);
    lines.collect::<Vec<_>>().join("\n").trim_matches('\n').into()
}

#[track_caller]
fn expect_in(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

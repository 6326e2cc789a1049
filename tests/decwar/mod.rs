//! DECWAR as the binary runs it: over real telnet connections, through TERM, and on the console.

mod lines;
pub mod server;

use crate::common;
use server::{Caller, SHIPS, Server};
use std::io::{Read, Write};
use std::net::Shutdown;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// The ships in two peaceful rows, ten sectors apart, with a port for each side.
fn ships_in_two_rows() -> TempDir {
    let names = "Excalibur Buzzard Farragut Cobra Intrepid Demon Lexington Goblin Nimitz Hawk Savannah Jackal Trenton \
        Manta Vulcan Panther Yorktown Wolf";
    let mut galaxy = String::from("dice = \"mean\"\n");
    for (index, name) in names.split(' ').enumerate() {
        galaxy +=
            &format!("[[ship]]\nname = \"{name}\"\nat = [{}, {}]\n", 20 + 10 * (index % 2), 10 + index / 2);
    }
    galaxy += "[[base]]\nside = \"Federation\"\nat = [1, 75]\n[[base]]\nside = \"Empire\"\nat = [75, 75]\n[[planet]]\nat = [75, 1]\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ships_in_two_rows.toml"), galaxy).unwrap();
    folder
}

fn serve(folder: &TempDir, options: &[&str]) -> Server {
    Server::start(
        common::b800(folder.path()),
        &[options, &["decwar", "--galaxy", "ships_in_two_rows.toml"]].concat(),
    )
}

fn ask(caller: &mut Caller, command: &str) -> String {
    caller.send(format!("{command}\r\n"));
    caller.expect(&format!("{command}\r\n"));
    caller.expect("Command: ")
}

fn rest(mut caller: Caller) -> String {
    let mut bytes = Vec::new();
    caller.stream.read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into()
}

#[test]
fn eighteen_play_at_once_and_a_nineteenth_has_to_wait_for_a_dropped_line() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &["--speed", "20"]);
    let mut captains: Vec<Caller> = SHIPS.chars().map(|ship| server.join(ship)).collect();
    let mut late = server.call();
    late.send("\r\n");
    assert!(rest(late).ends_with("Sorry, but all ships are in use.  Try again later.\r\n"));
    // All players send each command before any answer is read. The rows approach, and each pair fires.
    let ahead = |index: usize| if index.is_multiple_of(2) { 1 } else { -1 };
    for (index, captain) in captains.iter_mut().enumerate() {
        captain.send(format!("move relative {} 0/tell all;ready\r\n", 3 * ahead(index)));
    }
    for captain in &mut captains {
        for _ in 1..SHIPS.len() {
            captain.expect("\r\nready");
        }
    }
    for (index, captain) in captains.iter_mut().enumerate() {
        captain.send(format!("phasers relative {} 0\r\n", 4 * ahead(index)));
    }
    for captain in &mut captains {
        assert!(ask(captain, "status energy").contains("4528.0"));
    }
    for (index, captain) in captains.iter_mut().enumerate() {
        captain.send("status shields location\r\n");
        captain.expect(&format!(
            "+83.5% 2087.5 units\r\nLocation        {}-{}",
            25 - 2 * ahead(index),
            10 + index / 2
        ));
    }
    captains.pop();
    while ask(&mut captains[0], "users").contains("Wolf") {}
    assert!(ask(&mut server.join('W'), "st l").contains("30-18"));
}

#[test]
fn telnet_commands_may_come_anywhere_and_in_pieces() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &[]);
    assert!(server.call().expect("[DECWAR").starts_with("\u{FF}\u{FB}\x01\u{FF}\u{FB}\x03"));
    let mut caller = server.join('W');
    for &byte in b"st\xFF\xFB\x1F\xFF\xFA\x1F\0\x50\0\xFF\xFF\xFF\xF0 \xFF\xFFt\r\0st l\r\n" {
        caller.send([byte]);
    }
    let reply = caller.expect("30-18").replace("\u{FF}\u{FE}\x1F", "");
    assert_eq!(reply, "st t\r\n\r\nTorpedoes         10\r\n\r\nCommand: st l\r\n\r\nLocation        30-18");
}

#[test]
fn a_caller_who_has_finished_sending_still_gets_his_answers() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &["--speed", "50"]);
    let mut caller = server.call();
    caller.send("\ne\nwolf\nmove 31 18\nstatus location\n");
    caller.stream.shutdown(Shutdown::Write).unwrap();
    assert!(rest(caller).contains("Location        31-18"));
}

#[test]
#[ignore = "slow"]
fn an_endless_line_is_cut_and_a_caller_who_never_reads_is_dropped() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &["--speed", "100"]);
    let [mut bystander, mut rude] = ['E', 'W'].map(|ship| server.join(ship));
    rude.send([&b"tell e;"[..], &vec![b'x'; 4 << 20], b"\r"].concat());
    bystander.expect(&format!("\r\n{}\r\n", "x".repeat(75)));
    while ask(&mut bystander, "users").contains("Wolf") {
        rude.stream.write_all(&b"help intro input hints\r".repeat(100)).ok();
    }
    assert!(ask(&mut bystander, "st l").contains("20-10"));
}

#[test]
fn the_hundred_and_first_connection_gets_a_busy_signal() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &[]);
    let mut callers: Vec<Caller> = (0..100).map(|_| server.call()).collect();
    for caller in &mut callers {
        caller.expect("or <CR>.");
    }
    assert_eq!(rest(server.call()), "Sorry, but all lines are busy.  Try again later.\r\n");
}

#[cfg(unix)]
#[test]
fn a_server_ends_cleanly_on_a_signal_and_its_recording_replays() {
    let folder = ships_in_two_rows();
    let mut server = serve(&folder, &["--speed", "50", "--drive", "c", "--record", "war.script"]);
    let mut caller = server.join('W');
    caller.send("set name kor\r\ngripe\r\nreplay me\x1a");
    caller.expect("Gripe sent.");
    assert!(Command::new("kill").arg(server.process.id().to_string()).status().unwrap().success());
    assert!(server.process.wait().unwrap().success());
    assert!(
        std::fs::read_to_string(folder.path().join("c/DECWAR.GRP")).unwrap().contains("Wolf  KOR  9600 baud")
    );
    std::fs::remove_file(folder.path().join("ships_in_two_rows.toml")).unwrap();
    let recording = std::fs::read_to_string(folder.path().join("war.script")).unwrap();
    assert!(recording.contains("replay me") && recording.contains("line 1 open"));
    common::headless(folder.path(), &recording);
}

#[test]
fn term_joins_a_war_and_its_recording_needs_no_server() {
    let folder = ships_in_two_rows();
    let server = serve(&folder, &[]);
    let mut other = server.join('E');
    let script = format!(
        "machine --record call.script\nrun term {}\nwait \"<CR>\"\ntype \"\\re\\rw\\rte e;hello\\rst l\\r\"\n\
         wait \"30-18\"\nkey Ctrl+]\nwait-exit\ntext -\n",
        server.address
    );
    let screen = common::headless(folder.path(), &script);
    other.expect("Message from Wolf to  E\r\nhello");
    drop(server);
    let recording = std::fs::read_to_string(folder.path().join("call.script")).unwrap();
    assert_eq!(common::headless(folder.path(), &(recording + "text -\n")), screen);
}

#[test]
fn the_console_and_a_caller_share_a_war() {
    let script = "run decwar --galaxy ships_in_two_rows.toml\ntype \"\\rf\\re\\r\"\nwait \"Command:\"\nline 1 open\n\
        line 1 send \"\\re\\rb\\rph 20 10\\r\"\nwait \"Excalibur @20-10, +90.6%\"\n\
        type \"q\\ry\\r\"\nwait \"hang up on everybody\"\ntype \"exit\\r\"\nwait-exit\nexpect-status 0\n";
    common::headless(ships_in_two_rows().path(), script);
}

#[test]
fn wrong_calls_are_refused_with_the_reason() {
    let folder = ships_in_two_rows();
    std::fs::write(folder.path().join("bad.toml"), "\u{FEFF}romulan = true\r\nstars = [[0, 0]]\r\n").unwrap();
    let server = serve(&folder, &[]);
    for (arguments, status, complaint) in [
        (
            vec!["serve", "--listen", "127.0.0.1:0", "decwar", "--galaxy", "bad.toml"],
            1,
            "bad.toml:2: a sector is",
        ),
        (vec!["serve", "--listen", "127.0.0.1:0", "decwar", "--robots", "19"], 2, "from 0 to 18"),
        (vec!["serve", "--listen", &server.address, "decwar"], 1, "cannot listen on"),
        (vec!["headless", "decwar", "--galaxy", "none.toml"], 1, "none.toml: there is no such galaxy file"),
        (vec!["headless", "decwar", "--robot", "2"], 2, "did you mean --robots?"),
        (vec!["headless", "term"], 2, "HOST:PORT"),
        (vec!["exec", "decwar"], 2, "played at a terminal"),
    ] {
        let common::Run { status: found, stdout, stderr } = common::run(folder.path(), &arguments, "");
        assert!(
            found == status && stderr.contains(complaint) && !stdout.contains("Listening"),
            "{arguments:?}: {found} {stderr}"
        );
    }
}

#[test]
#[ignore = "needs Debian's telnet and netcat-openbsd"]
fn real_clients_can_play() {
    for client in ["telnet", "nc"] {
        let folder = ships_in_two_rows();
        let server = serve(&folder, &[]);
        let mut other = server.join('E');
        let mut command = Command::new(client);
        command
            .args(server.address.split(':'))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let (mut keyboard, mut screen) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        keyboard.write_all(b"\ne\nwolf\ntell e;hello\nquit\nyes\nexit\n").unwrap();
        other.expect("Message from Wolf to  E\r\nhello");
        let mut seen = Vec::new();
        while !String::from_utf8_lossy(&seen).contains(".exit") {
            let mut byte = [0];
            screen.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        drop(keyboard);
        process.wait().unwrap();
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_originals_help_text_gives_every_section() {
    let original = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/manuals/decwar.txt");
    let (text, folder) = (std::fs::read_to_string(original).unwrap(), ships_in_two_rows());
    std::fs::write(folder.path().join("DECWAR.HLP"), &text).unwrap();
    let server = serve(&folder, &["--drive", "."]);
    let mut caller = server.join('W');
    let sections = text.split("\n.").skip(1).filter(|section| section.starts_with(char::is_uppercase));
    let sections: Vec<_> = sections.filter_map(|section| section.split_once('\n')).collect();
    assert_eq!(sections.len(), 39);
    for (name, body) in sections {
        caller.send(format!("help {name}\r\n"));
        caller.expect(&body.replace('\n', "\r\n"));
    }
}

#[test]
fn a_recording_carries_the_galaxy_file_and_prefers_it_to_the_hosts() {
    let folder = ships_in_two_rows();
    let galaxy = folder.path().join("ships_in_two_rows.toml");
    let saved = format!("\u{FEFF}# Caf\u{E9} \u{20AC}\r\n{}", std::fs::read_to_string(&galaxy).unwrap());
    std::fs::write(&galaxy, saved).unwrap();
    let screen = common::headless(
        folder.path(),
        "machine --record war.script\nrun decwar --galaxy=ships_in_two_rows.toml\ntype \"\\rf\\re\\rstatus\\r\"\n\
        wait /Location +20-10/\ntext -\n",
    );
    let replay = std::fs::read_to_string(folder.path().join("war.script")).unwrap() + "text -\n";
    std::fs::write(&galaxy, "no galaxy").unwrap();
    assert_eq!(common::headless(folder.path(), &replay), screen);
    std::fs::remove_file(&galaxy).unwrap();
    assert_eq!(common::headless(folder.path(), &replay), screen);
}

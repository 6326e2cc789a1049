//! The build for Windows, under Wine.

use crate::assembly::{READY, assemble_into};
use crate::display::{Display, Process};
use crate::terminal::Terminal;
use crate::waiting::eventually;
use crate::{built, in_checkout};
use std::ffi::OsString;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::{TempDir, tempdir};

/// A separate Wine prefix, since one prefix cannot show windows on two displays.
pub struct Wine(TempDir);

impl Wine {
    pub fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.env("WINEPREFIX", self.path("prefix")).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        // Otherwise it offers to download .NET and a browser, and adds itself to the desktop's menus.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        command.env("TZ", "Asia/Tokyo").env_remove("DISPLAY").current_dir(self.0.path());
        command
    }

    fn b800(&self, words: &str) -> Command {
        let mut command = self.tool("wine");
        command.arg(built("B800_EXE")).args(words.split(' ')).stderr(Stdio::null());
        command
    }

    /// What a run that must succeed has printed.
    fn output(&self, words: &str, folder: &Path) -> String {
        let output = self.b800(words).current_dir(folder).stderr(Stdio::piped()).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{printed}");
        printed
    }
}

impl Drop for Wine {
    /// This ends the processes of our own prefix, and no others.
    fn drop(&mut self) {
        self.tool("wineserver").arg("--kill").status().ok();
    }
}

fn the_snapshot_suites_pass(wine: &Wine) {
    let report = wine.output("test tests/screens tests/formats", &in_checkout(""));
    assert!(report.contains(r"everywhere\binary.script ... ok"), "{report}");
}

fn no_name_that_windows_keeps_reaches_the_host(wine: &Wine) {
    fs::create_dir(wine.path("names")).unwrap();
    let batch = "echo x> COM7.DAT\r\nmd LPT9\r\necho x> CONOUT$\r\necho x> OK.TXT\r\nren OK.TXT COM8\r\n";
    fs::write(wine.path("names/TRY.BAT"), batch).unwrap();
    fs::write(wine.path("names.script"), "wait-exit\nexpect-status 1\nexpect \"allows no file\"\ntext -")
        .unwrap();
    let screen = wine.output("headless --drive names --script names.script TRY.BAT", wine.0.path());
    let names = fs::read_dir(wine.path("names")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = Vec::from_iter(names.filter(|name| name != ".b800-lock"));
    names.sort();
    assert_eq!(names, ["OK.TXT", "TRY.BAT"], "{screen}");
}

fn three_doors_that_add_to_one_locked_record_lose_nothing(wine: &Wine) {
    assemble_into(wine.0.path());
    fs::write(wine.path("COUNT.DAT"), [0, 0]).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let words = format!("door --drive . --connect {} FOSSIL.COM", listener.local_addr().unwrap());
    let doors = [(); 3].map(|()| Process::start(&mut wine.b800(&words)));
    listener.set_nonblocking(true).unwrap();
    let mut callers = [(); 3].map(|()| eventually(|| listener.accept().map_err(|cause| cause.to_string())).0);
    for caller in &mut callers {
        caller.read_exact(&mut vec![0; READY.chars().count()]).unwrap();
    }
    for caller in &mut callers {
        caller.write_all(b"AQ").unwrap();
    }
    for mut door in doors {
        assert_eq!(door.exit_status(), Some(7));
    }
    // Each adds 1, 300 times.
    assert_eq!(fs::read(wine.path("COUNT.DAT")).unwrap(), 900u16.to_le_bytes());
}

fn the_machine_shows_in_a_terminal_and_gives_it_back(wine: &Wine) {
    let mut command = vec![OsString::from("env")];
    for (name, value) in wine.tool("wine").get_envs() {
        command.extend(value.map(|value| [name, value].join("=".as_ref())));
    }
    let line = r#"wine "$0" run --tty; echo "status $?"; read line"#;
    command.extend(["sh".into(), "-c".into(), line.into(), built("B800_EXE").into()]);
    let terminal = Terminal::open("25", &command);
    assert!(terminal.wait_for("Enter Start").contains("┌─ Programs ─"));
    terminal.tmux(&["send-keys", "Down"]);
    terminal.wait_for("┌─ DECWAR ─");
    terminal.tmux(&["send-keys", "Escape"]);
    terminal.wait_for("Switch off?");
    terminal.tmux(&["send-keys", "y"]);
    assert!(!terminal.wait_for("status 0").contains("Programs"));
}

/// These checks share one Wine prefix, which takes a while to set up.
#[test]
fn with_no_window() {
    let wine = Wine::new();
    the_snapshot_suites_pass(&wine);
    no_name_that_windows_keeps_reaches_the_host(&wine);
    three_doors_that_add_to_one_locked_record_lose_nothing(&wine);
    the_machine_shows_in_a_terminal_and_gives_it_back(&wine);
}

/// Wine's own console is a window, which unlike its bridge to a terminal has a mouse and all of the keys.
fn a_console_takes_a_click_and_ends_on_its_key(wine: &Wine, display: &Display) {
    const MENU_BLUE: u32 = 0x00_00_80;
    let mut console = wine.tool("wineconsole");
    console.arg(built("B800_EXE")).args(["run", "--tty", "--drive", "console"]).stderr(Stdio::null());
    let mut console = display.launch(&mut console);
    let until_menu = |is_wanted: bool| {
        eventually(|| match display.pixels().iter().filter(|&&pixel| pixel == MENU_BLUE).count() {
            count if (count > 100_000) == is_wanted => Ok(()),
            count => Err(format!("{count} blue pixels")),
        })
    };
    until_menu(true);
    let window = display.when_found("getactivewindow");
    // The middle of the menu's entry for the DOS prompt, in cells of 8 by 16.
    display.xdotool(&format!("mousemove --window {window} 100 296 click 1"));
    until_menu(false);
    display.tool(&["xdotool", "type", "echo [@]> a.txt"]);
    display.xdotool("key Return");
    eventually(|| match fs::read_to_string(wine.path("console/a.txt")) {
        Ok(text) if text == "[@]\r\n" => Ok(()),
        other => Err(format!("{other:?}")),
    });
    display.xdotool("key ctrl+bracketright");
    assert_eq!(console.exit_status(), Some(0));
}

fn the_window_takes_a_german_keyboard_and_closes_on_alt_f4(wine: &Wine, display: &Display) {
    let mut b800 = display.launch(&mut wine.b800("run --fullscreen --record keys.script shell"));
    display.wait_for(r"C:\>");
    display.when_found("getactivewindow");
    // X keycodes: 37 is Ctrl, 64 Alt, 108 AltGr, and 29, 41, 24 and 47 lie where a US keyboard has Y, F, Q and ;.
    display.xdotool("keydown 37 key 29 keyup 37 keydown 64 key 41 keyup 64 keydown 108 key 24");
    // Wine applies AltGr's state at the latest key event, and not its state when the character was typed.
    display.wait_for("@");
    display.xdotool("keyup 108 key 47");
    display.wait_for("@ö");
    display.xdotool("key Escape");
    display.tool(&["xdotool", "type", "echo kept> a.txt"]);
    display.xdotool("key Return");
    let data = wine.path("prefix/drive_c/users").read_dir().unwrap().flatten();
    let files = Vec::from_iter(data.map(|user| user.path().join("AppData/Roaming/b800/a.txt")));
    eventually(|| files.iter().find(|file| file.exists()).ok_or(display.text()));
    display.xdotool("key alt+F4");
    assert_eq!(b800.exit_status(), Some(0));

    let recording = fs::read_to_string(wine.path("keys.script")).unwrap();
    let held = Vec::from_iter(recording.lines().filter_map(|line| line.strip_prefix("hold ")));
    assert_eq!(held[..6], ["Ctrl", "Keyz", "Alt", "Keyf", r#""@""#, "ö"]);
    let started: jiff::civil::DateTime = recording.split_once("--date ").unwrap().1[..19].parse().unwrap();
    let in_tokyo = jiff::tz::offset(9).to_datetime(jiff::Timestamp::now());
    assert!(in_tokyo.duration_since(started).as_mins().abs() < 30, "{started}");
}

fn a_fullscreen_window_that_is_shrunk_covers_the_screen_again(wine: &Wine, display: &Display) {
    let mut b800 = display.launch(&mut wine.b800("run --fullscreen shell"));
    display.wait_for(r"C:\>");
    let window = display.when_found("getactivewindow");
    // openbox lets only an ordinary window change its size.
    display.ask_for_fullscreen(window.parse().unwrap(), false);
    display.xdotool(&format!("windowsize {window} 960 720"));
    display.xdotool("key o");
    display.wait_for(r"C:\>o");
    display.xdotool("key alt+F4");
    assert_eq!(b800.exit_status(), Some(0));
}

fn the_kiosk_ends_only_on_its_chord(wine: &Wine, display: &Display) {
    let mut kiosk = display.launch(&mut wine.b800("kiosk"));
    // The lock must work as soon as the window covers the screen, which is before its first frame.
    eventually(|| match display.when_found("getactivewindow getwindowgeometry") {
        geometry if geometry.ends_with("1920x1080") => Ok(()),
        geometry => Err(geometry),
    });
    display.xdotool("key alt+F4");
    display.wait_for("Programs");
    // openbox takes Alt+F4 to close the window, and keeps the release of that Alt from Wine.
    display.xdotool("sleep 0.5 key alt F11 1");
    display.wait_for("Scoreboard");
    // If Ctrl+Esc came through, it would end SLITHER as Esc does.
    display.xdotool("key ctrl+Escape i");
    display.wait_for("Instructions, page 1");
    display.xdotool("key ctrl+shift+F12");
    assert_eq!(kiosk.exit_status(), Some(0));
}

#[test]
fn with_a_window() {
    let (display, wine) = (Display::start(true), Wine::new());
    let mut set_up = wine.b800("list");
    assert!(set_up.env("DISPLAY", display.name()).stdout(Stdio::null()).status().unwrap().success());
    a_console_takes_a_click_and_ends_on_its_key(&wine, &display);
    a_fullscreen_window_that_is_shrunk_covers_the_screen_again(&wine, &display);
    display.tool(&["setxkbmap", "de"]);
    the_window_takes_a_german_keyboard_and_closes_on_alt_f4(&wine, &display);
    the_kiosk_ends_only_on_its_chord(&wine, &display);
}

use super::display::{Display, Process};
use crate::common::{b800, headless, run};
use crate::waiting::eventually;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use tempfile::{TempDir, tempdir};

/// The DOS prompt in a window that fills the screen.
fn prompt(display: &Display) -> (TempDir, Process) {
    let folder = tempdir().unwrap();
    let b800 = display.b800(folder.path(), "run --record keys.script shell");
    display.enlarge();
    display.wait_for(r"C:\>");
    (folder, b800)
}

/// Its cells, as row and column.
type Snake = Vec<(usize, usize)>;

/// The snake lies between the status line and the bottom line.
fn snake(screen: &str) -> Snake {
    let cells = screen
        .lines()
        .enumerate()
        .flat_map(|(row, line)| line.chars().enumerate().map(move |(column, glyph)| (row, column, glyph)));
    cells
        .filter(|&(row, _, glyph)| glyph == '*' && (1..23).contains(&row))
        .map(|(row, column, _)| (row, column))
        .collect()
}

#[test]
fn with_no_display_the_message_names_the_cause_and_the_alternatives() {
    let ended = run(tempdir().unwrap().path(), &[], "");
    assert_eq!(ended.status, 1);
    assert!(
        ["DISPLAY is not set", "--tty", "headless"].iter().all(|word| ended.stderr.contains(word)),
        "{}",
        ended.stderr
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_snake_turns_on_a_real_key_and_the_recording_replays_to_the_same_screen() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let mut b800 = display.b800(folder.path(), "run --record game.script slither BELL");
    display.enlarge();
    display.wait_for("Scoreboard");
    display.xdotool("key p");
    display.wait_for("Stationary");
    display.xdotool("key Return");
    let until_snake = |condition: &dyn Fn(&Snake) -> bool| {
        eventually(|| {
            let screen = display.text();
            Some(snake(&screen)).filter(|snake| snake.len() > 1 && condition(snake)).ok_or(screen)
        })
    };
    let start_row = until_snake(&|snake| snake.iter().all(|cell| cell.0 == snake[0].0))[0].0;
    display.xdotool("key Up");
    until_snake(&|snake| snake.iter().filter(|cell| cell.0 < start_row && cell.1 == snake[0].1).count() >= 2);

    display.xdotool("key ctrl+F12 key F12");
    let screenshot = folder.path().join("b800-0001.png");
    eventually(|| screenshot.metadata().map_err(|cause| cause.to_string()));
    assert_eq!(b800.terminate(), Some(0));
    // Only now is the file certain to be complete.
    let last_screen = fs::read(screenshot).unwrap();
    let recording = fs::read_to_string(folder.path().join("game.script")).unwrap();
    headless(folder.path(), &format!("{recording}screenshot replayed.png"));
    assert!(fs::read(folder.path().join("replayed.png")).unwrap() == last_screen);
    let notices = fs::read_to_string(folder.path().join("stderr.log")).unwrap();
    assert!(notices.lines().count() == 1 && notices.contains("sound"), "{notices}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_key_of_a_burst_is_lost() {
    let display = Display::start(false);
    let _running = prompt(&display);
    let burst = "rem aabbAABB The quick brown fox: 1234567890 !@#$ jumps over zzz";
    display.tool(&["xdotool", "type", "--delay", "0", burst]);
    display.wait_for(burst);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn german_and_french_layouts_type_what_the_caps_say() {
    // X keycodes: 47, 48 and 34 lie right of L and P, 108 is AltGr, 50 is Shift, 10 to 20 are the digit row.
    let layouts = [
        (
            "de",
            "key 48 47 34 20 keydown 108 key 24 keyup 108 key 29 keydown 50 key 16 48 keyup 50",
            "äöüß@z/Ä",
        ),
        ("fr", "key 24 10 11 keydown 50 key 11 keyup 50 keydown 108 key 19 keyup 108 key 34 26", "a&é2@ê"),
    ];
    for (layout, keys, typed) in layouts {
        let display = Display::start(false);
        // The first fake key makes the server switch keyboards, which would undo the layout.
        display.xdotool("key 50");
        display.tool(&["setxkbmap", layout]);
        let _running = prompt(&display);
        display.xdotool(keys);
        display.wait_for(&format!(r"C:\>{typed}"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_key_sticks_when_the_focus_goes() {
    let display = Display::start(false);
    let (folder, _b800) = prompt(&display);
    let recorded = |line: &str| {
        let recording = fs::read_to_string(folder.path().join("keys.script")).unwrap();
        if recording.contains(line) { Ok(()) } else { Err(recording) }
    };
    display.xdotool("keydown ctrl keydown Left");
    eventually(|| recorded("hold Left"));
    display.focus_nothing();
    eventually(|| recorded("release Left\nrelease Ctrl"));
    display.xdotool(&format!("keyup Left keyup ctrl windowfocus {} key o k", display.window()));
    display.wait_for(r"C:\>ok");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_menu_takes_a_click_and_a_drag_copies_text() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let _b800 = display.b800(folder.path(), "run --record clicks.script");
    display.enlarge();
    display.wait_for("DOS prompt");
    // The picture is 1440x1080, between bars of 240.
    let at = |column: usize, row: usize| format!("mousemove {} {}", 231 + 18 * column, 216 * row / 5 - 21);
    let drag = |from, to, row| format!("{} mousedown 1 {} mouseup 1", at(from, row), at(to, row));
    let until_copied = |wanted: &str| {
        eventually(|| match display.tool(&["sh", "-c", "xclip -out -selection clipboard; true"]) {
            copied if copied == wanted => Ok(()),
            copied => Err(copied),
        })
    };
    display.xdotool(&format!("keydown shift {} keyup shift", drag(4, 14, 9)));
    until_copied("┌─ Programs");
    display.xdotool(&format!("{} click 1", at(12, 17)));
    display.wait_for(r"C:\>");
    display.xdotool(&drag(4, 1, 1));
    until_copied("b800");
    let recording = fs::read_to_string(folder.path().join("clicks.script")).unwrap();
    assert!(headless(folder.path(), &format!("{recording}sleep 1s\ntext -")).contains(r"C:\>"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_paste_arrives_whole_and_as_text() {
    let display = Display::start(false);
    let (folder, _b800) = prompt(&display);
    let lines: String = (1..=20).map(|number| format!("rem line {number} é\x1b[2J\n")).collect();
    fs::write(folder.path().join("clip"), lines).unwrap();
    let _owner = display.launch(
        Command::new("xclip")
            .args(["-quiet", "-selection", "clipboard"])
            .arg(folder.path().join("clip"))
            .stderr(Stdio::null()),
    );
    eventually(|| match display.tool(&["sh", "-c", "xclip -out -selection clipboard; true"]) {
        offered if offered.is_empty() => Err("an empty clipboard".into()),
        _ => Ok(()),
    });
    display.xdotool("key shift+Insert");
    display.wait_for("rem line 20 é?[2J");
    let recording = fs::read_to_string(folder.path().join("keys.script")).unwrap();
    assert_eq!(recording.matches("rem line").count(), 20);
}

#[test]
#[ignore = "needs Xvfb, xdotool and openbox"]
fn the_hotkey_switches_fullscreen_on_and_off() {
    let (display, folder) = (Display::start(true), tempdir().unwrap());
    let mut b800 = display.b800(folder.path(), "");
    let window = display.window();
    display.xdotool(&format!("windowactivate {window} sleep 0.5 key F11"));
    display.wait_for("F11 Fullscreen");
    display.xdotool("key F11");
    eventually(|| match display.xdotool(&format!("getwindowgeometry {window}")) {
        geometry if geometry.contains("960x720") => Ok(()),
        geometry => Err(geometry),
    });
    display.xdotool("key alt+F4");
    assert_eq!(b800.exit_status(), Some(0));
}

/// Plays a script that rings the bell, with an ALSA device that pipes its samples into a shell command.
fn ring_the_bell_into(consumer: &str) -> TempDir {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    let alsa = format!(
        "pcm.!default {{ type file; slave.pcm {{ type null }}; format raw; file {:?} }}",
        format!("|{consumer}")
    );
    fs::write(path("alsa.conf"), alsa).unwrap();
    fs::write(path("beep.script"), "sleep 2s\nint 10 AX=0E07\nint 10 AX=0E41\nsleep 1s\ntext seen").unwrap();
    let mut command = b800(folder.path());
    command.args(["run", "--script", "beep.script"]).stderr(fs::File::create(path("notices")).unwrap());
    command.env("DISPLAY", display.name()).env("ALSA_CONFIG_PATH", path("alsa.conf"));
    assert_eq!(Process::start(&mut command).exit_status(), Some(0));
    assert!(fs::read_to_string(path("seen")).unwrap().starts_with("A "));
    folder
}

#[test]
#[ignore = "needs Xvfb"]
fn a_script_plays_in_the_window_and_sound_reaches_the_device() {
    let folder = ring_the_bell_into(r"tr -d '\000' > heard");
    if cfg!(feature = "sound") {
        // The bell lasts 150 ms: 7,200 samples, nearly all of them other than zero.
        eventually(|| match fs::read(folder.path().join("heard")).unwrap().len() {
            7_200.. => Ok(()),
            bytes => Err(format!("{bytes} bytes of sound")),
        });
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_sound_device_that_vanishes_costs_one_notice() {
    let notices =
        fs::read_to_string(ring_the_bell_into("head -c 300000 > heard").path().join("notices")).unwrap();
    assert!(notices.lines().count() == 1 && notices.contains("without sound"), "{notices}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_hosts_decwar_and_another_machine_joins_it() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    let mut command = b800(folder.path());
    command.args(["run", "--listen", "127.0.0.1:0", "decwar", "--no-romulan"]).stdout(Stdio::piped());
    let mut host = display.launch(command.stderr(Stdio::null()));
    let announcement = BufReader::new(host.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    display.enlarge();
    display.wait_for("PREGAME");
    display.tool(&["xdotool", "type", "\rfederation\rlexington\r"]);
    display.wait_for("Command:");

    let address = announcement.trim_start_matches("Listening on ");
    let caller = r#"wait "PREGAME"
        type "\rempire\rwolf\rtell all;surrender\rusers\r"
        wait /Lexington .* 9600/"#;
    headless(folder.path(), &format!("run term {address}\n{caller}"));
    assert!(display.wait_for("surrender").contains("Message from Wolf"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dos_program_is_saved_loaded_and_rewound_with_the_hotkeys() {
    let (display, folder) = (Display::start(false), tempdir().unwrap());
    // MOV AH, 1; INT 21h; JMP to the start
    fs::write(folder.path().join("KEYS.COM"), [0xB4, 0x01, 0xCD, 0x21, 0xEB, 0xFA]).unwrap();
    let _b800 = display.b800(folder.path(), "run KEYS.COM");
    display.enlarge();
    let until_gone = |text: &str| {
        eventually(|| Some(display.text()).filter(|screen| !screen.contains(text)).ok_or(text.into()))
    };
    display.xdotool("type early");
    display.wait_for("early");
    display.xdotool("key ctrl+shift+F12");
    display.wait_for("Saved.");
    display.xdotool("type late");
    display.wait_for("earlylate");
    display.xdotool("key ctrl+shift+F11");
    display.wait_for("Loaded");
    until_gone("Loaded");
    // Neither Ctrl nor Shift is left down.
    display.xdotool("type again");
    display.wait_for("earlyagain");
    display.xdotool("keydown ctrl keydown shift keydown F10");
    display.wait_for("as far as it goes");
    display.xdotool("keyup F10 keyup shift keyup ctrl");
    assert!(!until_gone("Back").contains("again"));
    display.xdotool("type anew");
    display.wait_for("anew");
}

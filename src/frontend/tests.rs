//! One game from a zip, under each front end's session. The kiosk, a door and the page call this from their tests.

use super::{headless, run};
use crate::hardware::clock::Time;
use crate::machine::Input;
use crate::machine::state::State;
use crate::os::scripts;
use crate::pc::Catalog;
use crate::programs;
use crate::session::{Launch, Options, Session};
use std::io::{Cursor, Write};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

/// Prints each key: INT 16h, INT 29h, and a jump to the start.
const GAME: &[u8] = b"\xB4\x00\xCD\x16\xCD\x29\xEB\xF8";

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let stored =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(*name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The installer is the larger program, and comes first.
pub fn game_zip() -> Vec<u8> {
    zipped(&[("INSTALL.COM", &[0xC3; 100]), ("TYPER.COM", GAME)])
}

fn screen(session: &Session) -> String {
    session.visible_machine().text().trim().into()
}

/// Runs the session as a live front end does.
fn run_until(session: &mut Session, wait: &dyn Fn(Duration), is_done: impl Fn(&Session) -> bool) {
    for _ in 0..10_000 {
        if is_done(session) {
            return;
        }
        wait(Duration::from_millis(10));
        session.catch_up(Time::NEVER).unwrap();
        session.update_rewind().transpose().unwrap();
    }
    panic!("the screen stays at {:?}", screen(session));
}

fn type_key(session: &mut Session, wait: &dyn Fn(Duration), key: u8, expected: &str) {
    session.input(Input::Text(vec![key])).unwrap();
    run_until(session, wait, |session| screen(session) == expected);
}

/// `session` has just started the game. `wait` lets its host's time pass.
pub fn play_save_and_rewind(session: &mut Session, wait: &dyn Fn(Duration)) {
    type_key(session, wait, b'a', "a");
    let state = State::decode(&session.save_state(true).unwrap()).unwrap();
    type_key(session, wait, b'b', "ab");
    session.load_state_undoably(state).unwrap();
    type_key(session, wait, b'c', "ac");

    session.hold_rewind().unwrap();
    run_until(session, wait, |session| matches!(session.rewind_progress(), Some((_, true))));
    // The oldest checkpoint is the one that the load made, or an earlier one.
    let oldest = screen(session);
    assert!("ab".starts_with(&oldest), "{oldest}");
    assert_eq!(session.machine.text().trim(), "ac");
    session.release_rewind();
    run_until(session, wait, |session| !session.is_rewinding());
    type_key(session, wait, b'd', &format!("{oldest}d"));
}

/// `start` gets the zip's path, and options that ask for a recording.
pub fn record_and_replay(start: impl FnOnce(&Path, Options) -> Session, wait: &dyn Fn(Duration)) {
    let folder = tempfile::tempdir().unwrap();
    let (zip, recording) = (folder.path().join("game.zip"), folder.path().join("game.script"));
    std::fs::write(&zip, game_zip()).unwrap();
    let mut session = start(&zip, Options { record: Some(recording.clone()), ..Options::default() });
    type_key(&mut session, wait, b'o', "o");
    type_key(&mut session, wait, b'k', "ok");
    assert!(session.hold_rewind().is_err());
    session.finish().unwrap();

    std::fs::remove_file(zip).unwrap();
    let script = scripts::parse(&(scripts::read(&recording).unwrap() + "text -"), &recording).unwrap();
    let mut printed = Vec::new();
    assert_eq!(headless::run(script, &catalog(), &mut printed, None, None), Ok(0));
    assert_eq!(String::from_utf8(printed).unwrap().trim(), "ok");
}

/// Does all of the above for a front end that takes the zip's path.
pub fn check_front_end(start: impl Fn(Launch) -> Session) {
    let start = |zip: &Path, options| start(Launch::new(options, vec![zip.display().to_string()]));
    let folder = tempfile::tempdir().unwrap();
    let zip = folder.path().join("game.zip");
    std::fs::write(&zip, game_zip()).unwrap();
    play_save_and_rewind(&mut start(&zip, Options::default()), &sleep);
    record_and_replay(start, &sleep);
}

pub fn catalog() -> Catalog {
    programs::catalog(Vec::new())
}

#[test]
fn a_game_is_played_saved_rewound_and_recorded_in_the_window_and_the_terminal() {
    for tty in [false, true] {
        check_front_end(|launch| {
            let mut args = run::RunOptions::default();
            args.tty = tty;
            let script = run::prepare(&args, launch, &catalog()).unwrap();
            scripts::start(&script, &catalog()).unwrap()
        });
    }
}

#[test]
fn each_title_loads_its_own_state_wherever_its_package_has_moved() {
    let folder = tempfile::tempdir().unwrap();
    // The library of the unit tests outlasts them, so the package must be a new one.
    let unique = folder.path().display().to_string();
    let files = [("EP1/GAME.COM", GAME), ("EP2/GAME.COM", GAME), ("ID.DAT", unique.as_bytes())];
    std::fs::write(folder.path().join("a.zip"), zipped(&files)).unwrap();
    for (name, bytes) in files {
        crate::os::capture::save(&folder.path().join("a").join(name), bytes).unwrap();
    }
    let start = |package: &str, program: &str| {
        let command = vec![folder.path().join(package).display().to_string(), program.into()];
        let launch = Launch::new(Options::default(), command);
        scripts::start(&run::prepare(&run::RunOptions::default(), launch, &catalog()).unwrap(), &catalog())
            .unwrap()
    };
    for [package, moved] in [["a.zip", "b.zip"], ["a", "b"]] {
        for (program, key) in [("EP1\\GAME", "1"), ("EP2\\GAME", "2")] {
            let session = &mut start(package, program);
            assert!(session.newest_state().unwrap().is_none_or(|(_, is_own)| !is_own));
            type_key(session, &sleep, key.as_bytes()[0], key);
            session.save_in_slot(crate::session::library::Slot::Quick).unwrap();
        }
        std::fs::rename(folder.path().join(package), folder.path().join(moved)).unwrap();
        let session = &mut start(moved, "EP1\\GAME");
        let (state, is_own) = session.newest_state().unwrap().unwrap();
        session.load_from_library(&state).unwrap();
        assert_eq!((screen(session), is_own), ("1".into(), true));
    }
}

#[test]
fn what_is_installed_from_a_diskette_is_there_the_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let (path, unique) = (folder.path().join("d.img"), folder.path().display().to_string());
    let install = b"md C:\\G\r\ncopy GAME.DAT C:\\G\\GAME.COM\r\ndel GAME.DAT\r\n";
    let disk = crate::diskettes::image(
        360,
        &[("INSTALL.BAT", install), ("GAME.DAT", GAME), ("ID", unique.as_bytes())],
    );
    std::fs::write(&path, &disk).unwrap();
    let prepare = |words: &[&str]| {
        let command = [path.to_str().unwrap()].into_iter().chain(words.iter().copied()).map(String::from);
        let launch = Launch::new(Options::default(), command.collect());
        run::prepare(&run::RunOptions::default(), launch, &catalog()).unwrap()
    };
    let mut session = scripts::start(&prepare(&[]), &catalog()).unwrap();
    session.run_until(crate::Time::from_secs(2)).unwrap();
    let launch = prepare(&[]).launch;
    assert_eq!((&*launch.command[0], launch.options.cd.as_deref()), ("browse", Some("C:\\G\\")));

    let session = &mut scripts::start(&prepare(&["game"]), &catalog()).unwrap();
    assert_eq!(session.machine.drives().kind("A:\\GAME.DAT").unwrap(), None);
    play_save_and_rewind(session, &sleep);
    assert!(std::fs::read(&path).unwrap() == disk);
}

//! Pacing, printing and the choice of a package's program, on a host whose clock the test sets.

use super::library::Library;
use super::package::{Choice, choose};
use super::*;
use crate::frontend::web::host::Browser;
use crate::machine::Keystroke;
use crate::os::library::FolderStore;
use crate::vfs::{Drives, Memory};
use std::time::Duration;

#[test]
fn the_machine_follows_the_clock_but_makes_up_for_no_pause_and_little_of_a_stall() {
    let host = Rc::new(Browser::default());
    let launch = Launch::new(Options { speed: Some(2.0), ..Options::default() }, Vec::new());
    let session = &mut Session::start(host.clone(), &launch, &Catalog::default(), None).unwrap();
    let millis_run_after = |session: &mut Session, real_millis| {
        let before = session.machine.now();
        host.advance_clock(Duration::from_millis(real_millis));
        session.catch_up(Time::NEVER).unwrap();
        ((session.machine.now() - before).as_micros() + 500) / 1_000
    };
    assert_eq!(millis_run_after(session, 100), 200);
    assert_eq!((session.time_until(Time::from_secs(1)).as_micros() + 500) / 1_000, 400);
    assert_eq!(millis_run_after(session, 60_000), 2_000);
    let cover = Cover { machine: Machine::new(&Default::default()), inset: None, needs_frames: false };
    session.set_cover(Some(cover));
    assert_eq!(millis_run_after(session, 500), 0);
    session.set_cover(None);
    assert_eq!(millis_run_after(session, 10), 20);
    session.input(Input::Press(Keystroke::Character(b'a'))).unwrap();
    assert_eq!(millis_run_after(session, 900), 600);
}

/// What runs for `KROZ.ZIP` with these files and words: a path, `list` or `error`.
fn chosen(files: &str, words: &[&str], can_ask: bool) -> String {
    let mut memory = Memory::default();
    for path in files.split(' ') {
        let bytes = if path.contains("EMPTY") { Vec::new() } else { vec![0xC3] };
        memory.insert(&Vec::from_iter(path.split('/').map(String::from)), Some(bytes));
    }
    let words = Vec::from_iter(words.iter().map(|&word| word.into()));
    match choose(&mut Drives::new(Box::new(memory)), "C:\\", "kroz", &words, can_ask) {
        Ok(Choice::Program { path, .. }) => path["C:\\".len()..].into(),
        Ok(Choice::List { .. }) => "list".into(),
        Ok(Choice::Boot) => "boot".into(),
        Err(_) => "error".into(),
    }
}

#[test]
fn the_main_program_starts_unless_the_names_leave_a_doubt() {
    for (files, if_asking, otherwise) in [
        ("SETUP.EXE CAVES.EXE INSTALL.BAT", "CAVES.EXE", "CAVES.EXE"),
        ("EDITOR.EXE KROZ.EXE", "KROZ.EXE", "KROZ.EXE"),
        ("ENGINE.EXE PLAY.BAT", "PLAY.BAT", "PLAY.BAT"),
        ("KROZ.EXE KROZ.BAT", "KROZ.BAT", "KROZ.BAT"),
        ("__MACOSX/KROZ.EXE EMPTY.COM CAVES.EXE", "CAVES.EXE", "CAVES.EXE"),
        ("SETUP.EXE", "SETUP.EXE", "SETUP.EXE"),
        ("KROZ.EXE KROZ2.EXE", "list", "KROZ.EXE"),
        ("MASM.EXE LINK.EXE", "list", "error"),
        ("EP1/GAME.COM EP2/GAME.COM", "list", "error"),
        ("CAVES.EXE EDITOR/EDITOR.EXE", "list", "error"),
        ("README.TXT", "error", "error"),
    ] {
        assert_eq!([chosen(files, &[], true), chosen(files, &[], false)], [if_asking, otherwise], "{files}");
    }
}

#[test]
fn a_word_names_another_program_or_asks_for_the_list() {
    let files = "KROZ.EXE TOOLS/SETUP.EXE";
    assert_eq!(chosen(files, &["setup", "/Q"], true), "TOOLS\\SETUP.EXE");
    assert_eq!(chosen(files, &["browse"], true), "list");
    assert_eq!(chosen("A.COM", &["browse"], true), "A.COM");
    assert_eq!(chosen(files, &["korz"], true), "error");
}

#[test]
fn a_job_is_stored_as_it_is_printed_and_gets_its_page_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let printouts = Library::new(Rc::new(FolderStore(folder.path().into()))).printouts();
    let start = || {
        let (host, launch) =
            (Rc::new(Browser::default()), Launch::new(Options::default(), vec!["shell".into()]));
        let mut session = Session::start(host, &launch, &crate::frontend::tests::catalog(), None).unwrap();
        session.keep_printouts(printouts.clone(), None);
        session
    };
    let mut killed = start();
    killed.input(Input::Text(b"echo hello>prn\r".into())).unwrap();
    killed.run_until(Time::from_secs(3)).unwrap();
    assert_eq!(printouts.read("0001.prn").unwrap(), b"hello\r\n");
    // The job is still being printed.
    assert!(start().machine.take_notices().is_empty() && printouts.read("0001.html").is_err());
    drop(killed);
    assert!(start().machine.take_notices()[0].ends_with("0001.html"));
    assert!(String::from_utf8(printouts.read("0001.html").unwrap()).unwrap().contains("hello"));
    assert!(start().machine.take_notices().is_empty());
}

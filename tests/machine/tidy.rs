use super::{assert_prints, folder_with};
use crate::common::{headless, run};
use std::fs;

/// Script lines that press these keys as a person would, with a pause at each `~`.
fn person(keys: &str) -> String {
    let stroke = |(index, key): (usize, &str)| match key {
        "~" => "sleep 900ms\n".into(),
        _ => format!("hold {key}\nsleep {}us\nrelease {key}\nsleep 83777us\n", 41_003 + 7_919 * (index % 5)),
    };
    keys.split(' ').enumerate().map(stroke).collect()
}

/// The steps of the tidy form of a recording of `script`. Its replay must end on the same screen.
fn tidied(script: &str) -> String {
    let folder = folder_with(&[]);
    let screen = headless(folder.path(), &format!("machine --record r.script\n{script}\ntext -"));
    let ended = run(folder.path(), &["tidy", "r.script"], "");
    assert_eq!(ended.status, 0, "{}", ended.stderr);
    assert_eq!(headless(folder.path(), &format!("{}text -", ended.stdout)), screen);
    ended.stdout.split("\n\n").nth(1).unwrap().trim().into()
}

#[test]
fn a_typed_line_becomes_one_line() {
    let steps =
        tidied(&format!("run shell\n{}", person("~ e c h o Space h e l l o Space w o r l d Enter ~")));
    assert_eq!(steps, "wait \"C:\\\\>\"\ntype \"echo hello world\\r\"\nwait \"hello world\"");
}

#[test]
fn chords_repeats_and_the_end_of_the_program_are_told() {
    let steps =
        tidied(&format!("run shell\n{}", person("a b c Backspace Backspace Ctrl+C ~ e x i t Enter ~")));
    for line in ["type \"abc\"", "key Backspace 2", "key Ctrl+C", "type \"exit\\r\"", "wait-exit"] {
        assert!(steps.lines().any(|step| step == line), "{line}\n{steps}");
    }
}

#[test]
fn a_held_key_and_a_game_still_come_out_the_same() {
    let steps = tidied("run shell\nsleep 1s\nhold x\nsleep 1s\nrelease x\nsleep 1s");
    assert!(steps.contains("hold x\n") && steps.contains("release x"), "{steps}");
    let steps = tidied(&format!("run slither\n{}", person("~ p ~ Enter ~ Up Left ~ Down ~")));
    assert!(steps.contains("key Up") && !steps.contains("hold"), "{steps}");
}

#[test]
fn a_program_that_times_its_keys_keeps_their_times() {
    // It waits for a key, and prints the low byte of the tick count plus 40h.
    let code = r"\xB4\x00\xCD\x16\xB4\x00\xCD\x1A\x80\xC2\x40\xB4\x02\xCD\x21\xC3";
    let steps = tidied(&format!("file T.COM text \"{code}\"\nrun T.COM\n{}", person("~ k ~")));
    assert!(steps.starts_with("sleep 900ms\nkey k\n"), "{steps}");
}

#[test]
fn the_mouse_becomes_clicks() {
    let steps = tidied("run menu\nsleep 1s\nmouse 2 2\nmouse 9 9\nclick 12 13\nsleep 1s");
    assert!(
        steps.contains("click 12 13\n") && !steps.contains("pointer") && !steps.contains("mouse 9 9"),
        "{steps}"
    );
}

#[test]
#[ignore = "slow"]
fn every_stored_recording_has_a_tidy_form_that_passes_its_checks() {
    let samples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats")).unwrap();
    let (folder, mut count) = (folder_with(&[]), 0);
    for path in samples.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        fs::copy(&path, folder.path().join(name)).unwrap();
        if name.starts_with("recording-1") && name.ends_with(".script") {
            assert_prints(&folder, &format!("tidy {name} -o tidy-{name}"), 0, &["the same result"]);
            count += 1;
        }
    }
    assert_prints(&folder, "test . --filter tidy-recording", 0, &[&format!("{count} passed")]);
    assert_prints(&folder, "tidy recording-1.script -o recording-1.script", 2, &["this run reads that file"]);
}

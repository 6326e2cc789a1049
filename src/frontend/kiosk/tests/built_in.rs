use super::*;

#[test]
fn a_click_ends_the_attract_loop_and_the_next_starts_a_program() {
    let mut kiosk = TestKiosk::built_in("", Vec::new());
    kiosk.run_for(62_000);
    kiosk.expect_not("Programs");
    kiosk.touch((10, 10));
    kiosk.expect("Programs");
    kiosk.touch((10, 10));
    kiosk.run_for(1_000);
    kiosk.expect("Scoreboard");
}

#[test]
fn a_first_tap_shows_the_caption_and_a_mouse_needs_one_click() {
    let mut kiosk = TestKiosk::built_in("", Vec::new());
    kiosk.touch(kiosk.expect("ADDCHAR"));
    kiosk.expect("Throw the dice");
    kiosk.touch(kiosk.expect("Start ►"));
    kiosk.expect_not("Programs");
    kiosk.touch(kiosk.expect("F12: Menu"));
    let slither = kiosk.expect("SLITHER");
    kiosk.point(slither, 0);
    kiosk.run_for(300);
    kiosk.touch(slither);
    kiosk.run_for(1_000);
    kiosk.expect("Scoreboard");
}

#[test]
fn the_next_visitor_inherits_only_the_scores() {
    let mut kiosk = TestKiosk::built_in("idle_seconds = 30\ncountdown_seconds = 5", vec![notepad()]);
    kiosk.keys("Enter w F12 Enter");
    kiosk.run_for(31_000);
    kiosk.expect("Still there?");
    kiosk.expect(r#"found ["x", "x"]"#);
    kiosk.run_for(6_000);
    kiosk.expect(r#"found ["", "x"]"#);
    kiosk.keys("Enter");
    kiosk.expect("Programs");
    assert_eq!(kiosk.dir.path().join("c").read_dir().unwrap().count(), 1);
}

#[test]
fn a_key_during_the_countdown_continues_the_visit() {
    let mut kiosk = TestKiosk::built_in("idle_seconds = 30", vec![notepad()]);
    kiosk.keys("Enter w");
    kiosk.run_for(35_000);
    kiosk.keys("f");
    kiosk.run_for(25_000);
    kiosk.expect(r#"found ["", ""]"#);
    assert!(kiosk.frontend.log.is_empty());
}

#[test]
fn a_program_that_fails_crashes_or_hangs_is_logged_and_the_menu_comes_back() {
    for (keys, logged) in [("Enter f", "notepad: it broke"), ("Enter p", "on purpose"), ("Enter h x", "hung")]
    {
        let mut kiosk = TestKiosk::built_in("", vec![notepad()]);
        kiosk.keys(keys);
        kiosk.run_for(21_000);
        kiosk.expect("Programs");
        assert!(kiosk.frontend.log.concat().contains(logged), "{:?}", kiosk.frontend.log);
    }
}

#[test]
fn the_file_sets_titles_captions_and_keys() {
    let config = "title = 'Hall 3'\nalways_menu = true\n[keys]\nLeftCtrl = 'Enter'\n\
        [[program]]\nname = 'NotePad'\ntitle = 'Scribble'\ncaption = 'Try it'";
    let mut kiosk = TestKiosk::built_in(config, vec![notepad()]);
    kiosk.keys("Esc y");
    for text in ["Hall 3", "1  Scribble", "Try it"] {
        kiosk.expect(text);
    }
    kiosk.expect_not("2  S");
    kiosk.keys("Ctrl");
    kiosk.expect("found");
}

#[test]
fn the_menu_comes_back_as_it_was_left_until_the_visit_ends() {
    let mut kiosk = TestKiosk::built_in("playlist = []", Vec::new());
    kiosk.keys("Down F3 Enter Home");
    kiosk.expect_not("Programs");
    kiosk.keys("F12");
    kiosk.expect("Robots      11");
    kiosk.run_for(71_000);
    kiosk.expect("hungry snake");
    kiosk.keys("Down");
    kiosk.expect("Robots      7");
}

#[test]
fn keys_that_are_typed_ahead_reach_the_program() {
    let mut kiosk = TestKiosk::built_in("", vec![notepad()]);
    for key in ["Down", "Up", "Enter", "f"] {
        kiosk.tap(key_names::parse_chord(key).unwrap()[0]);
    }
    kiosk.run_for(2_000);
    assert_eq!(kiosk.frontend.log, ["failed: notepad: it broke"]);
}

#[test]
fn holding_escape_leaves_decwar_with_the_version_1_settings() {
    let mut kiosk = TestKiosk::built_in(include_str!("../../../../tests/formats/kiosk-1.toml"), Vec::new());
    kiosk.keys("Down LeftCtrl LeftAlt");
    kiosk.run_for(3_000);
    kiosk.expect_not("Programs");
    kiosk.frontend.events.push(Event::Press(key_names::parse_chord("LeftAlt").unwrap()[0]));
    kiosk.run_for(3_000);
    kiosk.expect("1  Snake");
}

#[test]
fn a_home_button_that_sends_a_digit_starts_nothing() {
    let mut kiosk = TestKiosk::built_in("home = '2'", Vec::new());
    kiosk.keys("Down Enter");
    kiosk.expect("2: Menu");
    kiosk.keys("2 2");
    kiosk.expect("Programs");
}

#[test]
fn decwar_runs_locally_if_its_server_does_not_answer() {
    use crate::machine::Input;
    use crate::pc::line::{FIRST_DIALLED, LineEvent};
    let mut kiosk = TestKiosk::built_in("[[program]]\nname = 'decwar'\nconnect = '127.0.0.1:1'", Vec::new());
    assert!(kiosk.frontend.may_call);
    kiosk.session.input(Input::Line(LineEvent::Closed(FIRST_DIALLED, "refused".into()))).unwrap();
    kiosk.run_for(3_000);
    kiosk.expect("DECWAR");
    assert!(!kiosk.frontend.may_call);
    assert_eq!(kiosk.frontend.log, ["decwar runs locally: cannot reach 127.0.0.1:1: refused"]);
}

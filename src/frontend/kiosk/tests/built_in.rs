use super::*;

#[test]
fn a_click_ends_the_attract_loop_and_the_next_starts_a_program() {
    let mut day = Day::built_in("", Vec::new());
    day.pass(62_000);
    day.expect_not("Programs");
    day.touch((10, 10));
    day.expect("Programs");
    day.touch((10, 10));
    day.pass(1_000);
    day.expect("Scoreboard");
}

#[test]
fn a_first_tap_shows_the_placard_and_a_mouse_needs_one_click() {
    let mut day = Day::built_in("", Vec::new());
    day.touch(day.expect("ADDCHAR"));
    day.expect("Throw the dice");
    day.touch(day.expect("Start ►"));
    day.expect_not("Programs");
    day.touch(day.expect("F12: Menu"));
    let slither = day.expect("SLITHER");
    day.point(slither, 0);
    day.pass(300);
    day.touch(slither);
    day.pass(1_000);
    day.expect("Scoreboard");
}

#[test]
fn the_next_visitor_inherits_only_the_scores() {
    let mut day = Day::built_in("idle_seconds = 30\ncountdown_seconds = 5", vec![notepad()]);
    day.keys("Enter w F12 Enter");
    day.pass(31_000);
    day.expect("Still there?");
    day.expect(r#"found ["x", "x"]"#);
    day.pass(6_000);
    day.expect(r#"found ["", "x"]"#);
    day.keys("Enter");
    day.expect("Programs");
    assert_eq!(day.place.path().join("c").read_dir().unwrap().count(), 1);
}

#[test]
fn a_key_during_the_countdown_saves_the_visit() {
    let mut day = Day::built_in("idle_seconds = 30", vec![notepad()]);
    day.keys("Enter w");
    day.pass(35_000);
    day.keys("f");
    day.pass(25_000);
    assert!(day.shows(r#"found ["", ""]"#) && day.hall.log.is_empty());
}

#[test]
fn a_program_that_fails_crashes_or_hangs_is_logged_and_the_menu_comes_back() {
    for (keys, logged) in [("Enter f", "notepad: it broke"), ("Enter p", "on purpose"), ("Enter h x", "hung")]
    {
        let mut day = Day::built_in("", vec![notepad()]);
        day.keys(keys);
        day.pass(21_000);
        assert!(day.shows("Programs") && day.hall.log.concat().contains(logged), "{:?}", day.hall.log);
    }
}

#[test]
fn the_file_sets_titles_captions_and_keys() {
    let config = "title = 'Hall 3'\nalways_menu = true\n[keys]\nLeftCtrl = 'Enter'\n\
        [[program]]\nname = 'NotePad'\ntitle = 'Scribble'\ncaption = 'Try it'";
    let mut day = Day::built_in(config, vec![notepad()]);
    day.keys("Esc y");
    assert!(day.shows("Hall 3") && day.shows("1  Scribble") && day.shows("Try it") && !day.shows("2  S"));
    day.keys("Ctrl");
    day.expect("found");
}

#[test]
fn the_menu_comes_back_as_it_was_left_until_the_visit_ends() {
    let mut day = Day::built_in("playlist = []", Vec::new());
    day.keys("Down F3 Enter Home");
    day.expect_not("Programs");
    day.keys("F12");
    day.expect("Robots      11");
    day.pass(71_000);
    day.expect("hungry snake");
    day.keys("Down");
    day.expect("Robots      7");
}

#[test]
fn keys_that_are_typed_ahead_reach_the_program() {
    let mut day = Day::built_in("", vec![notepad()]);
    for key in ["Down", "Up", "Enter", "f"] {
        day.tap(key_names::parse_chord(key).unwrap()[0]);
    }
    day.pass(2_000);
    assert_eq!(day.hall.log, ["failed: notepad: it broke"]);
}

#[test]
fn the_arcade_panel_of_the_stored_settings_leaves_decwar_by_a_long_escape() {
    let mut day = Day::built_in(include_str!("../../../../tests/formats/kiosk-1.toml"), Vec::new());
    day.keys("Down LeftCtrl LeftAlt");
    day.pass(3_000);
    day.expect_not("Programs");
    day.hall.events.push(Event::Press(key_names::parse_chord("LeftAlt").unwrap()[0]));
    day.pass(3_000);
    day.expect("1  Snake");
}

#[test]
fn a_home_button_that_sends_a_digit_starts_nothing() {
    let mut day = Day::built_in("home = '2'", Vec::new());
    day.keys("Down Enter");
    day.expect("2: Menu");
    day.keys("2 2");
    day.expect("Programs");
}

#[test]
fn a_server_that_does_not_answer_leaves_a_war_of_the_kiosks_own() {
    use crate::machine::Input;
    use crate::pc::line::{FIRST_DIALLED, LineEvent};
    let mut day = Day::built_in("[[program]]\nname = 'decwar'\nconnect = '127.0.0.1:1'", Vec::new());
    assert!(day.hall.may_call);
    day.session.input(Input::Line(LineEvent::Closed(FIRST_DIALLED, "refused".into()))).unwrap();
    day.pass(3_000);
    day.expect("DECWAR");
    assert!(!day.hall.may_call);
    assert_eq!(day.hall.log, ["decwar runs here alone: cannot reach 127.0.0.1:1: refused"]);
}

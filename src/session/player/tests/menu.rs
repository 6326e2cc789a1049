use super::*;

fn typer(home: &Home) -> Play {
    home.zip("typer.zip", &[("TYPER.COM", TYPER)]);
    home.play("typer.zip")
}

#[test]
fn the_menu_pauses_names_its_hotkeys_and_is_not_seen_by_the_program() {
    let home = Home::new();
    let mut play = typer(&home);
    assert!(play.player.banner(&play.session).is_some());
    play.keys("a Ctrl+F12");
    let paused_at = play.session.machine.now();
    for line in ["Save a state      Ctrl+Shift+F12", "Rewind            Ctrl+Shift+F10", "Back to the shelf"]
    {
        play.expect(line);
    }
    assert!(play.session.inset().is_some());
    play.keys("Down x End Home F12");
    play.session.catch_up(Time::NEVER).unwrap();
    let screenshot = Request::Screenshot(crate::render::png::screenshot(&play.session.machine));
    assert!(play.requests.contains(&screenshot) && play.session.machine.now() == paused_at);
    assert!(!play.session.machine.has_key_down());
    play.keys("Enter b");
    play.expect_only("ab");
}

#[test]
fn a_slot_keeps_its_state_and_the_one_that_it_replaced_however_many_quick_ones_follow() {
    let home = Home::new();
    let mut play = typer(&home);
    play.keys("1 Ctrl+F12 Down Enter Enter Ctrl+F12 2 Ctrl+F12 Down Enter Up Enter Ctrl+F12 3");
    for _ in 0..7 {
        play.keys("Ctrl+Shift+F12");
    }
    for (slot, typed) in [("Old slot 1", "1"), ("Slot 1", "12")] {
        play.keys("Ctrl+F12 l Enter");
        assert_eq!(play.text().matches("│ Quick").count(), 5);
        play.click(slot);
        assert!(play.session.is_paused() && play.session.inset().is_some());
        play.click("  Load  ");
        play.expect_only(typed);
    }
}

#[test]
fn a_file_that_a_state_has_replaced_is_put_back_from_the_menu() {
    let home = Home::new();
    home.zip("log.zip", &[("LOG.COM", LOGGER)]);
    let mut play = home.play("log.zip");
    let log = |play: &Play| play.session.machine.drives().read("LOG").unwrap();
    play.keys("a Ctrl+Shift+F12 b Ctrl+Shift+F11");
    assert_eq!(log(&play), b"a");
    play.keys("Ctrl+F12 f Enter");
    play.expect("LOG, 1 byte ");
    play.keys("Enter");
    assert_eq!(log(&play), b"b");
    play.keys("Home Enter");
    assert_eq!(log(&play), b"a");
}

#[test]
fn the_menu_rewinds_to_a_checkpoint() {
    let home = Home::new();
    let mut play = typer(&home);
    play.keys("a");
    play.session.add_checkpoint().unwrap();
    play.session.run_until(play.session.machine.now() + Time::from_secs(4)).unwrap();
    play.session.add_checkpoint().unwrap();
    play.keys("b Ctrl+F12 r Enter");
    play.expect("4 seconds ago");
    play.keys("Enter c");
    play.expect_only("ac");
    play.keys("Ctrl+F12 l Enter Enter");
    play.expect_only("ab");
}

#[test]
fn another_machine_is_used_after_a_restart_and_the_old_place_can_be_continued() {
    let home = Home::new();
    let mut play = typer(&home);
    play.keys("a Ctrl+F12 m Enter Down Right Right");
    play.expect("MDA, green");
    play.keys("End Enter");
    play.expect_only("");
    assert!(play.session.machine.with_video(|video| video.adapter().is_monochrome()));
    play.keys("Ctrl+F12 c Enter");
    play.expect_only("a");
}

#[test]
fn leaving_a_built_in_program_is_confirmed_first() {
    let home = Home::new();
    let (mut play, zip) = (home.play(""), home.zip("typer.zip", &[("TYPER.COM", TYPER)]));
    play.keys("7");
    assert_eq!(play.player.name().unwrap(), "SHELL");
    play.player.open(&mut play.session, vec![zip.clone()]).unwrap();
    play.expect("will be lost");
    play.keys("Enter");
    play.expect("C:\\>");
    play.player.open(&mut play.session, vec![zip.clone()]).unwrap();
    play.keys("y Enter a");
    play.expect_only("a");
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_program_running() {
    let home = Home::new();
    let mut play = typer(&home);
    fs::write(home.path("bad.zip"), "not a zip").unwrap();
    play.keys("a");
    for name in ["bad.zip", "missing.zip", "data"] {
        play.player.open(&mut play.session, vec![home.path(name)]).unwrap();
    }
    play.keys("b");
    play.expect_only("ab");
    assert!(play.has_noticed("bad.zip"));
}

#[test]
fn no_sequence_of_keys_breaks_the_menu() {
    let home = Home::new();
    let keys =
        ["Up", "Down", "Down", "Down", "Left", "Right", "Enter", "Enter", "Esc", "PgDn", "Space", "Del", "s"];
    let (mut play, mut random) = (typer(&home), crate::pc::Random::new(29));
    // Neither recordings in the current folder nor the host's other folders belong in a test.
    play.player.abilities.has_folders = false;
    for _ in 0..crate::mutator::rounds(1_500) {
        let key = if play.player.menu.is_some() { keys[random.below(keys.len())] } else { "Ctrl+F12" };
        play.keys(key);
        assert_eq!(play.player.menu.is_some(), play.session.is_paused());
    }
}

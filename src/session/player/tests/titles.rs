use super::*;
use crate::hardware::cpu::Processor;

fn record_path(home: &Home) -> PathBuf {
    let only_entry = |folder: PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    only_entry(only_entry(home.path("data/.b800-titles"))).join("title.json")
}

#[test]
fn a_closed_game_is_continued_from_the_shelf_by_keys_mouse_and_gamepad() {
    let home = Home::new();
    home.zip("Type It.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("Type It.zip");
    assert_eq!(play.player.name().unwrap(), "Type It (TYPER.COM)");
    play.keys("a");
    play.close();

    let mut play = home.play("");
    play.keys("Enter");
    play.expect("Continue");
    assert!(play.session.inset().is_some());
    play.keys("Enter b");
    play.expect_only("ab");
    play.close();

    let mut play = home.play("");
    play.click("►  Your shelf");
    play.click("Continue");
    play.keys("c");
    play.click_at(MousePosition::default(), Button::Right);
    play.click("Back to the shelf");
    play.tap(&[PadButton::A]);
    play.expect_only("abc");
    play.tap(&[PadButton::Select, PadButton::Up, PadButton::Up, PadButton::A, PadButton::X]);
    play.expect_only("");
}

#[test]
fn an_untouched_start_keeps_the_earlier_place_and_a_finished_game_starts_anew() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("t.zip");
    play.keys("a");
    play.close();
    for _ in 0..6 {
        home.play("t.zip").close();
    }
    let mut play = home.play("");
    play.keys("Enter Enter");
    play.expect_only("a");
    play.keys("q");
    assert!(play.has_noticed("has ended"));
    play.keys("x");
    play.expect("Your shelf");
    assert!(!play.text().contains("Continue") && !play.requests.contains(&Request::Quit));
    play.keys("Enter Ctrl+F12 l Enter Enter");
    play.expect_only("a");
}

#[test]
fn a_title_that_has_moved_says_so_and_keeps_its_place() {
    let home = Home::new();
    let old = home.zip("games/t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("games/t.zip");
    play.keys("a");
    play.close();
    fs::rename(&old, home.path("games/new.zip")).unwrap();
    let mut play = home.play("");
    play.keys("Enter Enter");
    assert!(play.has_noticed("t.zip has gone") && !old.exists());
    play.keys("End Enter");
    play.expect("Its main program is TYPER.COM");
    play.keys("Enter Ctrl+F12 c Enter");
    play.expect_only("a");
}

#[test]
fn continuing_one_title_keeps_what_another_has_saved_since() {
    let home = Home::new();
    home.zip("eps.zip", &[("EP1.COM", LOGGER), ("EP2.COM", LOGGER)]);
    for keys in ["Enter 1", "Down Enter 2"] {
        let mut play = home.play("eps.zip");
        play.keys(keys);
        play.close();
    }
    let mut play = home.play("eps.zip");
    play.keys("Enter Ctrl+F12 c Enter");
    play.expect_only("1");
    assert!(set_aside(&play).is_empty());
    play.keys("3 4");
    assert_eq!(set_aside(&play), [b"2"]);
}

/// The contents of LOG in each set.
fn set_aside(play: &Play) -> Vec<Vec<u8>> {
    let package = play.session.package().unwrap();
    let contents = |set| {
        let mut zip =
            zip::ZipArchive::new(Cursor::new(package.export_set(&set).unwrap().to_zip().unwrap())).unwrap();
        std::io::read_to_string(zip.by_name("LOG").unwrap()).unwrap().into_bytes()
    };
    package.aside_sets().unwrap().into_iter().map(contents).collect()
}

#[test]
fn a_folder_s_file_that_is_newer_than_the_state_is_copied_aside() {
    let home = Home::new();
    crate::os::capture::save(&home.path("log/LOG.COM"), LOGGER).unwrap();
    let mut play = home.play("log");
    play.keys("1");
    play.close();
    let mut killed = home.play("log");
    killed.keys("2");
    drop(killed);
    let mut play = home.play("");
    play.keys("Enter Enter 3");
    play.expect("13");
    assert_eq!(set_aside(&play), [b"2"]);
}

#[test]
fn a_start_by_mistake_leaves_the_place_to_continue_from() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("t.zip");
    play.keys("a");
    play.close();
    let mut play = home.play("t.zip");
    play.keys("q");
    play.close();
    let mut play = home.play("t.zip");
    play.keys("x Ctrl+F12 c Enter");
    play.expect_only("a");
    play.keys("Ctrl+F12 l Enter Enter");
    play.expect_only("x");
}

#[test]
fn a_set_of_diskettes_is_dropped_in_any_order_and_continued_whole() {
    let home = Home::new();
    for (name, file) in [("disk1.img", "TYPER.COM"), ("disk2.img", "MORE.DAT")] {
        fs::write(home.path(name), crate::diskettes::image(360, &[(file, TYPER)])).unwrap();
    }
    let mut play = home.play("");
    play.player.open(&mut play.session, vec![home.path("disk2.img"), home.path("disk1.img")]).unwrap();
    play.keys("a Ctrl+F12 d Enter Down Enter");
    play.close();
    home.play("disk1.img").close();
    let mut play = home.play("");
    play.keys("Enter Enter");
    play.expect_only("a");
    assert_eq!(play.session.machine.drives().diskette_set().map(|(_, set)| set.inserted), Some(2));
}

#[test]
fn closing_asks_if_no_state_can_be_kept() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let mut play = home.play("t.zip");
    fs::remove_dir_all(home.path("data/.b800-states")).ok();
    fs::write(home.path("data/.b800-states"), "in the way").unwrap();
    for quits in [false, true] {
        play.player.ask_to_quit(&mut play.session).unwrap();
        play.expect("will be lost");
        assert_eq!(play.player.take_requests().contains(&Request::Quit), quits);
    }
}

#[test]
fn a_folder_of_zips_is_a_shelf() {
    let home = Home::new();
    home.zip("games/one.zip", &[("ONE.COM", TYPER), ("FILE_ID.DIZ", b"The  first\r\n\x1Ajunk")]);
    home.zip("games/two.zip", &[("TWO.COM", TYPER)]);
    let for_windows = [&b"MZ"[..], &[0; 0x3A], &[0x40, 0, 0, 0], b"PE\0\0"].concat();
    fs::write(home.path("games/web.exe"), for_windows).unwrap();
    let mut play = home.play("");
    play.player.open(&mut play.session, vec![home.path("games")]).unwrap();
    play.keys("w Enter o");
    assert!(play.has_noticed("a program for Windows"));
    play.expect("The  first");
    play.keys("t Enter a");
    play.player.open(&mut play.session, vec![home.path("games")]).unwrap();
    play.keys("t");
    play.expect("Continue");
    play.keys("Backspace");
    play.expect("┌─ games ─");
}

#[test]
fn settings_belong_to_the_title_and_yield_to_the_command_line() {
    let home = Home::new();
    home.zip("eps.zip", &[("EP1.COM", TYPER), ("EP2.COM", TYPER)]);
    let mut play = home.play("eps.zip");
    play.keys("Enter Shift+F12 Ctrl+F11");
    assert_eq!(play.player.name().unwrap(), "eps (EP1.COM)");
    play.close();
    let speed_and_volume = |keys, options| {
        let mut play = home.play_with("eps.zip", options);
        play.keys(keys);
        (play.session.machine.x86_khz(), play.player.volume())
    };
    assert_eq!(speed_and_volume("Enter", Options::default()), (33_000, 0.0));
    assert_eq!(speed_and_volume("Down Enter", Options::default()), (25_000, 1.0));
    assert_eq!(speed_and_volume("Enter q x Down Enter", Options::default()), (25_000, 1.0));
    assert_eq!(speed_and_volume("Enter", Options { cpu_mhz: Some(8.0), ..Options::default() }), (8_000, 0.0));
}

#[test]
fn a_recording_names_the_settings_in_force() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    home.play("t.zip").keys("Shift+F11");
    home.play_with("t.zip", Options { record: Some(home.path("r.script")), ..Options::default() }).close();
    assert!(fs::read_to_string(home.path("r.script")).unwrap().contains("--cpu-mhz 16"));
}

#[test]
fn only_a_package_from_before_1986_gets_the_first_pc() {
    let home = Home::new();
    for (year, is_early) in [(1980, false), (1981, true), (1985, true), (1986, false)] {
        let name = format!("{year}.zip");
        home.zip_of_year(&name, year, &[("TYPER.COM", TYPER), ("YEAR.DAT", name.as_bytes())]);
        for _ in 0..2 {
            let play = home.play(&name);
            let config = play.player.powered_with.config();
            let expected = if is_early { (4_770, Processor::I8086) } else { (25_000, Processor::I486) };
            assert_eq!((play.session.machine.x86_khz(), config.processor), expected);
            assert_eq!(play.has_noticed("older than 1986"), is_early);
            play.session.machine.drives().write("SAVED.DAT", b"new").unwrap();
        }
    }
}

#[test]
fn two_processes_keep_each_other_s_settings() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    let (mut one, mut other) = (home.play("t.zip"), home.play("t.zip"));
    one.keys("Shift+F12");
    other.keys("Ctrl+F11");
    one.close();
    other.close();
    let play = home.play("t.zip");
    assert_eq!((play.session.machine.x86_khz(), play.player.volume()), (33_000, 0.0));
}

#[test]
fn a_record_that_cannot_be_read_is_reported_and_left_alone() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    home.play("t.zip").close();
    for text in
        ["{\"version\": 2}", "{\"version\": 1,\n oops", "{\"version\": 1, \"settings\": {\"cpu_mhz\": 1e30}}"]
    {
        fs::write(record_path(&home), text).unwrap();
        let mut play = home.play("t.zip");
        play.keys("a Shift+F12");
        assert!(play.has_noticed("title.json"));
        play.close();
        assert_eq!(fs::read_to_string(record_path(&home)).unwrap(), text);
    }
}

#[test]
fn a_record_of_version_1_opens() {
    let home = Home::new();
    home.zip("t.zip", &[("TYPER.COM", TYPER)]);
    home.play("t.zip").close();
    let sample = include_str!("../../../../tests/formats/title-1.json");
    fs::write(record_path(&home), format!("\u{FEFF}{}", sample.replace('\n', "\r\n"))).unwrap();
    let mut play = home.play("t.zip");
    let config = play.player.powered_with.config();
    assert_eq!((config.x86_khz, config.processor, play.player.volume()), (8_000, Processor::I286, 0.5));
    assert!(play.player.crt && play.requests.contains(&Request::ToggleFullscreen));
    play.tap(&[PadButton::Y]);
    play.expect_only("y");
}

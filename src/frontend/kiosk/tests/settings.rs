use super::*;

#[test]
fn a_mistake_in_the_file_is_reported_with_its_line() {
    let cases = [
        ("volume = 101", "from 0 to 100"),
        ("idle_seconds = 0", "from 1 to"),
        ("idel = 3", "unknown field"),
        ("adapter = 'ega'", "unknown variant"),
        ("chord = 'Ctrl+F13'", "no key called"),
        ("chord = 'F12'", "two keys"),
        ("version = 2", "reads version 1"),
        ("program = [{ name = 'notpad' }]", "did you mean notepad?"),
        ("playlist = [{ name = 'shell' }]", "cannot run in a kiosk"),
        ("keys = { a = 'Entr' }", "did you mean Enter?"),
        ("title = 'open", "string"),
        ("home = 'Hoem'", "did you mean Home?"),
        ("words = { anykey = '' }", "did you mean any_key?"),
        ("scores = { refused_file = 'none.txt' }", "no file called none.txt"),
        ("program = [{ name = 'slither', state = 'kiosk.toml' }]", "only a DOS program"),
        ("program = [{ name = 'slither', keep = ['../X'] }]", "in or below the program's folder"),
        ("program = [{ name = 'slither', cpu = 386 }]", "8086, 286 or 486"),
        ("program = [{ name = 'slither', sound_card = 'sb16' }]", "sb2"),
        ("program = [{ name = 'slither', cpu_mhz = 0 }]", "from 0.1"),
        ("program = [{ name = 'slither', terminal = 'vt10' }]", "did you mean vt100?"),
        ("program = [{ name = 'decwar', connect = 'hall' }]", "HOST:PORT"),
        ("program = [{ name = 'kiosk.toml' }]", "not a .COM"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (line, cause) in cases {
        let config = format!("\u{feff}# settings\r\n\r\n{line}\r\n");
        let error = load(folder.path(), &config, &[], vec![notepad()]).err().unwrap().to_string();
        assert!(error.contains("kiosk.toml:3: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn every_word_of_the_kiosk_can_be_replaced() {
    let config = "logo = 'Halle'\ntitle = 'Rechner – damals'\nsubtitle = 'Saal 3'\nidle_seconds = 20\n\
        [words]\nprograms = 'Spiele'\nchoose = '↑↓ Wählen'\nstart = 'Enter Los'\nstart_button = 'Spielen'\n\
        clock = '{day}.{month}.{year}'\nfooter = '{key} führt zurück'\nhome = '{key} Menü'\nany_key = 'Taste!'\n\
        still_there = 'Noch da?'\ncountdown = 'Noch {seconds} s'\n[switch_words]\nRobots = 'Roboter'\nyes = 'ja'";
    let mut kiosk = TestKiosk::built_in(config, Vec::new());
    kiosk.keys("Down");
    for text in [
        "Rechner - damals",
        "Saal 3",
        "Spiele",
        "↑↓ Wählen   Enter Los",
        "Spielen ►",
        "30.03.1987",
        "F12 führt zurück",
        "Roboter",
        "ja",
    ] {
        kiosk.expect(text);
    }
    for text in ["Programs", "VGA", "Start", "Choose", "▄█▀▀▀█▄"] {
        kiosk.expect_not(text);
    }
    kiosk.keys("Enter");
    kiosk.expect("F12 Menü");
    kiosk.run_for(22_000);
    kiosk.expect("Noch da?");
    kiosk.expect("Noch 8 s");
    kiosk.run_for(9_000);
    kiosk.expect("Taste!");
}

#[test]
fn a_list_of_refused_words_is_read_as_people_save_it() {
    let dir = TempDir::new().unwrap();
    write_files(dir.path(), &[("Words.TXT", b"\xEF\xBB\xBF# snake\r\n toad \r\n\r\nnewt, slug;\r\n\x1A")]);
    let rules = load(dir.path(), "scores.refused_file = 'words.txt'", &[], Vec::new()).unwrap().name_rules;
    assert_eq!(["Toad", "Newt", "Slug", "Snake"].map(|name| rules.refuses(name)), [true, true, true, false]);
}

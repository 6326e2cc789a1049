//! HOF as a sysop calls it, on real folders.

use crate::common::{b800, headless, run};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// Each winner's name and day, and the row that the bulletin must then have.
const WINNERS: [(&str, &str, &str, &str); 7] = [
    ("Pawn", "1991-01-01", "Pawn", "January 1, 1991"),
    ("Rook", "1991-09-09", "Rook", "September 9, 1991"),
    ("Knight of the Long Name", "1991-09-24", "Knight of the Lon", "Sept. 24, 1991"),
    ("Bishop\x1b[2J", "1991-11-30", "Bishop?[2J", "November 30, 1991"),
    ("AAAAAAAAAAAAAAAAA", "1991-12-31", "AAAAAAAAAAAAAAAAA", "December 31, 1991"),
    ("Reine Zoë", "1992-01-05", "Reine Zoë", "January 5, 1992"),
    ("King", "1992-02-24", "King", "February 24, 1992"),
];
const SHOW_BULLETIN: &str = "machine --drive .\nrun type bulletin.ans\nwait-exit\ntext -\ndump screen.bin";

fn after_seven_winners() -> TempDir {
    let board = tempfile::tempdir().unwrap();
    for (round, (name, date, ..)) in WINNERS.into_iter().enumerate() {
        let home = if round % 2 == 0 { "" } else { "Some BBS\r\n" };
        let rankings = format!("12\r\nAlso Ran\r\n{home}81\r\n{name}\r\n{home}81\r\nToo Late\r\n{home}");
        fs::write(board.path().join("WINNERS.TOP"), &rankings).unwrap();
        let ended = run(board.path(), &["exec", "--date", date, "hof"], "");
        assert_eq!((ended.status, ended.stderr.as_str()), (0, ""));
        assert_eq!(fs::read_to_string(board.path().join("WINNERS.TOP")).unwrap(), rankings);
    }
    board
}

#[test]
fn seven_winners_leave_the_last_six_in_order() {
    let board = after_seven_winners();
    let screen = headless(board.path(), SHOW_BULLETIN);
    let rows: Vec<&str> = screen.lines().filter(|row| row.contains(", 199")).collect();
    assert_eq!(rows.len(), 6, "{screen}");
    for (row, (_, _, name, date)) in rows.iter().zip(WINNERS.iter().rev()) {
        assert!(row.contains(&format!("{name:17} . . . . {date:17} ")), "{screen}");
    }
    let (template, bulletin) =
        (include_bytes!("../roms/hof/HOF.ANS"), fs::read(board.path().join("BULLETIN.ANS")).unwrap());
    let sauce = template.len() - 128;
    assert!(template[sauce..].starts_with(b"SAUCE") && bulletin[sauce..] == template[sauce..]);
    let preview = headless(board.path(), "machine --drive .\nrun hof --preview --rebuild\nwait-exit\ntext -");
    assert_eq!(preview, screen);
}

/// Red, green and blue for each dot of a picture that is 720 wide.
fn dots(path: &Path) -> Vec<Vec<u8>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!(frame.width, 720);
    bytes.chunks(frame.color_type.samples()).map(|dot| dot[..3].to_vec()).collect()
}

/// A few of ansilove's glyphs differ from ours, so it draws our screen's characters and colours too.
#[test]
#[ignore = "needs ansilove"]
fn ansilove_renders_the_bulletin_as_our_screen_shows_it() {
    let board = after_seven_winners();
    headless(board.path(), SHOW_BULLETIN);
    let [ours, theirs] = ["screen.bin", "BULLETIN.ANS"].map(|file| {
        let arguments = ["-q", "-b", "9", "-c", "80", "-o", "out.png", file];
        assert!(Command::new("ansilove").args(arguments).current_dir(&board).status().unwrap().success());
        dots(&board.path().join("out.png"))
    });
    assert_eq!(theirs.len(), 720 * 16 * 21);
    assert!(ours.starts_with(&theirs) && ours[theirs.len()..].iter().all(|dot| *dot == [0, 0, 0]));
}

#[test]
fn the_manuals_lines_in_war_bat_run_as_written() {
    let board = tempfile::tempdir().unwrap();
    let game = board.path().join("BBS/GLOBLWAR");
    fs::create_dir_all(&game).unwrap();
    let lines = "cd \\bbs\\globlwar\r\nwar /r \\bbs\\dorinfo1.def\r\n\
        if exist winners.top hof\r\nif exist winners.top del winners.top\r\ncd \\bbs\r\n";
    fs::write(game.join("WAR.BAT"), lines).unwrap();
    fs::write(game.join("WINNERS.TOP"), "80\r\nRook\r\n").unwrap();
    for status in [0, 1] {
        let ended = run(board.path(), &["exec", "--date", "1992-02-24", "shell", "bbs/globlwar/war"], "");
        // When HOF has nothing to do, the last output is the error about the missing game.
        assert!(ended.status == status && ended.stderr.contains(":2: Bad command or file name - war"));
        assert_eq!(fs::read_to_string(game.join("HOF.DAT")).unwrap(), "HOF 1\r\n1992-02-24 Rook\r\n");
        assert!(game.join("BULLETIN.ANS").exists() && !game.join("WINNERS.TOP").exists());
    }
}

#[test]
fn runs_at_once_lose_no_winner() {
    let board = tempfile::tempdir().unwrap();
    let names = ["One", "Two", "Three", "Four", "Five", "Six"];
    let start = |name| {
        b800(board.path()).args(["exec", "hof", "--winner", name]).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut child in names.map(start) {
        assert!(child.wait().unwrap().success());
    }
    let hall = fs::read_to_string(board.path().join("HOF.DAT")).unwrap();
    assert!(names.iter().all(|name| hall.contains(name)), "{hall}");
}

#[cfg(unix)]
#[test]
fn a_link_named_hof_is_the_batch_job() {
    let board = tempfile::tempdir().unwrap();
    let link = board.path().join("hof");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_b800"), &link).unwrap();
    let status = |arguments: &[&str]| {
        Command::new(&link).args(arguments).current_dir(&board).output().unwrap().status.code()
    };
    assert_eq!([status(&[]), status(&["--wrong"]), status(&["--help"])], [1, 2, 0].map(Some));
    fs::write(board.path().join("winners.top"), "80\nRook\n").unwrap();
    assert_eq!((status(&["--dry-run"]), fs::read_dir(&board).unwrap().count()), (Some(0), 2));
    assert_eq!((status(&[]), fs::read_dir(&board).unwrap().count()), (Some(0), 4));
}

#[test]
fn the_tour_needs_no_key_and_neither_reads_nor_writes_the_drive() {
    let board = tempfile::tempdir().unwrap();
    fs::write(board.path().join("HOF.ANS"), "broken").unwrap();
    headless(
        board.path(),
        "machine --drive .\nrun hof --demo\nwait \"5 of 5\"\nwait \"Queen of Peru     . \"",
    );
    assert_eq!(fs::read_dir(&board).unwrap().count(), 1);
}

#[test]
fn the_menu_starts_both_tours_and_gets_the_screen_back() {
    let scratch = tempfile::tempdir().unwrap();
    for (letter, title) in [("h", "HOF"), ("g", "GivePlan")] {
        let there =
            format!("run menu\nwait \"Programs\"\ntype \"{letter}\\r\"\nwait \"{title}, on sample data\"");
        headless(scratch.path(), &format!("{there}\nkey Esc\nwait \"Programs\""));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_fails_only_a_run_that_has_done_nothing_else() {
    let board = tempfile::tempdir().unwrap();
    for (arguments, status) in [(&["--winner", "Owl", "--dry-run"][..], 1), (&["--winner", "Owl"], 0)] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let ended = b800(board.path()).args(["exec", "hof"]).args(arguments).stdout(full).output().unwrap();
        assert_eq!(ended.status.code(), Some(status));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("standard output"));
    }
    assert_eq!(fs::read_to_string(board.path().join("HOF.DAT")).unwrap().matches("Owl").count(), 1);
}

#[test]
fn the_manuals_two_batch_lines_lose_no_winner() {
    let board = tempfile::tempdir().unwrap();
    let rankings = "10\r\nFirst\r\n99\r\n20\r\n30\r\nBoard\r\n";
    fs::write(board.path().join("WINNERS.TOP"), rankings).unwrap();
    fs::write(
        board.path().join("WAR.BAT"),
        "if exist winners.top hof\r\nif exist winners.top del winners.top\r\n",
    )
    .unwrap();
    let ended = run(board.path(), &["exec", "shell", "/C", "war"], "");
    assert!(ended.stderr.contains("kept as WINNERS.001") && !board.path().join("WINNERS.TOP").exists());
    assert_eq!(fs::read_to_string(board.path().join("WINNERS.001")).unwrap(), rankings);
    assert_eq!(
        run(board.path(), &["exec", "hof", "--rankings", "WINNERS.001", "--layout", "3"], "").status,
        0
    );
    assert!(fs::read_to_string(board.path().join("HOF.DAT")).unwrap().ends_with(" 30\r\n"));
}

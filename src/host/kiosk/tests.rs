use super::*;
use crate::hardware::mouse::{Place, Report};
use crate::machine::{Stroke, key_names};
use crate::pc::{Key, Program, Random};
use crate::programs;
use std::path::Path;

/// Reports what it finds on the drive, then writes scores and a note; or fails, panics or hangs if told to.
fn notepad() -> Program {
    let main = async |pc: crate::Pc, _| {
        let found =
            ["NOTE.TXT", "SCORES.DAT"].map(|name| pc.read_text(name).ok().flatten().unwrap_or_default());
        pc.print(&format!("found {found:?}")).await;
        loop {
            match pc.key().await {
                Key::Char('f') => return Err(Error::new("it broke")),
                Key::Char('p') => panic!("on purpose"),
                Key::Char('h') => pc.sleep(Time::NEVER).await,
                _ => ["note.txt", "scores.dat"].iter().try_for_each(|name| pc.write_file(name, b"x"))?,
            }
        }
    };
    Program::new("notepad", "", main)
        .in_menu("Notepad", "", &[])
        .attracts_with(&[])
        .keeps_scores_in("SCORES.DAT")
}

struct Day {
    attendant: Attendant,
    session: Session,
}

impl Day {
    fn new(config: &str, extra: Vec<Program>, drive: &Path) -> Self {
        let mut settings = Settings::parse(config, &programs::catalog(extra)).unwrap();
        let fixed = Options {
            drive: Some(drive.into()),
            seed: Some(1),
            date: Some(Default::default()),
            ..Options::default()
        };
        settings.options = fixed.or(settings.options);
        let (attendant, session) = Attendant::open(settings).unwrap();
        Self { attendant, session }
    }

    fn pass(&mut self, millis: u64) {
        for slice in (0..millis).step_by(1_000) {
            self.session
                .run_until(self.session.machine.now() + Time::from_millis((millis - slice).min(1_000)))
                .unwrap();
            self.attendant.supervise(&mut self.session).unwrap();
        }
    }

    fn tap(&mut self, stroke: Stroke) {
        self.attendant.press(&mut self.session, stroke).unwrap();
        self.attendant.release(&mut self.session, stroke).unwrap();
    }

    fn keys(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.tap(key_names::parse_chord(key).unwrap()[0]);
            self.pass(100);
        }
    }

    fn shows(&self, text: &str) -> bool {
        self.session.machine.text().contains(text)
    }
}

#[test]
fn a_click_ends_the_attract_loop_and_the_next_starts_a_program() {
    let drive = tempfile::tempdir().unwrap();
    let mut day = Day::new("", Vec::new(), drive.path());
    let click_first_program = |day: &mut Day| {
        for buttons in [0, 1, 0] {
            let report = Report { place: Place::of_cell(10, 10, (80, 25)), buttons };
            day.attendant.point(&mut day.session, report).unwrap();
            day.pass(100);
        }
    };
    day.pass(day.attendant.settings.idle_limit.as_millis() + 2_000);
    assert!(!day.shows("Programs"));
    click_first_program(&mut day);
    assert!(day.shows("Programs"));
    click_first_program(&mut day);
    day.pass(1_000);
    assert!(day.shows("Scoreboard"));
}

#[test]
fn the_next_visitor_inherits_only_the_scores() {
    let drive = tempfile::tempdir().unwrap();
    let mut day = Day::new("idle_seconds = 30\ncountdown_seconds = 5", vec![notepad()], drive.path());
    day.keys("Enter w");
    day.pass(31_000);
    assert!(day.attendant.banner(day.session.machine.now()).is_some() && day.shows(r#"found ["", ""]"#));
    day.pass(6_000);
    assert!(day.shows(r#"found ["", "x"]"#), "the attract loop has a new machine");
    day.keys("Enter");
    assert!(day.shows("Programs"), "any key brings the menu, and does no more");
    assert_eq!(drive.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_key_during_the_countdown_saves_the_visit() {
    let drive = tempfile::tempdir().unwrap();
    let mut day = Day::new("idle_seconds = 30", vec![notepad()], drive.path());
    day.keys("Enter w");
    day.pass(35_000);
    day.keys("f");
    day.pass(25_000);
    assert!(day.shows(r#"found ["", ""]"#) && day.attendant.log.is_empty());
}

#[test]
fn a_program_that_fails_crashes_or_hangs_is_logged_and_the_menu_comes_back() {
    for (keys, logged) in [("Enter f", "notepad: it broke"), ("Enter p", "on purpose"), ("Enter h x", "hung")]
    {
        let drive = tempfile::tempdir().unwrap();
        let mut day = Day::new("", vec![notepad()], drive.path());
        day.keys(keys);
        day.pass(21_000);
        assert!(
            day.shows("Programs") && day.attendant.log.concat().contains(logged),
            "{:?}",
            day.attendant.log
        );
    }
}

#[test]
fn the_file_sets_titles_captions_and_keys() {
    let drive = tempfile::tempdir().unwrap();
    let config = "title = 'Hall 3'\n[keys]\nLeftCtrl = 'Enter'\n[[program]]\nname = 'NotePad'\ntitle = 'Scribble'\ncaption = 'Try it'";
    let mut day = Day::new(config, vec![notepad()], drive.path());
    day.keys("Esc y");
    assert!(day.shows("Hall 3") && day.shows("1  Scribble") && day.shows("Try it") && !day.shows("2  "));
    day.keys("Ctrl");
    assert!(day.shows("found"));
}

#[test]
fn a_mistake_in_the_file_is_reported_with_its_line() {
    let mistakes = [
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
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kiosk.toml");
    for (line, cause) in mistakes {
        std::fs::write(&path, format!("\u{feff}# settings\r\n\r\n{line}\r\n")).unwrap();
        let error =
            Settings::load(Some(&path), &programs::catalog(vec![notepad()])).err().unwrap().to_string();
        assert!(error.contains("kiosk.toml:3: ") && error.contains(cause), "{error}");
    }
}

/// Heap in use. Resident memory would also count what the allocator keeps from the largest visit so far.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "only the allocator knows")]
fn heap_kilobytes() -> usize {
    // SAFETY: it takes no arguments and returns plain numbers.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) >> 10
}

/// Memory is a figure of the whole process, so the soak starts a copy of this test binary for itself.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
#[ignore = "slow"]
fn seven_days_of_attract_loop_and_visitors_end_with_no_failure_and_flat_memory() {
    const ALONE: &str = "B800_SOAK_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone
            .args(["seven_days_of_attract_loop", "--ignored", "--nocapture"])
            .env(ALONE, "1")
            .output()
            .unwrap();
        let report = [output.stdout, output.stderr].concat();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&report));
    }
    let drive = tempfile::tempdir().unwrap();
    let (mut day, mut random) = (Day::new("", Vec::new(), drive.path()), Random::new(7));
    let names = "Enter Enter Enter Enter Up Down Down Left Right Esc Space F1 PgDn Backspace Tab".split(' ');
    let named: Vec<Stroke> = names.map(|name| key_names::parse_chord(name).unwrap()[0]).collect();
    let (mut millis, mut heap) = (0, Vec::new());
    while heap.len() < 7 {
        let keys = random.below(300);
        for key in 0..=keys {
            let pause = if key == keys { random.below(1_200_000) } else { random.below(1_500) } as u64;
            let character = Stroke::Character(random.between(0x20, 0x7E) as u8);
            day.tap(if random.below(2) == 0 { *random.pick(&named).unwrap() } else { character });
            day.pass(pause);
            millis += pause;
        }
        assert_eq!(day.attendant.log, [""; 0]);
        if millis / 86_400_000 > heap.len() as u64 {
            // Each day is measured in the same state: at the menu that ends the attract loop.
            day.pass(100_000);
            day.keys("Space");
            heap.push(heap_kilobytes());
        }
    }
    println!("KB of heap after each day: {heap:?}");
    assert!(heap[6] <= heap[0] + 256, "{heap:?}");
}

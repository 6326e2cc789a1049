//! One suite for both stores: a host folder, and mirrors of a database such as a browser's.

mod diskettes;
mod faults;
mod property;
mod stores;

use super::aside::{MAX_BYTES, MAX_SETS};
use super::layer::{REMOVED, parse_removals};
use super::states::STATES_PER_TITLE;
use super::*;
use crate::frontend::tests::zipped;
use crate::vfs::testing::*;
use crate::vfs::{Archive, Drives, Memory, RestoreScope};
use std::io::Cursor;
use stores::{Client, with_each_store};

type Files<'a> = &'a [(&'a str, &'a [u8])];

const GAME: Files = &[("GAME.EXE", b"code"), ("LEVELS/ONE.DAT", b"one"), ("SCORES", b"none")];

/// A process or tab with a package open.
struct Run {
    client: Client,
    package: Package,
    drives: Drives,
}

fn open_in(library: &Library, location: &str, files: Files) -> io::Result<(Package, Drives)> {
    let name = location.rsplit('/').next().unwrap().into();
    let mut zip = Archive::open(Cursor::new(zipped(files)))?;
    let package =
        library.identify_zip(&mut zip, &Origin { name, location: location.into(), ..Origin::default() })?;
    let drives = Drives::new(Box::new(package.drive(Box::new(zip))?));
    Ok((package, drives))
}

impl Run {
    fn start(client: Client, location: &str, files: Files) -> Self {
        let (package, drives) = client.retrying(|| open_in(&client.library, location, files));
        client.sync();
        Self { client, package, drives }
    }

    fn save(&mut self, name: &str, text: &str) {
        create(&mut self.drives, name, text.as_bytes());
        self.client.sync();
    }

    fn read(&mut self, name: &str) -> String {
        self.client.sync();
        contents(&mut self.drives, name).map_or("-".into(), |bytes| String::from_utf8(bytes).unwrap())
    }

    /// The contents of the files that are set aside, the oldest first.
    fn aside(&self) -> Vec<String> {
        self.client.sync();
        texts_under(&self.package, aside::ASIDE)
    }
}

fn texts_under(package: &Package, folder: &str) -> Vec<String> {
    let mut home = package.open().unwrap();
    let files =
        home.walk(&Location::of(folder)).unwrap().into_iter().filter(|(_, kind)| *kind != Kind::Folder);
    files.map(|(parts, _)| String::from_utf8(home.read(&Location::at(&parts)).unwrap()).unwrap()).collect()
}

fn with<'a>(files: &[(&'a str, &'a [u8])], more: &[(&'a str, &'a [u8])]) -> Vec<(&'a str, &'a [u8])> {
    let stays = |(name, _): &&(&str, &[u8])| more.iter().all(|(other, _)| other != name);
    files.iter().filter(stays).chain(more).copied().collect()
}

#[test]
fn loading_a_state_removes_nothing_and_sets_aside_what_it_replaces() {
    with_each_store(|store| {
        let run = &mut Run::start(store.client(), "/game.zip", GAME);
        run.save("SAVE1", "early");
        let state = run.drives.save(u64::MAX).unwrap();
        run.save("SAVE1", "late");
        run.save("SAVE2", "new");
        run.drives.remove("LEVELS\\ONE.DAT").unwrap();
        let notices = run.drives.restore(&state, RestoreScope::All).unwrap();
        assert!(notices[0].starts_with("Set aside: SAVE1. See "), "{notices:?}");
        assert_eq!(["SAVE1", "SAVE2", "LEVELS\\ONE.DAT"].map(|name| run.read(name)), ["early", "new", "one"]);
        assert_eq!(run.aside(), ["late"]);

        let set = run.package.aside_sets().unwrap().remove(0);
        let bundle = run.package.export_set(&set).unwrap();
        run.package.import(&bundle, None).unwrap();
        assert_eq!((run.read("SAVE1"), run.aside()), ("late".into(), vec!["late".into(), "early".into()]));
        // A door's state replaces nothing.
        run.drives.restore(&state, RestoreScope::Missing).unwrap();
        assert_eq!(run.read("SAVE1"), "late");
    });
}

#[test]
fn rewinding_undoes_only_what_this_run_has_changed() {
    with_each_store(|store| {
        let [one, two] = &mut [(); 2].map(|()| Run::start(store.client(), "/game.zip", GAME));
        one.save("SHARED", "one's");
        one.save("OWN", "before");
        let (state, checkpoint) = (one.drives.save(u64::MAX).unwrap(), one.drives.mark_checkpoint());
        assert_eq!(two.read("SHARED"), "one's");
        two.save("SHARED", "two's");
        two.save("NEW", "new");
        one.save("OWN", "after");
        one.drives.restore(&state, RestoreScope::ChangedSince(checkpoint)).unwrap();
        assert_eq!(["SHARED", "NEW", "OWN"].map(|name| one.read(name)), ["two's", "new", "before"]);
        assert_eq!(one.aside(), ["after"]);
    });
}

#[test]
fn each_run_sees_what_another_has_deleted_or_replaced() {
    with_each_store(|store| {
        let [one, two] = &mut [(); 2].map(|()| Run::start(store.client(), "/game.zip", GAME));
        let reader = open(&mut one.drives, "SCORES", READING).unwrap();
        assert_eq!(listing(&mut one.drives, "LEVELS"), "ONE.DAT:3");
        two.drives.remove("LEVELS\\ONE.DAT").unwrap();
        two.save("SCORES", "high");
        one.drives.remove("GAME.EXE").unwrap();
        assert_eq!((one.read("LEVELS\\ONE.DAT"), two.read("GAME.EXE")), ("-".into(), "-".into()));
        assert_eq!(
            (listing(&mut one.drives, "LEVELS"), two.read("LEVELS\\ONE.DAT")),
            ("".into(), "-".into())
        );
        let mut read = [0; 4];
        one.drives.dos().read_at(reader, 0, &mut read).unwrap();
        assert_eq!(&read, b"high");
    });
}

#[test]
fn where_two_runs_save_under_one_name_neither_version_is_lost() {
    with_each_store(|store| {
        for has_merged in [false, true] {
            let location = format!("/{has_merged}.zip");
            let files = with(GAME, &[("ID.DAT", location.as_bytes())]);
            let [one, two] = &mut [(); 2].map(|()| Run::start(store.client(), &location, &files));
            store.let_time_pass();
            one.save("SAVE", "one's");
            if has_merged {
                two.client.sync();
            }
            two.save("SAVE", "two's");
            two.save("SAVE", "two's second");
            assert_eq!((one.read("SAVE"), one.aside()), ("two's second".into(), vec!["one's".into()]));
        }
    });
}

#[test]
fn a_package_is_known_after_a_rename_or_with_other_notes_and_no_other_is_taken_for_it() {
    let inside: Files =
        &[("MAZE/GAME.EXE", b"code"), ("MAZE/LEVELS/ONE.DAT", b"one"), ("MAZE/SCORES", b"none")];
    let story = with(GAME, &[("STORY.TXT", b"first")]);
    let cases: [(Files, &str, Vec<_>, bool); 11] = [
        (GAME, "/b/renamed.zip", with(GAME, &[]), true),
        (GAME, "/b/renamed.zip", with(GAME, &[("NOTES.TXT", b"x"), ("map.png", b"x")]), true),
        (GAME, "/b/game.zip", with(GAME, &[("HINTS.TXT", b"x")]), true),
        (GAME, "/a/game.zip", with(GAME, &[("MINE.XYZ", b"x")]), true),
        (GAME, "/b/folder.zip", with(inside, &[]), true),
        (inside, "/a/game.zip", with(inside, &[("NOTES.TXT", b"x")]), true),
        (&with(inside, &[("README", b"x")]), "/a/game.zip", with(inside, &[]), true),
        (GAME, "/a/game.zip", with(GAME, &[("GAME.EXE", b"newer")]), false),
        (GAME, "/b/game.zip", with(GAME, &[("LEVELS/ONE.DAT", b"other")]), false),
        (GAME, "/b/game.zip", with(GAME, &[("LEVELS/TWO.DAT", b"two")]), false),
        (&story, "/b/game.zip", with(GAME, &[("STORY.TXT", b"second")]), false),
    ];
    for (number, (first, location, second, is_same)) in cases.iter().enumerate() {
        with_each_store(|store| {
            let run = &mut Run::start(store.client(), "/a/game.zip", first);
            let save = if run.read("SCORES") == "none" { "SAVE" } else { "MAZE\\SAVE" };
            run.save(save, "mine");
            let state = run.drives.save(u64::MAX).unwrap();
            let next = &mut Run::start(store.client(), location, second);
            assert_eq!(next.read(save) == "mine", *is_same, "case {number}");
            assert_eq!(next.drives.restore(&state, RestoreScope::All).is_ok(), *is_same, "case {number}");
        });
    }
}

#[test]
fn a_new_edition_is_offered_the_files_of_the_old_one_which_keeps_them() {
    with_each_store(|store| {
        let old = &mut Run::start(store.client(), "/kroz11.zip", GAME);
        old.save("SAVE", "mine");
        old.save("GAME.EXE", "patched");
        assert!(
            Run::start(store.client(), "/chess.zip", &[("CHESS.EXE", b"")]).package.take_offer().is_none()
        );
        let new = &mut Run::start(store.client(), "/kroz12.zip", &[("GAME.EXE", b"newer")]);
        let offers = Vec::from_iter(std::iter::from_fn(|| new.package.take_offer()));
        assert_eq!((offers.len(), new.read("SAVE")), (3, "-".into()));
        new.client.retrying(|| new.package.clone().carry_over(&offers[0]));
        assert_eq!([new.read("SAVE"), new.read("GAME.EXE"), old.read("SAVE")], ["mine", "newer", "mine"]);
    });
}

#[test]
fn an_export_comes_back_in_the_other_store() {
    let exported = std::cell::RefCell::new(Vec::new());
    with_each_store(|store| {
        let run = &mut Run::start(store.client(), "/secret/game.zip", GAME);
        run.drives.make_folder("SAVES").unwrap();
        run.drives.make_folder("SPARE").unwrap();
        run.save("SAVES\\A", "mine");
        run.drives.remove("SCORES").unwrap();
        let zip = run.package.export(None).unwrap().to_zip().unwrap();
        assert!(Bundle::is_export(&zip) && !Bundle::is_export(&zipped(GAME)));
        exported.borrow_mut().push(zip);
    });
    with_each_store(|store| {
        let bundle = Bundle::from_zip(&exported.borrow_mut().pop().unwrap()).unwrap();
        let other = Run::start(store.client(), "/chess.zip", &[("CHESS.EXE", b"")]);
        assert!(other.package.check_fits(&bundle).is_err());
        // The files may come before the zip does.
        let mut package = other.client.library.adopt(bundle.manifest.as_ref().unwrap()).unwrap();
        assert!(package.manifest.locations.is_empty() && package.import(&bundle, None).unwrap().is_none());
        other.client.sync();
        let run = &mut Run::start(store.client(), "/elsewhere.zip", GAME);
        assert_eq!([run.read("SAVES\\A"), run.read("SCORES")], ["mine", "-"]);
        assert_eq!(run.drives.kind("SPARE").unwrap(), Some(Kind::Folder));
    });
}

#[test]
fn each_title_has_its_last_few_states_even_from_two_runs() {
    with_each_store(|store| {
        let runs = [(); 2].map(|()| Run::start(store.client(), "/game.zip", GAME));
        let state = |number: usize| crate::machine::state::STATE.encode(&number);
        for (number, run) in runs.iter().enumerate() {
            run.package.save_state("C:\\EP2\\GAME.COM", super::Slot::Quick, &state(100 + number)).unwrap();
        }
        for number in 0..8 {
            runs[0].package.save_state("C:\\EP1\\GAME.COM", super::Slot::Quick, &state(number)).unwrap();
        }
        for run in runs.iter().chain(&runs) {
            run.client.sync();
        }
        let Run { client, package, .. } = &runs[1];
        let states_of = |program: &str| {
            let states = package.states().unwrap().into_iter().filter(|state| state.is_of(program));
            Vec::from_iter(states.map(|state| client.retrying(|| package.read_state(&state))))
        };
        assert_eq!(states_of("D:\\ep1\\game.com"), Vec::from_iter((8 - STATES_PER_TITLE..8).map(state)));
        assert_eq!((states_of("C:\\EP2\\GAME.COM").len(), states_of("C:\\GAME.COM").len()), (2, 0));
    });
}

#[test]
fn what_is_set_aside_is_bounded_and_the_oldest_goes_first() {
    with_each_store(|store| {
        let run = Run::start(store.client(), "/game.zip", GAME);
        let set_aside = |bytes: &[u8]| {
            let (mut source, file) = (Memory::default(), Location::of("A"));
            source.insert(&file.parts, Some(bytes.into()));
            run.package.set_aside(&[file], AsideMode::CopyFrom(&mut source)).unwrap();
        };
        let mut home = run.package.open().unwrap();
        let old_file = |number: usize| Location::of(&format!("aside/{number:06}_1991-06-15_12.00.00_0/A"));
        let make = |home: &mut dyn Storage, number: usize, size: u64| {
            home.make_folders(&old_file(number).parent()).unwrap();
            home.open(&old_file(number), PLAIN, crate::vfs::Disposition::New)
                .unwrap()
                .set_size(size)
                .unwrap();
        };
        let numbers =
            || Vec::from_iter(run.package.aside_sets().unwrap().iter().map(|set| set.number as usize));
        for number in 1..=MAX_SETS {
            make(&mut *home, number, 1);
        }
        set_aside(b"new");
        assert_eq!(numbers(), Vec::from_iter(2..=MAX_SETS + 1));
        make(&mut *home, 600, MAX_BYTES / 2);
        make(&mut *home, 601, MAX_BYTES / 2);
        set_aside(b"newer");
        assert_eq!(numbers(), [601, 602]);
        // One version is kept once.
        set_aside(b"newer");
        assert_eq!(numbers(), [601, 603]);
    });
}

#[test]
fn files_that_cannot_be_parsed_are_left_alone() {
    let edited = "\u{FEFF}b800 zip layer 1 \r\n\r\n /A/B/";
    assert_eq!(Vec::from_iter(parse_removals("", edited.as_bytes()).unwrap()), [["A", "B"]]);
    with_each_store(|store| {
        let run = &mut Run::start(store.client(), "/game.zip", GAME);
        let (mut home, manifest) = (run.package.open().unwrap(), Location::of(manifest::FILE));
        home.write(&Location::of(REMOVED), edited.as_bytes()).unwrap();
        home.write(&manifest, br#"{"version": 2}"#).unwrap();
        run.drives.remove("SCORES").unwrap();
        run.save("SAVE", "mine");
        let next = &mut Run::start(store.client(), "/renamed.zip", GAME);
        assert_eq!([next.read("SAVE"), next.read("SCORES")], ["mine", "-"]);
        assert_eq!(next.package.open().unwrap().read(&manifest).unwrap(), br#"{"version": 2}"#);
        home.write(&Location::of(REMOVED), b"b800 zip layer 2\n").unwrap();
        let error = open_in(&run.client.library, "/game.zip", GAME).err().unwrap().to_string();
        assert!(error.ends_with(":1: expected \"b800 zip layer 1\""), "{error}");
    });
}

#[test]
fn a_set_stays_whole_when_a_later_one_repeats_part_of_it() {
    with_each_store(|store| {
        let run = &mut Run::start(store.client(), "/game.zip", GAME);
        run.save("DATA", "early");
        run.save("INDEX", "early");
        let state = run.drives.save(u64::MAX).unwrap();
        for names in [&["DATA", "INDEX"][..], &["DATA"]] {
            for name in names {
                run.save(name, name);
            }
            run.drives.restore(&state, RestoreScope::All).unwrap();
        }
        assert_eq!(run.aside(), ["DATA", "INDEX", "DATA"]);
    });
}

#[test]
fn writing_in_place_over_a_save_that_another_run_has_made_sets_it_aside() {
    with_each_store(|store| {
        let [one, two] = &mut [(); 2].map(|()| Run::start(store.client(), "/game.zip", GAME));
        store.let_time_pass();
        two.save("SCORES", "two");
        one.client.sync();
        let file = open(&mut one.drives, "SCORES", PLAIN).unwrap();
        one.drives.dos().write_at(file, 0, b"one", NOW).unwrap();
        assert_eq!(one.aside(), ["two"]);
    });
}

#[test]
fn a_state_leaves_in_place_a_file_that_another_process_has_open() {
    let store = stores::TestStore::Folder(tempfile::tempdir().unwrap());
    let [one, two] = &mut [(); 2].map(|()| Run::start(store.client(), "/game.zip", GAME));
    one.save("DB", "a");
    let state = one.drives.save(u64::MAX).unwrap();
    let file = open(&mut two.drives, "DB", PLAIN).unwrap();
    two.drives.dos().write_at(file, 1, b"b", NOW).unwrap();
    one.drives.restore(&state, RestoreScope::All).unwrap();
    two.drives.dos().write_at(file, 2, b"c", NOW).unwrap();
    assert_eq!(one.read("DB"), "abc");
}

#[test]
fn two_games_that_grew_from_one_engine_share_nothing() {
    with_each_store(|store| {
        Run::start(store.client(), "/game.zip", GAME);
        Run::start(store.client(), "/game.zip", &with(GAME, &[("WORLD.DAT", b"castle")]))
            .save("SAVE", "mine");
        assert_eq!(
            Run::start(store.client(), "/game.zip", &with(GAME, &[("WORLD.DAT", b"space")])).read("SAVE"),
            "-"
        );
    });
}

#[test]
fn carried_files_land_where_the_new_edition_reads_them() {
    with_each_store(|store| {
        let old = &mut Run::start(
            store.client(),
            "/maze1.zip",
            &[("M/M.EXE", b"1"), ("M/MAP", b"1"), ("M/top", b"")],
        );
        old.save("TOP", "mine");
        open(&mut old.drives, "MAP", PLAIN).and_then(|file| old.drives.dos().close(file)).unwrap();
        old.client.sync();
        let files: Files = &[("INSTALL.TXT", b""), ("M/M.EXE", b"2"), ("M/MAP", b"2"), ("M/TOP", b"")];
        let new = &mut Run::start(store.client(), "/maze2.zip", files);
        let earlier = new.package.take_offer().unwrap();
        new.client.retrying(|| new.package.clone().carry_over(&earlier));
        assert_eq!([new.read("M\\TOP"), new.read("M\\MAP")], ["mine", "2"]);
    });
}

#[test]
fn a_users_own_copy_of_a_state_is_not_pruned() {
    let name = "000001_1991-06-15_12.00.00_1a2b";
    assert!(Numbered::parse(format!("{name}.state")).is_some());
    assert!(
        [" - Copy.state", ".state.bak"].iter().all(|end| Numbered::parse(format!("{name}{end}")).is_none())
    );
}

#[test]
fn the_stored_printouts_are_added_to() {
    let folder = tempfile::tempdir().unwrap();
    let library = Library::new(Rc::new(crate::os::library::FolderStore(folder.path().into())));
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/diskettes-1/b800/.b800-printouts");
    let mut storage = library.store.open(&Location::of(".b800-printouts")).unwrap();
    for file in std::fs::read_dir(sample).unwrap().map(Result::unwrap) {
        let name = Location::of(file.file_name().to_str().unwrap());
        storage.write(&name, &std::fs::read(file.path()).unwrap()).unwrap();
    }
    let printouts = library.printouts();
    assert_eq!(printouts.finish_abandoned_jobs().unwrap().len(), 1);
    assert!(String::from_utf8(printouts.read("0002.html").unwrap()).unwrap().contains("late"));
    assert!(printouts.begin_job().unwrap().finish().unwrap().ends_with("0003.prn"));
    assert_eq!(printouts.read("0001.prn").unwrap(), b"\x1BEScores\x1BF\r\n");
}

//! The drive over a real folder: links, permissions, whole writes and locks.

use super::*;
use crate::vfs::Drives;
use std::os::unix::fs::{PermissionsExt, symlink};
use tempfile::TempDir;

/// A drive in `drive`, beside a file `outside`.
fn scratch() -> (TempDir, PathBuf, Drives) {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("drive");
    fs::create_dir(&root).unwrap();
    fs::write(scratch.path().join("outside"), "outside").unwrap();
    let drive = Drives::new(Box::new(Folder::open(&root).unwrap()));
    (scratch, root, drive)
}

#[test]
fn links_and_absolute_paths_do_not_lead_off_the_drive() {
    let (scratch, root, mut drive) = scratch();
    let outside = scratch.path().join("outside");
    for (target, link) in [("../outside", "file"), ("..", "up"), ("../new", "dangling")] {
        symlink(target, root.join(link)).unwrap();
    }
    drive.write("mine", b"mine").unwrap();
    for path in ["file", "FILE", "up/outside", "up/new", "dangling", "../outside", outside.to_str().unwrap()]
    {
        assert!(
            drive.read(path).is_err() && drive.remove(path).is_err() && drive.change_folder(path).is_err()
        );
        // A link that leads outside is not listed, so its name is free in another letter case.
        if path != "FILE" {
            assert!(
                drive.write(path, b"x").is_err()
                    && drive.rename("mine", path).is_err()
                    && drive.make_folder(path).is_err()
            );
        }
    }
    assert!(drive.list("up").is_err() && drive.list("").unwrap().iter().all(|entry| entry.name != "file"));
    assert_eq!(
        (fs::read(&outside).unwrap(), fs::read_dir(scratch.path()).unwrap().count()),
        (b"outside".into(), 2)
    );
    drive.host_paths = true;
    for path in ["file", "../OUTSIDE", outside.to_str().unwrap()] {
        assert_eq!(drive.read(path).unwrap(), b"outside");
    }
}

#[test]
fn a_write_or_a_rename_keeps_the_link_the_spelling_and_the_permissions() {
    let (_scratch, root, mut drive) = scratch();
    fs::write(root.join("Real"), "old").unwrap();
    fs::set_permissions(root.join("Real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("Real", root.join("link")).unwrap();
    let real = root.join("Real");
    let state =
        || (fs::read_to_string(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777);
    drive.write("LINK", b"written").unwrap();
    assert_eq!(state(), ("written".into(), 0o640));
    drive.write("new", b"renamed").unwrap();
    drive.rename("new", "LINK").unwrap();
    assert_eq!(state(), ("renamed".into(), 0o640));
    assert!(root.join("link").is_symlink() && fs::read_dir(&root).unwrap().count() == 2);
}

#[test]
fn a_reader_keeps_the_old_file_whole_while_it_is_replaced() {
    let (_scratch, root, mut drive) = scratch();
    drive.write("file", b"old and long").unwrap();
    let reader = File::open(root.join("file")).unwrap();
    drive.write("file", b"new").unwrap();
    assert_eq!(
        (read_limited(reader).unwrap(), drive.read("file").unwrap()),
        (b"old and long".into(), b"new".into())
    );
}

#[test]
fn temporary_files_are_removed_with_their_folder() {
    let (_scratch, root, mut drive) = scratch();
    drive.make_folder("work").unwrap();
    fs::write(root.join("work").join(".b800-abc123"), "half").unwrap();
    drive.remove("work").unwrap();
    assert!(!root.join("work").exists());
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let (_scratch, root, mut drive) = scratch();
    File::create(root.join("huge")).unwrap().set_len(LARGEST_FILE + 1).unwrap();
    assert_eq!(drive.read("huge").unwrap_err().to_string(), "huge: larger than the limit of 64 MB");
}

#[test]
fn a_lock_keeps_others_out_but_not_its_own_drive() {
    let (_scratch, root, mut drive) = scratch();
    let (first, second) = (drive.lock("").unwrap(), drive.lock("\\.").unwrap());
    drop(first);
    assert!(File::open(&root).unwrap().try_lock().is_err());
    drop(second);
    assert!(Locks::default().take(&root).is_ok());
}

#[test]
fn the_file_of_a_killed_write_is_removed_but_not_that_of_one_under_way() {
    let (_scratch, root, mut drive) = scratch();
    let names = [".b800-killed", ".b800-active", ".b800-lock", "mine"];
    let files = names.map(|name| File::create(root.join(name)).unwrap());
    files[1].lock().unwrap();
    assert!(drive.list("").unwrap().iter().all(|entry| !entry.name.starts_with('.')));
    assert_eq!(names.map(|name| root.join(name).exists()), [false, true, true, true]);
}

#[test]
fn the_librarys_files_cannot_be_reached() {
    let (_scratch, root, mut drive) = scratch();
    fs::create_dir(root.join(".b800-zips")).unwrap();
    fs::write(root.join(".b800-zips/save"), "private").unwrap();
    std::os::unix::fs::symlink(".b800-zips", root.join("link")).unwrap();
    for path in [".b800-zips\\save", ".B800-ZIPS/save", "link/save"] {
        assert!(drive.read(path).is_err() && drive.write(path, b"").is_err(), "{path}");
    }
    assert!(drive.change_folder(".b800-zips").is_err() && drive.make_folder(".b800-new").is_err());
}

#[test]
fn a_name_never_comes_to_mean_its_twin_in_another_letter_case() {
    for [upper, lower] in [["FOO.C", "foo.c"], ["LONG NAME.C", "long name.c"]] {
        for renames in [false, true] {
            let (_scratch, root, mut drive) = scratch();
            fs::write(root.join(upper), "upper").unwrap();
            fs::write(root.join(lower), "lower").unwrap();
            if renames { drive.rename(upper, "OLD") } else { drive.remove(upper) }.unwrap();
            drive.write(upper, b"edited").unwrap();
            assert_eq!(
                [upper, lower].map(|name| fs::read_to_string(root.join(name)).unwrap()),
                ["edited", "lower"]
            );
        }
    }
}

#[test]
fn in_real_time_every_program_waits_for_a_lock_on_the_machines_clock() {
    use crate::{Config, Machine, Time, programs};
    never_wait_for_locks();
    let cases: [(&[&str], &str); 6] = [
        (&["shell"], "LOG.TXT"),
        (&["slither"], "SLITHER.DAT"),
        (&["termset", "vt52"], ".PSF"),
        (&["hof", "--winner", "Rook"], "HOF.DAT"),
        (&["addchar", "--npc", "1", "--save"], ".CHR"),
        (&["giveplan"], ""),
    ];
    for (command, written) in cases {
        let scratch = tempfile::tempdir().unwrap();
        let names = || {
            let entries = fs::read_dir(scratch.path()).unwrap().flatten();
            String::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().to_uppercase()))
        };
        let other_copy = File::open(scratch.path()).unwrap();
        other_copy.lock().unwrap();
        let folder = Box::new(Folder::open(scratch.path()).unwrap());
        let mut machine = Machine::with(&Config::default(), folder, programs::catalog(Vec::new()));
        machine.start_named(command[0], &command[1..]).unwrap();
        machine.type_text("echo a >> log.txt\r").unwrap();
        machine.run_for(Time::from_secs(2));
        assert!(machine.outcome().is_none() && names().is_empty(), "{command:?}: {}", machine.text());
        drop(other_copy);
        machine.run_for(Time::from_secs(2));
        let has_gone_on =
            if written.is_empty() { machine.outcome().is_some() } else { names().contains(written) };
        assert!(has_gone_on, "{command:?}: {} {}", names(), machine.text());
    }
}

//! A real folder as binaries see it. Two drives on one folder stand for two processes.

use super::*;
use crate::vfs::error::DosError::*;
use crate::vfs::testing::*;
use crate::vfs::{Access, Drives, Sharing, Stamp, attribute};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

fn two_drives() -> (TempDir, Drives, Drives) {
    let folder = tempfile::tempdir().unwrap();
    let [one, other] = [(); 2].map(|()| Drives::new(Box::new(Folder::open(folder.path()).unwrap())));
    (folder, one, other)
}

#[test]
fn sharing_modes_apply_between_processes_as_in_share_exe() {
    let (_folder, mut one, mut other) = two_drives();
    create(&mut one, "F", b"kept");
    for (first, second, expected) in sharing_cases() {
        let held = open(&mut one, "F", first).unwrap();
        let tried = open(&mut other, "F", second).and_then(|file| other.dos().close(file));
        assert_eq!(tried, expected, "{first:?} then {second:?}");
        one.dos().close(held).unwrap();
    }
    open(&mut one, "F", SHARED).unwrap();
    assert_eq!(other.dos().create(&path("F"), PLAIN, 0, false, NOW), Err(SharingViolation));
    assert_eq!(other.dos().remove_file(&path("F")), Err(SharingViolation));
    assert_eq!(other.read("F").unwrap(), b"kept");
}

#[test]
fn record_locks_hold_between_processes_even_for_a_reader() {
    for access in [Access::ReadWrite, Access::Read] {
        let (_folder, mut one, mut other) = two_drives();
        create(&mut one, "F", &[7; 200]);
        let first = open(&mut one, "F", mode(access, Sharing::DenyNone)).unwrap();
        let second = open(&mut other, "F", SHARED).unwrap();
        let reader = open(&mut other, "F", mode(Access::Read, Sharing::DenyNone)).unwrap();
        one.dos().lock(first, 0, 100).unwrap();
        let mut other = other.dos();
        assert_eq!(
            (other.lock(second, 99, 2), other.lock(reader, 99, 2)),
            (Err(LockViolation), Err(LockViolation))
        );
        assert_eq!(other.read_at(second, 99, &mut [0]), Err(LockViolation));
        assert_eq!(other.write_at(second, 99, b"x", NOW), Err(LockViolation));
        assert_eq!(other.write_at(second, 100, b"x", NOW), Ok(1));
        one.dos().unlock(first, 0, 100).unwrap();
        assert_eq!(other.lock(second, 0, u32::MAX), Ok(()));
    }
}

#[test]
fn the_host_gets_its_own_time_unless_the_program_sets_one() {
    let (folder, mut drive, mut next_run) = two_drives();
    let age =
        || folder.path().join("F").metadata().unwrap().modified().unwrap().elapsed().unwrap_or_default();
    let hour = Duration::from_secs(3_600);
    create(&mut drive, "F", b"x");
    assert!(age() < hour && drive.dos().entry(&path("F")).unwrap().stamp == NOW);
    let (file, given) = (open(&mut drive, "F", PLAIN).unwrap(), Stamp { date: 0x0A21, time: 0x6000 });
    drive.dos().set_stamp(file, given).unwrap();
    assert_eq!(
        (drive.dos().stamp(file), next_run.dos().entry(&path("F")).unwrap().stamp),
        (Ok(given), given)
    );
    drive.dos().write_at(file, 0, b"y", NOW).unwrap();
    assert!(age() < hour && drive.dos().stamp(file) == Ok(NOW));
    assert_eq!(local_time(SystemTime::UNIX_EPOCH).to_string(), "1980-01-01T00:00:00");
}

#[test]
fn read_only_is_the_permission_and_a_write_sets_the_archive_bit() {
    let (folder, mut drive, _) = two_drives();
    create(&mut drive, "F", b"x");
    let stored = attribute::READ_ONLY | attribute::HIDDEN;
    drive.dos().set_attributes(&path("F"), stored).unwrap();
    drive.dos().rename(&path("F"), &path("G")).unwrap();
    assert!(folder.path().join("G").metadata().unwrap().permissions().readonly());
    assert_eq!(drive.dos().entry(&path("G")).unwrap().attributes, stored);
    drive.dos().set_attributes(&path("G"), attribute::SYSTEM).unwrap();
    let file = open(&mut drive, "G", PLAIN).unwrap();
    drive.dos().write_at(file, 0, b"y", NOW).unwrap();
    assert_eq!(drive.dos().entry(&path("G")).unwrap().attributes, attribute::SYSTEM | attribute::ARCHIVE);
}

#[test]
fn what_another_process_makes_or_removes_is_seen() {
    let (folder, mut drive, _) = two_drives();
    create(&mut drive, "MINE", b"");
    assert_eq!(listing(&mut drive, ""), "MINE:0");
    fs::write(folder.path().join("Theirs.txt"), "abc").unwrap();
    assert_eq!(drive.read("THEIRS.TXT").unwrap(), b"abc");
    fs::remove_file(folder.path().join("MINE")).unwrap();
    assert_eq!(listing(&mut drive, ""), "THEIRS.TXT:3");
}

#[test]
fn making_many_files_takes_few_listings() {
    let (folder, ..) = two_drives();
    let (mut storage, root) = (Folder::open(folder.path()).unwrap(), Location::default());
    let (mut listed, mut generation) = (0, 0);
    for number in 0..1_000 {
        let latest = storage.generation(&root).unwrap();
        if std::mem::replace(&mut generation, latest) != latest {
            listed += storage.names(&root).unwrap().len();
        }
        storage.open(&root.child(&number.to_string()), PLAIN, Disposition::New).unwrap();
    }
    // A listing for each file would come to half a million names.
    assert!(listed < 50_000, "{listed}");
}

#[test]
fn no_handle_reaches_past_a_link_or_into_a_pipe() {
    let (folder, mut drive, _) = two_drives();
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("SECRET"), "kept").unwrap();
    for (target, link) in [("SECRET", "FILE"), ("", "OUT"), ("NEW", "DANGLING")] {
        std::os::unix::fs::symlink(outside.path().join(target), folder.path().join(link)).unwrap();
    }
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path().join("PIPE"), rustix::fs::Mode::RWXU).unwrap();
    for name in ["FILE", "OUT\\SECRET", "OUT\\NEW", "DANGLING", "PIPE"] {
        assert!(open(&mut drive, name, READING).is_err(), "{name}");
        assert!(drive.dos().create(&path(name), PLAIN, 0, false, NOW).is_err(), "{name}");
    }
    assert_eq!(fs::read(outside.path().join("SECRET")).unwrap(), b"kept");
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
}

#[test]
fn an_editors_save_leaves_a_twin_in_another_letter_case_alone() {
    let (folder, mut drive, _) = two_drives();
    fs::write(folder.path().join("FOO.C"), "upper").unwrap();
    fs::write(folder.path().join("foo.c"), "lower").unwrap();
    drive.dos().rename(&path("FOO.C"), &path("FOO.BAK")).unwrap();
    create(&mut drive, "FOO.C", b"edited");
    assert_eq!(listing(&mut drive, ""), "FOO.BAK:5 FOO.C:6 FOO~1.C:5");
}

#[test]
fn a_file_that_is_deleted_while_open_gives_back_its_room_with_its_last_handle() {
    let (_folder, mut drive, _) = two_drives();
    let free = |drive: &mut Drives| drive.dos().space(2).unwrap().0;
    let all = free(&mut drive);
    create(&mut drive, "T", &[0; 100]);
    let handles = [(); 2].map(|()| open(&mut drive, "T", PLAIN).unwrap());
    drive.dos().remove_file(&path("T")).unwrap();
    drive.dos().write_at(handles[0], 100, &[0; 50], NOW).unwrap();
    drive.dos().close(handles[0]).unwrap();
    assert_eq!(free(&mut drive), all - 150);
    drive.dos().close(handles[1]).unwrap();
    assert_eq!(free(&mut drive), all);
}

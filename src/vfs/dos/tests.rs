//! The drives as a binary sees them, over memory.

use super::open_files::{MAX_LOCKS, MAX_OPEN_FILES};
use crate::bios::DateTime;
use crate::vfs::error::DosError::*;
use crate::vfs::quota::{MAX_ADDED_BYTES, MAX_ADDED_NAMES};
use crate::vfs::testing::*;
use crate::vfs::*;

/// Each file's size is its index in `names`.
fn drive_with(names: &[&str]) -> Drives {
    let mut memory = Memory::default();
    for (size, name) in names.iter().enumerate() {
        memory.insert(&name.split('/').map(String::from).collect::<Vec<_>>(), Some(vec![0; size]));
    }
    Drives::new(Box::new(memory))
}

#[test]
fn a_date_is_packed_as_dos_does() {
    let moment = DateTime::new(1991, 6, 15, 12, 34, 56).unwrap();
    assert_eq!((Stamp::from(moment), NOW.moment()), (NOW, Some(moment)));
    assert_eq!(Stamp { date: 0, time: 0 }.moment(), None);
}

#[test]
fn long_and_odd_names_get_short_ones_by_the_vfat_rule() {
    for (long, short) in [
        ("readme.txt", "README.TXT"),
        ("Two  Words here.zzt", "TWOWOR~1.ZZT"),
        ("a.b.c.html", "ABC~1.HTM"),
        (".profile", "PROFIL~1"),
        ("a+b.c", "A_B~1.C"),
        ("été.txt", "ÉTÉ.TXT"),
        ("日本.txt", "__~1.TXT"),
        ("aux.c", "AUX~1.C"),
        ("end.", "END~1"),
        ("...", "~1"),
    ] {
        assert_eq!(drive_with(&[long]).dos().short_path(long).unwrap().to_string(), format!("C:\\{short}"));
    }
}

#[test]
fn short_names_are_unique_and_real_names_come_first() {
    let mut drive = drive_with(&["foo.c", "FOO.C", "Foo.c", "verylongname.c", "verylo~1.c"]);
    assert_eq!(listing(&mut drive, ""), "FOO.C:1 FOO~1.C:2 FOO~2.C:0 VERYLO~1.C:4 VERYLO~2.C:3");
    assert_eq!(drive.read("verylo~2.c").unwrap().len(), 3);
    let names: Vec<_> = (1..=120).map(|number| format!("long name {number:03}")).collect();
    let mut drive = drive_with(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for (short, size) in [("LONGNA~9", 8), ("LONGN~10", 9), ("LONG~120", 119)] {
        assert_eq!(drive.dos().entry(&path(short)).unwrap().size, size);
    }
}

#[test]
fn short_names_are_stable_and_a_replaced_file_keeps_its_long_name() {
    let mut drive = drive_with(&["long name b", "long name c"]);
    drive.dos().remove_file(&path("LONGNA~1")).unwrap();
    drive.write("long name a", b"abc").unwrap();
    assert_eq!(listing(&mut drive, ""), "LONGNA~2:1 LONGNA~3:3");
    create(&mut drive, "TEMP", b"saved");
    drive.dos().rename(&path("TEMP"), &path("LONGNA~1")).unwrap();
    assert_eq!(drive.read("long name b").unwrap(), b"saved");
    assert_eq!(listing(&mut drive, ""), "LONGNA~1:5 LONGNA~2:1 LONGNA~3:3");
}

#[test]
fn no_short_name_becomes_a_path() {
    for name in
        [b"..         ", b"A/B        ", b"A\\B        ", b"           ", b"A\0         ", b"???????????"]
    {
        let path = DosPath { drive: DRIVE_C, names: vec![ShortName(*name)] };
        let mut drive = drive_with(&["A/B"]);
        assert_eq!(drive.dos().create(&path, PLAIN, 0, false, NOW), Err(PathNotFound));
        assert_eq!(drive.dos().open(&path, PLAIN), Err(FileNotFound));
    }
}

#[test]
fn each_drive_has_its_own_current_folder_for_both_kinds_of_path() {
    let mut drive = drive_with(&["My Games/x"]);
    drive.mount(3, Box::new(Memory::default()));
    drive.make_folder("d:\\work").unwrap();
    drive.change_folder("D:work").unwrap();
    drive.dos().change_folder(&path("MYGAME~1")).unwrap();
    assert_eq!(drive.current_folder(), "C:\\My Games");
    assert_eq!(drive.dos().current_folder(3), Ok(path("WORK").names));
    drive.dos().select_drive(3).unwrap();
    drive.write("new", b"d").unwrap();
    assert_eq!(contents(&mut drive, "D:\\WORK\\NEW").unwrap(), b"d");
    assert_eq!(drive.full_path("c:X").unwrap(), "C:\\My Games\\x");
    assert_eq!(drive.kind("\\HOF.ANS"), Ok(None));
    assert_eq!(drive.dos().rename(&path("D:\\WORK\\NEW"), &path("NEW")), Err(NotSameDevice));
    assert_eq!(drive.dos().select_drive(4), Err(InvalidDrive));
    assert_eq!(open(&mut drive, "E:\\X", PLAIN), Err(PathNotFound));
}

#[test]
fn errors_have_the_codes_of_dos() {
    let mut drive = drive_with(&["A", "B", "SUB/C", "HERE/D"]);
    let mut dos = drive.dos();
    dos.change_folder(&path("HERE")).unwrap();
    dos.set_attributes(&path("B"), attribute::READ_ONLY).unwrap();
    for (result, error) in [
        (dos.make_folder(&path("SUB"), NOW), AccessDenied),
        (dos.make_folder(&path("NONE\\X"), NOW), PathNotFound),
        (dos.remove_folder(&path("SUB")), AccessDenied),
        (dos.remove_folder(&path("HERE")), CurrentDirectory),
        (dos.remove_folder(&path("NONE")), PathNotFound),
        (dos.change_folder(&path("A")), PathNotFound),
        (dos.remove_file(&path("NONE")), FileNotFound),
        (dos.remove_file(&path("B")), AccessDenied),
        (dos.remove_file(&path("SUB")), AccessDenied),
        (dos.rename(&path("A"), &path("B")), AccessDenied),
        (dos.rename(&path("SUB"), &path("HERE\\SUB")), AccessDenied),
        (dos.set_attributes(&path("A"), attribute::DIRECTORY), AccessDenied),
        (dos.open(&path("A\\X"), PLAIN).map(drop), PathNotFound),
        (dos.open(&path("SUB"), READING).map(drop), AccessDenied),
        (dos.open(&path("B"), PLAIN).map(drop), AccessDenied),
        (dos.create(&path("B"), PLAIN, 0, false, NOW).map(drop), AccessDenied),
        (dos.create(&path("A"), PLAIN, 0, true, NOW).map(drop), FileExists),
    ] {
        assert_eq!(result, Err(error));
    }
}

#[test]
fn an_open_file_follows_its_folder_and_listings_follow_its_writes() {
    let mut drive = drive_with(&["OLD/F"]);
    let file = open(&mut drive, "OLD\\F", PLAIN).unwrap();
    assert_eq!(listing(&mut drive, "OLD"), "F:0");
    drive.dos().rename(&path("OLD"), &path("NEW")).unwrap();
    drive.dos().write_at(file, 2, b"x", NOW).unwrap();
    assert_eq!((listing(&mut drive, ""), listing(&mut drive, "NEW")), ("NEW:0".into(), "F:3".into()));
    assert_eq!(contents(&mut drive, "NEW\\F").unwrap(), b"\0\0x");
    assert_eq!(drive.dos().entry(&path("NEW\\F")).unwrap().stamp, NOW);
}

#[test]
fn built_in_files_open_by_name_but_no_search_finds_them() {
    let mut drive = drive_with(&[]);
    assert_eq!(contents(&mut drive, "HOF.ANS").unwrap(), drive.read("hof.ans").unwrap());
    assert_eq!(listing(&mut drive, ""), "");
    let file = open(&mut drive, "HOF.ANS", PLAIN).unwrap();
    drive.dos().set_size(file, 2, NOW).unwrap();
    assert_eq!(listing(&mut drive, ""), "HOF.ANS:2");
}

#[test]
fn sharing_modes_follow_the_table_of_share() {
    for (first, second, expected) in sharing_cases() {
        let mut drive = drive_with(&["F"]);
        open(&mut drive, "F", first).unwrap();
        assert_eq!(open(&mut drive, "F", second).map(drop), expected, "{first:?} then {second:?}");
    }
    let mut drive = drive_with(&["F"]);
    drive.dos().set_attributes(&path("F"), attribute::READ_ONLY).unwrap();
    open(&mut drive, "F", READING).unwrap();
    open(&mut drive, "F", mode(Access::Read, Sharing::DenyNone)).unwrap();
}

#[test]
fn a_locked_range_blocks_other_handles() {
    let mut drive = drive_with(&["F"]);
    let [one, other] = [(); 2].map(|()| open(&mut drive, "F", SHARED).unwrap());
    let mut dos = drive.dos();
    dos.lock(one, 0, 100).unwrap();
    assert_eq!(dos.write_at(one, 0, &[1; 200], NOW), Ok(200));
    assert_eq!((dos.lock(other, 99, 100), dos.lock(one, 99, 1)), (Err(LockViolation), Err(LockViolation)));
    assert_eq!(dos.read_at(other, 99, &mut [0]), Err(LockViolation));
    assert_eq!(dos.set_size(other, 0, NOW), Err(LockViolation));
    assert_eq!(dos.read_at(other, 100, &mut [0]), Ok(1));
    assert_eq!(dos.unlock(one, 0, 50), Err(LockViolation));
    assert_eq!(dos.remove_file(&path("F")), Err(SharingViolation));
    dos.close(one).unwrap();
    assert_eq!((dos.lock(other, 0, u32::MAX), dos.close(one)), (Ok(()), Err(InvalidHandle)));
}

#[test]
fn a_run_has_limits() {
    let mut drive = drive_with(&["F"]);
    let files: Vec<_> = (0..MAX_OPEN_FILES).map(|_| open(&mut drive, "F", PLAIN).unwrap()).collect();
    assert_eq!(open(&mut drive, "F", PLAIN), Err(TooManyOpenFiles));
    let (mut dos, file, most) = (drive.dos(), files[0], MAX_ADDED_BYTES as u32);
    assert_eq!((0..).map(|start| dos.lock(file, start, 1)).position(|lock| lock.is_err()), Some(MAX_LOCKS));
    assert_eq!(dos.write_at(file, u32::MAX, b"far", NOW), Ok(0));
    assert_eq!(dos.write_at(file, most - 2, b"abc", NOW), Ok(2));
    assert_eq!((dos.space(DRIVE_C).unwrap().0, dos.set_size(file, most + 1, NOW)), (0, Err(DiskFull)));
    assert!(drive.write("by the shell", b"x").is_err());
    drive.dos().set_size(file, 10, NOW).unwrap();
    assert_eq!(drive.dos().space(DRIVE_C).unwrap().0, MAX_ADDED_BYTES - 10);
    drive.dos().close(file).unwrap();
    for _ in 1..MAX_ADDED_NAMES {
        drive.volumes.get_mut(&DRIVE_C).unwrap().quota.note_new_name();
    }
    create(&mut drive, "LAST", b"");
    assert_eq!(drive.dos().create(&path("MORE"), PLAIN, 0, false, NOW), Err(CannotMake));
}

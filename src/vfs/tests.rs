//! The drive's paths and its built-in files, over memory.

use super::*;

fn drive() -> Drives {
    let mut drive = Drives::default();
    drive.make_folder("Games").unwrap();
    drive.write("games\\Été.Txt", b"summer").unwrap();
    drive
}

#[test]
fn names_match_in_any_case_and_keep_the_case_they_were_given() {
    let mut drive = drive();
    drive.write("GAMES/éTÉ.TXT", b"again").unwrap();
    let entry = Entry { name: "Été.Txt".into(), kind: Kind::File { size: 5 } };
    assert_eq!(drive.list("games").unwrap(), [entry]);
    assert_eq!(drive.full_path("c:gAMES/./ÉTÉ.txt").unwrap(), "C:\\Games\\Été.Txt");
}

#[test]
fn paths_start_from_the_current_folder_or_the_root() {
    let mut drive = drive();
    drive.change_folder("GAMES").unwrap();
    assert_eq!(drive.current_folder(), "C:\\Games");
    for path in [
        "été.txt",
        "c:été.txt",
        "..\\games\\été.txt",
        "\\games\\été.txt",
        "/games/été.txt",
        "C:\\games/été.txt",
    ] {
        assert_eq!(drive.read(path).unwrap(), b"summer", "{path}");
    }
    assert_eq!(drive.change_folder("été.txt").unwrap_err().to_string(), "été.txt: no such folder");
}

#[test]
fn no_path_leads_off_the_drive() {
    for path in ["..", "..\\x", "games/../../x", "\\..\\x", "D:x", "D:\\x", "games\\c:\\x"] {
        let error = drive().write(path, b"").unwrap_err();
        assert_eq!(error.to_string(), format!("{path}: that path leads off the drive"));
    }
    assert!(drive().read("a\0b").is_err() && drive().kind(&"a/".repeat(MAX_PATH_LENGTH)).is_err());
}

#[test]
fn a_file_on_the_drive_hides_the_built_in_one_until_it_is_removed() {
    let mut drive = drive();
    let built_in = drive.read("hof.ans").unwrap();
    assert_eq!(drive.is_stored("HOF.ANS"), Ok(false));
    assert_eq!(drive.remove("HOF.ANS").unwrap_err().to_string(), "HOF.ANS: it is built in");
    assert!(drive.rename("HOF.ANS", "x").is_err());
    drive.write("hof.ans", b"mine").unwrap();
    assert_eq!(drive.read("HOF.ANS").unwrap(), b"mine");
    assert_eq!(drive.list("").unwrap().iter().filter(|entry| same_name(&entry.name, "HOF.ANS")).count(), 1);
    drive.remove("HOF.ANS").unwrap();
    assert_eq!(drive.read("HOF.ANS").unwrap(), built_in);
}

#[test]
fn a_rename_replaces_and_its_error_names_the_side_at_fault() {
    let mut drive = drive();
    drive.write("new", b"new").unwrap();
    assert!(drive.rename("new", "none\\x").unwrap_err().to_string().starts_with("none\\x: "));
    assert!(drive.rename("old", "new").unwrap_err().to_string().starts_with("old: "));
    drive.rename("NEW", "games\\été.txt").unwrap();
    assert_eq!((drive.read("games\\été.txt").unwrap(), drive.kind("new").unwrap()), (b"new".into(), None));
    assert!(drive.remove("games").is_err() && drive.remove("\\").is_err());
}

#[test]
fn a_path_splits_where_it_was_joined() {
    for (folder, name) in [("", "a"), ("C:", "a"), ("\\", "a"), ("x/y/", "a.b"), ("C:\\x\\", "")] {
        assert_eq!(split(&join(folder, name)), (folder, name));
    }
}

#[test]
fn a_saved_file_with_no_folder_is_refused_however_deep_it_lies() {
    let mut memory = Memory::default();
    memory.insert_unread(&["A".into()], 1);
    let mut changes = memory.changes(1).unwrap();
    let (_, entry) = changes.entries.pop_first().unwrap();
    changes.entries.insert(vec!["A".into(); 100_000], entry);
    assert!(memory.restore_changes(&changes, Selection::All).is_err());
}

#[test]
fn sizes_whose_sum_overflows_are_too_large_to_save() {
    let mut memory = Memory::default();
    for name in ["A", "B"] {
        memory.insert_unread(&[name.into()], 1 << 63);
    }
    assert_eq!(memory.changes(1 << 20).err().map(|error| error.kind()), Some(ErrorKind::FileTooLarge));
}

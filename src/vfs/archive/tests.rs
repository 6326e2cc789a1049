//! Zip files as drives, under a layer in memory.

use super::*;
use crate::mutator::mutated;
use crate::pc::Random;
use crate::vfs::error::DosError;
use crate::vfs::testing::*;
use crate::vfs::{Drives, Layered};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// The signature of a central directory header, and the offset of the unpacked size in it.
const LIST_SIGNATURE: &[u8] = b"PK\x01\x02";
const SIZE_OFFSET: usize = 24;

/// Every second file is deflated.
fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let time = zip::DateTime::try_from_msdos(NOW.date, NOW.time).unwrap();
    let methods = [CompressionMethod::Deflated, CompressionMethod::Stored].into_iter().cycle();
    for ((name, bytes), method) in files.iter().zip(methods) {
        let options = SimpleFileOptions::default().compression_method(method).last_modified_time(time);
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn drive_of(zip: Vec<u8>) -> Result<Drives, String> {
    let archive = Archive::open(Cursor::new(zip)).map_err(|cause| cause.to_string())?;
    Ok(Drives::new(Box::new(Layered::new(Box::new(archive), Box::new(Memory::default())))))
}

fn game() -> Vec<u8> {
    zip_of(&[("Game/GAME.EXE", &[7; 300]), ("Game\\levels\\one.dat", b"first"), ("Game/scores", b"none")])
}

fn declare_size(zip: &mut [u8], size: u32) {
    for start in 0..zip.len() {
        if zip[start..].starts_with(LIST_SIGNATURE) {
            zip[start + SIZE_OFFSET..][..4].copy_from_slice(&size.to_le_bytes());
        }
    }
}

#[test]
fn a_single_top_folder_is_the_root_and_files_keep_their_dates() {
    let mut drive = drive_of(game()).unwrap();
    assert_eq!(listing(&mut drive, ""), "GAME.EXE:300 LEVELS:0 SCORES:4");
    assert_eq!(contents(&mut drive, "GAME.EXE").unwrap(), [7; 300]);
    assert_eq!(drive.dos().entry(&path("LEVELS\\ONE.DAT")).unwrap().stamp, NOW);
    for (files, expected) in
        [(&["A/X", "B"][..], "A:0 B:0"), (&["A"], "A:0"), (&["A/X", "__MACOSX/A/._X"], "X:0")]
    {
        let files: Vec<_> = files.iter().map(|name| (*name, &b""[..])).collect();
        assert_eq!(listing(&mut drive_of(zip_of(&files)).unwrap(), ""), expected);
    }
}

#[test]
fn changes_are_overlaid_on_the_zip() {
    let mut drive = drive_of(game()).unwrap();
    let (reader, writer) =
        (open(&mut drive, "SCORES", READING).unwrap(), open(&mut drive, "SCORES", PLAIN).unwrap());
    drive.dos().write_at(writer, 0, b"NINE", Stamp::default()).unwrap();
    let mut read = [0; 4];
    assert_eq!((drive.dos().read_at(reader, 0, &mut read), &read), (Ok(4), b"NINE"));
    assert_eq!(drive.dos().remove_folder(&path("LEVELS")), Err(DosError::AccessDenied));
    drive.dos().rename(&path("LEVELS"), &path("MAPS")).unwrap();
    drive.dos().make_folder(&path("LEVELS"), NOW).unwrap();
    drive.dos().remove_file(&path("GAME.EXE")).unwrap();
    assert_eq!(listing(&mut drive, ""), "LEVELS:0 MAPS:0 SCORES:4");
    assert_eq!((listing(&mut drive, "LEVELS"), listing(&mut drive, "MAPS")), ("".into(), "ONE.DAT:5".into()));
    assert_eq!(drive.dos().entry(&path("MAPS\\ONE.DAT")).unwrap().stamp, NOW);
}

#[test]
fn the_top_folders_name_leads_to_the_root_too() {
    let mut drive = drive_of(game()).unwrap();
    create(&mut drive, "GAME\\SAVE", b"mine");
    for name in ["SAVE", "GAME\\SAVE"] {
        assert_eq!(contents(&mut drive, name).unwrap(), b"mine");
        assert_eq!(drive.read(&name.to_lowercase()).unwrap(), b"mine");
    }
    assert!(drive.dos().entry(&path("GAME")).unwrap().is_folder());
    assert_eq!(drive.dos().make_folder(&path("GAME"), NOW), Err(DosError::AccessDenied));
    drive.dos().change_folder(&path("GAME\\LEVELS")).unwrap();
    assert_eq!(drive.current_folder(), "C:\\levels");
    drive.change_folder("\\game").unwrap();
    // A file may still have the folder's name.
    create(&mut drive, "GAME", b"file");
    assert_eq!(drive.read("GAME").unwrap(), b"file");
    assert_eq!(contents(&mut drive, "GAME\\SAVE").unwrap(), b"mine");
}

#[test]
fn a_real_folder_with_the_top_folders_name_does_not_hide_the_root() {
    let mut drive = drive_of(zip_of(&[("MAZE/LEVEL", b"outer"), ("MAZE/MAZE/SAVE", b"inner")])).unwrap();
    let read =
        ["MAZE\\LEVEL", "MAZE\\SAVE", "MAZE\\MAZE\\SAVE"].map(|name| contents(&mut drive, name).unwrap());
    assert_eq!(read, [b"outer", b"inner", b"inner"]);
}

#[test]
fn odd_names_are_read_as_unzip_reads_them() {
    for (name, expected) in [
        ("Icon\r", "Icon"),
        ("\x01\x03AD.TXT", "AD.TXT"),
        ("\x01", "_"),
        (".\x01./X", "_../X"),
        ("Docs/Read me: first.txt", "Docs/Read me_ first.txt"),
        (&"é".repeat(130), "FINE"),
        ("/X", "X"),
        ("\\X", "X"),
        ("C:\\X", "X"),
        ("DATA/B", "DATA/B"),
        ("data/A/C", "data/A/C"),
        ("FINE\r", "FINE"),
    ] {
        let mut drive = drive_of(zip_of(&[("FINE", b"x"), ("data/A", b"a"), (name, b"x")])).unwrap();
        assert_eq!(drive.read(expected).unwrap(), b"x", "{name:?}");
        assert!(name == "data/A/C" || contents(&mut drive, "DATA\\A").unwrap() == b"a", "{name:?}");
    }
}

#[test]
fn a_name_that_leads_out_is_refused() {
    for name in ["../X", "A/../../X", "A\\..\\X"] {
        let error = drive_of(zip_of(&[("FINE", b""), (name, b"")])).err();
        assert_eq!(error, Some(format!("the name {name:?} leads out of the archive")));
    }
}

#[test]
fn nothing_unpacks_without_bound() {
    let mut zip = zip_of(&["A", "B", "C", "D", "E"].map(|name| (name, &[0; 1_000][..])));
    declare_size(&mut zip, LARGEST_FILE as u32 + 1);
    assert_eq!(drive_of(zip.clone()).err().unwrap(), "\"A\" unpacks to more than 64 MB");
    declare_size(&mut zip, LARGEST_FILE as u32);
    assert_eq!(drive_of(zip.clone()).err().unwrap(), "it unpacks to more than 256 MB");
    declare_size(&mut zip, 10);
    assert_eq!(drive_of(zip).unwrap().read("A").unwrap_err().to_string(), "A: the archive is damaged");
}

#[test]
fn a_damaged_zip_is_refused_or_gives_the_true_bytes() {
    let (mut random, original) = (Random::new(1), game());
    let mut files_read = 0;
    for _ in 0..3_000 {
        let Ok(mut drive) = drive_of(mutated(&mut random, &original)) else { continue };
        drive.list("").unwrap();
        for (name, expected) in [("GAME.EXE", &[7; 300][..]), ("LEVELS\\ONE.DAT", b"first")] {
            if let Ok(bytes) = contents(&mut drive, name) {
                // A file whose size and checksum have both been zeroed is a valid empty file.
                assert!(bytes == expected || bytes.is_empty());
                files_read += 1;
            }
        }
    }
    assert!(files_read > 0);
}

#[test]
fn noise_in_the_methods_of_pkzip_1_is_only_a_read_fault() {
    const METHOD_OFFSETS: [(&[u8], usize); 2] = [(b"PK\x03\x04", 8), (LIST_SIGNATURE, 10)];
    let mut random = Random::new(2);
    for method in (1..=6).cycle().take(600) {
        let noise: Vec<u8> = (0..200).map(|_| random.below(256) as u8).collect();
        let mut zip = zip_of(&[("A", b""), ("B", &noise)]);
        for (signature, offset) in METHOD_OFFSETS {
            let header = zip.windows(4).rposition(|bytes| bytes == signature).unwrap();
            zip[header + offset] = method;
        }
        assert_eq!(contents(&mut drive_of(zip).unwrap(), "B"), Err(DosError::ReadFault));
    }
}

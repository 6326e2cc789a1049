//! Files and sectors agree. A diskette of 160 KB has its FATs in sectors 1 and 2, its root in 3, and cluster 2 in 7.

use super::Image;
use crate::diskettes::image;
use crate::vfs::testing::*;
use crate::vfs::{Archive, Drives, Layered, Memory};
use std::io::{Cursor, ErrorKind};

const SECTORS: usize = 320;

fn drives_with(images: [&[u8]; 2]) -> Drives {
    let mut drives = Drives::default();
    for (drive, image) in (0..).zip(images) {
        let archive = Archive::open_named("a.img".as_ref(), Cursor::new(image.to_vec())).unwrap();
        drives.mount(drive, Box::new(Layered::new(Box::new(archive), Box::new(Memory::default()))));
    }
    drives
}

#[test]
fn the_sectors_show_a_file_that_is_written_or_deleted() {
    let mut disk = image(160, &[("OLD", b"old"), ("KEPT", b"kept")]);
    disk.copy_within(512..1_024, 1_024);
    let drives = &mut drives_with([&disk, &disk]);
    assert_eq!(drives.read_sectors(0, 0, SECTORS).unwrap(), disk);
    drives.remove("A:\\OLD").unwrap();
    create(drives, "A:\\NEW.TXT", &[b'n'; 1_025]);
    let now = drives.read_sectors(0, 0, SECTORS).unwrap();
    // It takes clusters 2, 3 and 5, since KEPT has 4.
    let fat = [0xFE, 0xFF, 0xFF, 0x03, 0x50, 0x00, 0xFF, 0xFF, 0xFF];
    assert_eq!([&now[512..521], &now[1_024..1_033]], [fat; 2]);
    assert_eq!((&now[1_536..1_547], &now[1_562..1_568]), (&b"NEW     TXT"[..], &[2, 0, 1, 4, 0, 0][..]));
    assert_eq!((&now[9 * 512..][..4], &now[10 * 512..][..2]), (&b"kept"[..], &b"n\0"[..]));
}

#[test]
fn the_files_show_a_sector_that_is_written_unless_they_are_open() {
    let disk = image(160, &[("OLD", b"old")]);
    let drives = &mut drives_with([&disk, &disk]);
    create(drives, "A:\\NEW", b"new");
    drives.write_sectors(0, 7, &[b'x'; 512]).unwrap();
    let mut root = drives.read_sectors(0, 3, 1).unwrap();
    root[32] = b'F';
    drives.write_sectors(0, 3, &root).unwrap();
    let files = ["A:\\OLD", "A:\\FEW", "A:\\NEW"].map(|name| contents(drives, name).ok());
    assert_eq!(files, [Some(b"xxx".into()), Some(b"new".into()), None]);
    open(drives, "A:\\OLD", PLAIN).unwrap();
    assert_eq!(drives.write_sectors(0, 7, &[0; 512]).unwrap_err().kind(), ErrorKind::PermissionDenied);
}

#[test]
fn a_copy_sector_by_sector_has_the_files_and_folders_of_the_original() {
    let drives = &mut drives_with([&image(160, &[("ONE", &[1; 3_000])]), &image(160, &[("GONE", b"gone")])]);
    drives.make_folder("A:\\MANY").unwrap();
    // A cluster holds 16 entries.
    for number in 0..40 {
        create(drives, &format!("A:\\MANY\\{number}"), &vec![number; usize::from(number) * 50]);
    }
    for sector in 0..SECTORS {
        let bytes = drives.read_sectors(0, sector, 1).unwrap();
        drives.write_sectors(1, sector, &bytes).unwrap();
    }
    assert_eq!(drives.list("B:\\").unwrap(), drives.list("A:\\").unwrap());
    assert_eq!(drives.list("B:\\MANY").unwrap(), drives.list("A:\\MANY").unwrap());
    assert_eq!(contents(drives, "B:\\MANY\\39").unwrap(), [39; 1_950]);
    drives.write("B:\\ONE", &[1; 3_000]).unwrap();
    assert_eq!(Image::read(&drives.read_sectors(1, 0, SECTORS).unwrap()[..]).unwrap().entries.len(), 42);
}

#[test]
fn a_diskette_whose_files_do_not_fit_has_no_sectors() {
    let drives = &mut drives_with([&image(160, &[]); 2].map(Vec::as_slice));
    create(drives, "A:\\ALL", &vec![0; 313 * 512]);
    assert!(drives.read_sectors(0, 3, 1).is_ok());
    create(drives, "A:\\MORE", b"1");
    assert_eq!(drives.read_sectors(0, 3, 1).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert!(drives.write_sectors(0, 3, &[0; 512]).is_err() && contents(drives, "A:\\MORE").is_ok());
}

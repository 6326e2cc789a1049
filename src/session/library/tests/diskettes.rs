//! Which diskettes and sets share their files.

use super::stores::{Client, TestStore, with_each_store};
use super::{Bundle, Cursor, Origin, Package};
use crate::diskettes::image;
use crate::vfs::testing::*;
use crate::vfs::{Archive, DRIVE_C, Drives, RestoreScope, Storage};
use std::path::PathBuf;

type Image<'a> = (&'a str, &'a [u8]);

struct Set {
    client: Client,
    package: Package,
    drives: Drives,
}

impl Set {
    fn open(store: &TestStore, images: &[Image]) -> Self {
        let (client, paths) =
            (store.client(), Vec::from_iter(images.iter().map(|(name, _)| PathBuf::from(name))));
        let place =
            |&(name, _): &Image| Origin { name: name.into(), location: name.into(), ..Origin::default() };
        let origin = Origin { images: images.iter().map(place).collect(), ..place(&images[0]) };
        let (package, drives) = client.retrying(|| {
            let bytes =
                |path: &std::path::Path| images.iter().find(|(name, _)| path == *name).unwrap().1.to_vec();
            let mut set = Archive::read_images(&paths, &|path| Ok(Cursor::new(bytes(path))))?;
            let (package, mut drives) = (client.library.identify_zip(&mut set, &origin)?, Drives::default());
            drives.mount(DRIVE_C, Box::new(package.hard_disk(Box::new(Archive::blank(set.as_base())))?));
            drives.mount(0, Box::new(package.drive(Box::new(set))?));
            Ok((package, drives))
        });
        client.sync();
        Self { client, package, drives }
    }

    fn save(&mut self, number: u8, name: &str, text: &str) {
        self.drives.insert_diskette(number);
        create(&mut self.drives, name, text.as_bytes());
        self.client.sync();
    }

    /// What SAVE holds on C:, and then on each diskette.
    fn saves(&mut self) -> String {
        let read = |drives: &mut Drives, name| {
            contents(drives, name).map_or("-".into(), |bytes| String::from_utf8(bytes).unwrap())
        };
        let mut all: Vec<String> = vec![read(&mut self.drives, "C:\\SAVE")];
        for number in 1..=self.drives.diskettes(0).unwrap().count {
            self.drives.insert_diskette(number);
            all.push(read(&mut self.drives, "A:\\SAVE"));
        }
        all.join(" ")
    }
}

fn disks() -> [Vec<u8>; 3] {
    ["ONE.COM", "TWO.DAT", "THREE.DAT"].map(|name| image(160, &[(name, b"code")]))
}

fn played(store: &TestStore, images: &[Image]) -> Set {
    let mut set = Set::open(store, images);
    set.save(1, "C:\\SAVE", "c");
    for (number, (name, _)) in (1..).zip(images) {
        set.save(number, "A:\\SAVE", &name[..1]);
    }
    set
}

#[test]
fn a_set_keeps_its_files_with_fewer_images_with_more_and_in_another_order() {
    with_each_store(|store| {
        let [one, two, three] = &disks();
        let [one, two, three] = [("1.img", &one[..]), ("2.img", two), ("3.img", three)];
        let mut first = played(store, &[one, two]);
        first.drives.remove("A:\\TWO.DAT").unwrap();
        first.client.sync();
        let state = first.drives.save(u64::MAX).unwrap();
        assert_eq!(Set::open(store, &[two, one]).saves(), "c 2 1");
        assert_eq!(Set::open(store, &[three, one, two]).saves(), "c - 1 2");
        let mut second = Set::open(store, &[two]);
        assert_eq!((second.saves(), second.drives.kind("A:\\TWO.DAT").unwrap()), ("c 2".into(), None));
        // A state's first diskette must not get another's files.
        assert!(second.drives.restore(&state, RestoreScope::All).is_err());
        let mut fewer = Set::open(store, &[one]);
        fewer.drives.restore(&state, RestoreScope::All).unwrap();
        assert_eq!(fewer.saves(), "c 1");
    });
}

#[test]
fn a_diskette_takes_its_files_to_another_set_but_leaves_the_hard_disk() {
    with_each_store(|store| {
        let [one, two, three] = &disks();
        let [one, two, three] = [("1.img", &one[..]), ("2.img", two), ("3.img", three)];
        played(store, &[one, two]);
        let mut other = Set::open(store, &[three, two]);
        assert_eq!(other.saves(), "- - 2");
        assert!(other.package.earlier_edition().is_some());
        other.save(2, "A:\\SAVE", "later");
        assert_eq!(Set::open(store, &[one, two]).saves(), "c 1 later");
    });
}

#[test]
fn an_image_may_gain_a_note_anywhere_and_any_file_where_it_is() {
    with_each_store(|store| {
        let with = |name| image(160, &[("ONE.COM", b"code"), (name, b"new")]);
        played(store, &[("1.img", &disks()[0])]);
        assert_eq!(Set::open(store, &[("copy.img", &with("README.TXT"))]).saves(), "c 1");
        assert_eq!(Set::open(store, &[("other.img", &with("GAME.DAT"))]).saves(), "- -");
        assert_eq!(Set::open(store, &[("1.img", &with("LEVEL.DAT"))]).saves(), "c 1");
        assert_eq!(Set::open(store, &[("1.img", &image(160, &[("ONE.COM", b"other")]))]).saves(), "- -");
    });
}

#[test]
fn equal_blank_images_are_different_diskettes() {
    with_each_store(|store| {
        let (game, blank) = (&disks()[0][..], &image(160, &[])[..]);
        let [game, x, y, z] = [("1.img", game), ("x.img", blank), ("y.img", blank), ("z.img", blank)];
        played(store, &[game, x, y]);
        assert_eq!(Set::open(store, &[game, z, y, x]).saves(), "c 1 - y x");
        assert_eq!(Set::open(store, &[("w.img", blank)]).saves(), "- -");
        assert_eq!(Set::open(store, &[("y.img", &disks()[1])]).saves(), "c y");
    });
}

#[test]
fn files_are_carried_over_and_imported_to_the_diskette_that_they_were_on() {
    with_each_store(|store| {
        let [one, two, three] = &disks();
        let earlier = played(store, &[("1.img", one), ("2.img", two), ("3.img", three)]).package;
        let newer = image(160, &[("ONE.COM", b"version 2")]);
        let mut later = Set::open(store, &[("b.img", two), ("a.img", &newer)]);
        later.package.carry_over(&earlier).unwrap();
        assert_eq!(later.saves(), "c 2 1");

        let export = Bundle::from_zip(&earlier.export(None).unwrap().to_zip().unwrap()).unwrap();
        let elsewhere = &TestStore::Folder(tempfile::tempdir().unwrap());
        Set::open(elsewhere, &[("c.img", three)]).package.import(&export, None).unwrap();
        assert_eq!(
            Set::open(elsewhere, &[("b.img", two), ("c.img", three), ("a.img", one)]).saves(),
            "c 2 3 1"
        );
    });
}

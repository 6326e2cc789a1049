use super::*;
use crate::render::png::Image;
use crate::render::{Area, Fit};

fn png(width: usize, height: usize, colour: u32) -> Vec<u8> {
    Image { width, dots: vec![colour; width * height] }.encode()
}

impl TestKiosk {
    /// The colour and shape of the picture on the placard. Fails if it would cover any text.
    fn picture(&self) -> Option<(u32, (usize, usize))> {
        let Inset { image, cells: Area { columns, lines }, fit } = self.frontend.inset.clone()?;
        let Fit::Centred { aspect, .. } = fit else { panic!("the picture would lose its shape") };
        for row in self.session.machine.text().lines().take(lines.end).skip(lines.start) {
            assert!(row.chars().take(columns.end).skip(columns.start).all(|glyph| glyph == ' '), "{row}");
        }
        Some((image.dots[0], aspect))
    }
}

#[test]
fn the_placard_shows_the_selected_entrys_picture_above_its_whole_caption() {
    let twelve_lines: String = (1..=12).map(|number| format!("Line {number}.\n")).collect();
    let files: Files = &[
        ("A.COM", ECHO_KEYS),
        ("a.PNG", &png(320, 200, 1)),
        ("A.diz", twelve_lines.as_bytes()),
        ("B.COM", ECHO_KEYS),
        ("B.png", &png(1, 1, 9)),
        ("C.COM", ECHO_KEYS),
        ("C.png", &png(1, 1, 9)),
        ("scans/box.png", &png(2, 3, 2)),
        ("decwar.png", &png(1, 1, 3)),
    ];
    let config = "logo = 'Museum'\ntitle = 'Games'\nprogram = [{ name = 'a' }, { name = 'b', picture = 'scans/box.png' },\
        { name = 'c', picture = '' }, { name = 'decwar' }]";
    let mut kiosk = TestKiosk::with_folder(config, files);
    assert_eq!(kiosk.picture(), Some((1, (4, 3))));
    assert_eq!(kiosk.expect("Line 12.").0 - kiosk.expect("Line 1.").0, 11);
    kiosk.expect("Games");
    for expected in [Some((2, (2, 3))), None, Some((3, (1, 1)))] {
        kiosk.keys("Down");
        assert_eq!(kiosk.picture(), expected);
    }
    kiosk.keys("1");
    assert_eq!(kiosk.picture(), None);
    kiosk.keys("F12");
    kiosk.run_for(62_000);
    let (row, column) = kiosk.expect("Still there?");
    let Fit::Centred { behind: Some(covered), .. } = kiosk.frontend.inset.unwrap().fit else {
        panic!("the picture would hide the countdown")
    };
    assert!(covered.lines.contains(&row) && covered.columns.contains(&column));
}

#[test]
fn wide_art_stays_whole_and_pictures_get_the_room_that_is_left() {
    let (art, picture) = ("#".repeat(60), png(1, 1, 1));
    let config = format!(
        "logo = \"{art}\\n{art}\"\nprogram = [{{ name = 'a', caption = 'Short' }}, {{ name = 'b', caption = '{}' }}]",
        "word ".repeat(60)
    );
    let files: Files =
        &[("A.COM", ECHO_KEYS), ("A.png", &picture), ("B.COM", ECHO_KEYS), ("B.png", &picture)];
    let mut kiosk = TestKiosk::with_folder(&config, files);
    kiosk.expect(&art);
    assert_eq!(kiosk.picture(), Some((1, (1, 1))));
    kiosk.keys("Down");
    assert_eq!(kiosk.picture(), None);
    let settings = &kiosk.controller.settings;
    assert!(settings.labels.cuts_of(&settings.exhibits[1].entry)[0].contains("no room for the picture"));
}

#[test]
fn a_damaged_picture_is_an_error_only_if_the_settings_name_it() {
    let whole = png(64, 64, 1);
    for bytes in [&whole[..whole.len() / 2], b"GIF89a", b"\xFF\xD8\xFF\xC0\0", b""] {
        let (dir, files): (_, Files) = (TempDir::new().unwrap(), &[("A.COM", ECHO_KEYS), ("A.jpg", bytes)]);
        let settings = load(dir.path(), "", files, Vec::new()).unwrap();
        assert!(
            !settings.labels.has_pictures
                && settings.exhibits[0].notes[0].starts_with("A.jpg cannot be shown: ")
        );
        let error = load(dir.path(), "[[program]]\nname = 'a'\npicture = 'a.jpg'", files, Vec::new()).err();
        assert!(error.unwrap().to_string().contains("kiosk.toml:3: A.jpg cannot be shown: "));
    }
}

#[test]
fn a_jpeg_is_decoded_and_turned_upright() {
    // It is stored as 32x16 with its left half red and its right half blue, and Exif's orientation 6.
    let jpeg = include_bytes!("../../../../tests/formats/kiosk-picture.jpg");
    let kiosk = TestKiosk::with_folder("always_menu = true", &[("A.COM", ECHO_KEYS), ("A.jpeg", jpeg)]);
    let (aspect, image) = (kiosk.picture().unwrap().1, kiosk.frontend.inset.unwrap().image);
    let strong_channels = |dot: u32| dot & 0x80_8080;
    assert_eq!(aspect, (16, 32));
    assert_eq!([image.dots[15], image.dots[16 * 31]].map(strong_channels), [0x80_0000, 0x80]);
}

use super::{STANDARD, character};
use crate::pc::Random;
use crate::programs::addchar::rules::character::Character;
use crate::programs::addchar::sheet::{ParsedSheet, write};
use crate::text::decode;

const FORMAT_2: &[u8] = include_bytes!("../../../../tests/formats/addchar-character-2.chr");
const FORMAT_3: &[u8] = include_bytes!("../../../../tests/formats/addchar-character-3.chr");

/// The character, and the name on each line that a warning points to.
fn read(text: &str) -> (Character<'static>, Vec<String>) {
    let (character, warnings) = ParsedSheet::parse("A.CHR", text).unwrap().character(&STANDARD).unwrap();
    let name_on =
        |line: usize| text.lines().nth(line - 1).unwrap().split(':').next().unwrap().trim().to_owned();
    (character, warnings.iter().map(|warning| name_on(warning.line)).collect())
}

fn with_value(text: &str, name: &str, value: &str) -> String {
    let line = text.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    text.replacen(line, &format!("  {name} : {value}"), 1)
}

#[test]
fn edited_hit_points_stay_through_saving_raising_and_other_edits() {
    let mut fighter = character(&STANDARD, "Human:Fighter", [12; 6], 2_000);
    fighter.careers[0].hit_dice = vec![3, 4];
    let sheet = write(&fighter);
    assert_eq!(read(&with_value(&sheet, "Constitution", "16")).0.hit_points(), 7 + 2 * 2);
    assert_eq!(read(&sheet.replace(": 3 4", ": 9 4")).0.hit_points(), 13);

    let (mut fighter, named) = read(&with_value(&sheet, "Hit points", "20"));
    assert_eq!((fighter.hit_points(), named.len()), (20, 0));
    let sheet = write(&fighter);
    assert_eq!(read(&with_value(&sheet, "Constitution", "16")).0.hit_points(), 20 + 2 * 2);
    assert_eq!(
        read(&with_value(&with_value(&sheet, "Constitution", "16"), "Hit points", "5")).0.hit_points(),
        5
    );
    fighter.raise(4_000, &mut Random::new(1)).unwrap();
    assert_eq!(read(&write(&fighter)).0.hit_points(), 20 + fighter.careers[0].hit_dice[2]);
}

#[test]
fn a_sheet_without_the_total_tells_edited_hit_points_from_edited_constitution() {
    let sheet = decode(FORMAT_2);
    assert_eq!(read(&with_value(&sheet, "Hit points", "31")).0.hit_points(), 31);
    assert_eq!(read(&with_value(&sheet, "Constitution", "15")).0.hit_points(), 25 + 5);
}

#[test]
fn a_stored_sheet_of_format_3_opens_whole() {
    let (cleric, named) = read(&decode(FORMAT_3));
    // Hide armor +1, a shield and Dexterity 15. With magic armor, the ring helps only the saves.
    assert_eq!((cleric.armor_class(), cleric.saves()[2].bonus, cleric.hit_points()), (6 - 1 - 1 - 1, 1, 30));
    assert_eq!((cleric.languages(), named.len()), (vec!["Common", "Dwarf", "Orc"], 0));
}

#[test]
fn an_edited_figure_that_is_derived_has_its_line_named() {
    let sheet = decode(FORMAT_3);
    for (name, value) in [
        ("Armor class", "-5"),
        ("THAC0", "2"),
        ("Movement", "24"),
        ("Breath weapon", "3"),
        ("Warhammer", "proficient 2"),
        ("Healing", "check 19"),
        ("Torch", "3, 0 lb"),
        ("Infravision", "none"),
        ("Languages", "Orc"),
    ] {
        assert_eq!(read(&with_value(&sheet, name, value)).1, [name]);
    }
    assert!(read(&with_value(&sheet, "Sling", "proficient")).1.is_empty());
    assert_eq!(read(&sheet.replace("  Torch", "  Bag of tricks :\n  Torch")).1, ["Bag of tricks"]);
}

#[test]
fn wounds_do_not_lower_the_maximum_and_move_to_the_notes() {
    for (sheet, most) in [(FORMAT_2, 25), (FORMAT_3, 30)] {
        for line in [format!("11 of {most}"), format!("11 (max {most})"), format!("-2/{most}")] {
            let cleric = read(&write(&read(&with_value(&decode(sheet), "Hit points", &line)).0)).0;
            assert_eq!(cleric.hit_points(), most, "{line}");
            assert_eq!(cleric.notes.last(), Some(&format!("  Hit points : {line}")));
        }
    }
}

#[test]
fn a_sheet_without_the_total_follows_an_edited_level_or_die() {
    let mut fighter = character(&STANDARD, "Human:Fighter", [12; 6], 250_000);
    fighter.careers[0].hit_dice = vec![7, 5, 10, 8, 1, 10, 10, 5, 2];
    let sheet = write(&fighter).replace("format 3", "format 2");
    let sheet: String = sheet.split_inclusive('\n').filter(|line| !line.contains("In all")).collect();
    let points = |text: String| read(&text).0.hit_points();
    assert_eq!(points(with_value(&sheet, "Level", "10")), 58 + 3);
    assert_eq!(points(sheet.replace(" 8 1 10", " 8 9 10")), 58 + 8);
    assert_eq!(points(with_value(&sheet.replace(" 8 1 10", " 8 9 10"), "Level", "10")), 58 + 8 + 3);
    assert_eq!(points(with_value(&sheet.replace(" 10 5 2", " 10 5"), "Level", "8")), 58 - 2);
    for edited in [40, 60, 99] {
        assert_eq!(points(with_value(&sheet, "Hit points", &edited.to_string())), edited);
    }
}

#[test]
fn remarks_on_proficiencies_move_to_the_notes() {
    let sheet = decode(FORMAT_3);
    let before = read(&sheet).0.notes;
    for (name, added, remark) in [
        ("Warhammer", " heirloom of father", "heirloom of father"),
        ("Warhammer", " +3 vs undead", "+3 vs undead"),
        ("Warhammer", "\n    : +3 vs undead", "+3 vs undead"),
        ("Healing", ", horses only", "horses only"),
        ("Healing", "\n    : no horses", "no horses"),
    ] {
        let line = sheet.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
        let (cleric, named) = read(&sheet.replacen(line, &format!("{line}{added}"), 1));
        let notes = [before.clone(), vec![format!("  {name} : {remark}")]].concat();
        assert_eq!((read(&write(&cleric)).0.notes, named), (notes, vec![]));
    }
}

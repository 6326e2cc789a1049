use super::{STANDARD, character, setting, shipped, shipped_texts};
use crate::cp437;
use crate::mutator::{mutated_text, rounds};
use crate::pc::Random;
use crate::programs::addchar::convert::convert;
use crate::programs::addchar::data::{Data, FILES, Record, Setting, Texts, find, method};
use crate::programs::addchar::rules::npc::{NpcFilter, NpcGenerator};
use crate::programs::addchar::rules::roller::Roller;
use crate::programs::addchar::sheet::{ParsedSheet, write};
use crate::programs::addchar::terms::{Alignment, Id};
use crate::text::decode;

const SHEET: &str = include_str!("../../../../tests/formats/addchar-character-1.chr");
const NEW_SHEET: &str = include_str!("../../../../tests/formats/addchar-character-2.chr");
const METHOD: &str = include_str!("../../../../tests/formats/addchar-method-1.mth");

fn edited(file: &str, edit: impl FnOnce(&str) -> String) -> Texts {
    let mut texts = shipped_texts();
    let text = &mut texts[FILES.iter().position(|&known| known == file).unwrap()];
    *text = edit(text);
    texts
}

/// The line on which `part` first begins.
fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].matches('\n').count() + 1
}

/// A few characters of each world, which between them use most of the data.
fn sample_sheets(data: &Data, count: usize) -> String {
    let (mut random, mut sheets) = (Random::new(2), String::new());
    for world in &data.worlds {
        let setting = Setting::new(data, world);
        if let (Ok(generator), Ok(roller)) =
            (NpcGenerator::new(&setting, &NpcFilter::default()), Roller::new(setting.standard_method()))
        {
            for _ in 0..count {
                let mut character = generator.make(&roller, &mut random);
                _ = character.raise(700_000, &mut random);
                sheets += &write(&character);
            }
        }
    }
    sheets
}

/// The text as editors and their users leave it.
fn resaved(text: &str) -> Vec<String> {
    let dos = text.replace('\n', "\r\n");
    let files: [Vec<u8>; 7] = [
        [b"\xEF\xBB\xBF", dos.as_bytes(), b"\x1A"].concat(),
        dos.chars().map(|glyph| cp437::stream_byte(glyph).unwrap()).collect(),
        [0xFEFF].into_iter().chain(dos.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        text.replace(' ', "\t").into(),
        text.to_uppercase().into(),
        text.to_lowercase().into(),
        text.replace('\n', "  \n\n").trim_end().into(),
    ];
    files.iter().map(|bytes| decode(bytes)).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_lowercase).collect()
}

fn reread(data: &Data, text: &str) -> Result<String, String> {
    let setting = setting(data, "Std");
    let character = ParsedSheet::parse("A.CHR", text).and_then(|saved| saved.character(&setting));
    character.map(|(character, _)| write(&character)).map_err(|error| error.to_string())
}

#[test]
fn data_files_survive_any_editor() {
    let texts = shipped_texts().map(|text| text.replace("Halfling", "Hälfling"));
    let expected = words(&sample_sheets(&Data::parse(&texts).unwrap(), 5));
    let variants = texts.map(|text| resaved(&text));
    for index in 0..variants[0].len() {
        let data = Data::parse(&variants.each_ref().map(|variants| variants[index].clone())).unwrap();
        assert_eq!(words(&sample_sheets(&data, 5)), expected, "variant {index}");
    }
}

#[test]
fn stored_sheets_and_methods_open_and_survive_any_editor() {
    let (data, sheet) = (shipped(), decode(SHEET.as_bytes()));
    let stored = ParsedSheet::parse("A.CHR", &sheet).unwrap().character(&STANDARD).unwrap().0;
    assert_eq!(stored.summary(), "Zoë, Half-elf Fighter/Mage/Thief 6/6/7");
    assert_eq!(
        (stored.free_weapon_slots(), stored.free_proficiency_slots(), stored.free_skill_points()),
        (0, 0, 0)
    );
    for variant in resaved(&sheet) {
        assert_eq!(words(&reread(data, &variant).unwrap()), words(&write(&stored)));
    }
    let own = method::read("A.MTH", METHOD).unwrap();
    assert_eq!(
        [Id::DicePerRoll, Id::RerollUpTo, Id::LowestSum, Id::PlayerAssigns].map(|id| own[id]),
        [4, 1, 75, 1]
    );
    assert!(resaved(&method::write(&own)).iter().all(|variant| method::read("A.MTH", variant) == Ok(own)));
}

#[test]
fn edited_scores_change_what_is_derived_and_nothing_else() {
    let before = write(&character(&STANDARD, "Human:Fighter", [12; 6], 4_000));
    let own = "Money          : 3 gp and a mule\nPlayer         : Kim\n\nAttributes";
    let start = before.find("Money").unwrap();
    let before = format!(
        "{}{own}{}  Owes #3: nothing\n",
        &before[..start],
        before.split_once("\nAttributes").unwrap().1
    );
    let text =
        before.replace("Strength     : 12", "Str 25").replace("Constitution : 12", "Constitution : 16");
    let after =
        reread(shipped(), &text.replace("Combat :", "Equipment :\n  Rope\nCombat :\n  Shield : wooden"))
            .unwrap();
    let changed: Vec<&str> =
        after.lines().filter(|line| !before.contains(&format!("{line}\n"))).map(str::trim).collect();
    let hit_points = character(&STANDARD, "Human:Fighter", [12; 6], 4_000).hit_points() + 3 * 2;
    assert_eq!(
        changed,
        [
            "Strength     : 25",
            "Constitution : 16",
            "Str : hit +7, damage +14, weight 1535, press 1750, doors 19(18), bars 99%",
            "Con : hit points +2, shock 95%, resurrection 96%, poison 0",
            &format!("Hit points                : {hit_points}"),
            "Movement                  : 12, size M, load 0 lb",
            "Encumbrance               : none, 5/1535 lb clothed",
            "Equipment :",
            "Rope                      : no effect on any figure",
            "Fighter                   : level 4 at 8000 XP, earns 10% more",
            &format!("In all                    : {hit_points} hit points"),
            "Shield : wooden",
        ]
    );
    assert!(after.contains(own) && after.contains("Owes #3: nothing"));
}

#[test]
fn a_stored_sheet_of_format_2_opens_whole_and_survives_any_editor() {
    let (data, sheet) = (shipped(), decode(NEW_SHEET.as_bytes()));
    let stored = ParsedSheet::parse("A.CHR", &sheet).unwrap().character(&STANDARD).unwrap().0;
    // Hide armor, a small shield and Dexterity 15.
    assert_eq!((stored.armor_class(), stored.spells.len(), stored.powers.len()), (6 - 1 - 1, 12, 2));
    let written = write(&stored);
    for own in
        ["Wand of wonder            : 12 charges, or 13", "1, 6 lb, her mother's", "Cure light wounds x2"]
    {
        assert!(written.contains(own), "{own}");
    }
    for variant in resaved(&sheet) {
        assert_eq!(words(&reread(data, &variant).unwrap()), words(&written));
    }
    let error = reread(data, &sheet.replace("Spiritual hammer", "Spiritual hamer")).unwrap_err();
    assert!(
        error.starts_with(&format!("A.CHR:{}: expected a priest spell", line_of(&sheet, "Spiritual"))),
        "{error}"
    );
}

#[test]
fn user_text_in_format_1_is_kept_under_headings_that_format_2_uses() {
    let (data, sheet) = (shipped(), decode(SHEET.as_bytes()));
    let own = [
        "Equipment      : a mule",
        "Equipment :",
        "  Plate mail",
        "Abilities :",
        "  Sings",
        "  Infravision : poor",
    ];
    let sheet = sheet
        .replace("Sex ", &format!("{}\nSex ", own[0]))
        .replace("Combat :", &format!("{}\nCombat :\n{}", own[1..5].join("\n"), own[5]));
    let migrated = reread(data, &sheet).unwrap();
    assert!(own.iter().all(|line| migrated.lines().any(|kept| kept == *line)), "{migrated}");
    assert!(migrated.contains(": 7 without armor"));
    assert_eq!(reread(data, &migrated).unwrap(), migrated);
}

#[test]
fn a_world_has_what_its_base_has_and_hides_it_by_name() {
    let tyr = "Tyr; Free Tyr;\n.\nbased on = Dark Sun, first level = 5;\nPit; The Pit;\n.\nbased on = tyr, coin = bits;\n";
    let mut texts = edited("WORLDS.TXT", |worlds| format!("{tyr}{worlds}"));
    texts[2] += "Mul; L; Tyr;\n.\n3-20 3-20 3-20 3-20 3-20 3-20;\n0 0 0 0 0 0;\nFighter;\n;\n;\n0 0 0 0 0 0 0 0;\n;\n";
    let data = Data::parse(&texts).unwrap();
    let (pit, athas) = (setting(&data, "Pit"), setting(&data, "DS"));
    let world = pit.world;
    assert_eq!((world.first_level, world.money_factor, &*world.coin, &*world.method), (5, 30, "bits", "DS"));
    assert_eq!((pit.races.len(), pit.proficiencies.len()), (athas.races.len(), athas.proficiencies.len()));
    assert_eq!([&pit, &athas].map(|setting| &*find(&setting.races, "Mul").unwrap().size), ["L", "M"]);
    assert_eq!(character(&pit, "Thri-kreen:Fighter", [12; 6], 0).armor_class(), 5);
}

#[test]
fn a_mistake_in_a_sheet_gets_its_line_and_what_was_expected() {
    let (data, sheet) = (shipped(), decode(SHEET.as_bytes()));
    for (right, wrong, said) in [
        ("Wisdom       : ", "Wisdom       : 2", "expected Wisdom from 3 to 25"),
        ("Wisdom       :", "Wisdum :", "did you mean Wisdom?"),
        ("Wisdom       :", "Int :", "Intelligence is given twice"),
        (": Half-elf", ": Mul", "expected a race of Standard, not \"Mul\""),
        (": Standard", ": Kara-Tur", "Zoë is a character of Kara-Tur, not of Standard"),
        (": 6/6/7", ": 6/6", "expected a level for each class"),
        (": 120000", ": 120,00", "expected experience from 0"),
        ("proficient", "masterly", "expected proficient, specialized or group"),
        (" points\n", " pints\n", "expected one of points"),
        ("format 1", "format 4", "expected a sheet of format 1 to 3"),
    ] {
        let error = reread(data, &sheet.replacen(right, wrong, 1)).unwrap_err();
        assert!(
            error.starts_with(&format!("A.CHR:{}: ", line_of(&sheet, right))) && error.contains(said),
            "{error}"
        );
    }
}

#[test]
fn a_mistake_in_the_data_gets_its_file_and_line_and_what_was_expected() {
    for (file, right, wrong, said) in [
        ("RACES.TXT", "8-18 3-17 11-18", "8-18 11-18", "12 in all, not 10"),
        ("RACES.TXT", "3-17; yes;", "3-17; maybe;", "expected yes or no for Extrastr"),
        ("RACES.TXT", "Necromancer,", "Necromancr,", "did you mean Necromancer?"),
        ("RACES.TXT", "Fighter (15),", "Fighter (15)", "its level limit in brackets"),
        ("RACES.TXT", "Fighter/Thief, Fighter/Cleric", "Fighter/Mage", "one of this race's classes"),
        ("RACES.TXT", "Elf; M; Std;", "Dwarf; M; Std;", "Dwarf is already defined"),
        ("RACES.TXT", "Elf; M; Std;", "Elf; M; Sdt;", "did you mean Std?"),
        ("RACES.TXT", ".\n8-18 3-17", "8-18 3-17", "a line holding only '.'"),
        ("CLASSES.TXT", "1750000 2000000", "1750000 200000", "expected more XP than 1750000"),
        ("RACES.TXT", "Transmuter;", "Transmuter", "expected ',' or ';' after \"Transmuter\""),
        ("CLASSES.TXT", "7-8 10 12", "8-8 10 12", "starts at level 7"),
        ("CLASSES.TXT", "Gen War;", "Gen War", "and then ';'"),
        ("CLASSES.TXT", "weapon rate = 3", "wepon rate = 3", "did you mean weapon rate?"),
        ("CLASSES.TXT", "Lawful Evil;", "Awful Evil;", "did you mean Lawful Evil?"),
        ("NONWPROF.TXT", "Pri Rog Wiz ;1", "Pri Rog Wiz ;x", "expected slots from 1 to 9"),
        ("WEAPONS.TXT", "1d12 ", "1dl2 ", "expected dice"),
        ("WORLDS.TXT", "method = I,", "method = VIII,", "a name from METHODS.TXT"),
        ("WORLDS.TXT", "method = I,", "based on = Sdt,", "did you mean Std?"),
        ("WORLDS.TXT", "method = I,", "based on = Std,", "Standard would be based on itself"),
        ("GRANTS.TXT", "format 1;", "format 2;", "expected format 1"),
        ("GRANTS.TXT", "Infravision: 90 ft;", "Infravision: 90 ft", "expected ';' at the end"),
        ("GRANTS.TXT", "race Duergar;", "race Duregar;", "did you mean Duergar?"),
        ("GRANTS.TXT", "  armor class = 5;", "  armor class: 5;", "expected '=' after armor class"),
        ("GRANTS.TXT", "{level*2} hit", "{level^2} hit", "expected one of * / + -"),
        ("GRANTS.TXT", "major = Animal, Plant", "major = Animal, Plnat", "did you mean Plant?"),
        ("GRANTS.TXT", "free = Survival 3", "free = Survival", "expected a level after the name"),
        ("GEARLIST.TXT", "class = 8, skills = -30", "skills = -30", "expected \"class = ...\""),
        ("GEARLIST.TXT", " 0.05 ", " 0,05 ", "3 in all, not 4"),
        ("WIZSPELL.TXT", ";1; Alteration", ";10; Alteration", "expected a spell level from 1 to 9"),
        ("PSIPOWER.TXT", "; Telekinesis", "; Telekinesys", "did you mean Telekinesis?"),
        ("NPCODDS.TXT", "Long sword 300", "Long sword many", "expected a factor"),
        ("METHODS.TXT", "Number of dice per value = 3;", "Reroll die of up to = 6;", "every face"),
    ] {
        let mut line = 0;
        let texts = edited(file, |text| {
            line = line_of(text, right);
            text.replacen(right, wrong, 1)
        });
        let error = Data::parse(&texts).err().unwrap_or_else(|| panic!("{wrong}")).to_string();
        assert!(error.starts_with(&format!("{file}:{line}: ")) && error.contains(said), "{error}");
    }
}

#[test]
fn older_races_and_later_proficiency_lists_load() {
    let old = "Ogre; L; Std;\n.\n15-18 3-12 14-18 3-8 3-9 3-8;\n+2 0 +2 -2 0 -2;\nFighter [12];\n;\n;\n0 0 0 0 0 0 0 0;\n;\n";
    let data = Data::parse(&edited("RACES.TXT", |_| old.into())).unwrap();
    let ogre = setting(&data, "Std").races[0];
    assert_eq!((ogre.has_exceptional_strength, ogre.experience_penalty, ogre.adjustments[0]), (true, 0, 2));
    let later = "Acting ; ;Rog ;1 Chr -1\nBlind-fighting;;Rog War;2 ---  -\nFeathers ;MZ ;Gen ;1 Dex 0\n";
    let data = Data::parse(&edited("NONWPROF.TXT", |_| later.into())).unwrap();
    let names: Vec<&str> = setting(&data, "Std").proficiencies.iter().map(|one| one.name()).collect();
    assert_eq!(names, ["Acting", "Blind-fighting"]);
}

/// CLASSES.TXT without the lines 3 and 13 of its records.
fn old_classes(text: &str) -> String {
    let record = |record: &str| {
        let Some((opening, rest)) = record.split_once("\n.\n") else { return record.to_owned() };
        let rest = rest.split_once(".\n").unwrap().1.trim_end();
        format!("{opening}\n.\n{}", &rest[..=rest.strip_suffix(';').unwrap().rfind(';').unwrap()])
    };
    text.split("\n\n").map(record).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn converted_classes_behave_as_before_and_keep_their_comments() {
    let refusal = Data::parse(&edited("CLASSES.TXT", old_classes)).unwrap_err().to_string();
    assert!(refusal.starts_with("CLASSES.TXT:") && refusal.ends_with("run CONVERT"), "{refusal}");
    let texts = edited("CLASSES.TXT", |new| {
        let old = old_classes(new);
        let (converted, count) = convert("OLD", &old).unwrap();
        assert_eq!(count, new.matches("\n.\n").count());
        assert_eq!(old_classes(&converted), old);
        assert_eq!(convert("NEW", &converted).unwrap(), (converted.clone(), 0));
        converted
    });
    let (converted, original) = (Data::parse(&texts).unwrap(), shipped());
    let (converted, original) = (setting(&converted, "Std"), setting(original, "Std"));
    assert!(
        converted.classes.iter().all(|class| class.alignments == Alignment::ALL && class.psionics.is_none())
    );
    let paladin = |setting| write(&character(setting, "Human:Paladin", [17; 6], 900_000));
    assert_eq!(paladin(&converted), paladin(&original));
    assert_eq!(find(&original.classes, "Paladin").unwrap().alignments.len(), 1);
}

fn fuzz(rounds: usize) {
    let (data, mut random, sheet) = (shipped(), Random::new(4), decode(SHEET.as_bytes()));
    let is_located =
        |error: String| assert!(error.split(':').nth(1).unwrap().parse::<usize>().is_ok(), "{error}");
    let old = old_classes(&shipped_texts()[3]);
    for round in 0..rounds {
        match Data::parse(&edited(FILES[round % FILES.len()], |text| mutated_text(&mut random, text))) {
            Ok(data) => assert!(sample_sheets(&data, 1).contains("Attributes :")),
            Err(error) => is_located(error.to_string()),
        }
        if let Err(error) = convert("OLD", &mutated_text(&mut random, &old)) {
            is_located(error.to_string());
        }
        for sheet in [&sheet, &decode(NEW_SHEET.as_bytes())].repeat(5) {
            match reread(data, &mutated_text(&mut random, sheet)) {
                Ok(written) => assert_eq!(reread(data, &written), Ok(written)),
                Err(error) => is_located(error),
            }
            if let Err(error) = method::read("A.MTH", &mutated_text(&mut random, METHOD)) {
                is_located(error.to_string());
            }
        }
    }
}

#[test]
fn damaged_files_load_or_are_refused_with_their_line() {
    fuzz(rounds(2) * FILES.len());
}

#[test]
#[ignore = "slow"]
fn many_damaged_files_load_or_are_refused_with_their_line() {
    fuzz(1_000);
}

//! ADDCHAR's and CONVERT's batch jobs. The screens are tested by the scripts in tests/screens/addchar.

use crate::common::{Run, headless, run};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::mem::discriminant;
use std::path::Path;
use std::process::Command;
use tempfile::tempdir;

const OLD_CLASS: &[u8] =
    b"# R\x84uber, by the house rules\r\nFighter; Warrior; ;\r\nHits things.\r\n.\r\n9 0 0 0 0 0;\r\n\
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19;\r\n1-20 14 16 15 17 17.\r\n1/1;\r\nGen War;\r\n\
    hit die = 10, last die = 9, then = 3, money = 5d4, weapon slots = 4, weapon rate = 3, unskilled = -2,\r\n\
    non-weapon slots = 3, non-weapon rate = 3;\r\nany;\r\nnone;\r\nnone; # no spells\r\n";

fn exec(folder: &Path, words: &str) -> Run {
    run(folder, &format!("exec --seed 1 {words}").split(' ').collect::<Vec<_>>(), "")
}

fn output(folder: &Path, words: &str) -> String {
    let Run { status, stdout, stderr } = exec(folder, words);
    assert_eq!((status, stderr.as_str()), (0, ""), "{words}");
    stdout
}

fn rolls(folder: &Path, count: usize, method: &str) -> Vec<[i32; 6]> {
    let text = output(folder, &format!("addchar --roll {count} --method {method}"));
    let six = |line: &str| {
        line.split(' ').map(|score| score.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    };
    assert_eq!(text.lines().count(), count);
    text.lines().map(six).collect()
}

/// The text after `name :` on each line that begins with it.
fn values<'a>(sheets: &'a str, name: &str) -> Vec<&'a str> {
    let rows = sheets.lines().filter_map(|line| line.split_once(" : "));
    rows.filter(|(key, _)| key.trim() == name).map(|(_, value)| value).collect()
}

#[test]
fn every_column_of_rolls_has_its_methods_mean_and_range() {
    let folder = tempdir().unwrap();
    // The means of II and IV are sums over the order statistics of 3d6. The standard error is below 0.03.
    for (method, mean, range) in [
        ("I", 10.5, 3..=18),
        ("ii", 12.18, 3..=18),
        ("III", 10.5, 3..=18),
        ("IV", 12.74, 3..=18),
        ("V", 12.24, 3..=18),
        ("VI", 12.08, 9..=18),
        ("DS", 14.0, 8..=20),
    ] {
        let rolls = rolls(folder.path(), 10_000, method);
        assert!(rolls.as_flattened().iter().all(|score| range.contains(score)), "{method}");
        for column in 0..6 {
            let found =
                f64::from(rolls.iter().map(|scores| scores[column]).sum::<i32>()) / rolls.len() as f64;
            assert!((found - mean).abs() < 0.1, "{method}: {found}");
        }
    }
}

#[test]
fn a_method_file_is_followed_or_refused_with_the_reason() {
    let folder = tempdir().unwrap();
    let write = |text| fs::write(folder.path().join("own.mth"), text).unwrap();
    write("Minimum sum for all values : 100\nMaximum sum for all values : 100\n");
    assert!(rolls(folder.path(), 50, "own").iter().all(|scores| scores.iter().sum::<i32>() == 100));
    write("# never\nReroll die of up to : 6\n");
    let Run { status, stdout, stderr } = exec(folder.path(), "addchar --roll 1 --method own.mth");
    assert_eq!((status, stdout.as_str()), (1, ""));
    assert_eq!(stderr, "ADDCHAR: own.mth:2: every face of a d6 would be rerolled\n");
}

#[test]
fn npcs_are_what_was_asked_for() {
    let folder = tempdir().unwrap();
    let sheets =
        output(folder.path(), "addchar --npc 5 --world dark-sun --race elf --class thief/fighter --level 6");
    for (name, value) in [
        ("World", "Dark Sun"),
        ("Race", "Elf"),
        ("Class", "Fighter/Thief"),
        ("Level", "5/6"),
        ("THAC0", "16"),
    ] {
        assert_eq!(values(&sheets, name), [value; 5]);
    }
    assert!(!sheets.contains("spent"));
    // The more expensive class needs 2,200 points for level 2, and the thief gets the same number.
    let sheet = output(folder.path(), "addchar --npc 1 --world DS --class thief/psionicist");
    assert_eq!([values(&sheet, "Experience"), values(&sheet, "Level")], [["4400"], ["2/2"]]);
}

#[test]
fn saved_npcs_replace_nothing_and_can_be_raised() {
    let folder = tempdir().unwrap();
    let lists = [(); 2].map(|()| output(folder.path(), "addchar --npc 3 --class paladin --save"));
    let files: Vec<&str> =
        lists.iter().flat_map(|list| list.lines()).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        fs::read_dir(folder.path())
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().extension() == Some("CHR".as_ref()))
            .count(),
        6
    );
    let stored = fs::read_to_string(folder.path().join(files[5])).unwrap();
    assert_eq!(output(folder.path(), &format!("addchar --sheet {}", files[5])).replace('\n', "\r\n"), stored);
    assert_eq!(
        values(&output(folder.path(), &format!("addchar --sheet {} --xp 4500", files[5])), "Level"),
        ["3"]
    );
    let script = format!(
        "machine --drive .\nrun addchar --world std\ntype \"raise\\r{}\\r\"\nwait \"Paladin\"\ntext -",
        files[0]
    );
    assert!(headless(folder.path(), &script).contains("Level 1  XP 0"));
}

#[test]
fn raising_fills_the_new_spell_slots_and_saves_on_request() {
    let folder = tempdir().unwrap();
    let line = output(folder.path(), "addchar --npc 1 --race human --class mage --save");
    let file = line.split(' ').next().unwrap();
    assert!(output(folder.path(), &format!("addchar --sheet {file} --xp +20000 --save")).contains("Mage 5"));
    let mage = &json(&output(folder.path(), &format!("addchar --sheet {file} --format json")))[0];
    let mut prepared = [0; 3];
    for spell in mage["spellcasting"][0]["spells"].as_array().unwrap() {
        prepared[spell["level"].as_u64().unwrap() as usize - 1] += spell["prepared"].as_i64().unwrap();
    }
    assert_eq!(prepared, [4, 2, 1]);
}

#[test]
fn an_edited_figure_is_named_with_its_file_and_line() {
    let folder = tempdir().unwrap();
    let sheet = sample("addchar-character-3.chr").replace("THAC0                     : 18", "THAC0 : 9");
    fs::write(folder.path().join("A.CHR"), sheet).unwrap();
    let Run { status, stderr, .. } = exec(folder.path(), "addchar --sheet A");
    assert_eq!((status, &*stderr), (0, "Warning: A.CHR:34: THAC0 is worked out, so \"9\" becomes \"18\"\n"));
}

#[test]
fn a_name_with_accents_gives_a_plain_file_name() {
    let folder = tempdir().unwrap();
    for (name, file) in [("Éowyn", "EOWYN.HTM"), ("Łæß Þór", "LAESSTHO.HTM"), ("李", "HERO.HTM")] {
        fs::write(folder.path().join("A.CHR"), sample("addchar-character-3.chr").replace("Bromra", name))
            .unwrap();
        output(folder.path(), "addchar --sheet A --save --format html");
        assert!(folder.path().join(file).exists(), "{name}");
    }
}

#[test]
fn a_stat_block_has_what_the_table_needs() {
    let folder = tempdir().unwrap();
    let block = output(folder.path(), "addchar --npc 1 --class ranger --format block");
    for part in
        ["; ML 1", "; XP ", "\nProficiencies: ", "Tracking", "\nLanguages: Common", "\nSpecies enemy: "]
    {
        assert!(block.contains(part), "{part}\n{block}");
    }
    for (words, size) in [("--party", 4), ("--party 6 --race dwarf", 6), ("--npc 5 --party --method V", 5)] {
        assert_eq!(json(&output(folder.path(), &format!("addchar {words} --format json"))).len(), size);
    }
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let folder = tempdir().unwrap();
    for (words, said) in [
        ("addchar", "b800 run addchar"),
        ("addchar --roll many", "--roll"),
        ("addchar --roll 1 --method VII", "neither a method file nor one of I, II"),
        ("addchar --roll 1 --race elf", "go with --npc"),
        ("addchar --npc 1 --world Dragonlanse", "did you mean Dragonlance?"),
        ("addchar --npc 1 --race mul", "Standard has no race mul"),
        ("addchar --npc 1 --race dwarf --class mage", "no Dwarf can be a Mage"),
        ("addchar --npc 1 --level 5-2", "a rising range such as 2-5"),
        ("addchar --npc 1 --group wizzard", "did you mean Wizard?"),
        ("addchar --npc 1 --alignment nice", "nice is not an alignment"),
        ("addchar --npc 1 --class paladin --alignment evil", "no character can be a Paladin and evil"),
        ("addchar --roll 1 --format json", "--format goes with"),
        ("addchar --npc 1 --race elf --class fighter --level 13", "the limit is 12"),
    ] {
        let Run { status, stdout, stderr } = exec(folder.path(), words);
        assert!(status == 2 && stdout.is_empty() && stderr.contains(said), "{words}: {stderr}");
    }
}

#[test]
fn copied_data_files_take_effect_and_are_not_copied_over() {
    let folder = tempdir().unwrap();
    assert_eq!(output(folder.path(), "addchar --copy-data").matches(" copied").count(), 12);
    let races = folder.path().join("RACES.TXT");
    fs::write(&races, fs::read_to_string(&races).unwrap().replace("Kender;", "Kobold;")).unwrap();
    assert_eq!(output(folder.path(), "addchar --copy-data").matches("was kept").count(), 12);
    assert_eq!(values(&output(folder.path(), "addchar --npc 1 --race kobold"), "Race"), ["Kobold"]);
}

#[test]
fn convert_keeps_the_old_file_its_encoding_and_any_earlier_copy() {
    let folder = tempdir().unwrap();
    let (path, read) = (|name| folder.path().join(name), |name| fs::read(folder.path().join(name)).unwrap());
    assert!(output(folder.path(), "convert").contains("already in the new format"));
    fs::write(path("classes.txt"), OLD_CLASS).unwrap();
    fs::write(path("CLASSES.OLD"), "older").unwrap();
    let refused = exec(folder.path(), "addchar --npc 1");
    assert!(
        refused.status == 1
            && refused.stderr.contains("CLASSES.TXT:5: ")
            && refused.stderr.contains("run CONVERT")
    );
    assert!(
        output(folder.path(), "convert").contains("1 class converted. The old file is kept as CLASSES.001")
    );
    let new = read("classes.txt");
    assert!(new.starts_with(&OLD_CLASS[..60]) && new.ends_with(b"none; # no spells\r\nnone;\r\n"));
    assert_eq!([read("CLASSES.001"), read("CLASSES.OLD")], [OLD_CLASS, b"older"]);
    assert!(output(folder.path(), "convert").contains("already in the new format"));
    assert_eq!(values(&output(folder.path(), "addchar --npc 1"), "Class"), ["Fighter"]);

    fs::write(path("classes.txt"), &OLD_CLASS[..100]).unwrap();
    let failed = exec(folder.path(), "convert");
    assert!(
        failed.status == 1 && failed.stderr.contains("CLASSES.TXT:6: expected the XP"),
        "{}",
        failed.stderr
    );
    assert!(read("classes.txt") == OLD_CLASS[..100] && !path("CLASSES.002").exists());
}

fn sample(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)).unwrap()
}

fn json(text: &str) -> Vec<Value> {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_party_has_the_levels_group_and_alignment_asked_for() {
    let folder = tempdir().unwrap();
    let party = json(&output(
        folder.path(),
        "addchar --npc 60 --race human --level 2-5 --group priest --alignment evil --format json",
    ));
    let levels: BTreeSet<i64> =
        party.iter().map(|one| one["classes"][0]["level"].as_i64().unwrap()).collect();
    assert_eq!(Vec::from_iter(levels), [2, 3, 4, 5]);
    // A druid cannot be evil.
    assert!(
        party.iter().all(|one| one["classes"][0]["name"] == "Cleric"
            && one["alignment"].as_str().unwrap().ends_with("Evil"))
    );
    assert!(json(&output(folder.path(), "addchar --npc 0 --format json")).is_empty());
}

#[test]
fn every_form_has_the_same_figures() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("A.CHR"), sample("addchar-character-2.chr")).unwrap();
    let print = |format| exec(folder.path(), &format!("addchar --sheet A --format {format}")).stdout;
    // A priest of level 5, with Strength 17 and a dwarf's +3 for Constitution 12.
    let block = print("block");
    assert!(block.contains("\nAC 4 (Hide armor, Small shield); MV 6; hp 25; THAC0 18;"), "{block}");
    assert!(
        block.contains("saves 9/10/12/15/11, poison 6") && block.contains("Warhammer THAC0 17, 1d4+2/1d4+1")
    );
    assert!(print("html").contains("<h3>Armor class</h3><strong>4</strong>"));
    let (stored, fresh) = (&json(&sample("addchar-characters-1.json"))[0], &json(&print("json"))[0]);
    assert_eq!([&fresh["armor_class"], &fresh["hit_points"], &fresh["attacks"][0]["thac0"]], [4, 25, 17]);
    for (key, value) in stored.as_object().unwrap() {
        assert_eq!(discriminant(value), discriminant(&fresh[key]), "{key}");
    }
}

#[test]
fn an_owners_text_stays_text_in_every_form() {
    const OWN: &str = "</title><script>\"x\" & 李\\";
    let folder = tempdir().unwrap();
    let mut sheet = sample("addchar-character-2.chr").replace("Sex  ", &format!("{OWN} : {OWN}\nSex"));
    for place in ["Bromra", "Wand of wonder", "her mother's", "Owes the temple"] {
        sheet = sheet.replace(place, OWN);
    }
    fs::write(folder.path().join("A.CHR"), sheet + "\x1b[2J").unwrap();
    let print = |format| exec(folder.path(), &format!("addchar --sheet A --format {format}")).stdout;
    let html = print("html");
    assert_eq!(html.matches("&lt;/title&gt;&lt;script&gt;&quot;x&quot; &amp; 李\\").count(), 8);
    assert!(!html.contains("<script") && !html.contains('\x1b'));
    assert_eq!(json(&print("json"))[0]["name"], OWN);
    assert!(print("block").starts_with(OWN));
}

#[test]
fn saving_says_where_the_files_are_and_raising_where_it_looked() {
    let folder = tempdir().unwrap();
    let home = folder.path().canonicalize().unwrap();
    let line = output(&home, "addchar --npc 1 --save --format html");
    let file = line.split(' ').next().unwrap();
    assert!(line.contains(home.join(file).to_str().unwrap()), "{line}");
    // The same dice give the same name, and the exported page alone makes that name count as taken.
    let page = home.join(file).with_extension("HTM");
    fs::remove_file(home.join(file)).unwrap();
    fs::write(&page, "mine").unwrap();
    assert!(!output(&home, "addchar --npc 1 --save --format html").starts_with(file));
    assert_eq!(fs::read_to_string(page).unwrap(), "mine");

    let missing = exec(&home, "addchar --sheet nobody");
    assert!(missing.status == 1 && missing.stderr.contains(home.join("nobody.CHR").to_str().unwrap()));
    let screen = headless(
        &home,
        "machine --drive .\nrun addchar --world std\ntype \"raise\\rnobody\\r\"\nwait \"looked\"\ntext -",
    );
    assert!(screen.contains("C:\\nobody.CHR") && !screen.contains(home.to_str().unwrap()), "{screen}");
}

#[test]
fn stored_data_files_take_effect_and_a_world_without_races_brings_a_warning() {
    let folder = tempdir().unwrap();
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/addchar-data-1")).unwrap()
    {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let Run { status, stdout, stderr } = exec(folder.path(), "addchar --check");
    assert!(
        status == 0 && stdout.contains("The Isles: 1 races") && stdout.contains("The Void: 0 races"),
        "{stdout}"
    );
    assert!(stderr.starts_with("Warning: The Void has no races") && stderr.lines().count() == 1, "{stderr}");
    let npc = |class| {
        output(
            folder.path(),
            &format!("addchar --npc 1 --world isles --level 4 --class {class} --format block"),
        )
    };
    for (class, parts) in [
        ("cleric", &["Grukash: Half-orc Cleric 4", "(Sealskin)", "Tusks (2 damage)", "(1) Calm sea x"][..]),
        ("mage", &["(1) Spark x3"]),
        ("psionicist", &["Sea legs"]),
    ] {
        let block = npc(class);
        assert!(parts.iter().all(|part| block.contains(part)), "{block}");
    }
}

#[test]
#[ignore = "needs chromium and pdfinfo"]
fn every_printed_sheet_fits_one_page() {
    let folder = tempdir().unwrap();
    let wishes =
        ["--level 1-20", "--world DS --race half-elf --class defiler/templar/psionicist --level 1-20"];
    for wish in wishes {
        fs::write(
            folder.path().join("a.html"),
            output(folder.path(), &format!("addchar --npc 40 {wish} --format html")),
        )
        .unwrap();
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let mut chromium = Command::new("chromium");
        chromium.args([
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
        ]);
        chromium.args(is_root.then_some("--no-sandbox")).args([
            "--user-data-dir=profile",
            "--print-to-pdf=a.pdf",
            "a.html",
        ]);
        assert!(chromium.current_dir(folder.path()).output().unwrap().status.success());
        let info = Command::new("pdfinfo").arg(folder.path().join("a.pdf")).output().unwrap().stdout;
        let pages = String::from_utf8_lossy(&info)
            .lines()
            .find_map(|line| line.strip_prefix("Pages:")?.trim().parse().ok());
        assert_eq!(pages, Some(40), "{wish}");
    }
}

/// The cells of the table that follows `heading`.
fn table<'a>(text: &'a str, heading: &str) -> Vec<Vec<&'a str>> {
    let lines = text[text.find(heading).unwrap()..].lines().skip_while(|line| !line.starts_with('|'));
    let rows = lines.take_while(|line| line.starts_with('|')).filter(|line| !line.starts_with("|--"));
    rows.map(|row| row.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

/// Whether a cell such as `7` or `8-9` covers the score.
fn covers(cell: &str, score: i32) -> bool {
    let (low, high) = cell.split_once('-').unwrap_or((cell, cell));
    low.parse().is_ok_and(|low: i32| low <= score) && high.parse().is_ok_and(|high: i32| score <= high)
}

#[test]
#[ignore = "needs ../shared"]
fn every_score_gives_the_values_of_the_transcribed_tables() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempdir().unwrap());
    let facts = fs::read_to_string(root.join("../shared/facts/addchar-rules.md")).unwrap();
    let [strength, dexterity, constitution, mind] =
        ["### Strength", "### Dexterity", "| Con | hp", "### Intelligence"]
            .map(|heading| table(&facts, heading));
    let fighter = output(folder.path(), "addchar --npc 1 --class fighter --race human");
    let (top, rest) = fighter.split_once("Attributes :").unwrap();
    let plain = (3..=25).map(|score| (score, score.to_string(), None));
    let exceptional = ["01-50", "51-75", "76-90", "91-99", "00"].into_iter();
    let exceptional = exceptional.flat_map(|band| {
        band.split('-').map(move |end| (18, format!("18({end})"), Some(format!("18/{band}"))))
    });
    for (score, typed, band) in plain.chain(exceptional) {
        let others = ["Dex", "Con", "Int", "Wis", "Cha"].map(|name| format!("{name} {score}\n")).concat();
        let sheet =
            format!("{top}Attributes :\nStr {typed}\n{others}{}", &rest[rest.find("Adjustments").unwrap()..]);
        fs::write(folder.path().join("A.CHR"), sheet).unwrap();
        let sheet = exec(folder.path(), "addchar --sheet A").stdout.replace("\n      :", "");
        let is_row = |row: &&[&str]| band.as_ref().map_or(covers(row[0], score), |band| row[0] == band);
        let s = strength.iter().flat_map(|row| row.chunks(7)).find(is_row).unwrap();
        let d = dexterity[0].iter().position(|cell| covers(cell, score)).unwrap();
        let c = constitution.iter().flat_map(|row| row.chunks(7)).find(|row| covers(row[0], score)).unwrap();
        let m = mind.iter().find(|row| covers(row[0], score)).unwrap();
        let given = |cell: &str, text: String| if cell == "-" { String::new() } else { text };
        for line in [
            format!(
                "hit {}, damage {}, weight {}, press {}, doors {}, bars {}%",
                s[1], s[2], s[3], s[4], s[5], s[6]
            ),
            format!("reaction {0}, missile {0}, defense {1}\n", dexterity[1][d], dexterity[2][d]),
            format!(
                "hit points {}, shock {}%, resurrection {}%, poison {}",
                c[1].rsplit('(').next().unwrap().trim_end_matches(')'),
                c[3],
                c[4],
                c[5]
            ),
            given(c[6], format!("regains 1 hp in {} turn", c[6])),
            format!(
                "languages {}{}",
                m[1],
                given(m[2], format!(", spell level {}, learn {}%, {} per level", m[2], m[3], m[4]))
            ),
            given(m[5], format!("illusions up to level {}\n", m[5])),
            format!(
                "magic defense {}, spell failure {}%{}\n",
                m[6],
                m[8],
                given(m[7], format!(", bonus spells {}", m[7].replace(' ', "/")))
            ),
            format!("henchmen {}, loyalty {}, reaction {}\n", m[9], m[10], m[11]),
        ] {
            assert!(sheet.contains(&line), "{typed}: {line}\n{sheet}");
        }
    }
}

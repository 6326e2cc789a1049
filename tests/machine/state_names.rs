//! A state names its fields and variants, so those names are a stored format. `tests/states/names.txt` lists them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use syn::{Attribute, Fields, Item, Meta};

/// The layers whose types can be in a state.
const LAYERS: [&str; 6] = ["hardware", "bios", "vfs", "dos", "board", "machine"];

/// Each name, as in `Type.field`, and whether a state that lacks it can be read.
type Names = BTreeMap<String, bool>;

/// The items of every `#[attribute(...)]`, with no spaces.
fn settings(attributes: &[Attribute], attribute: &str) -> Vec<String> {
    let lists = attributes.iter().filter_map(|found| match &found.meta {
        Meta::List(list) if list.path.is_ident(attribute) => Some(list.tokens.to_string().replace(' ', "")),
        _ => None,
    });
    lists.flat_map(|list| Vec::from_iter(list.split(',').map(String::from))).collect()
}

fn has_default(attributes: &[Attribute]) -> bool {
    settings(attributes, "serde").iter().any(|setting| setting.starts_with("default"))
}

fn add(names: &mut Names, owner: &str, name: &str, attributes: &[Attribute], may_be_missing: bool) {
    let settings = settings(attributes, "serde");
    if settings.iter().any(|setting| setting == "skip") {
        return;
    }
    let stored = settings.iter().find_map(|setting| setting.strip_prefix("rename="));
    let name = stored.map_or(name, |stored| stored.trim_matches('"'));
    let aliases = settings.iter().filter_map(|setting| setting.strip_prefix("alias="));
    let aliases = Vec::from_iter(aliases.map(|alias| alias.trim_matches('"')));
    for known in aliases.iter().chain([&name]) {
        names.insert(format!("{owner}.{known}"), may_be_missing || !aliases.is_empty());
    }
}

fn add_fields(names: &mut Names, owner: &str, fields: &Fields, all_have_defaults: bool) {
    for (index, field) in fields.iter().enumerate() {
        let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
        add(names, owner, &name, &field.attrs, all_have_defaults || has_default(&field.attrs));
    }
}

fn add_source(names: &mut Names, source: &str) {
    let is_stored =
        |attributes| settings(attributes, "derive").iter().any(|name| name.ends_with("Deserialize"));
    for item in &syn::parse_file(source).unwrap().items {
        match item {
            Item::Struct(item) if is_stored(&item.attrs) => {
                add_fields(names, &item.ident.to_string(), &item.fields, has_default(&item.attrs));
            }
            Item::Enum(item) if is_stored(&item.attrs) => {
                for variant in &item.variants {
                    add(names, &item.ident.to_string(), &variant.ident.to_string(), &variant.attrs, true);
                    add_fields(names, &format!("{}::{}", item.ident, variant.ident), &variant.fields, false);
                }
            }
            _ => {}
        }
    }
}

fn add_folder(names: &mut Names, folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            add_folder(names, &path);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            add_source(names, &fs::read_to_string(path).unwrap());
        }
    }
}

/// `list` has a line for each type: its name, and then the names in it.
fn problems(list: &str, present: &Names) -> Vec<String> {
    let mut listed = Vec::new();
    for mut words in list.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace) {
        let owner = words.next().unwrap_or_default();
        listed.extend(words.map(|name| format!("{owner}.{name}")));
    }
    let gone = listed.iter().filter(|name| !present.contains_key(*name));
    let mut problems = Vec::from_iter(gone.map(|name| format!("{name} is gone: keep it as an alias")));
    for (name, may_be_missing) in present.iter().filter(|(name, _)| !listed.contains(name)) {
        let owner = &name[..=name.find('.').unwrap()];
        let is_type_new = !listed.iter().any(|listed| listed.starts_with(owner));
        problems.push(if *may_be_missing || is_type_new {
            format!("{name} is new: list it")
        } else {
            format!("{name} is new: give it a default, and list it")
        });
    }
    problems
}

#[test]
fn every_name_in_a_stored_state_is_still_known() {
    let mut names = Names::new();
    for layer in LAYERS {
        add_folder(&mut names, &Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    }
    let problems = problems(include_str!("../states/names.txt"), &names);
    assert!(problems.is_empty(), "tests/states/names.txt:\n{}", problems.join("\n"));
}

#[test]
fn a_lost_name_and_a_new_one_without_a_default_are_found() {
    let mut names = Names::new();
    let source = r#"#[derive(Deserialize)]
        struct Chip { #[serde(alias = "old")] renamed: u8, added: u8, #[serde(skip)] cache: u8 }"#;
    add_source(&mut names, source);
    let expected = [
        "Chip.lost is gone: keep it as an alias",
        "Chip.added is new: give it a default, and list it",
        "Chip.renamed is new: list it",
    ];
    assert_eq!(problems("Chip old lost", &names), expected);
}

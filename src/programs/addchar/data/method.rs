//! METHODS.TXT, and the file in which a method of one's own is kept.

use super::items::Items;
use super::reader::{Field, Reader};
use super::{Label, MAX_NAME_LENGTH, References, add_references, file};
use crate::Error;
use crate::programs::addchar::terms::{Method, VARIABLES};

const FORMAT_KEY: &str = "ADDCHAR method format";
const FORMAT: i32 = 1;

#[derive(Debug)]
pub struct Preset {
    pub(super) label: Label,
    pub title: String,
    pub description: String,
    pub method: Method,
}

fn keys() -> Vec<&'static str> {
    VARIABLES.iter().map(|variable| variable.name).chain([FORMAT_KEY]).collect()
}

fn method_of(items: &Items, whole: &Field) -> Result<Method, Error> {
    let mut method = Method::default();
    for variable in &VARIABLES {
        if let Some(value) = items.get(variable.name) {
            method[variable.id] = if variable.is_flag() {
                value.flag(variable.name)?.into()
            } else {
                value.number(variable.name, variable.range.clone())?
            };
        }
    }
    method.check().map_err(|(variable, reason)| {
        items.get(VARIABLES[variable as usize].name).unwrap_or(whole).error(reason)
    })?;
    Ok(method)
}

pub fn parse<'a>(reader: &mut Reader<'a>, references: &mut References<'a>) -> Result<Preset, Error> {
    let name = reader.first("a method's short name")?.name("a short name", MAX_NAME_LENGTH)?;
    let title = reader.next("the method's title")?.text;
    let worlds = reader.next("the method's worlds")?;
    add_references(references, worlds.words(), file::WORLDS);
    let description = reader.description()?;
    let variables = reader.long("the method's variables")?;
    let method = method_of(&Items::parse(variables.clone(), &keys())?, &variables)?;
    Ok(Preset { label: Label::new(name, &worlds), title, description, method })
}

/// Reads a method file: a variable on each line. Those left out are as in 3d6 rolled in order.
pub fn read(file: &str, text: &str) -> Result<Method, Error> {
    let (mut reader, mut entries) = (Reader::new(file, text), Vec::new());
    while reader.peek().is_some() {
        entries.extend(reader.rest_of_line().split(|glyph| glyph == ',' || glyph == ';'));
    }
    let top = Field::new(file, 1, "");
    let version =
        entries.iter().filter_map(|entry| entry.split_once(&['=', ':'])).find(|(key, _)| key.is(FORMAT_KEY));
    if let Some((_, version)) = version.filter(|(_, version)| version.text != FORMAT.to_string()) {
        return Err(version.expected(&format!("format {FORMAT}, which this ADDCHAR reads")));
    }
    let items = Items::of(entries, top.clone(), &keys())?;
    if items.is_empty() {
        return Err(top.expected("lines such as \"Number of dice per roll : 4\""));
    }
    method_of(&items, &top)
}

pub fn write(method: &Method) -> String {
    let line = |name: &str, value: String| format!("{name:34}: {value}\n");
    let variables = VARIABLES.iter().map(|variable| line(variable.name, variable.show(method)));
    line(FORMAT_KEY, FORMAT.to_string()) + &variables.collect::<String>()
}

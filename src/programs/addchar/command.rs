//! ADDCHAR's command line, and the jobs that need no screen.

use super::data::{self, Data, Magic, Record, Setting};
use super::export::Format;
use super::files::{self, CHARACTER, METHOD, NameGenerator};
use super::rules::character::Character;
use super::rules::npc::{self, NpcFilter, NpcGenerator, Party};
use super::rules::roller::Roller;
use super::rules::{joined, parse_experience};
use super::sheet::Warning;
use super::terms::{Ability, MAX_EXPERIENCE, MAX_LEVEL, Method, shuffle};
use super::{screens, sheet};
use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::programs::batch_job;
use clap::{ArgGroup, Parser, value_parser};
use std::ops::RangeInclusive;

const MAX_ROLLS: i64 = 10_000_000;
const MAX_CHARACTERS: i64 = 100_000;
const PARTY_SIZE: u32 = 4;
const ROLLS_AT_ONCE: u32 = 1_000;

/// Makes and raises AD&D 2nd edition characters. With no job named, it does so on the screen.
#[derive(Parser)]
#[command(name = "addchar", no_binary_name = true, group = ArgGroup::new("job"))]
struct Arguments {
    /// Print N lines of six scores: Str Dex Con Int Wis Cha
    #[arg(long, value_name = "N", group = "job", value_parser = value_parser!(u32).range(..=MAX_ROLLS))]
    roll: Option<u32>,
    /// Print N whole characters
    #[arg(long, value_name = "N", group = "job", value_parser = value_parser!(u32).range(..=MAX_CHARACTERS))]
    npc: Option<u32>,
    /// Print a balanced party of N characters [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_CHARACTERS))]
    #[arg(conflicts_with_all = ["roll", "sheet", "check", "copy_data", "class", "group"])]
    party: Option<Option<u32>>,
    /// Print a saved character, recalculated
    #[arg(long, value_name = "FILE", group = "job")]
    sheet: Option<String>,
    /// Check the data files and count what they hold
    #[arg(long, group = "job")]
    check: bool,
    /// Copy the data files to the drive for editing
    #[arg(long, group = "job")]
    copy_data: bool,
    /// A world's name or code [default: the first]
    #[arg(long, value_name = "NAME")]
    world: Option<String>,
    /// I to VI, another of METHODS.TXT, or a method file
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// With --npc: the race
    #[arg(long, value_name = "NAME")]
    race: Option<String>,
    /// With --npc: a class, or several joined by /
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// With --npc: Warrior, Wizard, Priest, Rogue or Psionicist
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// With --npc: an alignment, or good, evil, lawful, chaotic
    #[arg(long, value_name = "NAME")]
    alignment: Option<String>,
    /// With --npc: the level of the highest class, such as 3 or 2-5
    #[arg(long, value_name = "N", value_parser = levels)]
    level: Option<RangeInclusive<i32>>,
    /// Write each NPC to a new file, or the sheet back to its own, instead of printing
    #[arg(long)]
    save: bool,
    /// With --npc or --sheet: the form to print [default: sheet]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    format: Option<Format>,
    /// With --sheet: raise it to this total first, or by +N
    #[arg(long, value_name = "N", value_parser = experience)]
    xp: Option<Experience>,
}

fn levels(text: &str) -> Result<RangeInclusive<i32>, String> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low @ 1..), Ok(high @ ..=MAX_LEVEL)) if low <= high => Ok(low..=high),
        _ => Err(format!("expected a level from 1 to {MAX_LEVEL}, or a rising range such as 2-5")),
    }
}

#[derive(Clone, Copy)]
enum Experience {
    Total(i64),
    Gained(i64),
}

fn experience(text: &str) -> Result<Experience, String> {
    let points = parse_experience(text).ok_or(format!("expected a whole number up to {MAX_EXPERIENCE}"))?;
    Ok(if text.starts_with('+') { Experience::Gained(points) } else { Experience::Total(points) })
}

impl Arguments {
    fn check(mut self) -> Result<Self, Error> {
        if let Some(size) = self.party {
            if size.zip(self.npc).is_some_and(|(size, count)| size != count) {
                return Err(Error::usage("--party and --npc give different numbers"));
            }
            self.npc = size.or(self.npc).or(Some(PARTY_SIZE));
        }
        let names = [&self.race, &self.class, &self.group, &self.alignment];
        let describes_npc = names.iter().any(|name| name.is_some()) || self.level.is_some();
        let mistake = if describes_npc && self.npc.is_none() {
            "--race, --class, --group, --alignment and --level go with --npc N"
        } else if self.format.is_some() && self.npc.is_none() && self.sheet.is_none() {
            "--format goes with --npc N or --sheet FILE"
        } else if self.save && self.npc.is_none() && self.sheet.is_none() {
            "--save goes with --npc N or --sheet FILE"
        } else if self.method.is_some() && self.npc.is_none() && self.roll.is_none() {
            "--method goes with --roll N or --npc N"
        } else if self.xp.is_some() && self.sheet.is_none() {
            "--xp goes with --sheet FILE"
        } else {
            return Ok(self);
        };
        Err(Error::usage(mistake))
    }
}

pub async fn main(pc: Pc, words: Vec<String>) -> Outcome {
    let Some(arguments) = batch_job::options::<Arguments>(&pc, words).await? else { return Ok(0) };
    let arguments = arguments.check()?;
    if arguments.copy_data {
        pc.print(&files::copy_data(&pc)?).await;
        return Ok(0);
    }
    let data = Data::load(&pc)?;
    let named = arguments.world.as_ref().map(|name| data.world(name).map_err(Error::usage)).transpose()?;
    let setting = Setting::new(&data, named.unwrap_or(&data.worlds[0]));
    let roller = || {
        let method =
            arguments.method.as_ref().map_or(Ok(setting.standard_method()), |name| method(&pc, &data, name));
        Roller::new(method?).map_err(Error::new)
    };
    match &arguments {
        &Arguments { roll: Some(count), .. } => roll(&pc, &roller()?, count).await,
        &Arguments { npc: Some(count), .. } => npcs(&pc, &setting, &roller()?, count, &arguments).await?,
        Arguments { sheet: Some(file), .. } => recalculate(&pc, &data, file, &arguments).await?,
        Arguments { check: true, .. } => print_counts(&pc, &data).await,
        _ if pc.has_screen() => screens::run(&pc, &data, named).await,
        _ => {
            return Err(Error::usage(
                "it needs the PC's own screen, as in `b800 run addchar`; --help lists the jobs that do not",
            ));
        }
    }
    Ok(0)
}

fn method(pc: &Pc, data: &Data, name: &str) -> Result<Method, Error> {
    if let Some(preset) = data.method(name) {
        return Ok(preset.method);
    }
    let exists = |name: &str| pc.drive().kind(name).map(|kind| kind.is_some());
    if !exists(name)? && !exists(&METHOD.complete(name))? {
        let known = data.names_in(data::file::METHODS).join(", ");
        return Err(Error::usage(format!("{name} is neither a method file nor one of {known}")));
    }
    let (file, text) = METHOD.read(pc, name)?;
    data::method::read(&file, &text)
}

async fn roll(pc: &Pc, roller: &Roller, count: u32) {
    let mut random = pc.random();
    for done in (0..count).step_by(ROLLS_AT_ONCE as usize).take_while(|_| !pc.has_output_failed()) {
        let mut lines = String::new();
        for _ in 0..ROLLS_AT_ONCE.min(count - done) {
            let (mut allocation, mut order) = (roller.roll(&mut random), Ability::ALL);
            shuffle(&mut order, &mut random);
            allocation.place_rest(order);
            lines.extend([joined(allocation.scores().values, " "), "\n".into()]);
        }
        pc.print(&lines).await;
    }
}

async fn npcs<'a>(
    pc: &Pc,
    setting: &'a Setting<'a>,
    roller: &Roller,
    count: u32,
    arguments: &Arguments,
) -> Result<(), Error> {
    let filter = NpcFilter {
        race: arguments.race.as_deref(),
        class: arguments.class.as_deref(),
        group: arguments.group.as_deref(),
        alignment: arguments.alignment.as_deref(),
        levels: arguments.level.clone(),
        is_for_party: false,
    };
    let mut random = pc.random();
    let make: Box<dyn FnMut() -> Character<'a> + '_> = if arguments.party.is_some() {
        let mut party = Party::new(setting, &filter).map_err(Error::usage)?;
        Box::new(move || party.next_member(roller, &mut random))
    } else {
        let generator = NpcGenerator::new(setting, &filter).map_err(Error::usage)?;
        Box::new(move || generator.make(roller, &mut random))
    };
    let characters = std::iter::repeat_with(make).take(count as usize);
    let format = arguments.format.unwrap_or_default();
    if arguments.save {
        return save(pc, characters, format).await;
    }
    pc.print(&format.opening(&format!("Characters of {}", setting.world.title))).await;
    for (index, character) in characters.enumerate().take_while(|_| !pc.has_output_failed()) {
        pc.print(&format.entry(&character, index == 0)).await;
    }
    pc.print(format.closing()).await;
    Ok(())
}

/// Saves each character's sheet, and a second file if another format is asked for.
async fn save(pc: &Pc, characters: impl Iterator<Item = Character<'_>>, format: Format) -> Result<(), Error> {
    let _lock = pc.when_unlocked(|| pc.drive().lock(".")).await?;
    let mut name_generator = CHARACTER.name_generator(pc).also_for(format.extension());
    for character in characters {
        let file = name_generator.fresh(&character.name);
        let beside = (format != Format::Sheet).then(|| file.replace(CHARACTER.extension, format.extension()));
        save_one(pc, &character, &file, beside, format).await?;
    }
    Ok(())
}

/// Writes the sheet to `file`, and `format` to the file `beside` it. Prints where they are.
async fn save_one(
    pc: &Pc,
    character: &Character<'_>,
    file: &str,
    beside: Option<String>,
    format: Format,
) -> Result<(), Error> {
    files::write_text(pc, file, &sheet::write(character))?;
    let mut line = format!("{file:12}  {:44}  {}", character.summary(), files::location(pc, file)?);
    if let Some(beside) = beside {
        files::write_text(pc, &beside, &format.document(character))?;
        line += &format!(" and {beside}");
    }
    pc.print(&(line + "\n")).await;
    Ok(())
}

/// Prints a saved character, recalculated and perhaps raised, or saves it again.
async fn recalculate(pc: &Pc, data: &Data, typed: &str, arguments: &Arguments) -> Result<(), Error> {
    let _lock = if arguments.save { Some(pc.when_unlocked(|| pc.drive().lock(".")).await?) } else { None };
    let (file, text) = CHARACTER.read(pc, typed)?;
    let saved = sheet::ParsedSheet::parse(&file, &text)?;
    let home = saved.world()?;
    let world =
        data.world(arguments.world.as_ref().unwrap_or(&home.text)).map_err(|cause| home.error(cause))?;
    let setting = Setting::new(data, world);
    let (mut character, warnings) = saved.character(&setting)?;
    let experience = match arguments.xp {
        Some(Experience::Total(total)) => total,
        Some(Experience::Gained(points)) => (character.experience + points).min(MAX_EXPERIENCE),
        None => character.experience,
    };
    let (levels, mut random) = (character.levels(), pc.random());
    character.raise(experience, &mut random).map_err(Error::usage)?;
    if character.levels() != levels {
        npc::fill_spells(&mut character, &mut random);
        npc::fill_powers(&mut character, &mut random);
    }
    for Warning { line, name, message } in warnings {
        pc.report(&format!("Warning: {}\n", Error::at(&file, line, format!("{name} {message}")))).await;
    }
    let format = arguments.format.unwrap_or_default();
    if !arguments.save {
        pc.print(&format.document(&character)).await;
        return Ok(());
    }
    let beside =
        (format != Format::Sheet).then(|| NameGenerator::new(pc, format.extension()).fresh(&character.name));
    save_one(pc, &character, &file, beside, format).await
}

async fn print_counts(pc: &Pc, data: &Data) {
    for world in &data.worlds {
        let setting = Setting::new(data, world);
        let counts = [
            (setting.races.len(), "races"),
            (setting.classes.len(), "classes"),
            (setting.proficiencies.len(), "proficiencies"),
            (setting.weapons.len(), "weapons and groups"),
            (setting.methods.len(), "methods"),
            (setting.gear.len(), "items"),
            (Magic::ALL.map(|magic| setting.spells(magic).len()).iter().sum(), "spells"),
            (setting.powers.len(), "powers"),
        ];
        let (title, code) = (&world.title, world.name());
        let counts = joined(counts.map(|(count, what)| format!("{count} {what}")), ", ");
        pc.print(&format!("{title}: {counts}\n")).await;
        if setting.races.is_empty() {
            let cure = format!("Name {code} in RACES.TXT, or give it \"based on = Std\" in WORLDS.TXT.");
            pc.report(&format!("Warning: {title} has no races, so no character can be made there. {cure}\n"))
                .await;
        }
    }
}

//! ADDCHAR's command line, and the jobs that need no screen.

use super::data::{self, Data, Setting};
use super::files::{self, CHARACTER, METHOD};
use super::rules::joined;
use super::rules::npc::{Maker, Wish};
use super::rules::roller::Roller;
use super::terms::dice::shuffle;
use super::terms::method::Method;
use super::terms::scores::Ability;
use super::terms::{MOST_EXPERIENCE, TOP_LEVEL};
use super::{screens, sheet};
use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::programs::batch_job;
use clap::{ArgGroup, Parser, value_parser};

const MOST_ROLLS: i64 = 10_000_000;
const MOST_CHARACTERS: i64 = 100_000;
const ROLLS_AT_ONCE: u32 = 1_000;

/// Makes and raises AD&D 2nd edition characters. With no job named, it does so on the screen.
#[derive(Parser)]
#[command(name = "addchar", no_binary_name = true, group = ArgGroup::new("job"))]
struct Arguments {
    /// Print N lines of six scores: Str Dex Con Int Wis Cha
    #[arg(long, value_name = "N", group = "job", value_parser = value_parser!(u32).range(..=MOST_ROLLS))]
    roll: Option<u32>,
    /// Print N whole characters
    #[arg(long, value_name = "N", group = "job", value_parser = value_parser!(u32).range(..=MOST_CHARACTERS))]
    npc: Option<u32>,
    /// Print a saved character, worked out afresh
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
    #[arg(long, value_name = "NAME", requires = "job", conflicts_with_all = ["sheet", "check", "copy_data"])]
    method: Option<String>,
    /// With --npc: the race
    #[arg(long, value_name = "NAME")]
    race: Option<String>,
    /// With --npc: a class, or several joined by /
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// With --npc: the level of the highest class
    #[arg(long, value_name = "N", value_parser = value_parser!(i32).range(1..=i64::from(TOP_LEVEL)))]
    level: Option<i32>,
    /// With --npc: write each to a new file instead
    #[arg(long)]
    save: bool,
    /// With --sheet: raise it to this total first
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..=MOST_EXPERIENCE))]
    xp: Option<i64>,
}

impl Arguments {
    fn check(self) -> Result<Self, Error> {
        let describes_npc = self.race.is_some() || self.class.is_some() || self.level.is_some() || self.save;
        match () {
            _ if describes_npc && self.npc.is_none() => {
                Err(Error::usage("--race, --class, --level and --save go with --npc N"))
            }
            _ if self.xp.is_some() && self.sheet.is_none() => {
                Err(Error::usage("--xp goes with --sheet FILE"))
            }
            _ => Ok(self),
        }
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
        Arguments { sheet: Some(file), .. } => pc.print(&recalculated(&pc, &data, file, &arguments)?).await,
        Arguments { check: true, .. } => pc.print(&census(&data)).await,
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
        let known = data.method_names().join(", ");
        return Err(Error::usage(format!("{name} is neither a method file nor one of {known}")));
    }
    let (file, text) = METHOD.read(pc, name)?;
    data::method::read(&file, &text)
}

async fn roll(pc: &Pc, roller: &Roller, count: u32) {
    let mut random = pc.random();
    for done in (0..count).step_by(ROLLS_AT_ONCE as usize).take_while(|_| !pc.is_unheard()) {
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

async fn npcs(
    pc: &Pc,
    setting: &Setting<'_>,
    roller: &Roller,
    count: u32,
    arguments: &Arguments,
) -> Result<(), Error> {
    let wish =
        Wish { race: arguments.race.as_deref(), class: arguments.class.as_deref(), level: arguments.level };
    let (maker, mut random) = (Maker::new(setting, &wish).map_err(Error::usage)?, pc.random());
    let _lock = arguments.save.then(|| pc.drive().lock(".")).transpose()?;
    let mut namer = arguments.save.then(|| CHARACTER.namer(pc));
    for index in (0..count).take_while(|_| arguments.save || !pc.is_unheard()) {
        let character = maker.make(roller, &mut random);
        let text = sheet::write(&character);
        match namer.as_mut().map(|namer| namer.fresh(&character.name)) {
            Some(file) => {
                files::write_text(pc, &file, &text)?;
                pc.print(&format!("{file:12}  {}\n", character.summary())).await;
            }
            None => pc.print(&format!("{}{text}", if index == 0 { "" } else { "\n" })).await,
        }
    }
    Ok(())
}

fn recalculated(pc: &Pc, data: &Data, typed: &str, arguments: &Arguments) -> Result<String, Error> {
    let (file, text) = CHARACTER.read(pc, typed)?;
    let saved = sheet::Saved::parse(&file, &text)?;
    let home = saved.world()?;
    let world =
        data.world(arguments.world.as_ref().unwrap_or(&home.text)).map_err(|cause| home.error(cause))?;
    let setting = Setting::new(data, world);
    let mut character = saved.character(&setting)?;
    let experience = arguments.xp.unwrap_or(character.experience);
    character.raise(experience, &mut pc.random()).map_err(Error::usage)?;
    Ok(sheet::write(&character))
}

fn census(data: &Data) -> String {
    let of_world = |world| {
        let Setting { world, methods, races, classes, proficiencies, weapons, .. } =
            Setting::new(data, world);
        format!(
            "{}: {} races, {} classes, {} proficiencies, {} weapons and groups, {} methods\n",
            world.title,
            races.len(),
            classes.len(),
            proficiencies.len(),
            weapons.len(),
            methods.len()
        )
    };
    data.worlds.iter().map(of_world).collect()
}

//! TERMSET's dialogue: choose or define a terminal, test it, name it and store it.

use super::feature_test;
use super::questions::{self, ask, confirm};
use crate::Error;
use crate::pc::{Outcome, Pc};
use crate::terminal::database::{self, DEFAULT, SYSTEM_FILE, terminals};
use crate::terminal::definition::{Definition, KIND, VERSION};
use crate::terminal::psf::{Psf, Set, number};
use crate::terminal::search::{self, DataFile};

const LONGEST_NAME: usize = 16;
const MENU: &str = "
  1  Choose a standard terminal type
  2  Reuse a configuration made earlier
  3  Define a new terminal
  4  Go back to automatic: no default, and each console gets its own type

";

/// Why the dialogue ended before anything was stored.
enum Abort {
    Cancelled,
    Failed(Error),
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn answered<T>(answer: Option<T>) -> Result<T, Abort> {
    answer.ok_or(Abort::Cancelled)
}

pub async fn run(pc: &Pc) -> Outcome {
    match converse(pc).await {
        Ok(()) => {}
        Err(Abort::Failed(error)) => return Err(error),
        Err(Abort::Cancelled) if pc.is_batch() => {
            return Err(Error::new("the input ended; nothing was changed"));
        }
        Err(Abort::Cancelled) => pc.print("Nothing was changed.\n").await,
    }
    Ok(0)
}

async fn converse(pc: &Pc) -> Result<(), Abort> {
    let mut location = database::system_location(pc);
    database::load(pc, &location)?;
    pc.print("TERMSET: terminal configuration. Enter takes the [answer]; Esc gives up.\n").await;
    let Some(mut set) = choose_source(pc, &mut location).await? else {
        return Ok(make_automatic(pc, &location).await?);
    };
    while !pc.is_batch()
        && answered(confirm(pc, "Test it? Only if it is the terminal you are at.", true).await)?
    {
        if answered(feature_test::run(pc, Definition::from_set(&location.path(), &set)?).await)? {
            pc.print("Everything works.\n").await;
            break;
        }
        answered(confirm(pc, "Change the definition?", true).await.filter(|&yes| yes))?;
        answered(questions::define(pc, &mut set).await)?;
    }
    let set = name(pc, &database::load(pc, &location)?, &set).await?;
    let is_default = answered(confirm(pc, "Make it the default, which programs use?", true).await)?;
    let default = is_default.then(|| set.renamed(DEFAULT));
    Psf::store(pc, &location, &Vec::from_iter([set.clone()].into_iter().chain(default))).await?;
    let how = if is_default { "It is".into() } else { format!("TERMSET {} makes it", set.name) };
    pc.print(&format!("{} is stored in {}. {how} the default.\n", set.name, location.path())).await;
    if is_default {
        pc.print("It is now used on every console. TERMSET AUTO undoes that.\n").await;
    }
    Ok(())
}

pub async fn make_automatic(pc: &Pc, location: &DataFile) -> Result<(), Error> {
    let change = if database::forget_default(pc, location).await? {
        format!("The default is removed from {}.", location.path())
    } else {
        "No default was saved.".into()
    };
    pc.print(&format!("{change}\nPrograms use the standard type that fits the console.\n")).await;
    Ok(())
}

/// Changes `location` if the user says where the earlier configurations are. Returns `None` for automatic.
async fn choose_source(pc: &Pc, location: &mut DataFile) -> Result<Option<Set>, Abort> {
    loop {
        pc.print(MENU).await;
        let (file, suggested) = match answered(ask(pc, "Which?", "1", |answer| number(answer, 1, 4)).await)? {
            1 => (database::standard_types(pc)?, database::fitting_type(pc)),
            2 => {
                if !pc.drive().is_stored(&location.path())? {
                    *location = answered(search::ask(pc, SYSTEM_FILE).await)?;
                }
                (database::load(pc, location)?, String::new())
            }
            3 => {
                let mut set = Set::new(KIND, "", VERSION);
                return answered(questions::define(pc, &mut set).await).map(|()| Some(set));
            }
            _ => return Ok(None),
        };
        let sets: Vec<&Set> = terminals(&file).filter(|set| set.name != DEFAULT).collect();
        if sets.is_empty() {
            pc.print(&format!("There are none in {}.\n", file.path)).await;
            continue;
        }
        let mut set = answered(pick(pc, &sets, &suggested).await)?.clone();
        Definition::from_set(&file.path, &set)?;
        if answered(confirm(pc, "Change any of its details?", false).await)? {
            answered(questions::define(pc, &mut set).await)?;
        }
        return Ok(Some(set));
    }
}

/// Lists `sets` in two columns, and takes a number or a name.
async fn pick<'a>(pc: &Pc, sets: &[&'a Set], suggested: &str) -> Option<&'a Set> {
    let entry = |index: usize| {
        let set = sets.get(index)?;
        Some(format!("{:.38}", format!("{:3}  {:9} {}", index + 1, set.name, set.get("description"))))
    };
    let rows = sets.len().div_ceil(2);
    for row in 0..rows {
        let line = format!("{:39}{}", entry(row)?, entry(rows + row).unwrap_or_default());
        pc.print(&format!("{}\n", line.trim_end())).await;
    }
    let named = |name: &str| sets.iter().copied().find(|set| set.name == name.to_uppercase());
    let parse = |answer: &str| {
        let numbered = || number(answer, 1, sets.len()).ok().map(|number| sets[number - 1]);
        named(answer).or_else(numbered).ok_or_else(|| "expected a number or a name from the list".to_owned())
    };
    ask(pc, "Which terminal?", &named(suggested).unwrap_or(sets[0]).name, parse).await
}

async fn name(pc: &Pc, file: &Psf, set: &Set) -> Result<Set, Abort> {
    let parse = |name: &str| {
        let is_plain = name.chars().all(|glyph| glyph.is_ascii_alphanumeric() || "-_.".contains(glyph));
        let is_valid = is_plain && (1..=LONGEST_NAME).contains(&name.len());
        let error = || format!("expected up to {LONGEST_NAME} letters, digits, dots and dashes");
        is_valid.then(|| set.renamed(name)).ok_or_else(error)
    };
    loop {
        let named = answered(ask(pc, "Name of this configuration?", &set.name, parse).await)?;
        let differs = file.find(KIND, &named.name).is_some_and(|old| old.to_string() != named.to_string());
        if !differs || answered(confirm(pc, &format!("Replace the earlier {}?", named.name), true).await)? {
            return Ok(named);
        }
    }
}

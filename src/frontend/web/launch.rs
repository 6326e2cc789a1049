//! Turns the parameters of a page's link into a script.

use super::host::{ALL_FILES, Browser};
use super::request::{LinkParams, ShelfChoice};
use crate::hardware::clock::Time;
use crate::pc::Catalog;
use crate::programs::launch::FileType;
use crate::script::{Script, quote};
use crate::session::package::why_unusable;
use crate::session::{Files, Host, Launch, Lookup, Options, Session};
use crate::{Error, text};
use std::path::Path;

/// A program that cannot be loaded ends once its message has been printed.
const MESSAGE_TIME: Time = Time::from_millis(100);
const HINT: &str = "Open a DOS program or its zip, or drop it here";

/// A link's parts are the `machine` and `run` lines of a script.
fn parse(link: &LinkParams, host: &Browser) -> Result<Script, Error> {
    let run = match link.run.as_str() {
        "" => String::new(),
        "." => format!("run {} {}", quote(ALL_FILES), link.args),
        program => format!("run {} {}", quote(program), link.args),
    };
    let lines = [format!("machine {}", link.machine), run].map(|line| line.replace(char::is_control, " "));
    Script::parse(&lines.join("\n"), "the link", Path::new(""), host)
}

/// The options that the link itself names.
pub fn given_options(host: &Browser) -> Result<Options, Error> {
    Ok(parse(&host.link, host)?.launch.options)
}

/// Makes `launch` start a title as it was last started.
pub fn choose_title(launch: &mut Launch, choice: &ShelfChoice, host: &Browser) -> Result<(), Error> {
    let title = host.library()?.package(&choice.package).and_then(|package| {
        let mut title = package.title(&choice.program);
        title.read().map(|()| title)
    });
    let start = title.map_err(|cause| Error::file(&choice.program, &cause))?.record.start;
    if start.command.is_empty() {
        return Err(Error::new(format!("{} is no longer on the shelf", choice.program)));
    }
    launch.command = start.command;
    launch.options.cd = start.cd;
    Ok(())
}

fn load_recording(name: &str, host: &Browser) -> Result<Script, Error> {
    let path = Path::new(name);
    let source = text::decode(&host.read(path).map_err(|cause| Error::file(name, &cause))?);
    let script = Script::parse(&source, name, path.parent().unwrap_or(path), host)?;
    // Asks for the script's input files now, since it cannot wait for a fetch while it plays.
    for input in &script.inputs {
        host.is_file(input);
    }
    Ok(script)
}

pub fn resolve(link: &LinkParams, host: &Browser, catalog: &Catalog) -> Result<Script, Error> {
    let mut script = parse(link, host)?;
    if link.play.is_empty() {
        let launch = &mut script.launch;
        let live = Options { seed: Some(link.seed), date: link.date.parse().ok(), ..Options::default() };
        launch.options = std::mem::take(&mut launch.options).or(live);
        launch.settings.menu.hint = HINT.into();
        if launch.command.is_empty() {
            launch.command = catalog.menu_command();
        }
    } else {
        let overrides = std::mem::replace(&mut script, load_recording(&link.play, host)?).launch;
        script.override_with(overrides.options, overrides.command);
        script.check_layout()?;
    }
    let launch = &mut script.launch;
    launch.options = std::mem::take(&mut launch.options).without_captures();
    launch.options.drive = launch.options.drive.as_ref().map(|path| launch.folder.join(path));
    launch.resolve(host, catalog, &Lookup { default_drive: None, can_ask: true })?;
    Ok(script)
}

/// Fails if the session's program is a file that DOS cannot run.
pub fn check_program(session: &mut Session, script: &Script) -> Result<(), Error> {
    let file = script.launch.command.first().filter(|name| FileType::of(name).is_some());
    let Some(file) = file else { return Ok(()) };
    if let Some(cause) = why_unusable(&mut session.machine.drives(), file) {
        return Err(Error::new(cause));
    }
    if session.machine.binary_path().is_none() {
        session.run_until(MESSAGE_TIME)?;
    }
    match session.machine.outcome() {
        Some(Err(error)) if session.machine.binary_path().is_none() => Err(error.clone()),
        _ => Ok(()),
    }
}

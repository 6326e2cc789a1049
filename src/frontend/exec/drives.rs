//! Which folder is C: for a batch job.

use crate::Error;
use crate::os::native::Native;
use crate::os::paths::data_folder;
use crate::pc::Catalog;
use crate::session::{Host, Launch, Lookup};
use crate::vfs::{DRIVE_C, join, split, split_drive};
use std::path::Path;

const CURRENT_FOLDER: &str = ".";
const ROOT: &str = "C:\\";

/// A job works in the current folder, wherever its program is. A tool for settings works where `b800 run` reads them.
pub fn resolve(launch: &mut Launch, catalog: &Catalog) -> Result<(), Error> {
    let (name, arguments) = (&launch.command[0], &launch.command[1..]);
    let built_in = catalog.find(name).ok();
    let is_for_settings = built_in
        .as_ref()
        .is_some_and(|tool| tool.manages_settings && (!tool.host_paths || arguments.is_empty()));
    let default_drive = if is_for_settings { data_folder() } else { Some(CURRENT_FOLDER.into()) };

    let options = &mut launch.options;
    let has_chosen_folder = options.cd.is_some() || options.drives().any(|(drive, _)| drive == DRIVE_C);
    let host_file =
        Native.find_program(&launch.folder, name).filter(|_| built_in.is_none() && !has_chosen_folder);
    let here = Native.real_path(Path::new(CURRENT_FOLDER));
    let elsewhere = host_file.filter(|(folder, _)| Some(folder) != here.as_ref());
    if let Some((folder, file)) = &elsewhere {
        options.drive = Some(CURRENT_FOLDER.into());
        launch.command[0] = folder.join(file).to_string_lossy().into();
    }
    launch.resolve(&Native, catalog, &Lookup { default_drive, can_ask: false })?;
    // A compiler finds its passes, and a batch file its tools, beside the program.
    let program = launch.command[0].replace('/', "\\");
    if program.contains('\\') && launch.options.env.iter().all(|(name, _)| name != "PATH") {
        let start = resolved(ROOT, &launch.options.cd.as_deref().unwrap_or(ROOT).replace('/', "\\"));
        let program = resolved(&start, &program);
        let folder = split(&program).0;
        if folder != ROOT {
            launch.options.env.push(("PATH".into(), format!("{ROOT};{folder}")));
        }
    }
    Ok(())
}

/// `path` with its drive and from the root, if the current folder is `start`.
fn resolved(start: &str, path: &str) -> String {
    match split_drive(path) {
        (Some(_), _) => path.into(),
        (None, rest) if rest.starts_with('\\') => {
            format!("{}{rest}", start.split('\\').next().unwrap_or_default())
        }
        (None, rest) => join(start, rest),
    }
}

//! Recordings of earlier releases hold some settings as environment variables. This makes them settings again.
//! The variables stay, since SET showed them in the recorded run.

use crate::session::Launch;

const GALAXY_OPTION: &str = "--galaxy";

pub fn variables_to_settings(launch: &mut Launch) {
    for (name, value) in launch.options.env.clone() {
        match name.as_str() {
            "B800_HOTKEYS" => launch.settings.menu.hint = value,
            "B800_TITLE" => launch.settings.menu.labels.title = value,
            "B800_INITIALS" => launch.settings.names.initials_only = true,
            "B800_REFUSED" => launch.settings.names.refuse(value.split_whitespace()),
            "B800_SERVE" => launch.settings.server_speed = Some(value.parse().unwrap_or(1.0)),
            // The text of the file that DECWAR's command line names.
            "B800_GALAXY" => {
                let mut words = launch.command.iter().flat_map(|word| word.splitn(2, '='));
                words.find(|word| word.eq_ignore_ascii_case(GALAXY_OPTION));
                launch.host_files.extend(words.next().map(|file| (file.into(), value.into())));
            }
            _ => {}
        }
    }
}

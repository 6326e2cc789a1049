//! Reading the recordings of earlier releases.

use crate::session::{Launch, Options, ProcessorName, SoundCardName};

const GALAXY_OPTION: &str = "--galaxy";

/// They begin with `offline` and a line with these four options, and name the processor only if it is no 286.
/// Their machine had no sound card.
pub fn name_recorded_hardware(line: &mut Options) {
    if line.seed.is_some() && line.date.is_some() && line.adapter.is_some() && line.baud.is_some() {
        line.cpu.get_or_insert(ProcessorName::I286);
        line.sound_card.get_or_insert(SoundCardName::None);
    }
}

/// They hold some settings as environment variables. The variables stay, since SET showed them in the run.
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

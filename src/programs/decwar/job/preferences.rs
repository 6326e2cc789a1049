//! SET and TYPE.

use super::{Flow, Job};
use crate::programs::decwar::rules::ShipId;
use crate::programs::decwar::text::{BANNER, Coordinates, Length, Style, black_hole_option, romulan_option};
use crate::programs::decwar::tty::TERMINAL_TYPES;
use crate::programs::decwar::words::{Phrase, Word};

const LONGEST_NAME: usize = 12;

#[derive(Default)]
pub(super) struct Preferences {
    pub style: Style,
    pub has_short_scans: bool,
    pub has_informative_prompt: bool,
    pub has_relative_input: bool,
    /// Commands still come from DECWAR.INI.
    pub is_reading_profile: bool,
}

#[derive(Clone, Copy)]
enum Setting {
    Name,
    Output,
    Terminal,
    Prompt,
    Scans,
    InputCoordinates,
    OutputCoordinates,
}

const SETTINGS: [(&str, Setting); 7] = [
    ("NAME", Setting::Name),
    ("OUTPUT", Setting::Output),
    ("TTYTYPE", Setting::Terminal),
    ("PROMPT", Setting::Prompt),
    ("SCANS", Setting::Scans),
    ("ICDEF", Setting::InputCoordinates),
    ("OCDEF", Setting::OutputCoordinates),
];
const LENGTHS: [(&str, Length); 3] =
    [("Short", Length::Short), ("Medium", Length::Medium), ("Long", Length::Long)];
const PROMPTS: [(&str, bool); 2] = [("Normal", false), ("Informative", true)];
const SCANS: [(&str, bool); 2] = [("Short", true), ("Long", false)];
const INPUTS: [(&str, bool); 2] = [("Absolute", false), ("Relative", true)];
const OUTPUTS: [(&str, Coordinates); 3] =
    [("Absolute", Coordinates::Absolute), ("Relative", Coordinates::Relative), ("Both", Coordinates::Both)];

fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, other)| *other == value).map_or("", |(name, _)| name)
}

impl Job {
    pub(super) async fn set(&mut self, me: ShipId, phrase: &Phrase) -> Flow {
        let question =
            "\nName, Output, Ttytype, Prompt, Scans,\nInput or Output location defaults (ICDEF, OCDEF)? ";
        let (setting, rest) = self.choose(&phrase.words[1..], question, &SETTINGS).await?;
        match setting {
            Setting::Name if phrase.words.get(1).is_some_and(|word| word.is("NAME")) => {
                self.set_name(me, phrase.text_after(2)).await?;
            }
            Setting::Name => self.set_name(me, "").await?,
            Setting::Output => {
                self.preferences.style.length =
                    self.choose(&rest, "\nShort, Medium, or Long output? ", &LENGTHS).await?.0;
            }
            Setting::Terminal => {
                let names = TERMINAL_TYPES.map(|(name, _)| name).join(" ");
                let question = format!("\nSupported TTY types are:\n{names}\nTerminal type:  ");
                self.tty.terminal_type = self
                    .ask_for(&rest, &question, |words| words.first()?.only_among(&TERMINAL_TYPES).ok())
                    .await?;
            }
            Setting::Prompt => {
                let question = "\nNormal or Informative command prompt? ";
                self.preferences.has_informative_prompt = self.choose(&rest, question, &PROMPTS).await?.0;
            }
            Setting::Scans => {
                self.preferences.has_short_scans =
                    self.choose(&rest, "\nShort or Long scans? ", &SCANS).await?.0
            }
            Setting::InputCoordinates => {
                let question = "\nAbsolute or Relative default for location input? ";
                self.preferences.has_relative_input = self.choose(&rest, question, &INPUTS).await?.0;
            }
            Setting::OutputCoordinates => {
                let question = "\nAbsolute, Relative, or Both for location output? ";
                self.preferences.style.coordinates = self.choose(&rest, question, &OUTPUTS).await?.0;
            }
        }
        Ok(())
    }

    /// Takes the caller's BBS handle as his name. It arrives after the greeting is sent, but before any input.
    pub(super) fn adopt_handle(&mut self) {
        if let Some(handle) = self.tty.user().filter(|_| !self.is_from_bbs) {
            let plain =
                |glyph: char| if matches!(glyph, ' '..='~') { glyph.to_ascii_uppercase() } else { '?' };
            self.login.name = handle.chars().take(LONGEST_NAME).map(plain).collect();
            self.is_from_bbs = true;
        }
    }

    async fn set_name(&mut self, me: ShipId, given: &str) -> Flow {
        let name = match given {
            "" => self.ask_name("\nDesired name:  ").await?.text_after(0).to_uppercase(),
            _ => given.to_uppercase(),
        };
        if !name.is_empty() {
            self.login.name = name.chars().take(LONGEST_NAME).collect();
            if let Some(crew) = self.campaign().crew_mut(me) {
                crew.login = self.login.clone();
            }
        }
        Ok(())
    }

    pub(super) async fn type_settings(&mut self, words: &[Word]) -> Flow {
        let wants_options =
            |words: &[Word]| words.first()?.only_among(&[("OPTIONS", true), ("OUTPUT", false)]).ok();
        if self.ask_for(words, "\nDo you wish to see the OUTPUT or OPTION switches? ", wants_options).await? {
            let options = self.campaign().war.options;
            let lines = ["", BANNER, romulan_option(options.romulan), black_hole_option(options.black_holes)];
            self.say(&lines.join("\n"));
            return Ok(());
        }
        let Preferences { style, has_short_scans, has_informative_prompt, has_relative_input, .. } =
            self.preferences;
        let lines = [
            "\nCurrent output switch settings:\n".into(),
            format!("{} output format.", name_of(&LENGTHS, style.length)),
            format!("{} command prompt.", name_of(&PROMPTS, has_informative_prompt)),
            format!("{} SCAN format.", name_of(&SCANS, has_short_scans)),
            format!("{} coordinates are default for input.", name_of(&INPUTS, has_relative_input)),
            format!("{} coordinates are default for output.", name_of(&OUTPUTS, style.coordinates)),
            format!("Terminal type:  {}", self.tty.terminal_type.name),
        ];
        self.say(&lines.join("\n"));
        Ok(())
    }
}

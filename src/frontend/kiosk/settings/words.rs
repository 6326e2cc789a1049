//! All that the kiosk itself says to a visitor.

use super::file::{File, Mistake};
use crate::error::suggestion;
use crate::frontend::kiosk::lettering::Lettering;
use crate::pc::MenuLabels;

/// The words that lie over the picture. The menu's own are its [`MenuLabels`].
pub struct Words {
    pub any_key: String,
    pub still_there: String,
    pub countdown: String,
    pub home: String,
    pub restart: String,
    pub ended: String,
    pub failed: String,
}

impl Default for Words {
    fn default() -> Self {
        Self {
            any_key: "Press any key".into(),
            still_there: "Still there? Press any key.".into(),
            countdown: "Starting afresh in {seconds}".into(),
            home: "{key}: Menu".into(),
            restart: "{key}: Start again".into(),
            ended: "Press any key for the menu.".into(),
            failed: "Sorry, that program has stopped.".into(),
        }
    }
}

impl File {
    /// `key` is the name of the Home key.
    pub fn words(&self, key: &str, lettering: &mut Lettering) -> Result<(MenuLabels, Words), Mistake> {
        let (mut labels, mut words) = (MenuLabels::default(), Words::default());
        labels.footer = "In any program, {key} brings you back here".into();
        let mut drawn = [
            ("programs", &mut labels.programs),
            ("more", &mut labels.more),
            ("choose", &mut labels.choose),
            ("start", &mut labels.start),
            ("start_button", &mut labels.start_button),
            ("clock", &mut labels.clock),
            ("footer", &mut labels.footer),
        ];
        let mut printed = [
            ("any_key", &mut words.any_key),
            ("still_there", &mut words.still_there),
            ("countdown", &mut words.countdown),
            ("home", &mut words.home),
            ("restart", &mut words.restart),
            ("ended", &mut words.ended),
            ("failed", &mut words.failed),
            ("terminal_heading", &mut labels.terminal_heading),
            ("terminal_switches", &mut labels.terminal_switches),
            ("terminal_question", &mut labels.terminal_question),
        ];
        let known: Vec<&str> = drawn.iter().chain(&printed).map(|(name, _)| *name).collect();
        if let Some(unknown) = self.words.keys().find(|name| !known.contains(&name.get_ref().as_str())) {
            let hint = match suggestion(unknown.get_ref(), known.iter().copied()) {
                none if none.is_empty() => format!("; there are {}", known.join(", ")),
                hint => hint,
            };
            return Err((unknown.span(), format!("there are no words called {unknown}{hint}")));
        }
        let given = |name: &str, usual: &str| {
            self.words.get(name).map_or(usual, String::as_str).replace("{key}", key)
        };
        for (name, text) in &mut drawn {
            **text = lettering.line(&given(name, text));
        }
        for (name, text) in &mut printed {
            **text = lettering.printable_line(&given(name, text));
        }
        labels.logo = self.logo.as_deref().map(|logo| lettering.text(logo));
        labels.title = lettering.text(self.title.as_deref().unwrap_or(&labels.title));
        labels.subtitle = self.subtitle.as_deref().map(|subtitle| lettering.line(subtitle));
        for (word, text) in &self.switch_words {
            labels.switch_words.insert(word.clone(), lettering.line(text));
        }
        Ok((labels, words))
    }
}

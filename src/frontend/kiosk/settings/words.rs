//! The texts that the kiosk shows to a visitor, which the `[words]` table can replace.

use super::file::{Checked, File};
use crate::error::suggestion;
use crate::frontend::kiosk::transliterator::Transliterator;
use crate::pc::MenuLabels;

/// The texts of the banners. Those of the menu are in [`MenuLabels`].
pub struct Words {
    /// Names the program in the attract loop.
    pub showing: String,
    pub any_key: String,
    pub still_there: String,
    pub countdown: String,
    pub home: String,
    pub restart: String,
    pub ended: String,
    pub failed: String,
}

impl File {
    /// `key` is the name of the Home key.
    pub fn words(&self, key: &str, transliterator: &mut Transliterator) -> Checked<(MenuLabels, Words)> {
        let mut known = Vec::new();
        let mut text = |name: &'static str, default: &str| {
            known.push(name);
            self.words.get(name).map_or(default, String::as_str).replace("{key}", key)
        };
        let footer = "In any program, {key} brings you back here".into();
        let mut labels = MenuLabels { footer, ..MenuLabels::default() };
        for (name, label) in [
            ("programs", &mut labels.programs),
            ("more", &mut labels.more),
            ("choose", &mut labels.choose),
            ("start", &mut labels.start),
            ("start_button", &mut labels.start_button),
            ("clock", &mut labels.clock),
            ("footer", &mut labels.footer),
        ] {
            *label = transliterator.line(&text(name, label));
        }
        let mut printed = |name, default: &str| transliterator.printable_line(&text(name, default));
        let words = Words {
            showing: printed("showing", "{title}"),
            any_key: printed("any_key", "Press any key"),
            still_there: printed("still_there", "Still there? Press any key."),
            countdown: printed("countdown", "Starting afresh in {seconds}"),
            home: printed("home", "{key}: Menu"),
            restart: printed("restart", "{key}: Start again"),
            ended: printed("ended", "Press any key for the menu."),
            failed: printed("failed", "Sorry, that program has stopped."),
        };
        labels.terminal_heading = printed("terminal_heading", &labels.terminal_heading);
        labels.terminal_switches = printed("terminal_switches", &labels.terminal_switches);
        labels.terminal_question = printed("terminal_question", &labels.terminal_question);
        if let Some(unknown) = self.words.keys().find(|name| !known.contains(&name.get_ref().as_str())) {
            let mut hint = suggestion(unknown.get_ref(), known.iter().copied());
            if hint.is_empty() {
                hint = format!("; the keys are {}", known.join(", "));
            }
            return Err((unknown.span(), format!("[words] has no key called {unknown}{hint}")));
        }
        labels.logo = self.logo.as_deref().map(|logo| transliterator.text(logo));
        labels.title = transliterator.text(self.title.as_deref().unwrap_or(&labels.title));
        labels.subtitle = self.subtitle.as_deref().map(|subtitle| transliterator.line(subtitle));
        for (word, text) in &self.switch_words {
            labels.switch_words.insert(word.clone(), transliterator.line(text));
        }
        Ok((labels, words))
    }
}

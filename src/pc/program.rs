//! What a program is, and how one is found and started.

use super::Pc;
use crate::Error;
use crate::error::suggestion;
use std::pin::Pin;
use std::sync::Arc;

/// How a program ended: its exit status, or the error to show.
pub type Outcome = Result<u8, Error>;

type Running = Pin<Box<dyn Future<Output = Outcome>>>;

/// A program's place in the menu.
#[derive(Clone, Debug)]
pub(crate) struct MenuEntry {
    pub title: String,
    pub caption: String,
    pub arguments: Vec<String>,
}

/// A program that the machine can run.
#[derive(Clone)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) main: Arc<dyn Fn(Pc, Vec<String>) -> Running + Send + Sync>,
    pub(crate) menu: Option<MenuEntry>,
    pub(crate) attract: Option<Vec<String>>,
    pub(crate) score_files: Vec<String>,
    pub(crate) in_kiosk: bool,
    pub(crate) host_paths: bool,
    pub(crate) leaves_output: bool,
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

impl Program {
    /// A program called `name`. `main` gets the machine and the words after the name.
    pub fn new<F>(
        name: &str,
        summary: &str,
        main: impl Fn(Pc, Vec<String>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Outcome> + 'static,
    {
        Self {
            name: name.to_lowercase(),
            summary: summary.into(),
            main: Arc::new(move |pc, arguments| Box::pin(main(pc, arguments))),
            menu: None,
            attract: None,
            score_files: Vec::new(),
            in_kiosk: true,
            host_paths: false,
            leaves_output: false,
        }
    }

    /// Lists it in the menu, which describes it with `caption` and starts it with `arguments`.
    pub fn in_menu(self, title: &str, caption: &str, arguments: &[&str]) -> Self {
        Self {
            menu: Some(MenuEntry {
                title: title.into(),
                caption: caption.into(),
                arguments: owned(arguments),
            }),
            ..self
        }
    }

    /// Adds it to the kiosk's attract loop. Started with `arguments`, it must need no key.
    pub fn attracts_with(self, arguments: &[&str]) -> Self {
        Self { attract: Some(owned(arguments)), ..self }
    }

    /// Names a file of high scores in the drive's root, which a kiosk keeps from one visitor to the next.
    pub fn keeps_scores_in(mut self, file: &str) -> Self {
        self.score_files.push(file.into());
        self
    }

    /// Keeps it out of the kiosk.
    pub(crate) fn not_in_kiosk(self) -> Self {
        Self { in_kiosk: false, ..self }
    }

    /// Under `b800 exec`, lets its paths name any place on the host.
    pub(crate) fn takes_host_paths(self) -> Self {
        Self { host_paths: true, ..self }
    }

    /// Has the menu wait for a key after it, so that its last words can be read.
    pub(crate) fn leaves_output(self) -> Self {
        Self { leaves_output: true, ..self }
    }
}

/// The programs on a machine, in the menu's order.
#[derive(Clone, Default)]
pub(crate) struct Catalog(pub Arc<[Program]>);

impl Catalog {
    pub fn find(&self, name: &str) -> Result<Program, Error> {
        self.0.iter().find(|program| program.name == name.to_lowercase()).cloned().ok_or_else(|| {
            let hint = match suggestion(name, self.0.iter().map(|program| program.name.as_str())) {
                none if none.is_empty() => "; `b800 list` names them all".into(),
                hint => hint,
            };
            Error::usage(format!("there is no program called {name}{hint}"))
        })
    }
}

impl Pc {
    pub(crate) fn catalog(&self) -> Catalog {
        self.system().catalog.clone()
    }

    /// Runs a program to its end. Its error, if any, has been shown on the console by then.
    pub(crate) async fn run(&self, program: &Program, arguments: Vec<String>) -> Outcome {
        let outcome = (program.main)(self.clone(), arguments).await;
        self.bios().silence();
        self.end_sequence();
        if let Err(error) = &outcome {
            let cursor = self.bios().active_cursor();
            let fresh_line = if self.has_screen() && cursor.column > 0 { "\n" } else { "" };
            self.report(&format!("{fresh_line}{}: {error}\n", program.name.to_uppercase())).await;
        }
        self.drain().await;
        outcome
    }
}

//! What a program is, and how one is found and started.

use super::Pc;
use crate::Error;
use crate::bios::Position;
use crate::error::suggestion;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::Arc;

/// How a program ended: its exit status, or the error to show.
pub type Outcome = Result<u8, Error>;

type Main = Arc<dyn Fn(Pc, Vec<String>) -> Pin<Box<dyn Future<Output = Outcome>>> + Send + Sync>;

/// Files that the host has read for a program, by the names that its arguments give them.
pub(crate) type HostFiles = BTreeMap<String, Vec<u8>>;

/// A program's entry in the menu.
#[derive(Clone, Debug, Default)]
pub(crate) struct MenuEntry {
    pub title: String,
    pub caption: String,
    pub arguments: Vec<String>,
    pub switches: &'static [Switch],
    /// The menu leaves room for a picture, which the front end draws.
    pub has_picture: bool,
}

/// An option of a program that the user can set in the menu.
#[derive(Debug)]
pub(crate) struct Switch {
    pub name: &'static str,
    /// Each position's name, and the arguments that it adds. The first is the default.
    pub positions: &'static [(&'static str, &'static [&'static str])],
}

/// A program that the machine can run.
#[derive(Clone)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) summary: String,
    pub(crate) main: Main,
    pub(crate) menu: Option<MenuEntry>,
    pub(crate) attract: Option<Vec<String>>,
    pub(crate) score_files: Vec<String>,
    pub(crate) in_kiosk: bool,
    pub(crate) host_paths: bool,
    pub(crate) manages_settings: bool,
    pub(crate) leaves_output: bool,
    /// Whether its errors begin with its name already.
    pub(crate) names_itself: bool,
    pub(crate) is_menu: bool,
    pub(crate) runs_by_link: bool,
    pub(crate) takes_callers: bool,
    /// Options whose value may name a file on the host.
    pub(crate) host_file_options: Vec<&'static str>,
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
        Self::boxed(name, summary, Arc::new(move |pc, arguments| Box::pin(main(pc, arguments))))
    }

    fn boxed(name: &str, summary: &str, main: Main) -> Self {
        Self {
            name: name.to_lowercase(),
            summary: summary.into(),
            main,
            menu: None,
            attract: None,
            score_files: Vec::new(),
            in_kiosk: true,
            host_paths: false,
            manages_settings: false,
            leaves_output: false,
            names_itself: false,
            is_menu: false,
            runs_by_link: false,
            takes_callers: false,
            host_file_options: Vec::new(),
        }
    }

    /// Lists it in the menu, which describes it with `caption` and starts it with `arguments`.
    pub fn in_menu(self, title: &str, caption: &str, arguments: &[&str]) -> Self {
        let (title, caption) = (title.into(), caption.into());
        Self {
            menu: Some(MenuEntry { title, caption, arguments: owned(arguments), ..MenuEntry::default() }),
            ..self
        }
    }

    /// Gives its entry in the menu these switches.
    pub(crate) fn with_switches(self, switches: &'static [Switch]) -> Self {
        Self { menu: self.menu.map(|entry| MenuEntry { switches, ..entry }), ..self }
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

    /// Under `b800 exec`, gives it the drive of `b800 run`, unless it is told of a file.
    pub(crate) fn manages_settings(self) -> Self {
        Self { manages_settings: true, ..self }
    }

    /// Makes the menu wait for a key after it, so that its output can be read.
    pub(crate) fn leaves_output(self) -> Self {
        Self { leaves_output: true, ..self }
    }

    /// Whether it has left output on the console that the user should read.
    pub(crate) fn has_left_output(&self, pc: &Pc) -> bool {
        self.leaves_output && !(pc.has_screen() && pc.board().bios().active_cursor() == Position::default())
    }

    /// Makes it what the machine boots to when no program is named, and what a kiosk returns to.
    pub(crate) fn serves_as_menu(self) -> Self {
        Self { is_menu: true, ..self }
    }

    /// When b800 is started through a link with this program's name, it acts as `b800 exec` of this program.
    pub(crate) fn runs_by_link(self) -> Self {
        Self { runs_by_link: true, ..self }
    }

    /// Declares that it answers calls itself, so that all its callers share one machine.
    pub(crate) fn takes_callers(self) -> Self {
        Self { takes_callers: true, ..self }
    }

    /// Makes the host read the file named after `option` or `option=`, for [`Pc::host_file`] to return.
    pub(crate) fn reads_host_file(mut self, option: &'static str) -> Self {
        self.host_file_options.push(option);
        self
    }

    /// The files that it wants from the host when it is started with `arguments`.
    pub(crate) fn host_files_named<'a>(&self, arguments: &'a [String]) -> Vec<&'a str> {
        let is_declared =
            |word: &str| self.host_file_options.iter().any(|option| option.eq_ignore_ascii_case(word));
        let mut names = Vec::new();
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((option, name)) if is_declared(option) => names.push(name),
                None if is_declared(word) => names.extend(words.next()),
                _ => {}
            }
        }
        names
    }

    /// Inherits the roles of `other`, a built-in program of the same name that this one replaces.
    pub(crate) fn replace(&mut self, other: &Self) {
        self.is_menu |= other.is_menu;
        self.runs_by_link |= other.runs_by_link;
    }
}

/// The programs on a machine, in the menu's order.
#[derive(Clone, Default)]
pub(crate) struct Catalog(pub Arc<[Program]>);

impl Catalog {
    /// The command that starts the menu.
    pub fn menu_command(&self) -> Vec<String> {
        let menu = self.0.iter().find(|program| program.is_menu);
        Vec::from_iter(menu.map(|program| program.name.clone()))
    }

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

    /// A file that was asked for with [`Program::reads_host_file`], if the host had it.
    pub(crate) fn host_file(&self, name: &str) -> Option<Vec<u8>> {
        self.view().host_files.get(name).cloned()
    }

    /// Runs a program to its end. Its error, if any, has been shown on the console by then.
    pub(crate) async fn run(&self, program: &Program, arguments: Vec<String>) -> Outcome {
        let outcome = (program.main)(self.clone(), arguments).await;
        self.finish_run(program, outcome).await
    }

    pub(crate) async fn finish_run(&self, program: &Program, outcome: Outcome) -> Outcome {
        let name = if program.names_itself { String::new() } else { program.name.to_uppercase() + ": " };
        self.finish_program(outcome, &name).await
    }

    /// Cleans up after a program, and prints its error after the prefix `name`.
    pub(super) async fn finish_program(&self, outcome: Outcome, name: &str) -> Outcome {
        self.board().bios().silence();
        self.end_sequence();
        if let Err(error) = &outcome {
            let cursor = self.board().bios().active_cursor();
            let fresh_line = if self.has_screen() && cursor.column > 0 { "\n" } else { "" };
            self.report(&format!("{fresh_line}{name}{error}\n")).await;
        }
        self.drain().await;
        outcome
    }
}

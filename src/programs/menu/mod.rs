//! The program menu that the machine boots to.

mod details;
mod heading;
mod labels;
mod letters;
mod library;
mod screen;
mod switches;

use super::launch::{BROWSER, FileType};
use crate::Error;
use crate::hardware::clock::Time;
use crate::pc::mouse::UiEvent;
use crate::pc::{Key, MenuCursor, MenuEntry, MenuLabels, Outcome, Pc, Program, UserChoice};
use crate::vfs::{Entry, Kind, join};
use screen::VISIBLE_CHOICES;

/// The menu looks for DOS programs in no more folders of the root than this.
const MOST_FOLDERS_SEARCHED: usize = 20;
/// Many terminals start a new line after their eightieth column.
const LONGEST_LINE: usize = 79;
/// A click this soon after the pointer arrived is a tap on a touch screen. With a mouse it takes longer.
const LONGEST_TAP: Time = Time::from_millis(100);

pub fn program() -> Program {
    Program::new("menu", "The program menu", main).serves_as_menu()
}

struct Choice {
    program: Program,
    entry: MenuEntry,
    /// The position of each of the entry's switches.
    positions: Vec<usize>,
}

struct Menu {
    pc: Pc,
    labels: MenuLabels,
    choices: Vec<Choice>,
    /// The choices before this one lead to the front end.
    first_program: usize,
    selected: usize,
    /// The first visible choice.
    top: usize,
    /// When the pointer last changed the selection.
    pointed_at: Option<Time>,
    /// Esc asks for confirmation, because it also leaves programs and one press too many must not switch off.
    asked_to_quit: bool,
    can_browse: bool,
}

enum Command {
    Start(usize),
    Browse(Box<Program>),
    SwitchOff,
}

/// The file browser, unless access is restricted.
fn browser(pc: &Pc) -> Option<Program> {
    pc.catalog().find(BROWSER).ok().filter(|_| !pc.is_restricted())
}

/// Whether to offer the browser: there is another drive, or a DOS binary in or just below the root.
fn has_something_to_browse(pc: &Pc) -> bool {
    if browser(pc).is_none() {
        return false;
    }
    let is_binary = |entry: &Entry| matches!(FileType::of(&entry.name), Some(FileType::Com | FileType::Exe));
    let mut drive = pc.drive();
    let root = drive.list("\\").unwrap_or_default();
    let mut folders = root.iter().filter(|entry| entry.kind == Kind::Folder).take(MOST_FOLDERS_SEARCHED);
    drive.drives().len() > 1
        || root.iter().any(is_binary)
        || folders
            .any(|folder| drive.list(&join("\\", &folder.name)).unwrap_or_default().iter().any(is_binary))
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    if pc.is_batch() || !arguments.is_empty() {
        return Err(Error::usage(
            "the menu takes no arguments and needs a screen; `b800 list` names the programs",
        ));
    }
    let mut menu = Menu::new(&pc);
    loop {
        menu.can_browse = has_something_to_browse(&pc);
        let answer = if pc.has_screen() { menu.choose().await } else { menu.ask().await };
        pc.reset_screen();
        let index = match answer {
            Command::Start(index) => index,
            Command::Browse(browser) => {
                pc.run(&browser, Vec::new()).await.ok();
                continue;
            }
            Command::SwitchOff => return Ok(0),
        };
        menu.select(index);
        menu.save_cursor();
        let program = &menu.choices[index].program;
        let arguments = menu.choices[index].arguments();
        if index < menu.first_program {
            pc.run(program, arguments).await.ok();
            continue;
        }
        pc.tell_front_end(UserChoice::Program([vec![program.name.clone()], arguments.clone()].concat()))
            .await;
        let outcome = pc.run(program, arguments).await;
        pc.tell_front_end(UserChoice::Ended).await;
        if outcome.is_err() || program.has_left_output(&pc) {
            pc.print("\nPress any key for the menu.").await;
            pc.key().await;
        }
        pc.reset_screen();
    }
}

impl Menu {
    fn new(pc: &Pc) -> Self {
        let MenuCursor { selected, top, switches } = pc.settings().menu.cursor.clone();
        let mut switches = switches.into_iter();
        let mut next = || switches.next().unwrap_or_default();
        let listed = |program: &Program| {
            let entry = program.menu.clone()?;
            let positions = entry.switches.iter().map(|switch| next() % switch.positions.len()).collect();
            Some(Choice { program: program.clone(), positions, entry })
        };
        let library = library::entries(pc);
        let mut menu = Self {
            pc: pc.clone(),
            labels: pc.settings().menu.labels.clone(),
            choices: library.iter().chain(&*pc.catalog().0).filter_map(listed).collect(),
            first_program: library.len(),
            selected: 0,
            top,
            pointed_at: None,
            asked_to_quit: false,
            can_browse: false,
        };
        menu.select(if pc.settings().menu.has_titles { selected } else { selected.max(library.len()) });
        menu
    }

    fn save_cursor(&self) {
        let switches = self.choices.iter().flat_map(|choice| choice.positions.clone()).collect();
        self.pc.set_menu_cursor(MenuCursor { selected: self.selected, top: self.top, switches });
    }

    /// The list scrolls no further than it must.
    fn select(&mut self, index: usize) {
        self.selected = index.min(self.choices.len().saturating_sub(1));
        let lowest = (self.selected + 1).saturating_sub(VISIBLE_CHOICES);
        self.top =
            self.top.min(self.choices.len().saturating_sub(VISIBLE_CHOICES)).clamp(lowest, self.selected);
    }

    async fn choose(&mut self) -> Command {
        let (pc, controls) = (self.pc.clone(), self.pc.controls());
        loop {
            self.save_cursor();
            let canvas = self.draw();
            pc.show(&canvas).await;
            let next_minute = pc.now() + Time::from_secs(60 - u64::from(pc.date().second));
            let answer = match controls.action_before(&canvas, next_minute).await {
                Some(UiEvent::Key(key)) => self.handle_key(key),
                Some(UiEvent::Click(index)) if !self.is_first_tap(index) => Some(Command::Start(index)),
                Some(UiEvent::Point(index) | UiEvent::Click(index)) => {
                    if index != self.selected {
                        self.selected = index;
                        self.pointed_at = Some(pc.now());
                    }
                    None
                }
                None => None,
            };
            if let Some(answer) = answer {
                return answer;
            }
        }
    }

    /// On a touch screen, the first tap shows the details and the second starts the program.
    fn is_first_tap(&self, index: usize) -> bool {
        let has_just_arrived = self.pointed_at.is_some_and(|then| self.pc.now() < then + LONGEST_TAP);
        self.pc.settings().menu.is_touch && (index != self.selected || has_just_arrived)
    }

    fn handle_key(&mut self, key: Key) -> Option<Command> {
        let (count, selected) = (self.choices.len(), self.selected);
        let was_asked = std::mem::take(&mut self.asked_to_quit);
        let page = if self.labels.is_exhibition { VISIBLE_CHOICES } else { count };
        match key {
            Key::Char('y' | 'Y') if was_asked => return Some(Command::SwitchOff),
            _ if was_asked => {}
            Key::Escape => self.asked_to_quit = !self.pc.is_restricted(),
            Key::Function(2) => return browser(&self.pc).map(|browser| Command::Browse(browser.into())),
            _ if count == 0 => {}
            Key::Up | Key::Left | Key::BackTab => self.select((selected + count - 1) % count),
            Key::Down | Key::Right | Key::Tab => self.select((selected + 1) % count),
            Key::Home => self.select(0),
            Key::End => self.select(count - 1),
            Key::PageUp => {
                self.top = self.top.saturating_sub(page);
                self.select(selected.saturating_sub(page));
            }
            Key::PageDown => {
                self.top += page;
                self.select(selected + page);
            }
            Key::Enter | Key::Char(' ') => return Some(Command::Start(selected)),
            Key::Char(digit @ '1'..='9') if digit as usize - ('1' as usize) < count - self.first_program => {
                return Some(Command::Start(digit as usize - '1' as usize + self.first_program));
            }
            Key::Function(key) => self.choices[selected].turn_switch(key),
            Key::Char(letter) => {
                let starts_with_letter = |&index: &usize| {
                    self.choices[index].entry.title.to_lowercase().starts_with(letter.to_ascii_lowercase())
                };
                let next = (1..=count).map(|step| (selected + step) % count).find(starts_with_letter);
                self.select(next.unwrap_or(selected));
            }
            _ => {}
        }
        None
    }

    /// The menu on a serial terminal, whose type need not be known.
    async fn ask(&mut self) -> Command {
        let Self { pc, labels, choices, can_browse, .. } = self;
        let width = choices.iter().map(|choice| choice.entry.title.chars().count()).max().unwrap_or_default();
        loop {
            pc.print(&format!("\n\n{}\n\n", labels.terminal_heading)).await;
            for (number, Choice { program, entry, .. }) in (1..).zip(&*choices) {
                let line = format!("{number:2}  {:width$} {}", entry.title, program.summary);
                pc.print(&format!("{line:.LONGEST_LINE$}\n")).await;
            }
            if *can_browse {
                pc.print(&format!(" B  {:width$} The DOS programs on the drives\n", "Browse")).await;
            }
            if let Some(index) = choices.iter().position(|choice| !choice.positions.is_empty()) {
                let hint = labels.terminal_switches.replace("{number}", &(index + 1).to_string());
                pc.print(&format!("\n{}\n", hint.replace("{title}", &choices[index].entry.title))).await;
            }
            let question =
                if pc.is_restricted() { &labels.terminal_question } else { "Which number, or Q to quit?" };
            pc.print(&format!("\n{question} ")).await;
            let answer = pc.read_line(3).await.unwrap_or_default();
            match answer.trim().trim_end_matches('?').parse::<usize>() {
                Ok(number @ 1..) if number <= choices.len() => {
                    if answer.contains('?') {
                        choices[number - 1].ask_for_switches(pc, labels).await;
                    }
                    return Command::Start(number - 1);
                }
                _ if answer.trim().eq_ignore_ascii_case("q") && !pc.is_restricted() => {
                    return Command::SwitchOff;
                }
                _ if answer.trim().eq_ignore_ascii_case("b") => {
                    if let Some(browser) = browser(pc) {
                        return Command::Browse(browser.into());
                    }
                }
                _ => {}
            }
        }
    }
}

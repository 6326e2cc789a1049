//! The program menu that the machine boots to.

mod screen;
mod switches;

use super::launch::{BROWSER, FileType};
use crate::Error;
use crate::bios::Position;
use crate::dos::drive::{Entry, Kind, join};
use crate::hardware::clock::Time;
use crate::pc::mouse::Action;
use crate::pc::{Key, MenuEntry, Outcome, Pc, Program};

/// The menu looks for DOS programs in no more folders of the root than this.
const MOST_FOLDERS_SEARCHED: usize = 20;
/// Many terminals start a new line after their eightieth column.
const LONGEST_LINE: usize = 79;

pub fn program() -> Program {
    Program::new("menu", "The program menu", main).serves_as_menu()
}

struct Choice {
    program: Program,
    entry: MenuEntry,
    /// Of the entry's switches.
    positions: Vec<usize>,
}

enum Answer {
    Start(usize),
    Browse(Box<Program>),
    SwitchOff,
}

/// A kiosk has none.
fn browser(pc: &Pc) -> Option<Program> {
    pc.catalog().find(BROWSER).ok().filter(|_| !pc.is_kiosk())
}

/// Whether the browser is worth a mention: there is another drive, or a DOS binary near the root.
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
    let listed = |program: &Program| {
        let entry = program.menu.clone()?;
        Some(Choice { program: program.clone(), positions: vec![0; entry.switches.len()], entry })
    };
    let mut choices: Vec<Choice> = pc.catalog().0.iter().filter_map(listed).collect();
    let mut selected = 0;
    loop {
        let can_browse = has_something_to_browse(&pc);
        let answer = if pc.has_screen() {
            choose(&pc, &mut choices, selected, can_browse).await
        } else {
            ask(&pc, &mut choices, can_browse).await
        };
        pc.reset_screen();
        let index = match answer {
            Answer::Start(index) => index,
            Answer::Browse(browser) => {
                pc.run(&browser, Vec::new()).await.ok();
                continue;
            }
            Answer::SwitchOff => return Ok(0),
        };
        selected = index;
        let program = &choices[index].program;
        let outcome = pc.run(program, choices[index].arguments()).await;
        let has_left_nothing = pc.has_screen() && pc.board().bios().active_cursor() == Position::default();
        match outcome {
            // The kiosk logs the failure and starts the menu afresh.
            Err(error) if pc.is_kiosk() => return Err(Error::new(format!("{}: {error}", program.name))),
            Ok(_) if !program.leaves_output || has_left_nothing => {}
            _ => {
                pc.print("\nPress any key for the menu.").await;
                pc.key().await;
            }
        }
        pc.reset_screen();
    }
}

async fn choose(pc: &Pc, choices: &mut [Choice], mut selected: usize, can_browse: bool) -> Answer {
    let count = choices.len().max(1);
    // Esc is how programs are left, so one press too many must not switch the machine off.
    let mut asked_to_quit = false;
    let (controls, mut top) = (pc.controls(), screen::top_for(selected));
    loop {
        let canvas = screen::draw(pc, choices, (selected, top), asked_to_quit, can_browse);
        pc.show(&canvas).await;
        let next_minute = pc.now() + Time::from_secs(60 - u64::from(pc.date().second));
        let key = match controls.action_before(&canvas, next_minute).await {
            Some(Action::Key(key)) => key,
            Some(Action::Click(index)) => return Answer::Start(index),
            Some(Action::Point(index)) => {
                selected = index;
                continue;
            }
            None => continue,
        };
        let was_asked = std::mem::take(&mut asked_to_quit);
        match key {
            Key::Char('y' | 'Y') if was_asked => return Answer::SwitchOff,
            _ if was_asked => {}
            Key::Escape => asked_to_quit = !pc.is_kiosk(),
            Key::Up | Key::Left | Key::BackTab => selected = (selected + count - 1) % count,
            Key::Down | Key::Right | Key::Tab => selected = (selected + 1) % count,
            Key::Home | Key::PageUp => selected = 0,
            Key::End | Key::PageDown => selected = count - 1,
            Key::Enter | Key::Char(' ') if selected < choices.len() => return Answer::Start(selected),
            Key::Char(digit @ '1'..='9') if digit as usize - ('1' as usize) < choices.len() => {
                return Answer::Start(digit as usize - '1' as usize);
            }
            Key::Function(2) => {
                if let Some(browser) = browser(pc) {
                    return Answer::Browse(browser.into());
                }
            }
            Key::Function(key) if selected < choices.len() => choices[selected].turn_switch(key),
            Key::Char(letter) => {
                let begins_so = |&index: &usize| {
                    choices[index].entry.title.to_lowercase().starts_with(letter.to_ascii_lowercase())
                };
                selected = (1..=choices.len())
                    .map(|step| (selected + step) % count)
                    .find(begins_so)
                    .unwrap_or(selected);
            }
            _ => {}
        }
        top = screen::top_for(selected);
    }
}

/// The menu on a serial terminal, whose type need not be known.
async fn ask(pc: &Pc, choices: &mut [Choice], can_browse: bool) -> Answer {
    let width = choices.iter().map(|choice| choice.entry.title.chars().count()).max().unwrap_or_default();
    loop {
        pc.print("\n\nb800 programs\n\n").await;
        for (number, Choice { program, entry, .. }) in (1..).zip(&*choices) {
            let line = format!("{number:2}  {:width$} {}", entry.title, program.summary);
            pc.print(&format!("{line:.LONGEST_LINE$}\n")).await;
        }
        if can_browse {
            pc.print(&format!(" B  {:width$} The DOS programs on the drives\n", "Browse")).await;
        }
        if let Some(index) = choices.iter().position(|choice| !choice.positions.is_empty()) {
            pc.print(&format!(
                "\nType {}? to choose how {} starts.\n",
                index + 1,
                choices[index].entry.title
            ))
            .await;
        }
        pc.print(if pc.is_kiosk() { "\nWhich number? " } else { "\nWhich number, or Q to quit? " }).await;
        let answer = pc.read_line(3).await.unwrap_or_default();
        match answer.trim().trim_end_matches('?').parse::<usize>() {
            Ok(number @ 1..) if number <= choices.len() => {
                if answer.contains('?') {
                    choices[number - 1].ask_for_switches(pc).await;
                }
                return Answer::Start(number - 1);
            }
            _ if answer.trim().eq_ignore_ascii_case("q") && !pc.is_kiosk() => return Answer::SwitchOff,
            _ if answer.trim().eq_ignore_ascii_case("b") => {
                if let Some(browser) = browser(pc) {
                    return Answer::Browse(browser.into());
                }
            }
            _ => {}
        }
    }
}

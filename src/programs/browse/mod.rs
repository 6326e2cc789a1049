//! BROWSE: the folders and programs of the drives, to choose from on the screen.

mod listing;
mod screen;

use super::launch::{BROWSER, program_for};
use crate::Error;
use crate::bios::Position;
use crate::pc::mouse::{Controls, UiEvent};
use crate::pc::{Key, Outcome, Pc, Program, UserChoice};
use listing::{Item, ItemKind, Listing};

/// The length of DOS's command tail.
const MAX_TYPED: usize = 126;

pub fn program() -> Program {
    Program::new(BROWSER, "Choose among the DOS programs on the drives", main).not_in_kiosk()
}

struct Browser {
    pc: Pc,
    listing: Listing,
    selected: usize,
    /// The first item that the screen shows.
    top: usize,
    /// The start of a name, and after a space the arguments.
    typed: String,
}

async fn main(pc: Pc, arguments: Vec<String>) -> Outcome {
    if pc.is_batch() || arguments.len() > 1 {
        return Err(Error::usage("BROWSE [FOLDER or PROGRAM] needs a screen; try `b800 run browse`"));
    }
    let home = pc.drive().current_folder();
    let (listing, selected) = Listing::leading_to(&mut pc.drive(), arguments.first().unwrap_or(&home))?;
    let mut browser = Browser { pc: pc.clone(), selected, listing, top: 0, typed: String::new() };
    while let Some(item) = if pc.has_screen() { browser.choose().await } else { browser.ask().await } {
        browser.open(item).await;
    }
    pc.reset_screen();
    pc.drive().enter(&home).ok();
    Ok(0)
}

impl Browser {
    async fn choose(&mut self) -> Option<Item> {
        let controls = self.pc.controls();
        loop {
            let lowest_top = (self.selected + 1).saturating_sub(screen::VISIBLE_ITEMS);
            self.top = self.top.clamp(lowest_top, self.selected);
            let last = self.listing.items.len().saturating_sub(1);
            match self.key(&controls).await {
                Key::Escape if self.typed.is_empty() => return None,
                Key::Escape => self.typed.clear(),
                Key::Up | Key::BackTab => self.select(self.selected.saturating_sub(1)),
                Key::Down | Key::Tab => self.select(last.min(self.selected + 1)),
                Key::PageUp => self.select(self.selected.saturating_sub(screen::VISIBLE_ITEMS - 1)),
                Key::PageDown => self.select(last.min(self.selected + screen::VISIBLE_ITEMS - 1)),
                Key::Home => self.select(0),
                Key::End => self.select(last),
                Key::Backspace if !self.typed.is_empty() => drop(self.typed.pop()),
                Key::Backspace | Key::Left if self.listing.parent().is_some() => {
                    return self.listing.parent();
                }
                Key::Right if self.item().is_some_and(|item| item.kind == ItemKind::Folder) => {
                    return self.item();
                }
                Key::Enter if self.item().is_some() => return self.item(),
                Key::Char(glyph) => self.type_glyph(glyph),
                _ => {}
            }
        }
    }

    /// Shows the list and waits for a key. A click selects an item, and a second click acts as Enter.
    async fn key(&mut self, controls: &Controls) -> Key {
        loop {
            let canvas = screen::draw(&self.pc, &self.listing, self.selected, self.top, &self.typed);
            self.pc.show(&canvas).await;
            match controls.action(&canvas).await {
                UiEvent::Key(key) => return key,
                UiEvent::Click(index) if index == self.selected => return Key::Enter,
                UiEvent::Click(index) => self.select(index),
                UiEvent::Point(_) => {}
            }
        }
    }

    fn item(&self) -> Option<Item> {
        self.listing.items.get(self.selected).cloned()
    }

    fn select(&mut self, index: usize) {
        self.selected = index;
        self.typed.clear();
    }

    /// A character is ignored if no name continues with it. A space after a program starts its arguments.
    fn type_glyph(&mut self, glyph: char) {
        let longer = format!("{}{glyph}", self.typed);
        if let Some(index) = self.listing.find(&longer) {
            self.selected = index;
            self.typed = longer;
        } else if self.arguments().is_some() && self.typed.chars().count() < MAX_TYPED {
            self.typed = longer;
        } else if let Some(item) =
            self.item().filter(|item| glyph == ' ' && item.is_program() && self.arguments().is_none())
        {
            self.typed = format!("{} ", item.name);
        }
    }

    fn arguments(&self) -> Option<&str> {
        let item = self.listing.items.get(self.selected).filter(|item| item.is_program())?;
        self.typed.strip_prefix(&item.name)?.strip_prefix(' ')
    }

    /// Shows a numbered list and reads a choice. This works on a serial terminal of any type.
    async fn ask(&mut self) -> Option<Item> {
        loop {
            self.pc.print(&format!("\n\n{}\n\n", screen::printable(&self.listing.folder))).await;
            for (number, item) in (1..).zip(&self.listing.items) {
                let name = screen::printable(&item.name);
                self.pc.print(&format!("{number:3}  {name:30} {}\n", item.kind_name())).await;
            }
            self.pc.print("\nWhich number or name, or Q to quit? ").await;
            let answer = self.pc.read_line(40).await?;
            let index = match (answer.trim(), answer.trim().parse::<usize>()) {
                ("q" | "Q", _) => return None,
                ("", _) => None,
                (_, Ok(number)) => number.checked_sub(1),
                (name, Err(_)) => self.listing.find(name),
            };
            if let Some(index) = index.filter(|&index| index < self.listing.items.len()) {
                self.selected = index;
                return self.item();
            }
        }
    }

    /// Enters a folder or runs a program, then lists the folder again.
    async fn open(&mut self, item: Item) {
        let former = self.listing.folder.clone();
        if item.is_program() {
            self.run(&item.path).await;
        }
        // A program may have changed the folder, or removed it.
        let wanted = if item.is_program() { &former } else { &item.path };
        self.pc.drive().enter(wanted).ok();
        self.listing = Listing::of_current_folder(&mut self.pc.drive());
        let came_from = if item.is_program() { &item.path } else { &former };
        let place = self.listing.items.iter().position(|item| item.path == *came_from && item.is_inside());
        self.select(place.unwrap_or(self.listing.first_choice()));
        if !item.is_program() {
            self.top = 0;
        }
    }

    async fn run(&self, path: &str) {
        let pc = &self.pc;
        let arguments: Vec<String> =
            self.arguments().unwrap_or_default().split_whitespace().map(String::from).collect();
        pc.reset_screen();
        pc.tell_front_end(UserChoice::Program([&[path.into()], &arguments[..]].concat())).await;
        match program_for(&pc.catalog(), path, &arguments) {
            // Any error has already been shown.
            Ok((program, arguments)) => drop(Box::pin(pc.run(&program, arguments)).await),
            Err(error) => pc.print(&format!("{error}\n")).await,
        }
        pc.tell_front_end(UserChoice::Ended).await;
        if pc.has_screen() && pc.board().bios().active_cursor() != Position::default() {
            pc.print("\nPress any key for the list.").await;
            pc.key().await;
        }
        pc.reset_screen();
    }
}

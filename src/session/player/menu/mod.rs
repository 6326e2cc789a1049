//! The menu: pages of entries, drawn on a screen of their own while the machine is paused.

mod entry;
mod keyboard;
mod pages;
mod screen;
mod settings_pages;
mod shelf;
mod wording;

pub use entry::{Action, Departure, Page, Setting};

use super::{Player, Session};
use crate::Error;
use crate::hardware::mouse::{Button, MousePosition};
use crate::machine::{Config, Keystroke, Machine};
use crate::pc::mouse::ClickTarget;
use crate::pc::{Canvas, Key};
use crate::render::png::Image;
use crate::session::Cover;
use entry::{Details, Entry};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A held key or button repeats as the PC's keyboard does, a little faster.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(60);

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);

/// A page as it is shown.
struct View {
    page: Page,
    entries: Vec<Entry>,
    selected: usize,
    /// The first visible entry.
    top: usize,
}

pub struct Menu {
    /// The page on show, and those that lead to it.
    view: View,
    parents: Vec<View>,
    /// The paused program's screen.
    screen: Arc<Image>,
    /// Those of the selected entry.
    details: Details,
    canvas: Canvas,
    /// The key that is held, and when it next repeats.
    repeat: Option<(Key, Duration)>,
    /// Where a click has opened the page, and until when another there is only the rest of a double click.
    opening_click: Option<(MousePosition, Duration)>,
}

fn menu_key(stroke: Keystroke) -> Option<Key> {
    let scancode = match stroke {
        Keystroke::Character(character) => return Some(Key::from_byte(character)),
        Keystroke::Key(key) => key.code,
    };
    Some(match scancode {
        0x01 => Key::Escape,
        0x0E => Key::Backspace,
        0x0F => Key::Tab,
        0x1C => Key::Enter,
        0x39 => Key::Char(' '),
        _ => Key::from_scan(scancode),
    })
}

impl View {
    /// The next entry in that direction. A list that fits the screen wraps round.
    fn neighbour(&self, is_down: bool) -> usize {
        let count = self.entries.len();
        let step = |distance| (self.selected + if is_down { distance } else { count - distance }) % count;
        let next = (1..count).map(step).find(|&index| !self.entries[index].is_gap()).unwrap_or(self.selected);
        if count > screen::VISIBLE_ENTRIES && (next > self.selected) != is_down {
            self.selected
        } else {
            next
        }
    }

    /// Where `key` moves the selection to.
    fn target_of(&self, key: Key) -> Option<usize> {
        if let Page::Keyboard(_) = self.page {
            return keyboard::target_of(key, self.selected);
        }
        let (count, selected) = (self.entries.len(), self.selected);
        let last = count.checked_sub(1)?;
        match key {
            Key::Up => Some(self.neighbour(false)),
            Key::Down | Key::Tab => Some(self.neighbour(true)),
            Key::Home => Some(0),
            Key::End => Some(last),
            Key::PageUp => Some(selected.saturating_sub(screen::VISIBLE_ENTRIES)),
            Key::PageDown => Some(last.min(selected + screen::VISIBLE_ENTRIES)),
            Key::Char(letter) if letter != ' ' => {
                let start = letter.to_lowercase().to_string();
                let matches = |&index: &usize| self.entries[index].label.to_lowercase().starts_with(&start);
                (1..=count).map(|step| (selected + step) % count).find(matches)
            }
            _ => None,
        }
    }

    fn select(&mut self, index: usize) {
        self.selected = index.min(self.entries.len().saturating_sub(1));
        let lowest = (self.selected + 1).saturating_sub(screen::VISIBLE_ENTRIES);
        let highest = self.entries.len().saturating_sub(screen::VISIBLE_ENTRIES);
        self.top = self.top.min(highest).clamp(lowest, self.selected);
    }
}

impl Menu {
    fn action_of(&self, key: Key) -> Option<Action> {
        let button = self.details.buttons.iter().find(|button| button.key == key);
        let action = self.view.entries.get(self.view.selected).and_then(|entry| entry.action.clone());
        match (key, action) {
            _ if button.is_some() => button.map(|button| button.action.clone()),
            (Key::Enter, action) => action,
            (Key::Left | Key::Right, Some(Action::Turn(setting, _))) => {
                Some(Action::Turn(setting, key == Key::Right))
            }
            (Key::Right, action @ Some(Action::Show(_))) => action,
            (Key::Backspace | Key::Left, _) if let Page::Folder(folder) = &self.view.page => {
                folder.parent().map(|parent| Action::Show(Page::Folder(parent.into())))
            }
            (Key::Left, _) if self.parents.is_empty() => None,
            (Key::Escape | Key::Backspace | Key::Left, _) => Some(Action::Back),
            _ => None,
        }
    }
}

impl Player {
    pub(super) fn is_confirming(&self) -> bool {
        self.menu.as_ref().is_some_and(|menu| matches!(menu.view.page, Page::Confirm(..)))
    }

    pub(super) fn open_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        self.show_page(session, Page::Main)
    }

    pub(super) fn toggle_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        if self.menu.is_none() {
            return self.open_menu(session);
        }
        self.close_menu(session);
        Ok(())
    }

    pub(super) fn show_shelf(&mut self, session: &mut Session) -> Result<(), Error> {
        self.show_page(session, Page::Shelf)
    }

    pub fn show_folder(&mut self, session: &mut Session, folder: &Path) -> Result<(), Error> {
        self.show_page(session, Page::Folder(self.host.real_path(folder).unwrap_or_else(|| folder.into())))
    }

    /// Pauses the machine, if the menu is not open yet. One folder replaces another, so that Esc leaves them all.
    pub(super) fn show_page(&mut self, session: &mut Session, page: Page) -> Result<(), Error> {
        let entries = self.entries_of(session, &page);
        let mut view = View { page, entries, selected: 0, top: 0 };
        let came_from = self.menu.as_ref().map(|menu| &menu.view.page);
        let is_origin =
            |entry: &Entry| matches!(&entry.action, Some(Action::Show(to)) if Some(to) == came_from);
        let first = view.entries.iter().position(is_origin);
        view.select(first.or(view.entries.iter().position(|entry| entry.is_first_choice)).unwrap_or(0));
        if let Some(menu) = &mut self.menu {
            let parent = std::mem::replace(&mut menu.view, view);
            if !matches!((&parent.page, &menu.view.page), (Page::Folder(_), Page::Folder(_))) {
                menu.parents.push(parent);
            }
        } else {
            let screen = Arc::new(Image::of_screen(&session.machine));
            let (details, canvas) = (Details::default(), Canvas::new(0));
            self.menu = Some(Menu {
                view,
                parents: Vec::new(),
                screen,
                details,
                canvas,
                repeat: None,
                opening_click: None,
            });
            self.release_all(session)?;
        }
        self.draw_menu(session);
        Ok(())
    }

    pub(super) fn close_page(&mut self, session: &mut Session) {
        match self.menu.as_mut().and_then(|menu| Some((menu.parents.pop()?, menu))) {
            Some((parent, menu)) => menu.view = parent,
            None => self.close_menu(session),
        }
    }

    pub(super) fn close_menu(&mut self, session: &mut Session) {
        self.menu = None;
        self.latched_keys.clear();
        session.set_cover(None);
    }

    /// Reads again what the page shows. A host whose store loads in the background calls this once it has.
    pub fn refresh_menu(&mut self, session: &mut Session) {
        let Some(page) = self.menu.as_ref().map(|menu| menu.view.page.clone()) else { return };
        let entries = self.entries_of(session, &page);
        if let Some(Menu { view, .. }) = &mut self.menu {
            view.entries = entries;
            view.select(view.selected);
        }
        self.draw_menu(session);
    }

    /// The menu's page and selected entry, and that entry's help, for a screen reader.
    pub fn menu_selection(&self) -> Option<[String; 3]> {
        let Menu { view, details, .. } = self.menu.as_ref()?;
        let entry = view.entries.get(view.selected)?;
        let note = if entry.note.is_empty() { String::new() } else { format!(", {}", entry.note) };
        Some([view.page.name().into(), format!("{}{note}", entry.label), details.text.clone()])
    }

    fn draw_menu(&mut self, session: &mut Session) {
        let Some(mut menu) = self.menu.take() else { return };
        let entry = menu.view.entries.get(menu.view.selected);
        menu.details = entry.map(|entry| self.details_of(session, entry, &menu.screen)).unwrap_or_default();
        let heading = match &menu.view.page {
            Page::Shelf => ("Your shelf".into(), ""),
            Page::Folder(folder) => (folder.display().to_string(), ""),
            _ => (self.name().unwrap_or_else(|| "b800".into()), "Paused"),
        };
        let (canvas, inset) = screen::draw(&menu, &heading.0, heading.1, self.pad.last.is_some());
        let machine =
            session.cover.take().map_or_else(|| Machine::new(&Config::default()), |cover| cover.machine);
        machine.show_canvas(&canvas);
        session.set_cover(Some(Cover { machine, inset, needs_frames: false }));
        menu.canvas = canvas;
        self.menu = Some(menu);
    }

    fn select_in_menu(&mut self, session: &mut Session, index: usize) {
        if let Some(menu) = self.menu.as_mut().filter(|menu| menu.view.selected != index) {
            menu.view.select(index);
            self.draw_menu(session);
        }
    }

    fn use_menu_key(&mut self, session: &mut Session, key: Key) -> Result<(), Error> {
        let Some(menu) = &self.menu else { return Ok(()) };
        if let Some(index) = menu.view.target_of(key) {
            self.select_in_menu(session, index);
        } else if let Some(action) = menu.action_of(key) {
            self.perform(session, action)?;
        }
        Ok(())
    }

    pub(super) fn press_in_menu(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        menu_key(stroke).map_or(Ok(()), |key| self.hold_in_menu(session, key))
    }

    /// A key that moves the selection repeats until [`Self::stop_repeating`].
    pub(super) fn hold_in_menu(&mut self, session: &mut Session, key: Key) -> Result<(), Error> {
        if let Some(menu) = &mut self.menu {
            let repeats = !matches!(key, Key::Char(_)) && menu.view.target_of(key).is_some();
            menu.repeat = repeats.then(|| (key, self.host.clock() + REPEAT_DELAY));
        }
        self.use_menu_key(session, key)
    }

    pub(super) fn stop_repeating(&mut self) {
        if let Some(menu) = &mut self.menu {
            menu.repeat = None;
        }
    }

    pub(super) fn update_menu(&mut self, session: &mut Session) -> Result<(), Error> {
        let now = self.host.clock();
        match self.menu.as_mut().and_then(|menu| menu.repeat.as_mut()) {
            Some((key, due)) if now >= *due => {
                *due = now + REPEAT_INTERVAL;
                let key = *key;
                self.use_menu_key(session, key)?;
            }
            _ => {}
        }
        if let Some((menu, cover)) = self.menu.as_ref().zip(session.cover.as_mut()) {
            cover.needs_frames = menu.repeat.is_some();
        }
        Ok(())
    }

    /// On a page of pictures the first click shows one, and the second uses it. The right button goes back.
    pub(super) fn point_in_menu(
        &mut self,
        session: &mut Session,
        place: MousePosition,
        click: Option<Button>,
        has_moved: bool,
    ) -> Result<(), Error> {
        let Some(Menu { view, canvas, opening_click, .. }) = &self.menu else { return Ok(()) };
        let (selected, previews) = (view.selected, view.page.has_pictures());
        match (click, canvas.target_at(place)) {
            (Some(Button::Left), _)
                if opening_click.is_some_and(|(at, until)| at == place && self.host.clock() < until) => {}
            (Some(Button::Right), _) => self.use_menu_key(session, Key::Escape)?,
            (Some(Button::Left), Some(ClickTarget::Key(key, _))) => self.use_menu_key(session, key)?,
            (Some(Button::Left), Some(ClickTarget::Item(index))) => {
                let leads_on = matches!(view.entries[index].action, Some(Action::Show(_)));
                self.select_in_menu(session, index);
                if !previews || leads_on || index == selected {
                    self.use_menu_key(session, Key::Enter)?;
                }
                if let Some(menu) = self.menu.as_mut().filter(|_| leads_on && previews) {
                    menu.opening_click = Some((place, self.host.clock() + DOUBLE_CLICK_TIME));
                }
            }
            (None, Some(ClickTarget::Item(index))) if has_moved && !previews => {
                self.select_in_menu(session, index)
            }
            _ => {}
        }
        Ok(())
    }
}

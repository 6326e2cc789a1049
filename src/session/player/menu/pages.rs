//! The menu's first page, and those that go back in time.

use super::entry::{Action, Departure, Details, Entry, MenuButton, Page, Preview, picture_of};
use super::wording::{long_time, sentence, short_time};
use crate::Error;
use crate::hardware::clock::Time;
use crate::pc::Key;
use crate::render::png::Image;
use crate::session::Session;
use crate::session::library::{KeptState, SLOTS, Slot};
use crate::session::player::Player;
use crate::session::player::hotkeys::Hotkey;
use crate::text::mask_controls;
use std::sync::Arc;

/// How far the entries of the page Rewind go back.
const REWIND_SECONDS: [u64; 14] = [1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 120, 180, 300];
const MOST_FILES_NAMED: usize = 10;
const IN_SCRIPT: &str = "Not while a script plays.";

fn rewind_entries(session: &Session) -> Vec<Entry> {
    let distances = session.checkpoint_distances();
    let reaching = |seconds| distances.iter().position(|&distance| distance >= Time::from_secs(seconds));
    let mut steps =
        Vec::from_iter(REWIND_SECONDS.map(|seconds| reaching(seconds).or(distances.len().checked_sub(1))));
    steps.dedup();
    let entry = |steps: usize| {
        let label = match distances[steps].as_millis() / 1_000 {
            0 => "A moment ago".into(),
            1 => "1 second ago".into(),
            seconds @ ..120 => format!("{seconds} seconds ago"),
            seconds => format!("{} minutes ago", seconds / 60),
        };
        Entry::new(label, "Holding Ctrl+Shift+F10 rewinds too.", Action::Rewind(steps))
            .showing(Preview::Checkpoint(steps), "Go back")
    };
    let entries = Vec::from_iter(steps.into_iter().flatten().map(entry));
    if entries.is_empty() {
        vec![Entry::remark("Nothing yet", "There is nothing to go back to.")]
    } else {
        entries
    }
}

impl Player {
    pub(super) fn entries_of(&self, session: &Session, page: &Page) -> Vec<Entry> {
        let entries = match page {
            Page::Main => Ok(self.main_entries(session)),
            Page::Save => self.save_entries(session),
            Page::Load => self.load_entries(session),
            Page::Rewind => Ok(rewind_entries(session)),
            Page::Aside => self.aside_entries(session),
            Page::Speed => Ok(self.speed_entries(session)),
            Page::Machine => Ok(self.machine_entries()),
            Page::Sound => Ok(self.sound_entries()),
            Page::Picture => Ok(self.picture_entries()),
            Page::Keys => Ok(self.key_entries()),
            Page::Keyboard(button) => {
                Ok(super::keyboard::entries(*button, &self.settings, &self.latched_keys))
            }
            Page::Diskettes => Ok(super::settings_pages::diskette_entries(session)),
            Page::Recording => Ok(super::settings_pages::recording_entries(session)),
            Page::Shelf => self.shelf_entries(),
            Page::Folder(folder) => Ok(self.folder_entries(folder)),
            Page::Confirm(departure, cause) => {
                let help = format!("{cause}. What the program has not saved itself will be lost.");
                let leave = Action::LeaveAnyway(departure.clone());
                Ok(vec![
                    Entry::new("No, stay", &help, Action::Back),
                    Entry::new("Yes, leave the program", help, leave),
                ])
            }
        };
        entries.unwrap_or_else(|error| vec![Entry::remark("Not available", sentence(&error))])
    }

    fn main_entries(&self, session: &Session) -> Vec<Entry> {
        let (machine, in_script) = (&session.machine, self.is_watching.then_some(IN_SCRIPT));
        let has_terminal = self.given.terminal.map(|_| "A machine with a serial terminal has no states.");
        let no_return = in_script
            .or(has_terminal)
            .map(String::from)
            .or(session.check_can_go_back().err().map(|error| sentence(&error)));
        let no_state = machine
            .running_binary()
            .is_none()
            .then_some("Only a running DOS program has a state.")
            .or(has_terminal);
        let leave = |label, help, departure| Entry::new(label, help, Action::Leave(departure));
        let mut entries = vec![
            Entry::new("Resume", "Goes on with the program.", Action::Resume).noting(Hotkey::Menu.name()),
        ];
        if let Some(title) = self.title_to_continue() {
            let help = "Goes to where you left this program the last time.";
            entries.push(Entry {
                preview: Preview::Title(title.clone().into()),
                ..leave("Continue", help, Departure::Continue)
            });
        }
        if self.offer.is_some() {
            let help = "An earlier edition has saved games. This copies them, and starts the program again.";
            entries.push(Entry::hotkey("Carry saves over", help, Hotkey::CarryOver));
        }
        let diskettes = machine.drives().diskette_set();
        entries.extend([
            Entry::page(
                Page::Save,
                "Keeps the whole machine as it is now, in a slot. The hotkey makes a quick state.",
            )
            .noting(Hotkey::Save.name())
            .unless(no_state),
            Entry::page(
                Page::Load,
                "Goes back to a saved state. The hotkey loads the one that you saved last.",
            )
            .noting(Hotkey::Load.name())
            .unless(no_return.clone()),
            Entry::page(Page::Rewind, "Goes back by up to five minutes. Hold the hotkey to watch it go.")
                .noting(Hotkey::Rewind.name())
                .unless(no_return.clone()),
            Entry::page(Page::Aside, "Has the files that loading a state or rewinding has replaced.")
                .unless(no_return),
            Entry::default(),
            Entry::page(
                Page::Speed,
                &format!("DOS programs run at {} MHz.", super::settings_pages::speed(machine)),
            )
            .noting("Shift+F11, F12")
            .unless(in_script),
            Entry::page(Page::Machine, "The processor, the video card and the sound card.").unless(in_script),
            Entry::page(Page::Sound, "The volume. The hotkey turns the sound off and on.")
                .noting(Hotkey::Mute.name()),
            Entry::page(Page::Picture, "Fullscreen, and the scan lines of a monitor.")
                .noting(Hotkey::Fullscreen.name())
                .unless((!self.abilities.has_window).then_some("A terminal draws the picture its own way.")),
            Entry::page(Page::Keys, "A keyboard on the screen, pasting, the mouse, and the gamepad's keys.")
                .unless(in_script),
            Entry::page(Page::Diskettes, "Changes the diskette. The hotkey inserts the next one.")
                .noting(Hotkey::Swap.name())
                .unless(in_script.or(diskettes.is_none().then_some("This program has no set of diskettes."))),
            Entry::default(),
            Entry::hotkey("Screenshot", "Saves the program's screen as a PNG file.", Hotkey::Screenshot),
        ]);
        if self.abilities.has_folders {
            let entry = Entry::page(Page::Recording, "Records picture and sound, or a replay.");
            entries.push(entry.noting(if session.has_capture() { "On" } else { "" }).unless(in_script));
        }
        let kept = match no_state.is_none() && self.has_place_to_keep(session) {
            true if self.is_on_shelf() => " You can continue from here later.",
            true => " A state of this moment is kept.",
            false => "",
        };
        let no_command = self.launch.command.is_empty().then_some("This run began with a state.");
        let (restart, shelf, quit) = (
            format!("Starts the program again.{kept}"),
            format!("Shows the programs that you have played.{kept}"),
            format!("Ends b800.{kept}"),
        );
        entries.push(leave("Restart", &restart, Departure::Restart).unless(in_script.or(no_command)));
        if self.offers_shelf {
            // Without folders the program is left only when another has been chosen.
            let action = if self.abilities.has_folders {
                Action::Leave(Departure::Shelf)
            } else {
                Action::Show(Page::Shelf)
            };
            entries.push(Entry::new("Back to the shelf", shelf, action).unless(in_script));
        }
        entries.extend(self.abilities.can_quit.then(|| leave("Quit", &quit, Departure::Quit)));
        entries
    }

    /// Those of the running binary, and of the one that the title was left in. The newest comes first.
    fn own_states(&self, session: &Session) -> Result<Vec<KeptState>, Error> {
        let unfinished = self.dos_title().and_then(|title| title.record.unfinished.clone());
        let binaries = Vec::from_iter(session.machine.binary_path().into_iter().chain(unfinished));
        let mut states = session.package()?.states().map_err(|cause| Error::file("the library", &cause))?;
        states.retain(|state| binaries.iter().any(|binary| state.is_of(binary)));
        states.reverse();
        Ok(states)
    }

    fn save_entries(&self, session: &Session) -> Result<Vec<Entry>, Error> {
        let states = self.own_states(session)?;
        let binary = session.machine.binary_path().unwrap_or_default();
        let entry = |number| {
            let entry = |help: &str| Entry::new(format!("Slot {number}"), help, Action::Save(number));
            match states.iter().find(|state| state.slot == Slot::Numbered(number) && state.is_of(&binary)) {
                Some(state) => entry(&format!("Saved on {}.", long_time(state.date)))
                    .noting(short_time(state.date))
                    .showing(Preview::State(state.clone()), "Replace"),
                None => entry("This slot is empty. It will keep this screen.")
                    .noting("empty")
                    .showing(Preview::Screen, "Save")
                    .first_if(true),
            }
        };
        Ok((1..=SLOTS).map(entry).collect())
    }

    fn load_entries(&self, session: &Session) -> Result<Vec<Entry>, Error> {
        let (mut entries, mut seen) = (Vec::new(), Vec::new());
        for state in self.own_states(session)? {
            let label = match state.slot {
                Slot::Numbered(number) if seen.contains(&state.slot) => format!("Old slot {number}"),
                Slot::Numbered(number) => format!("Slot {number}"),
                Slot::Quick => "Quick".into(),
                Slot::Continue => "Automatic".into(),
            };
            seen.push(state.slot);
            let entry = Entry::new(
                label,
                format!("Saved on {}.", long_time(state.date)),
                Action::Load(state.clone()),
            );
            entries.push(entry.noting(short_time(state.date)).showing(Preview::State(state), "Load"));
        }
        if entries.is_empty() {
            entries.push(Entry::remark(
                "None yet",
                "Choose Save a state, or press Ctrl+Shift+F12 while you play.",
            ));
        }
        Ok(entries)
    }

    fn aside_entries(&self, session: &Session) -> Result<Vec<Entry>, Error> {
        let sets = session.package()?.aside_sets().map_err(|cause| Error::file("the library", &cause))?;
        let mut entries = Vec::new();
        for set in sets.iter().rev() {
            let mut help = format!("Set aside on {}:\n\n", long_time(set.date));
            for file in set.files.iter().take(MOST_FILES_NAMED) {
                let unit = if file.size == 1 { "byte" } else { "bytes" };
                help += &format!("{}, {} {unit}\n", mask_controls(&file.parts.join("\\")), file.size);
            }
            if let more @ 1.. = set.files.len().saturating_sub(MOST_FILES_NAMED) {
                help += &format!("and {more} more\n");
            }
            help += "\nFiles that these replace are set aside in turn, so nothing is lost.";
            let entry = Entry::new(set.summary(), help, Action::Restore(set.name.clone()));
            entries.push(entry.noting(short_time(set.date)).showing(Preview::Nothing, "Put back"));
        }
        if entries.is_empty() {
            let help = "When a state or a rewind has to replace a file, the newer version waits here.";
            entries.push(Entry::remark("None", help));
        }
        Ok(entries)
    }

    pub(super) fn details_of(&self, session: &Session, entry: &Entry, screen: &Arc<Image>) -> Details {
        let mut details =
            Details { title: entry.label.clone(), text: entry.help.clone(), ..Details::default() };
        if let Some((text, action)) = entry.button.zip(entry.action.clone()) {
            details.buttons.push(MenuButton { key: Key::Enter, text, action });
        }
        match &entry.preview {
            Preview::Screen => details.picture = Some(screen.clone()),
            Preview::Nothing => {}
            Preview::State(state) => {
                match session.package().and_then(|package| package.decode_state(state)) {
                    Ok(state) => details.picture = Some(picture_of(state)),
                    Err(error) => details.text = sentence(&error),
                }
            }
            Preview::Checkpoint(steps) => details.picture = session.checkpoint(*steps).map(picture_of),
            Preview::Title(title) => super::shelf::add_title(&mut details, title, entry),
            Preview::Path(path) => self.add_description(&mut details, path),
        }
        details
    }
}
